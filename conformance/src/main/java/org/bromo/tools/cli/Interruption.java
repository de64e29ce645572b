package org.bromo.tools.cli;

import java.util.concurrent.Semaphore;

/**
 * While this object is open, a signal interrupts the thread that made it, and the JVM waits for that thread to clean
 * up.
 */
public final class Interruption implements AutoCloseable {
    private final Semaphore closed = new Semaphore(0);

    public Interruption() {
        Thread owner = Thread.currentThread();
        Runtime.getRuntime().addShutdownHook(new Thread(() -> {
            if (!closed.tryAcquire()) {
                owner.interrupt();
                closed.acquireUninterruptibly();
            }
        }));
    }

    @Override
    public void close() {
        closed.release();
    }
}
