/*
 * The renderer's JVM, which starts from an AOT cache, needs these flags beside the ones in jvm.options. JitPatternsTest
 * fails if a CompileCommand matches no method.
 */
#include <limits.h>
#include <malloc.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>
#include <unistd.h>

#include "jvm_options.h"
#include "renderer.h"

enum { MOST_COMPUTED_OPTIONS = 16 };

/* This must equal Routine.STACK_BYTES. */
enum { RENDER_STACK_MEBIBYTES = 64 };

static const char *const fixed_options[] = {
    /* Without a launcher's name, HotSpot examines the first thread's stack, which runs no Java here. */
    "-Dsun.java.launcher=bromo",
    /* Reflection, as in Enum.valueOf, would otherwise generate classes. */
    "-Djdk.reflect.useNativeAccessorOnly=true",
    /* The renderer needs no thread that handles signals. */
    "-Xrs",
    /* The attach mechanism would leave a file in /tmp. */
    "-XX:+DisableAttachMechanism",
    "-Xlog:disable",
    "-XX:+DisplayVMOutputToStderr",
    /* Warm code allocates almost nothing, and every page of the young generation ends up resident. */
    "-Xmn16m",
    "-XX:MetaspaceSize=96m",
    /* The class JavaHeapTrimmer sets its limit by what a full collection leaves. */
    "-XX:MarkSweepDeadRatio=0",
    /* A thread that waits for commands counts as busy in native code, and would delay the end by 300 ms. */
    "-XX:+UnlockDiagnosticVMOptions",
    "-XX:UserThreadWaitAttemptsAtExit=0",
    /* A cache that is mapped at a random address must be copied and patched, a tenth of the start. */
    "-XX:ArchiveRelocationMode=0",
    /* HotSpot would run a cache's machine code without asking whether this CPU has its instructions. */
    "-XX:-AOTAdapterCaching",
    /* With an AOT cache and a vector module that is loaded late, the intrinsics are otherwise silently off. */
    "-XX:+UnlockExperimentalVMOptions",
    "-XX:+EnableVectorSupport",
    "-XX:+EnableVectorReboxing",
    "-XX:+EnableVectorAggressiveReboxing",
    /* The Vector API's classes are on the boot class path, where their module's rights do not reach. */
    "--add-exports=java.base/jdk.internal.foreign=ALL-UNNAMED",
    /* Code that the training run met goes to C1 without a profile, and stays there until it has paid for C2. */
    "-XX:Tier0ProfileDelayFactor=1",
    "-XX:Tier2ProfileDelayFactor=1000",
    "-XX:Tier0InvokeNotifyFreqLog=9",
    "-XX:Tier0BackedgeNotifyFreqLog=13",
    /* A method without branches goes to C2 when it is first noticed. */
    "-XX:Tier2InvokeNotifyFreqLog=15",
    /* HotSpot ignores the factor above for loops, and profiles one as soon as it is noticed. */
    "-XX:Tier2BackedgeNotifyFreqLog=20",
    "-XX:Tier3MinInvocationThreshold=1",
    "-XX:CompileCommand=quiet",
    /* C1 needs as long for one of the shader compiler's many small methods as the interpreter for 1,000 calls. */
    "-XX:CompileCommand=CompileThresholdScaling,java*::*,2.0",
    "-XX:CompileCommand=CompileThresholdScaling,org.objectweb.*::*,2.0",
    "-XX:CompileCommand=CompileThresholdScaling,org.bromo.pipeline.ir.*::*,2.0",
    /* These loops are small, and several times slower until C2 has them. */
    "-XX:CompileCommand=CompileThresholdScaling,org.bromo.pipeline.runtime.ScalarGather::*,0.03",
    "-XX:CompileCommand=CompileThresholdScaling,org.bromo.pipeline.runtime.ScalarScatter::*,0.03",
    "-XX:CompileCommand=CompileThresholdScaling,org.bromo.pipeline.runtime.LookUps::lookUpEach,0.03",
    "-XX:CompileCommand=CompileThresholdScaling,org.bromo.pipeline.runtime.LookUps::lookUpAll,0.03",
    "-XX:CompileCommand=CompileThresholdScaling,org.bromo.pipeline.jit.KernelCalls::runCalls,0.01",
    /* With every command inlined, the dispatcher would hold C1 up for 25 ms. */
    "-XX:CompileCommand=dontinline,org.bromo.bridge.Dispatch::*",
    SHARED_JVM_OPTIONS
};

