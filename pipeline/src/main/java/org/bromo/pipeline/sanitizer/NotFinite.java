package org.bromo.pipeline.sanitizer;

import static org.lwjgl.util.spvc.Spv.*;

import java.util.ArrayList;
import java.util.BitSet;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.function.Supplier;
import org.bromo.pipeline.format.Format;
import org.bromo.pipeline.format.Numeric;
import org.bromo.pipeline.ir.Builder;
import org.bromo.pipeline.ir.Type;
import org.bromo.pipeline.ir.Value;
import org.bromo.pipeline.lower.DataType;
import org.bromo.pipeline.lower.Lowering;
import org.bromo.pipeline.runtime.Probe;
import org.bromo.pipeline.shadow.AccessRecorder;
import org.bromo.pipeline.shadow.AccessSite;
import org.bromo.pipeline.shadow.CommandShadow;
import org.bromo.pipeline.shadow.Provenance;
import org.bromo.pipeline.spirv.GlslOp;
import org.bromo.pipeline.spirv.Instruction;
import org.bromo.pipeline.stage.InterfaceSlot;
import org.jspecify.annotations.Nullable;

/**
 * Follows infinities and NaNs from the line that makes them, through variables, varyings and memory, and reports a NaN
 * that reaches a position, a depth or a fixed-point image. Such a value's taint names its {@link Provenance}.
 *
 * <p>Sums and products never turn such a value into a finite one. So a result is tested only where it leaves its line, or
 * if its operation can.
 */
final class NotFinite {
    /** A half float overflows from here on. */
    private static final float HALF_OVERFLOW = 65520;

    private static final int MOST_TESTED_SCALARS = 16;

    private final ShaderSanitizer s;
    private final Lowering l;
    private final Builder b;
    private final Taints taints;
    private final boolean isOn = Category.NOT_FINITE.isOn();

    /** The results that are used on another line than their own, or by anything but arithmetic. */
    private final BitSet leaving = new BitSet();

    /** The taint with which each value has last been tested. */
    private final IdentityHashMap<Value, Value> tested = new IdentityHashMap<>();

    NotFinite(ShaderSanitizer s) {
        this.s = s;
        l = s.l;
        b = l.b;
        taints = s.taints;
        l.analysis.instructions().forEach(user -> {
            for (int word = 1; word < user.length; word++) {
                Instruction operand = user.uses(word) ? l.module.definition(user.word(word)) : null;
                if (operand != null && !(passesOn(user.opcode) && Objects.equals(operand.line(), user.line()))) {
                    leaving.set(operand.result);
                }
            }
        });
    }

    /** Whether an instruction only computes with its operands. */
    private static boolean passesOn(int opcode) {
        return (opcode >= SpvOpVectorExtractDynamic && opcode <= SpvOpTranspose && opcode != SpvOpCopyObject)
                || (opcode >= SpvOpConvertFToU && opcode <= SpvOpFUnordGreaterThanEqual)
                || opcode == SpvOpExtInst;
    }

    /** Gives the results of an instruction that are not finite an origin, unless they have one. */
    void computed(Instruction at, Value[] shadow) {
        boolean mayEnd = at.opcode == SpvOpExtInst || (at.opcode >= SpvOpFDiv && at.opcode <= SpvOpFMod);
        if (mayEnd || leaving.get(at.result)) {
            String what = at.opcode == SpvOpExtInst
                    ? GlslOp.of(at).name().toLowerCase(Locale.ROOT).replace("_", "")
                    : at.opcode == SpvOpFDiv ? "a division" : "an operation";
            test(at, shadow, origin(s.reporter.place(at), what + " makes an infinity or a NaN"));
        }
    }

    private static Supplier<Provenance> origin(String place, String text) {
        return () -> new Provenance(place, text);
    }

    /** Gives an origin to what an instruction has read from a resource, unless the sanitizer saw it being stored. */
    void loaded(Instruction at, Value[] shadow, String subject, @Nullable AccessSite site) {
        String place = s.reporter.place(at);
        test(at, shadow, () -> {
            String name = site == null ? null : AccessRecorder.ofThread().lastName(site);
            String bound = name == null ? "" : ", bound to " + name + ",";
            return new Provenance(place, subject + bound + " already holds an infinity or a NaN");
        });
    }

