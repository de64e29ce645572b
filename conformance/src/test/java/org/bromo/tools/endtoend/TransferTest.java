package org.bromo.tools.endtoend;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.lwjgl.system.MemoryStack.stackPush;
import static org.lwjgl.vulkan.VK10.*;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.bromo.tools.client.DescriptorInfo;
import org.bromo.tools.client.DescriptorSets;
import org.bromo.tools.client.DeviceImage;
import org.bromo.tools.client.HostBuffer;
import org.bromo.tools.client.ImageShape;
import org.bromo.tools.client.LogicalDevice;
import org.bromo.tools.client.Pipelines;
import org.bromo.tools.client.ShaderStage;
import org.bromo.tools.client.StateField;
import org.bromo.tools.client.StateValues;
import org.bromo.tools.shaderc.SourceStage;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.lwjgl.system.MemoryStack;
import org.lwjgl.vulkan.VkBufferCopy;
import org.lwjgl.vulkan.VkBufferImageCopy;
import org.lwjgl.vulkan.VkClearValue;
import org.lwjgl.vulkan.VkImageBlit;
import org.lwjgl.vulkan.VkImageCopy;

/** Commands that AmberScript cannot express. Each scenario runs in a {@link Host}. */
class TransferTest {
    private static final int COLOR = VK_IMAGE_ASPECT_COLOR_BIT;
    private static final int GENERAL = VK_IMAGE_LAYOUT_GENERAL;
    private static final int BOTH_WAYS = VK_BUFFER_USAGE_TRANSFER_SRC_BIT | VK_BUFFER_USAGE_TRANSFER_DST_BIT;

    static Stream<String> scenarios() {
        return Host.scenarios(TransferTest.class);
    }

    @ParameterizedTest(name = "{0}")
    @MethodSource("scenarios")
    void holdsInBothForms(String scenario) throws IOException {
        Host.KERNELS.scenario(TransferTest.class, scenario).assertSilentSuccess();
        Host.FUSED.scenario(TransferTest.class, scenario).assertSilentSuccess();
    }

    private static DeviceImage bytes(LogicalDevice device, int width, int levels, int... texels) {
        ImageShape shape = new ImageShape(VK_FORMAT_R8_UNORM, 2, width, texels.length / width, 1, levels, 1);
        DeviceImage image = new DeviceImage(device, shape, VK_IMAGE_USAGE_SAMPLED_BIT);
        ByteBuffer data = ByteBuffer.allocate(texels.length);
        IntStream.of(texels).forEach(texel -> data.put((byte) texel));
        image.upload(COLOR, 0, data);
        return image;
    }

    private static void assertBytes(ByteBuffer actual, int... expected) {
        assertArrayEquals(
                expected,
                IntStream.range(0, actual.limit())
                        .map(i -> actual.get(i) & 0xff)
                        .toArray());
    }

    /** The corners are x and y of the source's two, and then of the destination's. */
    private static void blit(LogicalDevice device, DeviceImage from, DeviceImage to, int filter, int... corners) {
        try (MemoryStack stack = stackPush()) {
            VkImageBlit.Buffer blit = VkImageBlit.calloc(1, stack);
            blit.srcSubresource().set(COLOR, 0, 0, 1);
            blit.dstSubresource().set(COLOR, 0, 0, 1);
            for (int i = 0; i < 2; i++) {
                blit.srcOffsets(i).set(corners[2 * i], corners[2 * i + 1], i);
                blit.dstOffsets(i).set(corners[4 + 2 * i], corners[5 + 2 * i], i);
            }
            device.run(
                    commands -> vkCmdBlitImage(commands, from.handle(), GENERAL, to.handle(), GENERAL, blit, filter));
        }
    }

    static void fillsUpdatesAndCopiesTouchOnlyTheirRanges(LogicalDevice device) {
        HostBuffer from = HostBuffer.create(device, 12, BOTH_WAYS);
        HostBuffer to = HostBuffer.create(device, 8, BOTH_WAYS);
        device.run(commands -> {
            try (MemoryStack stack = stackPush()) {
                vkCmdFillBuffer(commands, from.handle(), 0, 8, 0x04030201);
                vkCmdUpdateBuffer(commands, from.handle(), 8, new int[] {0x08070605});
                vkCmdFillBuffer(commands, to.handle(), 0, VK_WHOLE_SIZE, 0x09090909);
                LogicalDevice.barrier(commands);
                var region =
                        VkBufferCopy.calloc(1, stack).srcOffset(6).dstOffset(1).size(5);
                vkCmdCopyBuffer(commands, from.handle(), to.handle(), region);
            }
        });
        assertBytes(to.bytes(), 9, 3, 4, 5, 6, 7, 9, 9);
    }

    static void anImageCopyMovesOneRectangle(LogicalDevice device) {
        DeviceImage from = bytes(device, 3, 1, 1, 2, 3, 4, 5, 6);
        DeviceImage to = bytes(device, 2, 1, 9, 9, 9, 9, 9, 9);
        try (MemoryStack stack = stackPush()) {
            VkImageCopy.Buffer region = VkImageCopy.calloc(1, stack);
            region.srcSubresource().set(COLOR, 0, 0, 1);
            region.dstSubresource().set(COLOR, 0, 0, 1);
            region.srcOffset().x(1);
            region.dstOffset().y(1);
            region.extent().set(2, 2, 1);
            device.run(commands -> vkCmdCopyImage(commands, from.handle(), GENERAL, to.handle(), GENERAL, region));
        }
        assertBytes(to.download(COLOR, 0, 1), 9, 9, 2, 3, 5, 6);
    }

