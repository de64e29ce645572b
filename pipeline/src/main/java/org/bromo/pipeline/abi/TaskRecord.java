package org.bromo.pipeline.abi;

/** The layout of what one workgroup of a task shader hands on to the mesh shader, in bytes. */
public final class TaskRecord {
    /** How many mesh workgroups the task starts in all. */
    public static final int WORKGROUPS = 0;

    /** Their numbers along the three axes. */
    public static final int COUNTS = 4;

    /** The payload. Under the sanitizer its shadow follows, and has the same size. */
    public static final int PAYLOAD = 16;

    private TaskRecord() {}

    /** Returns the room that a payload or its shadow takes, which is a whole number of longs. */
    public static int padded(int payloadBytes) {
        return Long.BYTES * Math.ceilDiv(payloadBytes, Long.BYTES);
    }
}
