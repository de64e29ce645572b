package org.bromo.pipeline.shadow;

import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import org.bromo.pipeline.jdk.Native;
import org.jspecify.annotations.Nullable;

/**
 * The contents of one device's memory, as far as they are unwritten or not finite. It has a page only where something
 * has touched the memory, and never changes the memory itself.
 */
public final class ShadowMemory {
    private static final String COPIED = "a transfer filled from bytes that ";

    public final Backing backing;

    private final Map<Long, ShadowPage> pages = new ConcurrentHashMap<>();

    /** The cleared arrays that the {@link RaceTable}s of earlier commands have left. */
    final ConcurrentLinkedQueue<long[]> spareCells = new ConcurrentLinkedQueue<>();

    private final boolean reportsUnwritten;

    /** Without {@code reportsUnwritten}, all bytes count as written. */
    public ShadowMemory(Backing backing, boolean reportsUnwritten) {
        this.reportsUnwritten = reportsUnwritten;
        this.backing = backing;
    }

    ShadowPage page(long address) {
        ShadowPage page = pages.get(address >>> PageBits.SHIFT);
        return page != null ? page : add(address >>> PageBits.SHIFT);
    }

    private synchronized ShadowPage add(long number) {
        return pages.computeIfAbsent(number, _ -> {
            ShadowPage page = new ShadowPage(number << PageBits.SHIFT);
            if (reportsUnwritten) {
                backing.describe(page);
            }
            return page;
        });
    }

    /**
     * Forgets a range whose allocation has begun or ended. Pages that it shares with others stay, and there it counts
     * as unwritten if it is a new allocation.
     */
    public synchronized void reset(long address, long bytes, boolean isAllocated) {
        for (long at = address, end = address + bytes; at < end; at += PageBits.inFirstPage(at, end - at)) {
            int length = PageBits.inFirstPage(at, end - at);
            ShadowPage page =
                    length == PageBits.BYTES ? pages.remove(at >>> PageBits.SHIFT) : pages.get(at >>> PageBits.SHIFT);
            if (page != null) {
                page.written(PageBits.offset(at), PageBits.offset(at) + length);
                if (isAllocated && reportsUnwritten) {
                    page.allocated(PageBits.offset(at), PageBits.offset(at) + length);
                }
            }
        }
    }

    public void written(long address, long bytes) {
        for (long at = address, end = address + bytes; at < end; at += PageBits.inFirstPage(at, end - at)) {
            page(at).written(PageBits.offset(at), PageBits.offset(at) + PageBits.inFirstPage(at, end - at));
        }
    }

    public void discard(long address, long bytes, String cause) {
        for (long at = address, end = address + bytes;
                reportsUnwritten && at < end;
                at += PageBits.inFirstPage(at, end - at)) {
            page(at).discard(PageBits.offset(at), PageBits.offset(at) + PageBits.inFirstPage(at, end - at), cause);
        }
    }

    /** Whether a range has an unwritten byte, or shares a page with an infinity or a NaN. */
    public boolean isMarked(long address, long bytes) {
        for (long at = address, end = address + bytes; at < end; at += PageBits.inFirstPage(at, end - at)) {
            ShadowPage page = page(at);
            page.tidy();
            if (page.isMarked(PageBits.offset(at), PageBits.offset(at) + PageBits.inFirstPage(at, end - at))) {
                return true;
            }
        }
        return false;
    }

    /** Returns why a value is undefined, or null if any of its bytes is written. Only its first page counts. */
    public @Nullable String whyUnwritten(long address, long bytes) {
        int from = PageBits.offset(address);
        return whyUnwritten(page(address), from, from + PageBits.inFirstPage(address, bytes));
    }

    @Nullable
    String whyUnwritten(ShadowPage page, int from, int to) {
        if (page.next(false, from, to) < to) {
            return null;
        }
        backing.addHostWrites(page);
        if (page.next(false, from, to) < to) {
            return null;
        }
        String cause = page.cause(from);
        // New memory is zero, so any other byte was written, even if by something that the sanitizer does not see.
        for (int at = from; at < to && cause.equals(ShadowPage.NEVER_WRITTEN); at++) {
            if (Native.getByte(page.address + at) != 0) {
                return null;
            }
        }
        return cause;
    }

    /** Returns why the first unwritten byte of a range is so, or null if there is none. */
    public @Nullable Unwritten firstUnwritten(long address, long bytes) {
        for (long at = address, end = address + bytes; at < end; at += PageBits.inFirstPage(at, end - at)) {
            ShadowPage page = page(at);
            int to = PageBits.offset(at) + PageBits.inFirstPage(at, end - at);
            int first = page.next(true, PageBits.offset(at), to);
            String cause = first == to ? null : whyUnwritten(page, first, page.next(false, first, to));
            if (cause != null) {
                return new Unwritten(page.address + first, cause);
            }
        }
        return null;
    }

    /** An unwritten byte, and the cause of that. */
    public record Unwritten(long address, String cause) {}

    public void setOrigin(long address, Provenance origin) {
        page(address).setOrigin(PageBits.offset(address), origin);
    }

    /** Gives a range the marks of another. */
    public void copy(long from, long to, long bytes) {
        for (long done = 0; done < bytes; ) {
            int length = PageBits.inFirstPage(to + done, PageBits.inFirstPage(from + done, bytes - done));
            ShadowPage source = page(from + done);
            ShadowPage target = page(to + done);
            int start = PageBits.offset(from + done);
            int shift = PageBits.offset(to + done) - start;
            target.written(start + shift, start + shift + length);
            if (source.isMarked()) {
                copyMarks(source, start, start + length, target, shift);
            }
            done += length;
        }
    }

    private void copyMarks(ShadowPage source, int from, int to, ShadowPage target, int shift) {
        for (int first = source.next(true, from, to); first < to; ) {
            int end = source.next(false, first, to);
            String cause = whyUnwritten(source, first, end);
            if (cause != null) {
                target.discard(first + shift, end + shift, copied(cause));
            }
            first = source.next(true, end, to);
        }
        for (int at = from; source.hasOrigins() && at < to; at += Integer.BYTES) {
            Provenance origin = source.origin(at, at + 1);
            if (origin != null) {
                target.setOrigin(at + shift, origin);
            }
        }
    }

    /** Gives a written texel the marks of the one from which a blit or a resolve has made it. */
    public void convert(long from, int fromBytes, long to, int toBytes) {
        ShadowPage source = page(from);
        int start = PageBits.offset(from);
        int end = start + PageBits.inFirstPage(from, fromBytes);
        String cause = whyUnwritten(source, start, end);
        Provenance origin = source.origin(start, end);
        if (cause != null) {
            discard(to, toBytes, copied(cause));
        } else if (origin != null) {
            setOrigin(to, origin);
        }
    }

    /** Returns the cause of the bytes that a transfer has filled from undefined ones. */
    public static String copied(String cause) {
        return cause.startsWith(COPIED) ? cause : COPIED + cause;
    }
}
