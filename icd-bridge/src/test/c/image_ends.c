/* Uses the last texel of an RGBA16 image in every way. The arguments are its width, height, depth, layers and samples. */
#include "ends.h"

static const VkFormat FORMAT = VK_FORMAT_R16G16B16A16_UNORM;
static const VkImageLayout GENERAL = VK_IMAGE_LAYOUT_GENERAL;
static const VkImageSubresourceLayers FIRST_LAYER = {VK_IMAGE_ASPECT_COLOR_BIT, 0, 0, 1};

static VkImageCreateInfo info;
static Image large, small;
static Buffer results;
static VkImageSubresourceLayers last_layer;

/* The first of the last two texels, which are all that the small image holds. */
static VkOffset3D corner;

typedef uint16_t Texels[2][4];

static VkImageView view_as(VkImageViewType type) {
    VkImageViewCreateInfo view = {TYPE(IMAGE_VIEW_CREATE_INFO), .image = large.handle, .viewType = type, .format = FORMAT,
                                  .subresourceRange = {VK_IMAGE_ASPECT_COLOR_BIT, 0, 1, 0, VK_REMAINING_ARRAY_LAYERS}};
    VkImageView handle;
    MUST(vkCreateImageView, rig.client.device, &view, NULL, &handle);
    return handle;
}

static bool holds(Image image, const Texels expected) {
    bool is_large = image.handle == large.handle;
    VkBufferImageCopy copy = {0, 0, 0, is_large ? last_layer : FIRST_LAYER, is_large ? corner : (VkOffset3D){0}, {2, 1, 1}};
    vkCmdCopyImageToBuffer(begin_commands(&rig.client), image.handle, GENERAL, results.handle, 1, &copy);
    finish();
    return memcmp(results.data, expected, sizeof(Texels)) == 0;
}

static void transfer(void) {
    const Client *client = &rig.client;
    VkImageSubresourceRange all = {VK_IMAGE_ASPECT_COLOR_BIT, 0, 1, 0, info.arrayLayers};
    vkCmdClearColorImage(begin_commands(client), large.handle, GENERAL, &(VkClearColorValue){{1, 0, 0, 1}}, 1, &all);
    finish();
    EXPECT(holds(large, (Texels){{65535, 0, 0, 65535}, {65535, 0, 0, 65535}}));

    Texels given = {{5000, 6000, 7000, 8000}, {1000, 2000, 3000, 4000}};
    Texels mirrored = {{1000, 2000, 3000, 4000}, {5000, 6000, 7000, 8000}};
    memcpy(results.data, given, sizeof given);
    VkBufferImageCopy upload = {0, 0, 0, last_layer, corner, {2, 1, 1}};
    vkCmdCopyBufferToImage(begin_commands(client), results.handle, large.handle, GENERAL, 1, &upload);
    finish();
    VkImageCopy copy = {last_layer, corner, FIRST_LAYER, {0}, {2, 1, 1}};
    vkCmdCopyImage(begin_commands(client), large.handle, GENERAL, small.handle, GENERAL, 1, &copy);
    finish();
    EXPECT(holds(small, given));

    VkOffset3D end = {corner.x + 2, corner.y + 1, corner.z + 1};
    VkImageBlit in = {FIRST_LAYER, {{2, 0, 0}, {0, 1, 1}}, last_layer, {corner, end}};
    vkCmdBlitImage(begin_commands(client), small.handle, GENERAL, large.handle, GENERAL, 1, &in, VK_FILTER_NEAREST);
    finish();
    EXPECT(holds(large, mirrored));
    VkImageBlit out = {last_layer, {corner, end}, FIRST_LAYER, {{0}, {1, 1, 1}}};
    vkCmdBlitImage(begin_commands(client), large.handle, GENERAL, small.handle, GENERAL, 1, &out, VK_FILTER_LINEAR);
    finish();
    EXPECT(holds(small, (Texels){{3000, 4000, 5000, 6000}, {1000, 2000, 3000, 4000}}));
}

