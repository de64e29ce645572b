package org.bromo.pipeline.jit;

import static org.junit.jupiter.api.Assertions.assertEquals;

import java.util.List;
import java.util.function.Function;
import org.bromo.pipeline.host.Settings;
import org.bromo.pipeline.ir.Builder;
import org.bromo.pipeline.ir.Label;
import org.bromo.pipeline.ir.Memory;
import org.bromo.pipeline.ir.Port;
import org.bromo.pipeline.ir.Space;
import org.bromo.pipeline.ir.Type;
import org.bromo.pipeline.ir.Value;
import org.bromo.pipeline.ir.Variable;
import org.bromo.pipeline.jdk.Native;
import org.bromo.pipeline.runtime.JitTarget;
import org.bromo.pipeline.runtime.RegisterFile;
import org.junit.jupiter.api.Test;

class RoutineTest {
    private static final Port X = Port.varying("x", Type.I32, 1);
    private static final Port F = Port.varying("f", Type.F32, 1);
    private static final Port OUT = Port.varying("out", Type.I32, 2);
    private static final Port N = Port.uniform("n", Type.I32, 0);
    private static final Port BUFFER = Port.uniform("buffer", Type.I64, 1);
    private static final int LANES = 203;

    private static final List<JitTarget> TARGETS = List.of(
            new JitTarget(Settings.Jit.KERNELS, 0),
            new JitTarget(Settings.Jit.FUSED, 128),
            new JitTarget(Settings.Jit.FUSED, 256),
            new JitTarget(Settings.Jit.FUSED, 512));

    private static Routine compile(Function<Builder, Value> body, JitTarget target) {
        Builder b = new Builder("test");
        b.output(OUT, body.apply(b));
        return Routine.compile(b.finish(), target);
    }

    private static RegisterFile registerFile() {
        RegisterFile registers = new RegisterFile();
        for (int lane = 0; lane < LANES; lane++) {
            registers.ints(X)[lane] = lane;
            registers.floats(F)[lane] = lane;
        }
        registers.set(N, 5);
        registers.activate(LANES);
        return registers;
    }

    private static void check(Function<Builder, Value> body, java.util.function.IntUnaryOperator expected) {
        for (JitTarget target : TARGETS) {
            RegisterFile registers = registerFile();
            Routine routine = compile(body, target);
            routine.run(registers);
            for (int lane = 0; lane < LANES; lane++) {
                assertEquals(expected.applyAsInt(lane), registers.ints(OUT)[lane], target + " lane " + lane);
            }
        }
    }

    private static Value collatzSteps(Builder b) {
        Variable n = b.variable(b.add(b.input(X), 1));
        Variable steps = b.variable(b.i32(0));
        Label done = b.beginBlock();
        b.beginLoop();
        b.exitIf(b.eq(b.get(n), b.i32(1)), done);
        b.beginIf(b.eq(b.and(b.get(n), 1), b.i32(0)));
        b.set(n, b.shr(b.get(n), 1));
        b.beginElse();
        b.set(n, b.add(b.mul(b.get(n), 3), 1));
        b.endIf();
        b.set(steps, b.add(b.get(steps), 1));
        b.endLoop();
        b.endBlock(done);
        return b.get(steps);
    }

    private static int collatzSteps(int lane) {
        int steps = 0;
        for (int n = lane + 1; n != 1; n = n % 2 == 0 ? n / 2 : 3 * n + 1) {
            steps++;
        }
        return steps;
    }

    @Test
    void routinesThatDifferOnlyInConstantsEachKeepTheirOwn() {
        int[][] constants = {{3, 7, 2}, {5, 7, 2}, {3, 7, 2}, {5, 9, 2}, {11, 13, 4}};
        for (JitTarget target : TARGETS) {
            List<Routine> routines = new java.util.ArrayList<>();
            for (int[] k : constants) {
                routines.add(compile(b -> b.shr(b.add(b.mul(b.input(X), k[0]), k[1]), k[2]), target));
                for (int i = 0; i < routines.size(); i++) {
                    RegisterFile registers = registerFile();
                    routines.get(i).run(registers);
                    int[] own = constants[i];
                    assertEquals((100 * own[0] + own[1]) >> own[2], registers.ints(OUT)[100]);
                }
            }
        }
    }

    @Test
    void lanesLeaveADivergentLoopWithTheirOwnValues() {
        check(RoutineTest::collatzSteps, RoutineTest::collatzSteps);
    }

