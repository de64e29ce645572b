/* This header holds what the parts of the player share. ScenePlan.java writes the plans and describes each step. */
#pragma once

#include <stdbool.h>
#include <sys/types.h>
#include <time.h>

#include "structures.h"

enum { NONE = -1, MOST_ARGUMENTS = 16, MOST_ATTACHMENTS = MOST_ARGUMENTS };

#define GENERAL VK_IMAGE_LAYOUT_GENERAL

/* The object that a step makes. Later steps name it by the number of that step, counted from 0. */
typedef union {
    struct {
        Buffer buffer;
        size_t size;
    };
    struct {
        VkImage handle;
        VkDeviceMemory memory;
        VkImageView view;
        VkSampler sampler;
        VkFormat format;
        VkExtent3D extent;
        VkImageAspectFlags aspects;
        uint32_t levels, layers;
        VkSampleCountFlagBits samples;
    } image;
    struct {
        VkRenderPass handle;
        VkFramebuffer framebuffer;
        VkRect2D area;
        uint32_t colors;
        bool has_depth;
        VkSampleCountFlagBits samples;
    } pass;
    struct {
        VkPipeline handle;
        VkPipelineBindPoint point;
        /* Only a ray tracing pipeline has a binding table. */
        Buffer table;
        uint32_t groups, stride;
    } pipeline;
    Structure structure;
    VkDescriptorSet set;
    VkShaderModule shader;
} Object;

typedef struct Step {
    void (*run)(struct Step *step);
    /* This is NULL for a step that leaves nothing to destroy. */
    void (*release)(struct Step *step);
    uint32_t count;
    int32_t arguments[MOST_ARGUMENTS];
    Object made;
} Step;

/* A table of verbs ends with one that has no name. */
typedef struct {
    const char *name;
    void (*run)(Step *step);
} Verb;

extern const Verb OBJECT_VERBS[], COMMAND_VERBS[], RELEASE_VERBS[];

extern Client client;
extern Step *steps;
extern VkPipelineLayout layout;

/* Whether the device has Vulkan 1.3 with all its features, and the layout has all its bindings. */
extern bool all_features;

/* Whether the plan has acceleration structures. It then has all features too. */
extern bool has_rays;

static inline Object *object(const Step *step, int argument) {
    return &steps[step->arguments[argument]].made;
}

static inline VkPipelineShaderStageCreateInfo shader_stage(VkShaderStageFlagBits bit, const Object *module) {
    return (VkPipelineShaderStageCreateInfo){TYPE(PIPELINE_SHADER_STAGE_CREATE_INFO), .stage = bit,
                                             .module = module->shader, .pName = "main"};
}

/* Makes the one layout that all pipelines have. */
void make_layout(void);
void release_layout(void);

/* These steps are in images.c. */
void image(Step *step), upload(Step *step), pass(Step *step);

/* These steps are in rays.c. */
void triangles(Step *step), instances(Step *step), build(Step *step), tracer(Step *step), trace(Step *step);

/* These record a transfer and a barrier. */
void copy_to_image(const Object *from, const Object *to);
void blit_level(const Object *from, uint32_t from_level, const Object *to, uint32_t to_level, VkFilter filter);
void make_levels(const Object *texture);

VkImageSubresourceLayers level_of(const Object *texture, uint32_t level);
void barrier(void);

/* Prints the cause that errno holds, and exits. */
_Noreturn void fail(const char *what);

double milliseconds(clockid_t clock);

/* Returns 0 if the open device has no renderer. After this call, the two figures below count the renderer too. */
pid_t find_renderer(void);
double cpu_milliseconds(void);
long peak_kib(void);
