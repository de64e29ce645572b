package org.bromo.pipeline.passes;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.util.List;
import java.util.Random;
import java.util.function.Function;
import org.bromo.pipeline.ir.Builder;
import org.bromo.pipeline.ir.Op;
import org.bromo.pipeline.ir.Port;
import org.bromo.pipeline.ir.Type;
import org.bromo.pipeline.ir.Value;
import org.bromo.pipeline.jit.Routine;
import org.bromo.pipeline.runtime.RegisterFile;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class UniformDivisionTest {
    private static final Port X = Port.varying("x", Type.I32, 1);
    private static final List<Op> OPERATIONS = List.of(Op.DIV, Op.REM, Op.UDIV, Op.UREM);
    private static final Port DIVISOR = Port.uniform("divisor", Type.I32, 1);
    private static final Routine BY_PORT = dividing(b -> b.input(DIVISOR));

    private static Port result(int index) {
        return Port.varying("result", Type.I32, 2 + index);
    }

    private static Routine dividing(Function<Builder, Value> divisor) {
        Builder b = new Builder("division");
        for (int i = 0; i < 4; i++) {
            b.output(result(i), b.emit(OPERATIONS.get(i), Type.I32, b.input(X), divisor.apply(b)));
        }
        Routine routine = Routine.compile(b.finish());
        assertTrue(routine.program().instructions().stream()
                .noneMatch(value -> value.varying && OPERATIONS.contains(value.op)));
        return routine;
    }

    @ParameterizedTest
    @ValueSource(
            ints = {
                1,
                2,
                3,
                7,
                10,
                255,
                256,
                641,
                65_537,
                1_000_000_007,
                Integer.MAX_VALUE,
                Integer.MIN_VALUE,
                Integer.MIN_VALUE + 1,
                -7,
                -1
            })
    void multiplicationsGiveExactQuotientsAndRemainders(int divisor) {
        for (Routine routine : List.of(dividing(b -> b.i32(divisor)), BY_PORT)) {
            RegisterFile registers = new RegisterFile();
            Random random = new Random(divisor);
            int[] x = registers.ints(X);
            int[] edges = {0, -1, Integer.MIN_VALUE, Integer.MAX_VALUE, Integer.divideUnsigned(-1, divisor) * divisor};
            for (int lane = 0; lane < RegisterFile.MAX_LANES; lane++) {
                int near = lane < 15 ? edges[lane / 3] : random.nextInt() / divisor * divisor;
                x[lane] = near + lane % 3 - 1;
            }
            registers.set(DIVISOR, divisor);
            registers.activate(RegisterFile.MAX_LANES);
            routine.run(registers);
            for (int lane = 0; lane < RegisterFile.MAX_LANES; lane++) {
                assertEquals(x[lane] / divisor, registers.ints(result(0))[lane]);
                assertEquals(x[lane] % divisor, registers.ints(result(1))[lane]);
                assertEquals(Integer.divideUnsigned(x[lane], divisor), registers.ints(result(2))[lane]);
                assertEquals(
                        Integer.remainderUnsigned(x[lane], divisor), registers.ints(result(3))[lane]);
            }
        }
    }

    @Test
    void aDivisorThatSomeLanesReplaceWithOneIsStillAMultiplication() {
        Function<Builder, Value> body = b -> {
            Value x = b.input(Programs.X);
            Value divisor = b.select(b.eq(x, b.i32(12)), b.i32(1), b.input(Programs.N));
            return b.add(b.mul(b.div(x, divisor), 100), b.rem(x, divisor));
        };
        assertTrue(Programs.all(Op.DIV, Programs.optimised(body).body).isEmpty());
        Programs.check(body, x -> x == 12 ? 1200 : x / 5 * 100 + x % 5);
    }

    @Test
    void dividingByZeroGivesAllOnes() {
        RegisterFile registers = new RegisterFile();
        registers.ints(X)[0] = -12;
        registers.set(DIVISOR, 0);
        registers.activate(8);
        BY_PORT.run(registers);
        for (int i = 0; i < 4; i++) {
            assertEquals(-1, registers.ints(result(i))[0]);
        }
    }
}
