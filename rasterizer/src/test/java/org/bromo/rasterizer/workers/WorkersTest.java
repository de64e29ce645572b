package org.bromo.rasterizer.workers;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertSame;
import static org.junit.jupiter.api.Assertions.assertThrows;

import java.util.concurrent.atomic.AtomicIntegerArray;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class WorkersTest {
    @Test
    void jobsFromSeveralThreadsEachRunEveryIndexOnce() {
        IntStream.range(0, 400).parallel().forEach(count -> {
            AtomicIntegerArray runs = new AtomicIntegerArray(count);
            Workers.forEach(count, (registers, index) -> runs.incrementAndGet(index));
            for (int index = 0; index < count; index++) {
                assertEquals(1, runs.get(index));
            }
        });
    }

    @Test
    void aFaultOnAnyWorkerReachesTheCallerAndTheWorkersGoOn() {
        for (int faulty = 0; faulty < 64; faulty++) {
            int at = faulty;
            StackOverflowError fault = new StackOverflowError();
            Workers.Task task = (registers, index) -> {
                if (index == at) {
                    throw fault;
                }
            };
            assertSame(fault, assertThrows(StackOverflowError.class, () -> Workers.forEach(64, task)));
        }
    }
}
