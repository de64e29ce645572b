/* Answers the format queries without a renderer. The build works the answers out from FormatTable, and this looks them up. */
#include "library.h"

/* A format that Bromo does not know has no features and no images. */
static FormatAnswer find_format(uint32_t format) {
    for (size_t i = 0; i < COUNT(format_answers); i++) {
        if (format_answers[i].format == format) {
            return offered_format(format_answers[i]);
        }
    }
    return (FormatAnswer){0};
}

/* The planes of a sparse image are bound as one. */
static bool allows_sparse_flags(const FormatAnswer *format, uint32_t type, uint32_t tiling, uint32_t flags) {
    if (flags & VK_IMAGE_CREATE_SPARSE_BINDING_BIT && flags & VK_IMAGE_CREATE_DISJOINT_BIT) {
        return false;
    }
    return !(flags & VK_IMAGE_CREATE_SPARSE_RESIDENCY_BIT) ||
           (format->sparse_blocks[0][0] && type != VK_IMAGE_TYPE_1D && tiling == VK_IMAGE_TILING_OPTIMAL);
}

/* Returns NULL if there can be no such image. */
static const ImageSupport *find_image_support(uint32_t format, uint32_t type, uint32_t tiling, uint32_t usage,
                                              uint32_t flags) {
    FormatAnswer answer = find_format(format);
    const uint8_t *images = answer.images;
    if (!images || flags & REFUSED_IMAGE_FLAGS || !allows_sparse_flags(&answer, type, tiling, flags)) {
        return NULL;
    }
    for (size_t i = 0; i < COUNT(image_kinds); i++) {
        const ImageKind *kind = &image_kinds[i];
        if (kind->type == type && kind->tiling == tiling && kind->flags == (flags & DECIDING_IMAGE_FLAGS)) {
            const ImageSupport *support = &image_supports[images[i]];
            return support->width && !(usage & support->refused_usage) ? support : NULL;
        }
    }
    return NULL;
}

static uint32_t find_sample_counts(uint32_t usage) {
    for (size_t i = 0; i < COUNT(usage_samples); i++) {
        if (usage_samples[i].usage == usage) {
            return usage_samples[i].sample_counts;
        }
    }
    return USUAL_SAMPLE_COUNTS;
}

void bromo_vkGetPhysicalDeviceFormatProperties(VkPhysicalDevice device, uint32_t format, VkFormatProperties *out) {
    (void)device;
    FormatAnswer answer = find_format(format);
    /* The older feature flags are the low 31 bits of the newer. */
    out->linearTilingFeatures = out->optimalTilingFeatures = answer.image_features & INT32_MAX;
    out->bufferFeatures = answer.buffer_features & INT32_MAX;
}

void bromo_vkGetPhysicalDeviceFormatProperties2(VkPhysicalDevice device, uint32_t format, VkFormatProperties2 *out) {
    bromo_vkGetPhysicalDeviceFormatProperties(device, format, &out->formatProperties);
    VkFormatProperties3 *wide = find_in_chain(out->pNext, VK_STRUCTURE_TYPE_FORMAT_PROPERTIES_3);
    if (wide) {
        FormatAnswer answer = find_format(format);
        wide->linearTilingFeatures = wide->optimalTilingFeatures = answer.image_features;
        wide->bufferFeatures = answer.buffer_features;
    }
    VkSubpassResolvePerformanceQueryEXT *resolve =
        find_in_chain(out->pNext, VK_STRUCTURE_TYPE_SUBPASS_RESOLVE_PERFORMANCE_QUERY_EXT);
    if (resolve) {
        /* A subpass resolves each tile while it is still in the cache. */
        resolve->optimal = (find_format(format).image_features & (VK_FORMAT_FEATURE_COLOR_ATTACHMENT_BIT |
                                                                  VK_FORMAT_FEATURE_DEPTH_STENCIL_ATTACHMENT_BIT)) != 0;
    }
}

void bromo_vkGetPhysicalDeviceMultisamplePropertiesEXT(VkPhysicalDevice device, uint32_t samples,
                                                       VkMultisamplePropertiesEXT *out) {
    (void)device;
    const VkPhysicalDeviceSampleLocationsPropertiesEXT *all = &answer_VkPhysicalDeviceSampleLocationsPropertiesEXT;
    out->maxSampleLocationGridSize =
        samples & all->sampleLocationSampleCounts ? all->maxSampleLocationGridSize : (VkExtent2D){0};
}

static VkResult refuse_image(VkImageFormatProperties *out) {
    *out = (VkImageFormatProperties){0};
    return VK_ERROR_FORMAT_NOT_SUPPORTED;
}

