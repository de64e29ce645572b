// Draws two frames of a lit ball, in two passes, and saves the last as ball.ppm. One of its shaders has a bug, which
// ../triage.md tracks down.
#include <stdio.h>
#include <stdlib.h>
#include <vulkan/vulkan.h>

#define CHECK(call) check(call, #call)
#define INFO(type, name, ...) (&(type){.sType = VK_STRUCTURE_TYPE_##name, __VA_ARGS__})

enum { SIDE = 128, FRAMES = 2 };

typedef struct {
    VkImage image;
    VkImageView view;
    VkPipeline pipeline;
} Pass;

static const VkImageSubresourceRange WHOLE = {VK_IMAGE_ASPECT_COLOR_BIT, 0, 1, 0, 1};
static const VkRect2D AREA = {{0, 0}, {SIDE, SIDE}};
static VkPhysicalDevice physical;
static VkDevice device;
static VkPipelineLayout layout;

static void check(VkResult result, const char *call) {
    if (result < 0) {
        fprintf(stderr, "ball: error %d from %s\n", result, call);
        exit(1);
    }
}

static void name(VkObjectType type, void *handle, const char *text) {
    PFN_vkSetDebugUtilsObjectNameEXT set =
        (PFN_vkSetDebugUtilsObjectNameEXT)vkGetDeviceProcAddr(device, "vkSetDebugUtilsObjectNameEXT");
    CHECK(set(device, INFO(VkDebugUtilsObjectNameInfoEXT, DEBUG_UTILS_OBJECT_NAME_INFO_EXT, .objectType = type,
                           .objectHandle = (uint64_t)handle, .pObjectName = text)));
}

static VkDeviceMemory allocate(VkMemoryRequirements needs, VkMemoryPropertyFlags flags) {
    VkPhysicalDeviceMemoryProperties all;
    vkGetPhysicalDeviceMemoryProperties(physical, &all);
    uint32_t type = 0;
    while (!(needs.memoryTypeBits >> type & 1) || (all.memoryTypes[type].propertyFlags & flags) != flags) type++;
    VkDeviceMemory memory;
    CHECK(vkAllocateMemory(
        device, INFO(VkMemoryAllocateInfo, MEMORY_ALLOCATE_INFO, .allocationSize = needs.size, .memoryTypeIndex = type),
        NULL, &memory));
    return memory;
}

static VkPipelineShaderStageCreateInfo load(VkShaderStageFlagBits stage, const char *path) {
    static uint32_t code[1 << 14];
    FILE *file = fopen(path, "rb");
    if (!file) {
        perror(path);
        exit(1);
    }
    size_t size = fread(code, 1, sizeof code, file);
    fclose(file);
    VkShaderModule module;
    CHECK(vkCreateShaderModule(
        device, INFO(VkShaderModuleCreateInfo, SHADER_MODULE_CREATE_INFO, .codeSize = size, .pCode = code), NULL, &module));
    return *INFO(VkPipelineShaderStageCreateInfo, PIPELINE_SHADER_STAGE_CREATE_INFO, .stage = stage, .module = module,
                 .pName = "main");
}

