/* This file holds the steps of a plan that make objects. Images stay in the general layout. */
#include "player.h"

enum { BINDINGS = TEXTURES + BUFFERS, MOST_SETS = 16 };

#define GENERAL VK_IMAGE_LAYOUT_GENERAL

VkPipelineLayout layout;

static VkDescriptorSetLayout set_layout;
static VkDescriptorPool pool;

static VkDescriptorType type_of(uint32_t binding) {
    return binding < TEXTURES ? VK_DESCRIPTOR_TYPE_COMBINED_IMAGE_SAMPLER : VK_DESCRIPTOR_TYPE_STORAGE_BUFFER;
}

void make_layout(void) {
    VkDescriptorSetLayoutBinding bindings[BINDINGS];
    VkDescriptorPoolSize sizes[BINDINGS];
    for (uint32_t i = 0; i < BINDINGS; i++) {
        bindings[i] = (VkDescriptorSetLayoutBinding){i, type_of(i), 1, VK_SHADER_STAGE_ALL, NULL};
        sizes[i] = (VkDescriptorPoolSize){type_of(i), MOST_SETS};
    }
    VkDescriptorSetLayoutCreateInfo set = {TYPE(DESCRIPTOR_SET_LAYOUT_CREATE_INFO), .bindingCount = BINDINGS,
                                           .pBindings = bindings};
    MUST(vkCreateDescriptorSetLayout, client.device, &set, NULL, &set_layout);
    VkDescriptorPoolCreateInfo sets = {TYPE(DESCRIPTOR_POOL_CREATE_INFO), .maxSets = MOST_SETS,
                                       .poolSizeCount = BINDINGS, .pPoolSizes = sizes};
    MUST(vkCreateDescriptorPool, client.device, &sets, NULL, &pool);
    VkPushConstantRange pushed = {VK_SHADER_STAGE_ALL, 0, 4 * MOST_ARGUMENTS};
    VkPipelineLayoutCreateInfo info = {TYPE(PIPELINE_LAYOUT_CREATE_INFO), .setLayoutCount = 1,
                                       .pSetLayouts = &set_layout, .pushConstantRangeCount = 1,
                                       .pPushConstantRanges = &pushed};
    MUST(vkCreatePipelineLayout, client.device, &info, NULL, &layout);
}

void release_layout(void) {
    vkDestroyPipelineLayout(client.device, layout, NULL);
    vkDestroyDescriptorPool(client.device, pool, NULL);
    vkDestroyDescriptorSetLayout(client.device, set_layout, NULL);
}

/* A step's data is in the file that has the step's number. */
static void read_data(const Step *step, void *data, size_t size) {
    char name[32];
    snprintf(name, sizeof name, "%td.bin", step - steps);
    FILE *file = fopen(name, "rb");
    if (!file || fread(data, size, 1, file) != 1) {
        perror(name);
        exit(EXIT_FAILURE);
    }
    fclose(file);
}

static void buffer(Step *step) {
    step->made.size = step->arguments[0];
    step->made.buffer = make_buffer(&client, step->made.size,
                                    step->arguments[1] | VK_BUFFER_USAGE_TRANSFER_SRC_BIT |
                                        VK_BUFFER_USAGE_TRANSFER_DST_BIT);
}

static void data(Step *step) {
    buffer(step);
    read_data(step, step->made.buffer.data, step->made.size);
}

static void shader(Step *step) {
    size_t size = step->arguments[0];
    uint32_t *code = malloc(size);
    read_data(step, code, size);
    VkShaderModuleCreateInfo info = {TYPE(SHADER_MODULE_CREATE_INFO), .codeSize = size, .pCode = code};
    MUST(vkCreateShaderModule, client.device, &info, NULL, &step->made.shader);
    free(code);
}

