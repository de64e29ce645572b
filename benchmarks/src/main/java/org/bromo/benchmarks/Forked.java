package org.bromo.benchmarks;

import org.openjdk.jmh.annotations.BenchmarkMode;
import org.openjdk.jmh.annotations.Fork;
import org.openjdk.jmh.annotations.Mode;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.State;

/** Each benchmark runs in one fork, which inherits the flags of {@code jvm.options} from {@code bromo jmh}. */
@State(Scope.Thread)
@BenchmarkMode(Mode.AverageTime)
@Fork(1)
public abstract class Forked {
    protected Forked() {}
}
