package org.bromo.bridge;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

/** Tests OpenGL through Mesa's zink. */
class ZinkClientTest {
    @AutoClose
    private static final Screen SCREEN = new Screen();

    /** zink takes a CPU device only when it is asked for software rendering. */
    private static String onZink(Program program) {
        return Clients.succeed(program.with("LIBGL_ALWAYS_SOFTWARE", "1")
                .with("GALLIUM_DRIVER", "zink")
                .with("MESA_SHADER_CACHE_DISABLE", "true"));
    }

    private static void assertHasLine(String output, String pattern) {
        assertTrue(output.lines().anyMatch(line -> line.matches(pattern)), output);
    }

    @Test
    void glxinfoNamesBromoAndACoreProfile() {
        String output = onZink(SCREEN.showing(Program.of("glxinfo", "-B")));
        assertHasLine(output, "OpenGL renderer string: zink.*Bromo.*");
        assertHasLine(output, "OpenGL core profile version string: 4\\.6.*");
    }

    @Test
    void coreContextDrawsRightWithoutADisplay() {
        assertHasLine(onZink(Program.compile("opengl", "-lEGL", "-lOpenGL")), "zink.*Bromo.*");
    }

    /** Six of the scenes have no reference to be compared with. */
    @Test
    void glmark2ValidatesEveryScene() {
        String output = onZink(SCREEN.showing(Program.of("glmark2", "--validate")));
        assertHasLine(output, " *GL_RENDERER: *zink.*Bromo.*");
        Map<String, Long> verdicts = output.lines()
                .filter(line -> line.startsWith("["))
                .collect(Collectors.groupingBy(line -> List.of(line.split(" ")).getLast(), Collectors.counting()));
        assertEquals(Map.of("Success", 27L, "Unknown", 6L), verdicts, output);
    }
}
