package org.bromo.device.recording;

/** A range of a buffer, as a host address and a size in bytes. */
public record BufferRange(long address, long size) {
    static final BufferRange NONE = new BufferRange(0, 0);
}
