/* Errors are GErrors whose message is a finished phrase for the user. Any thread. */
#pragma once

#include <glib.h>
#include <stdbool.h>

enum error_kind { ERROR_FAILED, ERROR_USAGE };

GQuark error_domain(void);

/* Both set `error` and return false, so that a caller can end with `return error_set(...)`. */
bool error_set(GError **error, const char *format, ...) G_GNUC_PRINTF(2, 3);
bool error_set_usage(GError **error, const char *format, ...) G_GNUC_PRINTF(2, 3);
