/*
 * Shows images on Wayland surfaces, through buffers in shared memory. libwayland-client is loaded only when a program
 * makes such a surface. Each surface has an event queue of its own (Vulkan, "Wayland Platform").
 */
#include <dlfcn.h>
#include <pthread.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#include "library.h"

/* The numbers of the requests and formats in Wayland's core protocol. */
enum { DISPLAY_GET_REGISTRY = 1, REGISTRY_BIND = 0, SHM_CREATE_POOL = 0, POOL_CREATE_BUFFER = 0, POOL_DESTROY = 1 };
enum { BUFFER_DESTROY = 0, SURFACE_ATTACH = 1, SURFACE_DAMAGE = 2, SURFACE_COMMIT = 6, ARGB8888 = 0, XRGB8888 = 1 };

/* A compositor holds at most the buffer that it shows, and the next one. */
enum { BUFFERS = 3, PIXEL_BYTES = 4 };

#define WAYLAND_SYMBOLS(F)                                                                                             \
    F(display_create_queue, void *(*)(void *display))                                                                  \
    F(display_dispatch_queue, int (*)(void *display, void *queue))                                                     \
    F(display_dispatch_queue_pending, int (*)(void *display, void *queue))                                             \
    F(display_roundtrip_queue, int (*)(void *display, void *queue))                                                    \
    F(display_flush, int (*)(void *display))                                                                           \
    F(display_get_error, int (*)(void *display))                                                                       \
    F(event_queue_destroy, void (*)(void *queue))                                                                      \
    F(proxy_add_listener, int (*)(void *proxy, const void *functions, void *data))                                     \
    F(proxy_create_wrapper, void *(*)(void *proxy))                                                                    \
    F(proxy_wrapper_destroy, void (*)(void *wrapper))                                                                  \
    F(proxy_set_queue, void (*)(void *proxy, void *queue))                                                             \
    F(proxy_destroy, void (*)(void *proxy))                                                                            \
    F(proxy_marshal, void (*)(void *proxy, uint32_t request, ...))                                                     \
    F(proxy_marshal_constructor_versioned, void *(*)(void *proxy, uint32_t request, void *type, uint32_t version, ...)) \
    F(registry_interface, void *) F(shm_interface, void *) F(shm_pool_interface, void *) F(buffer_interface, void *)

#define DECLARE(name, type) typeof(type) name;
#define LOOK_UP(name, type) is_loaded = is_loaded && (wl.name = dlsym(library, "wl_" #name));
#define CONSTRUCT(proxy, request, type, ...) wl.proxy_marshal_constructor_versioned(proxy, request, wl.type, 1, __VA_ARGS__)

static struct {
    WAYLAND_SYMBOLS(DECLARE)
} wl;

static bool is_loaded;

typedef struct {
    void *proxy;
    uint32_t *pixels;
    uint32_t width, height, format;
    bool is_busy;
} ShmBuffer;

typedef struct {
    Surface surface;
    void *display;
    void *window;
    void *queue;
    void *shm;
    ShmBuffer buffers[BUFFERS];
    bool is_lost;
} WaylandSurface;

static void load(void) {
    void *library = dlopen("libwayland-client.so.0", RTLD_LAZY);
    is_loaded = library != NULL;
    WAYLAND_SYMBOLS(LOOK_UP)
    if (!is_loaded) {
        report(0, "Wayland surfaces need libwayland-client: %s", dlerror());
    }
}

static bool has_library(void) {
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, load);
    return is_loaded;
}

static size_t bytes_of(const ShmBuffer *buffer) {
    return (size_t)buffer->width * buffer->height * PIXEL_BYTES;
}

static void destroy_buffer(ShmBuffer *buffer) {
    if (buffer->proxy) {
        wl.proxy_marshal(buffer->proxy, BUFFER_DESTROY);
        wl.proxy_destroy(buffer->proxy);
    }
    if (buffer->pixels) {
        munmap(buffer->pixels, bytes_of(buffer));
    }
    *buffer = (ShmBuffer){0};
}

static void on_release(ShmBuffer *buffer, void *proxy) {
    (void)proxy;
    buffer->is_busy = false;
}

/* Gives a buffer its pixels and its proxy, for the size and format that it has. */
static bool make_buffer(WaylandSurface *surface, ShmBuffer *buffer) {
    static const Function listener[] = {(Function)on_release};
    size_t bytes = bytes_of(buffer);
    int file = memfd_create("bromo-wayland", MFD_CLOEXEC);
    void *pixels = ftruncate(file, (off_t)bytes) == 0 ? mmap(NULL, bytes, PROT_WRITE, MAP_SHARED, file, 0) : MAP_FAILED;
    buffer->pixels = pixels == MAP_FAILED ? NULL : pixels;
    void *pool = buffer->pixels ? CONSTRUCT(surface->shm, SHM_CREATE_POOL, shm_pool_interface, NULL, file, (int32_t)bytes) : NULL;
    if (pool) {
        buffer->proxy = CONSTRUCT(pool, POOL_CREATE_BUFFER, buffer_interface, NULL, 0, buffer->width, buffer->height,
                                  buffer->width * PIXEL_BYTES, buffer->format);
        wl.proxy_marshal(pool, POOL_DESTROY);
        wl.proxy_destroy(pool);
    } else {
        report(0, "cannot make a Wayland buffer of %zu bytes: %m", bytes);
    }
    close(file);
    return buffer->proxy && wl.proxy_add_listener(buffer->proxy, listener, buffer) == 0;
}

