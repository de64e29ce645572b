package org.bromo.device.capabilities;

import static org.lwjgl.vulkan.VK10.*;
import static org.lwjgl.vulkan.VK11.*;

import java.util.ArrayList;
import java.util.List;

/**
 * Everything that Bromo offers, as plain data. The build turns it into the answers that the shared library gives before
 * a JVM has started, so the running driver never loads this class.
 */
public final class Capabilities {
    public static final int API_VERSION = 1 << 22 | 1 << 12;

    private static final int DRIVER_VERSION = 1 << 12;

    private Capabilities() {}

    public record Extension(String name, int revision) {}

    public static List<Extension> extensions() {
        List<Extension> extensions = new ArrayList<>();
        for (String line : """
                VK_KHR_bind_memory2 1
                VK_KHR_dedicated_allocation 3
                VK_KHR_descriptor_update_template 1
                VK_KHR_device_group 4
                VK_KHR_external_fence 1
                VK_KHR_external_memory 1
                VK_KHR_external_semaphore 1
                VK_KHR_get_memory_requirements2 1
                VK_KHR_maintenance1 2
                VK_KHR_maintenance2 1
                VK_KHR_maintenance3 1
                VK_KHR_multiview 1
                VK_KHR_relaxed_block_layout 1
                VK_KHR_shader_draw_parameters 1
                VK_KHR_storage_buffer_storage_class 1
                VK_KHR_swapchain 70
                """.lines().toList()) {
            String[] words = line.split(" ", -1);
            extensions.add(new Extension(words[0], Integer.parseInt(words[1])));
        }
        return extensions;
    }

    public static List<StructValues> features() {
        return List.of(
                features("", """
                        robustBufferAccess fullDrawIndexUint32 imageCubeArray independentBlend multiDrawIndirect
                        drawIndirectFirstInstance occlusionQueryPrecise vertexPipelineStoresAndAtomics
                        fragmentStoresAndAtomics inheritedQueries
                        """),
                features("16BitStorage", ""),
                features("Multiview", "multiview"),
                features("ProtectedMemory", ""),
                features("SamplerYcbcrConversion", ""),
                features("ShaderDrawParameters", "shaderDrawParameters"),
                features("VariablePointers", ""));
    }

    private static StructValues features(String group, String offered) {
        return StructValues.of("VkPhysicalDevice" + group + "Features").withAll(offered, true);
    }

    public static List<StructValues> properties() {
        return List.of(
                properties("")
                        .with("apiVersion", API_VERSION)
                        .with("driverVersion", DRIVER_VERSION)
                        .with("deviceType", VK_PHYSICAL_DEVICE_TYPE_CPU)
                        .with("deviceName", "Bromo (CPU)")
                        .with("pipelineCacheUUID", Identity.PIPELINE_CACHE_UUID)
                        .withNested("limits", CoreLimits.values()),
                properties("Memory")
                        .with("memoryTypeCount", 1)
                        .with(
                                "memoryTypes.propertyFlags",
                                VK_MEMORY_PROPERTY_DEVICE_LOCAL_BIT
                                        | VK_MEMORY_PROPERTY_HOST_VISIBLE_BIT
                                        | VK_MEMORY_PROPERTY_HOST_COHERENT_BIT
                                        | VK_MEMORY_PROPERTY_HOST_CACHED_BIT)
                        .with("memoryHeapCount", 1)
                        .with("memoryHeaps.size", Limits.HEAP_BYTES)
                        .with("memoryHeaps.flags", VK_MEMORY_HEAP_DEVICE_LOCAL_BIT),
                StructValues.of("VkQueueFamilyProperties")
                        .with("queueFlags", VK_QUEUE_GRAPHICS_BIT | VK_QUEUE_COMPUTE_BIT | VK_QUEUE_TRANSFER_BIT)
                        .with("queueCount", 1)
                        .with("timestampValidBits", 64)
                        .with("minImageTransferGranularity.width", 1)
                        .with("minImageTransferGranularity.height", 1)
                        .with("minImageTransferGranularity.depth", 1),
                properties("ID").with("deviceUUID", Identity.DEVICE_UUID).with("driverUUID", Identity.DRIVER_UUID),
                properties("Maintenance3")
                        .with("maxPerSetDescriptors", Limits.DESCRIPTORS)
                        .with("maxMemoryAllocationSize", Limits.ALLOCATION_BYTES),
                properties("Multiview")
                        .with("maxMultiviewViewCount", Limits.VIEWS)
                        .with("maxMultiviewInstanceIndex", Integer.MAX_VALUE),
                properties("PointClipping").with("pointClippingBehavior", VK_POINT_CLIPPING_BEHAVIOR_ALL_CLIP_PLANES),
                properties("ProtectedMemory"),
                properties("Subgroup")
                        .with("subgroupSize", 8)
                        .with("supportedStages", VK_SHADER_STAGE_COMPUTE_BIT)
                        .with("supportedOperations", VK_SUBGROUP_FEATURE_BASIC_BIT));
    }

    private static StructValues properties(String group) {
        return StructValues.of("VkPhysicalDevice" + group + "Properties");
    }
}
