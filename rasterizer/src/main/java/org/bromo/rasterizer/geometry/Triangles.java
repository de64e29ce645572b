package org.bromo.rasterizer.geometry;

import static org.lwjgl.vulkan.VK10.VK_CULL_MODE_BACK_BIT;
import static org.lwjgl.vulkan.VK10.VK_CULL_MODE_FRONT_BIT;

import org.bromo.pipeline.host.Native;
import org.bromo.pipeline.records.PrimitiveRecord;
import org.bromo.rasterizer.state.Rasterization;
import org.bromo.rasterizer.state.Rect;
import org.jspecify.annotations.Nullable;

/**
 * The setup of filled triangles that need no clipping, with the same results as {@link Setup}'s. Four small loops take
 * a block of them in turn, and each passes on only those that can still show.
 */
final class Triangles {
    /** With loops this short, the JIT compiles each method once and early, and never just its loop. */
    static final int BLOCK = 64;

    private static final int ONE = Projection.ONE;
    private static final int RECORD_BYTES = 4 * PrimitiveRecord.WORDS;

    private final Corners lists;
    private final Vertices vertices;

    // For each triangle of the block that is left.
    private final int[] numbers = new int[BLOCK];
    private final long[] areas = new long[BLOCK];
    private final long[] masks = new long[BLOCK];
    private final long[] boxes = new long[BLOCK];
    private int count;

    private Chunk chunk = new Chunk();
    private @Nullable DepthBias bias;
    private boolean frontIsClockwise;
    private boolean provokingLast;
    private int keepsClockwise;
    private int keepsAnticlockwise;
    private int firstSample;
    private boolean stamps;

    // The pixels that may be drawn.
    private int leastX;
    private int leastY;
    private int greatestX;
    private int greatestY;

    Triangles(Corners lists, Vertices vertices) {
        this.lists = lists;
        this.vertices = vertices;
    }

    void begin(Chunk into, VertexPlan plan) {
        Rasterization state = plan.state.rasterization();
        chunk = into;
        bias = plan.bias;
        frontIsClockwise = state.frontIsClockwise();
        provokingLast = state.provokingLast();
        int keepsFront = (state.cullMode() & VK_CULL_MODE_FRONT_BIT) == 0 ? 1 : 0;
        int keepsBack = (state.cullMode() & VK_CULL_MODE_BACK_BIT) == 0 ? 1 : 0;
        keepsClockwise = frontIsClockwise ? keepsFront : keepsBack;
        keepsAnticlockwise = frontIsClockwise ? keepsBack : keepsFront;
        firstSample = plan.firstSample;
        stamps = plan.state.multisample().samples() == 1;
        Rect limits = plan.projections[0].inside;
        leastX = limits.x();
        leastY = limits.y();
        greatestX = limits.x() + limits.width() - 1;
        greatestY = limits.y() + limits.height() - 1;
    }

    /** Adds at most a block, and returns where it stopped: at the end, or at a triangle that needs clipping. */
    int add(int first, int end) {
        int stop = cull(first, end);
        cover();
        if (count > 0) {
            int firstRecord = chunk.records.take(count * RECORD_BYTES);
            record(chunk.records.address() + firstRecord);
            bin(firstRecord);
        }
        return stop;
    }

    private int cull(int first, int end) {
        int[] corners = lists.corners;
        long[] positions = vertices.positions;
        int[] codes = vertices.codes;
        boolean allInside = vertices.allInside;
        int kept = 0;
        int number = first;
        for (; number < end; number++) {
            int a = corners[3 * number];
            int b = corners[3 * number + 1];
            int c = corners[3 * number + 2];
            if (!allInside && (codes[a] & codes[b] & codes[c] & Vertices.REJECTING) != 0) {
                continue;
            }
            if (!allInside && ((codes[a] | codes[b] | codes[c]) & Vertices.NEEDS_CLIPPING) != 0) {
                break;
            }
            long p = positions[a];
            long q = positions[b];
            long r = positions[c];
            long area = Setup.area(x(p), y(p), x(q), y(q), x(r), y(r));
            numbers[kept] = number;
            areas[kept] = area;
            kept += ((int) (-area >> 63) & keepsClockwise) | ((int) (area >> 63) & keepsAnticlockwise);
        }
        count = kept;
        return number;
    }

    private static int x(long position) {
        return (int) position;
    }

    private static int y(long position) {
        return (int) (position >> 32);
    }

