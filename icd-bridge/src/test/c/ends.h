/* A device with every feature, for the hosts that go to the ends of things. $LARGEST asks for the largest sizes. */
#pragma once

#include "rig.h"

#define OWN(command) ((PFN_##command)vkGetDeviceProcAddr(rig.client.device, #command))

enum { EVERY_BUFFER_USAGE = 0x21BFF, VIEWPORTS = 16, ATTACHMENTS = 8, PUSH_BYTES = 256 };

static Rig rig;
static VkPhysicalDeviceLimits limits;
static VkPhysicalDeviceVulkan13Properties limits13 = {TYPE(PHYSICAL_DEVICE_VULKAN_1_3_PROPERTIES)};

static inline void open_with_everything(void) {
    VkApplicationInfo application = {TYPE(APPLICATION_INFO), .apiVersion = VK_API_VERSION_1_3};
    VkInstanceCreateInfo info = {TYPE(INSTANCE_CREATE_INFO), .pApplicationInfo = &application};
    MUST(vkCreateInstance, &info, NULL, &rig.client.instance);
    MUST(vkEnumeratePhysicalDevices, rig.client.instance, &(uint32_t){1}, &rig.client.physical);
    VkPhysicalDeviceProperties2 properties = {TYPE(PHYSICAL_DEVICE_PROPERTIES_2), .pNext = &limits13};
    vkGetPhysicalDeviceProperties2(rig.client.physical, &properties);
    limits = properties.properties.limits;

    VkPhysicalDeviceRobustness2FeaturesEXT robust = {TYPE(PHYSICAL_DEVICE_ROBUSTNESS_2_FEATURES_EXT)};
    VkPhysicalDeviceTransformFeedbackFeaturesEXT feedback = {TYPE(PHYSICAL_DEVICE_TRANSFORM_FEEDBACK_FEATURES_EXT),
                                                             .pNext = &robust};
    VkPhysicalDeviceVulkan13Features f13 = {TYPE(PHYSICAL_DEVICE_VULKAN_1_3_FEATURES), .pNext = &feedback};
    VkPhysicalDeviceVulkan12Features f12 = {TYPE(PHYSICAL_DEVICE_VULKAN_1_2_FEATURES), .pNext = &f13};
    VkPhysicalDeviceVulkan11Features f11 = {TYPE(PHYSICAL_DEVICE_VULKAN_1_1_FEATURES), .pNext = &f12};
    VkPhysicalDeviceFeatures2 features = {TYPE(PHYSICAL_DEVICE_FEATURES_2), .pNext = &f11};
    vkGetPhysicalDeviceFeatures2(rig.client.physical, &features);
    const char *extensions[] = {"VK_EXT_external_memory_host", "VK_EXT_robustness2", "VK_EXT_transform_feedback"};
    open_device_with(&rig.client, COUNT(extensions), extensions, &features);
}

/* The rig's one set, with so many descriptors in the binding of each type. */
static inline void make_bindings(const VkDescriptorType *types, uint32_t count, uint32_t descriptors) {
    VkDevice device = rig.client.device;
    VkDescriptorSetLayoutBinding bindings[count];
    VkDescriptorPoolSize sizes[count];
    for (uint32_t i = 0; i < count; i++) {
        bindings[i] = (VkDescriptorSetLayoutBinding){i, types[i], descriptors, VK_SHADER_STAGE_ALL, NULL};
        sizes[i] = (VkDescriptorPoolSize){types[i], descriptors};
    }
    VkDescriptorSetLayoutCreateInfo set = {TYPE(DESCRIPTOR_SET_LAYOUT_CREATE_INFO), .bindingCount = count,
                                           .pBindings = bindings};
    MUST(vkCreateDescriptorSetLayout, device, &set, NULL, &rig.set_layout);
    VkPipelineLayoutCreateInfo layout = {
        TYPE(PIPELINE_LAYOUT_CREATE_INFO), .setLayoutCount = 1, .pSetLayouts = &rig.set_layout,
        .pushConstantRangeCount = 1, .pPushConstantRanges = &(VkPushConstantRange){VK_SHADER_STAGE_ALL, 0, PUSH_BYTES}};
    MUST(vkCreatePipelineLayout, device, &layout, NULL, &rig.layout);
    VkDescriptorPoolCreateInfo pool = {TYPE(DESCRIPTOR_POOL_CREATE_INFO), .maxSets = 1, .poolSizeCount = count,
                                       .pPoolSizes = sizes};
    MUST(vkCreateDescriptorPool, device, &pool, NULL, &rig.descriptors);
    VkDescriptorSetAllocateInfo one = {TYPE(DESCRIPTOR_SET_ALLOCATE_INFO), .descriptorPool = rig.descriptors,
                                       .descriptorSetCount = 1, .pSetLayouts = &rig.set_layout};
    MUST(vkAllocateDescriptorSets, device, &one, &rig.set);
}

