/* Hosts that check that the driver has left their process as it was. */
#include <glob.h>
#include <locale.h>
#include <pthread.h>
#include <signal.h>
#include <stdatomic.h>
#include <sys/resource.h>

#include "figures.h"
#include "rig.h"

enum { OWN_STATUS = 7 };

static Client shared;
static int *volatile nowhere;

static atomic_int rounds;
static atomic_bool is_over;

static void *churn(void *unused) {
    for (VkFence fence; !is_over; rounds++) {
        MUST(vkCreateFence, shared.device, &(VkFenceCreateInfo){TYPE(FENCE_CREATE_INFO)}, NULL, &fence);
        vkDestroyFence(shared.device, fence, NULL);
    }
    return unused;
}

static pthread_t churners[2];

static void join_and_clean_up(void) {
    is_over = true;
    for (size_t i = 0; i < COUNT(churners); i++) {
        pthread_join(churners[i], NULL);
    }
    fill_and_check(&shared);
    close_client(&shared);
    puts("cleaned up");
}

static void exit_while_busy(void) {
    atexit(join_and_clean_up);
    shared = open_client();
    for (size_t i = 0; i < COUNT(churners); i++) {
        churners[i] = start(churn, NULL);
    }
    while (rounds < 1000) {
        usleep(1000);
    }
    exit(OWN_STATUS);
}

static void draw_and_say_so(void) {
    draw_once();
    puts("drawn");
}

static void first_device_at_exit(void) {
    atexit(draw_and_say_so);
    exit(OWN_STATUS);
}

static bool draws_in_destructor;

__attribute__((destructor)) static void destruct(void) {
    if (draws_in_destructor) {
        fill_and_check(&shared);
        close_client(&shared);
        puts("cleaned up");
    }
}

static void device_in_destructor(void) {
    shared = open_client();
    draws_in_destructor = true;
    exit(OWN_STATUS);
}

static void exit_in_handler(int number) {
    (void)number;
    exit(OWN_STATUS);
}

static void exit_from_signal_during_wait(void) {
    shared = open_client();
    signal(SIGALRM, exit_in_handler);
    ualarm(200000, 0);
    wait_for_fence(&shared);
}

static void segfault(void) {
    setrlimit(RLIMIT_CORE, &(struct rlimit){0, 0});
    work();
    *nowhere = 1;
}

static void never_called(int number) {
    EXPECT(number == 0);
}

/* All of it is compared as bytes. */
typedef struct {
    struct {
        void (*handler)(int);
        long flags;
        long is_blocked;
    } signals[NSIG];
    stack_t signal_stack;
    struct rlimit limits[RLIM_NLIMITS];
    char **environment;
    char locale[64];
    char folder[4096];
    long session;
} State;

static void observe(State *state) {
    sigset_t mask;
    sigprocmask(SIG_SETMASK, NULL, &mask);
    for (int number = 1; number < NSIG; number++) {
        struct sigaction action = {0};
        sigaction(number, NULL, &action);
        state->signals[number].handler = action.sa_handler;
        state->signals[number].flags = action.sa_flags;
        state->signals[number].is_blocked = sigismember(&mask, number);
    }
    sigaltstack(NULL, &state->signal_stack);
    for (int resource = 0; resource < RLIM_NLIMITS; resource++) {
        getrlimit(resource, &state->limits[resource]);
    }
    state->environment = environ;
    snprintf(state->locale, sizeof state->locale, "%s", setlocale(LC_ALL, NULL));
    EXPECT(getcwd(state->folder, sizeof state->folder));
    state->session = getsid(0);
}

static void unchanged_process(void) {
    static State before, during, after;
    struct rlimit files;
    getrlimit(RLIMIT_NOFILE, &files);
    files.rlim_cur = 200;
    setrlimit(RLIMIT_NOFILE, &files);
    sigset_t mask;
    sigemptyset(&mask);
    sigaddset(&mask, SIGUSR2);
    sigprocmask(SIG_SETMASK, &mask, NULL);
    signal(SIGBUS, never_called);
    signal(SIGCHLD, never_called);
    observe(&before);

    Rig rig = furnish(open_client());
    draw_and_check(&rig, 1);
    observe(&during);
    EXPECT(mappings_of(getpid(), "/libjvm.so") == 0 && mappings_of(renderer_pid(), "/libjvm.so") > 0);
    EXPECT(threads_of(getpid()) == 2);
    clear_away(&rig);
    close_client(&rig.client);
    observe(&after);

    EXPECT(memcmp(&before, &during, sizeof before) == 0 && memcmp(&before, &after, sizeof before) == 0);
    EXPECT(!getenv("LD_PRELOAD") && !getenv("ASAN_OPTIONS") && !getenv("LSAN_OPTIONS") && !getenv("TSAN_OPTIONS"));
}

/* If the library's thread left the signal unblocked, it would end the process. */
static void waits_for_signal(void) {
    shared = open_client();
    fill_and_check(&shared);
    sigset_t terminate;
    sigemptyset(&terminate);
    sigaddset(&terminate, SIGTERM);
    pthread_sigmask(SIG_BLOCK, &terminate, NULL);
    kill(getpid(), SIGTERM);
    int number;
    EXPECT(sigwait(&terminate, &number) == 0 && number == SIGTERM);
}

static void no_files(void) {
    shared = open_client();
    char pattern[128];
    snprintf(pattern, sizeof pattern, "{/tmp/hsperfdata_*/%d,/tmp/.java_pid%d,*}", renderer_pid(), renderer_pid());
    EXPECT(glob(pattern, GLOB_BRACE, NULL, &(glob_t){0}) == GLOB_NOMATCH);
}

int main(int count, char **arguments) {
    static const Scenario scenarios[] = {
        SCENARIO(exit_while_busy),
        SCENARIO(first_device_at_exit),
        SCENARIO(device_in_destructor),
        SCENARIO(exit_from_signal_during_wait),
        SCENARIO(segfault),
        SCENARIO(unchanged_process),
        SCENARIO(waits_for_signal),
        SCENARIO(no_files),
    };
    return run_scenario(scenarios, COUNT(scenarios), arguments[count - 1]);
}
