/* Serves one program, from the welcome to the end of the program or of its connection. */
#include <errno.h>
#include <poll.h>
#include <stdio.h>
#include <sys/time.h>
#include <unistd.h>

#include "renderer.h"

/* A renderer that needs longer to stop a dead program's work ends, which stops it too. */
enum { MOST_CLEARING_MICROSECONDS = 600000 };

pid_t host_process;

/* Returns false if the connection has ended. */
static bool take_message(int control) {
    char kind;
    int socket;
    if (!receive_with_descriptor(control, &kind, 1, &socket)) {
        return false;
    }
    if (kind == RELAYED_BATCH) {
        if (!relay_batch(control)) {
            send_all(control, &(char){NO_THREAD}, 1);
            return false;
        }
    } else if (socket >= 0 && kind == REQUEST_SOCKET) {
        set_request_socket(socket);
    } else if (socket < 0 || !add_channel(socket)) {
        send_all(control, &(char){NO_THREAD}, 1);
        close(socket);
    }
    return true;
}

static bool welcome(int control) {
    Welcome welcome = {0};
    int file = open_shared_file();
    if (file < 0) {
        snprintf(welcome.refusal, sizeof welcome.refusal, "the renderer process cannot make its shared memory: %m");
        send_all(control, &welcome, sizeof welcome);
        return false;
    }
    return send_with_descriptor(control, &welcome, sizeof welcome, file);
}

void serve(JNIEnv *env, int control, int listener) {
    host_process = own_users_peer(control);
    /* A child of the program may hold its socket open, so the process is watched too. */
    struct pollfd inputs[] = {{watch_process(host_process), POLLIN, 0}, {control, POLLIN, 0}, {listener, POLLIN, 0}};
    for (bool goes_on = welcome(control); goes_on;) {
        if (poll(inputs, COUNT(inputs), -1) < 0) {
            goes_on = errno == EINTR;
        } else if (inputs[0].revents || inputs[1].revents) {
            /* The end comes first, so that a program that starts right after it is not turned away. */
            goes_on = !inputs[0].revents && take_message(control);
        } else {
            close(accept_own_user(listener));
        }
    }
    close(inputs[0].fd);
    if (!users_options) {
        setitimer(ITIMER_REAL, &(struct itimerval){.it_value.tv_usec = MOST_CLEARING_MICROSECONDS}, NULL);
    }
    abandon_shared_file();
    shut_channels();
    (*env)->CallStaticVoidMethod(env, bridge.class, bridge.stop_work);
}

bool clear_away(JNIEnv *env) {
    if ((*env)->ExceptionCheck(env)) {
        return false;
    }
    await_channels();
    /* After an exception, JNI returns false. */
    if (!(*env)->CallStaticBooleanMethod(env, bridge.class, bridge.free_objects)) {
        return false;
    }
    close_shared_file();
    setitimer(ITIMER_REAL, &(struct itimerval){0}, NULL);
    return true;
}
