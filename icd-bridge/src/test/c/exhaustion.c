/* Programs that take memory until there is none. */
#include <sys/resource.h>

#include "rig.h"

enum { MOST_BLOCKS = 20000, UPDATE_BYTES = 32 << 10 };

/* Returns the MiB that it got. The device must draw its first picture with all of that held. */
static long exhaust(bool touch) {
    static VkDeviceMemory blocks[MOST_BLOCKS];
    static const VkDeviceSize sizes[] = {32 << 20, 1 << 20, 16 << 10};
    Rig rig = furnish(open_client());
    size_t count = 0;
    VkDeviceSize total = 0;
    for (size_t i = 0; i < COUNT(sizes); i++) {
        VkMemoryAllocateInfo info = {TYPE(MEMORY_ALLOCATE_INFO), .allocationSize = sizes[i]};
        VkResult result;
        while ((result = vkAllocateMemory(rig.client.device, &info, NULL, &blocks[count])) == VK_SUCCESS) {
            void *data;
            MUST(vkMapMemory, rig.client.device, blocks[count], 0, sizes[i], 0, &data);
            memset(data, 1, touch ? sizes[i] : 1);
            total += sizes[i];
            EXPECT(++count < MOST_BLOCKS);
        }
        EXPECT(result == VK_ERROR_OUT_OF_DEVICE_MEMORY);
    }
    for (uint32_t seed = 0; seed < 20; seed++) {
        draw_and_check(&rig, seed);
    }
    while (count > 0) {
        vkFreeMemory(rig.client.device, blocks[--count], NULL);
    }
    free_buffer(&rig.client, make_buffer(&rig.client, 128 << 20, VK_BUFFER_USAGE_TRANSFER_DST_BIT));
    draw_and_check(&rig, 0);
    return (long)(total >> 20);
}

static void whole_heap(void) {
    EXPECT(exhaust(false) <= 8192);
}

static void address_space(void) {
    setrlimit(RLIMIT_AS, &(struct rlimit){1536ul << 20, 1536ul << 20});
    EXPECT(exhaust(false) >= 256);
}

/* Prints the budget, what it got, and the most that was ever resident, in MiB. */
static void container(void) {
    Client client = open_instance(0, NULL);
    VkPhysicalDeviceMemoryBudgetPropertiesEXT budget = {TYPE(PHYSICAL_DEVICE_MEMORY_BUDGET_PROPERTIES_EXT)};
    VkPhysicalDeviceMemoryProperties2 memory = {TYPE(PHYSICAL_DEVICE_MEMORY_PROPERTIES_2), .pNext = &budget};
    vkGetPhysicalDeviceMemoryProperties2(client.physical, &memory);
    long got = exhaust(true);
    printf("%ld %ld %ld\n", (long)(budget.heapBudget[0] >> 20), got, own_status("VmHWM: %ld") >> 10);
}

static void record_too_much(int updates) {
    Rig rig = furnish(open_client());
    VkCommandBuffer commands = begin_commands(&rig.client);
    static const uint32_t data[UPDATE_BYTES / 4];
    for (int i = 0; i < updates; i++) {
        vkCmdUpdateBuffer(commands, rig.words.handle, 0, sizeof data, data);
    }
    EXPECT(vkEndCommandBuffer(commands) == VK_ERROR_OUT_OF_HOST_MEMORY);
    draw_and_check(&rig, 1);
}

static void endless_recording(void) {
    record_too_much(3000);
}

/* The recording is twice as large as the limit. */
static void data_limit(void) {
    enum { LIMIT = 500 << 20 };
    setrlimit(RLIMIT_DATA, &(struct rlimit){LIMIT, LIMIT});
    record_too_much(2 * (LIMIT / UPDATE_BYTES));
}

static void endless_objects(void) {
    enum { MOST = 10000000 };
    Rig rig = furnish(open_client());
    VkCommandPool *pools = malloc(MOST * sizeof *pools);
    size_t count = 0;
    VkResult result;
    VkCommandPoolCreateInfo info = {TYPE(COMMAND_POOL_CREATE_INFO)};
    while ((result = vkCreateCommandPool(rig.client.device, &info, NULL, &pools[count])) == VK_SUCCESS) {
        EXPECT(++count < MOST);
    }
    EXPECT(result == VK_ERROR_OUT_OF_HOST_MEMORY);
    while (count > 0) {
        vkDestroyCommandPool(rig.client.device, pools[--count], NULL);
    }
    draw_and_check(&rig, 1);
}

static void too_many_command_buffers(void) {
    enum { MANY = 400000 };
    static VkCommandBuffer buffers[MANY];
    Rig rig = furnish(open_client());
    VkCommandBufferAllocateInfo info = {TYPE(COMMAND_BUFFER_ALLOCATE_INFO), .commandPool = rig.client.pool,
                                        .commandBufferCount = MANY};
    memset(buffers, 0xFF, sizeof buffers);
    EXPECT(vkAllocateCommandBuffers(rig.client.device, &info, buffers) == VK_ERROR_OUT_OF_HOST_MEMORY);
    for (size_t i = 0; i < MANY; i++) {
        EXPECT(!buffers[i]);
    }
    /* These fit only if the failure has left the heap as it was. */
    info.commandBufferCount = MANY / 20;
    MUST(vkAllocateCommandBuffers, rig.client.device, &info, buffers);
    draw_and_check(&rig, 1);
}

static void too_many_descriptor_sets(void) {
    enum { MANY = 600000 };
    static VkDescriptorSetLayout layouts[MANY];
    static VkDescriptorSet sets[MANY];
    Rig rig = furnish(open_client());
    for (size_t i = 0; i < MANY; i++) {
        layouts[i] = rig.set_layout;
    }
    VkDescriptorSetAllocateInfo info = {TYPE(DESCRIPTOR_SET_ALLOCATE_INFO), NULL, rig.descriptors, MANY, layouts};
    memset(sets, 0xFF, sizeof sets);
    EXPECT(vkAllocateDescriptorSets(rig.client.device, &info, sets) == VK_ERROR_OUT_OF_HOST_MEMORY);
    for (size_t i = 0; i < MANY; i++) {
        EXPECT(!sets[i]);
    }
    info.descriptorSetCount = MANY / 20;
    MUST(vkAllocateDescriptorSets, rig.client.device, &info, sets);
    draw_and_check(&rig, 1);
}

int main(int count, char **arguments) {
    static const Scenario scenarios[] = {
        SCENARIO(whole_heap),        SCENARIO(address_space),   SCENARIO(container),
        SCENARIO(endless_recording), SCENARIO(endless_objects), SCENARIO(too_many_command_buffers),
        SCENARIO(too_many_descriptor_sets), SCENARIO(data_limit),
    };
    return run_scenario(scenarios, COUNT(scenarios), arguments[count - 1]);
}
