/* Leaves commands in a command buffer's Backlog, which Java works off when it next gets a command for that buffer. */
#include <string.h>

#include "bridge.h"

/* The offsets of Backlog.java. */
enum { BACKLOG_SELF = 16, BACKLOG_NEXT = 24, BACKLOG_END = 2048 };

void record_later(int command, Slot *slots, size_t count, size_t pointer, uint64_t bytes) {
    char *block = (char *)slots[0].l;
    uint64_t entry_bytes = (1 + count + (bytes + sizeof(Slot) - 1) / sizeof(Slot)) * sizeof(Slot);
    if (!block || *(char **)(block + BACKLOG_SELF) != block ||
        *(uint64_t *)(block + BACKLOG_NEXT) + entry_bytes > BACKLOG_END) {
        record_in_java(command, slots);
        return;
    }
    uint64_t *next = (uint64_t *)(block + BACKLOG_NEXT);
    uint32_t *header = (uint32_t *)(block + *next);
    Slot *arguments = (Slot *)(header + 2);
    header[0] = (uint32_t)command;
    header[1] = (uint32_t)entry_bytes;
    memcpy(arguments, slots, count * sizeof *slots);
    if (bytes) {
        arguments[pointer].l = (uint64_t)memcpy(arguments + count, (void *)slots[pointer].l, bytes);
    }
    *next += entry_bytes;
}
