package org.bromo.device.capabilities;

import static org.lwjgl.vulkan.VK14.*;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.bromo.pipeline.format.Format;
import org.bromo.pipeline.format.FormatFeatures;

/**
 * Works out the answer to every format query (Vulkan, "Additional Image Capabilities"). The build turns the answers
 * into the shared library's tables, so the running driver never loads this class.
 */
public final class FormatTable {
    /** No image may have any of these creation flags. */
    public static final int REFUSED_FLAGS = VK_IMAGE_CREATE_PROTECTED_BIT;

    /** The other creation flags that change an answer. The table has every combination of them. */
    public static final int DECIDING_FLAGS = VK_IMAGE_CREATE_CUBE_COMPATIBLE_BIT
            | VK_IMAGE_CREATE_BLOCK_TEXEL_VIEW_COMPATIBLE_BIT
            | VK_IMAGE_CREATE_EXTENDED_USAGE_BIT;

    private static final int ATTACHMENT =
            VK_FORMAT_FEATURE_COLOR_ATTACHMENT_BIT | VK_FORMAT_FEATURE_DEPTH_STENCIL_ATTACHMENT_BIT;

    /** Each row has an image usage, and the format features of which that usage needs at least one. */
    private static final int[][] NEEDS = {
        {VK_IMAGE_USAGE_TRANSFER_SRC_BIT, VK_FORMAT_FEATURE_TRANSFER_SRC_BIT},
        {VK_IMAGE_USAGE_TRANSFER_DST_BIT, VK_FORMAT_FEATURE_TRANSFER_DST_BIT},
        {VK_IMAGE_USAGE_SAMPLED_BIT, VK_FORMAT_FEATURE_SAMPLED_IMAGE_BIT},
        {VK_IMAGE_USAGE_STORAGE_BIT, VK_FORMAT_FEATURE_STORAGE_IMAGE_BIT},
        {VK_IMAGE_USAGE_COLOR_ATTACHMENT_BIT, VK_FORMAT_FEATURE_COLOR_ATTACHMENT_BIT},
        {VK_IMAGE_USAGE_DEPTH_STENCIL_ATTACHMENT_BIT, VK_FORMAT_FEATURE_DEPTH_STENCIL_ATTACHMENT_BIT},
        {VK_IMAGE_USAGE_INPUT_ATTACHMENT_BIT, ATTACHMENT},
    };

    private FormatTable() {}

    /**
     * The answers for one format. It has an element of {@code images} for each of {@link #imageKinds}, and the extents
     * of a sparse block in 2D and in 3D.
     */
    public record Row(
            int format,
            long imageFeatures,
            long bufferFeatures,
            List<ImageSupport> images,
            int aspects,
            List<List<Integer>> sparseBlocks) {}

    public record ImageKind(int type, int tiling, int flags) {}

    /** The limits of one kind of image in one format. They are all zero if there can be no such image. */
    public record ImageSupport(
            int refusedUsage, int width, int height, int depth, int levels, int layers, boolean multisample) {
        static final ImageSupport NONE = new ImageSupport(0, 0, 0, 0, 0, 0, false);
    }

    public static List<Row> rows() {
        return Arrays.stream(Format.values())
                .map(format -> new Row(
                        format.number(),
                        FormatFeatures.image(format),
                        FormatFeatures.buffer(format),
                        imageKinds().stream().map(kind -> support(format, kind)).toList(),
                        format.aspects(),
                        List.of(sparseBlock(format, false), sparseBlock(format, true))))
                .toList();
    }

    private static List<Integer> sparseBlock(Format format, boolean volume) {
        SparseBlock shape = SparseBlock.of(format, volume);
        return shape == null
                ? List.of(0, 0, 0)
                : List.of(shape.columns() * format.blockWidth(), shape.rows() * format.blockHeight(), shape.slices());
    }

