package org.bromo.rasterizer.fragment;

import static org.lwjgl.vulkan.VK10.VK_BLEND_FACTOR_SRC_ALPHA_SATURATE;
import static org.lwjgl.vulkan.VK10.VK_BLEND_OP_MAX;
import static org.lwjgl.vulkan.VK10.VK_BLEND_OP_MIN;
import static org.lwjgl.vulkan.VK10.VK_BLEND_OP_REVERSE_SUBTRACT;
import static org.lwjgl.vulkan.VK10.VK_BLEND_OP_SUBTRACT;

import java.util.Arrays;
import java.util.List;
import org.bromo.pipeline.abi.PortAllocator;
import org.bromo.pipeline.abi.Ports;
import org.bromo.pipeline.format.Format;
import org.bromo.pipeline.format.Numeric;
import org.bromo.pipeline.format.Texels;
import org.bromo.pipeline.format.UnusedBits;
import org.bromo.pipeline.ir.Builder;
import org.bromo.pipeline.ir.Port;
import org.bromo.pipeline.ir.Program;
import org.bromo.pipeline.ir.Type;
import org.bromo.pipeline.ir.Value;
import org.bromo.pipeline.jit.StateKey;
import org.bromo.rasterizer.state.Blend;
import org.jspecify.annotations.Nullable;

/**
 * The routine that turns a shader's colour, and the words of the texel that is there, into the words to store (Vulkan,
 * "Blending", "Logical Operations" and "Color Write Mask").
 */
final class ColorBlend extends StateKey {
    private static final PortAllocator PORTS = Ports.spare();

    static final List<Port> OLD_WORDS = PORTS.varyings("old", Type.I32, 4);
    static final List<Port> NEW_WORDS = PORTS.varyings("new", Type.I32, 4);
    static final List<Port> CONSTANTS = PORTS.uniforms("constant", Type.F32, 4);

    /** The first of the uniform ports in which {@link ColorSources} puts the colour words that a shader leaves constant. */
    static final int FIRST_GIVEN_WORD = PORTS.uniformRange(ColorSources.WORDS);

    private static final int ALPHA = Texels.ALPHA;

    /**
     * The blend factors in Vulkan's order. Each stands for two values of {@code VkBlendFactor}: itself, and then its
     * complement.
     */
    private enum Factor {
        ZERO,
        SOURCE,
        DESTINATION,
        SOURCE_ALPHA,
        DESTINATION_ALPHA,
        CONSTANT,
        CONSTANT_ALPHA,
        SECOND_SOURCE,
        SECOND_SOURCE_ALPHA
    }

    /** Adding this to a level rounds it to an integer, which the sum holds in its low bits. */
    private static final float ROUND = 0x1p23f;

    private final Format format;
    private final Blend.Attachment state;
    private final Blend.Advanced advanced;
    private final int logicOp;
    private final boolean alphaToOne;

    /** The ports that hold the colours: this attachment's four, and then the second source's. */
    private final @Nullable Port[] sources;

    /** The components whose NaN bits must be kept, from {@link ColorSources#exact}. */
    private final int exact;

    ColorBlend(Format format, Blend blend, int attachment, boolean alphaToOne, @Nullable Port[] sources, int exact) {
        super(key(format, blend, blend.attachments().get(attachment), alphaToOne, sources, shown(format, exact)));
        this.exact = shown(format, exact);
        this.format = format;
        state = blend.attachments().get(attachment);
        advanced = blend.advanced();
        logicOp = blend.logicOp();
        this.alphaToOne = alphaToOne;
        this.sources = sources;
    }

    /** Most formats cannot show a NaN's bits, and need no further routines for them. */
    private static int shown(Format format, int exact) {
        return format.isInteger() || format.bits(0) == Float.SIZE ? exact : 0;
    }

