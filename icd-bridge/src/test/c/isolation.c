/* Programs and renderers that are killed, fork, close descriptors or write where they should not. */
#include <sys/mman.h>
#include <sys/socket.h>

#include "runner.h"

enum { BIG_BYTES = 64 << 20, DESCRIPTORS = 64 };

static Rig rig;

static long figure_of(pid_t process, const char *format) {
    char line[256];
    snprintf(line, sizeof line, "/proc/%d/status", process);
    FILE *status = fopen(line, "r");
    long number = 0;
    while (status && fgets(line, sizeof line, status)) {
        sscanf(line, format, &number);
    }
    if (status) {
        fclose(status);
    }
    return number;
}

static bool has_queue_thread(pid_t process) {
    char command[128];
    snprintf(command, sizeof command, "grep -qs bromo-queue /proc/%d/task/*/comm", process);
    return system(command) == 0;
}

static void spin_with_much_memory(void) {
    setpgid(0, 0);
    rig = furnish(open_client());
    Buffer big = make_buffer(&rig.client, BIG_BYTES, VK_BUFFER_USAGE_TRANSFER_DST_BIT);
    vkCmdFillBuffer(begin_commands(&rig.client), big.handle, 0, VK_WHOLE_SIZE, 1);
    run_commands(&rig.client, VK_NULL_HANDLE, VK_NULL_HANDLE);
    start_spinning(&rig);
    name_renderer();
    wait_for_fence(&rig.client);
}

static void killed_in_an_endless_shader(void) {
    for (int with_group = 0; with_group < 2; with_group++) {
        Program program = start_program(spin_with_much_memory);
        pid_t renderer = read_renderer(program);
        EXPECT(has_queue_thread(renderer) && figure_of(renderer, "RssShmem: %ld") >= BIG_BYTES >> 10);
        kill(with_group ? -program.pid : program.pid, SIGKILL);
        kill_program(program);
        EVENTUALLY(!has_queue_thread(renderer) && figure_of(renderer, "RssShmem: %ld") == 0);
        run_program(draw_and_name_renderer);
    }
}

static void draw_for_ever(void) {
    for (uint32_t seed = (uint32_t)getpid();; seed++) {
        rig = furnish(open_client());
        draw_and_check(&rig, seed);
        clear_away(&rig);
        close_client(&rig.client);
    }
}

static void killed_at_any_point(void) {
    Program bystander = start_program(draw_for_ever);
    for (int round = 0; round < 40; round++) {
        Program victim = start_program(draw_for_ever);
        usleep((useconds_t)(round * round * 40));
        kill_program(victim);
        run_program(draw_and_name_renderer);
    }
    EXPECT(waitpid(bystander.pid, NULL, WNOHANG) == 0);
    kill_program(bystander);
}

static void *wait_for_loss(void *unused) {
    EXPECT(vkWaitForFences(rig.client.device, 1, &rig.client.fence, VK_TRUE, UINT64_MAX) == VK_ERROR_DEVICE_LOST);
    return unused;
}

/* The kernel ends a renderer that runs out of memory with the same signal. */
static void renderer_killed(void) {
    rig = furnish(open_client());
    Client other = open_client();
    start_spinning(&rig);
    pthread_t waiters[] = {start(wait_for_loss, NULL), start(wait_for_loss, NULL), start(wait_for_loss, NULL)};
    usleep(100000);
    kill(renderer_pid(), SIGKILL);
    for (size_t i = 0; i < COUNT(waiters); i++) {
        pthread_join(waiters[i], NULL);
    }
    EXPECT(vkDeviceWaitIdle(other.device) == VK_ERROR_DEVICE_LOST);
    VkMemoryRequirements needs = {0};
    vkGetBufferMemoryRequirements(rig.client.device, rig.words.handle, &needs);
    EXPECT(needs.alignment > 0 && needs.memoryTypeBits > 0);
    draw_once();
    /* The lost device's mappings stay until it frees them. */
    EXPECT(((uint32_t *)rig.words.data)[0] != 0);
    clear_away(&rig);
    vkDestroyDevice(rig.client.device, NULL);
    vkDestroyDevice(other.device, NULL);
    draw_once();
}

static void renderer_killed_between_devices(void) {
    draw_once();
    pid_t renderer = renderer_pid();
    kill(renderer, SIGKILL);
    EXPECT(ends_within(renderer, PATIENCE_MILLISECONDS));
    draw_once();
}

static void time_out(void) {
    rig = furnish(open_client());
    name_renderer();
    close(STDERR_FILENO);
    start_spinning(&rig);
    wait_for_loss(NULL);
}

static void renderer_of_a_lost_device_ends(void) {
    setenv("BROMO_TIMEOUT", "0.2", true);
    EXPECT(ends_within(run_program(time_out), PATIENCE_MILLISECONDS));
}

static void await_child(pid_t child) {
    int status;
    EXPECT(waitpid(child, &status, 0) == child && status == 0);
}

static void child_runs_destructors_and_makes_its_own(void) {
    rig = furnish(open_client());
    draw_and_check(&rig, 7);
    pid_t child = fork();
    if (child == 0) {
        check_picture(&rig, 7, 3);
        memset(rig.words.data, 0xEE, SIDE * SIDE * 4);
        draw_once();
        EXPECT(((uint8_t *)rig.words.data)[0] == 0xEE);
        clear_away(&rig);
        vkDestroyCommandPool(rig.client.device, rig.client.pool, NULL);
        vkDestroyDevice(rig.client.device, NULL);
        exit(EXIT_SUCCESS);
    }
    await_child(child);
    check_picture(&rig, 7, 3);
    draw_and_check(&rig, 8);
}

