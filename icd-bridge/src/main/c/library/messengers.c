/*
 * Implements the messengers of VK_EXT_debug_utils (Vulkan, "Debug Messengers"). They belong to an instance, so they
 * live without a renderer.
 */
#include <pthread.h>

#include "library.h"

typedef uint32_t (*Callback)(uint32_t severity, uint32_t types, const void *data, uint64_t user);

typedef struct Messenger {
    struct Messenger *next;
    VkPhysicalDevice physical;
    VkDebugUtilsMessengerCreateInfoEXT info;
} Messenger;

/*
 * This lock is held while a callback runs, so that no messenger is called after it has been destroyed. A callback may
 * not call Vulkan, but it may call exit(), and the exit handlers then go without the lock that their thread holds.
 */
static pthread_rwlock_t messengers_lock = PTHREAD_RWLOCK_INITIALIZER;
static Messenger *messengers;

/* This key's value is set while the thread is in a callback. */
static pthread_key_t in_callback;

__attribute__((constructor)) static void make_key(void) {
    pthread_key_create(&in_callback, NULL);
}

static void lock_for_change(void) {
    if (!pthread_getspecific(in_callback)) {
        pthread_rwlock_wrlock(&messengers_lock);
    }
}

static void unlock_after_change(void) {
    if (!pthread_getspecific(in_callback)) {
        pthread_rwlock_unlock(&messengers_lock);
    }
}

VkResult bromo_vkCreateDebugUtilsMessengerEXT(VkInstance instance, const VkDebugUtilsMessengerCreateInfoEXT *info,
                                              const void *allocator, Messenger **out) {
    Messenger *messenger = host_allocate(allocator, sizeof *messenger, VK_SYSTEM_ALLOCATION_SCOPE_OBJECT);
    if (!messenger) {
        return VK_ERROR_OUT_OF_HOST_MEMORY;
    }
    lock_for_change();
    *messenger = (Messenger){messengers, physical_device_of(instance), *info};
    *out = messengers = messenger;
    unlock_after_change();
    return VK_SUCCESS;
}

void bromo_vkDestroyDebugUtilsMessengerEXT(VkInstance instance, Messenger *messenger, const void *allocator) {
    (void)instance;
    lock_for_change();
    Messenger **link = &messengers;
    while (*link && *link != messenger) {
        link = &(*link)->next;
    }
    Messenger *found = *link;
    if (found) {
        *link = found->next;
    }
    unlock_after_change();
    host_free(allocator, found);
}

void orphan_messengers(VkPhysicalDevice physical) {
    lock_for_change();
    for (Messenger **link = &messengers; *link;) {
        if ((*link)->physical == physical) {
            *link = (*link)->next;
        } else {
            link = &(*link)->next;
        }
    }
    unlock_after_change();
}

void unlock_messengers(void) {
    messengers_lock = (pthread_rwlock_t)PTHREAD_RWLOCK_INITIALIZER;
}

bool any_messengers(void) {
    return __atomic_load_n(&messengers, __ATOMIC_RELAXED) != NULL;
}

void tell_messengers(VkPhysicalDevice physical, uint32_t severity, uint32_t types, const void *data) {
    pthread_rwlock_rdlock(&messengers_lock);
    pthread_setspecific(in_callback, &messengers);
    for (const Messenger *each = messengers; each; each = each->next) {
        if (each->physical == physical && (each->info.messageSeverity & severity) &&
            (each->info.messageType & types)) {
            ((Callback)each->info.pfnUserCallback)(severity, types, data, each->info.pUserData);
        }
    }
    pthread_setspecific(in_callback, NULL);
    pthread_rwlock_unlock(&messengers_lock);
}

void bromo_vkSubmitDebugUtilsMessageEXT(VkInstance instance, uint32_t severity, uint32_t types, const void *data) {
    tell_messengers(physical_device_of(instance), severity, types, data);
}
