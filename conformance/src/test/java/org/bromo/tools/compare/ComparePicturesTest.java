package org.bromo.tools.compare;

import static java.awt.image.BufferedImage.*;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.awt.image.BufferedImage;
import java.awt.image.IndexColorModel;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import java.util.zip.CRC32;
import javax.imageio.ImageIO;
import org.bromo.tools.Main;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** {@code bromo compare} on pictures and folders, and its page. */
class ComparePicturesTest {
    private static final int GREY = 0x40;

    /** Reads the zoom at the worst pixel, and again after a click on the first picture's top left pixel. */
    private static final String VISITOR = """
            <script>addEventListener("zoomable", () => {
              const values = () => [...document.querySelectorAll(".values tr > *")].map((cell) => cell.textContent);
              const loupe = document.querySelectorAll("canvas")[2];
              const heat = loupe.getContext("2d").getImageData(loupe.width / 2, loupe.height / 2, 1, 1).data;
              const worst = values();
              const image = document.querySelector("img");
              const box = image.getBoundingClientRect();
              image.dispatchEvent(new MouseEvent("click", { clientX: box.left + 5, clientY: box.top + 5 }));
              console.log("seen", worst.join(" "), "/", values().slice(0, 7).join(" "), "/ heat", heat.join(" "),
                "/ elements", document.querySelectorAll("u").length, "/");
              close();
            });</script>
            """;

    @TempDir
    private Path folder;

    private record Outcome(int status, String text) {
        void assertSays(int expectedStatus, String... parts) {
            assertEquals(expectedStatus, status, text);
            Stream.of(parts).forEach(part -> assertTrue(text.contains(part), part + " in " + text));
        }
    }

    private Outcome compare(Object... arguments) {
        StringWriter text = new StringWriter();
        Stream<Object> output = Arrays.asList(arguments).contains("-o") ? Stream.of() : Stream.of("-o", page());
        String[] words = Stream.of(Stream.of("compare"), output, Stream.of(arguments))
                .flatMap(part -> part.map(Object::toString))
                .toArray(String[]::new);
        int status = Main.commandLine()
                .setOut(new PrintWriter(text))
                .setErr(new PrintWriter(text))
                .execute(words);
        return new Outcome(status, text.toString());
    }

    private Path page() {
        return folder.resolve("report.html");
    }

    /** Every sample is {@code all}, but the first of pixel 3,1. */
    private Path picture(String name, BufferedImage image, int all, int odd) throws IOException {
        int[] samples =
                new int[image.getWidth() * image.getHeight() * image.getRaster().getNumBands()];
        Arrays.fill(samples, all);
        image.getRaster().setPixels(0, 0, image.getWidth(), image.getHeight(), samples);
        image.getRaster().setSample(3, 1, 0, odd);
        Path file = folder.resolve(name);
        Files.createDirectories(file.getParent());
        assertTrue(ImageIO.write(image, name.substring(name.length() - 3), file.toFile()));
        return file;
    }

    private Path picture(String name, int type, int all, int odd) throws IOException {
        return picture(name, new BufferedImage(5, 4, type), all, odd);
    }

    private Path rgb(String name, int odd) throws IOException {
        return picture(name, TYPE_INT_RGB, GREY, odd);
    }

    @Test
    void theSamePixelsAreIdenticalInEveryKindOfFile() throws IOException {
        byte[] levels = {0, GREY};
        BufferedImage palette =
                new BufferedImage(5, 4, TYPE_BYTE_BINARY, new IndexColorModel(1, 2, levels, levels, levels));
        for (Path other : new Path[] {
            picture("grey.png", TYPE_BYTE_GRAY, GREY, GREY),
            picture("deep.png", TYPE_USHORT_GRAY, GREY * 0x101, GREY * 0x101),
            picture("palette.png", palette, 1, 1),
            rgb("plain.BMP", GREY)
        }) {
            compare(rgb("a.png", GREY), other).assertSays(0, "all 20 pixels are identical", "Verdict: identical");
        }
        compare(rgb("red.png", 200), rgb("red.bmp", 200)).assertSays(0, "Verdict: identical");
    }

    @Test
    void theToleranceIsStatedAndSettable() throws IOException {
        Path base = rgb("a.png", GREY);
        compare(base, rgb("b.png", GREY + 2)).assertSays(0, "Verdict: within the tolerance (2 of 255 levels");
        Path off = rgb("c.png", GREY + 3);
        compare(base, off).assertSays(1, "pixel 3,1, with 64 64 64 255 against 67 64 64 255", "the pictures differ");
        compare(base, off, "--tolerance", 3).assertSays(0, "(3 of 255 levels");
        compare(base, off, "--outliers", 5).assertSays(0, "up to 5% of the pixels");
        compare(base, off, "--outliers", 4.9).assertSays(1);
    }

