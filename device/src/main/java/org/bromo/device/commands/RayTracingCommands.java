package org.bromo.device.commands;

import org.bromo.device.logical.Device;
import org.bromo.device.pipelines.RayTracingPipeline;
import org.bromo.device.recording.CommandBuffer;
import org.bromo.device.recording.RayTraces;
import org.bromo.device.structs.VkStridedDeviceAddressRegionKHR;

/** The commands of {@code VK_KHR_ray_tracing_pipeline}, apart from the one that creates pipelines. */
public final class RayTracingCommands {
    private RayTracingCommands() {}

    public static void vkGetRayTracingShaderGroupHandlesKHR(
            Device device, RayTracingPipeline pipeline, int first, int count, long dataSize, long pData) {
        pipeline.writeHandles(first, count, pData, dataSize);
    }

    /** A handle is the same in every run, so a replay needs nothing else. */
    public static void vkGetRayTracingCaptureReplayShaderGroupHandlesKHR(
            Device device, RayTracingPipeline pipeline, int first, int count, long dataSize, long pData) {
        pipeline.writeHandles(first, count, pData, dataSize);
    }

    public static long vkGetRayTracingShaderGroupStackSizeKHR(
            Device device, RayTracingPipeline pipeline, int group, int groupShader) {
        return pipeline.stackBytes(group, groupShader);
    }

    /** The call stack always has room for the deepest nesting that Bromo runs. */
    public static void vkCmdSetRayTracingPipelineStackSizeKHR(CommandBuffer commands, int size) {}

    public static void vkCmdTraceRaysKHR(
            CommandBuffer commands,
            VkStridedDeviceAddressRegionKHR generation,
            VkStridedDeviceAddressRegionKHR miss,
            VkStridedDeviceAddressRegionKHR hit,
            VkStridedDeviceAddressRegionKHR callable,
            int width,
            int height,
            int depth) {
        commands.add(new RayTraces.Direct(
                commands.bound().rayShaders(), tables(generation, miss, hit, callable), new int[] {width, height, depth
                }));
    }

    public static void vkCmdTraceRaysIndirectKHR(
            CommandBuffer commands,
            VkStridedDeviceAddressRegionKHR generation,
            VkStridedDeviceAddressRegionKHR miss,
            VkStridedDeviceAddressRegionKHR hit,
            VkStridedDeviceAddressRegionKHR callable,
            long indirectAddress) {
        commands.add(new RayTraces.Indirect(
                commands.bound().rayShaders(), tables(generation, miss, hit, callable), indirectAddress));
    }

    public static void vkCmdTraceRaysIndirect2KHR(CommandBuffer commands, long indirectAddress) {
        commands.add(new RayTraces.Indirect(commands.bound().rayShaders(), null, indirectAddress));
    }

    private static RayTraces.Tables tables(
            VkStridedDeviceAddressRegionKHR generation,
            VkStridedDeviceAddressRegionKHR miss,
            VkStridedDeviceAddressRegionKHR hit,
            VkStridedDeviceAddressRegionKHR callable) {
        return new RayTraces.Tables(region(generation), region(miss), region(hit), region(callable));
    }

    private static RayTraces.Region region(VkStridedDeviceAddressRegionKHR given) {
        return given.isNull()
                ? new RayTraces.Region(0, 0, 0)
                : new RayTraces.Region(given.deviceAddress(), given.stride(), given.size());
    }
}
