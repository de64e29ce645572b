/*
 * Runs the library's one thread, which does for the renderer what only the host can do: it prints, calls messengers,
 * draws in windows and reaches the host's own memory. The renderer waits for each answer, so all of that has happened
 * before the command or the submission that asked for it ends.
 */
#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "connection.h"

/* The answer to a request that failed. */
enum { FAILED = -1 };

enum { SHOWN_IMAGES = 4 };

/* The images that were last shown stay mapped, since a swapchain soon shows them again. */
typedef struct {
    char *pixels[SHOWN_IMAGES];
    size_t next;
} Shown;

static int64_t show(Connection *connection, const Picture *picture, Shown *shown) {
    Surface *surface = (Surface *)picture->surface;
    if (!surface->platform->show) {
        return 0;
    }
    char *pixels = map_shared(connection, picture->position, picture->row_pitch * picture->height);
    if (!pixels) {
        return FAILED;
    }
    surface->platform->show(surface, (const uint8_t *)pixels, picture);
    char **oldest = &shown->pixels[shown->next++ % SHOWN_IMAGES];
    unmap_shared(connection, *oldest);
    *oldest = pixels;
    return 0;
}

static char *reach(Connection *connection, const RowCopy *copy, const Rows *rows) {
    uint64_t bytes = (copy->layers - 1) * rows->layer_pitch + (copy->rows - 1) * rows->row_pitch + copy->row_bytes;
    return rows->is_shared ? map_shared(connection, rows->start, bytes) : (char *)rows->start;
}

static int64_t copy_rows(Connection *connection, const RowCopy *copy) {
    char *from = reach(connection, copy, &copy->from);
    char *to = reach(connection, copy, &copy->to);
    for (uint64_t layer = 0; from && to && layer < copy->layers; layer++) {
        for (uint64_t row = 0; row < copy->rows; row++) {
            memcpy(to + layer * copy->to.layer_pitch + row * copy->to.row_pitch,
                   from + layer * copy->from.layer_pitch + row * copy->from.row_pitch, copy->row_bytes);
        }
    }
    unmap_shared(connection, copy->from.is_shared ? from : NULL);
    unmap_shared(connection, copy->to.is_shared ? to : NULL);
    return from && to ? 0 : FAILED;
}

/*
 * Returns a bit for each 4 KiB of the shared file that this process has touched. Its own page table tells, whereas the
 * file also has the pages that the renderer has touched.
 */
static int64_t touched_pages(Connection *connection, uint64_t position, uint64_t count) {
    enum { PAGE = 4096, PRESENT_OR_SWAPPED = 62 };
    int table = open("/proc/self/pagemap", O_RDONLY | O_CLOEXEC);
    if (table < 0) {
        return FAILED;
    }
    int64_t touched = 0;
    pthread_mutex_lock(&tables_lock);
    for (const Mapping *mapping = connection->mappings; mapping; mapping = mapping->next) {
        for (uint64_t i = 0; i < count; i++) {
            uint64_t offset = position + i * PAGE - mapping->position;
            if (offset < mapping->bytes) {
                uint64_t entry;
                off_t at = (off_t)((uintptr_t)(mapping->address + offset) / (uintptr_t)getpagesize() * sizeof entry);
                bool known = pread(table, &entry, sizeof entry, at) == sizeof entry;
                touched |= (int64_t)(!known || entry >> PRESENT_OR_SWAPPED) << i;
            }
        }
    }
    pthread_mutex_unlock(&tables_lock);
    close(table);
    return touched;
}

/* The thread that waits on the channel frees the reply. */
static void pass_reply(Channel *channel, char *reply) {
    channel->reply = reply;
    sem_post(&channel->replied);
}

static int64_t answer(Connection *connection, const Request *request, char *text, Shown *shown) {
    switch (request->kind) {
    case TELL:
        handle_notice(connection, request, text);
        return 0;
    case WINDOW_SIZE:
        return size_of_surface((Surface *)request->picture.surface);
    case SHOW:
        return show(connection, &request->picture, shown);
    case COPY_ROWS:
        return copy_rows(connection, &request->copy);
    case PULL:
    case PUSH:
        exchange(connection, request->range.address, request->range.bytes, request->kind == PUSH);
        return 0;
    case TOUCHED:
        return touched_pages(connection, request->pages.position, request->pages.count);
    case REPLY:
        pass_reply((Channel *)request->channel, text);
        return 0;
    default:
        /* The socket itself carries a file across. */
        return request->descriptor;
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
    int given;
    if (!receive_with_descriptor(descriptor_of(&connection->requests), &request, sizeof request, &given)) {
        return false;
    }
    if (request.kind == GIVE_FILE) {
        request.descriptor = given;
    }
    char *text = request.text_bytes ? malloc(request.text_bytes) : NULL;
    if (request.text_bytes && (!text || !receive_all(descriptor_of(&connection->requests), text, request.text_bytes))) {
        free(text);
        return false;
    }
    order_with_callers(connection);
    int64_t result = answer(connection, &request, text, shown);
    order_with_callers(connection);
    int socket = descriptor_of(&connection->requests);
    return request.kind == TAKE_FILE ? send_with_descriptor(socket, &result, sizeof result, (int)result)
                                     : send_all(socket, &result, sizeof result);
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
    /* If the renderer has gone, the thread finds that out and reports it. */
    receive_all(connection->requests.descriptor, &(char){0}, 1);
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
    if (is_answerer(connection) || connection->is_interrupted) {
        /* The program is inside exit(). The thread may never end, and the connection must outlast it. */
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
