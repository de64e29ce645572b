/*
 * Calls the application's allocation callbacks. They are called here and never from Java, because they must run on the
 * caller's own thread (Vulkan, "Host Memory"). The JVM's heap cannot come from them, so for an object that lives there
 * they give only the record that ties its handle to them. That is enough for a program that counts its objects, or
 * makes their creation fail.
 */
#include <pthread.h>
#include <search.h>
#include <stdalign.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>

#include "bridge.h"

typedef void *(*Allocate)(uint64_t user, size_t bytes, size_t alignment, uint32_t scope);
typedef void (*Free)(uint64_t user, void *memory);

/* A block remembers its allocator, for a program that leaves the callbacks out when it destroys an object. */
typedef struct {
    Free release;
    uint64_t user;
    max_align_t contents[];
} Block;

typedef struct Object {
    uint64_t handle;
    /* The next of the objects that one command is creating. */
    struct Object *next;
} Object;

static pthread_mutex_t objects_lock = PTHREAD_MUTEX_INITIALIZER;
static void *objects;
static atomic_size_t object_count;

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

static int by_handle(const void *first, const void *second) {
    uint64_t one = ((const Object *)first)->handle;
    uint64_t other = ((const Object *)second)->handle;
    return (one > other) - (one < other);
}

static bool remember(Object *object) {
    pthread_mutex_lock(&objects_lock);
    bool entered = tsearch(object, &objects, by_handle) != NULL;
    object_count += entered;
    pthread_mutex_unlock(&objects_lock);
    return entered;
}

VkResult create_in_java(int command, Slot *slots, const void *callbacks, uint32_t count, uint64_t *handles) {
    memset(handles, 0, count * sizeof *handles);
    VkResult result = VK_SUCCESS;
    Object *reserved = NULL;
    for (uint32_t i = 0; i < count && result == VK_SUCCESS; i++) {
        Object *object = host_allocate(callbacks, sizeof *object, VK_SYSTEM_ALLOCATION_SCOPE_OBJECT);
        if (object) {
            object->next = reserved;
            reserved = object;
        } else {
            result = VK_ERROR_OUT_OF_HOST_MEMORY;
        }
    }
    if (result == VK_SUCCESS && (result = call_java(command, slots)) == VK_SUCCESS) {
        result = (VkResult)slots[0].l;
    }
    while (reserved) {
        Object *object = reserved;
        reserved = object->next;
        object->handle = *handles++;
        if (!object->handle || !remember(object)) {
            host_free(callbacks, object);
        }
    }
    return result;
}

void forget_object(uint64_t handle, const void *callbacks) {
    if (object_count == 0) {
        return;
    }
    pthread_mutex_lock(&objects_lock);
    Object **found = tfind(&(Object){.handle = handle}, &objects, by_handle);
    Object *object = found ? *found : NULL;
    if (object) {
        tdelete(object, &objects, by_handle);
        object_count--;
    }
    pthread_mutex_unlock(&objects_lock);
    host_free(callbacks, object);
}
