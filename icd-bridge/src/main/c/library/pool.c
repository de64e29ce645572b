/*
 * Names the pool of renderers that a program may share, and takes an idle one from it. A renderer inherits the rights
 * and limits of the program that starts it, so the name is a hash of all of those, of the settings and of the job.
 */
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <unistd.h>

#include "connection.h"

/* A renderer that is clearing away its last program answers within this time, or ends. */
enum { PATIENCE_MILLISECONDS = 1000, FILE_BYTES = 8192, START_TIME_FIELD = 22 };

typedef unsigned __int128 Hash;

static const char *const status_lines[] = {
    "\nUmask:",  "\nUid:",    "\nGid:",     "\nGroups:",          "\nCapInh:",     "\nCapPrm:",       "\nCapEff:",
    "\nCapBnd:", "\nCapAmb:", "\nSeccomp:", "\nSeccomp_filters:", "\nNoNewPrivs:", "\nCpus_allowed:", "\nMems_allowed_list:",
    "\nTHP_enabled:",
};
static const char *const whole_files[] = {"cgroup", "attr/current", "oom_score_adj"};
static const char *const namespaces[] = {"ns/cgroup", "ns/ipc", "ns/mnt", "ns/net", "ns/pid", "ns/time", "ns/user", "ns/uts"};

/* The library itself acts on these, so they may differ between the programs of one renderer. */
static const char *const hosts_own_settings[] = {"BROMO_CHECK_LOG=", "BROMO_EXPLAIN="};

/* This is 128-bit FNV-1a. The length follows the data, so that neighbouring parts cannot run into each other. */
static void mix(Hash *hash, const void *data, size_t bytes) {
    const Hash prime = ((Hash)1 << 88) + 0x13B;
    for (size_t i = 0; i < bytes; i++) {
        *hash = (*hash ^ ((const uint8_t *)data)[i]) * prime;
    }
    *hash = (*hash ^ bytes) * prime;
}

static void mix_text(Hash *hash, const char *text) {
    mix(hash, text, strlen(text));
}

static void mix_number(Hash *hash, uint64_t number) {
    mix(hash, &number, sizeof number);
}

/* A file that cannot be read gives an empty text. */
static char *read_text(int folder, const char *name, char text[static FILE_BYTES]) {
    int file = openat(folder, name, O_RDONLY | O_CLOEXEC);
    ssize_t bytes = file < 0 ? 0 : read(file, text, FILE_BYTES - 1);
    text[bytes > 0 ? bytes : 0] = '\0';
    if (file >= 0) {
        close(file);
    }
    return text;
}

/* Returns false for a program whose renderer another could not use: one that is traced, or has limited CPU time. */
static bool mix_process(Hash *hash) {
    char text[FILE_BYTES];
    int self = open("/proc/thread-self", O_PATH | O_CLOEXEC);
    bool can_share = strstr(read_text(self, "status", text), "\nTracerPid:\t0\n");
    for (size_t i = 0; i < COUNT(status_lines); i++) {
        const char *line = strstr(text, status_lines[i]);
        mix(hash, line, line ? strcspn(line + 1, "\n") + 1 : 0);
    }
    for (size_t i = 0; i < COUNT(whole_files); i++) {
        mix_text(hash, read_text(self, whole_files[i], text));
    }
    for (size_t i = 0; i < COUNT(namespaces); i++) {
        ssize_t bytes = readlinkat(self, namespaces[i], text, sizeof text);
        mix(hash, text, bytes > 0 ? (size_t)bytes : 0);
    }
    if (self >= 0) {
        close(self);
    }
    for (int resource = 0; resource < RLIM_NLIMITS; resource++) {
        struct rlimit limit = {0};
        getrlimit(resource, &limit);
        mix(hash, &limit, sizeof limit);
        can_share &= resource != RLIMIT_CPU || limit.rlim_cur == RLIM_INFINITY;
    }
    struct stat root = {0};
    stat("/", &root);
    mix_number(hash, root.st_dev);
    mix_number(hash, root.st_ino);
    mix_number(hash, (uint64_t)getpriority(PRIO_PROCESS, 0));
    mix_number(hash, (uint64_t)sched_getscheduler(0));
    return can_share;
}

