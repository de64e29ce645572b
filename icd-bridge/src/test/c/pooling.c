/* Runners whose programs share renderers, or must not. */
#include <grp.h>
#include <sched.h>
#include <stddef.h>
#include <sys/mount.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/socket.h>
#include <sys/un.h>

#include "runner.h"

enum { NOBODY = 65534, CROWD = 32 };

static void found_again(void) {
    pid_t first = run_program(draw_and_name_renderer);
    for (int i = 0; i < 10; i++) {
        EXPECT(run_program(draw_and_name_renderer) == first);
    }
    printf("%d\n", first);
}

static void private_renderers(void) {
    pid_t first = run_program(draw_and_name_renderer);
    EXPECT(ends_within(first, PATIENCE_MILLISECONDS));
}

static void expect_zeroes(const Buffer *buffer, size_t bytes) {
    for (size_t i = 0; i < bytes; i++) {
        EXPECT(((const char *)buffer->data)[i] == 0);
    }
}

static Rig rig_with_addresses(void) {
    Client client = open_instance(0, NULL);
    VkPhysicalDeviceBufferDeviceAddressFeatures addresses = {TYPE(PHYSICAL_DEVICE_BUFFER_DEVICE_ADDRESS_FEATURES),
                                                             .bufferDeviceAddress = VK_TRUE};
    open_device(&client, "VK_KHR_buffer_device_address",
                &(VkPhysicalDeviceFeatures2){TYPE(PHYSICAL_DEVICE_FEATURES_2), .pNext = &addresses});
    return furnish(client);
}

static const size_t sizes[] = {100, 5000, 300000, 3 << 20};

/* Prints all that a program could notice of its predecessors: handles, addresses, a budget, findings and messages. */
static void observant(void) {
    Rig rig = rig_with_addresses();
    name_renderer();
    PFN_vkGetBufferDeviceAddress address_of =
        (PFN_vkGetBufferDeviceAddress)vkGetDeviceProcAddr(rig.client.device, "vkGetBufferDeviceAddressKHR");
    for (size_t i = 0; i < 2 * COUNT(sizes); i++) {
        size_t bytes = sizes[i % COUNT(sizes)];
        Buffer buffer = make_buffer(&rig.client, bytes, VK_BUFFER_USAGE_SHADER_DEVICE_ADDRESS_BIT);
        expect_zeroes(&buffer, bytes);
        memset(buffer.data, 0xFF, bytes);
        VkBufferDeviceAddressInfo info = {TYPE(BUFFER_DEVICE_ADDRESS_INFO), .buffer = buffer.handle};
        printf("%p %p %lx\n", (void *)buffer.handle, (void *)buffer.memory, address_of(rig.client.device, &info));
        if (i < COUNT(sizes)) {
            free_buffer(&rig.client, buffer);
        }
    }
    VkPhysicalDeviceMemoryBudgetPropertiesEXT budget = {TYPE(PHYSICAL_DEVICE_MEMORY_BUDGET_PROPERTIES_EXT)};
    VkPhysicalDeviceMemoryProperties2 memory = {TYPE(PHYSICAL_DEVICE_MEMORY_PROPERTIES_2), .pNext = &budget};
    vkGetPhysicalDeviceMemoryProperties2(rig.client.physical, &memory);
    printf("%lu bytes in use\n", budget.heapUsage[0]);
    draw_and_check(&rig, 5);
    record_dispatch(&rig, compute_pipeline(&rig, "stray.comp", 0), (uint64_t[]){0x700000000, 0x900000000}, 1);
    run_commands(&rig.client, VK_NULL_HANDLE, VK_NULL_HANDLE);
    vkDestroyFence(rig.client.device, rig.client.fence, NULL);
    vkGetFenceStatus(rig.client.device, rig.client.fence);
    vkDestroyDevice(rig.client.device, NULL);
}

/* Leaves two devices, dirty memory and a running shader behind. */
static void untidy(void) {
    furnish(open_client());
    Rig rig = rig_with_addresses();
    for (size_t i = 0; i < 3 * COUNT(sizes); i++) {
        memset(make_buffer(&rig.client, sizes[i / 3], VK_BUFFER_USAGE_TRANSFER_DST_BIT).data, 0xA5, sizes[i / 3]);
    }
    draw_and_check(&rig, 5);
    name_renderer();
    close(STDERR_FILENO);
    start_spinning(&rig);
    _exit(EXIT_SUCCESS);
}

