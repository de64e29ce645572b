/* Hosts that draw and dispatch from streams of tokens. The data of each token that takes none is a wild pointer. */
#include "generated_commands.h"
#include "rig.h"

enum { EXPLICIT_PREPROCESS = 1, GRAPHICS = VK_SHADER_STAGE_VERTEX_BIT | VK_SHADER_STAGE_FRAGMENT_BIT };

#define WILD ((void *)8)
#define WILD_ADDRESS 0xBAD, 0xBAD

static const VkPushConstantRange first_word = {VK_SHADER_STAGE_ALL, 0, 4}, second_word = {VK_SHADER_STAGE_ALL, 4, 4};

static Rig open_rig(void) {
    const char *extensions[] = {"VK_KHR_buffer_device_address", "VK_EXT_device_generated_commands"};
    Client client = open_instance(0, NULL);
    open_device_with(&client, COUNT(extensions), extensions, NULL);
    return furnish(client);
}

static VkDeviceAddress place(const Rig *rig, const void *data, size_t size) {
    Buffer buffer = make_buffer(&rig->client, size, VK_BUFFER_USAGE_SHADER_DEVICE_ADDRESS_BIT);
    memcpy(buffer.data, data, size);
    PFN_vkGetBufferDeviceAddress address =
        (PFN_vkGetBufferDeviceAddress)vkGetDeviceProcAddr(rig->client.device, "vkGetBufferDeviceAddressKHR");
    return address(rig->client.device, &(VkBufferDeviceAddressInfo){TYPE(BUFFER_DEVICE_ADDRESS_INFO), NULL, buffer.handle});
}

static StreamInfo make_stream(const Rig *rig, uint32_t stages, const Token *tokens, uint32_t token_count,
                              const void *sequences, uint32_t stride, uint32_t count) {
    StreamInfo stream = {STREAM_TYPE, .shaderStages = stages, .address = place(rig, sequences, stride * count),
                         .size = stride * count, .maxSequenceCount = count};
    LayoutInfo layout = {LAYOUT_TYPE, NULL, EXPLICIT_PREPROCESS, stages, stride, rig->layout, token_count, tokens};
    EXPECT(EXT(rig->client.device, CreateIndirectCommandsLayout)(rig->client.device, &layout, NULL, &stream.layout) == 0);
    return stream;
}

#define STREAM(rig, stages, tokens, sequences) \
    make_stream(rig, stages, tokens, COUNT(tokens), sequences, sizeof *sequences, COUNT(sequences))

static VkCommandBuffer preprocess(const Rig *rig, VkPipelineBindPoint point, VkPipeline pipeline, const StreamInfo *stream) {
    VkDevice device = rig->client.device;
    VkMemoryRequirements2 needs = {TYPE(MEMORY_REQUIREMENTS_2), .memoryRequirements.size = 1};
    RequirementsInfo info = {REQUIREMENTS_TYPE, NULL, stream->set, stream->layout, stream->maxSequenceCount, 0};
    EXT(device, GetGeneratedCommandsMemoryRequirements)(device, &info, &needs);
    EXPECT(needs.memoryRequirements.size == 0);
    VkCommandBuffer commands = begin_commands(&rig->client);
    vkCmdBindPipeline(commands, point, pipeline);
    vkCmdBindDescriptorSets(commands, point, rig->layout, 0, 1, &rig->set, 0, NULL);
    EXT(device, CmdPreprocessGeneratedCommands)(commands, stream, commands);
    return commands;
}

/* The second sequence is the caller's. Returns what it has added to its word. */
static uint32_t dispatch_three(uint32_t index, uint32_t workgroups) {
    Rig rig = open_rig();
    VkDevice device = rig.client.device;
    Token tokens[] = {{TOKEN_TYPE, NULL, SET_TOKEN, (uint32_t[]){0, VK_SHADER_STAGE_COMPUTE_BIT}, 0},
                      {TOKEN_TYPE, NULL, PUSH_TOKEN, &first_word, 4},
                      {TOKEN_TYPE, NULL, NUMBER_TOKEN, &second_word, 8},
                      {TOKEN_TYPE, NULL, DISPATCH_TOKEN, WILD, 12}};
    uint32_t sequences[][6] = {{1, 5, 0, 2, 1, 1}, {index, 6, 0, 1, workgroups, workgroups}, {0, 7, 0, 1, 1, 3}};
    StreamInfo stream = STREAM(&rig, VK_SHADER_STAGE_COMPUTE_BIT, tokens, sequences);
    PipelinesInfo pipelines = {PIPELINES_TYPE, NULL, compute_pipeline(&rig, "sequence.comp", 100), 2};
    EXPECT(EXT(device, CreateIndirectExecutionSet)(device, &(SetInfo){SET_TYPE, NULL, 0, &pipelines}, NULL, &stream.set) == 0);
    PipelineWrite write = {WRITE_TYPE, NULL, 1, compute_pipeline(&rig, "sequence.comp", 200)};
    EXT(device, UpdateIndirectExecutionSetPipeline)(device, stream.set, 1, &write);

    uint32_t *words = memset(rig.words.data, 0, 3 * sizeof *words);
    VkCommandBuffer commands = preprocess(&rig, VK_PIPELINE_BIND_POINT_COMPUTE, pipelines.initialPipeline, &stream);
    EXT(device, CmdExecuteGeneratedCommands)(commands, VK_TRUE, &stream);
    run_commands(&rig.client, VK_NULL_HANDLE, VK_NULL_HANDLE);
    EXPECT(words[0] == 2 * 205 && words[2] == 3 * 107);
    return words[1];
}

