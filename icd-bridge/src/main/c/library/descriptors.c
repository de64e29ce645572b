/*
 * Writes the descriptors of descriptor buffers, in the form that the class BufferedDescriptor describes (Vulkan, "Putting
 * Descriptors in Memory"). A descriptor follows from the call's arguments alone, so the call needs no round trip and
 * leaves nothing behind. Shaders check the descriptor when they read it.
 */
#include <string.h>

#include "connection.h"

static const uint64_t HANDLE_SALT = 0x6b8d2f35ull << 32;
static const uint64_t ADDRESS_SALT = 0x5ac391e7ull << 32;

typedef union {
    struct {
        uint64_t view, sampler;
    };
    struct {
        uint64_t address;
        uint32_t range, format;
    };
} Descriptor;

/* This is the structure of Vulkan's header, with one pointer in place of its union of pointers. */
typedef struct {
    uint32_t sType;
    const void *pNext;
    uint32_t type;
    const void *data;
} GetInfo;

static uint64_t name_of(uint64_t handle) {
    return handle ? handle ^ HANDLE_SALT : 0;
}

static Descriptor of_range(const VkDescriptorAddressInfoEXT *info, bool has_format) {
    if (!info->address) {
        return (Descriptor){0};
    }
    return (Descriptor){.address = info->address ^ ADDRESS_SALT,
                        .range = info->range > UINT32_MAX ? UINT32_MAX : (uint32_t)info->range,
                        .format = has_format ? info->format : 0};
}

static Descriptor describe(uint32_t type, const void *data) {
    const VkDescriptorImageInfo *image = data;
    switch (type) {
    case VK_DESCRIPTOR_TYPE_SAMPLER:
        return (Descriptor){.sampler = name_of(*(const uint64_t *)data)};
    case VK_DESCRIPTOR_TYPE_COMBINED_IMAGE_SAMPLER:
        return (Descriptor){.view = name_of(image->imageView), .sampler = name_of(image->sampler)};
    case VK_DESCRIPTOR_TYPE_SAMPLED_IMAGE:
    case VK_DESCRIPTOR_TYPE_STORAGE_IMAGE:
    case VK_DESCRIPTOR_TYPE_INPUT_ATTACHMENT:
        return (Descriptor){.view = name_of(image->imageView)};
    case VK_DESCRIPTOR_TYPE_UNIFORM_TEXEL_BUFFER:
    case VK_DESCRIPTOR_TYPE_STORAGE_TEXEL_BUFFER:
        return of_range(data, true);
    case VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER:
    case VK_DESCRIPTOR_TYPE_STORAGE_BUFFER:
        return of_range(data, false);
    case VK_DESCRIPTOR_TYPE_ACCELERATION_STRUCTURE_KHR:
        /* For this type the union holds a device address, and no pointer. */
        return (Descriptor){.address = (uintptr_t)data ^ ADDRESS_SALT};
    default:
        return (Descriptor){0};
    }
}

void bromo_vkGetDescriptorEXT(VkDevice device, const GetInfo *info, size_t size, void *out) {
    (void)device;
    Descriptor descriptor = info->data ? describe(info->type, info->data) : (Descriptor){0};
    memset(out, 0, size);
    memcpy(out, &descriptor, size < sizeof descriptor ? size : sizeof descriptor);
}
