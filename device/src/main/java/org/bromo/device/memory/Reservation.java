package org.bromo.device.memory;

/**
 * The addresses of a sparse resource. They hold private pages until device memory is mapped over them. A program may
 * write to all of those pages, so the {@link MemoryBudget} must have room for them.
 */
public final class Reservation {
    private final long address;
    private final long bytes;

    /** Throws {@link OutOfMemoryError} when there is no room. */
    public Reservation(long bytes) {
        MemoryBudget.admit(bytes);
        this.bytes = bytes;
        address = Pages.current().map(bytes);
        if (address == 0) {
            throw new OutOfMemoryError("the system refused " + bytes + " bytes");
        }
        MemoryBudget.countReserved(bytes);
    }

    public long address() {
        return address;
    }

    /** Makes whole pages show the same bytes as the device memory at another address. */
    public void alias(long offset, long length, long source) {
        if (!Pages.current().alias(source, address + offset, length)) {
            blank(offset, length);
            throw new OutOfMemoryError("the system refused to map memory into a sparse resource");
        }
    }

    /** Replaces whole pages with new private ones. */
    public void blank(long offset, long length) {
        Pages.current().blank(address + offset, length);
    }

    public void free() {
        Pages.current().unmap(address, bytes);
        MemoryBudget.countReserved(-bytes);
    }
}
