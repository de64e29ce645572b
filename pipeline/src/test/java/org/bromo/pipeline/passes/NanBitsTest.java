package org.bromo.pipeline.passes;

import static org.bromo.pipeline.passes.Programs.*;
import static org.junit.jupiter.api.Assertions.assertEquals;

import java.util.List;
import org.bromo.pipeline.ir.Builder;
import org.bromo.pipeline.ir.Op;
import org.bromo.pipeline.ir.Program;
import org.bromo.pipeline.ir.Space;
import org.bromo.pipeline.ir.Type;
import org.bromo.pipeline.ir.Value;
import org.bromo.pipeline.ir.Variable;
import org.junit.jupiter.api.Test;

class NanBitsTest {
    private static final int CANONICAL = 0x7fc00000;

    /** A NaN that is negative and signalling, so that any arithmetic would change it. */
    private static final int ODD = 0xff800100;

    private static Value moved(Builder b) {
        return b.fromBits(b.or(b.input(X), b.i32(ODD)));
    }

    @Test
    void aNanThatPassesThroughArithmeticBecomesCanonical() {
        check(b -> b.bits(b.add(moved(b), 1)), _ -> CANONICAL);
    }

    @Test
    void aWideNanBecomesCanonicalToo() {
        check(b -> b.convert(Type.I32, b.shr(b.bits(b.convert(Type.F64, moved(b))), 32)), _ -> 0x7ff80000);
    }

    @Test
    void negationChangesOnlyTheSignOfAMovedNan() {
        check(b -> b.bits(b.neg(moved(b))), lane -> (ODD | lane) & Integer.MAX_VALUE);
    }

    @Test
    void aStoredNanIsCanonical() {
        check(
                b -> {
                    b.store(buffer(b, Space.GLOBAL), own(b), b.sqrt(moved(b)));
                    return b.load(Type.I32, buffer(b, Space.GLOBAL), own(b));
                },
                _ -> CANONICAL);
    }

    @Test
    void aLoopsVariableKeepsItsNanUntilAnIterationComputesOne() {
        check(
                b -> {
                    Variable value = b.variable(moved(b));
                    sum(b, b.and(b.input(X), 1), i -> {
                        b.set(value, b.mul(b.get(value), 3));
                        return i;
                    });
                    return b.bits(b.get(value));
                },
                lane -> lane % 2 == 0 ? ODD | lane : CANONICAL);
    }

    @Test
    void whatCannotBeAComputedNanCostsNothing() {
        Program program = optimised(b -> b.xor(b.bits(b.abs(moved(b))), b.bits(b.convert(Type.F32, b.input(X)))));
        assertEquals(List.of(), all(Op.SELECT, program.body));
    }
}
