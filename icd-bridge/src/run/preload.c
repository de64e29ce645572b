/*
 * libbromo_signals.so, which "bromo run" preloads. It passes every call on unchanged until Bromo starts a JVM in the
 * process. From then on, a handler that the host installs for a fault goes behind Bromo's at once.
 */
#include <dlfcn.h>
#include <stdatomic.h>
#include <stddef.h>

#include "sigaction_hook.h"

typedef int (*Sigaction)(int, const struct sigaction *, struct sigaction *);
typedef sighandler_t (*Signal)(int, sighandler_t);

_Atomic SigactionHook bromo_sigaction_hook;

static _Atomic Sigaction next_sigaction;
static _Atomic Signal next_signal;
static _Atomic Signal next_sysv_signal;

/* A signal handler could not call dlsym. A sanitizer or another library may need these before constructors run. */
__attribute__((constructor)) static void find_next(void) {
    if (!next_sysv_signal) {
        next_sigaction = (Sigaction)dlsym(RTLD_NEXT, "sigaction");
        next_signal = (Signal)dlsym(RTLD_NEXT, "signal");
        next_sysv_signal = (Signal)dlsym(RTLD_NEXT, "__sysv_signal");
    }
}

int sigaction(int number, const struct sigaction *action, struct sigaction *previous) {
    find_next();
    SigactionHook hook = bromo_sigaction_hook;
    return hook && hook(number, action, previous) ? 0 : next_sigaction(number, action, previous);
}

static sighandler_t set_handler(int number, sighandler_t handler, int flags, _Atomic Signal *next) {
    find_next();
    SigactionHook hook = bromo_sigaction_hook;
    struct sigaction action = {.sa_handler = handler, .sa_flags = flags};
    struct sigaction previous;
    return hook && handler != SIG_ERR && hook(number, &action, &previous) ? previous.sa_handler
                                                                          : (*next)(number, handler);
}

sighandler_t signal(int number, sighandler_t handler) {
    return set_handler(number, handler, SA_RESTART, &next_signal);
}

/* What signal() is in a program that was compiled as strict ISO C. */
sighandler_t __sysv_signal(int number, sighandler_t handler) {
    return set_handler(number, handler, (int)(SA_RESETHAND | SA_NODEFER), &next_sysv_signal);
}

/* LeakSanitizer reads one file of suppressions, and a program's own replaces lsan.supp. These come on top of either. */
const char *__lsan_default_suppressions(void) {
    return "leak:libjvm.so\n";
}
