/* Hosts that a careless JVM would damage. */
#include <glob.h>
#include <locale.h>
#include <pthread.h>
#include <setjmp.h>
#include <signal.h>
#include <stdatomic.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <ucontext.h>

#include "rig.h"

enum { OWN_STATUS = 7 };

static Client shared;
static int *volatile nowhere;

static pthread_t spawn(void *(*run)(void *), size_t stack_bytes) {
    pthread_attr_t attributes;
    pthread_attr_init(&attributes);
    pthread_attr_setstacksize(&attributes, stack_bytes);
    pthread_t thread;
    EXPECT(pthread_create(&thread, &attributes, run, NULL) == 0);
    return thread;
}

__attribute__((noinline)) static void use_stack(void) {
    volatile char frame[7 << 20];
    for (size_t i = sizeof frame; i > 0; i -= 4096) {
        frame[i - 1] = 1;
    }
}

static void deep_stack(void) {
    work();
    use_stack();
}

static atomic_int rounds;

/* Makes garbage in Java until the device is lost. */
static void *churn(void *unused) {
    VkFence fence;
    while (vkCreateFence(shared.device, &(VkFenceCreateInfo){TYPE(FENCE_CREATE_INFO)}, NULL, &fence) == VK_SUCCESS) {
        vkDestroyFence(shared.device, fence, NULL);
        rounds++;
    }
    return unused;
}

static pthread_t churners[2];

static void join_and_clean_up(void) {
    for (size_t i = 0; i < COUNT(churners); i++) {
        pthread_join(churners[i], NULL);
    }
    close_client(&shared);
    puts("cleaned up");
}

