/* Swapchains on each kind of surface. What is presented is read back from the X server. */
#define VK_USE_PLATFORM_XCB_KHR
#define VK_USE_PLATFORM_XLIB_KHR

#include <X11/Xlib-xcb.h>
#include <dlfcn.h>
#include <pthread.h>
#include <time.h>
#include <vulkan/vk_icd.h>

#include "host.h"

enum { IMAGES = 3 };

typedef struct {
    VkSwapchainKHR handle;
    VkExtent2D extent;
    VkImage images[IMAGES];
} Swapchain;

static Client client;
static VkSurfaceKHR surface;
static xcb_connection_t *connection;
static xcb_window_t window;

static void open_platform(const char *platform) {
    client = open_instance(2, (const char *[]){"VK_KHR_surface", platform});
}

static VkSurfaceCapabilitiesKHR capabilities(void) {
    VkSurfaceCapabilitiesKHR result;
    MUST(vkGetPhysicalDeviceSurfaceCapabilitiesKHR, client.physical, surface, &result);
    return result;
}

static void choose_device(void) {
    VkBool32 supported;
    MUST(vkGetPhysicalDeviceSurfaceSupportKHR, client.physical, 0, surface, &supported);
    EXPECT(supported && capabilities().minImageCount <= IMAGES);
    EXPECT(!renderer_pid());
    open_device(&client, "VK_KHR_swapchain", NULL);
}

static VkSwapchainCreateInfoKHR swapchain_info(VkExtent2D extent, VkSwapchainKHR old) {
    return (VkSwapchainCreateInfoKHR){
        TYPE(SWAPCHAIN_CREATE_INFO_KHR),
        .surface = surface,
        .minImageCount = IMAGES,
        .imageFormat = VK_FORMAT_B8G8R8A8_UNORM,
        .imageExtent = extent,
        .imageArrayLayers = 1,
        .imageUsage = VK_IMAGE_USAGE_TRANSFER_DST_BIT,
        .preTransform = VK_SURFACE_TRANSFORM_IDENTITY_BIT_KHR,
        .compositeAlpha = VK_COMPOSITE_ALPHA_OPAQUE_BIT_KHR,
        .presentMode = VK_PRESENT_MODE_FIFO_KHR,
        .oldSwapchain = old,
    };
}

static Swapchain create_swapchain(VkSwapchainCreateInfoKHR info) {
    Swapchain swapchain = {.extent = info.imageExtent};
    MUST(vkCreateSwapchainKHR, client.device, &info, NULL, &swapchain.handle);
    vkDestroySwapchainKHR(client.device, info.oldSwapchain, NULL);
    uint32_t count;
    MUST(vkGetSwapchainImagesKHR, client.device, swapchain.handle, &count, NULL);
    EXPECT(count == IMAGES);
    MUST(vkGetSwapchainImagesKHR, client.device, swapchain.handle, &count, swapchain.images);
    return swapchain;
}

static Swapchain make_swapchain(VkExtent2D extent, VkSwapchainKHR old) {
    return create_swapchain(swapchain_info(extent, old));
}

static uint32_t pattern(uint32_t index, uint32_t frame) {
    return (index * 2654435761u + frame) & 0xFFFFFF;
}