    @Test
    void theLowBitsOfSixteenAndAlphaCount() throws IOException {
        Path base = picture("a.png", TYPE_USHORT_GRAY, 1000, 1000);
        Path off = picture("b.png", TYPE_USHORT_GRAY, 1000, 1001);
        compare(base, off).assertSays(0, "within the tolerance");
        compare(base, off, "--tolerance", 0).assertSays(1, "1001 1001 1001 65535");
        compare(rgb("c.png", GREY), picture("d.png", TYPE_INT_ARGB, GREY, GREY)).assertSays(1, "against 64 64 64 64");
    }

    @Test
    void foldersArePairedByNameAndAMissingOrResizedPictureIsADifference() throws IOException {
        for (String name : new String[] {"a/frame_2.bmp", "b/frame_2.png", "a/frame_10.bmp", "b/frame_10.bmp"}) {
            rgb(name, GREY);
        }
        Files.writeString(folder.resolve("a/._frame_2.bmp"), "hidden");
        Files.writeString(folder.resolve("a/log.txt"), "no picture");
        compare(folder.resolve("a"), folder.resolve("b")).assertSays(0, "pictures: 2", "Verdict: identical");
        rgb("b/frame_2.png", 0);
        rgb("a/more/frame_3.png", 0);
        picture("b/frame_10.bmp", new BufferedImage(4, 5, TYPE_INT_RGB), 0, 0);
        Outcome outcome = compare(folder.resolve("a"), folder.resolve("b"));
        outcome.assertSays(1, "more/frame_3.png: only in", "different sizes: 5x4 against 4x5", "differ in 3 of 3");
        assertTrue(
                outcome.text().indexOf("frame_2.bmp: 1 of 20") < outcome.text().indexOf("frame_10"));
    }

    @Test
    void badInputIsNamedAndNothingIsWritten() throws IOException {
        Path good = rgb("a.png", GREY);
        byte[] bytes = Files.readAllBytes(good);
        compare(good, picture("b.png", new BufferedImage(4, 5, TYPE_INT_RGB), 0, 0))
                .assertSays(2, "different sizes", "a.png is 5x4", "b.png is 4x5");
        compare(good, Files.write(folder.resolve("c.png"), Arrays.copyOf(bytes, 45)))
                .assertSays(2, "c.png is damaged");
        compare(good, Files.writeString(folder.resolve("d.png"), "text")).assertSays(2, "d.png is not a PNG or BMP");
        byte[] huge = bytes.clone();
        CRC32 sum = new CRC32();
        sum.update(ByteBuffer.wrap(huge).putInt(16, 50_000).putInt(20, 50_000).array(), 12, 17);
        ByteBuffer.wrap(huge).putInt(29, (int) sum.getValue());
        compare(good, Files.write(folder.resolve("e.png"), huge)).assertSays(2, "50000x50000, past the limit");
        compare(good).assertSays(2, "second picture");
        compare(good, folder).assertSays(2, "a folder with a file");
        compare(folder, Files.createDirectory(folder.resolve("empty"))).assertSays(2, "no PNG or BMP file");
        compare(good, good, "--tolerance", "NaN").assertSays(2, "--tolerance");
        compare(good, good, "-o", good).assertSays(2, "will not write");
        assertArrayEquals(bytes, Files.readAllBytes(good));
        assertFalse(Files.exists(page()));
    }

    @Test
    void inChromiumTheZoomShowsStoredValuesAndNamesStayText() throws Exception {
        Optional<Path> chromium = Stream.of(System.getenv("PATH").split(":"))
                .map(place -> Path.of(place, "chromium"))
                .filter(Files::isExecutable)
                .findFirst();
        assumeTrue(chromium.isPresent(), "needs chromium, which \"bromo test --clients\" installs");
        compare(picture("\"><u>&lt;.png", TYPE_USHORT_GRAY, 1000, 1001), picture("b.png", TYPE_USHORT_GRAY, 1000, 9000))
                .assertSays(1);
        Files.writeString(page(), Files.readString(page()) + VISITOR);
        Process browser = new ProcessBuilder(
                        chromium.get().toString(),
                        "--headless",
                        "--no-sandbox",
                        "--disable-gpu",
                        "--disable-background-networking",
                        "--disable-component-update",
                        "--enable-logging=stderr",
                        "--user-data-dir=" + folder.resolve("profile"),
                        page().toUri().toString())
                .redirectErrorStream(true)
                .redirectOutput(folder.resolve("log").toFile())
                .start();
        boolean ended = browser.waitFor(2, TimeUnit.MINUTES);
        browser.destroyForcibly();
        String log = Files.readString(folder.resolve("log")).replace(folder + "/", "");
        assertTrue(ended, log);
        String seen = "seen pixel 3,1 R G B A \"><u>&lt;.png 1001 1001 1001 65535 b.png 9000 9000 9000 65535"
                + " difference 7999 7999 7999 0 / pixel 0,0 R G B A \"><u>&lt;.png 1000 / heat 255 0 0 255 / elements 0 /";
        assertTrue(log.contains(seen), log);
    }
}
