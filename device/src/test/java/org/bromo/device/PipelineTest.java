package org.bromo.device;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertLinesMatch;
import static org.junit.jupiter.api.Assertions.assertNotEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.lwjgl.vulkan.VK13.*;

import java.nio.ByteBuffer;
import java.nio.LongBuffer;
import java.util.List;
import org.bromo.device.capabilities.Identity;
import org.bromo.device.handles.CommandErrors;
import org.junit.jupiter.api.Test;
import org.lwjgl.system.MemoryUtil;
import org.lwjgl.vulkan.NVGLSLShader;
import org.lwjgl.vulkan.VkComputePipelineCreateInfo;
import org.lwjgl.vulkan.VkGraphicsPipelineCreateInfo;
import org.lwjgl.vulkan.VkMemoryAllocateInfo;
import org.lwjgl.vulkan.VkPipelineCacheCreateInfo;
import org.lwjgl.vulkan.VkPipelineColorBlendAttachmentState;
import org.lwjgl.vulkan.VkPipelineColorBlendStateCreateInfo;
import org.lwjgl.vulkan.VkPipelineCreationFeedback;
import org.lwjgl.vulkan.VkPipelineCreationFeedbackCreateInfo;
import org.lwjgl.vulkan.VkPipelineRasterizationStateCreateInfo;
import org.lwjgl.vulkan.VkPipelineShaderStageCreateInfo;
import org.lwjgl.vulkan.VkPipelineViewportStateCreateInfo;
import org.lwjgl.vulkan.VkViewport;

/** Tests shader modules, pipelines and their caches. */
class PipelineTest extends DeviceFixture {
    private static final int COMPUTE = VK_SHADER_STAGE_COMPUTE_BIT;

    private ByteBuffer emptyShader() {
        return spirv(COMPUTE, "void main() {}");
    }

    private static void assertReported(int result, String line, Runnable command) {
        RuntimeException fault = assertThrows(RuntimeException.class, command::run);
        assertLinesMatch(
                List.of(line), stderrOf(() -> assertEquals(result, CommandErrors.report("vkCreate", fault, null))));
    }

    @Test
    void truncatedSpirvIsRefusedWithOneLine() {
        ByteBuffer code = emptyShader();
        code.limit(code.limit() - 8);
        assertReported(
                NVGLSLShader.VK_ERROR_INVALID_SHADER_NV,
                "bromo: vkCreate: .*malformed SPIR-V: .*",
                () -> stage(COMPUTE, code));
    }

    @Test
    void unsupportedCapabilityFailsOnlyItsOwnPipeline() {
        int firstCapability = 24;
        int untypedPointers = 4473;
        var infos = VkComputePipelineCreateInfo.calloc(2, stack);
        infos.get(0)
                .stage(stage(COMPUTE, emptyShader().putInt(firstCapability, untypedPointers)))
                .layout(pipelineLayout());
        infos.get(1).stage(stage(COMPUTE, emptyShader())).layout(pipelineLayout());
        LongBuffer pipelines = stack.longs(-1, 0);
        assertReported(
                VK_ERROR_FEATURE_NOT_PRESENT,
                "bromo: vkCreate: .*capability UntypedPointersKHR.*",
                () -> call("vkCreateComputePipelines", device, 0, 2, infos, 0, pipelines));
        assertEquals(0, pipelines.get(0));
        assertNotEquals(0, pipelines.get(1));
    }

    @Test
    void pipelineThatMustNotCompileIsNotMadeAndMayEndTheBatch() {
        var infos = VkComputePipelineCreateInfo.calloc(3, stack);
        infos.forEach(info -> info.stage(stage(COMPUTE, emptyShader())).layout(pipelineLayout()));
        infos.get(1)
                .flags(VK_PIPELINE_CREATE_FAIL_ON_PIPELINE_COMPILE_REQUIRED_BIT
                        | VK_PIPELINE_CREATE_EARLY_RETURN_ON_FAILURE_BIT);
        LongBuffer pipelines = stack.longs(0, -1, -1);
        assertEquals(VK_PIPELINE_COMPILE_REQUIRED, call("vkCreateComputePipelines", device, 0, 3, infos, 0, pipelines));
        assertNotEquals(0, pipelines.get(0));
        assertEquals(stack.longs(0, 0), pipelines.position(1));
    }

    @Test
    void unknownStructuresInAChainAreSkipped() {
        var feedback = new VkPipelineCreationFeedback(stack.calloc(8, VkPipelineCreationFeedback.SIZEOF));
        var known = VkPipelineCreationFeedbackCreateInfo.calloc(stack)
                .sType$Default()
                .pPipelineCreationFeedback(feedback);
        var unknown = VkMemoryAllocateInfo.calloc(stack).sType(0x7fff_0000).pNext(known.address());
        var info = VkComputePipelineCreateInfo.calloc(stack)
                .stage(stage(COMPUTE, emptyShader()))
                .layout(pipelineLayout());
        output("vkCreateComputePipelines", device, 0, 1, info.pNext(unknown.address()), 0);
        assertEquals(VK_PIPELINE_CREATION_FEEDBACK_VALID_BIT, feedback.flags());
    }

    @Test
    void ignoredStatePointersAreNeverRead() {
        var vertex = stage(VK_SHADER_STAGE_VERTEX_BIT, spirv(VK_SHADER_STAGE_VERTEX_BIT, "void main() {}"));
        var info = VkGraphicsPipelineCreateInfo.calloc(stack)
                .pStages(VkPipelineShaderStageCreateInfo.create(vertex.address(), 1))
                .pRasterizationState(
                        VkPipelineRasterizationStateCreateInfo.calloc(stack).rasterizerDiscardEnable(true))
                .layout(pipelineLayout());
        // The driver would refuse either of these for its count, if it read them.
        info.pViewportState(VkPipelineViewportStateCreateInfo.calloc(stack)
                .viewportCount(99)
                .pViewports(VkViewport.calloc(99, stack)));
        info.pColorBlendState(VkPipelineColorBlendStateCreateInfo.calloc(stack)
                .pAttachments(VkPipelineColorBlendAttachmentState.calloc(99, stack)));
        assertNotEquals(0, output("vkCreateGraphicsPipelines", device, 0, 1, info, 0));
        info.pRasterizationState().rasterizerDiscardEnable(false);
        assertRefused(VK_ERROR_UNKNOWN, "VIEWPORT", () -> output("vkCreateGraphicsPipelines", device, 0, 1, info, 0));
    }

    @Test
    void cacheDataIsAHeaderAndNeedsRoomForIt() {
        long cache = create("vkCreatePipelineCache", VkPipelineCacheCreateInfo.calloc(stack));
        ByteBuffer data = stack.calloc(4, 64);
        LongBuffer size = stack.longs(31);
        assertEquals(VK_INCOMPLETE, call("vkGetPipelineCacheData", device, cache, size, data));
        assertEquals(0, size.get(0));
        assertEquals(VK_SUCCESS, call("vkGetPipelineCacheData", device, cache, size.put(0, 64), data));
        assertEquals(32, size.get(0));
        assertEquals(32, data.getInt(0));
        assertEquals(VK_PIPELINE_CACHE_HEADER_VERSION_ONE, data.getInt(4));
        assertEquals(Identity.PIPELINE_CACHE_UUID, MemoryUtil.memASCII(data, 16, 16));
    }
}
