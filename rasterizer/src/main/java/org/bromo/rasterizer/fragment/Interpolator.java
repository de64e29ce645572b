package org.bromo.rasterizer.fragment;

import org.bromo.pipeline.abi.Interpolation;
import org.bromo.pipeline.abi.PortAllocator;
import org.bromo.pipeline.abi.Ports;
import org.bromo.pipeline.abi.PrimitiveRecord;
import org.bromo.pipeline.abi.SamplePattern;
import org.bromo.pipeline.abi.Varying;
import org.bromo.pipeline.abi.VertexRecord;
import org.bromo.pipeline.ir.Arithmetic;
import org.bromo.pipeline.ir.Port;
import org.bromo.pipeline.ir.Type;
import org.bromo.pipeline.jdk.Cpu;
import org.bromo.pipeline.jdk.Native;
import org.bromo.pipeline.runtime.RegisterFile;
import org.bromo.pipeline.runtime.SharedVectorCode;
import org.bromo.rasterizer.fragment.FragmentInputs.BuiltIn;
import org.bromo.rasterizer.fragment.FragmentInputs.Group;
import org.bromo.rasterizer.spans.DepthPlane;
import org.bromo.rasterizer.spans.Segments;
import org.bromo.rasterizer.spans.SimdVaryings;

/**
 * Fills a fragment shader's input ports, one segment at a time, with the same bits as {@link Interpolation} computes.
 * All shaders share these few loops, so a new one needs no routine for its inputs.
 */
final class Interpolator {
    private static final PortAllocator PORTS = Ports.spare();
    private static final Port SECOND = PORTS.varying("secondWeight", Type.F32);
    private static final Port THIRD = PORTS.varying("thirdWeight", Type.F32);

    private static final SharedVectorCode PERSPECTIVE = new Warmup(true);
    private static final SharedVectorCode LINEAR = new Warmup(false);

    private final RegisterFile registers;
    private final FragmentBatch batch;
    private final Segments segments;
    private final DepthPlane depthPlane = new DepthPlane();
    private final float[][] outputs = new float[VertexRecord.WORDS + SimdVaryings.WORDS][];

    // These hold the position at which each lane is interpolated.
    private float[] x = {};
    private float[] y = {};

    Interpolator(RegisterFile registers, FragmentBatch batch) {
        this.registers = registers;
        this.batch = batch;
        segments = batch.segments;
    }

    void run(FragmentInputs inputs, SamplePattern samples) {
        for (Group group : inputs.groups) {
            if (group.mode == Varying.Mode.FLAT) {
                flat(group);
                continue;
            }
            for (int i = 0; i < group.ports.length; i++) {
                outputs[i] = registers.floats(group.ports[i]);
            }
            boolean perspective = group.mode == Varying.Mode.PERSPECTIVE;
            if (!group.centroid
                    && Cpu.HAS_FMA
                    && (perspective ? PERSPECTIVE : LINEAR).isReady(batch.count * group.size)) {
                float[] second = registers.floats(SECOND);
                float[] third = registers.floats(THIRD);
                weigh(perspective, segments, batch.pixels, second, third);
                for (int i = 0; i < group.size; i += SimdVaryings.WORDS) {
                    SimdVaryings.interpolate(segments, second, third, group.words, outputs, i);
                }
            } else {
                locate(group.centroid ? samples : SamplePattern.CENTRE);
                for (int segment = 0; segment < segments.size(); segment++) {
                    varyings(group, segment);
                }
            }
        }
        if (inputs.needsPosition) {
            locate(SamplePattern.CENTRE);
        }
        for (BuiltIn builtIn : inputs.builtIns) {
            for (int segment = 0; builtIn.compareTo(BuiltIn.Y) > 0 && segment < segments.size(); segment++) {
                builtIn(builtIn, segment);
            }
        }
    }

    private static void weigh(boolean perspective, Segments segments, int[] pixels, float[] second, float[] third) {
        if (perspective) {
            SimdVaryings.weigh(segments, pixels, second, third);
        } else {
            SimdVaryings.weighLinearly(segments, pixels, second, third);
        }
    }

    private void flat(Group group) {
        for (int i = 0; i < group.size; i++) {
            int[] port = registers.ints(group.ports[i]);
            for (int segment = 0; segment < segments.size(); segment++) {
                long vertex = segments.vertex(segments.record(segment), PrimitiveRecord.PROVOKING);
                segments.fill(port, segment, Native.getInt(vertex + 4L * group.words[i]));
            }
        }
    }

    /**
     * Leaves each lane's position in the ports of {@code FragCoord}.
     *
     * @param samples the pixel's samples if the position is the centroid, and else the centre
     */
    private void locate(SamplePattern samples) {
        x = registers.floats(BuiltIn.X.port);
        y = registers.floats(BuiltIn.Y.port);
        int step = segments.pattern.samples() == 1 ? segments.size() : 1;
        for (int segment = 0; segment < segments.size(); segment += step) {
            int first = segments.start(segment);
            int end = segments.start(segment + step);
            position(x, batch.pixels, 0, segments.offsetX(segment), first, end);
            position(y, batch.pixels, 16, segments.offsetY(segment), first, end);
        }
        for (int lane = 0; samples.samples() > 1 && lane < batch.count; lane++) {
            int covered = batch.coverage[lane];
            if (covered != 0 && covered != (1 << samples.samples()) - 1) {
                int sample = Integer.numberOfTrailingZeros(covered);
                x[lane] += samples.x(sample) / 16f - 0.5f;
                y[lane] += samples.y(sample) / 16f - 0.5f;
            }
        }
    }

