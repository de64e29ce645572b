/* Carries a Vulkan call from any thread of the host into Java. */
#include <pthread.h>
#include <semaphore.h>
#include <stdatomic.h>
#include <stdlib.h>

#include "bridge.h"

/* HotSpot needs about 100 KiB of its own below a frame, and the shader compiler recurses. */
enum { LEAST_STACK_BYTES = 256 << 10 };

/* A thread that makes the calls of one whose stack is too small, or is a fiber's and unknown to the JVM. */
typedef struct {
    sem_t asked;
    sem_t answered;
    int command;
    /* NULL tells the proxy to end. */
    Slot *slots;
    VkResult result;
} Proxy;

typedef struct {
    uintptr_t lowest_frame;
    uintptr_t highest_frame;
    unsigned ticket;
    bool attached;
    Proxy *proxy;
} Caller;

static pthread_key_t caller_key;

static void end_caller(void *value) {
    Caller *caller = value;
    if (caller->attached && jvm_is_running() && jvm_enter(caller->ticket) == VK_SUCCESS) {
        (*java_vm)->DetachCurrentThread(java_vm);
        jvm_leave(caller->ticket);
    }
    if (caller->proxy) {
        caller->proxy->slots = NULL;
        sem_post(&caller->proxy->asked);
    }
    free(caller);
}

__attribute__((constructor)) static void make_caller_key(void) {
    pthread_key_create(&caller_key, end_caller);
}

static Caller *new_caller(void) {
    static atomic_uint tickets;
    Caller *caller = calloc(1, sizeof *caller);
    if (!caller) {
        return NULL;
    }
    caller->ticket = tickets++;
    pthread_attr_t attributes;
    if (pthread_getattr_np(pthread_self(), &attributes) == 0) {
        void *bottom;
        size_t size;
        pthread_attr_getstack(&attributes, &bottom, &size);
        pthread_attr_destroy(&attributes);
        caller->lowest_frame = (uintptr_t)bottom + LEAST_STACK_BYTES;
        caller->highest_frame = (uintptr_t)bottom + size;
    }
    pthread_setspecific(caller_key, caller);
    return caller;
}

static JNIEnv *environment_of(Caller *caller) {
    JNIEnv *env;
    if ((*java_vm)->GetEnv(java_vm, (void **)&env, JNI_VERSION_24) == JNI_OK) {
        return env;
    }
    /* Attaching changes the thread's mask, and only the faults have to stay unblocked. */
    sigset_t mask;
    pthread_sigmask(SIG_SETMASK, NULL, &mask);
    caller->attached = (*java_vm)->AttachCurrentThreadAsDaemon(java_vm, (void **)&env, NULL) == JNI_OK;
    unblock_faults(&mask);
    pthread_sigmask(SIG_SETMASK, &mask, NULL);
    return caller->attached ? env : NULL;
}

static VkResult call_here(Caller *caller, int command, Slot *slots) {
    JNIEnv *env = environment_of(caller);
    if (!env) {
        return report(VK_ERROR_OUT_OF_HOST_MEMORY, "the JVM cannot take another thread");
    }
    jvalue arguments[] = {{.i = command}, {.j = (jlong)slots}};
    /* An exception makes JNI return false, which spares every other call the check for one. */
    if ((*env)->CallStaticBooleanMethodA(env, bridge_class, bridge_call, arguments)) {
        return VK_SUCCESS;
    }
    (*env)->ExceptionClear(env);
    return report(VK_ERROR_OUT_OF_HOST_MEMORY, "a command ran out of memory or stack");
}

static void *run_proxy(void *argument) {
    Proxy *proxy = argument;
    for (;;) {
        while (sem_wait(&proxy->asked) != 0) {
        }
        if (!proxy->slots) {
            free(proxy);
            return NULL;
        }
        proxy->result = record_in_java(proxy->command, proxy->slots);
        sem_post(&proxy->answered);
    }
}

static Proxy *new_proxy(void) {
    Proxy *proxy = calloc(1, sizeof *proxy);
    if (proxy) {
        sem_init(&proxy->asked, 0, 0);
        sem_init(&proxy->answered, 0, 0);
        if (!start_thread(run_proxy, proxy)) {
            free(proxy);
            return NULL;
        }
    }
    return proxy;
}

static VkResult call_by_proxy(Caller *caller, int command, Slot *slots) {
    Proxy *proxy = caller->proxy = caller->proxy ? caller->proxy : new_proxy();
    if (!proxy) {
        return report(VK_ERROR_OUT_OF_HOST_MEMORY, "cannot start a thread for a caller with a small stack");
    }
    proxy->command = command;
    proxy->slots = slots;
    sem_post(&proxy->asked);
    while (sem_wait(&proxy->answered) != 0) {
    }
    return proxy->result;
}

VkResult record_in_java(int command, Slot *slots) {
    Caller *caller = pthread_getspecific(caller_key);
    if (!caller && !(caller = new_caller())) {
        return VK_ERROR_OUT_OF_HOST_MEMORY;
    }
    VkResult result = jvm_enter(caller->ticket);
    if (result == VK_SUCCESS) {
        uintptr_t frame = (uintptr_t)__builtin_frame_address(0);
        bool has_room = frame > caller->lowest_frame && frame < caller->highest_frame;
        result = has_room ? call_here(caller, command, slots) : call_by_proxy(caller, command, slots);
        jvm_leave(caller->ticket);
    }
    return result;
}

VkResult call_java(int command, Slot *slots) {
    if (jvm_is_running()) {
        signals_reclaim();
    }
    return record_in_java(command, slots);
}
