/* How a test host asks the JVM of census_jvm.c what it holds. The host sends a bool: whether to collect garbage first. */
#pragma once

#include <stdio.h>
#include <sys/socket.h>
#include <sys/un.h>

typedef struct {
    long classes;
    long java_heap_bytes;
    long c_heap_bytes;
} Census;

static inline struct sockaddr_un census_address(pid_t renderer) {
    struct sockaddr_un address = {.sun_family = AF_UNIX};
    snprintf(address.sun_path + 1, sizeof address.sun_path - 1, "bromo-test-census-%d", renderer);
    return address;
}