    /** Does the same for an input, whose origin an earlier stage may have noted for one of its locations. */
    void received(Instruction at, Value[] shadow, String subject, int[] locations) {
        String place = s.reporter.place(at);
        test(at, shadow, () -> {
            CommandShadow command = AccessRecorder.ofThread().command();
            for (int i = 0; command != null && i < locations.length; i++) {
                Provenance earlier = command.passedOn(locations[i]);
                if (earlier != null) {
                    return earlier;
                }
            }
            return new Provenance(place, subject + " already holds an infinity or a NaN");
        });
    }

    @SuppressWarnings("ReferenceEquality")
    private void test(Instruction at, Value[] shadow, Supplier<Provenance> provenance) {
        DataType type = l.type(at.type);
        if (!isOn || type.kind == DataType.Kind.POINTER || type.scalarCount > MOST_TESTED_SCALARS) {
            return;
        }
        Value[] values = l.scalars(at.result);
        Value origin = null;
        for (int i = 0; i < Math.min(shadow.length, values.length); i++) {
            if (values[i].type.isFloat() && tested.get(values[i]) != shadow[i]) {
                origin = origin != null ? origin : taints.notFinite(provenance);
                Value kept = b.select(b.eq(shadow[i], b.i32(0)), origin, shadow[i]);
                shadow[i] = b.select(taints.isFinite(values[i]), taints.lasting(shadow[i]), kept);
                tested.put(values[i], shadow[i]);
            }
        }
    }

    /** Returns a taint that has an origin, which is the instruction itself if nothing else is known. */
    private Value orHere(Instruction at, Value taint) {
        Value here = taints.notFinite(origin(s.reporter.place(at), "an infinity or a NaN is stored"));
        return b.select(b.eq(taint, b.i32(0)), here, taint);
    }

    /** Leaves the origins of what the lanes have just stored with the memory. An integer may hold a float's bits. */
    void storedInBuffer(Instruction at, Value[] shadow, Value[] values, int bytes) {
        Value any = b.bool(false);
        Value[] origins = new Value[values.length];
        for (int i = 0; isOn && i < values.length; i++) {
            origins[i] = values[i].type.isFloat()
                    ? b.select(taints.isFinite(values[i]), b.i32(0), orHere(at, shadow[i]))
                    : taints.remaining(shadow[i], values[i]);
            any = b.or(any, b.ne(origins[i], b.i32(0)));
        }
        if (any.is(0)) {
            return;
        }
        Taints.Origins known = taints.origins;
        s.reporter.probe(any, List.of(origins), (view, _) -> {
            AccessRecorder recorder = AccessRecorder.ofThread();
            CommandShadow command = recorder.command();
            for (int lane : view.lanes()) {
                for (int i = 0; command != null && recorder.storedAt(lane) != 0 && i < origins.length; i++) {
                    Provenance origin = known.provenance(view.ints(Reporter.FIRST + i)[lane]);
                    if (origin != null) {
                        command.memory.setOrigin(
                                recorder.storedAt(lane) + (long) i * bytes, origin.leftBy(command.actor));
                    }
                }
            }
        });
    }

    /** Follows the texel that the lanes have just stored in an image. */
    void storedInImage(Instruction at, String name, Value[] shadow, Value[] values) {
        Texel texel = texel(at, "a store to " + name, shadow, values);
        s.reporter.probe(texel.mayMatter(b, values), texel.shown, (view, tally) -> {
            AccessRecorder recorder = AccessRecorder.ofThread();
            CommandShadow command = recorder.command();
            for (int lane : view.lanes()) {
                Format format = recorder.storedFormat(lane);
                long address = recorder.storedAt(lane);
                if (command != null && format != null && address != 0) {
                    Provenance origin = texel.arrive(view, tally, lane, format, address, -1);
                    if (origin != null) {
                        command.memory.setOrigin(address, origin.leftBy(command.actor));
                    }
                }
            }
        });
    }

