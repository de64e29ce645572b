/*
 * The file that holds one program's device memory. Each program gets a new one, so no page passes from one to the next,
 * whoever may still have the old file mapped.
 */
#include <fcntl.h>
#include <stdatomic.h>
#include <stdio.h>
#include <sys/mman.h>
#include <sys/param.h>
#include <sys/resource.h>
#include <unistd.h>

#include "renderer.h"

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static int file = -1;
static uint64_t length;
static uint64_t most_length;
static Mapping *mappings;
static atomic_bool is_abandoned;

/* The name lets a user, or "bromo doctor", find a program's renderer in /proc/PID/fd. */
int open_shared_file(void) {
    char name[32];
    snprintf(name, sizeof name, "bromo-renderer-%d", getpid());
    file = memfd_create(name, MFD_CLOEXEC | MFD_ALLOW_SEALING);
    if (file < 0) {
        return file;
    }
    fcntl(file, F_ADD_SEALS, F_SEAL_SHRINK | F_SEAL_SEAL);
    struct rlimit limit;
    getrlimit(RLIMIT_FSIZE, &limit);
    /* The limit is meant for files on a disk, so this one may have all that it can get. */
    most_length = limit.rlim_cur = limit.rlim_max;
    setrlimit(RLIMIT_FSIZE, &limit);
    length = 0;
    is_abandoned = false;
    return file;
}

void abandon_shared_file(void) {
    is_abandoned = true;
}

void close_shared_file(void) {
    close(file);
}

char *map_shared(uint64_t position, uint64_t bytes, uint64_t file_bytes) {
    pthread_mutex_lock(&lock);
    if (file_bytes > length) {
        /* A program that writes past the end of an allocation should find memory there, as it does on a GPU. */
        uint64_t longer = MAX(file_bytes, MIN(roundup(file_bytes, WINDOW), most_length));
        length = ftruncate(file, (off_t)longer) == 0 ? longer : length;
    }
    char *address = file_bytes <= length ? map_range(&mappings, file, position, bytes) : NULL;
    pthread_mutex_unlock(&lock);
    return address;
}

void unmap_shared(const char *address) {
    pthread_mutex_lock(&lock);
    unmap_range(&mappings, address);
    pthread_mutex_unlock(&lock);
}

void discard_shared(uint64_t position, uint64_t bytes) {
    if (!is_abandoned) {
        fallocate(file, FALLOC_FL_PUNCH_HOLE | FALLOC_FL_KEEP_SIZE, (off_t)position, (off_t)bytes);
    }
}
