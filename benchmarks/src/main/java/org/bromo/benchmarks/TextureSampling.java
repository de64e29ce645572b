package org.bromo.benchmarks;

import static org.lwjgl.vulkan.VK10.*;

import java.util.Random;
import java.util.stream.IntStream;
import org.bromo.pipeline.abi.BindingBlock;
import org.bromo.pipeline.abi.DescriptorRecord;
import org.bromo.pipeline.abi.Range;
import org.bromo.pipeline.format.Format;
import org.bromo.pipeline.format.ImageLayout;
import org.bromo.pipeline.jdk.Native;
import org.bromo.pipeline.sampling.SamplerRecord;
import org.bromo.pipeline.sampling.ViewRecord;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.OperationsPerInvocation;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Setup;

/**
 * Measures the time for a pixel that reads a rotated, slightly minified texture. {@link Blending} measures a pixel
 * without the read.
 */
public class TextureSampling extends Drawing {
    private static final int TEXELS = 512;
    private static final int LEVELS = Integer.numberOfTrailingZeros(TEXELS) + 1;

    /** The filters, from the cheapest to the dearest. */
    public enum Filter {
        NEAREST,
        BILINEAR,
        TRILINEAR,
        ANISOTROPIC
    }

    @Param({"R8G8B8A8_UNORM", "R8G8B8A8_SRGB", "BC3_UNORM_BLOCK"})
    public Format format = Format.R8G8B8A8_UNORM;

    @Param
    public Filter filter = Filter.NEAREST;

    @Setup
    public void prepare() {
        long descriptor = allocate(DescriptorRecord.BYTES);
        Native.putLong(descriptor + DescriptorRecord.VIEW, view());
        Native.putLong(descriptor + DescriptorRecord.SAMPLER, sampler());
        Range.write(resources + BindingBlock.SETS, descriptor, DescriptorRecord.BYTES);
        String color = "texture(image, mat2(2.9, 0.9, -0.3, 1.0) * uv)";
        prepare(Format.R8G8B8A8_UNORM, Grid.WHOLE, VK_CULL_MODE_NONE, color, REPLACE);
    }

    @Benchmark
    @OperationsPerInvocation(PIXELS)
    public void pixel() {
        render();
    }

    private long view() {
        ImageLayout layout = new ImageLayout(format, TEXELS, TEXELS, 1, LEVELS, 1, 1, false);
        byte[] noise = new byte[Math.toIntExact(layout.bytes())];
        new Random(0).nextBytes(noise);
        long texels = allocate(noise.length);
        Native.write(noise, 0, texels, noise.length);
        long view = allocate(ViewRecord.BYTES);
        ViewRecord.writeImage(
                view,
                IntStream.range(0, LEVELS)
                        .mapToObj(level -> layout.surface(texels, VK_IMAGE_ASPECT_COLOR_BIT, level))
                        .toList(),
                new int[4]);
        return view;
    }

    private long sampler() {
        SamplerRecord sampler = new SamplerRecord();
        sampler.magFilter = filter == Filter.NEAREST ? VK_FILTER_NEAREST : VK_FILTER_LINEAR;
        sampler.minFilter = sampler.magFilter;
        sampler.mipmapMode = VK_SAMPLER_MIPMAP_MODE_LINEAR;
        sampler.maxLod = filter.compareTo(Filter.TRILINEAR) < 0 ? 0 : VK_LOD_CLAMP_NONE;
        sampler.maxAnisotropy = filter == Filter.ANISOTROPIC ? SamplerRecord.MAX_ANISOTROPY : 1;
        long record = allocate(SamplerRecord.BYTES);
        sampler.write(record);
        return record;
    }
}
