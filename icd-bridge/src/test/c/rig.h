/* A device with all that one dispatch or one draw needs. The shaders of src/test/glsl are in the folder $SHADERS. */
#pragma once

#include <pthread.h>

#include "host.h"

enum { SIDE = 96, LANES = 64, PUSHED_BYTES = 16, MOST_SHADER_BYTES = 1 << 14 };

typedef struct {
    Client client;
    VkDescriptorSetLayout set_layout;
    VkPipelineLayout layout;
    VkDescriptorPool descriptors;
    VkDescriptorSet set;
    /* The storage buffer, which also receives the picture. */
    Buffer words;
    VkImage image;
    VkDeviceMemory image_memory;
    VkImageView view;
    VkRenderPass pass;
    VkFramebuffer framebuffer;
    VkPipelineCache cache;
} Rig;

static const VkRect2D whole_picture = {.extent = {SIDE, SIDE}};

static inline pthread_t start(void *(*run)(void *), void *argument) {
    pthread_t thread;
    EXPECT(pthread_create(&thread, NULL, run, argument) == 0);
    return thread;
}

/* A number in /proc/self/status. */
static inline long own_status(const char *format) {
    FILE *status = fopen("/proc/self/status", "r");
    long number = 0;
    for (char line[256]; fgets(line, sizeof line, status);) {
        sscanf(line, format, &number);
    }
    fclose(status);
    return number;
}

static inline void point_at(const Rig *rig, VkBuffer buffer) {
    VkWriteDescriptorSet write = {TYPE(WRITE_DESCRIPTOR_SET), .dstSet = rig->set, .descriptorCount = 1,
                                  .descriptorType = VK_DESCRIPTOR_TYPE_STORAGE_BUFFER,
                                  .pBufferInfo = &(VkDescriptorBufferInfo){buffer, 0, VK_WHOLE_SIZE}};
    vkUpdateDescriptorSets(rig->client.device, 1, &write, 0, NULL);
}

static inline void make_set(Rig *rig) {
    VkDevice device = rig->client.device;
    VkDescriptorSetLayoutBinding binding = {0, VK_DESCRIPTOR_TYPE_STORAGE_BUFFER, 1, VK_SHADER_STAGE_ALL, NULL};
    VkDescriptorSetLayoutCreateInfo set = {TYPE(DESCRIPTOR_SET_LAYOUT_CREATE_INFO), .bindingCount = 1,
                                           .pBindings = &binding};
    MUST(vkCreateDescriptorSetLayout, device, &set, NULL, &rig->set_layout);
    VkPipelineLayoutCreateInfo layout = {
        TYPE(PIPELINE_LAYOUT_CREATE_INFO), .setLayoutCount = 1, .pSetLayouts = &rig->set_layout,
        .pushConstantRangeCount = 1, .pPushConstantRanges = &(VkPushConstantRange){VK_SHADER_STAGE_ALL, 0, PUSHED_BYTES}};
    MUST(vkCreatePipelineLayout, device, &layout, NULL, &rig->layout);
    VkDescriptorPoolCreateInfo pool = {TYPE(DESCRIPTOR_POOL_CREATE_INFO), .maxSets = 1, .poolSizeCount = 1,
                                       .pPoolSizes = &(VkDescriptorPoolSize){binding.descriptorType, 1}};
    MUST(vkCreateDescriptorPool, device, &pool, NULL, &rig->descriptors);
    VkDescriptorSetAllocateInfo one = {TYPE(DESCRIPTOR_SET_ALLOCATE_INFO), .descriptorPool = rig->descriptors,
                                       .descriptorSetCount = 1, .pSetLayouts = &rig->set_layout};
    MUST(vkAllocateDescriptorSets, device, &one, &rig->set);
    point_at(rig, rig->words.handle);
}

