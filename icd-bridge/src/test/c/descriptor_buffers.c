/* Reads descriptors from a buffer: good ones, stale ones, ones of the wrong type, and garbage. */
#include <sys/mman.h>

#include "runner.h"

#define DEVICE_CALL(name) ((PFN_##name)vkGetDeviceProcAddr(rig.client.device, #name))

enum { ELEMENTS = 1000000, BYTES = 16, MOST_READ = SIDE * SIDE / 2, DATA_WORDS = 1024, COLOR = 0xC0105 };

/* These are the ways in which buffered.comp reads an element. */
typedef enum { BUFFER, TEXELS, COUNTER, PICTURE, TEXTURE, IMAGE, INLINE, SPARSE, PUSHED_AND_BUFFERED, KINDS } Kind;

typedef struct {
    uint32_t value, size;
} Found;

static const VkPipelineBindPoint compute = VK_PIPELINE_BIND_POINT_COMPUTE;
static const VkBufferUsageFlags any_use =
    VK_BUFFER_USAGE_SHADER_DEVICE_ADDRESS_BIT | VK_BUFFER_USAGE_STORAGE_BUFFER_BIT | VK_BUFFER_USAGE_TRANSFER_SRC_BIT |
    VK_BUFFER_USAGE_TRANSFER_DST_BIT | VK_BUFFER_USAGE_UNIFORM_TEXEL_BUFFER_BIT | VK_BUFFER_USAGE_STORAGE_TEXEL_BUFFER_BIT |
    VK_BUFFER_USAGE_RESOURCE_DESCRIPTOR_BUFFER_BIT_EXT | VK_BUFFER_USAGE_SAMPLER_DESCRIPTOR_BUFFER_BIT_EXT;

static Rig rig;
static VkPipeline pipelines[KINDS];
static VkSampler sampler;
static VkBufferView pushed_view;
/* Word i of the data is 1000 + i. */
static Buffer data;
static Buffer heap;
static VkDeviceSize array_offset;
static PFN_vkGetDescriptorEXT get_descriptor;

static VkDeviceAddress address_of(VkBuffer buffer) {
    VkBufferDeviceAddressInfo info = {TYPE(BUFFER_DEVICE_ADDRESS_INFO), .buffer = buffer};
    return DEVICE_CALL(vkGetBufferDeviceAddressKHR)(rig.client.device, &info);
}

static Buffer numbered_buffer(uint32_t first) {
    Buffer buffer = make_buffer(&rig.client, 4 * DATA_WORDS, any_use);
    for (uint32_t i = 0; i < DATA_WORDS; i++) {
        ((uint32_t *)buffer.data)[i] = first + i;
    }
    return buffer;
}

static VkSampler make_sampler(void) {
    VkSampler made;
    MUST(vkCreateSampler, rig.client.device, &(VkSamplerCreateInfo){TYPE(SAMPLER_CREATE_INFO)}, NULL, &made);
    return made;
}

static VkImageView make_view(void) {
    VkImageViewCreateInfo info = {TYPE(IMAGE_VIEW_CREATE_INFO), .image = rig.image, .format = VK_FORMAT_R32_UINT,
                                  .viewType = VK_IMAGE_VIEW_TYPE_2D,
                                  .subresourceRange = {VK_IMAGE_ASPECT_COLOR_BIT, 0, 1, 0, 1}};
    VkImageView view;
    MUST(vkCreateImageView, rig.client.device, &info, NULL, &view);
    return view;
}

static VkDescriptorSetLayout set_layout(VkFlags flags, uint32_t count, const VkDescriptorSetLayoutBinding *bindings) {
    VkDescriptorSetLayoutCreateInfo info = {TYPE(DESCRIPTOR_SET_LAYOUT_CREATE_INFO), .bindingCount = count, .pBindings = bindings,
                                            .flags = flags | VK_DESCRIPTOR_SET_LAYOUT_CREATE_DESCRIPTOR_BUFFER_BIT_EXT};
    VkDescriptorSetLayout layout;
    MUST(vkCreateDescriptorSetLayout, rig.client.device, &info, NULL, &layout);
    return layout;
}

