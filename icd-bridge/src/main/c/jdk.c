/* Finds the JVM library, and the driver's own files. */
#include <dlfcn.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "bridge.h"

enum { OLDEST_JAVA = 25 };

#define JVM_LIBRARY "/lib/server/libjvm.so"

static char *own_path;

/* Where an installed Bromo has its runtime. */
static char *own_java_home;

/* The loader may have opened this library by a relative path, and the host may change its directory later. */
__attribute__((constructor)) static void remember_own_path(void) {
    Dl_info self;
    if (dladdr(&own_path, &self)) {
        own_path = realpath(self.dli_fname, NULL);
    }
    if (own_path && asprintf(&own_java_home, "%.*s/runtime", (int)(strrchr(own_path, '/') - own_path), own_path) < 0) {
        own_java_home = NULL;
    }
}

char *installed_file(const char *extension) {
    const char *library = own_path ? own_path : "./";
    int folder = (int)(strrchr(library, '/') - library);
    char *path;
    return asprintf(&path, "%.*s/bromo-%s.%s", folder, library, build_hash, extension) < 0 ? NULL : path;
}

/* Zero when the folder holds no runtime. */
static int java_version(const char *home) {
    char text[PATH_MAX];
    snprintf(text, sizeof text, "%s" JVM_LIBRARY, home);
    if (access(text, R_OK) != 0) {
        return 0;
    }
    snprintf(text, sizeof text, "%s/release", home);
    FILE *release = fopen(text, "re");
    int version = 0;
    if (release) {
        while (!version && fgets(text, sizeof text, release)) {
            sscanf(text, "JAVA_VERSION=\"%d", &version);
        }
        fclose(release);
    }
    return version;
}

static const char *find_java_home(void) {
    const char *chosen = getenv("BROMO_JAVA_HOME");
    if (chosen && *chosen) {
        if (java_version(chosen) >= OLDEST_JAVA) {
            return chosen;
        }
        report(0, "BROMO_JAVA_HOME is \"%s\"; it must be the folder of a JDK %d or later", chosen, OLDEST_JAVA);
        return NULL;
    }
    /* The AOT cache fits only the JDK that built it. */
    const char *homes[] = {own_java_home, build_java_home, getenv("JAVA_HOME")};
    for (size_t i = 0; i < COUNT(homes); i++) {
        if (homes[i] && java_version(homes[i]) >= OLDEST_JAVA) {
            return homes[i];
        }
    }
    report(0, "no JDK %d in %s or JAVA_HOME; run \"bromo manifest\" again, which finds or fetches one", OLDEST_JAVA,
           build_java_home);
    return NULL;
}

static void *host_jvm_library(void) {
    return dlopen("libjvm.so", RTLD_LAZY | RTLD_NOLOAD);
}

/* Zero when the library lies in no runtime that states its version. */
static int stated_version(void *library) {
    char folder[PATH_MAX + sizeof "/../.."];
    return dlinfo(library, RTLD_DI_ORIGIN, folder) == 0 ? java_version(strcat(folder, "/../..")) : 0;
}

static bool is_new_enough(void *library) {
    /* Java 25 added no JNI version, so only its release file gives Java 24 away. */
    int stated = stated_version(library);
    jint (*defaults)(void *) = (jint(*)(void *))dlsym(library, "JNI_GetDefaultJavaVMInitArgs");
    JavaVMInitArgs arguments = {.version = JNI_VERSION_24};
    if (stated ? stated >= OLDEST_JAVA : defaults && defaults(&arguments) == JNI_OK) {
        return true;
    }
    report(0, "this program runs on a JVM older than Java %d, and a process can hold only one; run it on Java %d",
           OLDEST_JAVA, OLDEST_JAVA);
    return false;
}

VkResult check_java(void) {
    void *library = host_jvm_library();
    bool usable = library ? is_new_enough(library) : find_java_home() != NULL;
    return usable ? VK_SUCCESS : VK_ERROR_INCOMPATIBLE_DRIVER;
}

void *open_jvm_library(void) {
    void *library = host_jvm_library();
    if (library) {
        return is_new_enough(library) ? library : NULL;
    }
    const char *home = find_java_home();
    if (!home) {
        return NULL;
    }
    char path[PATH_MAX];
    snprintf(path, sizeof path, "%s" JVM_LIBRARY, home);
    /* Global, because the JDK's other libraries look for their JVM there. */
    library = dlopen(path, RTLD_LAZY | RTLD_GLOBAL);
    if (!library) {
        report(0, "cannot load the JVM: %s", dlerror());
    }
    return library;
}
