/* Programs that fork, exit or unload the driver while their other threads render and create pipelines. */
#include <stdatomic.h>
#include <sys/wait.h>
#include <unistd.h>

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

static void exit_while_rendering(void) {
    start_rendering();
    exit(OWN_STATUS);
}

static void fork_while_rendering(void) {
    start_rendering();
    for (int i = 0; i < 20; i++) {
        pid_t child = fork();
        if (child == 0) {
            close(STDERR_FILENO);
            EXPECT(vkDeviceWaitIdle(rigs[0].client.device) == VK_ERROR_DEVICE_LOST);
            exit(OWN_STATUS);
        }
        int status;
        EXPECT(waitpid(child, &status, 0) == child && WIFEXITED(status) && WEXITSTATUS(status) == OWN_STATUS);
    }
    await_pictures();
    exit(OWN_STATUS);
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
    exit(OWN_STATUS);
}

int main(int count, char **arguments) {
    static const Scenario scenarios[] = {
        SCENARIO(exit_while_rendering),
        SCENARIO(fork_while_rendering),
        SCENARIO(close_while_rendering),
    };
    return run_scenario(scenarios, COUNT(scenarios), arguments[count - 1]);
}
