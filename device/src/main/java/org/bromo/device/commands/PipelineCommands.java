package org.bromo.device.commands;

import static org.lwjgl.vulkan.VK13.*;

import org.bromo.device.handles.Handles;
import org.bromo.device.handles.VulkanObject;
import org.bromo.device.pipelines.ComputePipeline;
import org.bromo.device.pipelines.GraphicsPipeline;
import org.bromo.device.pipelines.Pipeline;
import org.bromo.device.pipelines.ShaderModule;
import org.bromo.device.queue.Device;
import org.bromo.device.structs.Struct;
import org.bromo.device.structs.VkComputePipelineCreateInfo;
import org.bromo.device.structs.VkGraphicsPipelineCreateInfo;
import org.bromo.device.structs.VkPipelineCreationFeedbackCreateInfo;
import org.bromo.device.structs.VkShaderModuleCreateInfo;
import org.bromo.pipeline.host.Native;
import org.jspecify.annotations.Nullable;

/** Shader modules and pipelines. */
public final class PipelineCommands {
    private PipelineCommands() {}

    public static void vkCreateShaderModule(
            Device device, VkShaderModuleCreateInfo info, long allocator, long pModule) {
        Handles.publish(new ShaderModule(info), pModule);
    }

    public static void vkDestroyShaderModule(Device device, @Nullable ShaderModule module, long allocator) {
        VulkanObject.destroyIfAny(module);
    }

    public static int vkCreateGraphicsPipelines(
            Device device, long cache, int count, VkGraphicsPipelineCreateInfo infos, long allocator, long pPipelines) {
        return createAll(count, infos, pPipelines);
    }

    public static int vkCreateComputePipelines(
            Device device, long cache, int count, VkComputePipelineCreateInfo infos, long allocator, long pPipelines) {
        return createAll(count, infos, pPipelines);
    }

    /**
     * A pipeline that fails gets a null handle, and the others are still made. The first failure is the result. A
     * pipeline cache holds nothing, so one that must not be compiled is never made.
     */
    private static int createAll(int count, Struct infos, long pPipelines) {
        Native.fill(pPipelines, (long) Long.BYTES * count, (byte) 0);
        RuntimeException failure = null;
        int result = VK_SUCCESS;
        for (int i = 0; i < count; i++) {
            int flags = infos instanceof VkGraphicsPipelineCreateInfo graphics
                    ? graphics.at(i).flags()
                    : ((VkComputePipelineCreateInfo) infos).at(i).flags();
            try {
                if ((flags & VK_PIPELINE_CREATE_FAIL_ON_PIPELINE_COMPILE_REQUIRED_BIT) == 0) {
                    Handles.publish(create(infos, i), pPipelines + (long) Long.BYTES * i);
                    continue;
                }
                result = VK_PIPELINE_COMPILE_REQUIRED;
            } catch (RuntimeException e) {
                failure = failure == null ? e : failure;
            }
            if ((flags & VK_PIPELINE_CREATE_EARLY_RETURN_ON_FAILURE_BIT) != 0) {
                break;
            }
        }
        if (failure != null) {
            throw failure;
        }
        return result;
    }

    private static Pipeline create(Struct infos, int index) {
        long start = System.nanoTime();
        if (infos instanceof VkGraphicsPipelineCreateInfo graphics) {
            return withFeedback(new GraphicsPipeline(graphics.at(index)), graphics.at(index), start);
        }
        VkComputePipelineCreateInfo compute = ((VkComputePipelineCreateInfo) infos).at(index);
        return withFeedback(new ComputePipeline(compute), compute, start);
    }

    private static Pipeline withFeedback(Pipeline pipeline, Struct info, long start) {
        VkPipelineCreationFeedbackCreateInfo feedback = VkPipelineCreationFeedbackCreateInfo.find(info);
        if (feedback != null) {
            feedback.pPipelineCreationFeedback().flags(VK_PIPELINE_CREATION_FEEDBACK_VALID_BIT);
            feedback.pPipelineCreationFeedback().duration(System.nanoTime() - start);
            for (int i = 0; i < feedback.pipelineStageCreationFeedbackCount(); i++) {
                feedback.pPipelineStageCreationFeedbacks(i).clear();
            }
        }
        return pipeline;
    }

    public static void vkDestroyPipeline(Device device, @Nullable Pipeline pipeline, long allocator) {
        VulkanObject.destroyIfAny(pipeline);
    }
}
