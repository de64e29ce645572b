/* Reads what the kernel counts for a process, which may be the renderer. */
#pragma once

#include <dirent.h>

#include "host.h"

/* Returns the number in the line of /proc/PID/NAME that fits the format. */
static inline long figure_of(pid_t process, const char *name, const char *format) {
    char line[256];
    snprintf(line, sizeof line, "/proc/%d/%s", process, name);
    FILE *file = fopen(line, "r");
    EXPECT(file);
    long number = -1;
    while (fgets(line, sizeof line, file) && sscanf(line, format, &number) != 1) {
    }
    fclose(file);
    EXPECT(number >= 0);
    return number;
}

static inline long threads_of(pid_t process) {
    return figure_of(process, "status", "Threads: %ld");
}

static inline long descriptors_of(pid_t process) {
    char path[32];
    snprintf(path, sizeof path, "/proc/%d/fd", process);
    DIR *folder = opendir(path);
    EXPECT(folder);
    long count = 0;
    for (struct dirent *entry; (entry = readdir(folder));) {
        count += entry->d_name[0] != '.';
    }
    closedir(folder);
    return count;
}

/* Counts the mappings whose line in /proc/PID/maps holds the text. */
static inline long mappings_of(pid_t process, const char *text) {
    char line[4096];
    snprintf(line, sizeof line, "/proc/%d/maps", process);
    FILE *maps = fopen(line, "r");
    EXPECT(maps);
    long count = 0;
    while (fgets(line, sizeof line, maps)) {
        count += strstr(line, text) != NULL;
    }
    fclose(maps);
    return count;
}
