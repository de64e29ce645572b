/* Talks to the X server through libxcb, which is loaded only when a program makes or asks about an X surface. */
#include <dlfcn.h>
#include <pthread.h>
#include <stdlib.h>
#include <xcb/xcb.h>

#include "library.h"

#define XCB_FUNCTIONS(F)                                                                                               \
    F(create_gc_checked) F(depth_next) F(depth_visuals) F(discard_reply) F(flush) F(free_gc_checked) F(generate_id)    \
    F(get_geometry) F(get_geometry_reply) F(get_maximum_request_length) F(get_setup) F(get_window_attributes)          \
    F(get_window_attributes_reply) F(put_image_checked) F(screen_allowed_depths_iterator) F(screen_next)               \
    F(setup_roots_iterator)

#define DECLARE(name) typeof(&xcb_##name) name;
#define LOOK_UP(name) xcb.name = dlsym(library, "xcb_" #name);

enum { PIXEL_BYTES = 4, BIG_REQUEST_HEADER_BYTES = sizeof(xcb_put_image_request_t) + 4 };

typedef struct {
    Surface surface;
    xcb_connection_t *connection;
    xcb_window_t window;
    xcb_gcontext_t context;
} X11Surface;

typedef struct {
    uint32_t width;
    uint32_t height;
    uint32_t depth;
} Geometry;

static struct {
    XCB_FUNCTIONS(DECLARE)
} xcb;

static void load(void) {
    void *library = dlopen("libxcb.so.1", RTLD_LAZY);
    if (library) {
        XCB_FUNCTIONS(LOOK_UP)
    } else {
        report(0, "X surfaces need libxcb: %s", dlerror());
    }
}

static bool x11_load(void) {
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, load);
    return xcb.flush != NULL;
}

static void *x11_connection_of(void *display) {
    void *library = dlopen("libX11-xcb.so.1", RTLD_LAZY);
    if (!library) {
        report(0, "Xlib surfaces need libX11-xcb: %s", dlerror());
        return NULL;
    }
    void *(*connection_of)(void *) = dlsym(library, "XGetXCBConnection");
    return x11_load() ? connection_of(display) : NULL;
}

static bool has_bgra_visual(const xcb_depth_t *depth, uint32_t visual) {
    const xcb_visualtype_t *types = xcb.depth_visuals(depth);
    for (int i = 0; i < depth->visuals_len; i++) {
        if (types[i].visual_id == visual) {
            return types[i].red_mask == 0xFF0000 && types[i].blue_mask == 0xFF;
        }
    }
    return false;
}

static bool x11_visual_fits(void *connection, uint32_t visual) {
    const xcb_setup_t *setup = xcb.get_setup(connection);
    if (!setup) {
        return false;
    }
    for (xcb_screen_iterator_t screen = xcb.setup_roots_iterator(setup); screen.rem; xcb.screen_next(&screen)) {
        xcb_depth_iterator_t depth = xcb.screen_allowed_depths_iterator(screen.data);
        for (; depth.rem; xcb.depth_next(&depth)) {
            if (has_bgra_visual(depth.data, visual)) {
                return true;
            }
        }
    }
    return false;
}

/*
 * Every request here collects or drops its own error, because Xlib would exit on finding one in the host's event queue.
 */
static bool x11_window_fits(const Surface *base) {
    const X11Surface *surface = (const X11Surface *)base;
    xcb_connection_t *connection = surface->connection;
    xcb_generic_error_t *error = NULL;
    xcb_get_window_attributes_reply_t *reply =
        xcb.get_window_attributes_reply(connection, xcb.get_window_attributes(connection, surface->window), &error);
    bool fits = reply && x11_visual_fits(connection, reply->visual);
    free(reply);
    free(error);
    return fits;
}

/* Returns false when the window is gone. */
static bool x11_geometry(const X11Surface *surface, Geometry *geometry) {
    xcb_connection_t *connection = surface->connection;
    xcb_generic_error_t *error = NULL;
    xcb_get_geometry_reply_t *reply =
        xcb.get_geometry_reply(connection, xcb.get_geometry(connection, surface->window), &error);
    free(error);
    if (!reply) {
        return false;
    }
    *geometry = (Geometry){reply->width, reply->height, reply->depth};
    free(reply);
    return true;
}