/* Returns what acquiring and presenting both gave. */
static VkResult show_frame(const Swapchain *swapchain, uint32_t frame) {
    VkSemaphore semaphores[2];
    for (size_t i = 0; i < COUNT(semaphores); i++) {
        MUST(vkCreateSemaphore, client.device, &(VkSemaphoreCreateInfo){TYPE(SEMAPHORE_CREATE_INFO)}, NULL, &semaphores[i]);
    }
    uint32_t pixels = swapchain->extent.width * swapchain->extent.height;
    Buffer picture = make_buffer(&client, pixels * 4, VK_BUFFER_USAGE_TRANSFER_SRC_BIT);
    for (uint32_t i = 0; i < pixels; i++) {
        ((uint32_t *)picture.data)[i] = pattern(i, frame);
    }
    uint32_t index;
    VkResult acquired = vkAcquireNextImageKHR(client.device, swapchain->handle, UINT64_MAX, semaphores[0], NULL, &index);
    EXPECT(acquired >= VK_SUCCESS);
    VkCommandBuffer commands = begin_commands(&client);
    VkImage image = swapchain->images[index];
    VkBufferImageCopy whole = {.imageSubresource = {VK_IMAGE_ASPECT_COLOR_BIT, 0, 0, 1},
                               .imageExtent = {swapchain->extent.width, swapchain->extent.height, 1}};
    change_layout(commands, image, VK_IMAGE_LAYOUT_UNDEFINED, VK_IMAGE_LAYOUT_GENERAL);
    vkCmdCopyBufferToImage(commands, picture.handle, image, VK_IMAGE_LAYOUT_GENERAL, 1, &whole);
    change_layout(commands, image, VK_IMAGE_LAYOUT_GENERAL, VK_IMAGE_LAYOUT_PRESENT_SRC_KHR);
    run_commands(&client, semaphores[0], semaphores[1]);
    VkResult own_result = VK_ERROR_UNKNOWN;
    VkPresentInfoKHR present = {TYPE(PRESENT_INFO_KHR), NULL, 1, &semaphores[1], 1, &swapchain->handle, &index, &own_result};
    EXPECT(vkQueuePresentKHR(client.queue, &present) == acquired && own_result == acquired);
    MUST(vkQueueWaitIdle, client.queue);
    free_buffer(&client, picture);
    for (size_t i = 0; i < COUNT(semaphores); i++) {
        vkDestroySemaphore(client.device, semaphores[i], NULL);
    }
    return acquired;
}

static void finish(const Swapchain *swapchain) {
    vkDestroySwapchainKHR(client.device, swapchain->handle, NULL);
    vkDestroySurfaceKHR(client.instance, surface, NULL);
    close_client(&client);
}

static xcb_visualid_t open_window(void) {
    const xcb_screen_t *screen = xcb_setup_roots_iterator(xcb_get_setup(connection)).data;
    window = xcb_generate_id(connection);
    xcb_create_window(connection, XCB_COPY_FROM_PARENT, window, screen->root, 0, 0, 101, 67, 0,
                      XCB_WINDOW_CLASS_INPUT_OUTPUT, screen->root_visual, 0, NULL);
    xcb_map_window(connection, window);
    return screen->root_visual;
}

static void expect_frames_in_window(const Swapchain *swapchain) {
    VkExtent2D size = swapchain->extent;
    for (uint32_t frame = 0; frame <= IMAGES; frame++) {
        EXPECT(show_frame(swapchain, frame) == VK_SUCCESS);
        xcb_get_image_cookie_t request =
            xcb_get_image(connection, XCB_IMAGE_FORMAT_Z_PIXMAP, window, 0, 0, size.width, size.height, 0xFFFFFF);
        xcb_get_image_reply_t *shown = xcb_get_image_reply(connection, request, NULL);
        EXPECT(shown);
        const uint32_t *pixels = (const uint32_t *)xcb_get_image_data(shown);
        for (uint32_t i = 0; i < size.width * size.height; i++) {
            EXPECT(pixels[i] == pattern(i, frame));
        }
        free(shown);
    }
}

static void show_resize_and_close(void) {
    choose_device();
    Swapchain swapchain = make_swapchain(capabilities().currentExtent, VK_NULL_HANDLE);
    EXPECT(swapchain.extent.width == 101 && swapchain.extent.height == 67);
    expect_frames_in_window(&swapchain);

    xcb_configure_window(connection, window, XCB_CONFIG_WINDOW_WIDTH | XCB_CONFIG_WINDOW_HEIGHT, (uint32_t[]){512, 450});
    EXPECT(show_frame(&swapchain, 0) == VK_SUBOPTIMAL_KHR);
    swapchain = make_swapchain(capabilities().currentExtent, swapchain.handle);
    EXPECT(swapchain.extent.width == 512 && swapchain.extent.height == 450);
    expect_frames_in_window(&swapchain);

    xcb_destroy_window(connection, window);
    EXPECT(vkAcquireNextImageKHR(client.device, swapchain.handle, 0, NULL, client.fence, &(uint32_t){0}) ==
           VK_ERROR_SURFACE_LOST_KHR);
    finish(&swapchain);
}

static void open_xcb(void) {
    connection = xcb_connect(NULL, NULL);
    EXPECT(!xcb_connection_has_error(connection));
    open_platform("VK_KHR_xcb_surface");
    EXPECT(vkGetPhysicalDeviceXcbPresentationSupportKHR(client.physical, 0, connection, open_window()));
    VkXcbSurfaceCreateInfoKHR info = {TYPE(XCB_SURFACE_CREATE_INFO_KHR), .connection = connection, .window = window};
    MUST(vkCreateXcbSurfaceKHR, client.instance, &info, NULL, &surface);
}

