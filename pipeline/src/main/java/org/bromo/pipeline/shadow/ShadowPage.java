package org.bromo.pipeline.shadow;

import java.util.Arrays;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * What is wrong with the contents of one page of memory. Most pages have no <em>mark</em> at all. Shaders only ever
 * take marks of unwritten bytes away, and do so without the page's lock.
 */
public final class ShadowPage {
    /** A cause completes the words "bytes that". */
    public static final String NEVER_WRITTEN = "nothing has written";

    private static final long[] ALL = new long[PageBits.WORDS];
    private static final long[] NONE = new long[PageBits.WORDS];

    static {
        Arrays.fill(ALL, -1);
    }

    public final long address;

    /** The number of the submission in which the host was last asked about this page. Its {@link Backing} owns it. */
    public volatile int askedAt;

    private volatile boolean marked;

    /** Whether the sanitizer sees all writes to the page. Any other page always counts as written. */
    private boolean isOwn;

    /** The unwritten bytes. Pages without a written one share an array. */
    private volatile long @Nullable [] unwritten;

    /** Why bytes are unwritten. If that differs within the page, the array has a cause for each 64 bytes. */
    private String cause = NEVER_WRITTEN;

    private String @Nullable [] causes;

    /** For each word that holds an infinity or a NaN, where that was made. */
    private volatile @Nullable Provenance @Nullable [] origins;

    ShadowPage(long address) {
        this.address = address;
    }

    boolean isMarked() {
        return marked;
    }

    /** Whether a range has an unwritten byte, or the page has any origin. */
    boolean isMarked(int from, int to) {
        return marked && (origins != null || next(true, from, to) < to);
    }

    /** Notes that a range belongs to a new allocation, which only this device and its host can write. */
    public synchronized void allocated(int from, int to) {
        isOwn = true;
        discard(from, to, NEVER_WRITTEN);
    }

    synchronized void discard(int from, int to, String why) {
        if (!isOwn) {
            return;
        }
        long[] bits = unwritten;
        if (to - from == PageBits.BYTES) {
            unwritten = ALL;
            origins = null;
            cause = why;
            causes = null;
        } else {
            if (bits == null) {
                bits = new long[PageBits.WORDS];
                cause = why;
                causes = null;
            } else if (causes == null && !why.equals(cause)) {
                causes = new String[PageBits.WORDS];
                Arrays.fill(causes, cause);
            }
            PageBits.set(bits, from, to);
            unwritten = bits;
            if (causes != null) {
                Arrays.fill(causes, from >> 6, ((to - 1) >> 6) + 1, why);
            }
        }
        marked = true;
    }

    /** Takes all marks from a range. */
    public void written(int from, int to) {
        if (marked) {
            define(from, to, true);
            forgetOrigins(from, to);
        }
    }

    /** Counts a range as written. Without {@code shared}, no other thread may do so within the same 64 bytes. */
    public void define(int from, int to, boolean shared) {
        long[] bits = unwritten;
        if (bits != null && to - from == PageBits.BYTES) {
            defineAll();
        } else if (bits != null) {
            bits = bits == ALL ? ownBits() : bits;
            PageBits.clear(bits, from, to, shared);
        }
    }

    private synchronized void defineAll() {
        unwritten = null;
        marked = origins != null;
    }

    private synchronized long[] ownBits() {
        long[] bits = unwritten;
        if (bits == ALL) {
            bits = ALL.clone();
            unwritten = bits;
        }
        return bits == null ? new long[PageBits.WORDS] : bits;
    }

    void forgetOrigins(int from, int to) {
        @Nullable Provenance[] known = origins;
        if (known != null) {
            Arrays.fill(known, from >> 2, (to + 3) >> 2, null);
        }
    }

    /** Drops the arrays that no longer hold a mark, so that probes take their quick path again. */
    void tidy() {
        if (!marked) {
            return;
        }
        synchronized (this) {
            long[] bits = unwritten;
            if (bits != null && PageBits.next(bits, true, 0, PageBits.BYTES) == PageBits.BYTES) {
                unwritten = null;
            }
            @Nullable Provenance[] known = origins;
            if (known != null && Arrays.stream(known).allMatch(Objects::isNull)) {
                origins = null;
            }
            marked = unwritten != null || origins != null;
        }
    }

    /** Returns the first byte of a range that is unwritten, or that is written, or else the range's end. */
    int next(boolean isUnwritten, int from, int to) {
        long[] bits = unwritten;
        return bits != null ? PageBits.next(bits, isUnwritten, from, to) : isUnwritten ? to : from;
    }

    synchronized String cause(int at) {
        return causes == null ? cause : causes[at >> 6];
    }

    /** Returns a set that has all unwritten bytes while a command runs. It must not be changed. */
    long[] unwrittenBits() {
        long[] bits = unwritten;
        return bits == null ? NONE : bits;
    }

    boolean hasOrigins() {
        return origins != null;
    }

    @Nullable
    Provenance origin(int from, int to) {
        @Nullable Provenance[] known = origins;
        for (int word = from >> 2; known != null && word < (to + 3) >> 2; word++) {
            if (known[word] != null) {
                return known[word];
            }
        }
        return null;
    }

    synchronized void setOrigin(int at, Provenance origin) {
        @Nullable Provenance[] known = origins;
        known = known != null ? known : new Provenance[PageBits.BYTES / Integer.BYTES];
        known[at >> 2] = origin;
        origins = known;
        marked = true;
    }
}
