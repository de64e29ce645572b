package org.bromo.pipeline.passes;

import static org.bromo.pipeline.passes.Programs.*;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertSame;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.util.List;
import java.util.function.Function;
import org.bromo.pipeline.ir.Builder;
import org.bromo.pipeline.ir.Op;
import org.bromo.pipeline.ir.Program;
import org.bromo.pipeline.ir.Space;
import org.bromo.pipeline.ir.Type;
import org.bromo.pipeline.ir.Value;
import org.junit.jupiter.api.Test;

class AddressingTest {
    private static Value word(Builder b, Value index) {
        return b.load(Type.I32, buffer(b, Space.GLOBAL), b.mul(index, 4));
    }

    @Test
    void neighbouringWordsShareOneOffset() {
        Program program = optimised(b -> b.sub(word(b, b.add(b.input(X), 1)), word(b, b.add(b.input(X), 3))));
        List<Value> loads = all(Op.LOAD, program.body);
        assertSame(loads.get(0).operand(Op.OFFSET), loads.get(1).operand(Op.OFFSET));
        assertEquals(
                List.of(4L, 12L),
                loads.stream().map(v -> v.operand(Op.DISPLACEMENT).immediate).toList());
    }

    @Test
    void aLoopsCounterLeavesTheOffset() {
        Function<Builder, Value> body = b -> sum(b, b.input(N), i -> word(b, b.add(b.input(X), i)));
        Program program = optimised(body);
        assertTrue(program.body.contains(all(Op.LOAD, program.body).getFirst().operand(Op.OFFSET)));
        check(body, lane -> 5 * (100 + lane) + 10);
    }

    @Test
    void onlyTheWholeSumMustBeInRange() {
        check(b -> word(b, b.sub(b.input(X), b.input(N))), lane -> lane < 5 ? 0 : 95 + lane);
        check(b -> word(b, b.sub(b.input(N), b.input(X))), lane -> lane > 5 ? 0 : 105 - lane);
    }

    @Test
    void aLoadWhoseVaryingTermsCancelStillRuns() {
        check(b -> word(b, b.sub(b.add(b.input(X), b.input(N)), b.input(X))), _ -> 105);
    }
}