static void image(Step *step) {
    const int32_t *a = step->arguments;
    typeof(step->made.image) *made = &step->made.image;
    *made = (typeof(*made)){.format = a[0], .extent = {a[1], a[2]}, .levels = a[3], .samples = a[4]};
    VkImageCreateInfo info = {
        TYPE(IMAGE_CREATE_INFO),   .imageType = VK_IMAGE_TYPE_2D,
        .format = made->format,    .extent = {a[1], a[2], 1},
        .mipLevels = made->levels, .arrayLayers = 1,
        .samples = made->samples,  .usage = a[5],
    };
    MUST(vkCreateImage, client.device, &info, NULL, &made->handle);
    VkMemoryRequirements needs;
    vkGetImageMemoryRequirements(client.device, made->handle, &needs);
    made->memory = allocate(&client, &needs);
    MUST(vkBindImageMemory, client.device, made->handle, made->memory, 0);
    VkImageAspectFlags aspect = info.usage & VK_IMAGE_USAGE_DEPTH_STENCIL_ATTACHMENT_BIT ? VK_IMAGE_ASPECT_DEPTH_BIT
                                                                                         : VK_IMAGE_ASPECT_COLOR_BIT;
    VkImageViewCreateInfo view = {TYPE(IMAGE_VIEW_CREATE_INFO), .image = made->handle, .format = made->format,
                                  .viewType = VK_IMAGE_VIEW_TYPE_2D,
                                  .subresourceRange = {aspect, 0, made->levels, 0, 1}};
    MUST(vkCreateImageView, client.device, &view, NULL, &made->view);
    if (info.usage & VK_IMAGE_USAGE_SAMPLED_BIT) {
        VkSamplerCreateInfo sampler = {
            TYPE(SAMPLER_CREATE_INFO),     .mipmapMode = VK_SAMPLER_MIPMAP_MODE_LINEAR,
            .magFilter = VK_FILTER_LINEAR, .minFilter = VK_FILTER_LINEAR,
            .addressModeU = a[6],          .addressModeV = a[6],
            .maxLod = VK_LOD_CLAMP_NONE,
        };
        MUST(vkCreateSampler, client.device, &sampler, NULL, &made->sampler);
    }
}

static void upload(Step *step) {
    const typeof(step->made.image) *texture = &object(step, 0)->image;
    Buffer *texels = &object(step, 1)->buffer;
    VkCommandBuffer commands = begin_commands(&client);
    change_layout(commands, texture->handle, VK_IMAGE_LAYOUT_UNDEFINED, GENERAL);
    int32_t width = texture->extent.width, height = texture->extent.height;
    VkBufferImageCopy copy = {.imageSubresource = {VK_IMAGE_ASPECT_COLOR_BIT, 0, 0, 1},
                              .imageExtent = {width, height, 1}};
    vkCmdCopyBufferToImage(commands, texels->handle, texture->handle, GENERAL, 1, &copy);
    change_layout(commands, texture->handle, GENERAL, GENERAL);
    for (uint32_t from = 0, to = 1; to < texture->levels; from++, to++) {
        VkImageBlit halve = {{VK_IMAGE_ASPECT_COLOR_BIT, from, 0, 1}, {{0}, {width >> from, height >> from, 1}},
                             {VK_IMAGE_ASPECT_COLOR_BIT, to, 0, 1},   {{0}, {width >> to, height >> to, 1}}};
        vkCmdBlitImage(commands, texture->handle, GENERAL, texture->handle, GENERAL, 1, &halve, VK_FILTER_LINEAR);
        change_layout(commands, texture->handle, GENERAL, GENERAL);
    }
    run_commands(&client, VK_NULL_HANDLE, VK_NULL_HANDLE);
    free_buffer(&client, *texels);
    *texels = (Buffer){0};
}

static void set(Step *step) {
    VkDescriptorSetAllocateInfo one = {TYPE(DESCRIPTOR_SET_ALLOCATE_INFO), .descriptorPool = pool,
                                       .descriptorSetCount = 1, .pSetLayouts = &set_layout};
    MUST(vkAllocateDescriptorSets, client.device, &one, &step->made.set);
    for (uint32_t i = 0; i < step->count; i += 2) {
        uint32_t binding = step->arguments[i];
        const Object *bound = object(step, i + 1);
        VkWriteDescriptorSet write = {
            TYPE(WRITE_DESCRIPTOR_SET),
            .dstSet = step->made.set,
            .dstBinding = binding,
            .descriptorCount = 1,
            .descriptorType = type_of(binding),
            .pImageInfo = &(VkDescriptorImageInfo){bound->image.sampler, bound->image.view, GENERAL},
            .pBufferInfo = &(VkDescriptorBufferInfo){bound->buffer.handle, 0, VK_WHOLE_SIZE},
        };
        vkUpdateDescriptorSets(client.device, 1, &write, 0, NULL);
    }
}

