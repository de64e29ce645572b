/*
 * Programs with one mistake each in their use of buffers and images. The argument "mended" runs the same programs with the
 * least change that makes them right. Each case's name is its debug label.
 */
#include "mistakes.h"

static bool mended;

static void compute_barrier_if_mended(VkPipelineStageFlags target, VkAccessFlags wanted) {
    if (mended) {
        barrier(STAGE(COMPUTE_SHADER), ACCESS(SHADER_WRITE), target, wanted);
    }
}

static void write_zeros(void) {
    memset(a.data, 0, BYTES);
}

static void no_barrier(void) {
    dispatch(WRITE_A, 0, 1);
    compute_barrier_if_mended(STAGE(COMPUTE_SHADER), ACCESS(SHADER_READ));
    dispatch(READ_A, 0, 1);
}

static void overlapping_parts(void) {
    write_zeros();
    dispatch(WRITE_A, 0, 1);
    dispatch(READ_A, mended ? 64 : 63, 1);
}

static void wrong_access(void) {
    fill(a, 1);
    barrier(STAGE(TRANSFER), ACCESS(TRANSFER_WRITE), STAGE(COMPUTE_SHADER), mended ? ACCESS(UNIFORM_READ) : ACCESS(SHADER_READ));
    dispatch(READ_UNIFORM, 0, 1);
}

static void wrong_stage(void) {
    dispatch(WRITE_A, 0, 1);
    barrier(mended ? STAGE(COMPUTE_SHADER) : STAGE(FRAGMENT_SHADER), ACCESS(SHADER_WRITE), STAGE(TRANSFER), ACCESS(TRANSFER_READ));
    vkCmdCopyBuffer(commands, a.handle, b.handle, 1, &(VkBufferCopy){0, 0, 256});
}

static void short_range(void) {
    dispatch(WRITE_A, 0, 1);
    VkBufferMemoryBarrier2 part = {TYPE(BUFFER_MEMORY_BARRIER_2), NULL, STAGE(COMPUTE_SHADER), VK_ACCESS_2_SHADER_STORAGE_WRITE_BIT,
                                   STAGE(COMPUTE_SHADER), VK_ACCESS_2_SHADER_STORAGE_READ_BIT, 0, 0, a.handle, 0, mended ? 256 : 128};
    vkCmdPipelineBarrier2(commands, &(VkDependencyInfo){TYPE(DEPENDENCY_INFO), .bufferMemoryBarrierCount = 1, .pBufferMemoryBarriers = &part});
    dispatch(READ_A, 0, 1);
}

static void broken_chain(void) {
    fill(a, 1);
    barrier(STAGE(TRANSFER), ACCESS(TRANSFER_WRITE), STAGE(VERTEX_SHADER), 0);
    barrier(mended ? STAGE(FRAGMENT_SHADER) : STAGE(COMPUTE_SHADER), 0, STAGE(COMPUTE_SHADER), ACCESS(SHADER_READ));
    dispatch(READ_A, 0, 1);
}

static void write_after_read(void) {
    write_zeros();
    dispatch(READ_A, 0, 1);
    if (mended) {
        barrier(STAGE(COMPUTE_SHADER), 0, STAGE(TRANSFER), 0);
    }
    fill(a, 1);
}

static void write_after_write(void) {
    fill(a, 1);
    barrier(STAGE(TRANSFER), mended ? ACCESS(TRANSFER_WRITE) : 0, STAGE(COMPUTE_SHADER), ACCESS(SHADER_WRITE));
    dispatch(WRITE_A, 0, 1);
}

static void device_address(void) {
    dispatch(WRITE_A, 0, 1);
    compute_barrier_if_mended(STAGE(COMPUTE_SHADER), ACCESS(SHADER_READ));
    dispatch(READ_ADDRESS, 0, 1);
}

static void early_vertices(void) {
    dispatch(WRITE_A, 0, 1);
    compute_barrier_if_mended(STAGE(VERTEX_INPUT), ACCESS(VERTEX_ATTRIBUTE_READ));
    draw((Draw){.vertex_shader = "fetched.vert"});
}

static void early_indices(void) {
    dispatch(WRITE_A, 0, 1);
    compute_barrier_if_mended(STAGE(VERTEX_INPUT), ACCESS(INDEX_READ));
    draw((Draw){.indexed = true});
}