static void make_layout(void) {
    VkDevice device = rig.client.device;
    VkShaderStageFlags all = VK_SHADER_STAGE_ALL;
    VkDescriptorSetLayoutBinding pushed[] = {{0, VK_DESCRIPTOR_TYPE_STORAGE_BUFFER, 1, all, NULL},
                                             {1, VK_DESCRIPTOR_TYPE_UNIFORM_TEXEL_BUFFER, 1, all, NULL}};
    VkDescriptorSetLayoutBinding buffered[] = {{1, VK_DESCRIPTOR_TYPE_MUTABLE_EXT, ELEMENTS, all, NULL},
                                               {0, VK_DESCRIPTOR_TYPE_INLINE_UNIFORM_BLOCK, 8, all, NULL}};
    VkDescriptorSetLayoutBinding embedded = {0, VK_DESCRIPTOR_TYPE_SAMPLER, 1, all, &sampler};
    VkDescriptorSetLayout sets[] = {
        set_layout(VK_DESCRIPTOR_SET_LAYOUT_CREATE_PUSH_DESCRIPTOR_BIT_KHR, 2, pushed), set_layout(0, 2, buffered),
        set_layout(VK_DESCRIPTOR_SET_LAYOUT_CREATE_EMBEDDED_IMMUTABLE_SAMPLERS_BIT_EXT, 1, &embedded)};
    VkPipelineLayoutCreateInfo layout = {TYPE(PIPELINE_LAYOUT_CREATE_INFO), .setLayoutCount = 3, .pSetLayouts = sets,
                                         .pushConstantRangeCount = 1,
                                         .pPushConstantRanges = &(VkPushConstantRange){all, 0, PUSHED_BYTES}};
    MUST(vkCreatePipelineLayout, device, &layout, NULL, &rig.layout);
    VkDeviceSize bytes;
    DEVICE_CALL(vkGetDescriptorSetLayoutSizeEXT)(device, sets[1], &bytes);
    DEVICE_CALL(vkGetDescriptorSetLayoutBindingOffsetEXT)(device, sets[1], 1, &array_offset);
    EXPECT(array_offset >= 8 && bytes == array_offset + (VkDeviceSize)ELEMENTS * BYTES);
    heap = make_buffer(&rig.client, bytes, any_use);
}

static void set_up(void) {
    const char *extensions[] = {"VK_EXT_descriptor_buffer", "VK_KHR_buffer_device_address", "VK_KHR_push_descriptor",
                                "VK_EXT_external_memory_host"};
    Client client = open_instance(0, NULL);
    open_device_with(&client, COUNT(extensions), extensions, NULL);
    rig = furnish(client);
    get_descriptor = DEVICE_CALL(vkGetDescriptorEXT);
    sampler = make_sampler();
    data = numbered_buffer(1000);
    VkBufferViewCreateInfo view = {TYPE(BUFFER_VIEW_CREATE_INFO), .buffer = data.handle, .format = VK_FORMAT_R32_UINT,
                                   .offset = 64, .range = 16};
    MUST(vkCreateBufferView, client.device, &view, NULL, &pushed_view);
    make_layout();
    change_layout(begin_commands(&client), rig.image, VK_IMAGE_LAYOUT_UNDEFINED, VK_IMAGE_LAYOUT_GENERAL);
    vkCmdClearColorImage(client.commands, rig.image, VK_IMAGE_LAYOUT_GENERAL, &(VkClearColorValue){.uint32 = {COLOR}}, 1,
                         &(VkImageSubresourceRange){VK_IMAGE_ASPECT_COLOR_BIT, 0, 1, 0, 1});
    run_commands(&client, VK_NULL_HANDLE, VK_NULL_HANDLE);
}

static void *element(uint32_t index) {
    return (char *)heap.data + array_offset + (size_t)index * BYTES;
}