static VkPipeline make_pipeline(const char *shader, VkFormat format) {
    VkPipelineShaderStageCreateInfo stages[] = {load(VK_SHADER_STAGE_VERTEX_BIT, "screen.vert.spv"),
                                                load(VK_SHADER_STAGE_FRAGMENT_BIT, shader)};
    VkGraphicsPipelineCreateInfo info = {
        .sType = VK_STRUCTURE_TYPE_GRAPHICS_PIPELINE_CREATE_INFO,
        .pNext = INFO(VkPipelineRenderingCreateInfo, PIPELINE_RENDERING_CREATE_INFO, .colorAttachmentCount = 1,
                      .pColorAttachmentFormats = &format),
        .stageCount = 2,
        .pStages = stages,
        .pVertexInputState = INFO(VkPipelineVertexInputStateCreateInfo, PIPELINE_VERTEX_INPUT_STATE_CREATE_INFO),
        .pInputAssemblyState = INFO(VkPipelineInputAssemblyStateCreateInfo, PIPELINE_INPUT_ASSEMBLY_STATE_CREATE_INFO,
                                    .topology = VK_PRIMITIVE_TOPOLOGY_TRIANGLE_LIST),
        .pViewportState = INFO(VkPipelineViewportStateCreateInfo, PIPELINE_VIEWPORT_STATE_CREATE_INFO, .viewportCount = 1,
                               .pViewports = &(VkViewport){0, 0, SIDE, SIDE, 0, 1}, .scissorCount = 1, .pScissors = &AREA),
        .pRasterizationState =
            INFO(VkPipelineRasterizationStateCreateInfo, PIPELINE_RASTERIZATION_STATE_CREATE_INFO, .lineWidth = 1),
        .pMultisampleState =
            INFO(VkPipelineMultisampleStateCreateInfo, PIPELINE_MULTISAMPLE_STATE_CREATE_INFO, .rasterizationSamples = 1),
        .pColorBlendState =
            INFO(VkPipelineColorBlendStateCreateInfo, PIPELINE_COLOR_BLEND_STATE_CREATE_INFO, .attachmentCount = 1,
                 .pAttachments = &(VkPipelineColorBlendAttachmentState){.colorWriteMask = 0xf}),
        .layout = layout};
    VkPipeline pipeline;
    CHECK(vkCreateGraphicsPipelines(device, NULL, 1, &info, NULL, &pipeline));
    return pipeline;
}

static Pass make_pass(const char *pipeline, const char *shader, const char *image, VkFormat format) {
    Pass pass = {.pipeline = make_pipeline(shader, format)};
    VkImageUsageFlags usage =
        VK_IMAGE_USAGE_COLOR_ATTACHMENT_BIT | VK_IMAGE_USAGE_SAMPLED_BIT | VK_IMAGE_USAGE_TRANSFER_SRC_BIT;
    CHECK(vkCreateImage(device,
                        INFO(VkImageCreateInfo, IMAGE_CREATE_INFO, .imageType = VK_IMAGE_TYPE_2D, .format = format,
                             .extent = {SIDE, SIDE, 1}, .mipLevels = 1, .arrayLayers = 1, .samples = 1, .usage = usage),
                        NULL, &pass.image));
    VkMemoryRequirements needs;
    vkGetImageMemoryRequirements(device, pass.image, &needs);
    CHECK(vkBindImageMemory(device, pass.image, allocate(needs, 0), 0));
    CHECK(vkCreateImageView(device,
                            INFO(VkImageViewCreateInfo, IMAGE_VIEW_CREATE_INFO, .image = pass.image,
                                 .viewType = VK_IMAGE_VIEW_TYPE_2D, .format = format, .subresourceRange = WHOLE),
                            NULL, &pass.view));
    name(VK_OBJECT_TYPE_PIPELINE, pass.pipeline, pipeline);
    name(VK_OBJECT_TYPE_IMAGE, pass.image, image);
    return pass;
}

// Orders all earlier work before all later work and the host, and puts an image in the general layout.
static void wait_for_all(VkCommandBuffer commands, VkImage image, VkImageLayout old) {
    VkAccessFlags all = VK_ACCESS_MEMORY_READ_BIT | VK_ACCESS_MEMORY_WRITE_BIT;
    vkCmdPipelineBarrier(
        commands, VK_PIPELINE_STAGE_ALL_COMMANDS_BIT, VK_PIPELINE_STAGE_ALL_COMMANDS_BIT | VK_PIPELINE_STAGE_HOST_BIT, 0, 1,
        INFO(VkMemoryBarrier, MEMORY_BARRIER, .srcAccessMask = all, .dstAccessMask = all), 0, NULL, 1,
        INFO(VkImageMemoryBarrier, IMAGE_MEMORY_BARRIER, .srcAccessMask = all, .dstAccessMask = all, .oldLayout = old,
             .newLayout = VK_IMAGE_LAYOUT_GENERAL, .image = image, .subresourceRange = WHOLE));
}

