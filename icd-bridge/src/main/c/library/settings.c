/*
 * Reads the BROMO_* variables that the library obeys. A wrong value leaves the default in the queries' answers, and
 * vkCreateDevice refuses it.
 */
#include <ctype.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "library.h"

#define CONFORMANCE_VERSION "BROMO_CONFORMANCE_VERSION"
#define LINGER "BROMO_LINGER"
#define SUBGROUP_SIZE "BROMO_SUBGROUP_SIZE"

enum { DEFAULT_LINGER_SECONDS = 10, MOST_LINGER_SECONDS = 86400 };

const char *setting_of(const char *name) {
    const char *value = getenv(name);
    return value && value[strspn(value, BLANKS)] ? value : NULL;
}

/* strtod would follow the host's locale. */
int linger_milliseconds(void) {
    const char *text = setting_of(LINGER);
    if (!text) {
        return DEFAULT_LINGER_SECONDS * 1000;
    }
    text += strspn(text, BLANKS);
    size_t whole = strspn(text, "0123456789");
    const char *fraction = text + whole + (text[whole] == '.');
    size_t decimals = strspn(fraction, "0123456789");
    unsigned long seconds = whole ? strtoul(text, NULL, 10) : 0;
    if (whole + decimals == 0 || fraction[decimals + strspn(fraction + decimals, BLANKS)] || seconds > MOST_LINGER_SECONDS) {
        return -1;
    }
    int milliseconds = (int)seconds;
    for (size_t i = 0; i < 3; i++) {
        milliseconds = 10 * milliseconds + (i < decimals ? fraction[i] - '0' : 0);
    }
    return milliseconds;
}

static void overwrite(void *chain, const MemberOffset *members, const void *value, size_t bytes) {
    for (VkBaseOutStructure *out = chain; out; out = out->pNext) {
        for (const MemberOffset *member = members; member->offset; member++) {
            if (member->type == out->sType) {
                memcpy((char *)out + member->offset, value, bytes);
            }
        }
    }
}

/* Returns false if the variable's value is wrong. If it has no value, the parts stay as they are. */
static bool read_conformance_version(uint8_t parts[static sizeof(VkConformanceVersion)]) {
    char *text = getenv(CONFORMANCE_VERSION);
    if (!text || !*(text += strspn(text, BLANKS))) {
        return true;
    }
    for (size_t i = 0; i < sizeof(VkConformanceVersion); i++) {
        if ((i > 0 && *text++ != '.') || !isdigit((unsigned char)*text)) {
            return false;
        }
        unsigned long part = strtoul(text, &text, 10);
        if (part > UINT8_MAX) {
            return false;
        }
        parts[i] = (uint8_t)part;
    }
    return !text[strspn(text, BLANKS)];
}

SubgroupSetting read_subgroup_setting(void) {
    SubgroupSetting setting = {.size = answer_VkPhysicalDeviceSubgroupProperties.subgroupSize};
    char *text = getenv(SUBGROUP_SIZE);
    if (text && *(text += strspn(text, BLANKS))) {
        snprintf(setting.text, sizeof setting.text, "%s", text);
        long size = strtol(text, &text, 10);
        bool is_right = size >= 4 && size <= 64 && !(size & (size - 1)) && !text[strspn(text, BLANKS)];
        setting.size = is_right ? (uint32_t)size : 0;
    }
    return setting;
}

void apply_settings(const SubgroupSetting *subgroups, void *chain) {
    if (subgroups->size) {
        overwrite(chain, subgroup_size_members, &subgroups->size, sizeof subgroups->size);
    }
    uint8_t version[sizeof(VkConformanceVersion)] = {0};
    if (read_conformance_version(version)) {
        overwrite(chain, conformance_version_members, version, sizeof version);
    }
}

VkResult check_settings(const SubgroupSetting *subgroups) {
    if (!subgroups->size) {
        return report(VK_ERROR_INITIALIZATION_FAILED, "vkCreateDevice: %s is \"%s\"; it must be one of 4, 8, 16, 32, 64",
                      SUBGROUP_SIZE, subgroups->text);
    }
    if (linger_milliseconds() < 0) {
        return report(VK_ERROR_INITIALIZATION_FAILED,
                      "vkCreateDevice: %s is \"%s\"; it must be a number of seconds from 0 to %d, such as 30 or 0.5",
                      LINGER, getenv(LINGER), MOST_LINGER_SECONDS);
    }
    uint8_t version[sizeof(VkConformanceVersion)];
    return read_conformance_version(version)
               ? VK_SUCCESS
               : report(VK_ERROR_INITIALIZATION_FAILED,
                        "vkCreateDevice: %s is \"%s\"; it must be four numbers from 0 to 255, such as 1.3.0.0",
                        CONFORMANCE_VERSION, getenv(CONFORMANCE_VERSION));
}
