/* Answers, without a renderer, what the device shares with the world outside it: handles, clocks and tools. */
#include "library.h"

void bromo_vkGetPhysicalDeviceExternalBufferProperties(VkPhysicalDevice device,
                                                       const VkPhysicalDeviceExternalBufferInfo *info,
                                                       VkExternalBufferProperties *out) {
    (void)device;
    bool importable = info->handleType == IMPORTABLE_HANDLE_TYPE && info->flags == 0;
    out->externalMemoryProperties = (VkExternalMemoryProperties){
        .externalMemoryFeatures = importable ? VK_EXTERNAL_MEMORY_FEATURE_IMPORTABLE_BIT : 0,
        /* Vulkan requires a handle type to be compatible with itself. */
        .compatibleHandleTypes = info->handleType,
    };
}

void bromo_vkGetPhysicalDeviceExternalFenceProperties(VkPhysicalDevice device, const void *info,
                                                      VkExternalFenceProperties *out) {
    (void)device, (void)info;
    out->exportFromImportedHandleTypes = out->compatibleHandleTypes = out->externalFenceFeatures = 0;
}

void bromo_vkGetPhysicalDeviceExternalSemaphoreProperties(VkPhysicalDevice device, const void *info,
                                                          VkExternalSemaphoreProperties *out) {
    (void)device, (void)info;
    out->exportFromImportedHandleTypes = out->compatibleHandleTypes = out->externalSemaphoreFeatures = 0;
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
