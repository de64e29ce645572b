package org.bromo.device.sparse;

import org.bromo.device.capabilities.SparseBlock;
import org.bromo.device.memory.Allocation;
import org.bromo.device.memory.DeviceMemory;
import org.bromo.device.memory.Reservation;
import org.bromo.pipeline.jdk.Native;
import org.bromo.pipeline.sampling.ViewRecord;
import org.jspecify.annotations.Nullable;

/**
 * The bytes of one sparse resource, and what each of its blocks is bound to. All of the bytes can always be read and
 * written, so commands and shaders treat the resource like any other. The lock of its {@link SparseSpace} guards it.
 *
 * <p>A bitmap follows the bytes, in which shaders look up whether one is resident.
 */
public abstract sealed class SparseRange permits MappedRange, CopiedRange {
    final Reservation reservation;
    final long bytes;
    final @Nullable DeviceMemory[] memories;

    /** For each block, this holds the address of the memory that it is bound to, or 0. */
    final long[] homes;

    private final int residencyShift;
    private final long bitmapBytes;

    /** One bit of the bitmap stands for {@code 1 << residencyShift} bytes. */
    SparseRange(long size, int blocks, int residencyShift) {
        this.residencyShift = residencyShift;
        bytes = Allocation.align(Math.max(size, 1), SparseBlock.BYTES);
        bitmapBytes = Math.ceilDiv(bytes >> residencyShift, Long.SIZE) * Long.BYTES;
        memories = new DeviceMemory[blocks];
        homes = new long[blocks];
        reservation = new Reservation(bytes + bitmapBytes);
    }

    public final int blocks() {
        return homes.length;
    }

    /** Adds the bitmap to the written record of a view of the resource. */
    public final void describeResidency(long record) {
        ViewRecord.writeResidency(
                record, reservation.address(), reservation.address() + bytes, bitmapBytes, residencyShift);
    }

    /** Binds neighbouring blocks to the memory from that address on, or unbinds them if the memory is null. */
    abstract void bind(int first, int count, @Nullable DeviceMemory memory, long home);

    /** Unbinds all the blocks that lie in memory which is being freed. */
    @SuppressWarnings("ReferenceEquality")
    void unbind(DeviceMemory memory) {
        for (int first = 0; first < memories.length; first++) {
            int end = first;
            while (end < memories.length && memories[end] == memory) {
                end++;
            }
            if (end > first) {
                bind(first, end - first, null, 0);
            }
            first = end;
        }
    }

    abstract void free();

    final void setResident(long offset, long length, boolean resident) {
        long end = (offset + length) >> residencyShift;
        for (long bit = offset >> residencyShift; bit < end; ) {
            long count = Math.min(end - bit, Long.SIZE - bit % Long.SIZE);
            long mask = (-1L >>> (Long.SIZE - count)) << (bit % Long.SIZE);
            long word = reservation.address() + bytes + bit / Long.SIZE * Long.BYTES;
            Native.putLong(word, resident ? Native.getLong(word) | mask : Native.getLong(word) & ~mask);
            bit += count;
        }
    }
}
