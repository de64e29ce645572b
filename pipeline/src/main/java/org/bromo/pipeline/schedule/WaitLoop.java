package org.bromo.pipeline.schedule;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Deque;
import java.util.List;
import org.bromo.pipeline.ir.Loop;
import org.bromo.pipeline.ir.Op;
import org.bromo.pipeline.ir.Program;
import org.bromo.pipeline.ir.Space;
import org.bromo.pipeline.ir.Type;
import org.bromo.pipeline.ir.Value;
import org.jspecify.annotations.Nullable;

/**
 * Marks a loop that may wait for other lanes of its own batch, because its exit depends on memory that they can change.
 *
 * @param lanes a varying mask that holds the lanes which go round again
 * @param pollsOnePlace whether each lane reads the same address in every iteration, as it does at a lock. A loop that
 *     moves on is more likely to be a long search.
 */
public record WaitLoop(Value lanes, boolean pollsOnePlace) {
    /**
     * Returns null for a loop that cannot wait.
     *
     * @param enclosing the innermost varying mask around the loop
     * @param holdsWait whether a loop inside it may wait
     */
    static @Nullable WaitLoop of(Loop loop, Value enclosing, boolean holdsWait) {
        BitSet inside = new BitSet();
        List<Value> stores = new ArrayList<>();
        boolean synchronises = holdsWait;
        for (Value value : Program.instructions(List.of(loop))) {
            inside.set(value.id);
            synchronises |= value.op == Op.BARRIER && !value.isWorkgroupBarrier();
            if (value.op == Op.STORE) {
                stores.add(value);
            }
        }
        Value mask = loop.mask.current();
        boolean polls = false;
        List<Value> addresses = new ArrayList<>();
        for (Value value : slice(List.of(mask), inside, stores)) {
            boolean isVolatile = value.op == Op.CALL && value.immediate != 0;
            if (isVolatile
                    || value.op == Op.ATOMIC
                    || value.op == Op.LOAD_VOLATILE
                    || (synchronises && value.readSpaces() != 0)) {
                polls = true;
                int end = value.op == Op.CALL ? value.arity() : Op.MASK;
                for (int i = value.op == Op.CALL ? Op.ARGUMENTS : Op.BASE; i < end; i++) {
                    addresses.add(value.operand(i));
                }
            }
        }
        if (!polls) {
            return null;
        }
        boolean moves = false;
        for (Value value : slice(addresses, inside, stores)) {
            moves |= value.op == Op.PHI && value.type != Type.BOOL;
        }
        return new WaitLoop(mask.varying ? mask : enclosing, !moves);
    }

    /**
     * Returns the backward slice of some roots: the roots, and the loop's values on which they depend, also through
     * the stores that its loads read back.
     */
    private static List<Value> slice(List<Value> roots, BitSet inside, List<Value> stores) {
        List<Value> found = new ArrayList<>();
        BitSet left = (BitSet) inside.clone();
        Deque<Value> work = new ArrayDeque<>(roots);
        while (!work.isEmpty()) {
            Value value = work.pop();
            if (left.get(value.id)) {
                left.clear(value.id);
                found.add(value);
                for (int i = 0; i < value.arity(); i++) {
                    work.push(value.operand(i));
                }
                for (int i = 0; value.op == Op.LOAD && i < stores.size(); i++) {
                    if (left.get(stores.get(i).id) && readsBack(value, stores.get(i))) {
                        work.push(stores.get(i));
                    }
                }
            }
        }
        return found;
    }

    /** Outside private memory only a store to the same place counts, or any loop with a bound in a buffer would wait. */
    private static boolean readsBack(Value load, Value store) {
        return load.space() == store.space()
                && (load.space() == Space.PRIVATE
                        || (load.operand(Op.BASE) == store.operand(Op.BASE)
                                && load.operand(Op.OFFSET) == store.operand(Op.OFFSET)));
    }
}
