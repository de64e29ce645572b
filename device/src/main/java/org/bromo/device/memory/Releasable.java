package org.bromo.device.memory;

/** Native memory that submitted work may still be using when the application frees it. */
public interface Releasable {
    /** Called only when no work that is running can reach it. */
    void release();

    boolean isReleased();
}