static void pass(Step *step) {
    enum { COLOR, DEPTH, RESOLVE, ROLES };
    VkAttachmentDescription attachments[ROLES];
    VkAttachmentReference references[ROLES];
    VkImageView views[ROLES];
    uint32_t count = 0;
    int kept = step->arguments[RESOLVE] == NONE ? COLOR : RESOLVE;
    for (int role = 0; role < ROLES; role++) {
        references[role] = (VkAttachmentReference){VK_ATTACHMENT_UNUSED, GENERAL};
        if (step->arguments[role] != NONE) {
            const Object *attached = object(step, role);
            attachments[count] = (VkAttachmentDescription){
                .format = attached->image.format,
                .samples = attached->image.samples,
                .loadOp = role == RESOLVE ? VK_ATTACHMENT_LOAD_OP_DONT_CARE : VK_ATTACHMENT_LOAD_OP_CLEAR,
                .storeOp = role == kept ? VK_ATTACHMENT_STORE_OP_STORE : VK_ATTACHMENT_STORE_OP_DONT_CARE,
                .stencilLoadOp = VK_ATTACHMENT_LOAD_OP_DONT_CARE,
                .stencilStoreOp = VK_ATTACHMENT_STORE_OP_DONT_CARE,
                .finalLayout = GENERAL,
            };
            views[count] = attached->image.view;
            references[role].attachment = count++;
        }
    }
    VkSubpassDescription subpass = {.colorAttachmentCount = 1, .pColorAttachments = &references[COLOR],
                                    .pResolveAttachments = kept == RESOLVE ? &references[RESOLVE] : NULL,
                                    .pDepthStencilAttachment = &references[DEPTH]};
    VkRenderPassCreateInfo info = {TYPE(RENDER_PASS_CREATE_INFO), .attachmentCount = count, .pAttachments = attachments,
                                   .subpassCount = 1, .pSubpasses = &subpass};
    typeof(step->made.pass) *made = &step->made.pass;
    *made = (typeof(*made)){.area.extent = object(step, COLOR)->image.extent, .samples = attachments[COLOR].samples};
    MUST(vkCreateRenderPass, client.device, &info, NULL, &made->handle);
    VkFramebufferCreateInfo framebuffer = {TYPE(FRAMEBUFFER_CREATE_INFO), .renderPass = made->handle, .layers = 1,
                                           .attachmentCount = count, .pAttachments = views,
                                           .width = made->area.extent.width, .height = made->area.extent.height};
    MUST(vkCreateFramebuffer, client.device, &framebuffer, NULL, &made->framebuffer);
}

static VkPipelineShaderStageCreateInfo stage(VkShaderStageFlagBits bit, const Object *module) {
    return (VkPipelineShaderStageCreateInfo){TYPE(PIPELINE_SHADER_STAGE_CREATE_INFO), .stage = bit,
                                             .module = module->shader, .pName = "main"};
}

typedef enum { OF_VERTICES, OF_PATCHES, OF_MESHLETS } Source;