/* A format of zero asks for a storage buffer. */
static void put_range(void *to, VkDeviceAddress address, VkDeviceSize range, VkFormat format) {
    VkDescriptorAddressInfoEXT where = {TYPE(DESCRIPTOR_ADDRESS_INFO_EXT), NULL, address, range, format};
    VkDescriptorGetInfoEXT info = {TYPE(DESCRIPTOR_GET_INFO_EXT), .data.pStorageBuffer = &where,
                                   .type = format ? VK_DESCRIPTOR_TYPE_STORAGE_TEXEL_BUFFER : VK_DESCRIPTOR_TYPE_STORAGE_BUFFER};
    get_descriptor(rig.client.device, &info, BYTES, to);
}

static void put_image(void *to, VkDescriptorType type, VkImageView view, VkSampler with) {
    VkDescriptorGetInfoEXT info = {TYPE(DESCRIPTOR_GET_INFO_EXT), .type = type,
                                   .data.pSampledImage = &(VkDescriptorImageInfo){with, view, VK_IMAGE_LAYOUT_GENERAL}};
    get_descriptor(rig.client.device, &info, BYTES, to);
}

/* Binds all three sets in the command buffer that has begun. */
static void bind_sets(VkDeviceAddress descriptors) {
    VkCommandBuffer commands = rig.client.commands;
    VkWriteDescriptorSet writes[] = {
        {TYPE(WRITE_DESCRIPTOR_SET), .descriptorCount = 1, .descriptorType = VK_DESCRIPTOR_TYPE_STORAGE_BUFFER,
         .pBufferInfo = &(VkDescriptorBufferInfo){rig.words.handle, 0, VK_WHOLE_SIZE}},
        {TYPE(WRITE_DESCRIPTOR_SET), .dstBinding = 1, .descriptorCount = 1,
         .descriptorType = VK_DESCRIPTOR_TYPE_UNIFORM_TEXEL_BUFFER, .pTexelBufferView = &pushed_view}};
    DEVICE_CALL(vkCmdPushDescriptorSetKHR)(commands, compute, rig.layout, 0, 2, writes);
    VkDescriptorBufferBindingInfoEXT buffer = {TYPE(DESCRIPTOR_BUFFER_BINDING_INFO_EXT), NULL, descriptors, any_use};
    DEVICE_CALL(vkCmdBindDescriptorBuffersEXT)(commands, 1, &buffer);
    DEVICE_CALL(vkCmdSetDescriptorBufferOffsetsEXT)(commands, compute, rig.layout, 1, 1, &(uint32_t){0}, &(VkDeviceSize){0});
    DEVICE_CALL(vkCmdBindDescriptorBufferEmbeddedSamplersEXT)(commands, compute, rig.layout, 2);
}

/* Ends the command buffer with a dispatch, and runs it. */
static const Found *dispatch(Kind kind, uint32_t start, uint32_t count, uint32_t at) {
    VkCommandBuffer commands = rig.client.commands;
    pipelines[kind] = pipelines[kind] ? pipelines[kind] : compute_pipeline(&rig, "buffered.comp", kind);
    vkCmdBindPipeline(commands, compute, pipelines[kind]);
    vkCmdPushConstants(commands, rig.layout, VK_SHADER_STAGE_ALL, 0, 12, (uint32_t[]){start, count, at});
    vkCmdDispatch(commands, (count + LANES - 1) / LANES, 1, 1);
    memset(rig.words.data, -1, MOST_READ * sizeof(Found));
    run_commands(&rig.client, VK_NULL_HANDLE, VK_NULL_HANDLE);
    return rig.words.data;
}

static const Found *read_all(Kind kind, uint32_t start, uint32_t count, uint32_t at) {
    begin_commands(&rig.client);
    bind_sets(address_of(heap.handle));
    return dispatch(kind, start, count, at);
}

static bool is(const Found *found, uint32_t value, uint32_t size) {
    return found->value == value && found->size == size;
}

static bool reads(Kind kind, uint32_t index, uint32_t at, uint32_t value, uint32_t size) {
    return is(read_all(kind, index, 1, at), value, size);
}

