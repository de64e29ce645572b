/* The life of the program's connection to a renderer, through its loss, a fork and the program's end. */
#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "connection.h"

/* This lock is held while a device joins or leaves, which may take as long as a renderer's start. */
static pthread_mutex_t joining_lock = PTHREAD_RECURSIVE_MUTEX_INITIALIZER_NP;

/* The newest connection comes first. The others are lost, and stay for as long as their devices. */
static Connection *connections;

/* The newest connection, while the program itself holds it. */
static Connection *current;

static void reset_locks(Connection *connection) {
    connection->loss_lock = (pthread_mutex_t)PTHREAD_RECURSIVE_MUTEX_INITIALIZER_NP;
    connection->lock = connection->imports_lock = (pthread_mutex_t)PTHREAD_MUTEX_INITIALIZER;
}

static void close_sockets(Connection *connection) {
    close_file(&connection->control);
    close_file(&connection->requests);
    for (Channel *channel = connection->channels; channel; channel = channel->next) {
        close_file(&channel->socket);
    }
}

Connection *hold_current_connection(void) {
    pthread_mutex_lock(&tables_lock);
    Connection *connection = current && !current->is_lost ? current : NULL;
    if (connection) {
        connection->holders++;
    }
    pthread_mutex_unlock(&tables_lock);
    return connection;
}

void drop_connection(Connection *connection) {
    pthread_mutex_lock(&tables_lock);
    if (--connection->holders == 0) {
        Connection **link = &connections;
        while (*link != connection) {
            link = &(*link)->next;
        }
        *link = connection->next;
        close_sockets(connection);
        close_file(&connection->shared_file);
        while (connection->channels) {
            Channel *channel = connection->channels;
            connection->channels = channel->next;
            free(channel->sent.data);
            free(channel->reply);
            free(channel);
        }
        free(connection->pending.data);
        free(connection);
    }
    pthread_mutex_unlock(&tables_lock);
}

File open_socket(Connection *connection, char kind) {
    int ends[2];
    if (socketpair(AF_UNIX, (kind == COMMAND_SOCKET ? SOCK_SEQPACKET : SOCK_STREAM) | SOCK_CLOEXEC, 0, ends) != 0) {
        return NO_FILE;
    }
    /* If the renderer has gone, the first use of the socket finds that out. */
    send_with_descriptor(descriptor_of(&connection->control), &kind, 1, ends[1]);
    syscall(SYS_close, ends[1]);
    return own_file(ends[0]);
}

static const char closed_descriptors[] = "bromo: device lost: the program closed one of the driver's file descriptors";

static const char *cause_of_loss(Connection *connection) {
    if (connection->is_inherited) {
        return "bromo: device lost: it belongs to the process that this one was forked from; create a new device";
    }
    char cause = 0;
    if (recv(descriptor_of(&connection->control), &cause, 1, MSG_DONTWAIT) == 1 && cause == NO_THREAD) {
        return "bromo: device lost: the renderer process cannot start a thread or open a socket; see \"ulimit -u\" and \"ulimit -n\"";
    }
    bool is_whole = descriptor_of(&connection->control) >= 0 && descriptor_of(&connection->requests) >= 0;
    for (Channel *channel = connection->channels; channel; channel = channel->next) {
        is_whole = is_whole && (channel->is_relayed || descriptor_of(&channel->socket) >= 0);
    }
    return is_whole ? "bromo: device lost: the renderer process was killed, ran out of memory or crashed"
                    : closed_descriptors;
}

void lose_connection(Connection *connection, bool tells) {
    if (connection->is_interrupted) {
        connection->is_lost = true;
        shutdown(descriptor_of(&connection->control), SHUT_WR);
        return;
    }
    /* Some of the calls below are points at which a thread could be cancelled, with the locks held. */
    int cancels;
    pthread_setcancelstate(PTHREAD_CANCEL_DISABLE, &cancels);
    pthread_mutex_lock(&connection->loss_lock);
    pthread_mutex_lock(&connection->lock);
    bool is_first = !connection->is_lost;
    bool is_due = tells && !connection->loss_is_told;
    const char *cause = is_due ? cause_of_loss(connection) : NULL;
    connection->is_lost = true;
    connection->loss_is_told |= is_first || tells;
    /* This ends the waits of other threads, and the renderer's work. */
    shutdown(descriptor_of(&connection->control), SHUT_WR);
    shutdown(descriptor_of(&connection->requests), SHUT_RDWR);
    for (Channel *channel = connection->channels; is_first && channel; channel = channel->next) {
        shutdown(descriptor_of(&channel->socket), SHUT_RDWR);
        sem_post(&channel->replied);
    }
    pthread_mutex_unlock(&connection->lock);
    if (cause) {
        /* A host that closes every descriptor may have opened a file of its own in the place of stderr. */
        tell_of_loss(connection, cause, cause != closed_descriptors || descriptor_of(&connection->errors) >= 0);
    }
    pthread_mutex_unlock(&connection->loss_lock);
    pthread_setcancelstate(cancels, NULL);
}

static void before_fork(void) {
    pthread_mutex_lock(&tables_lock);
}

static void after_fork_in_parent(void) {
    pthread_mutex_unlock(&tables_lock);
}

