package org.bromo.device.resources;

import static org.lwjgl.vulkan.VK11.*;

import org.bromo.device.handles.VulkanException;
import org.bromo.device.handles.VulkanObject;
import org.bromo.device.structs.VkComponentMapping;
import org.bromo.device.structs.VkSamplerYcbcrConversionCreateInfo;
import org.bromo.pipeline.sampling.YcbcrConversion;

/**
 * A {@code VkSamplerYcbcrConversion}. Vulkan gives the same conversion to a view and to its sampler, and Bromo keeps it
 * only in the view.
 */
public final class SamplerYcbcrConversion extends VulkanObject {
    final YcbcrConversion conversion;
    final int[] swizzle;

    public SamplerYcbcrConversion(VkSamplerYcbcrConversionCreateInfo info) {
        int model = info.ycbcrModel();
        if (model < 0 || model > VK_SAMPLER_YCBCR_MODEL_CONVERSION_YCBCR_2020) {
            throw new VulkanException(VK_ERROR_UNKNOWN, "there is no VkSamplerYcbcrModelConversion " + model);
        }
        conversion = new YcbcrConversion(
                ImageFormatSupport.require(info.format()),
                model,
                info.ycbcrRange() == VK_SAMPLER_YCBCR_RANGE_ITU_NARROW,
                info.xChromaOffset() == VK_CHROMA_LOCATION_COSITED_EVEN,
                info.yChromaOffset() == VK_CHROMA_LOCATION_COSITED_EVEN,
                info.chromaFilter() != VK_FILTER_NEAREST);
        swizzle = swizzle(info.components());
    }

    static int[] swizzle(VkComponentMapping mapping) {
        return new int[] {mapping.r(), mapping.g(), mapping.b(), mapping.a()};
    }
}