static void xcb(void) {
    open_xcb();
    show_resize_and_close();
    EXPECT(!xcb_poll_for_event(connection));
}

static void xlib(void) {
    XInitThreads();
    Display *display = XOpenDisplay(NULL);
    EXPECT(display);
    connection = XGetXCBConnection(display);
    open_platform("VK_KHR_xlib_surface");
    EXPECT(vkGetPhysicalDeviceXlibPresentationSupportKHR(client.physical, 0, display, open_window()));
    VkXlibSurfaceCreateInfoKHR info = {TYPE(XLIB_SURFACE_CREATE_INFO_KHR), .dpy = display, .window = window};
    MUST(vkCreateXlibSurfaceKHR, client.instance, &info, NULL, &surface);
    show_resize_and_close();
    /* Xlib exits here if an error was left in its queue. */
    XCloseDisplay(display);
}

static Swapchain open_headless(void) {
    open_platform("VK_EXT_headless_surface");
    VkHeadlessSurfaceCreateInfoEXT info = {TYPE(HEADLESS_SURFACE_CREATE_INFO_EXT)};
    MUST(vkCreateHeadlessSurfaceEXT, client.instance, &info, NULL, &surface);
    choose_device();
    EXPECT(capabilities().currentExtent.width == UINT32_MAX);
    return make_swapchain((VkExtent2D){64, 48}, VK_NULL_HANDLE);
}

static void headless(void) {
    Swapchain swapchain = open_headless();
    for (uint32_t frame = 0; frame < 2 * IMAGES; frame++) {
        EXPECT(show_frame(&swapchain, frame) == VK_SUCCESS);
    }
    VkAcquireNextImageInfoKHR next = {TYPE(ACQUIRE_NEXT_IMAGE_INFO_KHR), .swapchain = swapchain.handle,
                                      .fence = client.fence, .deviceMask = 1};
    bool held[IMAGES] = {0};
    uint32_t index;
    for (int i = 0; i < IMAGES; i++) {
        MUST(vkAcquireNextImage2KHR, client.device, &next, &index);
        wait_for_fence(&client);
        EXPECT(index < IMAGES && !held[index]);
        held[index] = true;
    }
    EXPECT(vkAcquireNextImage2KHR(client.device, &next, &index) == VK_NOT_READY);
    next.timeout = 1000;
    EXPECT(vkAcquireNextImage2KHR(client.device, &next, &index) == VK_TIMEOUT);
    EXPECT(vkGetSwapchainImagesKHR(client.device, swapchain.handle, &(uint32_t){1}, swapchain.images) == VK_INCOMPLETE);
    finish(&swapchain);
}

