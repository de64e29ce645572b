/* Programs that give the device their own memory. */
#include <sys/mman.h>

#include "rig.h"

enum { PAGE = 4096, BYTES = 16 * PAGE };

static Client client;

static uint8_t *new_pages(size_t bytes) {
    uint8_t *pages = mmap(NULL, bytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    EXPECT(pages != MAP_FAILED);
    return pages;
}

static void open_importing_client(void) {
    client = open_instance(0, NULL);
    open_device(&client, "VK_EXT_external_memory_host", NULL);
}

static VkCommandBuffer new_commands(void) {
    VkCommandBuffer commands;
    VkCommandBufferAllocateInfo one = {TYPE(COMMAND_BUFFER_ALLOCATE_INFO), .commandPool = client.pool, .commandBufferCount = 1};
    MUST(vkAllocateCommandBuffers, client.device, &one, &commands);
    MUST(vkBeginCommandBuffer, commands, &(VkCommandBufferBeginInfo){TYPE(COMMAND_BUFFER_BEGIN_INFO)});
    return commands;
}

static void send_off(VkCommandBuffer commands) {
    MUST(vkEndCommandBuffer, commands);
    VkSubmitInfo submission = {TYPE(SUBMIT_INFO), .commandBufferCount = 1, .pCommandBuffers = &commands};
    MUST(vkQueueSubmit, client.queue, 1, &submission, VK_NULL_HANDLE);
}

static void copy(VkCommandBuffer commands, Buffer from, size_t source, Buffer to, size_t target, size_t bytes) {
    vkCmdCopyBuffer(commands, from.handle, to.handle, 1, &(VkBufferCopy){source, target, bytes});
    VkMemoryBarrier all = {TYPE(MEMORY_BARRIER), NULL, VK_ACCESS_MEMORY_WRITE_BIT, VK_ACCESS_MEMORY_READ_BIT | VK_ACCESS_HOST_READ_BIT};
    vkCmdPipelineBarrier(commands, VK_PIPELINE_STAGE_TRANSFER_BIT, VK_PIPELINE_STAGE_TRANSFER_BIT | VK_PIPELINE_STAGE_HOST_BIT, 0, 1,
                         &all, 0, NULL, 0, NULL);
}

static VkEvent new_event(void) {
    VkEvent event;
    MUST(vkCreateEvent, client.device, &(VkEventCreateInfo){TYPE(EVENT_CREATE_INFO)}, NULL, &event);
    return event;
}

static void await_host(VkCommandBuffer commands, VkEvent event) {
    vkCmdWaitEvents(commands, 1, &event, VK_PIPELINE_STAGE_HOST_BIT, VK_PIPELINE_STAGE_TRANSFER_BIT, 0, NULL, 0, NULL, 0, NULL);
}

/* The second submission is queued while the first waits, and the host and the device hand over through events. */
static void overlapping_submissions(void) {
    open_importing_client();
    uint8_t *own = new_pages(BYTES);
    Buffer buffer = import_pages(&client, own, BYTES);
    VkEvent ready = new_event();
    VkEvent go = new_event();
    own[0] = 1;
    VkCommandBuffer first = new_commands();
    copy(first, buffer, 0, buffer, 1, 1);
    vkCmdSetEvent(first, ready, VK_PIPELINE_STAGE_TRANSFER_BIT);
    await_host(first, go);
    copy(first, buffer, 2, buffer, 3, 1);
    send_off(first);
    own[4] = 3;
    VkCommandBuffer second = new_commands();
    copy(second, buffer, 3, buffer, 5, 2);
    send_off(second);
    while (vkGetEventStatus(client.device, ready) != VK_EVENT_SET) {
    }
    EXPECT(own[1] == 1);
    own[2] = 2;
    MUST(vkSetEvent, client.device, go);
    MUST(vkQueueWaitIdle, client.queue);
    EXPECT(memcmp(own, (uint8_t[]){1, 1, 2, 2, 3, 2, 3, 0}, 8) == 0);
}

static volatile bool is_over;

/* Counts in each odd byte. A lost write would leave them unequal. */
static void *count_in_odd_bytes(void *pages) {
    volatile uint8_t *own = pages;
    for (uint8_t count = 0; !is_over; count++) {
        for (size_t i = 1; i < PAGE; i += 2) {
            EXPECT(own[i] == count);
            own[i] = count + 1;
        }
    }
    return NULL;
}

static void neighbouring_bytes(void) {
    static VkBufferCopy even_bytes[PAGE / 2];
    open_importing_client();
    uint8_t *own = new_pages(PAGE);
    Buffer buffer = import_pages(&client, own, PAGE);
    Buffer source = make_buffer(&client, 1, VK_BUFFER_USAGE_TRANSFER_SRC_BIT);
    for (size_t i = 0; i < COUNT(even_bytes); i++) {
        even_bytes[i] = (VkBufferCopy){0, 2 * i, 1};
    }
    pthread_t counter = start(count_in_odd_bytes, own);
    for (int round = 1; round < 200; round++) {
        *(uint8_t *)source.data = (uint8_t)round;
        vkCmdCopyBuffer(begin_commands(&client), source.handle, buffer.handle, COUNT(even_bytes), even_bytes);
        run_commands(&client, VK_NULL_HANDLE, VK_NULL_HANDLE);
        for (size_t i = 0; i < PAGE; i += 2) {
            EXPECT(own[i] == round);
        }
    }
    is_over = true;
    pthread_join(counter, NULL);
}

/* What is written through one import is read through the other in the same submission, also after one has gone. */
static void overlapping_imports(void) {
    open_importing_client();
    uint8_t *own = new_pages(BYTES);
    Buffer low = import_pages(&client, own, BYTES / 2 + PAGE);
    Buffer high = import_pages(&client, own + BYTES / 2, BYTES / 2);
    own[0] = 9;
    VkCommandBuffer commands = begin_commands(&client);
    copy(commands, low, 0, low, BYTES / 2, 1);
    copy(commands, high, 0, high, BYTES / 2 - 1, 1);
    run_commands(&client, VK_NULL_HANDLE, VK_NULL_HANDLE);
    EXPECT(own[BYTES / 2] == 9 && own[BYTES - 1] == 9);
    free_buffer(&client, low);
    copy(begin_commands(&client), high, 0, high, 1, 1);
    run_commands(&client, VK_NULL_HANDLE, VK_NULL_HANDLE);
    EXPECT(own[BYTES / 2] == 9 && own[BYTES / 2 + 1] == 9);
}

/* Each time, the device writes the value that the address held at the end of the last import. */
static void imported_again(void) {
    open_importing_client();
    uint8_t *own = new_pages(BYTES);
    for (int round = 0; round < 100; round++) {
        memset(own, round, BYTES);
        Buffer buffer = import_pages(&client, own, BYTES);
        vkCmdFillBuffer(begin_commands(&client), buffer.handle, 0, BYTES / 2, 0x07070707);
        run_commands(&client, VK_NULL_HANDLE, VK_NULL_HANDLE);
        EXPECT(own[0] == 7 && own[BYTES / 2 - 1] == 7 && own[BYTES / 2] == round);
        free_buffer(&client, buffer);
    }
}

/* The program frees the import too early, and the device's write must not reach the next import of those pages. */
static void write_to_a_freed_import_is_dropped(void) {
    open_importing_client();
    uint8_t *own = new_pages(BYTES);
    Buffer buffer = import_pages(&client, own, BYTES);
    VkEvent go = new_event();
    VkCommandBuffer commands = new_commands();
    await_host(commands, go);
    vkCmdFillBuffer(commands, buffer.handle, 0, BYTES, 0xABABABAB);
    send_off(commands);
    free_buffer(&client, buffer);
    MUST(vkSetEvent, client.device, go);
    MUST(vkQueueWaitIdle, client.queue);
    Buffer target = make_buffer(&client, BYTES, VK_BUFFER_USAGE_TRANSFER_DST_BIT);
    copy(begin_commands(&client), import_pages(&client, own, BYTES), 0, target, 0, BYTES);
    run_commands(&client, VK_NULL_HANDLE, VK_NULL_HANDLE);
    EXPECT(own[0] == 0 && *(uint8_t *)target.data == 0);
}

static void read_only_mapping(void) {
    open_importing_client();
    uint8_t *own = memset(new_pages(BYTES), 5, BYTES);
    mprotect(own, BYTES, PROT_READ);
    Buffer target = make_buffer(&client, BYTES, VK_BUFFER_USAGE_TRANSFER_DST_BIT);
    copy(begin_commands(&client), import_pages(&client, own, BYTES), 0, target, 0, BYTES);
    run_commands(&client, VK_NULL_HANDLE, VK_NULL_HANDLE);
    EXPECT(memcmp(target.data, own, BYTES) == 0);
}

/* The vast import cannot even be read, so a submission or a poll that looked at it would crash. */
static void through_a_descriptor_beside_an_unused_import(void) {
    open_importing_client();
    uint8_t *vast = new_pages(1 << 30);
    Buffer unused = import_pages(&client, vast, 1 << 30);
    mprotect(vast, 1 << 30, PROT_NONE);
    Rig rig = furnish(client);
    point_at(&rig, unused.handle);
    rig.words = import_pages(&client, new_pages(BYTES), BYTES);
    point_at(&rig, rig.words.handle);
    uint32_t *words = rig.words.data;
    words[0] = 41;
    record_dispatch(&rig, compute_pipeline(&rig, "count.comp", 0), (uint64_t[]){0, 0}, 1);
    submit(&client);
    while (vkGetFenceStatus(client.device, client.fence) == VK_NOT_READY) {
    }
    EXPECT(words[0] == 42 && words[1] == 1);
}

/* The picture is copied to an image in the host's own memory. */
static void linear_image(void) {
    open_importing_client();
    Rig rig = furnish(client);
    VkImageCreateInfo image = {TYPE(IMAGE_CREATE_INFO), .imageType = VK_IMAGE_TYPE_2D, .format = VK_FORMAT_R32_UINT,
                               .extent = {SIDE, SIDE, 1}, .mipLevels = 1, .arrayLayers = 1, .samples = 1,
                               .tiling = VK_IMAGE_TILING_LINEAR, .usage = VK_IMAGE_USAGE_TRANSFER_DST_BIT};
    VkPhysicalDeviceExternalImageFormatInfo kind = {TYPE(PHYSICAL_DEVICE_EXTERNAL_IMAGE_FORMAT_INFO), NULL,
                                                    VK_EXTERNAL_MEMORY_HANDLE_TYPE_HOST_ALLOCATION_BIT_EXT};
    VkPhysicalDeviceImageFormatInfo2 query = {TYPE(PHYSICAL_DEVICE_IMAGE_FORMAT_INFO_2), &kind, image.format, image.imageType,
                                              image.tiling, image.usage, 0};
    MUST(vkGetPhysicalDeviceImageFormatProperties2, client.physical, &query, &(VkImageFormatProperties2){TYPE(IMAGE_FORMAT_PROPERTIES_2)});
    VkImage own;
    Buffer pages = import_pages(&client, new_pages(BYTES), BYTES);
    MUST(vkCreateImage, client.device, &image, NULL, &own);
    MUST(vkBindImageMemory, client.device, own, pages.memory, 0);
    record_draw(&rig, graphics_pipeline(&rig, "pattern.frag", 4), 3);
    VkImageSubresourceLayers all = {VK_IMAGE_ASPECT_COLOR_BIT, 0, 0, 1};
    vkCmdCopyImage(client.commands, rig.image, VK_IMAGE_LAYOUT_GENERAL, own, VK_IMAGE_LAYOUT_GENERAL, 1,
                   &(VkImageCopy){.srcSubresource = all, .dstSubresource = all, .extent = image.extent});
    run_commands(&client, VK_NULL_HANDLE, VK_NULL_HANDLE);
    rig.words = pages;
    check_picture(&rig, 4, 3);
}

int main(int count, char **arguments) {
    static const Scenario scenarios[] = {
        SCENARIO(overlapping_submissions), SCENARIO(neighbouring_bytes), SCENARIO(overlapping_imports),
        SCENARIO(imported_again),          SCENARIO(read_only_mapping),  SCENARIO(through_a_descriptor_beside_an_unused_import),
        SCENARIO(linear_image),            SCENARIO(write_to_a_freed_import_is_dropped),
    };
    return run_scenario(scenarios, COUNT(scenarios), arguments[count - 1]);
}
