/* Declares the parts of the library that need no renderer, file by file. connection.h has the others. */
#pragma once

#include "common.h"
#include "generated.h"

/* The loader expects this in the first word of a dispatchable object, and then overwrites it. */
enum { LOADER_MAGIC = 0x01CDC0DE };

/* report.c */

bool write_line(int file, const char *line);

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

/* Returns BROMO_LINGER in milliseconds, or -1 if the value is wrong. */
int linger_milliseconds(void);

/* Returns a variable's value, or NULL if it is unset or blank. */
const char *setting_of(const char *name);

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

/* Lets the renderer, if this program has one, fill in the heap's usage and budget. Returns whether it did. */
bool ask_for_budget(VkPhysicalDevice physical, VkPhysicalDeviceMemoryProperties2 *out);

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

/* narrowing.c */

/* These return Bromo's own answers, unless "bromo compare" is recording the program. */
const VkPhysicalDeviceProperties *offered_properties(void);
FormatAnswer offered_format(FormatAnswer own);

/* hiding.c */

bool is_hidden(const char *name);

/* Clears the hidden features. `flags` is the first VkBool32 of a structure that the answer has filled. */
void hide_features(const Answer *answer, uint32_t *flags);
bool is_hidden_feature(const char *name);
VkResult check_hidden_names(void);

/* Returns the words that a message puts before the name of a missing extension or feature. */
const char *why_missing(bool hidden);

/* messengers.c */

bool any_messengers(void);
void tell_messengers(VkPhysicalDevice physical, uint32_t severity, uint32_t types, const void *data);

/*
 * Unlinks the messengers that the application forgot to destroy, which must not hear from the next instance at the same
 * address.
 */
void orphan_messengers(VkPhysicalDevice physical);

/* Frees the messengers' lock in a forked child, where the thread that held it does not exist. */
void unlock_messengers(void);

/* jdk.c */

/* Returns the folder of the Java runtime for the renderer, or reports that there is none and returns NULL. */
const char *find_java_home(void);

/* Returns the path of the renderer's program, next to the library. */
const char *renderer_path(void);

/* interop.c */

VkExternalMemoryProperties sharing_of_memory(uint32_t handle_type, bool is_sparse);

/* Closes a descriptor if its import has succeeded, since the driver then owns it. Returns the import's result. */
VkResult take_over(VkResult imported, uint32_t descriptor);

/* surface.c */

/* The sizes that org.bromo.device.handles.Host knows, beside a width in the upper half and a height in the lower. */
enum { ANY_SIZE = 0, ANY_SIZE_AT_ONCE = 1, SURFACE_LOST = -1 };

typedef struct Surface Surface;

/* A window system. A function is NULL where there is nothing to do. */
typedef struct {
    /* Returns the window's size, and tells whether its alpha can show. */
    int64_t (*measure)(Surface *surface, bool *has_alpha);
    bool (*fits)(const Surface *surface);
    void (*show)(Surface *surface, const uint8_t *pixels, const Picture *picture);
    void (*close)(Surface *surface);
} Platform;

/* Each platform's own structure begins with this. */
struct Surface {
    /* The loader's own surfaces begin with the number of their platform, which is never this tag. */
    uint32_t tag;
    const Platform *platform;
};

/* Returns a zeroed structure of that size, or NULL. */
void *new_surface(const Platform *platform, size_t bytes, const void *allocator);
int64_t size_of_surface(Surface *surface);
