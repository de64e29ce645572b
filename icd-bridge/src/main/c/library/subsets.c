/*
 * Knows which subsets of a graphics pipeline its description gives (Vulkan, "Graphics Pipelines"). Vulkan ignores the
 * pointers of the others, and those of fragments if the pipeline or one of its libraries discards all primitives.
 */
#include <stdlib.h>

#include "connection.h"

static const VkPipelineLibraryCreateInfoKHR *libraries_of(const VkGraphicsPipelineCreateInfo *pipeline) {
    return find_in_chain(pipeline->pNext, VK_STRUCTURE_TYPE_PIPELINE_LIBRARY_CREATE_INFO_KHR);
}

static bool is_library(const VkGraphicsPipelineCreateInfo *pipeline) {
    const VkPipelineCreateFlags2CreateInfo *wide =
        find_in_chain(pipeline->pNext, VK_STRUCTURE_TYPE_PIPELINE_CREATE_FLAGS_2_CREATE_INFO);
    return (wide ? wide->flags : pipeline->flags) & VK_PIPELINE_CREATE_LIBRARY_BIT_KHR;
}

bool describes(const Call *call, uint32_t subsets) {
    const VkGraphicsPipelineCreateInfo *pipeline = call->root;
    const VkGraphicsPipelineLibraryCreateInfoEXT *named =
        find_in_chain(pipeline->pNext, VK_STRUCTURE_TYPE_GRAPHICS_PIPELINE_LIBRARY_CREATE_INFO_EXT);
    const VkPipelineLibraryCreateInfoKHR *linked = libraries_of(pipeline);
    return named ? named->flags & subsets : !is_library(pipeline) && !(linked && linked->libraryCount);
}

/* Vulkan ignores the vertex input of a pipeline with a mesh shader. */
bool takes_vertices(const Call *call) {
    return describes(call, VERTEX_INPUT) &&
           !(describes(call, PRE_RASTERIZATION) && has_stage(call, VK_SHADER_STAGE_MESH_BIT_EXT));
}

/* A library has a record only if it discards all primitives. */
PLAIN_RELEASE(release_discarder)

bool rasterizes(const Call *call) {
    const VkGraphicsPipelineCreateInfo *pipeline = call->root;
    if (describes(call, PRE_RASTERIZATION)) {
        const VkPipelineRasterizationStateCreateInfo *state = pipeline->pRasterizationState;
        return !state || !state->rasterizerDiscardEnable || is_dynamic(call, VK_DYNAMIC_STATE_RASTERIZER_DISCARD_ENABLE);
    }
    const VkPipelineLibraryCreateInfoKHR *linked = libraries_of(pipeline);
    for (uint32_t i = 0; linked && i < linked->libraryCount; i++) {
        if (find_record(call->device, ((const uint64_t *)linked->pLibraries)[i], release_discarder)) {
            return false;
        }
    }
    return true;
}

static bool keep_discarder(Device *device, uint64_t handle) {
    Record *record = malloc(sizeof *record);
    if (record) {
        *record = (Record){handle, release_discarder};
        if (add_record(&device->records, record)) {
            return true;
        }
    }
    free(record);
    return false;
}

VkResult bromo_vkCreateGraphicsPipelines(VkDevice device, uint64_t cache, uint32_t count,
                                         const VkGraphicsPipelineCreateInfo *infos, const void *allocator, uint64_t *out) {
    VkResult result = remote_vkCreateGraphicsPipelines(device, cache, count, infos, allocator, out);
    for (uint32_t i = 0; i < count; i++) {
        Call about = {.device = device_of(device), .root = &infos[i]};
        if (out[i] && is_library(&infos[i]) && !rasterizes(&about) && !keep_discarder(about.device, out[i])) {
            remote_vkDestroyPipeline(device, out[i], allocator);
            out[i] = 0;
            result = VK_ERROR_OUT_OF_HOST_MEMORY;
        }
    }
    return result;
}

void bromo_vkDestroyPipeline(VkDevice device, uint64_t handle, const void *allocator) {
    remote_vkDestroyPipeline(device, handle, allocator);
    release_record(device_of(device), handle, release_discarder);
}