    /** Returns the channels of a colour for a probe. Only 32-bit floats are followed. */
    Texel texel(Instruction at, String what, Value[] shadow, Value[] values) {
        List<Value> shown = new ArrayList<>();
        for (int i = 0; isOn && i < Math.min(values.length, 4) && values[i].type == Type.F32; i++) {
            shown.add(values[i]);
            shown.add(orHere(at, shadow[i]));
        }
        return new Texel(shown, shown.size() / 2, s.reporter.place(at), what, taints.origins);
    }

    /** A colour on its way to an image. A probe's first values are each channel and its taint, in turn. */
    record Texel(List<Value> shown, int channels, String place, String what, Taints.Origins origins) {
        /** Returns the lanes in which the colour is not finite, or may cease to be in its format. */
        Value mayMatter(Builder b, Value[] values) {
            Value safe = b.bool(true);
            for (int i = 0; i < channels; i++) {
                safe = b.and(safe, b.lt(b.abs(values[i]), b.f32(HALF_OVERFLOW)));
            }
            return b.not(safe);
        }

        /**
         * Reports a NaN that meets a fixed-point format, or returns the origin of what is not finite in a float format.
         *
         * @param used a bit for each channel that counts
         */
        @Nullable
        Provenance arrive(Probe.View view, Reporter.Tally tally, int lane, Format format, long address, int used) {
            boolean keeps = format.numeric() == Numeric.SFLOAT || format.numeric() == Numeric.UFLOAT;
            for (int i = 0; i < channels && !format.isInteger(); i++) {
                float value = Float.intBitsToFloat((int) view.bits(Reporter.FIRST + 2 * i, lane));
                int taint = view.ints(Reporter.FIRST + 2 * i + 1)[lane];
                if ((used >> i & 1) == 0 || !format.has(i)) {
                    continue;
                }
                if (!keeps && Float.isNaN(value)) {
                    report(origins, taint, tally, lane, what + " at " + place + ", whose format is " + format, address);
                    return null;
                } else if (keeps && !Float.isFinite(value)) {
                    return origins.provenance(taint);
                } else if (keeps && format.bits(i) <= Short.SIZE && Math.abs(value) >= HALF_OVERFLOW) {
                    return new Provenance(place, value + " overflows " + format + " in " + what);
                }
            }
            return null;
        }
    }

    /** A value that is undefined has a finding of its own. */
    private static void report(
            Taints.Origins origins, int taint, Reporter.Tally tally, int lane, String sink, long address) {
        Provenance origin = origins.provenance(taint);
        if (origin != null && !origin.isUndefined()) {
            String earlier = origin.command() == null ? "" : " in " + origin.command();
            tally.add(
                    new FaultSite(Category.NOT_FINITE, origin.place(), "not-finite " + origin.place() + " " + sink),
                    lane,
                    address,
                    () -> origin.text() + earlier + ", and a NaN from it reaches " + sink);
        }
    }

    /** Checks one scalar of an output that is no colour, in the lanes where a later stage reads it. */
    void output(Instruction store, InterfaceSlot slot, Value value, Value taint, Value used) {
        if (!isOn || !value.type.isFloat()) {
            return;
        }
        Taints.Origins known = taints.origins;
        if (slot.builtIn() == SpvBuiltInPosition || slot.builtIn() == SpvBuiltInFragDepth) {
            String sink = (slot.builtIn() == SpvBuiltInPosition ? "the position" : "the depth") + " at "
                    + s.reporter.place(store);
            s.reporter.probe(b.and(used, b.ne(value, value)), List.of(orHere(store, taint)), (view, tally) -> {
                for (int lane : view.lanes()) {
                    report(known, view.ints(Reporter.FIRST)[lane], tally, lane, sink, 0);
                }
            });
        } else if (slot.builtIn() < 0 && !l.stage.shadesFragments()) {
            int location = slot.location();
            Value passed = b.and(used, b.not(taints.isFinite(value)));
            s.reporter.probe(passed, List.of(orHere(store, taint)), (view, _) -> {
                CommandShadow command = AccessRecorder.ofThread().command();
                int[] lanes = view.lanes();
                Provenance origin = lanes.length == 0 ? null : known.provenance(view.ints(Reporter.FIRST)[lanes[0]]);
                if (command != null && origin != null) {
                    command.passOn(location, origin);
                }
            });
        }
    }
}
