package org.bromo.rasterizer.fragment;

import static org.lwjgl.vulkan.EXTBlendOperationAdvanced.*;

import org.bromo.pipeline.format.Format;
import org.bromo.pipeline.format.Numeric;
import org.bromo.pipeline.format.Texels;
import org.bromo.pipeline.ir.Builder;
import org.bromo.pipeline.ir.Value;
import org.bromo.rasterizer.state.Blend;

/**
 * Builds the IR of the equations in Vulkan's "Advanced Blend Operations". Throughout, s is the source and d is the
 * destination.
 */
final class AdvancedBlend {
    private static final int ALPHA = Texels.ALPHA;

    /** The terms X, Y and Z of the operations from {@code ZERO} to {@code XOR}. Most others keep all three. */
    private static final int[] TERMS = {
        0b000, 0b110, 0b101, 0b111, 0b111, 0b100, 0b100, 0b010, 0b001, 0b101, 0b110, 0b011
    };

    private final Builder b;
    private final int op;
    private final Blend.Advanced state;
    private final Format format;
    private final Value zero;
    private final Value half;
    private final Value one;

    AdvancedBlend(Builder b, int op, Blend.Advanced state, Format format) {
        this.b = b;
        this.format = format;
        this.op = op;
        this.state = state;
        zero = b.f32(0);
        half = b.f32(0.5f);
        one = b.f32(1);
    }

    static boolean isAdvanced(int op) {
        return op >= VK_BLEND_OP_ZERO_EXT && op <= VK_BLEND_OP_BLUE_EXT;
    }

    Value[] blend(Value[] s, Value[] d) {
        boolean sourceIs = state.sourcePremultiplied();
        boolean destinationIs = state.destinationPremultiplied();
        Value[] result = new Value[4];
        if (op < VK_BLEND_OP_PLUS_EXT) {
            result = composite(sourceIs ? divided(s) : s, destinationIs ? divided(d) : d);
        } else {
            for (int i = 0; i < 4; i++) {
                result[i] = arithmetic(sourceIs ? s : multiplied(s), destinationIs ? d : multiplied(d), i);
            }
        }
        return destinationIs ? result : divided(result);
    }

    private Value[] divided(Value[] color) {
        Value[] base = color.clone();
        for (int i = 0; i < ALPHA; i++) {
            base[i] = b.select(b.eq(color[ALPHA], zero), zero, b.div(color[i], color[ALPHA]));
        }
        return base;
    }

    private Value[] multiplied(Value[] color) {
        Value alpha = color[ALPHA];
        return new Value[] {b.mul(color[0], alpha), b.mul(color[1], alpha), b.mul(color[2], alpha), alpha};
    }

    /** Adds up the parts of the pixel that both colours cover, and that only one does. */
    private Value[] composite(Value[] s, Value[] d) {
        Value both =
                switch (state.overlap()) {
                    case VK_BLEND_OVERLAP_CONJOINT_EXT -> b.min(s[ALPHA], d[ALPHA]);
                    case VK_BLEND_OVERLAP_DISJOINT_EXT -> b.max(b.sub(b.add(s[ALPHA], d[ALPHA]), one), zero);
                    default -> b.mul(s[ALPHA], d[ALPHA]);
                };
        boolean inverts = op == VK_BLEND_OP_INVERT_EXT || op == VK_BLEND_OP_INVERT_RGB_EXT;
        int terms = op <= VK_BLEND_OP_XOR_EXT ? TERMS[op - VK_BLEND_OP_ZERO_EXT] : inverts ? 0b101 : 0b111;
        Value[] weights = {both, b.sub(s[ALPHA], both), b.sub(d[ALPHA], both)};
        Value[] result = {zero, zero, zero, zero};
        for (int i = 0; i < 4; i++) {
            Value[] parts = i == ALPHA ? new Value[] {one, one, one} : new Value[] {mixed(s, d, i), s[i], d[i]};
            for (int part = 0; part < 3; part++) {
                result[i] = (terms & 4 >> part) == 0 ? result[i] : b.fma(parts[part], weights[part], result[i]);
            }
        }
        return result;
    }

