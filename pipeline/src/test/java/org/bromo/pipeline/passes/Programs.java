package org.bromo.pipeline.passes;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;

import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.util.Arrays;
import java.util.List;
import java.util.function.Function;
import java.util.function.IntUnaryOperator;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.bromo.pipeline.host.Settings.Jit;
import org.bromo.pipeline.ir.Builder;
import org.bromo.pipeline.ir.Label;
import org.bromo.pipeline.ir.Memory;
import org.bromo.pipeline.ir.Node;
import org.bromo.pipeline.ir.Op;
import org.bromo.pipeline.ir.Port;
import org.bromo.pipeline.ir.Program;
import org.bromo.pipeline.ir.Space;
import org.bromo.pipeline.ir.Type;
import org.bromo.pipeline.ir.Value;
import org.bromo.pipeline.ir.Variable;
import org.bromo.pipeline.jit.Routine;
import org.bromo.pipeline.runtime.JitTarget;
import org.bromo.pipeline.runtime.RegisterFile;
import org.bromo.pipeline.schedule.RegisterCounts;

/** Builds, inspects and runs small programs that give each lane one integer. */
public final class Programs {
    public static final int LANES = 40;

    /** The lane's index. */
    public static final Port X = Port.varying("x", Type.I32, 1);

    /** A uniform input that holds 5. */
    public static final Port N = Port.uniform("n", Type.I32, 0);

    /** The address of 64 words, of which word {@code i} holds {@code 100 + i}. */
    public static final Port BUFFER = Port.uniform("buffer", Type.I64, 1);

    public static final JitTarget KERNELS = new JitTarget(Jit.KERNELS, 128);
    public static final JitTarget FUSED = new JitTarget(Jit.FUSED, 128);

    private static final Port OUT = Port.varying("out", Type.I32, 2);
    private static final int WORDS = 64;

    private Programs() {}

    public static Program program(Function<Builder, Value> body) {
        Builder b = new Builder("test");
        b.output(OUT, body.apply(b));
        return b.finish();
    }

    public static Program optimised(Function<Builder, Value> body) {
        Program program = program(body);
        Optimizer.optimize(program);
        return program;
    }

    public static Memory buffer(Builder b, Space space) {
        return new Memory(space, b.input(BUFFER), b.i32(4 * WORDS));
    }

    /** The offset of the lane's word. */
    public static Value own(Builder b) {
        return b.shl(b.input(X), 2);
    }

    /** Adds up what a loop's body gives for each value of its counter. */
    public static Value sum(Builder b, Value count, Function<Value, Value> body) {
        Variable sum = b.variable(b.i32(0));
        Variable i = b.variable(b.i32(0));
        Label done = b.beginBlock();
        b.beginLoop();
        b.exitIf(b.ge(b.get(i), count), done);
        Value term = body.apply(b.get(i));
        b.set(sum, b.add(b.get(sum), term));
        b.set(i, b.add(b.get(i), 1));
        b.endLoop();
        b.endBlock(done);
        return b.get(sum);
    }

    /** What a branch gives, and zero in the other lanes. */
    public static Value when(Builder b, Value condition, Supplier<Value> body) {
        Variable result = b.variable(b.i32(0));
        b.beginIf(condition);
        b.set(result, body.get());
        b.endIf();
        return b.get(result);
    }

    public static List<Value> all(Op op, List<Node> region) {
        return Program.instructions(region).stream().filter(v -> v.op == op).toList();
    }

    /** Returns the nodes of one kind that stand in the region itself. */
    public static <T extends Node> List<T> nodes(Class<T> kind, List<Node> region) {
        return region.stream().filter(kind::isInstance).map(kind::cast).toList();
    }

    /** Runs one batch in a register file whose registers start as all ones. */
    public static int[] run(Routine routine) {
        try (Arena arena = Arena.ofConfined()) {
            MemorySegment words = arena.allocateFrom(
                    ValueLayout.JAVA_INT, IntStream.range(100, 100 + WORDS).toArray());
            RegisterFile registers = new RegisterFile();
            registers.reserve(new RegisterCounts(16, 0, 0, 0, 16, 1));
            Arrays.stream(registers.ints, Port.LIMIT, Port.LIMIT + 16).forEach(register -> Arrays.fill(register, -1));
            Arrays.fill(registers.uniforms, -1);
            Arrays.setAll(registers.ints(X), lane -> lane);
            registers.set(N, 5);
            registers.set(BUFFER, words.address());
            registers.activate(LANES);
            routine.run(registers);
            return Arrays.copyOf(registers.ints(OUT), LANES);
        }
    }

    public static void check(Function<Builder, Value> body, JitTarget target, IntUnaryOperator expected) {
        assertArrayEquals(
                IntStream.range(0, LANES).map(expected).toArray(),
                run(Routine.compile(program(body), target)),
                target.toString());
    }

    public static void check(Function<Builder, Value> body, IntUnaryOperator expected) {
        check(body, KERNELS, expected);
        check(body, FUSED, expected);
    }
}
