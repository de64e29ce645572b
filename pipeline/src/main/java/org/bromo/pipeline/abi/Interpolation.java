package org.bromo.pipeline.abi;

import org.bromo.pipeline.ir.Builder;
import org.bromo.pipeline.ir.Memory;
import org.bromo.pipeline.ir.Space;
import org.bromo.pipeline.ir.Type;
import org.bromo.pipeline.ir.Value;

/**
 * Builds the IR that interpolates at one position in each lane's pixel. The rasterizer uses it for a shader's inputs,
 * and a shader for {@code InterpolateAt*}, so the two agree to the bit.
 */
public final class Interpolation {
    private final Builder b;
    private final Memory records;
    private final Value primitive;
    private final Value x;
    private final Value y;

    /**
     * @param primitive the offset of the {@link PrimitiveRecord}
     * @param offsetX the position's distance from the pixel's left edge, in pixels
     */
    public Interpolation(Builder b, Value primitive, Value offsetX, Value offsetY) {
        this.b = b;
        this.records = records(b);
        this.primitive = primitive;
        this.x = b.add(pixel(b, 0), offsetX);
        this.y = b.add(pixel(b, 1), offsetY);
    }

    public static Interpolation atSample(Builder b, Value primitive, Value sample) {
        return new Interpolation(
                b, primitive, SamplePattern.position(b, 0, sample), SamplePattern.position(b, 1, sample));
    }

    /**
     * Interpolates at the pixel's centre if all its samples or none are covered, and else at the first covered sample.
     */
    public static Interpolation atCentroid(Builder b, Value primitive) {
        Value samples = b.input(Ports.SAMPLE_COUNT);
        Value coverage = b.input(Ports.COVERAGE);
        Value centre = b.or(b.eq(coverage, b.i32(0)), b.eq(coverage, b.add(b.shl(b.i32(1), samples), -1)));
        Value lowest = b.convert(Type.F32, b.and(coverage, b.neg(coverage)));
        Value first = b.add(b.shr(b.rawBits(lowest), 23), -127);
        return new Interpolation(
                b,
                primitive,
                b.select(centre, b.f32(0.5f), SamplePattern.position(b, 0, first)),
                b.select(centre, b.f32(0.5f), SamplePattern.position(b, 1, first)));
    }

    /** Returns the memory that holds the vertex and primitive records. */
    public static Memory records(Builder b) {
        return new Memory(Space.CONSTANT, b.input(Ports.PRIMITIVES), b.input(Ports.PRIMITIVE_BYTES));
    }

    private static Value pixel(Builder b, int axis) {
        Value pixel = b.input(Ports.PIXEL);
        return b.convert(Type.F32, axis == 0 ? b.and(pixel, 0xffff) : b.shr(pixel, 16));
    }

    /** Returns one coordinate of the position in the framebuffer. */
    public Value position(int axis) {
        return axis == 0 ? x : y;
    }

    /** Loads a word of the primitive's record. */
    public Value field(Type type, int word) {
        return b.load(type, records, b.add(primitive, 4 * word));
    }

    /** Evaluates the plane that starts at a word of the primitive's record. */
    public Value plane(int word) {
        Value dx = b.sub(x, field(Type.F32, PrimitiveRecord.ORIGIN));
        Value dy = b.sub(y, field(Type.F32, PrimitiveRecord.ORIGIN + 1));
        return b.fma(field(Type.F32, word + 1), dx, b.fma(field(Type.F32, word + 2), dy, field(Type.F32, word)));
    }

    /** Evaluates the depth as the depth test does, which is in plain Java and so without a fused multiply-add. */
    public Value depth() {
        Value dx = b.sub(x, field(Type.F32, PrimitiveRecord.ORIGIN));
        Value dy = b.sub(y, field(Type.F32, PrimitiveRecord.ORIGIN + 1));
        int word = PrimitiveRecord.DEPTH;
        Value inRow = b.add(b.mul(field(Type.F32, word + 2), dy), field(Type.F32, word));
        return b.add(b.mul(field(Type.F32, word + 1), dx), inRow);
    }

    /** Loads the bits of a word of the provoking vertex (Vulkan, "Flat Shading"). */
    public Value flat(int word) {
        return b.load(Type.I32, records, b.add(field(Type.I32, PrimitiveRecord.PROVOKING), 4 * word));
    }

    /** Interpolates a word of the {@link VertexRecord}, with or without perspective. */
    public Value varying(int word, boolean perspective) {
        Value first = vertex(0, word);
        Value sum = b.fma(weight(1, perspective), b.sub(vertex(1, word), first), first);
        return b.fma(weight(2, perspective), b.sub(vertex(2, word), first), sum);
    }

    private Value weight(int vertex, boolean perspective) {
        Value w = perspective
                ? b.div(b.f32(1), plane(PrimitiveRecord.INVERSE_W))
                : vertex(vertex, VertexRecord.POSITION + 3);
        return b.mul(plane(PrimitiveRecord.WEIGHTS + 3 * (vertex - 1)), w);
    }

    private Value vertex(int vertex, int word) {
        return b.load(Type.F32, records, b.add(field(Type.I32, PrimitiveRecord.VERTICES + vertex), 4 * word));
    }
}
