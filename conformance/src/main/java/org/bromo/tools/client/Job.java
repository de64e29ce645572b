package org.bromo.tools.client;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;

/**
 * Programs that share renderers with each other and with no one else. The first finds none warm, and the renderers end
 * with the job. The driver knows a job by a process, its leader, as under {@code bromo run}.
 */
public final class Job implements AutoCloseable {
    public static final String VARIABLE = "BROMO_JOB";

    /** The start time is field 22 of a stat file, and the fields after the name in brackets begin with field 3. */
    private static final int START_TIME = 22 - 3;

    private final Process leader;
    private final String name;

    /** The leader only waits for the end of its input, so it also ends if this tool is killed. */
    public Job() throws IOException {
        leader = new ProcessBuilder("/bin/sh", "-c", "read -r line").start();
        String stat = Files.readString(Path.of("/proc/" + leader.pid() + "/stat"), ISO_8859_1);
        name = leader.pid() + ":" + stat.substring(stat.lastIndexOf(')') + 2).split(" ", -1)[START_TIME];
    }

    public void add(ProcessBuilder program) {
        program.environment().put(VARIABLE, name);
    }

    @Override
    public void close() {
        leader.destroyForcibly().onExit().join();
    }
}
