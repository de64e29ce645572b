/* Runs a thread for each socket on which the program sends commands, and carries the renderer's requests back. */
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "renderer.h"

enum { KEPT_BYTES = 128 << 10 };

typedef struct Channel {
    struct Channel *next;
    /* A channel has either a socket, or one relayed batch and -1 here. */
    int socket;
    Batch *relayed;
} Channel;

/* This lock guards the list and the turn. */
static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static pthread_cond_t changed = PTHREAD_COND_INITIALIZER;
static Channel *channels;
static uint64_t turn;
static bool is_shut;

/* This lock is held from a request to its answer. Only the session's thread changes the socket. */
static pthread_mutex_t request_lock = PTHREAD_MUTEX_INITIALIZER;
static int request_socket = -1;

static _Thread_local Batch *own_batch;

static void resolve_pointers(char *batch) {
    for (uint32_t at = ((Batch *)batch)->last_pointer; at;) {
        Pointer pointer = *(Pointer *)(batch + at);
        *(char **)(batch + at) = batch + pointer.target;
        at = pointer.previous;
    }
}

/* Returns false if the program has gone. */
static bool await_turn(uint64_t wanted) {
    pthread_mutex_lock(&lock);
    while (turn < wanted && !is_shut) {
        pthread_cond_wait(&changed, &lock);
    }
    bool goes_on = !is_shut;
    pthread_mutex_unlock(&lock);
    return goes_on;
}

static void pass_turn(void) {
    pthread_mutex_lock(&lock);
    turn++;
    pthread_cond_broadcast(&changed);
    pthread_mutex_unlock(&lock);
}

/* Java throws only if it could not even report a fault. Nothing can be trusted then, and the program loses its devices. */
static void run_entries(JNIEnv *env, Batch *batch, uint32_t start, uint32_t end) {
    jvalue values[] = {{.j = (jlong)batch}, {.j = (jlong)batch + start}, {.j = (jlong)batch + end}};
    if (!(*env)->CallStaticBooleanMethodA(env, bridge.class, bridge.run, values)) {
        _exit(EXIT_FAILURE);
    }
}

static bool run_batch(JNIEnv *env, int socket, Batch *batch) {
    char *bytes = (char *)batch;
    resolve_pointers(bytes);
    if (!await_turn(batch->turn)) {
        return false;
    }
    own_batch = batch;
    if (batch->deferred_end > sizeof *batch) {
        run_entries(env, batch, sizeof *batch, batch->deferred_end);
        pass_turn();
    }
    if (batch->deferred_end < batch->bytes) {
        run_entries(env, batch, batch->deferred_end, batch->bytes);
        *(Slot *)(bytes + batch->reply_start) = ((Entry *)(bytes + batch->deferred_end))->slots[0];
    }
    own_batch = NULL;
    const char *reply = bytes + batch->reply_start;
    Request relay = {.kind = REPLY, .text_bytes = batch->reply_end - batch->reply_start, .channel = batch->channel};
    return socket >= 0 ? send_all(socket, reply, relay.text_bytes) : !relay.text_bytes || ask_library(relay, reply) == 0;
}

static void run_batches(JNIEnv *env, int socket) {
    Batch *kept = malloc(KEPT_BYTES);
    Spinner spinner = {0};
    size_t first;
    for (bool goes_on = kept; goes_on && (first = receive_packet(&spinner, socket, kept, PACKET_BYTES)) >= sizeof *kept;) {
        Batch *batch = kept->bytes <= KEPT_BYTES ? kept : malloc(kept->bytes);
        if (batch && batch != kept) {
            memcpy(batch, kept, first);
        }
        goes_on = batch && receive_all(socket, (char *)batch + first, batch->bytes - first) && run_batch(env, socket, batch);
        if (batch != kept) {
            free(batch);
        }
    }
    free(kept);
}

