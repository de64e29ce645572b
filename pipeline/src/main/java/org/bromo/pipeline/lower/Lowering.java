package org.bromo.pipeline.lower;

import static org.lwjgl.util.spvc.Spv.*;

import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import org.bromo.pipeline.abi.Bindings;
import org.bromo.pipeline.abi.Checks;
import org.bromo.pipeline.abi.FeedbackLayout;
import org.bromo.pipeline.abi.GeometryLayout;
import org.bromo.pipeline.abi.VertexRecord;
import org.bromo.pipeline.analysis.Analysis;
import org.bromo.pipeline.ir.Builder;
import org.bromo.pipeline.ir.Program;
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
 * The state of one entry point's lowering: what each ID stands for now. Operands are read through it, and it checks
 * them, so a malformed module gives an error and never bad IR.
 */
public final class Lowering {
    public static final int NO_PIXEL = -1;

    /** Each scalar that an instruction moves counts, also where it makes no operation. */
    private static final int MAX_MOVES = 20 * ShaderLimits.OPERATIONS;

    final Builder b;
    final Analysis analysis;
    final SpirvModule module;
    final Decorations decorations;
    final Stage stage;
    final int subgroupSize;
    final boolean viewIsDevice;
    final HelperState fragment;

    /** Empty, unless the shader is checked or traced. */
    final List<LoweringObserver> instruments = new ArrayList<>();

    /** Null, unless the shader is traced. */
    @Nullable
    Tracing tracing;

    /** Null unless the shader is checked. It is among the instruments, and must know more than they are told. */
    @Nullable
    Sanitizer sanitizer;

    private final Specialization specialization;

    /** For each ID, a {@link DataType}, a {@link Pointer} or an array of scalars that nobody changes. */
    private final @Nullable Object[] meanings;

    private @Nullable VariableStorage storage;
    private @Nullable GeometryOutputs geometryOutputs;
    private long moves;

    private Lowering(
            Analysis analysis, Specialization specialization, int subgroupSize, boolean viewIsDevice, String name) {
        this.analysis = analysis;
        this.specialization = specialization;
        this.subgroupSize = subgroupSize;
        this.viewIsDevice = viewIsDevice;
        b = new Builder(name);
        module = analysis.module();
        decorations = module.decorations();
        stage = analysis.entry().stage();
        fragment = new HelperState(b, stage);
        meanings = new Object[module.bound()];
    }

    /** Throws {@link SpirvException}. The name shows in stack traces and profiles. */
    public static LoweredShader lower(
            Analysis analysis, Specialization specialization, Bindings bindings, int subgroupSize, String name) {
        return lower(analysis, specialization, bindings, subgroupSize, false, name, Checks.NONE, NO_PIXEL, Set.of());
    }

    /**
     * @param tracedPixel where a fragment shader records what it does: x, and above that y; or {@link #NO_PIXEL}
     * @param inMemory the IDs of small arrays that go in private memory all the same
     */
    public static LoweredShader lower(
            Analysis analysis,
            Specialization specialization,
            Bindings bindings,
            int subgroupSize,
            boolean viewIsDevice,
            String name,
            Checks checks,
            int tracedPixel,
            Set<Integer> inMemory) {
        Stage stage = analysis.entry().stage();
        if (stage == Stage.TESSELLATION_CONTROL || stage == Stage.TESSELLATION_EVALUATION) {
            throw SpirvException.unsupported(stage + " shaders");
        }
        return new Lowering(analysis, specialization, subgroupSize, viewIsDevice, name)
                .run(bindings, checks, tracedPixel, inMemory);
    }

