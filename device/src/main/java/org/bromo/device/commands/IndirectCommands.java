package org.bromo.device.commands;

import org.bromo.device.handles.Handles;
import org.bromo.device.handles.VulkanObject;
import org.bromo.device.indirect.GeneratedCommands;
import org.bromo.device.indirect.IndirectCommandsLayout;
import org.bromo.device.indirect.IndirectExecutionSet;
import org.bromo.device.logical.Device;
import org.bromo.device.pipelines.Pipeline;
import org.bromo.device.pipelines.ShaderObject;
import org.bromo.device.recording.CommandBuffer;
import org.bromo.device.structs.VkGeneratedCommandsInfoEXT;
import org.bromo.device.structs.VkIndirectCommandsLayoutCreateInfoEXT;
import org.bromo.device.structs.VkIndirectExecutionSetCreateInfoEXT;
import org.bromo.device.structs.VkMemoryRequirements2;
import org.bromo.device.structs.VkWriteIndirectExecutionSetPipelineEXT;
import org.bromo.device.structs.VkWriteIndirectExecutionSetShaderEXT;
import org.jspecify.annotations.Nullable;

/** The commands of {@code VK_EXT_device_generated_commands} (Vulkan, "Device-Generated Commands"). */
public final class IndirectCommands {
    private IndirectCommands() {}

    public static void vkCreateIndirectCommandsLayoutEXT(
            Device device, VkIndirectCommandsLayoutCreateInfoEXT info, long allocator, long pLayout) {
        Handles.publish(new IndirectCommandsLayout(info), pLayout);
    }

    public static void vkDestroyIndirectCommandsLayoutEXT(
            Device device, @Nullable IndirectCommandsLayout layout, long allocator) {
        VulkanObject.destroyIfAny(layout);
    }

    public static void vkCreateIndirectExecutionSetEXT(
            Device device, VkIndirectExecutionSetCreateInfoEXT info, long allocator, long pSet) {
        Handles.publish(IndirectExecutionSet.of(info), pSet);
    }

    public static void vkDestroyIndirectExecutionSetEXT(
            Device device, @Nullable IndirectExecutionSet set, long allocator) {
        VulkanObject.destroyIfAny(set);
    }

    public static void vkUpdateIndirectExecutionSetPipelineEXT(
            Device device, IndirectExecutionSet set, int count, VkWriteIndirectExecutionSetPipelineEXT writes) {
        for (int i = 0; i < count; i++) {
            set.write(writes.at(i).index(), Handles.get(writes.at(i).pipeline(), Pipeline.class));
        }
    }

    public static void vkUpdateIndirectExecutionSetShaderEXT(
            Device device, IndirectExecutionSet set, int count, VkWriteIndirectExecutionSetShaderEXT writes) {
        for (int i = 0; i < count; i++) {
            set.write(writes.at(i).index(), Handles.get(writes.at(i).shader(), ShaderObject.class));
        }
    }

    /** The queue reads the stream itself, so it needs no preprocess buffer. */
    public static void vkGetGeneratedCommandsMemoryRequirementsEXT(
            Device device, long pInfo, VkMemoryRequirements2 requirements) {
        MemoryCommands.require(0, requirements);
    }

    /** Vulkan lets nothing change between preprocessing and execution, so all work can wait for the latter. */
    public static void vkCmdPreprocessGeneratedCommandsEXT(CommandBuffer commands, long pInfo, long stateCommands) {}

    public static void vkCmdExecuteGeneratedCommandsEXT(
            CommandBuffer commands, int isPreprocessed, VkGeneratedCommandsInfoEXT info) {
        commands.useDeviceAddresses();
        commands.add(GeneratedCommands.of(info, commands.bound()));
    }
}
