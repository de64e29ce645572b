package org.bromo.device.memory;

/** Zeroed pages that cost nothing until they are touched. Java has no cheap way to them, so the bridge lends its own. */
public interface Pages {
    /** Returns 0 when the system has no room. */
    long map(long bytes);

    void unmap(long address, long bytes);

    /** How many more bytes fit the limits of the process, if it holds so many of device memory. It reads files. */
    long room(long held);

    /** Until this is called, large allocations come from the C heap and are zeroed at once. */
    static void install(Pages pages) {
        Allocation.usePages(pages);
    }
}
