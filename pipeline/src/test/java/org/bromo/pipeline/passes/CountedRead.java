package org.bromo.pipeline.passes;

import static org.bromo.pipeline.passes.Programs.*;

import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.util.List;
import java.util.function.Function;
import java.util.function.IntUnaryOperator;
import org.bromo.pipeline.ir.Atomic;
import org.bromo.pipeline.ir.Builder;
import org.bromo.pipeline.ir.Callee;
import org.bromo.pipeline.ir.Memory;
import org.bromo.pipeline.ir.Port;
import org.bromo.pipeline.ir.Program;
import org.bromo.pipeline.ir.Space;
import org.bromo.pipeline.ir.Type;
import org.bromo.pipeline.ir.Value;

/** A callee that stands for an image read. It gives three times its argument, and counts the lanes that it runs. */
final class CountedRead implements Callee {
    private static final Port ARGUMENT = Port.varying("argument", Type.I32, 1);
    private static final Port RESULT = Port.varying("result", Type.I32, 2);

    private final MemorySegment counter = Arena.ofAuto().allocate(ValueLayout.JAVA_INT);
    private final Space space;

    CountedRead(Space space) {
        this.space = space;
    }

    /** Runs a program that uses this callee, checks its results, and returns how many lanes really called. */
    int lanesThatRead(Function<Builder, Value> body, IntUnaryOperator expected) {
        check(body, KERNELS, expected);
        return counter.get(ValueLayout.JAVA_INT, 0);
    }

    Value at(Builder b, Value argument) {
        return b.call(this, false, b.i64(0), b.i64(0), List.of(argument)).getFirst();
    }

    @Override
    public List<Port> inputs() {
        return List.of(ARGUMENT);
    }

    @Override
    public List<Port> outputs() {
        return List.of(RESULT);
    }

    @Override
    public Space space() {
        return space;
    }

    @Override
    public boolean writes() {
        return false;
    }

    @Override
    public Program build(long firstKey, long secondKey) {
        Builder b = new Builder("counted");
        b.atomic(Atomic.ADD, new Memory(Space.GLOBAL, b.i64(counter.address()), b.i32(4)), b.i32(0), b.i32(1));
        b.output(RESULT, b.mul(b.input(ARGUMENT), 3));
        return b.finish();
    }
}
