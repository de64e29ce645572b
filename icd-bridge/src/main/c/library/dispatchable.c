/* Wraps the renderer's queues and command buffers in structures that the loader can write to (Vulkan, "Object Model"). */
#include <stdlib.h>
#include <string.h>

#include "connection.h"

typedef struct {
    Record record;
    Dispatchable *buffers;
} CommandPool;

static Dispatchable *owner_of(Record *record) {
    return (Dispatchable *)((char *)record - offsetof(Dispatchable, record));
}

static void release_dispatchable(Device *device, Record *record) {
    (void)device;
    Dispatchable *object = owner_of(record);
    if (object->link && (*object->link = object->next)) {
        object->next->link = object->link;
    }
    free(object);
}

static void release_pool(Device *device, Record *record) {
    CommandPool *pool = (CommandPool *)record;
    while (pool->buffers) {
        release_record(device, pool->buffers->record.handle, release_dispatchable);
    }
    free(pool);
}

/* Returns NULL if there is no memory. */
static Dispatchable *wrap(Device *device, uint64_t remote) {
    Dispatchable *object = malloc(sizeof *object);
    if (object) {
        *object = (Dispatchable){.loader_word = LOADER_MAGIC, .device = device, .record = {remote, release_dispatchable}};
        if (!add_record(&device->records, &object->record)) {
            free(object);
            return NULL;
        }
    }
    return object;
}

static Dispatchable *wrapper_of(Device *device, uint64_t remote) {
    Record *record = find_record(device, remote, release_dispatchable);
    return record ? owner_of(record) : NULL;
}

uint64_t local_handle(Connection *connection, uint64_t remote) {
    pthread_mutex_lock(&tables_lock);
    uint64_t local = 0;
    for (Device *device = connection->devices; device && !local; device = device->next) {
        Record *record = record_in(&device->records, remote);
        local = device->self.record.handle == remote ? (uint64_t)device : record ? (uint64_t)owner_of(record) : 0;
    }
    pthread_mutex_unlock(&tables_lock);
    return local;
}

/* A lost device still gives a queue, so that the application can learn of the loss from it. */
static VkQueue local_queue(Device *device, uint64_t remote) {
    if (!remote && !device->connection->is_lost) {
        return 0;
    }
    Dispatchable *queue = wrapper_of(device, remote);
    if (!queue && !(queue = wrap(device, remote))) {
        /* Another thread may have asked for the same queue. */
        queue = wrapper_of(device, remote);
    }
    return (VkQueue)queue;
}

void bromo_vkGetDeviceQueue(VkDevice device, uint32_t family, uint32_t index, VkQueue *out) {
    uint64_t remote = 0;
    remote_vkGetDeviceQueue(device, family, index, &remote);
    *out = local_queue(device_of(device), remote);
}

void bromo_vkGetDeviceQueue2(VkDevice device, const void *info, VkQueue *out) {
    uint64_t remote = 0;
    remote_vkGetDeviceQueue2(device, info, &remote);
    *out = local_queue(device_of(device), remote);
}

static CommandPool *pool_of(Device *device, uint64_t handle) {
    CommandPool *pool = find_record(device, handle, release_pool);
    if (!pool && (pool = malloc(sizeof *pool))) {
        *pool = (CommandPool){.record = {handle, release_pool}};
        if (!add_record(&device->records, &pool->record)) {
            free(pool);
            return NULL;
        }
    }
    return pool;
}

void bromo_vkFreeCommandBuffers(VkDevice device, uint64_t pool, uint32_t count, const uint64_t *buffers) {
    remote_vkFreeCommandBuffers(device, pool, count, buffers);
    for (uint32_t i = 0; i < count; i++) {
        if (buffers[i]) {
            release_record(device_of(device), remote_handle(buffers[i]), release_dispatchable);
        }
    }
}

/* If the library runs out of memory, the renderer keeps the buffers that were not wrapped until their pool goes. */
VkResult bromo_vkAllocateCommandBuffers(VkDevice device, const VkCommandBufferAllocateInfo *info, uint64_t *out) {
    VkResult result = remote_vkAllocateCommandBuffers(device, info, out);
    CommandPool *pool = result == VK_SUCCESS ? pool_of(device_of(device), info->commandPool) : NULL;
    for (uint32_t i = 0; result == VK_SUCCESS && i < info->commandBufferCount; i++) {
        Dispatchable *buffer = pool ? wrap(device_of(device), out[i]) : NULL;
        if (!buffer) {
            bromo_vkFreeCommandBuffers(device, info->commandPool, i, out);
            memset(out, 0, info->commandBufferCount * sizeof *out);
            return VK_ERROR_OUT_OF_HOST_MEMORY;
        }
        if ((buffer->next = pool->buffers)) {
            buffer->next->link = &buffer->next;
        }
        *(buffer->link = &pool->buffers) = buffer;
        buffer->is_secondary = info->level == VK_COMMAND_BUFFER_LEVEL_SECONDARY;
        out[i] = (uint64_t)buffer;
    }
    return result;
}

/* The device wants only what a secondary buffer inherits. For a primary one, that pointer is ignored and may dangle. */
VkResult bromo_vkBeginCommandBuffer(uint64_t buffer, const void *info) {
    return remote_vkBeginCommandBuffer(buffer, ((const Dispatchable *)buffer)->is_secondary ? info : NULL);
}

void bromo_vkDestroyCommandPool(VkDevice device, uint64_t pool, const void *allocator) {
    remote_vkDestroyCommandPool(device, pool, allocator);
    release_record(device_of(device), pool, release_pool);
}

uint64_t remote_of_type(uint32_t type, uint64_t handle) {
    bool is_wrapped = type == VK_OBJECT_TYPE_DEVICE || type == VK_OBJECT_TYPE_QUEUE || type == VK_OBJECT_TYPE_COMMAND_BUFFER;
    return is_wrapped ? remote_handle(handle) : handle;
}

VkResult bromo_vkSetDebugUtilsObjectNameEXT(VkDevice device, const VkDebugUtilsObjectNameInfoEXT *info) {
    VkDebugUtilsObjectNameInfoEXT remote = *info;
    remote.objectHandle = remote_of_type(info->objectType, info->objectHandle);
    return remote_vkSetDebugUtilsObjectNameEXT(device, &remote);
}
