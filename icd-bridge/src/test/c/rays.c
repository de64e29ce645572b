/* Hosts that build acceleration structures and query them, soundly or with one mistake. */
#include <math.h>

#include "rig.h"
#include "structures.h"

/* The bottom structure is a grid of unit squares at z = 0. It is large enough for a build on several threads. */
enum { CELLS = 64, TRIANGLES = 2 * CELLS * CELLS, RAYS = 64, VERTEX_BYTES = 12, BOTH_INSTANCES = 21 };

static const VkDeviceAddress WILD = 0xBAD00000000;

static Rig rig;
static const Client *const client = &rig.client;
static Buffer vertices, instances;
static Structure bottom, top;

static void build(const Structure *structure) {
    begin_commands(client);
    build_structure(client, structure);
    run_commands(client, VK_NULL_HANDLE, VK_NULL_HANDLE);
}

/* Instance 0 lies at z = 2 and instance 1 at z = 1, so a ray meets the second one first. */
static void open_scene(void) {
    const char *extensions[] = {RAY_QUERY_EXTENSIONS};
    Client opened = open_instance_for(VK_API_VERSION_1_2, 0, NULL);
    open_device_with(&opened, COUNT(extensions), extensions, NULL);
    rig = furnish(opened);
    vertices = make_buffer(client, 3 * TRIANGLES * VERTEX_BYTES, BUILD_INPUT);
    for (uint32_t i = 0; i < 3 * TRIANGLES; i++) {
        float position[] = {i / 6 % CELLS + (0x1A >> i % 6 & 1), i / 6 / CELLS + (0x34 >> i % 6 & 1), 0};
        memcpy((char *)vertices.data + i * VERTEX_BYTES, position, VERTEX_BYTES);
    }
    bottom = make_structure(client, triangle_geometry(address_of(client, vertices), VERTEX_BYTES, 3 * TRIANGLES, 0), TRIANGLES);
    instances = make_buffer(client, 2 * sizeof(VkAccelerationStructureInstanceKHR), BUILD_INPUT);
    for (int i = 0; i < 2; i++) {
        ((VkAccelerationStructureInstanceKHR *)instances.data)[i] = (VkAccelerationStructureInstanceKHR){
            {{{1, 0, 0, 0}, {0, 1, 0, 0}, {0, 0, 1, 2 - i}}}, .mask = 255, .accelerationStructureReference = bottom.address};
    }
    top = make_structure(client, instance_geometry(address_of(client, instances)), 2);
    VkMemoryRequirements needs;
    vkGetBufferMemoryRequirements(client->device, top.storage.handle, &needs);
    EXPECT(needs.alignment % 256 == 0);
    build(&bottom);
    build(&top);
}

static void expect_rays(VkDeviceAddress scene, float start, uint32_t variant, uint32_t expected) {
    uint64_t pushed[] = {scene, 0};
    memcpy(&pushed[1], &start, sizeof start);
    record_dispatch(&rig, compute_pipeline(&rig, "rays.comp", variant), pushed, 1);
    run_commands(client, VK_NULL_HANDLE, VK_NULL_HANDLE);
    for (int i = 0; i < RAYS; i++) {
        EXPECT(((uint32_t *)rig.words.data)[i] == expected);
    }
}

static void serialize_to(Buffer data, const Structure *structure) {
    VkCopyAccelerationStructureToMemoryInfoKHR info = {TYPE(COPY_ACCELERATION_STRUCTURE_TO_MEMORY_INFO_KHR), .src = structure->handle,
                                                       .dst.deviceAddress = address_of(client, data),
                                                       .mode = VK_COPY_ACCELERATION_STRUCTURE_MODE_SERIALIZE_KHR};
    EXTENSION(client, vkCmdCopyAccelerationStructureToMemoryKHR)(begin_commands(client), &info);
    run_commands(client, VK_NULL_HANDLE, VK_NULL_HANDLE);
}

static Buffer serialize(const Structure *structure) {
    Buffer data = make_buffer(client, structure->size + 4096, BUILD_INPUT);
    memset(data.data, 0, structure->size + 4096);
    serialize_to(data, structure);
    return data;
}

