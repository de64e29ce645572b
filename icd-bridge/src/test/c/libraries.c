/* Hosts that link pipeline libraries, and leave wild whatever Vulkan ignores in a pipeline's or a command buffer's description. */
#include "rig.h"

enum {
    INPUT = VK_GRAPHICS_PIPELINE_LIBRARY_VERTEX_INPUT_INTERFACE_BIT_EXT,
    VERTICES = VK_GRAPHICS_PIPELINE_LIBRARY_PRE_RASTERIZATION_SHADERS_BIT_EXT,
    FRAGMENTS = VK_GRAPHICS_PIPELINE_LIBRARY_FRAGMENT_SHADER_BIT_EXT,
    OUTPUT = VK_GRAPHICS_PIPELINE_LIBRARY_FRAGMENT_OUTPUT_INTERFACE_BIT_EXT,
    SEED = 5
};

#define WILD ((void *)8)

static Rig open_rig(void) {
    const char *extensions[] = {"VK_KHR_pipeline_library", "VK_EXT_graphics_pipeline_library"};
    Client client = open_instance(0, NULL);
    open_device_with(&client, COUNT(extensions), extensions, NULL);
    return furnish(client);
}

static VkGraphicsPipelineCreateInfo all_wild(const Rig *rig) {
    return (VkGraphicsPipelineCreateInfo){
        TYPE(GRAPHICS_PIPELINE_CREATE_INFO), .stageCount = 1, .pStages = WILD, .pVertexInputState = WILD,
        .pInputAssemblyState = WILD, .pTessellationState = WILD, .pViewportState = WILD, .pRasterizationState = WILD,
        .pMultisampleState = WILD, .pDepthStencilState = WILD, .pColorBlendState = WILD, .layout = rig->layout,
        .renderPass = rig->pass};
}

/* Without subsets of its own, the description has no structure that names them. */
static VkPipeline create(const Rig *rig, VkGraphicsPipelineCreateInfo info, bool is_library, uint32_t subsets,
                         uint32_t count, const VkPipeline *libraries) {
    VkGraphicsPipelineLibraryCreateInfoEXT own = {TYPE(GRAPHICS_PIPELINE_LIBRARY_CREATE_INFO_EXT), (void *)info.pNext, subsets};
    info.pNext = &(VkPipelineLibraryCreateInfoKHR){TYPE(PIPELINE_LIBRARY_CREATE_INFO_KHR), subsets ? &own : NULL, count,
                                                   libraries};
    info.flags = is_library ? VK_PIPELINE_CREATE_LIBRARY_BIT_KHR : 0;
    VkPipeline pipeline;
    MUST(vkCreateGraphicsPipelines, rig->client.device, VK_NULL_HANDLE, 1, &info, NULL, &pipeline);
    return pipeline;
}

static const VkPipelineInputAssemblyStateCreateInfo triangles = {TYPE(PIPELINE_INPUT_ASSEMBLY_STATE_CREATE_INFO),
                                                                 .topology = VK_PRIMITIVE_TOPOLOGY_TRIANGLE_LIST};

static VkPipeline input_library(const Rig *rig) {
    VkGraphicsPipelineCreateInfo info = all_wild(rig);
    info.pVertexInputState = &(VkPipelineVertexInputStateCreateInfo){TYPE(PIPELINE_VERTEX_INPUT_STATE_CREATE_INFO)};
    info.pInputAssemblyState = &triangles;
    return create(rig, info, true, INPUT, 0, NULL);
}

static VkPipeline vertex_library(const Rig *rig, const char *shader, bool discards) {
    VkPipelineShaderStageCreateInfo stage = load_stage(rig, shader, VK_SHADER_STAGE_VERTEX_BIT);
    VkPipelineViewportStateCreateInfo viewports = {
        TYPE(PIPELINE_VIEWPORT_STATE_CREATE_INFO), .viewportCount = 1, .scissorCount = 1,
        .pViewports = &(VkViewport){0, 0, SIDE, SIDE, 0, 1}, .pScissors = &whole_picture};
    VkGraphicsPipelineCreateInfo info = all_wild(rig);
    info.pStages = &stage;
    info.pViewportState = discards ? WILD : &viewports;
    info.pRasterizationState = &(VkPipelineRasterizationStateCreateInfo){
        TYPE(PIPELINE_RASTERIZATION_STATE_CREATE_INFO), .rasterizerDiscardEnable = discards, .lineWidth = 1};
    return create(rig, info, true, VERTICES, 0, NULL);
}

static const VkPipelineMultisampleStateCreateInfo one_sample = {TYPE(PIPELINE_MULTISAMPLE_STATE_CREATE_INFO),
                                                                .rasterizationSamples = 1};

static VkPipeline fragment_library(const Rig *rig) {
    uint32_t seed = SEED;
    VkPipelineShaderStageCreateInfo stage = load_stage(rig, "pattern.frag", VK_SHADER_STAGE_FRAGMENT_BIT);
    stage.pSpecializationInfo = SEEDED(seed);
    VkGraphicsPipelineCreateInfo info = all_wild(rig);
    info.pStages = &stage;
    info.pMultisampleState = &one_sample;
    return create(rig, info, true, FRAGMENTS, 0, NULL);
}

static VkPipeline output_library(const Rig *rig) {
    VkGraphicsPipelineCreateInfo info = all_wild(rig);
    info.pMultisampleState = &one_sample;
    info.pColorBlendState = &(VkPipelineColorBlendStateCreateInfo){
        TYPE(PIPELINE_COLOR_BLEND_STATE_CREATE_INFO), .attachmentCount = 1,
        .pAttachments = &(VkPipelineColorBlendAttachmentState){.colorWriteMask = 0xF}};
    return create(rig, info, true, OUTPUT, 0, NULL);
}