/* This child runs no fork handler, so it finds no mapping at all. */
static void raw_child_cannot_write(void) {
    rig = furnish(open_client());
    draw_and_check(&rig, 7);
    pid_t child = (pid_t)syscall(SYS_clone, SIGCHLD, 0, 0, 0, 0);
    if (child == 0) {
        _exit(msync(rig.words.data, 1, MS_ASYNC) == 0);
    }
    await_child(child);
    draw_and_check(&rig, 8);
}

static int orphans_lifeline[2];

/* One orphan keeps every descriptor, and the other keeps writing to its inherited mapping. */
static void leave_orphans(void) {
    rig = furnish(open_client());
    draw_and_check(&rig, 7);
    name_renderer();
    for (int is_raw = 0; is_raw < 2; is_raw++) {
        if ((is_raw ? syscall(SYS_clone, SIGCHLD, 0, 0, 0, 0) : fork()) == 0) {
            close(orphans_lifeline[1]);
            while (poll(&(struct pollfd){orphans_lifeline[0], POLLIN, 0}, 1, 1) == 0) {
                memset(rig.words.data, 0xEE, is_raw ? 0 : SIDE * SIDE * 4);
            }
            _exit(EXIT_SUCCESS);
        }
    }
}

static void stays_zero(void) {
    rig = furnish(open_client());
    usleep(50000);
    for (size_t i = 0; i < SIDE * SIDE; i++) {
        EXPECT(((uint32_t *)rig.words.data)[i] == 0);
    }
    draw_and_check(&rig, 8);
    name_renderer();
}

static void children_outlive_the_host(void) {
    EXPECT(pipe(orphans_lifeline) == 0);
    Program host = start_program(leave_orphans);
    pid_t renderer = read_renderer(host);
    await_child(host.pid);
    EXPECT(run_program(stays_zero) == renderer);
}

static void closes_all_descriptors(void) {
    rig = furnish(open_client());
    draw_and_check(&rig, 1);
    for (int descriptor = 3; descriptor < DESCRIPTORS; descriptor++) {
        close(descriptor);
    }
    /* The same numbers now belong to sockets of the host's, which must neither get data nor be closed. */
    for (int descriptor = 3; descriptor < DESCRIPTORS; descriptor += 2) {
        int ends[2];
        EXPECT(socketpair(AF_UNIX, SOCK_STREAM | SOCK_NONBLOCK, 0, ends) == 0 && ends[0] == descriptor);
    }
    EXPECT(vkQueueWaitIdle(rig.client.queue) == VK_ERROR_DEVICE_LOST);
    clear_away(&rig);
    vkDestroyDevice(rig.client.device, NULL);
    draw_once();
    for (int descriptor = 3; descriptor < DESCRIPTORS; descriptor++) {
        struct pollfd own = {descriptor, POLLIN | POLLRDHUP, 0};
        EXPECT(poll(&own, 1, 0) == 0);
    }
}

static void opens_a_file_in_the_place_of_stderr(void) {
    rig = furnish(open_client());
    for (int descriptor = STDERR_FILENO; descriptor < DESCRIPTORS; descriptor++) {
        close(descriptor);
    }
    EXPECT(memfd_create("data", 0) == STDERR_FILENO);
    EXPECT(vkQueueWaitIdle(rig.client.queue) == VK_ERROR_DEVICE_LOST && lseek(STDERR_FILENO, 0, SEEK_END) == 0);
}

static void closes_standard_streams(void) {
    int out = dup(STDOUT_FILENO);
    for (int stream = 0; stream < 3; stream++) {
        close(stream);
    }
    rig = furnish(open_client());
    for (int stream = 0; stream < 3; stream++) {
        bool is_free = write(stream, "noise", 5) < 0;
        EXPECT(is_free || dup2(out, STDOUT_FILENO) < 0);
    }
    dup2(out, STDOUT_FILENO);
    draw_and_check(&rig, 1);
}

/* Device memory is all that is shared, so the garbage reaches only the program's own buffers and images. */
static void scribble(void) {
    rig = furnish(open_client());
    draw_and_check(&rig, 1);
    int found = 0;
    FILE *maps = fopen("/proc/self/maps", "r");
    for (char line[512]; fgets(line, sizeof line, maps);) {
        uint64_t *start, *end;
        if (strstr(line, " rw-s ") && sscanf(line, "%p-%p", (void **)&start, (void **)&end) == 2) {
            found++;
            for (uint64_t *word = start; word < end; word++) {
                *word = (uint64_t)random() << 32 | (uint64_t)random();
            }
        }
    }
    EXPECT(found > 0);
    draw_and_check(&rig, 2);
    name_renderer();
}

static void garbage_in_the_shared_memory(void) {
    run_program(scribble);
    run_program(stays_zero);
}

int main(int count, char **arguments) {
    static const Scenario scenarios[] = {
        SCENARIO(killed_in_an_endless_shader),
        SCENARIO(killed_at_any_point),
        SCENARIO(renderer_killed),
        SCENARIO(renderer_killed_between_devices),
        SCENARIO(renderer_of_a_lost_device_ends),
        SCENARIO(child_runs_destructors_and_makes_its_own),
        SCENARIO(raw_child_cannot_write),
        SCENARIO(children_outlive_the_host),
        SCENARIO(closes_all_descriptors),
        SCENARIO(opens_a_file_in_the_place_of_stderr),
        SCENARIO(closes_standard_streams),
        SCENARIO(garbage_in_the_shared_memory),
    };
    return run_as_job(scenarios, COUNT(scenarios), arguments[count - 1]);
}
