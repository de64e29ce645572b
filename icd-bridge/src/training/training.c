/*
 * The run from which the JVM learns what to put in the AOT cache. It does once, on a small picture, what most programs
 * do: uploads, mipmaps, textured draws with depth, blending and multisampling, a dispatch and a read-back. It also
 * builds acceleration structures. It traces no ray, since C2 takes the traversal sooner if training has not met it.
 */
#include <stddef.h>
#include <string.h>

#include "structures.h"

enum { SIDE = 128, GRID = 12, SPRITES = 8, MOST_SHADER_BYTES = 1 << 16 };

#define COLOR VK_FORMAT_R8G8B8A8_UNORM
#define DEPTH VK_FORMAT_D32_SFLOAT
#define GENERAL VK_IMAGE_LAYOUT_GENERAL

typedef struct {
    VkImage handle;
    VkImageView view;
} Image;

static Client client;
static VkPipelineLayout layout;
static VkDescriptorSet set;
static Buffer data;

static const VkRect2D area = {.extent = {SIDE, SIDE}};
static const VkImageSubresourceLayers first_level = {VK_IMAGE_ASPECT_COLOR_BIT, 0, 0, 1};

static Image make_image(VkFormat format, uint32_t levels, VkSampleCountFlagBits samples, VkImageUsageFlags usage) {
    Image image;
    VkImageCreateInfo info = {
        TYPE(IMAGE_CREATE_INFO), .imageType = VK_IMAGE_TYPE_2D,
        .format = format,        .extent = {SIDE, SIDE, 1},
        .mipLevels = levels,     .arrayLayers = 1,
        .samples = samples,      .usage = usage | VK_IMAGE_USAGE_TRANSFER_SRC_BIT | VK_IMAGE_USAGE_TRANSFER_DST_BIT,
    };
    MUST(vkCreateImage, client.device, &info, NULL, &image.handle);
    VkMemoryRequirements needs;
    vkGetImageMemoryRequirements(client.device, image.handle, &needs);
    MUST(vkBindImageMemory, client.device, image.handle, allocate(&client, &needs), 0);
    VkImageAspectFlags aspect = format == DEPTH ? VK_IMAGE_ASPECT_DEPTH_BIT : VK_IMAGE_ASPECT_COLOR_BIT;
    VkImageViewCreateInfo view = {TYPE(IMAGE_VIEW_CREATE_INFO), .image = image.handle, .format = format,
                                  .viewType = VK_IMAGE_VIEW_TYPE_2D, .subresourceRange = {aspect, 0, levels, 0, 1}};
    MUST(vkCreateImageView, client.device, &view, NULL, &image.view);
    return image;
}

static VkImageView make_texture(void) {
    Image texture = make_image(VK_FORMAT_R8G8B8A8_SRGB, 2, VK_SAMPLE_COUNT_1_BIT, VK_IMAGE_USAGE_SAMPLED_BIT);
    VkCommandBuffer commands = begin_commands(&client);
    vkCmdFillBuffer(commands, data.handle, 0, VK_WHOLE_SIZE, 0xFF80C0FF);
    change_layout(commands, texture.handle, VK_IMAGE_LAYOUT_UNDEFINED, GENERAL);
    VkBufferImageCopy whole = {.imageSubresource = first_level, .imageExtent = {SIDE, SIDE, 1}};
    vkCmdCopyBufferToImage(commands, data.handle, texture.handle, GENERAL, 1, &whole);
    change_layout(commands, texture.handle, GENERAL, GENERAL);
    VkImageBlit halve = {first_level, {{0, 0, 0}, {SIDE, SIDE, 1}}, first_level, {{0, 0, 0}, {SIDE / 2, SIDE / 2, 1}}};
    halve.dstSubresource.mipLevel = 1;
    vkCmdBlitImage(commands, texture.handle, GENERAL, texture.handle, GENERAL, 1, &halve, VK_FILTER_LINEAR);
    change_layout(commands, texture.handle, GENERAL, GENERAL);
    run_commands(&client, VK_NULL_HANDLE, VK_NULL_HANDLE);
    return texture.view;
}

