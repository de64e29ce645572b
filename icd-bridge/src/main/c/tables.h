/* Declares the types of the generated tables, and the functions that the generated entry points call. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

typedef int32_t VkResult;
typedef uint64_t VkInstance, VkPhysicalDevice, VkDevice, VkQueue;
typedef void (*Function)(void);

typedef struct {
    const char *name;
    Function function;
    enum { GLOBAL_LEVEL, INSTANCE_LEVEL, PHYSICAL_DEVICE_LEVEL, DEVICE_LEVEL } level;
    /* The index of the device extension that brings the command, or -1. */
    int extension;
    /* The x of the version Vulkan 1.x that brings the command, or 0. */
    int minor_version;
} EntryPoint;

/* What a query finds in one structure. A list of these ends with one that has no contents. */
typedef struct {
    uint32_t type;
    /* The size of the structure up to the end of its last member. */
    uint32_t bytes;
    const void *contents;
    /* The names of a feature structure's flags, and then NULL. */
    const char *const *members;
} Answer;

/* A feature that is in no version of Vulkan that Bromo reports. A list of these ends with one that has no name. */
typedef struct {
    const char *name;
    /* The names of the extension that brings it, and then NULL. */
    const char *const *extensions;
} ExtensionFeature;

/* A member of a structure. A list of these ends with offset 0. */
typedef struct {
    uint32_t type;
    uint32_t offset;
} MemberOffset;

/* The part of an image query that selects one of a format's answers. */
typedef struct {
    uint32_t type, tiling, flags;
} ImageKind;

/* The limits of one kind of image in one format. They are all zero if there can be no such image. */
typedef struct {
    uint32_t refused_usage;
    uint32_t width, height, depth, levels, layers;
    bool multisample;
} ImageSupport;

typedef struct {
    uint32_t format;
    uint64_t image_features, buffer_features;
    /* For each element of image_kinds, this holds an index into image_supports. */
    const uint8_t *images;
} FormatAnswer;

/* The sample counts of a multisample image that has exactly this usage. */
typedef struct {
    uint32_t usage, sample_counts;
} UsageSamples;

/* One argument on its way to Java. The first slot carries the command's result back. */
typedef union {
    uint32_t i;
    float f;
    uint64_t l;
} Slot;

/* Runs a command in Java. The result says only whether Java could be reached. */
VkResult call_java(int command, Slot *slots);

/*
 * Does the same as call_java without checking the signal handlers, a system call that would cost a vkCmd command most
 * of its time.
 */
VkResult record_in_java(int command, Slot *slots);

/*
 * Leaves a vkCmd command in its command buffer's backlog. Unless `bytes` is 0, slot `pointer` holds the address of that
 * much data.
 */
void record_later(int command, Slot *slots, size_t count, size_t pointer, uint64_t bytes);

/* Runs a command that makes objects and is given allocation callbacks. The result is the command's own. */
VkResult create_in_java(int command, Slot *slots, const void *callbacks, uint32_t count, uint64_t *handles);

/* Gives back whatever create_in_java took for an object. */
void forget_object(uint64_t handle, const void *callbacks);

/* Returns true in the exit handlers that run after the JVM has ended. */
bool jvm_has_exited(void);

extern const char build_hash[];
extern const char build_java_home[];
