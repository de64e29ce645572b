/* A device with named buffers and images, and short ways to record commands on them. */
#pragma once

#include "rig.h"

#define COMMAND(name) ((PFN_##name)vkGetInstanceProcAddr(rig.client.instance, #name))
#define STAGE(name) VK_PIPELINE_STAGE_##name##_BIT
#define ACCESS(name) VK_ACCESS_##name##_BIT
#define GENERAL VK_IMAGE_LAYOUT_GENERAL
#define UNDEFINED VK_IMAGE_LAYOUT_UNDEFINED
#define RGBA8 VK_FORMAT_R8G8B8A8_UNORM
#define RGBA16F VK_FORMAT_R16G16B16A16_SFLOAT

enum { BYTES = 1 << 16, EDGE = 16 };

/* The jobs of mistakes.comp, mistakes.vert and mistakes.frag. */
enum { WRITE_A, READ_A, READ_UNIFORM, READ_ADDRESS, SAMPLE, INCREMENT, ATOMIC, STORE_ONE, SHIFT, IMAGE_STORE, PEEK, VECTOR, EXP, LAST, CORNERS };
enum { COVER, WEIGHT, VARYING };
enum { WHITE, TEXTURE, INPUT, BRIGHT, TONE_MAP, SINE, DEPTH, LEFT_PART, GLASS };

typedef struct {
    VkImage image;
    VkImageView view;
    VkDeviceMemory memory;
    VkFormat format;
} Picture;

static Rig rig;
static Buffer a, b;
static Picture first, second, hdr, depth;
static VkSampler sampler;
static VkQueue other_queue;
static VkCommandBuffer commands;
static const char *label;

static const VkRect2D area = {.extent = {EDGE, EDGE}};

static void name(VkObjectType type, void *handle, const char *text) {
    VkDebugUtilsObjectNameInfoEXT info = {TYPE(DEBUG_UTILS_OBJECT_NAME_INFO_EXT), NULL, type, (uint64_t)handle, text};
    COMMAND(vkSetDebugUtilsObjectNameEXT)(rig.client.device, &info);
}

/* The buffer is mapped, and untouched. */
static Buffer named_buffer(const char *text) {
    Buffer buffer = make_buffer(&rig.client, BYTES, 0x1FF | VK_BUFFER_USAGE_SHADER_DEVICE_ADDRESS_BIT);
    name(VK_OBJECT_TYPE_BUFFER, buffer.handle, text);
    return buffer;
}

/* Without memory, the picture gets its own. */
static Picture named_picture(const char *text, VkFormat format, VkDeviceMemory memory) {
    VkDevice device = rig.client.device;
    bool is_depth = format == VK_FORMAT_D32_SFLOAT;
    Picture picture = {.format = format, .memory = memory};
    VkImageCreateInfo image = {TYPE(IMAGE_CREATE_INFO), .imageType = VK_IMAGE_TYPE_2D, .format = format, .mipLevels = 1,
                               .extent = {EDGE, EDGE, 1}, .arrayLayers = 1, .samples = 1, .usage = is_depth ? 0x23 : 0x9F};
    MUST(vkCreateImage, device, &image, NULL, &picture.image);
    VkMemoryRequirements needs;
    vkGetImageMemoryRequirements(device, picture.image, &needs);
    picture.memory = memory ? memory : allocate(&rig.client, &needs);
    MUST(vkBindImageMemory, device, picture.image, picture.memory, 0);
    VkImageViewCreateInfo view = {TYPE(IMAGE_VIEW_CREATE_INFO), .image = picture.image, .format = format,
                                  .viewType = VK_IMAGE_VIEW_TYPE_2D, .subresourceRange = {is_depth ? 2 : 1, 0, 1, 0, 1}};
    MUST(vkCreateImageView, device, &view, NULL, &picture.view);
    name(VK_OBJECT_TYPE_IMAGE, picture.image, text);
    return picture;
}

