package org.bromo.pipeline.jit;

import static org.bromo.pipeline.passes.Programs.FUSED;
import static org.bromo.pipeline.passes.Programs.KERNELS;
import static org.bromo.pipeline.passes.Programs.N;
import static org.bromo.pipeline.passes.Programs.X;
import static org.bromo.pipeline.passes.Programs.check;
import static org.bromo.pipeline.passes.Programs.optimised;
import static org.bromo.pipeline.passes.Programs.program;
import static org.bromo.pipeline.passes.Programs.run;
import static org.bromo.pipeline.passes.Programs.sum;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertNotSame;
import static org.junit.jupiter.api.Assertions.assertSame;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.lang.classfile.ClassFile;
import java.lang.classfile.attribute.CodeAttribute;
import java.util.List;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.bromo.pipeline.ir.Builder;
import org.bromo.pipeline.ir.Type;
import org.bromo.pipeline.ir.Value;
import org.bromo.pipeline.ir.Variable;
import org.bromo.pipeline.runtime.RoutineCode;
import org.bromo.pipeline.schedule.Schedule;
import org.junit.jupiter.api.Test;

class GeneratedCodeTest {
    /** HotSpot compiles no longer method. */
    private static final int HUGE_BYTES = 8000;

    private static Function<Builder, Value> scaled(int factor, double share) {
        return b -> {
            Value real = b.mul(b.convert(Type.F32, b.mul(b.input(N), factor)), share);
            Value wide = b.mul(b.convert(Type.F64, real), 4 * share);
            return b.add(b.input(X), b.convert(Type.I32, wide));
        };
    }

    private static RoutineCode load(Function<Builder, Value> body) {
        return RoutineLinker.routine(new Schedule(optimised(body), 4), KERNELS);
    }

    @Test
    void routinesThatDifferOnlyInConstantsShareAClassAndKeepTheirOwnResults() {
        assertSame(load(scaled(3, 1.5)).getClass(), load(scaled(7, 2.5)).getClass());
        Routine first = Routine.compile(program(scaled(3, 1.5)), KERNELS);
        Routine second = Routine.compile(program(scaled(7, 2.5)), KERNELS);
        assertEquals(135, run(first)[0]);
        assertEquals(875, run(second)[0]);
        assertEquals(135, run(first)[0]);
    }

    @Test
    void routinesWithOtherOperationsDoNotShareAClass() {
        RoutineCode product = load(b -> b.add(b.input(X), b.mul(b.input(N), 3)));
        RoutineCode least = load(b -> b.add(b.input(X), b.min(b.input(N), b.i32(3))));
        assertNotSame(product.getClass(), least.getClass());
    }

    private static int longestMethod(Function<Builder, Value> body) {
        return Routine.compile(program(body), FUSED).classFiles().stream()
                .flatMap(file -> ClassFile.of().parse(file).methods().stream())
                .mapToInt(method -> ((CodeAttribute) method.code().orElseThrow()).codeLength())
                .max()
                .orElseThrow();
    }

    @Test
    void aLoopWithManyVariablesStaysShortEnoughToCompile() {
        Function<Builder, Value> body = b -> {
            List<Variable> ring = IntStream.range(0, 60)
                    .mapToObj(i -> b.variable(b.add(b.input(X), i)))
                    .toList();
            return sum(b, b.input(N), _ -> {
                List<Value> old = ring.stream().map(b::get).toList();
                for (int i = 0; i < ring.size(); i++) {
                    b.set(ring.get(i), b.add(old.get((i + 1) % ring.size()), 1));
                }
                return old.getFirst();
            });
        };
        assertTrue(longestMethod(body) < HUGE_BYTES);
        check(body, lane -> 5 * lane + 20);
    }

    @Test
    void arithmeticWithManyUniformOperandsStaysShortEnoughToCompile() {
        Function<Builder, Value> body = b -> {
            Value sum = b.convert(Type.F32, b.input(X));
            for (int i = 0; i < 60; i++) {
                sum = b.add(sum, b.convert(Type.F32, b.add(b.input(N), i)));
            }
            return b.convert(Type.I32, sum);
        };
        assertTrue(longestMethod(body) < HUGE_BYTES);
        check(body, lane -> lane + 300 + 59 * 30);
    }
}
