package org.bromo.device.resources;

import static org.lwjgl.vulkan.VK10.VK_ERROR_FORMAT_NOT_SUPPORTED;
import static org.lwjgl.vulkan.VK10.VK_ERROR_OUT_OF_DEVICE_MEMORY;
import static org.lwjgl.vulkan.VK10.VK_ERROR_UNKNOWN;
import static org.lwjgl.vulkan.VK10.VK_IMAGE_CREATE_SPARSE_BINDING_BIT;
import static org.lwjgl.vulkan.VK10.VK_IMAGE_CREATE_SPARSE_RESIDENCY_BIT;
import static org.lwjgl.vulkan.VK10.VK_IMAGE_TILING_LINEAR;
import static org.lwjgl.vulkan.VK10.VK_IMAGE_TYPE_3D;
import static org.lwjgl.vulkan.VK11.*;
import static org.lwjgl.vulkan.VK11.VK_IMAGE_ASPECT_PLANE_0_BIT;
import static org.lwjgl.vulkan.VK11.VK_IMAGE_CREATE_ALIAS_BIT;
import static org.lwjgl.vulkan.VK11.VK_IMAGE_CREATE_DISJOINT_BIT;

import java.util.ArrayList;
import java.util.List;
import org.bromo.device.capabilities.DeviceLimits;
import org.bromo.device.capabilities.ImageSamples;
import org.bromo.device.capabilities.SparseBlock;
import org.bromo.device.handles.VulkanException;
import org.bromo.device.memory.DeviceMemory;
import org.bromo.device.sparse.BlockGrid;
import org.bromo.device.structs.VkExtent3D;
import org.bromo.device.structs.VkImageCreateInfo;
import org.bromo.device.structs.VkImageSubresourceRange;
import org.bromo.pipeline.format.Format;
import org.bromo.pipeline.format.ImageLayout;
import org.bromo.pipeline.format.Surface;
import org.jspecify.annotations.Nullable;

/** A {@code VkImage}. It has one layout in memory, whatever {@code VkImageLayout} a program moves it to. */
public final class Image extends Resource {
    private static final int MAX_LEVELS = 15;

    private final ImageLayout layout;
    private final boolean volume;

    /** The planes of a disjoint image, which are bound to memory one by one. Any other image has none. */
    private final List<Plane> planes = new ArrayList<>();

    private boolean sparse;
    private boolean linear;
    private boolean aliasFlag;
    private @Nullable BlockGrid grid;

    private static final class Plane extends Resource {
        private final ImageLayout layout;

        Plane(ImageLayout layout) {
            super(layout.requiredBytes());
            this.layout = layout.fitted();
        }
    }

    /** {@code volume} says that it is a 3D image, whose slices stand where others have layers. */
    public Image(ImageLayout layout, boolean volume) {
        super(layout.requiredBytes());
        this.layout = layout.fitted();
        this.volume = volume;
    }

    public Image(VkImageCreateInfo info) {
        this(layoutOf(info), info.imageType() == VK_IMAGE_TYPE_3D);
        linear = info.tiling() == VK_IMAGE_TILING_LINEAR;
        aliasFlag = (info.flags() & VK_IMAGE_CREATE_ALIAS_BIT) != 0;
        sparse = (info.flags() & (VK_IMAGE_CREATE_SPARSE_BINDING_BIT | VK_IMAGE_CREATE_SPARSE_RESIDENCY_BIT)) != 0;
        if (isPartiallyResident(info)) {
            SparseBlock shape = SparseBlock.of(format(), volume);
            if (shape == null || layout.samples() > 1) {
                throw new VulkanException(
                        VK_ERROR_FORMAT_NOT_SUPPORTED,
                        "an image in " + format() + " with " + layout.samples()
                                + " samples cannot be partially resident");
            }
            grid = new BlockGrid(layout, shape);
        }
        boolean disjoint = !sparse && (info.flags() & VK_IMAGE_CREATE_DISJOINT_BIT) != 0;
        if (disjoint && format().isColor() && format().planes() > 1) {
            for (int plane = 0; plane < format().planes(); plane++) {
                planes.add(new Plane(layoutOf(info).plane(plane)));
            }
        }
    }

