/*
 * The renderer: a process with a JVM, which runs the commands of one program at a time. The library starts it, and
 * docs/processes.md describes its life.
 */
#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <stdarg.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "renderer.h"

/* Some of these threads run Java, where the shader compiler recurses. */
enum { STACK_BYTES = 2 << 20 };

char **arguments;
const char *users_options;

static atomic_bool has_started;

char *installed_file(const char *extension) {
    char *path;
    int folder = (int)(strrchr(arguments[0], '/') - arguments[0]);
    if (asprintf(&path, "%.*s/bromo-%s.%s", folder, arguments[0], build_hash, extension) < 0) {
        refuse("no memory to start the JVM");
    }
    return path;
}

void refuse(const char *format, ...) {
    Welcome welcome = {0};
    va_list values;
    va_start(values, format);
    vsnprintf(welcome.refusal, sizeof welcome.refusal, format, values);
    va_end(values);
    send_all(FIRST_CONTROL_SOCKET, &welcome, sizeof welcome);
    _exit(EXIT_FAILURE);
}

bool start_thread(void *(*run)(void *), void *argument) {
    pthread_attr_t attributes;
    pthread_attr_init(&attributes);
    pthread_attr_setdetachstate(&attributes, PTHREAD_CREATE_DETACHED);
    pthread_attr_setstacksize(&attributes, STACK_BYTES);
    pthread_t thread;
    bool started = pthread_create(&thread, &attributes, run, argument) == 0;
    pthread_attr_destroy(&attributes);
    return started;
}

/* A pipe that stayed open here would keep a test runner waiting. */
static void close_hosts_files(void) {
    if (syscall(SYS_close_range, FIRST_CONTROL_SOCKET + 1, ~0u, 0) != 0) {
        for (int file = FIRST_CONTROL_SOCKET + 1, end = getdtablesize(); file < end; file++) {
            close(file);
        }
    }
    fcntl(FIRST_CONTROL_SOCKET, F_SETFD, FD_CLOEXEC);
    for (int stream = STDIN_FILENO; stream <= STDERR_FILENO; stream++) {
        /* The user's flags may ask for a log on the host's output. */
        if (!users_options || stream == STDIN_FILENO || fcntl(stream, F_GETFD) < 0) {
            close(stream);
            open("/dev/null", O_RDWR);
        }
    }
}

static void reset_signals(void) {
    for (int number = 1; number < NSIG; number++) {
        signal(number, number == SIGPIPE || number == SIGXFSZ ? SIG_IGN : SIG_DFL);
    }
    sigset_t none;
    sigemptyset(&none);
    sigprocmask(SIG_SETMASK, &none, NULL);
}

/* A renderer may go on to serve other programs, so whatever ends its first one must not reach it. */
static void detach(void) {
    setsid();
    close_hosts_files();
    reset_signals();
    char folder[4096];
    /* The user's flags may name files beside the host. A JVM cannot start in a folder that has been removed. */
    if ((!users_options || !getcwd(folder, sizeof folder)) && chdir("/") != 0) {
        refuse("the renderer process cannot enter the root folder: %m");
    }
    if (!users_options) {
        setrlimit(RLIMIT_CORE, &(struct rlimit){0, 0});
    }
}

/* The JVM gets a thread of its own, since HotSpot cannot rely on the size of the first thread's stack. */
static void *run(void *unused) {
    JNIEnv *env = launch_jvm();
    load_bridge(env);
    await_cache_check();
    has_started = true;
    int listener = join_pool();
    for (int control = FIRST_CONTROL_SOCKET; control >= 0;) {
        serve(env, control, listener);
        if (listener < 0) {
            break;
        }
        close(control);
        control = clear_away(env) ? await_program(listener) : -1;
    }
    /* The host waits for its socket to close, so its logs and recordings are complete when it exits. */
    if (users_options) {
        (*java_vm)->DestroyJavaVM(java_vm);
        fflush(NULL);
    }
    _exit(EXIT_SUCCESS);
    return unused;
}

int main(int count, char **given) {
    if (count != ARGUMENT_COUNT) {
        fputs("bromo: the Vulkan driver starts this program by itself; see \"bromo help\"\n", stderr);
        return 2;
    }
    arguments = given;
    users_options = getenv("BROMO_JVM_OPTIONS");
    detach();
    if (strcmp(arguments[ARGUMENT_BUILD], build_id) != 0) {
        refuse("%s is of another build than the driver that this program has loaded; start the program again", given[0]);
    }
    int first_program = fcntl(FIRST_CONTROL_SOCKET, F_DUPFD_CLOEXEC, 0);
    if (!start_thread(run, NULL)) {
        refuse("the renderer process cannot start a thread");
    }
    /* A start that hangs must not outlive its program. */
    while (poll(&(struct pollfd){.fd = first_program, .events = POLLRDHUP}, 1, -1) < 0) {
    }
    if (!has_started) {
        _exit(EXIT_FAILURE);
    }
    close(first_program);
    for (;;) {
        pause();
    }
}
