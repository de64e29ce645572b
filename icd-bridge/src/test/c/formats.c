/* A host that asks about formats, external handles, clocks and tools before it has a device. */
#include <sys/wait.h>

#include "host.h"

#define LOOK_UP(client, name) ((PFN_##name)vkGetInstanceProcAddr((client)->instance, #name))

static void ask_about_features(VkPhysicalDevice physical) {
    VkFormatProperties3 wide = {TYPE(FORMAT_PROPERTIES_3)};
    VkFormatProperties2 both = {TYPE(FORMAT_PROPERTIES_2), .pNext = &wide};
    vkGetPhysicalDeviceFormatProperties2(physical, VK_FORMAT_R32_UINT, &both);
    EXPECT(wide.optimalTilingFeatures & VK_FORMAT_FEATURE_2_STORAGE_READ_WITHOUT_FORMAT_BIT);
    EXPECT(both.formatProperties.optimalTilingFeatures == (wide.optimalTilingFeatures & INT32_MAX));
    EXPECT(both.formatProperties.bufferFeatures & VK_FORMAT_FEATURE_STORAGE_TEXEL_BUFFER_ATOMIC_BIT);
    VkFormatProperties none = {1, 1, 1};
    vkGetPhysicalDeviceFormatProperties(physical, VK_FORMAT_PVRTC1_2BPP_UNORM_BLOCK_IMG, &none);
    EXPECT(!none.linearTilingFeatures && !none.optimalTilingFeatures && !none.bufferFeatures);
}

/* Returns the limits of an optimal image, which must be zero exactly if the image is refused. */
static VkImageFormatProperties limits_of(VkPhysicalDevice physical, VkFormat format, VkImageType type,
                                         VkImageUsageFlags usage, VkImageCreateFlags flags) {
    VkImageFormatProperties limits;
    memset(&limits, 0xFF, sizeof limits);
    VkResult result =
        vkGetPhysicalDeviceImageFormatProperties(physical, format, type, VK_IMAGE_TILING_OPTIMAL, usage, flags, &limits);
    EXPECT(result == (limits.maxMipLevels ? VK_SUCCESS : VK_ERROR_FORMAT_NOT_SUPPORTED));
    return limits;
}

static void ask_about_images(VkPhysicalDevice physical) {
    VkFormat unorm = VK_FORMAT_R8G8B8A8_UNORM, srgb = VK_FORMAT_R8G8B8A8_SRGB;
    VkImageUsageFlags storage = VK_IMAGE_USAGE_STORAGE_BIT, sampled = VK_IMAGE_USAGE_SAMPLED_BIT;
    VkImageCreateFlags viewed = VK_IMAGE_CREATE_MUTABLE_FORMAT_BIT | VK_IMAGE_CREATE_EXTENDED_USAGE_BIT;
    VkImageType flat = VK_IMAGE_TYPE_2D;
    EXPECT(limits_of(physical, srgb, flat, storage, 0).maxMipLevels == 0);
    EXPECT(limits_of(physical, srgb, flat, storage, viewed).maxMipLevels == 15);
    EXPECT(limits_of(physical, unorm, flat, sampled, VK_IMAGE_CREATE_PROTECTED_BIT).maxMipLevels == 0);
    VkImageCreateFlags resident = VK_IMAGE_CREATE_SPARSE_BINDING_BIT | VK_IMAGE_CREATE_SPARSE_RESIDENCY_BIT;
    EXPECT(limits_of(physical, unorm, flat, sampled, resident).maxMipLevels == 15);
    EXPECT(limits_of(physical, unorm, VK_IMAGE_TYPE_1D, sampled, resident).maxMipLevels == 0);
    EXPECT(limits_of(physical, unorm, VK_IMAGE_TYPE_3D, sampled, 0).maxExtent.depth == 2048);
    EXPECT(limits_of(physical, VK_FORMAT_G8_B8R8_2PLANE_420_UNORM, VK_IMAGE_TYPE_3D, sampled, 0).maxMipLevels == 0);
    EXPECT(limits_of(physical, unorm, flat, storage | VK_IMAGE_USAGE_TRANSFER_SRC_BIT, 0).sampleCounts == 127);
    EXPECT(limits_of(physical, unorm, flat, storage | sampled, 0).sampleCounts == 15);
    EXPECT(limits_of(physical, unorm, flat, sampled, VK_IMAGE_CREATE_CUBE_COMPATIBLE_BIT).sampleCounts == 1);
}

