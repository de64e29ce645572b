/* Programs that use a queue of each family, and a second one of the first. */
#include <sys/mman.h>

#include "rig.h"

enum { QUEUES = 4, WORDS = 1024, BYTES = 4 * WORDS };

static const uint32_t families[QUEUES] = {0, 0, 1, 2};
static Client clients[QUEUES];
static VkDevice device;

/* Each client has its own queue, commands and fence. */
static void open_queues(void) {
    Client shared = open_instance(0, NULL);
    const float priorities[] = {1, 0};
    VkDeviceQueueCreateInfo queues[3];
    for (uint32_t i = 0; i < COUNT(queues); i++) {
        queues[i] = (VkDeviceQueueCreateInfo){TYPE(DEVICE_QUEUE_CREATE_INFO), .queueFamilyIndex = i,
                                              .queueCount = i ? 1 : 2, .pQueuePriorities = priorities};
    }
    VkPhysicalDeviceTimelineSemaphoreFeatures timelines = {TYPE(PHYSICAL_DEVICE_TIMELINE_SEMAPHORE_FEATURES),
                                                           .timelineSemaphore = VK_TRUE};
    VkDeviceCreateInfo info = {TYPE(DEVICE_CREATE_INFO), .pNext = &timelines, .queueCreateInfoCount = COUNT(queues),
                               .pQueueCreateInfos = queues, .enabledExtensionCount = 2,
                               .ppEnabledExtensionNames = (const char *[]){"VK_KHR_timeline_semaphore", "VK_EXT_external_memory_host"}};
    MUST(vkCreateDevice, shared.physical, &info, NULL, &device);
    shared.device = device;
    for (int i = 0; i < QUEUES; i++) {
        Client *client = &clients[i];
        *client = shared;
        vkGetDeviceQueue(device, families[i], i == 1, &client->queue);
        EXPECT(i == 0 || client->queue != clients[i - 1].queue);
        VkCommandPoolCreateInfo pool = {TYPE(COMMAND_POOL_CREATE_INFO), .queueFamilyIndex = families[i]};
        MUST(vkCreateCommandPool, device, &pool, NULL, &client->pool);
        VkCommandBufferAllocateInfo one = {TYPE(COMMAND_BUFFER_ALLOCATE_INFO), .commandPool = client->pool,
                                           .commandBufferCount = 1};
        MUST(vkAllocateCommandBuffers, device, &one, &client->commands);
        MUST(vkCreateFence, device, &(VkFenceCreateInfo){TYPE(FENCE_CREATE_INFO)}, NULL, &client->fence);
    }
}

static VkSemaphore new_timeline(void) {
    VkSemaphoreTypeCreateInfo type = {TYPE(SEMAPHORE_TYPE_CREATE_INFO), .semaphoreType = VK_SEMAPHORE_TYPE_TIMELINE};
    VkSemaphore timeline;
    MUST(vkCreateSemaphore, device, &(VkSemaphoreCreateInfo){TYPE(SEMAPHORE_CREATE_INFO), .pNext = &type}, NULL, &timeline);
    return timeline;
}

static void signal_from_host(VkSemaphore timeline, uint64_t value) {
    PFN_vkSignalSemaphore give = (PFN_vkSignalSemaphore)vkGetDeviceProcAddr(device, "vkSignalSemaphoreKHR");
    MUST(give, device, &(VkSemaphoreSignalInfo){TYPE(SEMAPHORE_SIGNAL_INFO), .semaphore = timeline, .value = value});
}

/* A signal of 0 is left out. */
static void submit_between(const Client *client, VkSemaphore timeline, uint64_t wait, uint64_t signal) {
    MUST(vkEndCommandBuffer, client->commands);
    VkTimelineSemaphoreSubmitInfo values = {TYPE(TIMELINE_SEMAPHORE_SUBMIT_INFO), NULL, 1, &wait, signal != 0, &signal};
    VkPipelineStageFlags all = VK_PIPELINE_STAGE_ALL_COMMANDS_BIT;
    VkSubmitInfo info = {TYPE(SUBMIT_INFO), &values, 1, &timeline, &all, 1, &client->commands, signal != 0, &timeline};
    MUST(vkQueueSubmit, client->queue, 1, &info, client->fence);
}

