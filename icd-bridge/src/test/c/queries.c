/* What the shared library answers by itself. Khronos' headers check the generated layouts from the other side. */
#include <dlfcn.h>

#include "figures.h"

static void look_without_choosing(void) {
    Client client = open_instance(0, NULL);
    VkPhysicalDeviceSubgroupProperties subgroups = {TYPE(PHYSICAL_DEVICE_SUBGROUP_PROPERTIES)};
    struct {
        VkBaseOutStructure header;
        uint64_t payload;
    } unknown = {{(VkStructureType)1999999000, (VkBaseOutStructure *)&subgroups}, 42};
    VkPhysicalDeviceProperties2 properties = {TYPE(PHYSICAL_DEVICE_PROPERTIES_2), .pNext = &unknown};
    vkGetPhysicalDeviceProperties2(client.physical, &properties);
    EXPECT(unknown.payload == 42);
    EXPECT(properties.properties.deviceType == VK_PHYSICAL_DEVICE_TYPE_CPU);
    EXPECT(strncmp(properties.properties.deviceName, "Bromo", 5) == 0);
    EXPECT(properties.properties.limits.maxImageDimension2D >= 4096);

    VkPhysicalDeviceFeatures features;
    vkGetPhysicalDeviceFeatures(client.physical, &features);
    EXPECT(features.robustBufferAccess == VK_TRUE);
    VkPhysicalDeviceMemoryProperties memory;
    vkGetPhysicalDeviceMemoryProperties(client.physical, &memory);
    EXPECT(memory.memoryTypes[0].propertyFlags & VK_MEMORY_PROPERTY_HOST_VISIBLE_BIT);
    VkQueueFamilyProperties2 family = {TYPE(QUEUE_FAMILY_PROPERTIES_2)};
    vkGetPhysicalDeviceQueueFamilyProperties2(client.physical, &(uint32_t){1}, &family);
    EXPECT(family.queueFamilyProperties.queueFlags & VK_QUEUE_GRAPHICS_BIT);
    VkPhysicalDeviceGroupProperties group = {TYPE(PHYSICAL_DEVICE_GROUP_PROPERTIES)};
    MUST(vkEnumeratePhysicalDeviceGroups, client.instance, &(uint32_t){1}, &group);
    EXPECT(group.physicalDeviceCount == 1 && group.physicalDevices[0] == client.physical);
    VkExtensionProperties first;
    EXPECT(vkEnumerateDeviceExtensionProperties(client.physical, NULL, &(uint32_t){1}, &first) == VK_INCOMPLETE);

    EXPECT(!renderer_pid());
    EXPECT(!dlopen("libxcb.so.1", RTLD_LAZY | RTLD_NOLOAD));
    vkDestroyInstance(client.instance, NULL);
    printf("subgroups of %u\n", subgroups.subgroupSize);
}

/* The installed headers may be older than Vulkan 1.4, so the structures are laid out here as its specification does. */
static void check_newer_properties(VkPhysicalDevice physical) {
    struct {
        VkBaseOutStructure header;
        uint32_t count;
        void *layers;
    } layered = {{(VkStructureType)1000562002, NULL}, 1, &layered};
    VkImageLayout layouts[2] = {VK_IMAGE_LAYOUT_UNDEFINED, VK_IMAGE_LAYOUT_UNDEFINED};
    struct {
        VkBaseOutStructure header;
        uint32_t line_bits, divisor, first_instance, push_descriptors, others[15], source_count;
        VkImageLayout *sources;
        uint32_t target_count;
        VkImageLayout *targets;
        uint8_t uuid[VK_UUID_SIZE];
        VkBool32 identical_memory;
    } four = {{(VkStructureType)56, &layered.header}, .source_count = 1, .sources = layouts};
    VkPhysicalDeviceProperties2 all = {TYPE(PHYSICAL_DEVICE_PROPERTIES_2), .pNext = &four};
    vkGetPhysicalDeviceProperties2(physical, &all);
    EXPECT(VK_API_VERSION_MINOR(all.properties.apiVersion) == 4);
    EXPECT(four.line_bits == 8 && four.push_descriptors == 32 && four.identical_memory);
    EXPECT(four.source_count == 1 && four.sources == layouts && four.target_count > 1 && !four.targets);
    EXPECT(layouts[0] == VK_IMAGE_LAYOUT_GENERAL && layouts[1] == VK_IMAGE_LAYOUT_UNDEFINED);
    EXPECT(layered.count == 0 && layered.layers == &layered);
}

