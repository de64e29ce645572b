/* Mistakes that an Amber script cannot make. Each step has a debug label, which its findings repeat. */
#include "rig.h"

#define COMMAND(name) ((PFN_##name)vkGetInstanceProcAddr(rig.client.instance, #name))

#define COLOR VK_FORMAT_R8G8B8A8_UNORM
#define DEPTH VK_FORMAT_D32_SFLOAT

typedef struct {
    VkImage image;
    VkImageView view;
} Picture;

static Rig rig;
static Picture color, depth;

static VkBool32 print_message(VkDebugUtilsMessageSeverityFlagBitsEXT severity, VkDebugUtilsMessageTypeFlagsEXT types,
                              const VkDebugUtilsMessengerCallbackDataEXT *data, void *user) {
    (void)severity, (void)types, (void)user;
    if (strncmp(data->pMessage, "bromo: ", 7) == 0) {
        puts(data->pMessage);
    }
    return VK_FALSE;
}

static Picture make_picture(VkFormat format, VkImageAspectFlags aspect, VkImageUsageFlags usage) {
    VkDevice device = rig.client.device;
    Picture picture;
    VkImageCreateInfo image = {TYPE(IMAGE_CREATE_INFO), .imageType = VK_IMAGE_TYPE_2D, .format = format, .usage = usage,
                               .extent = {SIDE, SIDE, 1}, .mipLevels = 1, .arrayLayers = 1, .samples = 1};
    MUST(vkCreateImage, device, &image, NULL, &picture.image);
    VkMemoryRequirements needs;
    vkGetImageMemoryRequirements(device, picture.image, &needs);
    MUST(vkBindImageMemory, device, picture.image, allocate(&rig.client, &needs), 0);
    VkImageViewCreateInfo view = {TYPE(IMAGE_VIEW_CREATE_INFO), .image = picture.image, .format = format,
                                  .viewType = VK_IMAGE_VIEW_TYPE_2D, .subresourceRange = {aspect, 0, 1, 0, 1}};
    MUST(vkCreateImageView, device, &view, NULL, &picture.view);
    return picture;
}

/* The buffer of words, and the colour picture. */
static void make_descriptors(void) {
    VkDevice device = rig.client.device;
    VkDescriptorSetLayoutBinding bindings[] = {
        {0, VK_DESCRIPTOR_TYPE_STORAGE_BUFFER, 1, VK_SHADER_STAGE_ALL, NULL},
        {1, VK_DESCRIPTOR_TYPE_COMBINED_IMAGE_SAMPLER, 1, VK_SHADER_STAGE_ALL, NULL}};
    VkDescriptorSetLayoutCreateInfo both = {TYPE(DESCRIPTOR_SET_LAYOUT_CREATE_INFO), .bindingCount = 2,
                                            .pBindings = bindings};
    MUST(vkCreateDescriptorSetLayout, device, &both, NULL, &rig.set_layout);
    VkPipelineLayoutCreateInfo layout = {
        TYPE(PIPELINE_LAYOUT_CREATE_INFO), .setLayoutCount = 1, .pSetLayouts = &rig.set_layout,
        .pushConstantRangeCount = 1, .pPushConstantRanges = &(VkPushConstantRange){VK_SHADER_STAGE_ALL, 0, PUSHED_BYTES}};
    MUST(vkCreatePipelineLayout, device, &layout, NULL, &rig.layout);
    VkDescriptorPoolSize sizes[] = {{bindings[0].descriptorType, 1}, {bindings[1].descriptorType, 1}};
    VkDescriptorPoolCreateInfo pool = {TYPE(DESCRIPTOR_POOL_CREATE_INFO), .maxSets = 1, .poolSizeCount = 2,
                                       .pPoolSizes = sizes};
    MUST(vkCreateDescriptorPool, device, &pool, NULL, &rig.descriptors);
    VkDescriptorSetAllocateInfo one = {TYPE(DESCRIPTOR_SET_ALLOCATE_INFO), .descriptorPool = rig.descriptors,
                                       .descriptorSetCount = 1, .pSetLayouts = &rig.set_layout};
    MUST(vkAllocateDescriptorSets, device, &one, &rig.set);
    point_at(&rig, rig.words.handle);
    VkDescriptorImageInfo image = {.imageView = color.view, .imageLayout = VK_IMAGE_LAYOUT_GENERAL};
    MUST(vkCreateSampler, device, &(VkSamplerCreateInfo){TYPE(SAMPLER_CREATE_INFO)}, NULL, &image.sampler);
    VkWriteDescriptorSet write = {TYPE(WRITE_DESCRIPTOR_SET), .dstSet = rig.set, .dstBinding = 1, .descriptorCount = 1,
                                  .descriptorType = bindings[1].descriptorType, .pImageInfo = &image};
    vkUpdateDescriptorSets(device, 1, &write, 0, NULL);
}