static Structure deserialize(Buffer data, const Structure *like) {
    Structure made = make_structure(client, like->geometry, like->count);
    VkCopyMemoryToAccelerationStructureInfoKHR info = {TYPE(COPY_MEMORY_TO_ACCELERATION_STRUCTURE_INFO_KHR), .dst = made.handle,
                                                       .src.deviceAddress = address_of(client, data),
                                                       .mode = VK_COPY_ACCELERATION_STRUCTURE_MODE_DESERIALIZE_KHR};
    EXTENSION(client, vkCmdCopyMemoryToAccelerationStructureKHR)(begin_commands(client), &info);
    run_commands(client, VK_NULL_HANDLE, VK_NULL_HANDLE);
    return made;
}

static bool is_compatible(Buffer data) {
    VkAccelerationStructureVersionInfoKHR version = {TYPE(ACCELERATION_STRUCTURE_VERSION_INFO_KHR), .pVersionData = data.data};
    VkAccelerationStructureCompatibilityKHR answer;
    EXTENSION(client, vkGetDeviceAccelerationStructureCompatibilityKHR)(client->device, &version, &answer);
    return answer == VK_ACCELERATION_STRUCTURE_COMPATIBILITY_COMPATIBLE_KHR;
}

/* Both structures move to new memory, and the old memory goes. Prints a hash of the bottom one's bytes. */
static void moves(void) {
    open_scene();
    expect_rays(top.address, 0, 0, BOTH_INSTANCES);
    Buffer bottom_data = serialize(&bottom), top_data = serialize(&top);
    EXPECT(is_compatible(bottom_data));
    free_structure(client, &bottom);
    free_structure(client, &top);
    uint64_t *header = (uint64_t *)((char *)top_data.data + 2 * VK_UUID_SIZE), hash = 0;
    EXPECT(header[2] == 2 && header[3] == bottom.address);
    header[3] = header[4] = deserialize(bottom_data, &bottom).address;
    expect_rays(deserialize(top_data, &top).address, 0, 0, BOTH_INSTANCES);
    for (size_t i = 0; i < bottom.size / sizeof hash; i++) {
        hash = hash * 0x9e3779b97f4a7c15 + ((uint64_t *)bottom_data.data)[i];
    }
    printf("%lx", hash);
}

/* The host never touches the data. The shader adds to its first words. */
static void shader_reads_data(void) {
    open_scene();
    Buffer data = make_buffer(client, 1 << 20, BUILD_INPUT | VK_BUFFER_USAGE_STORAGE_BUFFER_BIT);
    serialize_to(data, &bottom);
    point_at(&rig, data.handle);
    record_dispatch(&rig, compute_pipeline(&rig, "rays.comp", 4), (uint64_t[]){top.address, 0}, 1);
    run_commands(client, VK_NULL_HANDLE, VK_NULL_HANDLE);
}

/* All but two instances are inactive, so the copy has fewer bytes than the update has instances. */
static void compacted_update(void) {
    enum { MANY = 20000 };
    open_scene();
    Buffer many = make_buffer(client, MANY * sizeof(VkAccelerationStructureInstanceKHR), BUILD_INPUT);
    VkAccelerationStructureInstanceKHR *all = memset(many.data, 0, MANY * sizeof *all);
    memcpy(all, instances.data, 2 * sizeof *all);
    Structure loose = make_structure(client, instance_geometry(address_of(client, many)), MANY);
    build(&loose);
    VkCopyAccelerationStructureInfoKHR copy = {TYPE(COPY_ACCELERATION_STRUCTURE_INFO_KHR), .src = loose.handle, .dst = top.handle,
                                               .mode = VK_COPY_ACCELERATION_STRUCTURE_MODE_COMPACT_KHR};
    EXTENSION(client, vkCmdCopyAccelerationStructureKHR)(begin_commands(client), &copy);
    run_commands(client, VK_NULL_HANDLE, VK_NULL_HANDLE);
    all[1].transform.matrix[0][3] = -99;
    VkAccelerationStructureBuildGeometryInfoKHR update = build_info(client, &loose);
    update.mode = VK_BUILD_ACCELERATION_STRUCTURE_MODE_UPDATE_KHR;
    update.srcAccelerationStructure = update.dstAccelerationStructure = top.handle;
    const VkAccelerationStructureBuildRangeInfoKHR *range = &(VkAccelerationStructureBuildRangeInfoKHR){.primitiveCount = MANY};
    EXTENSION(client, vkCmdBuildAccelerationStructuresKHR)(begin_commands(client), 1, &update, &range);
    run_commands(client, VK_NULL_HANDLE, VK_NULL_HANDLE);
    expect_rays(top.address, 0, 0, 1);
}