static void draw(VkCommandBuffer commands, Pass pass) {
    wait_for_all(commands, pass.image, VK_IMAGE_LAYOUT_UNDEFINED);
    VkRenderingAttachmentInfo *target =
        INFO(VkRenderingAttachmentInfo, RENDERING_ATTACHMENT_INFO, .imageView = pass.view,
             .imageLayout = VK_IMAGE_LAYOUT_GENERAL, .loadOp = VK_ATTACHMENT_LOAD_OP_CLEAR,
             .clearValue.color.float32 = {0.25f, 0.3f, 0.4f, 1});
    vkCmdBeginRendering(commands, INFO(VkRenderingInfo, RENDERING_INFO, .renderArea = AREA, .layerCount = 1,
                                       .colorAttachmentCount = 1, .pColorAttachments = target));
    vkCmdBindPipeline(commands, VK_PIPELINE_BIND_POINT_GRAPHICS, pass.pipeline);
    vkCmdDraw(commands, 3, 1, 0, 0);
    vkCmdEndRendering(commands);
    wait_for_all(commands, pass.image, VK_IMAGE_LAYOUT_GENERAL);
}

static void open_device(void) {
    VkInstance instance;
    CHECK(vkCreateInstance(
        INFO(VkInstanceCreateInfo, INSTANCE_CREATE_INFO,
             .pApplicationInfo = INFO(VkApplicationInfo, APPLICATION_INFO, .apiVersion = VK_API_VERSION_1_3),
             .enabledExtensionCount = 1, .ppEnabledExtensionNames = &(const char *){VK_EXT_DEBUG_UTILS_EXTENSION_NAME}),
        NULL, &instance));
    CHECK(vkEnumeratePhysicalDevices(instance, &(uint32_t){1}, &physical));
    CHECK(vkCreateDevice(
        physical,
        INFO(VkDeviceCreateInfo, DEVICE_CREATE_INFO,
             .pNext = INFO(VkPhysicalDeviceVulkan13Features, PHYSICAL_DEVICE_VULKAN_1_3_FEATURES, .dynamicRendering = 1),
             .queueCreateInfoCount = 1,
             .pQueueCreateInfos =
                 INFO(VkDeviceQueueCreateInfo, DEVICE_QUEUE_CREATE_INFO, .queueCount = 1, .pQueuePriorities = &(float){1})),
        NULL, &device));
}

// Makes the layout of both pipelines, and returns its one set.
static VkDescriptorSet make_layout(void) {
    VkDescriptorSetLayoutBinding binding = {0, VK_DESCRIPTOR_TYPE_SAMPLED_IMAGE, 1, VK_SHADER_STAGE_FRAGMENT_BIT, NULL};
    VkDescriptorSetLayout bindings;
    CHECK(vkCreateDescriptorSetLayout(
        device,
        INFO(VkDescriptorSetLayoutCreateInfo, DESCRIPTOR_SET_LAYOUT_CREATE_INFO, .bindingCount = 1, .pBindings = &binding),
        NULL, &bindings));
    CHECK(vkCreatePipelineLayout(
        device,
        INFO(VkPipelineLayoutCreateInfo, PIPELINE_LAYOUT_CREATE_INFO, .setLayoutCount = 1, .pSetLayouts = &bindings,
             .pushConstantRangeCount = 1,
             .pPushConstantRanges = &(VkPushConstantRange){VK_SHADER_STAGE_FRAGMENT_BIT, 0, sizeof(float)}),
        NULL, &layout));
    VkDescriptorPool pool;
    CHECK(vkCreateDescriptorPool(device,
                                 INFO(VkDescriptorPoolCreateInfo, DESCRIPTOR_POOL_CREATE_INFO, .maxSets = 1,
                                      .poolSizeCount = 1, .pPoolSizes = &(VkDescriptorPoolSize){binding.descriptorType, 1}),
                                 NULL, &pool));
    VkDescriptorSet set;
    CHECK(vkAllocateDescriptorSets(device,
                                   INFO(VkDescriptorSetAllocateInfo, DESCRIPTOR_SET_ALLOCATE_INFO, .descriptorPool = pool,
                                        .descriptorSetCount = 1, .pSetLayouts = &bindings),
                                   &set));
    return set;
}

