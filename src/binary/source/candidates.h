/* The places on this machine where a source file may be. Any thread. */
#pragma once

#include "binary/settings.h"

#include <glib.h>

/* Distinct paths, best first. The array owns them. */
GPtrArray *source_list_candidates(const struct binary_settings *settings, const char *path);
