package org.bromo.tools.replay;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static org.bromo.tools.client.VulkanResults.check;
import static org.lwjgl.system.MemoryStack.stackPush;
import static org.lwjgl.vulkan.VK13.*;

import java.lang.foreign.MemorySegment;
import java.nio.LongBuffer;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.bromo.pipeline.format.Format;
import org.bromo.tools.cli.Failure;
import org.bromo.tools.client.LogicalDevice;
import org.lwjgl.PointerBuffer;
import org.lwjgl.system.MemoryStack;
import org.lwjgl.vulkan.KHRBufferDeviceAddress;
import org.lwjgl.vulkan.VK12;
import org.lwjgl.vulkan.VkBufferDeviceAddressInfo;
import org.lwjgl.vulkan.VkClearValue;
import org.lwjgl.vulkan.VkDevice;
import org.lwjgl.vulkan.VkImageMemoryBarrier;
import org.lwjgl.vulkan.VkImageSubresourceRange;
import org.lwjgl.vulkan.VkMemoryAllocateFlagsInfo;
import org.lwjgl.vulkan.VkMemoryAllocateInfo;
import org.lwjgl.vulkan.VkMemoryRequirements;

/**
 * The buffers and images of a replay. Drivers differ in how they lay memory out, so each resource gets memory of its own,
 * which starts with zeros. The host maps every buffer.
 */
public final class Resources {
    private static final int MAPPED = VK_MEMORY_PROPERTY_HOST_VISIBLE_BIT | VK_MEMORY_PROPERTY_HOST_COHERENT_BIT;
    private static final int COPIED = VK_IMAGE_USAGE_TRANSFER_SRC_BIT | VK_IMAGE_USAGE_TRANSFER_DST_BIT;
    private static final int VULKAN_10_BUFFER_USAGES = 0x1ff;
    private static final int KEPT_IMAGE_FLAGS = ~(VK_IMAGE_CREATE_ALIAS_BIT | VK_IMAGE_CREATE_DISJOINT_BIT);

    private final Target target;
    private final VkDevice device;
    private final Map<Long, Resource> live = new HashMap<>();
    private final long staging;

    /** The mapping of an image is empty. The twins are images of the same shape, by their sample counts. */
    private record Resource(Structure info, long memory, MemorySegment mapping, Map<Integer, Long> twins) {}

    Resources(Target target) {
        this.target = target;
        device = target.device.handle();
        staging = target.newHandle();
    }

    public boolean exists(long handle) {
        return live.containsKey(handle);
    }

    /** Returns what a buffer or an image was created with. */
    public Structure info(long handle) {
        return resource(handle).info;
    }

    private Resource resource(long handle) {
        Resource resource = live.get(handle);
        if (resource == null) {
            throw Failure.badInput("the program uses a buffer or an image that it has destroyed");
        }
        return resource;
    }

    @SuppressWarnings("restricted")
    void createBuffer(long handle, Structure recorded) {
        int usage = VULKAN_10_BUFFER_USAGES
                | recorded.chained("VkBufferUsageFlags2CreateInfo")
                        .orElse(recorded)
                        .integer("usage");
        Structure info = Structure.of("VkBufferCreateInfo")
                .with("size", recorded.number("size"))
                .with("usage", usage);
        long buffer = target.handle(target.create("vkCreateBuffer", info, handle));
        try (MemoryStack stack = stackPush()) {
            VkMemoryRequirements needs = VkMemoryRequirements.calloc(stack);
            vkGetBufferMemoryRequirements(device, buffer, needs);
            long memory = allocate(needs, MAPPED, (usage & VK_BUFFER_USAGE_SHADER_DEVICE_ADDRESS_BIT) != 0);
            check(vkBindBufferMemory(device, buffer, memory, 0), "vkBindBufferMemory");
            PointerBuffer address = stack.mallocPointer(1);
            check(vkMapMemory(device, memory, 0, VK_WHOLE_SIZE, 0, address), "vkMapMemory");
            MemorySegment mapping = MemorySegment.ofAddress(address.get(0)).reinterpret(info.number("size"));
            live.put(handle, new Resource(info, memory, mapping.fill((byte) 0), Map.of()));
        }
    }