static void early_parameters(void) {
    dispatch(WRITE_A, 0, 1);
    compute_barrier_if_mended(STAGE(DRAW_INDIRECT), ACCESS(INDIRECT_COMMAND_READ));
    draw((Draw){.indirect = true});
}

static void early_texture(void) {
    draw((Draw){0});
    if (mended) {
        barrier(STAGE(COLOR_ATTACHMENT_OUTPUT), ACCESS(COLOR_ATTACHMENT_WRITE), STAGE(FRAGMENT_SHADER), ACCESS(SHADER_READ));
    }
    draw((Draw){&second, .fragment_job = TEXTURE});
}

static void shared_depth(void) {
    draw((Draw){.has_depth = true});
    if (mended) {
        barrier(STAGE(LATE_FRAGMENT_TESTS), ACCESS(DEPTH_STENCIL_ATTACHMENT_WRITE), STAGE(EARLY_FRAGMENT_TESTS), ACCESS(DEPTH_STENCIL_ATTACHMENT_WRITE));
    }
    draw((Draw){&second, .has_depth = true});
}

/* A draw may overwrite its own parameters, but not those of another. */
static void rewritten_parameters(void) {
    memcpy(a.data, &(VkDrawIndirectCommand){3, 1, 0, 0}, sizeof(VkDrawIndirectCommand));
    begin_rendering((Draw){0});
    if (!mended) {
        draw_inside((Draw){.indirect = true});
    }
    draw_inside((Draw){.fragment_shader = "tally.frag", .fragment_job = true, .indirect = true});
    vkCmdEndRendering(commands);
}

/* A render pass waits for an earlier transition only if it has one of its own. */
static void pass_after_transition(void) {
    VkAttachmentDescription attachment = {0, RGBA8, 1, VK_ATTACHMENT_LOAD_OP_CLEAR, .initialLayout = mended ? UNDEFINED : GENERAL, .finalLayout = GENERAL};
    VkSubpassDescription subpass = {.colorAttachmentCount = 1, .pColorAttachments = &(VkAttachmentReference){0, GENERAL}};
    MUST(vkCreateRenderPass, rig.client.device, &(VkRenderPassCreateInfo){TYPE(RENDER_PASS_CREATE_INFO), NULL, 0, 1, &attachment, 1, &subpass, 0, NULL}, NULL, &rig.pass);
    VkFramebufferCreateInfo framebuffer = {TYPE(FRAMEBUFFER_CREATE_INFO), NULL, 0, rig.pass, 1, &first.view, EDGE, EDGE, 1};
    MUST(vkCreateFramebuffer, rig.client.device, &framebuffer, NULL, &rig.framebuffer);
    VkImageMemoryBarrier change = {TYPE(IMAGE_MEMORY_BARRIER), .newLayout = GENERAL, .image = first.image, .subresourceRange = {1, 0, 1, 0, 1}};
    vkCmdPipelineBarrier(commands, STAGE(TOP_OF_PIPE), STAGE(TRANSFER), 0, 0, NULL, 0, NULL, 1, &change);
    vkCmdBeginRenderPass(commands, &(VkRenderPassBeginInfo){TYPE(RENDER_PASS_BEGIN_INFO), NULL, rig.pass, rig.framebuffer, area, 1, &(VkClearValue){.depthStencil = {0, 0}}}, 0);
    draw_inside((Draw){.pass = rig.pass});
    vkCmdEndRenderPass(commands);
}

