package org.bromo.pipeline.tracer;

import static org.lwjgl.util.spvc.Spv.*;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.bromo.pipeline.abi.Ports;
import org.bromo.pipeline.abi.RayInput;
import org.bromo.pipeline.ir.Builder;
import org.bromo.pipeline.ir.SourceLine;
import org.bromo.pipeline.ir.Value;
import org.bromo.pipeline.lower.Lowering;
import org.bromo.pipeline.lower.LoweringObserver;
import org.bromo.pipeline.lower.RegisterPointer;
import org.bromo.pipeline.runtime.Probe;
import org.bromo.pipeline.sampling.ImageOperands;
import org.bromo.pipeline.sampling.Images;
import org.bromo.pipeline.spirv.BasicBlock;
import org.bromo.pipeline.spirv.DebugText;
import org.bromo.pipeline.spirv.Function;
import org.bromo.pipeline.spirv.Grammar;
import org.bromo.pipeline.spirv.Instruction;
import org.bromo.pipeline.spirv.Stage;
import org.bromo.pipeline.stage.InvocationNames;
import org.bromo.pipeline.stage.StageInterface;
import org.bromo.pipeline.trace.BatchLog;
import org.bromo.pipeline.trace.InvocationId;
import org.bromo.pipeline.trace.InvocationTrace.Kind;
import org.bromo.pipeline.trace.InvocationTrace.Place;
import org.bromo.pipeline.trace.TraceRecorder;
import org.bromo.pipeline.trace.TracedShader;
import org.bromo.pipeline.tracer.TraceNames.Name;
import org.jspecify.annotations.Nullable;

/**
 * Shows the {@link TraceRecorder} what a shader's invocations do: what each line reads from outside the function, stores,
 * samples and decides, and each result that has a name or that another line uses.
 */
public final class ShaderTracer implements LoweringObserver {
    /** GLSL's names for the atomic operations that change memory. */
    private static final Map<Integer, String> ATOMICS = Map.ofEntries(
            Map.entry(SpvOpAtomicStore, "atomicStore"),
            Map.entry(SpvOpAtomicExchange, "atomicExchange"),
            Map.entry(SpvOpAtomicCompareExchange, "atomicCompSwap"),
            Map.entry(SpvOpAtomicCompareExchangeWeak, "atomicCompSwap"),
            Map.entry(SpvOpAtomicIIncrement, "atomicIncrement"),
            Map.entry(SpvOpAtomicIDecrement, "atomicDecrement"),
            Map.entry(SpvOpAtomicIAdd, "atomicAdd"),
            Map.entry(SpvOpAtomicFAddEXT, "atomicAdd"),
            Map.entry(SpvOpAtomicISub, "atomicSubtract"),
            Map.entry(SpvOpAtomicSMin, "atomicMin"),
            Map.entry(SpvOpAtomicUMin, "atomicMin"),
            Map.entry(SpvOpAtomicFMinEXT, "atomicMin"),
            Map.entry(SpvOpAtomicSMax, "atomicMax"),
            Map.entry(SpvOpAtomicUMax, "atomicMax"),
            Map.entry(SpvOpAtomicFMaxEXT, "atomicMax"),
            Map.entry(SpvOpAtomicAnd, "atomicAnd"),
            Map.entry(SpvOpAtomicOr, "atomicOr"),
            Map.entry(SpvOpAtomicXor, "atomicXor"));

    private final Lowering l;
    private final Builder b;
    private final StageInterface stage;
    private final TraceRecorder recorder;
    private final DebugText debug;
    private final TraceNames names;
    private final NoteProbes notes;
    private final RayProbes rays;

    /** The number of the lane, or of its launch's lane, plus one. It is zero in the lanes that have no probes. */
    private final Value key;

    /** The results that another line uses. */
    private final BitSet leaving = new BitSet();

    /** The variables that only carry an argument to a call. */
    private final BitSet arguments = new BitSet();

    /** The texel of each {@code OpImageTexelPointer}. */
    private final Map<Integer, Reach.Texel> texelPointers = new HashMap<>();

    private boolean hasLines;

    /** The image of the instruction that is being lowered, and its operands unless it has a sampler. */
    private @Nullable Images image;

    private @Nullable ImageOperands texel;

    public ShaderTracer(Lowering l, StageInterface stage, Tracing tracing) {
        this.l = l;
        this.stage = stage;
        b = l.b;
        recorder = tracing.recorder();
        debug = l.module.debugText();
        names = new TraceNames(l, debug);
        Value traced = l.stage.shadesFragments() ? b.ne(b.input(Ports.COVERAGE), b.i32(0)) : b.bool(true);
        if (tracing.pixel() != Tracing.ALL) {
            traced = b.and(traced, b.eq(b.input(Ports.PIXEL), b.i32(tracing.pixel())));
        }
        key = b.select(traced, b.add(isCalled() ? b.input(RayInput.LAUNCH_LANE.port) : b.lane(), 1), b.i32(0));
        notes = new NoteProbes(l, names, key);
        rays = new RayProbes(l, notes, key);
        for (Function function : l.analysis.calls().functions()) {
            for (BasicBlock block : function.blocks()) {
                block.instructions.forEach(this::findUses);
            }
        }
    }

