package org.bromo.pipeline.vector;

import java.util.Objects;
import jdk.incubator.vector.IntVector;
import jdk.internal.misc.Unsafe;
import jdk.internal.vm.vector.VectorSupport;
import org.bromo.pipeline.host.Native;
import org.bromo.pipeline.run.Lanes;
import org.jspecify.annotations.Nullable;

/**
 * Gathers in which neighbouring lanes read one word, or neighbouring words. Each group of eight lanes is cut into runs,
 * and a run is one whole vector store: the next run overwrites what it wrote past its end.
 */
@SuppressWarnings({"rawtypes", "unchecked"})
public final class RunLoads {
    private static final int LANES = 8;

    private RunLoads() {}

    /**
     * Writes a byte for each eight lanes, with a bit for each lane that begins a run.
     *
     * @param step the difference between the offsets of a run's neighbours
     * @return the number of runs
     */
    public static int findRuns(int[] offsets, Lanes lanes, int step, byte[] starts) {
        int runs = 0;
        for (int range = 0; range < lanes.size; range += 2) {
            for (int lane = lanes.bounds[range], end = lanes.bounds[range + 1]; lane < end; lane += LANES) {
                IntVector expected = (IntVector) VectorSupport.binaryOp(
                        VectorSupport.VECTOR_OP_ADD,
                        (Class) Shapes.Bits256.INTS,
                        (Class) Shapes.Bits256.INT_MASK,
                        int.class,
                        LANES,
                        load(offsets, Unsafe.ARRAY_INT_BASE_OFFSET + 4L * lane, lane),
                        broadcast(step),
                        null,
                        Fallback.ADD);
                VectorSupport.VectorMask continues = VectorSupport.compare(
                        VectorSupport.BT_eq,
                        (Class) Shapes.Bits256.INTS,
                        (Class) Shapes.Bits256.INT_MASK,
                        int.class,
                        LANES,
                        expected,
                        load(offsets, Unsafe.ARRAY_INT_BASE_OFFSET + 4L * lane + 4, lane + 1L),
                        null,
                        Fallback.EQ);
                long bits = VectorSupport.maskReductionCoerced(
                        VectorSupport.VECTOR_OP_MASK_TOLONG,
                        (Class) Shapes.Bits256.INT_MASK,
                        int.class,
                        LANES,
                        continues,
                        Fallback.MOVE);
                int begins = ~((int) bits << 1) & 0xff;
                starts[lane >> 3] = (byte) begins;
                runs += Integer.bitCount(begins);
            }
        }
        return runs;
    }

    /**
     * Lists the first lane and the offset of each run.
     *
     * @return the greatest of the offsets in its upper half and the least in its lower, both signed
     */
    public static long listRuns(int[] offsets, Lanes lanes, byte[] starts, int[] runs) {
        int least = Integer.MAX_VALUE;
        int greatest = Integer.MIN_VALUE;
        int next = 0;
        for (int range = 0; range < lanes.size; range += 2) {
            for (int first = lanes.bounds[range], end = lanes.bounds[range + 1]; first < end; first += 64) {
                long bits = Native.octet(starts, first >> 3) & (-1L >>> Math.max(64 - (end - first), 0));
                for (; bits != 0; bits &= bits - 1, next += 2) {
                    int lane = first + Long.numberOfTrailingZeros(bits);
                    int offset = offsets[lane];
                    Native.setPair(runs, next, (long) offset << 32 | lane);
                    least = Math.min(least, offset);
                    greatest = Math.max(greatest, offset);
                }
            }
        }
        return (long) greatest << 32 | Integer.toUnsignedLong(least);
    }

    /** For runs of one word. The caller has checked all addresses. */
    public static void broadcastEach(Object to, int[] runs, int count, long base) {
        Objects.requireNonNull(to);
        for (int run = 0; run < count; run++) {
            long pair = Native.pair(runs, 2 * run);
            store(to, (int) pair, broadcast(Native.getInt(base + (pair >> 32))));
        }
    }

    /** For runs of neighbouring words. The caller has checked eight words from each. */
    public static void copyEach(Object to, int[] runs, int count, long base) {
        Objects.requireNonNull(to);
        for (int run = 0; run < count; run++) {
            long pair = Native.pair(runs, 2 * run);
            long address = base + (pair >> 32);
            store(to, (int) pair, load(null, address, address));
        }
    }

    private static IntVector load(int @Nullable [] array, long offset, long index) {
        return (IntVector) VectorSupport.load(
                (Class) Shapes.Bits256.INTS,
                int.class,
                LANES,
                array,
                offset,
                false,
                array,
                index,
                Shapes.Bits256.INT_SPECIES,
                Fallback.MOVE);
    }

    private static IntVector broadcast(int bits) {
        return (IntVector) VectorSupport.fromBitsCoerced(
                (Class) Shapes.Bits256.INTS,
                int.class,
                LANES,
                bits,
                VectorSupport.MODE_BROADCAST,
                Shapes.Bits256.INT_SPECIES,
                Fallback.MOVE);
    }

    private static void store(Object to, int lane, IntVector vector) {
        VectorSupport.store(
                Shapes.Bits256.INTS,
                int.class,
                LANES,
                to,
                Unsafe.ARRAY_INT_BASE_OFFSET + 4L * lane,
                false,
                vector,
                to,
                lane,
                Fallback.MOVE);
    }
}
