package org.bromo.device.commands;

import static org.lwjgl.vulkan.VK10.*;

import org.bromo.device.resources.ImageFormatSupport;
import org.bromo.device.structs.VkExternalImageFormatProperties;
import org.bromo.device.structs.VkFormatProperties;
import org.bromo.device.structs.VkFormatProperties2;
import org.bromo.device.structs.VkFormatProperties3;
import org.bromo.device.structs.VkHostImageCopyDevicePerformanceQuery;
import org.bromo.device.structs.VkImageFormatProperties;
import org.bromo.device.structs.VkImageFormatProperties2;
import org.bromo.device.structs.VkImageStencilUsageCreateInfo;
import org.bromo.device.structs.VkPhysicalDeviceExternalImageFormatInfo;
import org.bromo.device.structs.VkPhysicalDeviceImageFormatInfo2;
import org.bromo.device.structs.VkSamplerYcbcrConversionImageFormatProperties;
import org.bromo.pipeline.format.Format;
import org.bromo.pipeline.format.FormatFeatures;
import org.bromo.pipeline.jdk.Native;
import org.jspecify.annotations.Nullable;

/**
 * Answers what the physical device can do with formats. It has no sparse resources, and shares no image with other
 * APIs.
 */
public final class FormatCommands {
    private FormatCommands() {}

    public static void vkGetPhysicalDeviceFormatProperties(long physicalDevice, int number, VkFormatProperties out) {
        Format format = Format.of(number);
        out.linearTilingFeatures((int) imageFeatures(format) & Integer.MAX_VALUE);
        out.optimalTilingFeatures((int) imageFeatures(format) & Integer.MAX_VALUE);
        out.bufferFeatures((int) bufferFeatures(format) & Integer.MAX_VALUE);
    }

    public static void vkGetPhysicalDeviceFormatProperties2(long physicalDevice, int number, VkFormatProperties2 out) {
        vkGetPhysicalDeviceFormatProperties(physicalDevice, number, out.formatProperties());
        VkFormatProperties3 wide = VkFormatProperties3.find(out);
        if (wide != null) {
            Format format = Format.of(number);
            wide.linearTilingFeatures(imageFeatures(format));
            wide.optimalTilingFeatures(imageFeatures(format));
            wide.bufferFeatures(bufferFeatures(format));
        }
    }

    private static long imageFeatures(@Nullable Format format) {
        return format == null ? 0 : FormatFeatures.image(format);
    }

    private static long bufferFeatures(@Nullable Format format) {
        return format == null ? 0 : FormatFeatures.buffer(format);
    }

    public static int vkGetPhysicalDeviceImageFormatProperties(
            long physicalDevice, int format, int type, int tiling, int usage, int flags, VkImageFormatProperties out) {
        return ImageFormatSupport.describe(format, type, tiling, usage, flags, out)
                ? VK_SUCCESS
                : VK_ERROR_FORMAT_NOT_SUPPORTED;
    }

    public static int vkGetPhysicalDeviceImageFormatProperties2(
            long physicalDevice, VkPhysicalDeviceImageFormatInfo2 info, VkImageFormatProperties2 out) {
        VkExternalImageFormatProperties sharing = VkExternalImageFormatProperties.find(out);
        if (sharing != null) {
            sharing.externalMemoryProperties().clear();
        }
        VkSamplerYcbcrConversionImageFormatProperties ycbcr = VkSamplerYcbcrConversionImageFormatProperties.find(out);
        if (ycbcr != null) {
            ycbcr.combinedImageSamplerDescriptorCount(1);
        }
        VkHostImageCopyDevicePerformanceQuery hostCopy = VkHostImageCopyDevicePerformanceQuery.find(out);
        if (hostCopy != null) {
            hostCopy.optimalDeviceAccess(true);
            hostCopy.identicalMemoryLayout(true);
        }
        VkPhysicalDeviceExternalImageFormatInfo external = VkPhysicalDeviceExternalImageFormatInfo.find(info);
        if (external != null && external.handleType() != 0) {
            out.imageFormatProperties().clear();
            return VK_ERROR_FORMAT_NOT_SUPPORTED;
        }
        VkImageStencilUsageCreateInfo stencil = VkImageStencilUsageCreateInfo.find(info);
        int usage = info.usage() | (stencil == null ? 0 : stencil.stencilUsage());
        return vkGetPhysicalDeviceImageFormatProperties(
                physicalDevice,
                info.format(),
                info.type(),
                info.tiling(),
                usage,
                info.flags(),
                out.imageFormatProperties());
    }

    public static void vkGetPhysicalDeviceSparseImageFormatProperties(
            long physicalDevice, int format, int type, int samples, int usage, int tiling, long pCount, long pOut) {
        Native.putInt(pCount, 0);
    }

    public static void vkGetPhysicalDeviceSparseImageFormatProperties2(
            long physicalDevice, long pInfo, long pCount, long pOut) {
        Native.putInt(pCount, 0);
    }
}