static void open_rig(bool robust) {
    rig.client = open_instance(1, (const char *[]){"VK_EXT_debug_utils"});
    VkDebugUtilsMessengerCreateInfoEXT listener = {TYPE(DEBUG_UTILS_MESSENGER_CREATE_INFO_EXT),
                                                   .messageSeverity = VK_DEBUG_UTILS_MESSAGE_SEVERITY_ERROR_BIT_EXT,
                                                   .messageType = VK_DEBUG_UTILS_MESSAGE_TYPE_GENERAL_BIT_EXT,
                                                   .pfnUserCallback = print_message};
    MUST(COMMAND(vkCreateDebugUtilsMessengerEXT), rig.client.instance, &listener, NULL, &(VkDebugUtilsMessengerEXT){0});
    VkPhysicalDeviceRobustness2FeaturesEXT nulls = {TYPE(PHYSICAL_DEVICE_ROBUSTNESS_2_FEATURES_EXT), .nullDescriptor = robust};
    VkPhysicalDeviceVulkan13Features version = {TYPE(PHYSICAL_DEVICE_VULKAN_1_3_FEATURES), .pNext = &nulls,
                                                .dynamicRendering = true, .robustImageAccess = robust};
    open_device(&rig.client, "VK_EXT_robustness2",
                &(VkPhysicalDeviceFeatures2){TYPE(PHYSICAL_DEVICE_FEATURES_2), .pNext = &version,
                                             .features.robustBufferAccess = robust});
    rig.words = make_buffer(&rig.client, 4 * LANES, VK_BUFFER_USAGE_STORAGE_BUFFER_BIT | VK_BUFFER_USAGE_VERTEX_BUFFER_BIT);
    memset(rig.words.data, 0, 4 * LANES);
    color = make_picture(COLOR, VK_IMAGE_ASPECT_COLOR_BIT,
                         VK_IMAGE_USAGE_COLOR_ATTACHMENT_BIT | VK_IMAGE_USAGE_SAMPLED_BIT);
    depth = make_picture(DEPTH, VK_IMAGE_ASPECT_DEPTH_BIT, VK_IMAGE_USAGE_DEPTH_STENCIL_ATTACHMENT_BIT);
    make_descriptors();
}

static VkCommandBuffer begin_step(const char *label) {
    VkCommandBuffer commands = begin_commands(&rig.client);
    COMMAND(vkCmdInsertDebugUtilsLabelEXT)(commands, &(VkDebugUtilsLabelEXT){TYPE(DEBUG_UTILS_LABEL_EXT), .pLabelName = label});
    return commands;
}

static void end_step(void) {
    run_commands(&rig.client, VK_NULL_HANDLE, VK_NULL_HANDLE);
}

/* A draw that blends and tests depth. All zero is a correct one. */
typedef struct {
    bool color_unloaded, color_unstored, depth_unloaded, opaque, no_attribute;
    uint32_t first_vertex;
} Draw;

