/* Starts the driver's own native threads. */
#include <pthread.h>

#include "bridge.h"

/* Some of these threads run Java, where the shader compiler recurses. */
enum { OWN_STACK_BYTES = 2 << 20 };

bool start_thread(void *(*run)(void *), void *argument) {
    pthread_attr_t attributes;
    pthread_attr_init(&attributes);
    pthread_attr_setdetachstate(&attributes, PTHREAD_CREATE_DETACHED);
    pthread_attr_setstacksize(&attributes, OWN_STACK_BYTES);
    sigset_t mask;
    block_host_signals(&mask);
    pthread_t thread;
    bool started = pthread_create(&thread, &attributes, run, argument) == 0;
    pthread_sigmask(SIG_SETMASK, &mask, NULL);
    pthread_attr_destroy(&attributes);
    return started;
}
