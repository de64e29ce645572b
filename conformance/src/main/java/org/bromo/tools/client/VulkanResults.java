package org.bromo.tools.client;

import static org.lwjgl.vulkan.NVGLSLShader.VK_ERROR_INVALID_SHADER_NV;
import static org.lwjgl.vulkan.VK10.*;

import java.util.List;
import org.bromo.tools.cli.Failure;

/** Turns a {@code VkResult} into a failure with the fitting exit status. */
public final class VulkanResults {
    /** The core errors, from -1 downwards. */
    private static final List<String> ERRORS = List.of(
            "OUT_OF_HOST_MEMORY",
            "OUT_OF_DEVICE_MEMORY",
            "INITIALIZATION_FAILED",
            "DEVICE_LOST",
            "MEMORY_MAP_FAILED",
            "LAYER_NOT_PRESENT",
            "EXTENSION_NOT_PRESENT",
            "FEATURE_NOT_PRESENT",
            "INCOMPATIBLE_DRIVER",
            "TOO_MANY_OBJECTS",
            "FORMAT_NOT_SUPPORTED",
            "FRAGMENTED_POOL",
            "UNKNOWN");

    private VulkanResults() {}

    public static void check(int result, String action) {
        if (result >= VK_SUCCESS) {
            return;
        }
        String message = action + " gave " + name(result);
        throw switch (result) {
            case VK_ERROR_OUT_OF_HOST_MEMORY, VK_ERROR_OUT_OF_DEVICE_MEMORY ->
                Failure.unsupported("memory: " + message);
            case VK_ERROR_EXTENSION_NOT_PRESENT, VK_ERROR_FEATURE_NOT_PRESENT, VK_ERROR_FORMAT_NOT_SUPPORTED ->
                Failure.unsupported("a feature: " + message);
            case VK_ERROR_INVALID_SHADER_NV, VK_ERROR_INITIALIZATION_FAILED -> Failure.badInput(message);
            default -> Failure.driver(message);
        };
    }

    public static String name(int result) {
        if (result == VK_ERROR_INVALID_SHADER_NV) {
            return "VK_ERROR_INVALID_SHADER_NV";
        }
        return result < 0 && result >= -ERRORS.size() ? "VK_ERROR_" + ERRORS.get(-result - 1) : "VkResult " + result;
    }
}
