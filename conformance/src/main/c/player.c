/*
 * The program that "bromo bench" measures: a native host, as users' programs are, which knows no scene.
 *
 *     player FOLDER SECONDS|once [PICTURE]
 *
 * It makes the objects of FOLDER/plan, and then records, submits and reads back the plan's frame until SECONDS have
 * passed since the first. It prints one "name value" a line, and writes the first frame's RGBA bytes to PICTURE.
 * With "once" for SECONDS it acts as a test does: it plays one frame, destroys what it has made, and ends.
 */
#include "player.h"

#include <signal.h>
#include <string.h>
#include <sys/prctl.h>
#include <unistd.h>

enum { LEAST_FRAMES = 3, MOST_FRAMES = 1 << 16 };

Client client;
Step *steps;
bool all_features, has_rays;

static size_t object_count, step_count;
static int32_t picture;
static bool has_ray_pipelines;
static VkPhysicalDeviceFeatures2 needed = {TYPE(PHYSICAL_DEVICE_FEATURES_2)};
static VkPhysicalDeviceMeshShaderFeaturesEXT mesh_features = {TYPE(PHYSICAL_DEVICE_MESH_SHADER_FEATURES_EXT),
                                                              .taskShader = VK_TRUE, .meshShader = VK_TRUE};
static const char *const MESH_EXTENSIONS[] = {"VK_EXT_mesh_shader", "VK_KHR_spirv_1_4", "VK_KHR_shader_float_controls"};

_Noreturn void fail(const char *what) {
    perror(what);
    exit(EXIT_FAILURE);
}

/* Returns the table's last entry if it has no such verb. */
static const Verb *find_verb(const Verb *verb, const char *name) {
    while (verb->name && strcmp(verb->name, name) != 0) {
        verb++;
    }
    return verb;
}

static void read_steps(FILE *plan, const Verb *verbs, size_t end, size_t at) {
    for (char name[16]; at < end; at++) {
        Step *step = &steps[at];
        if (fscanf(plan, "%15s", name) != 1) {
            fail("a step of the plan");
        }
        if (!(step->run = find_verb(verbs, name)->run)) {
            fail(name);
        }
        needed.features.tessellationShader |= strcmp(name, "patches") == 0;
        has_rays |= strcmp(name, "instances") == 0;
        has_ray_pipelines |= strcmp(name, "tracer") == 0;
        all_features |= has_rays || strcmp(name, "features") == 0;
        if (strcmp(name, "meshlets") == 0) {
            needed.pNext = &mesh_features;
        }
        step->release = find_verb(RELEASE_VERBS, name)->run;
        while (step->count < MOST_ARGUMENTS && fscanf(plan, "%d", &step->arguments[step->count]) == 1) {
            step->count++;
        }
    }
}

static void read_plan(void) {
    FILE *plan = fopen("plan", "r");
    if (!plan || fscanf(plan, "plan 1 objects %zu steps %zu picture %d", &object_count, &step_count, &picture) != 3 ||
        !(steps = calloc(step_count + 1, sizeof *steps))) {
        fail("plan");
    }
    read_steps(plan, OBJECT_VERBS, object_count, 0);
    read_steps(plan, COMMAND_VERBS, step_count, object_count);
    fclose(plan);
}

/* Robustness stays off, as in most programs. */
static void open_device_with_all_features(void) {
    static const char *const ray_extensions[] = {RAY_QUERY_EXTENSIONS, "VK_KHR_ray_tracing_pipeline"};
    VkPhysicalDeviceRayTracingPipelineFeaturesKHR pipelines = {TYPE(PHYSICAL_DEVICE_RAY_TRACING_PIPELINE_FEATURES_KHR),
                                                               .rayTracingPipeline = VK_TRUE};
    VkPhysicalDeviceRayQueryFeaturesKHR queries = {TYPE(PHYSICAL_DEVICE_RAY_QUERY_FEATURES_KHR),
                                                   .pNext = has_ray_pipelines ? &pipelines : NULL, .rayQuery = VK_TRUE};
    VkPhysicalDeviceAccelerationStructureFeaturesKHR structures = {TYPE(PHYSICAL_DEVICE_ACCELERATION_STRUCTURE_FEATURES_KHR),
                                                                   .pNext = &queries, .accelerationStructure = VK_TRUE};
    VkPhysicalDeviceShaderAtomicFloatFeaturesEXT floats = {TYPE(PHYSICAL_DEVICE_SHADER_ATOMIC_FLOAT_FEATURES_EXT)};
    VkPhysicalDeviceVulkan11Features first = {TYPE(PHYSICAL_DEVICE_VULKAN_1_1_FEATURES), .pNext = &floats};
    VkPhysicalDeviceVulkan12Features second = {TYPE(PHYSICAL_DEVICE_VULKAN_1_2_FEATURES), .pNext = &first};
    VkPhysicalDeviceVulkan13Features third = {TYPE(PHYSICAL_DEVICE_VULKAN_1_3_FEATURES), .pNext = &second};
    VkPhysicalDeviceFeatures2 all = {TYPE(PHYSICAL_DEVICE_FEATURES_2), .pNext = &third};
    vkGetPhysicalDeviceFeatures2(client.physical, &all);
    all.features.robustBufferAccess = third.robustImageAccess = VK_FALSE;
    if (has_rays) {
        first.pNext = &structures;
        open_device_with(&client, COUNT(ray_extensions) - !has_ray_pipelines, ray_extensions, &all);
    } else {
        first.pNext = floats.shaderBufferFloat32AtomicAdd ? &floats : NULL;
        open_device(&client, first.pNext ? "VK_EXT_shader_atomic_float" : NULL, &all);
    }
    client.allocation_chain = &ADDRESSED;
}

