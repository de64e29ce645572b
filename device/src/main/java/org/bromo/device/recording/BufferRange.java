package org.bromo.device.recording;

/** Host memory inside a buffer. */
public record BufferRange(long address, long size) {
    static final BufferRange NONE = new BufferRange(0, 0);
}
