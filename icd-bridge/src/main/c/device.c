/* The part of a device's life that needs the generated tables: what it may enable, and what it did. */
#include <pthread.h>
#include <stdlib.h>

#include "bridge.h"

typedef struct Device {
    struct Device *next;
    VkDevice handle;
    bool extensions[COUNT(device_extensions)];
} Device;

static pthread_mutex_t devices_lock = PTHREAD_MUTEX_INITIALIZER;
static Device *devices;

static Device **link_to(VkDevice handle) {
    Device **link = &devices;
    while (*link && (*link)->handle != handle) {
        link = &(*link)->next;
    }
    return link;
}

bool device_has_extension(VkDevice device, int extension) {
    pthread_mutex_lock(&devices_lock);
    const Device *found = *link_to(device);
    bool enabled = found && found->extensions[extension];
    pthread_mutex_unlock(&devices_lock);
    return enabled;
}

/* `header` is the number of bytes before the first VkBool32. */
static const char *missing_feature(const Answer *offered, const void *wanted, size_t header) {
    const uint32_t *have = (const uint32_t *)((const char *)offered->contents + header);
    const uint32_t *want = (const uint32_t *)((const char *)wanted + header);
    for (size_t i = 0; i < (offered->bytes - header) / sizeof *have; i++) {
        if (want[i] && !have[i]) {
            return offered->members[i];
        }
    }
    return NULL;
}

static const char *first_missing_feature(const VkDeviceCreateInfo *info) {
    const char *missing = info->pEnabledFeatures ? missing_feature(&core_features, info->pEnabledFeatures, 0) : NULL;
    for (const VkBaseOutStructure *wanted = info->pNext; wanted && !missing; wanted = wanted->pNext) {
        const Answer *offered = find_answer(feature_answers, wanted->sType);
        if (wanted->sType == VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_FEATURES_2) {
            missing = missing_feature(&core_features, &((const VkPhysicalDeviceFeatures2 *)wanted)->features, 0);
        } else if (offered) {
            missing = missing_feature(offered, wanted, sizeof *wanted);
        }
    }
    return missing;
}

static VkResult enable(const VkDeviceCreateInfo *info, Device *device) {
    const char *const *names = info->ppEnabledExtensionNames;
    for (uint32_t i = 0; i < info->enabledExtensionCount; i++) {
        int extension = find_extension(device_extensions, COUNT(device_extensions), names[i]);
        if (extension < 0) {
            return report(VK_ERROR_EXTENSION_NOT_PRESENT, "vkCreateDevice: Bromo does not offer %s", names[i]);
        }
        device->extensions[extension] = true;
    }
    const char *feature = first_missing_feature(info);
    return feature ? report(VK_ERROR_FEATURE_NOT_PRESENT, "vkCreateDevice: Bromo does not offer feature %s", feature)
                   : VK_SUCCESS;
}

VkResult bromo_vkCreateDevice(VkPhysicalDevice physical, const VkDeviceCreateInfo *info, const void *allocator,
                              VkDevice *out) {
    Device *device = calloc(1, sizeof *device);
    VkResult result = device ? enable(info, device) : VK_ERROR_OUT_OF_HOST_MEMORY;
    if (result == VK_SUCCESS) {
        result = java_vkCreateDevice(physical, (uintptr_t)info, (uintptr_t)allocator, (uintptr_t)out);
    }
    if (result != VK_SUCCESS) {
        free(device);
        return result;
    }
    device->handle = *out;
    pthread_mutex_lock(&devices_lock);
    device->next = devices;
    devices = device;
    pthread_mutex_unlock(&devices_lock);
    return VK_SUCCESS;
}

void bromo_vkDestroyDevice(VkDevice handle, const void *allocator) {
    pthread_mutex_lock(&devices_lock);
    Device **link = link_to(handle);
    Device *device = *link;
    if (device) {
        *link = device->next;
    }
    pthread_mutex_unlock(&devices_lock);
    if (device) {
        free(device);
        java_vkDestroyDevice(handle, (uintptr_t)allocator);
    }
}
