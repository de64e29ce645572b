/* This file holds the steps of a plan that make buffers, descriptor sets and pipelines. */
#include "player.h"

/* Without all features, the layout has only the first few bindings. Without rays, it lacks the last. */
enum { PLAIN_BINDINGS = 5, ARRAY = 16, MOST_SETS = 16 };

static const VkDescriptorPoolSize BINDINGS[] = {
    {VK_DESCRIPTOR_TYPE_COMBINED_IMAGE_SAMPLER, 1},
    {VK_DESCRIPTOR_TYPE_COMBINED_IMAGE_SAMPLER, 1},
    {VK_DESCRIPTOR_TYPE_COMBINED_IMAGE_SAMPLER, 1},
    {VK_DESCRIPTOR_TYPE_STORAGE_BUFFER, 1},
    {VK_DESCRIPTOR_TYPE_STORAGE_BUFFER, 1},
    {VK_DESCRIPTOR_TYPE_COMBINED_IMAGE_SAMPLER, ARRAY},
    {VK_DESCRIPTOR_TYPE_STORAGE_BUFFER, ARRAY},
    {VK_DESCRIPTOR_TYPE_STORAGE_IMAGE, 2},
    {VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER, 1},
    {VK_DESCRIPTOR_TYPE_SAMPLED_IMAGE, 1},
    {VK_DESCRIPTOR_TYPE_SAMPLER, 1},
    {VK_DESCRIPTOR_TYPE_ACCELERATION_STRUCTURE_KHR, 1},
};

VkPipelineLayout layout;

static VkDescriptorSetLayout set_layout;
static VkDescriptorPool pool;

