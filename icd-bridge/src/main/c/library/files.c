/* Keeps the library's descriptors apart from the host's, so that it never uses or closes a file that is not its own. */
#include <fcntl.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "connection.h"

File identify(int descriptor) {
    struct stat status;
    return descriptor >= 0 && fstat(descriptor, &status) == 0 ? (File){descriptor, status.st_dev, status.st_ino} : NO_FILE;
}

File own_file(int descriptor) {
    /* A host that has closed its standard streams may still write to their numbers. */
    if (descriptor >= 0 && descriptor <= STDERR_FILENO) {
        int low = descriptor;
        descriptor = fcntl(low, F_DUPFD_CLOEXEC, STDERR_FILENO + 1);
        close(low);
    }
    return identify(descriptor);
}

int descriptor_of(const File *file) {
    File now = identify(file->descriptor);
    return now.device == file->device && now.inode == file->inode ? now.descriptor : -1;
}

void close_file(File *file) {
    if (descriptor_of(file) >= 0) {
        /* close() is a point at which a thread could be cancelled, and callers hold locks. */
        syscall(SYS_close, file->descriptor);
    }
    *file = NO_FILE;
}