    /** Whether another shader calls this one, whose trace is then part of its launch's. */
    private boolean isCalled() {
        return l.stage.isRayTracing() && l.stage != Stage.RAY_GENERATION;
    }

    private void findUses(Instruction user) {
        hasLines |= user.line() != null;
        for (int word = 1; word < user.length; word++) {
            int id = user.word(word);
            if (user.uses(word) && !Objects.equals(l.module.definition(id).line(), user.line())) {
                leaving.set(id);
            }
            // This is glslang's name for such a variable.
            if (user.opcode == SpvOpFunctionCall && word >= 4 && debug.name(id).equals("param")) {
                arguments.set(id);
            }
        }
    }

    /** Tells the recorder who the lanes are, and shows their inputs. */
    @Override
    public void begin() {
        String hash = hasLines ? "" : l.module.hash();
        if (isCalled()) {
            rays.enter(hash);
        } else {
            beginBatch(hash);
        }
        for (Instruction variable : l.analysis.variables().globals()) {
            if (variable.storageClass() == SpvStorageClassInput && !isLoadedWhenRead(variable.result)) {
                notes.variable(Kind.INPUT, variable);
            }
        }
    }

    private void beginBatch(String hash) {
        InvocationNames invocations = stage.invocationNames();
        TracedShader shader = new TracedShader(
                l.stage, hash, l.analysis.properties().hasSideEffects() || l.stage.isRayTracing(), invocations::name);
        List<Value> shown = new ArrayList<>();
        invocations.ports().forEach(port -> shown.add(b.input(port)));
        shown.add(l.stage.shadesFragments() ? b.input(Ports.COVERAGE) : b.i32(0));
        Probe.insertForBatch(b, b.ne(key, b.i32(0)), shown, joining(recorder, shader, shown.size() - 1));
    }

    /** The listener is made apart from the tracer, so that the compiled shader does not keep its lowering. */
    private static Probe.BatchListener joining(TraceRecorder recorder, TracedShader shader, int ports) {
        return view -> {
            BatchLog log = recorder.beginBatch(shader);
            for (int lane : view.lanes()) {
                List<Integer> id = new ArrayList<>(ports);
                for (int i = 0; i < ports; i++) {
                    id.add(view.ints(i)[lane]);
                }
                log.join(lane, new InvocationId(shader.stage(), id, view.ints(ports)[lane]));
            }
        };
    }

    /** Whether an input lies in the records of a patch or a primitive, which hold only what the code reads. */
    private boolean isLoadedWhenRead(int variable) {
        return l.stage.hasArrayedInputs() && !(l.pointer(variable) instanceof RegisterPointer);
    }

    @Override
    public void image(Images used) {
        image = used;
        texel = null;
    }

    @Override
    public void texel(ImageOperands operands) {
        texel = operands;
    }

    @Override
    public void sample(ImageOperands operands) {
        operands.traced = key;
    }

    @Override
    public void finish() {
        b.setLine(null);
        if (stage.writesOutputsAtEnd() && !l.stage.sharesOutputs()) {
            showOutputs(Kind.OUTPUT);
        }
        if (isCalled()) {
            rays.leave();
        }
    }

    @Override
    public void proceeded(Instruction proceed, Value hasCommitted, Value fault) {
        rays.fault(fault);
    }

    private void showOutputs(Kind kind) {
        for (Instruction variable : l.analysis.variables().globals()) {
            if (variable.storageClass() == SpvStorageClassOutput) {
                notes.variable(kind, variable);
            }
        }
    }

    @Override
    public void before(Instruction instruction) {
        moveTo(instruction.line());
        switch (instruction.opcode) {
            case SpvOpBranchConditional, SpvOpSwitch -> {
                // The test of a loop that always repeats says nothing.
                if (!Grammar.isConstant(l.module.definition(instruction.condition()).opcode)) {
                    notes.value(Kind.BRANCH, Name.of(""), instruction.condition());
                }
            }
            case SpvOpReturnValue -> notes.value(Kind.RETURN, Name.of(""), instruction.returnValue());
            case SpvOpKill, SpvOpTerminateInvocation, SpvOpDemoteToHelperInvocation ->
                notes.show(Kind.DISCARD, Name.of(""), List.of());
            case SpvOpEmitVertex, SpvOpEmitStreamVertex -> showOutputs(Kind.EMIT);
            case SpvOpSetMeshOutputsEXT -> showCounts("vertices and primitives", instruction, 2);
            case SpvOpEmitMeshTasksEXT -> showCounts("mesh workgroups", instruction, 3);
            default -> rays.before(instruction);
        }
    }

