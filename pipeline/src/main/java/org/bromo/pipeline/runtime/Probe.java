package org.bromo.pipeline.runtime;

import java.util.ArrayList;
import java.util.Arrays;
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

    /** Receives a probe's values lane by lane, on the worker that runs the batch. */
    public interface Listener {
        /**
         * Sees one lane that has reached the probe. Lanes come in order, and the view is valid only during the call.
         */
        void see(View values, int lane);
    }

    /** Receives a probe's values once for each batch, for work that compares lanes or must be quick. */
    public interface BatchListener {
        /** Sees one batch, in which it is possible that no lane has reached the probe. */
        void see(View values);
    }

    /** The values that were given to {@link #insert}, by their index. */
    public static final class View {
        private final RegisterFile registers;
        private final List<Port> ports;

        private final LiveLanes blocks;

        private View(RegisterFile registers, List<Port> ports, LiveLanes blocks) {
            this.blocks = blocks;
            this.registers = registers;
            this.ports = ports;
        }

        /** Returns the lanes that reach the probe, in order. */
        public int[] lanes() {
            int[] mask = mask();
            int[] lanes = new int[blocks.count()];
            int count = 0;
            for (int range = 0, used = blocks.ranges(); range < used; range += 2) {
                for (int lane = blocks.bounds[range]; lane < blocks.bounds[range + 1]; lane++) {
                    lanes[count] = lane;
                    count -= mask[lane];
                }
            }
            return count == lanes.length ? lanes : Arrays.copyOf(lanes, count);
        }

        /** Returns the number of lanes that reach the probe. */
        public int count() {
            int[] mask = mask();
            int count = 0;
            for (int range = 0, used = blocks.ranges(); range < used; range += 2) {
                for (int lane = blocks.bounds[range], end = blocks.bounds[range + 1]; lane < end; lane++) {
                    count -= mask[lane];
                }
            }
            return count;
        }

        /** Returns whether other lanes of the batch may come here at another time, although they take the same path. */
        public boolean isBatchSplit() {
            return registers.splitter.isSplit();
        }

        /** Returns the blocks that hold the lanes which reach the probe. */
        public LiveLanes blocks() {
            return blocks;
        }

        /** Returns a mask that is set for the lanes which reach the probe. It is valid only within {@link #blocks}. */
        public int[] mask() {
            return registers.ints[Port.ACTIVE.number()];
        }

        /** Returns all lanes of an {@code I32} or {@code BOOL} value. */
        public int[] ints(int index) {
            return registers.ints[index + 1];
        }

        /** Returns one lane's bits of a value of any type. Those of a 32-bit value are sign-extended. */
        public long bits(int index, int lane) {
            Port port = ports.get(index);
            return switch (port.type()) {
                case F32 -> Float.floatToRawIntBits(registers.floats[port.number()][lane]);
                case F64 -> Double.doubleToRawLongBits(registers.doubles[port.number()][lane]);
                case I64 -> registers.longs[port.number()][lane];
                default -> registers.ints[port.number()][lane];
            };
        }
    }

    private final List<Port> inputs = new ArrayList<>();
    private final BatchListener listener;

    private Probe(List<Value> values, BatchListener listener) {
        this.listener = listener;
        for (Value value : values) {
            inputs.add(Port.varying("shown", value.type, inputs.size() + 1));
        }
    }

    /** Shows the values of the lanes that are here and meet a condition. A batch without such a lane pays one test. */
    public static void insert(Builder b, Value condition, List<Value> values, Listener listener) {
        insertForBatch(b, condition, values, view -> {
            for (int lane : view.lanes()) {
                listener.see(view, lane);
            }
        });
    }

    public static void insertForBatch(Builder b, Value condition, List<Value> values, BatchListener listener) {
        if (!condition.is(0)) {
            b.beginIf(condition);
            b.call(new Probe(values, listener), true, b.i64(0), b.i64(0), values);
            b.endIf();
        }
    }

    @Override
    public void run(RegisterFile registers, LiveLanes lanes, int wanted) {
        listener.see(new View(registers, inputs, lanes));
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
