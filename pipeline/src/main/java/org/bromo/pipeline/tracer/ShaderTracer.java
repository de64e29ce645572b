package org.bromo.pipeline.tracer;

import static org.lwjgl.util.spvc.Spv.*;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.Objects;
import org.bromo.pipeline.abi.Ports;
import org.bromo.pipeline.ir.Builder;
import org.bromo.pipeline.ir.SourceLine;
import org.bromo.pipeline.ir.Value;
import org.bromo.pipeline.lower.DataType;
import org.bromo.pipeline.lower.Lowering;
import org.bromo.pipeline.lower.LoweringObserver;
import org.bromo.pipeline.lower.Pointer;
import org.bromo.pipeline.runtime.Probe;
import org.bromo.pipeline.sampling.ImageOperands;
import org.bromo.pipeline.spirv.BasicBlock;
import org.bromo.pipeline.spirv.DebugText;
import org.bromo.pipeline.spirv.Function;
import org.bromo.pipeline.spirv.Grammar;
import org.bromo.pipeline.spirv.Instruction;
import org.bromo.pipeline.trace.InvocationTrace.Kind;
import org.bromo.pipeline.trace.InvocationTrace.Note;
import org.bromo.pipeline.trace.InvocationTrace.Place;
import org.bromo.pipeline.trace.TraceRecorder;
import org.bromo.pipeline.tracer.TraceNames.Name;
import org.jspecify.annotations.Nullable;

/**
 * Shows the {@link TraceRecorder} what a fragment shader does at one pixel: what each line reads from outside the
 * function, stores, samples and decides, and each result that has a name or that another line uses.
 */
public final class ShaderTracer implements LoweringObserver {
    /** Of a larger array or structure, only the first parts are shown. */
    private static final int MAX_SCALARS = 64;

    private static final Place NOWHERE = new Place("", 0, "");

    /** The coverage of the invocation at the traced pixel, which is zero in all other lanes. */
    private final Value traced;

    private final Lowering l;
    private final Builder b;
    private final DebugText debug;
    private final TraceNames names;
    private final Value isTraced;

    /** The results that another line uses. */
    private final BitSet leaving = new BitSet();

    /** The variables that only carry an argument to a call. */
    private final BitSet arguments = new BitSet();

    private boolean hasLines;
    private Place place = NOWHERE;

    /** Traces the pixel whose coordinates are packed as in {@link Ports#PIXEL}. */
    public ShaderTracer(Lowering l, int pixel) {
        this.l = l;
        b = l.b;
        debug = l.module.debugText();
        names = new TraceNames(l, debug);
        traced = b.select(b.eq(b.input(Ports.PIXEL), b.i32(pixel)), b.input(Ports.COVERAGE), b.i32(0));
        isTraced = b.ne(traced, b.i32(0));
        for (Function function : l.analysis.calls().functions()) {
            for (BasicBlock block : function.blocks()) {
                block.instructions.forEach(this::findUses);
            }
        }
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

    /** Shows the inputs. */
    @Override
    public void begin() {
        for (Instruction variable : l.analysis.variables().globals()) {
            if (variable.storageClass() == SpvStorageClassInput) {
                Pointer input = l.pointer(variable.result);
                show(Kind.INPUT, names.of(variable.result), input.type, input.load());
            }
        }
    }

    @Override
    public void sample(ImageOperands operands) {
        operands.traced = traced;
    }

    @Override
    public void finish() {
        b.setLine(null);
        for (Instruction variable : l.analysis.variables().globals()) {
            if (variable.storageClass() == SpvStorageClassOutput) {
                Pointer output = l.pointer(variable.result);
                show(Kind.OUTPUT, names.of(variable.result), output.type, output.load());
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
                    show(Kind.BRANCH, Name.of(""), instruction.condition());
                }
            }
            case SpvOpReturnValue -> show(Kind.RETURN, Name.of(""), instruction.returnValue());
            case SpvOpKill, SpvOpTerminateInvocation, SpvOpDemoteToHelperInvocation ->
                probe(Kind.DISCARD, Name.of(""), List.of(), null);
            default -> {}
        }
    }

    @Override
    public void after(Instruction instruction) {
        moveTo(instruction.line());
        int opcode = instruction.opcode;
        int result = instruction.result;
        if (opcode == SpvOpStore) {
            if (!arguments.get(instruction.pointer())) {
                show(Kind.WRITE, names.of(instruction.pointer()), instruction.storedObject());
            }
        } else if (opcode >= SpvOpImageSampleImplicitLod && opcode <= SpvOpImageRead) {
            probe(Kind.IMAGE, names.of(instruction.image()), texel(instruction), scalars(instruction.coordinate()));
        } else if (opcode == SpvOpLoad && (comesFromOutside(instruction.pointer()) || leaving.get(result))) {
            show(Kind.READ, names.of(instruction.pointer()), result);
        } else if (instruction.type != 0 && opcode != SpvOpUndef && isWorthShowing(instruction)) {
            show(Kind.VALUE, names.of(result), result);
        }
    }

