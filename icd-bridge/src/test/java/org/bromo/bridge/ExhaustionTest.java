package org.bromo.bridge;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import org.bromo.bridge.Program.Outcome;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Running out of memory is a result, after which the device still draws. */
class ExhaustionTest {
    private static final Program HOST = Program.compile("exhaustion").withShaders();
    private static final int LIMIT_MEBIBYTES = 400;
    private static final int USED_MEBIBYTES = 60;
    private static final int SHARED_MEBIBYTES = 40;
    private static final int ROOM_MEBIBYTES = LIMIT_MEBIBYTES * 3 / 4 - USED_MEBIBYTES - SHARED_MEBIBYTES;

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
    void roomIsWhatTheTightestGroupLeaves(
            String membership, String mount, String limit, String unlimited, String usage, String shared)
            throws IOException {
        write("proc/self/cgroup", "5:cpu:/elsewhere\n" + membership);
        write(mount + "/jobs/one/" + limit, unlimited);
        limitGroup(mount + "/jobs", limit, usage, shared);
        assertEquals(
                new Outcome(0, ROOM_MEBIBYTES + "\n", ""),
                Program.compile("room").with("GROUPS_ROOT", root.toString()).run());
    }

    /** The renderer inherits the host's private mount namespace, in which mock groups cover the real ones. */
    @Test
    void containersLimitIsKept() throws IOException {
        limitGroup("groups", "memory.max", "anon", "shmem");
        limitGroup("groups/memory", "memory.limit_in_bytes", "total_rss", "total_shmem");
        Program container = Program.of("unshare", "--map-root-user", "--mount", "sh", "-c")
                .and(
                        "mount --bind \"$0\" /sys/fs/cgroup && exec \"$@\"",
                        root.resolve("groups").toString());
        assumeTrue(container.run("true").status() == 0, "this user cannot make a mount namespace");
        Outcome outcome = HOST.under(container).with("BROMO_LINGER", "0").run("container");
        assertSurvived(outcome, "bromo: vkAllocateMemory: cannot allocate");
        int[] figures = Arrays.stream(outcome.out().strip().split(" "))
                .mapToInt(Integer::parseInt)
                .toArray();
        assertEquals(ROOM_MEBIBYTES, figures[0], "the budget");
        assertEquals(ROOM_MEBIBYTES, figures[1], 1, "what was allocated");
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

    @Test
    void recordingPastTheDataLimitFails() {
        Outcome outcome = HOST.run("data_limit");
        assertEquals(0, outcome.status(), outcome.toString());
        outcome.assertOneLine("vkCmdUpdateBuffer: out of memory");
    }

    private void limitGroup(String group, String limit, String usage, String shared) throws IOException {
        write(group + "/" + limit, Integer.toString(LIMIT_MEBIBYTES << 20));
        write(
                group + "/memory.stat",
                "file 999999999\nshmem_thp 999999999\n%s %d\n%s %d"
                        .formatted(usage, USED_MEBIBYTES << 20, shared, SHARED_MEBIBYTES << 20));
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
