/* A host that changes a setting while it runs, as a parameterised test does. */
#include "rig.h"

static void expect_subgroups_of(Client client, uint32_t size) {
    VkPhysicalDeviceSubgroupProperties told = {TYPE(PHYSICAL_DEVICE_SUBGROUP_PROPERTIES)};
    vkGetPhysicalDeviceProperties2(client.physical, &(VkPhysicalDeviceProperties2){TYPE(PHYSICAL_DEVICE_PROPERTIES_2),
                                                                                   .pNext = &told});
    open_device(&client, NULL, NULL);
    Rig rig = furnish(client);
    record_dispatch(&rig, compute_pipeline(&rig, "subgroup.comp", 0), (uint64_t[]){0, 0}, 1);
    run_commands(&client, VK_NULL_HANDLE, VK_NULL_HANDLE);
    const uint32_t *seen = rig.words.data;
    EXPECT(told.subgroupSize == size && seen[0] == size && seen[1] == size);
}

int main(void) {
    Client first = open_instance(0, NULL);
    setenv("BROMO_SUBGROUP_SIZE", "32", 1);
    Client second = open_instance(0, NULL);
    setenv("BROMO_SUBGROUP_SIZE", "wrong", 1);
    expect_subgroups_of(first, 8);
    expect_subgroups_of(second, 32);
    setenv("BROMO_SUBGROUP_SIZE", "4", 1);
    expect_subgroups_of(second, 32);
    expect_subgroups_of(open_instance(0, NULL), 4);
}