    private void showCounts(String name, Instruction instruction, int count) {
        List<Scalar> counts = new ArrayList<>();
        for (int i = 0; i < count; i++) {
            counts.addAll(Scalar.of(l, instruction.word(1 + i)));
        }
        notes.show(Kind.VALUE, Name.of(name), counts);
    }

    @Override
    public void after(Instruction instruction) {
        moveTo(instruction.line());
        int opcode = instruction.opcode;
        int result = instruction.result;
        rays.after(instruction);
        if (recorder.weighs()) {
            ArithmeticSite.insert(l, key, notes.place, instruction);
        }
        if (opcode == SpvOpStore || opcode == SpvOpCopyMemory) {
            int pointer = instruction.pointer();
            if (!arguments.get(pointer)) {
                notes.access(
                        Kind.WRITE, names.of(pointer), pointer, opcode == SpvOpStore ? instruction.storedObject() : 0);
            }
        } else if (opcode >= SpvOpImageSampleImplicitLod && opcode <= SpvOpImageWrite) {
            showImage(instruction);
        } else if (opcode == SpvOpImageTexelPointer) {
            texelPointers.put(result, notes.reach(Objects.requireNonNull(image), texel, true));
        } else if (opcode == SpvOpAtomicLoad || ATOMICS.containsKey(opcode)) {
            showAtomic(instruction);
        } else if (opcode == SpvOpLoad && (comesFromOutside(instruction.pointer()) || leaving.get(result))) {
            notes.access(Kind.READ, names.of(instruction.pointer()), instruction.pointer(), result);
        } else if (instruction.type != 0 && opcode != SpvOpUndef && isWorthShowing(instruction)) {
            notes.value(Kind.VALUE, names.of(result), result);
        }
    }

    private void showImage(Instruction instruction) {
        boolean stores = instruction.opcode == SpvOpImageWrite;
        List<Scalar> value;
        if (!stores && instruction.reportsResidency()) {
            Value[] both = l.scalars(instruction.result);
            value = Scalar.of(l.typeOf(instruction.result).part(1), Arrays.copyOfRange(both, 1, both.length));
        } else {
            value = Scalar.of(l, stores ? instruction.texel() : instruction.result);
        }
        notes.texel(
                stores ? Kind.WRITE : Kind.IMAGE,
                names.of(instruction.image()),
                value,
                notes.reach(Objects.requireNonNull(image), texel, stores),
                instruction.coordinate(),
                texel == null);
    }

    /** Shows the old value as a read, and then the operand. */
    private void showAtomic(Instruction atomic) {
        int opcode = atomic.opcode;
        if (opcode != SpvOpAtomicStore) {
            showAtomic(Kind.READ, "", atomic.pointer(), atomic.result);
        }
        if (opcode != SpvOpAtomicLoad) {
            boolean counts = opcode == SpvOpAtomicIIncrement || opcode == SpvOpAtomicIDecrement;
            showAtomic(Kind.ATOMIC, ATOMICS.get(opcode) + " on ", atomic.pointer(), counts ? 0 : atomic.atomicValue());
        }
    }

    private void showAtomic(Kind kind, String prefix, int pointer, int id) {
        Reach.Texel reach = texelPointers.get(pointer);
        if (reach == null) {
            notes.access(kind, names.of(pointer).after(prefix), pointer, id);
        } else {
            Instruction definition = l.module.definition(pointer);
            List<Scalar> value = id == 0 ? List.of() : Scalar.of(l, id);
            notes.texel(kind, names.of(definition.image()).after(prefix), value, reach, definition.coordinate(), false);
        }
    }

    private boolean isWorthShowing(Instruction value) {
        boolean ends = value.line() == null ? !hasLines && value.opcode != SpvOpLoad : leaving.get(value.result);
        return ends || !debug.name(value.result).isEmpty();
    }

    /**
     * Whether a load through a pointer is worth showing. Most inputs are shown once, and the shader's own variables where
     * they are written.
     */
    private boolean comesFromOutside(int pointer) {
        Instruction definition = l.module.definition(pointer);
        if (Grammar.isAccessChain(definition.opcode)) {
            return comesFromOutside(definition.base())
                    || !names.of(pointer).indices().isEmpty();
        }
        return definition.opcode == SpvOpFunctionParameter
                || switch (l.module.storageClass(pointer)) {
                    case SpvStorageClassInput -> isLoadedWhenRead(pointer);
                    case SpvStorageClassOutput -> l.stage.sharesOutputs();
                    case SpvStorageClassPrivate, SpvStorageClassFunction -> false;
                    default -> true;
                };
    }

    /** An instruction without a line of its own counts as part of the last line. */
    private void moveTo(@Nullable SourceLine line) {
        if (line != null) {
            notes.place = new Place(line.file(), line.line(), debug.text(line));
        }
    }
}
