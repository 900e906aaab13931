/* Counts where a snapshot's samples end, and inspects the modules at fault, to write the notes. A census is
 * used by one thread at a time, and carries on from the samples that it has counted. */
#pragma once

#include "binary/binary_set.h"
#include "profile/snapshot.h"
#include "session/notes.h"

struct census;

struct census *census_new(struct binary_set *binaries);
void census_free(struct census *census);

/* Reads files. */
struct notes *census_take(struct census *census, const struct snapshot *snapshot);
