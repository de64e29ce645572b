/* Programs that fork, exit or unload the driver while their other threads render and create pipelines. */
#include <stdatomic.h>
#include <stdbool.h>
#include <sys/wait.h>
#include <unistd.h>

static atomic_bool exiting;

/* Once exit() has ended the JVM, a thread that is told so has nothing more to do. */
#define MUST(command, ...)                                                                                             \
    do {                                                                                                               \
        VkResult result = command(__VA_ARGS__);                                                                        \
        while (exiting && result == VK_ERROR_DEVICE_LOST) {                                                            \
            pause();                                                                                                   \
        }                                                                                                              \
        must(#command, result);                                                                                        \
    } while (0)

#include "rig.h"

enum { OWN_STATUS = 7, PICTURES = 20 };

static Rig rigs[3];
static atomic_uint pictures;

static void *render_for_ever(void *rig) {
    for (;;) {
        draw_and_check(rig, ++pictures);
    }
    return rig;
}

static void await_pictures(void) {
    for (unsigned end = pictures + PICTURES; pictures < end;) {
        usleep(1000);
    }
}

static void start_rendering(void) {
    for (size_t i = 0; i < COUNT(rigs); i++) {
        rigs[i] = furnish(open_client());
        start(render_for_ever, &rigs[i]);
    }
    await_pictures();
}

static void leave(void) {
    exiting = true;
    exit(OWN_STATUS);
}

static void exit_while_rendering(void) {
    start_rendering();
    leave();
}

static void fork_while_rendering(void) {
    start_rendering();
    for (int i = 0; i < 20; i++) {
        pid_t child = fork();
        if (child == 0) {
            close(STDERR_FILENO);
            EXPECT(vkDeviceWaitIdle(rigs[0].client.device) == VK_ERROR_DEVICE_LOST);
            leave();
        }
        int status;
        EXPECT(waitpid(child, &status, 0) == child && WIFEXITED(status) && WEXITSTATUS(status) == OWN_STATUS);
    }
    await_pictures();
    leave();
}

/* The loader calls dlclose with each instance: first for the last time, under a running shader, and then among others. */
static void close_while_rendering(void) {
    Rig abandoned = furnish(open_client());
    start_spinning(&abandoned);
    vkDestroyInstance(abandoned.client.instance, NULL);
    start_rendering();
    ((volatile uint32_t *)abandoned.words.data)[1] = 1;
    draw_once();
    await_pictures();
    leave();
}

int main(int count, char **arguments) {
    static const Scenario scenarios[] = {
        SCENARIO(exit_while_rendering),
        SCENARIO(fork_while_rendering),
        SCENARIO(close_while_rendering),
    };
    return run_scenario(scenarios, COUNT(scenarios), arguments[count - 1]);
}
