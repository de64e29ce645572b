package org.bromo.device.memory;

/** Native memory that submitted work may still be using when the application frees it. */
public interface Releasable {
    /** Called between submissions, never during one. */
    void release();

    boolean isReleased();
}