static void draw(VkCommandBuffer commands, Draw how) {
    VkPipelineShaderStageCreateInfo stages[] = {load_stage(&rig, "attribute.vert", VK_SHADER_STAGE_VERTEX_BIT),
                                                load_stage(&rig, "tint.frag", VK_SHADER_STAGE_FRAGMENT_BIT)};
    VkGraphicsPipelineCreateInfo info = {
        TYPE(GRAPHICS_PIPELINE_CREATE_INFO),
        .pNext = &(VkPipelineRenderingCreateInfo){TYPE(PIPELINE_RENDERING_CREATE_INFO), .colorAttachmentCount = 1,
                                                  .pColorAttachmentFormats = &(VkFormat){COLOR},
                                                  .depthAttachmentFormat = DEPTH},
        .stageCount = COUNT(stages),
        .pStages = stages,
        .pVertexInputState = &(VkPipelineVertexInputStateCreateInfo){
            TYPE(PIPELINE_VERTEX_INPUT_STATE_CREATE_INFO), .vertexBindingDescriptionCount = 1,
            .pVertexBindingDescriptions = &(VkVertexInputBindingDescription){.stride = 16},
            .vertexAttributeDescriptionCount = !how.no_attribute,
            .pVertexAttributeDescriptions = &(VkVertexInputAttributeDescription){.format = VK_FORMAT_R32G32B32A32_SFLOAT}},
        .pInputAssemblyState = &(VkPipelineInputAssemblyStateCreateInfo){
            TYPE(PIPELINE_INPUT_ASSEMBLY_STATE_CREATE_INFO), .topology = VK_PRIMITIVE_TOPOLOGY_TRIANGLE_LIST},
        .pViewportState = &(VkPipelineViewportStateCreateInfo){
            TYPE(PIPELINE_VIEWPORT_STATE_CREATE_INFO), .viewportCount = 1, .scissorCount = 1,
            .pViewports = &(VkViewport){0, 0, SIDE, SIDE, 0, 1}, .pScissors = &whole_picture},
        .pRasterizationState = &(VkPipelineRasterizationStateCreateInfo){
            TYPE(PIPELINE_RASTERIZATION_STATE_CREATE_INFO), .lineWidth = 1},
        .pMultisampleState = &(VkPipelineMultisampleStateCreateInfo){
            TYPE(PIPELINE_MULTISAMPLE_STATE_CREATE_INFO), .rasterizationSamples = 1},
        .pDepthStencilState = &(VkPipelineDepthStencilStateCreateInfo){
            TYPE(PIPELINE_DEPTH_STENCIL_STATE_CREATE_INFO), .depthTestEnable = true, .depthCompareOp = VK_COMPARE_OP_EQUAL},
        .pColorBlendState = &(VkPipelineColorBlendStateCreateInfo){
            TYPE(PIPELINE_COLOR_BLEND_STATE_CREATE_INFO), .attachmentCount = 1,
            .pAttachments = &(VkPipelineColorBlendAttachmentState){
                .blendEnable = true, .srcColorBlendFactor = VK_BLEND_FACTOR_SRC_ALPHA,
                .dstColorBlendFactor = VK_BLEND_FACTOR_ONE_MINUS_SRC_ALPHA, .colorWriteMask = 0xF}},
        .layout = rig.layout,
    };
    VkPipeline pipeline;
    MUST(vkCreateGraphicsPipelines, rig.client.device, VK_NULL_HANDLE, 1, &info, NULL, &pipeline);
    VkRenderingAttachmentInfo colors = {
        TYPE(RENDERING_ATTACHMENT_INFO), .imageView = color.view, .imageLayout = VK_IMAGE_LAYOUT_GENERAL,
        .loadOp = how.color_unloaded ? VK_ATTACHMENT_LOAD_OP_DONT_CARE : VK_ATTACHMENT_LOAD_OP_CLEAR,
        .storeOp = how.color_unstored ? VK_ATTACHMENT_STORE_OP_DONT_CARE : VK_ATTACHMENT_STORE_OP_STORE};
    VkRenderingAttachmentInfo depths = {
        TYPE(RENDERING_ATTACHMENT_INFO), .imageView = depth.view, .imageLayout = VK_IMAGE_LAYOUT_GENERAL,
        .loadOp = how.depth_unloaded ? VK_ATTACHMENT_LOAD_OP_DONT_CARE : VK_ATTACHMENT_LOAD_OP_CLEAR};
    vkCmdBeginRendering(commands, &(VkRenderingInfo){TYPE(RENDERING_INFO), .renderArea = whole_picture, .layerCount = 1,
                                                     .colorAttachmentCount = 1, .pColorAttachments = &colors,
                                                     .pDepthAttachment = &depths});
    vkCmdBindPipeline(commands, VK_PIPELINE_BIND_POINT_GRAPHICS, pipeline);
    vkCmdBindVertexBuffers(commands, 0, 1, &rig.words.handle, &(VkDeviceSize){0});
    vkCmdPushConstants(commands, rig.layout, VK_SHADER_STAGE_ALL, 0, 4, &(float){how.opaque ? 1 : 0.5f});
    vkCmdDraw(commands, 3, 1, how.first_vertex, 0);
    vkCmdEndRendering(commands);
    VkMemoryBarrier all = {TYPE(MEMORY_BARRIER), NULL, VK_ACCESS_MEMORY_WRITE_BIT, VK_ACCESS_MEMORY_READ_BIT | VK_ACCESS_MEMORY_WRITE_BIT};
    vkCmdPipelineBarrier(commands, VK_PIPELINE_STAGE_ALL_COMMANDS_BIT, VK_PIPELINE_STAGE_ALL_COMMANDS_BIT, 0, 1, &all, 0, NULL, 0, NULL);
}