__attribute__((format(printf, 2, 3))) static void add(JavaVMInitArgs *list, const char *format, ...) {
    va_list values;
    va_start(values, format);
    if (vasprintf(&list->options[list->nOptions++].optionString, format, values) < 0) {
        refuse("no memory to start the JVM");
    }
    va_end(values);
}

/*
 * By default HotSpot reserves a quarter of the machine's memory and 1.25 GiB more, which "ulimit -v" counts.
 * "ulimit -d" counts what it commits. HotSpot ends the process when either refuses it.
 */
static void fit_limits(JavaVMInitArgs *list) {
    unsigned long left = MIN(address_mebibytes_left(), data_mebibytes_left());
    if (left == ULONG_MAX) {
        return;
    }
    /* Each of the JVM's threads would reserve an arena of 64 MiB. */
    mallopt(M_ARENA_MAX, 2);
    unsigned long share = left / 32;
    add(list, "-Xmx%lum", 4 * share);
    add(list, "-XX:CompressedClassSpaceSize=%lum", share < 1024 ? share : 1024);
    add(list, "-XX:ReservedCodeCacheSize=%lum", share < 240 ? share : 240);
    /* The stacks of the threads that render may take an eighth. */
    unsigned long cpus = (unsigned long)usable_cpus();
    unsigned long threads = MAX(MIN(cpus, left / 8 / RENDER_STACK_MEBIBYTES), 1);
    if (threads < cpus) {
        add(list, "-XX:ActiveProcessorCount=%lu", threads);
    }
    set_aside(threads * RENDER_STACK_MEBIBYTES);
}

/* The driver works without either file, and starts more slowly. */
static bool add_if_installed(JavaVMInitArgs *list, const char *option, const char *extension) {
    char *file = installed_file(extension);
    bool installed = access(file, R_OK) == 0;
    if (installed) {
        add(list, "%s%s", option, file);
    }
    free(file);
    return installed;
}

static bool is_collector(const char *option, size_t length) {
    return strncmp(option, "-XX:+Use", 8) == 0 && strncmp(option + length - 2, "GC", 2) == 0;
}

JavaVMInitArgs jvm_options(int spare) {
    const char *users = users_options ? users_options : "";
    size_t most = COUNT(fixed_options) + MOST_COMPUTED_OPTIONS + strlen(users) + (size_t)spare;
    JavaVMInitArgs list = {.version = JNI_VERSION_24, .options = calloc(most, sizeof(JavaVMOption)), .nOptions = spare};
    if (!list.options) {
        refuse("no memory to start the JVM");
    }
    for (size_t i = 0; i < COUNT(fixed_options); i++) {
        add(&list, "%s", fixed_options[i]);
    }
    /* A crash leaves a report only for someone who is working on the JVM, in the host's folder. */
    if (!users_options) {
        add(&list, "-XX:+SuppressFatalErrorMessage");
        add(&list, "-XX:-DumpReplayDataOnError");
    }
    fit_limits(&list);
    add(&list, "-Djava.class.path=%s", installed_file("jar"));
    add_if_installed(&list, "-Xbootclasspath/a:", "vector");
    if (add_if_installed(&list, "-XX:CompilerDirectivesFile=", "directives")) {
        add(&list, "-Dbromo.jit.directed=true");
    }
    /* HotSpot refuses two choices of an archive or of a collector. */
    const char *cache = strstr(users, "-XX:AOT") || strstr(users, "-Xshare") || strstr(users, "-XX:Shared") ? NULL : open_cache();
    if (cache) {
        add(&list, "-XX:AOTCache=%s", cache);
    }
    bool has_collector = false;
    for (size_t length; users += strspn(users, BLANKS), (length = strcspn(users, BLANKS)); users += length) {
        has_collector |= is_collector(users, length);
        add(&list, "%.*s", (int)length, users);
    }
    if (!has_collector) {
        add(&list, "-XX:+UseSerialGC");
    }
    return list;
}
