/* Prints the driver's lines. */
#include <errno.h>
#include <signal.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>
#include <sys/syscall.h>
#include <sys/uio.h>
#include <unistd.h>

#include "library.h"

/* One system call writes the line, so that the lines of several processes do not mix. */
bool write_line(int file, const char *line) {
    sigset_t broken_pipe;
    sigset_t before;
    sigset_t pending;
    sigemptyset(&broken_pipe);
    sigaddset(&broken_pipe, SIGPIPE);
    pthread_sigmask(SIG_BLOCK, &broken_pipe, &before);
    sigpending(&pending);
    struct iovec parts[] = {{(void *)line, strlen(line)}, {"\n", 1}};
    bool written = syscall(SYS_writev, file, parts, COUNT(parts)) >= 0;
    int error = errno;
    /* The signal that this write has raised must not kill the host. */
    if (!written && error == EPIPE && !sigismember(&pending, SIGPIPE)) {
        sigtimedwait(&broken_pipe, NULL, &(struct timespec){0});
    }
    pthread_sigmask(SIG_SETMASK, &before, NULL);
    errno = error;
    return written;
}

VkResult report(VkResult result, const char *format, ...) {
    char line[1024] = "bromo: ";
    size_t start = strlen(line);
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(line + start, sizeof line - start, format, arguments);
    va_end(arguments);
    for (size_t length = strlen(line); line[length - 1] == '\n';) {
        line[--length] = '\0';
    }
    for (char *end = line; (end = strpbrk(end, "\r\n"));) {
        *end = ' ';
    }
    write_line(STDERR_FILENO, line);
    return result;
}
