package org.bromo.tools.endtoend;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.io.File;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.bromo.tools.Main;

/** Runs a tool in a JVM of its own, and sends it a signal in the middle of its work. */
public final class StoppedTool {
    private StoppedTool() {}

    /** Stops the tool once its temporary folder holds a file whose name ends so, and expects that folder to go. */
    public static void assertTidiesUp(Path temporary, String suffix, Map<String, String> settings, Object... arguments)
            throws Exception {
        List<String> command = new ArrayList<>(List.of(
                ProcessHandle.current().info().command().orElseThrow(),
                "@" + System.getProperty("bromo.jvm.options"),
                "-XX:TieredStopAtLevel=1",
                "-Djava.io.tmpdir=" + temporary,
                "-Dbromo.manifest=" + System.getProperty("bromo.manifest"),
                "-cp",
                System.getProperty("java.class.path"),
                Main.class.getName()));
        Stream.of(arguments).forEach(each -> command.add(each.toString()));
        ProcessBuilder builder = new ProcessBuilder(command).redirectOutput(ProcessBuilder.Redirect.DISCARD);
        builder.environment().putAll(settings);
        Process tool = builder.start();
        try {
            while (folders(temporary).stream().noneMatch(each -> holds(each, suffix))) {
                assertTrue(tool.isAlive(), "the tool ended by itself");
                Thread.sleep(20);
            }
        } finally {
            tool.destroy();
            tool.waitFor();
        }
        assertEquals(List.of(), folders(temporary));
    }

    private static List<File> folders(Path temporary) {
        return List.of(temporary.toFile().listFiles((_, name) -> name.startsWith("bromo-")));
    }

    private static boolean holds(File folder, String suffix) {
        String[] names = folder.list((_, name) -> name.endsWith(suffix));
        return names != null && names.length > 0;
    }
}
