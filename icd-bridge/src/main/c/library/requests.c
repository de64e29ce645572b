/*
 * Runs the library's one thread, which does for the renderer what only the host can do: it prints, calls messengers,
 * draws in windows and reaches the host's own memory. The renderer waits for each answer, so all of that has happened
 * before the command or the submission that asked for it ends.
 */
#include <errno.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>

#include "connection.h"

/* The values of org.bromo.device.handles.Host, and the answer to a request that failed. */
enum { ANY_SIZE = 0, SURFACE_LOST = -1, FAILED = -1 };

enum { SHOWN_IMAGES = 4 };

/* The images that were last shown stay mapped, since a swapchain soon shows them again. */
typedef struct {
    char *pixels[SHOWN_IMAGES];
    size_t next;
} Shown;

static int64_t window_size(const Surface *surface) {
    Geometry geometry;
    if (!is_own_surface(surface)) {
        return SURFACE_LOST;
    }
    if (!surface->connection) {
        return ANY_SIZE;
    }
    return x11_geometry(surface, &geometry) ? (int64_t)geometry.width << 32 | geometry.height : SURFACE_LOST;
}

static int64_t show(Connection *connection, const Request *request, Shown *shown) {
    const Surface *surface = (const Surface *)request->window.surface;
    if (!surface->connection) {
        return 0;
    }
    char *pixels = map_shared(connection, request->window.position, request->window.row_pitch * request->window.height);
    if (!pixels) {
        return FAILED;
    }
    x11_show(surface, (const uint8_t *)pixels, request->window.row_pitch, (uint32_t)request->window.height);
    char **oldest = &shown->pixels[shown->next++ % SHOWN_IMAGES];
    unmap_shared(connection, *oldest);
    *oldest = pixels;
    return 0;
}

static int64_t copy_rows(Connection *connection, const RowCopy *copy) {
    uint64_t bytes = (copy->layers - 1) * copy->shared.layer_pitch + (copy->rows - 1) * copy->shared.row_pitch + copy->row_bytes;
    char *image = map_shared(connection, copy->shared.start, bytes);
    for (uint64_t layer = 0; image && layer < copy->layers; layer++) {
        for (uint64_t row = 0; row < copy->rows; row++) {
            char *own = (char *)(copy->own.start + layer * copy->own.layer_pitch + row * copy->own.row_pitch);
            char *shared = image + layer * copy->shared.layer_pitch + row * copy->shared.row_pitch;
            memcpy(copy->to_host ? own : shared, copy->to_host ? shared : own, copy->row_bytes);
        }
    }
    unmap_shared(connection, image);
    return image ? 0 : FAILED;
}

static int64_t answer(Connection *connection, const Request *request, char *text, Shown *shown) {
    switch (request->kind) {
    case TELL:
        handle_notice(connection, request, text);
        return 0;
    case WINDOW_SIZE:
        return window_size((const Surface *)request->window.surface);
    case SHOW:
        return show(connection, request, shown);
    case COPY_ROWS:
        return copy_rows(connection, &request->copy);
    default:
        exchange(connection, request->range.address, request->range.bytes, request->kind == PUSH);
        return 0;
    }
}

/*
 * Every call passes through the connection's lock before and after its round trip. Passing through it here shows
 * ThreadSanitizer the order that the renderer keeps.
 */
static void order_with_callers(Connection *connection) {
    pthread_mutex_lock(&connection->lock);
    pthread_mutex_unlock(&connection->lock);
}

static bool answer_next(Connection *connection, Shown *shown) {
    Request request;
    if (!receive_all(descriptor_of(&connection->requests), &request, sizeof request)) {
        return false;
    }
    char *text = request.text_bytes ? malloc(request.text_bytes) : NULL;
    if (request.text_bytes && (!text || !receive_all(descriptor_of(&connection->requests), text, request.text_bytes))) {
        free(text);
        return false;
    }
    order_with_callers(connection);
    int64_t result = answer(connection, &request, text, shown);
    order_with_callers(connection);
    return send_all(descriptor_of(&connection->requests), &result, sizeof result);
}

static void *answer_all(void *argument) {
    Connection *connection = argument;
    Shown shown = {0};
    pthread_setname_np(pthread_self(), "bromo-requests");
    while (answer_next(connection, &shown)) {
    }
    for (size_t i = 0; i < SHOWN_IMAGES; i++) {
        unmap_shared(connection, shown.pixels[i]);
    }
    if (connection->is_answering) {
        lose_connection(connection, true);
    }
    return NULL;
}

bool start_answering(Connection *connection) {
    pthread_mutex_lock(&connection->lock);
    connection->requests = open_socket(connection, REQUEST_SOCKET);
    pthread_mutex_unlock(&connection->lock);
    if (connection->requests.descriptor < 0) {
        return false;
    }
    /* The thread takes none of the host's signals, apart from the faults that it may cause in a messenger. */
    sigset_t blocked;
    sigset_t before;
    sigfillset(&blocked);
    const int faults[] = {SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGTRAP, SIGSYS};
    for (size_t i = 0; i < COUNT(faults); i++) {
        sigdelset(&blocked, faults[i]);
    }
    pthread_sigmask(SIG_BLOCK, &blocked, &before);
    connection->is_answering = true;
    int error = pthread_create(&connection->answerer, NULL, answer_all, connection);
    pthread_sigmask(SIG_SETMASK, &before, NULL);
    if (error) {
        connection->is_answering = false;
        close_file(&connection->requests);
        errno = error;
    }
    return !error;
}

bool is_answerer(const Connection *connection) {
    return connection->is_answering && pthread_equal(connection->answerer, pthread_self());
}

void stop_answering(Connection *connection) {
    if (is_answerer(connection)) {
        /* The thread is inside exit(), and the connection must outlast it. */
        pthread_mutex_lock(&tables_lock);
        connection->holders++;
        pthread_mutex_unlock(&tables_lock);
    } else if (atomic_exchange(&connection->is_answering, false)) {
        if (shutdown(descriptor_of(&connection->requests), SHUT_RDWR) != 0) {
            lose_connection(connection, false);
        }
        pthread_join(connection->answerer, NULL);
        pthread_mutex_lock(&connection->lock);
        close_file(&connection->requests);
        pthread_mutex_unlock(&connection->lock);
    }
}
