package org.bromo.tools.client;

import static org.bromo.tools.client.VulkanResults.check;
import static org.lwjgl.system.MemoryStack.stackPush;
import static org.lwjgl.vulkan.VK10.*;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import org.jspecify.annotations.Nullable;
import org.lwjgl.system.MemoryStack;
import org.lwjgl.vulkan.VK10;
import org.lwjgl.vulkan.VkBufferImageCopy;
import org.lwjgl.vulkan.VkClearValue;
import org.lwjgl.vulkan.VkImageBlit;
import org.lwjgl.vulkan.VkImageCreateInfo;
import org.lwjgl.vulkan.VkImageFormatProperties;
import org.lwjgl.vulkan.VkImageMemoryBarrier;
import org.lwjgl.vulkan.VkImageResolve;
import org.lwjgl.vulkan.VkImageSubresourceRange;
import org.lwjgl.vulkan.VkImageViewCreateInfo;
import org.lwjgl.vulkan.VkMemoryRequirements;

/** An image that can be copied both ways, and that stays in the general layout. */
public final class DeviceImage {
    private static final int TRANSFER = VK_IMAGE_USAGE_TRANSFER_SRC_BIT | VK_IMAGE_USAGE_TRANSFER_DST_BIT;
    private static final int GENERAL = VK_IMAGE_LAYOUT_GENERAL;

    private final LogicalDevice device;
    private final ImageShape shape;
    private final long handle;
    private @Nullable HostBuffer staging;
    private @Nullable DeviceImage resolved;

    public DeviceImage(LogicalDevice device, ImageShape shape, int usage) {
        this(device, shape, usage, "");
    }

    /** The image gets its debug name, if that is not empty, before the first submission shows it to the driver's tools. */
    public DeviceImage(LogicalDevice device, ImageShape shape, int usage, String name) {
        this.device = device;
        this.shape = shape;
        try (MemoryStack stack = stackPush()) {
            VkImageCreateInfo info = VkImageCreateInfo.calloc(stack)
                    .sType$Default()
                    .imageType(shape.dimensions() - 1)
                    .format(shape.format())
                    .extent(extent -> extent.set(shape.width(), shape.height(), shape.depth()))
                    .mipLevels(shape.levels())
                    .arrayLayers(1)
                    .samples(shape.samples())
                    .usage(usage | TRANSFER);
            handle = device.create(VK10::vkCreateImage, info, VK10::vkDestroyImage);
            if (!name.isEmpty()) {
                device.name(VK_OBJECT_TYPE_IMAGE, handle, name);
            }
            VkMemoryRequirements requirements = VkMemoryRequirements.calloc(stack);
            vkGetImageMemoryRequirements(device.handle(), handle, requirements);
            long memory = device.allocate(requirements, VK_MEMORY_PROPERTY_DEVICE_LOCAL_BIT);
            check(vkBindImageMemory(device.handle(), handle, memory, 0), "vkBindImageMemory");
            var barrier = VkImageMemoryBarrier.calloc(1, stack)
                    .sType$Default()
                    .dstAccessMask(VK_ACCESS_MEMORY_READ_BIT | VK_ACCESS_MEMORY_WRITE_BIT)
                    .newLayout(GENERAL)
                    .srcQueueFamilyIndex(VK_QUEUE_FAMILY_IGNORED)
                    .dstQueueFamilyIndex(VK_QUEUE_FAMILY_IGNORED)
                    .image(handle)
                    .subresourceRange(everything(stack));
            int all = VK_PIPELINE_STAGE_ALL_COMMANDS_BIT;
            device.run(commands -> vkCmdPipelineBarrier(commands, all, all, 0, null, null, barrier));
        }
    }

    public static boolean isSupported(Driver driver, ImageShape shape, int usage) {
        VkImageFormatProperties limits = VkImageFormatProperties.create();
        int type = shape.dimensions() - 1;
        int result = vkGetPhysicalDeviceImageFormatProperties(
                driver.physical(), shape.format(), type, VK_IMAGE_TILING_OPTIMAL, usage | TRANSFER, 0, limits);
        return result == VK_SUCCESS
                && (limits.sampleCounts() & shape.samples()) != 0
                && shape.levels() <= limits.maxMipLevels()
                && shape.width() <= limits.maxExtent().width()
                && shape.height() <= limits.maxExtent().height()
                && shape.depth() <= limits.maxExtent().depth();
    }

    public long handle() {
        return handle;
    }

    public ImageShape shape() {
        return shape;
    }

    private VkImageSubresourceRange everything(MemoryStack stack) {
        return VkImageSubresourceRange.calloc(stack).set(shape.aspects(), 0, shape.levels(), 0, 1);
    }

