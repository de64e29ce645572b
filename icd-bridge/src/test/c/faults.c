/* Programs whose shaders go wrong. */
#include <signal.h>

#include "figures.h"
#include "rig.h"

enum { OWN_STATUS = 7 };

static Rig rig;

/* Other devices, and the workers that were stopped in mid-batch, must be none the worse. */
static void expect_loss(void) {
    submit(&rig.client);
    EXPECT(vkWaitForFences(rig.client.device, 1, &rig.client.fence, VK_TRUE, UINT64_MAX) == VK_ERROR_DEVICE_LOST);
    vkDestroyDevice(rig.client.device, NULL);
    draw_once();
}

static void endless_dispatch(void) {
    rig = furnish(open_client());
    record_dispatch(&rig, compute_pipeline(&rig, "endless.comp", 0), (uint64_t[]){20, 0}, 2);
    expect_loss();
}

static void endless_draw(void) {
    rig = furnish(open_client());
    record_draw(&rig, graphics_pipeline(&rig, "endless.frag", 0), 0);
    expect_loss();
}

static void vast_dispatch(void) {
    rig = furnish(open_client());
    record_dispatch(&rig, compute_pipeline(&rig, "count.comp", 0), (uint64_t[]){0, 0}, 65535);
    expect_loss();
}

static void long_wait(void) {
    rig = furnish(open_client());
    VkPipeline pipeline = compute_pipeline(&rig, "endless.comp", 0);
    VkEvent event;
    MUST(vkCreateEvent, rig.client.device, &(VkEventCreateInfo){TYPE(EVENT_CREATE_INFO)}, NULL, &event);
    record_dispatch(&rig, pipeline, (uint64_t[]){1, 0}, 0);
    vkCmdWaitEvents(rig.client.commands, 1, &event, VK_PIPELINE_STAGE_HOST_BIT, VK_PIPELINE_STAGE_ALL_COMMANDS_BIT, 0,
                    NULL, 0, NULL, 0, NULL);
    vkCmdDispatch(rig.client.commands, 1, 1, 1);
    submit(&rig.client);
    usleep(2200000);
    MUST(vkSetEvent, rig.client.device, event);
    usleep(500000);
    stop_spinning(&rig);
}

static void spin(void) {
    rig = furnish(open_client());
    start_spinning(&rig);
    EXPECT(vkWaitForFences(rig.client.device, 1, &rig.client.fence, VK_TRUE, 100000000) == VK_TIMEOUT);
}

static void exit_while_spinning(void) {
    spin();
    exit(OWN_STATUS);
}

static void *interrupt(void *unused) {
    usleep(50000);
    kill(getpid(), SIGINT);
    return unused;
}

static void interrupt_while_spinning(void) {
    /* A shell without job control starts its background programs with the signal ignored. */
    signal(SIGINT, SIG_DFL);
    spin();
    start(interrupt, NULL);
    wait_for_fence(&rig.client);
}

/* The queue's thread can end only when the shader has. */
static void destroy_while_spinning(void) {
    spin();
    pid_t renderer = renderer_pid();
    long before = threads_of(renderer);
    vkDestroyDevice(rig.client.device, NULL);
    while (threads_of(renderer) >= before) {
        usleep(1000);
    }
    draw_once();
    EXPECT(renderer_pid() == renderer);
}

static uint64_t address_of(VkBuffer buffer) {
    VkBufferDeviceAddressInfo info = {TYPE(BUFFER_DEVICE_ADDRESS_INFO), .buffer = buffer};
    return ((PFN_vkGetBufferDeviceAddress)vkGetDeviceProcAddr(rig.client.device, "vkGetBufferDeviceAddressKHR"))(
        rig.client.device, &info);
}

/* Whether anything that stray.comp read was not zero. */
static bool finds_something_at(VkPipeline pipeline, uint64_t address) {
    memset(rig.words.data, 0xFF, LANES * 4);
    record_dispatch(&rig, pipeline, (uint64_t[]){address, address_of(rig.words.handle)}, 1);
    run_commands(&rig.client, VK_NULL_HANDLE, VK_NULL_HANDLE);
    return memcmp(rig.words.data, (uint32_t[LANES]){0}, LANES * 4) != 0;
}

