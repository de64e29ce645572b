/* Measures what the player and its renderer use together. With another driver than Bromo there is no renderer. */
#include <dirent.h>
#include <fcntl.h>
#include <stdbool.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "player.h"

static pid_t renderer;
static int shared_file = -1;

double milliseconds(clockid_t clock) {
    struct timespec now;
    if (clock_gettime(clock, &now) != 0) {
        fail("clock_gettime");
    }
    return now.tv_sec * 1e3 + now.tv_nsec * 1e-6;
}

/* The file that holds the device's memory is named after the renderer. */
pid_t find_renderer(void) {
    DIR *files = opendir("/proc/self/fd");
    for (struct dirent *entry; files && !renderer && (entry = readdir(files));) {
        char target[64] = "";
        if (readlinkat(dirfd(files), entry->d_name, target, sizeof target - 1) > 0 &&
            sscanf(target, "/memfd:bromo-renderer-%d", &renderer) == 1) {
            shared_file = atoi(entry->d_name);
        }
    }
    if (files) {
        closedir(files);
    }
    return renderer;
}

double cpu_milliseconds(void) {
    double own = milliseconds(CLOCK_PROCESS_CPUTIME_ID);
    clockid_t clock;
    if (renderer && clock_getcpuclockid(renderer, &clock) != 0) {
        fail("the renderer's CPU time");
    }
    return renderer ? own + milliseconds(clock) : own;
}

static FILE *open_report(pid_t process, const char *name) {
    char path[64];
    snprintf(path, sizeof path, "/proc/%d/%s", process, name);
    FILE *file = fopen(path, "r");
    if (!file) {
        fail(path);
    }
    return file;
}

/* The format reads a line of the process's status. */
static long status_kib(pid_t process, const char *format) {
    FILE *status = open_report(process, "status");
    long kib = 0;
    for (char line[256]; fgets(line, sizeof line, status) && sscanf(line, format, &kib) != 1;) {
    }
    fclose(status);
    return kib;
}

/* Returns false for a line that does not begin a mapping. Anonymous memory has the inode 0. */
static bool read_inode(const char *line, unsigned long *inode) {
    return sscanf(line, "%*x-%*x %*s %*x %*x:%*x %lu", inode) == 1;
}

static bool renderer_maps(unsigned long inode) {
    FILE *maps = open_report(renderer, "maps");
    bool found = false;
    unsigned long other;
    for (char line[4352]; !found && fgets(line, sizeof line, maps);) {
        found = read_inode(line, &other) && other == inode;
    }
    fclose(maps);
    return found;
}

/* Of a file that the renderer maps too, such as the C library, only the pages that the player has copied are its own. */
static long unshared_kib(void) {
    FILE *maps = open_report(getpid(), "smaps");
    long sum = 0, kib;
    unsigned long inode;
    bool is_shared = false;
    for (char line[4352]; fgets(line, sizeof line, maps);) {
        if (read_inode(line, &inode)) {
            is_shared = inode && renderer_maps(inode);
        } else if (sscanf(line, is_shared ? "Anonymous: %ld" : "Rss: %ld", &kib) == 1) {
            sum += kib;
        }
    }
    fclose(maps);
    return sum;
}

/*
 * getrusage would give the peak of the process that started this one, if that was higher. Beside a renderer, the player
 * holds little but device memory, which counts once: as the pages that its file has, whoever has touched them.
 */
long peak_kib(void) {
    if (!renderer) {
        return status_kib(getpid(), "VmHWM: %ld");
    }
    struct stat file;
    if (fstat(shared_file, &file) != 0) {
        fail("the device's memory");
    }
    return status_kib(renderer, "VmHWM: %ld") - status_kib(renderer, "RssShmem: %ld") + file.st_blocks / 2 + unshared_kib();
}
