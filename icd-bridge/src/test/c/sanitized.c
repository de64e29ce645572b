/* A program for sanitizers and debuggers. One scenario is healthy, and the others have faults of their own. */
#include <stdatomic.h>

#include "rig.h"

static char *volatile block;

static void leak(void) {
    draw_once();
    for (int i = 0; i < 10; i++) {
        block = malloc(1234);
    }
}

static void overflow(void) {
    draw_once();
    block = malloc(8);
    block[8] = 1;
}

static void segfault(void) {
    draw_once();
    *block = 1;
}

static void *write_block(void *value) {
    block = value;
    return NULL;
}

static void race(void) {
    draw_once();
    pthread_t other = start(write_block, "one");
    usleep(10000);
    block = "other";
    pthread_join(other, NULL);
}

enum { THREADS = 3, ROUNDS = 3, IMPORT_BYTES = 64 << 10 };

#define COMMAND(client, name) ((PFN_##name)vkGetInstanceProcAddr((client).instance, #name))

static atomic_int messages;

static VkBool32 count_message(VkDebugUtilsMessageSeverityFlagBitsEXT severity, VkDebugUtilsMessageTypeFlagsEXT types,
                              const VkDebugUtilsMessengerCallbackDataEXT *data, void *unused) {
    (void)severity, (void)types, (void)unused;
    messages += strstr(data->pMessage, "bromo: ") != NULL;
    return VK_FALSE;
}

/* The host leaves the second half uninitialised, and the device fills it with a copy of the first. */
static void copy_within_import(const Client *client) {
    enum { HALF = IMPORT_BYTES / 2 };
    char *own = aligned_alloc(IMPORT_BYTES, IMPORT_BYTES);
    memset(own, 5, HALF);
    VkExternalMemoryHandleTypeFlagBits type = VK_EXTERNAL_MEMORY_HANDLE_TYPE_HOST_ALLOCATION_BIT_EXT;
    VkExternalMemoryBufferCreateInfo external = {TYPE(EXTERNAL_MEMORY_BUFFER_CREATE_INFO), .handleTypes = type};
    VkBufferCreateInfo info = {TYPE(BUFFER_CREATE_INFO), .pNext = &external, .size = IMPORT_BYTES,
                               .usage = VK_BUFFER_USAGE_TRANSFER_SRC_BIT | VK_BUFFER_USAGE_TRANSFER_DST_BIT};
    VkImportMemoryHostPointerInfoEXT import = {TYPE(IMPORT_MEMORY_HOST_POINTER_INFO_EXT), .handleType = type,
                                               .pHostPointer = own};
    VkMemoryAllocateInfo memory = {TYPE(MEMORY_ALLOCATE_INFO), .pNext = &import, .allocationSize = IMPORT_BYTES};
    Buffer buffer;
    MUST(vkCreateBuffer, client->device, &info, NULL, &buffer.handle);
    MUST(vkAllocateMemory, client->device, &memory, NULL, &buffer.memory);
    MUST(vkBindBufferMemory, client->device, buffer.handle, buffer.memory, 0);
    vkCmdCopyBuffer(begin_commands(client), buffer.handle, buffer.handle, 1, &(VkBufferCopy){0, HALF, HALF});
    run_commands(client, VK_NULL_HANDLE, VK_NULL_HANDLE);
    EXPECT(memcmp(own, own + HALF, HALF) == 0);
    free_buffer(client, buffer);
    free(own);
}

/* The threads share an instance, and each has a device. A stale handle gives the messenger something to hear. */
static void *use_a_device(void *instance) {
    Client client = *(Client *)instance;
    open_device(&client, "VK_EXT_external_memory_host", NULL);
    Rig rig = furnish(client);
    for (uint32_t round = 0; round < ROUNDS; round++) {
        draw_and_check(&rig, round);
        copy_within_import(&client);
    }
    clear_away(&rig);
    vkDestroyFence(client.device, client.fence, NULL);
    EXPECT(vkGetFenceStatus(client.device, client.fence) == VK_ERROR_UNKNOWN);
    vkDestroyCommandPool(client.device, client.pool, NULL);
    vkDestroyDevice(client.device, NULL);
    return NULL;
}

static void healthy(void) {
    draw_once();
    Client client = open_instance(1, (const char *[]){"VK_EXT_debug_utils"});
    VkDebugUtilsMessengerCreateInfoEXT info = {
        TYPE(DEBUG_UTILS_MESSENGER_CREATE_INFO_EXT), .messageSeverity = VK_DEBUG_UTILS_MESSAGE_SEVERITY_ERROR_BIT_EXT,
        .messageType = VK_DEBUG_UTILS_MESSAGE_TYPE_GENERAL_BIT_EXT, .pfnUserCallback = count_message};
    VkDebugUtilsMessengerEXT messenger;
    MUST(COMMAND(client, vkCreateDebugUtilsMessengerEXT), client.instance, &info, NULL, &messenger);
    pthread_t threads[THREADS];
    for (size_t i = 0; i < THREADS; i++) {
        threads[i] = start(use_a_device, &client);
    }
    for (size_t i = 0; i < THREADS; i++) {
        pthread_join(threads[i], NULL);
    }
    EXPECT(messages == THREADS);
    COMMAND(client, vkDestroyDebugUtilsMessengerEXT)(client.instance, messenger, NULL);
    vkDestroyInstance(client.instance, NULL);
}

int main(int count, char **arguments) {
    static const Scenario scenarios[] = {
        SCENARIO(healthy), SCENARIO(leak), SCENARIO(overflow), SCENARIO(segfault), SCENARIO(race),
    };
    return run_scenario(scenarios, COUNT(scenarios), arguments[count - 1]);
}