static const VkDescriptorType binding_types[] = {
    VK_DESCRIPTOR_TYPE_STORAGE_BUFFER,         VK_DESCRIPTOR_TYPE_STORAGE_BUFFER, VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER,
    VK_DESCRIPTOR_TYPE_COMBINED_IMAGE_SAMPLER, VK_DESCRIPTOR_TYPE_STORAGE_IMAGE,  VK_DESCRIPTOR_TYPE_INPUT_ATTACHMENT};

static void bind(uint32_t binding, VkBuffer buffer, VkImageView view) {
    VkWriteDescriptorSet write = {TYPE(WRITE_DESCRIPTOR_SET), .dstSet = rig.set, .dstBinding = binding, .descriptorCount = 1,
                                  .descriptorType = binding_types[binding],
                                  .pImageInfo = &(VkDescriptorImageInfo){sampler, view, GENERAL},
                                  .pBufferInfo = &(VkDescriptorBufferInfo){buffer, 0, VK_WHOLE_SIZE}};
    vkUpdateDescriptorSets(rig.client.device, 1, &write, 0, NULL);
}

static void make_descriptors(void) {
    VkDevice device = rig.client.device;
    VkDescriptorSetLayoutBinding bindings[COUNT(binding_types)];
    VkDescriptorPoolSize sizes[COUNT(binding_types)];
    for (uint32_t i = 0; i < COUNT(bindings); i++) {
        bindings[i] = (VkDescriptorSetLayoutBinding){i, binding_types[i], 1, VK_SHADER_STAGE_ALL, NULL};
        sizes[i] = (VkDescriptorPoolSize){binding_types[i], 1};
    }
    VkDescriptorSetLayoutCreateInfo set = {TYPE(DESCRIPTOR_SET_LAYOUT_CREATE_INFO), .bindingCount = COUNT(bindings), .pBindings = bindings};
    MUST(vkCreateDescriptorSetLayout, device, &set, NULL, &rig.set_layout);
    VkPipelineLayoutCreateInfo layout = {
        TYPE(PIPELINE_LAYOUT_CREATE_INFO), .setLayoutCount = 1, .pSetLayouts = &rig.set_layout,
        .pushConstantRangeCount = 1, .pPushConstantRanges = &(VkPushConstantRange){VK_SHADER_STAGE_ALL, 0, PUSHED_BYTES}};
    MUST(vkCreatePipelineLayout, device, &layout, NULL, &rig.layout);
    VkDescriptorPoolCreateInfo pool = {TYPE(DESCRIPTOR_POOL_CREATE_INFO), .maxSets = 1, .poolSizeCount = COUNT(sizes), .pPoolSizes = sizes};
    MUST(vkCreateDescriptorPool, device, &pool, NULL, &rig.descriptors);
    VkDescriptorSetAllocateInfo one = {TYPE(DESCRIPTOR_SET_ALLOCATE_INFO), .descriptorPool = rig.descriptors,
                                       .descriptorSetCount = 1, .pSetLayouts = &rig.set_layout};
    MUST(vkAllocateDescriptorSets, device, &one, &rig.set);
    VkSamplerCreateInfo linear = {TYPE(SAMPLER_CREATE_INFO), .magFilter = VK_FILTER_LINEAR, .minFilter = VK_FILTER_LINEAR};
    MUST(vkCreateSampler, device, &linear, NULL, &sampler);
    VkBuffer buffers[] = {a.handle, b.handle, a.handle, NULL, NULL, NULL};
    VkImageView views[] = {NULL, NULL, NULL, first.view, second.view, first.view};
    for (uint32_t i = 0; i < COUNT(bindings); i++) {
        bind(i, buffers[i], views[i]);
    }
}

