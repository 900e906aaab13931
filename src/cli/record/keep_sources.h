/* Copies the source files that a recording has frames in, so that its lines can be shown and compared after
 * they are edited. The supervisor's process. */
#pragma once

#include "binary/binary_set.h"
#include "cli/record/kept_store.h"

/* Leaves out the files of the system and of packages, those that changed after they were compiled, and those
 * that do not fit. A comparison says when it lacks one. `roots` has for each module the root of its
 * container, or NULL. */
void keep_sources(struct kept_store *store, const struct profile *profile, struct binary_set *binaries,
                  const char *const *roots);
