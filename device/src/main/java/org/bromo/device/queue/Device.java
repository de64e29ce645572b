package org.bromo.device.queue;

import org.bromo.device.handles.DispatchableObject;
import org.bromo.device.memory.Heap;
import org.bromo.device.sync.Monitor;

/** A logical device. It is cheap: workers and compiled code belong to the process. */
public final class Device extends DispatchableObject {
    private final Monitor monitor = new Monitor();
    private final Queue queue = new Queue(monitor);
    private final Heap heap = new Heap();

    public Monitor monitor() {
        return monitor;
    }

    public Queue queue() {
        return queue;
    }

    public Heap heap() {
        return heap;
    }

    @Override
    public void destroy() {
        queue.releaseWhenUnused(heap);
        queue.destroy();
        super.destroy();
    }

    /** What the command should have done is missing, so later pictures could be wrong without a word. */
    @Override
    protected void commandFailed(int result) {
        monitor.lose();
    }
}
