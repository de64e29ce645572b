package org.bromo.pipeline.shadow;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import org.bromo.pipeline.format.Format;
import org.bromo.pipeline.ir.Builder;
import org.bromo.pipeline.ir.Memory;
import org.bromo.pipeline.ir.Port;
import org.bromo.pipeline.ir.Type;
import org.bromo.pipeline.ir.Value;
import org.bromo.pipeline.runtime.LiveLanes;
import org.bromo.pipeline.runtime.RegisterFile;
import org.jspecify.annotations.Nullable;

/** The probe of a load, a store or an atomic operation on a buffer, or of one texel that an image routine touches. */
public final class AccessProbe extends TaintProbe {
    private static final int BASE = 1;
    private static final int LIMIT = 2;
    private static final int OFFSET = 3;
    private static final int VIEW = 4;
    private static final int LANE = 5;
    private static final int FIRST_DIGEST = 6;

    /**
     * What the lanes touch.
     *
     * @param element the bytes of each value
     * @param elements how many values lie side by side, up to {@link AccessRecorder#MOST_ELEMENTS}
     * @param view the address of the view's record, or {@link Backing#NO_VIEW}
     * @param format the format of a texel, and otherwise null
     */
    public record Target(
            Memory memory,
            Value offset,
            int element,
            int elements,
            Value view,
            @Nullable Format format) {}

    private final @Nullable AccessSite site;
    private final int element;
    private final int elements;
    private final @Nullable Format format;
    private final boolean ownRanges;
    private final boolean uniform;
    private final int digests;
    private final List<Port> inputs = new ArrayList<>();

    private AccessProbe(@Nullable AccessSite site, Target target, boolean ownRanges, boolean uniform, int digests) {
        super(target.elements);
        this.site = site;
        this.ownRanges = ownRanges;
        this.uniform = uniform;
        this.digests = digests;
        element = target.element;
        elements = target.elements;
        format = target.format;
        inputs.add(new Port("base", Type.I64, ownRanges, BASE));
        inputs.add(new Port("limit", Type.I32, ownRanges, LIMIT));
        inputs.add(new Port("offset", Type.I32, !uniform, OFFSET));
        inputs.add(Port.uniform("view", Type.I64, VIEW));
        inputs.add(Port.varying("lane", Type.I32, LANE));
        inputs.addAll(Port.varyings("digest", Type.I32, FIRST_DIGEST, digests));
    }

    /**
     * Inserts a probe, and returns the taint of each element that it reads.
     *
     * @param site null in an image routine, which all instructions share
     * @param lane the lane's index in the shader's batch, which is negative if its access does not count
     * @param digests for a store, a hash of each element's value
     */
    public static List<Value> insert(
            Builder b, @Nullable AccessSite site, Target target, Value lane, List<Value> digests) {
        Value base = visible(b, target.memory.base());
        Value limit = visible(b, target.memory.limit());
        Value offset = visible(b, target.offset);
        Value view = visible(b, target.view);
        boolean ownRanges = base.varying || limit.varying;
        boolean uniform =
                !ownRanges && !offset.varying && site != null && !site.type().writes();
        List<Value> arguments = new ArrayList<>(List.of(base, limit, offset, view.varying ? b.i64(-1) : view, lane));
        arguments.addAll(digests);
        AccessProbe probe = new AccessProbe(site, target, ownRanges, uniform, digests.size());
        List<Value> taints = b.call(probe, true, b.i64(0), b.i64(0), arguments);
        return uniform ? taints.stream().map(b::first).toList() : taints;
    }

    /** A value that has left a loop may vary. The conversion changes nothing else. */
    private static Value visible(Builder b, Value value) {
        return b.convert(value.type, value);
    }

    @Override
    boolean follow(AccessRecorder recorder, CommandShadow command, RegisterFile registers, LiveLanes lanes) {
        AccessSite at = site != null ? site : Objects.requireNonNull(recorder.imageSite());
        long base = ownRanges ? 0 : registers.uniforms[BASE];
        long limit = ownRanges ? 0 : Integer.toUnsignedLong((int) registers.uniforms[LIMIT]);
        boolean mayRace = recorder.mayRace(at, lanes.count(), base, limit);
        if (!mayRace && !uniform && !ownRanges && !at.type().writes()) {
            var all = new PlainReads.Lanes(
                    lanes, registers.ints[Port.ACTIVE.number()], registers.ints[LANE], registers.ints[OFFSET]);
            if (recorder.followPlainly(command, at, all, base, lastOffset(limit), element * elements)) {
                return false;
            }
        }
        int count = uniform
                ? listEnds(recorder, registers, lanes)
                : ownRanges ? listRanges(recorder, registers, lanes) : listOffsets(recorder, registers, lanes);
        if (at.type().writes()) {
            noteStores(recorder, registers, lanes, count);
        }
        if (count == 0) {
            return false;
        }
        AccessRecorder.Access access = new AccessRecorder.Access(
                at, count, element, elements, registers.uniforms[VIEW], isRow(recorder.addresses, count));
        if (mayRace) {
            recorder.compare(
                    command,
                    access,
                    registers.ints[LANE],
                    Arrays.copyOfRange(registers.ints, FIRST_DIGEST, FIRST_DIGEST + digests));
        }
        boolean tainted = recorder.follow(command, access);
        for (int i = 0; tainted && uniform && i < elements; i++) {
            Arrays.fill(recorder.taints[i], recorder.taints[i][recorder.indices[0]]);
        }
        return tainted;
    }

