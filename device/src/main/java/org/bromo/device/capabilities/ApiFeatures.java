package org.bromo.device.capabilities;

import static org.bromo.device.capabilities.DeviceLimits.*;
import static org.bromo.device.capabilities.FeatureSet.core;
import static org.bromo.device.capabilities.FeatureSet.extension;
import static org.lwjgl.vulkan.VK14.*;

import java.util.List;
import org.bromo.pipeline.abi.BindingBlock;
import org.bromo.pipeline.host.RenderingVersion;

/** The rows of the capability table for the device itself, and for objects, memory, queues and synchronisation. */
final class ApiFeatures {
    private static final int DRIVER_VERSION = 1 << 12;
    private static final int PAGE_BYTES = 4096;
    private static final int MEMORY_TYPE = VK_MEMORY_PROPERTY_DEVICE_LOCAL_BIT
            | VK_MEMORY_PROPERTY_HOST_VISIBLE_BIT
            | VK_MEMORY_PROPERTY_HOST_COHERENT_BIT
            | VK_MEMORY_PROPERTY_HOST_CACHED_BIT;

    private ApiFeatures() {}

    static List<FeatureSet> ofInstance() {
        return List.of(
                extension("EXT_debug_utils", 2),
                extension("EXT_headless_surface", 1),
                extension("EXT_swapchain_colorspace", 5),
                extension("KHR_device_group_creation", 1),
                extension("KHR_external_fence_capabilities", 1),
                extension("KHR_external_memory_capabilities", 1),
                extension("KHR_external_semaphore_capabilities", 1),
                extension("KHR_get_physical_device_properties2", 2),
                extension("KHR_get_surface_capabilities2", 1),
                extension("KHR_surface", 25),
                extension("EXT_surface_maintenance1", 1),
                extension("KHR_wayland_surface", 6),
                extension("KHR_xcb_surface", 6),
                extension("KHR_xlib_surface", 6));
    }

    static List<FeatureSet> rows() {
        return List.of(
                core().properties(device()),
                core().properties("MemoryProperties")
                        .with("memoryTypeCount memoryHeapCount", 1)
                        .with("memoryTypes.propertyFlags", MEMORY_TYPE)
                        .with("memoryHeaps.size", HEAP_BYTES)
                        .with("memoryHeaps.flags", VK_MEMORY_HEAP_DEVICE_LOCAL_BIT),
                core().properties("IDProperties")
                        .with("deviceUUID", Identity.DEVICE_UUID)
                        .with("driverUUID", Identity.DRIVER_UUID),
                core().features("ProtectedMemoryFeatures", "").properties("ProtectedMemoryProperties"),
                extension("AMD_buffer_marker", 1),
                extension("EXT_external_memory_host", 1)
                        .properties("ExternalMemoryHostPropertiesEXT")
                        .with("minImportedHostPointerAlignment", PAGE_BYTES),
                extension("EXT_memory_budget", 1)
                        .properties("MemoryBudgetPropertiesEXT")
                        .with("heapBudget", List.of(HEAP_BYTES)),
                extension("EXT_memory_priority", 1).features("MemoryPriorityFeaturesEXT", "memoryPriority"),
                extension("EXT_pageable_device_local_memory", 1)
                        .features("PageableDeviceLocalMemoryFeaturesEXT", "pageableDeviceLocalMemory"),
                extension("EXT_pipeline_creation_cache_control", 3)
                        .features("PipelineCreationCacheControlFeatures", "pipelineCreationCacheControl"),
                extension("EXT_pipeline_creation_feedback", 1),
                // No memory is protected, so no pipeline can meet a protected command buffer.
                extension("EXT_pipeline_protected_access", 1)
                        .features("PipelineProtectedAccessFeatures", "pipelineProtectedAccess"),
                extension("EXT_private_data", 1).features("PrivateDataFeatures", "privateData"),
                extension("EXT_tooling_info", 1),
                extension("KHR_bind_memory2", 1),
                extension("KHR_buffer_device_address", 1)
                        .features("BufferDeviceAddressFeatures", "bufferDeviceAddress"),
                extension("KHR_calibrated_timestamps", 1).alias("EXT_calibrated_timestamps", 2),
                extension("KHR_dedicated_allocation", 3),
                extension("KHR_device_group", 4),
                extension("KHR_driver_properties", 1)
                        .properties("DriverProperties")
                        .with("driverName", "Bromo")
                        .with("driverInfo", RenderingVersion.DESCRIPTION),
                extension("KHR_external_fence", 1),
                extension("KHR_external_fence_fd", 1),
                extension("KHR_external_memory", 1),
                extension("KHR_external_memory_fd", 1),
                extension("KHR_external_semaphore", 1),
                extension("KHR_external_semaphore_fd", 1),
                extension("KHR_get_memory_requirements2", 1),
                globalPriority(),
                // The regions are a hint, and a whole image is always shown.
                extension("KHR_incremental_present", 2),
                extension("KHR_maintenance1", 2),
                extension("KHR_maintenance2", 1)
                        .properties("PointClippingProperties")
                        .with("pointClippingBehavior", VK_POINT_CLIPPING_BEHAVIOR_ALL_CLIP_PLANES),
                extension("KHR_maintenance3", 1)
                        .properties("Maintenance3Properties")
                        .with("maxPerSetDescriptors", DESCRIPTORS)
                        .with("maxMemoryAllocationSize", ALLOCATION_BYTES),
                extension("KHR_maintenance4", 2)
                        .features("Maintenance4Features", "maintenance4")
                        .properties("Maintenance4Properties")
                        .with("maxBufferSize", ALLOCATION_BYTES),
                extension("KHR_maintenance5", 1)
                        .features("Maintenance5FeaturesKHR", "maintenance5")
                        .properties("Maintenance5PropertiesKHR")
                        .with("depthStencilSwizzleOneSupport polygonModePointSize", true),
                extension("KHR_maintenance6", 1)
                        .features("Maintenance6FeaturesKHR", "maintenance6")
                        .properties("Maintenance6PropertiesKHR")
                        .with("blockTexelViewCompatibleMultipleLayers", true)
                        .with("maxCombinedImageSamplerDescriptorCount", 1),
                maintenance7(),
                extension("KHR_maintenance8", 1).features("Maintenance8FeaturesKHR", "maintenance8"),
                extension("KHR_map_memory2", 1),
                extension("KHR_swapchain", 70),
                extension("EXT_swapchain_maintenance1", 1)
                        .features("SwapchainMaintenance1FeaturesEXT", "swapchainMaintenance1"),
                extension("KHR_swapchain_mutable_format", 1),
                extension("KHR_synchronization2", 1).features("Synchronization2Features", "synchronization2"),
                extension("KHR_timeline_semaphore", 2)
                        .features("TimelineSemaphoreFeatures", "timelineSemaphore")
                        .properties("TimelineSemaphoreProperties")
                        .with("maxTimelineSemaphoreValueDifference", -1L));
    }

