package org.bromo.tools.compare;

import java.awt.image.BufferedImage;
import java.awt.image.ComponentColorModel;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Path;
import java.util.Iterator;
import java.util.Locale;
import java.util.Set;
import javax.imageio.ImageIO;
import javax.imageio.ImageReader;
import javax.imageio.stream.MemoryCacheImageInputStream;
import org.bromo.tools.amber.ElementType;
import org.bromo.tools.cli.Failure;
import org.bromo.tools.cli.InputFiles;

/** A PNG or BMP file, with its samples as they are stored: no gamma or colour profile is applied. */
record PictureFile(BufferedImage image) {
    static final int MOST_PIXELS = 1 << 24;

    private static final Set<String> FORMATS = Set.of("png", "bmp");

    static boolean isNamedSo(Path file) {
        String name = file.toString().toLowerCase(Locale.ROOT);
        return FORMATS.stream().anyMatch(format -> name.endsWith("." + format));
    }

    static PictureFile read(Path file) {
        var stream = new MemoryCacheImageInputStream(new ByteArrayInputStream(InputFiles.bytes(file)));
        Iterator<ImageReader> readers = ImageIO.getImageReaders(stream);
        Failure.require(readers.hasNext(), file + " is not a PNG or BMP file");
        ImageReader reader = readers.next();
        try {
            String format = reader.getFormatName().toLowerCase(Locale.ROOT);
            Failure.require(FORMATS.contains(format), file + " is not a PNG or BMP file");
            reader.setInput(stream, true, true);
            Failure.require(
                    (long) reader.getWidth(0) * reader.getHeight(0) <= MOST_PIXELS,
                    file + " is " + reader.getWidth(0) + "x" + reader.getHeight(0) + ", past the limit of "
                            + MOST_PIXELS + " pixels");
            return new PictureFile(reader.read(0));
        } catch (Failure e) {
            throw e;
        } catch (IOException | RuntimeException e) {
            // ImageIO answers some damage with unchecked exceptions.
            throw Failure.badInput(file + " is damaged or cut short: " + e);
        }
    }

    String size() {
        return image.getWidth() + "x" + image.getHeight();
    }

    boolean isDeep() {
        return image.getColorModel().getComponentSize(0) > Byte.SIZE;
    }

    /** Returns the picture as RGBA, with 16 bits in a channel if {@code deep} is set, and otherwise 8. */
    Grid grid(boolean deep) {
        int width = image.getWidth();
        ElementType type = ElementType.ofFormat(deep ? "R16G16B16A16_UNORM" : "R8G8B8A8_UNORM")
                .orElseThrow();
        ByteBuffer texels =
                ByteBuffer.allocate(width * image.getHeight() * type.size()).order(ByteOrder.LITTLE_ENDIAN);
        int scale = deep && !isDeep() ? 0x101 : 1;
        for (int y = 0; y < image.getHeight(); y++) {
            for (int sample : row(y)) {
                if (deep) {
                    texels.putShort((short) (sample * scale));
                } else {
                    texels.put((byte) sample);
                }
            }
        }
        return new Grid(type, width, image.getHeight(), true, texels.array());
    }

    /**
     * Returns a row with four samples for each pixel. Only palettes and packed pixels go through {@code getRGB},
     * because it brightens grey and drops low bits.
     */
    private int[] row(int y) {
        int width = image.getWidth();
        int[] rgba = new int[4 * width];
        if (image.getColorModel() instanceof ComponentColorModel model) {
            int bands = model.getNumComponents();
            int[] samples = image.getRaster().getPixels(0, y, width, 1, (int[]) null);
            int opaque = isDeep() ? 0xffff : 0xff;
            for (int x = 0; x < width; x++) {
                for (int channel = 0; channel < 3; channel++) {
                    rgba[4 * x + channel] = samples[bands * x + channel % model.getNumColorComponents()];
                }
                rgba[4 * x + 3] = model.hasAlpha() ? samples[bands * x + bands - 1] : opaque;
            }
        } else {
            int[] argb = image.getRGB(0, y, width, 1, null, 0, width);
            for (int i = 0; i < rgba.length; i++) {
                rgba[i] = Integer.rotateLeft(argb[i / 4], 8 * (i % 4 + 2)) & 0xff;
            }
        }
        return rgba;
    }
}
