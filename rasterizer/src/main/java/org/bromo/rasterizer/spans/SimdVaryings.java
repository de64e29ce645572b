package org.bromo.rasterizer.spans;

import static org.bromo.pipeline.abi.PrimitiveRecord.INVERSE_W;
import static org.bromo.pipeline.abi.PrimitiveRecord.ORIGIN;
import static org.bromo.pipeline.abi.PrimitiveRecord.VERTICES;
import static org.bromo.pipeline.abi.PrimitiveRecord.WEIGHTS;
import static org.bromo.pipeline.jdk.IntMaxOps.*;

import java.util.Objects;
import jdk.incubator.vector.FloatVector;
import jdk.incubator.vector.IntVector;
import org.bromo.pipeline.abi.VertexRecord;

/**
 * Interpolates varyings, as the Vulkan specification's section "Basic Polygon
 * Rasterization" says. A primitive's records are read once, as scalars, however few lanes it has. The weights have
 * a loop of their own, because together the two would run out of CPU registers.
 */
public final class SimdVaryings {
    /** The words that one call interpolates. */
    public static final int WORDS = 4;

    private SimdVaryings() {}

    /**
     * Finds each lane's weights of the second and the third vertex. Each segment writes whole vectors, and the next
     * overwrites what it wrote past its end.
     */
    public static void weigh(Segments segments, int[] pixels, float[] seconds, float[] thirds) {
        Objects.requireNonNull(pixels);
        Objects.requireNonNull(seconds);
        Objects.requireNonNull(thirds);
        for (int segment = 0, size = segments.size(); segment < size; segment += opaque(1)) {
            long record = segments.record(segment);
            FloatVector fromX = sub(floats(segments.offsetX(segment)), at(record + 4 * ORIGIN));
            FloatVector fromY = sub(floats(segments.offsetY(segment)), at(record + 4 * ORIGIN + 4));
            FloatVector inverse = hoisted(at(record + 4 * INVERSE_W));
            FloatVector inverseX = hoisted(at(record + 4 * INVERSE_W + 4));
            FloatVector inverseY = hoisted(at(record + 4 * INVERSE_W + 8));
            FloatVector second = hoisted(at(record + 4 * WEIGHTS));
            FloatVector secondX = hoisted(at(record + 4 * WEIGHTS + 4));
            FloatVector secondY = hoisted(at(record + 4 * WEIGHTS + 8));
            FloatVector third = hoisted(at(record + 4 * WEIGHTS + 12));
            FloatVector thirdX = hoisted(at(record + 4 * WEIGHTS + 16));
            FloatVector thirdY = hoisted(at(record + 4 * WEIGHTS + 20));
            int lane = segments.start(segment);
            int end = segments.start(segment + 1);
            int stride = opaque(LANES);
            while (true) {
                IntVector pixel = load(pixels, lane);
                FloatVector x = add(convert(and(pixel, ints(0xffff))), fromX);
                FloatVector y = add(convert(shr(pixel, 16)), fromY);
                FloatVector w = div(floats(1), fma(inverseX, x, fma(inverseY, y, inverse)));
                store(seconds, lane, mul(fma(secondX, x, fma(secondY, y, second)), w));
                store(thirds, lane, mul(fma(thirdX, x, fma(thirdY, y, third)), w));
                if (lane + stride >= end) {
                    break;
                }
                // A store across two cache lines costs more than doing a few lanes again.
                lane = (lane + stride) & -stride;
            }
        }
    }

