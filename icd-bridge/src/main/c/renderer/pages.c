/*
 * The file that holds one program's device memory. Each program gets a new one, so no page passes from one to the next,
 * whoever may still have the old file mapped.
 */
#include <fcntl.h>
#include <stdatomic.h>
#include <stdio.h>
#include <sys/mman.h>
#include <unistd.h>

#include "renderer.h"

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static int file = -1;
static uint64_t length;
static Mapping *mappings;
static atomic_bool is_abandoned;

/* The name lets a user, or "bromo doctor", find a program's renderer in /proc/PID/fd. */
int open_shared_file(void) {
    char name[32];
    snprintf(name, sizeof name, "bromo-renderer-%d", getpid());
    file = memfd_create(name, MFD_CLOEXEC | MFD_ALLOW_SEALING);
    fcntl(file, F_ADD_SEALS, F_SEAL_SHRINK | F_SEAL_SEAL);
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
    if (file_bytes > length && ftruncate(file, (off_t)file_bytes) == 0) {
        length = file_bytes;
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
