package org.bromo.pipeline.passes;

import static org.bromo.pipeline.passes.Programs.*;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.util.List;
import java.util.function.Consumer;
import org.bromo.pipeline.ir.Atomic;
import org.bromo.pipeline.ir.Builder;
import org.bromo.pipeline.ir.Op;
import org.bromo.pipeline.ir.Program;
import org.bromo.pipeline.ir.Space;
import org.bromo.pipeline.ir.Type;
import org.junit.jupiter.api.Test;

class DeadCodeTest {
    private static List<Op> whatStays(Consumer<Builder> unused) {
        Program program = program(b -> {
            unused.accept(b);
            return b.input(X);
        });
        DeadCode.run(program);
        return program.instructions().stream().map(value -> value.op).toList();
    }

    @Test
    void anUnusedLoadGoesWithAllThatFedIt() {
        assertEquals(List.of(Op.OUTPUT), whatStays(b -> b.load(Type.I32, buffer(b, Space.GLOBAL), own(b))));
    }

    @Test
    void aLoopWhoseVariablesOnlyFeedEachOtherGoes() {
        assertEquals(List.of(Op.OUTPUT), whatStays(b -> sum(b, b.input(X), i -> i)));
    }

    @Test
    void anAtomicAndAVolatileLoadStayThoughNothingUsesThem() {
        assertEquals(List.of(Op.ATOMIC, Op.LOAD_VOLATILE, Op.OUTPUT), whatStays(b -> {
            b.atomic(Atomic.ADD, buffer(b, Space.GLOBAL), b.i32(0), b.i32(1));
            b.loadVolatile(Type.I32, 4, buffer(b, Space.GLOBAL), b.i32(0));
        }));
    }

    @Test
    void anEffectKeepsTheConditionOfItsLoopButNotTheLoopsOtherVariables() {
        List<Op> kept = whatStays(b -> sum(b, b.input(N), i -> {
            b.barrier(true);
            return b.mul(i, i);
        }));
        assertTrue(kept.containsAll(List.of(Op.BARRIER, Op.LE, Op.PHI)));
        assertFalse(kept.contains(Op.MUL));
    }

    @Test
    void itReportsWhetherItRemovedAnything() {
        Program program = program(b -> {
            b.neg(b.input(X));
            return b.input(X);
        });
        assertTrue(DeadCode.run(program));
        assertFalse(DeadCode.run(program));
    }
}
