/*
 * Maps device memory into the host. An allocation is a range of the shared file. Once mapped, it stays so until it is
 * freed, which makes later maps free and forgives a program that keeps a pointer too long.
 */
#include <errno.h>
#include <stdlib.h>
#include <string.h>

#include "connection.h"

typedef struct {
    Record record;
    uint64_t bytes;
    /* The address is NULL until the first map. For imported memory it is the application's own pointer. */
    char *address;
    struct Import *import;
    /* Memory that is shared by descriptor has a file of its own. */
    File file;
} Memory;

char *map_shared(Connection *connection, uint64_t position, uint64_t bytes) {
    pthread_mutex_lock(&tables_lock);
    char *address = map_range(&connection->mappings, descriptor_of(&connection->shared_file), position, bytes);
    pthread_mutex_unlock(&tables_lock);
    return address;
}

void unmap_shared(Connection *connection, const char *address) {
    if (address) {
        pthread_mutex_lock(&tables_lock);
        unmap_range(&connection->mappings, address);
        pthread_mutex_unlock(&tables_lock);
    }
}

static void release_memory(Device *device, Record *record) {
    Memory *memory = (Memory *)record;
    if (memory->import) {
        end_import(device->connection, memory->import);
    } else {
        unmap_shared(device->connection, memory->address);
    }
    close_file(&memory->file);
    free(memory);
}

/* The library's thread may need the mapping at any time, and cannot ask the renderer for the file then. */
static VkResult map_own_file(VkDevice device, uint64_t handle, Memory *memory) {
    VkMemoryGetFdInfoKHR info = {.sType = VK_STRUCTURE_TYPE_MEMORY_GET_FD_INFO_KHR,
                                 .memory = handle,
                                 .handleType = VK_EXTERNAL_MEMORY_HANDLE_TYPE_OPAQUE_FD_BIT};
    int file = -1;
    uint64_t position = 0;
    VkResult result = remote_vkMapMemory(device, handle, 0, memory->bytes, 0, &position);
    if (result != VK_SUCCESS || (result = remote_vkGetMemoryFdKHR(device, &info, &file)) != VK_SUCCESS) {
        return result;
    }
    memory->file = own_file(file);
    pthread_mutex_lock(&tables_lock);
    Mapping *mapping = map_file(&device_of(device)->connection->mappings, memory->file.descriptor, position, memory->bytes);
    if (mapping) {
        mapping->own_file = &memory->file;
        memory->address = mapping->address;
    }
    pthread_mutex_unlock(&tables_lock);
    return mapping ? VK_SUCCESS : report(VK_ERROR_OUT_OF_HOST_MEMORY, "vkAllocateMemory: cannot map %lu bytes: %m", memory->bytes);
}

/* Does the library's part for memory that is not simply a range of the shared file. */
static VkResult attach(VkDevice device, const VkMemoryAllocateInfo *info, uint64_t handle, Memory *memory) {
    const VkImportMemoryHostPointerInfoEXT *own = find_in_chain(info->pNext, VK_STRUCTURE_TYPE_IMPORT_MEMORY_HOST_POINTER_INFO_EXT);
    if (own && own->handleType) {
        if (!(memory->import = begin_import(device_of(device)->connection, (char *)own->pHostPointer, memory->bytes))) {
            return report(VK_ERROR_OUT_OF_HOST_MEMORY, "vkAllocateMemory: cannot map the copy of imported memory: %m");
        }
        memory->address = (char *)own->pHostPointer;
        return VK_SUCCESS;
    }
    const VkImportMemoryFdInfoKHR *import = find_in_chain(info->pNext, VK_STRUCTURE_TYPE_IMPORT_MEMORY_FD_INFO_KHR);
    const VkExportMemoryAllocateInfo *export = find_in_chain(info->pNext, VK_STRUCTURE_TYPE_EXPORT_MEMORY_ALLOCATE_INFO);
    if (import && import->handleType) {
        return take_over(map_own_file(device, handle, memory), import->fd);
    }
    return export && export->handleTypes & VK_EXTERNAL_MEMORY_HANDLE_TYPE_OPAQUE_FD_BIT ? map_own_file(device, handle, memory) : VK_SUCCESS;
}

VkResult bromo_vkAllocateMemory(VkDevice device, const VkMemoryAllocateInfo *info, const void *allocator, uint64_t *out) {
    Memory *memory = malloc(sizeof *memory);
    if (!memory) {
        return VK_ERROR_OUT_OF_HOST_MEMORY;
    }
    *memory = (Memory){.record.release = release_memory, .bytes = info->allocationSize, .file = NO_FILE};
    VkResult result = remote_vkAllocateMemory(device, info, allocator, out);
    if (result == VK_SUCCESS && (result = attach(device, info, *out, memory)) != VK_SUCCESS) {
        remote_vkFreeMemory(device, *out, allocator);
        *out = 0;
    }
    return keep_record(device, &memory->record, result, out, allocator, remote_vkFreeMemory);
}

void bromo_vkFreeMemory(VkDevice device, uint64_t handle, const void *allocator) {
    release_record(device_of(device), handle, release_memory);
    remote_vkFreeMemory(device, handle, allocator);
}

VkResult bromo_vkMapMemory(VkDevice handle, uint64_t memory_handle, uint64_t offset, uint64_t size, uint32_t flags, void **out) {
    Device *device = device_of(handle);
    Memory *memory = find_record(device, memory_handle, release_memory);
    if (!memory || !memory->address) {
        uint64_t position = 0;
        VkResult result = remote_vkMapMemory(handle, memory_handle, 0, size, flags, &position);
        if (result != VK_SUCCESS) {
            return result;
        }
        if (!memory) {
            return report(VK_ERROR_MEMORY_MAP_FAILED, "vkMapMemory: the memory belongs to another device");
        }
        if (!(memory->address = map_shared(device->connection, position, memory->bytes))) {
            return report(VK_ERROR_MEMORY_MAP_FAILED, "vkMapMemory: cannot map %lu bytes: %s", memory->bytes, strerror(errno));
        }
    }
    *out = memory->address + offset;
    return VK_SUCCESS;
}

VkResult bromo_vkMapMemory2(VkDevice device, const VkMemoryMapInfo *info, void **out) {
    return bromo_vkMapMemory(device, info->memory, info->offset, info->size, info->flags, out);
}

void bromo_vkUnmapMemory(VkDevice device, uint64_t memory) {
    (void)device, (void)memory;
}

VkResult bromo_vkUnmapMemory2(VkDevice device, const void *info) {
    (void)device, (void)info;
    return VK_SUCCESS;
}

/* The shared file is coherent. Only imported memory has a copy to bring up to date. */
static VkResult exchange_ranges(Device *device, uint32_t count, const VkMappedMemoryRange *ranges, bool to_host) {
    for (const VkMappedMemoryRange *range = ranges; range < ranges + count; range++) {
        const Memory *memory = find_record(device, range->memory, release_memory);
        if (memory && memory->import && range->offset < memory->bytes) {
            uint64_t rest = memory->bytes - range->offset;
            exchange(device->connection, (uintptr_t)memory->address + range->offset, range->size < rest ? range->size : rest, to_host);
        }
    }
    return VK_SUCCESS;
}

VkResult bromo_vkFlushMappedMemoryRanges(VkDevice device, uint32_t count, const VkMappedMemoryRange *ranges) {
    return exchange_ranges(device_of(device), count, ranges, false);
}

VkResult bromo_vkInvalidateMappedMemoryRanges(VkDevice device, uint32_t count, const VkMappedMemoryRange *ranges) {
    return exchange_ranges(device_of(device), count, ranges, true);
}
