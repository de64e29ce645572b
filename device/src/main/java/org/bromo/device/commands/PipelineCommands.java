package org.bromo.device.commands;

import static org.lwjgl.vulkan.KHRDeferredHostOperations.VK_OPERATION_NOT_DEFERRED_KHR;
import static org.lwjgl.vulkan.VK13.*;

import org.bromo.device.handles.Handles;
import org.bromo.device.handles.VulkanException;
import org.bromo.device.handles.VulkanObject;
import org.bromo.device.logical.Device;
import org.bromo.device.memory.JavaHeapTrimmer;
import org.bromo.device.pipelines.ComputePipeline;
import org.bromo.device.pipelines.GraphicsPipeline;
import org.bromo.device.pipelines.Pipeline;
import org.bromo.device.pipelines.PipelineCache;
import org.bromo.device.pipelines.PipelineLibrary;
import org.bromo.device.pipelines.RayTracingPipeline;
import org.bromo.device.pipelines.ShaderModule;
import org.bromo.device.pipelines.ShaderSource;
import org.bromo.device.sanitizer.RobustFeatures;
import org.bromo.device.structs.Struct;
import org.bromo.device.structs.VkComputePipelineCreateInfo;
import org.bromo.device.structs.VkGraphicsPipelineCreateInfo;
import org.bromo.device.structs.VkPipelineCreateFlags2CreateInfo;
import org.bromo.device.structs.VkPipelineCreationFeedbackCreateInfo;
import org.bromo.device.structs.VkRayTracingPipelineCreateInfoKHR;
import org.bromo.device.structs.VkShaderModuleCreateInfo;
import org.bromo.pipeline.abi.Robustness;
import org.bromo.pipeline.jdk.Native;
import org.jspecify.annotations.Nullable;

/** The commands that create and destroy shader modules and pipelines. */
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
            Device device,
            @Nullable PipelineCache cache,
            int count,
            VkGraphicsPipelineCreateInfo infos,
            long allocator,
            long pPipelines) {
        return createAll(device, cache, count, infos, pPipelines);
    }

    public static int vkCreateComputePipelines(
            Device device,
            @Nullable PipelineCache cache,
            int count,
            VkComputePipelineCreateInfo infos,
            long allocator,
            long pPipelines) {
        return createAll(device, cache, count, infos, pPipelines);
    }

    /** Bromo defers no operation. */
    public static int vkCreateRayTracingPipelinesKHR(
            Device device,
            long deferredOperation,
            @Nullable PipelineCache cache,
            int count,
            VkRayTracingPipelineCreateInfoKHR infos,
            long allocator,
            long pPipelines) {
        int result = createAll(device, cache, count, infos, pPipelines);
        return result == VK_SUCCESS && deferredOperation != 0 ? VK_OPERATION_NOT_DEFERRED_KHR : result;
    }

    /**
     * A pipeline that fails gets a null handle, and the others are still made (Vulkan, "Multiple Pipeline Creation").
     * The first failure is the result.
     */
    private static int createAll(
            Device device, @Nullable PipelineCache cache, int count, Struct infos, long pPipelines) {
        Native.fill(pPipelines, (long) Long.BYTES * count, (byte) 0);
        JavaHeapTrimmer.collectIfDue();
        RuntimeException failure = null;
        int result = VK_SUCCESS;
        for (int i = 0; i < count; i++) {
            Struct info = infos instanceof VkGraphicsPipelineCreateInfo graphics
                    ? graphics.at(i)
                    : infos instanceof VkComputePipelineCreateInfo compute
                            ? compute.at(i)
                            : ((VkRayTracingPipelineCreateInfoKHR) infos).at(i);
            long flags = flags(info);
            Robustness robustness =
                    device.robustness() == null ? null : RobustFeatures.within(device.robustness(), info);

            try {
                Handles.publish(
                        create(device, info, new ShaderSource(cache, flags, device.subgroupSize(), robustness)),
                        pPipelines + (long) Long.BYTES * i);
                continue;
            } catch (RuntimeException e) {
                if (e instanceof VulkanException refusal && refusal.result() == VK_PIPELINE_COMPILE_REQUIRED) {
                    result = VK_PIPELINE_COMPILE_REQUIRED;
                } else if (failure == null) {
                    failure = e;
                }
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

    private static long flags(Struct info) {
        VkPipelineCreateFlags2CreateInfo wide = VkPipelineCreateFlags2CreateInfo.find(info);
        // All kinds of description begin with their flags.
        return wide != null ? wide.flags() : Native.getInt(info.afterHeader());
    }

    private static Pipeline create(Device device, Struct info, ShaderSource source) {
        long start = System.nanoTime();
        Pipeline pipeline = info instanceof VkGraphicsPipelineCreateInfo graphics
                ? graphics(device, graphics, source)
                : info instanceof VkComputePipelineCreateInfo compute
                        ? new ComputePipeline(compute, source)
                        : new RayTracingPipeline((VkRayTracingPipelineCreateInfoKHR) info, source);
        VkPipelineCreationFeedbackCreateInfo feedback = VkPipelineCreationFeedbackCreateInfo.find(info);
        if (feedback != null) {
            int hit = source.allCached() ? VK_PIPELINE_CREATION_FEEDBACK_APPLICATION_PIPELINE_CACHE_HIT_BIT : 0;
            feedback.pPipelineCreationFeedback().flags(VK_PIPELINE_CREATION_FEEDBACK_VALID_BIT | hit);
            feedback.pPipelineCreationFeedback().duration(System.nanoTime() - start);
            for (int i = 0; i < feedback.pipelineStageCreationFeedbackCount(); i++) {
                feedback.pPipelineStageCreationFeedbacks(i).clear();
            }
        }
        return pipeline;
    }

    private static Pipeline graphics(Device device, VkGraphicsPipelineCreateInfo info, ShaderSource source) {
        PipelineLibrary parts = new PipelineLibrary(info, source);
        return source.makesLibrary() ? parts : new GraphicsPipeline(parts, device.hasUnrestrictedDepth());
    }

    public static void vkDestroyPipeline(Device device, @Nullable Pipeline pipeline, long allocator) {
        VulkanObject.destroyIfAny(pipeline);
    }
}