    /** Vulkan promises no scheduling by priority (Vulkan, "Queue Priority"), so a queue may have any. */
    private static FeatureSet globalPriority() {
        List<Integer> priorities = List.of(
                VK_QUEUE_GLOBAL_PRIORITY_LOW,
                VK_QUEUE_GLOBAL_PRIORITY_MEDIUM,
                VK_QUEUE_GLOBAL_PRIORITY_HIGH,
                VK_QUEUE_GLOBAL_PRIORITY_REALTIME);
        return extension("KHR_global_priority", 1)
                .alias("EXT_global_priority", 2)
                .alias("EXT_global_priority_query", 1)
                .features("GlobalPriorityQueryFeatures", "globalPriorityQuery")
                .properties(StructValues.of("VkQueueFamilyGlobalPriorityProperties"))
                .with("priorityCount", priorities.size())
                .with("priorities", priorities);
    }

    private static FeatureSet maintenance7() {
        return extension("KHR_maintenance7", 1)
                .features("Maintenance7FeaturesKHR", "maintenance7")
                .properties("Maintenance7PropertiesKHR")
                .with("separateDepthStencilAttachmentAccess", true)
                .with("""
                        maxDescriptorSetTotalUniformBuffersDynamic maxDescriptorSetTotalStorageBuffersDynamic
                        maxDescriptorSetTotalBuffersDynamic maxDescriptorSetUpdateAfterBindTotalUniformBuffersDynamic
                        maxDescriptorSetUpdateAfterBindTotalStorageBuffersDynamic
                        maxDescriptorSetUpdateAfterBindTotalBuffersDynamic
                        """, BindingBlock.MAX_DYNAMIC_OFFSETS);
    }

    private static StructValues device() {
        return StructValues.of("VkPhysicalDeviceProperties")
                .with("apiVersion", Capabilities.API_VERSION)
                .with("driverVersion", DRIVER_VERSION)
                .with("deviceType", VK_PHYSICAL_DEVICE_TYPE_CPU)
                .with("deviceName", "Bromo (CPU)")
                .with("pipelineCacheUUID", Identity.PIPELINE_CACHE_UUID)
                .withNested("limits", CoreLimits.values());
    }
}