static void ask_with_chains(VkPhysicalDevice physical) {
    VkImageStencilUsageCreateInfo stencil = {TYPE(IMAGE_STENCIL_USAGE_CREATE_INFO),
                                             .stencilUsage = VK_IMAGE_USAGE_SAMPLED_BIT};
    VkPhysicalDeviceExternalImageFormatInfo external = {TYPE(PHYSICAL_DEVICE_EXTERNAL_IMAGE_FORMAT_INFO), .pNext = &stencil};
    VkPhysicalDeviceImageFormatInfo2 info = {TYPE(PHYSICAL_DEVICE_IMAGE_FORMAT_INFO_2), .pNext = &external,
                                             .format = VK_FORMAT_D32_SFLOAT_S8_UINT, .type = VK_IMAGE_TYPE_2D,
                                             .usage = VK_IMAGE_USAGE_DEPTH_STENCIL_ATTACHMENT_BIT};
    VkSamplerYcbcrConversionImageFormatProperties ycbcr = {TYPE(SAMPLER_YCBCR_CONVERSION_IMAGE_FORMAT_PROPERTIES)};
    VkImageFormatProperties2 out = {TYPE(IMAGE_FORMAT_PROPERTIES_2), .pNext = &ycbcr};
    MUST(vkGetPhysicalDeviceImageFormatProperties2, physical, &info, &out);
    EXPECT(ycbcr.combinedImageSamplerDescriptorCount == 1 && out.imageFormatProperties.maxExtent.width == 16384);
    external.handleType = VK_EXTERNAL_MEMORY_HANDLE_TYPE_DMA_BUF_BIT_EXT;
    EXPECT(vkGetPhysicalDeviceImageFormatProperties2(physical, &info, &out) == VK_ERROR_FORMAT_NOT_SUPPORTED);
    external.handleType = 0;
    stencil.stencilUsage = VK_IMAGE_USAGE_STORAGE_BIT;
    EXPECT(vkGetPhysicalDeviceImageFormatProperties2(physical, &info, &out) == VK_ERROR_FORMAT_NOT_SUPPORTED);
}

static void ask_about_sparse_images(VkPhysicalDevice physical) {
    VkPhysicalDeviceSparseImageFormatInfo2 info = {TYPE(PHYSICAL_DEVICE_SPARSE_IMAGE_FORMAT_INFO_2),
                                                   .format = VK_FORMAT_R8_UNORM, .type = VK_IMAGE_TYPE_2D,
                                                   .samples = 1, .usage = VK_IMAGE_USAGE_SAMPLED_BIT};
    uint32_t first = 9, second = 9;
    vkGetPhysicalDeviceSparseImageFormatProperties(physical, info.format, info.type, 1, info.usage, 0, &first, NULL);
    vkGetPhysicalDeviceSparseImageFormatProperties2(physical, &info, &second, NULL);
    EXPECT(first == 1 && second == 1);
    VkSparseImageFormatProperties blocks;
    vkGetPhysicalDeviceSparseImageFormatProperties(physical, VK_FORMAT_BC1_RGB_UNORM_BLOCK, info.type, 1, info.usage, 0, &first, &blocks);
    EXPECT(first == 1 && blocks.imageGranularity.width == 512 && blocks.imageGranularity.height == 256);
}