static void four_libraries(void) {
    Rig rig = open_rig();
    VkPipeline parts[] = {input_library(&rig), vertex_library(&rig, "cover.vert", false),
                          fragment_library(&rig), output_library(&rig)};
    record_draw(&rig, create(&rig, all_wild(&rig), false, 0, COUNT(parts), parts), 3);
    run_commands(&rig.client, VK_NULL_HANDLE, VK_NULL_HANDLE);
    check_picture(&rig, SEED, 3);
}

static void nested_library_that_discards(void) {
    Rig rig = open_rig();
    VkPipeline parts[] = {input_library(&rig), vertex_library(&rig, "cover.vert", true)};
    VkPipeline outer = create(&rig, all_wild(&rig), true, 0, COUNT(parts), parts);
    vkDestroyPipeline(rig.client.device, parts[1], NULL);
    VkGraphicsPipelineCreateInfo rest = all_wild(&rig);
    rest.stageCount = 0;
    record_draw(&rig, create(&rig, rest, false, FRAGMENTS | OUTPUT, 1, &outer), 3);
    run_commands(&rig.client, VK_NULL_HANDLE, VK_NULL_HANDLE);
}

static void mesh_pipeline(void) {
    const char *extensions[] = {"VK_EXT_mesh_shader", "VK_KHR_spirv_1_4", "VK_KHR_shader_float_controls"};
    Client client = open_instance(0, NULL);
    open_device_with(&client, COUNT(extensions), extensions, NULL);
    Rig rig = furnish(client);
    VkPipelineShaderStageCreateInfo stage = load_stage(&rig, "cover.mesh", VK_SHADER_STAGE_MESH_BIT_EXT);
    VkGraphicsPipelineCreateInfo info = all_wild(&rig);
    info.pStages = &stage;
    info.pRasterizationState = &(VkPipelineRasterizationStateCreateInfo){
        TYPE(PIPELINE_RASTERIZATION_STATE_CREATE_INFO), .rasterizerDiscardEnable = VK_TRUE, .lineWidth = 1};
    VkPipeline pipeline;
    MUST(vkCreateGraphicsPipelines, client.device, VK_NULL_HANDLE, 1, &info, NULL, &pipeline);
}

/* The device has no robustness, and the vertex buffer is too short for the draw. */
static void draw_past_the_vertices(VkPipelineRobustnessBufferBehaviorEXT of_input) {
    Rig rig = open_rig();
    VkPipelineRobustnessCreateInfoEXT robustness = {TYPE(PIPELINE_ROBUSTNESS_CREATE_INFO_EXT), .vertexInputs = of_input};
    VkGraphicsPipelineCreateInfo info = all_wild(&rig);
    info.pNext = &robustness;
    info.pVertexInputState = &(VkPipelineVertexInputStateCreateInfo){
        TYPE(PIPELINE_VERTEX_INPUT_STATE_CREATE_INFO), NULL, 0, 1, &(VkVertexInputBindingDescription){.stride = 16},
        1, &(VkVertexInputAttributeDescription){.format = VK_FORMAT_R32G32B32A32_SFLOAT}};
    info.pInputAssemblyState = &triangles;
    VkPipeline parts[] = {create(&rig, info, true, INPUT, 0, NULL), vertex_library(&rig, "attribute.vert", true)};
    VkPipeline pipeline = create(&rig, all_wild(&rig), false, 0, COUNT(parts), parts);
    Buffer vertices = make_buffer(&rig.client, 32, VK_BUFFER_USAGE_VERTEX_BUFFER_BIT);
    VkCommandBuffer commands = begin_commands(&rig.client);
    VkRenderPassBeginInfo begin = {TYPE(RENDER_PASS_BEGIN_INFO), .renderPass = rig.pass, .framebuffer = rig.framebuffer,
                                   .renderArea = whole_picture};
    vkCmdBeginRenderPass(commands, &begin, VK_SUBPASS_CONTENTS_INLINE);
    vkCmdBindPipeline(commands, VK_PIPELINE_BIND_POINT_GRAPHICS, pipeline);
    vkCmdBindVertexBuffers(commands, 0, 1, &vertices.handle, &(VkDeviceSize){0});
    vkCmdDraw(commands, 3, 1, 0, 0);
    vkCmdEndRenderPass(commands);
    run_commands(&rig.client, VK_NULL_HANDLE, VK_NULL_HANDLE);
}

static void robust_input(void) {
    draw_past_the_vertices(VK_PIPELINE_ROBUSTNESS_BUFFER_BEHAVIOR_ROBUST_BUFFER_ACCESS_EXT);
}

static void plain_input(void) {
    draw_past_the_vertices(VK_PIPELINE_ROBUSTNESS_BUFFER_BEHAVIOR_DEVICE_DEFAULT_EXT);
}

static void primary_that_inherits_nothing(void) {
    Client client = open_client();
    VkCommandBufferBeginInfo begin = {TYPE(COMMAND_BUFFER_BEGIN_INFO), .pInheritanceInfo = WILD};
    MUST(vkBeginCommandBuffer, client.commands, &begin);
    MUST(vkEndCommandBuffer, client.commands);
}

int main(int count, char **arguments) {
    static const Scenario scenarios[] = {SCENARIO(four_libraries), SCENARIO(nested_library_that_discards),
                                         SCENARIO(primary_that_inherits_nothing), SCENARIO(mesh_pipeline),
                                         SCENARIO(robust_input), SCENARIO(plain_input)};
    return run_scenario(scenarios, COUNT(scenarios), arguments[count - 1]);
}
