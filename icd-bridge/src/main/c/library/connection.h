/* Declares the parts of the library that deal with the renderer, file by file. */
#pragma once

#include <pthread.h>
#include <semaphore.h>
#include <stdatomic.h>
#include <sys/types.h>

#include "library.h"

typedef struct Connection Connection;
typedef struct Device Device;

/* files.c */

/* A descriptor of the library's. The host may close it and use its number again, so the file's identity is kept too. */
typedef struct {
    int descriptor;
    dev_t device;
    ino_t inode;
} File;

#define NO_FILE ((File){.descriptor = -1})

/* Takes over a descriptor, which may be -1. */
File own_file(int descriptor);

/* Notes which file a descriptor leads to, without taking it over. */
File identify(int descriptor);

/* Returns the descriptor if it is still the library's, and otherwise -1. */
int descriptor_of(const File *file);
void close_file(File *file);

/* records.c */

/*
 * This lock guards the lists and trees of the library's objects. It is held only briefly, never during a call to the
 * renderer or the application, and fork() takes it so that the child finds them whole.
 */
extern pthread_mutex_t tables_lock;

/* What the library must remember of one of the renderer's objects. Larger structures begin with it. */
typedef struct Record {
    uint64_t handle;
    /* Frees a record that has been taken from its tree. It also tells the kinds of record apart. */
    void (*release)(Device *device, struct Record *record);
} Record;

/* The caller holds tables_lock. The other functions take it. */
Record *record_in(void **tree, uint64_t handle);

/* Returns false if there is no memory. */
bool add_record(void **tree, Record *record);
Record *take_record(void **tree, uint64_t handle);

/* Returns the device's record with that handle and that function, or NULL. */
void *find_record(Device *device, uint64_t handle, void (*release)(Device *, Record *));
void release_record(Device *device, uint64_t handle, void (*release)(Device *, Record *));
void release_records(Device *device);

/*
 * Enters the record of an object that a command has just made with that result. If either fails, the record is
 * released and the object destroyed.
 */
VkResult keep_record(VkDevice device, Record *record, VkResult result, uint64_t *handle, const void *allocator,
                     void (*destroy)(VkDevice, uint64_t, const void *));

/* The `release` of a record that owns nothing. Each kind still needs a function of its own. */
#define PLAIN_RELEASE(name)                                                                                            \
    static void name(Device *device, Record *record) {                                                                 \
        (void)device;                                                                                                  \
        free(record);                                                                                                  \
    }

/* dispatchable.c */

/* A device, a queue or a command buffer, as the application and the loader know it. */
typedef struct Dispatchable {
    uintptr_t loader_word;
    Device *device;
    Record record;
    /* A command buffer is in its pool's list. */
    struct Dispatchable *next;
    struct Dispatchable **link;
    bool is_secondary;
} Dispatchable;

struct Device {
    Dispatchable self;
    Connection *connection;
    Device *next;
    VkPhysicalDevice physical;
    /* These are trees of Record. The tokens stand for objects that were made with allocation callbacks. */
    void *records;
    void *tokens;
    /* The newest version of Vulkan 1.x whose commands can be looked up. */
    int minor_version;
    /* Whether another process may see the state of its fences. */
    bool shares_fences;
    bool extensions[COUNT(device_extensions)];
};

static inline Device *device_of(uint64_t dispatchable) {
    return ((Dispatchable *)dispatchable)->device;
}

static inline uint64_t remote_handle(uint64_t dispatchable) {
    return dispatchable ? ((Dispatchable *)dispatchable)->record.handle : 0;
}

/* Returns the renderer's handle for an object of any VkObjectType. */
uint64_t remote_of_type(uint32_t type, uint64_t handle);

/* Returns the application's handle for a dispatchable object of the renderer's, or 0. */
uint64_t local_handle(Connection *connection, uint64_t remote);

/* allocation.c */

/* If there are callbacks, takes a token from them for each object that is about to be made, and nulls the handles. */
bool reserve_tokens(Record **tokens, const void *callbacks, uint32_t count, uint64_t *handles);

/* Ties the tokens to the handles, and frees those of the objects that were not made. */
void assign_tokens(Record *tokens, VkDevice device, const void *callbacks, const uint64_t *handles);
void return_token(VkDevice device, uint64_t handle, const void *callbacks);

/* connection.c */

/* The bytes of a Batch. */
typedef struct {
    char *data;
    size_t used;
    size_t capacity;
} Buffer;

/*
 * A socket that one thread at a time uses for commands. The renderer has a thread for each. A relayed channel has no
 * socket: its batches go over the control socket, and its replies come through the thread that answers requests.
 */