    private static int[] key(
            Format format,
            Blend blend,
            Blend.Attachment state,
            boolean alphaToOne,
            @Nullable Port[] sources,
            int exact) {
        Blend.Advanced advanced = blend.advanced();
        int equation = AdvancedBlend.isAdvanced(state.colorOp())
                ? advanced.overlap() << 2
                        | (advanced.sourcePremultiplied() ? 2 : 0)
                        | (advanced.destinationPremultiplied() ? 1 : 0)
                : state.sourceColor()
                        | state.destinationColor() << 5
                        | state.sourceAlpha() << 10
                        | state.destinationAlpha() << 15
                        | state.alphaOp() << 20;
        int[] key = new int[sources.length + 5];
        for (int i = 0; i < sources.length; i++) {
            Port port = sources[i];
            key[i] = port == null ? -1 : port.number() << 8 | port.type().ordinal() << 1 | (port.varying() ? 1 : 0);
        }
        key[sources.length] = format.ordinal() << 1 | (alphaToOne ? 1 : 0);
        key[sources.length + 1] = state.writeMask() << 4 | exact;
        key[sources.length + 2] = blend.logicOp();
        key[sources.length + 3] = state.enabled() ? state.colorOp() : -1;
        key[sources.length + 4] = state.enabled() ? equation : 0;
        return key;
    }

    @Override
    public Program build() {
        Builder b = new Builder("colour as ".concat(format.name()));
        b.setContracting(true);
        Value[] old = new Value[format.words()];
        for (int i = 0; i < old.length; i++) {
            old[i] = b.input(OLD_WORDS.get(i));
        }
        boolean blends = state.enabled() && logicOp == Blend.NO_LOGIC_OP && !format.isInteger();
        Value[] words = blends ? blend(b, old) : Texels.encode(b, format, source(b, 0));
        Numeric numeric = format.numeric();
        boolean logic = logicOp != Blend.NO_LOGIC_OP
                && (format.isInteger() || numeric == Numeric.UNORM || numeric == Numeric.SNORM);
        for (int i = 0; i < words.length; i++) {
            Value word = logic
                    ? UnusedBits.cleared(b, format, logic(b, UnusedBits.rounded(b, format, words[i]), old[i]))
                    : words[i];
            int kept = format.mask(i, 15) & ~format.mask(i, state.writeMask());
            b.output(NEW_WORDS.get(i), b.or(b.and(word, ~kept), b.and(old[i], kept)));
        }
        return b.finish();
    }

    /** A component that the shader does not write is zero. */
    private Value[] source(Builder b, int which) {
        Value[] color = new Value[4];
        for (int i = 0; i < 4; i++) {
            Port port = sources[4 * which + i];
            Value given = port == null ? b.i32(0) : b.input(port);
            given = which == 0 && (exact >> i & 1) != 0 ? b.rawBits(given) : given;
            color[i] = format.isInteger() ? Texels.saturate(b, format, i, b.bits(given)) : b.fromBits(given);
        }
        if (alphaToOne && !format.isInteger()) {
            color[ALPHA] = b.f32(1);
        }
        return color;
    }

    /** A {@code VkLogicOp} is the truth table of its operation. */
    private Value logic(Builder b, Value source, Value old) {
        Value result = b.i32(0);
        for (int bit = 0; bit < 4; bit++) {
            if ((logicOp >> bit & 1) != 0) {
                result =
                        b.or(result, b.and((bit & 2) == 0 ? source : b.not(source), (bit & 1) == 0 ? old : b.not(old)));
            }
        }
        return result;
    }

    /** Blending into a normalised format clamps its inputs to that format's range. */
    private Value[] clamped(Builder b, Value[] color) {
        Value[] result = color.clone();
        for (int i = 0; i < 4 && format.numeric() != Numeric.SFLOAT && format.numeric() != Numeric.UFLOAT; i++) {
            result[i] = format.numeric() == Numeric.SNORM
                    ? b.clamp(color[i], b.f32(-1), b.f32(1))
                    : b.fromBits(b.min(b.rawBits(b.max(color[i], b.f32(0))), b.rawBits(b.f32(1))));
        }
        return result;
    }

    private record Inputs(Value[] source, Value[] second, Value[] destination, Value[] constant) {}

    /** Returns the words of the blended texel. */
    private Value[] blend(Builder b, Value[] old) {
        Value[] constant = new Value[4];
        for (int i = 0; i < 4; i++) {
            constant[i] = b.input(CONSTANTS.get(i));
        }
        Inputs in = new Inputs(
                clamped(b, source(b, 0)),
                clamped(b, source(b, 1)),
                Texels.decodeOperands(b, format, old),
                clamped(b, constant));
        if (AdvancedBlend.isAdvanced(state.colorOp())) {
            AdvancedBlend equation = new AdvancedBlend(b, state.colorOp(), advanced, format);
            return Texels.encode(b, format, equation.blend(in.source, in.destination));
        }
        if (format.numeric() == Numeric.UNORM) {
            return blendLevels(b, in, old);
        }
        Value[] result = new Value[4];
        for (int i = 0; i < 4; i++) {
            result[i] = combine(b, in, i, in.destination[i], 1);
        }
        return Texels.encode(b, format, result);
    }

