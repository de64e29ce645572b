package org.bromo.pipeline.stage;

import static org.lwjgl.util.spvc.Spv.*;

import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import org.bromo.pipeline.ir.Builder;
import org.bromo.pipeline.ir.Label;
import org.bromo.pipeline.ir.Type;
import org.bromo.pipeline.ir.Value;
import org.bromo.pipeline.ir.Variable;
import org.bromo.pipeline.lower.BatchLayout;
import org.bromo.pipeline.lower.DataType;
import org.bromo.pipeline.lower.Lowering;
import org.bromo.pipeline.lower.Numbers;
import org.bromo.pipeline.lower.Pointer;
import org.bromo.pipeline.lower.RegisterPointer;
import org.bromo.pipeline.lower.StageLowering;
import org.bromo.pipeline.lower.Subgroups;
import org.bromo.pipeline.spirv.Instruction;
import org.bromo.pipeline.spirv.ShaderLimits;
import org.bromo.pipeline.spirv.SpirvException;
import org.jspecify.annotations.Nullable;

/**
 * How a shader meets the pipeline around it (Vulkan, "Shader Interfaces"). Each supported stage has a subclass, and one
 * object serves one lowering.
 *
 * <p>All inputs are read from their ports before the code starts, and the passes drop those that it does not need.
 * Outputs are IR variables while the code runs, and the stage passes them on when the shader ends or emits a vertex.
 */
