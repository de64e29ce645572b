package org.bromo.pipeline.passes;

import static org.bromo.pipeline.passes.Programs.*;
import static org.junit.jupiter.api.Assertions.assertEquals;

import java.util.function.Consumer;
import java.util.function.Function;
import org.bromo.pipeline.ir.Builder;
import org.bromo.pipeline.ir.Memory;
import org.bromo.pipeline.ir.Op;
import org.bromo.pipeline.ir.Program;
import org.bromo.pipeline.ir.Space;
import org.bromo.pipeline.ir.Type;
import org.bromo.pipeline.ir.Value;
import org.junit.jupiter.api.Test;

class ReadMergingTest {
    private static int readsAround(Space space, Consumer<Builder> between) {
        CountedRead read = new CountedRead(space);
        Function<Builder, Value> body = b -> {
            Value first = read.at(b, b.input(X));
            between.accept(b);
            return b.add(first, read.at(b, b.input(X)));
        };
        return read.lanesThatRead(body, lane -> 6 * lane) / LANES;
    }

    private static void store(Builder b, Space space) {
        b.store(buffer(b, space), own(b), b.i32(1));
    }

    @Test
    void aResultThatIndexesSeveralLoadsIsReadOnce() {
        CountedRead read = new CountedRead(Space.CONSTANT);
        Function<Builder, Value> body = b -> {
            Value element = b.mul(b.urem(read.at(b, b.input(X)), b.i32(16)), 8);
            Memory results = buffer(b, Space.GLOBAL);
            return b.add(b.load(Type.I32, results, element), b.load(Type.I32, results, b.add(element, 4)));
        };
        assertEquals(LANES, read.lanesThatRead(body, lane -> 201 + 3 * lane % 16 * 4));
    }

    @Test
    void equalReadsRunOnce() {
        assertEquals(1, readsAround(Space.GLOBAL, _ -> {}));
    }

    @Test
    void aStoreSeparatesOnlyReadsOfItsOwnSpace() {
        assertEquals(2, readsAround(Space.GLOBAL, b -> store(b, Space.GLOBAL)));
        assertEquals(1, readsAround(Space.GLOBAL, b -> store(b, Space.SHARED)));
        assertEquals(1, readsAround(Space.CONSTANT, b -> store(b, Space.GLOBAL)));
    }

    @Test
    void aStoreInABranchOrALoopSeparatesReadsToo() {
        Function<Builder, Value> storing = b -> {
            store(b, Space.GLOBAL);
            return b.i32(0);
        };
        assertEquals(2, readsAround(Space.GLOBAL, b -> when(b, b.lt(b.input(X), b.i32(3)), () -> storing.apply(b))));
        assertEquals(2, readsAround(Space.GLOBAL, b -> sum(b, b.input(N), _ -> storing.apply(b))));
    }

    @Test
    void aBarrierSeparatesReadsOfWritableMemory() {
        assertEquals(2, readsAround(Space.GLOBAL, b -> b.barrier(false)));
        assertEquals(1, readsAround(Space.CONSTANT, b -> b.barrier(false)));
    }

    @Test
    void aReadByFewerLanesDoesNotServeOneByMore() {
        CountedRead read = new CountedRead(Space.CONSTANT);
        Function<Builder, Value> body = b -> {
            Value first = when(b, b.lt(b.input(X), b.i32(3)), () -> read.at(b, b.input(X)));
            return b.add(first, read.at(b, b.input(X)));
        };
        assertEquals(3 + LANES, read.lanesThatRead(body, lane -> lane < 3 ? 6 * lane : 3 * lane));
    }

    @Test
    void equalLoadsAreMergedAndVolatileOnesAreNot() {
        Program program = optimised(b -> {
            Memory memory = buffer(b, Space.GLOBAL);
            Value plain = b.mul(b.load(Type.I32, memory, own(b)), b.load(Type.I32, memory, own(b)));
            Value first = b.loadVolatile(Type.I32, 4, memory, own(b));
            return b.add(plain, b.mul(first, b.loadVolatile(Type.I32, 4, memory, own(b))));
        });
        assertEquals(1, all(Op.LOAD, program.body).size());
        assertEquals(2, all(Op.LOAD_VOLATILE, program.body).size());
    }
}
