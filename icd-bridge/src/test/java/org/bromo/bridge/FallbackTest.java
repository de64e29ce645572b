package org.bromo.bridge;

import static org.bromo.bridge.Program.Outcome.SILENT_SUCCESS;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.lwjgl.vulkan.VK10.VK_ERROR_EXTENSION_NOT_PRESENT;
import static org.lwjgl.vulkan.VK10.VK_ERROR_FEATURE_NOT_PRESENT;
import static org.lwjgl.vulkan.VK10.VK_ERROR_INITIALIZATION_FAILED;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.bromo.bridge.Program.Outcome;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Tests Bromo beside other drivers, and with features and extensions hidden. */
class FallbackTest {
    private static final Program HOST = Program.compile("choosing").withShaders();
    private static final Program FAKE_GPU = Program.compile("fake_gpu", "-shared", "-fPIC");
    private static final Outcome ON_BROMO = new Outcome(0, "Bromo listed, renderer started\n", "");
    private static final String OFFERS = "VK_EXT_headless_surface VK_EXT_custom_border_color VK_KHR_timeline_semaphore"
            + " shaderInt64 timelineSemaphore customBorderColors ";

    @TempDir
    private Path folder;

    /** A machine whose only installed driver is this library. */
    private Program installing(String library) throws IOException {
        Files.writeString(
                Files.createDirectories(folder.resolve("vulkan/icd.d")).resolve("other.json"), """
                {"file_format_version": "1.0.0", "ICD": {"library_path": "%s", "api_version": "1.1.0"}}
                """.formatted(library));
        return HOST.without("VK_ICD_FILENAMES")
                .with("XDG_DATA_DIRS", folder.toString())
                .with("XDG_RUNTIME_DIR", folder.toString())
                .with("MESA_SHADER_CACHE_DISABLE", "true");
    }

    @Test
    void programThatPicksLavapipeStartsNoRenderer() throws IOException {
        Program host = installing("libvulkan_lvp.so");
        Outcome before = host.run("prefer_another");
        assertEquals(new Outcome(0, "Bromo absent, renderer absent\n", before.err()), before);
        assertEquals(
                new Outcome(0, "Bromo listed, renderer absent\n", before.err()),
                host.with("VK_ADD_DRIVER_FILES", Program.MANIFEST.toString()).run("prefer_another"));
    }

    @Test
    void fallbackLeavesAMachineWithAWorkingGpuAlone() throws IOException {
        Program host = installing(FAKE_GPU.command().getFirst());
        assertEquals(host.run("prefer_another"), host.underRun("--fallback").run("prefer_another"));
        assertEquals(ON_BROMO, host.underRun().run("prefer_another"));
    }

    @ParameterizedTest
    @ValueSource(strings = {"refusal", "crash"})
    void fallbackReplacesABrokenGpu(String fault) throws IOException {
        Program host = installing(FAKE_GPU.command().getFirst()).with("GPU_FAULT", fault);
        assertEquals(ON_BROMO, host.underRun("--fallback").run("prefer_another"));
    }

    @ParameterizedTest
    @ValueSource(strings = {"libvulkan_lvp.so", "libmissing.so"})
    void fallbackReplacesACpuDriverOrNone(String library) throws IOException {
        assertEquals(ON_BROMO, installing(library).underRun("--fallback", "--").run("prefer_another"));
    }

    /** An extension takes its features along, unless core Vulkan has them. */
    @ParameterizedTest
    @CsvSource({
        "'', ''",
        "' shaderInt64,\r\n timelineSemaphore,', shaderInt64 timelineSemaphore",
        "VK_EXT_custom_border_color, VK_EXT_custom_border_color customBorderColors",
        "'VK_KHR_timeline_semaphore,VK_EXT_headless_surface', VK_KHR_timeline_semaphore VK_EXT_headless_surface"
    })
    void queriesLeaveOutWhatIsHidden(String setting, String gone) {
        String left = OFFERS;
        for (String name : gone.split(" ")) {
            left = name.isEmpty() ? left : left.replace(name + " ", "");
        }
        assertEquals(new Outcome(0, left, ""), HOST.with("BROMO_HIDE", setting).run("list_offers"));
    }

    @ParameterizedTest
    @CsvSource({"shaderInt64, " + VK_ERROR_FEATURE_NOT_PRESENT, "shaderInt6, " + VK_ERROR_INITIALIZATION_FAILED})
    void hiddenOrMisspeltNameIsRefused(String name, int result) {
        HOST.with("BROMO_HIDE", name).run("enable_offers").assertRefused("vkCreateDevice", result, "BROMO_HIDE", name);
    }

    /** The loader refuses a hidden extension before the driver can say why. */
    @Test
    void hiddenExtensionCannotBeEnabled() {
        Outcome outcome = HOST.with("BROMO_HIDE", "VK_EXT_custom_border_color").run("enable_offers");
        assertEquals("vkCreateDevice " + VK_ERROR_EXTENSION_NOT_PRESENT + "\n", outcome.out());
    }

    @Test
    void whatBromoDoesNotOfferCanBeHiddenToo() {
        String names = "VK_NV_mesh_shader,rayQuery,sparseResidency16Samples,VK_KHR_maintenance5";
        assertEquals(SILENT_SUCCESS, HOST.with("BROMO_HIDE", names).run("enable_offers"));
    }
}
