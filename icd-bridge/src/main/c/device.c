/*
 * Checks the extensions and features that a new device enables against the generated tables, and remembers which
 * commands it may look up (Vulkan, "Device Creation").
 */
#include <limits.h>
#include <pthread.h>

#include "bridge.h"

typedef struct Device {
    struct Device *next;
    VkDevice handle;
    /* The newest version of Vulkan 1.x whose commands can be looked up. */
    int minor_version;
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

bool device_exposes(VkDevice device, const EntryPoint *command) {
    pthread_mutex_lock(&devices_lock);
    const Device *found = *link_to(device);
    bool enabled = command->extension < 0 ? !found || command->minor_version <= found->minor_version
                                          : found && found->extensions[command->extension];
    pthread_mutex_unlock(&devices_lock);
    return enabled;
}

/*
 * Returns the name of the first wanted feature that is missing or hidden, or NULL. `header` is the number of bytes
 * before the first VkBool32.
 */
static const char *missing_feature(const Answer *supported, const void *wanted, size_t header) {
    const uint32_t *have = (const uint32_t *)((const char *)supported->contents + header);
    const uint32_t *want = (const uint32_t *)((const char *)wanted + header);
    for (size_t i = 0; i < (supported->bytes - header) / sizeof *have; i++) {
        if (want[i] && (!have[i] || is_hidden_feature(supported->members[i]))) {
            return supported->members[i];
        }
    }
    return NULL;
}

static const char *first_missing_feature(const VkDeviceCreateInfo *info) {
    const char *missing = info->pEnabledFeatures ? missing_feature(&core_features, info->pEnabledFeatures, 0) : NULL;
    for (const VkBaseOutStructure *wanted = info->pNext; wanted && !missing; wanted = wanted->pNext) {
        const Answer *supported = find_answer(feature_answers, wanted->sType);
        if (wanted->sType == VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_FEATURES_2) {
            missing = missing_feature(&core_features, &((const VkPhysicalDeviceFeatures2 *)wanted)->features, 0);
        } else if (supported) {
            missing = missing_feature(supported, wanted, sizeof *wanted);
        }
    }
    return missing;
}

static VkResult enable(const VkDeviceCreateInfo *info, Device *device) {
    const char *const *names = info->ppEnabledExtensionNames;
    for (uint32_t i = 0; i < info->enabledExtensionCount; i++) {
        int extension = find_extension(device_extensions, COUNT(device_extensions), names[i]);
        if (extension < 0) {
            return report(VK_ERROR_EXTENSION_NOT_PRESENT, "vkCreateDevice: %s %s", why_missing(is_hidden(names[i])),
                          names[i]);
        }
        device->extensions[extension] = true;
    }
    const char *feature = first_missing_feature(info);
    return feature ? report(VK_ERROR_FEATURE_NOT_PRESENT, "vkCreateDevice: %s feature %s",
                            why_missing(is_hidden_feature(feature)), feature)
                   : VK_SUCCESS;
}

/* Java learns the subgroup size that the host was told from a structure at the head of the chain. */
static VkResult create_in_java_with_settings(VkPhysicalDevice physical, VkDeviceCreateInfo info, VkDevice *out) {
    VkPhysicalDeviceSubgroupProperties told = {.sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_SUBGROUP_PROPERTIES,
                                               .pNext = info.pNext,
                                               .subgroupSize = subgroups_of(physical)->size};
    info.pNext = &told;
    return java_vkCreateDevice(physical, (uintptr_t)&info, 0, (uintptr_t)out);
}

VkResult bromo_vkCreateDevice(VkPhysicalDevice physical, const VkDeviceCreateInfo *info, const void *allocator,
                              VkDevice *out) {
    hint_at_unknown_settings();
    Device *device = host_allocate(allocator, sizeof *device, VK_SYSTEM_ALLOCATION_SCOPE_DEVICE);
    VkResult result = device ? enable(info, device) : VK_ERROR_OUT_OF_HOST_MEMORY;
    if (result == VK_SUCCESS && (result = check_settings(subgroups_of(physical))) == VK_SUCCESS &&
        (result = check_hidden_names()) == VK_SUCCESS) {
        result = create_in_java_with_settings(physical, *info, out);
    }
    if (result != VK_SUCCESS) {
        host_free(allocator, device);
        return result;
    }
    device->handle = *out;
    /*
     * Only VK_KHR_maintenance5 demands that commands newer than the application's version are not found, and sloppy
     * programs do use such commands.
     */
    int strict = find_extension(device_extensions, COUNT(device_extensions), "VK_KHR_maintenance5");
    device->minor_version = strict >= 0 && device->extensions[strict] ? minor_version_of(physical) : INT_MAX;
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
        host_free(allocator, device);
        java_vkDestroyDevice(handle, 0);
    }
}
