/* Creates a JVM, and undoes what that does to the process around it. */
#include <dlfcn.h>
#include <jvmti.h>
#include <locale.h>
#include <stdarg.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "bridge.h"

/* With less, HotSpot crashes where it cannot map its modules, or aborts later on. */
enum { LEAST_MEBIBYTES = 640 };

static atomic_bool launching;
static void (*on_failure)(void);
static char **host_environment;
static char **jvm_environment;
static FILE *transcript;
static char *messages;
static size_t message_bytes;

static const char *users_options(void) {
    const char *options = getenv("BROMO_JVM_OPTIONS");
    return options && *options ? options : NULL;
}

/* Swapping the whole array, unlike setenv, is safe while the host's other threads call getenv. */
static void swap_environment(void) {
    static const char *const hidden[] = {"JAVA_TOOL_OPTIONS=", "_JAVA_OPTIONS=", "_JAVA_SR_SIGNUM=", "LC_ALL="};
    static char suspend_signal[32];
    size_t count = 0;
    while (environ && environ[count]) {
        count++;
    }
    char **next = jvm_environment = calloc(count + 3, sizeof *next);
    if (!next) {
        return;
    }
    /* HotSpot would take SIGUSR2. */
    snprintf(suspend_signal, sizeof suspend_signal, "_JAVA_SR_SIGNUM=%d", spare_signal());
    *next++ = suspend_signal;
    /* Java calls setlocale(LC_ALL, ""), which fails and leaves the host's locale alone if there is none of this name. */
    *next++ = "LC_ALL=unchanged";
    for (size_t i = 0; i < count; i++) {
        bool shown = true;
        for (size_t j = 0; j < COUNT(hidden); j++) {
            shown &= strncmp(environ[i], hidden[j], strlen(hidden[j])) != 0;
        }
        if (shown) {
            *next++ = environ[i];
        }
    }
    host_environment = environ;
    environ = jvm_environment;
}

/*
 * HotSpot parses its flags in this thread's locale, and with a decimal comma would read 0.02 as 0. Java takes the encoding
 * of paths from it, and in "C" could not open a jar whose path is not ASCII.
 */
static void use_own_locale(void) {
    /* The locale is in use for as long as the JVM. LeakSanitizer would not see a reference from the thread alone. */
    static volatile locale_t own;
    locale_t unicode = newlocale(LC_CTYPE_MASK, "C.UTF-8", NULL);
    own = unicode ? unicode : newlocale(LC_ALL_MASK, "C", NULL);
    uselocale(own);
}

static void restore_host(void) {
    if (environ == jvm_environment) {
        environ = host_environment;
    }
    signals_after_launch();
}

/* The JVM's messages during the launch are kept, for the one line that a failure prints. */
__attribute__((format(printf, 2, 0))) static jint JNICALL print(FILE *stream, const char *format, va_list arguments) {
    bool kept = launching && (stream == stdout || stream == stderr);
    return vfprintf(kept ? transcript : stream, format, arguments);
}

/* HotSpot announces its compiler directives, whatever its flags say. */
static const char *kept_messages(void) {
    static const char notice[] = " compiler directives added\n";
    fflush(transcript);
    char *found = message_bytes ? strstr(messages, notice) : NULL;
    if (found) {
        char *line = memrchr(messages, '\n', (size_t)(found - messages));
        char *rest = found + strlen(notice);
        memmove(line ? line + 1 : messages, rest, strlen(rest) + 1);
    }
    return message_bytes ? messages : "";
}

static void give_up(void) {
    restore_host();
    signals_forget_jvm();
    const char *cause = kept_messages();
    cause = *cause ? cause : "it gave no reason";
    if (users_options()) {
        report(0, "the JVM did not start with BROMO_JVM_OPTIONS=\"%s\": %s", users_options(), cause);
    } else {
        report(0, "the JVM did not start: %s", cause);
    }
}

/* HotSpot ends the process as soon as this returns. */
static void JNICALL instead_of_ending(void) {
    if (atomic_exchange(&launching, false)) {
        give_up();
        on_failure();
        for (;;) {
            pause();
        }
    }
}

static void JNICALL on_thread_start(jvmtiEnv *tools, JNIEnv *env, jthread thread) {
    (void)tools, (void)env, (void)thread;
    block_host_signals(NULL);
}

/* A thread that Java starts during a Vulkan call inherits the caller's mask, and would take the host's signals. */
static void shield_new_threads(void) {
    jvmtiEnv *tools;
    if ((*java_vm)->GetEnv(java_vm, (void **)&tools, JVMTI_VERSION_1_2) == JNI_OK) {
        jvmtiEventCallbacks callbacks = {.ThreadStart = on_thread_start};
        (*tools)->SetEventCallbacks(tools, &callbacks, sizeof callbacks);
        (*tools)->SetEventNotificationMode(tools, JVMTI_ENABLE, JVMTI_EVENT_THREAD_START, NULL);
    }
}

JNIEnv *launch_jvm(void *library, void (*failed)(void)) {
    unsigned long left = mebibytes_left();
    if (left < LEAST_MEBIBYTES) {
        report(0, "the JVM needs %d MiB of address space, and \"ulimit -v\" leaves %lu", LEAST_MEBIBYTES, left);
        return NULL;
    }
    const JavaVMOption hooks[] = {{"vfprintf", print}, {"abort", instead_of_ending}, {"exit", instead_of_ending}};
    JavaVMInitArgs arguments = jvm_options(COUNT(hooks));
    transcript = open_memstream(&messages, &message_bytes);
    if (arguments.nOptions == 0 || !transcript) {
        report(0, "no memory to start the JVM");
        return NULL;
    }
    memcpy(arguments.options, hooks, sizeof hooks);
    on_failure = failed;
    use_own_locale();
    swap_environment();
    signals_before_launch(library);

    prefault_cache(&arguments);
    launching = true;
    JNIEnv *env = NULL;
    typeof(&JNI_CreateJavaVM) create = dlsym(library, "JNI_CreateJavaVM");
    jint status = create(&java_vm, (void **)&env, &arguments);
    launching = false;

    for (jint i = COUNT(hooks); i < arguments.nOptions; i++) {
        free(arguments.options[i].optionString);
    }
    free(arguments.options);
    if (status != JNI_OK) {
        give_up();
        return NULL;
    }
    restore_host();
    /* Someone who asked for a log wants its beginning too. */
    if (users_options()) {
        fputs(kept_messages(), stderr);
    }
    shield_new_threads();
    return env;
}