static inline void make_target(Rig *rig) {
    VkDevice device = rig->client.device;
    VkImageCreateInfo image = {TYPE(IMAGE_CREATE_INFO), .imageType = VK_IMAGE_TYPE_2D, .format = VK_FORMAT_R32_UINT,
                               .extent = {SIDE, SIDE, 1}, .mipLevels = 1, .arrayLayers = 1, .samples = 1,
                               .usage = VK_IMAGE_USAGE_COLOR_ATTACHMENT_BIT | VK_IMAGE_USAGE_TRANSFER_SRC_BIT};
    MUST(vkCreateImage, device, &image, NULL, &rig->image);
    VkMemoryRequirements needs;
    vkGetImageMemoryRequirements(device, rig->image, &needs);
    rig->image_memory = allocate(&rig->client, &needs);
    MUST(vkBindImageMemory, device, rig->image, rig->image_memory, 0);
    VkImageViewCreateInfo view = {TYPE(IMAGE_VIEW_CREATE_INFO), .image = rig->image, .format = image.format,
                                  .viewType = VK_IMAGE_VIEW_TYPE_2D,
                                  .subresourceRange = {VK_IMAGE_ASPECT_COLOR_BIT, 0, 1, 0, 1}};
    MUST(vkCreateImageView, device, &view, NULL, &rig->view);
    VkAttachmentDescription attachment = {.format = image.format, .samples = 1, .finalLayout = VK_IMAGE_LAYOUT_GENERAL,
                                          .loadOp = VK_ATTACHMENT_LOAD_OP_DONT_CARE};
    VkSubpassDescription subpass = {.colorAttachmentCount = 1,
                                    .pColorAttachments = &(VkAttachmentReference){0, VK_IMAGE_LAYOUT_GENERAL}};
    VkRenderPassCreateInfo pass = {TYPE(RENDER_PASS_CREATE_INFO), .attachmentCount = 1, .pAttachments = &attachment,
                                   .subpassCount = 1, .pSubpasses = &subpass};
    MUST(vkCreateRenderPass, device, &pass, NULL, &rig->pass);
    VkFramebufferCreateInfo framebuffer = {TYPE(FRAMEBUFFER_CREATE_INFO), .renderPass = rig->pass, .layers = 1,
                                           .attachmentCount = 1, .pAttachments = &rig->view, .width = SIDE,
                                           .height = SIDE};
    MUST(vkCreateFramebuffer, device, &framebuffer, NULL, &rig->framebuffer);
}

static inline Rig furnish(Client client) {
    Rig rig = {.client = client};
    rig.words = make_buffer(&client, SIDE * SIDE * 4, VK_BUFFER_USAGE_STORAGE_BUFFER_BIT | VK_BUFFER_USAGE_TRANSFER_DST_BIT);
    make_set(&rig);
    make_target(&rig);
    return rig;
}

/* Leaves the client open. */
static inline void clear_away(const Rig *rig) {
    VkDevice device = rig->client.device;
    vkDestroyFramebuffer(device, rig->framebuffer, NULL);
    vkDestroyRenderPass(device, rig->pass, NULL);
    vkDestroyImageView(device, rig->view, NULL);
    vkDestroyImage(device, rig->image, NULL);
    vkFreeMemory(device, rig->image_memory, NULL);
    vkDestroyDescriptorPool(device, rig->descriptors, NULL);
    vkDestroyPipelineLayout(device, rig->layout, NULL);
    vkDestroyDescriptorSetLayout(device, rig->set_layout, NULL);
    free_buffer(&rig->client, rig->words);
}

static inline VkPipelineShaderStageCreateInfo load_stage(const Rig *rig, const char *name, VkShaderStageFlagBits stage) {
    uint32_t code[MOST_SHADER_BYTES / 4];
    char path[4096];
    snprintf(path, sizeof path, "%s/%s.spv", getenv("SHADERS"), name);
    FILE *file = fopen(path, "rb");
    EXPECT(file);
    VkShaderModuleCreateInfo module = {TYPE(SHADER_MODULE_CREATE_INFO), .codeSize = fread(code, 1, sizeof code, file),
                                       .pCode = code};
    fclose(file);
    VkPipelineShaderStageCreateInfo info = {TYPE(PIPELINE_SHADER_STAGE_CREATE_INFO), .stage = stage, .pName = "main"};
    MUST(vkCreateShaderModule, rig->client.device, &module, NULL, &info.module);
    return info;
}

#define SEEDED(seed) (&(VkSpecializationInfo){1, &(VkSpecializationMapEntry){0, 0, sizeof seed}, sizeof seed, &seed})

static inline VkPipeline compute_pipeline(const Rig *rig, const char *shader, uint32_t seed) {
    VkComputePipelineCreateInfo info = {TYPE(COMPUTE_PIPELINE_CREATE_INFO), .layout = rig->layout,
                                        .stage = load_stage(rig, shader, VK_SHADER_STAGE_COMPUTE_BIT)};
    info.stage.pSpecializationInfo = SEEDED(seed);
    VkPipeline pipeline;
    MUST(vkCreateComputePipelines, rig->client.device, rig->cache, 1, &info, NULL, &pipeline);
    vkDestroyShaderModule(rig->client.device, info.stage.module, NULL);
    return pipeline;
}

