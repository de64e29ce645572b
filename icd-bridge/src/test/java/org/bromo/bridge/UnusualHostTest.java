package org.bromo.bridge;

import static org.bromo.bridge.Program.Outcome.SILENT_SUCCESS;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assumptions.assumeTrue;
import static org.lwjgl.vulkan.VK10.VK_ERROR_INITIALIZATION_FAILED;

import org.bromo.bridge.Program.Outcome;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Programs with unusual stacks, threads, limits and surroundings can start a renderer and draw. */
class UnusualHostTest {
    /** Each run starts a renderer of its own, which inherits the host's circumstances. */
    private static final Program HOST = Program.compile("unusual").withShaders().with("BROMO_LINGER", "0");

    private static Program limited(String limit) {
        return HOST.under(Program.of("bash", "-c", "ulimit " + limit + " && exec \"$@\"", "bash"));
    }

    @ParameterizedTest
    @ValueSource(strings = {"small_stack", "fiber", "reopened", "removed_folder"})
    void hostDraws(String scenario) {
        assertEquals(SILENT_SUCCESS, HOST.run(scenario));
    }

    @Test
    void removedFolderIsNoObstacleToJvmOptions() {
        assertEquals(SILENT_SUCCESS, HOST.with("BROMO_JVM_OPTIONS", "-Xmx1g").run("removed_folder"));
    }

    @ParameterizedTest
    @ValueSource(strings = {"main_thread_ends_first", "main_thread_draws_and_ends_first"})
    void processOutlivesItsMainThreadAndEndsWithItsLast(String scenario) {
        assertEquals(new Outcome(0, "drawn\n", ""), HOST.without("BROMO_LINGER").run(scenario));
    }

    @Test
    void pluginDrawsInItsConstructorAndDestructor() {
        String plugin = Program.compile("plugin", "-shared", "-fPIC").command().getFirst();
        assertEquals(
                new Outcome(0, "loaded\nunloaded\n", ""),
                HOST.with("PLUGIN", plugin).run("plugin"));
    }

    /** The second size just fits in a stack of the usual 8 MiB, and the third does not. */
    @ParameterizedTest
    @ValueSource(ints = {1 << 20, (8 << 20) - (16 << 10), 32 << 20})
    void hostMayHaveMuchThreadLocalData(int bytes) {
        assertEquals(
                SILENT_SUCCESS,
                Program.compile("thread_local", "-DLOCAL_BYTES=" + bytes)
                        .withShaders()
                        .run());
    }

    @ParameterizedTest
    @ValueSource(strings = {"-s 256", "-s 4194304", "-s unlimited", "-v 1048576", "-d 400000", "-s 262144 -d 700000"})
    void hostDrawsUnderALimit(String limit) {
        assumeTrue(Program.of("bash", "-c", "ulimit " + limit).run().status() == 0, "the hard limit is lower");
        assertEquals(SILENT_SUCCESS, limited(limit).run("draw_once"));
    }

    @ParameterizedTest
    @ValueSource(strings = {"-v", "-d"})
    void tooTightALimitIsAnErrorAndNotAnExit(String flag) {
        limited(flag + " 102400")
                .run("draw_once")
                .assertRefused("vkCreateDevice", VK_ERROR_INITIALIZATION_FAILED, "ulimit " + flag);
    }

    @Test
    void optionsMeantForOtherJvmsAreIgnored() {
        Program host = HOST.with("JAVA_TOOL_OPTIONS", "-Xnonsense")
                .with("_JAVA_OPTIONS", "-Xmx1k")
                .with("JDK_JAVA_OPTIONS", "-XX:+UseG1GC");
        assertEquals(SILENT_SUCCESS, host.run("draw_once"));
    }
}
