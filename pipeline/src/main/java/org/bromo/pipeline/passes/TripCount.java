package org.bromo.pipeline.passes;

import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import org.bromo.pipeline.ir.Arithmetic;
import org.bromo.pipeline.ir.Loop;
import org.bromo.pipeline.ir.Op;
import org.bromo.pipeline.ir.Program;
import org.bromo.pipeline.ir.Value;

/**
 * The analysis behind {@link Unrolling}. It finds the values that follow from constants and loop counters alone, and
 * evaluates them to count a loop's iterations.
 */
final class TripCount {
    private final BitSet unknown = new BitSet();

    TripCount(List<Value> all) {
        for (int before = -1; before != unknown.cardinality(); ) {
            before = unknown.cardinality();
            for (Value value : all) {
                boolean counted = value.op.isArithmetic() || value.op == Op.PHI;
                for (int i = 0; counted && i < value.arity(); i++) {
                    counted = isCounted(value.operand(i));
                }
                if (!counted) {
                    unknown.set(value.id);
                }
            }
        }
    }

    boolean isCounted(Value value) {
        return value.isConstant() || (!value.varying && value.arity() > 0 && !unknown.get(value.id));
    }

    /**
     * Returns how often a loop's body runs, or 0 if that is unknown or more than the limit.
     *
     * @param copies the replacements of values that are defined before the loop
     */
    int of(Loop loop, Map<Value, Value> copies, int limit) {
        List<Value> slice = new ArrayList<>();
        Map<Value, Long> outside = new HashMap<>();
        for (Value value : Program.instructions(List.of(loop))) {
            if (isCounted(value)) {
                slice.add(value);
            }
        }
        for (Value value : slice) {
            for (int i = 0; i < value.arity(); i++) {
                Value operand = copies.getOrDefault(value.operand(i), value.operand(i));
                if (operand.isConstant()) {
                    outside.put(value.operand(i), operand.immediate);
                }
            }
        }
        outside.keySet().removeAll(new HashSet<>(slice));
        Map<Value, Long> last = outside;
        for (int trip = 1; trip <= limit; trip++) {
            Map<Value, Long> bits = new HashMap<>(outside);
            for (Value phi : loop.phis) {
                Long first = last.get(phi.operand(trip == 1 ? 0 : 1));
                if (first != null) {
                    bits.put(phi, first);
                }
            }
            for (Value value : slice) {
                evaluate(value, bits);
            }
            Long goesOn = bits.get(loop.mask.current());
            if (goesOn == null || goesOn == 0) {
                return goesOn == null ? 0 : trip;
            }
            last = bits;
        }
        return 0;
    }

    private static void evaluate(Value value, Map<Value, Long> bits) {
        long[] operands = new long[3];
        for (int i = 0; i < value.arity(); i++) {
            Long operand = bits.get(value.operand(i));
            if (operand == null || value.op == Op.PHI) {
                return;
            }
            operands[i] = operand;
        }
        bits.put(
                value,
                Arithmetic.evaluate(
                        value.op, value.type, value.operand(0).type, operands[0], operands[1], operands[2]));
    }
}