static void present_fences_and_released_images(void) {
    client = open_instance(4, (const char *[]){"VK_KHR_surface", "VK_EXT_headless_surface", "VK_KHR_get_surface_capabilities2",
                                               "VK_EXT_surface_maintenance1"});
    MUST(vkCreateHeadlessSurfaceEXT, client.instance, &(VkHeadlessSurfaceCreateInfoEXT){TYPE(HEADLESS_SURFACE_CREATE_INFO_EXT)}, NULL, &surface);
    VkSurfacePresentModeEXT asked = {TYPE(SURFACE_PRESENT_MODE_EXT), NULL, VK_PRESENT_MODE_IMMEDIATE_KHR};
    VkPresentModeKHR first;
    VkSurfacePresentModeCompatibilityEXT alike = {TYPE(SURFACE_PRESENT_MODE_COMPATIBILITY_EXT), NULL, 1, &first};
    MUST(vkGetPhysicalDeviceSurfaceCapabilities2KHR, client.physical,
         &(VkPhysicalDeviceSurfaceInfo2KHR){TYPE(PHYSICAL_DEVICE_SURFACE_INFO_2_KHR), &asked, surface},
         &(VkSurfaceCapabilities2KHR){TYPE(SURFACE_CAPABILITIES_2_KHR), .pNext = &alike});
    EXPECT(alike.presentModeCount == 1 && first == asked.presentMode);
    open_device_with(&client, 2, (const char *[]){"VK_KHR_swapchain", "VK_EXT_swapchain_maintenance1"}, NULL);
    Swapchain swapchain = make_swapchain((VkExtent2D){64, 48}, VK_NULL_HANDLE);
    uint32_t indices[IMAGES];
    for (int i = 0; i < IMAGES; i++) {
        MUST(vkAcquireNextImageKHR, client.device, swapchain.handle, 0, NULL, client.fence, &indices[i]);
        wait_for_fence(&client);
    }
    VkReleaseSwapchainImagesInfoEXT unused = {TYPE(RELEASE_SWAPCHAIN_IMAGES_INFO_EXT), NULL, swapchain.handle, 1, &indices[1]};
    MUST(((PFN_vkReleaseSwapchainImagesEXT)vkGetDeviceProcAddr(client.device, "vkReleaseSwapchainImagesEXT")), client.device, &unused);
    uint32_t again;
    MUST(vkAcquireNextImageKHR, client.device, swapchain.handle, 0, NULL, client.fence, &again);
    wait_for_fence(&client);
    EXPECT(again == indices[1]);
    VkSwapchainPresentFenceInfoEXT fence = {TYPE(SWAPCHAIN_PRESENT_FENCE_INFO_EXT), NULL, 1, &client.fence};
    MUST(vkQueuePresentKHR, client.queue, &(VkPresentInfoKHR){TYPE(PRESENT_INFO_KHR), &fence, 0, NULL, 1, &swapchain.handle, &indices[2], NULL});
    wait_for_fence(&client);
    MUST(vkAcquireNextImageKHR, client.device, swapchain.handle, 0, NULL, client.fence, &again);
    EXPECT(again == indices[2]);
}

static int64_t nanoseconds(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return now.tv_sec * INT64_C(1000000000) + now.tv_nsec;
}

static void *present_later(void *swapchain) {
    usleep(50000);
    VkPresentInfoKHR present = {TYPE(PRESENT_INFO_KHR), NULL, 0, NULL, 1, swapchain, &(uint32_t){1}, NULL};
    MUST(vkQueuePresentKHR, client.queue, &present);
    return NULL;
}

static void acquire_with_every_image_held(void) {
    enum { TIMEOUT = 100000000 };
    VkSwapchainKHR swapchain = open_headless().handle;
    uint32_t index;
    for (int i = 0; i < IMAGES; i++) {
        MUST(vkAcquireNextImageKHR, client.device, swapchain, 0, NULL, client.fence, &index);
        wait_for_fence(&client);
    }
    int64_t start = nanoseconds();
    EXPECT(vkAcquireNextImageKHR(client.device, swapchain, TIMEOUT, NULL, client.fence, &index) == VK_TIMEOUT);
    EXPECT(nanoseconds() - start >= TIMEOUT);
    pthread_t presenter;
    EXPECT(pthread_create(&presenter, NULL, present_later, &swapchain) == 0);
    MUST(vkAcquireNextImageKHR, client.device, swapchain, UINT64_MAX, NULL, client.fence, &index);
    EXPECT(index == 1);
    pthread_join(presenter, NULL);
}

/* Device groups let a program make its own images on a swapchain's memory. */
static void aliased_images(void) {
    open_xcb();
    choose_device();
    VkDeviceGroupPresentCapabilitiesKHR group = {TYPE(DEVICE_GROUP_PRESENT_CAPABILITIES_KHR)};
    MUST(vkGetDeviceGroupPresentCapabilitiesKHR, client.device, &group);
    EXPECT(group.presentMask[0] == 1 && group.modes == VK_DEVICE_GROUP_PRESENT_MODE_LOCAL_BIT_KHR);
    Swapchain swapchain = make_swapchain(capabilities().currentExtent, VK_NULL_HANDLE);
    VkImageCreateInfo alias = {
        TYPE(IMAGE_CREATE_INFO),
        .pNext = &(VkImageSwapchainCreateInfoKHR){TYPE(IMAGE_SWAPCHAIN_CREATE_INFO_KHR), .swapchain = swapchain.handle},
        .imageType = VK_IMAGE_TYPE_2D,
        .format = VK_FORMAT_B8G8R8A8_UNORM,
        .extent = {swapchain.extent.width, swapchain.extent.height, 1},
        .mipLevels = 1,
        .arrayLayers = 1,
        .samples = VK_SAMPLE_COUNT_1_BIT,
        .usage = VK_IMAGE_USAGE_TRANSFER_DST_BIT,
    };
    for (uint32_t i = 0; i < IMAGES; i++) {
        MUST(vkCreateImage, client.device, &alias, NULL, &swapchain.images[i]);
        VkBindImageMemorySwapchainInfoKHR memory = {TYPE(BIND_IMAGE_MEMORY_SWAPCHAIN_INFO_KHR), NULL, swapchain.handle, i};
        VkBindImageMemoryInfo bind = {TYPE(BIND_IMAGE_MEMORY_INFO), .pNext = &memory, .image = swapchain.images[i]};
        MUST(vkBindImageMemory2, client.device, 1, &bind);
    }
    expect_frames_in_window(&swapchain);
}

