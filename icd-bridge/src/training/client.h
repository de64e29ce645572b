/* The beginnings of an ordinary Vulkan program, for the training run, the tests' hosts and the benchmarks' player. */
#pragma once

#include <stdio.h>
#include <stdlib.h>
#include <vulkan/vulkan.h>

#define COUNT(array) (sizeof(array) / sizeof *(array))
#define TYPE(name) .sType = VK_STRUCTURE_TYPE_##name

enum { CALL_FAILED = 10 };

/* Calls a command; on any other result than success, prints its name and the result, and exits. */
#ifndef MUST
#define MUST(command, ...) must(#command, command(__VA_ARGS__))
#endif

static inline void must(const char *command, VkResult result) {
    if (result != VK_SUCCESS) {
        printf("%s %d\n", command, result);
        exit(CALL_FAILED);
    }
}

typedef struct {
    VkInstance instance;
    VkPhysicalDevice physical;
    VkDevice device;
    VkQueue queue;
    VkCommandPool pool;
    VkCommandBuffer commands;
    VkFence fence;
    /* The chain of every allocation, which may be NULL. */
    const void *allocation_chain;
} Client;

typedef struct {
    VkBuffer handle;
    VkDeviceMemory memory;
    void *data;
} Buffer;

static inline Client open_instance_for(uint32_t version, uint32_t extension_count, const char *const *extensions) {
    Client client = {0};
    VkInstanceCreateInfo info = {
        TYPE(INSTANCE_CREATE_INFO),
        .pApplicationInfo = &(VkApplicationInfo){TYPE(APPLICATION_INFO), .apiVersion = version},
        .enabledExtensionCount = extension_count,
        .ppEnabledExtensionNames = extensions,
    };
    MUST(vkCreateInstance, &info, NULL, &client.instance);
    MUST(vkEnumeratePhysicalDevices, client.instance, &(uint32_t){1}, &client.physical);
    return client;
}

static inline Client open_instance(uint32_t extension_count, const char *const *extensions) {
    return open_instance_for(VK_API_VERSION_1_1, extension_count, extensions);
}

/* The extension and the features may be NULL. */
static inline void open_device_with(Client *client, uint32_t count, const char *const *extensions,
                                    const VkPhysicalDeviceFeatures2 *features) {
    VkDeviceQueueCreateInfo queue = {TYPE(DEVICE_QUEUE_CREATE_INFO), .queueCount = 1, .pQueuePriorities = &(float){1}};
    VkDeviceCreateInfo info = {
        TYPE(DEVICE_CREATE_INFO),
        .pNext = features,
        .queueCreateInfoCount = 1,
        .pQueueCreateInfos = &queue,
        .enabledExtensionCount = count,
        .ppEnabledExtensionNames = extensions,
    };
    MUST(vkCreateDevice, client->physical, &info, NULL, &client->device);
    vkGetDeviceQueue(client->device, 0, 0, &client->queue);
    VkCommandPoolCreateInfo pool = {TYPE(COMMAND_POOL_CREATE_INFO)};
    MUST(vkCreateCommandPool, client->device, &pool, NULL, &client->pool);
    VkCommandBufferAllocateInfo one = {TYPE(COMMAND_BUFFER_ALLOCATE_INFO), .commandPool = client->pool,
                                       .commandBufferCount = 1};
    MUST(vkAllocateCommandBuffers, client->device, &one, &client->commands);
    MUST(vkCreateFence, client->device, &(VkFenceCreateInfo){TYPE(FENCE_CREATE_INFO)}, NULL, &client->fence);
}

static inline void open_device(Client *client, const char *extension, const VkPhysicalDeviceFeatures2 *features) {
    open_device_with(client, extension != NULL, &extension, features);
}

static inline Client open_client(void) {
    Client client = open_instance(0, NULL);
    open_device(&client, NULL, NULL);
    return client;
}

static inline void close_client(const Client *client) {
    MUST(vkDeviceWaitIdle, client->device);
    vkDestroyFence(client->device, client->fence, NULL);
    vkDestroyCommandPool(client->device, client->pool, NULL);
    vkDestroyDevice(client->device, NULL);
    vkDestroyInstance(client->instance, NULL);
}

