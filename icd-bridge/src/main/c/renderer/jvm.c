/* Creates the JVM, and turns a failure to do so into one line for the host. */
#include <dlfcn.h>
#include <stdarg.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "renderer.h"

/* With less, HotSpot crashes where it cannot map its modules or commit its heap, or aborts later on. */
enum { LEAST_ADDRESS_MEBIBYTES = 640, LEAST_DATA_MEBIBYTES = 320 };

JavaVM *java_vm;

static atomic_bool launching;
static FILE *transcript;
static char *messages;
static size_t message_bytes;

/* The JVM's messages during the launch are kept, for the one line that a failure prints. */
__attribute__((format(printf, 2, 0))) static jint JNICALL print(FILE *stream, const char *format, va_list values) {
    bool kept = launching && (stream == stdout || stream == stderr);
    return vfprintf(kept ? transcript : stream, format, values);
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

__attribute__((noreturn)) static void give_up(void) {
    await_cache_check();
    const char *cause = kept_messages();
    cause = *cause ? cause : "it gave no reason";
    if (users_options) {
        refuse("the JVM did not start with BROMO_JVM_OPTIONS=\"%s\": %s", users_options, cause);
    }
    refuse("the JVM did not start: %s", cause);
}

/* HotSpot ends the process as soon as this returns. */
static void JNICALL before_ending(void) {
    if (atomic_exchange(&launching, false)) {
        give_up();
    }
}

static void require_room(unsigned long left, int least, const char *kind, char flag) {
    if (left < (unsigned long)least) {
        refuse("the JVM needs %d MiB of %s, and \"ulimit -%c\" leaves %lu", least, kind, flag, left);
    }
}

JNIEnv *launch_jvm(void) {
    char path[4096 + sizeof JVM_LIBRARY];
    snprintf(path, sizeof path, "%s" JVM_LIBRARY, arguments[ARGUMENT_JAVA_HOME]);
    /* The library is global, because the JDK's other libraries look for their JVM there. */
    void *library = dlopen(path, RTLD_LAZY | RTLD_GLOBAL);
    typeof(&JNI_CreateJavaVM) create = library ? dlsym(library, "JNI_CreateJavaVM") : NULL;
    if (!create) {
        refuse("cannot load the JVM: %s", dlerror());
    }
    require_room(address_mebibytes_left(), LEAST_ADDRESS_MEBIBYTES, "address space", 'v');
    require_room(data_mebibytes_left(), LEAST_DATA_MEBIBYTES, "data", 'd');
    const JavaVMOption hooks[] = {{"vfprintf", print}, {"abort", before_ending}, {"exit", before_ending}};
    JavaVMInitArgs options = jvm_options(COUNT(hooks));
    memcpy(options.options, hooks, sizeof hooks);
    if (!(transcript = open_memstream(&messages, &message_bytes))) {
        refuse("no memory to start the JVM");
    }
    launching = true;
    JNIEnv *env = NULL;
    jint status = create(&java_vm, (void **)&env, &options);
    launching = false;
    if (status != JNI_OK) {
        give_up();
    }
    /* Someone who asked for a log wants its beginning too. */
    if (users_options) {
        fputs(kept_messages(), stderr);
    }
    return env;
}