/* Takes the kind of information that the type needs. */
static inline void describe(uint32_t binding, uint32_t element, VkDescriptorType type, const void *info) {
    VkWriteDescriptorSet write = {TYPE(WRITE_DESCRIPTOR_SET), .dstSet = rig.set, .dstBinding = binding,
                                  .dstArrayElement = element, .descriptorCount = 1, .descriptorType = type,
                                  .pImageInfo = info, .pBufferInfo = info, .pTexelBufferView = info};
    vkUpdateDescriptorSets(rig.client.device, 1, &write, 0, NULL);
}

/* Binds a new buffer to exactly its size of new memory, or of the host's own if that is given. */
static inline Buffer addressable_buffer(VkDeviceSize size, void *host) {
    VkDevice device = rig.client.device;
    VkExternalMemoryHandleTypeFlagBits type = host ? VK_EXTERNAL_MEMORY_HANDLE_TYPE_HOST_ALLOCATION_BIT_EXT : 0;
    VkExternalMemoryBufferCreateInfo external = {TYPE(EXTERNAL_MEMORY_BUFFER_CREATE_INFO), .handleTypes = type};
    VkBufferCreateInfo info = {TYPE(BUFFER_CREATE_INFO), .pNext = &external, .size = size, .usage = EVERY_BUFFER_USAGE};
    Buffer buffer;
    MUST(vkCreateBuffer, device, &info, NULL, &buffer.handle);
    VkMemoryRequirements needs;
    vkGetBufferMemoryRequirements(device, buffer.handle, &needs);
    EXPECT(needs.size == size);
    VkImportMemoryHostPointerInfoEXT import = {TYPE(IMPORT_MEMORY_HOST_POINTER_INFO_EXT), .handleType = type,
                                               .pHostPointer = host};
    VkMemoryAllocateFlagsInfo flags = {TYPE(MEMORY_ALLOCATE_FLAGS_INFO), .pNext = &import,
                                       .flags = VK_MEMORY_ALLOCATE_DEVICE_ADDRESS_BIT};
    VkMemoryAllocateInfo memory = {TYPE(MEMORY_ALLOCATE_INFO), .pNext = &flags, .allocationSize = size};
    MUST(vkAllocateMemory, device, &memory, NULL, &buffer.memory);
    MUST(vkBindBufferMemory, device, buffer.handle, buffer.memory, 0);
    MUST(vkMapMemory, device, buffer.memory, 0, size, 0, &buffer.data);
    return buffer;
}

static inline VkDeviceAddress address_of(Buffer buffer) {
    VkBufferDeviceAddressInfo info = {TYPE(BUFFER_DEVICE_ADDRESS_INFO), .buffer = buffer.handle};
    return vkGetBufferDeviceAddress(rig.client.device, &info);
}

typedef struct {
    VkImage handle;
    VkDeviceMemory memory;
} Image;

static inline void finish(void) {
    run_commands(&rig.client, VK_NULL_HANDLE, VK_NULL_HANDLE);
}

/* It is left in the general layout. */
static inline Image make_image(VkImageCreateInfo info) {
    Image image;
    MUST(vkCreateImage, rig.client.device, &info, NULL, &image.handle);
    VkMemoryRequirements needs;
    vkGetImageMemoryRequirements(rig.client.device, image.handle, &needs);
    image.memory = allocate(&rig.client, &needs);
    MUST(vkBindImageMemory, rig.client.device, image.handle, image.memory, 0);
    VkImageMemoryBarrier barrier = {TYPE(IMAGE_MEMORY_BARRIER), .newLayout = VK_IMAGE_LAYOUT_GENERAL,
                                    .image = image.handle,
                                    .subresourceRange = {VK_IMAGE_ASPECT_COLOR_BIT, 0, 1, 0, info.arrayLayers}};
    VkPipelineStageFlags all = VK_PIPELINE_STAGE_ALL_COMMANDS_BIT;
    vkCmdPipelineBarrier(begin_commands(&rig.client), all, all, 0, 0, NULL, 0, NULL, 1, &barrier);
    finish();
    return image;
}

static inline VkImageCreateInfo plain_image(VkFormat format, uint32_t width, uint32_t height) {
    return (VkImageCreateInfo){TYPE(IMAGE_CREATE_INFO), .imageType = VK_IMAGE_TYPE_2D, .format = format,
                               .extent = {width, height, 1}, .mipLevels = 1, .arrayLayers = 1, .samples = 1,
                               .usage = VK_IMAGE_USAGE_TRANSFER_SRC_BIT | VK_IMAGE_USAGE_TRANSFER_DST_BIT};
}

static inline VkCommandBuffer begin_dispatch(VkPipeline pipeline, const void *pushed, uint32_t bytes) {
    VkCommandBuffer commands = begin_commands(&rig.client);
    vkCmdBindPipeline(commands, VK_PIPELINE_BIND_POINT_COMPUTE, pipeline);
    vkCmdBindDescriptorSets(commands, VK_PIPELINE_BIND_POINT_COMPUTE, rig.layout, 0, 1, &rig.set, 0, NULL);
    vkCmdPushConstants(commands, rig.layout, VK_SHADER_STAGE_ALL, 0, bytes, pushed);
    return commands;
}
