package org.bromo.pipeline.run;

import java.util.ArrayList;
import java.util.List;
import org.bromo.pipeline.ir.Builder;
import org.bromo.pipeline.ir.Port;
import org.bromo.pipeline.ir.Space;
import org.bromo.pipeline.ir.Value;

/**
 * A call that shows some of a routine's values to Java code as it runs. Probes keep their order, and are never merged or
 * moved. They write no memory that the routine can see, so they change none of its results.
 */
public final class Probe implements PlainCallee {
    /** The most values that one probe can show. */
    public static final int MOST_VALUES = Port.LIMIT - 1;

    /** What a probe calls, on the worker that runs the batch. */
    public interface Listener {
        /** Called for each lane that reaches the probe, in order. The view is valid only during the call. */
        void see(View values, int lane);
    }

    /** The values that were given to {@link #insert}, by their index. */
    public static final class View {
        private final Frame frame;
        private final List<Port> ports;

        private View(Frame frame, List<Port> ports) {
            this.frame = frame;
            this.ports = ports;
        }

        /** The bits of a value of any type, 32-bit ones sign-extended. */
        public long bits(int index, int lane) {
            Port port = ports.get(index);
            return switch (port.type()) {
                case F32 -> Float.floatToRawIntBits(frame.floats[port.number()][lane]);
                case F64 -> Double.doubleToRawLongBits(frame.doubles[port.number()][lane]);
                case I64 -> frame.longs[port.number()][lane];
                default -> frame.ints[port.number()][lane];
            };
        }
    }

    private final List<Port> inputs = new ArrayList<>();
    private final Listener listener;

    private Probe(List<Value> values, Listener listener) {
        this.listener = listener;
        for (Value value : values) {
            inputs.add(Port.varying("shown", value.type, inputs.size() + 1));
        }
    }

    /** Shows the values of the lanes that are here and meet a condition. A batch without such a lane pays one test. */
    public static void insert(Builder b, Value condition, List<Value> values, Listener listener) {
        if (!condition.is(0)) {
            b.beginIf(condition);
            b.call(new Probe(values, listener), true, b.i64(0), b.i64(0), values);
            b.endIf();
        }
    }

    @Override
    public void run(Frame frame, Lanes lanes, int wanted) {
        View view = new View(frame, inputs);
        int[] active = frame.ints[Port.ACTIVE.number()];
        for (int range = 0, used = lanes.ranges(); range < used; range += 2) {
            for (int lane = lanes.bounds[range]; lane < lanes.bounds[range + 1]; lane++) {
                if (active[lane] != 0) {
                    listener.see(view, lane);
                }
            }
        }
    }

    @Override
    public List<Port> inputs() {
        return inputs;
    }

    @Override
    public List<Port> outputs() {
        return List.of();
    }

    @Override
    public Space space() {
        return Space.CONSTANT;
    }

    @Override
    public boolean writes() {
        return false;
    }

    @Override
    public String toString() {
        return "probe";
    }
}
