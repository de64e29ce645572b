package org.bromo.rasterizer.workers;

import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.bromo.pipeline.run.Frame;

/** Scratch state of which each worker has its own. Frames live as long as the process, and so does this state. */
public abstract class PerWorker<T> {
    private final Map<Frame, T> states = new ConcurrentHashMap<>();

    protected abstract T create(Frame frame);

    public final T get(Frame frame) {
        T state = states.get(frame);
        if (state == null) {
            state = create(frame);
            states.put(frame, state);
        }
        return state;
    }
}
