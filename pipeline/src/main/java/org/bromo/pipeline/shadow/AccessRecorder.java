package org.bromo.pipeline.shadow;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import org.bromo.pipeline.format.Format;
import org.bromo.pipeline.runtime.RegisterFile;
import org.jspecify.annotations.Nullable;

/**
 * Takes the accesses of one worker's batch to its command's footprints, its races and the contents of memory. A probe
 * lists the lanes' addresses here, and gets back a taint for each lane that has read something with a mark.
 */
public final class AccessRecorder {
    /** The bit of a taint whose value is undefined, whatever arithmetic does to it. */
    public static final int LASTING = 1 << 30;

    /** The bit of a taint whose lower bits are the number of a {@link Read}. */
    public static final int FROM_MEMORY = 1 << 28;

    /** The most neighbouring values that one probe covers. */
    public static final int MOST_ELEMENTS = 4;

    /** A batch's further reads of marked memory take the taint of an earlier one. */
    private static final int MOST_READS = 1 << 16;

    private static final ThreadLocal<AccessRecorder> OF_THREADS = ThreadLocal.withInitial(AccessRecorder::new);

    /** A read of a value that is undefined for a cause, or that is not finite since an origin. */
    public record Read(
            AccessSite site,
            long address,
            @Nullable String cause,
            @Nullable Provenance origin) {}

    /** The addresses of the access at hand, and the index in the probe's registers of the lane that has each. */
    final long[] addresses = new long[RegisterFile.MAX_LANES];

    final int[] indices = new int[RegisterFile.MAX_LANES];

    /** The taints of the access at hand, by element and index. They are valid only if it has any. */
    final int[][] taints = new int[MOST_ELEMENTS][RegisterFile.MAX_LANES];

    /** Where each lane's latest store went, or zero, and the format if it was a texel. */
    final long[] storedAt = new long[RegisterFile.MAX_LANES];

    final @Nullable Format[] storedFormats = new Format[RegisterFile.MAX_LANES];

    private final PlainReads plainReads = new PlainReads();
    private final List<Read> reads = new ArrayList<>();
    private @Nullable CommandShadow command;
    private RaceTable.@Nullable Batch batch;
    private @Nullable AccessSite imageSite;
    private int lastUndefined;

    private AccessRecorder() {}

    public static AccessRecorder ofThread() {
        return OF_THREADS.get();
    }

    /** Begins a batch. A shader that runs outside any command has no shadow, and its probes do nothing. */
    public void begin(@Nullable CommandShadow next, RaceTable.@Nullable Batch ofRaces) {
        command = next;
        batch = ofRaces;
        reads.clear();
    }

    public @Nullable CommandShadow command() {
        return command;
    }

    /** Sets the instruction on whose behalf image routines run from now on. */
    public void setImageSite(AccessSite site) {
        imageSite = site;
    }

    @Nullable
    AccessSite imageSite() {
        return imageSite;
    }

    public void barrier(boolean ofWorkgroup) {
        if (batch != null) {
            batch.barrier(ofWorkgroup);
        }
    }

    /** Returns the read that a taint with {@link #FROM_MEMORY} stands for. */
    public @Nullable Read read(int taint) {
        int number = taint & (FROM_MEMORY - 1);
        return number < reads.size() ? reads.get(number) : null;
    }

    public long storedAt(int lane) {
        return storedAt[lane];
    }

    public @Nullable Format storedFormat(int lane) {
        return storedFormats[lane];
    }

    /** Returns the debug name of a resource that a site has lately touched, or null. */
    public @Nullable String lastName(AccessSite site) {
        return command == null ? null : command.memory.backing.name(command.footprints.of(site).lastAddress);
    }

    /**
     * One run of a probe, apart from its addresses.
     *
     * @param element the bytes of each value
     * @param elements how many values lie at each address
     * @param view the address of the view's record, {@link Backing#NO_VIEW}, or -1 if lanes differ in it
     * @param isRow whether the addresses follow each other without gaps
     */
    record Access(AccessSite site, int count, int element, int elements, long view, boolean isRow) {}

    /** Follows the access whose addresses are listed, and returns whether it has left any {@link #taints}. */
    boolean follow(CommandShadow shadow, Access access) {
        Footprint footprint = shadow.footprints.of(access.site);
        footprint.lastAddress = addresses[0];
        int bytes = access.element * access.elements;
        boolean marked = access.isRow
                ? footprint.add(addresses[0], (long) access.count * bytes, shadow.actor)
                : footprint.add(addresses, access.count, bytes, shadow.actor);
        AccessType type = access.site.type();
        String lost = access.view < 0 ? null : shadow.memory.backing.aliased(access.view, addresses[0], type.writes());
        boolean tainted = (marked || lost != null) && type.reads() && taint(shadow.memory, footprint, access, lost);
        if (marked && type.writes()) {
            markWritten(footprint, access.count, bytes);
        }
        return tainted;
    }

    /** Follows a read that cannot race on the quick path, and returns false if it needs the other. */
    boolean followPlainly(
            CommandShadow shadow, AccessSite site, PlainReads.Lanes lanes, long base, long last, int bytes) {
        if (shadow.memory.backing.hasAliases()) {
            return false;
        }
        Footprint footprint = shadow.footprints.of(site);
        footprint.lastAddress = base;
        return plainReads.add(footprint, shadow.actor, lanes, base, last, bytes);
    }

    /** Returns whether an access by so many lanes can race. Its range of memory is unknown if the base is zero. */
    boolean mayRace(AccessSite site, int lanes, long base, long limit) {
        return batch != null && batch.follows(site, lanes, base, limit);
    }

    /** Compares an access that may race with those of other invocations. */
    void compare(CommandShadow shadow, Access access, int[] lanes, int[][] digests) {
        Objects.requireNonNull(batch)
                .compare(shadow.footprints.of(access.site), access, addresses, indices, lanes, digests);
    }

    private boolean taint(ShadowMemory memory, Footprint footprint, Access access, @Nullable String lost) {
        boolean any = false;
        for (int i = 0; i < access.count; i++) {
            for (int element = 0; element < access.elements; element++) {
                long address = addresses[i] + (long) element * access.element;
                ShadowPage page = footprint.contents(address);
                int from = PageBits.offset(address);
                int to = from + PageBits.inFirstPage(address, access.element);
                String cause = lost != null ? lost : memory.whyUnwritten(page, from, to);
                Provenance origin = page.origin(from, to);
                if (cause != null || origin != null) {
                    for (int each = 0; !any && each < access.elements; each++) {
                        Arrays.fill(taints[each], 0);
                    }
                    any = true;
                    taints[element][indices[i]] = note(new Read(access.site, address, cause, origin));
                }
            }
        }
        return any;
    }

    private int note(Read read) {
        if (read.cause == null) {
            return reads.size() < MOST_READS && reads.add(read) ? FROM_MEMORY | (reads.size() - 1) : 0;
        }
        if (reads.size() < 2 * MOST_READS) {
            reads.add(read);
            lastUndefined = LASTING | FROM_MEMORY | (reads.size() - 1);
        }
        return lastUndefined;
    }

    /** Neighbouring lanes are joined, because taking marks away needs atomic operations. */
    private void markWritten(Footprint footprint, int count, int bytes) {
        for (int i = 0; i < count; ) {
            long at = addresses[i];
            long end = at;
            while (i < count && addresses[i] == end) {
                end += bytes;
                i++;
            }
            while (at < end) {
                int length = PageBits.inFirstPage(at, end - at);
                footprint.contents(at).written(PageBits.offset(at), PageBits.offset(at) + length);
                at += length;
            }
        }
    }
}
