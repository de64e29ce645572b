package org.bromo.device;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.lwjgl.vulkan.EXTRasterizationOrderAttachmentAccess.*;
import static org.lwjgl.vulkan.EXTSampleLocations.*;
import static org.lwjgl.vulkan.VK13.*;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.lwjgl.vulkan.VK14;
import org.lwjgl.vulkan.VkDependencyInfo;
import org.lwjgl.vulkan.VkDescriptorImageInfo;
import org.lwjgl.vulkan.VkDescriptorSetLayoutBinding;
import org.lwjgl.vulkan.VkDescriptorSetLayoutCreateInfo;
import org.lwjgl.vulkan.VkGraphicsPipelineCreateInfo;
import org.lwjgl.vulkan.VkImageViewCreateInfo;
import org.lwjgl.vulkan.VkMultisampledRenderToSingleSampledInfoEXT;
import org.lwjgl.vulkan.VkPipelineDepthStencilStateCreateInfo;
import org.lwjgl.vulkan.VkPipelineMultisampleStateCreateInfo;
import org.lwjgl.vulkan.VkPipelineRenderingCreateInfo;
import org.lwjgl.vulkan.VkPipelineSampleLocationsStateCreateInfoEXT;
import org.lwjgl.vulkan.VkRenderingAttachmentInfo;
import org.lwjgl.vulkan.VkRenderingInfo;
import org.lwjgl.vulkan.VkSampleLocationEXT;
import org.lwjgl.vulkan.VkSampleLocationsInfoEXT;
import org.lwjgl.vulkan.VkWriteDescriptorSet;

/** Tests where samples lie, how they reach an attachment that has only one, and the order of a pixel's fragments. */
class SamplesTest extends DrawingFixture {
    /** Covers everything left of x = 1.25. */
    private static final String LEFT_PART = """
            layout(location = 0) flat out uint value;
            void main() {
                gl_Position = vec4(gl_VertexIndex == 0 ? -9 : -0.375, gl_VertexIndex == 0 ? 0 : 18 * gl_VertexIndex - 27, 0.5, 1);
                value = gl_InstanceIndex;
            }
            """;

    private static final String COVERAGE = """
            layout(location = 0) out uint color;
            void main() { color = gl_SampleMaskIn[0]; }
            """;

    private long depth;
    private int colorMode = VK_RESOLVE_MODE_MAX_BIT;

    /** Renders with four samples to single-sampled attachments, whose samples return as their greatest. */
    private void beginWithFourSamples(int loadOp, int flags) {
        if (target == 0) {
            target = image(imageInfo(FORMAT, WIDTH, 1));
            depth = image(imageInfo(VK_FORMAT_D32_SFLOAT, WIDTH, 1));
        }
        var color = VkRenderingAttachmentInfo.calloc(1, stack)
                .imageView(view(target))
                .resolveMode(colorMode)
                .loadOp(loadOp)
                .clearValue(value -> value.color().uint32(0, CLEARED));
        var depthView = VkImageViewCreateInfo.calloc(stack)
                .image(depth)
                .viewType(VK_IMAGE_VIEW_TYPE_2D)
                .format(VK_FORMAT_D32_SFLOAT)
                .subresourceRange(range -> range.set(VK_IMAGE_ASPECT_DEPTH_BIT, 0, 1, 0, 1));
        var depths = VkRenderingAttachmentInfo.calloc(stack)
                .imageView(create("vkCreateImageView", depthView))
                .resolveMode(VK_RESOLVE_MODE_MAX_BIT)
                .loadOp(loadOp)
                .clearValue(value -> value.depthStencil().depth(1));
        var samples = VkMultisampledRenderToSingleSampledInfoEXT.calloc(stack)
                .sType$Default()
                .multisampledRenderToSingleSampledEnable(true)
                .rasterizationSamples(4);
        record(
                "vkCmdBeginRendering",
                VkRenderingInfo.calloc(stack)
                        .pNext(samples)
                        .flags(flags)
                        .renderArea(pixels(0, WIDTH).get(0))
                        .layerCount(1)
                        .pColorAttachments(color)
                        .pDepthAttachment(depths));
    }

    private VkGraphicsPipelineCreateInfo withFourSamples(int... dynamicStates) {
        var formats = VkPipelineRenderingCreateInfo.calloc(stack)
                .sType$Default()
                .colorAttachmentCount(1)
                .pColorAttachmentFormats(stack.ints(FORMAT))
                .depthAttachmentFormat(VK_FORMAT_D32_SFLOAT);
        return pipelineInfo(pixels(0, WIDTH), dynamicStates)
                .pNext(formats)
                .pMultisampleState(
                        VkPipelineMultisampleStateCreateInfo.calloc(stack).rasterizationSamples(4))
                .pDepthStencilState(VkPipelineDepthStencilStateCreateInfo.calloc(stack)
                        .depthTestEnable(true)
                        .depthWriteEnable(true)
                        .depthCompareOp(VK_COMPARE_OP_LESS));
    }

