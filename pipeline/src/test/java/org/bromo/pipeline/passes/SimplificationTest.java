package org.bromo.pipeline.passes;

import static org.bromo.pipeline.passes.Programs.*;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;

import java.util.List;
import java.util.function.Function;
import org.bromo.pipeline.ir.Builder;
import org.bromo.pipeline.ir.Guard;
import org.bromo.pipeline.ir.Op;
import org.bromo.pipeline.ir.Program;
import org.bromo.pipeline.ir.Space;
import org.bromo.pipeline.ir.Type;
import org.bromo.pipeline.ir.Value;
import org.bromo.pipeline.ir.Variable;
import org.junit.jupiter.api.Test;

class SimplificationTest {
    @Test
    void aUniformBranchTestsItsConditionAndNoMask() {
        Program program = optimised(b -> when(b, b.lt(b.input(N), b.i32(9)), () -> {
            b.store(buffer(b, Space.GLOBAL), own(b), b.input(X));
            return b.input(X);
        }));
        assertFalse(nodes(Guard.class, program.body).getFirst().mask.current().varying);
        assertEquals(Op.INPUT, all(Op.STORE, program.body).getFirst().operand(Op.MASK).op);
    }

    @Test
    void aBranchOnAVariableThatNoIterationChangesGoes() {
        Program program = optimised(b -> {
            Variable tracing = b.variable(b.bool(false));
            return sum(
                    b,
                    b.input(N),
                    i -> when(b, b.get(tracing), () -> {
                        b.store(buffer(b, Space.GLOBAL), own(b), i);
                        return i;
                    }));
        });
        assertEquals(List.of(), all(Op.STORE, program.body));
    }

    @Test
    void codeForEachDistinctValueIsNoLoopOnceTheValueProvesUniform() {
        Program program = optimised(b -> sum(b, b.input(N), i -> {
            Builder.Distinct distinct = b.beginDistinct(List.of(i));
            Value product = b.mul(distinct.values().getFirst(), b.input(X));
            b.endDistinct(distinct);
            return product;
        }));
        assertEquals(List.of(), all(Op.FIRST, program.body));
        assertEquals(2, all(Op.PHI, program.body).size());
    }

    @Test
    void aVariableThatWasNeverSetIsZero() {
        check(b -> b.sub(b.get(new Variable(Type.I32)), b.input(X)), lane -> -lane);
    }

    @Test
    void aShuffleOfWhatOnlyFoldingShowsToBeUniformStillRuns() {
        Function<Builder, Value> body = b -> {
            Variable twin = b.variable(b.i32(0));
            return sum(b, b.input(N), i -> {
                Value old = b.get(twin);
                // Both sides become one value only when the branch has gone.
                b.beginIf(b.lt(b.input(X), b.i32(9)));
                b.set(twin, b.add(old, i));
                b.beginElse();
                b.set(twin, b.add(old, i));
                b.endIf();
                return b.shuffle(old, b.input(X), 8);
            });
        };
        check(body, _ -> 1 + 3 + 6);
    }
}
