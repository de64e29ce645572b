/* Declares the types of the generated tables. */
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
    uint32_t aspects;
    /* The extent of a block of a partially resident image in 2D and in 3D. It is zero if there can be no such image. */
    uint32_t sparse_blocks[2][3];
} FormatAnswer;

/* The sample counts of a multisample image that has exactly this usage. */
typedef struct {
    uint32_t usage, sample_counts;
} UsageSamples;