static Buffer new_buffer(VkDeviceSize bytes) {
    return make_buffer(clients, bytes, VK_BUFFER_USAGE_TRANSFER_SRC_BIT | VK_BUFFER_USAGE_TRANSFER_DST_BIT);
}

static void copy(const Client *client, Buffer from, Buffer to) {
    vkCmdCopyBuffer(begin_commands(client), from.handle, to.handle, 1, &(VkBufferCopy){.size = BYTES});
}

static uint32_t last_word(Buffer buffer) {
    return ((uint32_t *)buffer.data)[WORDS - 1];
}

static void families_are_those_of_a_desktop(void) {
    VkQueueFamilyProperties2 all[4];
    for (size_t i = 0; i < COUNT(all); i++) {
        all[i] = (VkQueueFamilyProperties2){TYPE(QUEUE_FAMILY_PROPERTIES_2)};
    }
    uint32_t count = COUNT(all);
    vkGetPhysicalDeviceQueueFamilyProperties2(open_instance(0, NULL).physical, &count, all);
    EXPECT(count == 3 && all[0].queueFamilyProperties.queueCount > 1);
    VkQueueFlags expected = VK_QUEUE_GRAPHICS_BIT | VK_QUEUE_COMPUTE_BIT | VK_QUEUE_TRANSFER_BIT;
    for (uint32_t i = 0; i < count; i++, expected &= expected - 1) {
        EXPECT((all[i].queueFamilyProperties.queueFlags & ~VK_QUEUE_SPARSE_BINDING_BIT) == expected);
    }
}

static void waits_are_submitted_before_their_signals(void) {
    open_queues();
    VkSemaphore timeline = new_timeline();
    Buffer chain[QUEUES + 1];
    for (int i = 0; i <= QUEUES; i++) {
        chain[i] = new_buffer(BYTES);
    }
    for (int i = QUEUES - 1; i >= 0; i--) {
        copy(&clients[i], chain[i], chain[i + 1]);
        submit_between(&clients[i], timeline, i + 1, i + 2);
    }
    memset(chain[0].data, 0x42, BYTES);
    signal_from_host(timeline, 1);
    MUST(vkDeviceWaitIdle, device);
    EXPECT(last_word(chain[QUEUES]) == 0x42424242);
}

/* The host frees the second queue before the first. That decides, however long the third keeps the device busy. */
static void racing_queues_keep_their_order(void) {
    open_queues();
    Buffer target = new_buffer(BYTES), ballast = new_buffer(8 << 20);
    VkSemaphore timelines[] = {new_timeline(), new_timeline()};
    for (uint32_t round = 1; round <= 100; round++) {
        vkCmdFillBuffer(begin_commands(&clients[2]), ballast.handle, 0, round % 2 ? 4 : VK_WHOLE_SIZE, round);
        submit(&clients[2]);
        for (uint32_t i = 0; i < 2; i++) {
            vkCmdFillBuffer(begin_commands(&clients[i]), target.handle, 0, BYTES, 2 * round + i);
            submit_between(&clients[i], timelines[i], round, 0);
        }
        signal_from_host(timelines[1], round);
        signal_from_host(timelines[0], round);
        for (int i = 0; i < 3; i++) {
            wait_for_fence(&clients[i]);
        }
        EXPECT(last_word(target) == 2 * round);
    }
}

static VkEvent await_new_event(VkCommandBuffer commands) {
    VkEvent event;
    MUST(vkCreateEvent, device, &(VkEventCreateInfo){TYPE(EVENT_CREATE_INFO)}, NULL, &event);
    VkPipelineStageFlags host = VK_PIPELINE_STAGE_HOST_BIT, all = VK_PIPELINE_STAGE_ALL_COMMANDS_BIT;
    vkCmdWaitEvents(commands, 1, &event, host, all, 0, NULL, 0, NULL, 0, NULL);
    return event;
}

static void an_event_holds_up_only_its_queue(void) {
    open_queues();
    VkEvent event = await_new_event(begin_commands(clients));
    submit(clients);
    fill_and_check(&clients[3]);
    MUST(vkQueueWaitIdle, clients[3].queue);
    EXPECT(vkGetFenceStatus(device, clients[0].fence) == VK_NOT_READY);
    MUST(vkSetEvent, device, event);
    wait_for_fence(clients);
}

