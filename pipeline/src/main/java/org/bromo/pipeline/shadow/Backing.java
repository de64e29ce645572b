package org.bromo.pipeline.shadow;

import org.jspecify.annotations.Nullable;

/** What the device knows of the memory that a {@link ShadowMemory} follows. Any thread may ask. */
public interface Backing {
    /** The view of an access to a buffer. */
    long NO_VIEW = 0;

    /** Discards the bytes of a new page that lie in allocations, unless others than this device can write those. */
    void describe(ShadowPage page);

    /** Counts as written what the host has touched of a page. */
    void addHostWrites(ShadowPage page);

    /** Returns a place such as "byte 16 of buffer 'lights'", or "texel (3, 4) of an image". */
    String place(long address);

    /** Returns a name such as "buffer 'lights'", or null if the resource at an address has no debug name. */
    @Nullable
    String name(long address);

    /** Whether any two resources overlap that read their memory in different ways. */
    boolean hasAliases();

    /**
     * Notes an access through the record of a view. For a read, returns the cause if a write to an alias has left the
     * resource undefined there.
     */
    @Nullable
    String aliased(long view, long address, boolean writes);
}
