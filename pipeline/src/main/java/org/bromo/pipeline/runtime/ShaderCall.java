package org.bromo.pipeline.runtime;

import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import org.bromo.pipeline.ir.Port;
import org.bromo.pipeline.ir.Space;
import org.bromo.pipeline.ir.Type;

/**
 * An instruction that starts other shaders (Vulkan, "Shader Call Instructions"). Its caller waits while the register file's
 * {@link Scheduler} runs them. Payloads lie in global memory, so no access to one moves across the call.
 */
public final class ShaderCall implements PlainCallee {
    // A trace and a callable both take the payload's offset, and then an index into the miss or the callable table.
    public static final Port PAYLOAD = Port.varying("payload", Type.I32, 1);
    public static final Port INDEX = Port.varying("index", Type.I32, 2);

    public static final Port STRUCTURE = Port.varying("structure", Type.I64, 3);
    public static final Port FLAGS = Port.varying("flags", Type.I32, 4);
    public static final Port CULL_MASK = Port.varying("cullMask", Type.I32, 5);
    public static final Port RECORD_OFFSET = Port.varying("recordOffset", Type.I32, 6);
    public static final Port RECORD_STRIDE = Port.varying("recordStride", Type.I32, 7);

    /** The ray's origin, its least distance, its direction and its greatest distance. */
    public static final List<Port> RAY = List.copyOf(Port.varyings("ray", Type.F32, 8, 8));

    public static final Port HIT_T = Port.varying("hitT", Type.F32, 1);
    public static final Port HIT_KIND = Port.varying("hitKind", Type.I32, 2);

    /** The result of a report, which is one of the verdicts in {@code RayPorts}. */
    public static final Port VERDICT = Port.varying("verdict", Type.I32, 3);

    public final Kind kind;

    /** The instruction's source line, or else its place in the module, for messages. */
    public final String place;

    /** The size of the variable that the call passes. */
    public final int payloadBytes;

    public ShaderCall(Kind kind, String place, int payloadBytes) {
        this.kind = kind;
        this.place = place;
        this.payloadBytes = payloadBytes;
    }

    /** The three instructions. */
    public enum Kind {
        TRACE_RAY,
        EXECUTE_CALLABLE,
        REPORT_INTERSECTION
    }

    /** Runs the shaders that one batch calls. */
    public interface Scheduler {
        /**
         * Makes the call for each of the lanes that is in the mask, and returns when all have ended.
         *
         * @param arguments the register file whose ports hold the mask and the arguments, and take the results
         */
        void call(ShaderCall site, RegisterFile arguments, LiveLanes lanes, boolean wantsResult);
    }

    @Override
    public void run(RegisterFile registers, LiveLanes lanes, int wanted) {
        Objects.requireNonNull(registers.scheduler).call(this, registers, lanes, wanted != 0);
    }

    @Override
    public List<Port> inputs() {
        if (kind == Kind.REPORT_INTERSECTION) {
            return List.of(HIT_T, HIT_KIND);
        }
        List<Port> inputs = new ArrayList<>(List.of(PAYLOAD, INDEX));
        if (kind == Kind.TRACE_RAY) {
            inputs.addAll(List.of(STRUCTURE, FLAGS, CULL_MASK, RECORD_OFFSET, RECORD_STRIDE));
            inputs.addAll(RAY);
        }
        return inputs;
    }

    @Override
    public List<Port> outputs() {
        return kind == Kind.REPORT_INTERSECTION ? List.of(VERDICT) : List.of();
    }

    @Override
    public Space space() {
        return Space.GLOBAL;
    }

    @Override
    public boolean writes() {
        return true;
    }

    @Override
    public String toString() {
        return kind.name().toLowerCase(Locale.ROOT);
    }
}
