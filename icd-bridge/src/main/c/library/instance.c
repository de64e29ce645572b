/*
 * Implements instances and the queries of the physical device. The loader makes an instance of every installed driver,
 * and programs look at every device before they choose. So all of that is answered here, from the tables that the build
 * generates, without a renderer.
 */
#include <string.h>
#include <sys/param.h>

#include "library.h"

enum { HEADER_BYTES = sizeof(VkBaseOutStructure) };

/* A dispatchable handle points to a word that the loader overwrites. */
typedef struct {
    uintptr_t instance_word;
    uintptr_t physical_device_word;
    int minor_version;
    SubgroupSetting subgroups;
} Instance;

VkResult fit(uint32_t available, uint32_t *count, const void *array) {
    if (array && *count < available) {
        return VK_INCOMPLETE;
    }
    *count = available;
    return VK_SUCCESS;
}

void *find_in_chain(void *chain, uint32_t type) {
    VkBaseOutStructure *link = chain;
    while (link && link->sType != type) {
        link = link->pNext;
    }
    return link;
}

VkResult enumerate(const void *elements, uint32_t available, size_t size, uint32_t *count, void *array) {
    VkResult result = fit(available, count, array);
    if (array) {
        memcpy(array, elements, *count * size);
    }
    return result;
}

int find_extension(const VkExtensionProperties *list, uint32_t count, const char *name) {
    for (uint32_t i = 0; i < count; i++) {
        if (strcmp((const char *)list[i].extensionName, name) == 0) {
            return is_hidden(name) ? -1 : (int)i;
        }
    }
    return -1;
}

static VkResult enumerate_extensions(const VkExtensionProperties *list, uint32_t listed, uint32_t *count,
                                     VkExtensionProperties *out) {
    uint32_t shown = 0;
    for (uint32_t i = 0; i < listed; i++) {
        if (!is_hidden((const char *)list[i].extensionName)) {
            if (out && shown < *count) {
                out[shown] = list[i];
            }
            shown++;
        }
    }
    return fit(shown, count, out);
}

const Answer *find_answer(const Answer *answers, uint32_t type) {
    for (; answers->contents; answers++) {
        if (answers->type == type) {
            return answers;
        }
    }
    return NULL;
}

VkResult bromo_vkEnumerateInstanceVersion(uint32_t *version) {
    *version = answer_VkPhysicalDeviceProperties.apiVersion;
    return VK_SUCCESS;
}

VkResult bromo_vkEnumerateInstanceExtensionProperties(const char *layer, uint32_t *count, VkExtensionProperties *out) {
    return layer ? VK_ERROR_LAYER_NOT_PRESENT
                 : enumerate_extensions(instance_extensions, COUNT(instance_extensions), count, out);
}

VkResult bromo_vkCreateInstance(const VkInstanceCreateInfo *info, const void *allocator, VkInstance *out) {
    const char *const *names = info->ppEnabledExtensionNames;
    for (uint32_t i = 0; i < info->enabledExtensionCount; i++) {
        if (find_extension(instance_extensions, COUNT(instance_extensions), names[i]) < 0) {
            return report(VK_ERROR_EXTENSION_NOT_PRESENT, "vkCreateInstance: %s %s", why_missing(is_hidden(names[i])),
                          names[i]);
        }
    }
    if (!find_java_home()) {
        return VK_ERROR_INCOMPATIBLE_DRIVER;
    }
    Instance *instance = host_allocate(allocator, sizeof *instance, VK_SYSTEM_ALLOCATION_SCOPE_INSTANCE);
    if (!instance) {
        return VK_ERROR_OUT_OF_HOST_MEMORY;
    }
    const VkApplicationInfo *application = info->pApplicationInfo;
    *instance = (Instance){LOADER_MAGIC, LOADER_MAGIC, application ? application->apiVersion >> 12 & 0x3FF : 0,
                           read_subgroup_setting()};
    *out = (VkInstance)instance;
    return VK_SUCCESS;
}

void bromo_vkDestroyInstance(VkInstance instance, const void *allocator) {
    if (instance) {
        orphan_messengers(physical_device_of(instance));
        host_free(allocator, (Instance *)instance);
    }
}

VkPhysicalDevice physical_device_of(VkInstance instance) {
    return (VkPhysicalDevice) & ((Instance *)instance)->physical_device_word;
}

