/* Says what the device shares with the world outside it: handles, clocks and tools. */
#include <unistd.h>

#include "library.h"

enum { OPAQUE_FD = VK_EXTERNAL_MEMORY_HANDLE_TYPE_OPAQUE_FD_BIT };

/* Vulkan requires a handle type to be compatible with itself. A sparse resource cannot be shared. */
VkExternalMemoryProperties sharing_of_memory(uint32_t type, bool is_sparse) {
    VkExternalMemoryProperties sharing = {.compatibleHandleTypes = type};
    if (type == OPAQUE_FD && !is_sparse) {
        sharing.externalMemoryFeatures = VK_EXTERNAL_MEMORY_FEATURE_IMPORTABLE_BIT | VK_EXTERNAL_MEMORY_FEATURE_EXPORTABLE_BIT;
        sharing.exportFromImportedHandleTypes = type;
    } else if (type == VK_EXTERNAL_MEMORY_HANDLE_TYPE_HOST_ALLOCATION_BIT_EXT && !is_sparse) {
        sharing.externalMemoryFeatures = VK_EXTERNAL_MEMORY_FEATURE_IMPORTABLE_BIT;
    }
    return sharing;
}

void bromo_vkGetPhysicalDeviceExternalBufferProperties(VkPhysicalDevice device,
                                                       const VkPhysicalDeviceExternalBufferInfo *info,
                                                       VkExternalBufferProperties *out) {
    (void)device;
    out->externalMemoryProperties = sharing_of_memory(info->handleType, info->flags != 0);
}

void bromo_vkGetPhysicalDeviceExternalFenceProperties(VkPhysicalDevice device, const VkPhysicalDeviceExternalFenceInfo *info,
                                                      VkExternalFenceProperties *out) {
    (void)device;
    bool is_shared = info->handleType == OPAQUE_FD;
    out->exportFromImportedHandleTypes = out->compatibleHandleTypes = is_shared ? OPAQUE_FD : 0;
    out->externalFenceFeatures = is_shared ? VK_EXTERNAL_FENCE_FEATURE_IMPORTABLE_BIT | VK_EXTERNAL_FENCE_FEATURE_EXPORTABLE_BIT : 0;
}

void bromo_vkGetPhysicalDeviceExternalSemaphoreProperties(VkPhysicalDevice device,
                                                          const VkPhysicalDeviceExternalSemaphoreInfo *info,
                                                          VkExternalSemaphoreProperties *out) {
    (void)device;
    bool is_shared = info->handleType == OPAQUE_FD;
    out->exportFromImportedHandleTypes = out->compatibleHandleTypes = is_shared ? OPAQUE_FD : 0;
    out->externalSemaphoreFeatures =
        is_shared ? VK_EXTERNAL_SEMAPHORE_FEATURE_IMPORTABLE_BIT | VK_EXTERNAL_SEMAPHORE_FEATURE_EXPORTABLE_BIT : 0;
}

VkResult take_over(VkResult imported, uint32_t descriptor) {
    if (imported == VK_SUCCESS) {
        close((int)descriptor);
    }
    return imported;
}

VkResult bromo_vkImportSemaphoreFdKHR(VkDevice device, const VkImportSemaphoreFdInfoKHR *info) {
    return take_over(remote_vkImportSemaphoreFdKHR(device, info), info->fd);
}

VkResult bromo_vkImportFenceFdKHR(VkDevice device, const VkImportFenceFdInfoKHR *info) {
    return take_over(remote_vkImportFenceFdKHR(device, info), info->fd);
}

VkResult bromo_vkGetPhysicalDeviceCalibrateableTimeDomainsKHR(VkPhysicalDevice device, uint32_t *count, uint32_t *out) {
    (void)device;
    return enumerate(time_domains, COUNT(time_domains), sizeof *out, count, out);
}

/* Tools are layers, which add themselves to this list. */
VkResult bromo_vkGetPhysicalDeviceToolProperties(VkPhysicalDevice device, uint32_t *count, void *out) {
    (void)device;
    return fit(0, count, out);
}
