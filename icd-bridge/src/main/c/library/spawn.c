/*
 * Starts a renderer so that the host notices nothing. A first child starts the renderer and ends at once, which leaves
 * the renderer to init. That child has no exit signal, so the host gets no SIGCHLD and its wait() does not see it. Both
 * borrow the host's memory, as with vfork, so no page is copied and no fork handler runs.
 */
#include <errno.h>
#include <fcntl.h>
#include <sched.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

#include "connection.h"

/* This is clone() under a name that sanitizers do not intercept. They would treat the child as a forked copy. */
extern int __clone(int (*run)(void *), void *stack, int flags, void *argument, ...);

enum { STACK_BYTES = 32 << 10, MOST_SETTINGS = 256 };

typedef struct {
    _Alignas(16) char stacks[2][STACK_BYTES];
    const char *arguments[ARGUMENT_COUNT + 1];
    const char *environment[MOST_SETTINGS + 2];
    char linger[16];
    char leader[16];
    int socket;
    pid_t first_child;
} Launch;

/* The children run on the host's memory, so they make nothing but system calls. */
static int give_up(const Launch *launch) {
    Welcome failure = {.error = errno};
    send_all(launch->socket, &failure, sizeof failure);
    return EXIT_FAILURE;
}

static int become_renderer(void *argument) {
    const Launch *launch = argument;
    syscall(SYS_dup3, launch->socket, FIRST_CONTROL_SOCKET, 0);
    syscall(SYS_fcntl, FIRST_CONTROL_SOCKET, F_SETFD, 0);
    escape_valgrind(launch->first_child);
    syscall(SYS_execve, launch->arguments[0], launch->arguments, launch->environment);
    return give_up(launch);
}

static int start_orphan(void *argument) {
    Launch *launch = argument;
    launch->first_child = (pid_t)syscall(SYS_getpid);
    int flags = CLONE_VM | CLONE_VFORK | SIGCHLD;
    return __clone(become_renderer, launch->stacks[1] + STACK_BYTES, flags, launch) < 0 ? give_up(launch) : EXIT_SUCCESS;
}

/* Returns 0, or the errno. */
static int spawn(Launch *launch) {
    sigset_t all;
    sigset_t before;
    sigfillset(&all);
    /* A handler of the host's must not run in a child. */
    pthread_sigmask(SIG_SETMASK, &all, &before);
    int child = __clone(start_orphan, launch->stacks[0] + STACK_BYTES, CLONE_VM | CLONE_VFORK, launch);
    if (child < 0 && errno == EINVAL) {
        /* QEMU's user mode knows only children that signal their end. */
        child = __clone(start_orphan, launch->stacks[0] + STACK_BYTES, CLONE_VM | CLONE_VFORK | SIGCHLD, launch);
    }
    int error = child < 0 ? errno : 0;
    if (child > 0) {
        syscall(SYS_wait4, child, NULL, __WALL, NULL);
    }
    pthread_sigmask(SIG_SETMASK, &before, NULL);
    return error;
}

static void describe(Launch *launch, const Pool *pool) {
    snprintf(launch->linger, sizeof launch->linger, "%d", pool->linger_milliseconds);
    snprintf(launch->leader, sizeof launch->leader, "%d", pool->leader);
    launch->arguments[0] = renderer_path();
    launch->arguments[ARGUMENT_BUILD] = build_id;
    launch->arguments[ARGUMENT_JAVA_HOME] = pool->java_home;
    launch->arguments[ARGUMENT_CACHE] = "cache";
    launch->arguments[ARGUMENT_POOL] = pool->name;
    launch->arguments[ARGUMENT_LINGER_MILLISECONDS] = launch->linger;
    launch->arguments[ARGUMENT_JOB_KIND] = pool->is_session ? "session" : "command";
    launch->arguments[ARGUMENT_JOB_LEADER] = launch->leader;
    /* In the C locale, Java cannot open a path that is not ASCII. */
    size_t count = 0;
    launch->environment[count++] = "LC_ALL=C.UTF-8";
    for (char **entry = environ; entry && *entry && count <= MOST_SETTINGS; entry++) {
        if (is_renderers_setting(*entry)) {
            launch->environment[count++] = *entry;
        }
    }
}

/* Returns false if the renderer ended without a word. */
static bool try_to_start(Launch *launch, Renderer *renderer, Welcome *welcome) {
    int ends[2];
    *renderer = (Renderer){NO_FILE, NO_FILE};
    *welcome = (Welcome){0};
    if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends) != 0) {
        welcome->error = errno;
        return true;
    }
    File theirs = own_file(ends[1]);
    renderer->control = own_file(ends[0]);
    launch->socket = theirs.descriptor;
    welcome->error = theirs.descriptor < 0 || renderer->control.descriptor < 0 ? EMFILE : spawn(launch);
    close_file(&theirs);
    if (welcome->error) {
        close_file(&renderer->control);
        return true;
    }
    return receive_welcome(renderer, welcome);
}

VkResult start_renderer(const Pool *pool, Renderer *renderer) {
    Launch *launch = calloc(1, sizeof *launch);
    if (!launch) {
        return VK_ERROR_OUT_OF_HOST_MEMORY;
    }
    describe(launch, pool);
    Welcome welcome;
    bool answered = try_to_start(launch, renderer, &welcome);
    if (!answered) {
        /* A renderer ends when it finds its AOT cache damaged, unless the damage has crashed it first. */
        launch->arguments[ARGUMENT_CACHE] = "nocache";
        answered = try_to_start(launch, renderer, &welcome);
    }
    free(launch);
    if (renderer->control.descriptor >= 0) {
        return VK_SUCCESS;
    }
    if (answered && *welcome.refusal) {
        return report(VK_ERROR_INITIALIZATION_FAILED, "%s", welcome.refusal);
    }
    /* A welcome without its descriptor means that this process had no room for one. */
    return report(VK_ERROR_INITIALIZATION_FAILED, "cannot start the renderer process %s: %s", renderer_path(),
                  answered ? strerror(welcome.error ? welcome.error : EMFILE) : "it ended before it was ready");
}
