/* This file holds the steps of a plan that make images and render passes. Images stay in the general layout. */
#include "player.h"

static VkImageAspectFlags aspects_of(VkFormat format) {
    if (format < VK_FORMAT_D16_UNORM || format > VK_FORMAT_D32_SFLOAT_S8_UINT) {
        return VK_IMAGE_ASPECT_COLOR_BIT;
    }
    return VK_IMAGE_ASPECT_DEPTH_BIT | (format > VK_FORMAT_S8_UINT ? VK_IMAGE_ASPECT_STENCIL_BIT : 0);
}

/* The arguments from VIEW_TYPE on may be left out. */
void image(Step *step) {
    enum { FORMAT, WIDTH, HEIGHT, LEVELS, SAMPLES, USAGE, ADDRESS_MODE, VIEW_TYPE, LAYERS, ANISOTROPY, COMPARES };
    const int32_t *a = step->arguments;
    VkImageViewType type = step->count > VIEW_TYPE ? a[VIEW_TYPE] : VK_IMAGE_VIEW_TYPE_2D;
    uint32_t layers = step->count > LAYERS ? a[LAYERS] : 1;
    bool is_volume = type == VK_IMAGE_VIEW_TYPE_3D;
    typeof(step->made.image) *made = &step->made.image;
    *made = (typeof(*made)){.format = a[FORMAT], .extent = {a[WIDTH], a[HEIGHT], is_volume ? layers : 1},
                            .aspects = aspects_of(a[FORMAT]), .levels = a[LEVELS], .layers = is_volume ? 1 : layers,
                            .samples = a[SAMPLES]};
    VkImageCreateInfo info = {
        TYPE(IMAGE_CREATE_INFO),
        .flags = type == VK_IMAGE_VIEW_TYPE_CUBE ? VK_IMAGE_CREATE_CUBE_COMPATIBLE_BIT : 0,
        .imageType = is_volume ? VK_IMAGE_TYPE_3D : VK_IMAGE_TYPE_2D,
        .format = made->format,    .extent = made->extent,
        .mipLevels = made->levels, .arrayLayers = made->layers,
        .samples = made->samples,  .usage = a[USAGE],
    };
    if (all_features) {
        MUST(vkGetPhysicalDeviceImageFormatProperties, client.physical, info.format, info.imageType, info.tiling,
             info.usage, info.flags, &(VkImageFormatProperties){0});
    }
    MUST(vkCreateImage, client.device, &info, NULL, &made->handle);
    VkMemoryRequirements needs;
    vkGetImageMemoryRequirements(client.device, made->handle, &needs);
    made->memory = allocate(&client, &needs);
    MUST(vkBindImageMemory, client.device, made->handle, made->memory, 0);
    VkImageViewCreateInfo view = {TYPE(IMAGE_VIEW_CREATE_INFO), .image = made->handle, .format = made->format,
                                  .viewType = type,
                                  .subresourceRange = {made->aspects, 0, made->levels, 0, made->layers}};
    MUST(vkCreateImageView, client.device, &view, NULL, &made->view);
    if (info.usage & VK_IMAGE_USAGE_SAMPLED_BIT) {
        VkFormatProperties offered;
        vkGetPhysicalDeviceFormatProperties(client.physical, made->format, &offered);
        bool linear = offered.optimalTilingFeatures & VK_FORMAT_FEATURE_SAMPLED_IMAGE_FILTER_LINEAR_BIT;
        VkFilter filter = linear ? VK_FILTER_LINEAR : VK_FILTER_NEAREST;
        VkSamplerCreateInfo sampler = {
            TYPE(SAMPLER_CREATE_INFO),
            .mipmapMode = linear ? VK_SAMPLER_MIPMAP_MODE_LINEAR : VK_SAMPLER_MIPMAP_MODE_NEAREST,
            .magFilter = filter,                   .minFilter = filter,
            .addressModeU = a[ADDRESS_MODE],       .addressModeV = a[ADDRESS_MODE],
            .anisotropyEnable = a[ANISOTROPY] > 1, .maxAnisotropy = a[ANISOTROPY],
            .compareEnable = a[COMPARES],          .compareOp = VK_COMPARE_OP_LESS,
            .maxLod = VK_LOD_CLAMP_NONE,
        };
        MUST(vkCreateSampler, client.device, &sampler, NULL, &made->sampler);
    }
}

VkImageSubresourceLayers level_of(const Object *texture, uint32_t level) {
    return (VkImageSubresourceLayers){texture->image.aspects, level, 0, texture->image.layers};
}

void copy_to_image(const Object *from, const Object *to) {
    VkBufferImageCopy whole = {.imageSubresource = level_of(to, 0), .imageExtent = to->image.extent};
    vkCmdCopyBufferToImage(client.commands, from->buffer.handle, to->image.handle, GENERAL, 1, &whole);
    barrier();
}

static VkOffset3D far_corner(const Object *texture, uint32_t level) {
    return (VkOffset3D){texture->image.extent.width >> level, texture->image.extent.height >> level, 1};
}

