package org.bromo.device.queue;

import static org.lwjgl.vulkan.KHRRayTracingPipeline.VK_PIPELINE_BIND_POINT_RAY_TRACING_KHR;
import static org.lwjgl.vulkan.VK10.VK_ERROR_UNKNOWN;
import static org.lwjgl.vulkan.VK10.VK_PIPELINE_BIND_POINT_COMPUTE;
import static org.lwjgl.vulkan.VK10.VK_PIPELINE_BIND_POINT_GRAPHICS;
import static org.lwjgl.vulkan.VK10.VK_SHADER_STAGE_ALL_GRAPHICS;
import static org.lwjgl.vulkan.VK10.VK_SHADER_STAGE_COMPUTE_BIT;

import java.util.ArrayList;
import java.util.List;
import org.bromo.device.capabilities.DeviceLimits;
import org.bromo.device.handles.VulkanException;

/**
 * A {@code VkPipelineBindPoint} that Bromo supports. Each has its own pipeline, descriptor sets and push constants
 * (Vulkan, "Pipeline Binding").
 */
public enum BindPoint {
    /** Vulkan's flag for all graphics stages leaves out those that extensions add. */
    GRAPHICS(VK_PIPELINE_BIND_POINT_GRAPHICS, VK_SHADER_STAGE_ALL_GRAPHICS | DeviceLimits.GRAPHICS_STAGES),
    COMPUTE(VK_PIPELINE_BIND_POINT_COMPUTE, VK_SHADER_STAGE_COMPUTE_BIT),
    RAY_TRACING(VK_PIPELINE_BIND_POINT_RAY_TRACING_KHR, DeviceLimits.RAY_TRACING_STAGES);

    private static final BindPoint[] ALL = values();

    public static final int COUNT = ALL.length;

    private final int vulkanValue;
    private final int stageFlags;

    BindPoint(int vulkanValue, int stageFlags) {
        this.vulkanValue = vulkanValue;
        this.stageFlags = stageFlags;
    }

    /** Returns the bind point of a {@code VkPipelineBindPoint}, or refuses the command. */
    public static BindPoint of(int vulkanValue) {
        for (BindPoint bindPoint : ALL) {
            if (bindPoint.vulkanValue == vulkanValue) {
                return bindPoint;
            }
        }
        throw new VulkanException(VK_ERROR_UNKNOWN, "Bromo does not support pipeline bind point " + vulkanValue);
    }

    /** Returns the bind points that {@code VkShaderStageFlags} reach, or refuses the command if they reach none. */
    public static List<BindPoint> ofStages(int stageFlags) {
        List<BindPoint> reached = new ArrayList<>(COUNT);
        for (BindPoint bindPoint : ALL) {
            if (bindPoint.hasAnyOf(stageFlags)) {
                reached.add(bindPoint);
            }
        }
        if (reached.isEmpty()) {
            throw new VulkanException(
                    VK_ERROR_UNKNOWN,
                    "stageFlags 0x" + Integer.toHexString(stageFlags) + " has no stage that Bromo supports");
        }
        return reached;
    }

    /** Returns the bind point with this ordinal. Loops use it because {@code values()} allocates. */
    public static BindPoint at(int ordinal) {
        return ALL[ordinal];
    }

    /** Whether any of the {@code VkShaderStageFlags} is a stage of this bind point's pipelines. */
    public boolean hasAnyOf(int stages) {
        return (stageFlags & stages) != 0;
    }
}