    static void aCopyToABufferKeepsItsRowLength(LogicalDevice device) {
        DeviceImage image = bytes(device, 3, 1, 1, 2, 3, 4, 5, 6);
        HostBuffer buffer = HostBuffer.create(device, 12, BOTH_WAYS);
        buffer.bytes().put(0, new byte[12]);
        try (MemoryStack stack = stackPush()) {
            var region = VkBufferImageCopy.calloc(1, stack).bufferOffset(4).bufferRowLength(5);
            region.imageSubresource().set(COLOR, 0, 0, 1);
            region.imageOffset().x(1);
            region.imageExtent().set(2, 2, 1);
            device.run(commands -> vkCmdCopyImageToBuffer(commands, image.handle(), GENERAL, buffer.handle(), region));
        }
        assertBytes(buffer.bytes(), 0, 0, 0, 0, 2, 3, 0, 0, 0, 5, 6, 0);
    }

    static void aBlitMirrorsAndConverts(LogicalDevice device) {
        DeviceImage to = new DeviceImage(device, ImageShape.flat(VK_FORMAT_B8G8R8A8_UNORM, 2, 1, 1), 0);
        blit(device, bytes(device, 2, 1, 10, 20), to, VK_FILTER_NEAREST, 2, 0, 0, 1, 0, 0, 2, 1);
        assertBytes(to.download(COLOR, 0, 4), 0, 0, 20, 255, 0, 0, 10, 255);
    }

    static void aLinearBlitInterpolatesAndClampsAtTheEdges(LogicalDevice device) {
        DeviceImage to = bytes(device, 4, 1, 0, 0, 0, 0);
        blit(device, bytes(device, 2, 1, 40, 200), to, VK_FILTER_LINEAR, 0, 0, 2, 1, 0, 0, 4, 1);
        assertBytes(to.download(COLOR, 0, 1), 40, 80, 160, 200);
    }

    static void aTrilinearSampleMixesBlittedLevels(LogicalDevice device) {
        DeviceImage image = bytes(device, 4, 3, 0, 80, 200, 200, 80, 0, 200, 200);
        image.generateLevels();
        assertBytes(image.download(COLOR, 1, 1), 40, 200);
        StateValues trilinear = new StateValues()
                .set(StateField.MIPMAP_MODE, VK_SAMPLER_MIPMAP_MODE_LINEAR)
                .set(StateField.MAX_LOD, 2);
        HostBuffer result = HostBuffer.create(device, 4, VK_BUFFER_USAGE_STORAGE_BUFFER_BIT);
        DescriptorInfo texture =
                new DescriptorInfo.Texture(image.shaderView(0), DescriptorInfo.sampler(device, trilinear));
        DescriptorInfo range = new DescriptorInfo.Range(result.handle(), 0, 4, 0);
        DescriptorSets bindings = new DescriptorSets(
                device,
                List.of(
                        new DescriptorSets.Binding(0, 0, VK_DESCRIPTOR_TYPE_COMBINED_IMAGE_SAMPLER, List.of(texture)),
                        new DescriptorSets.Binding(0, 1, VK_DESCRIPTOR_TYPE_STORAGE_BUFFER, List.of(range))),
                0);
        int[] module = BadInputTest.compute("""
                layout(binding = 0) uniform sampler2D image;
                layout(binding = 1) buffer Result { float level; };
                void main() { level = textureLod(image, vec2(0.1), 1.25).x * 255; }
                """);
        long pipeline = Pipelines.compute(device, ShaderStage.plain(device, SourceStage.COMPUTE, module), bindings);
        device.run(commands -> {
            vkCmdBindPipeline(commands, VK_PIPELINE_BIND_POINT_COMPUTE, pipeline);
            bindings.bind(commands, VK_PIPELINE_BIND_POINT_COMPUTE);
            vkCmdDispatch(commands, 1, 1, 1);
        });
        assertEquals(0.75 * 40 + 0.25 * 120, result.bytes().getFloat(0), 0.5);
    }

    static void aClearEncodesSrgbInEverySample(LogicalDevice device) {
        DeviceImage image = new DeviceImage(
                device, ImageShape.flat(VK_FORMAT_R8G8B8A8_SRGB, 1, 1, 4), VK_IMAGE_USAGE_COLOR_ATTACHMENT_BIT);
        VkClearValue value = VkClearValue.create();
        value.color().float32().put(new float[] {0.2f, 2, -1, 0.2f});
        image.clear(value);
        assertBytes(image.download(COLOR, 0, 4), 124, 255, 0, 51);
    }

    static void aClearSetsDepthAndStencil(LogicalDevice device) {
        DeviceImage image = new DeviceImage(device, ImageShape.flat(VK_FORMAT_D32_SFLOAT_S8_UINT, 2, 1, 1), 0);
        VkClearValue value = VkClearValue.create();
        value.depthStencil().set(0.25f, 7);
        image.clear(value);
        assertEquals(0.25f, image.download(VK_IMAGE_ASPECT_DEPTH_BIT, 0, 4).getFloat(4));
        assertBytes(image.download(VK_IMAGE_ASPECT_STENCIL_BIT, 0, 1), 7, 7);
    }
}
