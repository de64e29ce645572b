/*
 * Compiled Java code faults on purpose, for safepoints and null checks, so the JVM must see these signals first. Left to
 * itself it would also turn the host's own crashes into JVM crash reports. Bromo therefore owns the handlers: it asks
 * the JVM, and then does what the host had arranged.
 */
#include <dlfcn.h>
#include <errno.h>
#include <pthread.h>
#include <stdatomic.h>
#include <unistd.h>

#include "bridge.h"
#include "sigaction_hook.h"

typedef void (*Handler)(int, siginfo_t *, void *);
typedef int (*JvmHandler)(int, siginfo_t *, void *, int abort_if_unknown);

/* The C library's own sigaction, which no preloaded library intercepts. */
extern int __sigaction(int, const struct sigaction *, struct sigaction *);

enum { LAYERS = 8 };

static const int faults[] = {SIGSEGV, SIGBUS, SIGFPE, SIGILL};
static const int borrowed[] = {SIGPIPE, SIGXFSZ};

static _Atomic JvmHandler jvm_handler;
static struct sigaction borrowed_actions[COUNT(borrowed)];
static pthread_mutex_t claim_lock = PTHREAD_MUTEX_INITIALIZER;
static bool libjsig_chains;
static pid_t own_process;
static pthread_t launching_thread;

/*
 * A host that installs a handler keeps the one that it replaced, to call or restore later. So each host action that
 * Bromo covers gets a handler function of its own, and that function always leads to the same action.
 */
static struct sigaction covered[COUNT(faults)][LAYERS];
static unsigned covered_count[COUNT(faults)];

/* COUNT(faults) for any other signal. */
static size_t index_of(int number) {
    size_t fault = 0;
    while (fault < COUNT(faults) && faults[fault] != number) {
        fault++;
    }
    return fault;
}

static void pass_on(struct sigaction *host, int number, siginfo_t *info, void *context) {
    struct sigaction action = *host;
    bool sent = info->si_code <= 0;
    if (action.sa_handler == SIG_IGN && sent) {
        return;
    }
    if (action.sa_handler == SIG_DFL || action.sa_handler == SIG_IGN) {
        /* A real fault happens again on return, with its own address and registers for the core dump. */
        __sigaction(number, &(struct sigaction){.sa_handler = SIG_DFL}, NULL);
        if (sent) {
            raise(number);
        }
        return;
    }
    if (action.sa_flags & SA_RESETHAND) {
        host->sa_handler = SIG_DFL;
    }
    if (action.sa_flags & SA_SIGINFO) {
        action.sa_sigaction(number, info, context);
    } else {
        action.sa_handler(number);
    }
}

static void handle(unsigned layer, int number, siginfo_t *info, void *context) {
    int saved_errno = errno;
    JvmHandler jvm = jvm_handler;
    if (!jvm || !jvm(number, info, context, false)) {
        /* With libjsig, the JVM has already tried the host's handler. */
        struct sigaction none = {.sa_handler = SIG_DFL};
        pass_on(libjsig_chains && jvm ? &none : &covered[index_of(number)][layer], number, info, context);
    }
    errno = saved_errno;
}

#define LAYER(n)                                                                                                       \
    static void handle_##n(int number, siginfo_t *info, void *context) {                                               \
        handle(n, number, info, context);                                                                              \
    }
LAYER(0) LAYER(1) LAYER(2) LAYER(3) LAYER(4) LAYER(5) LAYER(6) LAYER(7)

static const Handler handlers[LAYERS] = {handle_0, handle_1, handle_2, handle_3,
                                         handle_4, handle_5, handle_6, handle_7};

/* LAYERS for a handler that is not Bromo's. */
static unsigned layer_of(const struct sigaction *action) {
    unsigned layer = 0;
    while (layer < LAYERS && action->sa_sigaction != handlers[layer]) {
        layer++;
    }
    return layer;
}

static unsigned layer_for(size_t fault, const struct sigaction *host) {
    for (unsigned i = 0; i < covered_count[fault] && i < LAYERS; i++) {
        if (covered[fault][i].sa_handler == host->sa_handler) {
            return i;
        }
    }
    /* When all are taken, the first is spared: it is what the host had before Bromo came. */
    unsigned next = covered_count[fault]++;
    return next < LAYERS ? next : 1 + next % (LAYERS - 1);
}

/* Installs Bromo's handler in front of an action, with that action's mask and stack. */
static void cover(size_t fault, struct sigaction action) {
    if (layer_of(&action) == LAYERS) {
        unsigned layer = layer_for(fault, &action);
        covered[fault][layer] = action;
        action.sa_sigaction = handlers[layer];
    }
    /* A host that restores Bromo's handler with signal() drops SA_SIGINFO. */
    action.sa_flags = (action.sa_flags & (SA_ONSTACK | SA_NODEFER)) | SA_SIGINFO | SA_RESTART;
    __sigaction(faults[fault], &action, NULL);
}

