package org.bromo.pipeline.passes;

import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import org.bromo.pipeline.ir.Guard;
import org.bromo.pipeline.ir.Loop;
import org.bromo.pipeline.ir.Node;
import org.bromo.pipeline.ir.Op;
import org.bromo.pipeline.ir.Program;
import org.bromo.pipeline.ir.Space;
import org.bromo.pipeline.ir.Value;
import org.jspecify.annotations.Nullable;

/**
 * Hands what straight-line code stores in a private array directly to its later loads, and drops the stores that it
 * overwrites unread. It knows only elements with a uniform index, of which each lane has its own word in one row.
 *
 * <pre>{@code
 * before:                                                   after:
 * store private[4] $private, 8192, v1, 0, $active, $x       v3 = add.i32 $x, $y
 * v2 = load.i32 private[4] $private, 8192, v1, 0, true      store private[4] $private, 8192, v1, 0, $active, v3
 * v3 = add.i32 v2, $y
 * store private[4] $private, 8192, v1, 0, $active, v3
 * }</pre>
 */
public final class PrivateForwarding {
    /** The most stores that the pass remembers, which bounds its time. */
    private static final int REMEMBERED = 64;

    private final BitSet overwritten = new BitSet();
    private boolean changed;

    /** An access to the row at an offset that has a uniform part, or none, and a constant one. */
    private record Row(Value access, @Nullable Value index, int constant) {
        boolean isBeside(Row other) {
            return index == other.index && access.operand(Op.BASE) == other.access.operand(Op.BASE);
        }
    }

    private PrivateForwarding() {}

    public static boolean run(Program program) {
        PrivateForwarding pass = new PrivateForwarding();
        pass.region(program.body);
        return pass.changed;
    }

    private static @Nullable Row rowOf(Value access) {
        List<Value> terms = new ArrayList<>();
        addTerms(access.operand(Op.OFFSET), 3, terms);
        terms.add(access.operand(Op.DISPLACEMENT));
        Value index = null;
        int constant = 0;
        int lanes = 0;
        for (Value term : terms) {
            if (term.isConstant()) {
                constant += (int) term.immediate;
            } else if (term.isLaneOffset()) {
                lanes++;
            } else if (term.varying || index != null) {
                return null;
            } else {
                index = term;
            }
        }
        return lanes == 1 && access.width() == 4 ? new Row(access, index, constant) : null;
    }

    private static void addTerms(Value sum, int depth, List<Value> terms) {
        if (sum.op == Op.ADD && depth > 0 && (sum.varying || sum.operand(1).isConstant())) {
            addTerms(sum.operand(0), depth - 1, terms);
            addTerms(sum.operand(1), depth - 1, terms);
        } else {
            terms.add(sum);
        }
    }

    private void region(List<Node> region) {
        List<Row> stores = new ArrayList<>();
        BitSet read = new BitSet();
        boolean shrinks = false;
        for (Node node : region) {
            if (node instanceof Guard guard) {
                region(guard.body);
                stores.clear();
            } else if (node instanceof Loop loop) {
                region(loop.body);
                stores.clear();
            } else if (node instanceof Value value && value.op.isAccess() && value.space() == Space.PRIVATE) {
                shrinks |= value.op == Op.LOAD ? load(value, stores, read) : store(value, stores, read);
            }
        }
        if (shrinks) {
            List<Node> all = new ArrayList<>(region);
            region.clear();
            for (Node node : all) {
                if (!(node instanceof Value value && (overwritten.get(value.id) || value.current() != value))) {
                    region.add(node);
                }
            }
            changed = true;
        }
    }

    /** Returns whether the load was replaced. If not, this notes the stores that it may read. */
    private static boolean load(Value load, List<Row> stores, BitSet read) {
        Row row = rowOf(load);
        for (Row store : stores) {
            boolean beside = row != null && row.isBeside(store);
            Value data = store.access.operand(Op.DATA);
            if (row != null && beside && row.constant == store.constant && data.type == load.type) {
                load.replaceWith(data);
                return true;
            }
            if (row == null || !beside || row.constant == store.constant) {
                read.set(store.access.id);
            }
        }
        return false;
    }

    /** Returns whether the store overwrites one that nothing has read. */
    private boolean store(Value store, List<Row> stores, BitSet read) {
        Row row = rowOf(store);
        if (row == null || stores.size() == REMEMBERED || (!stores.isEmpty() && !row.isBeside(stores.getFirst()))) {
            stores.clear();
        }
        if (row == null) {
            return false;
        }
        for (int i = 0; i < stores.size(); i++) {
            Value earlier = stores.get(i).access;
            if (stores.get(i).constant == row.constant) {
                stores.set(i, row);
                boolean unread = !read.get(earlier.id) && earlier.operand(Op.MASK) == store.operand(Op.MASK);
                overwritten.set(earlier.id, unread);
                return unread;
            }
        }
        stores.add(row);
        return false;
    }
}
