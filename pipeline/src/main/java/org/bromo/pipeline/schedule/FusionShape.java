package org.bromo.pipeline.schedule;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.bromo.pipeline.ir.Op;
import org.bromo.pipeline.ir.Value;

/**
 * Describes what a fusion group computes, apart from its registers and its constants. Groups of one shape share a fused
 * loop, so C2 compiles the code that many shaders have in common only once.
 */
public final class FusionShape {
    /** The values whose registers the loop reads or writes, and its constants, in the order of its arguments. */
    public final List<Value> operands = new ArrayList<>();

    private final Schedule schedule;
    private final Map<Value, Integer> numbers = new HashMap<>();
    private long[] words = new long[64];
    private int size;

    /** A key that is equal for groups whose loops are the same. It keeps no part of the program alive. */
    public static final class Key {
        private final long[] words;

        private Key(long[] words) {
            this.words = words;
        }

        @Override
        public boolean equals(Object other) {
            return other instanceof Key that && Arrays.equals(words, that.words);
        }

        @Override
        public int hashCode() {
            return Arrays.hashCode(words);
        }
    }

    public FusionShape(Schedule schedule, Step.FusionGroup group) {
        this.schedule = schedule;
        for (Value value : group.values()) {
            for (int i = 0; i < value.arity(); i++) {
                read(value.operand(i));
            }
            boolean stored = schedule.leavesItsStep(value);
            describe(value, value.op, stored);
            if (stored) {
                operands.add(value);
            }
        }
        if (group.test() != null) {
            read(group.test());
        }
    }

    private void read(Value value) {
        if (!numbers.containsKey(value)) {
            describe(value, value.isConstant() || value.op == Op.LANE ? value.op : Op.INPUT, false);
            if (value.op != Op.LANE) {
                operands.add(value);
            }
        }
        add(-1L - numbers.getOrDefault(value, 0));
    }

    private void describe(Value value, Op op, boolean stored) {
        numbers.put(value, numbers.size());
        long traits = (long) op.ordinal() << 8
                | Schedule.typeOf(value).ordinal() << 2
                | (value.varying ? 2 : 0)
                | (stored ? 1 : 0);
        add(traits << 32 | (op == Op.QUAD_SWIZZLE ? value.immediate : 0));
    }

    private void add(long word) {
        if (size + 1 == words.length) {
            words = Arrays.copyOf(words, 2 * words.length);
        }
        words[size++] = word;
    }

    public Key key(int vectorLanes) {
        words[size] = vectorLanes;
        return new Key(Arrays.copyOf(words, size + 1));
    }

    /** Returns the number of each operand's register, or its bits if it is a constant. */
    public int[] arguments() {
        int[] arguments = new int[operands.size()];
        for (int i = 0; i < arguments.length; i++) {
            Value operand = operands.get(i);
            arguments[i] = operand.isConstant() ? (int) operand.immediate : schedule.register(operand);
        }
        return arguments;
    }
}