void make_layout(void) {
    VkDescriptorSetLayoutBinding bindings[COUNT(BINDINGS)];
    VkDescriptorPoolSize sizes[COUNT(BINDINGS)];
    uint32_t count = all_features ? COUNT(BINDINGS) - !has_rays : PLAIN_BINDINGS;
    for (uint32_t i = 0; i < count; i++) {
        VkDescriptorPoolSize each = BINDINGS[i];
        bindings[i] = (VkDescriptorSetLayoutBinding){i, each.type, each.descriptorCount, VK_SHADER_STAGE_ALL, NULL};
        sizes[i] = (VkDescriptorPoolSize){each.type, MOST_SETS * each.descriptorCount};
    }
    VkDescriptorSetLayoutCreateInfo set = {TYPE(DESCRIPTOR_SET_LAYOUT_CREATE_INFO), .bindingCount = count,
                                           .pBindings = bindings};
    MUST(vkCreateDescriptorSetLayout, client.device, &set, NULL, &set_layout);
    VkDescriptorPoolCreateInfo sets = {TYPE(DESCRIPTOR_POOL_CREATE_INFO), .maxSets = MOST_SETS,
                                       .poolSizeCount = count, .pPoolSizes = sizes};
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

static void write_descriptor(VkDescriptorSet set, uint32_t binding, uint32_t index, const Object *bound) {
    VkWriteDescriptorSetAccelerationStructureKHR structure = {TYPE(WRITE_DESCRIPTOR_SET_ACCELERATION_STRUCTURE_KHR), NULL, 1,
                                                              &bound->structure.handle};
    VkWriteDescriptorSet write = {
        TYPE(WRITE_DESCRIPTOR_SET),
        .pNext = BINDINGS[binding].type == VK_DESCRIPTOR_TYPE_ACCELERATION_STRUCTURE_KHR ? &structure : NULL,
        .dstSet = set,
        .dstBinding = binding,
        .dstArrayElement = index,
        .descriptorCount = 1,
        .descriptorType = BINDINGS[binding].type,
        .pImageInfo = &(VkDescriptorImageInfo){bound->image.sampler, bound->image.view, GENERAL},
        .pBufferInfo = &(VkDescriptorBufferInfo){bound->buffer.handle, 0, VK_WHOLE_SIZE},
    };
    vkUpdateDescriptorSets(client.device, 1, &write, 0, NULL);
}

static void set(Step *step) {
    VkDescriptorSetAllocateInfo one = {TYPE(DESCRIPTOR_SET_ALLOCATE_INFO), .descriptorPool = pool,
                                       .descriptorSetCount = 1, .pSetLayouts = &set_layout};
    MUST(vkAllocateDescriptorSets, client.device, &one, &step->made.set);
    for (uint32_t i = 0; i < step->count; i += 2) {
        write_descriptor(step->made.set, step->arguments[i], 0, object(step, i + 1));
    }
}

static void element(Step *step) {
    write_descriptor(object(step, 0)->set, step->arguments[1], step->arguments[2], object(step, 3));
}

/* The player has acted on this step before it opened the device. */
static void features(Step *step) {
    (void)step;
}

typedef enum { OF_VERTICES, OF_PATCHES, OF_MESHLETS, OF_INDICES } Source;

/* Only a pipeline for plain vertices has attributes. The others have their further arguments in that place. */
static void graphics_pipeline(Step *step, Source source) {
    enum { PASS, VERTEX_SHADER, FRAGMENT_SHADER, CONSTANT, BLENDED, CULL_MODE, ATTRIBUTES };
    enum { CONTROL_SHADER = ATTRIBUTES, EVALUATION_SHADER, PATCH_SIZE };
    enum { MESH_SHADER = VERTEX_SHADER, TASK_SHADER = ATTRIBUTES };
    enum { TOPOLOGY = ATTRIBUTES, COUNTS_STENCIL };
    bool of_patches = source == OF_PATCHES, of_indices = source == OF_INDICES;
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
    VkPipelineShaderStageCreateInfo stages[4] = {shader_stage(VK_SHADER_STAGE_VERTEX_BIT, object(step, VERTEX_SHADER)),
                                                 shader_stage(VK_SHADER_STAGE_FRAGMENT_BIT, object(step, FRAGMENT_SHADER))};
    if (of_patches) {
        stages[2] = shader_stage(VK_SHADER_STAGE_TESSELLATION_CONTROL_BIT, object(step, CONTROL_SHADER));
        stages[3] = shader_stage(VK_SHADER_STAGE_TESSELLATION_EVALUATION_BIT, object(step, EVALUATION_SHADER));
    } else if (source == OF_MESHLETS) {
        stages[0] = shader_stage(VK_SHADER_STAGE_MESH_BIT_EXT, object(step, MESH_SHADER));
        stages[2] = shader_stage(VK_SHADER_STAGE_TASK_BIT_EXT, object(step, TASK_SHADER));
    }
    stages[1].pSpecializationInfo = &(VkSpecializationInfo){1, &(VkSpecializationMapEntry){0, 0, 4}, 4, &a[CONSTANT]};
    VkPipelineColorBlendAttachmentState over = {
        a[BLENDED],
        VK_BLEND_FACTOR_SRC_ALPHA, VK_BLEND_FACTOR_ONE_MINUS_SRC_ALPHA, VK_BLEND_OP_ADD,
        VK_BLEND_FACTOR_ONE,       VK_BLEND_FACTOR_ONE_MINUS_SRC_ALPHA, VK_BLEND_OP_ADD,
        VK_COLOR_COMPONENT_R_BIT | VK_COLOR_COMPONENT_G_BIT | VK_COLOR_COMPONENT_B_BIT | VK_COLOR_COMPONENT_A_BIT,
    };
    VkPipelineColorBlendAttachmentState blends[MOST_ATTACHMENTS];
    for (uint32_t i = 0; i < target->colors; i++) {
        blends[i] = over;
    }
    /* A sample passes until it has counted three fragments. */
    VkStencilOpState counting = {.passOp = VK_STENCIL_OP_INCREMENT_AND_CLAMP, .compareOp = VK_COMPARE_OP_GREATER,
                                 .compareMask = 255, .writeMask = 255, .reference = 3};
    VkPrimitiveTopology topology = of_patches ? VK_PRIMITIVE_TOPOLOGY_PATCH_LIST : VK_PRIMITIVE_TOPOLOGY_TRIANGLE_LIST;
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
            .topology = of_indices ? (VkPrimitiveTopology)a[TOPOLOGY] : topology},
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
            .depthCompareOp = VK_COMPARE_OP_LESS, .stencilTestEnable = of_indices && a[COUNTS_STENCIL],
            .front = counting, .back = counting},
        .pColorBlendState = &(VkPipelineColorBlendStateCreateInfo){
            TYPE(PIPELINE_COLOR_BLEND_STATE_CREATE_INFO), .attachmentCount = target->colors, .pAttachments = blends},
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

static void procedural(Step *step) {
    graphics_pipeline(step, OF_INDICES);
}

static void compute(Step *step) {
    VkComputePipelineCreateInfo info = {TYPE(COMPUTE_PIPELINE_CREATE_INFO), .layout = layout,
                                        .stage = shader_stage(VK_SHADER_STAGE_COMPUTE_BIT, object(step, 0))};
    step->made.pipeline.point = VK_PIPELINE_BIND_POINT_COMPUTE;
    MUST(vkCreateComputePipelines, client.device, VK_NULL_HANDLE, 1, &info, NULL, &step->made.pipeline.handle);
}

const Verb OBJECT_VERBS[] = {
    {"buffer", buffer}, {"data", data}, {"shader", shader},     {"image", image},     {"upload", upload},
    {"set", set},       {"pass", pass}, {"graphics", graphics}, {"compute", compute}, {"patches", patches},
    {"meshlets", meshlets}, {"procedural", procedural}, {"element", element}, {"features", features},
    {"triangles", triangles}, {"instances", instances}, {"tracer", tracer}, {0},
};
