/* The messages between the library and its renderer. Both ends are always of one build, so they have no version. */
#pragma once

#include <stdint.h>

/* The renderer finds its first program's control socket here. */
enum { FIRST_CONTROL_SOCKET = 3 };

/* The renderer's command line. */
enum {
    ARGUMENT_BUILD = 1,
    ARGUMENT_JAVA_HOME,
    /* "cache" or "nocache". */
    ARGUMENT_CACHE,
    /* The pool's name, which is empty for a private renderer. */
    ARGUMENT_POOL,
    ARGUMENT_LINGER_MILLISECONDS,
    /* "session" or "command". */
    ARGUMENT_JOB_KIND,
    ARGUMENT_JOB_LEADER,
    ARGUMENT_COUNT
};

/* The renderer's first message on the control socket. If it is ready, the descriptor of the shared file comes with it. */
typedef struct {
    /* The errno of a renderer that could not be started, or 0. */
    int32_t error;
    /* Why the renderer cannot serve, or an empty string. */
    char refusal[1020];
} Welcome;

/*
 * After that, the library sends sockets over the control socket, each with one of these bytes.
 * The renderer repeats the byte on a request socket once it will use it, since a command could otherwise overtake that.
 */
enum { COMMAND_SOCKET = 'c', REQUEST_SOCKET = 'r' };

/* A thread that has no command socket sends this byte and then its batch. The reply comes as the request REPLY. */
enum { RELAYED_BATCH = 'b' };

/* The renderer sends this byte on the control socket, before it closes a command socket that it has no thread or descriptor for. */
enum { NO_THREAD = 'T' };

/* The device's copy of imported memory, and its baseline, lie in the shared file at the host's address plus these. */
#define IMPORT_COPIES (UINT64_C(1) << 57)
#define IMPORT_BASELINES (UINT64_C(2) << 57)
#define IMPORTS_END (UINT64_C(3) << 57)

/* One argument of a command. */
typedef union {
    uint32_t i;
    float f;
    uint64_t l;
} Slot;

/*
 * A batch is this header and then entries. All of them are deferred, except perhaps the last, whose reply the caller
 * waits for. Offsets count from the header. Bridge.java repeats the offsets of `running` and of an entry's members.
 */
typedef struct {
    /* The renderer keeps the address of the entry that it is running here. */
    uint64_t running;
    /* The number of earlier batches with deferred entries. They must all have run first, on whichever socket. */
    uint64_t turn;
    /* A relayed batch names the library's channel that waits for its reply. */
    uint64_t channel;
    uint32_t bytes;
    /* The offset of the last Pointer, or 0. */
    uint32_t last_pointer;
    /* The offset of the entry that is not deferred, or `bytes`. */
    uint32_t deferred_end;
    /* The reply is this range of the batch, with the result in its first eight bytes. Without a reply it is empty. */
    uint32_t reply_start;
    uint32_t reply_end;
} Batch;

/* One command. Copies of the data that its arguments point to follow the slots. */
typedef struct {
    uint32_t bytes;
    uint16_t command;
    /* Whether the data was too large to copy, so that the command must fail. */
    uint16_t is_cut;
    /* The host's thread that called. */
    uint64_t caller;
    Slot slots[];
} Entry;

/* A pointer within a batch, until the renderer replaces it with an address. */
typedef struct {
    uint32_t target;
    uint32_t previous;
} Pointer;

/* The kinds of request, in the order of RemoteHost.java, which does not send the last. */
enum { TELL, WINDOW_SIZE, SHOW, COPY_ROWS, PULL, PUSH, GIVE_FILE, TAKE_FILE, TOUCHED, REPLY };

/* A message's text holds the colours of its labels, and then its line, its subject's name and its labels as C strings. */
typedef struct {
    uint64_t severity, is_finding, physical_device, object_type, object, queue_labels, command_labels;
} Notice;

typedef struct {
    uint64_t is_shared, start, row_pitch, layer_pitch;
} Rows;

typedef struct {
    Rows from, to;
    uint64_t row_bytes, rows, layers;
} RowCopy;

typedef struct {
    uint64_t surface, position, row_pitch, width, height, is_opaque;
} Picture;

/*
 * What the renderer asks of the library. Text may follow. The answer is one 64-bit number. A descriptor travels with the
 * request GIVE_FILE, and with the answer to TAKE_FILE.
 */
typedef struct {
    uint32_t kind;
    uint32_t text_bytes;
    /* These are the host's thread whose command asks, and that command's first handle. They are 0 for the queue. */
    uint64_t caller;
    uint64_t subject;
    union {
        int64_t words[11];
        Notice notice;
        Picture picture;
        int64_t descriptor;
        uint64_t channel;
        RowCopy copy;
        struct {
            uint64_t address, bytes;
        } range;
        struct {
            uint64_t position, count;
        } pages;
    };
} Request;