    private int[] finish() {
        record("vkCmdEndRendering");
        return read(target, region(COLOR, WIDTH, 1, 1), WIDTH);
    }

    /** Returns locations in the middle row of a pixel, given in sixteenths. */
    private VkSampleLocationsInfoEXT locations(int... columns) {
        var each = VkSampleLocationEXT.calloc(columns.length, stack);
        for (int i = 0; i < columns.length; i++) {
            each.get(i).set(columns[i] / 16f, 0.5f);
        }
        return VkSampleLocationsInfoEXT.calloc(stack)
                .sampleLocationsPerPixel(columns.length)
                .sampleLocationGridSize(size -> size.set(1, 1))
                .pSampleLocations(each);
    }

    private VkGraphicsPipelineCreateInfo withLocations(VkSampleLocationsInfoEXT locations, int... dynamicStates) {
        VkGraphicsPipelineCreateInfo info = withFourSamples(dynamicStates);
        info.pMultisampleState()
                .pNext(VkPipelineSampleLocationsStateCreateInfoEXT.calloc(stack)
                        .sType$Default()
                        .sampleLocationsEnable(true)
                        .sampleLocationsInfo(locations));
        return info;
    }

    @Test
    void givenLocationsDecideWhichSamplesAreCovered() {
        vertexShader = LEFT_PART;
        fragmentShader = COVERAGE.replace("color = ", "color = 100 + ");
        beginWithFourSamples(VK_ATTACHMENT_LOAD_OP_CLEAR, 0);
        bind(withLocations(locations(3, 15, 4, 0)));
        draw(0);
        assertArrayEquals(new int[] {100 + 0b1111, 100 + 0b1001, CLEARED, CLEARED}, finish());
    }

    @Test
    void aSampleIsShadedAtItsDynamicLocation() {
        fragmentShader = """
                layout(location = 0) out uint color;
                void main() { color = gl_SampleID == 2 ? uint(1600 * gl_SamplePosition.x + 16 * gl_FragCoord.x) : 0; }
                """;
        beginWithFourSamples(VK_ATTACHMENT_LOAD_OP_CLEAR, 0);
        bind(withLocations(locations(1, 1, 1, 1), VK_DYNAMIC_STATE_SAMPLE_LOCATIONS_EXT));
        record("vkCmdSetSampleLocationsEXT", locations(0, 0, 7, 0));
        draw(0);
        assertArrayEquals(new int[] {707, 723, 739, 755}, finish());
    }

    @Test
    void aSingleSampledAttachmentIsLoadedIntoEverySample() {
        beginWithFourSamples(VK_ATTACHMENT_LOAD_OP_CLEAR, 0);
        clear(commands, 20, 1, 2);
        record("vkCmdEndRendering");
        vertexShader = LEFT_PART;
        beginWithFourSamples(VK_ATTACHMENT_LOAD_OP_LOAD, 0);
        bind(withFourSamples());
        draw(5);
        assertArrayEquals(new int[] {5, 20, 20, CLEARED}, finish());
    }

    @Test
    void aColourWithoutAResolveModeStillReachesItsAttachment() {
        vertexShader = LEFT_PART;
        colorMode = VK_RESOLVE_MODE_NONE;
        beginWithFourSamples(VK_ATTACHMENT_LOAD_OP_CLEAR, 0);
        bind(withFourSamples());
        draw(5);
        assertArrayEquals(new int[] {5, CLEARED, CLEARED, CLEARED}, finish());
    }

    /** The standard sample 2 is the only one of pixel 1 that the first draw covers, and so hides from the second. */
    @Test
    void postDepthCoverageSeesTheSamplesThatASuspendedRenderingLeft() {
        vertexShader = LEFT_PART;
        beginWithFourSamples(VK_ATTACHMENT_LOAD_OP_CLEAR, VK_RENDERING_SUSPENDING_BIT);
        bind(withFourSamples());
        draw(1);
        record("vkCmdEndRendering");
        vertexShader = VERTEX.replace("0, 1);", "0.75, 1);");
        fragmentShader = "#extension GL_ARB_post_depth_coverage : require\nlayout(post_depth_coverage) in;" + COVERAGE;
        beginWithFourSamples(VK_ATTACHMENT_LOAD_OP_CLEAR, VK_RENDERING_RESUMING_BIT);
        bind(withFourSamples());
        draw(0);
        assertArrayEquals(new int[] {1, 0b1011, 0b1111, 0b1111}, finish());
    }

