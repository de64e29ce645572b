/* Sends and receives on Unix sockets. System calls are made directly, so that no thread is cancelled halfway. */
#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <sched.h>
#include <stdio.h>
#include <string.h>
#include <sys/ioctl.h>
#include <sys/param.h>
#include <sys/syscall.h>
#include <time.h>
#include <unistd.h>

#include "common.h"

enum { SPIN_NANOSECONDS = 100000, MOST_SKIPPED_SPINS = 255 };

/* A spin that pays saves about this much. */
enum { WAKE_NANOSECONDS = 20000 };

typedef union {
    struct cmsghdr header;
    char room[CMSG_SPACE(sizeof(int))];
} Rights;

static bool transfer_all(long call, int socket, const char *data, size_t bytes, int flags) {
    while (bytes > 0) {
        long moved = syscall(call, socket, data, MIN(bytes, PACKET_BYTES), flags, NULL, NULL);
        if (moved > 0) {
            data += moved;
            bytes -= (size_t)moved;
        } else if (moved == 0 || errno != EINTR) {
            return false;
        }
    }
    return true;
}

bool send_all(int socket, const void *data, size_t bytes) {
    return transfer_all(SYS_sendto, socket, data, bytes, MSG_NOSIGNAL);
}

bool receive_all(int socket, void *data, size_t bytes) {
    return transfer_all(SYS_recvfrom, socket, data, bytes, 0);
}

int64_t nanoseconds_now(void) {
    struct timespec time;
    clock_gettime(CLOCK_MONOTONIC, &time);
    return time.tv_sec * 1000000000 + time.tv_nsec;
}

/*
 * Waking a thread on an idle core takes longer than most commands, so both sides spin briefly before they sleep. They
 * yield meanwhile, since the other side or the queue may be waiting for this very core. Each spin in vain doubles the
 * number of waits that go without one. On a busy machine a yield can last a whole time slice, which is made up for too.
 */
static long spin(Spinner *spinner, int socket, void *data, size_t room) {
    int64_t end = nanoseconds_now() + SPIN_NANOSECONDS;
    long bytes;
    while ((bytes = syscall(SYS_recvfrom, socket, data, room, MSG_DONTWAIT, NULL, NULL)) < 0 && nanoseconds_now() < end) {
        sched_yield();
    }
    int64_t overdue = nanoseconds_now() - end;
    spinner->penalty = bytes >= 0 ? spinner->penalty / 2 : MIN(2 * spinner->penalty + 1, MOST_SKIPPED_SPINS);
    spinner->skips = bytes >= 0 ? 0 : spinner->penalty;
    if (overdue > SPIN_NANOSECONDS) {
        spinner->skips += (unsigned)MIN(overdue / WAKE_NANOSECONDS, MOST_SKIPPED_SPINS);
    }
    return bytes;
}

size_t receive_packet(Spinner *spinner, int socket, void *data, size_t room) {
    long bytes = -1;
    if (spinner->skips > 0) {
        spinner->skips--;
    } else {
        bytes = spin(spinner, socket, data, room);
    }
    while (bytes < 0 && (bytes = syscall(SYS_recvfrom, socket, data, room, 0, NULL, NULL)) < 0 && errno == EINTR) {
    }
    return bytes > 0 ? (size_t)bytes : 0;
}

/* The descriptor travels with the first byte. */
static bool transfer_first(long call, int socket, const void *data, Rights *rights, int flags) {
    struct msghdr message = {.msg_iov = &(struct iovec){(void *)data, 1}, .msg_iovlen = 1, .msg_control = rights,
                             .msg_controllen = sizeof *rights};
    long moved;
    while ((moved = syscall(call, socket, &message, flags)) < 0 && errno == EINTR) {
    }
    return moved == 1;
}

bool send_with_descriptor(int socket, const void *data, size_t bytes, int descriptor) {
    if (fcntl(descriptor, F_GETFD) < 0) {
        return send_all(socket, data, bytes);
    }
    Rights rights = {.room = {0}};
    rights.header = (struct cmsghdr){.cmsg_len = CMSG_LEN(sizeof(int)), .cmsg_level = SOL_SOCKET, .cmsg_type = SCM_RIGHTS};
    memcpy(CMSG_DATA(&rights.header), &descriptor, sizeof descriptor);
    return transfer_first(SYS_sendmsg, socket, data, &rights, MSG_NOSIGNAL) &&
           send_all(socket, (const char *)data + 1, bytes - 1);
}

bool receive_with_descriptor(int socket, void *data, size_t bytes, int *descriptor) {
    Rights rights = {.room = {0}};
    bool received = transfer_first(SYS_recvmsg, socket, data, &rights, MSG_CMSG_CLOEXEC);
    *descriptor = -1;
    if (rights.header.cmsg_type == SCM_RIGHTS && rights.header.cmsg_len == CMSG_LEN(sizeof(int))) {
        memcpy(descriptor, CMSG_DATA(&rights.header), sizeof *descriptor);
    }
    return received && receive_all(socket, (char *)data + 1, bytes - 1);
}

pid_t own_users_peer(int socket) {
    struct ucred peer;
    bool known = getsockopt(socket, SOL_SOCKET, SO_PEERCRED, &peer, &(socklen_t){sizeof peer}) == 0;
    return known && peer.uid == geteuid() ? peer.pid : -1;
}

Address address_in(const char *pool, int index) {
    Address address = {.name.sun_family = AF_UNIX};
    int length = snprintf(address.name.sun_path + 1, sizeof address.name.sun_path - 1, "bromo/%u/%s/%d", geteuid(), pool, index);
    address.bytes = (socklen_t)(offsetof(struct sockaddr_un, sun_path) + 1 + (size_t)length);
    return address;
}

int usable_cpus(void) {
    cpu_set_t usable;
    return sched_getaffinity(0, sizeof usable, &usable) == 0 ? CPU_COUNT(&usable) : CPU_SETSIZE;
}

int pool_size(void) {
    return 32 + 2 * usable_cpus();
}

int connect_to(Address address) {
    int end = socket(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC | SOCK_NONBLOCK, 0);
    if (end >= 0 && (connect(end, &address.name, address.bytes) != 0 || own_users_peer(end) < 0 ||
                     ioctl(end, FIONBIO, &(int){0}) != 0)) {
        close(end);
        return -1;
    }
    return end;
}

bool await_input(int descriptor, int milliseconds) {
    struct pollfd input = {.fd = descriptor, .events = POLLIN};
    /* The system call leaves the remaining time in its argument. */
    struct timespec left = {milliseconds / 1000, milliseconds % 1000 * 1000000L};
    long ready;
    while ((ready = syscall(SYS_ppoll, &input, 1, &left, NULL, 0)) < 0 && errno == EINTR) {
    }
    return ready > 0;
}
