package org.bromo.device.commands;

import static org.lwjgl.vulkan.VK10.*;

import java.nio.charset.StandardCharsets;
import org.bromo.device.capabilities.Identity;
import org.bromo.device.handles.Handles;
import org.bromo.device.handles.VulkanObject;
import org.bromo.device.logical.Device;
import org.bromo.device.pipelines.PipelineCache;
import org.bromo.device.structs.VkPipelineCacheHeaderVersionOne;
import org.bromo.pipeline.jdk.Native;
import org.jspecify.annotations.Nullable;

/**
 * The commands for pipeline caches. A cache's data is its header alone (Vulkan, "Pipeline Cache Header"), and initial
 * data is never read, so damaged data does no harm.
 */
public final class PipelineCacheCommands {
    private PipelineCacheCommands() {}

    public static void vkCreatePipelineCache(Device device, long pCreateInfo, long allocator, long pCache) {
        Handles.publish(new PipelineCache(), pCache);
    }

    public static void vkDestroyPipelineCache(Device device, @Nullable PipelineCache cache, long allocator) {
        VulkanObject.destroyIfAny(cache);
    }

    public static void vkMergePipelineCaches(Device device, PipelineCache cache, int count, long pSources) {
        for (int i = 0; i < count; i++) {
            cache.merge(Handles.element(pSources, i, PipelineCache.class));
        }
    }

    public static int vkGetPipelineCacheData(Device device, PipelineCache cache, long pSize, long pData) {
        VkPipelineCacheHeaderVersionOne data = new VkPipelineCacheHeaderVersionOne(pData);
        int size = VkPipelineCacheHeaderVersionOne.SIZE;
        if (!data.isNull()) {
            if (Long.compareUnsigned(Native.getLong(pSize), size) < 0) {
                Native.putLong(pSize, 0);
                return VK_INCOMPLETE;
            }
            data.clear();
            data.headerSize(size);
            data.headerVersion(VK_PIPELINE_CACHE_HEADER_VERSION_ONE);
            byte[] uuid = Identity.PIPELINE_CACHE_UUID.getBytes(StandardCharsets.US_ASCII);
            Native.write(uuid, 0, data.pipelineCacheUUID(), VK_UUID_SIZE);
        }
        Native.putLong(pSize, size);
        return VK_SUCCESS;
    }
}