static void no_subpass_dependency(void) {
    VkAttachmentDescription attachment = {0, RGBA8, 1, VK_ATTACHMENT_LOAD_OP_CLEAR, .finalLayout = GENERAL};
    VkSubpassDescription subpasses[] = {
        {.colorAttachmentCount = 1, .pColorAttachments = &(VkAttachmentReference){0, GENERAL}},
        {.inputAttachmentCount = 1, .pInputAttachments = &(VkAttachmentReference){0, GENERAL},
         .colorAttachmentCount = 1, .pColorAttachments = &(VkAttachmentReference){1, GENERAL}}};
    VkSubpassDependency dependency = {0, 1, STAGE(COLOR_ATTACHMENT_OUTPUT), STAGE(FRAGMENT_SHADER), ACCESS(COLOR_ATTACHMENT_WRITE),
                                      ACCESS(INPUT_ATTACHMENT_READ), 0};
    VkRenderPassCreateInfo pass = {TYPE(RENDER_PASS_CREATE_INFO), NULL, 0, 2, (VkAttachmentDescription[]){attachment, attachment},
                                   2, subpasses, mended, &dependency};
    MUST(vkCreateRenderPass, rig.client.device, &pass, NULL, &rig.pass);
    VkFramebufferCreateInfo framebuffer = {TYPE(FRAMEBUFFER_CREATE_INFO), NULL, 0, rig.pass, 2, (VkImageView[]){first.view, second.view}, EDGE, EDGE, 1};
    MUST(vkCreateFramebuffer, rig.client.device, &framebuffer, NULL, &rig.framebuffer);
    vkCmdBeginRenderPass(commands, &(VkRenderPassBeginInfo){TYPE(RENDER_PASS_BEGIN_INFO), NULL, rig.pass, rig.framebuffer, area, 2, (VkClearValue[2]){{.depthStencil = {0, 0}}}}, 0);
    draw_inside((Draw){.pass = rig.pass});
    vkCmdNextSubpass(commands, 0);
    draw_inside((Draw){.fragment_job = INPUT, .pass = rig.pass, .subpass = 1});
    vkCmdEndRenderPass(commands);
}

static void early_transition(void) {
    draw((Draw){0});
    full_barrier();
    dispatch(SAMPLE, 0, 1);
    transition(first, UNDEFINED, mended ? STAGE(COMPUTE_SHADER) : STAGE(TOP_OF_PIPE));
}

static VkSemaphore make_semaphore(void) {
    VkSemaphore semaphore;
    MUST(vkCreateSemaphore, rig.client.device, &(VkSemaphoreCreateInfo){TYPE(SEMAPHORE_CREATE_INFO)}, NULL, &semaphore);
    return semaphore;
}

static void no_semaphore(void) {
    VkSemaphore semaphore = mended ? make_semaphore() : NULL;
    dispatch(WRITE_A, 0, 1);
    send(other_queue, NULL, 0, semaphore, NULL);
    full_barrier();
    dispatch(READ_A, 0, 1);
    send(rig.client.queue, semaphore, STAGE(COMPUTE_SHADER), NULL, NULL);
}

static void late_semaphore(void) {
    VkSemaphore semaphore = make_semaphore();
    fill(a, 1);
    send(other_queue, NULL, 0, semaphore, NULL);
    dispatch(READ_A, 0, 1);
    send(rig.client.queue, semaphore, mended ? STAGE(COMPUTE_SHADER) : STAGE(COLOR_ATTACHMENT_OUTPUT), NULL, NULL);
}

static void no_fence(void) {
    dispatch(WRITE_A, 0, 1);
    send(rig.client.queue, NULL, 0, NULL, rig.client.fence);
    if (mended) {
        wait_for_fence(&rig.client);
    }
    dispatch(READ_A, 0, 1);
}

static void early_event(void) {
    VkEvent event;
    MUST(vkCreateEvent, rig.client.device, &(VkEventCreateInfo){TYPE(EVENT_CREATE_INFO)}, NULL, &event);
    for (int step = 0; step < 2; step++) {
        if (step == mended) {
            vkCmdSetEvent(commands, event, STAGE(COMPUTE_SHADER));
        } else {
            dispatch(WRITE_A, 0, 1);
        }
    }
    VkMemoryBarrier memory = {TYPE(MEMORY_BARRIER), NULL, ACCESS(SHADER_WRITE), ACCESS(SHADER_READ)};
    vkCmdWaitEvents(commands, 1, &event, STAGE(COMPUTE_SHADER), STAGE(COMPUTE_SHADER), 1, &memory, 0, NULL, 0, NULL);
    dispatch(READ_A, 0, 1);
}

static void plain_counter(void) {
    write_zeros();
    dispatch(mended ? ATOMIC : INCREMENT, 0, 2);
}

static void different_values(void) {
    dispatch(STORE_ONE, !mended, 2);
}

static void shift_in_place(void) {
    write_zeros();
    dispatch(SHIFT, mended, 1);
}

static void one_buffer_twice(void) {
    write_zeros();
    bind(1, a.handle, NULL);
    dispatch(READ_A, !mended, 1);
}

static void one_texel(void) {
    dispatch(IMAGE_STORE, mended ? 16 : 64, 1);
}