static void stray_accesses(void) {
    enum { LARGE = 1 << 20 };
    Client client = open_instance(0, NULL);
    VkPhysicalDeviceBufferDeviceAddressFeatures addresses = {TYPE(PHYSICAL_DEVICE_BUFFER_DEVICE_ADDRESS_FEATURES),
                                                             .bufferDeviceAddress = VK_TRUE};
    open_device(&client, "VK_KHR_buffer_device_address",
                &(VkPhysicalDeviceFeatures2){TYPE(PHYSICAL_DEVICE_FEATURES_2), .pNext = &addresses});
    rig = furnish(client);
    VkPipeline pipeline = compute_pipeline(&rig, "stray.comp", 0);
    Buffer doomed = make_buffer(&client, LARGE, VK_BUFFER_USAGE_STORAGE_BUFFER_BIT | VK_BUFFER_USAGE_SHADER_DEVICE_ADDRESS_BIT);
    uint64_t stale = address_of(doomed.handle);
    point_at(&rig, doomed.handle);
    memset(doomed.data, 1, LARGE);
    EXPECT(finds_something_at(pipeline, stale));

    vkFreeMemory(client.device, doomed.memory, NULL);
    EXPECT(!finds_something_at(pipeline, stale));
    vkDestroyBuffer(client.device, doomed.handle, NULL);
    static uint32_t own[LANES] = {5};
    const uint64_t wild[] = {0, stale, (uintptr_t)own, (uintptr_t)rig.words.data, 0xDEADBEEFDEADBEE0, UINT64_MAX - 15};
    for (size_t i = 0; i < COUNT(wild); i++) {
        EXPECT(!finds_something_at(pipeline, wild[i]));
    }
    EXPECT(memcmp(own, (uint32_t[LANES]){5}, sizeof own) == 0);
    draw_and_check(&rig, 1);
}

static void free_while_spinning(void) {
    rig = furnish(open_client());
    Buffer small = rig.words;
    rig.words = make_buffer(&rig.client, 1 << 20, VK_BUFFER_USAGE_STORAGE_BUFFER_BIT);
    point_at(&rig, rig.words.handle);
    start_spinning(&rig);
    clear_away(&rig);
    usleep(100000);
    stop_spinning(&rig);
    free_buffer(&rig.client, small);
}

/* The shader holds the buffer's address, although no descriptor leads there any more. */
static void overwrite_and_free_while_spinning(void) {
    rig = furnish(open_client());
    Buffer small = rig.words;
    rig.words = make_buffer(&rig.client, 1 << 20, VK_BUFFER_USAGE_STORAGE_BUFFER_BIT);
    point_at(&rig, rig.words.handle);
    start_spinning(&rig);
    ((uint32_t *)small.data)[1] = 0;
    point_at(&rig, small.handle);
    free_buffer(&rig.client, rig.words);
    /* Together these exceed the heap, and no shader can reach them. */
    for (int i = 0; i < 100; i++) {
        free_buffer(&rig.client, make_buffer(&rig.client, 128 << 20, VK_BUFFER_USAGE_STORAGE_BUFFER_BIT));
    }
    ((volatile uint32_t *)rig.words.data)[1] = 1;
    rig.words = small;
    stop_spinning(&rig);
}

static void damaged_pipeline_cache(void) {
    rig = furnish(open_client());
    VkPipelineCacheCreateInfo info = {TYPE(PIPELINE_CACHE_CREATE_INFO)};
    MUST(vkCreatePipelineCache, rig.client.device, &info, NULL, &rig.cache);
    draw_and_check(&rig, 1);
    uint8_t data[4096];
    memset(data, 0xA5, sizeof data);
    MUST(vkGetPipelineCacheData, rig.client.device, rig.cache, &(size_t){sizeof data}, data);
    /* Cut short, with garbage after it, and then with a wrong header too. */
    const size_t sizes[] = {3, sizeof data, sizeof data};
    for (uint32_t i = 0; i < COUNT(sizes); i++) {
        data[0] ^= i == 2 ? 0xFF : 0;
        info.initialDataSize = sizes[i];
        info.pInitialData = data;
        MUST(vkCreatePipelineCache, rig.client.device, &info, NULL, &rig.cache);
        draw_and_check(&rig, i);
    }
}

int main(int count, char **arguments) {
    static const Scenario scenarios[] = {
        SCENARIO(draw_once),
        SCENARIO(endless_dispatch),
        SCENARIO(endless_draw),
        SCENARIO(vast_dispatch),
        SCENARIO(long_wait),
        SCENARIO(exit_while_spinning),
        SCENARIO(interrupt_while_spinning),
        SCENARIO(destroy_while_spinning),
        SCENARIO(stray_accesses),
        SCENARIO(free_while_spinning),
        SCENARIO(overwrite_and_free_while_spinning),
        SCENARIO(damaged_pipeline_cache),
    };
    return run_scenario(scenarios, COUNT(scenarios), arguments[count - 1]);
}
