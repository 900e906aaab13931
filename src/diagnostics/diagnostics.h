/* Counts where a snapshot's samples end, and inspects the modules at fault, to write the notes. A diagnostics
 * is used by one thread at a time, and carries on from the samples that it has counted. */
#pragma once

#include "binary/binary_set.h"
#include "diagnostics/notes.h"
#include "profile/snapshot.h"

struct diagnostics;

struct diagnostics *diagnostics_new(struct binary_set *binaries);
void diagnostics_free(struct diagnostics *diagnostics);

/* Reads files. */
struct notes *diagnostics_check(struct diagnostics *diagnostics, const struct snapshot *snapshot);
