/*
 * Moves device memory to huge pages. With small ones, each row of a tile or a texture is a miss in the TLB. But a huge
 * one is zeroed whole, and a virtual machine has often given it back to its host, so that it takes milliseconds. Memory
 * therefore begins in small pages, and moves if it lasts.
 */
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#include "renderer.h"

/* Linux has had this since 6.1. It works on shared memory even where that never gets huge pages by itself. */
#ifndef MADV_COLLAPSE
#define MADV_COLLAPSE 25
#endif

/* A part that has not been touched cannot move, so a range is visited after 1, 2, 4 and so on seconds. */
enum { LAST_VISIT_SECONDS = 64 };

typedef struct Young {
    struct Young *next;
    char *start;
    size_t bytes;
    /* How much of the range the present visit has covered, and whether all of that has moved. */
    size_t visited;
    bool is_whole;
    int64_t birth;
    int seconds_at_visit;
} Young;

/* This lock is held while a page moves, which therefore stays mapped. */
static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static Young *young;
static bool is_watched;

static void remove_at(Young **link) {
    Young *range = *link;
    *link = range->next;
    free(range);
}

/* Moves one page of a range that is due. Returns false if none is. */
static bool move_a_page(void) {
    int64_t time = nanoseconds_now();
    Young **link = &young;
    while (*link && (time - (*link)->birth) / 1000000000 < (*link)->seconds_at_visit) {
        link = &(*link)->next;
    }
    Young *range = *link;
    if (!range) {
        return false;
    }
    range->is_whole &= madvise(range->start + range->visited, HUGE_PAGE, MADV_COLLAPSE) == 0;
    range->visited += HUGE_PAGE;
    if (range->visited + HUGE_PAGE > range->bytes) {
        if (range->is_whole || range->seconds_at_visit >= LAST_VISIT_SECONDS) {
            remove_at(link);
        } else {
            range->seconds_at_visit *= 2;
            range->visited = 0;
            range->is_whole = true;
        }
    }
    return true;
}

static void *watch(void *unused) {
    pthread_setname_np(pthread_self(), "bromo-pages");
    pthread_mutex_lock(&lock);
    while (young) {
        bool moved = move_a_page();
        pthread_mutex_unlock(&lock);
        /* Even the short pause lets a thread that frees memory have the lock. */
        usleep(moved ? 20 : 100000);
        pthread_mutex_lock(&lock);
    }
    is_watched = false;
    pthread_mutex_unlock(&lock);
    return unused;
}

void enlarge_later(char *start, size_t bytes) {
    /* A move empties the host's page table, from which the sanitizer learns what the host has written. */
    const char *check = getenv("BROMO_CHECK");
    Young *range = bytes >= HUGE_PAGE && !(check && strchr(check, '1')) ? malloc(sizeof *range) : NULL;
    if (range) {
        pthread_mutex_lock(&lock);
        *range = (Young){.next = young, .start = start, .bytes = bytes, .is_whole = true, .birth = nanoseconds_now(),
                         .seconds_at_visit = 1};
        young = range;
        is_watched = is_watched || start_thread(watch, NULL);
        pthread_mutex_unlock(&lock);
    }
}

void never_enlarge(const char *start) {
    if ((uintptr_t)start % HUGE_PAGE == 0) {
        pthread_mutex_lock(&lock);
        Young **link = &young;
        while (*link && (*link)->start != start) {
            link = &(*link)->next;
        }
        if (*link) {
            remove_at(link);
        }
        pthread_mutex_unlock(&lock);
    }
}
