package org.bromo.device;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.lwjgl.vulkan.VK14.*;

import java.nio.IntBuffer;
import org.junit.jupiter.api.Test;
import org.lwjgl.system.MemoryUtil;
import org.lwjgl.vulkan.VkBindImageMemoryInfo;
import org.lwjgl.vulkan.VkBindImagePlaneMemoryInfo;
import org.lwjgl.vulkan.VkCopyImageToImageInfo;
import org.lwjgl.vulkan.VkCopyImageToMemoryInfo;
import org.lwjgl.vulkan.VkCopyMemoryToImageInfo;
import org.lwjgl.vulkan.VkDeviceImageSubresourceInfo;
import org.lwjgl.vulkan.VkImageCopy;
import org.lwjgl.vulkan.VkImageCopy2;
import org.lwjgl.vulkan.VkImageSubresource2;
import org.lwjgl.vulkan.VkImageToMemoryCopy;
import org.lwjgl.vulkan.VkMemoryToImageCopy;
import org.lwjgl.vulkan.VkSubresourceHostMemcpySize;
import org.lwjgl.vulkan.VkSubresourceLayout2;

/** Tests images and their views. */
class ImageTest extends DeviceFixture {
    private static final int LUMA = VK_IMAGE_ASPECT_PLANE_0_BIT;
    private static final int CHROMA = VK_IMAGE_ASPECT_PLANE_1_BIT;

    private VkCopyMemoryToImageInfo upload(long image, int width, int height, int... words) {
        var region = VkMemoryToImageCopy.calloc(1, stack)
                .pHostPointer(MemoryUtil.memAddress(stack.ints(words)))
                .imageSubresource(part -> part.set(COLOR, 0, 0, VK_REMAINING_ARRAY_LAYERS))
                .imageExtent(extent -> extent.set(width, height, 1));
        return VkCopyMemoryToImageInfo.calloc(stack).dstImage(image).pRegions(region);
    }

    @Test
    void theHostCopiesIntoBetweenAndOutOfImages() {
        long from = image(imageInfo(VK_FORMAT_R32_UINT, 2, 1).arrayLayers(2));
        long to = image(imageInfo(VK_FORMAT_R32_SFLOAT, 2, 2));
        call("vkCopyMemoryToImage", device, upload(from, 2, 1, 1, 2, 3, 4));
        var between = VkImageCopy2.calloc(1, stack)
                .srcSubresource(part -> part.set(COLOR, 0, 1, 1))
                .dstSubresource(part -> part.set(COLOR, 0, 0, 1))
                .dstOffset(at -> at.y(1))
                .extent(extent -> extent.set(2, 1, 1));
        call(
                "vkCopyImageToImage",
                device,
                VkCopyImageToImageInfo.calloc(stack).srcImage(from).dstImage(to).pRegions(between));
        IntBuffer out = stack.ints(9, 9, 9, 9, 9, 9);
        var padded = VkImageToMemoryCopy.calloc(1, stack)
                .pHostPointer(MemoryUtil.memAddress(out))
                .memoryRowLength(3)
                .imageSubresource(part -> part.set(COLOR, 0, 0, 1))
                .imageExtent(extent -> extent.set(2, 2, 1));
        call(
                "vkCopyImageToMemory",
                device,
                VkCopyImageToMemoryInfo.calloc(stack).srcImage(to).pRegions(padded));
        int[] words = new int[6];
        out.get(words);
        assertArrayEquals(new int[] {0, 0, 9, 3, 4, 9}, words);
    }

    @Test
    void theHostRefusesAnImageWhoseMemoryIsGone() {
        long image = create("vkCreateImage", imageInfo(VK_FORMAT_R32_UINT, 1, 1));
        long memory = memory(64);
        call("vkBindImageMemory", device, image, memory, 0);
        call("vkFreeMemory", device, memory, 0);
        assertRefused(VK_ERROR_UNKNOWN, "freed", () -> call("vkCopyMemoryToImage", device, upload(image, 1, 1, 7)));
    }

    @Test
    void aMemcpyLeavesOutThePaddingOfRows() {
        var size = VkSubresourceHostMemcpySize.calloc(stack).sType$Default();
        var layout = VkSubresourceLayout2.calloc(stack).pNext(size);
        var info = VkDeviceImageSubresourceInfo.calloc(stack)
                .pCreateInfo(imageInfo(VK_FORMAT_ASTC_8x5_SRGB_BLOCK, 512, 11))
                .pSubresource(VkImageSubresource2.calloc(stack).imageSubresource(part -> part.aspectMask(COLOR)));
        call("vkGetDeviceImageSubresourceLayout", device, info, layout);
        assertEquals(1024 + 64, layout.subresourceLayout().rowPitch());
        assertEquals(3 * 1024, size.size());
    }

    @Test
    void eachPlaneOfADisjointImageLiesInItsOwnMemory() {
        long video = create(
                "vkCreateImage",
                imageInfo(VK_FORMAT_G16_B16R16_2PLANE_420_UNORM, 4, 2).flags(VK_IMAGE_CREATE_DISJOINT_BIT));
        Mapped[] planes = {buffer(new int[16]), buffer(new int[16])};
        var binds = VkBindImageMemoryInfo.calloc(2, stack);
        for (int i = 0; i < 2; i++) {
            var plane = VkBindImagePlaneMemoryInfo.calloc(stack).sType$Default().planeAspect(LUMA << i);
            binds.get(i).image(video).memory(planes[i].memory()).pNext(plane);
        }
        call("vkBindImageMemory2", device, 2, binds);
        long source = image(imageInfo(VK_FORMAT_R32_UINT, 2, 1));
        call("vkCopyMemoryToImage", device, upload(source, 2, 1, 5, 6));
        var copy = VkImageCopy.calloc(stack)
                .srcSubresource(part -> part.set(COLOR, 0, 0, 1))
                .dstSubresource(part -> part.set(CHROMA, 0, 0, 1))
                .extent(extent -> extent.set(2, 1, 1));
        record("vkCmdCopyImage", source, 0, video, 0, 1, copy);
        planes[0].ints().put(0, new int[] {1, 2, 3, 4});
        assertArrayEquals(new int[] {1, 2, 3, 4}, read(video, region(LUMA, 4, 2, 1), 4));
        assertEquals(6, planes[1].ints().get(1));
    }
}
