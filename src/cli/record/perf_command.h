/* The perf record command line for `record` and `top`. */
#pragma once

#include "cli/options.h"

/* For the caller to free, writing to `output`, with the recorded command behind the words of `wrapper`.
 * Fails, with the remedy, where perf or the command is missing or the kernel would refuse. */
GStrv perf_command_new(const struct options *options, const char *output, const char *const *flags,
                       const char *const *wrapper, GError **error);
