package org.bromo.device;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.lwjgl.vulkan.VK13.*;

import java.util.Arrays;
import org.junit.jupiter.api.Test;
import org.lwjgl.vulkan.VkBufferCopy;
import org.lwjgl.vulkan.VkClearDepthStencilValue;
import org.lwjgl.vulkan.VkCopyImageInfo2;
import org.lwjgl.vulkan.VkImageBlit;
import org.lwjgl.vulkan.VkImageCopy;
import org.lwjgl.vulkan.VkImageCopy2;
import org.lwjgl.vulkan.VkImageSubresourceRange;

/** Tests the transfers to buffers and images. */
class TransferTest extends DeviceFixture {
    @Test
    void fillCoversExactlyItsRange() {
        Mapped data = buffer(new int[10_000]);
        record("vkCmdFillBuffer", data.buffer(), 4, 4 * 9_998, 0x01020304);
        record("vkCmdUpdateBuffer", data.buffer(), 8, 4, stack.ints(9));
        run();
        int[] expected = new int[10_000];
        Arrays.fill(expected, 1, 9_999, 0x01020304);
        expected[2] = 9;
        assertArrayEquals(expected, data.contents());
    }

    @Test
    void transferOutsideItsBufferIsRefused() {
        long small = buffer(0, 0).buffer();
        var bytes = VkBufferCopy.calloc(stack).dstOffset(4).size(8);
        assertRefused(
                VK_ERROR_UNKNOWN, "outside a buffer of 8", () -> record("vkCmdCopyBuffer", small, small, 1, bytes));
        long image = image(imageInfo(VK_FORMAT_R32_UINT, 3, 1));
        assertRefused(
                VK_ERROR_UNKNOWN,
                "outside a buffer of 8",
                () -> record("vkCmdCopyImageToBuffer", image, 0, small, 1, region(COLOR, 3, 1, 1)));
    }

    @Test
    void rowLengthThatWouldWrapAroundIsRefused() {
        long image = image(imageInfo(VK_FORMAT_R32_UINT, 2, 2));
        long target = buffer(0, 0, 0, 0).buffer();
        var wrapping = region(COLOR, 2, 2, 1).bufferRowLength((1 << 30) - 1);
        assertRefused(
                VK_ERROR_UNKNOWN,
                "too far apart",
                () -> record("vkCmdCopyImageToBuffer", image, 0, target, 1, wrapping));
    }

    private void copy(long from, int fromAspect, long to, int toAspect, int width) {
        var region = VkImageCopy.calloc(stack)
                .srcSubresource(part -> part.set(fromAspect, 0, 0, 1))
                .dstSubresource(part -> part.set(toAspect, 0, 0, 1))
                .extent(extent -> extent.set(width, 1, 1));
        record("vkCmdCopyImage", from, 0, to, 0, 1, region);
    }

    @Test
    void depthAndStencilCopyToAndFromColoursOfTheirSize() {
        long floats = image(imageInfo(VK_FORMAT_R32_SFLOAT, 4, 1));
        long bytes = image(imageInfo(VK_FORMAT_R8_UINT, 4, 1));
        long both = image(imageInfo(VK_FORMAT_D32_SFLOAT_S8_UINT, 4, 1));
        long words = image(imageInfo(VK_FORMAT_R32_UINT, 4, 1));
        int[] depths = {0, 0x3E800000, 0x3F000000, 0x3F800000};
        record("vkCmdCopyBufferToImage", buffer(depths).buffer(), floats, 0, 1, region(COLOR, 4, 1, 1));
        record("vkCmdCopyBufferToImage", buffer(0x04030201).buffer(), bytes, 0, 1, region(COLOR, 4, 1, 1));
        copy(floats, COLOR, both, VK_IMAGE_ASPECT_DEPTH_BIT, 4);
        copy(bytes, COLOR, both, VK_IMAGE_ASPECT_STENCIL_BIT, 4);
        copy(both, VK_IMAGE_ASPECT_DEPTH_BIT, words, COLOR, 4);
        assertArrayEquals(depths, read(words, region(COLOR, 4, 1, 1), 4));
        assertArrayEquals(new int[] {0x04030201}, read(both, region(VK_IMAGE_ASPECT_STENCIL_BIT, 4, 1, 1), 1));
    }