    public static List<ImageKind> imageKinds() {
        List<ImageKind> kinds = new ArrayList<>();
        for (int type : List.of(VK_IMAGE_TYPE_1D, VK_IMAGE_TYPE_2D, VK_IMAGE_TYPE_3D)) {
            for (int tiling : List.of(VK_IMAGE_TILING_OPTIMAL, VK_IMAGE_TILING_LINEAR)) {
                subsets(DECIDING_FLAGS).forEach(flags -> kinds.add(new ImageKind(type, tiling, flags)));
            }
        }
        return kinds;
    }

    /** Returns the sample counts of a multisample image whose usage is not in {@link #sampleCountsByUsage}. */
    public static int usualSampleCounts() {
        return sampleCounts(~0);
    }

    public static Map<Integer, Integer> sampleCountsByUsage() {
        Map<Integer, Integer> counts = new TreeMap<>();
        subsets(ImageSamples.DECIDING_USAGE).forEach(usage -> counts.put(usage, sampleCounts(usage)));
        return counts;
    }

    private static int sampleCounts(int usage) {
        return 2 * ImageSamples.max(usage) - 1;
    }

    private static List<Integer> subsets(int bits) {
        List<Integer> subsets = new ArrayList<>(List.of(0));
        for (int subset = bits; subset != 0; subset = (subset - 1) & bits) {
            subsets.add(subset);
        }
        return subsets;
    }

    private static ImageSupport support(Format format, ImageKind kind) {
        int type = kind.type();
        long features = FormatFeatures.image(format);
        boolean converts = FormatFeatures.needsConversion(format);
        if (features == 0 || (type != VK_IMAGE_TYPE_2D && converts)) {
            return ImageSupport.NONE;
        }
        boolean extended = (kind.flags() & VK_IMAGE_CREATE_EXTENDED_USAGE_BIT) != 0;
        boolean multisample = kind.tiling() == VK_IMAGE_TILING_OPTIMAL
                && type == VK_IMAGE_TYPE_2D
                && (kind.flags() & VK_IMAGE_CREATE_CUBE_COMPATIBLE_BIT) == 0
                && (features & ATTACHMENT) != 0;
        int size = type == VK_IMAGE_TYPE_3D ? DeviceLimits.IMAGE_SIZE_3D : DeviceLimits.IMAGE_SIZE;
        int height = type == VK_IMAGE_TYPE_1D ? 1 : size;
        int depth = type == VK_IMAGE_TYPE_3D ? size : 1;
        int levels = converts ? 1 : Integer.numberOfTrailingZeros(size) + 1;
        int layers = type == VK_IMAGE_TYPE_3D ? 1 : DeviceLimits.IMAGE_LAYERS;
        int refusedUsage = refusedUsage(extended ? viewFeatures(format, kind.flags()) : features);
        return new ImageSupport(refusedUsage, size, height, depth, levels, layers, multisample);
    }

    /** With extended usage, it is enough that some format in which the image can be viewed has the feature. */
    private static long viewFeatures(Format format, int flags) {
        long features = FormatFeatures.image(format);
        boolean blocksAsTexels = (flags & VK_IMAGE_CREATE_BLOCK_TEXEL_VIEW_COMPATIBLE_BIT) != 0;
        if (!format.isColor() || (format.isCompressed() && !blocksAsTexels)) {
            return features;
        }
        for (int plane = 0; plane < format.planes(); plane++) {
            Format own = format.plane(VK_IMAGE_ASPECT_PLANE_0_BIT << plane);
            for (Format other : Format.values()) {
                if (hasSharedClass(other)
                        && other.bytes() == own.bytes()
                        && (own.isCompressed() || hasSharedClass(own))) {
                    features |= FormatFeatures.image(other);
                }
            }
        }
        return features;
    }

    /**
     * Whether the format is compatible with all other such formats of its size (Vulkan, "Format Compatibility
     * Classes").
     */
    private static boolean hasSharedClass(Format format) {
        return format.isColor()
                && !format.isCompressed()
                && !FormatFeatures.needsConversion(format)
                && format != Format.A8_UNORM;
    }

    private static int refusedUsage(long features) {
        int refused = 0;
        for (int[] need : NEEDS) {
            refused |= (features & need[1]) == 0 ? need[0] : 0;
        }
        return refused;
    }
}
