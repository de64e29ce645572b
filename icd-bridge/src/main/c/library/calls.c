/*
 * Sends commands to the renderer. A round trip costs about 10 microseconds, so commands without a result collect in one
 * batch, in the order of their calls, and travel with the next command that needs an answer.
 */
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "connection.h"

/*
 * A batch of this size goes without waiting for a call, so that the renderer records while the program does. With its
 * last command, it usually fits in one packet.
 */
enum { FULL_BATCH_BYTES = PACKET_BYTES - 1024, MOST_KEPT_BYTES = 1 << 20 };

/* A program that records may get this far ahead of the renderer, if Linux allows it. Each stop costs a wake-up. */
enum { UNREAD_BYTES = 1 << 20 };

/*
 * This key's value is set while the thread holds the connection's lock, or a batch that it has not sent. A signal handler
 * that calls exit() may interrupt that, and the exit handlers' calls must then not wait for their own thread.
 */
static pthread_key_t is_sending;

__attribute__((constructor)) static void make_key(void) {
    pthread_key_create(&is_sending, NULL);
}

static void lock(Connection *connection) {
    pthread_setspecific(is_sending, connection);
    pthread_mutex_lock(&connection->lock);
}

static void unlock(Connection *connection) {
    pthread_mutex_unlock(&connection->lock);
    pthread_setspecific(is_sending, NULL);
}

/* The library takes at most a sixteenth of the program's descriptors for commands. */
static File open_command_socket(Connection *connection) {
    bool is_spare = connection->command_sockets == 0 || connection->command_sockets < getdtablesize() / 16;
    File socket = is_spare ? open_socket(connection, COMMAND_SOCKET) : NO_FILE;
    if (socket.descriptor >= 0) {
        connection->command_sockets++;
        setsockopt(socket.descriptor, SOL_SOCKET, SO_SNDBUF, &(int){UNREAD_BYTES}, sizeof(int));
    }
    return socket;
}

/* Returns an idle channel or a new one, or NULL if there is no memory. The connection is locked. */
static Channel *take_channel(Connection *connection) {
    File socket = connection->idle_channels[false] ? NO_FILE : open_command_socket(connection);
    bool is_relayed = !connection->idle_channels[false] && socket.descriptor < 0;
    Channel *channel = connection->idle_channels[is_relayed];
    if (channel) {
        connection->idle_channels[is_relayed] = channel->next_idle;
    } else if ((channel = malloc(sizeof *channel))) {
        *channel = (Channel){.next = connection->channels, .socket = socket, .is_relayed = is_relayed};
        sem_init(&channel->replied, 0, 0);
        __atomic_store_n(&connection->channels, channel, __ATOMIC_RELEASE);
    } else {
        close_file(&socket);
    }
    return channel;
}

static void make_idle(Connection *connection, Channel *channel) {
    channel->next_idle = connection->idle_channels[channel->is_relayed];
    connection->idle_channels[channel->is_relayed] = channel;
}

bool add_first_channel(Connection *connection) {
    pthread_mutex_lock(&connection->lock);
    Channel *channel = take_channel(connection);
    if (channel) {
        make_idle(connection, channel);
    }
    bool has_socket = connection->command_sockets > 0;
    pthread_mutex_unlock(&connection->lock);
    return has_socket;
}

/* Moves the pending batch to a channel, sends it, and unlocks the connection. */
static bool send_batch(Connection *connection, Channel *channel, size_t deferred_end) {
    Buffer batch = connection->pending;
    connection->pending = (Buffer){channel->sent.data, 0, channel->sent.capacity};
    channel->sent = batch;
    Batch *header = (Batch *)batch.data;
    header->bytes = (uint32_t)batch.used;
    header->deferred_end = (uint32_t)deferred_end;
    header->turn = connection->turns;
    header->channel = (uint64_t)channel;
    connection->turns += deferred_end > sizeof *header;
    /* Valgrind reports a system call that is given uninitialised bytes, and structures have padding. */
    declare_initialised(batch.data, batch.used);
    bool is_sent;
    if (channel->is_relayed) {
        int control = descriptor_of(&connection->control);
        is_sent = !connection->is_lost && send_all(control, &(char){RELAYED_BATCH}, 1) && send_all(control, batch.data, batch.used);
        pthread_mutex_unlock(&connection->lock);
    } else {
        pthread_mutex_unlock(&connection->lock);
        is_sent = send_all(descriptor_of(&channel->socket), batch.data, batch.used);
    }
    pthread_setspecific(is_sending, NULL);
    return is_sent;
}

static bool await_relayed_reply(Channel *channel, char *reply, size_t bytes) {
    int cancels;
    pthread_setcancelstate(PTHREAD_CANCEL_DISABLE, &cancels);
    while (sem_wait(&channel->replied) != 0) {
    }
    pthread_setcancelstate(cancels, NULL);
    char *came = atomic_exchange(&channel->reply, NULL);
    if (came) {
        memcpy(reply, came, bytes);
        free(came);
    }
    return came != NULL;
}

/* Sends the pending batch, which unlocks the connection, and receives the reply in its place. */
static bool exchange_batch(Connection *connection, Channel *channel, size_t deferred_end) {
    Batch header = *(Batch *)connection->pending.data;
    size_t bytes = header.reply_end - header.reply_start;
    bool is_sent = send_batch(connection, channel, deferred_end);
    if (!is_sent || !bytes) {
        return is_sent;
    }
    char *reply = channel->sent.data + header.reply_start;
    if (channel->is_relayed) {
        return await_relayed_reply(channel, reply, bytes);
    }
    int socket = descriptor_of(&channel->socket);
    size_t first = receive_packet(&channel->spinner, socket, reply, bytes);
    return first && receive_all(socket, reply + first, bytes - first);
}