static void make_descriptors(void) {
    const VkDescriptorType types[] = {VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER, VK_DESCRIPTOR_TYPE_COMBINED_IMAGE_SAMPLER,
                                      VK_DESCRIPTOR_TYPE_STORAGE_BUFFER, VK_DESCRIPTOR_TYPE_STORAGE_IMAGE};
    VkDescriptorSetLayoutBinding bindings[COUNT(types)];
    VkDescriptorPoolSize sizes[COUNT(types)];
    for (uint32_t i = 0; i < COUNT(types); i++) {
        bindings[i] = (VkDescriptorSetLayoutBinding){i, types[i], 1, VK_SHADER_STAGE_ALL, NULL};
        sizes[i] = (VkDescriptorPoolSize){types[i], 1};
    }
    VkDescriptorSetLayout set_layout;
    VkDescriptorSetLayoutCreateInfo set_info = {TYPE(DESCRIPTOR_SET_LAYOUT_CREATE_INFO), .bindingCount = COUNT(types),
                                                .pBindings = bindings};
    MUST(vkCreateDescriptorSetLayout, client.device, &set_info, NULL, &set_layout);
    VkPipelineLayoutCreateInfo layout_info = {
        TYPE(PIPELINE_LAYOUT_CREATE_INFO), .setLayoutCount = 1, .pSetLayouts = &set_layout, .pushConstantRangeCount = 1,
        .pPushConstantRanges = &(VkPushConstantRange){VK_SHADER_STAGE_ALL, 0, sizeof(float)}};
    MUST(vkCreatePipelineLayout, client.device, &layout_info, NULL, &layout);
    VkDescriptorPoolCreateInfo pool = {TYPE(DESCRIPTOR_POOL_CREATE_INFO), .maxSets = 1, .poolSizeCount = COUNT(types),
                                       .pPoolSizes = sizes};
    VkDescriptorSetAllocateInfo one = {TYPE(DESCRIPTOR_SET_ALLOCATE_INFO), .descriptorSetCount = 1,
                                       .pSetLayouts = &set_layout};
    MUST(vkCreateDescriptorPool, client.device, &pool, NULL, &one.descriptorPool);
    MUST(vkAllocateDescriptorSets, client.device, &one, &set);

    VkDescriptorImageInfo sampled = {.imageView = make_texture(), .imageLayout = GENERAL};
    VkSamplerCreateInfo sampler = {TYPE(SAMPLER_CREATE_INFO), .magFilter = VK_FILTER_LINEAR, .maxLod = VK_LOD_CLAMP_NONE,
                                   .minFilter = VK_FILTER_LINEAR, .mipmapMode = VK_SAMPLER_MIPMAP_MODE_LINEAR};
    MUST(vkCreateSampler, client.device, &sampler, NULL, &sampled.sampler);
    Image storage = make_image(COLOR, 1, VK_SAMPLE_COUNT_1_BIT, VK_IMAGE_USAGE_STORAGE_BIT);
    VkDescriptorImageInfo stored = {.imageView = storage.view, .imageLayout = GENERAL};
    change_layout(begin_commands(&client), storage.handle, VK_IMAGE_LAYOUT_UNDEFINED, GENERAL);
    run_commands(&client, VK_NULL_HANDLE, VK_NULL_HANDLE);

    const float matrix[16] = {[0] = 1, [5] = 1, [10] = 1, [15] = 1};
    Buffer uniforms = make_buffer(&client, sizeof matrix, VK_BUFFER_USAGE_UNIFORM_BUFFER_BIT);
    memcpy(uniforms.data, matrix, sizeof matrix);
    for (uint32_t i = 0; i < COUNT(types); i++) {
        VkWriteDescriptorSet write = {
            TYPE(WRITE_DESCRIPTOR_SET),
            .dstSet = set,
            .dstBinding = i,
            .descriptorCount = 1,
            .descriptorType = types[i],
            .pImageInfo = types[i] == VK_DESCRIPTOR_TYPE_STORAGE_IMAGE ? &stored : &sampled,
            .pBufferInfo = &(VkDescriptorBufferInfo){i == 0 ? uniforms.handle : data.handle, 0, VK_WHOLE_SIZE},
        };
        vkUpdateDescriptorSets(client.device, 1, &write, 0, NULL);
    }
}

static VkPipelineShaderStageCreateInfo load_stage(const char *path, VkShaderStageFlagBits stage, const int32_t *lights) {
    static uint32_t code[MOST_SHADER_BYTES / 4];
    static const VkSpecializationMapEntry entry = {0, 0, sizeof(int32_t)};
    static VkSpecializationInfo constants;
    constants = (VkSpecializationInfo){1, &entry, sizeof *lights, lights};
    FILE *file = fopen(path, "rb");
    if (!file) {
        perror(path);
        exit(EXIT_FAILURE);
    }
    VkShaderModuleCreateInfo module = {TYPE(SHADER_MODULE_CREATE_INFO), .codeSize = fread(code, 1, sizeof code, file),
                                       .pCode = code};
    fclose(file);
    VkPipelineShaderStageCreateInfo info = {TYPE(PIPELINE_SHADER_STAGE_CREATE_INFO), .stage = stage, .pName = "main",
                                            .pSpecializationInfo = &constants};
    MUST(vkCreateShaderModule, client.device, &module, NULL, &info.module);
    return info;
}