static void begin(void) {
    VkCommandBufferAllocateInfo one = {TYPE(COMMAND_BUFFER_ALLOCATE_INFO), .commandPool = rig.client.pool, .commandBufferCount = 1};
    MUST(vkAllocateCommandBuffers, rig.client.device, &one, &commands);
    MUST(vkBeginCommandBuffer, commands, &(VkCommandBufferBeginInfo){TYPE(COMMAND_BUFFER_BEGIN_INFO)});
    COMMAND(vkCmdInsertDebugUtilsLabelEXT)(commands, &(VkDebugUtilsLabelEXT){TYPE(DEBUG_UTILS_LABEL_EXT), .pLabelName = label});
}

/* Submits the commands without waiting, and begins further ones. The semaphores and the fence may be null. */
static void send(VkQueue queue, VkSemaphore wait, VkPipelineStageFlags stages, VkSemaphore signal, VkFence fence) {
    MUST(vkEndCommandBuffer, commands);
    VkSubmitInfo info = {TYPE(SUBMIT_INFO), NULL, wait != NULL, &wait, &stages, 1, &commands, signal != NULL, &signal};
    MUST(vkQueueSubmit, queue, 1, &info, fence);
    begin();
}

static void finish(void) {
    send(rig.client.queue, NULL, 0, NULL, NULL);
    MUST(vkDeviceWaitIdle, rig.client.device);
}

static void transition(Picture picture, VkImageLayout from, VkPipelineStageFlags after) {
    VkImageMemoryBarrier barrier = {
        TYPE(IMAGE_MEMORY_BARRIER), .srcAccessMask = ACCESS(MEMORY_WRITE), .dstAccessMask = ACCESS(MEMORY_READ) | ACCESS(MEMORY_WRITE),
        .oldLayout = from, .newLayout = GENERAL, .image = picture.image,
        .subresourceRange = {picture.format == VK_FORMAT_D32_SFLOAT ? 2 : 1, 0, 1, 0, VK_REMAINING_ARRAY_LAYERS}};
    vkCmdPipelineBarrier(commands, after, STAGE(ALL_COMMANDS), 0, 0, NULL, 0, NULL, 1, &barrier);
}

/* Each case has a device of its own, since a device reports each fault once. */
static void open_case(const char *text) {
    label = text;
    VkPhysicalDeviceVulkan13Features thirteen = {TYPE(PHYSICAL_DEVICE_VULKAN_1_3_FEATURES), .dynamicRendering = true, .synchronization2 = true};
    VkPhysicalDeviceVulkan12Features twelve = {TYPE(PHYSICAL_DEVICE_VULKAN_1_2_FEATURES), &thirteen, .bufferDeviceAddress = true};
    VkDeviceQueueCreateInfo queues = {TYPE(DEVICE_QUEUE_CREATE_INFO), .queueCount = 2, .pQueuePriorities = (float[]){1, 1}};
    VkDeviceCreateInfo info = {TYPE(DEVICE_CREATE_INFO), &twelve, .queueCreateInfoCount = 1, .pQueueCreateInfos = &queues,
                               .pEnabledFeatures = &(VkPhysicalDeviceFeatures){.fragmentStoresAndAtomics = true}};
    Client *client = &rig.client;
    MUST(vkCreateDevice, client->physical, &info, NULL, &client->device);
    vkGetDeviceQueue(client->device, 0, 0, &client->queue);
    vkGetDeviceQueue(client->device, 0, 1, &other_queue);
    MUST(vkCreateCommandPool, client->device, &(VkCommandPoolCreateInfo){TYPE(COMMAND_POOL_CREATE_INFO)}, NULL, &client->pool);
    MUST(vkCreateFence, client->device, &(VkFenceCreateInfo){TYPE(FENCE_CREATE_INFO)}, NULL, &client->fence);
    a = named_buffer("a");
    b = named_buffer("b");
    first = named_picture("first", RGBA8, NULL);
    second = named_picture("second", RGBA8, NULL);
    hdr = named_picture("hdr", RGBA16F, NULL);
    depth = named_picture("depth", VK_FORMAT_D32_SFLOAT, NULL);
    make_descriptors();
    begin();
    const Picture all[] = {first, second, hdr, depth};
    for (size_t i = 0; i < COUNT(all); i++) {
        transition(all[i], UNDEFINED, STAGE(TOP_OF_PIPE));
    }
    finish();
}

