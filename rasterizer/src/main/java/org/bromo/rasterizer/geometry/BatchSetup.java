package org.bromo.rasterizer.geometry;

import static org.lwjgl.vulkan.VK10.VK_CULL_MODE_BACK_BIT;
import static org.lwjgl.vulkan.VK10.VK_CULL_MODE_FRONT_BIT;

import org.bromo.pipeline.abi.PrimitiveRecord;
import org.bromo.pipeline.jdk.Native;
import org.bromo.pipeline.jit.Routine;
import org.bromo.pipeline.runtime.RegisterFile;
import org.bromo.rasterizer.state.Rasterization;
import org.jspecify.annotations.Nullable;

/**
 * Sets up many filled triangles a batch at a time, and gives the same bits as {@link PrimitiveSetup}. Each triangle
 * that survives culling gets a lane of {@link BoundsRoutine}, and only those that may then cover a sample get a record.
 */
final class BatchSetup {
    /** With loops this short, the JIT compiles each method once and early, and never just its loop. */
    static final int BLOCK = 64;

    private static final int ONE = ViewportTransform.ONE;

    /** This bit marks the number of a triangle that needs clipping. The triangle keeps its lane, and so its turn. */
    private static final int CLIPPED = Integer.MIN_VALUE;

    /** How many lanes the batch has. */
    int count;

    private final RegisterFile registers;
    private final PrimitiveList list;
    private final ShadedVertices vertices;
    private final Binner binner;
    private final int[] numbers = new int[RegisterFile.BATCH];

    private @Nullable DepthBias bias;
    private boolean provokingLast;

    /** An exclusive or with this turns a mask of "is clockwise" into a mask of "faces the front". */
    private int frontFlip;

    /** This is 1 if clockwise triangles survive culling, and else 0. The next field is the same for the others. */
    private int keepsClockwise;

    private int keepsAnticlockwise;

    BatchSetup(RegisterFile registers, PrimitiveList list, ShadedVertices vertices, Binner binner) {
        this.binner = binner;
        this.registers = registers;
        this.list = list;
        this.vertices = vertices;
    }

    void begin(VertexPlan plan) {
        Rasterization state = plan.state.rasterization();
        bias = plan.bias;
        provokingLast = state.provokingLast();
        frontFlip = state.polygons().frontIsClockwise() ? 0 : -1;
        int keepsFront = (state.polygons().cullMode() & VK_CULL_MODE_FRONT_BIT) == 0 ? 1 : 0;
        int keepsBack = (state.polygons().cullMode() & VK_CULL_MODE_BACK_BIT) == 0 ? 1 : 0;
        keepsClockwise = state.polygons().frontIsClockwise() ? keepsFront : keepsBack;
        keepsAnticlockwise = state.polygons().frontIsClockwise() ? keepsBack : keepsFront;
        BoundsRoutine.limit(registers, plan.transforms[0].inside);
    }

    /** Fills a batch with the triangles from a number on, and returns the number of the next. */
    int fill(int first, Routine bounds) {
        count = 0;
        int next = first;
        while (next < list.primitives && count + BLOCK <= RegisterFile.BATCH) {
            int end = Math.min(next + BLOCK, list.primitives);
            count = vertices.allInside ? cull(next, end, count) : cullNearPlanes(next, end, count);
            next = end;
        }
        for (int corner = 0; corner < 3; corner++) {
            int[] x = registers.ints(BoundsRoutine.CORNERS[2 * corner]);
            int[] y = registers.ints(BoundsRoutine.CORNERS[2 * corner + 1]);
            for (int lane = 0; lane < count; lane += BLOCK) {
                gather(corner, x, y, lane, Math.min(lane + BLOCK, count));
            }
        }
        if (count > 0) {
            registers.activate(count);
            bounds.run(registers);
        }
        return next;
    }