static pid_t observe(char text[static 8192]) {
    Program program = start_program(observant);
    pid_t renderer = read_renderer(program);
    text[fread(text, 1, 8191, program.output)] = '\0';
    finish(program);
    return renderer;
}

static void warm_as_new(void) {
    static char on_new[8192];
    static char on_warm[8192];
    pid_t renderer = observe(on_new);
    EXPECT(run_program(untidy) == renderer);
    EXPECT(observe(on_warm) == renderer);
    printf("%s---\n%s", on_new, on_warm);
}

static void lingering_ends(void) {
    setenv("BROMO_LINGER", "0.5", true);
    EXPECT(ends_within(run_program(draw_and_name_renderer), PATIENCE_MILLISECONDS));
}

static void work_and_name_renderer(void) {
    work();
    name_renderer();
}

/* The pauses straddle the moment at which the renderer gives up. */
static void arriving_at_the_time_out(void) {
    setenv("BROMO_LINGER", "0.02", true);
    for (int pause = 0; pause < 30000; pause += 1000) {
        run_program(work_and_name_renderer);
        usleep(pause);
    }
}

static void work_and_stay(void) {
    work_and_name_renderer();
    raise(SIGSTOP);
}

static int count_living(const pid_t *processes, int count) {
    int living = 0;
    for (int i = 0; i < count; i++) {
        living += !ends_within(processes[i], 0);
    }
    return living;
}

static void crowd(void) {
    Program programs[CROWD];
    pid_t renderers[CROWD];
    for (int i = 0; i < CROWD; i++) {
        programs[i] = start_program(work_and_stay);
    }
    for (int i = 0; i < CROWD; i++) {
        renderers[i] = read_renderer(programs[i]);
        for (int j = 0; j < i; j++) {
            EXPECT(renderers[i] != renderers[j]);
        }
    }
    for (int i = 0; i < CROWD; i++) {
        EXPECT(waitpid(programs[i].pid, NULL, WUNTRACED) == programs[i].pid);
        kill(programs[i].pid, SIGCONT);
        finish(programs[i]);
    }
    cpu_set_t cpus;
    sched_getaffinity(0, sizeof cpus, &cpus);
    EVENTUALLY(count_living(renderers, CROWD) <= CPU_COUNT(&cpus));
}

static void work_in_own_session(void) {
    setsid();
    work_and_name_renderer();
}

/* Prints each program's renderer. */
static void sessions(void) {
    for (int i = atoi(getenv("ROUNDS")); i > 0; i--) {
        printf("%d\n", run_program(work_in_own_session));
    }
}

static void job_outlives_its_leader(void) {
    pid_t leader = getpid();
    if (fork() == 0) {
        EXPECT(ends_within(leader, PATIENCE_MILLISECONDS));
        found_again();
    }
}

static void leader_leaves_first(void) {
    setsid();
    job_outlives_its_leader();
}

static void without_a_leader(void) {
    Program program = start_program(leader_leaves_first);
    pid_t renderer = read_renderer(program);
    finish(program);
    EXPECT(ends_within(renderer, PATIENCE_MILLISECONDS));
}

static void become_nobody(void) {
    EXPECT(setgroups(0, NULL) == 0 && setgid(NOBODY) == 0 && setuid(NOBODY) == 0 && prctl(PR_SET_DUMPABLE, 1) == 0);
}

static void differ_and_work(void) {
    const char *how = getenv("DIFFERENCE");
    if (strcmp(how, "setting") == 0) {
        setenv("BROMO_THREADS", "1", true);
    } else if (strcmp(how, "limit") == 0) {
        EXPECT(setrlimit(RLIMIT_NOFILE, &(struct rlimit){333, 333}) == 0);
    } else if (strcmp(how, "niceness") == 0) {
        EXPECT(setpriority(PRIO_PROCESS, 0, getpriority(PRIO_PROCESS, 0) + 1) == 0);
    } else if (strcmp(how, "privileges") == 0) {
        EXPECT(prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0) == 0);
    } else if (strcmp(how, "job") == 0) {
        setsid();
    } else if (strcmp(how, "build") == 0) {
        setenv("VK_ICD_FILENAMES", getenv("OTHER_MANIFEST"), true);
    } else if (strcmp(how, "user") == 0) {
        become_nobody();
    } else {
        /* The program only seems to be in another control group, which leaves the machine's own groups alone. */
        FILE *mock = fopen("cgroup", "w");
        EXPECT(mock && fputs("0::/other\n", mock) >= 0 && fclose(mock) == 0);
        EXPECT(mount("cgroup", "/proc/thread-self/cgroup", NULL, MS_BIND, NULL) == 0);
    }
    work_and_name_renderer();
}