static void compare_summaries(void) {
    Client client = open_instance(0, NULL);
    check_newer_properties(client.physical);
    VkPhysicalDeviceSubgroupProperties subgroups = {TYPE(PHYSICAL_DEVICE_SUBGROUP_PROPERTIES)};
    VkPhysicalDeviceDriverProperties driver = {TYPE(PHYSICAL_DEVICE_DRIVER_PROPERTIES), .pNext = &subgroups};
    VkPhysicalDeviceVulkan11Properties one = {TYPE(PHYSICAL_DEVICE_VULKAN_1_1_PROPERTIES), .pNext = &driver};
    VkPhysicalDeviceVulkan12Properties two = {TYPE(PHYSICAL_DEVICE_VULKAN_1_2_PROPERTIES), .pNext = &one};
    VkPhysicalDeviceProperties2 properties = {TYPE(PHYSICAL_DEVICE_PROPERTIES_2), .pNext = &two};
    vkGetPhysicalDeviceProperties2(client.physical, &properties);
    EXPECT(one.subgroupSize == subgroups.subgroupSize && one.subgroupSupportedStages == subgroups.supportedStages);
    EXPECT(strcmp(two.driverName, "Bromo") == 0);
    VkConformanceVersion version = driver.conformanceVersion;
    EXPECT(memcmp(&two.conformanceVersion, &version, sizeof version) == 0);
    VkPhysicalDeviceVulkan13Features three = {TYPE(PHYSICAL_DEVICE_VULKAN_1_3_FEATURES)};
    VkPhysicalDeviceFeatures2 features = {TYPE(PHYSICAL_DEVICE_FEATURES_2), .pNext = &three};
    vkGetPhysicalDeviceFeatures2(client.physical, &features);
    EXPECT(three.dynamicRendering && !three.textureCompressionASTC_HDR);
    EXPECT(!renderer_pid());
    printf("%d.%d.%d.%d\n", version.major, version.minor, version.subminor, version.patch);
}

static VkDeviceSize heap_usage(const Client *client) {
    VkPhysicalDeviceMemoryBudgetPropertiesEXT budget = {TYPE(PHYSICAL_DEVICE_MEMORY_BUDGET_PROPERTIES_EXT)};
    VkPhysicalDeviceMemoryProperties2 all = {TYPE(PHYSICAL_DEVICE_MEMORY_PROPERTIES_2), .pNext = &budget};
    vkGetPhysicalDeviceMemoryProperties2(client->physical, &all);
    EXPECT(budget.heapBudget[0] > 0 && budget.heapBudget[0] <= all.memoryProperties.memoryHeaps[0].size);
    return budget.heapUsage[0];
}

static void watch_the_budget(void) {
    Client client = open_instance(0, NULL);
    EXPECT(heap_usage(&client) == 0);
    EXPECT(!renderer_pid());
    open_device(&client, NULL, NULL);
    Buffer buffer = make_buffer(&client, 4096, VK_BUFFER_USAGE_TRANSFER_DST_BIT);
    EXPECT(heap_usage(&client) == 4096);
    free_buffer(&client, buffer);
    EXPECT(heap_usage(&client) == 0);
}

static long kibibytes_in_huge_pages(void) {
    return figure_of(renderer_pid(), "smaps_rollup", "ShmemPmdMapped: %ld");
}

static void keep_one_of_two_buffers(void) {
    enum { BYTES = 7 << 20 };
    Client client = open_client();
    Buffer brief = make_buffer(&client, BYTES, VK_BUFFER_USAGE_TRANSFER_DST_BIT);
    Buffer lasting = make_buffer(&client, BYTES, VK_BUFFER_USAGE_TRANSFER_DST_BIT);
    free_buffer(&client, brief);
    char *bytes = memset(lasting.data, 7, BYTES);
    for (int tenths = 0; kibibytes_in_huge_pages() < 4 << 10; tenths++) {
        EXPECT(tenths < 300);
        usleep(100000);
    }
    EXPECT(bytes[0] == 7 && memcmp(bytes, bytes + 1, BYTES - 1) == 0);
    free_buffer(&client, lasting);
}

static void ask_for_sparse_multisampling(void) {
    Client client = open_instance(0, NULL);
    open_device(&client, NULL, &(VkPhysicalDeviceFeatures2){TYPE(PHYSICAL_DEVICE_FEATURES_2), .features.sparseResidency16Samples = 1});
}

static void ask_for_protected_memory(void) {
    Client client = open_instance(0, NULL);
    VkPhysicalDeviceProtectedMemoryFeatures wanted = {TYPE(PHYSICAL_DEVICE_PROTECTED_MEMORY_FEATURES), .protectedMemory = 1};
    open_device(&client, NULL, &(VkPhysicalDeviceFeatures2){TYPE(PHYSICAL_DEVICE_FEATURES_2), .pNext = &wanted});
}