    /** Gives a lane to each triangle of a range that survives face culling, and returns the next free lane. */
    private int cull(int first, int end, int firstLane) {
        int lane = firstLane;
        for (int number = first; number < end; number++) {
            long a = projected(number, 0);
            long b = projected(number, 1);
            long c = projected(number, 2);
            // Adding zero turns a negative zero into a positive one, so the sign bit means a negative area.
            long bits = Double.doubleToRawLongBits(area(a, b, c) + 0.0);
            Native.setWord(numbers, lane, number);
            lane += ((int) ((-bits & ~bits) >> 63) & keepsClockwise) | ((int) (bits >> 63) & keepsAnticlockwise);
        }
        return lane;
    }

    /** Culls like {@link #cull}, but also drops triangles outside a plane and marks those that need clipping. */
    private int cullNearPlanes(int first, int end, int firstLane) {
        int[] corners = list.corners;
        int[] codes = vertices.codes;
        int lane = firstLane;
        int plain = first;
        for (int number = first; number < end; number++) {
            int a = codes[corners[3 * number]];
            int b = codes[corners[3 * number + 1]];
            int c = codes[corners[3 * number + 2]];
            int rejected = a & b & c & ShadedVertices.REJECTING;
            if ((rejected | ((a | b | c) & ShadedVertices.NEEDS_CLIPPING)) != 0) {
                lane = cull(plain, number, lane);
                numbers[lane] = number | CLIPPED;
                lane += rejected == 0 ? 1 : 0;
                plain = number + 1;
            }
        }
        return cull(plain, end, lane);
    }

    private long projected(int number, int corner) {
        return vertices.projected(Native.word(list.corners, 3L * number + corner));
    }

    private static double real(long address) {
        return Double.longBitsToDouble(Native.getLong(address));
    }

    private static double span(long from, long to, int field) {
        return real(to + field) - real(from + field);
    }

    /** Returns twice the signed area, which is exact inside the guard band. */
    private static double area(long a, long b, long c) {
        return span(a, b, ShadedVertices.X) * span(a, c, ShadedVertices.Y)
                - span(a, c, ShadedVertices.X) * span(a, b, ShadedVertices.Y);
    }

    private void gather(int corner, int[] x, int[] y, int first, int end) {
        for (int lane = first; lane < end; lane++) {
            long vertex = projected(numbers[lane] & ~CLIPPED, corner);
            x[lane] = Native.getInt(vertex + ShadedVertices.X);
            y[lane] = Native.getInt(vertex + ShadedVertices.Y);
        }
    }

    /**
     * Adds the batch's triangles from a lane on. Returns the lane at which it stopped, which is the end or holds a
     * triangle that needs clipping or rebasing.
     */
    int add(int first) {
        int[] firstPixels = registers.ints(BoundsRoutine.FIRST_PIXEL);
        int[] lastPixels = registers.ints(BoundsRoutine.LAST_PIXEL);
        int[] upperRows = registers.ints(BoundsRoutine.UPPER_ROWS);
        int[] lowerRows = registers.ints(BoundsRoutine.LOWER_ROWS);
        int lane = first;
        for (; lane < count && numbers[lane] >= 0; lane++) {
            if (lastPixels[lane] >= 0) {
                long mask = Binner.pair(upperRows[lane], lowerRows[lane]);
                if (mask == 0 && needsRebasing(numbers[lane])) {
                    break;
                }
                add(numbers[lane], Binner.pair(firstPixels[lane], lastPixels[lane]), mask);
            }
        }
        return lane;
    }

    private boolean needsRebasing(int number) {
        long a = projected(number, 0);
        long b = projected(number, 1);
        long c = projected(number, 2);
        int extent = Rebasing.extent(
                Native.getInt(a + ShadedVertices.X),
                Native.getInt(a + ShadedVertices.Y),
                Native.getInt(b + ShadedVertices.X),
                Native.getInt(b + ShadedVertices.Y),
                Native.getInt(c + ShadedVertices.X),
                Native.getInt(c + ShadedVertices.Y));
        return Rebasing.isNeeded(
                extent,
                real(a + ShadedVertices.INVERSE_W),
                real(b + ShadedVertices.INVERSE_W),
                real(c + ShadedVertices.INVERSE_W));
    }

