package org.bromo.rasterizer.transfer;

import static org.bromo.rasterizer.transfer.TexelGrid.SOURCE;
import static org.bromo.rasterizer.transfer.TexelGrid.TARGET;
import static org.lwjgl.vulkan.VK12.*;

import org.bromo.pipeline.format.Format;
import org.bromo.pipeline.format.Surface;
import org.bromo.pipeline.format.Texels;
import org.bromo.pipeline.ir.Builder;
import org.bromo.pipeline.ir.Program;
import org.bromo.pipeline.ir.Space;
import org.bromo.pipeline.ir.Value;
import org.bromo.pipeline.jit.RoutineCache;
import org.bromo.pipeline.jit.RoutineKey;
import org.bromo.pipeline.runtime.RegisterFile;

/**
 * Reduces the samples of each texel to one, by a {@code VkResolveModeFlagBits} (Vulkan, "Resolving Multisample
 * Images"). Integers are never averaged.
 */
public final class Resolve {
    private Resolve() {}

    /** Resolves the texels that both surfaces have, on all workers. */
    public static void resolve(Surface from, Surface to, int mode) {
        new Transfer(Transfer.overlap(to, from)) {
            @Override
            void rows(RegisterFile registers, int y, int count, int layer) {
                resolve(registers, from, to, mode, 0, y, to.width(), count, layer);
            }
        }.runAll();
    }

    /**
     * Resolves a rectangle of one layer, as far as it exists, on this thread. It overwrites the register file's ports.
     */
    public static void resolve(
            RegisterFile registers,
            Surface from,
            Surface to,
            int mode,
            int x,
            int y,
            int width,
            int height,
            int layer) {
        Surface source = from.region(x, y, layer, width, height, 1);
        Surface target = Transfer.overlap(to.region(x, y, layer, width, height, 1), source);
        if (target.bytes() == 0) {
            return;
        }
        Format format = from.format();
        boolean averages = mode == VK_RESOLVE_MODE_AVERAGE_BIT && !format.isInteger();
        boolean reduces = averages || mode == VK_RESOLVE_MODE_MIN_BIT || mode == VK_RESOLVE_MODE_MAX_BIT;
        if (format == to.format() && !reduces) {
            Copy.rectangle(source, target, 0, 0, target.width(), target.height(), 0);
        } else if (format == to.format() && averages && ByteMeans.fits(format)) {
            ByteMeans.resolve(registers, source, target);
        } else {
            SOURCE.bind(registers, source);
            Reduction reduction = new Reduction(format, to.format(), reduces ? from.samples() : 1, mode);
            TexelGrid.run(registers, RoutineCache.get(reduction), target);
        }
    }

    private record Reduction(Format from, Format to, int samples, int mode) implements RoutineKey {
        @Override
        public Program build() {
            Builder b = new Builder("resolve_".concat(from.name()));
            Texels.store(b, to, TARGET.memory(b, Space.GLOBAL), TARGET.offset(b, to, 0), reduce(b, 0, samples));
            return b.finish();
        }

        /** Reduces some samples in pairs, so that equal samples give exactly their value. */
        private Value[] reduce(Builder b, int first, int count) {
            if (count == 1) {
                return Texels.load(b, from, SOURCE.memory(b, Space.CONSTANT), SOURCE.offset(b, from, first));
            }
            Value[] low = reduce(b, first, count / 2);
            Value[] high = reduce(b, first + count / 2, count / 2);
            for (int i = 0; i < low.length; i++) {
                low[i] = switch (mode) {
                    case VK_RESOLVE_MODE_MIN_BIT -> b.min(low[i], high[i]);
                    case VK_RESOLVE_MODE_MAX_BIT -> b.max(low[i], high[i]);
                    default -> b.fma(low[i], b.f32(0.5f), b.mul(high[i], 0.5));
                };
            }
            return low;
        }

        @Override
        public boolean equals(Object other) {
            return other instanceof Reduction that
                    && from == that.from
                    && to == that.to
                    && samples == that.samples
                    && mode == that.mode;
        }

        @Override
        public int hashCode() {
            return ((from.ordinal() * 256 + to.ordinal()) * 32 + samples) * 16 + mode;
        }
    }
}
