/*
 * Programs that do one thing $ROUNDS times. For each half of the rounds they print the figures of LoadTest's record
 * Held. With $COLLECT, those follow a garbage collection at the half's end, which makes a small leak show in a short
 * run. Without it, each is the most seen.
 */
#include <malloc.h>
#include <sys/mman.h>
#include <sys/param.h>
#include <sys/resource.h>
#include <sys/wait.h>

#include "census.h"
#include "figures.h"
#include "rig.h"

enum { FIGURES = 9, SAMPLES = 50, THREADS = 16, DEVICES = 4 };

static Rig rig;
static VkPipeline pipeline;

/* Child processes write here too. */
static pid_t *renderer;

/* The figures would mean nothing if a new renderer had taken over. */
static void expect_same_renderer(void) {
    pid_t used = renderer_pid();
    EXPECT(used && (!*renderer || *renderer == used));
    *renderer = used;
}

static Census ask_for_census(bool collect) {
    int jvm = socket(AF_UNIX, SOCK_STREAM, 0);
    struct sockaddr_un address = census_address(*renderer);
    Census census;
    EXPECT(connect(jvm, &address, sizeof address) == 0 && send(jvm, &collect, sizeof collect, 0) > 0);
    EXPECT(recv(jvm, &census, sizeof census, MSG_WAITALL) == sizeof census && census.classes > 0);
    close(jvm);
    return census;
}

static void measure(long most[FIGURES], bool collect) {
    if (!*renderer || renderer_pid()) {
        expect_same_renderer();
    }
    Census census = ask_for_census(collect);
    long now[FIGURES] = {figure_of(*renderer, "status", "VmRSS: %ld"),
                         threads_of(*renderer),
                         descriptors_of(*renderer),
                         mappings_of(*renderer, "memfd:"),
                         census.classes,
                         census.java_heap_bytes >> 10,
                         census.c_heap_bytes >> 10,
                         descriptors_of(getpid()),
                         (long)(mallinfo2().uordblks >> 10)};
    for (int i = 0; i < FIGURES; i++) {
        most[i] = MAX(most[i], now[i]);
    }
}