    /** The first draw hides sample 2 of pixel 1 from the second, as above. */
    @ParameterizedTest
    @ValueSource(strings = {"", "layout(early_fragment_tests) in;"})
    void withoutPostDepthCoverageTheSampleMaskHasTheHiddenSamplesToo(String mode) {
        vertexShader = LEFT_PART;
        beginWithFourSamples(VK_ATTACHMENT_LOAD_OP_CLEAR, 0);
        bind(withFourSamples());
        draw(1);
        vertexShader = VERTEX.replace("0, 1);", "0.75, 1);");
        fragmentShader = mode + COVERAGE;
        bind(withFourSamples());
        draw(0);
        assertArrayEquals(new int[] {1, 0b1111, 0b1111, 0b1111}, finish());
    }

    @Test
    void withOrderedAccessAFragmentReadsWhatThePrimitiveBeforeWrote() {
        fragmentShader = """
                layout(input_attachment_index = 0, binding = 0) uniform usubpassInput before;
                layout(location = 0) flat in uint value;
                layout(location = 0) out uint color;
                void main() { color = 10 * subpassLoad(before).x + value; }
                """;
        begin(1, 0);
        bindWithOrderedInput(pipelineInfo(pixels(0, 2)), target);
        record("vkCmdDraw", 3, 3, 0, 1);
        assertArrayEquals(new int[] {9123, 9123, CLEARED, CLEARED}, end(1));
    }

    /** The first draw covers all of pixel 0, and only sample 2 of pixel 1. */
    @Test
    void anInputAttachmentShowsTheImplicitSamplesOfItsRendering() {
        vertexShader = LEFT_PART;
        beginWithFourSamples(VK_ATTACHMENT_LOAD_OP_CLEAR, 0);
        bind(withFourSamples());
        draw(5);
        record("vkCmdPipelineBarrier2", VkDependencyInfo.calloc(stack));
        assertArrayEquals(
                new int[] {505, 100 * CLEARED + 5, 101 * CLEARED, 101 * CLEARED}, drawSamplesOneAndTwo(target));
    }

    @Test
    void aSingleSampledInputGivesItsValueForEverySample() {
        beginWithFourSamples(VK_ATTACHMENT_LOAD_OP_CLEAR, 0);
        clear(commands, 20, 1, 2);
        record("vkCmdEndRendering");
        long input = target;
        target = 0;
        beginWithFourSamples(VK_ATTACHMENT_LOAD_OP_CLEAR, 0);
        assertArrayEquals(new int[] {101 * CLEARED, 2020, 2020, 101 * CLEARED}, drawSamplesOneAndTwo(input));
    }

    private int[] drawSamplesOneAndTwo(long input) {
        vertexShader = VERTEX;
        fragmentShader = """
                layout(input_attachment_index = 0, binding = 0) uniform usubpassInputMS before;
                layout(location = 0) out uint color;
                void main() { color = 100 * subpassLoad(before, 1).x + subpassLoad(before, 2).x; }
                """;
        bindWithOrderedInput(withFourSamples().pDepthStencilState(null), input);
        draw(0);
        return finish();
    }

    private void bindWithOrderedInput(VkGraphicsPipelineCreateInfo info, long image) {
        var binding = VkDescriptorSetLayoutBinding.calloc(1, stack)
                .descriptorType(VK_DESCRIPTOR_TYPE_INPUT_ATTACHMENT)
                .descriptorCount(1);
        long layout = pipelineLayout(create(
                "vkCreateDescriptorSetLayout",
                VkDescriptorSetLayoutCreateInfo.calloc(stack)
                        .flags(VK14.VK_DESCRIPTOR_SET_LAYOUT_CREATE_PUSH_DESCRIPTOR_BIT)
                        .pBindings(binding)));
        info.layout(layout)
                .pColorBlendState()
                .flags(VK_PIPELINE_COLOR_BLEND_STATE_CREATE_RASTERIZATION_ORDER_ATTACHMENT_ACCESS_BIT_EXT);
        bind(info);
        var write = VkWriteDescriptorSet.calloc(stack)
                .descriptorType(VK_DESCRIPTOR_TYPE_INPUT_ATTACHMENT)
                .descriptorCount(1)
                .pImageInfo(VkDescriptorImageInfo.calloc(1, stack).imageView(view(image)));
        record("vkCmdPushDescriptorSet", VK_PIPELINE_BIND_POINT_GRAPHICS, layout, 0, 1, write);
    }
}
