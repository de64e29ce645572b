/*
 * Knows which pointers Vulkan ignores. Such a pointer may dangle, so the library must not follow it when it copies a
 * command's data. The generator's PointerRules name the functions here.
 */
#include <stdlib.h>

#include "connection.h"

enum { USES_COLOR = 1, USES_DEPTH_STENCIL = 2 };

/* The kinds of attachment that each subpass uses, which decide the states that a pipeline for it must have. */
typedef struct {
    Record record;
    uint32_t count;
    uint8_t uses[];
} RenderPass;

bool takes_image_infos(uint32_t type) {
    return type <= VK_DESCRIPTOR_TYPE_STORAGE_IMAGE || type == VK_DESCRIPTOR_TYPE_INPUT_ATTACHMENT;
}

bool takes_buffer_infos(uint32_t type) {
    return type >= VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER && type <= VK_DESCRIPTOR_TYPE_STORAGE_BUFFER_DYNAMIC;
}

bool takes_texel_buffers(uint32_t type) {
    return type == VK_DESCRIPTOR_TYPE_UNIFORM_TEXEL_BUFFER || type == VK_DESCRIPTOR_TYPE_STORAGE_TEXEL_BUFFER;
}

bool is_dynamic(const Call *call, uint32_t state) {
    const VkGraphicsPipelineCreateInfo *pipeline = call->root;
    const VkPipelineDynamicStateCreateInfo *dynamic =
        pipeline->sType == VK_STRUCTURE_TYPE_GRAPHICS_PIPELINE_CREATE_INFO ? pipeline->pDynamicState : NULL;
    for (uint32_t i = 0; dynamic && i < dynamic->dynamicStateCount; i++) {
        if (((const uint32_t *)dynamic->pDynamicStates)[i] == state) {
            return true;
        }
    }
    return false;
}

bool has_stage(const Call *call, uint32_t stages) {
    const VkGraphicsPipelineCreateInfo *pipeline = call->root;
    for (uint32_t i = 0; i < pipeline->stageCount; i++) {
        if (((const VkPipelineShaderStageCreateInfo *)pipeline->pStages)[i].stage & stages) {
            return true;
        }
    }
    return false;
}

/* The root is a graphics pipeline, or the argument of vkCmdSetSampleLocationsEXT. */
bool takes_sample_locations(const Call *call) {
    const VkGraphicsPipelineCreateInfo *pipeline = call->root;
    if (pipeline->sType != VK_STRUCTURE_TYPE_GRAPHICS_PIPELINE_CREATE_INFO) {
        return true;
    }
    const VkPipelineSampleLocationsStateCreateInfoEXT *state =
        find_in_chain(pipeline->pMultisampleState, VK_STRUCTURE_TYPE_PIPELINE_SAMPLE_LOCATIONS_STATE_CREATE_INFO_EXT);
    return state && !is_dynamic(call, VK_DYNAMIC_STATE_SAMPLE_LOCATIONS_EXT) &&
           (state->sampleLocationsEnable || is_dynamic(call, VK_DYNAMIC_STATE_SAMPLE_LOCATIONS_ENABLE_EXT));
}

PLAIN_RELEASE(release_render_pass)

static unsigned attachment_uses(const Call *call) {
    const VkGraphicsPipelineCreateInfo *pipeline = call->root;
    if (!rasterizes(call)) {
        return 0;
    }
    if (pipeline->renderPass) {
        const RenderPass *pass = find_record(call->device, pipeline->renderPass, release_render_pass);
        return pass && pipeline->subpass < pass->count ? pass->uses[pipeline->subpass] : 0;
    }
    /* The formats are another library's, so the tests must be described. */
    if (!describes(call, FRAGMENT_OUTPUT)) {
        return USES_DEPTH_STENCIL;
    }
    const VkPipelineRenderingCreateInfo *formats = find_in_chain(pipeline->pNext, VK_STRUCTURE_TYPE_PIPELINE_RENDERING_CREATE_INFO);
    return !formats ? 0
                    : (formats->colorAttachmentCount ? USES_COLOR : 0) |
                          (formats->depthAttachmentFormat || formats->stencilAttachmentFormat ? USES_DEPTH_STENCIL : 0);
}

bool draws_color(const Call *call) {
    return attachment_uses(call) & USES_COLOR;
}

bool draws_depth_or_stencil(const Call *call) {
    return attachment_uses(call) & USES_DEPTH_STENCIL;
}

static RenderPass *new_render_pass(uint32_t subpasses) {
    RenderPass *pass = calloc(1, sizeof *pass + subpasses);
    if (pass) {
        *pass = (RenderPass){.record.release = release_render_pass, .count = subpasses};
    }
    return pass;
}

/* The two versions of the command differ only in the types of their structures. */
#define CREATE_RENDER_PASS(create, Subpass, Reference)                                                                 \
    RenderPass *pass = new_render_pass(info->subpassCount);                                                            \
    if (!pass) {                                                                                                       \
        return VK_ERROR_OUT_OF_HOST_MEMORY;                                                                            \
    }                                                                                                                  \
    for (uint32_t i = 0; i < pass->count; i++) {                                                                       \
        const Subpass *subpass = (const Subpass *)info->pSubpasses + i;                                                \
        const Reference *colors = subpass->pColorAttachments;                                                          \
        const Reference *depth = subpass->pDepthStencilAttachment;                                                     \
        pass->uses[i] = depth && depth->attachment != (uint32_t)VK_ATTACHMENT_UNUSED ? USES_DEPTH_STENCIL : 0;         \
        for (uint32_t j = 0; j < subpass->colorAttachmentCount; j++) {                                                 \
            pass->uses[i] |= colors[j].attachment != (uint32_t)VK_ATTACHMENT_UNUSED ? USES_COLOR : 0;                  \
        }                                                                                                              \
    }                                                                                                                  \
    return keep_record(device, &pass->record, create(device, info, allocator, out), out, allocator, remote_vkDestroyRenderPass)

VkResult bromo_vkCreateRenderPass(VkDevice device, const VkRenderPassCreateInfo *info, const void *allocator, uint64_t *out) {
    CREATE_RENDER_PASS(remote_vkCreateRenderPass, VkSubpassDescription, VkAttachmentReference);
}

VkResult bromo_vkCreateRenderPass2(VkDevice device, const VkRenderPassCreateInfo2 *info, const void *allocator, uint64_t *out) {
    CREATE_RENDER_PASS(remote_vkCreateRenderPass2, VkSubpassDescription2, VkAttachmentReference2);
}

void bromo_vkDestroyRenderPass(VkDevice device, uint64_t handle, const void *allocator) {
    remote_vkDestroyRenderPass(device, handle, allocator);
    release_record(device_of(device), handle, release_render_pass);
}
