/* Keeps the library's descriptors apart from the host's, so that it never uses or closes a file that is not its own. */
#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include "connection.h"

File own_file(int descriptor) {
    /* A host that has closed its standard streams may still write to their numbers. */
    if (descriptor >= 0 && descriptor <= STDERR_FILENO) {
        int low = descriptor;
        descriptor = fcntl(low, F_DUPFD_CLOEXEC, STDERR_FILENO + 1);
        close(low);
    }
    struct stat status;
    return descriptor >= 0 && fstat(descriptor, &status) == 0 ? (File){descriptor, status.st_dev, status.st_ino} : NO_FILE;
}

int descriptor_of(const File *file) {
    struct stat status;
    bool is_own = file->descriptor >= 0 && fstat(file->descriptor, &status) == 0 && status.st_dev == file->device &&
                  status.st_ino == file->inode;
    return is_own ? file->descriptor : -1;
}

void close_file(File *file) {
    if (descriptor_of(file) >= 0) {
        close(file->descriptor);
    }
    *file = NO_FILE;
}