    /** Finds the pixels with a sample in each bounding box, and the coverage of the small ones. */
    private void cover() {
        int[] corners = lists.corners;
        long[] positions = vertices.positions;
        int kept = 0;
        for (int i = 0; i < count; i++) {
            int number = numbers[i];
            long area = areas[i];
            int turned = (int) (area >>> 63);
            long p = positions[corners[3 * number]];
            long q = positions[corners[3 * number + 1 + turned]];
            long r = positions[corners[3 * number + 2 - turned]];
            int left = (Math.min(x(p), Math.min(x(q), x(r))) + firstSample - 1) >> 8;
            int right = (Math.max(x(p), Math.max(x(q), x(r))) - firstSample) >> 8;
            int top = (Math.min(y(p), Math.min(y(q), y(r))) + firstSample - 1) >> 8;
            int bottom = (Math.max(y(p), Math.max(y(q), y(r))) - firstSample) >> 8;
            long mask = 0;
            int shows;
            int margins = (left - leastX) | (top - leastY) | (greatestX - right) | (greatestY - bottom);
            if (stamps && (margins >>> 31 | ((right - left) | (bottom - top)) & -Stamp.SIZE) == 0) {
                int x = left * ONE + ONE / 2;
                int y = top * ONE + ONE / 2;
                mask = Stamp.cover(x(p) - x, y(p) - y, x(q) - x, y(q) - y, x(r) - x, y(r) - y, right - left + 1);
                shows = (int) ((mask | -mask) >>> 63);
            } else {
                left = Math.max(left, leastX);
                right = Math.min(right, greatestX);
                top = Math.max(top, leastY);
                bottom = Math.min(bottom, greatestY);
                shows = ~((right - left) | (bottom - top)) >>> 31;
            }
            numbers[kept] = number;
            areas[kept] = area;
            masks[kept] = mask;
            boxes[kept] = Chunk.box(left, top, right, bottom);
            kept += shows;
        }
        count = kept;
    }

    private void record(long firstRecord) {
        int[] corners = lists.corners;
        long[] positions = vertices.positions;
        double[] depths = vertices.depths;
        double[] inverses = vertices.inverses;
        long record = firstRecord;
        for (int i = 0; i < count; i++, record += RECORD_BYTES) {
            int number = numbers[i];
            int a = corners[3 * number];
            int b = corners[3 * number + 1];
            int c = corners[3 * number + 2];
            long p = positions[a];
            long q = positions[b];
            long r = positions[c];
            double scale = (double) ONE / areas[i];
            double secondX = (y(r) - y(p)) * scale;
            double secondY = (x(p) - x(r)) * scale;
            double thirdX = (y(p) - y(q)) * scale;
            double thirdY = (x(q) - x(p)) * scale;
            Native.putFloat(record + 4 * PrimitiveRecord.ORIGIN, x(p) * (1f / ONE));
            Native.putFloat(record + 4 * PrimitiveRecord.ORIGIN + 4, y(p) * (1f / ONE));

            double z = depths[a];
            double slopeX = (depths[b] - z) * secondX + (depths[c] - z) * thirdX;
            double slopeY = (depths[b] - z) * secondY + (depths[c] - z) * thirdY;
            double offset = bias == null ? 0 : bias.offset(slopeX, slopeY, z, depths[b], depths[c]);
            Setup.plane(record + 4 * PrimitiveRecord.DEPTH, z + offset, slopeX, slopeY);

            double first = inverses[a];
            double second = inverses[b];
            double third = inverses[c];
            Setup.plane(
                    record + 4 * PrimitiveRecord.INVERSE_W,
                    first,
                    (second - first) * secondX + (third - first) * thirdX,
                    (second - first) * secondY + (third - first) * thirdY);
            Setup.plane(record + 4 * PrimitiveRecord.WEIGHTS, 0, second * secondX, second * secondY);
            Setup.plane(record + 4 * PrimitiveRecord.WEIGHTS + 12, 0, third * thirdX, third * thirdY);
            Setup.identify(record, vertices.record(a), vertices.record(b), vertices.record(c), provokingLast);
            int clockwise = (int) (-areas[i] >> 63);
            Native.putInt(record + 4 * PrimitiveRecord.FRONT_FACING, frontIsClockwise ? clockwise : ~clockwise);
            Native.putInt(record + 4 * PrimitiveRecord.ID, lists.ids[number]);
            Native.putInt(record + 4 * PrimitiveRecord.LAYER, Chunk.layer(lists.contexts[number]));
        }
    }

    private void bin(int firstRecord) {
        int[] corners = lists.corners;
        long[] positions = vertices.positions;
        for (int i = 0; i < count; i++) {
            int number = numbers[i];
            int record = firstRecord + i * RECORD_BYTES;
            int turned = (int) (areas[i] >>> 63);
            long p = positions[corners[3 * number]];
            long q = positions[corners[3 * number + 1 + turned]];
            long r = positions[corners[3 * number + 2 - turned]];
            chunk.addTriangle(p, q, r, record, lists.contexts[number], boxes[i], masks[i]);
        }
    }
}