    private static void position(float[] to, int[] pixels, int shift, float offset, int first, int end) {
        for (int lane = first; lane < end; lane++) {
            to[lane] = (pixels[lane] >>> shift & 0xffff) + offset;
        }
    }

    private void varyings(Group group, int segment) {
        int first = segments.start(segment);
        int end = segments.start(segment + 1);
        long record = segments.record(segment);
        long vertex0 = segments.vertex(record, PrimitiveRecord.VERTICES);
        long vertex1 = segments.vertex(record, PrimitiveRecord.VERTICES + 1);
        long vertex2 = segments.vertex(record, PrimitiveRecord.VERTICES + 2);
        float[] second = registers.floats(SECOND);
        float[] third = registers.floats(THIRD);
        plane(second, segment, PrimitiveRecord.WEIGHTS);
        plane(third, segment, PrimitiveRecord.WEIGHTS + 3);
        if (group.mode == Varying.Mode.PERSPECTIVE) {
            plane(outputs[0], segment, PrimitiveRecord.INVERSE_W);
            divide(second, third, outputs[0], first, end);
        } else {
            scale(second, Native.getFloat(vertex1 + 4 * (VertexRecord.POSITION + 3)), first, end);
            scale(third, Native.getFloat(vertex2 + 4 * (VertexRecord.POSITION + 3)), first, end);
        }
        for (int i = 0; i < group.size; i++) {
            long word = 4L * group.words[i];
            float value = Native.getFloat(vertex0 + word);
            float toSecond = Native.getFloat(vertex1 + word) - value;
            float toThird = Native.getFloat(vertex2 + word) - value;
            affine(outputs[i], second, 0, toSecond, third, 0, toThird, value, first, end);
        }
    }

    /** Evaluates the plane that starts at a word of a primitive's record. */
    private void plane(float[] to, int segment, int word) {
        long record = segments.record(segment);
        long plane = record + 4L * word;
        affine(
                to,
                y,
                Native.getFloat(record + 4 * PrimitiveRecord.ORIGIN + 4),
                Native.getFloat(plane + 8),
                x,
                Native.getFloat(record + 4 * PrimitiveRecord.ORIGIN),
                Native.getFloat(plane + 4),
                Native.getFloat(plane),
                segments.start(segment),
                segments.start(segment + 1));
    }

    /** Computes {@code value + (u - u0) * du + (v - v0) * dv} for a range of lanes. */
    private static void affine(
            float[] to, float[] u, float u0, float du, float[] v, float v0, float dv, float value, int first, int end) {
        for (int lane = first; lane < end; lane++) {
            to[lane] = Cpu.HAS_FMA
                    ? Math.fma(v[lane] - v0, dv, Math.fma(u[lane] - u0, du, value))
                    : Arithmetic.fma(v[lane] - v0, dv, Arithmetic.fma(u[lane] - u0, du, value));
        }
    }

    private static void divide(float[] second, float[] third, float[] inverseW, int first, int end) {
        for (int lane = first; lane < end; lane++) {
            float w = 1 / inverseW[lane];
            second[lane] *= w;
            third[lane] *= w;
        }
    }

    private static void scale(float[] weights, float w, int first, int end) {
        for (int lane = first; lane < end; lane++) {
            weights[lane] *= w;
        }
    }

    private void builtIn(BuiltIn builtIn, int segment) {
        long record = segments.record(segment);
        if (builtIn == BuiltIn.DEPTH) {
            float[] depths = registers.floats(builtIn.port);
            depthPlane.load(record);
            for (int lane = segments.start(segment), end = segments.start(segment + 1); lane < end; lane++) {
                depths[lane] = depthPlane.at(x[lane], depthPlane.inRow(y[lane]));
            }
        } else if (builtIn.needsPosition()) {
            plane(registers.floats(builtIn.port), segment, builtIn.word);
        } else {
            int value = builtIn == BuiltIn.PRIMITIVE
                    ? segments.primitive(segment)
                    : builtIn == BuiltIn.SAMPLE_ID
                            ? segments.sample(segment)
                            : Native.getInt(record + 4L * builtIn.word);
            segments.fill(registers.ints(builtIn.port), segment, value);
        }
    }

    private static final class Warmup extends SharedVectorCode {
        private final long memory = Native.allocate(4 * PrimitiveRecord.WORDS);
        private final Segments some = new Segments();
        private final int[] words = new int[SimdVaryings.WORDS];
        private final float[] scratch = new float[128];
        private final float[][] results = {scratch, scratch, scratch, scratch};
        private final boolean perspective;
        private int calls;

        Warmup(boolean perspective) {
            this.perspective = perspective;
        }

        @Override
        protected void exercise(Object register) {
            some.records = memory;
            some.clear();
            some.begin(0, 0, 0);
            if (++calls % 3 == 0) {
                some.begin(1, 0, 0);
            }
            some.end(calls % 5 == 0 ? 96 : 2);
            weigh(perspective, some, RegisterFile.LANE_INDICES, scratch, scratch);
            SimdVaryings.interpolate(some, scratch, scratch, words, results, 0);
        }
    }
}
