/*
 * Creates and destroys devices. A new device's extensions and features are checked against the generated tables, and
 * decide which commands it may look up (Vulkan, "Device Creation").
 */
#include <limits.h>
#include <string.h>

#include "connection.h"

bool device_exposes(VkDevice handle, const EntryPoint *command) {
    const Device *device = handle ? device_of(handle) : NULL;
    return command->extension < 0 ? !device || command->minor_version <= device->minor_version
                                  : device && device->extensions[command->extension];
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

static bool is_enabled(const Device *device, const char *name) {
    int extension = find_extension(device_extensions, COUNT(device_extensions), name);
    return extension >= 0 && device->extensions[extension];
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

/* The renderer learns the subgroup size that the host was told, and what to trace, from the head of the chain. */
static VkResult create_in_renderer(Device *device, VkDeviceCreateInfo info) {
    VkPhysicalDeviceSubgroupProperties told = {.sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_SUBGROUP_PROPERTIES,
                                               .pNext = info.pNext,
                                               .subgroupSize = subgroups_of(device->physical)->size};
    const char *request = setting_of("BROMO_EXPLAIN");
    VkDebugUtilsObjectTagInfoEXT trace = {.sType = VK_STRUCTURE_TYPE_DEBUG_UTILS_OBJECT_TAG_INFO_EXT,
                                          .pNext = &told,
                                          .tagSize = request ? strlen(request) : 0,
                                          .pTag = (void *)request};
    info.pNext = request ? (void *)&trace : &told;
    return remote_vkCreateDevice(device->connection, device->physical, &info, NULL, &device->self.record.handle);
}

static VkResult open_device(Device *device, const VkDeviceCreateInfo *info) {
    VkResult result = join_connection(device);
    if (result == VK_SUCCESS && (result = create_in_renderer(device, *info)) != VK_SUCCESS) {
        leave_connection(device);
    }
    return result;
}

VkResult bromo_vkCreateDevice(VkPhysicalDevice physical, const VkDeviceCreateInfo *info, const void *allocator,
                              VkDevice *out) {
    hint_at_unknown_settings();
    Device *device = host_allocate(allocator, sizeof *device, VK_SYSTEM_ALLOCATION_SCOPE_DEVICE);
    if (!device) {
        return VK_ERROR_OUT_OF_HOST_MEMORY;
    }
    *device = (Device){.self = {.loader_word = LOADER_MAGIC, .device = device}, .physical = physical};
    VkResult result;
    if ((result = enable(info, device)) != VK_SUCCESS || (result = check_settings(subgroups_of(physical))) != VK_SUCCESS ||
        (result = check_hidden_names()) != VK_SUCCESS || (result = open_device(device, info)) != VK_SUCCESS) {
        host_free(allocator, device);
        return result;
    }
    /*
     * Only VK_KHR_maintenance5 demands that commands newer than the application's version are not found, and sloppy
     * programs do use such commands.
     */
    device->minor_version = is_enabled(device, "VK_KHR_maintenance5") ? minor_version_of(physical) : INT_MAX;
    device->shares_fences = is_enabled(device, "VK_KHR_external_fence_fd");
    *out = (VkDevice)device;
    return VK_SUCCESS;
}

void bromo_vkDestroyDevice(VkDevice handle, const void *allocator) {
    if (handle) {
        Device *device = device_of(handle);
        remote_vkDestroyDevice(handle, NULL);
        release_records(device);
        leave_connection(device);
        host_free(allocator, device);
    }
}

bool ask_for_budget(VkPhysicalDevice physical, VkPhysicalDeviceMemoryProperties2 *out) {
    Connection *connection = hold_current_connection();
    if (!connection) {
        return false;
    }
    remote_vkGetPhysicalDeviceMemoryProperties2(connection, physical, out);
    bool answered = !connection->is_lost;
    drop_connection(connection);
    return answered;
}