static void look_up_commands(void) {
    Client client = open_instance(0, NULL);
    open_device(&client, "VK_KHR_maintenance1", NULL);
    EXPECT(vkGetDeviceProcAddr(client.device, "vkTrimCommandPool"));
    EXPECT(vkGetDeviceProcAddr(client.device, "vkTrimCommandPoolKHR"));
    EXPECT(vkGetDeviceProcAddr(client.device, "vkBindBufferMemory2"));
    EXPECT(!vkGetDeviceProcAddr(client.device, "vkBindBufferMemory2KHR"));
    EXPECT(!vkGetDeviceProcAddr(client.device, "vkGetPhysicalDeviceFeatures"));
    EXPECT(!vkGetDeviceProcAddr(client.device, "vkCmdTraceRaysKHR"));
    /* The client asks for Vulkan 1.1. */
    EXPECT(vkGetDeviceProcAddr(client.device, "vkQueueSubmit2"));
    Client strict = client;
    open_device(&strict, "VK_KHR_maintenance5", NULL);
    EXPECT(vkGetDeviceProcAddr(strict.device, "vkTrimCommandPool"));
    EXPECT(!vkGetDeviceProcAddr(strict.device, "vkQueueSubmit2"));
    vkDestroyDevice(strict.device, NULL);
    close_client(&client);
}

static void try_a_device_then_work(void) {
    Client client = open_instance(0, NULL);
    VkDeviceQueueCreateInfo queue = {TYPE(DEVICE_QUEUE_CREATE_INFO), .queueCount = 1, .pQueuePriorities = &(float){1}};
    VkDeviceCreateInfo info = {TYPE(DEVICE_CREATE_INFO), .queueCreateInfoCount = 1, .pQueueCreateInfos = &queue};
    EXPECT(vkCreateDevice(client.physical, &info, NULL, &client.device) == VK_ERROR_INITIALIZATION_FAILED);
    work();
}

static void use_stale_handle(void) {
    Client client = open_client();
    VkFence fence;
    MUST(vkCreateFence, client.device, &(VkFenceCreateInfo){TYPE(FENCE_CREATE_INFO)}, NULL, &fence);
    vkDestroyFence(client.device, fence, NULL);
    EXPECT(vkGetFenceStatus(client.device, fence) == VK_ERROR_UNKNOWN);
    fill_and_check(&client);
}

static void reset_stale_handle(void) {
    Client client = open_client();
    VkFence fences[2];
    for (size_t i = 0; i < COUNT(fences); i++) {
        VkFenceCreateInfo info = {TYPE(FENCE_CREATE_INFO), .flags = VK_FENCE_CREATE_SIGNALED_BIT};
        MUST(vkCreateFence, client.device, &info, NULL, &fences[i]);
    }
    vkDestroyFence(client.device, fences[0], NULL);
    vkResetFences(client.device, COUNT(fences), fences);
    EXPECT(vkGetFenceStatus(client.device, fences[1]) == VK_NOT_READY);
    fill_and_check(&client);
}

/* Without the loader, as VK_LUNARG_direct_driver_loading does. */
static void negotiate(void) {
    void *library = dlopen(getenv("DRIVER_LIBRARY"), RTLD_NOW);
    EXPECT(library);
    PFN_vkGetInstanceProcAddr look_up = (PFN_vkGetInstanceProcAddr)dlsym(library, "vk_icdGetInstanceProcAddr");
    VkResult (*agree)(uint32_t *) = (VkResult(*)(uint32_t *))look_up(NULL, "vk_icdNegotiateLoaderICDInterfaceVersion");
    uint32_t version = 99;
    EXPECT(agree(&version) == VK_SUCCESS && version == 7);
    version = 5;
    EXPECT(agree(&version) == VK_SUCCESS && version == 5);
    EXPECT(look_up(NULL, "vk_icdGetPhysicalDeviceProcAddr"));
    EXPECT(look_up(NULL, "vkCreateInstance"));
    EXPECT(!look_up(NULL, "vkCreateDevice"));
}

int main(int count, char **arguments) {
    static const Scenario scenarios[] = {
        SCENARIO(work),
        SCENARIO(look_without_choosing),
        SCENARIO(compare_summaries),
        SCENARIO(watch_the_budget),
        SCENARIO(keep_one_of_two_buffers),
        SCENARIO(ask_for_sparse_multisampling),
        SCENARIO(ask_for_protected_memory),
        SCENARIO(look_up_commands),
        SCENARIO(try_a_device_then_work),
        SCENARIO(use_stale_handle),
        SCENARIO(reset_stale_handle),
        SCENARIO(negotiate),
    };
    return run_scenario(scenarios, COUNT(scenarios), arguments[count - 1]);
}