/* Another queue's submission runs between the first queue's two dispatches. Only the second of those is faulty. */
static void fault_after_another_queue_ran(void) {
    open_queues();
    Rig rigs[] = {furnish(clients[0]), furnish(clients[2])};
    point_at(rigs, make_buffer(clients, 4, VK_BUFFER_USAGE_STORAGE_BUFFER_BIT).handle);
    const uint64_t pushed[2] = {0};
    record_dispatch(rigs, compute_pipeline(rigs, "count.comp", 0), pushed, 0);
    VkEvent event = await_new_event(clients[0].commands);
    vkCmdDispatch(clients[0].commands, 1, 1, 1);
    submit(clients);
    record_dispatch(&rigs[1], compute_pipeline(&rigs[1], "count.comp", 0), pushed, 1);
    run_commands(&clients[2], VK_NULL_HANDLE, VK_NULL_HANDLE);
    MUST(vkSetEvent, device, event);
    wait_for_fence(clients);
}

/* The host's own pages pass along all queues. The first has begun, and waits, before the host fills them. */
static void imports_pass_between_queues(void) {
    open_queues();
    VkSemaphore timeline = new_timeline();
    uint32_t *pages = mmap(NULL, (QUEUES + 1) * BYTES, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    Buffer all = import_pages(clients, pages, (QUEUES + 1) * BYTES);
    VkEvent event = VK_NULL_HANDLE;
    for (int i = QUEUES - 1; i >= 0; i--) {
        VkCommandBuffer commands = begin_commands(&clients[i]);
        event = i == 0 ? await_new_event(commands) : event;
        vkCmdCopyBuffer(commands, all.handle, all.handle, 1, &(VkBufferCopy){i * BYTES, (i + 1) * BYTES, BYTES});
        submit_between(&clients[i], timeline, i, i + 1);
    }
    memset(pages, 0x42, BYTES);
    MUST(vkSetEvent, device, event);
    wait_for_fence(&clients[QUEUES - 1]);
    for (int i = 1; i <= QUEUES; i++) {
        EXPECT(pages[i * WORDS] == 0x42424242);
    }
}

/* The queue that was given its work first gets to it last. */
static void freed_memory_stays_for_every_queue(void) {
    open_queues();
    VkSemaphore timeline = new_timeline();
    Buffer source = new_buffer(BYTES), targets[] = {new_buffer(BYTES), new_buffer(BYTES)};
    memset(source.data, 0x17, BYTES);
    for (int i = 0; i < 2; i++) {
        copy(&clients[i], source, targets[i]);
        submit_between(&clients[i], timeline, 2 - i, 0);
    }
    free_buffer(clients, source);
    for (int i = 1; i >= 0; i--) {
        signal_from_host(timeline, 2 - i);
        wait_for_fence(&clients[i]);
        EXPECT(last_word(targets[i]) == 0x17171717);
    }
}

/* One queue spins, one waits for its turn, and one for a signal that never comes. */
static void block_the_queues(void) {
    open_queues();
    Rig rig = furnish(clients[2]);
    start_spinning(&rig);
    begin_commands(clients);
    submit(clients);
    begin_commands(&clients[3]);
    submit_between(&clients[3], new_timeline(), 1, 0);
}

static void time_out_beside_waiting_queues(void) {
    block_the_queues();
    EXPECT(vkQueueWaitIdle(clients[3].queue) == VK_ERROR_DEVICE_LOST);
    EXPECT(vkQueueWaitIdle(clients[0].queue) == VK_ERROR_DEVICE_LOST);
}

static void destroy_beside_waiting_queues(void) {
    block_the_queues();
    vkDestroyDevice(device, NULL);
    work();
}

int main(int count, char **arguments) {
    static const Scenario scenarios[] = {
        SCENARIO(families_are_those_of_a_desktop),    SCENARIO(waits_are_submitted_before_their_signals),
        SCENARIO(racing_queues_keep_their_order),     SCENARIO(an_event_holds_up_only_its_queue),
        SCENARIO(freed_memory_stays_for_every_queue), SCENARIO(time_out_beside_waiting_queues),
        SCENARIO(destroy_beside_waiting_queues),      SCENARIO(fault_after_another_queue_ran),
        SCENARIO(imports_pass_between_queues),
    };
    return run_scenario(scenarios, COUNT(scenarios), arguments[count - 1]);
}
