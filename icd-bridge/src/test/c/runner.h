/* A test runner in small. It never uses Vulkan itself, and each of its programs is a forked child. */
#pragma once

#include <dirent.h>
#include <poll.h>
#include <signal.h>
#include <sys/syscall.h>
#include <sys/wait.h>

#include "rig.h"

/* Whatever must end does so long before this, even on a busy machine. The tests' BROMO_LINGER is far longer. */
enum { PATIENCE_MILLISECONDS = 20000 };

typedef struct {
    pid_t pid;
    /* The program's stdout and stderr. */
    FILE *output;
} Program;

static inline Program start_program(void (*run)(void)) {
    int ends[2];
    EXPECT(pipe(ends) == 0);
    fflush(stdout);
    pid_t child = fork();
    if (child == 0) {
        dup2(ends[1], STDOUT_FILENO);
        dup2(ends[1], STDERR_FILENO);
        setvbuf(stdout, NULL, _IONBF, 0);
        run();
        exit(EXIT_SUCCESS);
    }
    close(ends[1]);
    return (Program){child, fdopen(ends[0], "r")};
}

/* A program calls this once it has a device. */
static inline void name_renderer(void) {
    printf("%d\n", renderer_pid());
}

static inline pid_t read_renderer(Program program) {
    char line[256] = "";
    if (!fgets(line, sizeof line, program.output) || atoi(line) <= 0) {
        printf("a program said: %s", line);
        EXPECT(false);
    }
    return atoi(line);
}

/* Reads to the end of the pipe, which comes only if no renderer holds it. The program must say nothing more. */
static inline void finish(Program program) {
    char rest[512] = "";
    if (fread(rest, 1, sizeof rest - 1, program.output) > 0) {
        printf("a program said: %s", rest);
    }
    fclose(program.output);
    int status;
    EXPECT(waitpid(program.pid, &status, 0) == program.pid && status == 0 && !*rest);
}

static inline void kill_program(Program program) {
    kill(program.pid, SIGKILL);
    EXPECT(waitpid(program.pid, NULL, 0) == program.pid);
    fclose(program.output);
}

static inline void draw_and_name_renderer(void) {
    draw_once();
    name_renderer();
}

/* Runs a program to its end, and returns its renderer. */
static inline pid_t run_program(void (*run)(void)) {
    Program program = start_program(run);
    pid_t renderer = read_renderer(program);
    finish(program);
    return renderer;
}

static inline bool ends_within(pid_t process, int milliseconds) {
    struct pollfd watch = {(int)syscall(SYS_pidfd_open, process, 0), POLLIN, 0};
    bool ended = watch.fd < 0 || poll(&watch, 1, milliseconds) == 1;
    close(watch.fd);
    return ended;
}

#define EVENTUALLY(condition)                                                                                          \
    for (int waited = 0; !(condition); waited += 10) {                                                                 \
        expect(waited < PATIENCE_MILLISECONDS, #condition, __LINE__);                                                  \
        usleep(10000);                                                                                                 \
    }

/* The scenario is a job of its own, so it meets no other test's renderers, and its own end with it. */
static inline int run_as_job(const Scenario *scenarios, size_t count, const char *name) {
    setsid();
    setenv("BROMO_LINGER", "600", false);
    return run_scenario(scenarios, count, name);
}