static void clear_through_view(VkImage image, VkExtent2D size, VkFormat format, VkClearValue colour) {
    VkImageViewCreateInfo view_info = {TYPE(IMAGE_VIEW_CREATE_INFO), .image = image, .viewType = VK_IMAGE_VIEW_TYPE_2D,
                                       .format = format, .subresourceRange = {VK_IMAGE_ASPECT_COLOR_BIT, 0, 1, 0, 1}};
    VkImageView view;
    MUST(vkCreateImageView, client.device, &view_info, NULL, &view);
    VkAttachmentDescription attachment = {.format = format, .samples = 1, .loadOp = VK_ATTACHMENT_LOAD_OP_CLEAR,
                                          .finalLayout = VK_IMAGE_LAYOUT_PRESENT_SRC_KHR};
    VkSubpassDescription subpass = {.colorAttachmentCount = 1,
                                    .pColorAttachments = &(VkAttachmentReference){0, VK_IMAGE_LAYOUT_GENERAL}};
    VkRenderPassCreateInfo pass = {TYPE(RENDER_PASS_CREATE_INFO), .attachmentCount = 1, .pAttachments = &attachment,
                                   .subpassCount = 1, .pSubpasses = &subpass};
    VkRenderPassBeginInfo begin = {TYPE(RENDER_PASS_BEGIN_INFO), .renderArea.extent = size, .clearValueCount = 1,
                                   .pClearValues = &colour};
    MUST(vkCreateRenderPass, client.device, &pass, NULL, &begin.renderPass);
    VkFramebufferCreateInfo target = {TYPE(FRAMEBUFFER_CREATE_INFO), NULL, 0, begin.renderPass, 1, &view,
                                      size.width, size.height, 1};
    MUST(vkCreateFramebuffer, client.device, &target, NULL, &begin.framebuffer);
    vkCmdBeginRenderPass(begin_commands(&client), &begin, VK_SUBPASS_CONTENTS_INLINE);
    vkCmdEndRenderPass(client.commands);
    run_commands(&client, VK_NULL_HANDLE, VK_NULL_HANDLE);
}

/* wgpu and zink draw in sRGB into a swapchain that is not. */
static void srgb_view(void) {
    open_xcb();
    const char *extensions[] = {"VK_KHR_swapchain", "VK_KHR_swapchain_mutable_format", "VK_KHR_image_format_list"};
    open_device_with(&client, COUNT(extensions), extensions, NULL);
    VkFormat formats[] = {VK_FORMAT_B8G8R8A8_UNORM, VK_FORMAT_B8G8R8A8_SRGB};
    VkSwapchainCreateInfoKHR info = swapchain_info(capabilities().currentExtent, VK_NULL_HANDLE);
    info.pNext = &(VkImageFormatListCreateInfo){TYPE(IMAGE_FORMAT_LIST_CREATE_INFO), NULL, COUNT(formats), formats};
    info.flags = VK_SWAPCHAIN_CREATE_MUTABLE_FORMAT_BIT_KHR;
    info.imageUsage = VK_IMAGE_USAGE_COLOR_ATTACHMENT_BIT;
    Swapchain swapchain = create_swapchain(info);
    uint32_t index;
    MUST(vkAcquireNextImageKHR, client.device, swapchain.handle, UINT64_MAX, NULL, client.fence, &index);
    wait_for_fence(&client);
    clear_through_view(swapchain.images[index], swapchain.extent, formats[1], (VkClearValue){{{0.2f, 1, 0, 1}}});
    VkPresentInfoKHR present = {TYPE(PRESENT_INFO_KHR), NULL, 0, NULL, 1, &swapchain.handle, &index, NULL};
    MUST(vkQueuePresentKHR, client.queue, &present);
    MUST(vkQueueWaitIdle, client.queue);
    xcb_get_image_cookie_t request = xcb_get_image(connection, XCB_IMAGE_FORMAT_Z_PIXMAP, window, 9, 9, 1, 1, 0xFFFFFF);
    EXPECT(*(uint32_t *)xcb_get_image_data(xcb_get_image_reply(connection, request, NULL)) == 0x7CFF00);
}