/* Colour, depth and, with several samples, the resolved colour. */
static VkRenderPass make_pass(VkSampleCountFlagBits samples, uint32_t count) {
    VkAttachmentDescription attachments[] = {
        {.format = COLOR, .samples = samples, .loadOp = VK_ATTACHMENT_LOAD_OP_CLEAR, .finalLayout = GENERAL},
        {.format = DEPTH, .samples = samples, .loadOp = VK_ATTACHMENT_LOAD_OP_CLEAR, .finalLayout = GENERAL,
         .stencilLoadOp = VK_ATTACHMENT_LOAD_OP_DONT_CARE},
        {.format = COLOR, .samples = 1, .loadOp = VK_ATTACHMENT_LOAD_OP_DONT_CARE, .finalLayout = GENERAL},
    };
    VkAttachmentReference uses[] = {{0, GENERAL}, {1, GENERAL}, {2, GENERAL}};
    VkSubpassDescription subpass = {.colorAttachmentCount = 1, .pColorAttachments = &uses[0],
                                    .pDepthStencilAttachment = &uses[1], .pResolveAttachments = count > 2 ? &uses[2] : NULL};
    VkRenderPassCreateInfo info = {TYPE(RENDER_PASS_CREATE_INFO), .attachmentCount = count, .pAttachments = attachments,
                                   .subpassCount = 1, .pSubpasses = &subpass};
    VkRenderPass pass;
    MUST(vkCreateRenderPass, client.device, &info, NULL, &pass);
    return pass;
}

static VkPipeline make_pipeline(VkRenderPass pass, VkSampleCountFlagBits samples, VkBool32 blends, int32_t lights) {
    VkPipelineShaderStageCreateInfo stages[] = {load_stage("training.vert.spv", VK_SHADER_STAGE_VERTEX_BIT, &lights),
                                                load_stage("training.frag.spv", VK_SHADER_STAGE_FRAGMENT_BIT, &lights)};
    VkPipelineVertexInputStateCreateInfo input = {
        TYPE(PIPELINE_VERTEX_INPUT_STATE_CREATE_INFO),
        .vertexBindingDescriptionCount = 1,
        .pVertexBindingDescriptions = &(VkVertexInputBindingDescription){.stride = 3 * sizeof(float)},
        .vertexAttributeDescriptionCount = 1,
        .pVertexAttributeDescriptions = &(VkVertexInputAttributeDescription){.format = VK_FORMAT_R32G32B32_SFLOAT},
    };
    VkPipelineColorBlendAttachmentState blend = {blends, .srcColorBlendFactor = VK_BLEND_FACTOR_SRC_ALPHA,
                                                 .dstColorBlendFactor = VK_BLEND_FACTOR_ONE_MINUS_SRC_ALPHA,
                                                 .srcAlphaBlendFactor = VK_BLEND_FACTOR_ONE, .colorWriteMask = 0xF};
    VkGraphicsPipelineCreateInfo info = {
        TYPE(GRAPHICS_PIPELINE_CREATE_INFO),
        .stageCount = COUNT(stages),
        .pStages = stages,
        .pVertexInputState = &input,
        .pInputAssemblyState = &(VkPipelineInputAssemblyStateCreateInfo){
            TYPE(PIPELINE_INPUT_ASSEMBLY_STATE_CREATE_INFO), .topology = VK_PRIMITIVE_TOPOLOGY_TRIANGLE_LIST},
        .pViewportState = &(VkPipelineViewportStateCreateInfo){
            TYPE(PIPELINE_VIEWPORT_STATE_CREATE_INFO), .viewportCount = 1, .scissorCount = 1, .pScissors = &area},
        .pRasterizationState = &(VkPipelineRasterizationStateCreateInfo){
            TYPE(PIPELINE_RASTERIZATION_STATE_CREATE_INFO), .lineWidth = 1},
        .pMultisampleState = &(VkPipelineMultisampleStateCreateInfo){
            TYPE(PIPELINE_MULTISAMPLE_STATE_CREATE_INFO), .rasterizationSamples = samples},
        .pDepthStencilState = &(VkPipelineDepthStencilStateCreateInfo){
            TYPE(PIPELINE_DEPTH_STENCIL_STATE_CREATE_INFO), .depthTestEnable = !blends, .depthWriteEnable = !blends,
            .depthCompareOp = VK_COMPARE_OP_LESS},
        .pColorBlendState = &(VkPipelineColorBlendStateCreateInfo){
            TYPE(PIPELINE_COLOR_BLEND_STATE_CREATE_INFO), .attachmentCount = 1, .pAttachments = &blend},
        .pDynamicState = &(VkPipelineDynamicStateCreateInfo){
            TYPE(PIPELINE_DYNAMIC_STATE_CREATE_INFO), .dynamicStateCount = 1,
            .pDynamicStates = &(VkDynamicState){VK_DYNAMIC_STATE_VIEWPORT}},
        .layout = layout,
        .renderPass = pass,
    };
    VkPipeline pipeline;
    MUST(vkCreateGraphicsPipelines, client.device, VK_NULL_HANDLE, 1, &info, NULL, &pipeline);
    return pipeline;
}

