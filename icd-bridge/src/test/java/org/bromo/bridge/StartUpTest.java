package org.bromo.bridge;

import static java.nio.file.StandardCopyOption.COPY_ATTRIBUTES;
import static org.bromo.bridge.Program.Outcome.SILENT_SUCCESS;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static org.junit.jupiter.api.Assumptions.assumeTrue;
import static org.lwjgl.vulkan.VK10.*;

import java.io.IOException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import org.bromo.bridge.Program.Outcome;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Tests the way from the loader's first call to an open device, and each way in which it can fail. */
class StartUpTest {
    private static final Program HOST = Program.compile("queries");
    private static final Path DRIVER = Program.MANIFEST.getParent();

    @TempDir
    private Path folder;

    @Test
    void lookingAtTheDeviceStartsNoJvm() {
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
    void memoryThatLastsMovesToHugePagesWithItsContents() {
        assumeTrue(Files.exists(Path.of("/sys/kernel/mm/transparent_hugepage")));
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
    @CsvSource({"ask_for_sparse_binding, sparseBinding", "ask_for_protected_memory, protectedMemory"})
    void missingFeatureIsRefusedByName(String scenario, String feature) {
        HOST.run(scenario).assertRefused("vkCreateDevice", VK_ERROR_FEATURE_NOT_PRESENT, feature);
    }

    @Test
    void javaExceptionBecomesAResultAndTheDeviceGoesOn() {
        Outcome outcome = HOST.run("use_stale_handle");
        assertEquals(0, outcome.status(), outcome.toString());
        outcome.assertOneLine("vkGetFenceStatus", "VkFence");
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

    /** HotSpot returns an error for the first, and ends the process for the others. */
    @ParameterizedTest
    @ValueSource(strings = {"-XX:+NoSuchFlag", "-Xmx1k", "-agentlib:missing"})
    void wrongJvmOptionIsRefusedWithOneLineForTwoAttempts(String option) {
        HOST.with("BROMO_JVM_OPTIONS", option)
                .run("try_a_device_then_work")
                .assertRefused("vkCreateDevice", VK_ERROR_INITIALIZATION_FAILED, "BROMO_JVM_OPTIONS", option);
    }

    @Test
    void jvmOptionsMayChooseACollectorAndSpanLines() throws IOException {
        Path log = folder.resolve("gc");
        Program host = HOST.with("BROMO_JVM_OPTIONS", " -XX:+UseParallelGC\r\n\t-Xlog:gc:file=" + log + "\n");
        assertEquals(SILENT_SUCCESS, host.run("work"));
        assertTrue(Files.readString(log).contains("Using Parallel"));
    }

    @Test
    void missingJdkIsRefusedWithTheInstance() {
        HOST.with("BROMO_JAVA_HOME", folder.toString())
                .run("work")
                .assertRefused("vkCreateInstance", VK_ERROR_INCOMPATIBLE_DRIVER, folder.toString(), "JDK 25");
    }

    @Test
    void hostOnAnOlderJvmIsRefusedWithTheInstance() {
        Program library = Program.compile("old_jvm", "-shared", "-fPIC", "-Wl,-soname,libjvm.so", "-DJAVA=21");
        HOST.preloading(Path.of(library.command().getFirst()))
                .run("work")
                .assertRefused("vkCreateInstance", VK_ERROR_INCOMPATIBLE_DRIVER, "older than Java 25");
    }

    /** JNI cannot tell Java 24 from 25. */
    @Test
    void hostOnJava24IsRefusedWithTheInstance() throws IOException {
        Path library = Files.createDirectories(folder.resolve("lib/server")).resolve("libjvm.so");
        Program built = Program.compile("old_jvm", "-shared", "-fPIC", "-Wl,-soname,libjvm.so", "-DJAVA=24");
        Files.copy(Path.of(built.command().getFirst()), library);
        Files.writeString(folder.resolve("release"), "JAVA_VERSION=\"24.0.2\"\n");
        HOST.preloading(library)
                .run("work")
                .assertRefused("vkCreateInstance", VK_ERROR_INCOMPATIBLE_DRIVER, "older than Java 25");
    }

    @Test
    void classesComeFromTheAotCache() throws IOException {
        Path log = folder.resolve("classes");
        assertEquals(
                SILENT_SUCCESS,
                HOST.with("BROMO_JVM_OPTIONS", "-Xlog:class+load:file=" + log).run("work"));
        assertTrue(Files.readString(log).contains("org.bromo.bridge.Dispatch source: shared objects file"));
        assertTrue(Files.readString(log).contains("kernels.FMA_FFFF source: shared objects file"));
    }

    @Test
    void damagedOrMissingAotCacheIsIgnored() throws IOException {
        Program host = onCopyOfDriver();
        Path cache = only("*.aot");
        byte[] bytes = Files.readAllBytes(cache);
        Arrays.fill(bytes, 1 << 16, bytes.length, (byte) 0x55);
        Files.write(cache, bytes);
        assertEquals(SILENT_SUCCESS, host.run("work"));
        Files.delete(cache);
        assertEquals(SILENT_SUCCESS, host.run("work"));
    }

    @Test
    void missingJarIsNamed() throws IOException {
        Program host = onCopyOfDriver();
        Path jar = only("*.jar");
        Files.delete(jar);
        host.run("work").assertRefused("vkCreateDevice", VK_ERROR_INITIALIZATION_FAILED, jar.toString());
    }

    private Program onCopyOfDriver() throws IOException {
        folder = Files.createDirectory(folder.resolve("with spaces"));
        try (DirectoryStream<Path> files = Files.newDirectoryStream(DRIVER)) {
            for (Path file : files) {
                Files.copy(file, folder.resolve(file.getFileName()), COPY_ATTRIBUTES);
            }
        }
        return HOST.with(
                "VK_ICD_FILENAMES",
                folder.resolve(Program.MANIFEST.getFileName()).toString());
    }

    private Path only(String pattern) throws IOException {
        try (DirectoryStream<Path> files = Files.newDirectoryStream(folder, pattern)) {
            return files.iterator().next();
        }
    }
}