void blit_level(const Object *from, uint32_t from_level, const Object *to, uint32_t to_level, VkFilter filter) {
    VkImageBlit whole = {level_of(from, from_level), {{0}, far_corner(from, from_level)},
                         level_of(to, to_level),     {{0}, far_corner(to, to_level)}};
    vkCmdBlitImage(client.commands, from->image.handle, GENERAL, to->image.handle, GENERAL, 1, &whole, filter);
    barrier();
}

void make_levels(const Object *texture) {
    for (uint32_t level = 1; level < texture->image.levels; level++) {
        blit_level(texture, level - 1, texture, level, VK_FILTER_LINEAR);
    }
}

/* Gives an image its layout and, unless the buffer is NONE, its texels. */
void upload(Step *step) {
    const Object *texture = object(step, 0);
    VkImageMemoryBarrier general = {
        TYPE(IMAGE_MEMORY_BARRIER), .dstAccessMask = VK_ACCESS_MEMORY_WRITE_BIT, .newLayout = GENERAL,
        .image = texture->image.handle,
        .subresourceRange = {texture->image.aspects, 0, texture->image.levels, 0, texture->image.layers}};
    VkPipelineStageFlags all = VK_PIPELINE_STAGE_ALL_COMMANDS_BIT;
    vkCmdPipelineBarrier(begin_commands(&client), all, all, 0, 0, NULL, 0, NULL, 1, &general);
    Object *texels = step->arguments[1] == NONE ? NULL : object(step, 1);
    if (texels) {
        copy_to_image(texels, texture);
        make_levels(texture);
    }
    run_commands(&client, VK_NULL_HANDLE, VK_NULL_HANDLE);
    if (texels) {
        free_buffer(&client, texels->buffer);
        texels->buffer = (Buffer){0};
    }
}

/* The arguments from LOADS on may be left out. Those after it are further colour attachments. */
void pass(Step *step) {
    enum { COLOR, DEPTH, RESOLVE, LOADS };
    const int32_t *a = step->arguments;
    VkAttachmentDescription attachments[MOST_ATTACHMENTS];
    VkAttachmentReference references[MOST_ATTACHMENTS], colors[MOST_ATTACHMENTS];
    VkImageView views[MOST_ATTACHMENTS];
    const Object *first = object(step, a[COLOR] == NONE ? DEPTH : COLOR);
    typeof(step->made.pass) *made = &step->made.pass;
    *made = (typeof(*made)){.area.extent = {first->image.extent.width, first->image.extent.height},
                            .has_depth = a[DEPTH] != NONE, .samples = first->image.samples};
    uint32_t count = 0;
    for (uint32_t role = 0; role < step->count; role++) {
        references[role] = (VkAttachmentReference){VK_ATTACHMENT_UNUSED, GENERAL};
        if (role == LOADS || a[role] == NONE) {
            continue;
        }
        const Object *attached = object(step, role);
        VkAttachmentLoadOp load = a[LOADS] ? VK_ATTACHMENT_LOAD_OP_LOAD : VK_ATTACHMENT_LOAD_OP_CLEAR;
        bool is_kept = role >= RESOLVE || (attached == first && a[RESOLVE] == NONE);
        attachments[count] = (VkAttachmentDescription){
            .format = attached->image.format,
            .samples = attached->image.samples,
            .loadOp = role == RESOLVE ? VK_ATTACHMENT_LOAD_OP_DONT_CARE : load,
            .storeOp = is_kept ? VK_ATTACHMENT_STORE_OP_STORE : VK_ATTACHMENT_STORE_OP_DONT_CARE,
            .stencilLoadOp = load,
            .stencilStoreOp = VK_ATTACHMENT_STORE_OP_DONT_CARE,
            .initialLayout = a[LOADS] ? GENERAL : VK_IMAGE_LAYOUT_UNDEFINED,
            .finalLayout = GENERAL,
        };
        views[count] = attached->image.view;
        references[role].attachment = count++;
        if (role == COLOR || role > LOADS) {
            colors[made->colors++] = references[role];
        }
    }
    VkSubpassDescription subpass = {.colorAttachmentCount = made->colors, .pColorAttachments = colors,
                                    .pResolveAttachments = a[RESOLVE] == NONE ? NULL : &references[RESOLVE],
                                    .pDepthStencilAttachment = &references[DEPTH]};
    VkRenderPassCreateInfo info = {TYPE(RENDER_PASS_CREATE_INFO), .attachmentCount = count, .pAttachments = attachments,
                                   .subpassCount = 1, .pSubpasses = &subpass};
    MUST(vkCreateRenderPass, client.device, &info, NULL, &made->handle);
    VkFramebufferCreateInfo framebuffer = {TYPE(FRAMEBUFFER_CREATE_INFO), .renderPass = made->handle, .layers = 1,
                                           .attachmentCount = count, .pAttachments = views,
                                           .width = made->area.extent.width, .height = made->area.extent.height};
    MUST(vkCreateFramebuffer, client.device, &framebuffer, NULL, &made->framebuffer);
}
