/* Binds, rebinds, aliases and frees the memory of sparse buffers and images. */
#include "rig.h"
#include "structures.h"

enum { BLOCK = 64 << 10, BLOCK_WORDS = BLOCK / 4, BLOCK_SIDE = 128 };

static const VkImageSubresourceLayers first_level = {VK_IMAGE_ASPECT_COLOR_BIT, 0, 0, 1};
static const VkBufferUsageFlags copies = VK_BUFFER_USAGE_TRANSFER_SRC_BIT | VK_BUFFER_USAGE_TRANSFER_DST_BIT;
static Client client;

static void open_sparse_device(uint32_t count, const char *const *extensions) {
    VkPhysicalDeviceFeatures wanted = {.sparseBinding = 1, .sparseResidencyBuffer = 1, .sparseResidencyImage2D = 1,
                                       .sparseResidencyAliased = 1, .shaderResourceResidency = 1};
    open_device_with(&client, count, extensions, &(VkPhysicalDeviceFeatures2){TYPE(PHYSICAL_DEVICE_FEATURES_2), .features = wanted});
}

static void open_sparse_client(void) {
    client = open_instance(0, NULL);
    open_sparse_device(0, NULL);
}

static VkBuffer sparse_buffer(VkDeviceSize blocks) {
    VkBufferCreateInfo info = {TYPE(BUFFER_CREATE_INFO), .size = blocks * BLOCK, .usage = copies,
                               .flags = VK_BUFFER_CREATE_SPARSE_BINDING_BIT | VK_BUFFER_CREATE_SPARSE_RESIDENCY_BIT |
                                        VK_BUFFER_CREATE_SPARSE_ALIASED_BIT};
    VkBuffer buffer;
    MUST(vkCreateBuffer, client.device, &info, NULL, &buffer);
    return buffer;
}

/* The image is two blocks wide. */
static VkImage sparse_image(void) {
    VkImageCreateInfo info = {TYPE(IMAGE_CREATE_INFO), .imageType = VK_IMAGE_TYPE_2D, .format = VK_FORMAT_R8G8B8A8_UNORM,
                              .extent = {2 * BLOCK_SIDE, BLOCK_SIDE, 1}, .mipLevels = 1, .arrayLayers = 1, .samples = 1,
                              .usage = VK_IMAGE_USAGE_TRANSFER_SRC_BIT | VK_IMAGE_USAGE_TRANSFER_DST_BIT |
                                       VK_IMAGE_USAGE_SAMPLED_BIT | VK_IMAGE_USAGE_STORAGE_BIT,
                              .flags = VK_IMAGE_CREATE_SPARSE_BINDING_BIT | VK_IMAGE_CREATE_SPARSE_RESIDENCY_BIT |
                                       VK_IMAGE_CREATE_SPARSE_ALIASED_BIT};
    VkImage image;
    MUST(vkCreateImage, client.device, &info, NULL, &image);
    change_layout(begin_commands(&client), image, VK_IMAGE_LAYOUT_UNDEFINED, VK_IMAGE_LAYOUT_GENERAL);
    run_commands(&client, VK_NULL_HANDLE, VK_NULL_HANDLE);
    return image;
}

static void bind_and_wait(VkBindSparseInfo info) {
    MUST(vkQueueBindSparse, client.queue, 1, &info, client.fence);
    wait_for_fence(&client);
}

static void bind_blocks(VkBuffer buffer, uint32_t count, const VkSparseMemoryBind *binds) {
    bind_and_wait((VkBindSparseInfo){TYPE(BIND_SPARSE_INFO), .bufferBindCount = 1,
                                     .pBufferBinds = &(VkSparseBufferMemoryBindInfo){buffer, count, binds}});
}

static void bind_block(VkBuffer buffer, VkDeviceSize block, VkDeviceMemory memory, VkDeviceSize home) {
    bind_blocks(buffer, 1, &(VkSparseMemoryBind){block * BLOCK, BLOCK, memory, home * BLOCK, 0});
}

