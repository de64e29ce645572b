/* Loads the driver's classes into a JVM, and lends them the few things that Java cannot do cheaply. */
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "bridge.h"
#include "jvm_options.h"

jclass bridge_class;
jmethodID bridge_call;

static jlong JNICALL map(JNIEnv *env, jobject self, jlong bytes) {
    (void)env, (void)self;
    return (jlong)map_pages((size_t)bytes);
}

static void JNICALL unmap(JNIEnv *env, jobject self, jlong address, jlong bytes) {
    (void)env, (void)self;
    unmap_pages((void *)address, (size_t)bytes);
}

static jlong JNICALL room(JNIEnv *env, jobject self, jlong held) {
    (void)env, (void)self;
    return (jlong)memory_room((uint64_t)held);
}

/* The values are those of org.bromo.device.wsi.WindowSystem. */
static jlong JNICALL window_size(JNIEnv *env, jobject self, jlong handle) {
    (void)env, (void)self;
    const Surface *surface = (const Surface *)handle;
    Geometry geometry;
    if (!is_own_surface(surface)) {
        return -1;
    }
    if (!surface->connection) {
        return 0;
    }
    return x11_geometry(surface, &geometry) ? (jlong)geometry.width << 32 | geometry.height : -1;
}

static void JNICALL show(JNIEnv *env, jobject self, jlong handle, jlong pixels, jint row_bytes, jint height) {
    (void)env, (void)self;
    const Surface *surface = (const Surface *)handle;
    if (surface->connection) {
        x11_show(surface, (const uint8_t *)pixels, (size_t)row_bytes, (uint32_t)height);
    }
}

static void JNICALL deliver(JNIEnv *env, jobject self, jlong physical, jint severity, jint types, jlong data) {
    (void)env, (void)self;
    tell_messengers((VkPhysicalDevice)physical, (uint32_t)severity, (uint32_t)types, (const void *)data);
}

static const JNINativeMethod natives[] = {
    {"deliver", "(JIIJ)V", deliver},
    {"map", "(J)J", map},
    {"unmap", "(JJ)V", unmap},
    {"room", "(J)J", room},
    {"windowSize", "(J)J", window_size},
    {"show", "(JJII)V", show},
};

/*
 * Calls a constructor, a static method (without a receiver) or an instance method. Once an exception is pending this
 * does nothing, so a sequence of calls needs one check, at its end.
 */
static jobject invoke(JNIEnv *env, jobject receiver, const char *owner, const char *name, const char *type, ...) {
    jclass class = (*env)->ExceptionCheck(env) ? NULL : (*env)->FindClass(env, owner);
    if (!class) {
        return NULL;
    }
    bool constructs = strcmp(name, "<init>") == 0;
    jmethodID method = (receiver || constructs ? (*env)->GetMethodID : (*env)->GetStaticMethodID)(env, class, name, type);
    if (!method) {
        return NULL;
    }
    va_list arguments;
    va_start(arguments, type);
    jobject result = NULL;
    if (constructs) {
        result = (*env)->NewObjectV(env, class, method, arguments);
    } else if (!receiver) {
        result = (*env)->CallStaticObjectMethodV(env, class, method, arguments);
    } else if (type[strlen(type) - 1] == 'V') {
        (*env)->CallVoidMethodV(env, receiver, method, arguments);
    } else {
        result = (*env)->CallObjectMethodV(env, receiver, method, arguments);
    }
    va_end(arguments);
    return result;
}

static jstring string(JNIEnv *env, const char *text) {
    return (*env)->ExceptionCheck(env) ? NULL : (*env)->NewStringUTF(env, text);
}

/* A host's JVM has not been given the exports of jvm.options, so this adds them. JNI checks no access. */
static void export_internals(JNIEnv *env) {
    static const char *const packages[] = {EXPORTED_PACKAGES};
    jobject base = (*env)->GetModule(env, (*env)->FindClass(env, "java/lang/Object"));
    for (size_t i = 0; i < COUNT(packages); i++) {
        invoke(env, base, "java/lang/Module", "implAddExportsToAllUnnamed", "(Ljava/lang/String;)V",
               string(env, packages[i]));
    }
}

/* The host's class path may hold another ASM, or another Bromo. */
static jobject isolated_loader(JNIEnv *env, const char *jar) {
    jobject file = invoke(env, NULL, "java/io/File", "<init>", "(Ljava/lang/String;)V", string(env, jar));
    jobject uri = invoke(env, file, "java/io/File", "toURI", "()Ljava/net/URI;");
    jobject url = invoke(env, uri, "java/net/URI", "toURL", "()Ljava/net/URL;");
    jobject urls = url ? (*env)->NewObjectArray(env, 1, (*env)->GetObjectClass(env, url), url) : NULL;
    jobject parent = invoke(env, NULL, "java/lang/ClassLoader", "getPlatformClassLoader", "()Ljava/lang/ClassLoader;");
    return invoke(env, NULL, "java/net/URLClassLoader", "<init>", "([Ljava/net/URL;Ljava/lang/ClassLoader;)V", urls,
                  parent);
}

static VkResult report_exception(JNIEnv *env, const char *jar) {
    jthrowable thrown = (*env)->ExceptionOccurred(env);
    (*env)->ExceptionClear(env);
    jstring text = invoke(env, thrown, "java/lang/Object", "toString", "()Ljava/lang/String;");
    const char *cause = text ? (*env)->GetStringUTFChars(env, text, NULL) : NULL;
    (*env)->ExceptionClear(env);
    report(0, "cannot load %s, which needs Java 25: %s", jar, cause ? cause : "out of memory");
    if (cause) {
        (*env)->ReleaseStringUTFChars(env, text, cause);
    }
    return VK_ERROR_INITIALIZATION_FAILED;
}

static VkResult load_from(JNIEnv *env, const char *jar, bool joined) {
    if (access(jar, R_OK) != 0) {
        return report(VK_ERROR_INITIALIZATION_FAILED, "cannot read %s; run \"bromo manifest\" to build it again", jar);
    }
    export_internals(env);
    jobject loader = joined ? isolated_loader(env, jar)
                            : invoke(env, NULL, "java/lang/ClassLoader", "getSystemClassLoader",
                                     "()Ljava/lang/ClassLoader;");
    jclass bridge = invoke(env, loader, "java/lang/ClassLoader", "loadClass", "(Ljava/lang/String;)Ljava/lang/Class;",
                           string(env, "org.bromo.bridge.Bridge"));
    bool loaded = !(*env)->ExceptionCheck(env) &&
                  (*env)->RegisterNatives(env, bridge, natives, COUNT(natives)) == JNI_OK &&
                  (bridge_call = (*env)->GetStaticMethodID(env, bridge, "call", "(IJ)Z"));
    if (!loaded) {
        return report_exception(env, jar);
    }
    bridge_class = (*env)->NewGlobalRef(env, bridge);
    return VK_SUCCESS;
}

VkResult load_driver(JNIEnv *env, bool joined) {
    char *jar = installed_file("jar");
    VkResult result = jar ? load_from(env, jar, joined) : VK_ERROR_OUT_OF_HOST_MEMORY;
    free(jar);
    return result;
}