static void run_steps(size_t from, size_t to) {
    for (Step *step = steps + from; step < steps + to; step++) {
        step->run(step);
    }
}

static void run_frame(void) {
    begin_commands(&client);
    run_steps(object_count, step_count);
    run_commands(&client, VK_NULL_HANDLE, VK_NULL_HANDLE);
}

static int ascending(const void *a, const void *b) {
    return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

/* Returns a hash of the frame. A copy of the first frame would count as the driver's memory. */
static uint64_t fingerprint(const Object *frame) {
    uint64_t hash = 0;
    for (const uint32_t *word = frame->buffer.data, *end = word + frame->size / 4; word < end; word++) {
        hash = ((hash << 23 | hash >> 41) ^ *word) * 0x9e3779b97f4a7c15;
    }
    return hash;
}

static void run_steady_frames(double seconds) {
    static double times[MOST_FRAMES];
    const Object *frame = &steps[picture].made;
    uint64_t first = fingerprint(frame);
    size_t count = 0, changed = 0;
    double end = milliseconds(CLOCK_MONOTONIC) + 1e3 * seconds;
    while (count < LEAST_FRAMES || (count < MOST_FRAMES && milliseconds(CLOCK_MONOTONIC) < end)) {
        /* The buffer is cleared, so that a frame which draws nothing cannot pass for the one before. */
        memset(frame->buffer.data, 0, frame->size);
        double began = milliseconds(CLOCK_MONOTONIC);
        run_frame();
        times[count++] = milliseconds(CLOCK_MONOTONIC) - began;
        changed += fingerprint(frame) != first;
    }
    size_t third = count / 3;
    double *last = times + count - third;
    qsort(last, third, sizeof *last, ascending);
    printf("frames %zu\nchanged_frames %zu\nsteady_ms %f\n", count, changed, last[third / 2]);
}

static void release_objects(void) {
    for (size_t i = object_count; i-- > 0;) {
        if (steps[i].release) {
            steps[i].release(&steps[i]);
        }
    }
    release_layout();
}

/*
 * A process cannot learn exactly when it started. If PLAYER_START is empty, the player therefore puts the time there and
 * starts itself again. Returns that time, or 0 if there is no such variable.
 */
static double start_time(char **arguments) {
    const char *start = getenv("PLAYER_START");
    if (start && !*start) {
        char now[32];
        snprintf(now, sizeof now, "%f", milliseconds(CLOCK_MONOTONIC));
        setenv("PLAYER_START", now, true);
        execv("/proc/self/exe", arguments);
        fail("execv");
    }
    return start ? atof(start) : 0;
}

int main(int count, char **arguments) {
    if (count < 3 || count > 4) {
        fputs("usage: player FOLDER SECONDS|once [PICTURE]\n", stderr);
        return EXIT_FAILURE;
    }
    double started = start_time(arguments);
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    setlinebuf(stdout);
    const char *picture_path = count == 4 ? arguments[3] : "/dev/null";
    FILE *picture_file = fopen(picture_path, "wb");
    if (!picture_file) {
        fail(picture_path);
    }
    if (chdir(arguments[1]) != 0) {
        fail(arguments[1]);
    }
    read_plan();

    double began = milliseconds(CLOCK_MONOTONIC);
    client = open_instance_for(all_features ? VK_API_VERSION_1_3 : VK_API_VERSION_1_1, 0, NULL);
    if (all_features) {
        open_device_with_all_features();
    } else {
        open_device_with(&client, needed.pNext ? COUNT(MESH_EXTENSIONS) : 0, MESH_EXTENSIONS, &needed);
    }
    if (started) {
        printf("device_ms %f\n", milliseconds(CLOCK_MONOTONIC) - started);
    }
    pid_t renderer = find_renderer();
    printf("device_cpu_ms %f\n", cpu_milliseconds());
    if (renderer) {
        printf("renderer %d\n", renderer);
    }
    VkPhysicalDeviceProperties properties;
    vkGetPhysicalDeviceProperties(client.physical, &properties);
    printf("device %s\n", properties.deviceName);
    if (picture == NONE) {
        close_client(&client);
        return EXIT_SUCCESS;
    }
    make_layout();
    run_steps(0, object_count);
    run_frame();
    printf("first_ms %f\n", milliseconds(CLOCK_MONOTONIC) - began);
    const Object *frame = &steps[picture].made;
    if (fwrite(frame->buffer.data, frame->size, 1, picture_file) != 1 || fclose(picture_file) != 0) {
        fail(picture_path);
    }
    if (strcmp(arguments[2], "once") == 0) {
        release_objects();
        close_client(&client);
        return EXIT_SUCCESS;
    }
    run_steady_frames(atof(arguments[2]));
    /* The steps are left out: a program would have a loop in their place. */
    printf("peak_mib %f\n", (peak_kib() * 1024.0 - step_count * sizeof *steps) / 0x1p20);
    return EXIT_SUCCESS;
}