/* The last two texels are those that transfer() leaves. Two reads lie between them, and come from past the edge. */
static void sample(const VkDescriptorType *types, VkSamplerAddressMode mode, VkBool32 stores) {
    bool volume = info.imageType == VK_IMAGE_TYPE_3D;
    VkSamplerCreateInfo linear = {TYPE(SAMPLER_CREATE_INFO), .magFilter = VK_FILTER_LINEAR, .minFilter = VK_FILTER_LINEAR,
                                  .addressModeU = mode, .addressModeV = mode, .addressModeW = mode};
    VkDescriptorImageInfo image = {0, view_as(volume ? VK_IMAGE_VIEW_TYPE_3D : VK_IMAGE_VIEW_TYPE_2D_ARRAY), GENERAL};
    MUST(vkCreateSampler, rig.client.device, &linear, NULL, &image.sampler);
    describe(0, 0, types[0], &(VkDescriptorBufferInfo){results.handle, 0, VK_WHOLE_SIZE});
    for (uint32_t binding = volume ? 3 : 1, i = 0; i < 2; i++) {
        describe(binding + i, 0, types[binding + i], &image);
    }
    vkCmdDispatch(begin_dispatch(compute_pipeline(&rig, "corner.comp", volume), &stores, sizeof stores), 1, 1, 1);
    finish();
    const float *read = results.data;
    const int reds[] = {5000, 5000, 3000, 5000, 4000};
    for (size_t i = 0; i < 4 * COUNT(reds); i++) {
        EXPECT((int)(read[i] * 65535 + 0.5f) == reds[i / 4] + 1000 * (int)(i % 4));
    }
}

/* The last pixels are drawn through the last viewport, into the last attachment and the last layer or slice. */
static void render(void) {
    EXPECT(limits.maxViewports == VIEWPORTS && limits.maxColorAttachments == ATTACHMENTS);
    VkViewport viewports[VIEWPORTS];
    VkRect2D scissors[VIEWPORTS] = {[VIEWPORTS - 1] = {{corner.x, corner.y}, {2, 1}}};
    for (int i = 0; i < VIEWPORTS; i++) {
        viewports[i] = (VkViewport){0, 0, limits.maxViewportDimensions[0], limits.maxViewportDimensions[1], 0, 1};
    }
    VkPipelineShaderStageCreateInfo stages[] = {load_stage(&rig, "layer.vert", VK_SHADER_STAGE_VERTEX_BIT),
                                                load_stage(&rig, "place.frag", VK_SHADER_STAGE_FRAGMENT_BIT)};
    VkGraphicsPipelineCreateInfo state = {
        TYPE(GRAPHICS_PIPELINE_CREATE_INFO),
        .pNext = &(VkPipelineRenderingCreateInfo){TYPE(PIPELINE_RENDERING_CREATE_INFO), .colorAttachmentCount = ATTACHMENTS,
                                                  .pColorAttachmentFormats = (VkFormat[]){[ATTACHMENTS - 1] = FORMAT}},
        .stageCount = COUNT(stages),
        .pStages = stages,
        .pVertexInputState = &(VkPipelineVertexInputStateCreateInfo){TYPE(PIPELINE_VERTEX_INPUT_STATE_CREATE_INFO)},
        .pInputAssemblyState = &(VkPipelineInputAssemblyStateCreateInfo){
            TYPE(PIPELINE_INPUT_ASSEMBLY_STATE_CREATE_INFO), .topology = VK_PRIMITIVE_TOPOLOGY_TRIANGLE_LIST},
        .pViewportState = &(VkPipelineViewportStateCreateInfo){
            TYPE(PIPELINE_VIEWPORT_STATE_CREATE_INFO), .viewportCount = VIEWPORTS, .scissorCount = VIEWPORTS,
            .pViewports = viewports, .pScissors = scissors},
        .pRasterizationState = &(VkPipelineRasterizationStateCreateInfo){
            TYPE(PIPELINE_RASTERIZATION_STATE_CREATE_INFO), .lineWidth = 1},
        .pMultisampleState = &(VkPipelineMultisampleStateCreateInfo){
            TYPE(PIPELINE_MULTISAMPLE_STATE_CREATE_INFO), .rasterizationSamples = info.samples},
        .pColorBlendState = &(VkPipelineColorBlendStateCreateInfo){
            TYPE(PIPELINE_COLOR_BLEND_STATE_CREATE_INFO), .attachmentCount = ATTACHMENTS,
            .pAttachments = (VkPipelineColorBlendAttachmentState[]){[ATTACHMENTS - 1].colorWriteMask = 0xF}},
        .layout = rig.layout,
    };
    VkPipeline pipeline;
    MUST(vkCreateGraphicsPipelines, rig.client.device, VK_NULL_HANDLE, 1, &state, NULL, &pipeline);

    VkRenderingAttachmentInfo attachments[ATTACHMENTS];
    for (int i = 0; i < ATTACHMENTS; i++) {
        attachments[i] = (VkRenderingAttachmentInfo){TYPE(RENDERING_ATTACHMENT_INFO), .imageLayout = GENERAL};
    }
    attachments[ATTACHMENTS - 1].imageView = view_as(VK_IMAGE_VIEW_TYPE_2D_ARRAY);
    VkRenderingInfo rendering = {TYPE(RENDERING_INFO), .renderArea.extent = {info.extent.width, info.extent.height},
                                 .layerCount = info.arrayLayers * info.extent.depth,
                                 .colorAttachmentCount = ATTACHMENTS, .pColorAttachments = attachments};
    VkCommandBuffer commands = begin_commands(&rig.client);
    vkCmdBeginRendering(commands, &rendering);
    vkCmdBindPipeline(commands, VK_PIPELINE_BIND_POINT_GRAPHICS, pipeline);
    vkCmdDraw(commands, 3, 1, 0, rendering.layerCount - 1);
    vkCmdEndRendering(commands);
    finish();
    if (info.samples > 1) {
        VkImageResolve resolve = {last_layer, corner, FIRST_LAYER, {0}, {2, 1, 1}};
        vkCmdResolveImage(begin_commands(&rig.client), large.handle, GENERAL, small.handle, GENERAL, 1, &resolve);
        finish();
    }
    EXPECT(holds(info.samples > 1 ? small : large, (Texels){{corner.x, corner.y, 1, 2}, {corner.x + 1, corner.y, 1, 2}}));
}

