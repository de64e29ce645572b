/* Acceleration structures as an ordinary program makes them, for the same programs that use client.h. */
#pragma once

#include "client.h"

/* Calls a command of an extension, which the loader does not export. */
#define EXTENSION(client, name) ((PFN_##name)vkGetDeviceProcAddr((client)->device, #name))

#define RAY_QUERY_EXTENSIONS "VK_KHR_acceleration_structure", "VK_KHR_deferred_host_operations", "VK_KHR_ray_query"

enum {
    BUILD_INPUT = VK_BUFFER_USAGE_SHADER_DEVICE_ADDRESS_BIT |
                  VK_BUFFER_USAGE_ACCELERATION_STRUCTURE_BUILD_INPUT_READ_ONLY_BIT_KHR,
    /* Vulkan lets no driver ask for more. */
    SCRATCH_ALIGNMENT = 256,
};

/* The allocation_chain of a client whose buffers have device addresses. */
static const VkMemoryAllocateFlagsInfo ADDRESSED = {TYPE(MEMORY_ALLOCATE_FLAGS_INFO),
                                                    .flags = VK_MEMORY_ALLOCATE_DEVICE_ADDRESS_BIT};

/* A structure of one geometry, with all that a build of it needs. */
typedef struct {
    VkAccelerationStructureKHR handle;
    VkDeviceAddress address;
    VkDeviceSize size;
    Buffer storage, scratch;
    VkAccelerationStructureGeometryKHR geometry;
    uint32_t count;
} Structure;

static inline VkDeviceAddress address_of(const Client *client, Buffer buffer) {
    return vkGetBufferDeviceAddress(client->device,
                                    &(VkBufferDeviceAddressInfo){TYPE(BUFFER_DEVICE_ADDRESS_INFO), .buffer = buffer.handle});
}

/* Each vertex begins with three floats. The indices have 32 bits, and their address may be 0. */
static inline VkAccelerationStructureGeometryKHR triangle_geometry(VkDeviceAddress vertices, uint32_t stride,
                                                                   uint32_t vertex_count, VkDeviceAddress indices) {
    return (VkAccelerationStructureGeometryKHR){
        TYPE(ACCELERATION_STRUCTURE_GEOMETRY_KHR),
        .flags = VK_GEOMETRY_OPAQUE_BIT_KHR,
        .geometry.triangles = {TYPE(ACCELERATION_STRUCTURE_GEOMETRY_TRIANGLES_DATA_KHR),
                               .vertexFormat = VK_FORMAT_R32G32B32_SFLOAT, .vertexData.deviceAddress = vertices,
                               .vertexStride = stride, .maxVertex = vertex_count - 1, .indexData.deviceAddress = indices,
                               .indexType = indices ? VK_INDEX_TYPE_UINT32 : VK_INDEX_TYPE_NONE_KHR},
    };
}

static inline VkAccelerationStructureGeometryKHR instance_geometry(VkDeviceAddress instances) {
    return (VkAccelerationStructureGeometryKHR){
        TYPE(ACCELERATION_STRUCTURE_GEOMETRY_KHR),
        .geometryType = VK_GEOMETRY_TYPE_INSTANCES_KHR,
        .geometry.instances = {TYPE(ACCELERATION_STRUCTURE_GEOMETRY_INSTANCES_DATA_KHR), .data.deviceAddress = instances},
    };
}

static inline VkAccelerationStructureBuildGeometryInfoKHR build_info(const Client *client, const Structure *structure) {
    VkDeviceAddress scratch = structure->handle ? address_of(client, structure->scratch) : 0;
    return (VkAccelerationStructureBuildGeometryInfoKHR){
        TYPE(ACCELERATION_STRUCTURE_BUILD_GEOMETRY_INFO_KHR),
        .type = structure->geometry.geometryType == VK_GEOMETRY_TYPE_INSTANCES_KHR
                    ? VK_ACCELERATION_STRUCTURE_TYPE_TOP_LEVEL_KHR
                    : VK_ACCELERATION_STRUCTURE_TYPE_BOTTOM_LEVEL_KHR,
        .flags = VK_BUILD_ACCELERATION_STRUCTURE_PREFER_FAST_TRACE_BIT_KHR,
        .dstAccelerationStructure = structure->handle,
        .geometryCount = 1,
        .pGeometries = &structure->geometry,
        .scratchData.deviceAddress = (scratch + SCRATCH_ALIGNMENT - 1) / SCRATCH_ALIGNMENT * SCRATCH_ALIGNMENT,
    };
}

/* Makes a structure that is still to be built. */
static inline Structure make_structure(const Client *client, VkAccelerationStructureGeometryKHR geometry, uint32_t count) {
    Structure made = {.geometry = geometry, .count = count};
    VkAccelerationStructureBuildGeometryInfoKHR build = build_info(client, &made);
    VkAccelerationStructureBuildSizesInfoKHR sizes = {TYPE(ACCELERATION_STRUCTURE_BUILD_SIZES_INFO_KHR)};
    EXTENSION(client, vkGetAccelerationStructureBuildSizesKHR)(
        client->device, VK_ACCELERATION_STRUCTURE_BUILD_TYPE_DEVICE_KHR, &build, &count, &sizes);
    VkBufferUsageFlags addressed = VK_BUFFER_USAGE_SHADER_DEVICE_ADDRESS_BIT;
    made.size = sizes.accelerationStructureSize;
    made.storage = make_buffer(client, made.size, addressed | VK_BUFFER_USAGE_ACCELERATION_STRUCTURE_STORAGE_BIT_KHR);
    made.scratch = make_buffer(client, sizes.buildScratchSize + SCRATCH_ALIGNMENT, addressed | VK_BUFFER_USAGE_STORAGE_BUFFER_BIT);
    VkAccelerationStructureCreateInfoKHR info = {TYPE(ACCELERATION_STRUCTURE_CREATE_INFO_KHR), .buffer = made.storage.handle,
                                                 .size = made.size, .type = build.type};
    must("vkCreateAccelerationStructureKHR",
         EXTENSION(client, vkCreateAccelerationStructureKHR)(client->device, &info, NULL, &made.handle));
    VkAccelerationStructureDeviceAddressInfoKHR named = {TYPE(ACCELERATION_STRUCTURE_DEVICE_ADDRESS_INFO_KHR),
                                                         .accelerationStructure = made.handle};
    made.address = EXTENSION(client, vkGetAccelerationStructureDeviceAddressKHR)(client->device, &named);
    return made;
}

/* Records a build, without a barrier. */
static inline void build_structure(const Client *client, const Structure *structure) {
    VkAccelerationStructureBuildGeometryInfoKHR info = build_info(client, structure);
    const VkAccelerationStructureBuildRangeInfoKHR *range = &(VkAccelerationStructureBuildRangeInfoKHR){.primitiveCount = structure->count};
    EXTENSION(client, vkCmdBuildAccelerationStructuresKHR)(client->commands, 1, &info, &range);
}

static inline void free_structure(const Client *client, const Structure *structure) {
    EXTENSION(client, vkDestroyAccelerationStructureKHR)(client->device, structure->handle, NULL);
    free_buffer(client, structure->storage);
    free_buffer(client, structure->scratch);
}
