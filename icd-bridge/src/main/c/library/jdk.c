/* Finds the renderer's program, and the Java runtime for it. */
#include <dlfcn.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "library.h"

enum { OLDEST_JAVA = 25 };

static char renderer[PATH_MAX];

/* An installed Bromo has its runtime here. */
static char own_java_home[PATH_MAX];

/* The loader may have opened this library by a relative path, and the host may change its directory later. */
__attribute__((constructor)) static void remember_own_folder(void) {
    Dl_info self;
    char path[PATH_MAX];
    if (dladdr(renderer, &self) && realpath(self.dli_fname, path)) {
        int folder = (int)(strrchr(path, '/') - path);
        snprintf(renderer, sizeof renderer, "%.*s/bromo-renderer", folder, path);
        snprintf(own_java_home, sizeof own_java_home, "%.*s/runtime", folder, path);
    }
}

const char *renderer_path(void) {
    return renderer;
}

/* Returns zero when the folder holds no runtime. */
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

const char *find_java_home(void) {
    const char *chosen = setting_of("BROMO_JAVA_HOME");
    if (chosen) {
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