    private static boolean isPartiallyResident(VkImageCreateInfo info) {
        return (info.flags() & VK_IMAGE_CREATE_SPARSE_RESIDENCY_BIT) != 0;
    }

    /** Padding in a mip tail could make a partially resident image need more memory than a larger one. */
    private static ImageLayout layoutOf(VkImageCreateInfo info) {
        VkExtent3D extent = info.extent();
        return new ImageLayout(
                ImageFormatSupport.require(info.format()),
                within("width", extent.width(), DeviceLimits.IMAGE_SIZE),
                within("height", extent.height(), DeviceLimits.IMAGE_SIZE),
                within("depth", extent.depth(), DeviceLimits.IMAGE_SIZE_3D),
                within("level count", info.mipLevels(), MAX_LEVELS),
                within("layer count", info.arrayLayers(), DeviceLimits.IMAGE_LAYERS),
                within("sample count", info.samples(), ImageSamples.max(info.usage())),
                info.tiling() == VK_IMAGE_TILING_LINEAR || isPartiallyResident(info));
    }

    /** Returns one of an image's sizes if it is within the limit, and otherwise refuses it by name. */
    public static int within(String what, int value, int limit) {
        if (value < 1 || value > limit) {
            throw new VulkanException(
                    value == 0 ? VK_ERROR_UNKNOWN : VK_ERROR_OUT_OF_DEVICE_MEMORY,
                    "an image's " + what + " must be from 1 to " + limit + ", not " + Integer.toUnsignedString(value));
        }
        return value;
    }

    public Format format() {
        return layout.format();
    }

    public boolean isLinear() {
        return linear;
    }

    /** Whether it has {@code VK_IMAGE_CREATE_ALIAS_BIT}, and so shares its contents with an equal image in the same memory. */
    public boolean hasAliasFlag() {
        return aliasFlag;
    }

    public int levels() {
        return layout.levels();
    }

    /** Returns the aspect of each plane. */
    public int[] planeAspects() {
        int[] aspects = new int[format().planes()];
        int rest = format().aspects();
        for (int i = 0; i < aspects.length; i++, rest &= rest - 1) {
            aspects[i] = format().isColor() && aspects.length > 1
                    ? VK_IMAGE_ASPECT_PLANE_0_BIT << i
                    : Integer.lowestOneBit(rest);
        }
        return aspects;
    }

    public boolean isSparse() {
        return sparse;
    }

    /** Returns the blocks of a partially resident image, and null for any other. */
    public @Nullable BlockGrid grid() {
        return grid;
    }

    public boolean isVolume() {
        return volume;
    }

    /** Returns the resource that is bound to an aspect's memory: the image, or one plane of a disjoint image. */
    public Resource binding(int aspect) {
        return planes.isEmpty() ? this : planes.get(format().planeOf(aspect));
    }

    /** Returns all the memory that the image or its planes are bound to. */
    public List<DeviceMemory> memories() {
        if (planes.isEmpty()) {
            return List.of(memory());
        }
        List<DeviceMemory> memories = new ArrayList<>();
        for (Resource plane : planes) {
            memories.add(plane.memory());
        }
        return memories;
    }

    /** Returns all layers or slices of one aspect of one level. */
    public Surface surface(int aspect, int level) {
        return surface(binding(aspect).address(), aspect, level);
    }

    /** Returns the surface as it would be if the aspect's {@link #binding} began at the given address. */
    public Surface surface(long address, int aspect, int level) {
        if (level < 0 || level >= layout.levels()) {
            throw new VulkanException(
                    VK_ERROR_UNKNOWN, "the image has no mip level " + Integer.toUnsignedString(level));
        }
        return (planes.isEmpty() ? layout : planes.get(format().planeOf(aspect)).layout)
                .surface(address, aspect, level);
    }

    /**
     * Returns one past the last level of a range that the image has, so {@code VK_REMAINING_MIP_LEVELS} needs no
     * special case.
     */
    public int endLevel(VkImageSubresourceRange range) {
        return (int) Math.min(range.baseMipLevel() + Integer.toUnsignedLong(range.levelCount()), layout.levels());
    }
}
