package org.bromo.pipeline.passes;

import static org.bromo.pipeline.passes.Programs.*;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.util.Arrays;
import java.util.List;
import org.bromo.pipeline.ir.Atomic;
import org.bromo.pipeline.ir.Builder;
import org.bromo.pipeline.ir.Guard;
import org.bromo.pipeline.ir.Memory;
import org.bromo.pipeline.ir.Op;
import org.bromo.pipeline.ir.Port;
import org.bromo.pipeline.ir.Program;
import org.bromo.pipeline.ir.Space;
import org.bromo.pipeline.ir.Type;
import org.bromo.pipeline.ir.Value;
import org.bromo.pipeline.jdk.Native;
import org.bromo.pipeline.jit.Routine;
import org.bromo.pipeline.runtime.JitTarget;
import org.bromo.pipeline.runtime.RegisterFile;
import org.junit.jupiter.api.Test;

class SteadyValuesTest {
    private static final Port MOVING = Port.varying("moving", Type.I32, 3);

    /** Has steady work at the top, in a steady branch, in a branch that is not, and in a loop. */
    private static Value body(Builder b) {
        Value x = b.input(X);
        Value moving = b.input(MOVING);
        Value steady = when(b, b.lt(x, b.i32(20)), () -> chain(b, b.mul(x, b.input(N))));
        Value mixed = when(b, b.lt(moving, x), () -> b.add(chain(b, b.add(x, 1)), moving));
        Value looped = sum(b, b.and(moving, 3), i -> b.xor(i, b.mul(x, 7)));
        return b.add(b.add(steady, mixed), b.add(looped, b.mul(b.input(N), b.input(N))));
    }

    private static Value chain(Builder b, Value first) {
        Value value = first;
        for (int i = 0; i < 10; i++) {
            value = b.xor(b.mul(value, 3), b.i32(i + 1));
        }
        return value;
    }

    private static int chain(int first) {
        int value = first;
        for (int i = 0; i < 10; i++) {
            value = value * 3 ^ (i + 1);
        }
        return value;
    }

    private static Routine routine(JitTarget target) {
        Program program = program(SteadyValuesTest::body);
        program.steadyPorts = List.of(Port.ACTIVE, X, N);
        return Routine.compile(program, target);
    }

    private static void runBatch(Routine routine, RegisterFile registers, long series, int lanes, int n, int moving) {
        Arrays.setAll(registers.ints(X), lane -> lane);
        Arrays.fill(registers.ints(MOVING), moving);
        registers.set(N, n);
        registers.activate(lanes);
        routine.runInSeries(registers, series);
        for (int x = 0; x < lanes; x++) {
            int expected = (x < 20 ? chain(x * n) : 0) + (moving < x ? chain(x + 1) + moving : 0) + n * n;
            for (int i = 0; i < (moving & 3); i++) {
                expected += i ^ x * 7;
            }
            assertEquals(expected, registers.ints(routine.outputs().getFirst())[x]);
        }
    }

    @Test
    void allSteadyWorkMovesToThePrologue() {
        Program program = routine(KERNELS).program();
        assertEquals(program.firstBatch(), ((Guard) program.body.getFirst()).mask);
        assertTrue(all(Op.MUL, program.body.subList(1, program.body.size())).isEmpty());
    }

    @Test
    void laterBatchesFindTheValuesUnlessTheSeriesOrItsRegistersHaveChanged() {
        for (JitTarget target : List.of(KERNELS, FUSED)) {
            Routine routine = routine(target);
            RegisterFile registers = new RegisterFile();
            runBatch(routine, registers, 1, 16, 5, 100);
            runBatch(routine, registers, 1, 16, 5, 3);
            runBatch(routine, registers, 1, 40, 5, 2);
            runBatch(routine, registers, 1, 24, 5, 7);
            runBatch(routine, registers, 2, 24, 6, 7);
            Routine.compile(program(b -> sum(b, b.input(X), i -> chain(b, b.add(i, b.input(X))))), target)
                    .run(registers);
            runBatch(routine, registers, 2, 24, 6, 1);
        }
    }

    @Test
    void aSteadyMaskLeavesOutTheLanesThatAShorterBatchLacks() {
        long counter = Native.allocate(4);
        Program program = program(b -> {
            Memory memory = new Memory(Space.GLOBAL, b.i64(counter), b.i32(4));
            return when(b, b.lt(b.input(X), b.i32(20)), () -> b.atomic(Atomic.ADD, memory, b.i32(0), b.i32(1)));
        });
        program.steadyPorts = List.of(Port.ACTIVE, X);
        Routine routine = Routine.compile(program, KERNELS);
        RegisterFile registers = new RegisterFile();
        Arrays.setAll(registers.ints(X), lane -> lane);
        for (int lanes : new int[] {32, 16, 12, 12, 4, 32}) {
            Native.putInt(counter, 0);
            registers.activate(lanes);
            routine.runInSeries(registers, 1);
            assertEquals(Math.min(lanes, 20), Native.getInt(counter));
        }
        Native.free(counter);
    }
}
