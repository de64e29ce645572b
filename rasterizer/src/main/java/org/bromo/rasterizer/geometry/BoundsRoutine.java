package org.bromo.rasterizer.geometry;

import org.bromo.pipeline.abi.PortAllocator;
import org.bromo.pipeline.abi.Ports;
import org.bromo.pipeline.abi.SamplePattern;
import org.bromo.pipeline.ir.Builder;
import org.bromo.pipeline.ir.Port;
import org.bromo.pipeline.ir.Program;
import org.bromo.pipeline.ir.Type;
import org.bromo.pipeline.ir.Value;
import org.bromo.pipeline.ir.Variable;
import org.bromo.pipeline.jit.StateKey;
import org.bromo.pipeline.runtime.RegisterFile;
import org.bromo.rasterizer.state.Rect;

/**
 * The routine that finds, for a triangle in each lane, the pixels that it may cover and, if those are few, the
 * {@link Chunk#MASK} of those that it does.
 */
final class BoundsRoutine extends StateKey {
    private static final PortAllocator PORTS = Ports.spare();

    static final Port FIRST_PIXEL = PORTS.varying("firstPixel", Type.I32);

    /** The last pixel of the bounding box. It is negative for a triangle that covers nothing. */
    static final Port LAST_PIXEL = PORTS.varying("lastPixel", Type.I32);

    static final Port UPPER_ROWS = PORTS.varying("upperRows", Type.I32);
    static final Port LOWER_ROWS = PORTS.varying("lowerRows", Type.I32);

    /** The x and the y of each corner, in 1/256 pixels. The corners may go round either way. */
    static final Port[] CORNERS = {
        PORTS.varying("x0", Type.I32),
        PORTS.varying("y0", Type.I32),
        PORTS.varying("x1", Type.I32),
        PORTS.varying("y1", Type.I32),
        PORTS.varying("x2", Type.I32),
        PORTS.varying("y2", Type.I32)
    };

    private static final Port LEAST_X = PORTS.uniform("leastX", Type.I32);
    private static final Port LEAST_Y = PORTS.uniform("leastY", Type.I32);
    private static final Port GREATEST_X = PORTS.uniform("greatestX", Type.I32);
    private static final Port GREATEST_Y = PORTS.uniform("greatestY", Type.I32);

    private static final int ONE = ViewportTransform.ONE;
    private static final int ROWS_A_WORD = 4;

    private final int samples;
    private final int firstSample;

    private record Point(Value x, Value y) {}

    /**
     * The columns at which an edge crosses successive rows. Each is a fraction whose denominator is the edge's height.
     * It is kept half a unit of that fraction away from every rounding boundary, which is more than the error of
     * floats, so the result is exact.
     */
    private static final class Edge {
        private final Value step;
        private Value crossing;

        /** Makes the edge from an upper end to a lower one. Both are relative to the first pixel's centre. */
        Edge(Builder b, Point from, Point to) {
            Value dx = b.sub(to.x, from.x);
            Value dy = b.sub(to.y, from.y);
            Value parts = b.sar(b.add(b.sub(b.mul(from.x, dy), b.mul(from.y, dx)), ONE - 1), 8);
            Value part = b.div(b.f32(1), b.convert(Type.F32, dy));
            crossing = b.add(b.mul(b.add(b.convert(Type.F32, parts), -0.5), part), 0.5);
            step = b.mul(b.convert(Type.F32, dx), part);
        }

        /**
         * Steps down a row, and returns a float that rounds to the first column whose centre is not left of the edge.
         */
        Value next(Builder b) {
            Value here = crossing;
            crossing = b.add(crossing, step);
            return here;
        }
    }

    BoundsRoutine(SamplePattern pattern) {
        super(pattern.samples(), firstSample(pattern));
        samples = pattern.samples();
        firstSample = firstSample(pattern);
    }

    /** Returns a distance that all samples keep from the edges of their pixel. */
    static int firstSample(SamplePattern pattern) {
        return pattern.isStandard() ? ONE / 2 / pattern.samples() : 0;
    }

    /** Sets the pixels that may be drawn. */
    static void limit(RegisterFile registers, Rect limits) {
        registers.set(LEAST_X, limits.x());
        registers.set(LEAST_Y, limits.y());
        registers.set(GREATEST_X, limits.x() + limits.width() - 1L);
        registers.set(GREATEST_Y, limits.y() + limits.height() - 1L);
    }