/* A handler may call sigaction, so none may run on a thread that holds the lock. */
static sigset_t lock_actions(void) {
    sigset_t all;
    sigset_t before;
    sigfillset(&all);
    pthread_sigmask(SIG_SETMASK, &all, &before);
    pthread_mutex_lock(&claim_lock);
    return before;
}

static void unlock_actions(sigset_t before) {
    pthread_mutex_unlock(&claim_lock);
    pthread_sigmask(SIG_SETMASK, &before, NULL);
}

static void claim(void) {
    sigset_t mask = lock_actions();
    for (size_t i = 0; i < COUNT(faults); i++) {
        struct sigaction current;
        __sigaction(faults[i], NULL, &current);
        cover(i, current);
    }
    unlock_actions(mask);
}

/*
 * The host's sigaction, when libbromo_signals.so is preloaded: it sets and reads what lies behind Bromo's handler. The
 * JVM must see the real handler, or it would install its own, and a child of vfork must not write to these tables.
 */
static bool intercept(int number, const struct sigaction *action, struct sigaction *previous) {
    size_t fault = index_of(number);
    if (fault == COUNT(faults) || getpid() != own_process || pthread_equal(pthread_self(), launching_thread)) {
        return false;
    }
    sigset_t mask = lock_actions();
    struct sigaction current;
    __sigaction(number, NULL, &current);
    unsigned layer = layer_of(&current);
    if (layer < LAYERS) {
        current = covered[fault][layer];
    }
    if (action) {
        cover(fault, *action);
    }
    unlock_actions(mask);
    if (previous) {
        *previous = current;
    }
    return true;
}

static void set_hook(SigactionHook hook) {
    _Atomic SigactionHook *preloaded = dlsym(RTLD_DEFAULT, "bromo_sigaction_hook");
    if (preloaded && !dlsym(RTLD_DEFAULT, "JVM_begin_signal_setting")) {
        *preloaded = hook;
    }
}

void signals_reclaim(void) {
    struct sigaction current;
    if (jvm_handler && !libjsig_chains && __sigaction(SIGSEGV, NULL, &current) == 0 &&
        (layer_of(&current) == LAYERS || !(current.sa_flags & SA_SIGINFO))) {
        claim();
    }
}

void signals_before_launch(void *library) {
    for (size_t i = 0; i < COUNT(borrowed); i++) {
        sigaction(borrowed[i], NULL, &borrowed_actions[i]);
    }
    jvm_handler = (JvmHandler)dlsym(library, "JVM_handle_linux_signal");
    own_process = getpid();
    launching_thread = pthread_self();
    set_hook(intercept);
    claim();
}

/* A preloaded libjsig keeps in place whatever is installed between these two calls, and only records later actions. */
static void enlist_libjsig(void) {
    Function begin = (Function)dlsym(RTLD_DEFAULT, "JVM_begin_signal_setting");
    Function end = (Function)dlsym(RTLD_DEFAULT, "JVM_end_signal_setting");
    if (begin && end) {
        struct sigaction ours[COUNT(faults)];
        for (size_t i = 0; i < COUNT(faults); i++) {
            __sigaction(faults[i], NULL, &ours[i]);
        }
        begin();
        for (size_t i = 0; i < COUNT(faults); i++) {
            sigaction(faults[i], &ours[i], NULL);
        }
        end();
        for (size_t i = 0; i < COUNT(faults); i++) {
            sigaction(faults[i], &covered[i][0], NULL);
        }
        libjsig_chains = true;
    }
}

void signals_after_launch(void) {
    enlist_libjsig();
    for (size_t i = 0; i < COUNT(borrowed); i++) {
        sigaction(borrowed[i], &borrowed_actions[i], NULL);
    }
}

void signals_forget_jvm(void) {
    jvm_handler = NULL;
}

void unblock_faults(sigset_t *mask) {
    for (size_t i = 0; i < COUNT(faults); i++) {
        sigdelset(mask, faults[i]);
    }
}

static int suspend_signal;

/* Programs and run-times take real-time signals from either end of the range, so this starts in the middle. */
int spare_signal(void) {
    struct sigaction action;
    suspend_signal = (SIGRTMIN + SIGRTMAX) / 2;
    while (suspend_signal < SIGRTMAX && sigaction(suspend_signal, NULL, &action) == 0 && action.sa_handler != SIG_DFL) {
        suspend_signal++;
    }
    return suspend_signal;
}

void block_host_signals(sigset_t *before) {
    sigset_t mask;
    sigfillset(&mask);
    unblock_faults(&mask);
    if (suspend_signal) {
        sigdelset(&mask, suspend_signal);
    }
    pthread_sigmask(SIG_SETMASK, &mask, before);
}
