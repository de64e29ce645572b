package org.bromo.pipeline.sampling;

import org.bromo.pipeline.ir.Builder;
import org.bromo.pipeline.ir.Value;

/** The face that a direction points to, by Vulkan's "Cube Map Face Selection". Z wins a tie, and then Y. */
final class Cube {
    static final int FACES = 6;

    private final Builder b;
    private final Value onZ;
    private final Value onY;
    private final Value negative;

    /** The direction in the face's own axes, as {@link #project} gives it. */
    private final Value[] local;

    /** Selects the face of a direction, which may be floats or integers. */
    Cube(Builder b, Value[] direction) {
        this.b = b;
        Value x = b.abs(direction[0]);
        Value y = b.abs(direction[1]);
        onZ = b.ge(b.abs(direction[2]), b.max(x, y));
        onY = b.and(b.not(onZ), b.ge(y, x));
        negative = b.lt(major(direction), b.constant(x.type, 0));
        local = project(direction);
    }

    Value face() {
        Value axis = b.select(onZ, b.i32(4), b.select(onY, b.i32(2), b.i32(0)));
        return b.select(negative, b.add(axis, 1), axis);
    }

    /** The coordinates on the face, from 0 to 1. */
    Value[] coordinates() {
        Value half = b.f32(0.5f);
        Value scale = b.div(half, local[2]);
        return new Value[] {b.fma(local[0], scale, half), b.fma(local[1], scale, half)};
    }

    /** The derivative of {@link #coordinates}, given that of the direction. */
    Value[] derivative(Value[] ofDirection) {
        Value[] change = project(ofDirection);
        Value scale = b.div(b.f32(0.5f), local[2]);
        Value shrink = b.mul(b.mul(change[2], scale), -2);
        return new Value[] {
            b.mul(b.fma(local[0], shrink, change[0]), scale), b.mul(b.fma(local[1], shrink, change[1]), scale)
        };
    }

    /** Returns a vector in the face's own axes: right, down and outward. */
    private Value[] project(Value[] v) {
        Value right = b.select(onY, v[0], flip(b, negative, b.select(onZ, v[0], b.neg(v[2]))));
        Value down = b.select(onY, flip(b, negative, v[2]), b.neg(v[1]));
        return new Value[] {right, down, flip(b, negative, major(v))};
    }

    private Value major(Value[] v) {
        return b.select(onZ, v[2], b.select(onY, v[1], v[0]));
    }

    private static Value flip(Builder b, Value condition, Value value) {
        return b.select(condition, b.neg(value), value);
    }

    /**
     * The column, row and face of a texel that may lie one step over an edge of its face.
     *
     * <p>In half texels from the cube's centre, such a texel is further out along the edge's axis than along any
     * other. Moved half a texel inward, it lies straight above the neighbour's first texel.
     */
    static Value[] overEdge(Builder b, Value column, Value row, Value face, Value size, Value outside) {
        Value last = b.add(size, -1);
        Value right = b.sub(b.shl(column, 1), last);
        Value down = b.sub(b.shl(row, 1), last);
        Value negative = b.ne(b.and(face, 1), b.i32(0));
        Value outward = flip(b, negative, b.select(outside, last, size));
        Value onX = b.lt(face, b.i32(2));
        Value onZ = b.ge(face, b.i32(4));
        Value[] direction = {
            b.select(onX, outward, flip(b, b.and(onZ, negative), right)),
            b.select(b.or(onX, onZ), b.neg(down), outward),
            b.select(onZ, outward, flip(b, negative, b.select(onX, b.neg(right), down)))
        };
        Cube next = new Cube(b, direction);
        return new Value[] {b.sar(b.add(next.local[0], last), 1), b.sar(b.add(next.local[1], last), 1), next.face()};
    }
}
