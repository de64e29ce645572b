/* Declares the code that the library and the renderer share, file by file. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <sys/socket.h>
#include <sys/un.h>

#include "wire.h"

#define COUNT(array) (sizeof(array) / sizeof *(array))
#define JVM_LIBRARY "/lib/server/libjvm.so"
#define BLANKS " \t\r\n"

enum { HUGE_PAGE = 2 << 20 };

/* The build writes these. The hash names the Java files, and the ID also covers the C code. */
extern const char build_hash[];
extern const char build_id[];
extern const char build_java_home[];

/* sockets.c */

/* A command socket keeps the boundaries of packets. Longer messages are sent and received in parts of this size. */
enum { PACKET_BYTES = 32 << 10 };

/* How well spinning has paid on one socket. */
typedef struct {
    unsigned penalty;
    unsigned skips;
} Spinner;

int64_t nanoseconds_now(void);

/* Returns the size of a packet that is likely to come soon, or 0 when the other side has gone. */
size_t receive_packet(Spinner *spinner, int socket, void *data, size_t room);

/* These return false when the other side has gone. They raise no SIGPIPE, and are no cancellation points. */
bool send_all(int socket, const void *data, size_t bytes);
bool receive_all(int socket, void *data, size_t bytes);

/* The data goes alone if the descriptor is not open. */
bool send_with_descriptor(int socket, const void *data, size_t bytes, int descriptor);

/* The descriptor is -1 if none came, or if this process has no room for it. */
bool receive_with_descriptor(int socket, void *data, size_t bytes, int *descriptor);

/* Returns the process at the other end, whose ID may be 0 in another namespace, or -1 if it is another user's. */
pid_t own_users_peer(int socket);

/* An address in the abstract namespace, which leaves no file. */
typedef struct {
    struct sockaddr_un name;
    socklen_t bytes;
} Address;

/* A pool's renderers listen on the addresses from 0 up to pool_size(). */
Address address_in(const char *pool, int index);
int pool_size(void);
int usable_cpus(void);

/* Returns a socket to this user's listener at that address, or -1. It never waits. */
int connect_to(Address address);

/* Waits until there is something to read, and returns false if the time runs out first. */
bool await_input(int descriptor, int milliseconds);

/* mappings.c */

/* A range that lies within one aligned window of this size shares that window's mapping. */
enum { WINDOW = 16 << 20 };

/* A part of the shared file that this process has mapped. Small ranges share one, since mappings are limited. */
typedef struct Mapping {
    struct Mapping *next;
    uint64_t position;
    size_t bytes;
    char *address;
    size_t users;
    /* In the library, this is the File of a mapping that is of another file than the shared one. */
    const void *own_file;
} Mapping;

/* Returns the address of a range, or NULL with errno set. The caller guards the list. */
char *map_range(Mapping **list, int file, uint64_t position, uint64_t bytes);

/* Maps the start of another file, which then stands for that position. */
Mapping *map_file(Mapping **list, int file, uint64_t position, uint64_t bytes);
void unmap_range(Mapping **list, const char *address);

/* room.c */

/* Returns how many more bytes the program may be given, if it holds that many bytes of device memory. */
uint64_t memory_room(uint64_t held);

/* Return what "ulimit -v" and "ulimit -d" leave, or ULONG_MAX without a limit. */
unsigned long address_mebibytes_left(void);
unsigned long data_mebibytes_left(void);

/* Keeps address space from the program, for threads that have yet to start. */
void set_aside(unsigned long mebibytes);
