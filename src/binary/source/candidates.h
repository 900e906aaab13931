/* The places on this machine where a source file may be. Any thread. */
#pragma once

#include "binary/settings.h"

#include <glib.h>

/* Distinct paths, best first. The array owns them. `in_process` is where a live container has it, or NULL. */
GPtrArray *source_list_candidates(const struct binary_settings *settings, const char *path,
                                  const char *in_process);
