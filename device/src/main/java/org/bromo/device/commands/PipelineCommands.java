package org.bromo.device.commands;

import static org.lwjgl.vulkan.VK13.VK_PIPELINE_CREATION_FEEDBACK_VALID_BIT;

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

    public static void vkCreateGraphicsPipelines(
            Device device, long cache, int count, VkGraphicsPipelineCreateInfo infos, long allocator, long pPipelines) {
        createAll(count, infos, pPipelines);
    }

    public static void vkCreateComputePipelines(
            Device device, long cache, int count, VkComputePipelineCreateInfo infos, long allocator, long pPipelines) {
        createAll(count, infos, pPipelines);
    }

    /** A pipeline that fails gets a null handle, and the others are still made. The first failure is the result. */
    private static void createAll(int count, Struct infos, long pPipelines) {
        Native.fill(pPipelines, (long) Long.BYTES * count, (byte) 0);
        RuntimeException failure = null;
        for (int i = 0; i < count; i++) {
            try {
                Handles.publish(create(infos, i), pPipelines + (long) Long.BYTES * i);
            } catch (RuntimeException e) {
                failure = failure == null ? e : failure;
            }
        }
        if (failure != null) {
            throw failure;
        }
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