static void repeat(void (*step)(uint32_t round)) {
    renderer = mmap(NULL, sizeof *renderer, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    uint32_t half = (uint32_t)atoi(getenv("ROUNDS")) / 2;
    bool collect = getenv("COLLECT");
    for (uint32_t first = 0; first <= half; first += half) {
        long most[FIGURES] = {0};
        for (uint32_t round = 1; round <= half; round++) {
            step(first + round);
            if (round % (collect ? half : MAX(half / SAMPLES, 1)) == 0) {
                measure(most, collect);
            }
        }
        for (int i = 0; i < FIGURES; i++) {
            printf("%ld%c", most[i], i + 1 < FIGURES ? ' ' : '\n');
        }
        fflush(stdout);
    }
}

/* Of three programs, one cleans up, one leaves its objects behind, and one ends in the middle of a submission. */
static void one_program(uint32_t round) {
    pid_t child = fork();
    if (child == 0) {
        rig = furnish(open_client());
        expect_same_renderer();
        /* A short run could not fill the cache of shaders with new ones. */
        draw_and_check(&rig, getenv("COLLECT") ? round % 10 : round);
        if (round % 3 == 0) {
            clear_away(&rig);
            close_client(&rig.client);
        } else if (round % 3 == 1) {
            start_spinning(&rig);
            _exit(EXIT_SUCCESS);
        }
        exit(EXIT_SUCCESS);
    }
    int status;
    EXPECT(waitpid(child, &status, 0) == child && status == 0);
}

static void programs(void) {
    repeat(one_program);
}

static void all_allocations(uint32_t round) {
    enum { MOST = 65535 };
    static VkDeviceMemory memories[MOST];
    static uint32_t *words[MOST];
    for (uint32_t i = 0; i < MOST; i++) {
        VkMemoryAllocateInfo info = {TYPE(MEMORY_ALLOCATE_INFO), .allocationSize = 256 << i % 5};
        MUST(vkAllocateMemory, rig.client.device, &info, NULL, &memories[i]);
        MUST(vkMapMemory, rig.client.device, memories[i], 0, VK_WHOLE_SIZE, 0, (void **)&words[i]);
        EXPECT(*words[i] == 0);
        *words[i] = round + i;
    }
    for (uint32_t i = 0; i < MOST; i++) {
        EXPECT(*words[i] == round + i);
        vkFreeMemory(rig.client.device, memories[i], NULL);
    }
    fill_and_check(&rig.client);
}

static void allocations(void) {
    EXPECT(setrlimit(RLIMIT_NOFILE, &(struct rlimit){1024, 1024}) == 0);
    rig.client = open_client();
    repeat(all_allocations);
}

static void one_device(uint32_t round) {
    (void)round;
    draw_once();
}

static void devices(void) {
    repeat(one_device);
}

static void one_pipeline(uint32_t round) {
    draw_and_check(&rig, round);
    /* A queue keeps its last 2,048 states, which is more than a short run has. */
    if (getenv("COLLECT") && round % 100 == 0) {
        clear_away(&rig);
        close_client(&rig.client);
        rig = furnish(open_client());
    }
}

static void pipelines(void) {
    rig = furnish(open_client());
    repeat(one_pipeline);
}

static void *ask(void *unused) {
    EXPECT(vkGetFenceStatus(rig.client.device, rig.client.fence) == VK_NOT_READY);
    return unused;
}

static void one_thread(uint32_t round) {
    (void)round;
    pthread_join(start(ask, NULL), NULL);
}

static void threads(void) {
    rig = furnish(open_client());
    repeat(one_thread);
}

static void one_frame(uint32_t round) {
    Buffer upload = make_buffer(&rig.client, 1024, VK_BUFFER_USAGE_UNIFORM_BUFFER_BIT);
    record_draw(&rig, pipeline, round);
    run_commands(&rig.client, VK_NULL_HANDLE, VK_NULL_HANDLE);
    check_picture(&rig, 0, round);
    free_buffer(&rig.client, upload);
    usleep(getenv("COLLECT") ? 0 : 1000000 / 60);
}

static void frames(void) {
    rig = furnish(open_client());
    pipeline = graphics_pipeline(&rig, "pattern.frag", 0);
    repeat(one_frame);
}

static void one_large_recording(uint32_t round) {
    static const uint32_t data[8192];
    static VkCommandBuffer kept[6];
    VkCommandBuffer *commands = &kept[round % COUNT(kept)];
    VkCommandBufferAllocateInfo one = {TYPE(COMMAND_BUFFER_ALLOCATE_INFO), .commandPool = rig.client.pool,
                                       .commandBufferCount = 1};
    vkFreeCommandBuffers(rig.client.device, rig.client.pool, 1, commands);
    MUST(vkAllocateCommandBuffers, rig.client.device, &one, commands);
    rig.client.commands = *commands;
    MUST(vkBeginCommandBuffer, *commands, &(VkCommandBufferBeginInfo){TYPE(COMMAND_BUFFER_BEGIN_INFO)});
    for (int i = 0; i < 128; i++) {
        vkCmdUpdateBuffer(*commands, rig.words.handle, 0, sizeof data, data);
    }
    run_commands(&rig.client, VK_NULL_HANDLE, VK_NULL_HANDLE);
}

static void large_recordings(void) {
    rig = furnish(open_client());
    repeat(one_large_recording);
}

static Client shared[DEVICES];
static pthread_mutex_t queue_locks[DEVICES];
static pthread_barrier_t all_ready;

static void *render(void *argument) {
    uint32_t number = (uint32_t)(uintptr_t)argument;
    pthread_barrier_wait(&all_ready);
    Client client = shared[number % DEVICES];
    MUST(vkCreateCommandPool, client.device, &(VkCommandPoolCreateInfo){TYPE(COMMAND_POOL_CREATE_INFO)}, NULL, &client.pool);
    VkCommandBufferAllocateInfo one = {TYPE(COMMAND_BUFFER_ALLOCATE_INFO), .commandPool = client.pool,
                                       .commandBufferCount = 1};
    MUST(vkAllocateCommandBuffers, client.device, &one, &client.commands);
    MUST(vkCreateFence, client.device, &(VkFenceCreateInfo){TYPE(FENCE_CREATE_INFO)}, NULL, &client.fence);
    for (uint32_t round = 0; round < (uint32_t)atoi(getenv("ROUNDS")); round++) {
        Rig own = furnish(client);
        /* Threads on two devices race to compile each shader. */
        uint32_t seed = round * THREADS + number / 2;
        VkPipeline drawing = graphics_pipeline(&own, "pattern.frag", seed);
        record_draw(&own, drawing, number);
        pthread_mutex_lock(&queue_locks[number % DEVICES]);
        submit(&client);
        pthread_mutex_unlock(&queue_locks[number % DEVICES]);
        wait_for_fence(&client);
        check_picture(&own, seed, number);
        vkDestroyPipeline(client.device, drawing, NULL);
        clear_away(&own);
    }
    return NULL;
}

static void crowd(void) {
    for (size_t i = 0; i < DEVICES; i++) {
        shared[i] = open_client();
        pthread_mutex_init(&queue_locks[i], NULL);
    }
    pthread_barrier_init(&all_ready, NULL, THREADS);
    pthread_t renderers[THREADS];
    for (uintptr_t i = 0; i < THREADS; i++) {
        renderers[i] = start(render, (void *)i);
    }
    for (size_t i = 0; i < THREADS; i++) {
        pthread_join(renderers[i], NULL);
    }
}

int main(int count, char **arguments) {
    static const Scenario scenarios[] = {
        SCENARIO(devices), SCENARIO(pipelines), SCENARIO(threads), SCENARIO(frames),
        SCENARIO(programs), SCENARIO(allocations), SCENARIO(large_recordings), SCENARIO(crowd),
    };
    return run_scenario(scenarios, COUNT(scenarios), arguments[count - 1]);
}
