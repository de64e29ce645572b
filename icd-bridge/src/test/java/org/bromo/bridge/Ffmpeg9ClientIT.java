package org.bromo.bridge;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.ShortBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.IntSummaryStatistics;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/**
 * Tests the Vulkan codecs of FFmpeg 9, which import host memory and follow device addresses, and its libplacebo filter.
 */
class Ffmpeg9ClientIT {
    private static final Path BINARY = Clients.INSTALLED.resolve("ffmpeg/bin/ffmpeg");
    private static final Program SOFTWARE = Program.of(BINARY.toString(), "-nostdin", "-y", "-v", "error");
    private static final Program VULKAN = SOFTWARE.and("-init_hw_device", "vulkan");

    @TempDir
    private Path folder;

    @BeforeAll
    static void isInstalled() {
        assumeTrue(Files.exists(BINARY), "bromo test --clients installs FFmpeg 9 only where it finds micromamba");
    }

    @ParameterizedTest
    @CsvSource({"yuv420p, rice", "yuv444p10, range_tab"})
    void ffv1IsLossless(String format, String coder) throws IOException {
        String movie = encode(pattern(VULKAN, format + ",hwupload").and("-c:v", "ffv1_vulkan", "-coder", coder));
        byte[] original = raw(pattern(SOFTWARE, format));
        assertArrayEquals(original, raw(SOFTWARE.and("-i", movie)));
        assertArrayEquals(original, decode(movie, format));
    }

    /** The Vulkan decoder differs from the software one in a few samples, on lavapipe too, so the means are compared. */
    @Test
    void proResIsEncodedAndDecodedAsWellAsInSoftware() throws IOException {
        String format = "yuv422p10";
        String reference = encode(pattern(SOFTWARE, format).and("-c:v", "prores_ks"));
        byte[] expected = raw(SOFTWARE.and("-i", reference));
        IntSummaryStatistics decoded = errors(expected, decode(reference, format));
        assertTrue(decoded.getAverage() < 0.25, decoded.toString());

        String movie = encode(pattern(VULKAN, format + ",hwupload").and("-c:v", "prores_ks_vulkan"));
        byte[] original = raw(pattern(SOFTWARE, format));
        double loss = errors(original, raw(SOFTWARE.and("-i", movie))).getAverage();
        double usual = errors(original, expected).getAverage();
        assertTrue(loss <= 1.1 * usual, loss + " levels are lost, and in software " + usual);
    }

    /** libplacebo reads and writes all of these at the low end of R10X6 channels. */
    @ParameterizedTest
    @CsvSource({"yuv420p10, yuv420p10", "yuv420p10, gbrp10", "yuv420p, yuv420p10", "yuv444p12, yuv444p12"})
    void deepVideoThroughLibplaceboIsWithinFourLevelsOfLavapipes(String from, String to) throws IOException {
        Program filter = pattern(VULKAN, from + ",libplacebo=format=" + to);
        IntSummaryStatistics errors = errors(raw(Clients.onLavapipe(filter)), raw(filter));
        assertTrue(errors.getMax() <= 4, errors.toString());
    }

    private static Program pattern(Program ffmpeg, String formatAndFilters) {
        return ffmpeg.and(
                "-f", "lavfi", "-i", "testsrc2=s=256x256", "-frames:v", "2", "-vf", "format=" + formatAndFilters);
    }

    private String encode(Program encoder) throws IOException {
        String movie = Files.createTempFile(folder, "", ".mkv").toString();
        Clients.succeed(encoder.and(movie));
        return movie;
    }

    /** The download fails if FFmpeg falls back to its software decoder. */
    private byte[] decode(String movie, String format) throws IOException {
        return raw(VULKAN.and("-hwaccel", "vulkan", "-hwaccel_output_format", "vulkan", "-i", movie)
                .and("-vf", "hwdownload,format=" + format));
    }

    private byte[] raw(Program ffmpeg) throws IOException {
        Path frames = Files.createTempFile(folder, "", ".raw");
        Clients.succeed(ffmpeg.and("-f", "rawvideo", frames.toString()));
        return Files.readAllBytes(frames);
    }

    /** Each sample has two bytes. */
    private static IntSummaryStatistics errors(byte[] expected, byte[] actual) {
        assertEquals(expected.length, actual.length, "bytes");
        ShortBuffer wanted =
                ByteBuffer.wrap(expected).order(ByteOrder.LITTLE_ENDIAN).asShortBuffer();
        ShortBuffer got = ByteBuffer.wrap(actual).order(ByteOrder.LITTLE_ENDIAN).asShortBuffer();
        assertTrue(
                IntStream.range(0, wanted.limit()).map(wanted::get).distinct().count() > 500, "the frame has shades");
        return IntStream.range(0, wanted.limit())
                .map(i -> Math.abs(wanted.get(i) - got.get(i)))
                .summaryStatistics();
    }
}