    int number(int lane) {
        return numbers[lane] & ~CLIPPED;
    }

    private void add(int number, long box, long mask) {
        int offset = binner.record(4 * PrimitiveRecord.WORDS);
        long record = binner.address(offset);
        long a = projected(number, 0);
        long b = projected(number, 1);
        long c = projected(number, 2);
        int clockwise = planes(record, a, b, c);
        int context = list.contexts[number];
        int[] corners = list.corners;
        PrimitiveSetup.identify(
                record,
                vertices.record(corners[3 * number]),
                vertices.record(corners[3 * number + 1]),
                vertices.record(corners[3 * number + 2]),
                provokingLast);
        Native.putInt(record + 4 * PrimitiveRecord.FRONT_FACING, clockwise ^ frontFlip);
        Native.putInt(record + 4 * PrimitiveRecord.ID, list.ids[number]);
        Native.putInt(record + 4 * PrimitiveRecord.LAYER, Chunk.layer(context));
        if (mask != 0) {
            binner.addSmall(offset, context, box, mask);
        } else {
            long swap = (b ^ c) & ~clockwise;
            binner.add(position(a), position(b ^ swap), position(c ^ swap), offset, context, box);
        }
    }

    private static long position(long vertex) {
        return Binner.pair(Native.getInt(vertex + ShadedVertices.X), Native.getInt(vertex + ShadedVertices.Y));
    }

    /** Writes a record's origin and planes. Returns -1 if the corners are clockwise, and else 0. */
    private int planes(long record, long a, long b, long c) {
        double area = area(a, b, c);
        double scale = ONE / area;
        double secondX = span(a, c, ShadedVertices.Y) * scale;
        double secondY = span(c, a, ShadedVertices.X) * scale;
        double thirdX = span(b, a, ShadedVertices.Y) * scale;
        double thirdY = span(a, b, ShadedVertices.X) * scale;
        Native.putFloat(record + 4 * PrimitiveRecord.ORIGIN, Native.getInt(a + ShadedVertices.X) * (1f / ONE));
        Native.putFloat(record + 4 * PrimitiveRecord.ORIGIN + 4, Native.getInt(a + ShadedVertices.Y) * (1f / ONE));

        double z = real(a + ShadedVertices.Z);
        double secondZ = real(b + ShadedVertices.Z);
        double thirdZ = real(c + ShadedVertices.Z);
        double slopeX = (secondZ - z) * secondX + (thirdZ - z) * thirdX;
        double slopeY = (secondZ - z) * secondY + (thirdZ - z) * thirdY;
        double offset = bias == null ? 0 : bias.offset(slopeX, slopeY, z, secondZ, thirdZ);
        PrimitiveSetup.plane(record + 4 * PrimitiveRecord.DEPTH, z + offset, slopeX, slopeY);

        double first = real(a + ShadedVertices.INVERSE_W);
        double second = real(b + ShadedVertices.INVERSE_W);
        double third = real(c + ShadedVertices.INVERSE_W);
        PrimitiveSetup.plane(
                record + 4 * PrimitiveRecord.INVERSE_W,
                first,
                (second - first) * secondX + (third - first) * thirdX,
                (second - first) * secondY + (third - first) * thirdY);
        PrimitiveSetup.plane(record + 4 * PrimitiveRecord.WEIGHTS, 0, second * secondX, second * secondY);
        PrimitiveSetup.plane(record + 4 * PrimitiveRecord.WEIGHTS + 12, 0, third * thirdX, third * thirdY);
        return (int) ~(Double.doubleToRawLongBits(area) >> 63);
    }
}