static VkBuffer make_readback(void **pixels) {
    VkBuffer buffer;
    CHECK(vkCreateBuffer(
        device, INFO(VkBufferCreateInfo, BUFFER_CREATE_INFO, .size = 4 * SIDE * SIDE, .usage = VK_BUFFER_USAGE_TRANSFER_DST_BIT),
        NULL, &buffer));
    VkMemoryRequirements needs;
    vkGetBufferMemoryRequirements(device, buffer, &needs);
    VkDeviceMemory memory = allocate(needs, VK_MEMORY_PROPERTY_HOST_VISIBLE_BIT | VK_MEMORY_PROPERTY_HOST_COHERENT_BIT);
    CHECK(vkBindBufferMemory(device, buffer, memory, 0));
    CHECK(vkMapMemory(device, memory, 0, VK_WHOLE_SIZE, 0, pixels));
    name(VK_OBJECT_TYPE_BUFFER, buffer, "readback");
    return buffer;
}

static int save(const char *pixels) {
    FILE *file = fopen("ball.ppm", "wb");
    if (!file) {
        perror("ball.ppm");
        return 1;
    }
    fprintf(file, "P6 %d %d 255\n", SIDE, SIDE);
    for (int i = 0; i < SIDE * SIDE; i++) fwrite(pixels + 4 * i, 1, 3, file);
    return fclose(file) != 0;
}

int main(void) {
    open_device();
    VkDescriptorSet set = make_layout();
    Pass lighting = make_pass("lighting", "light.frag.spv", "hdr", VK_FORMAT_R16G16B16A16_SFLOAT);
    Pass tone_mapping = make_pass("tone mapping", "tone.frag.spv", "frame", VK_FORMAT_R8G8B8A8_UNORM);
    vkUpdateDescriptorSets(device, 1,
                           INFO(VkWriteDescriptorSet, WRITE_DESCRIPTOR_SET, .dstSet = set, .descriptorCount = 1,
                                .descriptorType = VK_DESCRIPTOR_TYPE_SAMPLED_IMAGE,
                                .pImageInfo = &(VkDescriptorImageInfo){NULL, lighting.view, VK_IMAGE_LAYOUT_GENERAL}),
                           0, NULL);
    void *pixels;
    VkBuffer readback = make_readback(&pixels);
    VkQueue queue;
    vkGetDeviceQueue(device, 0, 0, &queue);
    VkCommandPool pool;
    CHECK(vkCreateCommandPool(device, INFO(VkCommandPoolCreateInfo, COMMAND_POOL_CREATE_INFO), NULL, &pool));
    for (int frame = 0; frame < FRAMES; frame++) {
        VkCommandBuffer commands;
        CHECK(vkAllocateCommandBuffers(
            device,
            INFO(VkCommandBufferAllocateInfo, COMMAND_BUFFER_ALLOCATE_INFO, .commandPool = pool, .commandBufferCount = 1),
            &commands));
        CHECK(vkBeginCommandBuffer(commands, INFO(VkCommandBufferBeginInfo, COMMAND_BUFFER_BEGIN_INFO)));
        float angle = 1.5f * (float)frame;
        vkCmdPushConstants(commands, layout, VK_SHADER_STAGE_FRAGMENT_BIT, 0, sizeof angle, &angle);
        draw(commands, lighting);
        vkCmdBindDescriptorSets(commands, VK_PIPELINE_BIND_POINT_GRAPHICS, layout, 0, 1, &set, 0, NULL);
        draw(commands, tone_mapping);
        VkBufferImageCopy all = {.imageSubresource = {VK_IMAGE_ASPECT_COLOR_BIT, 0, 0, 1}, .imageExtent = {SIDE, SIDE, 1}};
        vkCmdCopyImageToBuffer(commands, tone_mapping.image, VK_IMAGE_LAYOUT_GENERAL, readback, 1, &all);
        wait_for_all(commands, tone_mapping.image, VK_IMAGE_LAYOUT_GENERAL);
        CHECK(vkEndCommandBuffer(commands));
        CHECK(vkQueueSubmit(queue, 1, INFO(VkSubmitInfo, SUBMIT_INFO, .commandBufferCount = 1, .pCommandBuffers = &commands),
                            NULL));
        CHECK(vkQueueWaitIdle(queue));
    }
    return save(pixels);
}
