package org.bromo.benchmarks;

import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.bromo.pipeline.runtime.SharedVectorCode;

/**
 * As {@link LoopCheck}, for the vector code that is written by hand. The argument is how many seconds it may all take,
 * and the exit status is 1 if any is never promoted.
 */
public final class SharedCodeCheck {
    private static final List<String> OWNERS = List.of(
            "pipeline.runtime.Gather",
            "pipeline.runtime.LookUps",
            "pipeline.runtime.Scatter",
            "rasterizer.fragment.DepthStencilUnit",
            "rasterizer.fragment.FragmentBatch",
            "rasterizer.fragment.Interpolator",
            "rasterizer.fragment.TexelMover");

    private SharedCodeCheck() {}

    public static void main(String[] arguments) throws ClassNotFoundException, InterruptedException {
        long deadline = System.nanoTime()
                + Duration.ofSeconds(Long.parseLong(arguments[0])).toNanos();
        for (String owner : OWNERS) {
            Class.forName("org.bromo." + owner);
        }
        List<SharedVectorCode> waiting = new ArrayList<>(SharedVectorCode.all());
        while (!waiting.isEmpty() && System.nanoTime() - deadline < 0) {
            waiting.removeIf(code -> code.isReady(1 << 24));
            Thread.sleep(50);
        }
        waiting.forEach(code -> System.out.println(code.getClass().getName() + ": is not intrinsified"));
        System.exit(waiting.isEmpty() ? 0 : 1);
    }
}