static void close_case(void) {
    finish();
    free_buffer(&rig.client, a);
    free_buffer(&rig.client, b);
    vkDestroyDevice(rig.client.device, NULL);
}

static void barrier(VkPipelineStageFlags source, VkAccessFlags written, VkPipelineStageFlags target, VkAccessFlags wanted) {
    vkCmdPipelineBarrier(commands, source, target, 0, 1, &(VkMemoryBarrier){TYPE(MEMORY_BARRIER), NULL, written, wanted}, 0, NULL, 0, NULL);
}

static void full_barrier(void) {
    barrier(STAGE(ALL_COMMANDS), ACCESS(MEMORY_WRITE), STAGE(ALL_COMMANDS), ACCESS(MEMORY_READ) | ACCESS(MEMORY_WRITE));
}

static void fill(Buffer buffer, uint32_t word) {
    vkCmdFillBuffer(commands, buffer.handle, 0, BYTES, word);
}

static void use(VkPipelineBindPoint point, VkPipeline pipeline, const char *text, uint32_t number) {
    name(VK_OBJECT_TYPE_PIPELINE, pipeline, text);
    VkBufferDeviceAddressInfo info = {TYPE(BUFFER_DEVICE_ADDRESS_INFO), .buffer = a.handle};
    uint64_t pushed[] = {vkGetBufferDeviceAddress(rig.client.device, &info), number};
    vkCmdBindPipeline(commands, point, pipeline);
    vkCmdBindDescriptorSets(commands, point, rig.layout, 0, 1, &rig.set, 0, NULL);
    vkCmdPushConstants(commands, rig.layout, VK_SHADER_STAGE_ALL, 0, sizeof pushed, pushed);
}

static void dispatch(uint32_t job, uint32_t number, uint32_t groups) {
    use(VK_PIPELINE_BIND_POINT_COMPUTE, compute_pipeline(&rig, "mistakes.comp", job), "jobs", number);
    vkCmdDispatch(commands, groups, 1, 1);
}

/* All zero draws white over the whole of the picture 'first', after a clear. */
typedef struct {
    const Picture *target;
    const char *vertex_shader, *fragment_shader;
    uint32_t vertex_job, fragment_job, number;
    bool unloaded, unstored, has_depth, blends, indexed, indirect;
    VkRenderPass pass;
    uint32_t subpass;
} Draw;

