package org.bromo.device.memory;

/** Native memory that submitted work may still be using when the application frees it. */
public interface Releasable {
    /** Frees the memory. The caller makes sure that no running work can reach it. */
    void release();

    boolean isReleased();
}