static void exit_while_busy(void) {
    atexit(join_and_clean_up);
    shared = open_client();
    for (size_t i = 0; i < COUNT(churners); i++) {
        churners[i] = spawn(churn, 1 << 20);
    }
    while (rounds < 20000) {
        usleep(1000);
    }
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

static sigjmp_buf recovery;
static volatile sig_atomic_t expecting_fault;
static struct sigaction replaced;

static void recover(int number, siginfo_t *info, void *context) {
    (void)context;
    EXPECT(expecting_fault && number == SIGSEGV && info->si_addr == NULL);
    expecting_fault = false;
    siglongjmp(recovery, 1);
}

static void chain(int number, siginfo_t *info, void *context) {
    EXPECT(expecting_fault);
    EXPECT(write(STDOUT_FILENO, "chained\n", 8) == 8);
    replaced.sa_sigaction(number, info, context);
}

static void handle_segfaults(void (*handler)(int, siginfo_t *, void *)) {
    sigaction(SIGSEGV, &(struct sigaction){.sa_sigaction = handler, .sa_flags = SA_SIGINFO}, &replaced);
}

static void fault_and_recover(void) {
    if (sigsetjmp(recovery, 1) == 0) {
        expecting_fault = true;
        *nowhere = 1;
    }
    EXPECT(!expecting_fault);
}

/* Long enough for compiled Java code to meet safepoints, each of which is a SIGSEGV. */
static void keep_java_busy(void) {
    enum { FENCES = 20000 };
    static VkFence fences[FENCES];
    for (size_t i = 0; i < FENCES; i++) {
        fences[i] = shared.fence;
    }
    for (int i = 0; i < 500; i++) {
        EXPECT(vkWaitForFences(shared.device, FENCES, fences, VK_FALSE, 0) == VK_TIMEOUT);
    }
}

static void earlier_handler(void) {
    handle_segfaults(recover);
    shared = open_client();
    keep_java_busy();
    fault_and_recover();
}

static void later_handler(void) {
    shared = open_client();
    handle_segfaults(recover);
    keep_java_busy();
    fault_and_recover();
}

/* As test frameworks do around each test. */
static void swapped_handlers(void) {
    handle_segfaults(recover);
    shared = open_client();
    for (int i = 0; i < 20; i++) {
        handle_segfaults(chain);
        fill_and_check(&shared);
        if (i == 19) {
            fault_and_recover();
        }
        sigaction(SIGSEGV, &replaced, NULL);
    }
    fill_and_check(&shared);
    fault_and_recover();
}

static void never_called(int number) {
    EXPECT(number == 0);
}

static void expect_handler(void (*handler)(int, siginfo_t *, void *)) {
    struct sigaction current;
    EXPECT(sigaction(SIGSEGV, NULL, &current) == 0 && current.sa_sigaction == handler);
}

/* No Vulkan command comes between a swap and the JVM's next fault. */
static void swapped_during_a_submission(void) {
    handle_segfaults(recover);
    Rig rig = furnish(open_client());
    start_spinning(&rig);
    for (int i = 0; i < 20; i++) {
        handle_segfaults(chain);
        usleep(10000);
        expect_handler(chain);
        sigaction(SIGSEGV, &replaced, NULL);
        signal(SIGSEGV, i % 2 ? SIG_DFL : never_called);
        usleep(10000);
        sigaction(SIGSEGV, &replaced, NULL);
    }
    /* As a library does that starts a program. */
    if (vfork() == 0) {
        signal(SIGSEGV, SIG_DFL);
        _exit(0);
    }
    expect_handler(recover);
    handle_segfaults(chain);
    fault_and_recover();
    stop_spinning(&rig);
}

static void unchanged_process(void) {
    static const int watched[] = {SIGINT, SIGTERM, SIGHUP, SIGQUIT, SIGPIPE, SIGXFSZ, SIGUSR1, SIGUSR2, SIGCHLD};
    struct rlimit files;
    getrlimit(RLIMIT_NOFILE, &files);
    files.rlim_cur = 200;
    setrlimit(RLIMIT_NOFILE, &files);
    char **environment = environ;
    sigset_t mask;
    sigemptyset(&mask);
    sigaddset(&mask, SIGUSR2);
    sigprocmask(SIG_SETMASK, &mask, NULL);
    for (size_t i = 0; i < COUNT(watched); i++) {
        signal(watched[i], SIG_DFL);
    }

    work();

    for (size_t i = 0; i < COUNT(watched); i++) {
        EXPECT(signal(watched[i], SIG_DFL) == SIG_DFL);
    }
    sigprocmask(SIG_SETMASK, NULL, &mask);
    for (int number = 1; number <= SIGRTMAX; number++) {
        EXPECT((sigismember(&mask, number) == 1) == (number == SIGUSR2));
    }
    getrlimit(RLIMIT_NOFILE, &files);
    EXPECT(files.rlim_cur == 200);
    EXPECT(strcmp(setlocale(LC_ALL, NULL), "C") == 0);
    EXPECT(environ == environment);
}

static bool has_decimal_comma(void) {
    char text[8];
    snprintf(text, sizeof text, "%.1f", 0.5);
    return strcmp(text, "0,5") == 0;
}

static void *watch_the_comma(void *unused) {
    while (rounds == 0) {
        EXPECT(has_decimal_comma());
        usleep(100);
    }
    return unused;
}

static void comma_in_the_process(void) {
    EXPECT(setlocale(LC_ALL, "comma"));
    pthread_t watcher = spawn(watch_the_comma, 1 << 20);
    work();
    rounds = 1;
    pthread_join(watcher, NULL);
    EXPECT(has_decimal_comma() && strcmp(setlocale(LC_ALL, NULL), "comma") == 0);
}

static void comma_in_the_thread(void) {
    uselocale(newlocale(LC_ALL_MASK, "comma", NULL));
    work();
    EXPECT(has_decimal_comma() && strcmp(setlocale(LC_ALL, NULL), "C") == 0);
}

/* If any of Bromo's threads left the signal unblocked, it would end the process. */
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

static void *work_in_thread(void *unused) {
    work();
    return unused;
}

static void small_stack(void) {
    pthread_join(spawn(work_in_thread, 80 << 10), NULL);
}

static void fiber(void) {
    ucontext_t caller;
    ucontext_t callee;
    getcontext(&callee);
    callee.uc_stack = (stack_t){.ss_sp = malloc(1 << 20), .ss_size = 1 << 20};
    callee.uc_link = &caller;
    makecontext(&callee, work, 0);
    swapcontext(&caller, &callee);
    work();
}

static void *ask_once(void *unused) {
    EXPECT(vkGetFenceStatus(shared.device, shared.fence) == VK_NOT_READY);
    return unused;
}

static void short_lived_threads(void) {
    shared = open_client();
    for (int i = 0; i < 200; i++) {
        pthread_join(spawn(ask_once, 1 << 20), NULL);
    }
}

/* The loader closes the library with each instance. */
static void reopened(void) {
    work();
    work();
}

static void forked(void) {
    shared = open_client();
    pid_t child = fork();
    if (child == 0) {
        EXPECT(vkGetFenceStatus(shared.device, shared.fence) == VK_ERROR_DEVICE_LOST);
        EXPECT(vkDeviceWaitIdle(shared.device) == VK_ERROR_DEVICE_LOST);
        exit(OWN_STATUS);
    }
    int status;
    EXPECT(waitpid(child, &status, 0) == child && WIFEXITED(status) && WEXITSTATUS(status) == OWN_STATUS);
    fill_and_check(&shared);
}

static void limit_address_space(rlim_t mebibytes) {
    setrlimit(RLIMIT_AS, &(struct rlimit){mebibytes << 20, mebibytes << 20});
    work();
}

static void little_address_space(void) {
    limit_address_space(1024);
}

static void too_little_address_space(void) {
    limit_address_space(100);
}

static void no_files(void) {
    shared = open_client();
    char pattern[128];
    snprintf(pattern, sizeof pattern, "{/tmp/hsperfdata_*/%d,/tmp/.java_pid%d,*}", getpid(), getpid());
    EXPECT(glob(pattern, GLOB_BRACE, NULL, &(glob_t){0}) == GLOB_NOMATCH);
}

int main(int count, char **arguments) {
    static const Scenario scenarios[] = {
        SCENARIO(work),
        SCENARIO(deep_stack),
        SCENARIO(exit_while_busy),
        SCENARIO(exit_from_signal_during_wait),
        SCENARIO(segfault),
        SCENARIO(earlier_handler),
        SCENARIO(later_handler),
        SCENARIO(swapped_handlers),
        SCENARIO(swapped_during_a_submission),
        SCENARIO(unchanged_process),
        SCENARIO(comma_in_the_process),
        SCENARIO(comma_in_the_thread),
        SCENARIO(waits_for_signal),
        SCENARIO(small_stack),
        SCENARIO(fiber),
        SCENARIO(short_lived_threads),
        SCENARIO(reopened),
        SCENARIO(forked),
        SCENARIO(little_address_space),
        SCENARIO(too_little_address_space),
        SCENARIO(no_files),
    };
    return run_scenario(scenarios, COUNT(scenarios), arguments[count - 1]);
}