/* Element k gets a descriptor for kind k. */
static void put_one_of_each(VkBuffer buffer, VkImageView view) {
    put_range(element(BUFFER), address_of(buffer) + 32, 40, 0);
    put_range(element(TEXELS), address_of(buffer) + 4, 62, VK_FORMAT_R32G32B32_UINT);
    put_range(element(COUNTER), address_of(buffer) + 400, 12, VK_FORMAT_R32_UINT);
    put_image(element(PICTURE), VK_DESCRIPTOR_TYPE_COMBINED_IMAGE_SAMPLER, view, sampler);
    put_image(element(TEXTURE), VK_DESCRIPTOR_TYPE_SAMPLED_IMAGE, view, VK_NULL_HANDLE);
    put_image(element(IMAGE), VK_DESCRIPTOR_TYPE_STORAGE_IMAGE, view, VK_NULL_HANDLE);
}

static void every_type_is_read(void) {
    set_up();
    put_one_of_each(data.handle, rig.view);
    memcpy(heap.data, (uint32_t[]){7, 8}, 8);
    EXPECT(reads(BUFFER, BUFFER, 9, 1017, 10));
    EXPECT(reads(TEXELS, TEXELS, 4, 1013, 5));
    EXPECT(reads(COUNTER, COUNTER, 2, 1102, 3) && ((uint32_t *)data.data)[102] == 1103);
    for (Kind kind = PICTURE; kind <= IMAGE; kind++) {
        EXPECT(reads(kind, kind, 0, COLOR, SIDE));
    }
    EXPECT(reads(INLINE, 0, 0, 7, 8));
    memcpy(element(0), element(TEXELS), BYTES);
    EXPECT(reads(PUSHED_AND_BUFFERED, 0, 3, 1019, 1010));
}

static void a_draw_reads_its_own_bind_point(void) {
    set_up();
    put_range(element(1), address_of(data.handle) + 20, 8 * SIDE, VK_FORMAT_R32_UINT);
    VkCommandBuffer commands = begin_commands(&rig.client);
    VkDescriptorBufferBindingInfoEXT buffer = {TYPE(DESCRIPTOR_BUFFER_BINDING_INFO_EXT), NULL, address_of(heap.handle), any_use};
    DEVICE_CALL(vkCmdBindDescriptorBuffersEXT)(commands, 1, &buffer);
    PFN_vkCmdSetDescriptorBufferOffsetsEXT set_offsets = DEVICE_CALL(vkCmdSetDescriptorBufferOffsetsEXT);
    set_offsets(commands, VK_PIPELINE_BIND_POINT_GRAPHICS, rig.layout, 1, 1, &(uint32_t){0}, &(VkDeviceSize){0});
    set_offsets(commands, compute, rig.layout, 1, 1, &(uint32_t){0}, &(VkDeviceSize){BYTES});
    draw_and_copy(&rig, commands, graphics_pipeline(&rig, "buffered.frag", 0), 0);
    run_commands(&rig.client, VK_NULL_HANDLE, VK_NULL_HANDLE);
    check_picture(&rig, 1005, 1);
}

static void accesses_stay_in_their_range(void) {
    set_up();
    put_one_of_each(data.handle, rig.view);
    EXPECT(reads(BUFFER, BUFFER, 10, 0, 10) && reads(TEXELS, TEXELS, 5, 0, 5) && reads(TEXELS, TEXELS, -1, 0, 5));
    EXPECT(reads(COUNTER, COUNTER, 3, 0, 3) && ((uint32_t *)data.data)[103] == 1103);
    put_range(element(0), address_of(data.handle) + 4 * (DATA_WORDS - 4), VK_WHOLE_SIZE, VK_FORMAT_R32_UINT);
    EXPECT(reads(TEXELS, 0, 3, 999 + DATA_WORDS, 4) && reads(TEXELS, 0, 4, 0, 4) && reads(BUFFER, 0, 4, 0, 4));
    EXPECT(reads(BUFFER, ELEMENTS, 0, 0, 0) && reads(BUFFER, 1u << 28, 0, 0, 0));
}