static void dispatches(void) {
    EXPECT(dispatch_three(1, 2) == 4 * 206);
}

static void wild_index(void) {
    EXPECT(dispatch_three(77, 1) == 0);
}

static void vast_dispatch(void) {
    EXPECT(dispatch_three(0, 0xDEADBEEF) == 0);
}

static void draw(const Rig *rig, const StreamInfo *stream, VkResult expected) {
    VkPipeline pipeline = graphics_pipeline(rig, "pattern.frag", 40);
    VkCommandBuffer commands = preprocess(rig, VK_PIPELINE_BIND_POINT_GRAPHICS, pipeline, stream);
    VkRenderPassBeginInfo begin = {TYPE(RENDER_PASS_BEGIN_INFO), .renderPass = rig->pass,
                                   .framebuffer = rig->framebuffer, .renderArea = whole_picture};
    vkCmdBeginRenderPass(commands, &begin, VK_SUBPASS_CONTENTS_INLINE);
    EXT(rig->client.device, CmdExecuteGeneratedCommands)(commands, VK_TRUE, stream);
    vkCmdEndRenderPass(commands);
    change_layout(commands, rig->image, VK_IMAGE_LAYOUT_GENERAL, VK_IMAGE_LAYOUT_GENERAL);
    VkBufferImageCopy all = {.imageSubresource = {VK_IMAGE_ASPECT_COLOR_BIT, 0, 0, 1}, .imageExtent = {SIDE, SIDE, 1}};
    vkCmdCopyImageToBuffer(commands, rig->image, VK_IMAGE_LAYOUT_GENERAL, rig->words.handle, 1, &all);
    submit(&rig->client);
    EXPECT(vkWaitForFences(rig->client.device, 1, &rig->client.fence, VK_TRUE, UINT64_MAX) == expected);
}

static void draw_two(uint32_t wild_half, uint32_t max_count) {
    Rig rig = open_rig();
    Token tokens[] = {{TOKEN_TYPE, NULL, VERTICES_TOKEN, &(uint32_t){0}, 0},
                      {TOKEN_TYPE, NULL, PUSH_TOKEN, &first_word, 16},
                      {TOKEN_TYPE, NULL, DRAW_TOKEN, WILD, 20}};
    uint32_t sequences[][9] = {{0, 0, 0, 0, 2, 3, 1, 0, 0}, {0, wild_half, 4, 4, 5, 3, 1, 0, 6}};
    StreamInfo stream = STREAM(&rig, GRAPHICS, tokens, sequences);
    stream.maxSequenceCount = max_count;
    draw(&rig, &stream, VK_SUCCESS);
    check_picture(&rig, 40, 5);
}

static void draws(void) {
    draw_two(0, 2);
}

static void wild_vertices(void) {
    draw_two(0xBAD, 2);
}

static void short_stream(void) {
    draw_two(0, 3);
}

static void endless_draw(void) {
    Rig rig = open_rig();
    Token tokens[] = {{TOKEN_TYPE, NULL, INDICES_TOKEN, &(uint32_t){1}, 0}, {TOKEN_TYPE, NULL, DRAW_INDEXED_TOKEN, WILD, 16}};
    uint32_t sequences[][9] = {{WILD_ADDRESS, ~0u, 0, ~0u, ~0u, ~0u, ~0u, ~0u}};
    StreamInfo stream = STREAM(&rig, GRAPHICS, tokens, sequences);
    draw(&rig, &stream, VK_ERROR_DEVICE_LOST);
}

/* No shader ever runs, so only the queue can notice the time. */
static void endless_empty_draws(void) {
    Rig rig = open_rig();
    Token tokens[] = {{TOKEN_TYPE, NULL, DRAW_COUNT_TOKEN, WILD, 0}};
    uint32_t sequences[][4] = {{0, place(&rig, (uint32_t[4]){0}, 16) >> 32, 0, ~0u}};
    StreamInfo stream = STREAM(&rig, GRAPHICS, tokens, sequences);
    stream.maxDrawCount = ~0u;
    draw(&rig, &stream, VK_ERROR_DEVICE_LOST);
}

static void print_features(void) {
    Client client = open_instance(0, NULL);
    Features own = {.sType = FEATURES_TYPE};
    vkGetPhysicalDeviceFeatures2(client.physical, &(VkPhysicalDeviceFeatures2){TYPE(PHYSICAL_DEVICE_FEATURES_2), .pNext = &own});
    printf("%u%u", own.deviceGeneratedCommands, own.dynamicGeneratedPipelineLayout);
}

int main(int count, char **arguments) {
    static const Scenario scenarios[] = {SCENARIO(dispatches), SCENARIO(wild_index), SCENARIO(vast_dispatch),
                                         SCENARIO(draws), SCENARIO(wild_vertices), SCENARIO(short_stream),
                                         SCENARIO(endless_draw), SCENARIO(endless_empty_draws), SCENARIO(print_features)};
    return run_scenario(scenarios, COUNT(scenarios), arguments[count - 1]);
}
