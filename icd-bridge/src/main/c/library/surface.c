/*
 * Implements surfaces (Vulkan, "Surface Queries"). Programs ask every device about them before they choose one, so they
 * live without a renderer.
 */
#include <stdlib.h>
#include <string.h>

#include "library.h"

/* The first two formats have the window systems' own order of bytes. A headless surface can take any of them. */
static const VkSurfaceFormatKHR formats[] = {
    {VK_FORMAT_B8G8R8A8_UNORM, VK_COLOR_SPACE_SRGB_NONLINEAR_KHR},
    {VK_FORMAT_B8G8R8A8_SRGB, VK_COLOR_SPACE_SRGB_NONLINEAR_KHR},
    {VK_FORMAT_R8G8B8A8_UNORM, VK_COLOR_SPACE_SRGB_NONLINEAR_KHR},
    {VK_FORMAT_R8G8B8A8_SRGB, VK_COLOR_SPACE_SRGB_NONLINEAR_KHR},
};

/* An image is copied to the window as soon as it is ready, so the modes do not differ. */
static const uint32_t present_modes[] = {VK_PRESENT_MODE_FIFO_KHR, VK_PRESENT_MODE_FIFO_RELAXED_KHR,
                                         VK_PRESENT_MODE_MAILBOX_KHR, VK_PRESENT_MODE_IMMEDIATE_KHR};

enum { SURFACE_TAG = 0x42524F4D };

static const Platform headless = {0};

/*
 * Returns false for a surface of a platform that only another driver supports. The loader then passes its own
 * structure.
 */
static bool is_own_surface(const Surface *surface) {
    return surface && surface->tag == SURFACE_TAG;
}

static uint32_t format_count(const Surface *surface) {
    if (!is_own_surface(surface)) {
        return 0;
    }
    return surface->platform->show ? 2 : COUNT(formats);
}

static int64_t measure(Surface *surface, bool *has_alpha) {
    if (!is_own_surface(surface)) {
        return SURFACE_LOST;
    }
    return surface->platform->measure ? surface->platform->measure(surface, has_alpha) : ANY_SIZE;
}

int64_t size_of_surface(Surface *surface) {
    return measure(surface, &(bool){false});
}

void *new_surface(const Platform *platform, size_t bytes, const void *allocator) {
    Surface *surface = host_allocate(allocator, bytes, VK_SYSTEM_ALLOCATION_SCOPE_OBJECT);
    if (surface) {
        *surface = (Surface){SURFACE_TAG, platform};
    }
    return surface;
}

VkResult bromo_vkCreateHeadlessSurfaceEXT(VkInstance instance, const void *info, const void *allocator, Surface **out) {
    (void)instance, (void)info;
    return (*out = new_surface(&headless, sizeof **out, allocator)) ? VK_SUCCESS : VK_ERROR_OUT_OF_HOST_MEMORY;
}

void bromo_vkDestroySurfaceKHR(VkInstance instance, Surface *surface, const void *allocator) {
    (void)instance;
    if (is_own_surface(surface)) {
        if (surface->platform->close) {
            surface->platform->close(surface);
        }
        host_free(allocator, surface);
    }
}

VkResult bromo_vkGetPhysicalDeviceSurfaceSupportKHR(VkPhysicalDevice device, uint32_t family, const Surface *surface,
                                                    uint32_t *supported) {
    (void)device, (void)family;
    *supported = is_own_surface(surface) && (!surface->platform->fits || surface->platform->fits(surface));
    return VK_SUCCESS;
}

VkResult bromo_vkGetPhysicalDeviceSurfaceCapabilitiesKHR(VkPhysicalDevice device, Surface *surface,
                                                         VkSurfaceCapabilitiesKHR *out) {
    (void)device;
    bool has_alpha = false;
    int64_t size = measure(surface, &has_alpha);
    if (size == SURFACE_LOST) {
        *out = (VkSurfaceCapabilitiesKHR){0};
        return VK_ERROR_SURFACE_LOST_KHR;
    }
    uint32_t largest = answer_VkPhysicalDeviceProperties.limits.maxImageDimension2D;
    *out = (VkSurfaceCapabilitiesKHR){
        .minImageCount = 2,
        .currentExtent = {UINT32_MAX, UINT32_MAX},
        .minImageExtent = {1, 1},
        .maxImageExtent = {largest, largest},
        .maxImageArrayLayers = 1,
        .supportedTransforms = VK_SURFACE_TRANSFORM_IDENTITY_BIT_KHR,
        .currentTransform = VK_SURFACE_TRANSFORM_IDENTITY_BIT_KHR,
        .supportedCompositeAlpha = VK_COMPOSITE_ALPHA_INHERIT_BIT_KHR | VK_COMPOSITE_ALPHA_OPAQUE_BIT_KHR,
        .supportedUsageFlags = VK_IMAGE_USAGE_TRANSFER_SRC_BIT | VK_IMAGE_USAGE_TRANSFER_DST_BIT |
                               VK_IMAGE_USAGE_SAMPLED_BIT | VK_IMAGE_USAGE_STORAGE_BIT |
                               VK_IMAGE_USAGE_COLOR_ATTACHMENT_BIT | VK_IMAGE_USAGE_INPUT_ATTACHMENT_BIT,
    };
    if (size != ANY_SIZE && size != ANY_SIZE_AT_ONCE) {
        out->currentExtent = out->minImageExtent = out->maxImageExtent = (VkExtent2D){(uint32_t)(size >> 32), (uint32_t)size};
    }
    if (has_alpha) {
        /* On X11 the window decides whether alpha shows, and on Wayland each image does. */
        out->supportedCompositeAlpha = VK_COMPOSITE_ALPHA_PRE_MULTIPLIED_BIT_KHR |
                                       (size == ANY_SIZE_AT_ONCE ? VK_COMPOSITE_ALPHA_OPAQUE_BIT_KHR : VK_COMPOSITE_ALPHA_INHERIT_BIT_KHR);
    }
    return VK_SUCCESS;
}