static void expect_null(Kind first, Kind last, uint32_t start, uint32_t count) {
    for (Kind kind = first; kind <= last; kind++) {
        const Found *found = read_all(kind, start, count, 0);
        for (uint32_t i = 0; i < count; i++) {
            EXPECT(is(found + i, 0, 0));
        }
    }
}

static void garbage_is_null(void) {
    set_up();
    uint32_t *words = element(0);
    for (uint32_t i = 0; i < 4 * MOST_READ; i++) {
        /* The first half has small numbers, which look most like indices. */
        words[i] = i < 2 * MOST_READ ? (uint32_t)rand() % 16 : (uint32_t)mrand48();
    }
    memset(element(0), -1, BYTES);
    memcpy(element(1), (void *[]){data.data, words}, BYTES);
    expect_null(BUFFER, IMAGE, 0, MOST_READ);
}

static void another_type_is_null(void) {
    set_up();
    put_one_of_each(data.handle, rig.view);
    expect_null(BUFFER, COUNTER, PICTURE, 3);
    expect_null(PICTURE, IMAGE, BUFFER, 3);
    expect_null(TEXELS, COUNTER, BUFFER, 1);
    put_image(element(0), VK_DESCRIPTOR_TYPE_COMBINED_IMAGE_SAMPLER, (VkImageView)sampler, (VkSampler)rig.view);
    expect_null(BUFFER, IMAGE, 0, 1);
}

/* Some of these still name something. The renderer must survive them, and no access may leave its allocation. */
static void flipped_bits_do_no_harm(void) {
    set_up();
    put_one_of_each(data.handle, rig.view);
    enum { FIRST = IMAGE + 1, BITS = 8 * BYTES };
    for (uint32_t i = 0; i < FIRST * BITS; i++) {
        uint8_t *copy = memcpy(element(FIRST + i), element(i / BITS), BYTES);
        copy[i % BITS / 8] ^= 1 << i % 8;
    }
    for (Kind kind = BUFFER; kind <= IMAGE; kind++) {
        const Found *found = read_all(kind, FIRST, FIRST * BITS, 1);
        for (uint32_t i = 0; i < FIRST * BITS; i++) {
            EXPECT(kind < PICTURE ? found[i].size <= BYTES * (ELEMENTS + 1) : found[i].size % SIDE == 0);
        }
    }
    EXPECT(reads(PICTURE, PICTURE, 0, COLOR, SIDE));
}

/* The new objects take the places of the old in the driver's tables, and outnumber the records that it sets aside. */
static void stale_descriptors_are_null(void) {
    set_up();
    VkDevice device = rig.client.device;
    VkImageView view = make_view();
    VkSampler doomed = make_sampler();
    put_one_of_each(data.handle, view);
    put_image(element(9), VK_DESCRIPTOR_TYPE_COMBINED_IMAGE_SAMPLER, rig.view, doomed);
    EXPECT(reads(PICTURE, 9, 0, COLOR, SIDE));
    vkDestroyImageView(device, view, NULL);
    vkDestroySampler(device, doomed, NULL);
    free_buffer(&rig.client, data);
    expect_null(BUFFER, IMAGE, 0, IMAGE + 1);
    numbered_buffer(5000);
    for (int i = 0; i < 4200; i++) {
        vkDestroyImageView(device, make_view(), NULL);
    }
    for (int i = 0; i < 4200; i++) {
        view = make_view();
    }
    make_sampler();
    expect_null(BUFFER, IMAGE, 0, IMAGE + 1);
    EXPECT(reads(PICTURE, 9, 0, 0, SIDE));
    put_image(element(9), VK_DESCRIPTOR_TYPE_COMBINED_IMAGE_SAMPLER, view, sampler);
    EXPECT(reads(PICTURE, 9, 0, COLOR, SIDE));
    vkFreeMemory(device, rig.image_memory, NULL);
    expect_null(PICTURE, IMAGE, 9, 1);
}

