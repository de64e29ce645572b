/* A test host is a table of scenarios; its argument names the one to run. */
#pragma once

#include <stdbool.h>
#include <string.h>
#include <unistd.h>

#include "client.h"

#define EXPECT(condition) expect(condition, #condition, __LINE__)
#define SCENARIO(name) {#name, name}

typedef struct {
    const char *name;
    void (*run)(void);
} Scenario;

static inline void expect(bool holds, const char *condition, int line) {
    if (!holds) {
        printf("line %d: expected %s\n", line, condition);
        fflush(stdout);
        _exit(EXIT_FAILURE);
    }
}

static inline int run_scenario(const Scenario *scenarios, size_t count, const char *name) {
    for (size_t i = 0; i < count; i++) {
        if (strcmp(scenarios[i].name, name) == 0) {
            scenarios[i].run();
            return EXIT_SUCCESS;
        }
    }
    printf("no scenario %s\n", name);
    return EXIT_FAILURE;
}

/* A round trip through the queue, with a result that is checked. */
static inline void fill_and_check(const Client *client) {
    enum { WORDS = 1024, PATTERN = 0x5EED1234 };
    Buffer buffer = make_buffer(client, WORDS * 4, VK_BUFFER_USAGE_TRANSFER_DST_BIT);
    vkCmdFillBuffer(begin_commands(client), buffer.handle, 0, VK_WHOLE_SIZE, PATTERN);
    run_commands(client, VK_NULL_HANDLE, VK_NULL_HANDLE);
    EXPECT(((uint32_t *)buffer.data)[WORDS - 1] == PATTERN);
    free_buffer(client, buffer);
}

static inline void work(void) {
    Client client = open_client();
    fill_and_check(&client);
    close_client(&client);
}

/* Returns the process ID of the newest renderer that this program has used, or 0. The name of its shared file has it. */
static inline pid_t renderer_pid(void) {
    pid_t renderer = 0;
    for (int descriptor = 0; descriptor < 1024; descriptor++) {
        char link[32];
        char target[64] = {0};
        snprintf(link, sizeof link, "/proc/self/fd/%d", descriptor);
        pid_t found;
        if (readlink(link, target, sizeof target - 1) > 0 && sscanf(target, "/memfd:bromo-renderer-%d", &found) == 1) {
            renderer = found > renderer ? found : renderer;
        }
    }
    return renderer;
}