typedef struct Channel {
    struct Channel *next;
    struct Channel *next_idle;
    File socket;
    Spinner spinner;
    Buffer sent;
    bool is_relayed;
    /* This is posted when a relayed reply has come, and when the connection is lost. */
    sem_t replied;
    _Atomic(char *) reply;
} Channel;

/* A program's link to its renderer. It lasts until the program ends, unless it is lost. */
struct Connection {
    /* These belong to tables_lock. */
    Connection *next;
    size_t holders;
    Device *devices;
    Mapping *mappings;
    struct Parked *parked;

    File control;
    File shared_file;
    /* This is the host's stderr as it was at first. */
    File errors;
    /* Whether the renderer has the host's output, and may have logs to finish. */
    bool is_attached;
    bool is_inherited;
    /* Whether the renderer runs the sanitizer, which alone reads what barriers say. */
    bool is_checked;
    /* Whether a signal handler has called in while its thread was sending. Nothing can be sent after that. */
    atomic_bool is_interrupted;
    atomic_bool is_lost;

    /* This lock is held while the loss is reported, so that no thread learns of it sooner. */
    pthread_mutex_t loss_lock;
    bool loss_is_told;

    /* This lock guards the commands that have not been sent, and the channels. */
    pthread_mutex_t lock;
    Buffer pending;
    uint64_t turns;
    Channel *channels;
    /* The first list has the idle channels with a socket, and the second the relayed ones. */
    Channel *idle_channels[2];
    int command_sockets;

    /* One thread answers the renderer's requests, for as long as there is a device. */
    File requests;
    pthread_t answerer;
    atomic_bool is_answering;

    /* This lock is held while imported memory is copied. The list changes only under tables_lock as well. */
    pthread_mutex_t imports_lock;
    struct Import *imports;
};

/* Gives a new device the program's connection, and finds a renderer if there is none. */
VkResult join_connection(Device *device);
void leave_connection(Device *device);

/* Returns the program's connection, which stays valid until it is dropped, or NULL. */
Connection *hold_current_connection(void);
void drop_connection(Connection *connection);

/* Gives the renderer one end of a new socket, and returns the other, or NO_FILE. */
File open_socket(Connection *connection, char kind);

/* Ends the connection, which loses all of its devices. The first call says why, if it is asked to. */
void lose_connection(Connection *connection, bool tells);

/* pool.c */

/* What decides which renderers a program may use. */
typedef struct {
    /* The name is empty if the renderer must be private. */
    char name[33];
    int linger_milliseconds;
    bool is_session;
    pid_t leader;
    char java_home[4096];
} Pool;

/* A renderer that has accepted this program. */
typedef struct {
    File control;
    File shared_file;
} Renderer;

VkResult find_pool(Pool *pool);
bool take_idle_renderer(const Pool *pool, Renderer *renderer);

/* Returns whether an entry of the environment is a setting that the renderer gets. */
bool is_renderers_setting(const char *entry);

/* Returns whether a welcome came. Unless it brought the shared file, the control socket is closed. */
bool receive_welcome(Renderer *renderer, Welcome *welcome);

/* spawn.c */

VkResult start_renderer(const Pool *pool, Renderer *renderer);

/* calls.c */

typedef enum {
    /* The recording of a command buffer always waits for a later call. */
    RECORDED,
    /* Any other command whose answer is known waits too, unless a messenger could hear of a mistake in it. */
    DEFERRED,
    /* The same, but it is sent at once. */
    POSTED,
    ANSWERED
} Urgency;

/* One command on its way into the pending batch. Offsets count from the batch's start, since the batch may move. */
typedef struct {
    Connection *connection;
    /* The channel is NULL unless the caller will wait for the reply. */
    Channel *channel;
    Urgency urgency;
    size_t entry;
    size_t slots;
    size_t slots_end;
    uint32_t earlier_pointer;
    size_t last_output;
    bool is_cut;
    bool is_nested;
    /* The rules for pointers may need the command's device, and the argument or its element that is being copied. */
    Device *device;
    const void *root;
} Call;

/* The connection stays locked until the call ends. */
void begin_call(Call *call, Connection *connection, Urgency urgency, int command, const Slot *slots, size_t count);

/* Returns the command's result. If the connection is lost, the outputs get their fallbacks, and the result is `if_lost`. */
int64_t end_call(Call *call, int64_t if_lost);

/* Makes sure of one channel, so that a later call can always wait for one. */
bool add_first_channel(Connection *connection);