    @Test
    void slicesOfAVolumeBlitToLayersAndBack() {
        var volumeInfo = imageInfo(VK_FORMAT_R32_UINT, 1, 1).imageType(VK_IMAGE_TYPE_3D);
        volumeInfo.extent().depth(4);
        long volume = image(volumeInfo);
        long array = image(imageInfo(VK_FORMAT_R32_UINT, 1, 1).arrayLayers(3));
        var slices = region(COLOR, 1, 1, 1).imageExtent(extent -> extent.depth(4));
        record("vkCmdCopyBufferToImage", buffer(10, 11, 12, 13).buffer(), volume, 0, 1, slices);
        record("vkCmdCopyBufferToImage", buffer(9, 9, 9).buffer(), array, 0, 1, region(COLOR, 1, 1, 3));
        var there = VkImageBlit.calloc(stack)
                .srcSubresource(part -> part.set(COLOR, 0, 0, 1))
                .srcOffsets(0, at -> at.z(4))
                .srcOffsets(1, at -> at.set(1, 1, 2))
                .dstSubresource(part -> part.set(COLOR, 0, 1, 2))
                .dstOffsets(1, at -> at.set(1, 1, 1));
        record("vkCmdBlitImage", volume, 0, array, 0, 1, there, VK_FILTER_NEAREST);
        assertArrayEquals(new int[] {9, 13, 12}, read(array, region(COLOR, 1, 1, 3), 3));
        var back = VkImageBlit.calloc(stack)
                .srcSubresource(part -> part.set(COLOR, 0, 0, 2))
                .srcOffsets(1, at -> at.set(1, 1, 1))
                .dstSubresource(part -> part.set(COLOR, 0, 0, 1))
                .dstOffsets(0, at -> at.z(1))
                .dstOffsets(1, at -> at.set(1, 1, 3));
        record("vkCmdBlitImage", array, 0, volume, 0, 1, back, VK_FILTER_NEAREST);
        assertArrayEquals(new int[] {10, 9, 13, 13}, read(volume, slices, 4));
    }

    @Test
    void bufferRowsMayBePadded() {
        long image = image(imageInfo(VK_FORMAT_R32_UINT, 3, 2));
        var padded = region(COLOR, 2, 2, 1).bufferOffset(4).bufferRowLength(3).imageOffset(at -> at.x(1));
        record("vkCmdCopyBufferToImage", buffer(9, 1, 2, 9, 3, 4).buffer(), image, 0, 1, padded);
        assertArrayEquals(new int[] {0, 1, 2, 0, 3, 4}, read(image, region(COLOR, 3, 2, 1), 6));
    }

    @Test
    void layersAreCopiedToTheSlicesOfA3dImage() {
        long array = image(imageInfo(VK_FORMAT_R32_UINT, 1, 1).arrayLayers(3));
        long volume = image(imageInfo(VK_FORMAT_R32_SFLOAT, 1, 1)
                .imageType(VK_IMAGE_TYPE_3D)
                .extent(e -> e.depth(4)));
        record("vkCmdCopyBufferToImage", buffer(1, 2, 3).buffer(), array, 0, 1, region(COLOR, 1, 1, 3));
        var copy = VkImageCopy2.calloc(1, stack)
                .srcSubresource(part -> part.set(COLOR, 0, 1, 2))
                .dstSubresource(part -> part.set(COLOR, 0, 0, 1))
                .dstOffset(at -> at.z(1))
                .extent(extent -> extent.set(1, 1, 2));
        record(
                "vkCmdCopyImage2",
                VkCopyImageInfo2.calloc(stack).srcImage(array).dstImage(volume).pRegions(copy));
        assertArrayEquals(
                new int[] {0, 2, 3, 0}, read(volume, region(COLOR, 1, 1, 1).imageExtent(e -> e.depth(4)), 4));
    }

    @Test
    void clearingStencilLeavesDepth() {
        long image = image(imageInfo(VK_FORMAT_D32_SFLOAT_S8_UINT, 4, 1));
        var range = VkImageSubresourceRange.calloc(stack)
                .set(
                        VK_IMAGE_ASPECT_DEPTH_BIT | VK_IMAGE_ASPECT_STENCIL_BIT,
                        0,
                        VK_REMAINING_MIP_LEVELS,
                        0,
                        VK_REMAINING_ARRAY_LAYERS);
        var value = VkClearDepthStencilValue.calloc(stack);
        record("vkCmdClearDepthStencilImage", image, 0, value.set(0.5f, 1), 1, range);
        record(
                "vkCmdClearDepthStencilImage",
                image,
                0,
                value.set(1, 7),
                1,
                range.aspectMask(VK_IMAGE_ASPECT_STENCIL_BIT));
        assertArrayEquals(new int[] {0x07070707}, read(image, region(VK_IMAGE_ASPECT_STENCIL_BIT, 4, 1, 1), 1));
        assertArrayEquals(
                new int[] {Float.floatToIntBits(0.5f)}, read(image, region(VK_IMAGE_ASPECT_DEPTH_BIT, 1, 1, 1), 1));
    }

    @Test
    void blitMirrorsEveryLayer() {
        long from = image(imageInfo(VK_FORMAT_R32_UINT, 2, 1).arrayLayers(2));
        long to = image(imageInfo(VK_FORMAT_R32_UINT, 2, 1).arrayLayers(2));
        record("vkCmdCopyBufferToImage", buffer(1, 2, 3, 4).buffer(), from, 0, 1, region(COLOR, 2, 1, 2));
        var blit = VkImageBlit.calloc(stack)
                .srcSubresource(part -> part.set(COLOR, 0, 0, 2))
                .dstSubresource(part -> part.set(COLOR, 0, 0, 2))
                .srcOffsets(1, at -> at.set(2, 1, 1))
                .dstOffsets(0, at -> at.set(2, 0, 0))
                .dstOffsets(1, at -> at.set(0, 1, 1));
        record("vkCmdBlitImage", from, 0, to, 0, 1, blit, VK_FILTER_NEAREST);
        assertArrayEquals(new int[] {2, 1, 4, 3}, read(to, region(COLOR, 2, 1, 2), 4));
    }
}