static inline VkPipeline graphics_pipeline(const Rig *rig, const char *fragment_shader, uint32_t seed) {
    VkPipelineShaderStageCreateInfo stages[] = {load_stage(rig, "cover.vert", VK_SHADER_STAGE_VERTEX_BIT),
                                                load_stage(rig, fragment_shader, VK_SHADER_STAGE_FRAGMENT_BIT)};
    stages[1].pSpecializationInfo = SEEDED(seed);
    VkGraphicsPipelineCreateInfo info = {
        TYPE(GRAPHICS_PIPELINE_CREATE_INFO),
        .stageCount = COUNT(stages),
        .pStages = stages,
        .pVertexInputState = &(VkPipelineVertexInputStateCreateInfo){TYPE(PIPELINE_VERTEX_INPUT_STATE_CREATE_INFO)},
        .pInputAssemblyState = &(VkPipelineInputAssemblyStateCreateInfo){
            TYPE(PIPELINE_INPUT_ASSEMBLY_STATE_CREATE_INFO), .topology = VK_PRIMITIVE_TOPOLOGY_TRIANGLE_LIST},
        .pViewportState = &(VkPipelineViewportStateCreateInfo){
            TYPE(PIPELINE_VIEWPORT_STATE_CREATE_INFO), .viewportCount = 1, .scissorCount = 1,
            .pViewports = &(VkViewport){0, 0, SIDE, SIDE, 0, 1}, .pScissors = &whole_picture},
        .pRasterizationState = &(VkPipelineRasterizationStateCreateInfo){
            TYPE(PIPELINE_RASTERIZATION_STATE_CREATE_INFO), .lineWidth = 1},
        .pMultisampleState = &(VkPipelineMultisampleStateCreateInfo){
            TYPE(PIPELINE_MULTISAMPLE_STATE_CREATE_INFO), .rasterizationSamples = 1},
        .pColorBlendState = &(VkPipelineColorBlendStateCreateInfo){
            TYPE(PIPELINE_COLOR_BLEND_STATE_CREATE_INFO), .attachmentCount = 1,
            .pAttachments = &(VkPipelineColorBlendAttachmentState){.colorWriteMask = 0xF}},
        .layout = rig->layout,
        .renderPass = rig->pass,
    };
    VkPipeline pipeline;
    MUST(vkCreateGraphicsPipelines, rig->client.device, rig->cache, 1, &info, NULL, &pipeline);
    for (size_t i = 0; i < COUNT(stages); i++) {
        vkDestroyShaderModule(rig->client.device, stages[i].module, NULL);
    }
    return pipeline;
}

static inline void record_dispatch(const Rig *rig, VkPipeline pipeline, const uint64_t pushed[2], uint32_t side) {
    VkCommandBuffer commands = begin_commands(&rig->client);
    vkCmdBindPipeline(commands, VK_PIPELINE_BIND_POINT_COMPUTE, pipeline);
    vkCmdBindDescriptorSets(commands, VK_PIPELINE_BIND_POINT_COMPUTE, rig->layout, 0, 1, &rig->set, 0, NULL);
    vkCmdPushConstants(commands, rig->layout, VK_SHADER_STAGE_ALL, 0, PUSHED_BYTES, pushed);
    vkCmdDispatch(commands, side, side, side);
}

static inline void draw_and_copy(const Rig *rig, VkCommandBuffer commands, VkPipeline pipeline, uint32_t frame) {
    VkRenderPassBeginInfo begin = {TYPE(RENDER_PASS_BEGIN_INFO), .renderPass = rig->pass,
                                   .framebuffer = rig->framebuffer, .renderArea = whole_picture};
    vkCmdBeginRenderPass(commands, &begin, VK_SUBPASS_CONTENTS_INLINE);
    vkCmdBindPipeline(commands, VK_PIPELINE_BIND_POINT_GRAPHICS, pipeline);
    vkCmdPushConstants(commands, rig->layout, VK_SHADER_STAGE_ALL, 0, sizeof frame, &frame);
    vkCmdDraw(commands, 3, 1, 0, 0);
    vkCmdEndRenderPass(commands);
    change_layout(commands, rig->image, VK_IMAGE_LAYOUT_GENERAL, VK_IMAGE_LAYOUT_GENERAL);
    VkBufferImageCopy all = {.imageSubresource = {VK_IMAGE_ASPECT_COLOR_BIT, 0, 0, 1}, .imageExtent = {SIDE, SIDE, 1}};
    vkCmdCopyImageToBuffer(commands, rig->image, VK_IMAGE_LAYOUT_GENERAL, rig->words.handle, 1, &all);
}