/* Waits until the renderer has run all deferred commands, unless this thread was interrupted inside a call. */
void finish_deferred(Connection *connection);

/* encoding.c */

/* Adds aligned room to the batch, and returns its offset. Without memory it cuts the call, and returns 0. */
size_t append(Call *call, uint64_t bytes);

/*
 * Copies data into the batch, and makes the pointer at `at` lead to it. Returns the copy's offset, or 0 if the data is
 * NULL or the call is cut.
 */
size_t put(Call *call, size_t at, const void *data, uint64_t bytes);
size_t put_room(Call *call, size_t at, uint64_t bytes);
void put_string(Call *call, size_t at, const char *text);

/* Replaces the application's dispatchable handles in the batch with the renderer's. */
void translate(Call *call, size_t at, uint64_t count);

/* What an output gets if no reply comes. A command without a result must leave values that do no harm. */
typedef enum { UNCHANGED, ZEROS, LEAST_REQUIREMENTS } Fallback;

/* Notes that a range of the batch must be copied to the application when the reply has come. */
void expect_output(Call *call, size_t at, const void *to, uint64_t bytes, Fallback fallback);

/* Sets the range of a batch that the reply must hold. */
void set_reply_range(const Call *call, Batch *batch);

/* Gives the application its outputs from a batch, or their fallbacks if they never came. */
void deliver_outputs(const Call *call, const char *batch, bool came);

/* requests.c */

bool start_answering(Connection *connection);
void stop_answering(Connection *connection);
bool is_answerer(const Connection *connection);

/* valgrind.c */

void declare_initialised(const void *data, size_t bytes);

/* The child that is about to become a renderer calls this, while its parent waits in vfork. */
void escape_valgrind(pid_t parent);

/* notices.c */

/* Prints a message of the renderer's, and gives it to the messengers or parks it for its caller. It frees the text. */
void handle_notice(Connection *connection, const Request *request, char *text);

#define ANY_SUBJECT UINT64_MAX

/*
 * Gives the messengers the parked messages of this thread's commands, and those about a queue or a command buffer that
 * this thread has taken over. The subject is the renderer's handle for that, or 0, or ANY_SUBJECT.
 */
void deliver_parked(Connection *connection, uint64_t subject);

/* Gives one line to the messengers of each device's instance, and perhaps prints it. */
void tell_of_loss(Connection *connection, const char *line, bool prints);

/* memory.c */

/* These work as map_range and unmap_range do, under tables_lock. A NULL address is ignored. */
char *map_shared(Connection *connection, uint64_t position, uint64_t bytes);
void unmap_shared(Connection *connection, const char *address);

/* imports.c */

struct Import *begin_import(Connection *connection, char *pointer, size_t bytes);
void end_import(Connection *connection, struct Import *import);

/* Frees what was kept of ended imports. */
void forget_imports(Connection *connection);

/* Moves the changes in a range of an import to the device's copy, or from there to the host. */
void exchange(Connection *connection, uintptr_t address, size_t bytes, bool to_host);

/* templates.c */

/* Works as put() does, and packs the data that a descriptor update template describes. */
void put_template_data(Call *call, size_t at, uint64_t handle, const void *data);

/* ignored.c */

/* These ask about the graphics pipeline that is the call's root. */
bool is_dynamic(const Call *call, uint32_t state);
bool has_stage(const Call *call, uint32_t stages);
bool takes_sample_locations(const Call *call);
bool draws_color(const Call *call);
bool draws_depth_or_stencil(const Call *call);

bool takes_image_infos(uint32_t descriptor_type);
bool takes_buffer_infos(uint32_t descriptor_type);
bool takes_texel_buffers(uint32_t descriptor_type);

/* subsets.c */

enum {
    VERTEX_INPUT = VK_GRAPHICS_PIPELINE_LIBRARY_VERTEX_INPUT_INTERFACE_BIT_EXT,
    PRE_RASTERIZATION = VK_GRAPHICS_PIPELINE_LIBRARY_PRE_RASTERIZATION_SHADERS_BIT_EXT,
    FRAGMENT_SHADER = VK_GRAPHICS_PIPELINE_LIBRARY_FRAGMENT_SHADER_BIT_EXT,
    FRAGMENT_OUTPUT = VK_GRAPHICS_PIPELINE_LIBRARY_FRAGMENT_OUTPUT_INTERFACE_BIT_EXT
};

/* These also ask about the call's root. The first tells whether it gives any of those subsets itself. */
bool describes(const Call *call, uint32_t subsets);
bool takes_vertices(const Call *call);
bool rasterizes(const Call *call);