#define DIRECTLY(command) ((PFN_##command)look_up(client.instance, #command))

/* This stands in for the loader, which passes its own structure for a platform that a driver does not offer. */
static void foreign_surface(void) {
    void *library = dlopen(getenv("DRIVER_LIBRARY"), RTLD_NOW);
    EXPECT(library);
    PFN_vkGetInstanceProcAddr look_up = (PFN_vkGetInstanceProcAddr)dlsym(library, "vk_icdGetInstanceProcAddr");
    MUST(DIRECTLY(vkCreateInstance), &(VkInstanceCreateInfo){TYPE(INSTANCE_CREATE_INFO)}, NULL, &client.instance);
    MUST(DIRECTLY(vkEnumeratePhysicalDevices), client.instance, &(uint32_t){1}, &client.physical);
    MUST(DIRECTLY(vkCreateDevice), client.physical, &(VkDeviceCreateInfo){TYPE(DEVICE_CREATE_INFO)}, NULL, &client.device);
    static struct {
        VkIcdSurfaceBase base;
        void *display;
        void *surface;
    } foreign = {{VK_ICD_WSI_PLATFORM_DIRECTFB}, &client, &client};
    surface = (VkSurfaceKHR)&foreign;
    VkPhysicalDeviceSurfaceInfo2KHR info = {TYPE(PHYSICAL_DEVICE_SURFACE_INFO_2_KHR), .surface = surface};
    uint32_t answers[] = {1, 1, 1, 1, 1, 1};
    MUST(DIRECTLY(vkGetPhysicalDeviceSurfaceSupportKHR), client.physical, 0, surface, &answers[0]);
    MUST(DIRECTLY(vkGetPhysicalDeviceSurfaceFormatsKHR), client.physical, surface, &answers[1], NULL);
    MUST(DIRECTLY(vkGetPhysicalDeviceSurfaceFormats2KHR), client.physical, &info, &answers[2], NULL);
    MUST(DIRECTLY(vkGetPhysicalDeviceSurfacePresentModesKHR), client.physical, surface, &answers[3], NULL);
    MUST(DIRECTLY(vkGetPhysicalDevicePresentRectanglesKHR), client.physical, surface, &answers[4], NULL);
    MUST(DIRECTLY(vkGetDeviceGroupSurfacePresentModesKHR), client.device, surface, &answers[5]);
    EXPECT(memcmp(answers, (uint32_t[COUNT(answers)]){0}, sizeof answers) == 0);
    VkSurfaceCapabilities2KHR out = {TYPE(SURFACE_CAPABILITIES_2_KHR)};
    EXPECT(DIRECTLY(vkGetPhysicalDeviceSurfaceCapabilities2KHR)(client.physical, &info, &out) ==
           VK_ERROR_SURFACE_LOST_KHR);
    EXPECT(DIRECTLY(vkGetPhysicalDeviceSurfaceCapabilitiesKHR)(client.physical, surface, &out.surfaceCapabilities) ==
           VK_ERROR_SURFACE_LOST_KHR);
    VkSwapchainCreateInfoKHR chain = swapchain_info((VkExtent2D){64, 48}, VK_NULL_HANDLE);
    EXPECT(DIRECTLY(vkCreateSwapchainKHR)(client.device, &chain, NULL, &(VkSwapchainKHR){0}) ==
           VK_ERROR_SURFACE_LOST_KHR);
}

int main(int count, char **arguments) {
    static const Scenario scenarios[] = {SCENARIO(xcb), SCENARIO(xlib), SCENARIO(headless), SCENARIO(aliased_images),
                                         SCENARIO(srgb_view), SCENARIO(foreign_surface),
                                         SCENARIO(acquire_with_every_image_held), SCENARIO(present_fences_and_released_images)};
    return run_scenario(scenarios, COUNT(scenarios), arguments[count - 1]);
}