static void bind(VkCommandBuffer commands, VkPipelineBindPoint point, VkPipeline pipeline) {
    vkCmdBindPipeline(commands, point, pipeline);
    vkCmdBindDescriptorSets(commands, point, layout, 0, 1, &set, 0, NULL);
    vkCmdPushConstants(commands, layout, VK_SHADER_STAGE_ALL, 0, sizeof(float), &(float){0.75f});
}

typedef struct {
    float corners[4 + GRID * GRID][3];
    uint16_t indices[6 * GRID * GRID];
} Mesh;

/* Two large triangles, of which the second crosses the near plane, and then a grid that goes from tiny to small. */
static void write_mesh(Mesh *mesh) {
    *mesh = (Mesh){{{-0.9f, -0.9f, 0.5f}, {0.9f, -0.8f, 0.5f}, {0, 0.9f, 0.4f}, {1.5f, 1, -0.5f}}, {0, 1, 2, 2, 1, 3}};
    uint16_t *next = mesh->indices + 6;
    for (int i = 0; i < GRID * GRID; i++) {
        float x = (float)(i % GRID) / GRID;
        float y = (float)(i / GRID) / GRID;
        memcpy(mesh->corners[4 + i], (float[]){x * x - 0.5f, y * y + x / 9 - 0.5f, 0.3f + x / 3}, sizeof *mesh->corners);
        if (i % GRID > 0 && i / GRID > 0) {
            const int cell[] = {-GRID - 1, -GRID, -1, -GRID, 0, -1};
            for (size_t j = 0; j < COUNT(cell); j++) {
                *next++ = (uint16_t)(4 + i + cell[j]);
            }
        }
    }
}

/* Without lights the fragment shader discards nothing, and depth is tested early. */
static void draw(VkSampleCountFlagBits samples, int32_t lights) {
    Buffer geometry = make_buffer(&client, sizeof(Mesh), VK_BUFFER_USAGE_VERTEX_BUFFER_BIT | VK_BUFFER_USAGE_INDEX_BUFFER_BIT);
    write_mesh(geometry.data);

    Image images[] = {make_image(COLOR, 1, samples, VK_IMAGE_USAGE_COLOR_ATTACHMENT_BIT),
                      make_image(DEPTH, 1, samples, VK_IMAGE_USAGE_DEPTH_STENCIL_ATTACHMENT_BIT),
                      make_image(COLOR, 1, VK_SAMPLE_COUNT_1_BIT, VK_IMAGE_USAGE_COLOR_ATTACHMENT_BIT)};
    uint32_t count = samples > 1 ? 3 : 2;
    VkClearValue clears[] = {{.color = {{0, 0, 0.5f, 1}}}, {.depthStencil = {1, 0}}};
    VkRenderPassBeginInfo begin = {TYPE(RENDER_PASS_BEGIN_INFO), .renderPass = make_pass(samples, count),
                                   .renderArea = area, .clearValueCount = COUNT(clears), .pClearValues = clears};
    VkFramebufferCreateInfo framebuffer = {
        TYPE(FRAMEBUFFER_CREATE_INFO), .renderPass = begin.renderPass, .attachmentCount = count, .layers = 1,
        .pAttachments = (VkImageView[]){images[0].view, images[1].view, images[2].view}, .width = SIDE, .height = SIDE};
    MUST(vkCreateFramebuffer, client.device, &framebuffer, NULL, &begin.framebuffer);

    VkCommandBuffer commands = begin_commands(&client);
    vkCmdBeginRenderPass(commands, &begin, VK_SUBPASS_CONTENTS_INLINE);
    vkCmdSetViewport(commands, 0, 1, &(VkViewport){0, 0, SIDE, SIDE, 0, 1});
    vkCmdBindVertexBuffers(commands, 0, 1, &geometry.handle, &(VkDeviceSize){0});
    vkCmdBindIndexBuffer(commands, geometry.handle, offsetof(Mesh, indices), VK_INDEX_TYPE_UINT16);
    bind(commands, VK_PIPELINE_BIND_POINT_GRAPHICS, make_pipeline(begin.renderPass, samples, VK_FALSE, lights));
    vkCmdDrawIndexed(commands, 6 + 6 * (GRID - 1) * (GRID - 1), 1, 0, 0, 0);
    bind(commands, VK_PIPELINE_BIND_POINT_GRAPHICS, make_pipeline(begin.renderPass, samples, VK_TRUE, lights));
    vkCmdDraw(commands, 3, 2, 0, 0);
    for (uint32_t i = 0; i < SPRITES; i++) {
        vkCmdPushConstants(commands, layout, VK_SHADER_STAGE_ALL, 0, sizeof(float), &(float){0.5f});
        vkCmdDrawIndexed(commands, 6, 1, 6 * ((GRID - 1) * (GRID - 1) - i), 0, 0);
    }
    vkCmdEndRenderPass(commands);
    VkImage picture = images[samples > 1 ? 2 : 0].handle;
    change_layout(commands, picture, GENERAL, GENERAL);
    VkBufferImageCopy whole = {.imageSubresource = first_level, .imageExtent = {SIDE, SIDE, 1}};
    vkCmdCopyImageToBuffer(commands, picture, GENERAL, data.handle, 1, &whole);
    run_commands(&client, VK_NULL_HANDLE, VK_NULL_HANDLE);
    vkDestroyFramebuffer(client.device, begin.framebuffer, NULL);
    free_buffer(&client, geometry);
}