static void ask_about_handles(VkPhysicalDevice physical) {
    VkPhysicalDeviceExternalBufferInfo info = {TYPE(PHYSICAL_DEVICE_EXTERNAL_BUFFER_INFO),
                                               .usage = VK_BUFFER_USAGE_TRANSFER_SRC_BIT,
                                               .handleType = VK_EXTERNAL_MEMORY_HANDLE_TYPE_HOST_ALLOCATION_BIT_EXT};
    VkExternalBufferProperties buffer = {TYPE(EXTERNAL_BUFFER_PROPERTIES)};
    vkGetPhysicalDeviceExternalBufferProperties(physical, &info, &buffer);
    EXPECT(buffer.externalMemoryProperties.externalMemoryFeatures == VK_EXTERNAL_MEMORY_FEATURE_IMPORTABLE_BIT);
    info.handleType = VK_EXTERNAL_MEMORY_HANDLE_TYPE_DMA_BUF_BIT_EXT;
    vkGetPhysicalDeviceExternalBufferProperties(physical, &info, &buffer);
    EXPECT(buffer.externalMemoryProperties.externalMemoryFeatures == 0);

    VkPhysicalDeviceExternalFenceInfo fence_info = {TYPE(PHYSICAL_DEVICE_EXTERNAL_FENCE_INFO),
                                                    .handleType = VK_EXTERNAL_FENCE_HANDLE_TYPE_SYNC_FD_BIT};
    VkExternalFenceProperties fence = {TYPE(EXTERNAL_FENCE_PROPERTIES), .externalFenceFeatures = 1};
    vkGetPhysicalDeviceExternalFenceProperties(physical, &fence_info, &fence);
    VkPhysicalDeviceExternalSemaphoreInfo semaphore_info = {TYPE(PHYSICAL_DEVICE_EXTERNAL_SEMAPHORE_INFO),
                                                            .handleType = VK_EXTERNAL_SEMAPHORE_HANDLE_TYPE_SYNC_FD_BIT};
    VkExternalSemaphoreProperties semaphore = {TYPE(EXTERNAL_SEMAPHORE_PROPERTIES), .externalSemaphoreFeatures = 1};
    vkGetPhysicalDeviceExternalSemaphoreProperties(physical, &semaphore_info, &semaphore);
    EXPECT(fence.externalFenceFeatures == 0 && semaphore.externalSemaphoreFeatures == 0);
}

static void ask_about_clocks_and_tools(const Client *client) {
    VkTimeDomainEXT domains[2];
    PFN_vkGetPhysicalDeviceCalibrateableTimeDomainsEXT list = LOOK_UP(client, vkGetPhysicalDeviceCalibrateableTimeDomainsEXT);
    EXPECT(list(client->physical, &(uint32_t){1}, domains) == VK_INCOMPLETE);
    MUST(list, client->physical, &(uint32_t){2}, domains);
    EXPECT(domains[0] == VK_TIME_DOMAIN_DEVICE_EXT && domains[1] == VK_TIME_DOMAIN_CLOCK_MONOTONIC_EXT);
    uint32_t tools = 9;
    MUST(LOOK_UP(client, vkGetPhysicalDeviceToolPropertiesEXT), client->physical, &tools, NULL);
    EXPECT(tools == 0);
}

static void ask_everything(void) {
    Client client = open_instance(0, NULL);
    ask_about_features(client.physical);
    ask_about_images(client.physical);
    ask_with_chains(client.physical);
    ask_about_sparse_images(client.physical);
    ask_about_handles(client.physical);
    ask_about_clocks_and_tools(&client);
    EXPECT(!renderer_pid());
    vkDestroyInstance(client.instance, NULL);
}

static void ask_then_fork(void) {
    ask_everything();
    pid_t child = fork();
    if (child == 0) {
        work();
        EXPECT(renderer_pid());
        exit(EXIT_SUCCESS);
    }
    int status;
    EXPECT(waitpid(child, &status, 0) == child && status == 0);
}

int main(int count, char **arguments) {
    static const Scenario scenarios[] = {SCENARIO(ask_everything), SCENARIO(ask_then_fork)};
    return run_scenario(scenarios, COUNT(scenarios), arguments[count - 1]);
}