static const Instance *instance_of(VkPhysicalDevice physical) {
    return (const Instance *)(physical - offsetof(Instance, physical_device_word));
}

int minor_version_of(VkPhysicalDevice physical) {
    return instance_of(physical)->minor_version;
}

const SubgroupSetting *subgroups_of(VkPhysicalDevice physical) {
    return &instance_of(physical)->subgroups;
}

VkResult bromo_vkEnumeratePhysicalDevices(VkInstance instance, uint32_t *count, VkPhysicalDevice *out) {
    VkPhysicalDevice only = physical_device_of(instance);
    return enumerate(&only, 1, sizeof only, count, out);
}

VkResult bromo_vkEnumeratePhysicalDeviceGroups(VkInstance instance, uint32_t *count,
                                               VkPhysicalDeviceGroupProperties *out) {
    VkResult result = fit(1, count, out);
    if (out && *count) {
        out->physicalDeviceCount = 1;
        memset(out->physicalDevices, 0, sizeof out->physicalDevices);
        out->physicalDevices[0] = physical_device_of(instance);
        out->subsetAllocation = VK_FALSE;
    }
    return result;
}

VkResult bromo_vkEnumerateDeviceExtensionProperties(VkPhysicalDevice device, const char *layer, uint32_t *count,
                                                    VkExtensionProperties *out) {
    (void)device;
    return layer ? VK_ERROR_LAYER_NOT_PRESENT
                 : enumerate_extensions(device_extensions, COUNT(device_extensions), count, out);
}

/* An image's memory is the same in every layout, so the host can copy in all of them. */
static const uint32_t host_copy_layouts[] = {
    VK_IMAGE_LAYOUT_GENERAL,
    VK_IMAGE_LAYOUT_COLOR_ATTACHMENT_OPTIMAL,
    VK_IMAGE_LAYOUT_DEPTH_STENCIL_ATTACHMENT_OPTIMAL,
    VK_IMAGE_LAYOUT_DEPTH_STENCIL_READ_ONLY_OPTIMAL,
    VK_IMAGE_LAYOUT_SHADER_READ_ONLY_OPTIMAL,
    VK_IMAGE_LAYOUT_TRANSFER_SRC_OPTIMAL,
    VK_IMAGE_LAYOUT_TRANSFER_DST_OPTIMAL,
    VK_IMAGE_LAYOUT_PREINITIALIZED,
    VK_IMAGE_LAYOUT_DEPTH_READ_ONLY_STENCIL_ATTACHMENT_OPTIMAL,
    VK_IMAGE_LAYOUT_DEPTH_ATTACHMENT_STENCIL_READ_ONLY_OPTIMAL,
    VK_IMAGE_LAYOUT_DEPTH_ATTACHMENT_OPTIMAL,
    VK_IMAGE_LAYOUT_DEPTH_READ_ONLY_OPTIMAL,
    VK_IMAGE_LAYOUT_STENCIL_ATTACHMENT_OPTIMAL,
    VK_IMAGE_LAYOUT_STENCIL_READ_ONLY_OPTIMAL,
    VK_IMAGE_LAYOUT_READ_ONLY_OPTIMAL,
    VK_IMAGE_LAYOUT_ATTACHMENT_OPTIMAL,
    VK_IMAGE_LAYOUT_PRESENT_SRC_KHR,
};

static void list_layouts(uint32_t *count, uint32_t *layouts) {
    enumerate(host_copy_layouts, COUNT(host_copy_layouts), sizeof *layouts, count, layouts);
}

