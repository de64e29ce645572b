/* Programs that look at what there is before they choose. */
#include "rig.h"

/* Draws on the first device that is not Bromo, or else on Bromo. */
static void prefer_another(void) {
    VkInstanceCreateInfo info = {TYPE(INSTANCE_CREATE_INFO)};
    Client client = {0};
    MUST(vkCreateInstance, &info, NULL, &client.instance);
    VkPhysicalDevice devices[8];
    uint32_t count = COUNT(devices);
    MUST(vkEnumeratePhysicalDevices, client.instance, &count, devices);
    bool listed = false;
    for (uint32_t i = 0; i < count; i++) {
        VkPhysicalDeviceProperties properties;
        vkGetPhysicalDeviceProperties(devices[i], &properties);
        bool is_bromo = strncmp(properties.deviceName, "Bromo", 5) == 0;
        listed |= is_bromo && properties.deviceType == VK_PHYSICAL_DEVICE_TYPE_CPU;
        client.physical = is_bromo && client.physical ? client.physical : devices[i];
    }
    open_device(&client, NULL, NULL);
    Rig rig = furnish(client);
    draw_and_check(&rig, 1);
    printf("Bromo %s, renderer %s\n", listed ? "listed" : "absent", renderer_pid() ? "started" : "absent");
    clear_away(&rig);
    close_client(&client);
}

static void say_if(bool shown, const char *name) {
    if (shown) {
        printf("%s ", name);
    }
}

static void say_if_listed(const VkExtensionProperties *list, uint32_t count, const char *name) {
    for (uint32_t i = 0; i < count; i++) {
        say_if(strcmp(list[i].extensionName, name) == 0, name);
    }
}

static void list_offers(void) {
    VkExtensionProperties list[512];
    uint32_t count = COUNT(list);
    MUST(vkEnumerateInstanceExtensionProperties, NULL, &count, list);
    say_if_listed(list, count, "VK_EXT_headless_surface");
    Client client = open_instance(0, NULL);
    MUST(vkEnumerateDeviceExtensionProperties, client.physical, NULL, &count, NULL);
    MUST(vkEnumerateDeviceExtensionProperties, client.physical, NULL, &count, list);
    say_if_listed(list, count, "VK_EXT_custom_border_color");
    say_if_listed(list, count, "VK_KHR_timeline_semaphore");

    VkPhysicalDeviceCustomBorderColorFeaturesEXT borders = {TYPE(PHYSICAL_DEVICE_CUSTOM_BORDER_COLOR_FEATURES_EXT)};
    VkPhysicalDeviceTimelineSemaphoreFeatures own = {TYPE(PHYSICAL_DEVICE_TIMELINE_SEMAPHORE_FEATURES), .pNext = &borders};
    VkPhysicalDeviceVulkan12Features summary = {TYPE(PHYSICAL_DEVICE_VULKAN_1_2_FEATURES), .pNext = &own};
    VkPhysicalDeviceFeatures2 features = {TYPE(PHYSICAL_DEVICE_FEATURES_2), .pNext = &summary};
    vkGetPhysicalDeviceFeatures2(client.physical, &features);
    EXPECT(own.timelineSemaphore == summary.timelineSemaphore);
    say_if(features.features.shaderInt64, "shaderInt64");
    say_if(own.timelineSemaphore, "timelineSemaphore");
    say_if(borders.customBorderColors, "customBorderColors");
    EXPECT(!renderer_pid());
}

static void enable_offers(void) {
    Client client = open_instance(0, NULL);
    open_device(&client, "VK_EXT_custom_border_color",
                &(VkPhysicalDeviceFeatures2){TYPE(PHYSICAL_DEVICE_FEATURES_2), .features.shaderInt64 = VK_TRUE});
    fill_and_check(&client);
}

int main(int count, char **arguments) {
    static const Scenario scenarios[] = {SCENARIO(prefer_another), SCENARIO(list_offers), SCENARIO(enable_offers)};
    return run_scenario(scenarios, COUNT(scenarios), arguments[count - 1]);
}
