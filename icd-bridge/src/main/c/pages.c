/*
 * The pages of device memory. With small ones, each row of a tile or a texture is a miss in the TLB. But a huge one is
 * zeroed whole, and a virtual machine has often given it back to its host, so that it takes milliseconds. Memory
 * therefore begins in small pages, and moves to huge ones if it lasts.
 */
#include <pthread.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <time.h>

#include "bridge.h"

/* Since Linux 6.1. Before that it fails, and the kernel's own thread does the same more slowly. */
#ifndef MADV_COLLAPSE
#define MADV_COLLAPSE 25
#endif

/* A range of at least VAST bytes would have too many faults to pay for, and too much to move. */
enum { HUGE_PAGE = 2 << 20, VAST = 64 << 20, YOUTH_SECONDS = 1 };

typedef struct Young {
    struct Young *next;
    char *start;
    size_t bytes;
    struct timespec grown;
} Young;

/* It is held while a range moves, which therefore stays mapped. */
static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;

/* The oldest comes first. */
static Young *young;

static bool is_watched;

static void enlarge(const Young *range) {
    madvise(range->start, range->bytes, MADV_HUGEPAGE);
    uintptr_t end = (uintptr_t)range->start + range->bytes;
    /* One call for the whole range would stop at a part that was never touched. */
    for (uintptr_t page = ((uintptr_t)range->start + HUGE_PAGE - 1) & -(uintptr_t)HUGE_PAGE; page + HUGE_PAGE <= end;
         page += HUGE_PAGE) {
        madvise((void *)page, HUGE_PAGE, MADV_COLLAPSE);
    }
}

static void *watch(void *unused) {
    pthread_setname_np(pthread_self(), "bromo-pages");
    pthread_mutex_lock(&lock);
    while (young) {
        struct timespec due = young->grown;
        pthread_mutex_unlock(&lock);
        clock_nanosleep(CLOCK_MONOTONIC, TIMER_ABSTIME, &due, NULL);
        pthread_mutex_lock(&lock);
        Young *oldest = young;
        if (oldest && oldest->grown.tv_sec == due.tv_sec && oldest->grown.tv_nsec == due.tv_nsec) {
            young = oldest->next;
            enlarge(oldest);
            free(oldest);
        }
    }
    is_watched = false;
    pthread_mutex_unlock(&lock);
    return unused;
}

/* The link to the range that starts there, or else the end of the list. */
static Young **link_to(const char *start) {
    Young **link = &young;
    while (*link && (*link)->start != start) {
        link = &(*link)->next;
    }
    return link;
}

static bool enlarge_later(char *start, size_t bytes) {
    pthread_mutex_lock(&lock);
    is_watched = is_watched || start_thread(watch, NULL);
    Young *range = is_watched ? malloc(sizeof *range) : NULL;
    if (range) {
        *range = (Young){.start = start, .bytes = bytes};
        clock_gettime(CLOCK_MONOTONIC, &range->grown);
        range->grown.tv_sec += YOUTH_SECONDS;
        *link_to(NULL) = range;
    }
    pthread_mutex_unlock(&lock);
    return range != NULL;
}

void *map_pages(size_t bytes) {
    char *start = mmap(NULL, bytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (start == MAP_FAILED) {
        return NULL;
    }
    if (bytes >= VAST || (bytes >= HUGE_PAGE && !enlarge_later(start, bytes))) {
        madvise(start, bytes, MADV_HUGEPAGE);
    }
    return start;
}

void unmap_pages(void *start, size_t bytes) {
    if (bytes >= HUGE_PAGE) {
        pthread_mutex_lock(&lock);
        Young **link = link_to(start);
        Young *range = *link;
        *link = range ? range->next : NULL;
        pthread_mutex_unlock(&lock);
        free(range);
    }
    munmap(start, bytes);
}