    private Value mixed(Value[] s, Value[] d, int channel) {
        return switch (op) {
            case VK_BLEND_OP_HSL_HUE_EXT -> withLuminosity(withSaturation(s, d), d)[channel];
            case VK_BLEND_OP_HSL_SATURATION_EXT -> withLuminosity(withSaturation(d, s), d)[channel];
            case VK_BLEND_OP_HSL_COLOR_EXT -> withLuminosity(s, d)[channel];
            case VK_BLEND_OP_HSL_LUMINOSITY_EXT -> withLuminosity(d, s)[channel];
            case VK_BLEND_OP_HARDMIX_EXT -> hardMix(s[channel], d[channel], channel);
            default -> mixed(s[channel], d[channel]);
        };
    }

    /**
     * The step is taken at the attachment's precision, which Vulkan's "Blending" allows. Otherwise 0.25 over a stored
     * 0.75, which eight bits hold as 0.749, would give 0 instead of 1.
     */
    private Value hardMix(Value s, Value d, int channel) {
        boolean hasLevels = format.numeric() == Numeric.UNORM && format.bits(channel) > 0;
        float halfLevel = hasLevels ? 0.5f / ((1 << format.bits(channel)) - 1) : 0;
        return b.select(b.lt(b.add(s, d), b.f32(1 - halfLevel)), zero, one);
    }

    private Value mixed(Value s, Value d) {
        Value twice = b.add(s, s);
        return switch (op) {
            case VK_BLEND_OP_DST_EXT, VK_BLEND_OP_DST_OVER_EXT, VK_BLEND_OP_DST_IN_EXT, VK_BLEND_OP_DST_ATOP_EXT -> d;
            case VK_BLEND_OP_MULTIPLY_EXT -> b.mul(s, d);
            case VK_BLEND_OP_SCREEN_EXT -> b.fma(s, rest(d), d);
            case VK_BLEND_OP_OVERLAY_EXT -> hardLight(d, s);
            case VK_BLEND_OP_DARKEN_EXT -> b.min(s, d);
            case VK_BLEND_OP_LIGHTEN_EXT -> b.max(s, d);
            case VK_BLEND_OP_COLORDODGE_EXT -> b.select(b.le(d, zero), zero, ratio(d, rest(s)));
            case VK_BLEND_OP_COLORBURN_EXT -> b.select(b.ge(d, one), one, rest(ratio(rest(d), s)));
            case VK_BLEND_OP_HARDLIGHT_EXT -> hardLight(s, d);
            case VK_BLEND_OP_SOFTLIGHT_EXT -> b.fma(b.sub(twice, one), softLight(s, d), d);
            case VK_BLEND_OP_DIFFERENCE_EXT -> b.abs(b.sub(d, s));
            case VK_BLEND_OP_EXCLUSION_EXT -> b.fma(d, rest(twice), s);
            case VK_BLEND_OP_INVERT_EXT -> rest(d);
            case VK_BLEND_OP_INVERT_RGB_EXT -> b.mul(s, rest(d));
            case VK_BLEND_OP_LINEARDODGE_EXT -> b.min(b.add(s, d), one);
            case VK_BLEND_OP_LINEARBURN_EXT -> b.max(b.sub(b.add(s, d), one), zero);
            case VK_BLEND_OP_VIVIDLIGHT_EXT ->
                b.select(b.lt(s, half), rest(ratio(rest(d), twice)), ratio(d, b.mul(rest(s), 2)));
            case VK_BLEND_OP_LINEARLIGHT_EXT -> b.clamp(b.sub(b.add(twice, d), one), zero, one);
            case VK_BLEND_OP_PINLIGHT_EXT ->
                b.select(b.gt(b.sub(twice, one), d), b.max(b.sub(twice, one), zero), b.min(twice, d));
            default -> s;
        };
    }

    private Value rest(Value value) {
        return b.sub(one, value);
    }

