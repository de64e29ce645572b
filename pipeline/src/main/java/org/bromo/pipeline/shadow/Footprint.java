package org.bromo.pipeline.shadow;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** The bytes that one site has touched, on one thread until footprints are merged. */
public final class Footprint {
    public final AccessSite site;

    private final ShadowMemory memory;
    private final PageMap<Page> byNumber = new PageMap<>();
    private final List<Page> pages = new ArrayList<>();

    /** An address that the site has lately touched. */
    long lastAddress;

    /** The site's latest entry in its command's {@link RaceTable}. */
    RaceTable.@Nullable Visit visit;

    /** A footprint's part in one page. */
    public static final class Page {
        public final long address;
        public final long[] bits = new long[PageBits.WORDS];

        final ShadowPage contents;

        /** The command that touches the page now, and has touched all that the array gives to no other. */
        private Actor actor;

        /** The first command that touched each 64 bytes. */
        private @Nullable Actor @Nullable [] earlier;

        private Page(ShadowPage contents, Actor actor) {
            this.contents = contents;
            this.actor = actor;
            address = contents.address;
        }

        public Actor actor(int at) {
            Actor first = earlier == null ? null : earlier[at >> 6];
            return first != null ? first : actor;
        }

        private void handTo(Actor next) {
            @Nullable Actor[] known = earlier != null ? earlier : new Actor[PageBits.WORDS];
            for (int word = 0; word < known.length; word++) {
                if (bits[word] != 0 && known[word] == null) {
                    known[word] = actor;
                }
            }
            earlier = known;
            actor = next;
        }

        @SuppressWarnings("ReferenceEquality")
        private void add(Page other) {
            if (earlier != null || other.earlier != null || actor != other.actor) {
                handTo(actor);
                @Nullable Actor[] known = Objects.requireNonNull(earlier);
                for (int word = 0; word < known.length; word++) {
                    Actor own = known[word];
                    Actor theirs = other.actor(word << 6);
                    if (other.bits[word] != 0 && (own == null || theirs.order() < own.order())) {
                        known[word] = theirs;
                    }
                }
            }
            for (int word = 0; word < bits.length; word++) {
                bits[word] |= other.bits[word];
            }
        }
    }

    Footprint(AccessSite site, ShadowMemory memory) {
        this.site = site;
        this.memory = memory;
    }

    /** Returns the pages in the order of their addresses. */
    public List<Page> pages() {
        pages.sort(Comparator.comparingLong(page -> page.address));
        return pages;
    }

    @SuppressWarnings("ReferenceEquality")
    Page page(long address, Actor actor) {
        Page page = byNumber.get(address >>> PageBits.SHIFT);
        if (page == null) {
            page = new Page(memory.page(address), actor);
            page.contents.tidy();
            enter(page);
        } else if (page.actor != actor) {
            page.handTo(actor);
        }
        return page;
    }

    private void enter(Page page) {
        byNumber.put(page.address >>> PageBits.SHIFT, page);
        pages.add(page);
    }

    /** Returns the contents of a page that the footprint has. */
    ShadowPage contents(long address) {
        return Objects.requireNonNull(byNumber.get(address >>> PageBits.SHIFT)).contents;
    }

    /** Adds a range, and returns whether any of its pages has a mark. */
    public boolean add(long address, long bytes, Actor actor) {
        boolean marked = false;
        for (long at = address, end = address + bytes; at < end; ) {
            Page page = page(at, actor);
            int length = PageBits.inFirstPage(at, end - at);
            PageBits.set(page.bits, PageBits.offset(at), PageBits.offset(at) + length);
            marked |= page.contents.isMarked();
            at += length;
        }
        return marked;
    }

    /** Adds so many bytes at each of the first addresses, and returns whether any of their pages has a mark. */
    boolean add(long[] addresses, int count, int bytes, Actor actor) {
        long run = -1L >>> -bytes;
        boolean marked = false;
        for (int i = 0; i < count; ) {
            Page page = page(addresses[i], actor);
            marked |= page.contents.isMarked();
            long[] bits = page.bits;
            for (long at; i < count && (at = addresses[i] - page.address) >>> PageBits.SHIFT == 0; i++) {
                if ((at & 63) + bytes <= Long.SIZE) {
                    bits[(int) at >> 6 & (PageBits.WORDS - 1)] |= run << at;
                } else {
                    marked |= add(addresses[i], bytes, actor);
                }
            }
        }
        return marked;
    }

    /** Takes over what another thread has touched. */
    void absorb(Footprint other) {
        for (Page page : other.pages) {
            Page own = byNumber.get(page.address >>> PageBits.SHIFT);
            if (own == null) {
                enter(page);
            } else {
                own.add(page);
            }
        }
    }
}
