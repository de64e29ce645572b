package org.bromo.rasterizer.transfer;

import static org.bromo.rasterizer.transfer.TexelGrid.FIRST_FREE_UNIFORM;
import static org.bromo.rasterizer.transfer.TexelGrid.TARGET;
import static org.lwjgl.vulkan.VK10.*;

import java.util.List;
import org.bromo.pipeline.format.Format;
import org.bromo.pipeline.format.Surface;
import org.bromo.pipeline.format.Texels;
import org.bromo.pipeline.ir.Builder;
import org.bromo.pipeline.ir.Port;
import org.bromo.pipeline.ir.Program;
import org.bromo.pipeline.ir.Space;
import org.bromo.pipeline.ir.Type;
import org.bromo.pipeline.ir.Value;
import org.bromo.pipeline.jdk.Native;
import org.bromo.pipeline.jit.Routine;
import org.bromo.pipeline.jit.RoutineCache;
import org.bromo.pipeline.jit.RoutineKey;
import org.bromo.pipeline.runtime.RegisterFile;
import org.bromo.pipeline.sampling.ImageOperands;
import org.bromo.pipeline.sampling.ImageType;
import org.bromo.pipeline.sampling.ImageType.Shape;
import org.bromo.pipeline.sampling.Images;
import org.bromo.pipeline.sampling.SamplerRecord;
import org.bromo.pipeline.sampling.ViewRecord;

/**
 * A scaled, mirrored and converting copy (Vulkan, "Image Copies With Scaling"). It reads its source as a shader would,
 * clamped to the surface's edges.
 */
public final class Blit extends Transfer {
    /** The address of a view's record, which a sampler's record follows. */
    private static final Port RECORDS = Port.uniform("records", Type.I64, FIRST_FREE_UNIFORM);

    private static final Port FIRST_ROW = Port.uniform("firstRow", Type.I32, FIRST_FREE_UNIFORM + 1);
    private static final Port START_X = Port.uniform("startX", Type.F32, FIRST_FREE_UNIFORM + 2);
    private static final Port START_Y = Port.uniform("startY", Type.F32, FIRST_FREE_UNIFORM + 3);
    private static final Port STEP_X = Port.uniform("stepX", Type.F32, FIRST_FREE_UNIFORM + 4);
    private static final Port STEP_Y = Port.uniform("stepY", Type.F32, FIRST_FREE_UNIFORM + 5);
    private static final Port SLICE = Port.uniform("slice", Type.F32, FIRST_FREE_UNIFORM + 6);

    private final Surface to;
    private final Mapping[] axes;
    private final long records;
    private final boolean blendsSlices;
    private final Routine routine;

    /**
     * The mapping along one axis: the target's range, the source coordinate of its first texel's centre, and the step.
     */
    private record Mapping(int first, int count, double start, double step) {
        static Mapping of(int[] from, int[] to, int axis) {
            int first = Math.min(to[axis], to[axis + 3]);
            double step = (double) (from[axis + 3] - from[axis]) / (to[axis + 3] - to[axis]);
            double start = from[axis] + (first + 0.5 - to[axis]) * step;
            return new Mapping(first, Math.abs(to[axis + 3] - to[axis]), start, step);
        }
    }

    private Blit(Surface to, Mapping[] axes, long records, boolean linear) {
        super(to);
        this.to = to;
        this.axes = axes;
        this.records = records;
        blendsSlices = linear && Math.abs(axes[2].step) != 1;
        routine = RoutineCache.get(new Conversion(to.format(), blendsSlices));
    }