    void createImage(long handle, Structure recorded) {
        Structure info = recorded.keeping(link -> false)
                .with("flags", recorded.integer("flags") & KEPT_IMAGE_FLAGS)
                .with("tiling", VK_IMAGE_TILING_OPTIMAL)
                .with("usage", usageOf(recorded))
                .with("sharingMode", VK_SHARING_MODE_EXCLUSIVE)
                .with("queueFamilyIndexCount", 0)
                .with("initialLayout", VK_IMAGE_LAYOUT_UNDEFINED);
        long image = target.handle(target.create("vkCreateImage", info, handle));
        try (MemoryStack stack = stackPush()) {
            VkMemoryRequirements needs = VkMemoryRequirements.calloc(stack);
            vkGetImageMemoryRequirements(device, image, needs);
            long memory = allocate(needs, 0, false);
            check(vkBindImageMemory(device, image, memory, 0), "vkBindImageMemory");
            live.put(handle, new Resource(info, memory, MemorySegment.NULL, new HashMap<>()));
        }
        initialise(handle, info);
    }

    private static int usageOf(Structure image) {
        int stencil = image.chained("VkImageStencilUsageCreateInfo")
                .map(link -> link.integer("stencilUsage"))
                .orElse(0);
        return (image.integer("usage") | stencil | COPIED) & ~VK_IMAGE_USAGE_TRANSIENT_ATTACHMENT_BIT;
    }

    private void initialise(long handle, Structure info) {
        Format format = Objects.requireNonNull(Format.of(info.integer("format")));
        long image = target.handle(handle);
        target.device.run(commands -> {
            try (MemoryStack stack = stackPush()) {
                var barrier = VkImageMemoryBarrier.calloc(1, stack)
                        .sType$Default()
                        .dstAccessMask(VK_ACCESS_TRANSFER_WRITE_BIT)
                        .newLayout(VK_IMAGE_LAYOUT_GENERAL)
                        .image(image);
                VkImageSubresourceRange all = barrier.subresourceRange()
                        .set(format.aspects(), 0, info.integer("mipLevels"), 0, info.integer("arrayLayers"));
                int stage = VK_PIPELINE_STAGE_TRANSFER_BIT;
                vkCmdPipelineBarrier(commands, stage, stage, 0, null, null, barrier);
                VkClearValue zero = VkClearValue.calloc(stack);
                if (!format.isColor()) {
                    vkCmdClearDepthStencilImage(commands, image, VK_IMAGE_LAYOUT_GENERAL, zero.depthStencil(), all);
                } else if (!format.isCompressed()) {
                    vkCmdClearColorImage(commands, image, VK_IMAGE_LAYOUT_GENERAL, zero.color(), all);
                }
            }
        });
        for (int level = 0; format.isCompressed() && level < info.integer("mipLevels"); level++) {
            var part = new Part.Texels(handle, format.aspects(), level, 0, info.integer("arrayLayers"));
            write(part, new byte[part.size(info)]);
        }
    }

    /** The host reads mapped memory far faster where it is cached. */
    private long allocate(VkMemoryRequirements needs, int properties, boolean hasAddress) {
        LogicalDevice owner = target.device;
        int wanted = properties == 0 ? VK_MEMORY_PROPERTY_DEVICE_LOCAL_BIT : VK_MEMORY_PROPERTY_HOST_CACHED_BIT;
        try (MemoryStack stack = stackPush()) {
            var flags = VkMemoryAllocateFlagsInfo.calloc(stack)
                    .sType$Default()
                    .flags(hasAddress ? VK_MEMORY_ALLOCATE_DEVICE_ADDRESS_BIT : 0);
            var info = VkMemoryAllocateInfo.calloc(stack)
                    .sType$Default()
                    .pNext(flags)
                    .allocationSize(needs.size())
                    .memoryTypeIndex(owner.memoryType(needs, properties | wanted, properties));
            LongBuffer memory = stack.mallocLong(1);
            check(vkAllocateMemory(device, info, null, memory), "vkAllocateMemory");
            return memory.get(0);
        }
    }

    long address(long buffer) {
        try (MemoryStack stack = stackPush()) {
            var info = VkBufferDeviceAddressInfo.calloc(stack).sType$Default().buffer(target.handle(buffer));
            return device.getCapabilities().vkGetBufferDeviceAddress != 0
                    ? VK12.vkGetBufferDeviceAddress(device, info)
                    : KHRBufferDeviceAddress.vkGetBufferDeviceAddressKHR(device, info);
        }
    }

    void destroy(long handle) {
        Resource resource = live.remove(handle);
        if (resource != null) {
            resource.twins.values().forEach(this::destroy);
            target.destroy(resource.info.declares("format") ? "vkDestroyImage" : "vkDestroyBuffer", handle);
            vkFreeMemory(device, resource.memory, null);
        }
    }

    void destroyAll() {
        List.copyOf(live.keySet()).forEach(this::destroy);
    }

