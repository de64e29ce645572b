/* Uses both ends of a buffer in every way. The buffer is the host's own memory, between pages that no access survives. */
#include <sys/mman.h>

#include "ends.h"

enum { PAGE = 4096, GUARD = 1 << 16, INVOCATIONS = 1024, PATTERNS = 5, FEEDBACK = 3, LAST_BINDING = 31 };

/* The ways of elements.comp. */
enum { BYTES, SHORTS, WORDS, PAIRS, QUADS, ATOMICS, ADDRESS, UNIFORM, TEXELS };

typedef struct {
    int32_t indices[INVOCATIONS];
    uint32_t values[INVOCATIONS][4];
} Work;

/* An element has so many channels of so many bytes. */
typedef struct {
    uint32_t way, channels, width;
    VkFormat format;
} Access;

static const Access accesses[] = {
    {BYTES, 1, 1, 0},
    {SHORTS, 1, 2, 0},
    {WORDS, 1, 4, 0},
    {PAIRS, 2, 4, 0},
    {QUADS, 4, 4, 0},
    {ATOMICS, 1, 4, 0},
    {ADDRESS, 1, 4, 0},
    {UNIFORM, 4, 4, 0},
    {TEXELS, 1, 1, VK_FORMAT_R8_UINT},
    {TEXELS, 3, 1, VK_FORMAT_R8G8B8_UINT},
    {TEXELS, 1, 2, VK_FORMAT_R16_UINT},
    {TEXELS, 3, 2, VK_FORMAT_R16G16B16_UINT},
    {TEXELS, 4, 1, VK_FORMAT_R8G8B8A8_UINT},
    {TEXELS, 3, 4, VK_FORMAT_R32G32B32_UINT},
    {TEXELS, 4, 4, VK_FORMAT_R32G32B32A32_UINT},
};

static const VkDescriptorType types[] = {
    VK_DESCRIPTOR_TYPE_STORAGE_BUFFER, VK_DESCRIPTOR_TYPE_STORAGE_BUFFER, VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER,
    VK_DESCRIPTOR_TYPE_UNIFORM_TEXEL_BUFFER, VK_DESCRIPTOR_TYPE_STORAGE_TEXEL_BUFFER};

static VkDeviceSize size;
static uint8_t *memory;
static Buffer guarded, scratch;
static Work *lanes;

static VkDeviceSize least(VkDeviceSize a, VkDeviceSize b) {
    return a < b ? a : b;
}

/* Gives new bytes to as much of both ends as any access reaches. */
static void scramble(void) {
    for (size_t i = 0; i < 8 * PAGE; i++) {
        memory[i] = random();
        memory[size - 1 - i] = random();
    }
}