static void dispatch(VkCommandBuffer commands, const char *shader, int32_t x) {
    vkCmdBindPipeline(commands, VK_PIPELINE_BIND_POINT_COMPUTE, compute_pipeline(&rig, shader, 0));
    vkCmdBindDescriptorSets(commands, VK_PIPELINE_BIND_POINT_COMPUTE, rig.layout, 0, 1, &rig.set, 0, NULL);
    vkCmdPushConstants(commands, rig.layout, VK_SHADER_STAGE_ALL, 0, sizeof x, &x);
    vkCmdDispatch(commands, 1, 1, 1);
}

static void draw_step(const char *label, Draw how) {
    draw(begin_step(label), how);
    end_step();
}

static void dispatch_step(const char *label, const char *shader, int32_t x) {
    dispatch(begin_step(label), shader, x);
    end_step();
}

static void stray(void) {
    draw_step("vertices", (Draw){.first_vertex = 14});
    dispatch_step("texel", "fetch.comp", SIDE);
    point_at(&rig, VK_NULL_HANDLE);
    dispatch_step("null", "count.comp", 0);
}

static void make_mistakes(void) {
    open_rig(false);
    draw_step("blend", (Draw){.color_unloaded = true});
    draw_step("depth", (Draw){.depth_unloaded = true});
    draw_step("attribute", (Draw){.no_attribute = true});
    VkCommandBuffer commands = begin_step("store");
    draw(commands, (Draw){.color_unstored = true});
    dispatch(commands, "fetch.comp", 0);
    end_step();
    stray();
    point_at(&rig, rig.words.handle);
    free_buffer(&rig.client, rig.words);
    dispatch_step("stale", "fetch.comp", 0);
}

static void stay_within_the_rules(void) {
    open_rig(true);
    VkCommandBuffer commands = begin_step("covered");
    draw(commands, (Draw){.color_unstored = true});
    draw(commands, (Draw){.color_unloaded = true, .opaque = true});
    dispatch(commands, "fetch.comp", 0);
    end_step();
    stray();
}

int main(int count, char **arguments) {
    static const Scenario scenarios[] = {
        SCENARIO(make_mistakes),
        SCENARIO(stay_within_the_rules),
    };
    return run_scenario(scenarios, COUNT(scenarios), arguments[count - 1]);
}
