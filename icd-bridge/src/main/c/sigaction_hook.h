/* How the driver takes the host's calls of sigaction over from libbromo_signals.so. */
#pragma once

#include <signal.h>
#include <stdbool.h>

/* False leaves the call to the C library. */
typedef bool (*SigactionHook)(int number, const struct sigaction *action, struct sigaction *previous);
