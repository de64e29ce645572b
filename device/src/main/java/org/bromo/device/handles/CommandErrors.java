package org.bromo.device.handles;

import static org.lwjgl.vulkan.NVGLSLShader.VK_ERROR_INVALID_SHADER_NV;
import static org.lwjgl.vulkan.VK10.VK_ERROR_FEATURE_NOT_PRESENT;
import static org.lwjgl.vulkan.VK10.VK_ERROR_INITIALIZATION_FAILED;
import static org.lwjgl.vulkan.VK10.VK_ERROR_OUT_OF_HOST_MEMORY;
import static org.lwjgl.vulkan.VK10.VK_ERROR_UNKNOWN;

import java.util.List;
import org.bromo.pipeline.host.Settings.InvalidSettingException;
import org.bromo.pipeline.spirv.SpirvException;
import org.jspecify.annotations.Nullable;

/** Turns whatever a command throws into a {@code VkResult} and one line on stderr. */
public final class CommandErrors {
    private CommandErrors() {}

    /** Prints {@code bromo: WHERE: cause}, tells the subject's messengers, and returns the result that fits. */
    public static int report(String where, Throwable fault, @Nullable DispatchableObject subject) {
        new Message(where + ": " + describe(fault), subject, List.of(), List.of()).sendError();
        return resultOf(fault);
    }

    /** This uses no pattern switch, which the JVM would have to link, perhaps with no memory left. */
    private static int resultOf(Throwable fault) {
        if (fault instanceof VulkanException refusal) {
            return refusal.result();
        }
        if (fault instanceof SpirvException shader) {
            return shader.isUnsupported() ? VK_ERROR_FEATURE_NOT_PRESENT : VK_ERROR_INVALID_SHADER_NV;
        }
        if (fault instanceof InvalidSettingException) {
            return VK_ERROR_INITIALIZATION_FAILED;
        }
        return fault instanceof OutOfMemoryError ? VK_ERROR_OUT_OF_HOST_MEMORY : VK_ERROR_UNKNOWN;
    }

    /**
     * Reports the failure of a command that returns nothing. Its device, queue or command buffer carries the failure to
     * a later command.
     */
    public static void reportWithoutResult(String where, Throwable fault, @Nullable DispatchableObject subject) {
        try {
            report(where, fault, subject);
        } finally {
            // A failure to destroy or free something leaves no work undone, so it is not carried on.
            if (subject != null && !where.startsWith("vkDestroy") && !where.startsWith("vkFree")) {
                subject.commandFailed(resultOf(fault));
            }
        }
    }

    public static String describe(Throwable fault) {
        if (fault instanceof VulkanException
                || fault instanceof SpirvException
                || fault instanceof InvalidSettingException) {
            return String.valueOf(fault.getMessage());
        }
        if (fault instanceof OutOfMemoryError) {
            return "out of memory (" + fault.getMessage() + ")";
        }
        Throwable cause = fault;
        while (cause.getCause() != null) {
            cause = cause.getCause();
        }
        for (StackTraceElement frame : cause.getStackTrace()) {
            if (frame.getModuleName() == null) {
                return "internal error: " + cause + " at " + frame;
            }
        }
        return "internal error: " + cause;
    }
}
