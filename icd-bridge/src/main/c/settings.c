/*
 * Reads the BROMO_* variables that change what the queries answer. A wrong value leaves the default in the answers, and
 * vkCreateDevice refuses it.
 */
#include <ctype.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "bridge.h"

#define BLANKS " \t\r\n"
#define CONFORMANCE_VERSION "BROMO_CONFORMANCE_VERSION"
#define SUBGROUP_SIZE "BROMO_SUBGROUP_SIZE"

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
    uint8_t version[sizeof(VkConformanceVersion)];
    return read_conformance_version(version)
               ? VK_SUCCESS
               : report(VK_ERROR_INITIALIZATION_FAILED,
                        "vkCreateDevice: %s is \"%s\"; it must be four numbers from 0 to 255, such as 1.3.0.0",
                        CONFORMANCE_VERSION, getenv(CONFORMANCE_VERSION));
}