    /** Blits one box to another. A box is the x, y and z of two corners, where z counts layers or depth slices. */
    public static void blit(Surface from, int[] fromBox, Surface to, int[] toBox, boolean linear) {
        Mapping x = Mapping.of(fromBox, toBox, 0);
        Mapping y = Mapping.of(fromBox, toBox, 1);
        Mapping z = Mapping.of(fromBox, toBox, 2);
        Surface source = from;
        Surface target = to.region(x.first, y.first, z.first, x.count, y.count, z.count);
        boolean filters = linear && (Math.abs(x.step) != 1 || Math.abs(y.step) != 1 || Math.abs(z.step) != 1);
        if (from.format() == to.format() && !filters) {
            if (x.step == 1 && y.step == 1 && z.step == 1) {
                Copy.copy(from.region((int) x.start, (int) y.start, (int) z.start, x.count, y.count, z.count), target);
                return;
            }
            source = from.as(Format.raw(from.format().bytes()));
            target = target.as(source.format());
        }
        long records = Native.allocate(ViewRecord.BYTES + SamplerRecord.BYTES);
        try {
            ViewRecord.writeImage(records, List.of(source));
            sampler(filters).write(records + ViewRecord.BYTES);
            new Blit(target, new Mapping[] {x, y, z}, records, filters).runAll();
        } finally {
            Native.free(records);
        }
    }

    private static SamplerRecord sampler(boolean linear) {
        SamplerRecord sampler = new SamplerRecord();
        sampler.magFilter = linear ? VK_FILTER_LINEAR : VK_FILTER_NEAREST;
        sampler.addressModeU = VK_SAMPLER_ADDRESS_MODE_CLAMP_TO_EDGE;
        sampler.addressModeV = VK_SAMPLER_ADDRESS_MODE_CLAMP_TO_EDGE;
        sampler.addressModeW = VK_SAMPLER_ADDRESS_MODE_CLAMP_TO_EDGE;
        sampler.unnormalizedCoordinates = true;
        return sampler;
    }

    @Override
    void rows(RegisterFile registers, int y, int count, int layer) {
        double slice = axes[2].start + layer * axes[2].step;
        registers.set(RECORDS, records);
        registers.set(FIRST_ROW, y);
        set(registers, START_X, axes[0].start);
        set(registers, START_Y, axes[1].start);
        set(registers, STEP_X, axes[0].step);
        set(registers, STEP_Y, axes[1].step);
        set(registers, SLICE, blendsSlices ? slice : Math.floor(slice));
        TexelGrid.run(registers, routine, to.region(0, y, layer, to.width(), count, 1));
    }

    private static void set(RegisterFile registers, Port port, double value) {
        registers.set(port, Float.floatToRawIntBits((float) value));
    }

    private record Conversion(Format format, boolean blendsSlices) implements RoutineKey {
        @Override
        public Program build() {
            Builder b = new Builder("blit_".concat(format.name()));
            Value column = b.convert(Type.F32, b.input(TexelGrid.X));
            Value row = b.convert(Type.F32, b.add(b.input(TexelGrid.Y), b.input(FIRST_ROW)));
            ImageOperands operands = new ImageOperands(List.of(
                    b.fma(column, b.input(STEP_X), b.input(START_X)),
                    b.fma(row, b.input(STEP_Y), b.input(START_Y)),
                    b.input(SLICE)));
            operands.lod = b.f32(0);
            ImageType type = new ImageType(blendsSlices ? Shape.VOLUME : Shape.PLANE, !blendsSlices, format.type());
            Value[] texel = new Images(b, type, b.input(RECORDS))
                    .sample(b.add(b.input(RECORDS), ViewRecord.BYTES), operands)
                    .toArray(new Value[0]);
            for (int i = 0; format.isInteger() && i < texel.length; i++) {
                texel[i] = Texels.saturate(b, format, i, texel[i]);
            }
            Texels.store(b, format, TARGET.memory(b, Space.GLOBAL), TARGET.offset(b, format, 0), texel);
            return b.finish();
        }

        @Override
        public boolean equals(Object other) {
            return other instanceof Conversion that && format == that.format && blendsSlices == that.blendsSlices;
        }

        @Override
        public int hashCode() {
            return format.ordinal() * 2 + (blendsSlices ? 1 : 0);
        }
    }
}
