package org.bromo.pipeline.passes;

import static org.bromo.pipeline.passes.Programs.N;
import static org.bromo.pipeline.passes.Programs.X;
import static org.bromo.pipeline.passes.Programs.all;
import static org.bromo.pipeline.passes.Programs.buffer;
import static org.bromo.pipeline.passes.Programs.check;
import static org.bromo.pipeline.passes.Programs.nodes;
import static org.bromo.pipeline.passes.Programs.optimised;
import static org.bromo.pipeline.passes.Programs.own;
import static org.bromo.pipeline.passes.Programs.sum;
import static org.bromo.pipeline.passes.Programs.when;
import static org.junit.jupiter.api.Assertions.assertEquals;

import java.util.function.Function;
import java.util.function.IntUnaryOperator;
import org.bromo.pipeline.ir.Atomic;
import org.bromo.pipeline.ir.Builder;
import org.bromo.pipeline.ir.Guard;
import org.bromo.pipeline.ir.Loop;
import org.bromo.pipeline.ir.Op;
import org.bromo.pipeline.ir.Space;
import org.bromo.pipeline.ir.Type;
import org.bromo.pipeline.ir.Value;
import org.junit.jupiter.api.Test;

class UnrollingTest {
    private static void leaves(int loops, Function<Builder, Value> body, IntUnaryOperator expected) {
        assertEquals(loops, nodes(Loop.class, optimised(body).body).size());
        check(body, expected);
    }

    private static Function<Builder, Value> products(int trips) {
        return b -> sum(b, b.i32(trips), i -> b.mul(i, b.input(X)));
    }

    @Test
    void aShortLoopWithAConstantCountGoes() {
        leaves(0, products(0), _ -> 0);
        leaves(0, products(1), _ -> 0);
        leaves(0, products(32), lane -> 496 * lane);
    }

    @Test
    void aLoopStaysIfItsCountIsLargeOrUnknown() {
        leaves(1, products(33), lane -> 528 * lane);
        leaves(1, b -> sum(b, b.input(N), i -> b.mul(i, b.input(X))), lane -> 10 * lane);
    }

    @Test
    void aLoopWithALongBodyStays() {
        Function<Builder, Value> body = b -> sum(b, b.i32(4), i -> {
            Value term = b.add(b.input(X), i);
            for (int step = 0; step < 40; step++) {
                term = b.xor(b.add(term, 2), b.i32(0x1000 << step % 2));
            }
            return term;
        });
        leaves(1, body, lane -> 4 * (lane + 80) + 6);
    }

    @Test
    void anInnerCountMayFollowFromTheOuterCounter() {
        leaves(0, b -> sum(b, b.i32(5), i -> sum(b, i, j -> b.mul(j, b.input(X)))), lane -> 10 * lane);
    }

    @Test
    void anInnerLoopWithAnotherCountIsCopied() {
        leaves(
                3,
                b -> sum(b, b.i32(3), i -> sum(b, b.input(N), j -> b.mul(b.add(i, j), b.input(X)))),
                lane -> 45 * lane);
    }

    @Test
    void aNestThatWouldGrowTooLongKeepsItsOuterLoop() {
        Function<Builder, Value> body = b ->
                sum(b, b.i32(30), i -> sum(b, b.i32(30), j -> b.max(b.input(X), b.add(b.mul(i, 30), b.add(j, 100)))));
        leaves(1, body, _ -> 900 * 100 + 899 * 450);
    }

    @Test
    void effectsKeepTheirOrderAndTheirConditions() {
        Function<Builder, Value> body = b -> {
            Value old = sum(
                    b,
                    b.i32(4),
                    i -> when(
                            b,
                            b.lt(i, b.input(X)),
                            () -> b.atomic(Atomic.EXCHANGE, buffer(b, Space.GLOBAL), own(b), i)));
            return b.add(b.shl(old, 8), b.load(Type.I32, buffer(b, Space.GLOBAL), own(b)));
        };
        assertEquals(4, all(Op.ATOMIC, optimised(body).body).size());
        int[] first = {100, 101 << 8, 102 << 8 | 1, 104 << 8 | 2};
        leaves(0, body, lane -> lane < 4 ? first[lane] : (103 + lane) << 8 | 3);
    }

    @Test
    void aUniformLoopSkipsItsBodyAfterTheLastTest() {
        Loop loop = nodes(Loop.class, optimised(products(100)).body).getFirst();
        assertEquals(1, nodes(Guard.class, loop.body).size());
    }
}
