package org.bromo.rasterizer.workers;

import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.bromo.pipeline.runtime.RegisterFile;

/**
 * Scratch state of which each worker has its own, found by the worker's register file. Register files live as long as
 * the process, and so does this state.
 */
public abstract class PerWorker<T> {
    private final Map<RegisterFile, T> states = new ConcurrentHashMap<>();

    protected abstract T create(RegisterFile registers);

    public final T get(RegisterFile registers) {
        T state = states.get(registers);
        if (state == null) {
            state = create(registers);
            states.put(registers, state);
        }
        return state;
    }
}