VkResult bromo_vkGetPhysicalDeviceImageFormatProperties(VkPhysicalDevice device, uint32_t format, uint32_t type,
                                                        uint32_t tiling, uint32_t usage, uint32_t flags,
                                                        VkImageFormatProperties *out) {
    (void)device;
    const ImageSupport *support = find_image_support(format, type, tiling, usage, flags);
    if (!support) {
        return refuse_image(out);
    }
    *out = (VkImageFormatProperties){
        .maxExtent = {support->width, support->height, support->depth},
        .maxMipLevels = support->levels,
        .maxArrayLayers = support->layers,
        .sampleCounts = support->multisample ? find_sample_counts(usage) : VK_SAMPLE_COUNT_1_BIT,
        .maxResourceSize = MAX_IMAGE_BYTES,
    };
    return VK_SUCCESS;
}

/* Fills the structures whose contents are the same for every image. */
static void fill_image_chain(void *chain) {
    VkSamplerYcbcrConversionImageFormatProperties *ycbcr =
        find_in_chain(chain, VK_STRUCTURE_TYPE_SAMPLER_YCBCR_CONVERSION_IMAGE_FORMAT_PROPERTIES);
    if (ycbcr) {
        ycbcr->combinedImageSamplerDescriptorCount = 1;
    }
    VkHostImageCopyDevicePerformanceQuery *host_copy =
        find_in_chain(chain, VK_STRUCTURE_TYPE_HOST_IMAGE_COPY_DEVICE_PERFORMANCE_QUERY);
    if (host_copy) {
        host_copy->optimalDeviceAccess = host_copy->identicalMemoryLayout = VK_TRUE;
    }
}

VkResult bromo_vkGetPhysicalDeviceImageFormatProperties2(VkPhysicalDevice device,
                                                         const VkPhysicalDeviceImageFormatInfo2 *info,
                                                         VkImageFormatProperties2 *out) {
    fill_image_chain(out->pNext);
    const VkPhysicalDeviceExternalImageFormatInfo *external =
        find_in_chain(info->pNext, VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_EXTERNAL_IMAGE_FORMAT_INFO);
    VkExternalMemoryProperties sharing = sharing_of_memory(external ? external->handleType : 0, info->flags & VK_IMAGE_CREATE_SPARSE_BINDING_BIT);
    VkExternalImageFormatProperties *told = find_in_chain(out->pNext, VK_STRUCTURE_TYPE_EXTERNAL_IMAGE_FORMAT_PROPERTIES);
    if (told) {
        told->externalMemoryProperties = sharing;
    }
    if (external && external->handleType && !sharing.externalMemoryFeatures) {
        return refuse_image(&out->imageFormatProperties);
    }
    const VkImageStencilUsageCreateInfo *stencil =
        find_in_chain(info->pNext, VK_STRUCTURE_TYPE_IMAGE_STENCIL_USAGE_CREATE_INFO);
    uint32_t usage = info->usage | (stencil ? stencil->stencilUsage : 0);
    return bromo_vkGetPhysicalDeviceImageFormatProperties(device, info->format, info->type, info->tiling, usage,
                                                          info->flags, &out->imageFormatProperties);
}

void bromo_vkGetPhysicalDeviceSparseImageFormatProperties(VkPhysicalDevice device, uint32_t format, uint32_t type,
                                                          uint32_t samples, uint32_t usage, uint32_t tiling,
                                                          uint32_t *count, VkSparseImageFormatProperties *out) {
    (void)device;
    uint32_t flags = VK_IMAGE_CREATE_SPARSE_BINDING_BIT | VK_IMAGE_CREATE_SPARSE_RESIDENCY_BIT;
    *count = samples == VK_SAMPLE_COUNT_1_BIT && find_image_support(format, type, tiling, usage, flags) && (!out || *count);
    if (out && *count) {
        FormatAnswer answer = find_format(format);
        const uint32_t *block = answer.sparse_blocks[type == VK_IMAGE_TYPE_3D];
        *out = (VkSparseImageFormatProperties){.aspectMask = answer.aspects,
                                               .imageGranularity = {block[0], block[1], block[2]},
                                               .flags = VK_SPARSE_IMAGE_FORMAT_SINGLE_MIPTAIL_BIT};
    }
}

void bromo_vkGetPhysicalDeviceSparseImageFormatProperties2(VkPhysicalDevice device,
                                                           const VkPhysicalDeviceSparseImageFormatInfo2 *info,
                                                           uint32_t *count, VkSparseImageFormatProperties2 *out) {
    bromo_vkGetPhysicalDeviceSparseImageFormatProperties(device, info->format, info->type, info->samples, info->usage,
                                                         info->tiling, count, out ? &out->properties : NULL);
}
