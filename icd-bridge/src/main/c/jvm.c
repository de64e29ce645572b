/* The life of the process's one JVM: started or joined at first need, and ended before exit() takes it apart. */
#include <dlfcn.h>
#include <limits.h>
#include <pthread.h>
#include <semaphore.h>
#include <stdalign.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <time.h>

#include "bridge.h"

typedef enum { COLD, STARTING, RUNNING, FAILED, FORKED, EXITED } State;

/* exit() may come from a signal handler that interrupted Java code, and that call will never end. */
enum { CALLS_PATIENCE_MS = 500, JVM_PATIENCE_MS = 5000 };

JavaVM *java_vm;

static _Atomic State state = COLD;
static VkResult failure;
static pthread_mutex_t start_lock = PTHREAD_MUTEX_INITIALIZER;
static sem_t started;
static sem_t exit_requested;
static atomic_bool destroyed;

/* The calls under way, spread over cache lines so that threads which record at once share none. */
static struct {
    alignas(64) atomic_int count;
} calls[64];

static bool has_settled(void) {
    return state != STARTING;
}

static bool calls_have_ended(void) {
    for (size_t i = 0; i < COUNT(calls); i++) {
        if (calls[i].count) {
            return false;
        }
    }
    return true;
}

static bool is_destroyed(void) {
    return destroyed;
}

static void await(bool (*condition)(void), int milliseconds) {
    for (long i = 0; i < milliseconds * 5L && !condition(); i++) {
        nanosleep(&(struct timespec){.tv_nsec = 200000}, NULL);
    }
}

/* exit() runs libjvm's static destructors, under which a garbage collection or a compilation would crash. */
static void end_before_exit(void) {
    await(has_settled, JVM_PATIENCE_MS);
    State running = RUNNING;
    if (atomic_compare_exchange_strong(&state, &running, EXITED)) {
        /* A thread that is still in Java stops for good, and a later destructor may want to join it. */
        await(calls_have_ended, CALLS_PATIENCE_MS);
        sem_post(&exit_requested);
        /* With no call under way, a slow end is the JVM writing out a recording or an AOT cache. */
        await(is_destroyed, calls_have_ended() ? INT_MAX : JVM_PATIENCE_MS);
    }
}

static void after_fork_in_child(void) {
    if (state != FAILED) {
        state = FORKED;
    }
}

static void settle(VkResult result) {
    failure = result;
    state = result == VK_SUCCESS ? RUNNING : FAILED;
    sem_post(&started);
}

static void launch_failed(void) {
    settle(VK_ERROR_INITIALIZATION_FAILED);
}

static void join(void) {
    JNIEnv *env;
    if ((*java_vm)->AttachCurrentThreadAsDaemon(java_vm, (void **)&env, NULL) != JNI_OK) {
        settle(report(VK_ERROR_INITIALIZATION_FAILED, "this program's JVM admits no more threads"));
        return;
    }
    VkResult result = load_driver(env, true);
    (*java_vm)->DetachCurrentThread(java_vm);
    settle(result);
}

static void own(void *library) {
    /* Handlers run last to first, and libjvm registers its own both when it is loaded and while it starts. */
    atexit(end_before_exit);
    JNIEnv *env = launch_jvm(library, launch_failed);
    if (!env) {
        launch_failed();
        return;
    }
    atexit(end_before_exit);
    VkResult result = load_driver(env, false);
    if (result == VK_SUCCESS) {
        settle(result);
        while (sem_wait(&exit_requested) != 0) {
        }
    }
    (*java_vm)->DestroyJavaVM(java_vm);
    signals_forget_jvm();
    destroyed = true;
    if (result != VK_SUCCESS) {
        settle(result);
    }
}

static void *run_jvm_thread(void *unused) {
    void *library = open_jvm_library();
    if (!library) {
        settle(VK_ERROR_INITIALIZATION_FAILED);
        return unused;
    }
    typeof(&JNI_GetCreatedJavaVMs) created = dlsym(library, "JNI_GetCreatedJavaVMs");
    jsize count = 0;
    if (created(&java_vm, 1, &count) == JNI_OK && count > 0) {
        join();
    } else {
        own(library);
    }
    return unused;
}

static void start(void) {
    pthread_mutex_lock(&start_lock);
    if (state == COLD) {
        sem_init(&started, 0, 0);
        sem_init(&exit_requested, 0, 0);
        pthread_atfork(NULL, NULL, after_fork_in_child);
        state = STARTING;
        if (!start_thread(run_jvm_thread, NULL)) {
            settle(report(VK_ERROR_OUT_OF_HOST_MEMORY, "cannot start a thread for the JVM"));
        }
        while (sem_wait(&started) != 0) {
        }
    }
    pthread_mutex_unlock(&start_lock);
}

static VkResult refusal(void) {
    State forked = FORKED;
    if (state == FORKED) {
        failure = VK_ERROR_DEVICE_LOST;
        if (atomic_compare_exchange_strong(&state, &forked, FAILED)) {
            report(0, "this process was forked after Bromo had started, and its threads stayed behind; fork earlier");
        }
    }
    return state == FAILED ? failure : VK_ERROR_DEVICE_LOST;
}

VkResult jvm_enter(unsigned ticket) {
    if (state <= STARTING) {
        start();
    }
    calls[ticket % COUNT(calls)].count++;
    if (state == RUNNING) {
        return VK_SUCCESS;
    }
    jvm_leave(ticket);
    return refusal();
}

void jvm_leave(unsigned ticket) {
    calls[ticket % COUNT(calls)].count--;
}

bool jvm_is_running(void) {
    return state == RUNNING;
}

bool jvm_has_exited(void) {
    return state == EXITED;
}
