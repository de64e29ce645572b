package org.bromo.bridge;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import org.bromo.bridge.Program.Outcome;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Running out of memory is a result, after which the device still draws. */
class ExhaustionTest {
    private static final Program HOST =
            Program.compile("exhaustion", "-rdynamic").withShaders();
    private static final int LIMIT_MEBIBYTES = 400;
    private static final int USED_MEBIBYTES = 60;
    private static final int SHARED_MEBIBYTES = 40;

    @TempDir
    private Path root;

    @ParameterizedTest
    @ValueSource(strings = {"whole_heap", "address_space"})
    void deviceMemoryRunsOut(String scenario) {
        assertSurvived(HOST.run(scenario), "bromo: vkAllocateMemory: cannot allocate");
    }

    /** The groups are mock ones, and the limit is on the one above the process's own. */
    @ParameterizedTest
    @CsvSource({
        "0::/jobs/one, sys/fs/cgroup, memory.max, max, anon, shmem",
        "4:memory:/jobs/one, sys/fs/cgroup/memory, memory.limit_in_bytes, 9223372036854771712, total_rss, total_shmem"
    })
    void containersLimitIsKept(
            String membership, String mount, String limit, String unlimited, String usage, String shared)
            throws IOException {
        write("proc/self/cgroup", "5:cpu:/elsewhere\n" + membership);
        write(mount + "/jobs/one/" + limit, unlimited);
        write(mount + "/jobs/" + limit, Integer.toString(LIMIT_MEBIBYTES << 20));
        write(
                mount + "/jobs/memory.stat",
                "file 999999999\nshmem_thp 999999999\n%s %d\n%s %d"
                        .formatted(usage, USED_MEBIBYTES << 20, shared, SHARED_MEBIBYTES << 20));
        Outcome outcome = HOST.with("GROUPS_ROOT", root.toString()).run("container");
        assertSurvived(outcome, "bromo: vkAllocateMemory: cannot allocate");
        int[] figures = Arrays.stream(outcome.out().strip().split(" "))
                .mapToInt(Integer::parseInt)
                .toArray();
        int room = LIMIT_MEBIBYTES * 3 / 4 - USED_MEBIBYTES - SHARED_MEBIBYTES;
        assertEquals(room, figures[0], "the budget");
        assertEquals(room, figures[1], 1, "what was allocated");
        assertTrue(figures[2] < LIMIT_MEBIBYTES, figures[2] + " MiB were resident");
    }

    @ParameterizedTest
    @CsvSource({
        "endless_recording, vkCmdUpdateBuffer",
        "endless_objects, vkCreateCommandPool",
        "too_many_command_buffers, vkAllocateCommandBuffers",
        "too_many_descriptor_sets, vkAllocateDescriptorSets"
    })
    void jvmsHeapRunsOut(String scenario, String command) {
        Outcome outcome = HOST.with("BROMO_JVM_OPTIONS", "-Xmx40m").run(scenario);
        assertSurvived(outcome, "bromo: " + command + ": out of memory");
        outcome.assertOneLine();
    }

    private static void assertSurvived(Outcome outcome, String complaint) {
        assertEquals(0, outcome.status(), outcome.toString());
        assertTrue(outcome.err().lines().allMatch(line -> line.startsWith(complaint)), outcome.toString());
    }

    private void write(String file, String text) throws IOException {
        Files.createDirectories(root.resolve(file).getParent());
        Files.writeString(root.resolve(file), text + "\n");
    }
}