/* Vulkan promises a coherent type for any buffer, and orders the types by speed. */
static inline VkDeviceMemory allocate_with(const Client *client, const VkMemoryRequirements *needs,
                                           VkMemoryPropertyFlags flags) {
    VkPhysicalDeviceMemoryProperties types;
    vkGetPhysicalDeviceMemoryProperties(client->physical, &types);
    uint32_t type = 0;
    while (!(needs->memoryTypeBits >> type & 1) || (types.memoryTypes[type].propertyFlags & flags) != flags) {
        type++;
    }
    VkDeviceMemory memory;
    VkMemoryAllocateInfo info = {TYPE(MEMORY_ALLOCATE_INFO), .pNext = client->allocation_chain,
                                 .allocationSize = needs->size, .memoryTypeIndex = type};
    MUST(vkAllocateMemory, client->device, &info, NULL, &memory);
    return memory;
}

static inline VkDeviceMemory allocate(const Client *client, const VkMemoryRequirements *needs) {
    return allocate_with(client, needs, 0);
}

static inline Buffer make_buffer(const Client *client, VkDeviceSize size, VkBufferUsageFlags usage) {
    Buffer buffer;
    VkBufferCreateInfo info = {TYPE(BUFFER_CREATE_INFO), .size = size, .usage = usage};
    MUST(vkCreateBuffer, client->device, &info, NULL, &buffer.handle);
    VkMemoryRequirements needs;
    vkGetBufferMemoryRequirements(client->device, buffer.handle, &needs);
    buffer.memory = allocate_with(client, &needs, VK_MEMORY_PROPERTY_HOST_COHERENT_BIT);
    MUST(vkBindBufferMemory, client->device, buffer.handle, buffer.memory, 0);
    MUST(vkMapMemory, client->device, buffer.memory, 0, size, 0, &buffer.data);
    return buffer;
}

static inline void free_buffer(const Client *client, Buffer buffer) {
    vkDestroyBuffer(client->device, buffer.handle, NULL);
    vkFreeMemory(client->device, buffer.memory, NULL);
}

static inline VkCommandBuffer begin_commands(const Client *client) {
    MUST(vkResetCommandPool, client->device, client->pool, 0);
    MUST(vkBeginCommandBuffer, client->commands, &(VkCommandBufferBeginInfo){TYPE(COMMAND_BUFFER_BEGIN_INFO)});
    return client->commands;
}

/* A full barrier that also changes the layout of a colour image. */
static inline void change_layout(VkCommandBuffer commands, VkImage image, VkImageLayout from, VkImageLayout to) {
    VkImageMemoryBarrier barrier = {
        TYPE(IMAGE_MEMORY_BARRIER),
        .srcAccessMask = VK_ACCESS_MEMORY_WRITE_BIT,
        .dstAccessMask = VK_ACCESS_MEMORY_READ_BIT | VK_ACCESS_MEMORY_WRITE_BIT,
        .oldLayout = from,
        .newLayout = to,
        .image = image,
        .subresourceRange = {VK_IMAGE_ASPECT_COLOR_BIT, 0, VK_REMAINING_MIP_LEVELS, 0, 1},
    };
    VkPipelineStageFlags all = VK_PIPELINE_STAGE_ALL_COMMANDS_BIT;
    vkCmdPipelineBarrier(commands, all, all, 0, 0, NULL, 0, NULL, 1, &barrier);
}

static inline void wait_for_fence(const Client *client) {
    MUST(vkWaitForFences, client->device, 1, &client->fence, VK_TRUE, UINT64_MAX);
    MUST(vkResetFences, client->device, 1, &client->fence);
}

/* Submits the commands and waits for them. Either semaphore may be null. */
static inline void run_commands(const Client *client, VkSemaphore wait, VkSemaphore signal) {
    MUST(vkEndCommandBuffer, client->commands);
    VkSubmitInfo submission = {
        TYPE(SUBMIT_INFO),
        .waitSemaphoreCount = wait != VK_NULL_HANDLE,
        .pWaitSemaphores = &wait,
        .pWaitDstStageMask = &(VkPipelineStageFlags){VK_PIPELINE_STAGE_ALL_COMMANDS_BIT},
        .commandBufferCount = 1,
        .pCommandBuffers = &client->commands,
        .signalSemaphoreCount = signal != VK_NULL_HANDLE,
        .pSignalSemaphores = &signal,
    };
    MUST(vkQueueSubmit, client->queue, 1, &submission, client->fence);
    wait_for_fence(client);
}