    private boolean isRow(long[] addresses, int count) {
        long bytes = (long) element * elements;
        if (addresses[count - 1] - addresses[0] != (count - 1) * bytes) {
            return false;
        }
        long gaps = 0;
        for (int i = 1; i < count; i++) {
            gaps |= addresses[i] - addresses[i - 1] - bytes;
        }
        return gaps == 0;
    }

    /** Returns the last offset at which the access fits in a range, which is negative if there is none. */
    private long lastOffset(long limit) {
        return Integer.toUnsignedLong((int) limit) - (long) element * elements;
    }

    /** Where all lanes read one place, the first and the last stand for them all. */
    private int listEnds(AccessRecorder recorder, RegisterFile registers, LiveLanes lanes) {
        long offset = Integer.toUnsignedLong((int) registers.uniforms[OFFSET]);
        int used = lanes.ranges();
        if (used == 0 || offset > lastOffset(registers.uniforms[LIMIT])) {
            return 0;
        }
        int[] mask = registers.ints[Port.ACTIVE.number()];
        int[] own = registers.ints[LANE];
        int count = 0;
        for (int range = 0; count == 0 && range < used; range += 2) {
            for (int i = lanes.bounds[range]; count == 0 && i < lanes.bounds[range + 1]; i++) {
                recorder.indices[0] = i;
                count = (mask[i] & ~own[i]) >>> 31;
            }
        }
        for (int i = lanes.bounds[used - 1] - 1; count == 1 && i >= lanes.bounds[used - 2]; i--) {
            recorder.indices[1] = i;
            count += (mask[i] & ~own[i]) >>> 31;
        }
        Arrays.fill(recorder.addresses, 0, count, registers.uniforms[BASE] + offset);
        return count;
    }

    /** Masks follow the data, so this loop does not branch on them. */
    private int listOffsets(AccessRecorder recorder, RegisterFile registers, LiveLanes lanes) {
        int[] mask = registers.ints[Port.ACTIVE.number()];
        int[] own = registers.ints[LANE];
        int[] offsets = registers.ints[OFFSET];
        long[] addresses = recorder.addresses;
        int[] indices = recorder.indices;
        long base = registers.uniforms[BASE];
        long last = lastOffset(registers.uniforms[LIMIT]);
        int count = 0;
        for (int range = 0, used = lanes.ranges(); range < used; range += 2) {
            for (int i = lanes.bounds[range], end = lanes.bounds[range + 1]; i < end; i++) {
                long offset = Integer.toUnsignedLong(offsets[i]);
                addresses[count] = base + offset;
                indices[count] = i;
                count += (mask[i] & ~own[i] & ~(int) ((last - offset) >> 32)) >>> 31;
            }
        }
        return count;
    }

    private int listRanges(AccessRecorder recorder, RegisterFile registers, LiveLanes lanes) {
        int[] mask = registers.ints[Port.ACTIVE.number()];
        int[] own = registers.ints[LANE];
        int count = 0;
        for (int range = 0, used = lanes.ranges(); range < used; range += 2) {
            for (int i = lanes.bounds[range], end = lanes.bounds[range + 1]; i < end; i++) {
                long offset = Integer.toUnsignedLong(registers.ints[OFFSET][i]);
                if ((mask[i] & ~own[i]) < 0 && offset <= lastOffset(registers.ints[LIMIT][i])) {
                    recorder.addresses[count] = registers.longs[BASE][i] + offset;
                    recorder.indices[count++] = i;
                }
            }
        }
        return count;
    }

    /** Keeps each lane's address, in case that what it has stored turns out not to be finite. */
    @SuppressWarnings("ReferenceEquality")
    private void noteStores(AccessRecorder recorder, RegisterFile registers, LiveLanes lanes, int count) {
        int[] mask = registers.ints[Port.ACTIVE.number()];
        int[] own = registers.ints[LANE];
        int next = 0;
        for (int range = 0, used = lanes.ranges(); range < used; range += 2) {
            for (int i = lanes.bounds[range], end = lanes.bounds[range + 1]; i < end; i++) {
                if ((mask[i] & ~own[i]) < 0) {
                    recorder.storedAt[own[i]] =
                            next < count && recorder.indices[next] == i ? recorder.addresses[next++] : 0;
                    if (recorder.storedFormats[own[i]] != format) {
                        recorder.storedFormats[own[i]] = format;
                    }
                }
            }
        }
    }

    @Override
    public List<Port> inputs() {
        return inputs;
    }
}
