package org.bromo.pipeline.stage;

import static org.lwjgl.util.spvc.Spv.*;

import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.bromo.pipeline.abi.Interpolation;
import org.bromo.pipeline.abi.Ports;
import org.bromo.pipeline.abi.SamplePattern;
import org.bromo.pipeline.abi.Varying;
import org.bromo.pipeline.abi.VertexRecord;
import org.bromo.pipeline.analysis.ShaderProperty;
import org.bromo.pipeline.ir.Port;
import org.bromo.pipeline.ir.Type;
import org.bromo.pipeline.ir.Value;
import org.bromo.pipeline.ir.Variable;
import org.bromo.pipeline.lower.DataType;
import org.bromo.pipeline.lower.Lowering;
import org.bromo.pipeline.lower.Numbers;
import org.bromo.pipeline.lower.Pointer;
import org.bromo.pipeline.lower.RegisterPointer;
import org.bromo.pipeline.spirv.Instruction;
import org.bromo.pipeline.spirv.ShaderLimits;
import org.bromo.pipeline.spirv.SpirvException;
import org.jspecify.annotations.Nullable;

/**
 * The interface of a fragment shader (Vulkan, "Fragment Output Interface"). The rasterizer interpolates its inputs into
 * ports, and takes its colours, depth, stencil reference and sample mask from ports.
 */
final class FragmentInterface extends StageInterface {
    /** Whether the lane only serves its quad, because it has no coverage or has been demoted. */
    private final Variable helper = new Variable(Type.BOOL);

    private final Variable discarded = new Variable(Type.BOOL);
    private final Map<Port, Varying> varyings = new LinkedHashMap<>();

    /** The ports of the varyings that an {@code InterpolateAt*} instruction takes from the vertex records. */
    private final Set<Port> reinterpolated = new HashSet<>();

    FragmentInterface(Lowering l) {
        super(l);
        b.set(helper, isUncovered());
        b.set(discarded, b.bool(false));
    }

    private Value isUncovered() {
        return b.eq(b.input(Ports.COVERAGE), b.i32(0));
    }

    /** Only a shader that asks for it sees which samples the early tests have dropped. */
    private Value sampleMask() {
        boolean postDepth = l.analysis.properties().has(ShaderProperty.POST_DEPTH_COVERAGE);
        return b.input(postDepth ? Ports.COVERAGE : Ports.UNTESTED_COVERAGE);
    }

    @Override
    public Value isHelper() {
        return b.get(helper);
    }

    @Override
    public Value isDiscarded() {
        return b.get(discarded);
    }

    @Override
    public void discard() {
        b.set(discarded, b.bool(true));
    }

    @Override
    public void demote() {
        discard();
        b.set(helper, b.bool(true));
    }

    @Override
    public Pointer declareInput(Instruction variable) {
        DataType type = l.pointee(l.type(variable.type));
        List<InterfaceSlot> slots = InterfaceSlot.of(l, variable, type);
        // This input alone can change as the shader runs.
        if (l.decorations.get(variable.result, SpvDecorationBuiltIn) == SpvBuiltInHelperInvocation) {
            return RegisterPointer.of(l, type.require(DataType.Kind.BOOL), new Variable[] {helper});
        }
        return RegisterPointer.fixed(l, type, read(slots), new Input(slots));
    }

    @Override
    @Nullable
    Value builtIn(int builtIn, int index) {
        return switch (builtIn) {
            case SpvBuiltInFragCoord -> b.input(Ports.FRAG_COORD.get(index % 4));
            case SpvBuiltInPointCoord -> b.input(Ports.POINT_COORD.get(index % 2));
            case SpvBuiltInFrontFacing -> b.input(Ports.FRONT_FACING);
            case SpvBuiltInPrimitiveId -> b.input(Ports.PRIMITIVE_ID);
            // The two differ only under multiview, and in a target without layers, where OpenGL reads what was written.
            case SpvBuiltInLayer -> b.or(b.input(Ports.LAYER), flat(VertexRecord.LAYER));
            case SpvBuiltInViewIndex -> b.input(Ports.VIEW_INDEX);
            case SpvBuiltInSampleId -> b.input(Ports.SAMPLE_ID);
            case SpvBuiltInSampleMask -> index == 0 ? sampleMask() : b.i32(0);
            case SpvBuiltInHelperInvocation -> isUncovered();
            case SpvBuiltInSamplePosition -> SamplePattern.position(b, index, b.input(Ports.SAMPLE_ID));
            default -> null;
        };
    }

    @Override
    Value read(InterfaceSlot slot) {
        return isVarying(slot) ? located(slot) : super.read(slot);
    }