    private boolean isWorthShowing(Instruction value) {
        boolean ends = value.line() == null ? !hasLines && value.opcode != SpvOpLoad : leaving.get(value.result);
        return ends || !debug.name(value.result).isEmpty();
    }

    /**
     * Whether a load through a pointer is worth showing. Inputs are shown once, and the shader's own variables where
     * they are written.
     */
    private boolean comesFromOutside(int pointer) {
        Instruction definition = l.module.definition(pointer);
        if (Grammar.isAccessChain(definition.opcode)) {
            return comesFromOutside(definition.base())
                    || !names.of(pointer).indices().isEmpty();
        }
        return switch (l.module.storageClass(pointer)) {
            case SpvStorageClassInput, SpvStorageClassOutput, SpvStorageClassPrivate, SpvStorageClassFunction ->
                definition.opcode == SpvOpFunctionParameter;
            default -> true;
        };
    }

    /** An instruction without a line of its own counts as part of the last line. */
    private void moveTo(@Nullable SourceLine line) {
        if (line != null) {
            place = new Place(line.file(), line.line(), debug.text(line));
        }
    }

    private void show(Kind kind, Name name, int id) {
        DataType type = l.typeOf(id);
        // A null constant may clear an array that is too large to be a value.
        boolean huge = type.scalarCount > MAX_SCALARS && l.module.definition(id).opcode == SpvOpConstantNull;
        if (type.kind != DataType.Kind.POINTER && type.scalarCount > 0 && !type.holdsHostAddress && !huge) {
            show(kind, name, type, l.scalars(id));
        }
    }

    private void show(Kind kind, Name name, DataType type, Value[] value) {
        if (type.kind != DataType.Kind.ARRAY && type.kind != DataType.Kind.STRUCT) {
            probe(kind, name, scalars(type, value), null);
            return;
        }
        for (int i = 0; i < type.length && type.firstScalar(i) < MAX_SCALARS && type.scalarCount > 0; i++) {
            int first = (int) type.firstScalar(i);
            DataType part = type.part(i);
            show(kind, names.part(name, type, i), part, Arrays.copyOfRange(value, first, first + part.size()));
        }
    }

    /** A value with its width and sign, which give its bits their meaning. */
    private record Scalar(Value value, int width, boolean signed) {}

    private List<Scalar> texel(Instruction read) {
        if (!read.reportsResidency()) {
            return scalars(read.result);
        }
        Value[] both = l.scalars(read.result);
        return scalars(l.typeOf(read.result).part(1), Arrays.copyOfRange(both, 1, both.length));
    }

    private List<Scalar> scalars(int id) {
        return scalars(l.typeOf(id), l.scalars(id));
    }

    private static List<Scalar> scalars(DataType type, Value[] value) {
        return Arrays.stream(value)
                .map(each -> new Scalar(each, type.width(), type.isSigned()))
                .toList();
    }

    /** Inserts a probe that adds a note to the trace. Only an image instruction has coordinates. */
    private void probe(Kind kind, Name name, List<Scalar> value, @Nullable List<Scalar> coordinates) {
        List<Value> shown = new ArrayList<>(List.of(traced));
        shown.addAll(name.indices());
        int valueAt = shown.size();
        value.forEach(each -> shown.add(each.value));
        int coordinatesAt = shown.size();
        if (coordinates != null) {
            coordinates.forEach(each -> shown.add(each.value));
        }
        Place where = place;
        Probe.insert(b, isTraced, shown, (view, lane) -> {
            TraceRecorder.Invocation invocation = TraceRecorder.invocation((int) view.bits(0, lane));
            invocation.add(
                    where,
                    new Note(
                            kind,
                            name.text(index -> view.bits(1 + index, lane)),
                            read(value, view, valueAt, lane),
                            coordinates == null
                                    ? null
                                    : invocation.lookup(read(coordinates, view, coordinatesAt, lane))));
        });
    }

    private static List<Object> read(List<Scalar> scalars, Probe.View view, int first, int lane) {
        List<Object> numbers = new ArrayList<>();
        for (Scalar each : scalars) {
            numbers.add(TraceRecorder.scalar(
                    each.value.type, view.bits(first + numbers.size(), lane), each.width, each.signed));
        }
        return numbers;
    }
}