    @Test
    void variablesThatSwapInALoopKeepBothValues() {
        check(
                b -> {
                    Variable first = b.variable(b.input(X));
                    Variable second = b.variable(b.i32(1000));
                    Variable i = b.variable(b.i32(0));
                    Label done = b.beginBlock();
                    b.beginLoop();
                    b.exitIf(b.ge(b.get(i), b.input(N)), done);
                    Value old = b.get(first);
                    b.set(first, b.get(second));
                    b.set(second, old);
                    b.set(i, b.add(b.get(i), 1));
                    b.endLoop();
                    b.endBlock(done);
                    return b.sub(b.get(first), b.get(second));
                },
                lane -> 1000 - lane);
    }

    @Test
    void aQuadSwizzleReadsWithinTheQuad() {
        check(b -> b.convert(Type.I32, b.quadSwizzle(b.input(F), 0, 0, 2, 2)), lane -> lane & ~1);
    }

    @Test
    void divisionByZeroGivesAllOnes() {
        check(b -> b.div(b.i32(100), b.and(b.input(X), 3)), lane -> lane % 4 == 0 ? -1 : 100 / (lane % 4));
    }

    @Test
    void aComputedNanHasOnePatternAndAMovedOneKeepsItsOwn() {
        check(
                b -> {
                    Value computed = b.sqrt(b.sub(b.f32(-1), b.input(F)));
                    Value moved = b.fromBits(b.or(b.input(X), b.i32(0xffc00000)));
                    return b.bits(b.select(b.lt(b.input(X), b.i32(100)), computed, moved));
                },
                lane -> lane < 100 ? 0x7fc00000 : 0xffc00000 | lane);
    }

    @Test
    void accessesOutsideTheirRangeReadZeroAndWriteNothing() {
        long memory = Native.allocate(4 * LANES);
        try {
            for (JitTarget target : TARGETS) {
                Native.fill(memory, 4 * LANES, (byte) 1);
                RegisterFile registers = registerFile();
                registers.set(BUFFER, memory + 40);
                compile(
                                b -> {
                                    Memory range = new Memory(Space.GLOBAL, b.input(BUFFER), b.i32(42));
                                    Value offset = b.shl(b.add(b.input(X), -10), 2);
                                    b.store(range, offset, b.input(X));
                                    return b.load(Type.I32, range, offset);
                                },
                                target)
                        .run(registers);
                for (int lane = 0; lane < LANES; lane++) {
                    boolean inside = lane >= 10 && lane < 20;
                    assertEquals(inside ? lane : 0, registers.ints(OUT)[lane]);
                    assertEquals(inside ? lane : 0x01010101, Native.getInt(memory + 4L * lane));
                }
            }
        } finally {
            Native.free(memory);
        }
    }

    @Test
    void aProgramTooLargeForOneClassIsSplit() {
        int rounds = 12_000;
        Routine routine = compile(
                b -> {
                    Value value = b.input(X);
                    Value uniform = b.input(N);
                    for (int i = 0; i < rounds; i++) {
                        uniform = b.xor(b.mul(uniform, 5), b.i32(100_000 + i));
                        value = b.add(b.mul(value, 3), uniform);
                    }
                    return value;
                },
                TARGETS.getFirst());
        RegisterFile registers = registerFile();
        routine.run(registers);
        int expected = 7;
        for (int i = 0, uniform = 5; i < rounds; i++) {
            uniform = uniform * 5 ^ (100_000 + i);
            expected = expected * 3 + uniform;
        }
        assertEquals(expected, registers.ints(OUT)[7]);
    }

    @Test
    @org.junit.jupiter.api.Timeout(300)
    void aHotRoutineIsPromotedAndThenAllocatesNothing() {
        Routine routine = compile(
                b -> b.add(
                        collatzSteps(b), b.convert(Type.I32, b.max(b.quadSwizzle(b.input(F), 0, 0, 0, 0), b.f32(9)))),
                new JitTarget(Settings.Jit.AUTO, 0));
        RegisterFile registers = registerFile();
        while (!routine.isFused() && !Thread.interrupted()) {
            routine.run(registers);
        }
        var threads = (com.sun.management.ThreadMXBean) java.lang.management.ManagementFactory.getThreadMXBean();
        routine.run(registers);
        long before = threads.getCurrentThreadAllocatedBytes();
        routine.run(registers);
        assertEquals(0, threads.getCurrentThreadAllocatedBytes() - before);
        assertEquals(collatzSteps(26) + 24, registers.ints(OUT)[26]);
    }
}
