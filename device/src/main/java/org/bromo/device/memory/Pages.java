package org.bromo.device.memory;

/**
 * A source of zeroed pages, which cost nothing until they are touched. Java has no cheap way to map them, so the bridge
 * implements this.
 */
public interface Pages {
    /** Returns the address of new pages, or 0 when the system has no room. */
    long map(long bytes);

    void unmap(long address, long bytes);

    /**
     * Returns how many more bytes fit the limits of the process, given the bytes of device memory that it holds. This
     * reads files, so it is slow.
     */
    long room(long held);

    /** Until this is called, large allocations come from the C heap and are zeroed at once. */
    static void install(Pages pages) {
        Allocation.usePages(pages);
    }
}