static void a_set_of_the_other_kind_is_empty(void) {
    set_up();
    VkPipelineLayout buffered = rig.layout;
    make_set(&rig);
    VkPipelineLayout plain = rig.layout;
    VkPipeline counting = compute_pipeline(&rig, "count.comp", 1);
    put_range(heap.data, address_of(rig.words.handle), 64, 0);
    memset((char *)heap.data + BYTES, 0x11, 64);
    rig.layout = buffered;
    VkCommandBuffer commands = begin_commands(&rig.client);
    bind_sets(address_of(heap.handle));
    DEVICE_CALL(vkCmdSetDescriptorBufferOffsetsEXT)(commands, compute, plain, 0, 1, &(uint32_t){0}, &(VkDeviceSize){0});
    vkCmdBindPipeline(commands, compute, counting);
    vkCmdDispatch(commands, 1, 1, 1);
    run_commands(&rig.client, VK_NULL_HANDLE, VK_NULL_HANDLE);
    EXPECT(is(rig.words.data, 0, 0));

    begin_commands(&rig.client);
    bind_sets(address_of(heap.handle));
    vkCmdBindDescriptorSets(commands, compute, buffered, 1, 1, &rig.set, 0, NULL);
    EXPECT(is(dispatch(INLINE, 0, 1, 0), 0, 0));
}

static void the_device_writes_descriptors(void) {
    set_up();
    Buffer staging = make_buffer(&rig.client, BYTES, any_use);
    put_range(staging.data, address_of(data.handle) + 80, 8, 0);
    VkCommandBuffer commands = begin_commands(&rig.client);
    bind_sets(address_of(heap.handle));
    vkCmdCopyBuffer(commands, staging.handle, heap.handle, 1, &(VkBufferCopy){0, array_offset + 5 * BYTES, BYTES});
    change_layout(commands, rig.image, VK_IMAGE_LAYOUT_GENERAL, VK_IMAGE_LAYOUT_GENERAL);
    EXPECT(is(dispatch(BUFFER, 5, 1, 1), 1021, 2));
}

