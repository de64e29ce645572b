/* Runs addresses.comp twice. The test compiles that into the array "code". */
#include <stdint.h>
#include <vulkan/vulkan.h>

#include "code.h"

#define INFO(type, tag, ...) (&(type){.sType = VK_STRUCTURE_TYPE_##tag, __VA_ARGS__})

static VkDevice device;

static VkDeviceAddress create_buffer(void **mapping) {
    VkBuffer buffer;
    VkDeviceMemory memory;
    VkBufferUsageFlags usage = VK_BUFFER_USAGE_SHADER_DEVICE_ADDRESS_BIT;
    vkCreateBuffer(device, INFO(VkBufferCreateInfo, BUFFER_CREATE_INFO, .size = 16, .usage = usage), NULL, &buffer);
    void *flags = INFO(VkMemoryAllocateFlagsInfo, MEMORY_ALLOCATE_FLAGS_INFO, .flags = VK_MEMORY_ALLOCATE_DEVICE_ADDRESS_BIT);
    vkAllocateMemory(device, INFO(VkMemoryAllocateInfo, MEMORY_ALLOCATE_INFO, flags, 4096), NULL, &memory);
    vkBindBufferMemory(device, buffer, memory, 0);
    vkMapMemory(device, memory, 0, VK_WHOLE_SIZE, 0, mapping);
    return vkGetBufferDeviceAddress(device, INFO(VkBufferDeviceAddressInfo, BUFFER_DEVICE_ADDRESS_INFO, .buffer = buffer));
}

static void create_device(void) {
    VkInstance instance;
    VkPhysicalDevice physical;
    void *application = INFO(VkApplicationInfo, APPLICATION_INFO, .apiVersion = VK_API_VERSION_1_2);
    vkCreateInstance(INFO(VkInstanceCreateInfo, INSTANCE_CREATE_INFO, .pApplicationInfo = application), NULL, &instance);
    vkEnumeratePhysicalDevices(instance, &(uint32_t){1}, &physical);
    void *features = INFO(VkPhysicalDeviceVulkan12Features, PHYSICAL_DEVICE_VULKAN_1_2_FEATURES, .bufferDeviceAddress = 1);
    void *queues = INFO(VkDeviceQueueCreateInfo, DEVICE_QUEUE_CREATE_INFO, .queueCount = 1, &(float){1});
    vkCreateDevice(physical, INFO(VkDeviceCreateInfo, DEVICE_CREATE_INFO, features, 0, 1, queues), NULL, &device);
}

int main(void) {
    create_device();
    float *numbers;
    VkDeviceAddress *table;
    struct {
        VkDeviceAddress table;
        uint32_t step;
    } pushed = {create_buffer((void **)&table), 0};
    table[0] = create_buffer((void **)&numbers);
    numbers[0] = 5.25f;

    VkShaderModule module;
    VkPipelineLayout layout;
    VkPipeline pipeline;
    VkPushConstantRange range = {VK_SHADER_STAGE_COMPUTE_BIT, 0, sizeof pushed};
    vkCreateShaderModule(device, INFO(VkShaderModuleCreateInfo, SHADER_MODULE_CREATE_INFO, .codeSize = sizeof code, code), NULL,
                         &module);
    vkCreatePipelineLayout(device, INFO(VkPipelineLayoutCreateInfo, PIPELINE_LAYOUT_CREATE_INFO, .pushConstantRangeCount = 1, &range),
                           NULL, &layout);
    VkPipelineShaderStageCreateInfo *stage =
        INFO(VkPipelineShaderStageCreateInfo, PIPELINE_SHADER_STAGE_CREATE_INFO, .stage = range.stageFlags, module, "main");
    vkCreateComputePipelines(device, 0, 1, INFO(VkComputePipelineCreateInfo, COMPUTE_PIPELINE_CREATE_INFO, .stage = *stage, layout),
                             NULL, &pipeline);

    VkQueue queue;
    VkCommandPool pool;
    vkGetDeviceQueue(device, 0, 0, &queue);
    vkCreateCommandPool(device, INFO(VkCommandPoolCreateInfo, COMMAND_POOL_CREATE_INFO), NULL, &pool);
    for (; pushed.step < 2; pushed.step++) {
        VkCommandBuffer commands;
        vkAllocateCommandBuffers(device, INFO(VkCommandBufferAllocateInfo, COMMAND_BUFFER_ALLOCATE_INFO, .commandPool = pool, 0, 1),
                                 &commands);
        vkBeginCommandBuffer(commands, INFO(VkCommandBufferBeginInfo, COMMAND_BUFFER_BEGIN_INFO));
        vkCmdBindPipeline(commands, VK_PIPELINE_BIND_POINT_COMPUTE, pipeline);
        vkCmdPushConstants(commands, layout, range.stageFlags, 0, sizeof pushed, &pushed);
        vkCmdDispatch(commands, 1, 1, 1);
        vkEndCommandBuffer(commands);
        vkQueueSubmit(queue, 1, INFO(VkSubmitInfo, SUBMIT_INFO, .commandBufferCount = 1, &commands), 0);
        vkQueueWaitIdle(queue);
    }
    return 0;
}