/* Closing the socket tells the library that its connection is lost, unless the library has closed it first. */
static void remove_channel(Channel *channel) {
    pthread_mutex_lock(&lock);
    Channel **link = &channels;
    while (*link != channel) {
        link = &(*link)->next;
    }
    *link = channel->next;
    close(channel->socket);
    free(channel->relayed);
    free(channel);
    pthread_cond_broadcast(&changed);
    pthread_mutex_unlock(&lock);
}

static void *run_channel(void *argument) {
    Channel *channel = argument;
    JNIEnv *env;
    JavaVMAttachArgs thread = {.version = JNI_VERSION_24, .name = "bromo-commands"};
    pthread_setname_np(pthread_self(), thread.name);
    if ((*java_vm)->AttachCurrentThreadAsDaemon(java_vm, (void **)&env, &thread) == JNI_OK) {
        if (channel->relayed) {
            run_batch(env, -1, channel->relayed);
        } else {
            run_batches(env, channel->socket);
        }
        (*java_vm)->DetachCurrentThread(java_vm);
    } else if (channel->relayed) {
        /* The library takes the end of this socket for the loss of its connection. */
        shutdown(request_socket, SHUT_RDWR);
    }
    remove_channel(channel);
    return NULL;
}

static bool start_channel(int socket, Batch *relayed) {
    Channel *channel = malloc(sizeof *channel);
    if (!channel) {
        return false;
    }
    pthread_mutex_lock(&lock);
    *channel = (Channel){channels, socket, relayed};
    bool started = start_thread(run_channel, channel);
    if (started) {
        channels = channel;
    } else {
        free(channel);
    }
    pthread_mutex_unlock(&lock);
    return started;
}

bool add_channel(int socket) {
    return start_channel(socket, NULL);
}

bool relay_batch(int control) {
    Batch header;
    Batch *batch = receive_all(control, &header, sizeof header) ? malloc(header.bytes) : NULL;
    if (batch) {
        *batch = header;
    }
    if (batch && receive_all(control, batch + 1, header.bytes - sizeof header) && start_channel(-1, batch)) {
        return true;
    }
    free(batch);
    return false;
}

void set_request_socket(int socket) {
    pthread_mutex_lock(&request_lock);
    close(request_socket);
    request_socket = socket;
    send_all(socket, &(char){REQUEST_SOCKET}, 1);
    pthread_mutex_unlock(&request_lock);
}

int64_t ask_library(Request request, const char *text) {
    if (own_batch) {
        const Entry *entry = (const Entry *)own_batch->running;
        request.caller = entry->caller;
        request.subject = entry->slots[0].l;
    }
    int64_t answer;
    int file = -1;
    pthread_mutex_lock(&request_lock);
    bool answered = (request.kind == GIVE_FILE ? send_with_descriptor(request_socket, &request, sizeof request, (int)request.descriptor)
                                               : send_all(request_socket, &request, sizeof request)) &&
                    send_all(request_socket, text, request.text_bytes) &&
                    (request.kind == TAKE_FILE ? receive_with_descriptor(request_socket, &answer, sizeof answer, &file)
                                               : receive_all(request_socket, &answer, sizeof answer));
    pthread_mutex_unlock(&request_lock);
    return request.kind == TAKE_FILE ? file : answered ? answer : -1;
}

void shut_channels(void) {
    shutdown(request_socket, SHUT_RDWR);
    pthread_mutex_lock(&lock);
    is_shut = true;
    for (Channel *channel = channels; channel; channel = channel->next) {
        shutdown(channel->socket, SHUT_RDWR);
    }
    pthread_cond_broadcast(&changed);
    pthread_mutex_unlock(&lock);
}

void await_channels(void) {
    pthread_mutex_lock(&lock);
    while (channels) {
        pthread_cond_wait(&changed, &lock);
    }
    turn = 0;
    is_shut = false;
    pthread_mutex_unlock(&lock);
    set_request_socket(-1);
}