static void descriptors_and_data_may_be_imported(void) {
    enum { PAGE = 4096 };
    set_up();
    char *pages = mmap(NULL, PAGE, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    VkImportMemoryHostPointerInfoEXT own = {TYPE(IMPORT_MEMORY_HOST_POINTER_INFO_EXT), .pHostPointer = pages,
                                            .handleType = VK_EXTERNAL_MEMORY_HANDLE_TYPE_HOST_ALLOCATION_BIT_EXT};
    VkDevice device = rig.client.device;
    MUST(vkAllocateMemory, device, &(VkMemoryAllocateInfo){TYPE(MEMORY_ALLOCATE_INFO), &own, PAGE, 0}, NULL, &heap.memory);
    MUST(vkCreateBuffer, device, &(VkBufferCreateInfo){TYPE(BUFFER_CREATE_INFO), .size = PAGE, .usage = any_use}, NULL, &heap.handle);
    MUST(vkBindBufferMemory, device, heap.handle, heap.memory, 0);
    heap.data = pages;
    uint32_t *counter = (uint32_t *)(pages + 2048);
    *counter = 41;
    put_range(element(0), address_of(heap.handle) + 2048, 4, VK_FORMAT_R32_UINT);
    EXPECT(reads(COUNTER, 0, 0, 41, 1) && *counter == 42);
    expect_null(BUFFER, IMAGE, PAGE / BYTES - 1, 4);
}

static void texel_buffers_know_what_is_resident(void) {
    enum { BLOCK = 64 << 10 };
    set_up();
    VkBufferCreateInfo info = {TYPE(BUFFER_CREATE_INFO), .size = 3 * BLOCK, .usage = any_use,
                               .flags = VK_BUFFER_CREATE_SPARSE_BINDING_BIT | VK_BUFFER_CREATE_SPARSE_RESIDENCY_BIT};
    VkBuffer buffer;
    MUST(vkCreateBuffer, rig.client.device, &info, NULL, &buffer);
    Buffer block = make_buffer(&rig.client, BLOCK, any_use);
    *(uint32_t *)block.data = 77;
    VkSparseBufferMemoryBindInfo bind = {buffer, 1, &(VkSparseMemoryBind){2 * BLOCK, BLOCK, block.memory, 0, 0}};
    VkBindSparseInfo binds = {TYPE(BIND_SPARSE_INFO), .bufferBindCount = 1, .pBufferBinds = &bind};
    MUST(vkQueueBindSparse, rig.client.queue, 1, &binds, rig.client.fence);
    wait_for_fence(&rig.client);
    put_range(element(0), address_of(buffer) + 2 * BLOCK - 16, 32, VK_FORMAT_R32_UINT);
    EXPECT(reads(SPARSE, 0, 3, 0, false) && reads(SPARSE, 0, 4, 77, true));
    put_range(element(0), address_of(data.handle), 32, VK_FORMAT_R32_UINT);
    EXPECT(reads(SPARSE, 0, 3, 1003, true));
}

/* The renderer is stopped, so the calls can neither wait for it nor leave anything in it. */
static void a_million_descriptors_need_no_renderer(void) {
    set_up();
    VkDeviceAddress address = address_of(data.handle);
    long before = own_status("RssAnon: %ld");
    EXPECT(renderer_pid() > 0 && kill(renderer_pid(), SIGSTOP) == 0);
    for (uint32_t i = 0; i < ELEMENTS; i++) {
        put_range(element(i), address + 4 * (i % 997), 4 * (1 + i % 13), VK_FORMAT_R32_UINT);
    }
    kill(renderer_pid(), SIGCONT);
    EXPECT(own_status("RssAnon: %ld") - before < 1024);
    const Found *found = read_all(TEXELS, ELEMENTS - MOST_READ, MOST_READ, 0);
    for (uint32_t i = ELEMENTS - MOST_READ; i < ELEMENTS; i++) {
        EXPECT(is(found++, 1000 + i % 997, 1 + i % 13));
    }
}

static uint8_t *reported;

static void report_descriptors(void) {
    set_up();
    put_one_of_each(data.handle, make_view());
    memcpy(reported, element(0), INLINE * BYTES);
    name_renderer();
}

static void a_reused_renderer_gives_the_same_bytes(void) {
    uint8_t *first = reported = mmap(NULL, 4096, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    pid_t previous = run_program(report_descriptors);
    reported += INLINE * BYTES;
    bool reused = false;
    for (int i = 0; i < 20 && !reused; i++) {
        pid_t renderer = run_program(report_descriptors);
        EXPECT(memcmp(first, reported, INLINE * BYTES) == 0);
        reused = renderer == previous;
        previous = renderer;
    }
    EXPECT(reused);
}

static void read_garbage_once(void) {
    set_up();
    memset(element(3), 0x5A, BYTES);
    expect_null(BUFFER, IMAGE, 3, 1);
}

static void name_an_unbound_buffer(void) {
    set_up();
    VkCommandBuffer commands = begin_commands(&rig.client);
    bind_sets(address_of(heap.handle));
    DEVICE_CALL(vkCmdSetDescriptorBufferOffsetsEXT)(commands, compute, rig.layout, 1, 1, &(uint32_t){1}, &(VkDeviceSize){0});
    MUST(vkEndCommandBuffer, commands);
}

int main(int count, char **arguments) {
    static const Scenario scenarios[] = {
        SCENARIO(every_type_is_read),
        SCENARIO(a_draw_reads_its_own_bind_point),
        SCENARIO(accesses_stay_in_their_range),
        SCENARIO(garbage_is_null),
        SCENARIO(another_type_is_null),
        SCENARIO(flipped_bits_do_no_harm),
        SCENARIO(stale_descriptors_are_null),
        SCENARIO(a_set_of_the_other_kind_is_empty),
        SCENARIO(the_device_writes_descriptors),
        SCENARIO(descriptors_and_data_may_be_imported),
        SCENARIO(texel_buffers_know_what_is_resident),
        SCENARIO(a_million_descriptors_need_no_renderer),
        SCENARIO(a_reused_renderer_gives_the_same_bytes),
        SCENARIO(read_garbage_once),
        SCENARIO(name_an_unbound_buffer),
    };
    return run_as_job(scenarios, COUNT(scenarios), arguments[count - 1]);
}
