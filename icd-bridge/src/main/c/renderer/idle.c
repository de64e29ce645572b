/* Keeps a renderer ready between the programs of its job, for as long as that is worth its memory. */
#include <dirent.h>
#include <errno.h>
#include <malloc.h>
#include <poll.h>
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "renderer.h"

/* A test runner starts its next test within the first time, so a renderer counts as idle only after it. */
enum { PAUSE_MILLISECONDS = 250, EVICTION_MILLISECONDS = 100, BACKLOG = 128 };

/* An idle renderer holds one of this pool's addresses, of which a user has one for each CPU. */
#define IDLE_POOL "idle"

/* This watches a process of the job, or is -1 if there is none that can be watched. */
static int job = -1;
static bool job_has_ended;

int watch_process(pid_t process) {
    return (int)syscall(SYS_pidfd_open, process, 0);
}

int accept_own_user(int listener) {
    int socket = accept4(listener, NULL, NULL, SOCK_CLOEXEC);
    if (socket >= 0 && own_users_peer(socket) < 0) {
        close(socket);
        return -1;
    }
    return socket;
}

static int listen_in(const char *pool, int size) {
    int listener = socket(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC | SOCK_NONBLOCK, 0);
    for (int index = 0; index < size; index++) {
        Address address = address_in(pool, index);
        if (bind(listener, &address.name, address.bytes) == 0 && listen(listener, BACKLOG) == 0) {
            return listener;
        }
    }
    close(listener);
    return -1;
}

static int watch_living(pid_t process) {
    int watch = watch_process(process);
    if (watch >= 0 && await_input(watch, 0)) {
        close(watch);
        errno = ESRCH;
        return -1;
    }
    return watch;
}

/* A session lasts for as long as any of its processes, which may be longer than its leader. */
static void watch_another_member(pid_t session) {
    DIR *processes = opendir("/proc");
    for (struct dirent *entry; job < 0 && processes && (entry = readdir(processes));) {
        pid_t process = atoi(entry->d_name);
        if (process > 0 && getsid(process) == session) {
            job = watch_living(process);
        }
    }
    if (processes) {
        closedir(processes);
    }
}

/* A leader in another namespace has no ID here, and an old kernel cannot watch. Then only the time limit applies. */
static void watch_job(bool is_first) {
    pid_t leader = atoi(arguments[ARGUMENT_JOB_LEADER]);
    close(job);
    job = is_first ? watch_living(leader) : -1;
    if (job < 0 && (!is_first || errno == ESRCH)) {
        if (strcmp(arguments[ARGUMENT_JOB_KIND], "session") == 0) {
            watch_another_member(leader);
        }
        job_has_ended = job < 0;
    }
}

int join_pool(void) {
    if (!*arguments[ARGUMENT_POOL]) {
        return -1;
    }
    watch_job(true);
    return listen_in(arguments[ARGUMENT_POOL], pool_size());
}

/* If all places are taken, this renderer ends one that has been idle for longer, whose job is less likely to go on. */
static int take_idle_place(void) {
    int size = usable_cpus();
    int place = listen_in(IDLE_POOL, size);
    for (int tries = 0; place < 0 && tries < size; tries++) {
        int other = connect_to(address_in(IDLE_POOL, (getpid() + tries) % size));
        if (other >= 0) {
            await_input(other, EVICTION_MILLISECONDS);
            close(other);
        }
        place = listen_in(IDLE_POOL, size);
    }
    return place;
}

static int64_t now(void) {
    return nanoseconds_now() / 1000000;
}

/* Returns a program's socket, or -1. `is_needed` becomes false unless the time has simply run out. */
static int await_until(int64_t deadline, int listener, int place, bool *is_needed) {
    for (int64_t left; *is_needed && (left = deadline - now()) > 0; *is_needed &= !job_has_ended) {
        struct pollfd inputs[] = {{job, POLLIN, 0}, {listener, POLLIN, 0}, {place, POLLIN, 0}};
        poll(inputs, COUNT(inputs), (int)left);
        int program = inputs[1].revents ? accept_own_user(listener) : -1;
        if (program >= 0) {
            return program;
        }
        if (inputs[0].revents) {
            watch_job(false);
        }
        /* The socket stays open, so that the other renderer waits until the place is free. */
        if (inputs[2].revents && accept_own_user(place) >= 0) {
            *is_needed = false;
        }
    }
    return -1;
}

int await_program(int listener) {
    int linger = atoi(arguments[ARGUMENT_LINGER_MILLISECONDS]);
    int64_t start = now();
    bool is_needed = !job_has_ended;
    int program = await_until(start + MIN(linger, PAUSE_MILLISECONDS), listener, -1, &is_needed);
    int place = program < 0 && is_needed && linger > PAUSE_MILLISECONDS ? take_idle_place() : -1;
    if (place >= 0) {
        malloc_trim(0);
        program = await_until(start + linger, listener, place, &is_needed);
        close(place);
    }
    return program;
}