    /** Makes a view for shaders, from this level down. The view of a depth and stencil image shows the depth. */
    public long shaderView(int baseLevel) {
        return view(Integer.lowestOneBit(shape.aspects()), baseLevel, shape.levels() - baseLevel);
    }

    long view(int aspects, int baseLevel, int levels) {
        try (MemoryStack stack = stackPush()) {
            var info = VkImageViewCreateInfo.calloc(stack)
                    .sType$Default()
                    .image(handle)
                    .viewType(shape.dimensions() - 1)
                    .format(shape.format())
                    .subresourceRange(range -> range.set(aspects, baseLevel, levels, 0, 1));
            return device.create(VK10::vkCreateImageView, info, VK10::vkDestroyImageView);
        }
    }

    public void clear(VkClearValue value) {
        try (MemoryStack stack = stackPush()) {
            VkImageSubresourceRange range = everything(stack);
            if (shape.aspects() == VK_IMAGE_ASPECT_COLOR_BIT) {
                device.run(commands -> vkCmdClearColorImage(commands, handle, GENERAL, value.color(), range));
            } else {
                device.run(commands ->
                        vkCmdClearDepthStencilImage(commands, handle, GENERAL, value.depthStencil(), range));
            }
        }
    }

    /** Fills one level from the start of these tightly packed texels. */
    public void upload(int aspect, int level, ByteBuffer texels) {
        HostBuffer buffer = staging(texels.limit());
        buffer.bytes().put(0, texels, 0, texels.limit());
        try (MemoryStack stack = stackPush()) {
            VkBufferImageCopy.Buffer region = region(stack, aspect, level);
            device.run(commands -> vkCmdCopyBufferToImage(commands, buffer.handle(), handle, GENERAL, region));
        }
    }

    /** Returns one level's texels, tightly packed. Multisampled colour is resolved first. */
    public ByteBuffer download(int aspect, int level, int texelBytes) {
        if (shape.samples() > 1) {
            return resolve().download(aspect, level, texelBytes);
        }
        int size = shape.level(level).texels() * texelBytes;
        HostBuffer buffer = staging(size);
        try (MemoryStack stack = stackPush()) {
            VkBufferImageCopy.Buffer region = region(stack, aspect, level);
            device.run(commands -> vkCmdCopyImageToBuffer(commands, handle, GENERAL, buffer.handle(), region));
        }
        return ByteBuffer.allocate(size).order(ByteOrder.LITTLE_ENDIAN).put(0, buffer.bytes(), 0, size);
    }

    /** Fills each level below the first with a linear blit of the one above. */
    public void generateLevels() {
        device.run(commands -> {
            for (int level = 1; level < shape.levels(); level++) {
                try (MemoryStack stack = stackPush()) {
                    VkImageBlit.Buffer blit = VkImageBlit.calloc(1, stack);
                    ImageShape from = shape.level(level - 1);
                    ImageShape to = shape.level(level);
                    blit.srcSubresource().set(shape.aspects(), level - 1, 0, 1);
                    blit.dstSubresource().set(shape.aspects(), level, 0, 1);
                    blit.srcOffsets(1).set(from.width(), from.height(), from.depth());
                    blit.dstOffsets(1).set(to.width(), to.height(), to.depth());
                    vkCmdBlitImage(commands, handle, GENERAL, handle, GENERAL, blit, VK_FILTER_LINEAR);
                    LogicalDevice.barrier(commands);
                }
            }
        });
    }

    private DeviceImage resolve() {
        if (resolved == null) {
            resolved = new DeviceImage(device, ImageShape.flat(shape.format(), shape.width(), shape.height(), 1), 0);
        }
        long target = resolved.handle;
        try (MemoryStack stack = stackPush()) {
            VkImageResolve.Buffer region = VkImageResolve.calloc(1, stack);
            region.srcSubresource().set(shape.aspects(), 0, 0, 1);
            region.dstSubresource().set(shape.aspects(), 0, 0, 1);
            region.extent().set(shape.width(), shape.height(), 1);
            device.run(commands -> vkCmdResolveImage(commands, handle, GENERAL, target, GENERAL, region));
        }
        return resolved;
    }

    private VkBufferImageCopy.Buffer region(MemoryStack stack, int aspect, int level) {
        ImageShape size = shape.level(level);
        return VkBufferImageCopy.calloc(1, stack)
                .imageSubresource(layers -> layers.set(aspect, level, 0, 1))
                .imageExtent(extent -> extent.set(size.width(), size.height(), size.depth()));
    }

    private HostBuffer staging(int size) {
        if (staging == null || staging.bytes().capacity() < size) {
            int usage = VK_BUFFER_USAGE_TRANSFER_SRC_BIT | VK_BUFFER_USAGE_TRANSFER_DST_BIT;
            staging = HostBuffer.create(device, size, usage);
        }
        return staging;
    }
}
