package org.bromo.rasterizer.fragment;

import static org.lwjgl.vulkan.VK10.VK_BLEND_FACTOR_SRC_ALPHA_SATURATE;
import static org.lwjgl.vulkan.VK10.VK_BLEND_FACTOR_ZERO;
import static org.lwjgl.vulkan.VK10.VK_BLEND_OP_MAX;
import static org.lwjgl.vulkan.VK10.VK_BLEND_OP_MIN;
import static org.lwjgl.vulkan.VK10.VK_BLEND_OP_REVERSE_SUBTRACT;
import static org.lwjgl.vulkan.VK10.VK_BLEND_OP_SUBTRACT;

import java.util.ArrayList;
import java.util.List;
import org.bromo.pipeline.format.Format;
import org.bromo.pipeline.format.Numeric;
import org.bromo.pipeline.format.Texels;
import org.bromo.pipeline.ir.Builder;
import org.bromo.pipeline.ir.Port;
import org.bromo.pipeline.ir.Program;
import org.bromo.pipeline.ir.Type;
import org.bromo.pipeline.ir.Value;
import org.bromo.pipeline.records.Ports;
import org.bromo.pipeline.run.StateRecipe;
import org.bromo.rasterizer.state.Blend;
import org.jspecify.annotations.Nullable;

/** The routine that turns a shader's colour, and the words of the texel that is there, into the words to store. */
final class ColorBlend extends StateRecipe {
    static final List<Port> OLD_WORDS = ports("old", Type.I32, true, Ports.FIRST_FREE_VARYING);
    static final List<Port> NEW_WORDS = ports("new", Type.I32, true, Ports.FIRST_FREE_VARYING + 4);
    static final List<Port> CONSTANTS = ports("constant", Type.F32, false, Ports.FIRST_FREE_UNIFORM + 1);

    private static final int ALPHA = Texels.ALPHA;

    /** A {@code VkBlendFactor} of one of these, or one more for its complement. */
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

    private final Format format;
    private final int location;
    private final Blend.Attachment state;
    private final int logicOp;
    private final boolean alphaToOne;

    /** The ports that the shader writes: this location's four, and then the second source's. */
    private final List<@Nullable Port> sources;

    ColorBlend(
            Format format,
            int location,
            Blend.Attachment state,
            int logicOp,
            boolean alphaToOne,
            List<@Nullable Port> sources) {
        super(format.ordinal(), location, pack(state), state.writeMask(), logicOp, alphaToOne ? 1 : 0, pack(sources));
        this.format = format;
        this.location = location;
        this.state = state;
        this.logicOp = logicOp;
        this.alphaToOne = alphaToOne;
        this.sources = sources;
    }

    private static int pack(Blend.Attachment state) {
        int factors = state.sourceColor()
                | state.destinationColor() << 5
                | state.sourceAlpha() << 10
                | state.destinationAlpha() << 15;
        return state.enabled() ? factors | state.colorOp() << 20 | state.alphaOp() << 24 : -1;
    }

    private static int pack(List<@Nullable Port> sources) {
        int packed = 0;
        for (Port port : sources) {
            packed = packed << 3 | (port == null ? 0 : port.type().ordinal());
        }
        return packed;
    }

    private static List<Port> ports(String name, Type type, boolean varying, int first) {
        List<Port> ports = new ArrayList<>();
        for (int i = 0; i < 4; i++) {
            ports.add(new Port(name.concat(Integer.toString(i)), type, varying, first + i));
        }
        return List.copyOf(ports);
    }

    @Override
    public Program build() {
        Builder b = new Builder(
                "colour ".concat(Integer.toString(location)).concat(" as ").concat(format.name()));
        b.setContracting(true);
        Value[] old = new Value[format.words()];
        for (int i = 0; i < old.length; i++) {
            old[i] = b.input(OLD_WORDS.get(i));
        }
        Value[] color = source(b, 0);
        if (state.enabled() && logicOp == Blend.NO_LOGIC_OP && !format.isInteger()) {
            color = blend(b, color, Texels.decode(b, format, old));
        }
        Value[] words = Texels.encode(b, format, color);
        Numeric numeric = format.numeric();
        boolean logic = logicOp != Blend.NO_LOGIC_OP
                && (format.isInteger() || numeric == Numeric.UNORM || numeric == Numeric.SNORM);
        for (int i = 0; i < words.length; i++) {
            Value word = logic ? logic(b, words[i], old[i]) : words[i];
            int kept = format.mask(i, 15) & ~format.mask(i, state.writeMask());
            b.output(NEW_WORDS.get(i), b.or(b.and(word, ~kept), b.and(old[i], kept)));
        }
        return b.finish();
    }

    /** A component that the shader does not write is zero. */
    private Value[] source(Builder b, int which) {
        Value[] color = new Value[4];
        for (int i = 0; i < 4; i++) {
            Port port = sources.get(4 * which + i);
            Value given = port == null ? b.i32(0) : b.input(port);
            color[i] = format.isInteger() ? b.bits(given) : b.fromBits(given);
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

    private Value[] blend(Builder b, Value[] color, Value[] destination) {
        Value[] constant = new Value[4];
        for (int i = 0; i < 4; i++) {
            constant[i] = b.input(CONSTANTS.get(i));
        }
        Inputs in = new Inputs(clamped(b, color), clamped(b, source(b, 1)), destination, clamped(b, constant));
        Value[] result = new Value[4];
        for (int i = 0; i < 4; i++) {
            Value source = weighted(b, in, in.source[i], i == ALPHA ? state.sourceAlpha() : state.sourceColor(), i);
            Value old = weighted(
                    b, in, destination[i], i == ALPHA ? state.destinationAlpha() : state.destinationColor(), i);
            result[i] = switch (i == ALPHA ? state.alphaOp() : state.colorOp()) {
                case VK_BLEND_OP_SUBTRACT -> b.sub(source, old);
                case VK_BLEND_OP_REVERSE_SUBTRACT -> b.sub(old, source);
                case VK_BLEND_OP_MIN -> b.min(in.source[i], destination[i]);
                case VK_BLEND_OP_MAX -> b.max(in.source[i], destination[i]);
                default -> old.is(0) ? source : b.add(source, old);
            };
        }
        return result;
    }

    /** A factor of zero gives zero, also for an infinity or a NaN. */
    private static Value weighted(Builder b, Inputs in, Value value, int factor, int channel) {
        Value one = b.f32(1);
        if (factor == VK_BLEND_FACTOR_SRC_ALPHA_SATURATE) {
            return channel == ALPHA ? value : b.mul(value, b.min(in.source[ALPHA], b.sub(one, in.destination[ALPHA])));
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
        return factor == VK_BLEND_FACTOR_ZERO ? plain : b.mul(value, paired % 2 == 0 ? plain : b.sub(one, plain));
    }
}
