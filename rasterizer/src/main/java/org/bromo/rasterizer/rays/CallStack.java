package org.bromo.rasterizer.rays;

import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.bromo.pipeline.jdk.Native;
import org.bromo.pipeline.runtime.RegisterFile;
import org.bromo.pipeline.runtime.Watchdog;
import org.bromo.rasterizer.workers.Arena;
import org.bromo.rasterizer.workers.PerWorker;
import org.jspecify.annotations.Nullable;

/**
 * One worker's stack of batches that wait for the shaders which they have called. Each level holds one batch at a time, so
 * the memory follows the depth of the calls and never the number of rays.
 */
final class CallStack {
    /** The deepest nesting of shaders of any kind. Only callable shaders that call each other can reach it. */
    static final int MAX_LEVELS = 128;

    /** Without callables, the deepest shader is the any-hit shader under the last ray's intersection shader. */
    private static final int RAY_LEVELS = RayShaders.MAX_RECURSION + 2;

    private static final PerWorker<CallStack> STACKS = new PerWorker<>() {
        @Override
        protected CallStack create(RegisterFile registers) {
            return new CallStack();
        }
    };

    Watchdog watchdog = Watchdog.NONE;

    /** The bytes of the stack that are in use. A caller frees what it has pushed by setting this back. */
    int top;

    private final List<CallLevel> levels = new ArrayList<>();
    private final Arena memory = new Arena();
    private @Nullable RayDispatch dispatch;

    /**
     * Returns a worker's stack, empty and ready for a dispatch. Waiting shaders hold its address, so it has room for the
     * deepest nesting from the start. Pages that no call reaches cost nothing.
     */
    static CallStack begin(RegisterFile worker, RayDispatch dispatch) {
        CallStack stack = STACKS.get(worker);
        RayShaders shaders = dispatch.shaders;
        int perLevel = shaders.batchBytes + 2 * RegisterFile.MAX_LANES * shaders.attributeBytes;
        stack.memory.reset();
        stack.memory.take(Math.multiplyExact(shaders.hasCallables ? MAX_LEVELS : RAY_LEVELS, perLevel));
        stack.top = 0;
        stack.dispatch = dispatch;
        stack.watchdog = worker.watchdog;
        for (CallLevel level : stack.levels) {
            level.reset();
        }
        return stack;
    }

    /** Lets go of the pipeline. */
    void end() {
        dispatch = null;
    }

    RayDispatch dispatch() {
        return Objects.requireNonNull(dispatch);
    }

    CallLevel level(int number) {
        if (number == levels.size()) {
            levels.add(new CallLevel(this, number));
        }
        return levels.get(number);
    }

    long address() {
        return memory.address();
    }

    /** Takes zeroed bytes, and returns their offset. */
    int push(int bytes) {
        int offset = Objects.checkFromIndexSize(top, bytes, memory.used());
        Native.fill(address() + offset, bytes, (byte) 0);
        top += bytes;
        return offset;
    }

    void copy(int from, int to, int bytes) {
        Native.copy(address() + from, address() + to, bytes);
    }
}
