/*
 * Works out how much memory the program may still be given. The system says no too late: past a container's limit, mmap succeeds
 * and a later page fault kills the process, and a JVM that finds no address space ends it.
 */
#include <inttypes.h>
#include <limits.h>
#include <stdatomic.h>
#include <stdio.h>
#include <string.h>
#include <sys/param.h>
#include <sys/resource.h>
#include <sys/sysinfo.h>

#include "common.h"

/* The JVM and the host are left with this much, so that they can go on after a refusal. */
enum { SPARE_ADDRESS_MEBIBYTES = 96, MOST_SPARE_BYTES = 256 << 20 };

/* A version of the kernel's control groups. */
typedef struct {
    /* This comes before the group's path in /proc/self/cgroup. */
    const char *marker;
    const char *root;
    const char *limit_file;
    /* These scan the lines of memory.stat that count what the kernel cannot drop. A tmpfs counts as shared memory. */
    const char *anonymous_format;
    const char *shared_format;
} Hierarchy;

static const Hierarchy hierarchies[] = {
    {"::", "/sys/fs/cgroup", "memory.max", "anon %" SCNu64, "shmem %" SCNu64},
    {":memory:", "/sys/fs/cgroup/memory", "memory.limit_in_bytes", "total_rss %" SCNu64, "total_shmem %" SCNu64},
};

static atomic_ulong stack_mebibytes;

static uint64_t less(uint64_t all, uint64_t part) {
    return all > part ? all - part : 0;
}

/* Returns the number in the first line that fits the format. */
static uint64_t read_number(const char *folder, const char *name, const char *format, uint64_t otherwise) {
    char text[PATH_MAX + NAME_MAX];
    snprintf(text, sizeof text, "%s/%s", folder, name);
    FILE *file = fopen(text, "re");
    uint64_t number = otherwise;
    if (file) {
        while (fgets(text, sizeof text, file) && sscanf(text, format, &number) != 1) {
        }
        fclose(file);
    }
    return number;
}

/* Any group above this one has a say too. A container may see only the root, which is then its own group. */
static uint64_t room_in_group(const Hierarchy *hierarchy, const char *group, uint64_t installed) {
    char folder[PATH_MAX];
    snprintf(folder, sizeof folder, "%s%.*s", hierarchy->root, (int)strcspn(group, "\n"), group);
    uint64_t room = UINT64_MAX;
    for (; strlen(folder) >= strlen(hierarchy->root); *strrchr(folder, '/') = '\0') {
        uint64_t limit = read_number(folder, hierarchy->limit_file, "%" SCNu64, UINT64_MAX);
        if (limit < installed) {
            uint64_t used = read_number(folder, "memory.stat", hierarchy->anonymous_format, 0) +
                            read_number(folder, "memory.stat", hierarchy->shared_format, 0);
            room = MIN(room, less(limit, used + MIN(limit / 4, MOST_SPARE_BYTES)));
        }
    }
    return room;
}

static uint64_t room_in_container(uint64_t installed) {
    uint64_t room = UINT64_MAX;
    FILE *groups = fopen("/proc/self/cgroup", "re");
    if (!groups) {
        return room;
    }
    for (char line[PATH_MAX]; fgets(line, sizeof line, groups);) {
        for (const Hierarchy *hierarchy = hierarchies; hierarchy < hierarchies + COUNT(hierarchies); hierarchy++) {
            const char *marker = strstr(line, hierarchy->marker);
            if (marker) {
                uint64_t here = room_in_group(hierarchy, marker + strlen(hierarchy->marker), installed);
                room = MIN(room, here);
            }
        }
    }
    fclose(groups);
    return room;
}

/* The format scans the line of /proc/self/status that counts the kibibytes in use. */
static unsigned long mebibytes_left(int resource, const char *format) {
    struct rlimit limit;
    if (getrlimit(resource, &limit) != 0 || limit.rlim_cur == RLIM_INFINITY) {
        return ULONG_MAX;
    }
    return less(limit.rlim_cur, read_number("/proc/self", "status", format, 0) << 10) >> 20;
}

unsigned long address_mebibytes_left(void) {
    return mebibytes_left(RLIMIT_AS, "VmSize: %" SCNu64);
}

unsigned long data_mebibytes_left(void) {
    return mebibytes_left(RLIMIT_DATA, "VmData: %" SCNu64);
}

void set_aside(unsigned long mebibytes) {
    stack_mebibytes = mebibytes;
}

uint64_t memory_room(uint64_t held) {
    /* Memory that is held but untouched shows in no usage, so all of it must also fit in the most room ever seen. */
    static _Atomic uint64_t most_room;
    struct sysinfo machine;
    uint64_t installed = sysinfo(&machine) == 0 ? (machine.totalram + machine.totalswap) * machine.mem_unit : UINT64_MAX;
    uint64_t room = room_in_container(installed);
    room = MIN(room, less(installed, MOST_SPARE_BYTES));
    most_room = MAX(most_room, room);
    room = MIN(room, less(most_room, held));
    unsigned long left = address_mebibytes_left();
    return left == ULONG_MAX ? room : MIN(room, less(left, SPARE_ADDRESS_MEBIBYTES + stack_mebibytes) << 20);
}