static void draw_inside(Draw how) {
    VkPipelineShaderStageCreateInfo stages[] = {
        load_stage(&rig, how.vertex_shader ? how.vertex_shader : "mistakes.vert", VK_SHADER_STAGE_VERTEX_BIT),
        load_stage(&rig, how.fragment_shader ? how.fragment_shader : "mistakes.frag", VK_SHADER_STAGE_FRAGMENT_BIT)};
    stages[0].pSpecializationInfo = SEEDED(how.vertex_job);
    stages[1].pSpecializationInfo = SEEDED(how.fragment_job);
    VkGraphicsPipelineCreateInfo info = {
        TYPE(GRAPHICS_PIPELINE_CREATE_INFO),
        .pNext = &(VkPipelineRenderingCreateInfo){TYPE(PIPELINE_RENDERING_CREATE_INFO), .colorAttachmentCount = 1,
                                                  .pColorAttachmentFormats = how.target ? &how.target->format : &first.format,
                                                  .depthAttachmentFormat = how.has_depth ? depth.format : 0},
        .stageCount = COUNT(stages),
        .pStages = stages,
        .pVertexInputState = &(VkPipelineVertexInputStateCreateInfo){
            TYPE(PIPELINE_VERTEX_INPUT_STATE_CREATE_INFO), NULL, 0, 1, &(VkVertexInputBindingDescription){.stride = 16}, 1,
            &(VkVertexInputAttributeDescription){.format = VK_FORMAT_R32G32B32A32_SFLOAT}},
        .pInputAssemblyState = &(VkPipelineInputAssemblyStateCreateInfo){
            TYPE(PIPELINE_INPUT_ASSEMBLY_STATE_CREATE_INFO), .topology = VK_PRIMITIVE_TOPOLOGY_TRIANGLE_LIST},
        .pViewportState = &(VkPipelineViewportStateCreateInfo){
            TYPE(PIPELINE_VIEWPORT_STATE_CREATE_INFO), NULL, 0, 1, &(VkViewport){0, 0, EDGE, EDGE, 0, 1}, 1, &area},
        .pRasterizationState = &(VkPipelineRasterizationStateCreateInfo){TYPE(PIPELINE_RASTERIZATION_STATE_CREATE_INFO), .lineWidth = 1},
        .pMultisampleState = &(VkPipelineMultisampleStateCreateInfo){TYPE(PIPELINE_MULTISAMPLE_STATE_CREATE_INFO), .rasterizationSamples = 1},
        .pDepthStencilState = &(VkPipelineDepthStencilStateCreateInfo){
            TYPE(PIPELINE_DEPTH_STENCIL_STATE_CREATE_INFO), .depthTestEnable = how.has_depth, .depthWriteEnable = true,
            .depthCompareOp = VK_COMPARE_OP_GREATER},
        .pColorBlendState = &(VkPipelineColorBlendStateCreateInfo){
            TYPE(PIPELINE_COLOR_BLEND_STATE_CREATE_INFO), .attachmentCount = 1,
            .pAttachments = &(VkPipelineColorBlendAttachmentState){how.blends, VK_BLEND_FACTOR_SRC_ALPHA,
                                                                   VK_BLEND_FACTOR_ONE_MINUS_SRC_ALPHA, .colorWriteMask = 0xF}},
        .layout = rig.layout,
        .renderPass = how.pass,
        .subpass = how.subpass,
    };
    VkPipeline pipeline;
    MUST(vkCreateGraphicsPipelines, rig.client.device, NULL, 1, &info, NULL, &pipeline);
    use(VK_PIPELINE_BIND_POINT_GRAPHICS, pipeline, "paint", how.number);
    vkCmdBindVertexBuffers(commands, 0, 1, &a.handle, &(VkDeviceSize){0});
    vkCmdBindIndexBuffer(commands, a.handle, 0, VK_INDEX_TYPE_UINT32);
    if (how.indirect) {
        vkCmdDrawIndirect(commands, a.handle, 0, 1, 0);
    } else if (how.indexed) {
        vkCmdDrawIndexed(commands, 3, 1, 0, 0, 0);
    } else {
        vkCmdDraw(commands, 3, 1, 0, 0);
    }
}

static void begin_rendering(Draw how) {
    VkRenderingAttachmentInfo color = {
        TYPE(RENDERING_ATTACHMENT_INFO), .imageView = how.target ? how.target->view : first.view, .imageLayout = GENERAL,
        .loadOp = how.unloaded ? VK_ATTACHMENT_LOAD_OP_DONT_CARE : VK_ATTACHMENT_LOAD_OP_CLEAR,
        .storeOp = how.unstored ? VK_ATTACHMENT_STORE_OP_DONT_CARE : VK_ATTACHMENT_STORE_OP_STORE};
    VkRenderingAttachmentInfo depths = {TYPE(RENDERING_ATTACHMENT_INFO), .imageView = how.has_depth ? depth.view : NULL,
                                        .imageLayout = GENERAL, .loadOp = VK_ATTACHMENT_LOAD_OP_CLEAR};
    vkCmdBeginRendering(commands, &(VkRenderingInfo){TYPE(RENDERING_INFO), .renderArea = area, .layerCount = 1,
                                                     .colorAttachmentCount = 1, .pColorAttachments = &color, .pDepthAttachment = &depths});
}

static void draw(Draw how) {
    begin_rendering(how);
    draw_inside(how);
    vkCmdEndRendering(commands);
}
