/* The interface that the Vulkan loader expects of a driver, versions 3 to 7. */
#include <string.h>

#include "library.h"

#define EXPORT __attribute__((visibility("default")))

/* From version 3 on, a driver makes its own surfaces. */
enum { OLDEST_INTERFACE = 3, NEWEST_INTERFACE = 7 };

/* A command that several extensions offer has a row for each; this is the first, or where it would be. */
static const EntryPoint *first_row(const char *name) {
    size_t low = 0;
    size_t high = ENTRY_POINT_COUNT;
    while (low < high) {
        size_t middle = (low + high) / 2;
        if (strcmp(entry_points[middle].name, name) < 0) {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    return &entry_points[low];
}

static bool is_named(const EntryPoint *row, const char *name) {
    return row < entry_points + ENTRY_POINT_COUNT && strcmp(row->name, name) == 0;
}

EXPORT VkResult vk_icdNegotiateLoaderICDInterfaceVersion(uint32_t *version) {
    if (*version < OLDEST_INTERFACE) {
        return report(VK_ERROR_INCOMPATIBLE_DRIVER, "this Vulkan loader is too old (interface version %u)", *version);
    }
    if (*version > NEWEST_INTERFACE) {
        *version = NEWEST_INTERFACE;
    }
    return VK_SUCCESS;
}

EXPORT Function vk_icdGetPhysicalDeviceProcAddr(VkInstance instance, const char *name) {
    (void)instance;
    const EntryPoint *row = first_row(name);
    return is_named(row, name) && row->level == PHYSICAL_DEVICE_LEVEL ? row->function : NULL;
}

Function bromo_vkGetInstanceProcAddr(VkInstance instance, const char *name) {
    const EntryPoint *row = first_row(name);
    return is_named(row, name) && (instance || row->level == GLOBAL_LEVEL) ? row->function : NULL;
}

EXPORT Function vk_icdGetInstanceProcAddr(VkInstance instance, const char *name) {
    if (strcmp(name, "vk_icdNegotiateLoaderICDInterfaceVersion") == 0) {
        return (Function)vk_icdNegotiateLoaderICDInterfaceVersion;
    }
    if (strcmp(name, "vk_icdGetPhysicalDeviceProcAddr") == 0) {
        return (Function)vk_icdGetPhysicalDeviceProcAddr;
    }
    return bromo_vkGetInstanceProcAddr(instance, name);
}

Function bromo_vkGetDeviceProcAddr(VkDevice device, const char *name) {
    for (const EntryPoint *row = first_row(name); is_named(row, name); row++) {
        if (row->level == DEVICE_LEVEL && device_exposes(device, row)) {
            return row->function;
        }
    }
    return NULL;
}
