/* This header holds what the parts of the player share. ScenePlan.java writes the plans and describes each step. */
#pragma once

#include <stdbool.h>
#include <sys/types.h>
#include <time.h>

#include "client.h"

enum { NONE = -1, MOST_ARGUMENTS = 16, TEXTURES = 3, BUFFERS = 2 };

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
        VkExtent2D extent;
        uint32_t levels;
        VkSampleCountFlagBits samples;
    } image;
    struct {
        VkRenderPass handle;
        VkFramebuffer framebuffer;
        VkRect2D area;
        VkSampleCountFlagBits samples;
    } pass;
    struct {
        VkPipeline handle;
        VkPipelineBindPoint point;
    } pipeline;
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

static inline Object *object(const Step *step, int argument) {
    return &steps[step->arguments[argument]].made;
}

/* Makes the one layout that all pipelines have. */
void make_layout(void);
void release_layout(void);

/* Prints the cause that errno holds, and exits. */
_Noreturn void fail(const char *what);

double milliseconds(clockid_t clock);

/* Returns 0 if the open device has no renderer. After this call, the two figures below count the renderer too. */
pid_t find_renderer(void);
double cpu_milliseconds(void);
long peak_kib(void);
