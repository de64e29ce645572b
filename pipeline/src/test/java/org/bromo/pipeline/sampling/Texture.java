package org.bromo.pipeline.sampling;

import static org.lwjgl.vulkan.VK10.*;

import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import org.bromo.pipeline.format.Format;
import org.bromo.pipeline.format.ImageLayout;
import org.bromo.pipeline.format.Surface;
import org.bromo.pipeline.format.TexelModel;
import org.bromo.pipeline.ir.Builder;
import org.bromo.pipeline.jdk.Native;
import org.bromo.pipeline.sampling.ImageType.Shape;

/** An image of noise, with a view and a sampler. */
final class Texture implements AutoCloseable {
    final ImageType type;
    final Format format;
    final TexelModel model;
    final List<Surface> levels = new ArrayList<>();
    final SamplerRecord sampler = new SamplerRecord();
    final int[] swizzle = new int[4];
    final long view;

    /** The layers of a volume are its slices. */
    Texture(Shape shape, boolean arrayed, Format format, int width, int height, int layers, int levelCount) {
        this(shape, arrayed, layout(shape, format, width, height, layers, levelCount));
    }

    Texture(Shape shape, boolean arrayed, ImageLayout layout) {
        format = layout.format();
        type = new ImageType(shape, arrayed, format.type());
        model = new TexelModel(format);
        byte[] noise = new byte[(int) layout.bytes()];
        new Random(noise.length).nextBytes(noise);
        for (int i = 1; format == Format.R16G16_SFLOAT && i < noise.length; i += 2) {
            noise[i] = (byte) (noise[i] & 0x87 | 0x30);
        }
        view = Native.allocate(ViewRecord.BYTES + SamplerRecord.BYTES + noise.length);
        long texels = view + ViewRecord.BYTES + SamplerRecord.BYTES;
        Native.write(noise, 0, texels, noise.length);
        for (int level = 0; level < layout.levels(); level++) {
            levels.add(layout.surface(texels, format.aspects(), level));
        }
        sampler.maxLod = VK_LOD_CLAMP_NONE;
    }

    private static ImageLayout layout(Shape shape, Format format, int width, int height, int layers, int levels) {
        boolean volume = shape == Shape.VOLUME;
        return new ImageLayout(format, width, height, volume ? layers : 1, levels, volume ? 1 : layers, 1, false);
    }

    long samplerAddress() {
        return view + ViewRecord.BYTES;
    }

    void writeRecords() {
        ViewRecord.writeImage(view, levels, swizzle);
        sampler.write(samplerAddress());
    }

    Images images(Builder b) {
        writeRecords();
        return new Images(b, type, b.i64(view));
    }

    double texel(int level, int x, int y, int layer, int channel) {
        return model.read(levels.get(level).address(x, y, layer), channel);
    }

    @Override
    public void close() {
        Native.free(view);
    }
}
