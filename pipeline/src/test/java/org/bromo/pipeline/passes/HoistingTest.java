package org.bromo.pipeline.passes;

import static org.bromo.pipeline.passes.Programs.*;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.util.List;
import java.util.function.Consumer;
import java.util.function.Function;
import org.bromo.pipeline.ir.Builder;
import org.bromo.pipeline.ir.Op;
import org.bromo.pipeline.ir.Program;
import org.bromo.pipeline.ir.Space;
import org.bromo.pipeline.ir.Type;
import org.bromo.pipeline.ir.Value;
import org.junit.jupiter.api.Test;

class HoistingTest {
    private static int readsInFiveIterations(Space space, Consumer<Builder> rest) {
        CountedRead read = new CountedRead(space);
        Function<Builder, Value> body = b -> sum(b, b.input(N), _ -> {
            Value texel = read.at(b, b.add(b.input(X), 1));
            rest.accept(b);
            return texel;
        });
        return read.lanesThatRead(body, lane -> 15 * (lane + 1)) / LANES;
    }

    @Test
    void aReadThatNoIterationChangesRunsOnce() {
        assertEquals(1, readsInFiveIterations(Space.GLOBAL, _ -> {}));
    }

    @Test
    void aReadStaysInALoopThatMayWriteItsMemory() {
        Consumer<Builder> store = b -> b.store(buffer(b, Space.GLOBAL), own(b), b.i32(1));
        assertEquals(5, readsInFiveIterations(Space.GLOBAL, store));
        assertEquals(1, readsInFiveIterations(Space.CONSTANT, store));
    }

    @Test
    void aReadOfWritableMemoryStaysInALoopWithABarrier() {
        assertEquals(5, readsInFiveIterations(Space.GLOBAL, b -> b.barrier(false)));
    }

    @Test
    void aReadThatDependsOnTheCounterStays() {
        CountedRead read = new CountedRead(Space.CONSTANT);
        assertEquals(5 * LANES, read.lanesThatRead(b -> sum(b, b.input(N), i -> read.at(b, i)), _ -> 30));
    }

    @Test
    void aReadStaysInALoopWhoseLanesChange() {
        CountedRead read = new CountedRead(Space.CONSTANT);
        Function<Builder, Value> body = b -> sum(b, b.input(X), _ -> read.at(b, b.i32(1)));
        assertEquals(LANES * (LANES - 1) / 2, read.lanesThatRead(body, lane -> 3 * lane));
    }

    @Test
    void aBallotSeesTheLanesOfEachIteration() {
        check(
                b -> sum(b, b.and(b.input(X), 3), _ -> b.convert(Type.I32, b.ballot(b.bool(true), 4))),
                lane -> List.of(0, 0b1110, 0b1110 + 0b1100, 0b1110 + 0b1100 + 0b1000)
                        .get(lane % 4));
    }

    @Test
    void arithmeticLeavesAllTheLoopsThatDoNotChangeIt() {
        Program program = optimised(b -> sum(b, b.input(X), _ -> sum(b, b.input(N), _ -> b.bitCount(b.input(X)))));
        assertTrue(program.body.contains(all(Op.BIT_COUNT, program.body).getFirst()));
    }
}