/* The child keeps its view of mapped memory, but its writes stay its own. It has none of the other threads. */
static void after_fork_in_child(void) {
    for (Connection *connection = connections; connection; connection = connection->next) {
        for (Mapping *each = connection->is_inherited ? NULL : connection->mappings; each; each = each->next) {
            int file = descriptor_of(each->own_file ? each->own_file : &connection->shared_file);
            int flags = MAP_PRIVATE | MAP_FIXED | MAP_NORESERVE | (file < 0 ? MAP_ANONYMOUS : 0);
            off_t offset = file < 0 || each->own_file ? 0 : (off_t)each->position;
            mmap(each->address, each->bytes, PROT_READ | PROT_WRITE, flags, file, offset);
        }
        close_sockets(connection);
        close_file(&connection->shared_file);
        reset_locks(connection);
        connection->is_inherited = connection->is_lost = true;
        connection->is_attached = connection->is_answering = false;
        connection->parked = NULL;
        /* Another thread may have been moving these buffers. */
        connection->pending = (Buffer){0};
        for (Channel *channel = connection->channels; channel; channel = channel->next) {
            channel->sent = (Buffer){0};
        }
    }
    joining_lock = (pthread_mutex_t)PTHREAD_RECURSIVE_MUTEX_INITIALIZER_NP;
    unlock_messengers();
    pthread_mutex_unlock(&tables_lock);
}

__attribute__((constructor)) static void watch_forks(void) {
    pthread_atfork(before_fork, after_fork_in_parent, after_fork_in_child);
}

/* This runs after the host's exit handlers and static destructors, which can therefore still use their devices. */
__attribute__((destructor)) static void finish_at_exit(void) {
    Connection *connection = current;
    if (connection && !connection->is_lost) {
        finish_deferred(connection);
    }
    if (connection && connection->is_attached && pthread_mutex_trylock(&connection->lock) == 0) {
        pthread_mutex_unlock(&connection->lock);
        lose_connection(connection, false);
        /* The socket closes when the renderer has written its logs and ended. */
        receive_all(descriptor_of(&connection->control), &(char){0}, 1);
    }
}

static void make_current(Connection *connection) {
    pthread_mutex_lock(&tables_lock);
    Connection *old = current;
    connection->next = connections;
    current = connections = connection;
    pthread_mutex_unlock(&tables_lock);
    if (old) {
        drop_connection(old);
    }
}

static VkResult connect_to_renderer(void) {
    Connection *connection = malloc(sizeof *connection);
    Pool pool;
    Renderer renderer;
    VkResult result = connection ? find_pool(&pool) : VK_ERROR_OUT_OF_HOST_MEMORY;
    if (result != VK_SUCCESS || (!take_idle_renderer(&pool, &renderer) && (result = start_renderer(&pool, &renderer)) != VK_SUCCESS)) {
        free(connection);
        return result;
    }
    const char *check = setting_of("BROMO_CHECK");
    *connection = (Connection){.holders = 1, .control = renderer.control, .shared_file = renderer.shared_file,
                               .is_attached = setting_of("BROMO_JVM_OPTIONS"), .requests = NO_FILE,
                               .errors = identify(STDERR_FILENO), .is_checked = check && strchr(check, '1')};
    reset_locks(connection);
    make_current(connection);
    return VK_SUCCESS;
}

/* After its welcome the renderer sends only bad news, so any input means the end of the connection. */
static bool is_usable(Connection *connection) {
    int control = descriptor_of(&connection->control);
    bool is_whole = control >= 0 && descriptor_of(&connection->shared_file) >= 0 && !await_input(control, 0);
    if (!is_whole && !connection->is_lost) {
        lose_connection(connection, connection->devices != NULL);
    }
    return !connection->is_lost;
}

VkResult join_connection(Device *device) {
    pthread_mutex_lock(&joining_lock);
    VkResult result = current && is_usable(current) ? VK_SUCCESS : connect_to_renderer();
    Connection *connection = current;
    if (result == VK_SUCCESS && !connection->devices && (!add_first_channel(connection) || !start_answering(connection))) {
        result = report(VK_ERROR_OUT_OF_HOST_MEMORY, "vkCreateDevice: cannot make a socket or a thread: %s", strerror(errno));
    }
    if (result == VK_SUCCESS) {
        pthread_mutex_lock(&tables_lock);
        connection->holders++;
        device->connection = connection;
        device->next = connection->devices;
        connection->devices = device;
        pthread_mutex_unlock(&tables_lock);
    }
    pthread_mutex_unlock(&joining_lock);
    return result;
}

void leave_connection(Device *device) {
    Connection *connection = device->connection;
    deliver_parked(connection, ANY_SUBJECT);
    pthread_mutex_lock(&joining_lock);
    pthread_mutex_lock(&tables_lock);
    Device **link = &connection->devices;
    while (*link != device) {
        link = &(*link)->next;
    }
    *link = device->next;
    pthread_mutex_unlock(&tables_lock);
    /* A thread of the library's would keep a process alive whose own threads have all ended. */
    if (!connection->devices) {
        stop_answering(connection);
        forget_imports(connection);
    }
    pthread_mutex_unlock(&joining_lock);
    drop_connection(connection);
}
