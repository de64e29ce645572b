/* Declares the hook by which the driver takes over the host's calls of sigaction from libbromo_signals.so. */
#pragma once

#include <signal.h>
#include <stdbool.h>

/* A hook that returns false leaves the call to the C library. */
typedef bool (*SigactionHook)(int number, const struct sigaction *action, struct sigaction *previous);
