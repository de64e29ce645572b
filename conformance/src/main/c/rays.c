/* This file holds the steps of a plan that make and build acceleration structures. */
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