    /** Does what {@link #weigh} does for varyings without perspective correction. */
    public static void weighLinearly(Segments segments, int[] pixels, float[] seconds, float[] thirds) {
        Objects.requireNonNull(pixels);
        Objects.requireNonNull(seconds);
        Objects.requireNonNull(thirds);
        for (int segment = 0, size = segments.size(); segment < size; segment += opaque(1)) {
            long record = segments.record(segment);
            FloatVector fromX = sub(floats(segments.offsetX(segment)), at(record + 4 * ORIGIN));
            FloatVector fromY = sub(floats(segments.offsetY(segment)), at(record + 4 * ORIGIN + 4));
            FloatVector secondW = at(segments.vertex(record, VERTICES + 1) + 4 * (VertexRecord.POSITION + 3));
            FloatVector thirdW = at(segments.vertex(record, VERTICES + 2) + 4 * (VertexRecord.POSITION + 3));
            long second = record + 4 * WEIGHTS;
            long third = second + 12;
            int end = segments.start(segment + 1);
            for (int lane = segments.start(segment), stride = opaque(LANES); lane < end; lane += stride) {
                IntVector pixel = load(pixels, lane);
                FloatVector x = add(convert(and(pixel, ints(0xffff))), fromX);
                FloatVector y = add(convert(shr(pixel, 16)), fromY);
                store(seconds, lane, mul(fma(at(second + 4), x, fma(at(second + 8), y, at(second))), secondW));
                store(thirds, lane, mul(fma(at(third + 4), x, fma(at(third + 8), y, at(third))), thirdW));
            }
        }
    }

    /**
     * Interpolates four words of the vertex records, which need not differ, into their outputs. It goes through the
     * lanes as {@link #weigh} does.
     *
     * @param from the index of the first of the four in {@code words} and {@code outputs}
     */
    public static void interpolate(
            Segments segments, float[] seconds, float[] thirds, int[] words, float[][] outputs, int from) {
        Objects.requireNonNull(seconds);
        Objects.requireNonNull(thirds);
        float[] a = Objects.requireNonNull(outputs[from]);
        float[] b = Objects.requireNonNull(outputs[from + 1]);
        float[] c = Objects.requireNonNull(outputs[from + 2]);
        float[] d = Objects.requireNonNull(outputs[from + 3]);
        int wordA = 4 * words[from];
        int wordB = 4 * words[from + 1];
        int wordC = 4 * words[from + 2];
        int wordD = 4 * words[from + 3];
        for (int segment = 0, size = segments.size(); segment < size; segment += opaque(1)) {
            long record = segments.record(segment);
            long vertex0 = segments.vertex(record, VERTICES);
            long vertex1 = segments.vertex(record, VERTICES + 1);
            long vertex2 = segments.vertex(record, VERTICES + 2);
            FloatVector a0 = hoisted(at(vertex0 + wordA));
            FloatVector a1 = sub(at(vertex1 + wordA), a0);
            FloatVector a2 = sub(at(vertex2 + wordA), a0);
            FloatVector b0 = hoisted(at(vertex0 + wordB));
            FloatVector b1 = sub(at(vertex1 + wordB), b0);
            FloatVector b2 = sub(at(vertex2 + wordB), b0);
            FloatVector c0 = hoisted(at(vertex0 + wordC));
            FloatVector c1 = sub(at(vertex1 + wordC), c0);
            FloatVector c2 = sub(at(vertex2 + wordC), c0);
            FloatVector d0 = hoisted(at(vertex0 + wordD));
            FloatVector d1 = sub(at(vertex1 + wordD), d0);
            FloatVector d2 = sub(at(vertex2 + wordD), d0);
            int lane = segments.start(segment);
            int end = segments.start(segment + 1);
            int stride = opaque(LANES);
            while (true) {
                FloatVector weight1 = load(seconds, lane);
                FloatVector weight2 = load(thirds, lane);
                store(a, lane, fma(weight2, a2, fma(weight1, a1, a0)));
                store(b, lane, fma(weight2, b2, fma(weight1, b1, b0)));
                store(c, lane, fma(weight2, c2, fma(weight1, c1, c0)));
                store(d, lane, fma(weight2, d2, fma(weight1, d1, d0)));
                if (lane + stride >= end) {
                    break;
                }
                lane = (lane + stride) & -stride;
            }
        }
    }
}
