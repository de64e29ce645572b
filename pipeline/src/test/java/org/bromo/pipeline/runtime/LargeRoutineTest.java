package org.bromo.pipeline.runtime;

import static org.bromo.pipeline.passes.Programs.*;

import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.FutureTask;
import java.util.function.Function;
import java.util.function.IntUnaryOperator;
import org.bromo.pipeline.ir.Builder;
import org.bromo.pipeline.ir.Label;
import org.bromo.pipeline.ir.Type;
import org.bromo.pipeline.ir.Value;
import org.bromo.pipeline.ir.Variable;
import org.bromo.pipeline.jit.Routine;
import org.junit.jupiter.api.Test;

class LargeRoutineTest {
    /** SPIR-V's limit on nested control flow. */
    private static final int DEPTH = 1023;

    private static void checkDeep(Function<Builder, Value> body, IntUnaryOperator expected) throws Exception {
        FutureTask<Void> task = new FutureTask<>(() -> check(body, KERNELS, expected), null);
        Thread.ofPlatform().stackSize(Routine.STACK_BYTES).start(task);
        task.get();
    }

    @Test
    void branchesWithEarlyExitsNestAsDeepAsSpirvAllows() throws Exception {
        checkDeep(
                b -> {
                    Variable reached = new Variable(Type.I32);
                    Label end = b.beginBlock();
                    for (int depth = 0; depth < DEPTH; depth++) {
                        b.set(reached, b.i32(depth));
                        b.exitIf(b.eq(b.mul(b.input(X), 30), b.i32(depth)), end);
                        b.beginIf(b.ne(b.input(X), b.i32(~depth)));
                    }
                    for (int depth = 0; depth < DEPTH; depth++) {
                        b.endIf();
                    }
                    b.endBlock(end);
                    return b.get(reached);
                },
                lane -> Math.min(30 * lane, DEPTH - 1));
    }

    @Test
    void divergentLoopsNestAsDeepAsSpirvAllows() throws Exception {
        checkDeep(
                b -> {
                    Variable count = b.variable(b.i32(0));
                    List<Label> ends = new ArrayList<>();
                    for (int depth = 0; depth < DEPTH; depth++) {
                        ends.add(b.beginBlock());
                        b.beginLoop();
                    }
                    for (Label end : ends.reversed()) {
                        b.set(count, b.add(b.get(count), 1));
                        b.exitIf(b.gt(b.get(count), b.input(X)), end);
                        b.endLoop();
                        b.endBlock(end);
                    }
                    return b.get(count);
                },
                lane -> lane + DEPTH);
    }

    @Test
    void thousandsOfEarlyExitsInARowNeedNoDeepStack() {
        check(
                b -> {
                    Variable passed = b.variable(b.i32(0));
                    Label end = b.beginBlock();
                    for (int i = 0; i < 2000; i++) {
                        b.exitIf(b.eq(b.mul(b.input(X), 100), b.i32(i)), end);
                        b.barrier(false);
                        b.set(passed, b.add(b.get(passed), 1));
                    }
                    b.endBlock(end);
                    return b.get(passed);
                },
                KERNELS,
                lane -> Math.min(100 * lane, 2000));
    }

    @Test
    void aLoopCarriesThousandsOfVariables() {
        int count = 2000;
        check(
                b -> {
                    List<Variable> ring = new ArrayList<>();
                    for (int i = 0; i < count; i++) {
                        ring.add(b.variable(i == 0 ? b.input(X) : b.i32(i)));
                    }
                    return sum(b, b.input(N), _ -> {
                        List<Value> old = ring.stream().map(b::get).toList();
                        for (int i = 0; i < count; i++) {
                            b.set(ring.get(i), old.get((i + 1) % count));
                        }
                        return old.getLast();
                    });
                },
                KERNELS,
                lane -> count - 1 + lane + 1 + 2 + 3);
    }
}
