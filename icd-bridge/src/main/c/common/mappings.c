/* Maps ranges of the file that holds a program's device memory. */
#include <errno.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/param.h>
#include <unistd.h>

#include "common.h"

/* A huge page can be used only where the address and the position are aligned alike. */
static char *map_aligned(int file, uint64_t position, size_t bytes) {
    char *reserved = mmap(NULL, bytes + HUGE_PAGE, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (reserved == MAP_FAILED) {
        return NULL;
    }
    size_t before = (position - (uintptr_t)reserved) % HUGE_PAGE;
    char *start = mmap(reserved + before, bytes, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_FIXED, file, (off_t)position);
    if (start == MAP_FAILED) {
        int error = errno;
        munmap(reserved, bytes + HUGE_PAGE);
        errno = error;
        return NULL;
    }
    if (before > 0) {
        munmap(reserved, before);
    }
    munmap(start + bytes, HUGE_PAGE - before);
    /* However a child is made, it must not be able to write to its parent's device. */
    madvise(start, bytes, MADV_DONTFORK);
    return start;
}

static Mapping *add_mapping(Mapping **list, int file, uint64_t offset, uint64_t position, size_t bytes) {
    Mapping *mapping = malloc(sizeof *mapping);
    char *address = mapping ? map_aligned(file, offset, bytes) : NULL;
    if (!address) {
        free(mapping);
        return NULL;
    }
    *mapping = (Mapping){.next = *list, .position = position, .bytes = bytes, .address = address, .users = 1};
    return *list = mapping;
}

char *map_range(Mapping **list, int file, uint64_t position, uint64_t bytes) {
    uint64_t end = position + MAX(bytes, 1);
    Mapping *mapping = *list;
    while (mapping && (position < mapping->position || end > mapping->position + mapping->bytes)) {
        mapping = mapping->next;
    }
    if (mapping) {
        mapping->users++;
    } else {
        uint64_t unit = position / WINDOW == (end - 1) / WINDOW ? WINDOW : (uint64_t)getpagesize();
        uint64_t first = position / unit * unit;
        mapping = add_mapping(list, file, first, first, roundup(end, unit) - first);
    }
    return mapping ? mapping->address + (position - mapping->position) : NULL;
}

Mapping *map_file(Mapping **list, int file, uint64_t position, uint64_t bytes) {
    return add_mapping(list, file, 0, position, roundup(MAX(bytes, 1), (uint64_t)getpagesize()));
}

void unmap_range(Mapping **list, const char *address) {
    while ((uintptr_t)address - (uintptr_t)(*list)->address >= (*list)->bytes) {
        list = &(*list)->next;
    }
    Mapping *mapping = *list;
    if (--mapping->users == 0) {
        *list = mapping->next;
        munmap(mapping->address, mapping->bytes);
        free(mapping);
    }
}
