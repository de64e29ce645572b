package org.bromo.tools.amber;

import java.awt.image.BufferedImage;
import java.nio.ByteBuffer;
import java.util.Arrays;

/** Converts between texels and the pictures that PNG files hold. */
public final class Pictures {
    /** The channels of an ARGB integer, from its low byte. */
    private static final String BYTE_ORDER = "BGRA";

    private Pictures() {}

    /** Returns the picture as texels of a type that has four 8-bit channels. */
    static byte[] texels(BufferedImage picture, ElementType type) {
        int width = picture.getWidth();
        ByteBuffer bytes = ByteBuffer.allocate(width * picture.getHeight() * type.size());
        // getRGB would take grey as linear and brighten it.
        boolean grey = picture.getColorModel().getNumColorComponents() == 1;
        int shift = picture.getColorModel().getComponentSize(0) - 8;
        for (int i = 0; i < width * picture.getHeight(); i++) {
            int argb = picture.getRGB(i % width, i / width);
            if (grey) {
                argb = (argb & 0xff000000)
                        | (picture.getRaster().getSample(i % width, i / width, 0) >> shift) * 0x10101;
            }
            for (Field channel : type.channels()) {
                channel.write(bytes, i * type.size(), argb >>> (8 * BYTE_ORDER.indexOf(channel.channel())));
            }
        }
        return bytes.array();
    }

    /**
     * Returns a picture with eight bits in each channel. Integers are clamped to 255, and other numbers to 1. A depth or a
     * stencil value is grey.
     */
    public static BufferedImage of(ByteBuffer texels, ElementType type, int width, int height) {
        int[] argb = new int[width * height];
        Arrays.fill(argb, type.channel('A').isPresent() ? 0 : 0xff000000);
        for (Field channel : type.channels()) {
            double scale = channel.kind() == Field.Kind.UINT || channel.kind() == Field.Kind.SINT ? 1 : 255;
            int index = BYTE_ORDER.indexOf(channel.channel());
            int place = index >= 0 ? 1 << (8 * index) : channel.channel() == 'X' ? 0 : 0x10101;
            for (int i = 0; i < argb.length; i++) {
                double level = channel.normalized(channel.read(texels, i * type.size())) * scale;
                argb[i] |= Math.clamp(Math.round(level), 0, 255) * place;
            }
        }
        BufferedImage picture = new BufferedImage(width, height, BufferedImage.TYPE_INT_ARGB);
        picture.getRaster().setDataElements(0, 0, width, height, argb);
        return picture;
    }
}
