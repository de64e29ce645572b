/* Declares what the source files of the renderer's program use of each other, file by file. */
#pragma once

#include <jni.h>
#include <pthread.h>

#include "common.h"

/* main.c */

/* The command line, whose indices wire.h names. */
extern char **arguments;

/* The value of BROMO_JVM_OPTIONS, or NULL. */
extern const char *users_options;

/* Returns the path of one of this build's files, next to the program. */
char *installed_file(const char *extension);

/* Tells the first program why there will be no renderer, and ends the process. */
__attribute__((noreturn, format(printf, 1, 2))) void refuse(const char *format, ...);

/* Starts a detached thread. */
bool start_thread(void *(*run)(void *), void *argument);

/* options.c */

/* Returns the JVM's options, of which the first `spare` are left for the caller to fill in. */
JavaVMInitArgs jvm_options(int spare);

/* cache.c */

/* Returns the path of the AOT cache and starts to check it, or returns NULL if none is to be used. */
const char *open_cache(void);

/* Returns once the cache has proved intact. A damaged one ends the process, and the library starts another. */
void await_cache_check(void);

/* jvm.c */

extern JavaVM *java_vm;

/* Makes the JVM, with the calling thread as its first. */
JNIEnv *launch_jvm(void);

/* natives.c */

typedef struct {
    jclass class;
    jmethodID run;
    jmethodID stop_work;
    jmethodID free_objects;
} Bridge;

extern Bridge bridge;

void load_bridge(JNIEnv *env);

/* pages.c */

/* Makes a new shared file, and returns its descriptor or -1. */
int open_shared_file(void);

/* Stops freeing single ranges of the file, which a forked child of the program may still be reading. */
void abandon_shared_file(void);
void close_shared_file(void);

/* Returns NULL, with errno set, if the file cannot be that long or there is no room for the mapping. */
char *map_shared(uint64_t position, uint64_t bytes, uint64_t file_bytes);
void unmap_shared(const char *address);
void discard_shared(uint64_t position, uint64_t bytes);

/* huge_pages.c */

void enlarge_later(char *start, size_t bytes);

/* Returns when no thread will touch the range that starts there. */
void never_enlarge(const char *start);

/* channels.c */

/* Takes over a socket on which the program sends commands. Returns false, and leaves it open, if no thread can be started. */
bool add_channel(int socket);

/* Reads a batch from the control socket, and runs it on a thread of its own. Returns false if that cannot be done. */
bool relay_batch(int control);

/* Takes over the socket on which the program answers requests. */
void set_request_socket(int socket);

/* Returns the library's answer, or -1 if the program has gone. */
int64_t ask_library(Request request, const char *text);

/* Ends every transfer on the program's sockets. */
void shut_channels(void);

/* Waits for the commands that are still running, and gets ready for the next program. */
void await_channels(void);

/* session.c */

/* The program that is being served. */
extern pid_t host_process;

/* Serves one program to its end, and meanwhile turns away those who come to the listener. */
void serve(JNIEnv *env, int control, int listener);

/* Clears away the program that has ended, and returns whether another may follow. */
bool clear_away(JNIEnv *env);

/* idle.c */

/* Returns a listener at one of the pool's addresses, or -1 if the renderer is private. */
int join_pool(void);

/* Returns the next program's control socket, or -1 when the renderer is no longer needed. */
int await_program(int listener);

/* Returns a descriptor that has input once the process has ended, or -1. */
int watch_process(pid_t process);

/* Returns a connection from a process of this user, or -1. */
int accept_own_user(int listener);
