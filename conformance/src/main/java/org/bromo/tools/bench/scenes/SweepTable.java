package org.bromo.tools.bench.scenes;

import static org.bromo.tools.bench.scenes.RandomTexels.any;
import static org.bromo.tools.bench.scenes.RandomTexels.words;
import static org.bromo.tools.bench.scenes.SweepLoads.*;
import static org.bromo.tools.bench.scenes.SweepPlan.RGBA8;
import static org.bromo.tools.bench.scenes.SweepPlan.Shape.flat;
import static org.bromo.tools.bench.scenes.SweepPlan.Shape.mipmapped;
import static org.lwjgl.vulkan.VK10.*;

import java.util.List;
import java.util.function.Consumer;
import org.bromo.tools.bench.scenes.SweepPlan.Shape;

/** The table of the sweep's cases. */
final class SweepTable {
    private static final Shape MIPMAPPED = mipmapped(VK_IMAGE_VIEW_TYPE_2D, 256, 1, 1);
    private static final RandomTexels BYTES = any(RGBA8, 32);
    private static final RandomTexels SRGB = any(VK_FORMAT_R8G8B8A8_SRGB, 32);
    private static final RandomTexels HALVES = words(VK_FORMAT_R16G16B16A16_SFLOAT, 64, 0x0bff0bff, 0x30003000);

    /** These blocks have two regions, and colours between 1/16 and 1/4. */
    private static final RandomTexels BC6H =
            new RandomTexels(VK_FORMAT_BC6H_UFLOAT_BLOCK, 8, 16, ~0x7_81e0_7803L, 0x3_00c0_3000L);

    /** These blocks have one partition, RGB endpoints and 4 by 4 weights of two bits. */
    private static final RandomTexels ASTC = new RandomTexels(VK_FORMAT_ASTC_4x4_UNORM_BLOCK, 8, 16, ~0x1ffff, 0x10042);

