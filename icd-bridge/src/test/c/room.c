/* Prints the MiB of memory that the driver would allow itself in the mock control groups of the folder $GROUPS_ROOT. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static FILE *open_mock(const char *path, const char *mode) {
    char moved[8192];
    snprintf(moved, sizeof moved, "%s%s", strstr(path, "/cgroup") ? getenv("GROUPS_ROOT") : "", path);
    return fopen(moved, mode);
}

#define fopen open_mock
#include "../../main/c/common/room.c"

int main(void) {
    printf("%" PRIu64 "\n", memory_room(0) >> 20);
}