    private LoweredShader run(Bindings bindings, Checks checks, int tracedPixel, Set<Integer> inMemory) {
        VariableStorage places = new VariableStorage(this, inMemory);
        storage = places;
        if (checks.relaxes()) {
            instruments.addFirst(new RelaxedPrecision(this));
        }
        if (checks.robustness() != null) {
            sanitizer = new Sanitizer(this, checks.robustness(), bindings);
            instruments.add(sanitizer);
        }
        Inputs inputs = new Inputs(this, places.batch);
        Outputs outputs = new Outputs(this);
        for (Instruction variable : analysis.variables().globals()) {
            try {
                b.setLine(variable.line());
                define(
                        variable.result,
                        switch (variable.word(3)) {
                            case SpvStorageClassInput -> inputs.declare(variable);
                            case SpvStorageClassOutput -> outputs.declare(variable);
                            case SpvStorageClassPrivate, SpvStorageClassWorkgroup -> places.declare(variable);
                            default -> DescriptorPointer.declare(this, bindings, variable);
                        });
                if (sanitizer != null) {
                    sanitizer.after(variable);
                }
            } catch (SpirvException e) {
                throw variable.locate(e);
            }
        }
        geometryOutputs = stage == Stage.GEOMETRY ? new GeometryOutputs(this, outputs, places.batch) : null;
        if (tracedPixel != NO_PIXEL) {
            tracing = new Tracing(this, tracedPixel);
            instruments.add(tracing);
            tracing.begin();
        }
        new FunctionLowering(this).run(analysis.entry().function());
        if (sanitizer != null && geometryOutputs == null) {
            CheckedOutputs.check(sanitizer);
        }
        b.setLine(null);
        if (tracing != null) {
            tracing.end();
        }
        GeometryLayout geometry = geometryOutputs == null ? null : geometryOutputs.finish(inputs.cornerWords());
        if (geometry == null) {
            outputs.write();
        }
        List<FeedbackLayout> feedback =
                analysis.entry().mode(SpvExecutionModeXfb) == null ? List.of() : FeedbackLayouts.of(this);
        Program program = b.finish();
        program.laneGroups = places.batch.laneGroups(analysis.properties(), subgroupSize);
        return new LoweredShader(
                program,
                sanitizer == null ? places.batch : sanitizer.memory.batch(),
                places.tables(),
                inputs.varyings(),
                inputs.reinterpolated(),
                outputs.distances(VertexRecord.CLIP_DISTANCES),
                outputs.distances(VertexRecord.CULL_DISTANCES),
                geometry,
                feedback,
                places.selected);
    }

    GeometryOutputs emission() {
        if (geometryOutputs == null) {
            throw SpirvException.malformed("only a geometry shader emits vertices");
        }
        return geometryOutputs;
    }

    VariableStorage storage() {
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
    void spend(long scalars) {
        moves += scalars;
        ShaderLimits.check(moves, MAX_MOVES, "scalars moved by a shader's instructions");
        ShaderLimits.check(b.size(), ShaderLimits.OPERATIONS, "scalar operations once calls are inlined");
    }

    DataType type(int id) {
        Instruction declaration = module.definition(id);
        if (meanings[id] instanceof DataType known) {
            return known;
        }
        DataType type = Declarations.type(this, declaration);
        meanings[id] = type;
        return type;
    }

    DataType typeOf(int id) {
        return type(module.typeOf(id).result);
    }

    DataType pointee(DataType pointer) {
        return type(pointer.require(Kind.POINTER).declaration.word(3));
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

    void define(int id, Pointer pointer) {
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
        if (sanitizer != null) {
            sanitizer.aliased(id, original);
        }
    }

    Value[] scalars(int id) {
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

    /** The scalars of a value that must look like one of this type. */
    Value[] scalars(int id, DataType type) {
        type.accept(typeOf(id));
        return type.check(scalars(id));
    }

    /** The components of a scalar or a vector of this kind. */
    Value[] components(int id, Kind kind) {
        typeOf(id).of(kind);
        return scalars(id);
    }

    Value[] components(int id, Kind kind, int count) {
        Value[] components = components(id, kind);
        if (components.length != count) {
            throw SpirvException.malformed(
                    "%" + id + " must have " + count + (count == 1 ? " component" : " components"));
        }
        return components;
    }

    Value scalar(int id, Kind kind) {
        return components(id, kind, 1)[0];
    }

    /** An integer scalar of any width, as an {@code I32} that saturates. */
    Value unsigned(int id) {
        return Numbers.atMost(b, scalar(id, Kind.INTEGER), 0xffffffffL);
    }

    /** The unsigned value of an integer that must be a constant. */
    long constant(int id) {
        Value value = scalar(id, Kind.INTEGER);
        if (!value.isConstant()) {
            throw SpirvException.malformed("%" + id + " is not a constant");
        }
        return value.type.isWide() ? value.immediate : value.immediate & 0xffffffffL;
    }

    Pointer pointer(int id) {
        DataType type = typeOf(id).require(Kind.POINTER);
        return meanings[id] instanceof Pointer pointer ? pointer : MemoryPointer.of(this, type, scalars(id));
    }
}