    static final List<SweepCase> CASES = List.of(
            row("scalar/int8", compute("INTEGER uint8_t")),
            row("scalar/int16", compute("INTEGER int16_t")),
            row("scalar/int32", compute("INTEGER int")),
            row("scalar/int64", compute("INTEGER uint64_t")),
            row("scalar/float16", compute("REAL float16_t")),
            row("scalar/float32", compute("REAL float")),
            row("scalar/float64", compute("REAL double")),
            row("memory/narrow", compute("NARROW")),
            row("memory/gather", compute("STEP x += source[x % WORDS]")),
            row("memory/scatter", compute("SCATTER")),
            row("memory/uniforms", compute("STEP x += uniforms[x % 256].y")),
            row("memory/private", compute("PRIVATE")),
            row("address/linear", compute("STEP x += from.words[(i + 64 * k) % WORDS]")),
            row("address/computed", compute("STEP x += Words(uint64_t(from) + 4 * (x % WORDS)).words[0]")),
            row("descriptor/buffers", compute("STEP x += buffers[k % 16].words[i % 1024]")),
            row("descriptor/buffers-by-lane", compute("STEP x += buffers[nonuniformEXT(x % 16)].words[k]")),
            row("descriptor/textures", textures("uniforms[k].x % 16")),
            row("descriptor/textures-by-region", textures("nonuniformEXT((pixel.x / 24 + pixel.y / 24 + k) % 16)")),
            row("descriptor/textures-by-lane", textures("nonuniformEXT((pixel.x + 5 * pixel.y + k) % 16)")),
            row("atomic/add", compute("ATOMIC atomicAdd(result[at], x)")),
            row("atomic/counter", compute("ATOMIC atomicAdd(result[k], x)")),
            row("atomic/min-max", compute("ATOMIC atomicMin(result[at & ~1], x); atomicMax(result[at | 1], x)")),
            row("atomic/bitwise", compute("ATOMIC atomicOr(result[at & ~1], 1 << k); atomicXor(result[at | 1], x)")),
            row("atomic/exchange", compute("ATOMIC atomicExchange(result[at], at * at)")),
            row("atomic/compare", compute("ATOMIC atomicCompSwap(result[at], source[at], at * at)")),
            row("atomic/int64", compute("ATOMIC atomicAdd(longs[at / 2], uint64_t(x) << k)")),
            row("atomic/float", compute("FLOAT_ATOMIC")),
            row("atomic/shared", compute("SHARED_ATOMIC")),
            row("atomic/image", storage(any(VK_FORMAT_R32_UINT, 32), "IMAGE_ATOMIC")),
            row("subgroup/reduce", compute("SUBGROUP subgroupAdd(x) / QUADS + subgroupMax(x)")),
            row("subgroup/scan", compute("SUBGROUP subgroupInclusiveAdd(x) - LANE / 4 * (subgroupAdd(x) / QUADS)")),
            row("subgroup/shuffle", compute("SUBGROUP subgroupShuffle(x, x % 4) + subgroupQuadSwapHorizontal(x)")),
            row("subgroup/ballot", compute("SUBGROUP subgroupBallotBitCount(subgroupBallot(x > 99)) / QUADS + x")),
            row("shared/strided", compute("SHARED (16 * local + k) % 1024")),
            row("shared/scattered", compute("SHARED x % 1024")),
            row("storage/r8", storage(any(VK_FORMAT_R8_UNORM, 8), "STORAGE r8")),
            row("storage/rgba8", storage(BYTES, "STORAGE rgba8")),
            row("storage/rgba16f", storage(HALVES, "STORAGE rgba16f")),
            row("storage/r32f", storage(floats(VK_FORMAT_R32_SFLOAT, 32), "STORAGE r32f")),
            row("format/r8", format(any(VK_FORMAT_R8_UNORM, 8))),
            row("format/rgba8", format(BYTES)),
            row("format/srgb", format(SRGB)),
            row("format/rgb565", format(any(VK_FORMAT_R5G6B5_UNORM_PACK16, 16))),
            row("format/rgb10a2", format(any(VK_FORMAT_A2B10G10R10_UNORM_PACK32, 32))),
            row("format/rgba16", format(any(VK_FORMAT_R16G16B16A16_UNORM, 64))),
            row("format/rgba16f", format(HALVES)),
            row("format/rgba32f", format(floats(VK_FORMAT_R32G32B32A32_SFLOAT, 128))),
            row("format/rg11b10f", format(words(VK_FORMAT_B10G11R11_UFLOAT_PACK32, 32, 0x0fc3f87f, 0x60180300))),
            row("format/rgb9e5", format(words(VK_FORMAT_E5B9G9R9_UFLOAT_PACK32, 32, 0x0fffffff, 0x70000000))),
            row(
                    "format/integer",
                    sampled(
                            any(VK_FORMAT_R8G8B8A8_UINT, 32),
                            flat(256),
                            "SAMPLER usampler2D",
                            "READ texelFetch(image, (pixel + 9 * k) & 255, 0) / 255.0")),
            row("format/d24", format(any(VK_FORMAT_X8_D24_UNORM_PACK32, 32))),
            row("format/bc1", format(any(VK_FORMAT_BC1_RGB_UNORM_BLOCK, 4))),
            row("format/bc3", format(any(VK_FORMAT_BC3_UNORM_BLOCK, 8))),
            row("format/bc5", format(any(VK_FORMAT_BC5_UNORM_BLOCK, 8))),
            row("format/bc6h", format(BC6H)),
            row("format/bc7", format(any(VK_FORMAT_BC7_UNORM_BLOCK, 8))),
            row("format/etc2", format(any(VK_FORMAT_ETC2_R8G8B8A8_UNORM_BLOCK, 8))),
            row("format/astc", format(ASTC)),
            row("sampling/trilinear", smooth(MIPMAPPED, "SAMPLER sampler2D", "READ texture(image, 3 * p)")),
            row(
                    "sampling/anisotropic",
                    smooth(
                            mipmapped(VK_IMAGE_VIEW_TYPE_2D, 256, 1, 16),
                            "SAMPLER sampler2D",
                            "READ texture(image, p * vec2(2, 9))")),
            row("sampling/gather", smooth(flat(256), "SAMPLER sampler2D", "READ textureGather(image, p, 1)")),
            row(
                    "sampling/cube",
                    smooth(
                            mipmapped(VK_IMAGE_VIEW_TYPE_CUBE, 256, 6, 1),
                            "SAMPLER samplerCube",
                            "READ texture(image, vec3(4 * p - 2, 1 - k))")),
            row(
                    "sampling/array",
                    smooth(
                            mipmapped(VK_IMAGE_VIEW_TYPE_2D_ARRAY, 256, 8, 1),
                            "SAMPLER sampler2DArray",
                            "READ texture(image, vec3(3 * p, pixel.x / 100 + k))")),
            row(
                    "sampling/3d",
                    smooth(
                            new Shape(VK_IMAGE_VIEW_TYPE_3D, 64, 64, 1, 1, false),
                            "SAMPLER sampler3D",
                            "READ texture(image, vec3(p, p.x * p.y))")),
            row(
                    "sampling/shadow",
                    sampled(
                            floats(VK_FORMAT_D32_SFLOAT, 32),
                            new Shape(VK_IMAGE_VIEW_TYPE_2D, 256, 1, 1, 1, true),
                            "SAMPLER sampler2DShadow",
                            "READ texture(image, vec3(p, 0.5 + uv.x / 2))")),
            row("depth/d16", depth(VK_FORMAT_D16_UNORM, 1, false, "SHEETS")),
            row("depth/d24", depth(VK_FORMAT_D24_UNORM_S8_UINT, 1, false, "SHEETS")),
            row("depth/d32", depth(VK_FORMAT_D32_SFLOAT, 1, false, "SHEETS")),
            row("depth/d24-stencil", depth(VK_FORMAT_D24_UNORM_S8_UINT, 1, true, "SHEETS")),
            row("depth/d32-stencil", depth(VK_FORMAT_D32_SFLOAT_S8_UINT, 1, true, "SHEETS")),
            row("depth/multisampled", depth(VK_FORMAT_D24_UNORM_S8_UINT, 4, false, "SHEETS")),
            row("depth/written", depth(VK_FORMAT_D32_SFLOAT, 1, false, "SHEETS", "WRITES_DEPTH")),
            row("depth/discard", depth(VK_FORMAT_D24_UNORM_S8_UINT, 1, false, "SHEETS", "DISCARDS")),
            row("depth/only", SweepLoads::shadowMap),
            row(
                    "target/four",
                    targets(false, RGBA8, SRGB.format(), HALVES.format(), VK_FORMAT_A2B10G10R10_UNORM_PACK32)),
            row("target/blend-srgb", targets(true, VK_FORMAT_B8G8R8A8_SRGB)),
            row("target/rg11b10f", targets(false, VK_FORMAT_B10G11R11_UFLOAT_PACK32)),
            row("target/blend-r8", targets(true, VK_FORMAT_R8_UNORM)),
            row("target/blend-rgba16f", targets(true, VK_FORMAT_R16G16B16A16_SFLOAT)),
            row("target/blend-rgba32f", targets(true, VK_FORMAT_R32G32B32A32_SFLOAT)),
            row("target/quads-rgba16f", targets(true, 1, "DERIVES", HALVES.format())),
            row("target/resolve-rgba16f", targets(false, 4, "PLAIN", HALVES.format())),
            row("target/per-sample", targets(false, 4, "QUALIFIER sample", RGBA8)),
            row("primitive/noperspective", targets(false, 1, "QUALIFIER noperspective", RGBA8)),
            row("primitive/lines", primitives(VK_PRIMITIVE_TOPOLOGY_LINE_LIST, 20_000, "LINES")),
            row("primitive/points", primitives(VK_PRIMITIVE_TOPOLOGY_POINT_LIST, 50_000, "POINTS 1")),
            row("primitive/sprites", primitives(VK_PRIMITIVE_TOPOLOGY_POINT_LIST, 10_000, "POINTS 9")),
            row("transfer/upload", SweepLoads::upload),
            row("transfer/download", SweepLoads::download),
            row("transfer/blit-swizzle", blit(BYTES, 1024, VK_FORMAT_B8G8R8A8_UNORM, VK_FILTER_NEAREST)),
            row("transfer/blit-convert", blit(HALVES, 1024, RGBA8, VK_FILTER_NEAREST)),
            row("transfer/blit-scale", blit(BYTES, 700, RGBA8, VK_FILTER_LINEAR)),
            row("transfer/mips", levels(BYTES)),
            row("transfer/mips-srgb", levels(SRGB)),
            row("transfer/mips-r8", levels(any(VK_FORMAT_R8_UNORM, 8))),
            row("transfer/mips-rgba16f", levels(HALVES)),
            row("tiny/dispatches", dispatches(500, 1, "TINY")),
            row("tiny/passes", passes(200, 64)),
            row("tiny/huge-target", passes(10, 16_384)),
            row("style/zink", smooth(MIPMAPPED, "ZINK")),
            row("style/tint", compute("TINT")),
            row("style/naga", smooth(MIPMAPPED, "NAGA")));

    private SweepTable() {}

    private static SweepCase row(String name, Consumer<SweepPlan> planner) {
        return new SweepCase(name, planner);
    }

    /** Floats from one half to one. */
    private static RandomTexels floats(int format, int bits) {
        return words(format, bits, 0x007fffff, 0x3f000000);
    }
}
