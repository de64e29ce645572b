/*
 * A JVM writes to nearly every page of its AOT cache's first half while it starts, on one core. Each costs it two faults
 * and a copy, so an idle core makes the copies ahead of it.
 */
#include <pthread.h>
#include <sched.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/param.h>
#include <unistd.h>

#include "bridge.h"

/* Since Linux 5.14. Before that it fails, and the JVM takes its own faults. */
#ifndef MADV_POPULATE_WRITE
#define MADV_POPULATE_WRITE 23
#endif

/* The JVM cannot map anything during a step, so steps are short. */
enum { STEP_BYTES = 128 << 10, PAUSE_MICROSECONDS = 500, MOST_PAUSES = 60 };

/* Returns whether the cache has been mapped. */
static bool populate(void) {
    FILE *maps = fopen("/proc/self/maps", "re");
    char *line = NULL;
    size_t room = 0;
    uintptr_t start = 0;
    uintptr_t end = 0;
    bool found = false;
    while (maps && !found && getline(&line, &room, maps) > 0) {
        found = strstr(line, " rw-p ") && strstr(line, build_hash) && strstr(line, ".aot\n") &&
                sscanf(line, "%lx-%lx", &start, &end) == 2;
    }
    free(line);
    if (maps) {
        fclose(maps);
    }
    while (found && start < end && madvise((void *)start, MIN(STEP_BYTES, end - start), MADV_POPULATE_WRITE) == 0) {
        start += STEP_BYTES;
    }
    return found;
}

static void *await_cache(void *unused) {
    pthread_setname_np(pthread_self(), "bromo-prefault");
    for (int pauses = 0; pauses < MOST_PAUSES && !populate(); pauses++) {
        usleep(PAUSE_MICROSECONDS);
    }
    return unused;
}

void prefault_cache(const JavaVMInitArgs *arguments) {
    bool has_cache = false;
    for (int i = 0; i < arguments->nOptions; i++) {
        has_cache |= strstr(arguments->options[i].optionString, "-XX:AOTCache=") != NULL;
    }
    cpu_set_t usable;
    if (has_cache && (sched_getaffinity(0, sizeof usable, &usable) != 0 || CPU_COUNT(&usable) > 1)) {
        start_thread(await_cache, NULL);
    }
}
