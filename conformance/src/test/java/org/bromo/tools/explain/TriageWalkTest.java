package org.bromo.tools.explain;

import static org.bromo.tools.explain.ExplainCommandTest.assertInOrder;
import static org.junit.jupiter.api.Assertions.assertEquals;

import java.nio.file.Path;
import org.bromo.tools.endtoend.Host;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Follows a pixel of the program that docs/triage.md walks through. */
class TriageWalkTest {
    private static final String BUILD = """
            cp "$0"/*.vert "$0"/*.frag . &&
            for shader in *.vert *.frag; do glslangValidator -V -g $shader -o $shader.spv; done &&
            gcc -Wall -Werror "$0"/ball.c -lvulkan -o ball""";

    @Test
    void aProgramsPixelIsFollowedIntoTheEarlierPassOfItsFrame(@TempDir Path folder) throws Exception {
        String sources =
                Path.of(System.getProperty("bromo.root"), "docs", "ball").toString();
        Process build = new ProcessBuilder("sh", "-c", BUILD, sources)
                .directory(folder.toFile())
                .redirectErrorStream(true)
                .start();
        String messages = new String(build.getInputStream().readAllBytes());
        assertEquals(0, build.waitFor(), messages);

        Host.Outcome outcome = Host.KERNELS.run(
                "explain",
                "--offscreen",
                "--frame=2",
                "--pixel=108,97",
                "--follow",
                "--",
                "env",
                "-C",
                folder,
                "./ball");
        assertEquals(0, outcome.status(), outcome.output());
        assertInOrder(outcome.output(), """
                with pipeline "tone mapping"
                tone.frag:6
                [1] The texel 108,97 of image "hdr" in frame 2
                with pipeline "lighting"
                read lamp.angle = 1.5
                facing = -0.3607
                light.frag:11  float specular = pow(facing, 40);""");
    }
}
