/*
 * Keeps the application's private data (Vulkan, "Private Data"), which the renderer has no use for. The lower half of a
 * handle is its place in the renderer's table, and a later object in that place has another upper half. So a slot needs
 * one value for each place, and a value goes when its object does.
 */
#include <stdlib.h>
#include <string.h>

#include "connection.h"

/* The renderer's heap could not hold this many objects, so a larger place is that of a wrong handle. */
enum { MOST_PLACES = 1 << 28 };

typedef struct {
    uint64_t object;
    uint64_t data;
} Value;

typedef struct {
    Record record;
    /* These belong to tables_lock. */
    Value *values;
    size_t count;
} DataSlot;

static void release_slot(Device *device, Record *record) {
    (void)device;
    free(((DataSlot *)record)->values);
    free(record);
}

VkResult bromo_vkCreatePrivateDataSlot(VkDevice device, const void *info, const void *allocator, uint64_t *out) {
    DataSlot *slot = malloc(sizeof *slot);
    if (!slot) {
        return VK_ERROR_OUT_OF_HOST_MEMORY;
    }
    *slot = (DataSlot){.record.release = release_slot};
    VkResult result = remote_vkCreatePrivateDataSlot(device, info, allocator, out);
    return keep_record(device, &slot->record, result, out, allocator, remote_vkDestroyPrivateDataSlot);
}

void bromo_vkDestroyPrivateDataSlot(VkDevice device, uint64_t slot, const void *allocator) {
    remote_vkDestroyPrivateDataSlot(device, slot, allocator);
    release_record(device_of(device), slot, release_slot);
}

static bool has_room(DataSlot *slot, size_t place) {
    Value *values = place < slot->count ? NULL : realloc(slot->values, 2 * place * sizeof *values);
    if (values) {
        memset(values + slot->count, 0, (2 * place - slot->count) * sizeof *values);
        slot->values = values;
        slot->count = 2 * place;
    }
    return place < slot->count;
}

VkResult bromo_vkSetPrivateData(VkDevice device, uint32_t type, uint64_t handle, uint64_t slot_handle, uint64_t data) {
    DataSlot *slot = find_record(device_of(device), slot_handle, release_slot);
    uint64_t object = remote_of_type(type, handle);
    size_t place = (uint32_t)object;
    if (!slot || place == 0 || place >= MOST_PLACES) {
        return report(VK_ERROR_UNKNOWN, "vkSetPrivateData: 0x%lx is not a live %s", slot ? handle : slot_handle,
                      slot ? "object" : "private data slot");
    }
    pthread_mutex_lock(&tables_lock);
    bool fits = has_room(slot, place);
    if (fits) {
        slot->values[place] = (Value){object, data};
    }
    pthread_mutex_unlock(&tables_lock);
    return fits ? VK_SUCCESS : VK_ERROR_OUT_OF_HOST_MEMORY;
}

void bromo_vkGetPrivateData(VkDevice device, uint32_t type, uint64_t handle, uint64_t slot_handle, uint64_t *out) {
    const DataSlot *slot = find_record(device_of(device), slot_handle, release_slot);
    uint64_t object = remote_of_type(type, handle);
    size_t place = (uint32_t)object;
    pthread_mutex_lock(&tables_lock);
    *out = slot && place < slot->count && slot->values[place].object == object ? slot->values[place].data : 0;
    pthread_mutex_unlock(&tables_lock);
}
