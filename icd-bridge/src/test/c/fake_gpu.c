/* A driver that is lavapipe, but calls itself a GPU. With $GPU_FAULT, opening its device fails or crashes. */
#include <dlfcn.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <vulkan/vulkan.h>

static PFN_vkGetPhysicalDeviceProperties real_properties;

static void *real(const char *name) {
    return dlsym(dlopen("libvulkan_lvp.so", RTLD_LAZY), name);
}

static void properties(VkPhysicalDevice physical, VkPhysicalDeviceProperties *out) {
    real_properties(physical, out);
    out->deviceType = VK_PHYSICAL_DEVICE_TYPE_DISCRETE_GPU;
}

static VkResult fail(void) {
    if (strcmp(getenv("GPU_FAULT"), "crash") == 0) {
        raise(SIGSEGV);
    }
    return VK_ERROR_INITIALIZATION_FAILED;
}

VkResult vk_icdNegotiateLoaderICDInterfaceVersion(uint32_t *version) {
    return ((VkResult(*)(uint32_t *))real(__func__))(version);
}

PFN_vkVoidFunction vk_icdGetInstanceProcAddr(VkInstance instance, const char *name) {
    PFN_vkVoidFunction function = ((PFN_vkGetInstanceProcAddr)real(__func__))(instance, name);
    if (strcmp(name, "vkGetPhysicalDeviceProperties") == 0) {
        real_properties = (PFN_vkGetPhysicalDeviceProperties)function;
        return (PFN_vkVoidFunction)properties;
    }
    return getenv("GPU_FAULT") && strcmp(name, "vkCreateDevice") == 0 ? (PFN_vkVoidFunction)fail : function;
}
