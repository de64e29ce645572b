/* Hosts with unusual stacks, threads, folders and ways of loading code. */
#include <dlfcn.h>
#include <sys/stat.h>
#include <ucontext.h>

#include "rig.h"

static void *work_in_thread(void *unused) {
    work();
    return unused;
}

static void small_stack(void) {
    pthread_attr_t attributes;
    pthread_attr_init(&attributes);
    pthread_attr_setstacksize(&attributes, 80 << 10);
    pthread_t thread;
    EXPECT(pthread_create(&thread, &attributes, work_in_thread, NULL) == 0);
    pthread_join(thread, NULL);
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

/* The loader closes the library with each instance. */
static void reopened(void) {
    work();
    work();
}

static void removed_folder(void) {
    EXPECT(mkdir("gone", 0700) == 0 && chdir("gone") == 0 && rmdir("../gone") == 0);
    draw_once();
}

static void *outlive_main(void *main_thread) {
    pthread_join((pthread_t)main_thread, NULL);
    draw_once();
    puts("drawn");
    return NULL;
}

/* The process ends with its last thread, so the driver must leave none. */
static void main_thread_ends_first(void) {
    start(outlive_main, (void *)pthread_self());
    pthread_exit(NULL);
}

static void main_thread_draws_and_ends_first(void) {
    draw_once();
    main_thread_ends_first();
}

static void plugin(void) {
    void *library = dlopen(getenv("PLUGIN"), RTLD_NOW);
    EXPECT(library && dlclose(library) == 0);
}

int main(int count, char **arguments) {
    static const Scenario scenarios[] = {
        SCENARIO(draw_once),
        SCENARIO(small_stack),
        SCENARIO(fiber),
        SCENARIO(reopened),
        SCENARIO(removed_folder),
        SCENARIO(main_thread_ends_first),
        SCENARIO(main_thread_draws_and_ends_first),
        SCENARIO(plugin),
    };
    return run_scenario(scenarios, COUNT(scenarios), arguments[count - 1]);
}
