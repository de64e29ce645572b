/* A program that is built with AddressSanitizer, and has faults of its own. */
#include "rig.h"

static char *volatile block;

static void leak(void) {
    draw_once();
    for (int i = 0; i < 10; i++) {
        block = malloc(1234);
    }
}

static void overflow(void) {
    draw_once();
    block = malloc(8);
    block[8] = 1;
}

static void segfault(void) {
    draw_once();
    *block = 1;
}

static void many_draws(void) {
    Rig rig = furnish(open_client());
    for (uint32_t seed = 0; seed < 30; seed++) {
        draw_and_check(&rig, seed);
    }
    clear_away(&rig);
    close_client(&rig.client);
}

int main(int count, char **arguments) {
    static const Scenario scenarios[] = {SCENARIO(many_draws), SCENARIO(leak), SCENARIO(overflow), SCENARIO(segfault)};
    return run_scenario(scenarios, COUNT(scenarios), arguments[count - 1]);
}
