/*
 * Packs the data of descriptor update templates (Vulkan, "Descriptor Set Updates With Templates"). A template's offsets
 * and strides may lead anywhere in the host, so the renderer gets a template whose entries follow each other.
 */
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>

#include "connection.h"

typedef struct {
    Record record;
    uint64_t packed_bytes;
    uint32_t count;
    VkDescriptorUpdateTemplateEntry entries[];
} Template;

PLAIN_RELEASE(release_template)

/* Returns the bytes that the renderer reads of each descriptor. It never reads an image's layout. */
static size_t element_bytes(uint32_t type) {
    if (type == VK_DESCRIPTOR_TYPE_INLINE_UNIFORM_BLOCK) {
        return 1;
    }
    if (takes_buffer_infos(type)) {
        return sizeof(VkDescriptorBufferInfo);
    }
    bool has_view = takes_image_infos(type) && type != VK_DESCRIPTOR_TYPE_SAMPLER;
    return has_view ? offsetof(VkDescriptorImageInfo, imageLayout) : sizeof(uint64_t);
}

static uint64_t entry_bytes(const VkDescriptorUpdateTemplateEntry *entry) {
    return roundup(entry->descriptorCount * element_bytes(entry->descriptorType), sizeof(uint64_t));
}

VkResult bromo_vkCreateDescriptorUpdateTemplate(VkDevice device, const VkDescriptorUpdateTemplateCreateInfo *info,
                                                const void *allocator, uint64_t *out) {
    uint32_t count = info->descriptorUpdateEntryCount;
    const VkDescriptorUpdateTemplateEntry *given = info->pDescriptorUpdateEntries;
    Template *template = malloc(sizeof *template + count * sizeof *given);
    if (!template) {
        return VK_ERROR_OUT_OF_HOST_MEMORY;
    }
    *template = (Template){.record.release = release_template, .count = count};
    for (uint32_t i = 0; i < count; i++) {
        template->entries[i] = given[i];
        template->entries[i].offset = template->packed_bytes;
        template->entries[i].stride = element_bytes(given[i].descriptorType);
        template->packed_bytes += entry_bytes(&given[i]);
    }
    VkDescriptorUpdateTemplateCreateInfo packed = *info;
    packed.pDescriptorUpdateEntries = template->entries;
    VkResult result = remote_vkCreateDescriptorUpdateTemplate(device, &packed, allocator, out);
    memcpy(template->entries, given, count * sizeof *given);
    return keep_record(device, &template->record, result, out, allocator, remote_vkDestroyDescriptorUpdateTemplate);
}

void bromo_vkDestroyDescriptorUpdateTemplate(VkDevice device, uint64_t handle, const void *allocator) {
    remote_vkDestroyDescriptorUpdateTemplate(device, handle, allocator);
    release_record(device_of(device), handle, release_template);
}

void put_template_data(Call *call, size_t at, uint64_t handle, const void *data) {
    const Template *template = find_record(call->device, handle, release_template);
    size_t packed = put_room(call, at, template ? template->packed_bytes : 0);
    for (uint32_t i = 0; packed && template && i < template->count; i++) {
        const VkDescriptorUpdateTemplateEntry *entry = &template->entries[i];
        size_t bytes = element_bytes(entry->descriptorType);
        /* The stride of an inline uniform block is ignored. */
        size_t stride = bytes == 1 ? 1 : entry->stride;
        for (uint32_t j = 0; j < entry->descriptorCount; j++) {
            memcpy(call->connection->pending.data + packed + j * bytes, (char *)((uintptr_t)data + entry->offset + j * stride), bytes);
        }
        packed += entry_bytes(entry);
    }
}