int main(int count, char **arguments) {
    EXPECT(count == 6);
    open_with_everything();
    VkDescriptorType types[] = {VK_DESCRIPTOR_TYPE_STORAGE_BUFFER, VK_DESCRIPTOR_TYPE_COMBINED_IMAGE_SAMPLER,
                                VK_DESCRIPTOR_TYPE_STORAGE_IMAGE, VK_DESCRIPTOR_TYPE_COMBINED_IMAGE_SAMPLER,
                                VK_DESCRIPTOR_TYPE_STORAGE_IMAGE};
    make_bindings(types, COUNT(types), 1);
    info = plain_image(FORMAT, atoi(arguments[1]), atoi(arguments[2]));
    info.extent.depth = atoi(arguments[3]);
    info.arrayLayers = atoi(arguments[4]);
    info.samples = atoi(arguments[5]);
    info.usage |= VK_IMAGE_USAGE_SAMPLED_BIT | VK_IMAGE_USAGE_STORAGE_BIT | VK_IMAGE_USAGE_COLOR_ATTACHMENT_BIT;
    if (info.extent.depth > 1) {
        info.imageType = VK_IMAGE_TYPE_3D;
        info.flags = VK_IMAGE_CREATE_2D_ARRAY_COMPATIBLE_BIT;
    }
    large = make_image(info);
    small = make_image(plain_image(FORMAT, 2, 1));
    results = addressable_buffer(128, NULL);
    last_layer = (VkImageSubresourceLayers){VK_IMAGE_ASPECT_COLOR_BIT, 0, info.arrayLayers - 1, 1};
    corner = (VkOffset3D){info.extent.width - 2, info.extent.height - 1, info.extent.depth - 1};
    if (info.samples == 1) {
        transfer();
        sample(types, VK_SAMPLER_ADDRESS_MODE_MIRRORED_REPEAT, false);
        sample(types, VK_SAMPLER_ADDRESS_MODE_MIRROR_CLAMP_TO_EDGE, false);
        sample(types, VK_SAMPLER_ADDRESS_MODE_CLAMP_TO_EDGE, true);
        EXPECT(holds(large, (Texels){{1000, 2000, 3000, 4000}, {8000, 7000, 6000, 5000}}));
    }
    render();
    return EXIT_SUCCESS;
}
