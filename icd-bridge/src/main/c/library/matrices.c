/* Lists the products of cooperative matrices that shaders may use. MatrixProduct computes them. */
#include "library.h"

enum { SIDE = 8 };

static const struct {
    uint32_t factors;
    uint32_t sums;
    bool saturates;
} products[] = {
    {VK_COMPONENT_TYPE_FLOAT16_KHR, VK_COMPONENT_TYPE_FLOAT32_KHR, false},
    {VK_COMPONENT_TYPE_FLOAT16_KHR, VK_COMPONENT_TYPE_FLOAT16_KHR, false},
    {VK_COMPONENT_TYPE_FLOAT32_KHR, VK_COMPONENT_TYPE_FLOAT32_KHR, false},
    {VK_COMPONENT_TYPE_SINT8_KHR, VK_COMPONENT_TYPE_SINT32_KHR, false},
    {VK_COMPONENT_TYPE_SINT8_KHR, VK_COMPONENT_TYPE_SINT32_KHR, true},
    {VK_COMPONENT_TYPE_UINT8_KHR, VK_COMPONENT_TYPE_UINT32_KHR, false},
    {VK_COMPONENT_TYPE_UINT8_KHR, VK_COMPONENT_TYPE_UINT32_KHR, true},
};

VkResult bromo_vkGetPhysicalDeviceCooperativeMatrixPropertiesKHR(VkPhysicalDevice device, uint32_t *count,
                                                                 VkCooperativeMatrixPropertiesKHR *out) {
    (void)device;
    VkResult result = fit(COUNT(products), count, out);
    for (uint32_t i = 0; out && i < *count; i++) {
        out[i].MSize = out[i].NSize = out[i].KSize = SIDE;
        out[i].AType = out[i].BType = products[i].factors;
        out[i].CType = out[i].ResultType = products[i].sums;
        out[i].saturatingAccumulation = products[i].saturates;
        out[i].scope = VK_SCOPE_SUBGROUP_KHR;
    }
    return result;
}
