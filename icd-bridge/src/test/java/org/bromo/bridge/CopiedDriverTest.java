package org.bromo.bridge;

import static org.bromo.bridge.Program.Outcome.SILENT_SUCCESS;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertNotEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static org.lwjgl.vulkan.VK10.VK_ERROR_INITIALIZATION_FAILED;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.util.Arrays;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Tests a driver whose files have been copied, damaged or lost. */
class CopiedDriverTest {
    /** A warm renderer would not look at the files again. */
    private static final Program HOST = Program.compile("queries").with("BROMO_LINGER", "0");

    private static final String FROM_CACHE = "org.bromo.bridge.Dispatch source: shared objects file";
    private static final String FROM_JAR = "org.bromo.bridge.Dispatch source: file:";

    private DriverCopy copy;
    private Program host;

    @BeforeEach
    void copyDriver(@TempDir Path folder) throws IOException {
        copy = DriverCopy.in(folder.toRealPath());
        host = copy.serving(HOST);
    }

    private String loadedClasses(Program program) throws IOException {
        Path log = copy.folder().resolveSibling("classes");
        assertEquals(
                SILENT_SUCCESS,
                program.with("BROMO_JVM_OPTIONS", "-Xlog:class+load:file=" + log)
                        .run("work"));
        return Files.readString(log);
    }

    private void replaceCache(byte[] bytes) throws IOException {
        Path cache = copy.file("*.aot");
        FileTime time = Files.getLastModifiedTime(cache);
        Files.setLastModifiedTime(Files.write(cache, bytes), time);
    }

    @Test
    void originalAndCopyWithNewTimesLoadTheirClassesFromTheCache() throws IOException {
        Path jar = copy.file("*.jar");
        assertNotEquals(
                Files.getLastModifiedTime(Program.MANIFEST.resolveSibling(jar.getFileName())),
                Files.getLastModifiedTime(jar));
        for (Program program : List.of(HOST, host)) {
            String classes = loadedClasses(program);
            assertTrue(classes.contains(FROM_CACHE));
            assertTrue(classes.contains("kernels.FMA_FFFF source: shared objects file"));
        }
    }

    @Test
    void overwrittenTruncatedOrMissingCacheIsIgnored() throws IOException {
        byte[] bytes = Files.readAllBytes(copy.file("*.aot"));
        replaceCache(Arrays.copyOf(bytes, bytes.length / 2));
        assertEquals(SILENT_SUCCESS, host.run("work"));
        Arrays.fill(bytes, 1 << 16, bytes.length, (byte) 0x55);
        replaceCache(bytes);
        assertEquals(SILENT_SUCCESS, host.run("work"));
        Files.delete(copy.file("*.aot"));
        assertEquals(SILENT_SUCCESS, host.run("work"));
    }

    /** Most such damage would not stop this short program, so the test looks at where the classes came from. */
    @ParameterizedTest
    @ValueSource(doubles = {0, 0.4, 1})
    void cacheWithOneFlippedByteIsNotUsed(double place) throws IOException {
        byte[] bytes = Files.readAllBytes(copy.file("*.aot"));
        bytes[(int) (place * (bytes.length - 1))] ^= (byte) 0x80;
        replaceCache(bytes);
        assertTrue(loadedClasses(host).contains(FROM_JAR));
    }

    @Test
    void cacheIsNotUsedWithoutTheVectorApisClasses() throws IOException {
        Files.delete(copy.file("*.vector"));
        assertTrue(loadedClasses(host).contains(FROM_JAR));
    }

    @ParameterizedTest
    @ValueSource(strings = {"*.jar", "bromo-renderer"})
    void missingFileIsNamed(String pattern) throws IOException {
        Path file = copy.file(pattern);
        Files.delete(file);
        host.run("work").assertRefused("vkCreateDevice", VK_ERROR_INITIALIZATION_FAILED, file.toString());
    }

    @Test
    void rendererThatIsNotExecutableIsNamed() throws IOException {
        Path file = copy.file("bromo-renderer");
        assertTrue(file.toFile().setExecutable(false, false));
        host.run("work")
                .assertRefused("vkCreateDevice", VK_ERROR_INITIALIZATION_FAILED, file.toString(), "Permission denied");
    }
}
