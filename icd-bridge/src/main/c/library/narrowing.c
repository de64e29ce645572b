/*
 * Narrows the limits and formats to those that another driver has too, while "bromo compare" records a program. What the
 * program then chooses can be replayed on both. The tool writes the file "profile" in the folder that ends BROMO_RECORD.
 */
#include <limits.h>
#include <pthread.h>
#include <stdio.h>
#include <string.h>

#include "library.h"

/* The file is this structure, without the formats that it does not need. */
static struct {
    VkPhysicalDeviceProperties properties;
    struct {
        uint32_t format, image_features, buffer_features;
    } formats[COUNT(format_answers)];
} profile;

static bool has_profile;

static void read_profile(void) {
    const char *request = setting_of("BROMO_RECORD");
    const char *folder = request ? strchr(request, '/') : NULL;
    char path[PATH_MAX];
    FILE *file = folder && snprintf(path, sizeof path, "%s/profile", folder) < PATH_MAX ? fopen(path, "rbe") : NULL;
    if (file) {
        has_profile = fread(&profile, 1, sizeof profile, file) >= sizeof profile.properties;
        fclose(file);
    }
}

static bool is_narrowed(void) {
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, read_profile);
    return has_profile;
}

const VkPhysicalDeviceProperties *offered_properties(void) {
    return is_narrowed() ? &profile.properties : &answer_VkPhysicalDeviceProperties;
}

FormatAnswer offered_format(FormatAnswer own) {
    for (size_t i = 0; is_narrowed() && i < COUNT(profile.formats); i++) {
        if (profile.formats[i].format == own.format) {
            /* The profile has only the older flags, which are the low 31 bits. */
            uint32_t images = profile.formats[i].image_features;
            own.image_features &= images ? images | ~(uint64_t)INT32_MAX : 0;
            own.buffer_features &= profile.formats[i].buffer_features | ~(uint64_t)INT32_MAX;
            own.images = images ? own.images : NULL;
        }
    }
    return own;
}
