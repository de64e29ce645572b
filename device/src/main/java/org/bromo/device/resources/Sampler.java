package org.bromo.device.resources;

import static org.lwjgl.vulkan.EXTNonSeamlessCubeMap.VK_SAMPLER_CREATE_NON_SEAMLESS_CUBE_MAP_BIT_EXT;

import org.bromo.device.handles.VulkanObject;
import org.bromo.device.memory.RecordPool.Slot;
import org.bromo.device.structs.VkSamplerCreateInfo;
import org.bromo.device.structs.VkSamplerCustomBorderColorCreateInfoEXT;
import org.bromo.device.structs.VkSamplerReductionModeCreateInfo;
import org.bromo.pipeline.jdk.Native;
import org.bromo.pipeline.sampling.SamplerRecord;

/** A {@code VkSampler}, with the record from which shaders read its filters and address modes. */
public final class Sampler extends VulkanObject implements Describable {
    private final Slot record;

    public Sampler(RecordPools records, VkSamplerCreateInfo info) {
        SamplerRecord sampler = new SamplerRecord();
        sampler.magFilter = info.magFilter();
        sampler.minFilter = info.minFilter();
        sampler.mipmapMode = info.mipmapMode();
        sampler.addressModeU = info.addressModeU();
        sampler.addressModeV = info.addressModeV();
        sampler.addressModeW = info.addressModeW();
        sampler.mipLodBias = info.mipLodBias();
        sampler.maxAnisotropy = info.anisotropyEnable() ? info.maxAnisotropy() : 1;
        sampler.compareOp = info.compareEnable() ? info.compareOp() : 0;
        sampler.minLod = info.minLod();
        sampler.maxLod = info.maxLod();
        sampler.borderColor = info.borderColor();
        sampler.unnormalizedCoordinates = info.unnormalizedCoordinates();
        VkSamplerReductionModeCreateInfo reduction = VkSamplerReductionModeCreateInfo.find(info);
        if (reduction != null) {
            sampler.reductionMode = reduction.reductionMode();
        }
        sampler.nonSeamlessCubeMap = (info.flags() & VK_SAMPLER_CREATE_NON_SEAMLESS_CUBE_MAP_BIT_EXT) != 0;
        VkSamplerCustomBorderColorCreateInfoEXT border = VkSamplerCustomBorderColorCreateInfoEXT.find(info);
        if (border != null) {
            Native.read(border.customBorderColor().address(), sampler.customBorderColor, 0, 4);
        }
        record = records.samplers.take();
        sampler.write(record.address());
    }

    @Override
    public Slot record() {
        return record;
    }
}
