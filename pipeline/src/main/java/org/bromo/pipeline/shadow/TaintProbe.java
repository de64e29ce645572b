package org.bromo.pipeline.shadow;

import java.util.Arrays;
import java.util.List;
import org.bromo.pipeline.ir.Port;
import org.bromo.pipeline.ir.Space;
import org.bromo.pipeline.ir.Type;
import org.bromo.pipeline.runtime.LiveLanes;
import org.bromo.pipeline.runtime.PlainCallee;
import org.bromo.pipeline.runtime.RegisterFile;

/** A probe that shows the {@link AccessRecorder} where lanes touch memory, and returns the taints of what they read. */
abstract sealed class TaintProbe implements PlainCallee permits AccessProbe, AttributeProbe {
    private static final int FIRST_OUTPUT = 16;

    private final List<Port> outputs;

    TaintProbe(int taints) {
        outputs = Port.varyings("taint", Type.I32, FIRST_OUTPUT, taints);
    }

    /** Follows the lanes' access, and returns whether the recorder holds taints for them. */
    abstract boolean follow(AccessRecorder recorder, CommandShadow command, RegisterFile registers, LiveLanes lanes);

    @Override
    public final void run(RegisterFile registers, LiveLanes lanes, int wanted) {
        AccessRecorder recorder = AccessRecorder.ofThread();
        CommandShadow command = recorder.command();
        boolean tainted = command != null && follow(recorder, command, registers, lanes);
        for (int rest = wanted; rest != 0; rest &= rest - 1) {
            int element = Integer.numberOfTrailingZeros(rest);
            int[] output = registers.ints[FIRST_OUTPUT + element];
            for (int range = 0, used = lanes.ranges(); range < used; range += 2) {
                int first = lanes.bounds[range];
                int end = lanes.bounds[range + 1];
                if (tainted) {
                    System.arraycopy(recorder.taints[element], first, output, first, end - first);
                } else {
                    Arrays.fill(output, first, end, 0);
                }
            }
        }
    }

    @Override
    public final List<Port> outputs() {
        return outputs;
    }

    @Override
    public final Space space() {
        return Space.CONSTANT;
    }

    @Override
    public final boolean writes() {
        return false;
    }

    @Override
    public final String toString() {
        return "shadow";
    }
}