static void different_programs(void) {
    pid_t idle = run_program(work_and_name_renderer);
    EXPECT(run_program(differ_and_work) != idle);
}

static struct sockaddr_un address;
static socklen_t address_bytes;

/* The pool's name is the renderer's fourth argument. */
static void find_address(pid_t renderer) {
    char text[8192] = "";
    snprintf(text, sizeof text, "/proc/%d/cmdline", renderer);
    FILE *file = fopen(text, "r");
    EXPECT(file && fread(text, 1, sizeof text - 1, file) > 0);
    char *pool = text;
    for (int i = 0; i < 4; i++) {
        pool += strlen(pool) + 1;
    }
    address.sun_family = AF_UNIX;
    address_bytes = offsetof(struct sockaddr_un, sun_path) + 1 + sprintf(address.sun_path + 1, "bromo/%d/%.32s/0", getuid(), pool);
}

static ssize_t knock(void) {
    int end = socket(AF_UNIX, SOCK_STREAM, 0);
    EXPECT(connect(end, &address, address_bytes) == 0);
    return read(end, &(char){0}, 1);
}

static void knock_as_owner(void) {
    EXPECT(knock() == 1);
}

static void knock_as_stranger(void) {
    become_nobody();
    EXPECT(knock() == 0);
}

/* Takes the pool's address, and expects the first program that comes to leave without a word. */
static void listen_as_stranger(void) {
    become_nobody();
    int listener = socket(AF_UNIX, SOCK_STREAM, 0);
    EVENTUALLY(bind(listener, &address, address_bytes) == 0);
    EXPECT(listen(listener, 1) == 0);
    printf("%d\n", getpid());
    int visitor = accept(listener, NULL, NULL);
    /* A program that waited for a welcome would still be there when this arrives, and would leave it unread. */
    usleep(500000);
    EXPECT(send(visitor, "", 1, MSG_NOSIGNAL) < 0);
}

static void strangers(void) {
    pid_t renderer = run_program(work_and_name_renderer);
    find_address(renderer);
    finish(start_program(knock_as_owner));
    finish(start_program(knock_as_stranger));
    kill(renderer, SIGKILL);
    Program stranger = start_program(listen_as_stranger);
    read_renderer(stranger);
    run_program(work_and_name_renderer);
    finish(stranger);
}

static void fail_on_signal(int number) {
    EXPECT(number == 0);
}

static void watch_for_children(void) {
    signal(SIGCHLD, fail_on_signal);
    /* This descriptor is inherited by any program that is started carelessly. */
    EXPECT(dup(STDOUT_FILENO) >= 0);
    work();
    EXPECT(waitpid(-1, NULL, WNOHANG | __WALL) < 0);
    name_renderer();
}

static void no_trace_in_the_host(void) {
    pid_t renderer = run_program(watch_for_children);
    char path[64];
    char folder[64] = "";
    snprintf(path, sizeof path, "/proc/%d/cwd", renderer);
    EXPECT(readlink(path, folder, sizeof folder - 1) == 1);
    EXPECT(getpgid(renderer) != getpgid(0));
    DIR *here = opendir(".");
    for (struct dirent *entry; (entry = readdir(here));) {
        EXPECT(entry->d_name[0] == '.');
    }
}

int main(int count, char **arguments) {
    static const Scenario scenarios[] = {
        SCENARIO(found_again),        SCENARIO(private_renderers),        SCENARIO(warm_as_new),
        SCENARIO(lingering_ends),     SCENARIO(arriving_at_the_time_out), SCENARIO(crowd),
        SCENARIO(sessions),           SCENARIO(without_a_leader),         SCENARIO(different_programs),
        SCENARIO(strangers),          SCENARIO(no_trace_in_the_host),
    };
    return run_as_job(scenarios, COUNT(scenarios), arguments[count - 1]);
}
