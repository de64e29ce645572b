/*
 * Implements surfaces (Vulkan, "Surface Queries"). Programs ask every device about them before they choose one, so they
 * live without a renderer.
 */
#include <stdlib.h>
#include <string.h>

#include "library.h"

/* The first two formats have the X server's own order of bytes. A headless surface can take any of them. */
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

bool is_own_surface(const Surface *surface) {
    return surface && surface->tag == SURFACE_TAG;
}

static uint32_t format_count(const Surface *surface) {
    if (!is_own_surface(surface)) {
        return 0;
    }
    return surface->connection ? 2 : COUNT(formats);
}

static VkResult create(void *connection, uint32_t window, const void *allocator, Surface **out) {
    Surface *surface = host_allocate(allocator, sizeof *surface, VK_SYSTEM_ALLOCATION_SCOPE_OBJECT);
    if (!surface) {
        return VK_ERROR_OUT_OF_HOST_MEMORY;
    }
    *surface = (Surface){SURFACE_TAG, connection, window, connection ? x11_new_id(connection) : 0};
    *out = surface;
    return VK_SUCCESS;
}

VkResult bromo_vkCreateHeadlessSurfaceEXT(VkInstance instance, const void *info, const void *allocator, Surface **out) {
    (void)instance, (void)info;
    return create(NULL, 0, allocator, out);
}

VkResult bromo_vkCreateXcbSurfaceKHR(VkInstance instance, const VkXcbSurfaceCreateInfoKHR *info, const void *allocator,
                                     Surface **out) {
    (void)instance;
    return x11_load() ? create((void *)info->connection, info->window, allocator, out) : VK_ERROR_INITIALIZATION_FAILED;
}

VkResult bromo_vkCreateXlibSurfaceKHR(VkInstance instance, const VkXlibSurfaceCreateInfoKHR *info,
                                      const void *allocator, Surface **out) {
    (void)instance;
    void *connection = x11_connection_of((void *)info->dpy);
    return connection ? create(connection, (uint32_t)info->window, allocator, out) : VK_ERROR_INITIALIZATION_FAILED;
}

void bromo_vkDestroySurfaceKHR(VkInstance instance, Surface *surface, const void *allocator) {
    (void)instance;
    host_free(allocator, is_own_surface(surface) ? surface : NULL);
}

uint32_t bromo_vkGetPhysicalDeviceXcbPresentationSupportKHR(VkPhysicalDevice device, uint32_t family, void *connection,
                                                            uint32_t visual) {
    (void)device, (void)family;
    return x11_load() && x11_visual_fits(connection, visual);
}

uint32_t bromo_vkGetPhysicalDeviceXlibPresentationSupportKHR(VkPhysicalDevice device, uint32_t family, void *display,
                                                             unsigned long visual) {
    (void)device, (void)family;
    void *connection = x11_connection_of(display);
    return connection && x11_visual_fits(connection, (uint32_t)visual);
}

VkResult bromo_vkGetPhysicalDeviceSurfaceSupportKHR(VkPhysicalDevice device, uint32_t family, const Surface *surface,
                                                    uint32_t *supported) {
    (void)device, (void)family;
    *supported = is_own_surface(surface) && (!surface->connection || x11_window_fits(surface));
    return VK_SUCCESS;
}

VkResult bromo_vkGetPhysicalDeviceSurfaceCapabilitiesKHR(VkPhysicalDevice device, const Surface *surface,
                                                         VkSurfaceCapabilitiesKHR *out) {
    (void)device;
    if (!is_own_surface(surface)) {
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
    if (surface->connection) {
        Geometry window;
        if (!x11_geometry(surface, &window)) {
            return VK_ERROR_SURFACE_LOST_KHR;
        }
        out->currentExtent = out->minImageExtent = out->maxImageExtent = (VkExtent2D){window.width, window.height};
        if (window.depth == 32) {
            out->supportedCompositeAlpha = VK_COMPOSITE_ALPHA_INHERIT_BIT_KHR | VK_COMPOSITE_ALPHA_PRE_MULTIPLIED_BIT_KHR;
        }
    }
    return VK_SUCCESS;
}

VkResult bromo_vkGetPhysicalDeviceSurfaceCapabilities2KHR(VkPhysicalDevice device,
                                                          const VkPhysicalDeviceSurfaceInfo2KHR *info,
                                                          VkSurfaceCapabilities2KHR *out) {
    return bromo_vkGetPhysicalDeviceSurfaceCapabilitiesKHR(device, (Surface *)info->surface, &out->surfaceCapabilities);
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

VkResult bromo_vkGetPhysicalDevicePresentRectanglesKHR(VkPhysicalDevice device, const Surface *surface, uint32_t *count,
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