    /** Returns a quotient that is clamped to at most one. A divisor that is not positive gives one. */
    private Value ratio(Value dividend, Value divisor) {
        return b.select(b.le(divisor, zero), one, b.min(b.div(dividend, divisor), one));
    }

    private Value hardLight(Value s, Value d) {
        return b.select(b.le(s, half), b.mul(b.add(s, s), d), rest(b.mul(b.mul(rest(s), 2), rest(d))));
    }

    private Value softLight(Value s, Value d) {
        Value dark = b.mul(d, b.add(b.mul(b.add(b.mul(d, 16), -12), d), 3));
        Value lighter = b.select(b.le(d, b.f32(0.25f)), dark, b.sub(b.sqrt(d), d));
        return b.select(b.le(s, half), b.mul(d, rest(d)), lighter);
    }

    private Value least(Value[] color) {
        return b.min(b.min(color[0], color[1]), color[2]);
    }

    private Value greatest(Value[] color) {
        return b.max(b.max(color[0], color[1]), color[2]);
    }

    private Value luminosity(Value[] color) {
        return b.add(b.add(b.mul(color[0], 0.30), b.mul(color[1], 0.59)), b.mul(color[2], 0.11));
    }

    private Value[] withSaturation(Value[] base, Value[] model) {
        Value spread = b.sub(greatest(base), least(base));
        Value scale = b.select(b.gt(spread, zero), b.div(b.sub(greatest(model), least(model)), spread), zero);
        Value[] color = new Value[ALPHA];
        for (int i = 0; i < ALPHA; i++) {
            color[i] = b.mul(b.sub(base[i], least(base)), scale);
        }
        return color;
    }

    /**
     * Gives one colour the luminosity of another. A result that would leave [0, 1] moves toward the grey of the same
     * luminosity.
     */
    private Value[] withLuminosity(Value[] base, Value[] model) {
        Value grey = luminosity(model);
        Value own = luminosity(base);
        Value below = b.sub(own, least(base));
        Value above = b.sub(greatest(base), own);
        Value scale = b.mul(
                b.select(b.gt(below, grey), b.div(grey, below), one),
                b.select(b.gt(above, rest(grey)), b.div(rest(grey), above), one));
        Value[] color = new Value[ALPHA];
        for (int i = 0; i < ALPHA; i++) {
            color[i] = b.fma(b.sub(base[i], own), scale, grey);
        }
        return color;
    }

    /** Computes one channel of the operations from {@code PLUS} on, which take premultiplied colours. */
    private Value arithmetic(Value[] source, Value[] destination, int channel) {
        Value s = source[channel];
        Value d = destination[channel];
        Value sourceAlpha = source[ALPHA];
        Value oldAlpha = destination[ALPHA];
        Value bothAlphas = b.add(sourceAlpha, oldAlpha);
        return switch (op) {
            case VK_BLEND_OP_PLUS_EXT -> b.add(s, d);
            case VK_BLEND_OP_PLUS_CLAMPED_EXT -> b.min(b.add(s, d), one);
            case VK_BLEND_OP_PLUS_CLAMPED_ALPHA_EXT -> b.min(b.add(s, d), b.min(bothAlphas, one));
            case VK_BLEND_OP_PLUS_DARKER_EXT ->
                b.max(b.sub(b.min(bothAlphas, one), b.sub(bothAlphas, b.add(s, d))), zero);
            case VK_BLEND_OP_MINUS_EXT -> b.sub(d, s);
            case VK_BLEND_OP_MINUS_CLAMPED_EXT -> b.max(b.sub(d, s), zero);
            case VK_BLEND_OP_CONTRAST_EXT ->
                channel == ALPHA
                        ? d
                        : b.fma(
                                b.sub(b.add(d, d), oldAlpha),
                                b.sub(s, b.mul(sourceAlpha, half)),
                                b.mul(oldAlpha, half));
            case VK_BLEND_OP_INVERT_OVG_EXT -> b.fma(sourceAlpha, channel == ALPHA ? rest(d) : rest(b.add(d, d)), d);
            default -> channel == op - VK_BLEND_OP_RED_EXT ? s : d;
        };
    }
}
