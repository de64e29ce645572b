package org.bromo.device.commands;

import static org.lwjgl.vulkan.VK10.VK_ERROR_FEATURE_NOT_PRESENT;
import static org.lwjgl.vulkan.VK10.VK_ERROR_UNKNOWN;

import org.bromo.device.capabilities.DeviceLimits;
import org.bromo.device.descriptors.DescriptorSetLayout;
import org.bromo.device.descriptors.PipelineLayout;
import org.bromo.device.handles.Handles;
import org.bromo.device.handles.VulkanException;
import org.bromo.device.logical.Device;
import org.bromo.device.queue.BindPoint;
import org.bromo.device.recording.CommandBuffer;
import org.bromo.device.structs.VkBindDescriptorBufferEmbeddedSamplersInfoEXT;
import org.bromo.device.structs.VkDescriptorBufferBindingInfoEXT;
import org.bromo.device.structs.VkSetDescriptorBufferOffsetsInfoEXT;
import org.bromo.pipeline.jdk.Native;

/**
 * The commands that lay out and bind descriptor buffers (Vulkan, "Descriptor Buffers"). The library answers {@code
 * vkGetDescriptorEXT} by itself.
 */
@SuppressWarnings("DoNotCallSuggester")
public final class DescriptorBufferCommands {
    private DescriptorBufferCommands() {}

    public static void vkGetDescriptorSetLayoutSizeEXT(Device device, DescriptorSetLayout layout, long pBytes) {
        Native.putLong(pBytes, layout.bufferBytes());
    }

    public static void vkGetDescriptorSetLayoutBindingOffsetEXT(
            Device device, DescriptorSetLayout layout, int binding, long pOffset) {
        Native.putLong(pOffset, layout.bufferOffset(binding));
    }

    public static void vkCmdBindDescriptorBuffersEXT(
            CommandBuffer commands, int count, VkDescriptorBufferBindingInfoEXT infos) {
        if (count < 0 || count > DeviceLimits.DESCRIPTOR_BUFFERS) {
            throw new VulkanException(
                    VK_ERROR_UNKNOWN, "maxDescriptorBufferBindings is " + DeviceLimits.DESCRIPTOR_BUFFERS);
        }
        long[] addresses = new long[count];
        for (int i = 0; i < count; i++) {
            addresses[i] = infos.at(i).address$();
        }
        commands.bindDescriptorBuffers(addresses);
    }

    public static void vkCmdSetDescriptorBufferOffsetsEXT(
            CommandBuffer commands,
            int bindPoint,
            PipelineLayout layout,
            int firstSet,
            int count,
            long pBufferIndices,
            long pOffsets) {
        setOffsets(commands, BindPoint.of(bindPoint), layout, firstSet, count, pBufferIndices, pOffsets);
    }

    public static void vkCmdSetDescriptorBufferOffsets2EXT(
            CommandBuffer commands, VkSetDescriptorBufferOffsetsInfoEXT info) {
        PipelineLayout layout = Handles.get(info.layout(), PipelineLayout.class);
        for (BindPoint bindPoint : BindPoint.ofStages(info.stageFlags())) {
            setOffsets(
                    commands,
                    bindPoint,
                    layout,
                    info.firstSet(),
                    info.setCount(),
                    info.pBufferIndices(),
                    info.pOffsets());
        }
    }

    private static void setOffsets(
            CommandBuffer commands,
            BindPoint bindPoint,
            PipelineLayout layout,
            int firstSet,
            int count,
            long pBufferIndices,
            long pOffsets) {
        layout.requireSets(firstSet, count);
        for (int i = 0; i < count; i++) {
            commands.bindSetInBuffer(
                    bindPoint,
                    firstSet + i,
                    Native.getInt(pBufferIndices + (long) Integer.BYTES * i),
                    Native.getLong(pOffsets + (long) Long.BYTES * i));
        }
    }

    public static void vkCmdBindDescriptorBufferEmbeddedSamplersEXT(
            CommandBuffer commands, int bindPoint, PipelineLayout layout, int set) {
        commands.bindDescriptors(
                BindPoint.of(bindPoint), set, layout.setLayout(set).embeddedSamplers());
    }

    public static void vkCmdBindDescriptorBufferEmbeddedSamplers2EXT(
            CommandBuffer commands, VkBindDescriptorBufferEmbeddedSamplersInfoEXT info) {
        DescriptorSetLayout layout =
                Handles.get(info.layout(), PipelineLayout.class).setLayout(info.set());
        for (BindPoint bindPoint : BindPoint.ofStages(info.stageFlags())) {
            commands.bindDescriptors(bindPoint, info.set(), layout.embeddedSamplers());
        }
    }

    public static void vkGetBufferOpaqueCaptureDescriptorDataEXT(Device device, long pInfo, long pData) {
        throw noCapture();
    }

    public static void vkGetImageOpaqueCaptureDescriptorDataEXT(Device device, long pInfo, long pData) {
        throw noCapture();
    }

    public static void vkGetImageViewOpaqueCaptureDescriptorDataEXT(Device device, long pInfo, long pData) {
        throw noCapture();
    }

    public static void vkGetSamplerOpaqueCaptureDescriptorDataEXT(Device device, long pInfo, long pData) {
        throw noCapture();
    }

    public static void vkGetAccelerationStructureOpaqueCaptureDescriptorDataEXT(Device device, long pInfo, long pData) {
        throw noCapture();
    }

    private static VulkanException noCapture() {
        return new VulkanException(
                VK_ERROR_FEATURE_NOT_PRESENT, "Bromo does not support descriptorBufferCaptureReplay");
    }
}
