package org.bromo.pipeline.shadow;

import org.bromo.pipeline.format.Surface;
import org.jspecify.annotations.Nullable;

/** The contents of a colour attachment, as one draw's fragments change them. */
public final class ColorShadow {
    /** How a draw's result depends on what the attachment held. */
    public enum Blending {
        NONE,

        /** A fragment with an alpha of one hides what was there. */
        OVER,

        ALWAYS
    }

    /** The pages of an attachment. The draws of a rendering share them. */
    public static final class Pages {
        private final ShadowMemory memory;
        private final long first;
        private final @Nullable ShadowPage[] all;
        private volatile boolean marked;

        public Pages(ShadowMemory memory, long address, long bytes) {
            this.memory = memory;
            first = address >>> PageBits.SHIFT;
            marked = memory.isMarked(address, bytes);
            all = new ShadowPage[(int) (((address + bytes) >>> PageBits.SHIFT) - first + 1)];
        }

        public boolean isMarked() {
            return marked;
        }

        private ShadowPage at(long address) {
            int index = (int) ((address >>> PageBits.SHIFT) - first);
            ShadowPage page = all[index];
            if (page == null) {
                page = memory.page(address);
                all[index] = page;
            }
            return page;
        }
    }

    public final Surface surface;
    public final Blending blending;

    private final Pages pages;

    /** Whether neighbouring tiles, which other workers draw, can have texels within the same 64 bytes. */
    private final boolean shared;

    public ColorShadow(Surface surface, Pages pages, Blending blending) {
        this.surface = surface;
        this.pages = pages;
        this.blending = blending;
        shared = ((surface.address() | surface.rowPitch()) & 63) != 0;
    }

    /** Whether fragments can find anything to change. After a clear they cannot. */
    public boolean isMarked() {
        return pages.marked;
    }

    /** Returns the address of one sample of a pixel, which has its x in the low 16 bits and its y in the high ones. */
    public long address(int pixel, int layer, int sample) {
        return surface.address()
                + layer * surface.layerPitch()
                + sample * surface.samplePitch()
                + (long) (pixel >>> 16) * surface.rowPitch()
                + (long) (pixel & 0xffff) * surface.format().bytes();
    }

    public boolean holds(long address) {
        return Long.compareUnsigned((address >>> PageBits.SHIFT) - pages.first, pages.all.length) < 0;
    }

    public @Nullable String whyUnwritten(long address) {
        int from = PageBits.offset(address);
        return pages.memory.whyUnwritten(
                pages.at(address),
                from,
                from + PageBits.inFirstPage(address, surface.format().bytes()));
    }

    /** Whether some neighbouring samples may have a mark. */
    public boolean isMarked(long first, long end) {
        for (long at = first; at < end && holds(at); at += PageBits.inFirstPage(at, end - at)) {
            if (pages.at(at).isMarked(PageBits.offset(at), PageBits.offset(at) + PageBits.inFirstPage(at, end - at))) {
                return true;
            }
        }
        return false;
    }

    /** Counts some neighbouring samples as written. An infinity or a NaN outlasts blending. */
    public void written(long first, long end) {
        for (long at = first; at < end && holds(at); ) {
            ShadowPage page = pages.at(at);
            int from = PageBits.offset(at);
            int length = PageBits.inFirstPage(at, end - at);
            page.define(from, from + length, shared);
            if (blending == Blending.NONE) {
                page.forgetOrigins(from, from + length);
            }
            at += length;
        }
    }

    public void setOrigin(long address, Provenance origin) {
        if (holds(address)) {
            pages.marked = true;
            pages.at(address).setOrigin(PageBits.offset(address), origin);
        }
    }
}
