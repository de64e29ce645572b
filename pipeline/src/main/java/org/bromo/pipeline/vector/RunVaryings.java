package org.bromo.pipeline.vector;

import static org.bromo.pipeline.records.PrimitiveRecord.INVERSE_W;
import static org.bromo.pipeline.records.PrimitiveRecord.ORIGIN;
import static org.bromo.pipeline.records.PrimitiveRecord.VERTICES;
import static org.bromo.pipeline.records.PrimitiveRecord.WEIGHTS;
import static org.bromo.pipeline.vector.Widest.*;

import java.util.Objects;
import jdk.incubator.vector.FloatVector;
import jdk.incubator.vector.IntVector;
import org.bromo.pipeline.host.Native;
import org.bromo.pipeline.records.Segments;

/** Interpolation with perspective. A primitive's records are read once, as scalars, however few lanes it has. */
public final class RunVaryings {
    private RunVaryings() {}

    /**
     * Each segment writes whole vectors, and the next overwrites what it wrote past its end.
     *
     * @param words of the vertex records, one for each of the first outputs
     * @param second scratch for the weights of the second vertex, as {@code third} is for the third's
     */
    public static void interpolate(
            Segments segments, int[] pixels, int[] words, float[][] outputs, float[] second, float[] third) {
        Objects.requireNonNull(pixels);
        Objects.requireNonNull(second);
        Objects.requireNonNull(third);
        int stride = opaque(LANES);
        int one = opaque(1);
        for (int segment = 0, size = segments.size(); segment < size; segment += one) {
            int first = segments.start(segment);
            int count = segments.start(segment + 1) - first;
            long record = segments.record(segment);
            FloatVector fromX = sub(floats(segments.offsetX(segment)), floats(Native.getFloat(record + 4 * ORIGIN)));
            FloatVector fromY = sub(floats(segments.offsetY(segment)), floats(Native.getFloat(record + 4 * ORIGIN + 4)));
            FloatVector inverse = heldAt(record + 4 * INVERSE_W);
            FloatVector inverseX = heldAt(record + 4 * INVERSE_W + 4);
            FloatVector inverseY = heldAt(record + 4 * INVERSE_W + 8);
            FloatVector weight1 = heldAt(record + 4 * WEIGHTS);
            FloatVector weight1X = heldAt(record + 4 * WEIGHTS + 4);
            FloatVector weight1Y = heldAt(record + 4 * WEIGHTS + 8);
            FloatVector weight2 = heldAt(record + 4 * WEIGHTS + 12);
            FloatVector weight2X = heldAt(record + 4 * WEIGHTS + 16);
            FloatVector weight2Y = heldAt(record + 4 * WEIGHTS + 20);
            int lane = 0;
            do {
                IntVector pixel = load(pixels, first + lane);
                FloatVector x = add(convert(and(pixel, ints(0xffff))), fromX);
                FloatVector y = add(convert(shr(pixel, 16)), fromY);
                FloatVector w = div(floats(1), fma(inverseX, x, fma(inverseY, y, inverse)));
                store(second, lane, mul(fma(weight1X, x, fma(weight1Y, y, weight1)), w));
                store(third, lane, mul(fma(weight2X, x, fma(weight2Y, y, weight2)), w));
                lane += stride;
            } while (lane < count);
            long vertex0 = segments.vertex(record, VERTICES);
            long vertex1 = segments.vertex(record, VERTICES + 1);
            long vertex2 = segments.vertex(record, VERTICES + 2);
            for (int i = 0; i < words.length; i += one) {
                float[] output = Objects.requireNonNull(outputs[i]);
                long word = 4L * words[i];
                FloatVector value = heldAt(vertex0 + word);
                FloatVector toSecond = sub(floats(Native.getFloat(vertex1 + word)), value);
                FloatVector toThird = sub(floats(Native.getFloat(vertex2 + word)), value);
                lane = 0;
                do {
                    store(output, first + lane, fma(load(third, lane), toThird, fma(load(second, lane), toSecond, value)));
                    lane += stride;
                } while (lane < count);
            }
        }
    }
}
