/* Copies the files that a finished recording needs, so that it can be read after they are rebuilt, upgraded
 * or gone with their container. The supervisor's process. */
#pragma once

#include "base/error.h"
#include "cli/record/held_files.h"

/* `started` is when the recording began. It keeps all that it can; the error is about the first that it could
 * not. */
bool keep_copies(const struct held_files *held, const char *recording, struct timespec started,
                 uint64_t limit, GError **error);