VkResult bromo_vkGetPhysicalDeviceSurfaceCapabilities2KHR(VkPhysicalDevice device,
                                                          const VkPhysicalDeviceSurfaceInfo2KHR *info,
                                                          VkSurfaceCapabilities2KHR *out) {
    VkSurfaceCapabilitiesKHR *plain = &out->surfaceCapabilities;
    VkResult result = bromo_vkGetPhysicalDeviceSurfaceCapabilitiesKHR(device, (Surface *)info->surface, plain);
    VkSurfacePresentScalingCapabilitiesKHR *scaling = find_in_chain(out->pNext, VK_STRUCTURE_TYPE_SURFACE_PRESENT_SCALING_CAPABILITIES_KHR);
    if (scaling) {
        scaling->supportedPresentScaling = scaling->supportedPresentGravityX = scaling->supportedPresentGravityY = 0;
        scaling->minScaledImageExtent = plain->minImageExtent;
        scaling->maxScaledImageExtent = plain->maxImageExtent;
    }
    VkSurfacePresentModeCompatibilityKHR *alike = find_in_chain(out->pNext, VK_STRUCTURE_TYPE_SURFACE_PRESENT_MODE_COMPATIBILITY_KHR);
    if (alike) {
        /* All modes are compatible. The one that was asked about must be listed, however short the list is. */
        const VkSurfacePresentModeKHR *asked = find_in_chain(info->pNext, VK_STRUCTURE_TYPE_SURFACE_PRESENT_MODE_KHR);
        uint32_t modes[COUNT(present_modes)];
        memcpy(modes, present_modes, sizeof modes);
        for (size_t i = 0; asked && i < COUNT(modes); i++) {
            if (modes[i] == asked->presentMode) {
                modes[i] = modes[0];
                modes[0] = asked->presentMode;
            }
        }
        enumerate(modes, COUNT(modes), sizeof *modes, &alike->presentModeCount, alike->pPresentModes);
    }
    return result;
}

VkResult bromo_vkGetPhysicalDeviceSurfaceFormatsKHR(VkPhysicalDevice device, const Surface *surface, uint32_t *count,
                                                    VkSurfaceFormatKHR *out) {
    (void)device;
    return enumerate(formats, format_count(surface), sizeof *out, count, out);
}

VkResult bromo_vkGetPhysicalDeviceSurfaceFormats2KHR(VkPhysicalDevice device,
                                                     const VkPhysicalDeviceSurfaceInfo2KHR *info, uint32_t *count,
                                                     VkSurfaceFormat2KHR *out) {
    (void)device;
    VkResult result = fit(format_count((Surface *)info->surface), count, out);
    for (uint32_t i = 0; out && i < *count; i++) {
        out[i].surfaceFormat = formats[i];
    }
    return result;
}

VkResult bromo_vkGetPhysicalDeviceSurfacePresentModesKHR(VkPhysicalDevice device, const Surface *surface,
                                                         uint32_t *count, uint32_t *out) {
    (void)device;
    return enumerate(present_modes, is_own_surface(surface) ? COUNT(present_modes) : 0, sizeof *out, count, out);
}

VkResult bromo_vkGetPhysicalDevicePresentRectanglesKHR(VkPhysicalDevice device, Surface *surface, uint32_t *count,
                                                       VkRect2D *out) {
    VkSurfaceCapabilitiesKHR capabilities;
    bool lost = bromo_vkGetPhysicalDeviceSurfaceCapabilitiesKHR(device, surface, &capabilities) != VK_SUCCESS;
    VkRect2D whole = {.extent = capabilities.maxImageExtent};
    return enumerate(&whole, lost ? 0 : 1, sizeof whole, count, out);
}

VkResult bromo_vkGetDeviceGroupPresentCapabilitiesKHR(VkDevice device, VkDeviceGroupPresentCapabilitiesKHR *out) {
    (void)device;
    memset(out->presentMask, 0, sizeof out->presentMask);
    out->presentMask[0] = 1;
    out->modes = VK_DEVICE_GROUP_PRESENT_MODE_LOCAL_BIT_KHR;
    return VK_SUCCESS;
}

VkResult bromo_vkGetDeviceGroupSurfacePresentModesKHR(VkDevice device, const Surface *surface, uint32_t *modes) {
    (void)device;
    *modes = is_own_surface(surface) ? VK_DEVICE_GROUP_PRESENT_MODE_LOCAL_BIT_KHR : 0;
    return VK_SUCCESS;
}
