/* Succeeds if Vulkan can open a device that is not a CPU. "bromo run --fallback" takes any other end, a crash too, as no. */
#include <signal.h>
#include <stdbool.h>
#include <stdlib.h>
#include <unistd.h>
#include <vulkan/vulkan.h>

enum { MOST_DEVICES = 64, PATIENCE_SECONDS = 30 };

static bool works(VkPhysicalDevice physical) {
    VkPhysicalDeviceProperties properties;
    vkGetPhysicalDeviceProperties(physical, &properties);
    VkDeviceQueueCreateInfo queue = {.sType = VK_STRUCTURE_TYPE_DEVICE_QUEUE_CREATE_INFO, .queueCount = 1,
                                     .pQueuePriorities = &(float){1}};
    VkDeviceCreateInfo info = {.sType = VK_STRUCTURE_TYPE_DEVICE_CREATE_INFO, .queueCreateInfoCount = 1,
                               .pQueueCreateInfos = &queue};
    VkDevice device;
    return properties.deviceType != VK_PHYSICAL_DEVICE_TYPE_CPU &&
           vkCreateDevice(physical, &info, NULL, &device) == VK_SUCCESS;
}

static bool has_gpu(void) {
    VkInstanceCreateInfo info = {.sType = VK_STRUCTURE_TYPE_INSTANCE_CREATE_INFO};
    VkInstance instance;
    VkPhysicalDevice devices[MOST_DEVICES];
    uint32_t count = MOST_DEVICES;
    if (vkCreateInstance(&info, NULL, &instance) != VK_SUCCESS ||
        vkEnumeratePhysicalDevices(instance, &count, devices) < 0) {
        return false;
    }
    for (uint32_t i = 0; i < count; i++) {
        if (works(devices[i])) {
            return true;
        }
    }
    return false;
}

/* A broken driver ends a process in the ordinary way, which leaves no core file and no word from the shell. */
static void give_up(int number) {
    (void)number;
    _exit(EXIT_FAILURE);
}

int main(void) {
    static const int endings[] = {SIGALRM, SIGSEGV, SIGBUS, SIGILL, SIGFPE, SIGABRT};
    for (size_t i = 0; i < sizeof endings / sizeof *endings; i++) {
        signal(endings[i], give_up);
    }
    alarm(PATIENCE_SECONDS);
    _exit(has_gpu() ? EXIT_SUCCESS : EXIT_FAILURE);
}