    /** Returns the bytes of a range that lie within the buffer. A negative size reaches the buffer's end. */
    public Part.Bytes range(long buffer, long offset, long size) {
        long total = info(buffer).number("size");
        long start = Math.clamp(offset, 0, total);
        long most = Math.min(total - start, Integer.MAX_VALUE - Long.BYTES);
        return new Part.Bytes(buffer, start, (int) (size < 0 ? most : Math.min(size, most)));
    }

    public boolean isMultisampled(Part part) {
        return info(part.resource()).integer("samples") > 1;
    }

    /** Vulkan resolves only colour by a transfer. */
    public boolean isReadable(Part part) {
        return !isMultisampled(part) || ((Part.Texels) part).aspect() == VK_IMAGE_ASPECT_COLOR_BIT;
    }

    /** Returns a part's contents, without padding. Several samples are resolved. */
    public byte[] read(Part part) {
        return switch (part) {
            case Part.Bytes bytes -> mapping(bytes).toArray(JAVA_BYTE);
            case Part.Texels texels -> {
                long image = texels.resource();
                if (isMultisampled(texels)) {
                    image = twin(image, 1);
                    copyImage("vkCmdResolveImage", "VkImageResolve", texels, texels.resource(), image);
                }
                MemorySegment room = stage(texels);
                copy("vkCmdCopyImageToBuffer", texels, image);
                yield room.toArray(JAVA_BYTE);
            }
        };
    }

    /** Writes a part that has one sample. */
    public void write(Part part, byte[] contents) {
        switch (part) {
            case Part.Bytes bytes -> mapping(bytes).copyFrom(MemorySegment.ofArray(contents));
            case Part.Texels texels -> {
                stage(texels).copyFrom(MemorySegment.ofArray(contents));
                copy("vkCmdCopyBufferToImage", texels, texels.resource());
            }
        }
    }

    /** Keeps a copy of a part, and returns what puts it back. A multisampled image has room for one such copy. */
    public Runnable save(Part part) {
        if (part instanceof Part.Texels texels && isMultisampled(part)) {
            long twin = twin(part.resource(), info(part.resource()).integer("samples"));
            copyImage("vkCmdCopyImage", "VkImageCopy", texels, part.resource(), twin);
            return () -> copyImage("vkCmdCopyImage", "VkImageCopy", texels, twin, part.resource());
        }
        byte[] contents = read(part);
        return () -> write(part, contents);
    }

    MemorySegment mapping(Part.Bytes part) {
        return resource(part.resource()).mapping.asSlice(part.offset(), part.size());
    }

    private long twin(long image, int samples) {
        return resource(image).twins.computeIfAbsent(samples, _ -> {
            long handle = target.newHandle();
            createImage(handle, info(image).with("samples", samples));
            return handle;
        });
    }

    private MemorySegment stage(Part.Texels part) {
        int size = part.size(info(part.resource()));
        if (!exists(staging) || info(staging).number("size") < size) {
            destroy(staging);
            createBuffer(staging, Structure.of("VkBufferCreateInfo").with("size", size));
        }
        return mapping(new Part.Bytes(staging, 0, size));
    }

    private void copy(String command, Part.Texels part, long image) {
        Structure region = Structure.of("VkBufferImageCopy")
                .with("imageSubresource", layers(part))
                .with("imageExtent", extent(part));
        target.submit(List.of(Structure.of(command)
                .with("srcImage", image)
                .with("dstImage", image)
                .with("srcBuffer", staging)
                .with("dstBuffer", staging)
                .with("pRegions", List.of(region))));
    }

    private void copyImage(String command, String regionType, Part.Texels part, long from, long to) {
        Structure region = Structure.of(regionType)
                .with("srcSubresource", layers(part))
                .with("dstSubresource", layers(part))
                .with("extent", extent(part));
        target.submit(List.of(Structure.of(command)
                .with("srcImage", from)
                .with("dstImage", to)
                .with("pRegions", List.of(region))));
    }

    private static Structure layers(Part.Texels part) {
        return Structure.of("VkImageSubresourceLayers")
                .with("aspectMask", part.aspect())
                .with("mipLevel", part.level())
                .with("baseArrayLayer", part.layer())
                .with("layerCount", part.layers());
    }

    private Structure extent(Part.Texels part) {
        Structure extent = Structure.of("VkExtent3D");
        for (String side : List.of("width", "height", "depth")) {
            extent = extent.with(side, part.extent(info(part.resource()), side));
        }
        return extent;
    }
}
