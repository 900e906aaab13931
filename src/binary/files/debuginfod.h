/* Downloads from the servers in DEBUGINFOD_URLS. Without that variable nothing is loaded or asked. Any
 * thread; a call blocks for as long as the download takes. */
#pragma once

#include "base/build_id.h"
#include "binary/settings.h"

#include <stdatomic.h>

enum download_kind { DOWNLOAD_EXECUTABLE, DOWNLOAD_DEBUG_INFO, DOWNLOAD_SOURCE };

/* Whether there is a server to ask, and an id to ask for. */
bool debuginfod_can_download(const struct build_id *id);

/* The path of the cached copy, which the caller frees, or NULL. `name` is shown in the progress; for a
 * source file it is also the path that is asked for. `is_cancelled` may be NULL. */
char *debuginfod_download(const struct binary_settings *settings, enum download_kind kind,
                          const struct build_id *id, const char *name, const atomic_bool *is_cancelled);
