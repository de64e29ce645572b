/* Implements BROMO_HIDE, which names features and extensions that the queries leave out and that cannot be enabled. */
#include <stdlib.h>
#include <string.h>

#include "library.h"

#define SEPARATORS ", \t\r\n"

static const char *setting(void) {
    const char *names = getenv("BROMO_HIDE");
    return names ? names : "";
}

/* Moves to the start of the next name, and returns its length, or 0 at the end of the list. */
static size_t next_name(const char **list) {
    *list += strspn(*list, SEPARATORS);
    return strcspn(*list, SEPARATORS);
}

static bool holds(const char *list, const char *name, size_t wanted) {
    for (size_t length; (length = next_name(&list)); list += length) {
        if (length == wanted && strncmp(list, name, length) == 0) {
            return true;
        }
    }
    return false;
}

bool is_hidden(const char *name) {
    return holds(setting(), name, strlen(name));
}

bool is_hidden_feature(const char *name) {
    if (is_hidden(name)) {
        return true;
    }
    for (const ExtensionFeature *feature = extension_features; feature->name; feature++) {
        if (strcmp(feature->name, name) == 0) {
            const char *const *extension = feature->extensions;
            while (*extension && is_hidden(*extension)) {
                extension++;
            }
            return !*extension;
        }
    }
    return false;
}

void hide_features(const Answer *answer, uint32_t *flags) {
    if (answer->members && *setting()) {
        for (size_t i = 0; answer->members[i]; i++) {
            flags[i] = flags[i] && !is_hidden_feature(answer->members[i]);
        }
    }
}

/*
 * Refuses a name that Vulkan does not have. One that Bromo does not support yet is allowed, so that it stays off after
 * an upgrade.
 */
VkResult check_hidden_names(void) {
    const char *list = setting();
    for (size_t length; (length = next_name(&list)); list += length) {
        if (!holds(vulkan_names, list, length)) {
            return report(VK_ERROR_INITIALIZATION_FAILED,
                          "vkCreateDevice: BROMO_HIDE names \"%.*s\"; it must list Vulkan's features and extensions, "
                          "such as shaderInt64,VK_EXT_robustness2",
                          (int)length, list);
        }
    }
    return VK_SUCCESS;
}

const char *why_missing(bool hidden) {
    return hidden ? "BROMO_HIDE hides" : "Bromo does not offer";
}
