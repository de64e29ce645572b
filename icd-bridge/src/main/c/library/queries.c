/* Brings query results to the application, whose other threads may be using the bytes between them. */
#include <stdlib.h>

#include "connection.h"

/* No query has more than fifteen values and its availability. */
enum { MOST_QUERY_BYTES = 16 * sizeof(uint64_t) };

/* The loops work on single bytes, because a sanitizer's memcpy would take reading a gap for a race. */
VkResult bromo_vkGetQueryPoolResults(VkDevice device, uint64_t pool, uint32_t first, uint32_t count, uint64_t bytes,
                                     volatile char *data, uint64_t stride, uint32_t flags) {
    uint64_t spanned;
    if (!__builtin_mul_overflow(count ? count - 1 : 0, stride, &spanned) && spanned < bytes && bytes - spanned > MOST_QUERY_BYTES) {
        bytes = spanned + MOST_QUERY_BYTES;
    }
    char *before = bytes < INT32_MAX ? malloc(2 * bytes + 1) : NULL;
    if (!before) {
        return VK_ERROR_OUT_OF_HOST_MEMORY;
    }
    char *after = before + bytes;
    declare_initialised((const char *)data, bytes);
    for (size_t i = 0; i < bytes; i++) {
        before[i] = after[i] = data[i];
    }
    VkResult result = remote_vkGetQueryPoolResults(device, pool, first, count, bytes, after, stride, flags);
    for (size_t i = 0; i < bytes; i++) {
        if (after[i] != before[i]) {
            data[i] = after[i];
        }
    }
    free(before);
    return result;
}
