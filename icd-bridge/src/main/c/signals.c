/*
 * Compiled Java code faults on purpose, for safepoints and null checks, so the JVM must see these signals first. Left to
 * itself it would also turn the host's own crashes into JVM crash reports. Bromo therefore owns the handlers: it asks
 * the JVM, and then does what the host had arranged.
 */
#include <dlfcn.h>
#include <errno.h>
#include <pthread.h>
#include <stdatomic.h>

#include "bridge.h"

typedef void (*Handler)(int, siginfo_t *, void *);
typedef int (*JvmHandler)(int, siginfo_t *, void *, int abort_if_unknown);

/* The C library's own sigaction, which libjsig does not intercept. */
extern int __sigaction(int, const struct sigaction *, struct sigaction *);

enum { LAYERS = 8 };

static const int faults[] = {SIGSEGV, SIGBUS, SIGFPE, SIGILL};
static const int borrowed[] = {SIGPIPE, SIGXFSZ};

static _Atomic JvmHandler jvm_handler;
static struct sigaction borrowed_actions[COUNT(borrowed)];
static pthread_mutex_t claim_lock = PTHREAD_MUTEX_INITIALIZER;
static bool libjsig_chains;

/*
 * A host that installs a handler keeps the one that it replaced, to call or restore later. So each host action that
 * Bromo covers gets a handler function of its own, and that function always leads to the same action.
 */
static struct sigaction covered[COUNT(faults)][LAYERS];
static unsigned covered_count[COUNT(faults)];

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
        size_t fault = 0;
        while (faults[fault] != number) {
            fault++;
        }
        /* With libjsig, the JVM has already tried the host's handler. */
        struct sigaction none = {.sa_handler = SIG_DFL};
        pass_on(libjsig_chains && jvm ? &none : &covered[fault][layer], number, info, context);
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

static bool is_claimed(int number, struct sigaction *current) {
    sigaction(number, NULL, current);
    for (size_t i = 0; i < LAYERS; i++) {
        if (current->sa_sigaction == handlers[i]) {
            return true;
        }
    }
    return false;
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

static void claim(void) {
    pthread_mutex_lock(&claim_lock);
    for (size_t i = 0; i < COUNT(faults); i++) {
        struct sigaction action;
        bool claimed = is_claimed(faults[i], &action);
        if (!claimed) {
            unsigned layer = layer_for(i, &action);
            covered[i][layer] = action;
            action.sa_sigaction = handlers[layer];
        }
        /* A host that restores Bromo's handler with signal() drops SA_SIGINFO. */
        action.sa_flags = (action.sa_flags & (SA_ONSTACK | SA_NODEFER)) | SA_SIGINFO | SA_RESTART;
        sigaction(faults[i], &action, NULL);
    }
    pthread_mutex_unlock(&claim_lock);
}

void signals_reclaim(void) {
    struct sigaction current;
    if (jvm_handler && !libjsig_chains && !(is_claimed(SIGSEGV, &current) && current.sa_flags & SA_SIGINFO)) {
        claim();
    }
}

void signals_before_launch(void *library) {
    for (size_t i = 0; i < COUNT(borrowed); i++) {
        sigaction(borrowed[i], NULL, &borrowed_actions[i]);
    }
    jvm_handler = (JvmHandler)dlsym(library, "JVM_handle_linux_signal");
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