static void set_up(void) {
    open_with_everything();
    size = getenv("LARGEST") ? limits13.maxBufferSize : 3 << 16;
    memory = mmap(NULL, size + 2 * GUARD, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    EXPECT(memory != MAP_FAILED);
    memory += GUARD;
    EXPECT(mprotect(memory, size, PROT_READ | PROT_WRITE) == 0);
    scramble();
    guarded = addressable_buffer(size, memory);
    scratch = addressable_buffer(sizeof *lanes, NULL);
    lanes = scratch.data;
    make_bindings(types, COUNT(types), 1);
    describe(0, 0, types[0], &(VkDescriptorBufferInfo){scratch.handle, 0, VK_WHOLE_SIZE});
}

/* How far from an end a lane goes: in order, in runs, as quads do, scattered, or scattered to both sides of the end. */
static int32_t distance(int pattern, int lane) {
    int back = INVOCATIONS - 1 - lane;
    int32_t distances[PATTERNS] = {back, back / 24, back / 4 + (back & 1) + 32 * (back & 2), lane * 389 % INVOCATIONS,
                                   lane * 389 % 64 - 32};
    return distances[pattern];
}

static void expect_element(Access access, const uint8_t *element, const uint32_t value[4]) {
    for (uint32_t channel = 0; channel < access.channels; channel++) {
        EXPECT(memcmp(element ? element + channel * access.width : (uint8_t[4]){0}, &value[channel], access.width) == 0);
    }
}

/* Binds the largest range that the access may have at one end, and goes to that end in every pattern. */
static void reach(Access access, VkPipeline pipeline, bool at_end, uint32_t repeats) {
    uint32_t bytes = access.channels * access.width;
    VkDeviceSize most = access.way == TEXELS    ? (VkDeviceSize)limits.maxTexelBufferElements * bytes
                        : access.way == UNIFORM ? limits.maxUniformBufferRange
                        : access.way == ADDRESS ? size
                                                : limits.maxStorageBufferRange;
    int64_t count = least(size, most) / bytes;
    VkDescriptorBufferInfo range = {guarded.handle, at_end ? size - count * bytes : 0, count * bytes};
    bool writable = access.way != UNIFORM && access.channels != 3;
    VkBufferView view = VK_NULL_HANDLE;
    if (access.way == TEXELS) {
        VkBufferViewCreateInfo info = {TYPE(BUFFER_VIEW_CREATE_INFO), .buffer = guarded.handle, .format = access.format,
                                       .offset = range.offset, .range = range.range};
        MUST(vkCreateBufferView, rig.client.device, &info, NULL, &view);
        describe(3, 0, types[3], &view);
        describe(4, 0, types[4], writable ? &view : &(VkBufferView){VK_NULL_HANDLE});
    } else if (access.way != ADDRESS) {
        uint32_t binding = access.way == UNIFORM ? 2 : 1;
        describe(binding, 0, types[binding], &range);
    }
    for (int round = 0; round < PATTERNS * (1 + writable); round++) {
        /* The address starts at the buffer, or up to 4 GiB before it. */
        int32_t back = round % 3 << 29;
        struct { VkDeviceAddress row; int32_t back; VkBool32 stores; } pushed = {
            address_of(guarded) - 4ull * back, back, round >= PATTERNS};
        for (int lane = 0; lane < INVOCATIONS; lane++) {
            int32_t index = at_end ? count - 1 - distance(round % PATTERNS, lane)
                                   : distance(round % PATTERNS, INVOCATIONS - 1 - lane);
            lanes->indices[lane] = index;
            for (int channel = 0; channel < 4; channel++) {
                lanes->values[lane][channel] = (index + round + 1000u * channel) * 0x9E3779B1u >> (32 - 8 * access.width);
            }
        }
        vkCmdDispatch(begin_dispatch(pipeline, &pushed, sizeof pushed), INVOCATIONS / 64, repeats, 1);
        finish();
        for (int lane = 0; lane < INVOCATIONS; lane++) {
            int64_t index = lanes->indices[lane];
            bool inside = index >= 0 && index < count;
            if (inside || !pushed.stores) {
                expect_element(access, inside ? memory + range.offset + index * bytes : NULL, lanes->values[lane]);
            }
        }
    }
    vkDestroyBufferView(rig.client.device, view, NULL);
}

/* After a cold pass, each further one has over 15 million lanes, from which on loops have their vector forms. */
static void shaders(void) {
    set_up();
    for (int pass = 0; pass < 3; pass++) {
        for (size_t i = 0; i < COUNT(accesses); i++) {
            VkPipeline pipeline = compute_pipeline(&rig, "elements.comp", accesses[i].way);
            scramble();
            reach(accesses[i], pipeline, false, pass ? 128 : 1);
            reach(accesses[i], pipeline, true, pass ? 128 : 1);
        }
    }
}

/* Begins to capture points, each of which is its attribute, or its own indices if there is no format. */
static VkCommandBuffer begin_capture(VkFormat format, uint32_t stride, uint32_t offset, VkBuffer target, VkDeviceSize bytes,
                                     VkDeviceSize counter) {
    VkBool32 own_index = format == VK_FORMAT_UNDEFINED;
    VkPipelineShaderStageCreateInfo stage = load_stage(&rig, "captured.vert", VK_SHADER_STAGE_VERTEX_BIT);
    stage.pSpecializationInfo = SEEDED(own_index);
    VkGraphicsPipelineCreateInfo info = {
        TYPE(GRAPHICS_PIPELINE_CREATE_INFO),
        .stageCount = 1,
        .pStages = &stage,
        .pVertexInputState = &(VkPipelineVertexInputStateCreateInfo){
            TYPE(PIPELINE_VERTEX_INPUT_STATE_CREATE_INFO), .vertexBindingDescriptionCount = 1,
            .pVertexBindingDescriptions = &(VkVertexInputBindingDescription){LAST_BINDING, stride, 0},
            .vertexAttributeDescriptionCount = 1,
            .pVertexAttributeDescriptions = &(VkVertexInputAttributeDescription){
                limits.maxVertexInputAttributes - 1, LAST_BINDING, own_index ? VK_FORMAT_R8_UINT : format, offset}},
        .pInputAssemblyState = &(VkPipelineInputAssemblyStateCreateInfo){TYPE(PIPELINE_INPUT_ASSEMBLY_STATE_CREATE_INFO)},
        .pRasterizationState = &(VkPipelineRasterizationStateCreateInfo){
            TYPE(PIPELINE_RASTERIZATION_STATE_CREATE_INFO), .rasterizerDiscardEnable = true, .lineWidth = 1},
        .layout = rig.layout,
    };
    VkPipeline pipeline;
    MUST(vkCreateGraphicsPipelines, rig.client.device, VK_NULL_HANDLE, 1, &info, NULL, &pipeline);
    VkCommandBuffer commands = begin_commands(&rig.client);
    vkCmdBeginRendering(commands, &(VkRenderingInfo){TYPE(RENDERING_INFO), .renderArea.extent = {1, 1}, .layerCount = 1});
    vkCmdBindPipeline(commands, VK_PIPELINE_BIND_POINT_GRAPHICS, pipeline);
    vkCmdBindVertexBuffers(commands, LAST_BINDING, 1, &guarded.handle, &(VkDeviceSize){0});
    OWN(vkCmdBindTransformFeedbackBuffersEXT)(commands, FEEDBACK, 1, &target, &(VkDeviceSize){0}, &bytes);
    lanes->values[INVOCATIONS - 1][3] = counter;
    OWN(vkCmdBeginTransformFeedbackEXT)(commands, FEEDBACK, 1, &scratch.handle, &(VkDeviceSize){sizeof *lanes - 4});
    return commands;
}

/* Returns how far the feedback buffer is filled. */
static uint32_t end_capture(void) {
    VkCommandBuffer commands = rig.client.commands;
    OWN(vkCmdEndTransformFeedbackEXT)(commands, FEEDBACK, 1, &scratch.handle, &(VkDeviceSize){sizeof *lanes - 4});
    vkCmdEndRendering(commands);
    finish();
    return lanes->values[INVOCATIONS - 1][3];
}

static VkCommandBuffer capture_values(VkFormat format, uint32_t stride, uint32_t offset) {
    return begin_capture(format, stride, offset, scratch.handle, sizeof *lanes - 16, offsetof(Work, values));
}

/* The last instances only warm the loops: the feedback buffer is full before them. Some vertices lie past the end. */
static void fetch(Access access, uint32_t stride, uint32_t offset, uint32_t instances) {
    enum { VERTICES = 256 };
    uint32_t bytes = access.channels * access.width;
    uint32_t count = (size - offset - bytes) / stride + 1;
    uint32_t firsts[] = {0, count > VERTICES ? count - VERTICES : 0, count - 5};
    for (size_t i = 0; i < COUNT(firsts); i++) {
        vkCmdDraw(capture_values(access.format, stride, offset), VERTICES, instances, firsts[i], 0);
        end_capture();
        for (uint64_t vertex = firsts[i]; vertex < firsts[i] + VERTICES; vertex++) {
            expect_element(access, vertex < count ? memory + offset + vertex * stride : NULL, lanes->values[vertex - firsts[i]]);
        }
    }
}

static void vertices(void) {
    set_up();
    EXPECT(limits.maxVertexInputBindings == LAST_BINDING + 1);
    for (int pass = 0; pass < 3; pass++) {
        for (const Access *access = accesses; access < accesses + COUNT(accesses); access++) {
            uint32_t bytes = access->channels * access->width;
            if (access->format) {
                fetch(*access, bytes, size % bytes, pass ? 4096 : 1);
            }
        }
    }
    fetch((Access){TEXELS, 1, 1, VK_FORMAT_R8_UINT}, limits.maxVertexInputBindingStride,
          limits.maxVertexInputAttributeOffset, 1);
}

/* An index past the end is zero. The arguments of the draws, and their count, are the buffer's last bytes in turn. */
static void indices_and_arguments(void) {
    enum { INSIDE = 100, PAST = 20 };
    set_up();
    for (uint32_t width = 2; width <= 4; width += 2) {
        memset(memory + size - width, 0xFF, width);
        VkCommandBuffer commands = capture_values(VK_FORMAT_UNDEFINED, 0, 0);
        vkCmdBindIndexBuffer(commands, guarded.handle, 0, width == 2 ? VK_INDEX_TYPE_UINT16 : VK_INDEX_TYPE_UINT32);
        vkCmdDrawIndexed(commands, INSIDE, 1, size / width - INSIDE, 0, 0);
        vkCmdDrawIndexed(commands, INSIDE + PAST, 1, size / width - INSIDE, 0, 0);
        end_capture();
        for (uint32_t i = 0; i < 2 * INSIDE + PAST; i++) {
            const uint8_t *index = i < 2 * INSIDE ? memory + size - width * (INSIDE - i % INSIDE) : NULL;
            expect_element((Access){0, 1, width, 0}, index, lanes->values[i]);
        }
    }
    VkDrawIndirectCommand draw = {1, 1, UINT32_MAX, 1};
    memcpy(memory + size - sizeof draw, &draw, sizeof draw);
    VkCommandBuffer commands = capture_values(VK_FORMAT_UNDEFINED, 0, 0);
    vkCmdDrawIndirect(commands, guarded.handle, size - sizeof draw, 1, 0);
    vkCmdDrawIndirectCount(commands, guarded.handle, size - sizeof draw, guarded.handle, size - 4, 1, sizeof draw);
    EXPECT(end_capture() == offsetof(Work, values[2]));
    EXPECT(lanes->values[1][0] == UINT32_MAX && lanes->values[1][1] == 1);

    memcpy(memory + size - 12, (uint32_t[]){1, 1, 1}, 12);
    describe(1, 0, types[1], &(VkDescriptorBufferInfo){guarded.handle, 0, PAGE});
    lanes->indices[0] = 0;
    commands = begin_dispatch(compute_pipeline(&rig, "elements.comp", WORDS), (uint32_t[4]){0}, 16);
    vkCmdDispatchIndirect(commands, guarded.handle, size - 12);
    finish();
    EXPECT(memcmp(lanes->values[0], memory, 4) == 0);
}

/* The buffer has room for three more of the five points. */
static void feedback(void) {
    set_up();
    vkCmdDraw(begin_capture(VK_FORMAT_UNDEFINED, 0, 0, guarded.handle, size, size - 48), 5, 1, 70, 9);
    EXPECT(end_capture() == size);
    EXPECT(memcmp(memory + size - 16, (uint32_t[]){72, 9, 0, 0}, 16) == 0);
}

static void transfers(void) {
    set_up();
    const Client *client = &rig.client;
    vkCmdCopyBuffer(begin_commands(client), guarded.handle, guarded.handle, 1, &(VkBufferCopy){0, size - 1001, 1001});
    finish();
    EXPECT(memcmp(memory, memory + size - 1001, 1001) == 0);
    vkCmdUpdateBuffer(begin_commands(client), guarded.handle, size - 8, 8, "the end");
    finish();
    EXPECT(strcmp((char *)memory + size - 8, "the end") == 0);

    /* The image's two rows are the buffer's first and last bytes, and come back in the other order. */
    enum { WIDTH = 37 };
    Image image = make_image(plain_image(VK_FORMAT_R8_UINT, WIDTH, 2));
    VkBufferImageCopy both = {0, size - WIDTH, UINT32_MAX, {VK_IMAGE_ASPECT_COLOR_BIT, 0, 0, 1}, {0}, {WIDTH, 2, 1}};
    vkCmdCopyBufferToImage(begin_commands(client), guarded.handle, image.handle, VK_IMAGE_LAYOUT_GENERAL, 1, &both);
    finish();
    uint8_t last[WIDTH];
    memcpy(last, memory + size - WIDTH, WIDTH);
    VkBufferImageCopy rows[] = {{0, 0, 0, both.imageSubresource, {0, 1, 0}, {WIDTH, 1, 1}},
                                {size - WIDTH, 0, 0, both.imageSubresource, {0}, {WIDTH, 1, 1}}};
    uint8_t first[WIDTH];
    memcpy(first, memory, WIDTH);
    vkCmdCopyImageToBuffer(begin_commands(client), image.handle, VK_IMAGE_LAYOUT_GENERAL, guarded.handle, 2, rows);
    finish();
    EXPECT(memcmp(memory, last, WIDTH) == 0 && memcmp(memory + size - WIDTH, first, WIDTH) == 0);

    vkCmdFillBuffer(begin_commands(client), guarded.handle, 0, VK_WHOLE_SIZE, 0x04030201);
    finish();
    EXPECT(memory[0] == 1 && memory[size - 1] == 4 && memcmp(memory, memory + 4, size - 4) == 0);
    Buffer copy = addressable_buffer(size, NULL);
    vkCmdCopyBuffer(begin_commands(client), guarded.handle, copy.handle, 1, &(VkBufferCopy){0, 0, size});
    finish();
    EXPECT(memcmp(memory, copy.data, size) == 0);
}

int main(int count, char **arguments) {
    Scenario scenarios[] = {SCENARIO(shaders), SCENARIO(vertices), SCENARIO(indices_and_arguments), SCENARIO(feedback),
                            SCENARIO(transfers)};
    return run_scenario(scenarios, COUNT(scenarios), arguments[count - 1]);
}
