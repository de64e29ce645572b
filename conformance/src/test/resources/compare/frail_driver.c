/* lavapipe, except that vkCmdDispatch crashes. */
#include <dlfcn.h>
#include <string.h>
#include <vulkan/vulkan.h>

static PFN_vkGetDeviceProcAddr real_device_lookup;

static void *real(const char *name) {
    return dlsym(dlopen("libvulkan_lvp.so", RTLD_LAZY), name);
}

static void dispatch(void) {
    *(volatile int *)8 = 0;
}

static PFN_vkVoidFunction device_lookup(VkDevice device, const char *name) {
    return strcmp(name, "vkCmdDispatch") == 0 ? dispatch : real_device_lookup(device, name);
}

VkResult vk_icdNegotiateLoaderICDInterfaceVersion(uint32_t *version) {
    *version = *version < 5 ? *version : 5;
    return ((VkResult(*)(uint32_t *))real(__func__))(version);
}

PFN_vkVoidFunction vk_icdGetInstanceProcAddr(VkInstance instance, const char *name) {
    PFN_vkVoidFunction found = ((PFN_vkGetInstanceProcAddr)real(__func__))(instance, name);
    if (found && strcmp(name, "vkGetDeviceProcAddr") == 0) {
        real_device_lookup = (PFN_vkGetDeviceProcAddr)found;
        return (PFN_vkVoidFunction)device_lookup;
    }
    return found;
}
