package org.bromo.pipeline.passes;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.bromo.pipeline.ir.Arithmetic;
import org.bromo.pipeline.ir.Guard;
import org.bromo.pipeline.ir.Inserter;
import org.bromo.pipeline.ir.Loop;
import org.bromo.pipeline.ir.Node;
import org.bromo.pipeline.ir.Op;
import org.bromo.pipeline.ir.Program;
import org.bromo.pipeline.ir.SourceLine;
import org.bromo.pipeline.ir.Value;
import org.jspecify.annotations.Nullable;

/**
 * Makes the bits of every visible NaN the same in all forms of generated code and on all CPUs. The bits of a NaN that
 * arithmetic makes change when C2 compiles a loop, so the pass replaces such a NaN with the standard one. A NaN that is
 * only moved keeps its own bits, and its {@code canonical} just disappears.
 *
 * <pre>{@code
 * before:                  after:
 * v0 = sqrt.f32 $y         v0 = sqrt.f32 $y
 * v1 = canonical.f32 v0    v1 = eq.bool v0, v0
 * v2 = bitcast.i32 v1      v2 = select.f32 v1, v0, NaNf
 * output $out, v2          v3 = bitcast.i32 v2
 *                          output $out, v3
 * }</pre>
 */
public final class NanBits {
    private static final int COMPUTED = 1;
    private static final int EXACT = 2;

    private final Program program;
    private final Map<Value, Value> replacements = new HashMap<>();

    /** For each float, whether a NaN in it may have been computed, moved, or both. */
    private final int[] origins;

    /**
     * For each move, whether it carries both kinds of NaN and becomes visible. Its computed operands are then replaced
     * on their way in.
     */
    private final boolean[] mixed;

    private NanBits(Program program, List<Value> all) {
        this.program = program;
        origins = new int[program.valueCount()];
        mixed = new boolean[program.valueCount()];
        findOrigins(all);
        findMixed(all);
    }

    public static boolean run(Program program) {
        List<Value> all = program.instructions();
        for (Value value : all) {
            if (value.op == Op.CANONICAL) {
                NanBits pass = new NanBits(program, all);
                program.body = pass.region(program.body);
                for (Map.Entry<Value, Value> entry : pass.replacements.entrySet()) {
                    entry.getKey().replaceWith(entry.getValue());
                }
                return true;
            }
        }
        return false;
    }

    static boolean isMove(Value value) {
        return value.type.isFloat()
                && switch (value.op) {
                    case SELECT, PHI, NEG, ABS, QUAD_SWIZZLE, SHUFFLE, FIRST -> true;
                    default -> false;
                };
    }

    private int origin(Value value) {
        if (!value.type.isFloat()) {
            return 0;
        }
        return switch (value.op) {
            case CONSTANT -> Double.isNaN(Arithmetic.real(value.type, value.immediate)) ? EXACT : 0;
            case LOAD, LOAD_VOLATILE, LOOK_UP, ATOMIC, BITCAST, CANONICAL, FROM_HALF -> EXACT;
            case CONVERT, UCONVERT -> value.operand(0).type.isFloat() ? COMPUTED : 0;
            default -> isMove(value) ? origins[value.id] : COMPUTED;
        };
    }

    private void findOrigins(List<Value> all) {
        boolean grew = true;
        while (grew) {
            grew = false;
            for (Value value : all) {
                for (int i = 0; isMove(value) && i < value.arity(); i++) {
                    int more = origin(value.operand(i)) & ~origins[value.id];
                    origins[value.id] |= more;
                    grew |= more != 0;
                }
            }
        }
    }

    private void findMixed(List<Value> all) {
        ArrayDeque<Value> work = new ArrayDeque<>();
        for (Value value : all) {
            if (value.op == Op.CANONICAL) {
                work.push(value.operand(0));
            }
        }
        while (!work.isEmpty()) {
            Value value = work.pop();
            if (origin(value) == (COMPUTED | EXACT) && !mixed[value.id]) {
                mixed[value.id] = true;
                for (int i = 0; i < value.arity(); i++) {
                    work.push(value.operand(i));
                }
            }
        }
    }

    private List<Node> region(List<Node> region) {
        List<Node> result = new ArrayList<>(region.size());
        for (Node node : region) {
            if (node instanceof Guard guard) {
                guard.body = region(guard.body);
            } else if (node instanceof Loop loop) {
                loop.body = region(loop.body);
                for (Value phi : loop.phis) {
                    fixOperand(phi, 0, result);
                    fixOperand(phi, 1, loop.body);
                }
            } else if (node instanceof Value value && value.op == Op.CANONICAL) {
                replacements.put(value, visible(value.operand(0), value.line, result));
                continue;
            } else if (node instanceof Value value) {
                for (int i = 0; i < value.arity(); i++) {
                    fixOperand(value, i, result);
                }
            }
            result.add(node);
        }
        return result;
    }

    private void fixOperand(Value move, int index, List<Node> region) {
        if (mixed[move.id]) {
            move.setOperand(index, visible(move.operand(index), move.line, region));
        }
    }

    private Value visible(Value value, @Nullable SourceLine line, List<Node> region) {
        if (origin(value) != COMPUTED) {
            return value;
        }
        Inserter inserter = new Inserter(program, region);
        inserter.line = line;
        return inserter.select(inserter.eq(value, value), value, inserter.number(value.type, Double.NaN));
    }
}
