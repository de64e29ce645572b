package org.bromo.pipeline.ir;

import static org.bromo.pipeline.passes.Programs.*;
import static org.junit.jupiter.api.Assertions.assertEquals;

import org.junit.jupiter.api.Test;

class IfConversionTest {
    @Test
    void aConditionThatABranchTestsAgainIsFalseWhereTheBranchWasSkipped() {
        check(
                b -> {
                    Value low = b.lt(b.input(X), b.i32(8));
                    Variable both = b.variable(b.bool(false));
                    b.beginIf(low);
                    b.barrier(false);
                    b.set(both, b.and(low, b.ne(b.input(X), b.i32(3))));
                    b.endIf();
                    return b.select(b.get(both), b.i32(1), b.i32(2));
                },
                lane -> lane < 8 && lane != 3 ? 1 : 2);
    }

    @Test
    void codeThatNoLaneReachesLeavesNothingBehind() {
        Program program = optimised(b -> {
            Label end = b.beginBlock();
            b.exit(end);
            Memory memory = buffer(b, Space.GLOBAL);
            b.atomic(Atomic.ADD, memory, own(b), b.load(Type.I32, memory, 0));
            b.loadVolatile(Type.I32, 4, memory, own(b));
            b.endBlock(end);
            return b.input(X);
        });
        assertEquals(all(Op.OUTPUT, program.body), program.instructions());
    }
}
