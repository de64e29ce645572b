package org.bromo.pipeline.passes;

import static org.bromo.pipeline.passes.Programs.*;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.util.List;
import java.util.function.Function;
import org.bromo.pipeline.ir.Builder;
import org.bromo.pipeline.ir.Guard;
import org.bromo.pipeline.ir.Loop;
import org.bromo.pipeline.ir.Port;
import org.bromo.pipeline.ir.Program;
import org.bromo.pipeline.ir.Type;
import org.bromo.pipeline.ir.Value;
import org.bromo.pipeline.ir.Variable;
import org.junit.jupiter.api.Test;

class UniformityTest {
    private static Loop loop(Function<Builder, Value> body) {
        return nodes(Loop.class, optimised(body).body).getFirst();
    }

    @Test
    void aCounterIsUniformAndWhatItAddsToALaneIsNot() {
        Loop loop = loop(b -> sum(b, b.input(N), i -> b.mul(i, b.input(X))));
        assertEquals(
                List.of(false, true), loop.phis.stream().map(phi -> phi.varying).toList());
    }

    @Test
    void aVariableIsVaryingIfALaneReachesItOnlyInALaterIteration() {
        Function<Builder, Value> shifting = b -> {
            Variable first = b.variable(b.i32(0));
            Variable second = b.variable(b.i32(0));
            return sum(b, b.input(N), _ -> {
                Value oldest = b.get(second);
                b.set(second, b.get(first));
                b.set(first, b.input(X));
                return oldest;
            });
        };
        check(shifting, lane -> 3 * lane);
    }

    @Test
    void aLoopThatAllLanesLeaveTogetherHasNoMask() {
        Program program = optimised(b -> sum(b, b.input(N), i -> b.mul(i, b.input(X))));
        assertFalse(nodes(Loop.class, program.body).getFirst().mask.current().varying);
        assertFalse(program.inputs().contains(Port.ACTIVE));
        assertTrue(program.instructions().stream().noneMatch(value -> value.type == Type.BOOL && value.varying));
    }

    @Test
    void aLoopWithoutDivergenceHasNoMaskInsideADivergentBranchEither() {
        Program program = optimised(b -> when(b, b.lt(b.input(X), b.i32(9)), () -> sum(b, b.input(N), i -> i)));
        Guard branch = nodes(Guard.class, program.body).getFirst();
        assertTrue(branch.mask.current().varying);
        assertTrue(Program.instructions(branch.body).stream().noneMatch(value -> value.varying));
    }

    @Test
    void aLoopThatLanesLeaveAtDifferentTimesHasAMask() {
        assertTrue(loop(b -> sum(b, b.input(X), i -> i)).mask.current().varying);
    }

    @Test
    void aUniformValueIsVaryingOnceItHasLeftADivergentLoop() {
        check(b -> sum(b, b.input(X), i -> i), lane -> lane * (lane - 1) / 2);
    }
}
