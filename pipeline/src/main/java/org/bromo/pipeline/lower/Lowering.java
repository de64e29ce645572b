package org.bromo.pipeline.lower;

import static org.lwjgl.util.spvc.Spv.*;

import java.util.List;
import java.util.Objects;
import java.util.Set;
import org.bromo.pipeline.analysis.Analysis;
import org.bromo.pipeline.ir.Builder;
import org.bromo.pipeline.ir.Value;
import org.bromo.pipeline.lower.DataType.Kind;
import org.bromo.pipeline.spirv.Decorations;
import org.bromo.pipeline.spirv.Instruction;
import org.bromo.pipeline.spirv.ShaderLimits;
import org.bromo.pipeline.spirv.Specialization;
import org.bromo.pipeline.spirv.SpirvException;
import org.bromo.pipeline.spirv.SpirvModule;
import org.bromo.pipeline.spirv.Stage;
import org.jspecify.annotations.Nullable;

/**
 * The state of one entry point's lowering, which is chiefly what each SPIR-V ID stands for at present. All operands are
 * read through this class, which checks them, so a malformed module gives an error and never bad IR.
 */
public final class Lowering {
    /** The most scalars that a shader's instructions may move. A move counts even where it makes no IR operation. */
    private static final int MAX_MOVES = 20 * ShaderLimits.OPERATIONS;

    public final Builder b;
    public final Analysis analysis;
    public final SpirvModule module;
    public final Decorations decorations;
    public final Stage stage;
    public final int subgroupSize;
    public final boolean viewIsDevice;
    public final boolean acrossRows;
    final boolean usesDescriptorBuffers;
    /** The observers in the order in which they are told. A shader has none unless it is checked, relaxed or traced. */
    LoweringObserver[] observers = {};

    private final Specialization specialization;

    /** What each ID stands for: a {@link DataType}, a {@link Pointer} or an array of scalars that nobody changes. */
    private final @Nullable Object[] meanings;

    private @Nullable VariableStorage storage;
    private @Nullable StageLowering stageLowering;
    private long moves;

    /**
     * What a shader is lowered for.
     *
     * @param name the program's name, which shows in stack traces and profiles
     * @param viewIsDevice whether {@code ViewIndex} reads as {@code DeviceIndex}
     * @param acrossRows whether a batch of a compute shader may hold workgroups from several rows of its dispatch
     */
    public record Target(
            String name,
            Specialization specialization,
            int subgroupSize,
            boolean viewIsDevice,
            boolean acrossRows,
            boolean usesDescriptorBuffers) {}

    /** The new lowering can give types and constants. Variables and code must wait for {@link #attach}. */
    public Lowering(Analysis analysis, Target target) {
        this.analysis = analysis;
        specialization = target.specialization;
        subgroupSize = target.subgroupSize;
        viewIsDevice = target.viewIsDevice;
        acrossRows = target.acrossRows;
        usesDescriptorBuffers = target.usesDescriptorBuffers;
        b = new Builder(target.name);
        module = analysis.module();
        decorations = module.decorations();
        stage = analysis.entry().stage();
        meanings = new Object[module.bound()];
    }

    /**
     * Connects the lowering to its stage, and lays out the shader's variables and batches.
     *
     * @param inMemory the IDs of small arrays that go in private memory although they would fit in registers
     */
    public void attach(StageLowering to, Set<Integer> inMemory) {
        stageLowering = to;
        storage = new VariableStorage(this, inMemory);
    }

    public void observe(List<LoweringObserver> all) {
        observers = all.toArray(new LoweringObserver[0]);
    }

    StageLowering stageLowering() {
        return Objects.requireNonNull(stageLowering);
    }

    /** Whether the invocation is a helper at this point. Outside fragment shaders this is a constant, which folds. */
    public Value isHelper() {
        return stageLowering().isHelper();
    }

    /**
     * Begins code that changes memory, which helpers skip (Vulkan, "Helper Invocations"), and returns its condition.
     * The builder's {@code endIf} ends it.
     */
    Value beginEffect() {
        Value real = b.not(isHelper());
        b.beginIf(real);
        return real;
    }

    /** Returns an instruction's source line, or else its place in the module. */
    public String place(Instruction at) {
        String result = at.result == 0 ? "" : "%" + at.result + " at ";
        return at.line() != null
                ? at.place()
                : stage + " shader '" + analysis.entry().name() + "', " + result + at.place();
    }

    public VariableStorage storage() {
        return Objects.requireNonNull(storage);
    }

