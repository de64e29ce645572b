package org.bromo.pipeline.tracer;

import static org.lwjgl.util.spvc.Spv.*;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import org.bromo.pipeline.ir.Builder;
import org.bromo.pipeline.ir.Value;
import org.bromo.pipeline.lower.Lowering;
import org.bromo.pipeline.lower.RayQuery;
import org.bromo.pipeline.rays.HitValues;
import org.bromo.pipeline.rays.HitWord;
import org.bromo.pipeline.rays.RayFault;
import org.bromo.pipeline.spirv.Instruction;
import org.bromo.pipeline.spirv.Stage;
import org.bromo.pipeline.trace.InvocationTrace.Kind;
import org.bromo.pipeline.trace.InvocationTrace.Place;
import org.bromo.pipeline.trace.ProbeSite;
import org.bromo.pipeline.trace.RayEvent;
import org.bromo.pipeline.trace.RayEvent.State;
import org.bromo.pipeline.trace.TraceRecorder;
import org.bromo.pipeline.trace.TracedInvocation;
import org.bromo.pipeline.tracer.TraceNames.Name;

/** Inserts the probes that show rays, the hits of ray queries, and the calls between ray tracing shaders. */
public final class RayProbes {
    /** The site of a {@link RayFault}, whose one value is the ordinal. */
    public static final ProbeSite FAULT = (values, invocation) ->
            invocation.add(new RayEvent.Fault(RayFault.values()[(int) values.bits(0)].message()));

    private final Lowering l;
    private final Builder b;
    private final NoteProbes notes;
    private final Value key;

    /** Its values are the flags, the mask, the origin, the least distance, the direction and the greatest distance. */
    private record StartSite(Place place) implements ProbeSite {
        @Override
        public void replay(Values values, TracedInvocation invocation) {
            invocation.moveTo(place);
            invocation.add(new RayEvent.Start(
                    vector(values, 2),
                    vector(values, 6),
                    values.number(5),
                    values.number(9),
                    (int) values.bits(0),
                    (int) values.bits(1) & 0xff));
        }

        private static List<Object> vector(Values values, int first) {
            return List.of(values.number(first), values.number(first + 1), values.number(first + 2));
        }
    }

    /** Gives a line to the events that follow it. */
    private record LineSite(Place place) implements ProbeSite {
        @Override
        public void replay(Values values, TracedInvocation invocation) {
            invocation.moveTo(place);
        }
    }

    /** The start of a shader that another has called. The hash is empty if the shader has source lines. */
    private record EntrySite(Stage stage, String hash) implements ProbeSite {
        @Override
        public void replay(Values values, TracedInvocation invocation) {
            invocation.enter(stage + " shader" + (hash.isEmpty() ? "" : " " + hash));
        }

        @Override
        public int nesting() {
            return 1;
        }
    }

    private record ExitSite() implements ProbeSite {
        @Override
        public void replay(Values values, TracedInvocation invocation) {
            invocation.leave();
        }

        @Override
        public int nesting() {
            return -1;
        }
    }

    RayProbes(Lowering l, NoteProbes notes, Value key) {
        this.l = l;
        this.notes = notes;
        this.key = key;
        b = l.b;
    }

    void enter(String hash) {
        TraceRecorder.insert(b, key, List.of(), new EntrySite(l.stage, hash));
    }

    void leave() {
        TraceRecorder.insert(b, key, List.of(), new ExitSite());
    }

    void before(Instruction instruction) {
        switch (instruction.opcode) {
            case SpvOpTraceRayKHR -> start(instruction, 2, 7);
            case SpvOpRayQueryInitializeKHR -> start(instruction, 3, 5);
            case SpvOpRayQueryProceedKHR,
                    SpvOpRayQueryConfirmIntersectionKHR,
                    SpvOpRayQueryGenerateIntersectionKHR,
                    SpvOpRayQueryTerminateKHR -> TraceRecorder.insert(b, key, List.of(), new LineSite(notes.place));
            case SpvOpExecuteCallableKHR ->
                notes.show(Kind.VALUE, Name.of("callable record"), Scalar.of(l, instruction.word(1)));
            case SpvOpReportIntersectionKHR ->
                notes.show(Kind.VALUE, Name.of("reported t"), Scalar.of(l, instruction.operand(0)));
            case SpvOpIgnoreIntersectionKHR -> notes.show(Kind.VERDICT, Name.of("ignore the hit"), List.of());
            case SpvOpTerminateRayKHR -> notes.show(Kind.VERDICT, Name.of("accept the hit and end the ray"), List.of());
            default -> {}
        }
    }

    /** The flags and the mask begin at one word, and the four operands of the ray's extent at another. */
    private void start(Instruction instruction, int flags, int origin) {
        List<Value> shown = new ArrayList<>();
        for (int word : new int[] {flags, flags + 1, origin, origin + 1, origin + 2, origin + 3}) {
            Collections.addAll(shown, l.scalars(instruction.word(word)));
        }
        TraceRecorder.insert(b, key, shown, new StartSite(notes.place));
    }

    void after(Instruction instruction) {
        switch (instruction.opcode) {
            case SpvOpRayQueryProceedKHR -> {
                Value stopped = l.scalars(instruction.result)[0];
                hit(instruction, State.CANDIDATE, b.select(stopped, key, b.i32(0)));
                hit(instruction, State.FINAL, b.select(stopped, b.i32(0), key));
            }
            case SpvOpRayQueryConfirmIntersectionKHR, SpvOpRayQueryGenerateIntersectionKHR ->
                hit(instruction, State.COMMITTED, key);
            case SpvOpRayQueryTerminateKHR -> notes.show(Kind.VERDICT, Name.of("end the ray"), List.of());
            case SpvOpReportIntersectionKHR -> notes.value(Kind.VALUE, Name.of("accepted"), instruction.result);
            default -> {}
        }
    }

    /** Shows the {@link RayFault} with an ordinal, unless that is zero. */
    void fault(Value ordinal) {
        TraceRecorder.insert(b, b.select(b.ne(ordinal, b.i32(0)), key, b.i32(0)), List.of(ordinal), FAULT);
    }

    private void hit(Instruction instruction, State state, Value lanes) {
        RayQuery query = new RayQuery(l, instruction);
        boolean committed = state != State.CANDIDATE;
        HitValues values = query.values(committed);
        List<Value> shown = List.of(
                query.type(committed),
                query.get(committed, HitWord.T),
                values.instanceId(),
                values.customIndex(),
                query.get(committed, HitWord.GEOMETRY_INDEX),
                query.get(committed, HitWord.PRIMITIVE_INDEX),
                query.get(committed, HitWord.U),
                query.get(committed, HitWord.V),
                b.and(query.get(committed, HitWord.STATE), HitWord.FRONT));
        TraceRecorder.insert(b, lanes, shown, new HitSite(state, false));
    }
}