static void foreign_data(void) {
    open_scene();
    Buffer data = serialize(&top);
    ((char *)data.data)[VK_UUID_SIZE + 3]++;
    EXPECT(!is_compatible(data));
    expect_rays(deserialize(data, &top).address, 0, 0, 0);
}

static void wild_vertices(void) {
    open_scene();
    bottom.geometry.geometry.triangles.vertexData.deviceAddress = WILD;
    build(&bottom);
    expect_rays(top.address, 0, 0, 0);
}

static void wild_reference(void) {
    open_scene();
    ((VkAccelerationStructureInstanceKHR *)instances.data)[1].accelerationStructureReference = WILD;
    ((VkAccelerationStructureInstanceKHR *)instances.data)[1].transform.matrix[0][3] = -9;
    build(&top);
    expect_rays(top.address, 0, 0, 1);
}

static void wild_scene(void) {
    open_scene();
    expect_rays(WILD, 0, 0, 0);
}

static void bottom_as_scene(void) {
    open_scene();
    expect_rays(bottom.address, 0, 0, 0);
}

static void freed_bottom(void) {
    open_scene();
    free_structure(client, &bottom);
    expect_rays(top.address, 0, 0, 0);
}

static void overwritten(void) {
    open_scene();
    memset((char *)bottom.storage.data + 512, 0x11, bottom.size - 512);
    expect_rays(top.address, 0, 0, 0);
}

static void nan_ray(void) {
    open_scene();
    expect_rays(top.address, NAN, 0, 0);
}

static void absent_hit(void) {
    open_scene();
    expect_rays(top.address, 0, 1, 0);
}

static void absent_candidate(void) {
    open_scene();
    expect_rays(top.address, 0, 2, BOTH_INSTANCES);
}

static void uninitialised_query(void) {
    open_scene();
    expect_rays(top.address, 0, 3, BOTH_INSTANCES);
}

static void expect_loss(void) {
    submit(client);
    EXPECT(vkWaitForFences(client->device, 1, &client->fence, VK_TRUE, UINT64_MAX) == VK_ERROR_DEVICE_LOST);
}

static void small_destination(void) {
    open_scene();
    Structure small = make_structure(client, bottom.geometry, TRIANGLES / 8);
    small.count = TRIANGLES;
    begin_commands(client);
    build_structure(client, &small);
    expect_loss();
}

/* All triangles lie on one diagonal and all instances in one place, so each ray tests every triangle and hits none. */
static void endless_ray(void) {
    enum { MANY = 20000 };
    open_scene();
    for (uint32_t i = 0; i < 3 * TRIANGLES; i++) {
        memcpy((char *)vertices.data + i * VERTEX_BYTES, (float[]){i % 3 ? 9 : -9, i % 3 ? 9 : -9, 0}, VERTEX_BYTES);
    }
    build(&bottom);
    Buffer many = make_buffer(client, MANY * sizeof(VkAccelerationStructureInstanceKHR), BUILD_INPUT);
    for (int i = 0; i < MANY; i++) {
        ((VkAccelerationStructureInstanceKHR *)many.data)[i] = *(VkAccelerationStructureInstanceKHR *)instances.data;
    }
    Structure crowd = make_structure(client, instance_geometry(address_of(client, many)), MANY);
    build(&crowd);
    record_dispatch(&rig, compute_pipeline(&rig, "rays.comp", 0), (uint64_t[]){crowd.address, 0}, 1);
    expect_loss();
}

int main(int count, char **arguments) {
    static const Scenario scenarios[] = {
        SCENARIO(moves),      SCENARIO(foreign_data),     SCENARIO(wild_vertices),       SCENARIO(wild_reference),
        SCENARIO(wild_scene), SCENARIO(bottom_as_scene),  SCENARIO(freed_bottom),        SCENARIO(overwritten),
        SCENARIO(nan_ray),    SCENARIO(absent_hit),       SCENARIO(absent_candidate),    SCENARIO(uninitialised_query),
        SCENARIO(endless_ray), SCENARIO(small_destination), SCENARIO(shader_reads_data), SCENARIO(compacted_update)};
    return run_scenario(scenarios, COUNT(scenarios), arguments[count - 1]);
}
