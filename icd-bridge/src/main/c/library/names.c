/* Lists all BROMO_* variables, and gives a hint for a misspelt one, which would otherwise silently do nothing. */
#include <ctype.h>
#include <stdatomic.h>
#include <string.h>
#include <sys/param.h>
#include <unistd.h>

#include "library.h"

#define PREFIX "BROMO_"

enum { LONGEST_NAME = 64 };

/* SettingsTest keeps this list, the sources and docs/settings.md in step. */
static const char *const names[] = {
    "BROMO_CHECK",
    "BROMO_CHECK_LOG",
    "BROMO_CHECK_SKIP",
    "BROMO_CONFORMANCE_VERSION",
    "BROMO_EXPLAIN",
    "BROMO_HIDE",
    "BROMO_HIGH_ADDRESSES",
    "BROMO_JAVA_HOME",
    "BROMO_JIT",
    "BROMO_JOB",
    "BROMO_JVM_OPTIONS",
    "BROMO_LINGER",
    "BROMO_RECORD",
    "BROMO_RELAXED",
    "BROMO_SUBGROUP_SIZE",
    "BROMO_THREADS",
    "BROMO_TIMEOUT",
    "BROMO_VECTOR_BITS",
};

/*
 * Returns the edit distance: the letters to add or drop, ignoring case. Changing a letter counts as both, so that
 * NUM_THREADS stays near THREADS.
 */
static size_t distance(const char *given, size_t length, const char *name) {
    size_t row[LONGEST_NAME + 1];
    for (size_t j = 0; j <= length; j++) {
        row[j] = j;
    }
    for (; *name; name++) {
        size_t diagonal = row[0]++;
        for (size_t j = 1; j <= length; j++) {
            size_t above = row[j];
            row[j] = toupper((unsigned char)given[j - 1]) == *name ? diagonal : MIN(above, row[j - 1]) + 1;
            diagonal = above;
        }
    }
    return row[length];
}

static void hint_if_unknown(const char *given, size_t length) {
    const char *nearest = NULL;
    double best = 2;
    for (size_t i = 0; i < COUNT(names); i++) {
        if (strlen(names[i]) == length && strncmp(given, names[i], length) == 0) {
            return;
        }
        /*
         * The distance is taken as a share of the letters after the prefix, or a short name would be near to
         * everything.
         */
        size_t compared = MIN(length, (size_t)LONGEST_NAME);
        double apart = (double)distance(given, compared, names[i]) / (compared + strlen(names[i]) - 2 * strlen(PREFIX));
        if (apart < best) {
            best = apart;
            nearest = names[i];
        }
    }
    report(0, "%.*s is not a setting, and is ignored; the nearest name is %s", (int)length, given, nearest);
}

void hint_at_unknown_settings(void) {
    static atomic_flag done = ATOMIC_FLAG_INIT;
    if (atomic_flag_test_and_set(&done)) {
        return;
    }
    for (char **entry = environ; entry && *entry; entry++) {
        const char *equals = strncmp(*entry, PREFIX, strlen(PREFIX)) == 0 ? strchr(*entry, '=') : NULL;
        if (equals && equals[1]) {
            hint_if_unknown(*entry, (size_t)(equals - *entry));
        }
    }
}
