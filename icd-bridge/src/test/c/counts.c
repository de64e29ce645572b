/* Makes as many things as the limits allow, and uses the last of each. */
#include "ends.h"

static const VkDescriptorType STORAGE = VK_DESCRIPTOR_TYPE_STORAGE_BUFFER;

static Buffer results;
static uint32_t last_descriptor;

static void set_up(void) {
    open_with_everything();
    EXPECT(limits.maxPushConstantsSize == PUSH_BYTES && limits.maxComputeSharedMemorySize == 4 * 16384);
    results = addressable_buffer(64, NULL);
    last_descriptor = limits.maxPerStageDescriptorStorageBuffers - 1;
    make_bindings(&STORAGE, 1, last_descriptor + 1);
    describe(0, last_descriptor, STORAGE, &(VkDescriptorBufferInfo){results.handle, 0, VK_WHOLE_SIZE});
}

/* Runs counts.comp, which reads a buffer's last 16 bytes through their address. */
static void dispatch(Buffer buffer, VkDeviceSize size, uint32_t invocations, uint32_t x, uint32_t y, uint32_t z) {
    uint32_t *word = (uint32_t *)((char *)buffer.data + size - 16);
    *word = random();
    VkDeviceAddress address = address_of(buffer) + size - 16;
    uint32_t pushed[PUSH_BYTES / 4] = {address, address >> 32, last_descriptor, [PUSH_BYTES / 4 - 1] = ~*word};
    vkCmdDispatch(begin_dispatch(compute_pipeline(&rig, "counts.comp", invocations), pushed, sizeof pushed), x, y, z);
    finish();
    EXPECT(memcmp(results.data, (uint32_t[]){x + y + z + invocations - 4, ~*word, *word}, 12) == 0);
}

static void workgroups(void) {
    set_up();
    dispatch(results, 64, limits.maxComputeWorkGroupInvocations, 1, 1, 1);
    dispatch(results, 64, 1, limits.maxComputeWorkGroupCount[0], 1, 1);
    dispatch(results, 64, 1, 1, limits.maxComputeWorkGroupCount[1], 1);
    dispatch(results, 64, 1, 1, 1, limits.maxComputeWorkGroupCount[2]);
}

static void allocations(void) {
    set_up();
    Buffer last = results;
    for (uint32_t made = 1; made < limits.maxMemoryAllocationCount; made++) {
        last = addressable_buffer(64, NULL);
    }
    dispatch(last, 64, 1, 1, 1, 1);
}

static void samplers(void) {
    open_with_everything();
    for (uint32_t made = 0; made < limits.maxSamplerAllocationCount; made++) {
        MUST(vkCreateSampler, rig.client.device, &(VkSamplerCreateInfo){TYPE(SAMPLER_CREATE_INFO)}, NULL, &(VkSampler){0});
    }
    fill_and_check(&rig.client);
}

static void heap(void) {
    set_up();
    VkPhysicalDeviceMemoryProperties memory;
    vkGetPhysicalDeviceMemoryProperties(rig.client.physical, &memory);
    for (VkDeviceSize left = memory.memoryHeaps[0].size - 64, size; left > 0; left -= size) {
        size = left < limits13.maxBufferSize ? left : limits13.maxBufferSize;
        dispatch(addressable_buffer(size, NULL), size, 1, 1, 1, 1);
    }
}

int main(int count, char **arguments) {
    Scenario scenarios[] = {SCENARIO(workgroups), SCENARIO(allocations), SCENARIO(samplers), SCENARIO(heap)};
    return run_scenario(scenarios, COUNT(scenarios), arguments[count - 1]);
}
