/* Makes the AOT cache quick and safe to use, wherever the driver has been copied to. */
#include <fcntl.h>
#include <inttypes.h>
#include <semaphore.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/param.h>
#include <sys/stat.h>
#include <unistd.h>

#include "renderer.h"

/* Linux has had this since 5.14. Before that it fails, and the JVM takes its own faults. */
#ifndef MADV_POPULATE_WRITE
#define MADV_POPULATE_WRITE 23
#endif

/* The JVM cannot map anything during a step, so steps are short. */
enum { STEP_BYTES = 128 << 10, PAUSE_MICROSECONDS = 500, MOST_PAUSES = 60 };

/* The time that the build gives the jar and the Vector API's classes, as Train.java does. */
enum { TRAINED_TIME = 946684800 };

static char *cache;
static char *class_files[2];
static uint64_t expected_sum;
static sem_t checked;

/*
 * HotSpot refuses a cache unless these files still have the time that they had in training, and many ways of copying
 * change it. Their names already say what they hold, so the JVM is told the old time. It calls stat by one of these
 * names, depending on the glibc that it was built for.
 */
static int stat_with_trained_time(const char *path, struct stat *status) {
    int result = fstatat(AT_FDCWD, path, status, 0);
    for (size_t i = 0; result == 0 && i < COUNT(class_files); i++) {
        if (class_files[i] && strcmp(path, class_files[i]) == 0) {
            status->st_mtime = TRAINED_TIME;
        }
    }
    return result;
}

#define EXPORT_AS(symbol) __asm__(symbol) __attribute__((visibility("default")))

int plain_stat(const char *, struct stat *) EXPORT_AS("stat") __attribute__((alias("stat_with_trained_time")));
int large_stat(const char *, struct stat *) EXPORT_AS("stat64") __attribute__((alias("stat_with_trained_time")));
int versioned_stat(int, const char *, struct stat *) EXPORT_AS("__xstat64");

int versioned_stat(int version, const char *path, struct stat *status) {
    (void)version;
    return stat_with_trained_time(path, status);
}

/*
 * A JVM writes to nearly every page of its cache's first half while it starts, on one core. Each costs it two faults and
 * a copy, so an idle core makes the copies ahead of it. Returns whether the cache has been mapped.
 */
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

/* HotSpot's own checksum takes longer than the cache saves. This one is Fletcher's, in 64-bit words, as in Train.java. */
static uint64_t sum_of_cache(void) {
    static uint64_t words[STEP_BYTES / sizeof(uint64_t)];
    uint64_t sum = 1;
    uint64_t sum_of_sums = 0;
    int file = open(cache, O_RDONLY | O_CLOEXEC);
    for (ssize_t bytes; (bytes = read(file, words, sizeof words)) > 0;) {
        for (size_t i = 0; i < (size_t)bytes / sizeof *words; i++) {
            sum += words[i] ^ words[i] >> 32;
            sum_of_sums += sum;
        }
    }
    close(file);
    return sum_of_sums;
}

static void *prefault_and_check(void *unused) {
    pthread_setname_np(pthread_self(), "bromo-cache");
    for (int pauses = 0; usable_cpus() > 1 && pauses < MOST_PAUSES && !populate(); pauses++) {
        usleep(PAUSE_MICROSECONDS);
    }
    if (sum_of_cache() != expected_sum) {
        _exit(EXIT_FAILURE);
    }
    sem_post(&checked);
    return unused;
}

const char *open_cache(void) {
    FILE *sum = strcmp(arguments[ARGUMENT_CACHE], "cache") == 0 ? fopen(installed_file("sum"), "re") : NULL;
    if (sum) {
        bool has_sum = fscanf(sum, "%" SCNx64, &expected_sum) == 1;
        fclose(sum);
        class_files[0] = installed_file("jar");
        class_files[1] = installed_file("vector");
        cache = installed_file("aot");
        sem_init(&checked, 0, 0);
        /* HotSpot accepts a cache whose class files have gone, and fails only when it needs a class that is not cached. */
        bool has_files = access(cache, R_OK) == 0 && access(class_files[0], R_OK) == 0 && access(class_files[1], R_OK) == 0;
        if (!has_sum || !has_files || !start_thread(prefault_and_check, NULL)) {
            cache = NULL;
        }
    }
    return cache;
}

void await_cache_check(void) {
    if (cache) {
        while (sem_wait(&checked) != 0) {
        }
        sem_post(&checked);
    }
}