static int64_t x11_measure(Surface *surface, bool *has_alpha) {
    Geometry window;
    if (!x11_geometry((X11Surface *)surface, &window)) {
        return SURFACE_LOST;
    }
    *has_alpha = window.depth == 32;
    return (int64_t)window.width << 32 | window.height;
}

/* The window cuts off the rows' padding. */
static void x11_show(Surface *base, const uint8_t *pixels, const Picture *picture) {
    const X11Surface *surface = (const X11Surface *)base;
    size_t row_bytes = picture->row_pitch;
    uint32_t height = (uint32_t)picture->height;
    xcb_connection_t *connection = surface->connection;
    Geometry window;
    if (!x11_geometry(surface, &window)) {
        return;
    }
    uint16_t width = (uint16_t)(row_bytes / PIXEL_BYTES);
    size_t request_bytes = (size_t)xcb.get_maximum_request_length(connection) * 4;
    if (request_bytes < row_bytes + BIG_REQUEST_HEADER_BYTES) {
        return;
    }
    uint32_t band = (uint32_t)((request_bytes - BIG_REQUEST_HEADER_BYTES) / row_bytes);
    xcb.discard_reply(connection, xcb.create_gc_checked(connection, surface->context, surface->window, 0, NULL).sequence);
    for (uint32_t y = 0; y < height; y += band) {
        uint32_t rows = height - y < band ? height - y : band;
        xcb_void_cookie_t request = xcb.put_image_checked(
            connection, XCB_IMAGE_FORMAT_Z_PIXMAP, surface->window, surface->context, width, (uint16_t)rows, 0,
            (int16_t)y, 0, (uint8_t)window.depth, (uint32_t)(rows * row_bytes), pixels + y * row_bytes);
        xcb.discard_reply(connection, request.sequence);
    }
    xcb.discard_reply(connection, xcb.free_gc_checked(connection, surface->context).sequence);
    xcb.flush(connection);
}

static VkResult create(xcb_connection_t *connection, xcb_window_t window, const void *allocator, X11Surface **out) {
    static const Platform platform = {.measure = x11_measure, .fits = x11_window_fits, .show = x11_show};
    X11Surface *surface = *out = new_surface(&platform, sizeof *surface, allocator);
    if (!surface) {
        return VK_ERROR_OUT_OF_HOST_MEMORY;
    }
    *surface = (X11Surface){surface->surface, connection, window, xcb.generate_id(connection)};
    return VK_SUCCESS;
}

VkResult bromo_vkCreateXcbSurfaceKHR(VkInstance instance, const VkXcbSurfaceCreateInfoKHR *info, const void *allocator,
                                     X11Surface **out) {
    (void)instance;
    return x11_load() ? create((void *)info->connection, info->window, allocator, out) : VK_ERROR_INITIALIZATION_FAILED;
}

VkResult bromo_vkCreateXlibSurfaceKHR(VkInstance instance, const VkXlibSurfaceCreateInfoKHR *info,
                                      const void *allocator, X11Surface **out) {
    (void)instance;
    void *connection = x11_connection_of((void *)info->dpy);
    return connection ? create(connection, (uint32_t)info->window, allocator, out) : VK_ERROR_INITIALIZATION_FAILED;
}

uint32_t bromo_vkGetPhysicalDeviceXcbPresentationSupportKHR(VkPhysicalDevice device, uint32_t family, void *connection,
                                                            uint32_t visual) {
    (void)device, (void)family;
    return x11_load() && x11_visual_fits(connection, visual);
}

uint32_t bromo_vkGetPhysicalDeviceXlibPresentationSupportKHR(VkPhysicalDevice device, uint32_t family, void *display,
                                                             unsigned long visual) {
    (void)device, (void)family;
    void *connection = x11_connection_of(display);
    return connection && x11_visual_fits(connection, (uint32_t)visual);
}