    /**
     * Blends in units of one level, so that nothing scales the old colour or the result. All inputs are clamped, so the
     * result is never a NaN, and most equations keep it in range. That saves a third of the operations.
     */
    private Value[] blendLevels(Builder b, Inputs in, Value[] old) {
        Value[] words = new Value[old.length];
        Arrays.fill(words, b.i32(0));
        int zero = Float.floatToRawIntBits(ROUND);
        for (int i = 0; i < 4; i++) {
            if (!format.has(i)) {
                continue;
            }
            int largest = (1 << format.bits(i)) - 1;
            Value levels = combine(b, in, i, Texels.levels(b, format, old, i), largest);
            Value level = b.rawBits(b.add(levels, b.f32(ROUND)));
            if (op(i) == VK_BLEND_OP_SUBTRACT || op(i) == VK_BLEND_OP_REVERSE_SUBTRACT) {
                level = b.max(level, b.i32(zero));
            } else if (!areComplements(sourceFactor(i), destinationFactor(i))) {
                level = b.min(level, b.i32(zero + largest));
            }
            int shift = format.shift(i) % 32;
            // A shift by 8 or more drops the exponent.
            Value field = b.shl(shift >= 8 ? level : b.and(level, largest), shift);
            field = UnusedBits.keepFraction(b, format, i, levels, field);
            words[format.shift(i) / 32] = b.or(words[format.shift(i) / 32], field);
        }
        return words;
    }

    private static boolean areComplements(int a, int b) {
        return (a ^ b) == 1 && Math.max(a, b) < VK_BLEND_FACTOR_SRC_ALPHA_SATURATE;
    }

    private int op(int channel) {
        return channel == ALPHA ? state.alphaOp() : state.colorOp();
    }

    private int sourceFactor(int channel) {
        return channel == ALPHA ? state.sourceAlpha() : state.sourceColor();
    }

    private int destinationFactor(int channel) {
        return channel == ALPHA ? state.destinationAlpha() : state.destinationColor();
    }

    /** Builds one channel's equation, in which the old value and the result are in units of {@code 1 / scale}. */
    private Value combine(Builder b, Inputs in, int channel, Value before, int scale) {
        Value source = weighted(b, in.source[channel], b.mul(factor(b, in, sourceFactor(channel), channel), scale));
        Value old = weighted(b, before, factor(b, in, destinationFactor(channel), channel));
        return switch (op(channel)) {
            case VK_BLEND_OP_SUBTRACT -> b.sub(source, old);
            case VK_BLEND_OP_REVERSE_SUBTRACT -> b.sub(old, source);
            case VK_BLEND_OP_MIN -> b.min(b.mul(in.source[channel], scale), before);
            case VK_BLEND_OP_MAX -> b.max(b.mul(in.source[channel], scale), before);
            default -> old.is(0) ? source : b.add(source, old);
        };
    }

    /** A factor of zero gives zero, also for an infinity or a NaN. */
    private static Value weighted(Builder b, Value value, Value factor) {
        return factor.is(0) ? factor : b.mul(value, factor);
    }

    private static Value factor(Builder b, Inputs in, int factor, int channel) {
        Value one = b.f32(1);
        if (factor == VK_BLEND_FACTOR_SRC_ALPHA_SATURATE) {
            return channel == ALPHA ? one : b.min(in.source[ALPHA], b.sub(one, in.destination[ALPHA]));
        }
        int paired = factor > VK_BLEND_FACTOR_SRC_ALPHA_SATURATE ? factor - 1 : factor;
        Value plain =
                switch (Factor.values()[paired / 2]) {
                    case ZERO -> b.f32(0);
                    case SOURCE -> in.source[channel];
                    case DESTINATION -> in.destination[channel];
                    case SOURCE_ALPHA -> in.source[ALPHA];
                    case DESTINATION_ALPHA -> in.destination[ALPHA];
                    case CONSTANT -> in.constant[channel];
                    case CONSTANT_ALPHA -> in.constant[ALPHA];
                    case SECOND_SOURCE -> in.second[channel];
                    case SECOND_SOURCE_ALPHA -> in.second[ALPHA];
                };
        return paired % 2 == 0 ? plain : b.sub(one, plain);
    }
}
