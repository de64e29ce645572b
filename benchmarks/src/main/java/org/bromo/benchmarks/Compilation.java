package org.bromo.benchmarks;

import java.util.concurrent.TimeUnit;
import org.bromo.pipeline.host.Settings;
import org.bromo.pipeline.jit.Routine;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.Measurement;
import org.openjdk.jmh.annotations.OutputTimeUnit;
import org.openjdk.jmh.annotations.Warmup;

/** Measures what a new shader costs in a JVM whose compiler and kernels are warm. */
@OutputTimeUnit(TimeUnit.MILLISECONDS)
@Warmup(iterations = 8, time = 1)
@Measurement(iterations = 5, time = 1)
public class Compilation extends TerrainShader {
    /** Measures the work of creating a pipeline: parsing, analysis, lowering and the passes. */
    @Benchmark
    public Routine toIr() {
        return compile(Settings.Jit.KERNELS);
    }

    /** Measures the work until the first pixels, which adds scheduling, emission, class loading and one batch. */
    @Benchmark
    public Routine toFirstBatch() {
        Routine routine = toIr();
        routine.run(registers);
        return routine;
    }
}