/* Returns a buffer that the compositor is not using, or NULL if the connection has failed. */
static ShmBuffer *await_buffer(WaylandSurface *surface) {
    for (int status = wl.display_dispatch_queue_pending(surface->display, surface->queue); status >= 0;
         status = wl.display_dispatch_queue(surface->display, surface->queue)) {
        for (ShmBuffer *buffer = surface->buffers; buffer < surface->buffers + BUFFERS; buffer++) {
            if (!buffer->is_busy) {
                return buffer;
            }
        }
    }
    return NULL;
}

static void show(Surface *base, const uint8_t *pixels, const Picture *picture) {
    WaylandSurface *surface = (WaylandSurface *)base;
    ShmBuffer wanted = {.width = (uint32_t)picture->width, .height = (uint32_t)picture->height,
                        .format = picture->is_opaque ? XRGB8888 : ARGB8888};
    ShmBuffer *buffer = surface->is_lost ? NULL : await_buffer(surface);
    if (buffer && (buffer->width != wanted.width || buffer->height != wanted.height || buffer->format != wanted.format)) {
        destroy_buffer(buffer);
        *buffer = wanted;
        buffer = make_buffer(surface, buffer) ? buffer : NULL;
    }
    if (!buffer) {
        surface->is_lost = true;
        return;
    }
    /* Weston lets the unused byte of an opaque format reach its screenshots as alpha. */
    uint32_t alpha = picture->is_opaque ? 0xFF000000 : 0;
    for (size_t y = 0; y < wanted.height; y++) {
        const uint32_t *row = (const uint32_t *)(pixels + y * picture->row_pitch);
        uint32_t *shown = buffer->pixels + y * wanted.width;
        for (size_t x = 0; x < wanted.width; x++) {
            shown[x] = row[x] | alpha;
        }
    }
    buffer->is_busy = true;
    wl.proxy_marshal(surface->window, SURFACE_ATTACH, buffer->proxy, 0, 0);
    wl.proxy_marshal(surface->window, SURFACE_DAMAGE, 0, 0, INT32_MAX, INT32_MAX);
    wl.proxy_marshal(surface->window, SURFACE_COMMIT);
    wl.display_flush(surface->display);
}

/* A window takes the size of its images, and the commit must be sent before the program's next request. */
static int64_t measure(Surface *base, bool *has_alpha) {
    const WaylandSurface *surface = (const WaylandSurface *)base;
    *has_alpha = true;
    return surface->is_lost || wl.display_get_error(surface->display) ? SURFACE_LOST : ANY_SIZE_AT_ONCE;
}

static void close_surface(Surface *base) {
    WaylandSurface *surface = (WaylandSurface *)base;
    for (size_t i = 0; i < BUFFERS; i++) {
        destroy_buffer(&surface->buffers[i]);
    }
    if (surface->shm) {
        wl.proxy_destroy(surface->shm);
    }
    if (surface->queue) {
        wl.event_queue_destroy(surface->queue);
    }
}

static void on_global(WaylandSurface *surface, void *registry, uint32_t name, const char *type, uint32_t version) {
    (void)version;
    if (strcmp(type, "wl_shm") == 0 && !surface->shm) {
        surface->shm = CONSTRUCT(registry, REGISTRY_BIND, shm_interface, name, type, 1, NULL);
    }
}

static void on_global_removed(void *surface, void *registry, uint32_t name) {
    (void)surface, (void)registry, (void)name;
}

/* An object inherits the queue of the proxy that makes it, so the display is used through a wrapper. */
static void bind_shm(WaylandSurface *surface) {
    static const Function listener[] = {(Function)on_global, (Function)on_global_removed};
    void *wrapper = wl.proxy_create_wrapper(surface->display);
    if (wrapper) {
        wl.proxy_set_queue(wrapper, surface->queue);
        void *registry = CONSTRUCT(wrapper, DISPLAY_GET_REGISTRY, registry_interface, NULL);
        if (registry) {
            wl.proxy_add_listener(registry, listener, surface);
            wl.display_roundtrip_queue(surface->display, surface->queue);
            wl.proxy_destroy(registry);
        }
        wl.proxy_wrapper_destroy(wrapper);
    }
}

VkResult bromo_vkCreateWaylandSurfaceKHR(VkInstance instance, const VkWaylandSurfaceCreateInfoKHR *info,
                                         const void *allocator, WaylandSurface **out) {
    static const Platform platform = {.measure = measure, .show = show, .close = close_surface};
    (void)instance;
    if (!has_library()) {
        return VK_ERROR_INITIALIZATION_FAILED;
    }
    WaylandSurface *surface = *out = new_surface(&platform, sizeof *surface, allocator);
    if (!surface) {
        return VK_ERROR_OUT_OF_HOST_MEMORY;
    }
    surface->display = (void *)info->display;
    surface->window = (void *)info->surface;
    if ((surface->queue = wl.display_create_queue(surface->display))) {
        bind_shm(surface);
    }
    surface->is_lost = !surface->shm;
    return VK_SUCCESS;
}

uint32_t bromo_vkGetPhysicalDeviceWaylandPresentationSupportKHR(VkPhysicalDevice device, uint32_t family, void *display) {
    (void)device, (void)family, (void)display;
    return has_library();
}
