package org.bromo.pipeline.passes;

import static org.bromo.pipeline.passes.Programs.*;
import static org.junit.jupiter.api.Assertions.assertEquals;

import java.util.List;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import org.bromo.pipeline.ir.Builder;
import org.bromo.pipeline.ir.Op;
import org.bromo.pipeline.ir.Program;
import org.bromo.pipeline.ir.Space;
import org.bromo.pipeline.ir.Type;
import org.bromo.pipeline.ir.Value;
import org.bromo.pipeline.ir.Variable;
import org.junit.jupiter.api.Test;

class FloatMovesTest {
    private static final int CANONICAL = 0x7fc00000;
    private static final int ODD_NAN = 0xff800100;

    /** Applies an operation to the float that an integer holds, as Mesa's shaders do. */
    private static Value onBits(Builder b, Value bits, UnaryOperator<Value> operation) {
        return b.bits(operation.apply(b.fromBits(bits)));
    }

    private static Value laneBits(Builder b) {
        return b.bits(b.convert(Type.F32, b.input(X)));
    }

    private static Value doubledInALoop(Builder b, Value first, Value count) {
        Variable bits = b.variable(first);
        sum(b, count, i -> {
            b.set(bits, onBits(b, b.get(bits), x -> b.mul(x, 2)));
            return i;
        });
        return b.get(bits);
    }

    private static void assertOnlyFloats(Function<Builder, Value> body) {
        Program program = optimised(body);
        assertEquals(List.of(), all(Op.BITCAST, program.body), program::toString);
        assertEquals(List.of(), all(Op.EQ, program.body), program::toString);
    }

    @Test
    void castsBetweenOperationsDisappear() {
        Function<Builder, Value> body = b ->
                b.convert(Type.I32, b.fromBits(onBits(b, onBits(b, laneBits(b), x -> b.mul(x, 3)), x -> b.add(x, 1))));
        assertOnlyFloats(body);
        check(body, lane -> 3 * lane + 1);
    }

    @Test
    void aVariableOfADivergentLoopBecomesAFloat() {
        Function<Builder, Value> body =
                b -> b.convert(Type.I32, b.fromBits(doubledInALoop(b, laneBits(b), b.and(b.input(X), 3))));
        assertOnlyFloats(body);
        check(body, lane -> lane << (lane & 3));
    }

    @Test
    void aVariableOfAUniformLoopBecomesAFloat() {
        Function<Builder, Value> body =
                b -> b.convert(Type.I32, b.fromBits(doubledInALoop(b, laneBits(b), b.input(N))));
        assertOnlyFloats(body);
        check(body, lane -> lane << 5);
    }

    @Test
    void aProductStillRoundsBeforeItsSum() {
        float factor = 1 + 0x1p-20f;
        check(
                b -> onBits(b, onBits(b, laneBits(b), x -> b.mul(x, b.f32(factor / 3))), x -> b.add(x, b.f32(-5))),
                lane -> Float.floatToRawIntBits(lane * (factor / 3) - 5));
    }

    @Test
    void aNanThatIsOnlyCarriedKeepsItsBitsBesideComputedOnes() {
        check(
                b -> doubledInALoop(b, b.or(b.input(X), b.i32(ODD_NAN)), b.and(b.input(X), 1)),
                lane -> lane % 2 == 0 ? ODD_NAN | lane : CANONICAL);
    }

    @Test
    void aComputedNanIsStillCanonicalWhereItIsStored() {
        check(
                b -> {
                    Value computed = onBits(b, b.or(b.input(X), b.i32(ODD_NAN)), b::sqrt);
                    b.store(buffer(b, Space.GLOBAL), own(b), b.neg(b.fromBits(computed)));
                    return b.load(Type.I32, buffer(b, Space.GLOBAL), own(b));
                },
                _ -> CANONICAL | Integer.MIN_VALUE);
    }
}
