#include <stdarg.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

#include "library.h"

VkResult report(VkResult result, const char *format, ...) {
    char line[1024];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(line, sizeof line, format, arguments);
    va_end(arguments);
    for (size_t length = strlen(line); length > 0 && line[length - 1] == '\n';) {
        line[--length] = '\0';
    }
    for (char *end = line; (end = strpbrk(end, "\r\n"));) {
        *end = ' ';
    }
    dprintf(STDERR_FILENO, "bromo: %s\n", line);
    return result;
}
