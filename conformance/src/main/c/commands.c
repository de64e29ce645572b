/* This file holds the steps of a plan that record its frame. */
#include "player.h"

static const VkClearColorValue BACKGROUND = {.float32 = {0.125f, 0.2f, 0.25f, 1}};

static VkPipelineBindPoint point;

static void begin(Step *step) {
    const Object *target = object(step, 0);
    VkClearValue clears[MOST_ATTACHMENTS];
    uint32_t count = target->pass.colors + target->pass.has_depth;
    for (uint32_t i = 0; i < count; i++) {
        clears[i].color = BACKGROUND;
    }
    if (target->pass.has_depth) {
        clears[target->pass.colors > 0].depthStencil = (VkClearDepthStencilValue){1, 0};
    }
    VkRenderPassBeginInfo info = {TYPE(RENDER_PASS_BEGIN_INFO), .renderPass = target->pass.handle,
                                  .framebuffer = target->pass.framebuffer, .renderArea = target->pass.area,
                                  .clearValueCount = count, .pClearValues = clears};
    vkCmdBeginRenderPass(client.commands, &info, VK_SUBPASS_CONTENTS_INLINE);
}

void barrier(void) {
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

static void address(Step *step) {
    VkBufferDeviceAddressInfo info = {TYPE(BUFFER_DEVICE_ADDRESS_INFO), .buffer = object(step, 0)->buffer.handle};
    VkDeviceAddress value = vkGetBufferDeviceAddress(client.device, &info);
    vkCmdPushConstants(client.commands, layout, VK_SHADER_STAGE_ALL, step->arguments[1], sizeof value, &value);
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
    VkBufferImageCopy whole = {.imageSubresource = level_of(from, 0), .imageExtent = from->image.extent};
    vkCmdCopyImageToBuffer(client.commands, from->image.handle, GENERAL, object(step, 1)->buffer.handle, 1, &whole);
    barrier();
}

static void load(Step *step) {
    copy_to_image(object(step, 0), object(step, 1));
}

static void duplicate(Step *step) {
    const Object *from = object(step, 0), *to = object(step, 1);
    VkImageCopy whole = {level_of(from, 0), {0}, level_of(to, 0), {0}, from->image.extent};
    vkCmdCopyImage(client.commands, from->image.handle, GENERAL, to->image.handle, GENERAL, 1, &whole);
    barrier();
}

static void blit(Step *step) {
    blit_level(object(step, 0), 0, object(step, 1), 0, step->arguments[2]);
}

static void levels(Step *step) {
    make_levels(object(step, 0));
}

static void clear(Step *step) {
    VkImageSubresourceRange first = {VK_IMAGE_ASPECT_COLOR_BIT, 0, 1, 0, 1};
    vkCmdClearColorImage(client.commands, object(step, 0)->image.handle, GENERAL, &BACKGROUND, 1, &first);
    barrier();
}

const Verb COMMAND_VERBS[] = {
    {"begin", begin}, {"end", end},           {"use", use},   {"bind", bind},         {"push", push}, {"draw", draw},
    {"mesh", mesh},   {"dispatch", dispatch}, {"copy", copy}, {"download", download}, {"tasks", tasks},
    {"load", load},   {"duplicate", duplicate}, {"blit", blit}, {"levels", levels},   {"clear", clear},
    {"address", address}, {"build", build}, {"trace", trace}, {0},
};
