package org.bromo.device.commands;

import static org.lwjgl.vulkan.NVViewportSwizzle.*;
import static org.lwjgl.vulkan.VK10.VK_ERROR_FEATURE_NOT_PRESENT;

import org.bromo.device.handles.VulkanException;
import org.bromo.device.recording.CommandBuffer;
import org.bromo.device.structs.VkViewportSwizzleNV;

/**
 * The commands that {@code VK_EXT_shader_object} brings for the state of extensions that Bromo lacks. Programs call them
 * on any device to turn those features off. Turning one on is refused, and the settings of one that is off mean nothing.
 */
public final class AbsentStateCommands {
    private AbsentStateCommands() {}

    public static void vkCmdSetConservativeRasterizationModeEXT(CommandBuffer commands, int mode) {
        requireOff(mode, "VK_EXT_conservative_rasterization");
    }

    public static void vkCmdSetExtraPrimitiveOverestimationSizeEXT(CommandBuffer commands, float size) {}

    public static void vkCmdSetCoverageModulationModeNV(CommandBuffer commands, int mode) {
        requireOff(mode, "VK_NV_framebuffer_mixed_samples");
    }

    public static void vkCmdSetCoverageModulationTableEnableNV(CommandBuffer commands, int enable) {
        requireOff(enable, "VK_NV_framebuffer_mixed_samples");
    }

    public static void vkCmdSetCoverageModulationTableNV(CommandBuffer commands, int count, long pTable) {}

    public static void vkCmdSetCoverageReductionModeNV(CommandBuffer commands, int mode) {
        requireOff(mode, "VK_NV_coverage_reduction_mode");
    }

    public static void vkCmdSetCoverageToColorEnableNV(CommandBuffer commands, int enable) {
        requireOff(enable, "VK_NV_fragment_coverage_to_color");
    }

    public static void vkCmdSetCoverageToColorLocationNV(CommandBuffer commands, int location) {}

    public static void vkCmdSetRepresentativeFragmentTestEnableNV(CommandBuffer commands, int enable) {
        requireOff(enable, "VK_NV_representative_fragment_test");
    }

    public static void vkCmdSetShadingRateImageEnableNV(CommandBuffer commands, int enable) {
        requireOff(enable, "VK_NV_shading_rate_image");
    }

    /** A swizzle has no switch. It is off if each component keeps its place and its sign. */
    public static void vkCmdSetViewportSwizzleNV(
            CommandBuffer commands, int first, int count, VkViewportSwizzleNV swizzles) {
        for (int i = 0; i < count; i++) {
            VkViewportSwizzleNV swizzle = swizzles.at(i);
            requireOff(
                    (swizzle.x() ^ VK_VIEWPORT_COORDINATE_SWIZZLE_POSITIVE_X_NV)
                            | (swizzle.y() ^ VK_VIEWPORT_COORDINATE_SWIZZLE_POSITIVE_Y_NV)
                            | (swizzle.z() ^ VK_VIEWPORT_COORDINATE_SWIZZLE_POSITIVE_Z_NV)
                            | (swizzle.w() ^ VK_VIEWPORT_COORDINATE_SWIZZLE_POSITIVE_W_NV),
                    "VK_NV_viewport_swizzle");
        }
    }

    public static void vkCmdSetViewportWScalingEnableNV(CommandBuffer commands, int enable) {
        requireOff(enable, "VK_NV_clip_space_w_scaling");
    }

    private static void requireOff(int value, String extension) {
        if (value != 0) {
            throw new VulkanException(VK_ERROR_FEATURE_NOT_PRESENT, "Bromo does not offer " + extension);
        }
    }
}