    @Nullable
    Long specialization(Instruction constant) {
        boolean specializable = constant.opcode >= SpvOpSpecConstantTrue && constant.opcode <= SpvOpSpecConstant;
        return specializable && decorations.has(constant.result, SpvDecorationSpecId)
                ? specialization.values().get(decorations.get(constant.result, SpvDecorationSpecId))
                : null;
    }

    /** Accounts for scalars that are about to be handled, and refuses a shader that has grown too large. */
    public void spend(long scalars) {
        moves += scalars;
        ShaderLimits.check(moves, MAX_MOVES, "scalars moved by a shader's instructions");
        ShaderLimits.check(b.size(), ShaderLimits.OPERATIONS, "scalar operations once calls are inlined");
    }

    public DataType type(int id) {
        Instruction declaration = module.definition(id);
        if (meanings[id] instanceof DataType known) {
            return known;
        }
        DataType type = Declarations.type(this, declaration);
        meanings[id] = type;
        return type;
    }

    public DataType typeOf(int id) {
        return type(module.typeOf(id).result);
    }

    public DataType pointee(DataType pointer) {
        return type(pointer.require(Kind.POINTER).declaration.pointeeType());
    }

    void define(int id, Value[] scalars) {
        spend(scalars.length);
        DataType type = typeOf(id);
        if (type.holdsHostAddress && !movesValues(module.definition(id).opcode)) {
            throw SpirvException.malformed("the instruction cannot make a value of type %" + type.id());
        }
        meanings[id] = type.check(scalars);
    }

    private static boolean movesValues(int opcode) {
        return switch (opcode) {
            case SpvOpLoad, SpvOpSelect, SpvOpPhi, SpvOpFunctionCall, SpvOpFunctionParameter -> true;
            case SpvOpCompositeConstruct, SpvOpCompositeExtract, SpvOpCompositeInsert, SpvOpConstantComposite -> true;
            case SpvOpCopyObject, SpvOpCopyLogical, SpvOpSampledImage, SpvOpImage, SpvOpUndef, SpvOpConstantNull ->
                true;
            default -> false;
        };
    }

    public void define(int id, Pointer pointer) {
        typeOf(id).require(Kind.POINTER);
        meanings[id] = pointer;
    }

    /** Lets one ID stand for the value of another. A pointer keeps all that is known of it. */
    void alias(int id, int original) {
        typeOf(original);
        if (meanings[original] instanceof Pointer pointer) {
            define(id, pointer);
        } else {
            define(id, scalars(original, typeOf(id)));
        }
        for (LoweringObserver observer : observers) {
            observer.alias(id, original);
        }
    }

    public Value[] scalars(int id) {
        DataType type = typeOf(id);
        Object meaning = meanings[id];
        if (meaning instanceof Value[] known) {
            return known;
        }
        if (meaning instanceof Pointer pointer) {
            return type.check(pointer.scalars());
        }
        Value[] constant = Declarations.constant(this, module.definition(id));
        define(id, constant);
        return constant;
    }

    /** Returns the scalars of a value, after checking that it has the shape of this type. */
    Value[] scalars(int id, DataType type) {
        type.accept(typeOf(id));
        return type.check(scalars(id));
    }

    /** Returns the components of a scalar or a vector, after checking their kind. */
    Value[] components(int id, Kind kind) {
        typeOf(id).of(kind);
        return scalars(id);
    }

    public Value[] components(int id, Kind kind, int count) {
        Value[] components = components(id, kind);
        if (components.length != count) {
            throw SpirvException.malformed(
                    "%" + id + " must have " + count + (count == 1 ? " component" : " components"));
        }
        return components;
    }

    public Value scalar(int id, Kind kind) {
        return components(id, kind, 1)[0];
    }

    /** Returns an integer scalar of any width as an unsigned {@code I32}, which saturates. */
    public Value unsigned(int id) {
        return Numbers.atMost(b, scalar(id, Kind.INTEGER), 0xffffffffL);
    }

    /** Returns the unsigned value of an integer that must be a constant. */
    public long constant(int id) {
        Value value = scalar(id, Kind.INTEGER);
        if (!value.isConstant()) {
            throw SpirvException.malformed("%" + id + " is not a constant");
        }
        return value.type.isWide() ? value.immediate : value.immediate & 0xffffffffL;
    }

    public Pointer pointer(int id) {
        DataType type = typeOf(id).require(Kind.POINTER);
        return meanings[id] instanceof Pointer pointer ? pointer : MemoryPointer.of(this, type, scalars(id));
    }
}