static void plain_peek(void) {
    write_zeros();
    dispatch(PEEK, mended, 1);
}

static void no_fences(void) {
    write_zeros();
    use(VK_PIPELINE_BIND_POINT_COMPUTE, compute_pipeline(&rig, mended ? "last_group.comp" : "mistakes.comp", LAST), "last", 0);
    vkCmdDispatch(commands, 4, 1, 1);
}

static void fragment_stores(void) {
    write_zeros();
    draw((Draw){.fragment_shader = "tally.frag", .fragment_job = mended});
}

static void untouched_mapping(void) {
    memset(a.data, 0, mended ? BYTES : 4096);
    dispatch(READ_A, BYTES / 8, 1);
}

static void touched_later(void) {
    vkCmdCopyBuffer(commands, a.handle, b.handle, 1, &(VkBufferCopy){0, 0, BYTES});
    finish();
    if (mended) {
        write_zeros();
    }
    dispatch(READ_A, 0, 1);
}

static void short_copy(void) {
    vkCmdFillBuffer(commands, b.handle, 0, mended ? 256 : 128, 0);
    full_barrier();
    vkCmdCopyBuffer(commands, b.handle, a.handle, 1, &(VkBufferCopy){0, 0, BYTES});
    finish();
    dispatch(READ_A, 0, 1);
}

static void used_component(void) {
    vkCmdFillBuffer(commands, a.handle, 0, 12, 0);
    full_barrier();
    dispatch(VECTOR, mended, 1);
}

static void unset_counter(void) {
    if (mended) {
        fill(a, 0);
        full_barrier();
    }
    dispatch(ATOMIC, 0, 1);
}

static void draw_from_zeros(Draw how) {
    if (mended) {
        write_zeros();
    }
    draw(how);
}

static void unwritten_vertices(void) {
    draw_from_zeros((Draw){.vertex_shader = "fetched.vert"});
}

static void unwritten_indices(void) {
    draw_from_zeros((Draw){.indexed = true});
}

static void unwritten_parameters(void) {
    draw_from_zeros((Draw){.indirect = true});
}

static void show_first(void) {
    finish();
    draw((Draw){&second, .fragment_job = TEXTURE});
}

static void undefined_layout(void) {
    draw((Draw){0});
    transition(first, mended ? GENERAL : UNDEFINED, STAGE(ALL_COMMANDS));
    show_first();
}

static void unstored(void) {
    draw((Draw){.unstored = !mended});
    show_first();
}

static void uncovered(void) {
    draw((Draw){.fragment_job = LEFT_PART, .number = mended ? EDGE : 10, .unloaded = true});
    show_first();
}

static void glass_over_nothing(void) {
    begin_rendering((Draw){.unloaded = true});
    draw_inside((Draw){.fragment_job = LEFT_PART, .number = mended ? EDGE : 10});
    draw_inside((Draw){.fragment_job = GLASS, .blends = true});
    vkCmdEndRendering(commands);
}

static void blit_of_nothing(void) {
    draw((Draw){&hdr, .unstored = !mended});
    full_barrier();
    VkImageBlit whole = {{1, 0, 0, 1}, {{0}, {EDGE, EDGE, 1}}, {1, 0, 0, 1}, {{0}, {EDGE, EDGE, 1}}};
    vkCmdBlitImage(commands, hdr.image, GENERAL, first.image, GENERAL, 1, &whole, VK_FILTER_NEAREST);
    show_first();
}

static void alias(void) {
    Picture other = named_picture("other", RGBA8, mended ? NULL : first.memory);
    draw((Draw){0});
    full_barrier();
    transition(other, UNDEFINED, STAGE(ALL_COMMANDS));
    draw((Draw){.target = &other});
    show_first();
}

