/* The functions that a program gives the driver to call: allocation callbacks and debug messengers. */
#include "host.h"

#define COMMAND(client, name) ((PFN_##name)vkGetInstanceProcAddr((client).instance, #name))

typedef struct {
    int live;
    bool exhausted;
} Pool;

static void *allocate_counted(void *user, size_t bytes, size_t alignment, VkSystemAllocationScope scope) {
    (void)scope;
    Pool *pool = user;
    if (pool->exhausted) {
        return NULL;
    }
    pool->live++;
    return aligned_alloc(alignment, (bytes + alignment - 1) / alignment * alignment);
}

static void free_counted(void *user, void *memory) {
    ((Pool *)user)->live -= memory != NULL;
    free(memory);
}

static void count_and_fail_allocations(void) {
    Client client = open_client();
    Pool pool = {0};
    VkAllocationCallbacks callbacks = {.pUserData = &pool, .pfnAllocation = allocate_counted, .pfnFree = free_counted};
    VkFenceCreateInfo info = {TYPE(FENCE_CREATE_INFO)};
    VkFence fences[2];
    MUST(vkCreateFence, client.device, &info, &callbacks, &fences[0]);
    MUST(vkCreateFence, client.device, &info, &callbacks, &fences[1]);
    EXPECT(pool.live == 2);
    vkDestroyFence(client.device, fences[0], &callbacks);
    EXPECT(pool.live == 1);
    vkDestroyFence(client.device, fences[1], NULL);
    EXPECT(pool.live == 0);

    VkDeviceMemory memory;
    VkMemoryAllocateInfo too_large = {TYPE(MEMORY_ALLOCATE_INFO), .allocationSize = 1ull << 40};
    EXPECT(vkAllocateMemory(client.device, &too_large, &callbacks, &memory) == VK_ERROR_OUT_OF_DEVICE_MEMORY);
    EXPECT(pool.live == 0);

    pool.exhausted = true;
    EXPECT(vkCreateFence(client.device, &info, &callbacks, &fences[0]) == VK_ERROR_OUT_OF_HOST_MEMORY);
    fill_and_check(&client);
    close_client(&client);
}

static VkBool32 print_message(VkDebugUtilsMessageSeverityFlagBitsEXT severity, VkDebugUtilsMessageTypeFlagsEXT types,
                              const VkDebugUtilsMessengerCallbackDataEXT *data, void *user) {
    (void)severity, (void)types;
    /* The loader has messages of its own. */
    if (strncmp(data->pMessage, "bromo: ", 7) != 0) {
        return VK_FALSE;
    }
    printf("%s:", (const char *)user);
    for (uint32_t i = 0; i < data->objectCount; i++) {
        printf(" object %s", data->pObjects[i].pObjectName);
    }
    for (uint32_t i = 0; i < data->queueLabelCount; i++) {
        printf(" queue %s", data->pQueueLabels[i].pLabelName);
    }
    for (uint32_t i = 0; i < data->cmdBufLabelCount; i++) {
        printf(" commands %s %g", data->pCmdBufLabels[i].pLabelName, data->pCmdBufLabels[i].color[3]);
    }
    printf("\n");
    return VK_FALSE;
}

static Client open_debugged_instance(void) {
    return open_instance(1, (const char *[]){"VK_EXT_debug_utils"});
}

static VkDebugUtilsMessengerEXT listen_to(Client client, VkDebugUtilsMessageSeverityFlagsEXT severities, char *name) {
    VkDebugUtilsMessengerCreateInfoEXT info = {
        TYPE(DEBUG_UTILS_MESSENGER_CREATE_INFO_EXT),
        .messageSeverity = severities,
        .messageType = VK_DEBUG_UTILS_MESSAGE_TYPE_GENERAL_BIT_EXT,
        .pfnUserCallback = print_message,
        .pUserData = name,
    };
    VkDebugUtilsMessengerEXT messenger;
    MUST(COMMAND(client, vkCreateDebugUtilsMessengerEXT), client.instance, &info, NULL, &messenger);
    return messenger;
}

#define LABEL(text) &(VkDebugUtilsLabelEXT){TYPE(DEBUG_UTILS_LABEL_EXT), .pLabelName = text, .color = {0, 0, 0, 0.5f}}

static void lose_the_device_under_labels(void) {
    enum { ERRORS = VK_DEBUG_UTILS_MESSAGE_SEVERITY_ERROR_BIT_EXT };
    Client client = open_debugged_instance();
    listen_to(client, ERRORS, "errors");
    listen_to(client, VK_DEBUG_UTILS_MESSAGE_SEVERITY_INFO_BIT_EXT, "other severity");
    listen_to(open_debugged_instance(), ERRORS, "other instance");
    COMMAND(client, vkDestroyDebugUtilsMessengerEXT)(client.instance, listen_to(client, ERRORS, "destroyed"), NULL);
    open_device(&client, NULL, NULL);
    VkDebugUtilsObjectNameInfoEXT name = {TYPE(DEBUG_UTILS_OBJECT_NAME_INFO_EXT), .objectType = VK_OBJECT_TYPE_QUEUE,
                                          .objectHandle = (uintptr_t)client.queue, .pObjectName = "main"};
    MUST(COMMAND(client, vkSetDebugUtilsObjectNameEXT), client.device, &name);
    COMMAND(client, vkQueueBeginDebugUtilsLabelEXT)(client.queue, LABEL("frame"));

    VkCommandBuffer commands = begin_commands(&client);
    COMMAND(client, vkCmdBeginDebugUtilsLabelEXT)(commands, LABEL("shadows"));
    COMMAND(client, vkCmdBeginDebugUtilsLabelEXT)(commands, LABEL("ended"));
    COMMAND(client, vkCmdInsertDebugUtilsLabelEXT)(commands, LABEL("ended with it"));
    COMMAND(client, vkCmdEndDebugUtilsLabelEXT)(commands);
    COMMAND(client, vkCmdInsertDebugUtilsLabelEXT)(commands, LABEL("replaced"));
    COMMAND(client, vkCmdInsertDebugUtilsLabelEXT)(commands, LABEL("blur"));
    run_commands(&client, VK_NULL_HANDLE, VK_NULL_HANDLE);

    Buffer buffer = make_buffer(&client, 16, VK_BUFFER_USAGE_TRANSFER_DST_BIT);
    vkCmdFillBuffer(begin_commands(&client), buffer.handle, 0, VK_WHOLE_SIZE, 0);
    MUST(vkEndCommandBuffer, commands);
    free_buffer(&client, buffer);
    VkSubmitInfo submission = {TYPE(SUBMIT_INFO), .commandBufferCount = 1, .pCommandBuffers = &commands};
    vkQueueSubmit(client.queue, 1, &submission, VK_NULL_HANDLE);
    EXPECT(vkQueueWaitIdle(client.queue) == VK_ERROR_DEVICE_LOST);
}

int main(int count, char **arguments) {
    static const Scenario scenarios[] = {
        SCENARIO(count_and_fail_allocations),
        SCENARIO(lose_the_device_under_labels),
    };
    return run_scenario(scenarios, COUNT(scenarios), arguments[count - 1]);
}
