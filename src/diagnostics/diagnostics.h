/* Runs every check on a snapshot, and collects their notes. One thread at a time. What it has counted and
 * read is kept for the next snapshot. */
#pragma once

#include "binary/binary_set.h"
#include "diagnostics/notes.h"
#include "profile/snapshot.h"

struct diagnostics;

struct diagnostics *diagnostics_new(struct binary_set *binaries);
void diagnostics_free(struct diagnostics *diagnostics);

/* Reads files. */
struct notes *diagnostics_check(struct diagnostics *diagnostics, const struct snapshot *snapshot);
