package org.bromo.bridge;

import static org.bromo.bridge.Program.Outcome.SILENT_SUCCESS;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assumptions.assumeTrue;
import static org.lwjgl.vulkan.VK10.*;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.bromo.bridge.Program.Outcome;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Tests the way from the loader's first call to an open device, and each way in which it can fail. */
class StartUpTest {
    private static final Program HOST = Program.compile("queries");
    private static final Path DRIVER = Program.MANIFEST.getParent();

    @TempDir
    private Path folder;

    @Test
    void lookingAtTheDeviceStartsNoRenderer() {
        assertEquals(new Outcome(0, "subgroups of 8\n", ""), HOST.run("look_without_choosing"));
    }

    @Test
    void reportedSubgroupSizeFollowsTheSetting() {
        assertEquals(
                new Outcome(0, "subgroups of 32\n", ""),
                HOST.with("BROMO_SUBGROUP_SIZE", " 32").run("look_without_choosing"));
    }

    @ParameterizedTest
    @CsvSource({"'', 0.0.0.0", "' 1.3.0.255 ', 1.3.0.255", "1.3.0.256, 0.0.0.0", "1.3.0.0.0, 0.0.0.0"})
    void summariesAgreeAndOnlyTheUserClaimsAConformanceVersion(String setting, String reported) {
        assertEquals(
                new Outcome(0, reported + "\n", ""),
                HOST.with("BROMO_CONFORMANCE_VERSION", setting).run("compare_summaries"));
    }

    @Test
    void budgetFollowsAllocations() {
        assertEquals(SILENT_SUCCESS, HOST.run("watch_the_budget"));
    }

    @Test
    void memoryThatLastsMovesToHugePagesWithItsContents() throws IOException {
        Path policy = Path.of("/sys/kernel/mm/transparent_hugepage/shmem_enabled");
        assumeTrue(Files.exists(policy) && !Files.readString(policy).contains("[deny]"));
        assumeTrue(!System.getProperty("os.version").matches("([345]|6\\.0)\\..*"), "Linux 6.1 can move pages");
        assertEquals(SILENT_SUCCESS, HOST.run("keep_one_of_two_buffers"));
    }

    @Test
    void loaderInterfaceGoesUpToVersionSeven() {
        Program host =
                HOST.with("DRIVER_LIBRARY", DRIVER.resolve("libvulkan_bromo.so").toString());
        assertEquals(SILENT_SUCCESS, host.run("negotiate"));
    }

    @Test
    void extensionCommandsExistOnlyWhenEnabled() {
        assertEquals(SILENT_SUCCESS, HOST.run("look_up_commands"));
    }

    @ParameterizedTest
    @CsvSource({"ask_for_sparse_multisampling, sparseResidency16Samples", "ask_for_protected_memory, protectedMemory"})
    void missingFeatureIsRefusedByName(String scenario, String feature) {
        HOST.run(scenario).assertRefused("vkCreateDevice", VK_ERROR_FEATURE_NOT_PRESENT, feature);
    }

    @Test
    void javaExceptionBecomesAResultAndTheDeviceGoesOn() {
        Outcome outcome = HOST.run("use_stale_handle");
        assertEquals(0, outcome.status(), outcome.toString());
        outcome.assertOneLine("vkGetFenceStatus", "VkFence");
    }

    @Test
    void deferredResetReportsABadHandleAndResetsTheOthers() {
        Outcome outcome = HOST.run("reset_stale_handle");
        assertEquals(0, outcome.status(), outcome.toString());
        outcome.assertOneLine("vkResetFences", "VkFence");
    }

    @ParameterizedTest
    @CsvSource({
        "BROMO_JIT, fast",
        "BROMO_SUBGROUP_SIZE, 7",
        "BROMO_SUBGROUP_SIZE, 16x",
        "BROMO_CONFORMANCE_VERSION, 1.3"
    })
    void wrongSettingIsRefusedByName(String variable, String value) {
        HOST.with(variable, value)
                .run("work")
                .assertRefused("vkCreateDevice", VK_ERROR_INITIALIZATION_FAILED, variable, value);
    }

    @Test
    void missingJdkIsRefusedWithTheInstance() {
        HOST.with("BROMO_JAVA_HOME", folder.toString())
                .run("work")
                .assertRefused("vkCreateInstance", VK_ERROR_INCOMPATIBLE_DRIVER, folder.toString(), "JDK 25");
    }
}