public abstract sealed class StageInterface implements StageLowering
        permits VertexInterface,
                PrimitiveInterface,
                EvaluationInterface,
                FragmentInterface,
                ComputeInterface,
                RayInterface {
    final Lowering l;
    final Builder b;

    /** The scalars of the output variables that the code may set, in the order of their declarations. */
    final List<OutputScalar> outputs = new ArrayList<>();

    StageInterface(Lowering l) {
        this.l = l;
        b = l.b;
    }

    /** Returns the interface of the lowering's stage. */
    public static StageInterface of(Lowering l) {
        // This switch has no default, so a new row of the stage table does not compile until it has its case.
        return switch (l.stage) {
            case VERTEX -> new VertexInterface(l);
            case TESSELLATION_CONTROL -> new ControlInterface(l);
            case TESSELLATION_EVALUATION -> new EvaluationInterface(l);
            case GEOMETRY -> new GeometryInterface(l);
            case TASK -> new TaskInterface(l);
            case MESH -> new MeshInterface(l);
            case FRAGMENT -> new FragmentInterface(l);
            case COMPUTE -> new ComputeInterface(l);
            case RAY_GENERATION, INTERSECTION, ANY_HIT, CLOSEST_HIT, MISS, CALLABLE -> new RayInterface(l);
        };
    }

    /** Returns one scalar of a built-in input that is particular to this stage, or null for any other built-in. */
    abstract @Nullable Value builtIn(int builtIn, int index);

    /** Reads one scalar of an input that has a location. */
    abstract Value located(InterfaceSlot slot);

    /** Ends the shader, and passes on its outputs. */
    public abstract StageResult finish();

    /** Tells how the sanitizer identifies this stage's invocations. */
    public abstract InvocationNames invocationNames();

    /** Starts the shader. All global variables are declared by now. */
    public void begin() {}

    /** Whether the outputs leave the shader when it ends, rather than with each vertex that it emits. */
    public boolean writesOutputsAtEnd() {
        return true;
    }

    /** Returns one of a task or a mesh shader's {@link Ports#OUTPUT_COUNTS}, as of this point of the code. */
    public Value outputCount(int index) {
        return b.i32(0);
    }

    /** Whether the invocation's outputs are dropped, as of this point of the code. */
    public Value isDiscarded() {
        return b.bool(false);
    }

    @Override
    public BatchLayout planBatch(long privateBytesPerLane, long sharedBytes) {
        return BatchLayout.of(
                List.of(1, 1, 1), BatchLayout.lanesFor(l, privateBytesPerLane), privateBytesPerLane, sharedBytes);
    }

    @Override
    public Value isHelper() {
        return b.bool(false);
    }

    @Override
    public void discard() {
        throw SpirvException.malformed("only a fragment shader can discard");
    }

    @Override
    public void demote() {
        discard();
    }

    @Override
    public void emit(Instruction instruction) {
        throw misplaced();
    }

    @Override
    public Value reportIntersection(Instruction report, Label end) {
        throw misplaced();
    }

    final SpirvException misplaced() {
        return SpirvException.malformed("the " + l.stage + " stage cannot have this instruction");
    }

    /** Returns the pointer to a ray's payload, a callable's data, a hit's attributes or a shader record. */
    public Pointer declareRayVariable(Instruction variable) {
        throw SpirvException.malformed(
                "the " + l.stage + " stage has no variables of storage class " + variable.storageClass());
    }

    /** Returns the pointer to a variable of the {@code TaskPayloadWorkgroupEXT} storage class. */
    public Pointer declarePayload(Instruction variable) {
        throw SpirvException.malformed("only a task or a mesh shader has a payload");
    }

    /** Returns the operand of an execution mode, or 1 if the entry point lacks the mode. */
    final int count(int kind, int limit, String what) {
        Instruction mode = l.analysis.entry().mode(kind);
        long number = mode == null ? 1 : Integer.toUnsignedLong(mode.modeOperand(0));
        ShaderLimits.check(number, limit, what);
        return (int) number;
    }

    /** Returns the pointer to a variable of the {@code Input} storage class. */
    public Pointer declareInput(Instruction variable) {
        DataType type = l.pointee(l.type(variable.type));
        return RegisterPointer.fixed(l, type, read(InterfaceSlot.of(l, variable, type)));
    }

    final Value[] read(List<InterfaceSlot> slots) {
        Value[] value = new Value[slots.size()];
        for (int i = 0; i < value.length; i++) {
            value[i] = read(slots.get(i));
        }
        return value;
    }

    /** Reads one scalar of an input. A built-in integer takes the width that the shader has declared. */
    Value read(InterfaceSlot slot) {
        if (slot.builtIn() < 0) {
            return located(slot);
        }
        int builtIn = slot.builtIn() == SpvBuiltInViewIndex && l.viewIsDevice ? SpvBuiltInDeviceIndex : slot.builtIn();
        Value own = builtIn(builtIn, slot.index());
        Value value = own != null ? own : commonBuiltIn(builtIn, slot.index());
        boolean resized = value.type == Type.I32 && slot.type().kind == DataType.Kind.INTEGER;
        return resized
                ? Numbers.narrow(b, slot.type(), b.convertUnsigned(slot.type().scalar(), value))
                : value;
    }

    /** Returns one scalar of a built-in input that all stages have (Vulkan, "Built-In Variables"). */
    private Value commonBuiltIn(int builtIn, int index) {
        if (builtIn >= SpvBuiltInSubgroupEqMask && builtIn <= SpvBuiltInSubgroupLtMask) {
            return Subgroups.words(b, Subgroups.laneMask(l, builtIn))[index % 4];
        }
        return switch (builtIn) {
            case SpvBuiltInDeviceIndex -> b.i32(0);
            case SpvBuiltInSubgroupSize -> b.i32(l.subgroupSize);
            case SpvBuiltInSubgroupLocalInvocationId -> Subgroups.lane(l);
            case SpvBuiltInHelperInvocation -> isHelper();
            default ->
                throw SpirvException.unsupported("built-in " + builtIn + " as an input of a " + l.stage + " shader");
        };
    }

    /** Returns the pointer to a variable of the {@code Output} storage class. */
    public Pointer declareOutput(Instruction variable) {
        DataType type = l.pointee(l.type(variable.type));
        List<InterfaceSlot> slots = InterfaceSlot.of(l, variable, type);
        Variable[] variables = RegisterPointer.variables(type);
        BitSet settable = settable(variable, type);
        for (int i = settable.nextSetBit(0); i >= 0; i = settable.nextSetBit(i + 1)) {
            OutputScalar output = new OutputScalar(variable, slots.get(i), variables[i]);
            outputs.add(output);
            preset(output);
        }
        Pointer pointer = RegisterPointer.of(l, type, variables);
        if (variable.hasInitializer()) {
            pointer.store(variable.initializer());
        }
        return pointer;
    }

    /** Returns the scalars of an output variable that the code may set. */
    BitSet settable(Instruction variable, DataType type) {
        BitSet scalars = new BitSet();
        scalars.set(0, type.size());
        return scalars;
    }

    /** Gives an output the value that it keeps where the code does not write it. Most outputs have none. */
    void preset(OutputScalar output) {}
}