    @Override
    public Program build() {
        Builder b = new Builder("boxes");
        Point[] points = new Point[3];
        for (int i = 0; i < points.length; i++) {
            points[i] = new Point(b.input(CORNERS[2 * i]), b.input(CORNERS[2 * i + 1]));
        }
        Value leftmost = b.min(points[0].x, b.min(points[1].x, points[2].x));
        Value rightmost = b.max(points[0].x, b.max(points[1].x, points[2].x));
        order(b, points, 0);
        order(b, points, 1);
        order(b, points, 0);

        // No sample on the right or the bottom of a bounding box is covered.

        Value wholeLeft = b.sar(b.add(leftmost, firstSample - 1), 8);
        Value wholeTop = b.sar(b.add(points[0].y, firstSample - 1), 8);
        Value wholeRight = b.sar(b.add(rightmost, -firstSample - 1), 8);
        Value wholeBottom = b.sar(b.add(points[2].y, -firstSample - 1), 8);
        Value left = b.max(wholeLeft, b.input(LEAST_X));
        Value top = b.max(wholeTop, b.input(LEAST_Y));
        Value right = b.min(wholeRight, b.input(GREATEST_X));
        Value bottom = b.min(wholeBottom, b.input(GREATEST_Y));
        Variable shows = b.variable(b.and(b.le(left, right), b.le(top, bottom)));
        Variable upper = b.variable(b.i32(0));
        Variable lower = b.variable(b.i32(0));
        if (samples == 1) {
            Value cut = b.or(
                    b.or(b.xor(left, wholeLeft), b.xor(top, wholeTop)),
                    b.or(b.xor(right, wholeRight), b.xor(bottom, wholeBottom)));
            Value lastRow = b.sub(bottom, top);
            Value excess = b.and(b.or(b.sub(right, left), lastRow), -Chunk.MASK_SIZE);
            b.beginIf(b.eq(b.or(cut, excess), b.i32(0)));
            Value[] words = cover(b, points, b.add(b.shl(left, 8), ONE / 2), b.add(b.shl(top, 8), ONE / 2));
            // The edges give nonsense below the triangle, so those rows are masked off.
            Value spare = b.sub(b.i32(Integer.SIZE - Chunk.MASK_SIZE), b.shl(lastRow, 3));
            b.set(upper, b.and(words[0], b.shr(b.i32(-1), b.max(spare, b.i32(0)))));
            b.set(lower, b.and(words[1], b.and(b.shr(b.i32(-1), spare), b.sar(spare, 31))));
            b.set(shows, b.ne(b.or(b.get(upper), b.get(lower)), b.i32(0)));
            b.endIf();
        }
        b.output(FIRST_PIXEL, b.or(left, b.shl(top, 16)));
        b.output(LAST_PIXEL, b.select(b.get(shows), b.or(right, b.shl(bottom, 16)), b.i32(-1)));
        b.output(UPPER_ROWS, b.get(upper));
        b.output(LOWER_ROWS, b.get(lower));
        return b.finish();
    }

    /** Puts the upper of two neighbours first. */
    private static void order(Builder b, Point[] points, int first) {
        Point p = points[first];
        Point q = points[first + 1];
        Value swaps = b.lt(q.y, p.y);
        points[first] = new Point(b.select(swaps, q.x, p.x), b.min(p.y, q.y));
        points[first + 1] = new Point(b.select(swaps, p.x, q.x), b.max(p.y, q.y));
    }

    /**
     * Returns the words of the coverage mask. A pixel is covered if it lies left of exactly one of two edges: the
     * longest edge, and whichever other edge spans its row.
     */
    private static Value[] cover(Builder b, Point[] ordered, Value originX, Value originY) {
        Point[] points = new Point[3];
        for (int i = 0; i < points.length; i++) {
            points[i] = new Point(b.sub(ordered[i].x, originX), b.sub(ordered[i].y, originY));
        }
        Edge longest = new Edge(b, points[0], points[2]);
        Edge above = new Edge(b, points[0], points[1]);
        Edge below = new Edge(b, points[1], points[2]);
        Value[] words = new Value[Chunk.MASK_SIZE / ROWS_A_WORD];
        for (int word = 0; word < words.length; word++) {
            Value oneSide = b.i32(-0x0101_0101);
            Value otherSide = oneSide;
            for (int row = 0; row < ROWS_A_WORD; row++) {
                Value isAbove = b.lt(b.i32(ONE * (ROWS_A_WORD * word + row)), points[1].y);
                oneSide = b.add(oneSide, bit(b, row, longest.next(b)));
                otherSide = b.add(otherSide, bit(b, row, b.select(isAbove, above.next(b), below.next(b))));
            }
            words[word] = b.xor(oneSide, otherSide);
        }
        return words;
    }

    /**
     * Returns the bit of a column, from 0 to 8, in a row's byte. Subtracting the byte's lowest bit from it gives the
     * mask of all columns to its left.
     */
    private static Value bit(Builder b, int row, Value column) {
        return b.shl(b.i32(1 << (Chunk.MASK_SIZE * row)), b.rawBits(b.add(column, 0x1.8p23)));
    }
}