/* The shader samples the four corners of the last face, where a filter has only three texels. */
static void cube_corner(void) {
    VkDevice device = rig.client.device;
    Picture cube = {.format = RGBA8};
    VkImageCreateInfo image = {TYPE(IMAGE_CREATE_INFO), NULL, VK_IMAGE_CREATE_CUBE_COMPATIBLE_BIT, VK_IMAGE_TYPE_2D, RGBA8, {256, 256, 1}, 1, 6, 1, .usage = 0x7};
    MUST(vkCreateImage, device, &image, NULL, &cube.image);
    VkMemoryRequirements needs;
    vkGetImageMemoryRequirements(device, cube.image, &needs);
    MUST(vkBindImageMemory, device, cube.image, allocate(&rig.client, &needs), 0);
    VkImageViewCreateInfo view = {TYPE(IMAGE_VIEW_CREATE_INFO), NULL, 0, cube.image, VK_IMAGE_VIEW_TYPE_CUBE, RGBA8, .subresourceRange = {1, 0, 1, 0, 6}};
    MUST(vkCreateImageView, device, &view, NULL, &cube.view);
    bind(3, NULL, cube.view);
    transition(cube, UNDEFINED, STAGE(TOP_OF_PIPE));
    vkCmdClearColorImage(commands, cube.image, GENERAL, &(VkClearColorValue){{0}}, 1, &(VkImageSubresourceRange){1, 0, 1, 0, mended ? 6 : 5});
    full_barrier();
    dispatch(CORNERS, 0, 1);
}

static void nan_from_host(void) {
    write_zeros();
    ((uint32_t *)a.data)[3] = mended ? 0 : 0x7FC00000;
    draw((Draw){.vertex_job = WEIGHT});
}

static void infinity_from_compute(void) {
    dispatch(EXP, mended ? 1 : 100, 1);
    full_barrier();
    vkCmdCopyBuffer(commands, a.handle, b.handle, 1, &(VkBufferCopy){0, 0, 1024});
    finish();
    bind(0, b.handle, NULL);
    draw((Draw){.vertex_job = WEIGHT});
}

static void half_overflow(void) {
    bind(3, NULL, hdr.view);
    draw((Draw){&hdr, .fragment_job = BRIGHT, .number = mended ? 65 : 66});
    full_barrier();
    draw((Draw){.fragment_job = TONE_MAP});
}

static void infinite_varying(void) {
    draw((Draw){.vertex_job = VARYING, .fragment_job = SINE, .number = mended ? 1 : 100});
}

static void nan_depth(void) {
    draw((Draw){.fragment_job = DEPTH, .number = mended ? 1 : 100, .has_depth = true});
}

int main(int count, char **arguments) {
    static const Scenario cases[] = {
        SCENARIO(no_barrier), SCENARIO(overlapping_parts), SCENARIO(wrong_access), SCENARIO(wrong_stage),
        SCENARIO(short_range), SCENARIO(broken_chain), SCENARIO(write_after_read), SCENARIO(write_after_write),
        SCENARIO(device_address), SCENARIO(early_vertices), SCENARIO(early_indices), SCENARIO(early_parameters),
        SCENARIO(early_texture), SCENARIO(shared_depth), SCENARIO(no_subpass_dependency), SCENARIO(early_transition),
        SCENARIO(no_semaphore), SCENARIO(late_semaphore), SCENARIO(no_fence), SCENARIO(early_event),
        SCENARIO(rewritten_parameters), SCENARIO(pass_after_transition),

        SCENARIO(plain_counter), SCENARIO(different_values), SCENARIO(shift_in_place), SCENARIO(one_buffer_twice),
        SCENARIO(one_texel), SCENARIO(plain_peek), SCENARIO(no_fences), SCENARIO(fragment_stores),

        SCENARIO(untouched_mapping), SCENARIO(touched_later), SCENARIO(short_copy), SCENARIO(used_component),
        SCENARIO(unset_counter), SCENARIO(unwritten_vertices), SCENARIO(unwritten_indices), SCENARIO(unwritten_parameters),
        SCENARIO(undefined_layout), SCENARIO(unstored), SCENARIO(uncovered), SCENARIO(glass_over_nothing),
        SCENARIO(blit_of_nothing), SCENARIO(alias), SCENARIO(cube_corner),

        SCENARIO(nan_from_host), SCENARIO(infinity_from_compute), SCENARIO(half_overflow), SCENARIO(infinite_varying),
        SCENARIO(nan_depth),
    };
    mended = strcmp(arguments[count - 1], "mended") == 0;
    rig.client = open_instance_for(VK_API_VERSION_1_3, 1, (const char *[]){"VK_EXT_debug_utils"});
    for (size_t i = 0; i < COUNT(cases); i++) {
        open_case(cases[i].name);
        cases[i].run();
        close_case();
    }
    return EXIT_SUCCESS;
}