    /** Whether an input comes from the vertex records, as some built-ins do too. */
    private static boolean isVarying(InterfaceSlot slot) {
        return switch (slot.builtIn()) {
            case InterfaceSlot.NO_BUILT_IN, SpvBuiltInViewportIndex, SpvBuiltInClipDistance, SpvBuiltInCullDistance ->
                true;
            default -> false;
        };
    }

    private static boolean isInterpolated(InterfaceSlot slot) {
        return slot.mode() != Varying.Mode.FLAT && slot.type().scalar() == Type.F32;
    }

    @Override
    Value located(InterfaceSlot slot) {
        int word = slot.vertexWord();
        if (isInterpolated(slot)) {
            return Numbers.narrow(b, slot.type(), varying(new Varying(word, slot.mode(), slot.place())));
        }
        return slot.fromBits(b, slot.isWide() ? Numbers.join(b, flat(word), flat(word + 1)) : flat(word));
    }

    private Value flat(int word) {
        return varying(new Varying(word, Varying.Mode.FLAT, Varying.Place.CENTRE));
    }

    private Value varying(Varying varying) {
        varyings.put(varying.port(), varying);
        return b.input(varying.port());
    }

    /** An input variable, which {@code InterpolateAt*} may take at another position. */
    private final class Input implements RegisterPointer.Interpolant {
        private final List<InterfaceSlot> slots;

        Input(List<InterfaceSlot> slots) {
            this.slots = slots;
        }

        @Override
        public void interpolate(Value[] scalars, Interpolation position) {
            for (int i = 0; i < scalars.length; i++) {
                InterfaceSlot slot = slots.get(i);
                if (isInterpolated(slot) && isVarying(slot)) {
                    Varying varying = new Varying(slot.vertexWord(), slot.mode(), slot.place());
                    reinterpolated.add(varying.port());
                    Value value = position.varying(varying.word(), slot.mode() == Varying.Mode.PERSPECTIVE);
                    scalars[i] = Numbers.narrow(b, slot.type(), value);
                }
            }
        }
    }

    /** The depth and the sample mask keep what the rasterizer found on a path that does not write them. */
    @Override
    void preset(OutputScalar output) {
        Variable variable = output.variable();
        if (output.slot().builtIn() == SpvBuiltInFragDepth && variable.type == Type.F32) {
            b.set(variable, b.input(Ports.FRAG_COORD.get(2)));
        } else if (output.slot().builtIn() == SpvBuiltInSampleMask && variable.type == Type.I32) {
            b.set(variable, b.i32(-1));
        }
    }

    @Override
    public StageResult finish() {
        Map<Port, Value> ports = new LinkedHashMap<>();
        for (OutputScalar output : outputs) {
            try {
                if (output.isSet(b)) {
                    write(output, ports);
                }
            } catch (SpirvException e) {
                throw output.declaration().locate(e);
            }
        }
        if (l.analysis.properties().has(ShaderProperty.DISCARDS)) {
            Value mask = ports.getOrDefault(Ports.SAMPLE_MASK, b.i32(-1));
            ports.put(Ports.SAMPLE_MASK, b.select(isDiscarded(), b.i32(0), mask));
        }
        for (Map.Entry<Port, Value> port : ports.entrySet()) {
            b.output(port.getKey(), port.getValue());
        }
        return new StageResult.Fragment(varyings.values(), reinterpolated);
    }

    private void write(OutputScalar output, Map<Port, Value> ports) {
        InterfaceSlot slot = output.slot();
        Value value = b.get(output.variable());
        switch (slot.builtIn()) {
            case SpvBuiltInFragDepth -> output.put(ports, Ports.FRAG_DEPTH, value);
            case SpvBuiltInFragStencilRefEXT -> output.put(ports, Ports.FRAG_STENCIL, value);
            case SpvBuiltInSampleMask -> {
                if (slot.index() == 0) {
                    output.put(ports, Ports.SAMPLE_MASK, value);
                }
            }
            case InterfaceSlot.NO_BUILT_IN -> {
                ShaderLimits.check(slot.location() + 1, Ports.MAX_COLORS, "colour outputs");
                boolean secondSource = l.decorations.get(output.declaration().result, SpvDecorationIndex) == 1;
                int location = secondSource ? Ports.MAX_COLORS : slot.location();
                output.put(
                        ports,
                        Ports.color(location, slot.index() % 4, value.type.isFloat() ? Type.F32 : Type.I32),
                        slot.type().isSigned() ? Numbers.signed(b, slot.type().width(), value) : value);
            }
            default -> throw output.unsupported(l.stage);
        }
    }

    @Override
    public InvocationNames invocationNames() {
        return new InvocationNames(
                List.of(Ports.PIXEL), key -> "pixel (" + (key >>> 32 & 0xffff) + ", " + (key >>> 48) + ")");
    }
}
