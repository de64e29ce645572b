/*
 * Stands in for libjvm.so under BROMO_JAVA_HOME. It starts the JVM of REAL_JVM with ADDED_OPTION, and a thread that
 * counts what that JVM holds. An agent in BROMO_JVM_OPTIONS could do the same, but would make the renderer private.
 */
#include <dlfcn.h>
#include <jvmti.h>
#include <malloc.h>
#include <pthread.h>
#include <stdbool.h>
#include <string.h>
#include <unistd.h>

#include "census.h"

static JavaVM *vm;
static int listener;

static long heap_figure(JNIEnv *env, const char *name) {
    jclass class = (*env)->FindClass(env, "java/lang/Runtime");
    jmethodID get = (*env)->GetStaticMethodID(env, class, "getRuntime", "()Ljava/lang/Runtime;");
    jobject runtime = (*env)->CallStaticObjectMethod(env, class, get);
    return (*env)->CallLongMethod(env, runtime, (*env)->GetMethodID(env, class, name, "()J"));
}

static Census take_census(JNIEnv *env, jvmtiEnv *tools, bool collect) {
    if (collect) {
        (*tools)->ForceGarbageCollection(tools);
    }
    (*env)->PushLocalFrame(env, 16);
    long heap = heap_figure(env, "totalMemory") - heap_figure(env, "freeMemory");
    jint classes = 0;
    jclass *list = NULL;
    (*tools)->GetLoadedClasses(tools, &classes, &list);
    (*tools)->Deallocate(tools, (unsigned char *)list);
    (*env)->PopLocalFrame(env, NULL);
    return (Census){classes, heap, (long)mallinfo2().uordblks};
}

static void *answer(void *unused) {
    JNIEnv *env;
    jvmtiEnv *tools;
    (*vm)->AttachCurrentThreadAsDaemon(vm, (void **)&env, NULL);
    (*vm)->GetEnv(vm, (void **)&tools, JVMTI_VERSION_1_2);
    for (int host; (host = accept(listener, NULL, NULL)) >= 0; close(host)) {
        bool collect;
        if (recv(host, &collect, sizeof collect, 0) > 0) {
            Census census = take_census(env, tools, collect);
            send(host, &census, sizeof census, 0);
        }
    }
    return unused;
}

jint JNI_CreateJavaVM(JavaVM **made, void **env, void *given) {
    JavaVMInitArgs arguments = *(JavaVMInitArgs *)given;
    JavaVMOption options[arguments.nOptions + 1];
    memcpy(options, arguments.options, arguments.nOptions * sizeof *options);
    options[arguments.nOptions++] = (JavaVMOption){.optionString = ADDED_OPTION};
    arguments.options = options;
    typeof(&JNI_CreateJavaVM) create = dlsym(dlopen(REAL_JVM, RTLD_LAZY | RTLD_GLOBAL), "JNI_CreateJavaVM");
    jint status = create(made, env, &arguments);
    vm = *made;
    listener = socket(AF_UNIX, SOCK_STREAM, 0);
    struct sockaddr_un address = census_address(getpid());
    bool counts = status == JNI_OK && bind(listener, &address, sizeof address) == 0 && listen(listener, 1) == 0 &&
                  pthread_create(&(pthread_t){0}, NULL, answer, NULL) == 0;
    return counts ? JNI_OK : JNI_ERR;
}