/* Fills a structure that brings two arrays of the caller's for those layouts. Its other members surround them. */
#define FILL_WITH_LAYOUTS(Type, structure)                                                                             \
    do {                                                                                                               \
        Type *own = (Type *)(structure);                                                                               \
        size_t first = offsetof(Type, copySrcLayoutCount), end = offsetof(Type, optimalTilingLayoutUUID);              \
        memcpy((char *)own + HEADER_BYTES, (const char *)&answer_##Type + HEADER_BYTES, first - HEADER_BYTES);         \
        memcpy((char *)own + end, (const char *)&answer_##Type + end, sizeof(Type) - end);                             \
        list_layouts(&own->copySrcLayoutCount, own->pCopySrcLayouts);                                                  \
        list_layouts(&own->copyDstLayoutCount, own->pCopyDstLayouts);                                                  \
    } while (0)

/*
 * Fills each structure of a pNext chain. Those that Bromo does not know are left as they are (Vulkan, "Extending
 * Vulkan").
 */
static void fill_chain(const Answer *answers, void *chain) {
    for (VkBaseOutStructure *out = chain; out; out = out->pNext) {
        const Answer *answer = find_answer(answers, out->sType);
        if (answer && answer->contents == &answer_VkPhysicalDeviceHostImageCopyProperties) {
            FILL_WITH_LAYOUTS(VkPhysicalDeviceHostImageCopyProperties, out);
        } else if (answer && answer->contents == &answer_VkPhysicalDeviceVulkan14Properties) {
            FILL_WITH_LAYOUTS(VkPhysicalDeviceVulkan14Properties, out);
        } else if (answer) {
            memcpy((char *)out + HEADER_BYTES, (const char *)answer->contents + HEADER_BYTES,
                   answer->bytes - HEADER_BYTES);
            hide_features(answer, (uint32_t *)(out + 1));
        }
    }
}

void bromo_vkGetPhysicalDeviceFeatures(VkPhysicalDevice device, VkPhysicalDeviceFeatures *out) {
    (void)device;
    *out = answer_VkPhysicalDeviceFeatures;
    hide_features(&core_features, (uint32_t *)out);
}

void bromo_vkGetPhysicalDeviceFeatures2(VkPhysicalDevice device, VkPhysicalDeviceFeatures2 *out) {
    bromo_vkGetPhysicalDeviceFeatures(device, &out->features);
    fill_chain(feature_answers, out->pNext);
}

void bromo_vkGetPhysicalDeviceProperties(VkPhysicalDevice device, VkPhysicalDeviceProperties *out) {
    (void)device;
    *out = *offered_properties();
}

void bromo_vkGetPhysicalDeviceProperties2(VkPhysicalDevice device, VkPhysicalDeviceProperties2 *out) {
    bromo_vkGetPhysicalDeviceProperties(device, &out->properties);
    fill_chain(property_answers, out->pNext);
    apply_settings(subgroups_of(device), out->pNext);
    VkPhysicalDeviceLayeredApiPropertiesListKHR *layers =
        find_in_chain(out->pNext, VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_LAYERED_API_PROPERTIES_LIST_KHR);
    if (layers) {
        layers->layeredApiCount = 0;
    }
}

void bromo_vkGetPhysicalDeviceMemoryProperties(VkPhysicalDevice device, VkPhysicalDeviceMemoryProperties *out) {
    (void)device;
    *out = answer_VkPhysicalDeviceMemoryProperties;
}

void bromo_vkGetPhysicalDeviceMemoryProperties2(VkPhysicalDevice device, VkPhysicalDeviceMemoryProperties2 *out) {
    fill_chain(property_answers, out->pNext);
    VkPhysicalDeviceMemoryBudgetPropertiesEXT *budget =
        find_in_chain(out->pNext, VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_MEMORY_BUDGET_PROPERTIES_EXT);
    if (budget) {
        uint64_t heap_bytes = budget->heapBudget[0];
        /* Without a renderer, nothing has been allocated. */
        uint64_t possible = ask_for_budget(device, out) ? budget->heapBudget[0] : memory_room(0);
        /* Vulkan forbids a budget of zero. */
        budget->heapBudget[0] = MAX(MIN(possible, heap_bytes), 1);
    }
    bromo_vkGetPhysicalDeviceMemoryProperties(device, &out->memoryProperties);
}

void bromo_vkGetPhysicalDeviceQueueFamilyProperties(VkPhysicalDevice device, uint32_t *count,
                                                    VkQueueFamilyProperties *out) {
    (void)device;
    enumerate(queue_families, COUNT(queue_families), sizeof *out, count, out);
}

void bromo_vkGetPhysicalDeviceQueueFamilyProperties2(VkPhysicalDevice device, uint32_t *count,
                                                     VkQueueFamilyProperties2 *out) {
    (void)device;
    *count = out ? MIN(*count, COUNT(queue_families)) : COUNT(queue_families);
    for (uint32_t i = 0; out && i < *count; i++) {
        out[i].queueFamilyProperties = queue_families[i];
        fill_chain(property_answers, out[i].pNext);
    }
}