/* The device must have VK_EXT_external_memory_host. */
static inline Buffer import_pages(const Client *client, void *pointer, size_t bytes) {
    const VkExternalMemoryHandleTypeFlagBits type = VK_EXTERNAL_MEMORY_HANDLE_TYPE_HOST_ALLOCATION_BIT_EXT;
    Buffer buffer;
    VkBufferCreateInfo info = {
        TYPE(BUFFER_CREATE_INFO), .size = bytes,
        .pNext = &(VkExternalMemoryBufferCreateInfo){TYPE(EXTERNAL_MEMORY_BUFFER_CREATE_INFO), .handleTypes = type},
        .usage = VK_BUFFER_USAGE_TRANSFER_SRC_BIT | VK_BUFFER_USAGE_TRANSFER_DST_BIT | VK_BUFFER_USAGE_STORAGE_BUFFER_BIT};
    MUST(vkCreateBuffer, client->device, &info, NULL, &buffer.handle);
    VkImportMemoryHostPointerInfoEXT own = {TYPE(IMPORT_MEMORY_HOST_POINTER_INFO_EXT), .handleType = type, .pHostPointer = pointer};
    MUST(vkAllocateMemory, client->device, &(VkMemoryAllocateInfo){TYPE(MEMORY_ALLOCATE_INFO), &own, bytes, 0}, NULL, &buffer.memory);
    MUST(vkBindBufferMemory, client->device, buffer.handle, buffer.memory, 0);
    MUST(vkMapMemory, client->device, buffer.memory, 0, VK_WHOLE_SIZE, 0, &buffer.data);
    EXPECT(buffer.data == pointer);
    return buffer;
}

static inline void record_draw(const Rig *rig, VkPipeline pipeline, uint32_t frame) {
    draw_and_copy(rig, begin_commands(&rig->client), pipeline, frame);
}

/* Does not wait. */
static inline void submit(const Client *client) {
    MUST(vkEndCommandBuffer, client->commands);
    VkSubmitInfo submission = {TYPE(SUBMIT_INFO), .commandBufferCount = 1, .pCommandBuffers = &client->commands};
    MUST(vkQueueSubmit, client->queue, 1, &submission, client->fence);
}

/* What pattern.frag must have drawn. */
static inline void check_picture(const Rig *rig, uint32_t seed, uint32_t frame) {
    const uint32_t *pixels = rig->words.data;
    for (uint32_t i = 0; i < SIDE * SIDE; i++) {
        EXPECT(pixels[i] == seed + frame * (i % SIDE) + i / SIDE);
    }
}

/* With a pipeline of its own. */
static inline void draw_and_check(const Rig *rig, uint32_t seed) {
    VkPipeline pipeline = graphics_pipeline(rig, "pattern.frag", seed);
    record_draw(rig, pipeline, 3);
    run_commands(&rig->client, VK_NULL_HANDLE, VK_NULL_HANDLE);
    check_picture(rig, seed, 3);
    vkDestroyPipeline(rig->client.device, pipeline, NULL);
}

/* From the instance's creation to its end. */
static inline void draw_once(void) {
    Rig rig = furnish(open_client());
    draw_and_check(&rig, 1);
    clear_away(&rig);
    close_client(&rig.client);
}

/* Returns once endless.comp is in its loop, which it leaves when word 1 is set. */
static inline void start_spinning(const Rig *rig) {
    volatile uint32_t *words = rig->words.data;
    words[0] = words[1] = 0;
    record_dispatch(rig, compute_pipeline(rig, "endless.comp", 0), (uint64_t[]){20, 0}, 1);
    submit(&rig->client);
    while (!words[0]) {
        usleep(1000);
    }
}

static inline void stop_spinning(const Rig *rig) {
    ((volatile uint32_t *)rig->words.data)[1] = 1;
    wait_for_fence(&rig->client);
}
