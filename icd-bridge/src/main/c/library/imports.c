/*
 * Implements VK_EXT_external_memory_host. The renderer cannot reach the host's own pages, so it works on a copy in the
 * shared file. A baseline there holds the bytes on which the two last agreed. An exchange moves only the bytes that
 * differ from the baseline, so neither side undoes a write of the other's, and memory that the device leaves alone is
 * never written. The host's address decides where the copy lies, so imports that overlap share theirs.
 */
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/param.h>
#include <unistd.h>

#include "connection.h"

/* Video programs import the same few frames again and again, so this much keeps its pages after its end. */
enum { MOST_ENDED_BYTES = 64 << 20, MOST_ENDED = 64, BLOCK_BYTES = 1024 };

typedef struct Import {
    struct Import *next;
    uintptr_t start;
    uintptr_t end;
    char *copy;
    char *baseline;
    bool has_ended;
} Import;

typedef uint8_t Bytes __attribute__((vector_size(16), aligned(1)));

/* Writes the bytes of `from` that differ from the baseline to both. Others may be writing the bytes between them. */
static void move_block(const char *from, char *baseline, char *to, size_t bytes) {
    size_t at = 0;
    for (; at + sizeof(Bytes) <= bytes; at += sizeof(Bytes)) {
        Bytes now = *(const Bytes *)(from + at);
        Bytes before = *(Bytes *)(baseline + at);
        unsigned __int128 same = (unsigned __int128)(now == before);
        if (!same) {
            *(Bytes *)(to + at) = now;
        } else if (~same) {
            for (size_t i = 0; i < sizeof now; i++) {
                *(now[i] != before[i] ? to + at + i : baseline + at + i) = (char)now[i];
            }
        }
        *(Bytes *)(baseline + at) = now;
    }
    for (; at < bytes; at++) {
        char now = from[at];
        if (now != baseline[at]) {
            to[at] = baseline[at] = now;
        }
    }
}

/* The host may be writing other bytes of the range. That is no race, but a sanitizer's memcmp would report one. */
static bool block_differs(const char *first, const char *second) {
    Bytes differences = {0};
    for (size_t at = 0; at < BLOCK_BYTES; at += sizeof(Bytes)) {
        differences |= *(const Bytes *)(first + at) ^ *(const Bytes *)(second + at);
    }
    return (unsigned __int128)differences != 0;
}

static void move_changes(const char *from, char *baseline, char *to, size_t bytes) {
    for (size_t at = 0; at < bytes; at += BLOCK_BYTES) {
        if (bytes - at < BLOCK_BYTES || block_differs(from + at, baseline + at)) {
            move_block(from + at, baseline + at, to + at, MIN(BLOCK_BYTES, bytes - at));
        }
    }
}

/* Zeroes and frees the whole pages of an import's copy and baseline that no import in the list shares. */
static void discard_unshared(const Connection *connection, const Import *import) {
    uintptr_t page = (uintptr_t)getpagesize();
    for (uintptr_t start = import->start; start < import->end;) {
        uintptr_t end = import->end;
        uintptr_t next = import->end;
        for (const Import *other = connection->imports; other; other = other->next) {
            if (other->end > start && other->start < end) {
                end = other->start;
                next = other->end;
            }
        }
        uintptr_t first = roundup(start, page);
        if (first < end / page * page) {
            madvise(import->copy + (first - import->start), end / page * page - first, MADV_REMOVE);
            madvise(import->baseline + (first - import->start), end / page * page - first, MADV_REMOVE);
        }
        start = next;
    }
}

static void free_import(Connection *connection, Import *import) {
    unmap_shared(connection, import->copy);
    unmap_shared(connection, import->baseline);
    free(import);
}

Import *begin_import(Connection *connection, char *pointer, size_t bytes) {
    Import *import = malloc(sizeof *import);
    if (!import) {
        return NULL;
    }
    uintptr_t start = (uintptr_t)pointer;
    *import = (Import){.start = start, .end = start + bytes, .copy = map_shared(connection, IMPORT_COPIES + start, bytes),
                       .baseline = map_shared(connection, IMPORT_BASELINES + start, bytes)};
    if (!import->copy || !import->baseline) {
        free_import(connection, import);
        return NULL;
    }
    pthread_mutex_lock(&connection->imports_lock);
    /* Work that outlived an earlier import may have written here. */
    discard_unshared(connection, import);
    pthread_mutex_lock(&tables_lock);
    import->next = connection->imports;
    connection->imports = import;
    pthread_mutex_unlock(&tables_lock);
    pthread_mutex_unlock(&connection->imports_lock);
    return import;
}

/* Keeps the newest ended imports that fit both limits. */
static void trim(Connection *connection, size_t most_bytes, size_t most) {
    for (Import **link = &connection->imports; *link;) {
        Import *import = *link;
        size_t bytes = import->end - import->start;
        if (!import->has_ended) {
            link = &import->next;
        } else if (most > 0 && bytes <= most_bytes) {
            most--;
            most_bytes -= bytes;
            link = &import->next;
        } else {
            pthread_mutex_lock(&tables_lock);
            *link = import->next;
            pthread_mutex_unlock(&tables_lock);
            discard_unshared(connection, import);
            free_import(connection, import);
        }
    }
}

void end_import(Connection *connection, Import *import) {
    pthread_mutex_lock(&connection->imports_lock);
    import->has_ended = true;
    trim(connection, MOST_ENDED_BYTES, MOST_ENDED);
    pthread_mutex_unlock(&connection->imports_lock);
}

void forget_imports(Connection *connection) {
    pthread_mutex_lock(&connection->imports_lock);
    trim(connection, 0, 0);
    pthread_mutex_unlock(&connection->imports_lock);
}

void exchange(Connection *connection, uintptr_t address, size_t bytes, bool to_host) {
    pthread_mutex_lock(&connection->imports_lock);
    /* The application may have freed the memory under pending work, and its pages with it. */
    const Import *import = connection->is_inherited ? NULL : connection->imports;
    while (import && (import->has_ended || address < import->start || address + bytes > import->end)) {
        import = import->next;
    }
    if (import) {
        char *own = (char *)address;
        char *copy = import->copy + (address - import->start);
        /* The host need not initialise what only the device writes, but every byte is compared. */
        declare_initialised(own, bytes);
        move_changes(to_host ? copy : own, import->baseline + (address - import->start), to_host ? own : copy, bytes);
    } else if (to_host) {
        /* What the device wrote has nowhere to go, and must not reach a later import of the same addresses. */
        trim(connection, 0, 0);
    }
    pthread_mutex_unlock(&connection->imports_lock);
}