static void return_channel(Connection *connection, Channel *channel) {
    if (channel->sent.capacity > MOST_KEPT_BYTES) {
        free(channel->sent.data);
        channel->sent = (Buffer){0};
    }
    lock(connection);
    make_idle(connection, channel);
    unlock(connection);
}

/* Sends the deferred commands, and unlocks the connection. */
static void post(Connection *connection, bool waits) {
    Channel *channel = take_channel(connection);
    if (!channel) {
        unlock(connection);
        return;
    }
    /* Each relayed batch takes a thread of the renderer's, so they must not pile up. The answerer brings the replies. */
    waits |= channel->is_relayed && !is_answerer(connection);
    ((Batch *)connection->pending.data)->reply_end = waits ? sizeof(Slot) : 0;
    if (!exchange_batch(connection, channel, connection->pending.used)) {
        lose_connection(connection, true);
    }
    return_channel(connection, channel);
}

void finish_deferred(Connection *connection) {
    if (!is_answerer(connection) && !pthread_getspecific(is_sending) && pthread_mutex_trylock(&connection->lock) == 0) {
        if (connection->pending.used > 0) {
            post(connection, true);
        } else {
            pthread_mutex_unlock(&connection->lock);
        }
    }
}

void begin_call(Call *call, Connection *connection, Urgency urgency, int command, const Slot *slots, size_t count) {
    if (pthread_getspecific(is_sending) || connection->is_interrupted) {
        connection->is_interrupted = true;
        *call = (Call){.connection = connection, .is_cut = true, .is_nested = true};
        return;
    }
    bool waits = urgency == ANSWERED || (urgency != RECORDED && any_messengers());
    /* A messenger that calls exit() runs the host's exit handlers, while the renderer still waits for its thread. */
    if (waits && is_answerer(connection)) {
        lose_connection(connection, false);
    }
    lock(connection);
    Channel *channel = waits && !connection->is_lost ? take_channel(connection) : NULL;
    *call = (Call){.connection = connection, .channel = channel, .urgency = urgency};
    /* A call without an entry loses the connection. On one that is lost already, the entry says which outputs to fill. */
    if (waits && !channel && !connection->is_lost) {
        call->is_cut = true;
        return;
    }
    Buffer *pending = &connection->pending;
    if (pending->used == 0) {
        append(call, sizeof(Batch));
        if (!call->is_cut) {
            *(Batch *)pending->data = (Batch){0};
        }
    }
    if ((call->entry = append(call, sizeof(Entry) + count * sizeof *slots))) {
        Entry *entry = (Entry *)(pending->data + call->entry);
        *entry = (Entry){.command = (uint16_t)command, .caller = (uint64_t)pthread_self()};
        memcpy(entry->slots, slots, count * sizeof *slots);
        call->slots = call->entry + sizeof *entry;
        call->slots_end = pending->used;
        call->earlier_pointer = ((Batch *)pending->data)->last_pointer;
    }
}

/* An entry that is cut keeps only its slots, by which the renderer finds the object to report the failure to. */
static void close_entry(Call *call) {
    Buffer *pending = &call->connection->pending;
    Entry *entry = (Entry *)(pending->data + call->entry);
    if (call->is_cut) {
        deliver_outputs(call, pending->data, false);
        call->last_output = 0;
        entry->is_cut = true;
        pending->used = call->slots_end;
        ((Batch *)pending->data)->last_pointer = call->earlier_pointer;
    }
    entry->bytes = (uint32_t)(pending->used - call->entry);
}

static int64_t ask(Call *call, int64_t if_lost) {
    Connection *connection = call->connection;
    Channel *channel = call->channel;
    Batch *header = (Batch *)connection->pending.data;
    uint64_t first = ((Entry *)(connection->pending.data + call->entry))->slots[0].l;
    uint64_t subject = call->device && first != call->device->self.record.handle ? first : 0;
    set_reply_range(call, header);
    size_t result_at = header->reply_start;
    bool came = exchange_batch(connection, channel, call->entry);
    int64_t result = came ? *(int64_t *)(channel->sent.data + result_at) : if_lost;
    deliver_outputs(call, channel->sent.data, came);
    if (!came) {
        lose_connection(connection, true);
    }
    return_channel(connection, channel);
    deliver_parked(connection, subject);
    return result;
}

int64_t end_call(Call *call, int64_t if_lost) {
    Connection *connection = call->connection;
    if (call->is_nested) {
        lose_connection(connection, false);
        return if_lost;
    }
    if (connection->is_lost || !call->entry) {
        bool is_out_of_memory = !connection->is_lost;
        deliver_outputs(call, connection->pending.data, false);
        connection->pending.used = 0;
        unlock(connection);
        if (is_out_of_memory) {
            report(0, "device lost: the program has no memory left for a command");
        }
        /* A forked child that only runs its destructors has done nothing wrong. */
        lose_connection(connection, !is_out_of_memory && (if_lost != 0 || !connection->is_inherited));
        return if_lost;
    }
    close_entry(call);
    if (call->channel) {
        return ask(call, if_lost);
    }
    if (call->urgency == POSTED || connection->pending.used >= FULL_BATCH_BYTES) {
        post(connection, false);
    } else {
        unlock(connection);
    }
    return VK_SUCCESS;
}
