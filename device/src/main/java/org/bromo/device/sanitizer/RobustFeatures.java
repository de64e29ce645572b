package org.bromo.device.sanitizer;

import static org.lwjgl.vulkan.EXTPipelineRobustness.*;

import org.bromo.device.structs.Struct;
import org.bromo.device.structs.VkDeviceCreateInfo;
import org.bromo.device.structs.VkPhysicalDeviceCooperativeMatrixFeaturesKHR;
import org.bromo.device.structs.VkPhysicalDeviceFeatures;
import org.bromo.device.structs.VkPhysicalDeviceFeatures2;
import org.bromo.device.structs.VkPhysicalDeviceImageRobustnessFeatures;
import org.bromo.device.structs.VkPhysicalDeviceMaintenance8FeaturesKHR;
import org.bromo.device.structs.VkPhysicalDeviceRobustness2FeaturesEXT;
import org.bromo.device.structs.VkPhysicalDeviceVulkan13Features;
import org.bromo.device.structs.VkPipelineRobustnessCreateInfoEXT;
import org.bromo.pipeline.abi.Robustness;
import org.bromo.pipeline.abi.Robustness.Kind;

/**
 * Reads which accesses and operations a device, a pipeline or a stage makes well defined. The sanitizer does not report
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
        var matrices = VkPhysicalDeviceCooperativeMatrixFeaturesKHR.find(info);
        var eighth = VkPhysicalDeviceMaintenance8FeaturesKHR.find(info);
        return Robustness.NONE
                .with(Kind.STORAGE_BUFFERS, buffers)
                .with(Kind.UNIFORM_BUFFERS, buffers)
                .with(Kind.VERTEX_INPUTS, buffers)
                .with(Kind.IMAGES, images)
                .with(Kind.COOPERATIVE_MATRICES, matrices != null && matrices.cooperativeMatrixRobustBufferAccess())
                .with(Kind.NULL_DESCRIPTORS, second != null && second.nullDescriptor())
                .with(Kind.NEGATIVE_REMAINDERS, eighth != null && eighth.maintenance8());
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
        Robustness inner = choose(outer, Kind.STORAGE_BUFFERS, own.storageBuffers());
        inner = choose(inner, Kind.UNIFORM_BUFFERS, own.uniformBuffers());
        inner = choose(inner, Kind.VERTEX_INPUTS, own.vertexInputs());
        return choose(inner, Kind.IMAGES, own.images());
    }

    /** The behaviours of buffers and of images have the same numbers. */
    private static Robustness choose(Robustness outer, Kind kind, int behaviour) {
        return behaviour == VK_PIPELINE_ROBUSTNESS_BUFFER_BEHAVIOR_DEVICE_DEFAULT_EXT
                ? outer
                : outer.with(kind, behaviour != VK_PIPELINE_ROBUSTNESS_BUFFER_BEHAVIOR_DISABLED_EXT);
    }
}
