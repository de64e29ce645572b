package org.bromo.pipeline.passes;

import static org.bromo.pipeline.passes.Programs.*;
import static org.junit.jupiter.api.Assertions.assertEquals;

import java.util.function.Function;
import org.bromo.pipeline.ir.Builder;
import org.bromo.pipeline.ir.Memory;
import org.bromo.pipeline.ir.Op;
import org.bromo.pipeline.ir.Space;
import org.bromo.pipeline.ir.Type;
import org.bromo.pipeline.ir.Value;
import org.junit.jupiter.api.Test;

class PrivateForwardingTest {
    private static Value row(Builder b, Value start) {
        return b.add(b.shl(b.lane(), 2), start);
    }

    private static int count(Op op, Function<Builder, Value> body) {
        return all(op, optimised(body).body).size();
    }

    @Test
    void anAccumulatorIsLoadedOnceAndStoredOnce() {
        Function<Builder, Value> body = b -> {
            Memory array = buffer(b, Space.PRIVATE);
            Value at = row(b, b.shl(b.input(N), 2));
            for (int i = 0; i < 3; i++) {
                b.store(array, at, b.add(b.load(Type.I32, array, at), b.input(X)));
            }
            return b.load(Type.I32, array, at);
        };
        assertEquals(1, count(Op.LOAD, body));
        assertEquals(1, count(Op.STORE, body));
        check(body, x -> 105 + 4 * x);
    }

    @Test
    void anAccessWithAnotherIndexMayMeetTheSameElement() {
        Function<Builder, Value> body = b -> {
            Memory array = buffer(b, Space.PRIVATE);
            Value same = row(b, b.and(b.input(N), 2));
            b.store(array, row(b, b.i32(0)), b.input(X));
            Value seen = b.load(Type.I32, array, same);
            b.store(array, row(b, b.i32(0)), b.i32(1000));
            b.store(array, same, b.i32(2000));
            return b.add(seen, b.load(Type.I32, array, row(b, b.i32(0))));
        };
        check(body, x -> 2000 + x);
    }

    @Test
    void aStoreInABranchReachesOnlyItsOwnLanes() {
        check(
                b -> {
                    Memory array = buffer(b, Space.PRIVATE);
                    b.store(array, row(b, b.i32(0)), b.i32(1));
                    b.beginIf(b.lt(b.input(X), b.i32(3)));
                    b.store(array, row(b, b.i32(0)), b.i32(2));
                    b.endIf();
                    return b.load(Type.I32, array, row(b, b.i32(0)));
                },
                x -> x < 3 ? 2 : 1);
    }
}