static void bind_texels(VkImage image, int block, VkDeviceMemory memory) {
    VkSparseImageMemoryBind bind = {.subresource = {VK_IMAGE_ASPECT_COLOR_BIT, 0, 0}, .offset.x = block * BLOCK_SIDE,
                                    .extent = {BLOCK_SIDE, BLOCK_SIDE, 1}, .memory = memory};
    bind_and_wait((VkBindSparseInfo){TYPE(BIND_SPARSE_INFO), .imageBindCount = 1,
                                     .pImageBinds = &(VkSparseImageMemoryBindInfo){image, 1, &bind}});
}

static VkBufferImageCopy texels_of(int block) {
    return (VkBufferImageCopy){.imageSubresource = first_level, .imageOffset.x = block * BLOCK_SIDE,
                               .imageExtent = {BLOCK_SIDE, BLOCK_SIDE, 1}};
}

static void run(void) {
    run_commands(&client, VK_NULL_HANDLE, VK_NULL_HANDLE);
}

static bool holds_only(Buffer buffer, int block, uint32_t word) {
    const uint32_t *words = (uint32_t *)buffer.data + block * BLOCK_WORDS;
    return words[0] == word && memcmp(words, words + 1, BLOCK - 4) == 0;
}

static void buffer_blocks_lie_in_their_memory(void) {
    open_sparse_client();
    Buffer homes = make_buffer(&client, 2 * BLOCK, copies), result = make_buffer(&client, 4 * BLOCK, copies);
    VkBuffer buffer = sparse_buffer(4);
    bind_block(buffer, 0, homes.memory, 1);
    bind_block(buffer, 2, homes.memory, 0);
    bind_block(buffer, 3, homes.memory, 1);
    memset(homes.data, 0x11, BLOCK);
    vkCmdFillBuffer(begin_commands(&client), buffer, 0, BLOCK, 7);
    run();
    vkCmdCopyBuffer(begin_commands(&client), buffer, result.handle, 1, &(VkBufferCopy){.size = 4 * BLOCK});
    run();
    EXPECT(holds_only(homes, 1, 7) && holds_only(result, 0, 7) && holds_only(result, 1, 0));
    EXPECT(holds_only(result, 2, 0x11111111) && holds_only(result, 3, 7));
}

static void a_bind_waits_for_its_semaphore(void) {
    open_sparse_client();
    Buffer first = make_buffer(&client, BLOCK, copies), second = make_buffer(&client, BLOCK, copies);
    Buffer ballast = make_buffer(&client, 64 << 20, copies);
    VkBuffer buffer = sparse_buffer(1);
    bind_block(buffer, 0, first.memory, 0);
    VkSemaphore filled;
    MUST(vkCreateSemaphore, client.device, &(VkSemaphoreCreateInfo){TYPE(SEMAPHORE_CREATE_INFO)}, NULL, &filled);
    vkCmdFillBuffer(begin_commands(&client), ballast.handle, 0, VK_WHOLE_SIZE, 1);
    vkCmdFillBuffer(client.commands, buffer, 0, BLOCK, 5);
    MUST(vkEndCommandBuffer, client.commands);
    VkSubmitInfo fill = {TYPE(SUBMIT_INFO), .commandBufferCount = 1, .pCommandBuffers = &client.commands,
                         .signalSemaphoreCount = 1, .pSignalSemaphores = &filled};
    MUST(vkQueueSubmit, client.queue, 1, &fill, VK_NULL_HANDLE);
    VkSparseBufferMemoryBindInfo rebind = {buffer, 1, &(VkSparseMemoryBind){0, BLOCK, second.memory, 0, 0}};
    bind_and_wait((VkBindSparseInfo){TYPE(BIND_SPARSE_INFO), .waitSemaphoreCount = 1, .pWaitSemaphores = &filled,
                                     .bufferBindCount = 1, .pBufferBinds = &rebind});
    EXPECT(holds_only(first, 0, 5) && holds_only(second, 0, 0));
}

