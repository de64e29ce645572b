/* This file holds the steps of a plan that record its frame. */
#include "player.h"

static VkPipelineBindPoint point;

static void begin(Step *step) {
    static const VkClearValue clears[] = {{.color.float32 = {0.125f, 0.2f, 0.25f, 1}}, {.depthStencil.depth = 1}};
    const Object *target = object(step, 0);
    VkRenderPassBeginInfo info = {TYPE(RENDER_PASS_BEGIN_INFO), .renderPass = target->pass.handle,
                                  .framebuffer = target->pass.framebuffer, .renderArea = target->pass.area,
                                  .clearValueCount = COUNT(clears), .pClearValues = clears};
    vkCmdBeginRenderPass(client.commands, &info, VK_SUBPASS_CONTENTS_INLINE);
}

static void barrier(void) {
    VkMemoryBarrier writes = {TYPE(MEMORY_BARRIER), .srcAccessMask = VK_ACCESS_MEMORY_WRITE_BIT,
                              .dstAccessMask = VK_ACCESS_MEMORY_READ_BIT | VK_ACCESS_MEMORY_WRITE_BIT};
    VkPipelineStageFlags all = VK_PIPELINE_STAGE_ALL_COMMANDS_BIT;
    vkCmdPipelineBarrier(client.commands, all, all | VK_PIPELINE_STAGE_HOST_BIT, 0, 1, &writes, 0, NULL, 0, NULL);
}

static void end(Step *step) {
    (void)step;
    vkCmdEndRenderPass(client.commands);
    barrier();
}

static void use(Step *step) {
    point = object(step, 0)->pipeline.point;
    vkCmdBindPipeline(client.commands, point, object(step, 0)->pipeline.handle);
}

static void bind(Step *step) {
    vkCmdBindDescriptorSets(client.commands, point, layout, 0, 1, &object(step, 0)->set, 0, NULL);
}

static void push(Step *step) {
    vkCmdPushConstants(client.commands, layout, VK_SHADER_STAGE_ALL, 0, 4 * step->count, step->arguments);
}

static void draw(Step *step) {
    vkCmdDraw(client.commands, step->arguments[0], 1, 0, 0);
}

static void mesh(Step *step) {
    const Object *indices = object(step, 1);
    vkCmdBindVertexBuffers(client.commands, 0, 1, &object(step, 0)->buffer.handle, &(VkDeviceSize){0});
    vkCmdBindIndexBuffer(client.commands, indices->buffer.handle, 0, VK_INDEX_TYPE_UINT32);
    vkCmdDrawIndexed(client.commands, indices->size / 4, 1, 0, 0, 0);
}

static void tasks(Step *step) {
    PFN_vkVoidFunction command = vkGetDeviceProcAddr(client.device, "vkCmdDrawMeshTasksEXT");
    ((PFN_vkCmdDrawMeshTasksEXT)command)(client.commands, step->arguments[0], step->arguments[1], 1);
}

static void dispatch(Step *step) {
    vkCmdDispatch(client.commands, step->arguments[0], 1, 1);
    barrier();
}

static void copy(Step *step) {
    const Object *from = object(step, 0);
    VkBufferCopy whole = {.size = from->size};
    vkCmdCopyBuffer(client.commands, from->buffer.handle, object(step, 1)->buffer.handle, 1, &whole);
    barrier();
}

static void download(Step *step) {
    const Object *from = object(step, 0);
    VkBufferImageCopy whole = {.imageSubresource = {VK_IMAGE_ASPECT_COLOR_BIT, 0, 0, 1},
                               .imageExtent = {from->image.extent.width, from->image.extent.height, 1}};
    vkCmdCopyImageToBuffer(client.commands, from->image.handle, VK_IMAGE_LAYOUT_GENERAL, object(step, 1)->buffer.handle,
                           1, &whole);
    barrier();
}

const Verb COMMAND_VERBS[] = {
    {"begin", begin}, {"end", end},           {"use", use},   {"bind", bind},         {"push", push}, {"draw", draw},
    {"mesh", mesh},   {"dispatch", dispatch}, {"copy", copy}, {"download", download}, {"tasks", tasks}, {0},
};
