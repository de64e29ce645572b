package org.bromo.pipeline.format;

import java.util.ArrayList;
import java.util.List;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import org.bromo.pipeline.jdk.Native;

/** The specification's meaning of an uncompressed texel, worked out from the format's name alone. */
public final class TexelModel {
    private final String numeric;
    private final int[] shift = new int[5];
    private final int[] width = new int[5];
    private int total;

    public TexelModel(Format format) {
        String name = format.name().replace("X8_", "X8").replace("R64", "R32G32");
        if (name.matches(".*\\dPACK16")) {
            // The words come in the order of their addresses, and each has its padding in its low bits.
            name = name.replaceAll("([RGBA]\\d+)(X\\d)", "$2$1").replace("PACK", "");
        }
        String[] parts = name.split("_");
        numeric = parts[1];
        List<MatchResult> fields = new ArrayList<>(
                Pattern.compile("([A-Z])(\\d+)").matcher(parts[0]).results().toList());
        for (MatchResult field : name.contains("PACK") ? fields.reversed() : fields) {
            int channel = "RGBAE".indexOf(field.group(1).replaceAll("[DS]", "R"));
            int bits = Integer.parseInt(field.group(2));
            if (channel >= 0) {
                shift[channel] = total;
                width[channel] = bits;
            }
            total += bits;
        }
    }

    public int bytes() {
        return total / 8;
    }

    public int width(int channel) {
        return width[channel];
    }

    public long field(long texel, int channel) {
        long field = 0;
        for (int bit = 0; bit < width[channel]; bit++) {
            int at = shift[channel] + bit;
            field |= (long) (Native.getByte(texel + at / 8) >> (at % 8) & 1) << bit;
        }
        return field;
    }

    public double read(long texel, int channel) {
        if (width[channel] == 0) {
            return channel == 3 ? 1 : 0;
        }
        return width[4] != 0
                ? Math.scalb((double) field(texel, channel), (int) field(texel, 4) - 24)
                : value(field(texel, channel), channel);
    }

    public double value(long field, int channel) {
        int bits = width[channel];
        long signed = field << (64 - bits) >> (64 - bits);
        double unorm = field / (Math.pow(2, bits) - 1);
        return switch (numeric) {
            case "UINT", "USCALED" -> field;
            case "SINT", "SSCALED" -> signed;
            case "UNORM" -> unorm;
            case "SNORM" -> Math.max(signed / (Math.pow(2, bits - 1) - 1), -1);
            case "SRGB" -> channel == 3 ? unorm : linear(unorm);
            case "UFLOAT" -> Float.float16ToFloat((short) (field << (15 - bits)));
            default -> bits == 16 ? Float.float16ToFloat((short) field) : Float.intBitsToFloat((int) field);
        };
    }

    public static double linear(double srgb) {
        return srgb <= 0.04045 ? srgb / 12.92 : StrictMath.pow((srgb + 0.055) / 1.055, 2.4);
    }
}
