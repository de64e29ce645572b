package org.bromo.pipeline.schedule;

import java.util.List;
import org.bromo.pipeline.ir.Op;
import org.bromo.pipeline.ir.Program;
import org.bromo.pipeline.ir.Type;
import org.bromo.pipeline.ir.Value;

/**
 * Halves the fusion groups whose fused loop would be too long for HotSpot to compile. That depends less on their
 * operations than on the registers that they load and store.
 */
final class FusionSplitter {
    /**
     * The most bytes of a loop's body. HotSpot's limit for a method is 8,000, and the loop's own code comes on top.
     */
    private static final int MAX_BYTES = 7300;

    // These constants estimate the bytes of bytecode for each part of a loop.
    private static final int OPERATION = 33;
    private static final int SWIZZLE = 145;
    private static final int CONSTANT = 33;
    private static final int ARRAY = 68;
    private static final int UNIFORM = 121;

    /** The bytes of a conversion between a vector and either kind of mask. */
    private static final int MASK = 90;

    private final RegisterAllocator allocator;

    /** For each value, the last group that had it in a vector. */
    private final Step[] holders;

    private boolean changed;

    private FusionSplitter(Program program, RegisterAllocator allocator) {
        this.allocator = allocator;
        holders = new Step[program.valueCount()];
    }

    /** Returns whether it split any group, after which the steps need a new allocator. */
    static boolean split(Program program, List<Step> steps, RegisterAllocator allocator) {
        FusionSplitter splitter = new FusionSplitter(program, allocator);
        splitter.walk(steps);
        return splitter.changed;
    }

    private void walk(List<Step> steps) {
        for (int i = 0; i < steps.size(); i++) {
            Step step = steps.get(i);
            if (step instanceof Step.FusionGroup group && bytes(group) > MAX_BYTES) {
                List<Value> values = group.values();
                steps.add(i++, new Step.FusionGroup(List.copyOf(values.subList(0, values.size() / 2)), null));
                steps.set(
                        i,
                        new Step.FusionGroup(
                                List.copyOf(values.subList(values.size() / 2, values.size())), group.test()));
                changed = true;
            } else if (step instanceof Step.Branch branch) {
                walk(branch.body());
            } else if (step instanceof Step.Repeat repeat) {
                walk(repeat.head());
                walk(repeat.tail());
            } else if (!(step instanceof Step.Leaf)) {
                throw Step.unhandled(step);
            }
        }
    }

    private int bytes(Step.FusionGroup group) {
        int bytes = 0;
        for (Value value : group.values()) {
            for (int i = 0; i < value.arity(); i++) {
                Value operand = value.operand(i);
                if (holders[operand.id] != group) {
                    holders[operand.id] = group;
                    bytes += (operand.isConstant() ? CONSTANT : operand.varying ? ARRAY : UNIFORM) + mask(operand);
                }
            }
            holders[value.id] = group;
            bytes += value.op == Op.QUAD_SWIZZLE ? SWIZZLE : OPERATION;
            bytes += value.op == Op.OUTPUT || allocator.leavesItsStep(value) ? ARRAY + mask(value) : 0;
        }
        return bytes;
    }

    private static int mask(Value value) {
        return value.type == Type.BOOL ? MASK : 0;
    }
}
