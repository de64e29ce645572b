package org.bromo.device.sanitizer;

import static org.lwjgl.vulkan.EXTPipelineRobustness.*;

import org.bromo.device.structs.Struct;
import org.bromo.device.structs.VkDeviceCreateInfo;
import org.bromo.device.structs.VkPhysicalDeviceFeatures;
import org.bromo.device.structs.VkPhysicalDeviceFeatures2;
import org.bromo.device.structs.VkPhysicalDeviceImageRobustnessFeatures;
import org.bromo.device.structs.VkPhysicalDeviceRobustness2FeaturesEXT;
import org.bromo.device.structs.VkPhysicalDeviceVulkan13Features;
import org.bromo.device.structs.VkPipelineRobustnessCreateInfoEXT;
import org.bromo.pipeline.abi.Robustness;

/**
 * Reads which out-of-bounds accesses a device, a pipeline or a stage makes well defined. The sanitizer does not report
 * those.
 */
public final class RobustFeatures {
    private RobustFeatures() {}

    public static Robustness of(VkDeviceCreateInfo info) {
        VkPhysicalDeviceFeatures2 chained = VkPhysicalDeviceFeatures2.find(info);
        VkPhysicalDeviceFeatures core = chained != null ? chained.features() : info.pEnabledFeatures();
        var second = VkPhysicalDeviceRobustness2FeaturesEXT.find(info);
        var image = VkPhysicalDeviceImageRobustnessFeatures.find(info);
        var version = VkPhysicalDeviceVulkan13Features.find(info);
        boolean buffers =
                (!core.isNull() && core.robustBufferAccess()) || (second != null && second.robustBufferAccess2());
        boolean images = (second != null && second.robustImageAccess2())
                || (image != null && image.robustImageAccess())
                || (version != null && version.robustImageAccess());
        return Robustness.NONE
                .withBuffers(buffers)
                .withImages(images)
                .withNullDescriptors(second != null && second.nullDescriptor());
    }

    /**
     * Returns the robustness of a pipeline or a stage, given its description and the robustness of its device or
     * pipeline.
     */
    public static Robustness within(Robustness outer, Struct info) {
        var own = VkPipelineRobustnessCreateInfoEXT.find(info);
        if (own == null) {
            return outer;
        }
        return new Robustness(
                choose(own.storageBuffers(), outer.storageBuffers()),
                choose(own.uniformBuffers(), outer.uniformBuffers()),
                choose(own.vertexInputs(), outer.vertexInputs()),
                choose(own.images(), outer.images()),
                outer.nullDescriptors());
    }

    /** The behaviours of buffers and of images have the same numbers. */
    private static boolean choose(int behaviour, boolean outer) {
        return behaviour == VK_PIPELINE_ROBUSTNESS_BUFFER_BEHAVIOR_DEVICE_DEFAULT_EXT
                ? outer
                : behaviour != VK_PIPELINE_ROBUSTNESS_BUFFER_BEHAVIOR_DISABLED_EXT;
    }
}