static void freed_memory_is_unbound(void) {
    open_sparse_client();
    Buffer neighbour = make_buffer(&client, BLOCK, copies), freed = make_buffer(&client, BLOCK, copies);
    VkBuffer buffer = sparse_buffer(1);
    VkImage image = sparse_image();
    bind_block(buffer, 0, freed.memory, 0);
    bind_texels(image, 0, freed.memory);
    free_buffer(&client, freed);
    Buffer heir = make_buffer(&client, BLOCK, copies);
    memset(neighbour.data, 9, BLOCK);
    vkCmdFillBuffer(begin_commands(&client), buffer, 0, BLOCK, 3);
    VkBufferImageCopy left = texels_of(0);
    vkCmdCopyBufferToImage(client.commands, neighbour.handle, image, VK_IMAGE_LAYOUT_GENERAL, 1, &left);
    run();
    EXPECT(holds_only(heir, 0, 0));
}

static void texels_follow_their_memory(void) {
    open_sparse_client();
    Buffer home = make_buffer(&client, BLOCK, copies), source = make_buffer(&client, BLOCK, copies);
    Buffer result = make_buffer(&client, BLOCK, copies);
    for (uint32_t i = 0; i < BLOCK_WORDS; i++) {
        ((uint32_t *)source.data)[i] = i * 2654435761u;
    }
    VkImage written = sparse_image(), alias = sparse_image();
    VkBufferImageCopy left = texels_of(0), right = texels_of(1);
    bind_texels(written, 0, home.memory);
    bind_texels(alias, 1, home.memory);
    vkCmdCopyBufferToImage(begin_commands(&client), source.handle, written, VK_IMAGE_LAYOUT_GENERAL, 1, &left);
    change_layout(client.commands, alias, VK_IMAGE_LAYOUT_GENERAL, VK_IMAGE_LAYOUT_GENERAL);
    vkCmdCopyImageToBuffer(client.commands, alias, VK_IMAGE_LAYOUT_GENERAL, result.handle, 1, &right);
    run();
    EXPECT(memcmp(result.data, source.data, BLOCK) == 0);

    vkDestroyImage(client.device, written, NULL);
    bind_texels(alias, 1, VK_NULL_HANDLE);
    bind_texels(alias, 0, home.memory);
    memset(result.data, 0, BLOCK);
    vkCmdCopyImageToBuffer(begin_commands(&client), alias, VK_IMAGE_LAYOUT_GENERAL, result.handle, 1, &left);
    run();
    EXPECT(memcmp(result.data, source.data, BLOCK) == 0);

    /* A buffer takes the memory over, and the image's end must leave it alone. */
    vkCmdFillBuffer(begin_commands(&client), home.handle, 0, BLOCK, 0);
    run();
    vkDestroyImage(client.device, alias, NULL);
    MUST(vkDeviceWaitIdle, client.device);
    EXPECT(holds_only(home, 0, 0));
}

/* The image writes the same texels before and after a buffer has had its memory. */
static void an_image_takes_its_memory_back(void) {
    open_sparse_client();
    Buffer home = make_buffer(&client, BLOCK, copies), source = make_buffer(&client, BLOCK, copies);
    memset(source.data, 0x42, BLOCK);
    VkImage image = sparse_image();
    VkBufferImageCopy left = texels_of(0);
    bind_texels(image, 0, home.memory);
    for (int round = 0; round < 2; round++) {
        vkCmdFillBuffer(begin_commands(&client), home.handle, 0, BLOCK, 0);
        change_layout(client.commands, image, VK_IMAGE_LAYOUT_UNDEFINED, VK_IMAGE_LAYOUT_GENERAL);
        vkCmdCopyBufferToImage(client.commands, source.handle, image, VK_IMAGE_LAYOUT_GENERAL, 1, &left);
        run();
        EXPECT(holds_only(home, 0, 0x42424242));
    }
}

