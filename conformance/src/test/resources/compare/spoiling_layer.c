/*
 * A layer that spoils one draw of any driver but Bromo. SPOILED_DRAW is that draw's number, from 1. It then loses half of
 * its vertices, or with SPOIL_BY_CRASH it crashes.
 */
#include <stdlib.h>
#include <string.h>
#include <vulkan/vk_layer.h>

typedef void (*Draw)(VkCommandBuffer, uint32_t count, uint64_t, uint64_t, uint64_t, uint64_t, uint64_t);

static const char *const names[] = {"vkCmdDraw", "vkCmdDrawIndexed", "vkCmdDrawMultiEXT", "vkCmdDrawMultiIndexedEXT"};
static Draw next_draws[4];
static PFN_vkGetInstanceProcAddr next_instance_lookup;
static PFN_vkGetDeviceProcAddr next_device_lookup;
static VkInstance instance;
static int is_bromo;

static uint32_t spoil(uint32_t count) {
    static long draws;
    const char *wanted = getenv("SPOILED_DRAW");
    if (!wanted || ++draws != atol(wanted)) {
        return count;
    }
    if (getenv("SPOIL_BY_CRASH")) {
        *(volatile int *)8 = 0;
    }
    return count / 2;
}

#define DRAW(i) \
    static void draw##i(VkCommandBuffer commands, uint32_t count, uint64_t a, uint64_t b, uint64_t c, uint64_t d, uint64_t e) { \
        next_draws[i](commands, spoil(count), a, b, c, d, e); \
    }
DRAW(0) DRAW(1) DRAW(2) DRAW(3)

/* The links of instances and of devices begin alike. */
static void *link_of(const void *info, VkStructureType type) {
    VkLayerInstanceCreateInfo *link = (void *)((const VkBaseInStructure *)info)->pNext;
    while (link->sType != type || link->function != VK_LAYER_LINK_INFO) {
        link = (void *)link->pNext;
    }
    return link;
}

static VkResult create_instance(const VkInstanceCreateInfo *info, const VkAllocationCallbacks *allocator, VkInstance *out) {
    VkLayerInstanceCreateInfo *link = link_of(info, VK_STRUCTURE_TYPE_LOADER_INSTANCE_CREATE_INFO);
    next_instance_lookup = link->u.pLayerInfo->pfnNextGetInstanceProcAddr;
    link->u.pLayerInfo = link->u.pLayerInfo->pNext;
    VkResult result = ((PFN_vkCreateInstance)next_instance_lookup(NULL, "vkCreateInstance"))(info, allocator, out);
    instance = *out;
    return result;
}

static VkResult create_device(VkPhysicalDevice physical, const VkDeviceCreateInfo *info, const VkAllocationCallbacks *allocator,
                              VkDevice *out) {
    VkLayerDeviceCreateInfo *link = link_of(info, VK_STRUCTURE_TYPE_LOADER_DEVICE_CREATE_INFO);
    next_device_lookup = link->u.pLayerInfo->pfnNextGetDeviceProcAddr;
    link->u.pLayerInfo = link->u.pLayerInfo->pNext;
    VkPhysicalDeviceProperties properties;
    ((PFN_vkGetPhysicalDeviceProperties)next_instance_lookup(instance, "vkGetPhysicalDeviceProperties"))(physical, &properties);
    is_bromo = strstr(properties.deviceName, "Bromo") != NULL;
    return ((PFN_vkCreateDevice)next_instance_lookup(instance, "vkCreateDevice"))(physical, info, allocator, out);
}

PFN_vkVoidFunction device_lookup(VkDevice device, const char *name) {
    static const Draw draws[] = {draw0, draw1, draw2, draw3};
    PFN_vkVoidFunction next = next_device_lookup(device, name);
    for (int i = 0; next && !is_bromo && i < 4; i++) {
        if (strcmp(name, names[i]) == 0) {
            next_draws[i] = (Draw)next;
            return (PFN_vkVoidFunction)draws[i];
        }
    }
    return strcmp(name, "vkGetDeviceProcAddr") == 0 ? (PFN_vkVoidFunction)device_lookup : next;
}

PFN_vkVoidFunction instance_lookup(VkInstance handle, const char *name) {
    return strcmp(name, "vkCreateInstance") == 0        ? (PFN_vkVoidFunction)create_instance
           : strcmp(name, "vkCreateDevice") == 0        ? (PFN_vkVoidFunction)create_device
           : strcmp(name, "vkGetInstanceProcAddr") == 0 ? (PFN_vkVoidFunction)instance_lookup
           : strcmp(name, "vkGetDeviceProcAddr") == 0   ? (PFN_vkVoidFunction)device_lookup
           : next_instance_lookup                       ? next_instance_lookup(handle, name)
                                                        : NULL;
}
