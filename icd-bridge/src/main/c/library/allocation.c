/*
 * Calls the application's allocation callbacks. They are called here, because they must run on the caller's own
 * thread (Vulkan, "Host Memory"). The renderer's heap cannot come from them, so for an object that lives there
 * they give only a token that ties its handle to them. That is enough for a program that counts its objects, or
 * makes their creation fail.
 */
#include <stdalign.h>
#include <stdlib.h>
#include <string.h>

#include "connection.h"

typedef void *(*Allocate)(uint64_t user, size_t bytes, size_t alignment, uint32_t scope);
typedef void (*Free)(uint64_t user, void *memory);

/* A block remembers its allocator, for a program that leaves the callbacks out when it destroys an object. */
typedef struct {
    Free release;
    uint64_t user;
    max_align_t contents[];
} Block;

void *host_allocate(const VkAllocationCallbacks *callbacks, size_t bytes, uint32_t scope) {
    size_t all = sizeof(Block) + bytes;
    Block *block =
        callbacks ? ((Allocate)callbacks->pfnAllocation)(callbacks->pUserData, all, alignof(Block), scope) : malloc(all);
    if (!block) {
        return NULL;
    }
    block->release = callbacks ? (Free)callbacks->pfnFree : NULL;
    block->user = callbacks ? callbacks->pUserData : 0;
    return memset(block->contents, 0, bytes);
}

void host_free(const VkAllocationCallbacks *callbacks, void *memory) {
    if (!memory) {
        return;
    }
    Block *block = (Block *)((char *)memory - offsetof(Block, contents));
    if (!block->release) {
        free(block);
    } else if (callbacks) {
        ((Free)callbacks->pfnFree)(callbacks->pUserData, block);
    } else {
        block->release(block->user, block);
    }
}

/* Until its object exists, a token's handle links it to the next one. */
bool reserve_tokens(Record **tokens, const void *callbacks, uint32_t count, uint64_t *handles) {
    *tokens = NULL;
    if (callbacks) {
        memset(handles, 0, count * sizeof *handles);
    }
    for (uint32_t i = 0; callbacks && i < count; i++) {
        Record *token = host_allocate(callbacks, sizeof *token, VK_SYSTEM_ALLOCATION_SCOPE_OBJECT);
        if (!token) {
            assign_tokens(*tokens, 0, callbacks, handles);
            return false;
        }
        *token = (Record){.handle = (uintptr_t)*tokens};
        *tokens = token;
    }
    return true;
}

void assign_tokens(Record *tokens, VkDevice device, const void *callbacks, const uint64_t *handles) {
    while (tokens) {
        Record *token = tokens;
        tokens = (Record *)token->handle;
        token->handle = *handles++;
        if (!token->handle || !add_record(&device_of(device)->tokens, token)) {
            host_free(callbacks, token);
        }
    }
}

void return_token(VkDevice device, uint64_t handle, const void *callbacks) {
    host_free(callbacks, take_record(&device_of(device)->tokens, handle));
}