static Rig rig_with_image(VkImage image, VkDescriptorType type) {
    VkDevice device = client.device;
    Rig rig = {.client = client, .words = make_buffer(&client, BLOCK, VK_BUFFER_USAGE_STORAGE_BUFFER_BIT)};
    VkDescriptorSetLayoutBinding bindings[] = {{0, VK_DESCRIPTOR_TYPE_STORAGE_BUFFER, 1, VK_SHADER_STAGE_ALL, NULL},
                                               {1, type, 1, VK_SHADER_STAGE_ALL, NULL}};
    VkDescriptorSetLayoutCreateInfo set = {TYPE(DESCRIPTOR_SET_LAYOUT_CREATE_INFO), .bindingCount = 2, .pBindings = bindings};
    MUST(vkCreateDescriptorSetLayout, device, &set, NULL, &rig.set_layout);
    VkPipelineLayoutCreateInfo layout = {
        TYPE(PIPELINE_LAYOUT_CREATE_INFO), .setLayoutCount = 1, .pSetLayouts = &rig.set_layout,
        .pushConstantRangeCount = 1, .pPushConstantRanges = &(VkPushConstantRange){VK_SHADER_STAGE_ALL, 0, PUSHED_BYTES}};
    MUST(vkCreatePipelineLayout, device, &layout, NULL, &rig.layout);
    VkDescriptorPoolSize sizes[] = {{bindings[0].descriptorType, 1}, {bindings[1].descriptorType, 1}};
    VkDescriptorPoolCreateInfo pool = {TYPE(DESCRIPTOR_POOL_CREATE_INFO), .maxSets = 1, .poolSizeCount = 2, .pPoolSizes = sizes};
    MUST(vkCreateDescriptorPool, device, &pool, NULL, &rig.descriptors);
    VkDescriptorSetAllocateInfo one = {TYPE(DESCRIPTOR_SET_ALLOCATE_INFO), .descriptorPool = rig.descriptors,
                                       .descriptorSetCount = 1, .pSetLayouts = &rig.set_layout};
    MUST(vkAllocateDescriptorSets, device, &one, &rig.set);
    point_at(&rig, rig.words.handle);
    VkDescriptorImageInfo picture = {.imageLayout = VK_IMAGE_LAYOUT_GENERAL};
    VkSamplerCreateInfo sampler = {TYPE(SAMPLER_CREATE_INFO), .magFilter = VK_FILTER_LINEAR, .minFilter = VK_FILTER_LINEAR};
    MUST(vkCreateSampler, device, &sampler, NULL, &picture.sampler);
    VkImageViewCreateInfo view = {TYPE(IMAGE_VIEW_CREATE_INFO), .image = image, .format = VK_FORMAT_R8G8B8A8_UNORM,
                                  .viewType = VK_IMAGE_VIEW_TYPE_2D, .subresourceRange = {VK_IMAGE_ASPECT_COLOR_BIT, 0, 1, 0, 1}};
    MUST(vkCreateImageView, device, &view, NULL, &picture.imageView);
    VkWriteDescriptorSet write = {TYPE(WRITE_DESCRIPTOR_SET), .dstSet = rig.set, .dstBinding = 1, .descriptorCount = 1,
                                  .descriptorType = bindings[1].descriptorType, .pImageInfo = &picture};
    vkUpdateDescriptorSets(device, 1, &write, 0, NULL);
    return rig;
}

static void shaders_learn_what_is_resident(void) {
    open_sparse_client();
    VkImage image = sparse_image();
    Buffer source = make_buffer(&client, BLOCK, copies);
    memset(source.data, 200, BLOCK);
    bind_texels(image, 0, make_buffer(&client, BLOCK, copies).memory);
    VkBufferImageCopy left = texels_of(0);
    vkCmdCopyBufferToImage(begin_commands(&client), source.handle, image, VK_IMAGE_LAYOUT_GENERAL, 1, &left);
    run();
    Rig rig = rig_with_image(image, VK_DESCRIPTOR_TYPE_COMBINED_IMAGE_SAMPLER);
    record_dispatch(&rig, compute_pipeline(&rig, "resident.comp", 0), (uint64_t[]){0, 0}, 1);
    run();
    const uint32_t *words = rig.words.data;
    for (int i = 0; i < 8; i++, words += 4) {
        /* At the centre of the last resident texel, a filter gives its neighbour no weight, but a gather reads that. */
        double x = 126 + 0.5 * i;
        EXPECT(words[0] == (x < 128) && words[1] == (x <= 127.5) && words[2] == (x < 127.5));
        EXPECT(x >= 128 || words[3] == 0xC8C8C8);
    }
}

