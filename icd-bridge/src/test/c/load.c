/*
 * Programs that do one thing $ROUNDS times. For each half of the rounds they print what the process then held: resident
 * KiB, threads, classes, KiB of the JVM's heap and KiB of the C heap. With $COLLECT, that is after a garbage collection
 * at the half's end, which makes a small leak show in a short run. Without it, each is the most seen.
 */
#include <dlfcn.h>
#include <jvmti.h>
#include <malloc.h>
#include <sys/param.h>

#include "rig.h"

enum { FIGURES = 5, SAMPLES = 50, THREADS = 16, DEVICES = 4 };

static Rig rig;
static VkPipeline pipeline;

static long heap_figure(JNIEnv *env, const char *name) {
    jclass class = (*env)->FindClass(env, "java/lang/Runtime");
    jmethodID get = (*env)->GetStaticMethodID(env, class, "getRuntime", "()Ljava/lang/Runtime;");
    jobject runtime = (*env)->CallStaticObjectMethod(env, class, get);
    return (*env)->CallLongMethod(env, runtime, (*env)->GetMethodID(env, class, name, "()J"));
}

static void measure(long most[FIGURES], bool collect) {
    static JavaVM *vm;
    static jvmtiEnv *tools;
    if (!vm) {
        ((typeof(&JNI_GetCreatedJavaVMs))dlsym(RTLD_DEFAULT, "JNI_GetCreatedJavaVMs"))(&vm, 1, &(jsize){0});
        (*vm)->GetEnv(vm, (void **)&tools, JVMTI_VERSION_1_2);
    }
    JNIEnv *env;
    (*vm)->GetEnv(vm, (void **)&env, JNI_VERSION_24);
    if (collect) {
        (*tools)->ForceGarbageCollection(tools);
    }
    (*env)->PushLocalFrame(env, 16);
    long heap = heap_figure(env, "totalMemory") - heap_figure(env, "freeMemory");
    jint classes;
    jclass *list;
    EXPECT((*tools)->GetLoadedClasses(tools, &classes, &list) == JVMTI_ERROR_NONE);
    (*tools)->Deallocate(tools, (unsigned char *)list);
    (*env)->PopLocalFrame(env, NULL);
    long now[FIGURES] = {own_status("VmRSS: %ld"), own_status("Threads: %ld"), classes, heap >> 10,
                         (long)(mallinfo2().uordblks >> 10)};
    for (int i = 0; i < FIGURES; i++) {
        most[i] = MAX(most[i], now[i]);
    }
}

static void repeat(void (*step)(uint32_t round)) {
    uint32_t half = (uint32_t)atoi(getenv("ROUNDS")) / 2;
    bool collect = getenv("COLLECT");
    for (uint32_t first = 0; first <= half; first += half) {
        long most[FIGURES] = {0};
        for (uint32_t round = 1; round <= half; round++) {
            step(first + round);
            if (round % (collect ? half : half / SAMPLES) == 0) {
                measure(most, collect);
            }
        }
        printf("%ld %ld %ld %ld %ld\n", most[0], most[1], most[2], most[3], most[4]);
    }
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

/* Every other one has a stack so small that it needs a proxy. */
static void one_thread(uint32_t round) {
    pthread_attr_t attributes;
    pthread_attr_init(&attributes);
    pthread_attr_setstacksize(&attributes, round % 2 ? 1 << 20 : 128 << 10);
    pthread_t thread;
    EXPECT(pthread_create(&thread, &attributes, ask, NULL) == 0);
    pthread_join(thread, NULL);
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
        SCENARIO(large_recordings), SCENARIO(crowd),
    };
    return run_scenario(scenarios, COUNT(scenarios), arguments[count - 1]);
}
