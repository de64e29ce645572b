/* A plug-in that draws while the dynamic linker holds its lock: as it is loaded, and as it is unloaded. */
#include "rig.h"

static Rig rig;

__attribute__((constructor)) static void load(void) {
    rig = furnish(open_client());
    draw_and_check(&rig, 1);
    puts("loaded");
}

__attribute__((destructor)) static void unload(void) {
    draw_and_check(&rig, 2);
    clear_away(&rig);
    close_client(&rig.client);
    puts("unloaded");
}
