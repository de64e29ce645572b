package org.bromo.device.commands;

import static org.lwjgl.vulkan.EXTShaderObject.VK_INCOMPATIBLE_SHADER_BINARY_EXT;
import static org.lwjgl.vulkan.VK10.*;

import org.bromo.device.handles.Handles;
import org.bromo.device.handles.VulkanException;
import org.bromo.device.handles.VulkanObject;
import org.bromo.device.logical.Device;
import org.bromo.device.memory.JavaHeapTrimmer;
import org.bromo.device.pipelines.ShaderObject;
import org.bromo.device.pipelines.ShaderSource;
import org.bromo.device.recording.CommandBuffer;
import org.bromo.device.structs.VkShaderCreateInfoEXT;
import org.bromo.pipeline.jdk.Native;
import org.bromo.pipeline.spirv.Stage;
import org.jspecify.annotations.Nullable;

/** The commands that create, save, bind and destroy shader objects (Vulkan, "Shader Objects"). */
public final class ShaderObjectCommands {
    private ShaderObjectCommands() {}

    /** Creation ends at the first shader that fails, so the first null handle tells which one that was. */
    public static int vkCreateShadersEXT(
            Device device, int count, VkShaderCreateInfoEXT infos, long allocator, long pShaders) {
        Native.fill(pShaders, (long) Long.BYTES * count, (byte) 0);
        JavaHeapTrimmer.collectIfDue();
        ShaderSource source = new ShaderSource(null, 0, device.subgroupSize(), device.robustness());
        for (int i = 0; i < count; i++) {
            ShaderObject shader = ShaderObject.of(infos.at(i), source, device.hasUnrestrictedDepth());
            if (shader == null) {
                // A program expects this of a stale cache and falls back on its SPIR-V, so nothing is printed.
                return VK_INCOMPATIBLE_SHADER_BINARY_EXT;
            }
            Handles.publish(shader, pShaders + (long) Long.BYTES * i);
        }
        return VK_SUCCESS;
    }

    public static void vkDestroyShaderEXT(Device device, @Nullable ShaderObject shader, long allocator) {
        VulkanObject.destroyIfAny(shader);
    }

    /** A binary is useful only as a whole, so a buffer that is too small gets none of it. */
    public static int vkGetShaderBinaryDataEXT(Device device, ShaderObject shader, long pSize, long pData) {
        byte[] binary = shader.binary();
        if (pData != 0) {
            if (Long.compareUnsigned(Native.getLong(pSize), binary.length) < 0) {
                Native.putLong(pSize, 0);
                return VK_INCOMPLETE;
            }
            Native.write(binary, 0, pData, binary.length);
        }
        Native.putLong(pSize, binary.length);
        return VK_SUCCESS;
    }

    public static void vkCmdBindShadersEXT(CommandBuffer commands, int count, long pStages, long pShaders) {
        for (int i = 0; i < count; i++) {
            int bit = Native.getInt(pStages + (long) Integer.BYTES * i);
            long handle = pShaders == 0 ? 0 : Native.getLong(pShaders + (long) Long.BYTES * i);
            ShaderObject object = Handles.optional(handle, ShaderObject.class);
            if (object != null && object.shader().stage().vulkanBit() != bit) {
                throw new VulkanException(
                        VK_ERROR_UNKNOWN,
                        "a " + object.shader().stage() + " shader cannot be bound to stage 0x"
                                + Integer.toHexString(bit));
            }
            // Programs also unbind the stages that a device lacks.
            for (Stage stage : Stage.ALL) {
                if (stage.vulkanBit() == bit) {
                    commands.bind(stage, object);
                }
            }
        }
    }
}
