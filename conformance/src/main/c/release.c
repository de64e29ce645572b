/* Destroys the objects that the steps in objects.c, images.c and rays.c have made, as a tidy test does before it ends. */
#include "player.h"

static void buffer(Step *step) {
    free_buffer(&client, step->made.buffer);
}

static void shader(Step *step) {
    vkDestroyShaderModule(client.device, step->made.shader, NULL);
}

static void release_image(Step *step) {
    vkDestroySampler(client.device, step->made.image.sampler, NULL);
    vkDestroyImageView(client.device, step->made.image.view, NULL);
    vkDestroyImage(client.device, step->made.image.handle, NULL);
    vkFreeMemory(client.device, step->made.image.memory, NULL);
}

static void release_pass(Step *step) {
    vkDestroyFramebuffer(client.device, step->made.pass.framebuffer, NULL);
    vkDestroyRenderPass(client.device, step->made.pass.handle, NULL);
}

static void pipeline(Step *step) {
    vkDestroyPipeline(client.device, step->made.pipeline.handle, NULL);
}

static void release_tracer(Step *step) {
    pipeline(step);
    free_buffer(&client, step->made.pipeline.table);
}

static void structure(Step *step) {
    free_structure(&client, &step->made.structure);
}

const Verb RELEASE_VERBS[] = {
    {"buffer", buffer}, {"data", buffer},       {"shader", shader},    {"image", release_image},
    {"pass", release_pass}, {"graphics", pipeline}, {"compute", pipeline}, {"patches", pipeline},
    {"meshlets", pipeline}, {"procedural", pipeline}, {"triangles", structure}, {"instances", structure},
    {"tracer", release_tracer}, {0},
};
