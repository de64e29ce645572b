package org.bromo.pipeline.passes;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import org.bromo.pipeline.ir.Expression;
import org.bromo.pipeline.ir.Guard;
import org.bromo.pipeline.ir.Loop;
import org.bromo.pipeline.ir.Node;
import org.bromo.pipeline.ir.Program;
import org.bromo.pipeline.ir.Value;

/**
 * Merges equal reads of writable memory that have no store, atomic or barrier between them. Reads of constant memory,
 * such as a sampled texture, need no pass, because value numbering merges them.
 *
 * <pre>{@code
 * before:                                            after:
 * v0 = load.i32 global[4] $base, 256, $x, 0, true    v0 = load.i32 global[4] $base, 256, $x, 0, true
 * v1 = load.i32 global[4] $base, 256, $x, 0, true    v1 = add.i32 v0, v0
 * v2 = add.i32 v0, v1                                output $out, v1
 * output $out, v2
 * }</pre>
 */
public final class ReadMerging {
    private boolean changed;

    private ReadMerging() {}

    public static boolean run(Program program) {
        ReadMerging pass = new ReadMerging();
        program.body = pass.region(program.body, new HashMap<>());
        return pass.changed;
    }

    /** The {@link Space#bit}s of the spaces that a region may write. */
    static int writtenSpaces(List<Node> region) {
        int spaces = 0;
        for (Value value : Program.instructions(region)) {
            spaces |= value.writtenSpaces();
        }
        return spaces;
    }

    private List<Node> region(List<Node> region, Map<Expression, Value> reads) {
        List<Node> result = new ArrayList<>(region.size());
        List<Expression> own = new ArrayList<>();
        for (Node node : region) {
            if (node instanceof Guard guard) {
                guard.body = region(guard.body, reads);
            } else if (node instanceof Loop loop) {
                forget(reads, writtenSpaces(loop.body));
                loop.body = region(loop.body, reads);
            } else if (node instanceof Value value && value.hasEffect()) {
                forget(reads, value.writtenSpaces());
            } else if (node instanceof Value value && value.readSpaces() != 0) {
                Expression key = Expression.of(value);
                Value earlier = reads.putIfAbsent(key, value);
                if (earlier != null) {
                    value.replaceWith(earlier);
                    changed = true;
                    continue;
                }
                own.add(key);
            }
            result.add(node);
        }
        for (Expression key : own) {
            reads.remove(key);
        }
        return result;
    }

    private static void forget(Map<Expression, Value> reads, int spaces) {
        if (spaces == 0 || reads.isEmpty()) {
            return;
        }
        for (Iterator<Value> each = reads.values().iterator(); each.hasNext(); ) {
            if ((each.next().readSpaces() & spaces) != 0) {
                each.remove();
            }
        }
    }
}