static void dispatch(void) {
    VkComputePipelineCreateInfo info = {TYPE(COMPUTE_PIPELINE_CREATE_INFO), .layout = layout,
                                        .stage = load_stage("training.comp.spv", VK_SHADER_STAGE_COMPUTE_BIT, &(int32_t){0})};
    VkPipeline pipeline;
    MUST(vkCreateComputePipelines, client.device, VK_NULL_HANDLE, 1, &info, NULL, &pipeline);
    bind(begin_commands(&client), VK_PIPELINE_BIND_POINT_COMPUTE, pipeline);
    vkCmdDispatch(client.commands, SIDE / 8, SIDE / 8, 1);
    run_commands(&client, VK_NULL_HANDLE, VK_NULL_HANDLE);
    vkDestroyPipeline(client.device, pipeline, NULL);
}

static void build_structures(void) {
    enum { TRIANGLES = 64, STRIDE = 3 * sizeof(float) };
    Buffer vertices = make_buffer(&client, 3 * TRIANGLES * STRIDE, BUILD_INPUT);
    for (int i = 0; i < 9 * TRIANGLES; i++) {
        ((float *)vertices.data)[i] = i * i % 97;
    }
    Structure bottom = make_structure(&client, triangle_geometry(address_of(&client, vertices), STRIDE, 3 * TRIANGLES, 0), TRIANGLES);
    Buffer instance = make_buffer(&client, sizeof(VkAccelerationStructureInstanceKHR), BUILD_INPUT);
    *(VkAccelerationStructureInstanceKHR *)instance.data = (VkAccelerationStructureInstanceKHR){
        {{{1, 0, 0, 0}, {0, 1, 0, 0}, {0, 0, 1, 0}}}, .mask = 255, .accelerationStructureReference = bottom.address};
    Structure both[] = {bottom, make_structure(&client, instance_geometry(address_of(&client, instance)), 1)};
    for (size_t i = 0; i < COUNT(both); i++) {
        begin_commands(&client);
        build_structure(&client, &both[i]);
        run_commands(&client, VK_NULL_HANDLE, VK_NULL_HANDLE);
    }
}

int main(void) {
    const char *extensions[] = {RAY_QUERY_EXTENSIONS};
    client = open_instance_for(VK_API_VERSION_1_2, 0, NULL);
    open_device_with(&client, COUNT(extensions), extensions, NULL);
    data = make_buffer(&client, SIDE * SIDE * 4,
                       VK_BUFFER_USAGE_TRANSFER_SRC_BIT | VK_BUFFER_USAGE_TRANSFER_DST_BIT |
                           VK_BUFFER_USAGE_STORAGE_BUFFER_BIT);
    make_descriptors();
    for (int32_t lights = 0; lights <= 3; lights += 3) {
        draw(VK_SAMPLE_COUNT_1_BIT, lights);
        draw(VK_SAMPLE_COUNT_4_BIT, lights);
    }
    dispatch();
    build_structures();
    close_client(&client);
}
