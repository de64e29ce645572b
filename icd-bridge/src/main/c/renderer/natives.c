/* Loads the driver's classes, and lends them the few things that Java cannot do cheaply. */
#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <linux/futex.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/param.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "renderer.h"

#define PACKAGE "org/bromo/bridge/"
#define NATIVE(type, name, ...) \
    static type JNICALL name(__attribute__((unused)) JNIEnv *env, __attribute__((unused)) jobject self, ##__VA_ARGS__)

enum { EXTERNAL_SEALS = F_SEAL_SHRINK | F_SEAL_GROW | F_SEAL_SEAL, SPARE_DESCRIPTORS = 64 };

Bridge bridge;

NATIVE(jlong, map, jlong bytes) {
    void *start = mmap(NULL, (size_t)bytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    return start == MAP_FAILED ? 0 : (jlong)start;
}

NATIVE(void, unmap, jlong address, jlong bytes) {
    munmap((void *)address, (size_t)bytes);
}

static jlong or_throw(JNIEnv *env, const char *address) {
    if (!address) {
        const char *cause = errno == EFBIG ? "device memory is a file in memory, and \"ulimit -f\" limits its size" : strerror(errno);
        (*env)->ThrowNew(env, (*env)->FindClass(env, "java/lang/OutOfMemoryError"), cause);
    }
    return (jlong)address;
}

NATIVE(jlong, map_allocation, jlong position, jlong bytes) {
    char *address = map_shared((uint64_t)position, (uint64_t)bytes, (uint64_t)(position + MAX(bytes, 1)));
    if (address) {
        enlarge_later(address, (size_t)bytes);
    }
    return or_throw(env, address);
}

NATIVE(jlong, map_import, jlong host_address, jlong bytes) {
    errno = EFAULT;
    bool is_address = (uint64_t)host_address < IMPORT_COPIES - (uint64_t)bytes;
    return or_throw(env, is_address ? map_shared(IMPORT_COPIES + (uint64_t)host_address, (uint64_t)bytes, IMPORTS_END) : NULL);
}

NATIVE(void, unmap_either, jlong address) {
    never_enlarge((const char *)address);
    unmap_shared((const char *)address);
}

/* With an old size of zero, mremap leaves the first mapping in place. */
NATIVE(jboolean, alias, jlong source, jlong address, jlong bytes) {
    return mremap((void *)source, 0, (size_t)bytes, MREMAP_MAYMOVE | MREMAP_FIXED, (void *)address) != MAP_FAILED;
}

NATIVE(void, blank, jlong address, jlong bytes) {
    int flags = MAP_PRIVATE | MAP_ANONYMOUS | MAP_FIXED | MAP_NORESERVE;
    or_throw(env, mmap((void *)address, (size_t)bytes, PROT_READ | PROT_WRITE, flags, -1, 0) == MAP_FAILED ? NULL : (char *)address);
}

NATIVE(void, discard, jlong position, jlong bytes) {
    discard_shared((uint64_t)position, (uint64_t)bytes);
}

/* A program can share objects without end, and its threads' sockets need descriptors too. New ones take the lowest number. */
static bool leaves_descriptors(int file) {
    return file < getdtablesize() - SPARE_DESCRIPTORS;
}

NATIVE(jint, create_file, jlong bytes) {
    int file = memfd_create("bromo-external", MFD_CLOEXEC | MFD_ALLOW_SEALING);
    if (!leaves_descriptors(file) || ftruncate(file, bytes) != 0 || fcntl(file, F_ADD_SEALS, EXTERNAL_SEALS) != 0) {
        close(file);
        return -1;
    }
    return file;
}

NATIVE(jlong, map_external, jint file, jlong bytes) {
    struct stat status;
    int seals = fcntl(file, F_GET_SEALS);
    bool fits = leaves_descriptors(file) && seals >= 0 && (seals & EXTERNAL_SEALS) == EXTERNAL_SEALS && fstat(file, &status) == 0 && status.st_size >= bytes;
    void *start = fits ? mmap(NULL, (size_t)bytes, PROT_READ | PROT_WRITE, MAP_SHARED, file, 0) : MAP_FAILED;
    return start == MAP_FAILED ? 0 : (jlong)start;
}

NATIVE(void, close_file, jint file) {
    close(file);
}

NATIVE(void, await_change, jlong address, jint value, jlong nanoseconds) {
    syscall(SYS_futex, address, FUTEX_WAIT, value, &(struct timespec){nanoseconds / 1000000000, nanoseconds % 1000000000});
}

NATIVE(void, announce_change, jlong address) {
    syscall(SYS_futex, address, FUTEX_WAKE, INT_MAX);
}

NATIVE(jlong, room, jlong held) {
    return (jlong)memory_room((uint64_t)held);
}

NATIVE(jlong, process_id) {
    return host_process;
}

NATIVE(jlong, ask, jint kind, jlong text, jint text_bytes, jlongArray words) {
    Request request = {.kind = (uint32_t)kind, .text_bytes = (uint32_t)text_bytes};
    (*env)->GetLongArrayRegion(env, words, 0, (*env)->GetArrayLength(env, words), request.words);
    return ask_library(request, (const char *)text);
}

static const JNINativeMethod of_pages[] = {
    {"map", "(J)J", map},
    {"unmap", "(JJ)V", unmap},
    {"mapShared", "(JJ)J", map_allocation},
    {"mapImport", "(JJ)J", map_import},
    {"unmapShared", "(J)V", unmap_either},
    {"alias", "(JJJ)Z", alias},
    {"blank", "(JJ)V", blank},
    {"discard", "(JJ)V", discard},
    {"createFile", "(J)I", create_file},
    {"mapFile", "(IJ)J", map_external},
    {"closeFile", "(I)V", close_file},
    {"awaitChange", "(JIJ)V", await_change},
    {"announceChange", "(J)V", announce_change},
    {"room", "(J)J", room},
};

static const JNINativeMethod of_host[] = {
    {"processId", "()J", process_id},
    {"ask", "(IJI[J)J", ask},
};

static void *require(void *found) {
    if (!found) {
        await_cache_check();
        refuse("cannot load the driver from %s, which needs Java 25; run \"bromo manifest\" to build it again", installed_file("jar"));
    }
    return found;
}

static void lend(JNIEnv *env, const char *class_name, const JNINativeMethod *methods, jint count) {
    jclass class = require((*env)->FindClass(env, class_name));
    require((*env)->RegisterNatives(env, class, methods, count) == JNI_OK ? class : NULL);
}

void load_bridge(JNIEnv *env) {
    lend(env, PACKAGE "NativePages", of_pages, COUNT(of_pages));
    lend(env, PACKAGE "RemoteHost", of_host, COUNT(of_host));
    bridge.class = require((*env)->NewGlobalRef(env, require((*env)->FindClass(env, PACKAGE "Bridge"))));
    bridge.run = require((*env)->GetStaticMethodID(env, bridge.class, "run", "(JJJ)Z"));
    bridge.stop_work = require((*env)->GetStaticMethodID(env, bridge.class, "stopWork", "()V"));
    bridge.free_objects = require((*env)->GetStaticMethodID(env, bridge.class, "freeObjects", "()Z"));
}
