/* Declares what the source files of the shared library use of each other, file by file. */
#pragma once

#include <jni.h>
#include <signal.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include "generated.h"

#define COUNT(array) (sizeof(array) / sizeof *(array))

/* report.c */

/* Prints one line that begins "bromo: ", and returns the result. */
__attribute__((format(printf, 2, 3))) VkResult report(VkResult result, const char *format, ...);

/* settings.c */

/*
 * The value of BROMO_SUBGROUP_SIZE, which an instance reports and its devices obey. It is read once, so that the two
 * agree.
 */
typedef struct {
    /* The size is zero if the value is wrong. */
    uint32_t size;
    char text[32];
} SubgroupSetting;

SubgroupSetting read_subgroup_setting(void);

/* Overwrites the members that the settings replace, in a filled chain of property structures. */
void apply_settings(const SubgroupSetting *subgroups, void *chain);
VkResult check_settings(const SubgroupSetting *subgroups);

/* instance.c */

/*
 * Implements Vulkan's two-call idiom: sets *count to the number of elements to write or, without an array, to the
 * number available.
 */
VkResult fit(uint32_t available, uint32_t *count, const void *array);
VkResult enumerate(const void *elements, uint32_t available, size_t size, uint32_t *count, void *array);

/* Returns the structure of that type in a pNext chain, or NULL. */
void *find_in_chain(void *chain, uint32_t type);

/* Returns the index of an extension in the list, or -1 if it is missing or hidden. */
int find_extension(const VkExtensionProperties *list, uint32_t count, const char *name);
const Answer *find_answer(const Answer *answers, uint32_t type);

VkPhysicalDevice physical_device_of(VkInstance instance);

/* Returns the x of the version Vulkan 1.x that the application asked for. */
int minor_version_of(VkPhysicalDevice physical);
const SubgroupSetting *subgroups_of(VkPhysicalDevice physical);

/* device.c */

bool device_exposes(VkDevice device, const EntryPoint *command);

/* allocation.c */

/*
 * Returns zeroed memory from the application's callbacks or, if they are NULL, from the C heap. Returns NULL if there
 * is none.
 */
void *host_allocate(const VkAllocationCallbacks *callbacks, size_t bytes, uint32_t scope);
void host_free(const VkAllocationCallbacks *callbacks, void *memory);

/* names.c */

/* Prints a line for each BROMO_* variable that means nothing, once in a process. */
void hint_at_unknown_settings(void);

/* hiding.c */

bool is_hidden(const char *name);

/* Clears the hidden features. `flags` is the first VkBool32 of a structure that the answer has filled. */
void hide_features(const Answer *answer, uint32_t *flags);
bool is_hidden_feature(const char *name);
VkResult check_hidden_names(void);

/* Returns the words that a message puts before the name of a missing extension or feature. */
const char *why_missing(bool hidden);

/* memory.c */

/* Returns how many more bytes the program may be given, if it holds that many bytes of device memory. */
uint64_t memory_room(uint64_t held);

/* Returns the address space that "ulimit -v" leaves, or ULONG_MAX without a limit. */
unsigned long mebibytes_left(void);

/* Keeps address space from the program, for threads that have yet to start. */
void set_aside(unsigned long mebibytes);

/* pages.c */

/* Returns zeroed memory that costs nothing until it is touched, or NULL. */
void *map_pages(size_t bytes);
void unmap_pages(void *start, size_t bytes);

/* prefault.c */

/*
 * Prefaults the AOT cache, and must be called just before the JVM starts. It does nothing without a cache or a second
 * CPU.
 */
void prefault_cache(const JavaVMInitArgs *arguments);

/* messengers.c */

void tell_messengers(VkPhysicalDevice physical, uint32_t severity, uint32_t types, const void *data);

/*
 * Unlinks the messengers that the application forgot to destroy, which must not hear from the next instance at the same
 * address.
 */
void orphan_messengers(VkPhysicalDevice physical);

/* jdk.c */

/* Fails unless the process has a JVM that is new enough, or one is installed. Starts nothing. */
VkResult check_java(void);

/* Returns the process's JVM library, loading it if need be; or reports why not and returns NULL. */
void *open_jvm_library(void);

/* Returns the path of one of this build's files, next to the library. The caller frees it. */
char *installed_file(const char *extension);

/* jvm.c */

extern JavaVM *java_vm;

/* Starts or joins the JVM if need be. After a success, the JVM stays until jvm_leave with the same ticket. */
VkResult jvm_enter(unsigned ticket);
void jvm_leave(unsigned ticket);
bool jvm_is_running(void);

/* launch.c */

/* Makes a JVM. Where HotSpot would end the process, `failed` is called instead, and this never returns. */
JNIEnv *launch_jvm(void *library, void (*failed)(void));

/* options.c */

/*
 * Returns the JVM's options, of which the first `spare` are left for the caller to fill in. Without memory, the list is
 * empty.
 */
JavaVMInitArgs jvm_options(int spare);

/* classes.c */

extern jclass bridge_class;
extern jmethodID bridge_call;

VkResult load_driver(JNIEnv *env, bool joined);

/* threads.c */

/* Starts a detached thread that takes none of the host's signals. */
bool start_thread(void *(*run)(void *), void *argument);

/* signals.c */

void block_host_signals(sigset_t *before);
void unblock_faults(sigset_t *mask);
int spare_signal(void);
void signals_before_launch(void *library);
void signals_after_launch(void);
void signals_reclaim(void);
void signals_forget_jvm(void);

/* surface.c and x11.c */

typedef struct {
    /* The loader's own surfaces begin with the number of their platform, which is never this tag. */
    uint32_t tag;
    /* The connection is NULL for a headless surface. */
    void *connection;
    uint32_t window;
    uint32_t context;
} Surface;

typedef struct {
    uint32_t width;
    uint32_t height;
    uint32_t depth;
} Geometry;

/*
 * Returns false for a surface of a platform that only another driver supports. The loader then passes its own
 * structure.
 */
bool is_own_surface(const Surface *surface);

bool x11_load(void);
void *x11_connection_of(void *display);
uint32_t x11_new_id(void *connection);
bool x11_visual_fits(void *connection, uint32_t visual);
bool x11_window_fits(const Surface *surface);

/* Returns false when the window is gone. */
bool x11_geometry(const Surface *surface, Geometry *geometry);
void x11_show(const Surface *surface, const uint8_t *pixels, size_t row_bytes, uint32_t height);