/* Only a pipeline for plain vertices has attributes. The others have their further arguments in that place. */
static void graphics_pipeline(Step *step, Source source) {
    enum { PASS, VERTEX_SHADER, FRAGMENT_SHADER, CONSTANT, BLENDED, CULL_MODE, ATTRIBUTES };
    enum { CONTROL_SHADER = ATTRIBUTES, EVALUATION_SHADER, PATCH_SIZE };
    enum { MESH_SHADER = VERTEX_SHADER, TASK_SHADER = ATTRIBUTES };
    bool of_patches = source == OF_PATCHES;
    static const VkFormat floats[] = {VK_FORMAT_R32_SFLOAT, VK_FORMAT_R32G32_SFLOAT, VK_FORMAT_R32G32B32_SFLOAT,
                                      VK_FORMAT_R32G32B32A32_SFLOAT};
    const int32_t *a = step->arguments;
    const typeof(step->made.pass) *target = &object(step, PASS)->pass;
    VkVertexInputAttributeDescription attributes[MOST_ARGUMENTS];
    VkVertexInputBindingDescription vertices = {0};
    uint32_t count = source == OF_VERTICES ? step->count - ATTRIBUTES : 0;
    for (uint32_t i = 0; i < count; i++) {
        attributes[i] = (VkVertexInputAttributeDescription){i, 0, floats[a[ATTRIBUTES + i] - 1], vertices.stride};
        vertices.stride += 4 * a[ATTRIBUTES + i];
    }
    VkPipelineShaderStageCreateInfo stages[4] = {stage(VK_SHADER_STAGE_VERTEX_BIT, object(step, VERTEX_SHADER)),
                                                 stage(VK_SHADER_STAGE_FRAGMENT_BIT, object(step, FRAGMENT_SHADER))};
    if (of_patches) {
        stages[2] = stage(VK_SHADER_STAGE_TESSELLATION_CONTROL_BIT, object(step, CONTROL_SHADER));
        stages[3] = stage(VK_SHADER_STAGE_TESSELLATION_EVALUATION_BIT, object(step, EVALUATION_SHADER));
    } else if (source == OF_MESHLETS) {
        stages[0] = stage(VK_SHADER_STAGE_MESH_BIT_EXT, object(step, MESH_SHADER));
        stages[2] = stage(VK_SHADER_STAGE_TASK_BIT_EXT, object(step, TASK_SHADER));
    }
    stages[1].pSpecializationInfo = &(VkSpecializationInfo){1, &(VkSpecializationMapEntry){0, 0, 4}, 4, &a[CONSTANT]};
    VkPipelineColorBlendAttachmentState over = {
        a[BLENDED],
        VK_BLEND_FACTOR_SRC_ALPHA, VK_BLEND_FACTOR_ONE_MINUS_SRC_ALPHA, VK_BLEND_OP_ADD,
        VK_BLEND_FACTOR_ONE,       VK_BLEND_FACTOR_ONE_MINUS_SRC_ALPHA, VK_BLEND_OP_ADD,
        VK_COLOR_COMPONENT_R_BIT | VK_COLOR_COMPONENT_G_BIT | VK_COLOR_COMPONENT_B_BIT | VK_COLOR_COMPONENT_A_BIT,
    };
    VkGraphicsPipelineCreateInfo info = {
        TYPE(GRAPHICS_PIPELINE_CREATE_INFO),
        .stageCount = of_patches ? 4 : source == OF_MESHLETS ? 3 : 2,
        .pStages = stages,
        .pVertexInputState = &(VkPipelineVertexInputStateCreateInfo){
            TYPE(PIPELINE_VERTEX_INPUT_STATE_CREATE_INFO), .vertexBindingDescriptionCount = count > 0,
            .pVertexBindingDescriptions = &vertices, .vertexAttributeDescriptionCount = count,
            .pVertexAttributeDescriptions = attributes},
        .pInputAssemblyState = &(VkPipelineInputAssemblyStateCreateInfo){
            TYPE(PIPELINE_INPUT_ASSEMBLY_STATE_CREATE_INFO),
            .topology = of_patches ? VK_PRIMITIVE_TOPOLOGY_PATCH_LIST : VK_PRIMITIVE_TOPOLOGY_TRIANGLE_LIST},
        .pTessellationState = !of_patches ? NULL : &(VkPipelineTessellationStateCreateInfo){
            TYPE(PIPELINE_TESSELLATION_STATE_CREATE_INFO), .patchControlPoints = a[PATCH_SIZE]},
        .pViewportState = &(VkPipelineViewportStateCreateInfo){
            TYPE(PIPELINE_VIEWPORT_STATE_CREATE_INFO), .viewportCount = 1, .scissorCount = 1, .pScissors = &target->area,
            .pViewports = &(VkViewport){0, 0, target->area.extent.width, target->area.extent.height, 0, 1}},
        .pRasterizationState = &(VkPipelineRasterizationStateCreateInfo){
            TYPE(PIPELINE_RASTERIZATION_STATE_CREATE_INFO), .cullMode = a[CULL_MODE], .lineWidth = 1},
        .pMultisampleState = &(VkPipelineMultisampleStateCreateInfo){
            TYPE(PIPELINE_MULTISAMPLE_STATE_CREATE_INFO), .rasterizationSamples = target->samples},
        /* In a pass without a depth attachment, this has no effect. */
        .pDepthStencilState = &(VkPipelineDepthStencilStateCreateInfo){
            TYPE(PIPELINE_DEPTH_STENCIL_STATE_CREATE_INFO), .depthTestEnable = VK_TRUE, .depthWriteEnable = VK_TRUE,
            .depthCompareOp = VK_COMPARE_OP_LESS},
        .pColorBlendState = &(VkPipelineColorBlendStateCreateInfo){
            TYPE(PIPELINE_COLOR_BLEND_STATE_CREATE_INFO), .attachmentCount = 1, .pAttachments = &over},
        .layout = layout,
        .renderPass = target->handle,
    };
    step->made.pipeline.point = VK_PIPELINE_BIND_POINT_GRAPHICS;
    MUST(vkCreateGraphicsPipelines, client.device, VK_NULL_HANDLE, 1, &info, NULL, &step->made.pipeline.handle);
}

static void graphics(Step *step) {
    graphics_pipeline(step, OF_VERTICES);
}

static void patches(Step *step) {
    graphics_pipeline(step, OF_PATCHES);
}

static void meshlets(Step *step) {
    graphics_pipeline(step, OF_MESHLETS);
}

static void compute(Step *step) {
    VkComputePipelineCreateInfo info = {TYPE(COMPUTE_PIPELINE_CREATE_INFO), .layout = layout,
                                        .stage = stage(VK_SHADER_STAGE_COMPUTE_BIT, object(step, 0))};
    step->made.pipeline.point = VK_PIPELINE_BIND_POINT_COMPUTE;
    MUST(vkCreateComputePipelines, client.device, VK_NULL_HANDLE, 1, &info, NULL, &step->made.pipeline.handle);
}

const Verb OBJECT_VERBS[] = {
    {"buffer", buffer}, {"data", data}, {"shader", shader},     {"image", image},     {"upload", upload},
    {"set", set},       {"pass", pass}, {"graphics", graphics}, {"compute", compute}, {"patches", patches},
    {"meshlets", meshlets}, {0},
};
