package org.bromo.pipeline.passes;

import static org.bromo.pipeline.passes.Programs.*;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.util.function.Function;
import org.bromo.pipeline.ir.Atomic;
import org.bromo.pipeline.ir.Builder;
import org.bromo.pipeline.ir.Guard;
import org.bromo.pipeline.ir.Label;
import org.bromo.pipeline.ir.Memory;
import org.bromo.pipeline.ir.Program;
import org.bromo.pipeline.ir.Space;
import org.bromo.pipeline.ir.Type;
import org.bromo.pipeline.ir.Value;
import org.bromo.pipeline.ir.Variable;
import org.junit.jupiter.api.Test;

class GuardRemovalTest {
    private static boolean keepsItsGuard(Function<Builder, Value> branch) {
        Program program = optimised(b -> when(b, b.lt(b.input(X), b.i32(9)), () -> branch.apply(b)));
        return !nodes(Guard.class, program.body).isEmpty();
    }

    private static Value squared(Builder b, int times) {
        return times == 0 ? b.input(X) : b.mul(squared(b, times - 1), b.input(X));
    }

    @Test
    void aShortBranchRunsInAllLanesAndALongOneIsSkipped() {
        assertFalse(keepsItsGuard(b -> squared(b, 3)));
        assertTrue(keepsItsGuard(b -> squared(b, 50)));
    }

    @Test
    void aBranchWithAnEffectKeepsItsGuard() {
        assertTrue(keepsItsGuard(b -> b.atomic(Atomic.ADD, buffer(b, Space.GLOBAL), b.i32(0), b.i32(1))));
    }

    @Test
    void onlyALoadFromOneRangeMayRunInAllLanes() {
        assertFalse(keepsItsGuard(b -> b.load(Type.I32, buffer(b, Space.GLOBAL), own(b))));
        assertTrue(keepsItsGuard(b -> {
            Memory ranges = new Memory(Space.GLOBAL, b.input(BUFFER), own(b));
            return b.load(Type.I32, ranges, 0);
        }));
    }

    @Test
    void nothingIsReadAtAnAddressThatSkippedCodeDidNotCompute() {
        check(
                b -> {
                    Variable result = b.variable(b.i32(7));
                    Label end = b.beginBlock();
                    Label inner = b.beginBlock();
                    b.exitIf(b.ge(b.input(X), b.i32(0)), end);
                    b.barrier(false);
                    Value address = b.add(b.input(BUFFER), b.convert(Type.I64, b.input(N)));
                    b.endBlock(inner);
                    Memory record = new Memory(Space.CONSTANT, b.xor(address, b.i64(8)), b.i32(4));
                    b.set(result, b.load(Type.I32, record, 0));
                    b.endBlock(end);
                    return b.get(result);
                },
                _ -> 7);
    }
}
