package org.bromo.benchmarks;

import java.time.Duration;
import java.time.Instant;
import java.util.concurrent.TimeUnit;
import org.bromo.pipeline.host.Settings;
import org.bromo.pipeline.jit.Routine;
import org.bromo.pipeline.runtime.RegisterFile;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.Measurement;
import org.openjdk.jmh.annotations.OutputTimeUnit;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.Warmup;

/** Measures one batch of a shader on one thread, as kernel calls and as fused loops. */
@OutputTimeUnit(TimeUnit.MICROSECONDS)
@Warmup(iterations = 3, time = 1)
@Measurement(iterations = 5, time = 1)
public class Throughput extends TerrainShader {
    private static final Duration PATIENCE = Duration.ofMinutes(2);

    @Param({"kernels", "fused"})
    public String form = "kernels";

    @SuppressWarnings("NullAway.Init")
    private Routine routine;

    /** Reaches the fused form as the driver does: by running until each loop has been warmed and swapped in. */
    @Setup
    public void warm() {
        boolean fused = form.equals("fused");
        routine = compile(fused ? Settings.Jit.AUTO : Settings.Jit.KERNELS);
        Instant deadline = Instant.now().plus(PATIENCE);
        while (fused && !routine.isFused()) {
            if (Instant.now().isAfter(deadline)) {
                throw new IllegalStateException("the shader was not fused within " + PATIENCE);
            }
            routine.run(registers);
        }
    }

    @Benchmark
    public RegisterFile batch() {
        routine.run(registers);
        return registers;
    }
}
