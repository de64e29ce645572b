/* This file holds the steps of a plan that build acceleration structures, and that trace rays through a pipeline. */
#include "player.h"

static void make_and_build(Step *step, VkAccelerationStructureGeometryKHR geometry, uint32_t count) {
    step->made.structure = make_structure(&client, geometry, count);
    begin_commands(&client);
    build_structure(&client, &step->made.structure);
    barrier();
    run_commands(&client, VK_NULL_HANDLE, VK_NULL_HANDLE);
}

void triangles(Step *step) {
    enum { VERTICES, STRIDE, INDICES };
    const Object *vertices = object(step, VERTICES), *indices = object(step, INDICES);
    uint32_t stride = step->arguments[STRIDE];
    make_and_build(step,
                   triangle_geometry(address_of(&client, vertices->buffer), stride, vertices->size / stride,
                                     address_of(&client, indices->buffer)),
                   indices->size / (3 * sizeof(uint32_t)));
}

/* In the plan's data, an instance refers to its structure by the number of its step. */
void instances(Step *step) {
    const Object *data = object(step, 0);
    VkAccelerationStructureInstanceKHR *all = data->buffer.data;
    uint32_t count = data->size / sizeof *all;
    for (uint32_t i = 0; i < count; i++) {
        all[i].accelerationStructureReference = steps[all[i].accelerationStructureReference].made.structure.address;
    }
    make_and_build(step, instance_geometry(address_of(&client, data->buffer)), count);
}

void build(Step *step) {
    build_structure(&client, &object(step, 0)->structure);
    barrier();
}

/* The binding table has a record for each group: the ray generation shader's, the miss shader's, and then the materials'. */
enum { GENERATION_GROUP, MISS_GROUP, FIRST_MATERIAL };

static void make_table(typeof(steps->made.pipeline) *pipeline) {
    VkPhysicalDeviceRayTracingPipelinePropertiesKHR limits = {TYPE(PHYSICAL_DEVICE_RAY_TRACING_PIPELINE_PROPERTIES_KHR)};
    vkGetPhysicalDeviceProperties2(client.physical,
                                   &(VkPhysicalDeviceProperties2){TYPE(PHYSICAL_DEVICE_PROPERTIES_2), .pNext = &limits});
    uint32_t size = limits.shaderGroupHandleSize, alignment = limits.shaderGroupBaseAlignment;
    pipeline->stride = (size + alignment - 1) / alignment * alignment;
    pipeline->table = make_buffer(&client, pipeline->groups * pipeline->stride,
                                  VK_BUFFER_USAGE_SHADER_BINDING_TABLE_BIT_KHR | VK_BUFFER_USAGE_SHADER_DEVICE_ADDRESS_BIT);
    for (uint32_t i = 0; i < pipeline->groups; i++) {
        must("vkGetRayTracingShaderGroupHandlesKHR",
             EXTENSION(&client, vkGetRayTracingShaderGroupHandlesKHR)(client.device, pipeline->handle, i, 1, size,
                                                                      (char *)pipeline->table.data + i * pipeline->stride));
    }
}

/* Each material is the one closest-hit shader, with the material's number as its specialisation constant 0. */
void tracer(Step *step) {
    enum { MATERIALS = FIRST_MATERIAL + 1 };
    static const VkShaderStageFlagBits bits[] = {VK_SHADER_STAGE_RAYGEN_BIT_KHR, VK_SHADER_STAGE_MISS_BIT_KHR,
                                                 VK_SHADER_STAGE_CLOSEST_HIT_BIT_KHR};
    static const VkSpecializationMapEntry constant = {0, 0, sizeof(uint32_t)};
    uint32_t count = FIRST_MATERIAL + step->arguments[MATERIALS], materials[count];
    VkSpecializationInfo constants[count];
    VkPipelineShaderStageCreateInfo stages[count];
    VkRayTracingShaderGroupCreateInfoKHR groups[count];
    for (uint32_t i = 0; i < count; i++) {
        bool hits = i >= FIRST_MATERIAL;
        int shader = hits ? FIRST_MATERIAL : i;
        materials[i] = i - shader;
        constants[i] = (VkSpecializationInfo){1, &constant, constant.size, &materials[i]};
        stages[i] = shader_stage(bits[shader], object(step, shader));
        stages[i].pSpecializationInfo = &constants[i];
        groups[i] = (VkRayTracingShaderGroupCreateInfoKHR){
            TYPE(RAY_TRACING_SHADER_GROUP_CREATE_INFO_KHR),
            .type = hits ? VK_RAY_TRACING_SHADER_GROUP_TYPE_TRIANGLES_HIT_GROUP_KHR
                         : VK_RAY_TRACING_SHADER_GROUP_TYPE_GENERAL_KHR,
            .generalShader = hits ? VK_SHADER_UNUSED_KHR : i, .closestHitShader = hits ? i : VK_SHADER_UNUSED_KHR,
            .anyHitShader = VK_SHADER_UNUSED_KHR, .intersectionShader = VK_SHADER_UNUSED_KHR};
    }
    VkRayTracingPipelineCreateInfoKHR info = {TYPE(RAY_TRACING_PIPELINE_CREATE_INFO_KHR), .stageCount = count,
                                              .pStages = stages, .groupCount = count, .pGroups = groups,
                                              .maxPipelineRayRecursionDepth = 1, .layout = layout};
    must("vkCreateRayTracingPipelinesKHR",
         EXTENSION(&client, vkCreateRayTracingPipelinesKHR)(client.device, VK_NULL_HANDLE, VK_NULL_HANDLE, 1, &info, NULL,
                                                            &step->made.pipeline.handle));
    step->made.pipeline.point = VK_PIPELINE_BIND_POINT_RAY_TRACING_KHR;
    step->made.pipeline.groups = count;
    make_table(&step->made.pipeline);
}

void trace(Step *step) {
    enum { PIPELINE, WIDTH, HEIGHT };
    const typeof(step->made.pipeline) *pipeline = &object(step, PIPELINE)->pipeline;
    VkDeviceAddress table = address_of(&client, pipeline->table), stride = pipeline->stride;
    VkStridedDeviceAddressRegionKHR generation = {table + GENERATION_GROUP * stride, stride, stride},
                                    miss = {table + MISS_GROUP * stride, stride, stride},
                                    hit = {table + FIRST_MATERIAL * stride, stride, (pipeline->groups - FIRST_MATERIAL) * stride},
                                    none = {0};
    EXTENSION(&client, vkCmdTraceRaysKHR)(client.commands, &generation, &miss, &hit, &none, step->arguments[WIDTH],
                                          step->arguments[HEIGHT], 1);
    barrier();
}