bool is_renderers_setting(const char *entry) {
    const char *equals = strncmp(entry, "BROMO_", strlen("BROMO_")) == 0 ? strchr(entry, '=') : NULL;
    bool counts = equals && equals[1 + strspn(equals + 1, BLANKS)];
    for (size_t i = 0; i < COUNT(hosts_own_settings); i++) {
        counts = counts && strncmp(entry, hosts_own_settings[i], strlen(hosts_own_settings[i])) != 0;
    }
    return counts;
}

/* The hashes are added up, so that the order of the variables does not matter. */
static void mix_settings(Hash *hash) {
    Hash sum = 0;
    for (char **entry = environ; entry && *entry; entry++) {
        if (is_renderers_setting(*entry)) {
            Hash one = 1;
            mix_text(&one, *entry);
            sum += one;
        }
    }
    mix(hash, &sum, sizeof sum);
}

/* Returns when a process started, which tells it from a later one with its ID, or 0 if there is no such process. */
static unsigned long long start_time(pid_t process) {
    char name[32];
    char text[FILE_BYTES];
    snprintf(name, sizeof name, "/proc/%d/stat", process);
    /* The second field is the program's name in brackets, which may hold anything. */
    const char *field = strrchr(read_text(AT_FDCWD, name, text), ')');
    for (int number = 2; field && number < START_TIME_FIELD; number++) {
        field = strchr(field + 1, ' ');
    }
    return field ? strtoull(field, NULL, 10) : 0;
}

/* The job is the command that "bromo run" has named, if that still runs, and otherwise the session. */
static void mix_job(Hash *hash, Pool *pool) {
    const char *command = setting_of("BROMO_JOB");
    unsigned long long started;
    pool->is_session = !command || sscanf(command, "%d:%llu", &pool->leader, &started) != 2 || !started ||
                       started != start_time(pool->leader);
    if (pool->is_session) {
        pool->leader = getsid(0);
        started = start_time(pool->leader);
    }
    mix_number(hash, (uint64_t)pool->leader);
    mix_number(hash, started);
}

VkResult find_pool(Pool *pool) {
    *pool = (Pool){.linger_milliseconds = linger_milliseconds()};
    const char *java_home = find_java_home();
    if (!java_home) {
        return VK_ERROR_INITIALIZATION_FAILED;
    }
    if (!realpath(java_home, pool->java_home)) {
        return report(VK_ERROR_INITIALIZATION_FAILED, "cannot use the JDK in %s: %m", java_home);
    }
    Hash hash = 1;
    if (pool->linger_milliseconds > 0 && !setting_of("BROMO_JVM_OPTIONS") && mix_process(&hash)) {
        mix_text(&hash, build_id);
        mix_text(&hash, renderer_path());
        mix_text(&hash, pool->java_home);
        mix_settings(&hash);
        mix_job(&hash, pool);
        snprintf(pool->name, sizeof pool->name, "%016lx%016lx", (uint64_t)(hash >> 64), (uint64_t)hash);
    }
    return VK_SUCCESS;
}

bool receive_welcome(Renderer *renderer, Welcome *welcome) {
    int shared_file;
    bool came = receive_with_descriptor(renderer->control.descriptor, welcome, sizeof *welcome, &shared_file);
    renderer->shared_file = own_file(shared_file);
    if (!came || renderer->shared_file.descriptor < 0) {
        close_file(&renderer->control);
        close_file(&renderer->shared_file);
    }
    return came;
}

/* A renderer that is busy, or about to end, closes the socket instead of answering. */
bool take_idle_renderer(const Pool *pool, Renderer *renderer) {
    for (int index = 0, size = *pool->name ? pool_size() : 0; index < size; index++) {
        renderer->control = own_file(connect_to(address_in(pool->name, index)));
        if (renderer->control.descriptor >= 0 && await_input(renderer->control.descriptor, PATIENCE_MILLISECONDS) &&
            receive_welcome(renderer, &(Welcome){0}) && renderer->control.descriptor >= 0) {
            return true;
        }
        close_file(&renderer->control);
    }
    return false;
}
