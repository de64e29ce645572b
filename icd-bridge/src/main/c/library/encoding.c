/* Copies a command's data into a batch, and its outputs back. The generated code says what there is to copy. */
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>

#include "connection.h"

enum { FIRST_CAPACITY = 96 << 10, MOST_BYTES = INT32_MAX };

/* This note lies in the batch, after the output that it describes. */
typedef struct {
    void *to;
    uint32_t at;
    uint32_t bytes;
    uint32_t previous;
    Fallback fallback;
} Output;

size_t append(Call *call, uint64_t bytes) {
    Buffer *pending = &call->connection->pending;
    size_t start = pending->used;
    if (call->is_cut || bytes > MOST_BYTES - sizeof(Slot) - start) {
        call->is_cut = true;
        return 0;
    }
    size_t end = roundup(start + bytes, sizeof(Slot));
    if (end > pending->capacity) {
        size_t capacity = MAX(end + end / 4, FIRST_CAPACITY);
        char *data = realloc(pending->data, capacity);
        if (!data) {
            call->is_cut = true;
            return 0;
        }
        pending->data = data;
        pending->capacity = capacity;
    }
    pending->used = end;
    return start;
}

size_t put_room(Call *call, size_t at, uint64_t bytes) {
    size_t room = append(call, bytes);
    if (room) {
        Batch *batch = (Batch *)call->connection->pending.data;
        *(Pointer *)((char *)batch + at) = (Pointer){(uint32_t)room, batch->last_pointer};
        batch->last_pointer = (uint32_t)at;
    }
    return room;
}

size_t put(Call *call, size_t at, const void *data, uint64_t bytes) {
    size_t copy = data ? put_room(call, at, bytes) : 0;
    if (copy) {
        memcpy(call->connection->pending.data + copy, data, bytes);
    } else if (!call->is_cut) {
        *(Pointer *)(call->connection->pending.data + at) = (Pointer){0};
    }
    return copy;
}

void put_string(Call *call, size_t at, const char *text) {
    put(call, at, text, text ? strlen(text) + 1 : 0);
}

void translate(Call *call, size_t at, uint64_t count) {
    uint64_t *handles = (uint64_t *)(call->connection->pending.data + at);
    for (uint64_t i = 0; i < count; i++) {
        handles[i] = remote_handle(handles[i]);
    }
}

void expect_output(Call *call, size_t at, const void *to, uint64_t bytes, Fallback fallback) {
    size_t note = append(call, sizeof(Output));
    if (note) {
        Output output = {(void *)to, (uint32_t)at, (uint32_t)bytes, (uint32_t)call->last_output, fallback};
        *(Output *)(call->connection->pending.data + note) = output;
        call->last_output = note;
    }
}

/* The result takes the place of the eight bytes before the first output, which are of no more use by then. */
void set_reply_range(const Call *call, Batch *batch) {
    uint32_t start = call->last_output ? UINT32_MAX : (uint32_t)call->slots_end;
    uint32_t end = (uint32_t)call->slots_end;
    for (size_t note = call->last_output; note;) {
        const Output *output = (const Output *)((char *)batch + note);
        start = MIN(start, output->at);
        end = MAX(end, output->at + output->bytes);
        note = output->previous;
    }
    batch->reply_start = start - sizeof(Slot);
    batch->reply_end = end;
}

void deliver_outputs(const Call *call, const char *batch, bool came) {
    for (size_t note = call->last_output; note;) {
        const Output *output = (const Output *)(batch + note);
        if (came) {
            memcpy(output->to, batch + output->at, output->bytes);
        } else if (output->fallback == LEAST_REQUIREMENTS) {
            *(VkMemoryRequirements *)output->to = (VkMemoryRequirements){.size = 1, .alignment = 1, .memoryTypeBits = 1};
        } else if (output->fallback == ZEROS) {
            memset(output->to, 0, output->bytes);
        }
        note = output->previous;
    }
}