static void a_trace_writes_through_to_memory(void) {
    const char *extensions[] = {RAY_QUERY_EXTENSIONS, "VK_KHR_ray_tracing_pipeline"};
    client = open_instance_for(VK_API_VERSION_1_2, 0, NULL);
    open_sparse_device(COUNT(extensions), extensions);
    VkImage image = sparse_image();
    Buffer home = make_buffer(&client, BLOCK, copies), table = make_buffer(&client, BLOCK, BUILD_INPUT);
    bind_texels(image, 0, home.memory);
    Rig rig = rig_with_image(image, VK_DESCRIPTOR_TYPE_STORAGE_IMAGE);
    VkPipelineShaderStageCreateInfo stage = load_stage(&rig, "store.rgen", VK_SHADER_STAGE_RAYGEN_BIT_KHR);
    VkRayTracingPipelineCreateInfoKHR info = {
        TYPE(RAY_TRACING_PIPELINE_CREATE_INFO_KHR), .stageCount = 1, .pStages = &stage, .layout = rig.layout, .groupCount = 1,
        .pGroups = &(VkRayTracingShaderGroupCreateInfoKHR){TYPE(RAY_TRACING_SHADER_GROUP_CREATE_INFO_KHR)}};
    VkPipeline pipeline;
    EXPECT(EXTENSION(&client, vkCreateRayTracingPipelinesKHR)(client.device, NULL, NULL, 1, &info, NULL, &pipeline) == VK_SUCCESS);
    EXTENSION(&client, vkGetRayTracingShaderGroupHandlesKHR)(client.device, pipeline, 0, 1, BLOCK, table.data);
    VkStridedDeviceAddressRegionKHR launch = {address_of(&client, table), 64, 64}, none = {0};
    vkCmdBindPipeline(begin_commands(&client), VK_PIPELINE_BIND_POINT_RAY_TRACING_KHR, pipeline);
    vkCmdBindDescriptorSets(client.commands, VK_PIPELINE_BIND_POINT_RAY_TRACING_KHR, rig.layout, 0, 1, &rig.set, 0, NULL);
    EXTENSION(&client, vkCmdTraceRaysKHR)(client.commands, &launch, &none, &none, &none, BLOCK_SIDE, BLOCK_SIDE, 1);
    run();
    EXPECT(holds_only(home, 0, 0xFFFFFFFF));
}

static void bind_past_the_memory(void) {
    open_sparse_client();
    bind_block(sparse_buffer(1), 0, make_buffer(&client, BLOCK, copies).memory, 1);
}

/* Every block is a mapping of its own, and there are more than a process may have. */
static void scatter_without_end(void) {
    enum { BLOCKS = 16384 };
    static VkSparseMemoryBind binds[BLOCKS];
    open_sparse_client();
    VkDeviceMemory memory = make_buffer(&client, BLOCK, copies).memory;
    for (VkDeviceSize i = 0; i < BLOCKS; i++) {
        binds[i] = (VkSparseMemoryBind){i * BLOCK, BLOCK, memory, 0, 0};
    }
    for (int i = 0; i < 5; i++) {
        bind_blocks(sparse_buffer(BLOCKS), BLOCKS, binds);
    }
}

int main(int count, char **arguments) {
    static const Scenario scenarios[] = {
        SCENARIO(buffer_blocks_lie_in_their_memory), SCENARIO(a_bind_waits_for_its_semaphore),
        SCENARIO(freed_memory_is_unbound),           SCENARIO(texels_follow_their_memory),
        SCENARIO(shaders_learn_what_is_resident),    SCENARIO(bind_past_the_memory),
        SCENARIO(scatter_without_end),               SCENARIO(a_trace_writes_through_to_memory),
        SCENARIO(an_image_takes_its_memory_back),
    };
    return run_scenario(scenarios, COUNT(scenarios), arguments[count - 1]);
}
