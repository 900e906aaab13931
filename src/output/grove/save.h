/* Writes a whole profile as one .grove file that needs no other. docs/saved.md specifies the format. Any
 * thread that has the frame symbols to itself. */
#pragma once

#include "analysis/symbols/frame_symbols.h"
#include "annotate/source_cache.h"
#include "base/threads/cancel.h"
#include "session/settings.h"

struct save_job {
    const struct session_settings *settings;
    const struct snapshot *snapshot;
    const struct frame_symbols *symbols;  /* with the details of every frame */
    const struct sequence **whole_stacks; /* by stack id, with their inferred frames */
    struct binary_set *binaries;
    struct source_cache *sources;
    bool omits_source;         /* and instructions */
    const atomic_bool *cancel; /* or NULL */
};

/* Without a path, it writes to standard output. Returns a sentence on what the file holds, which the caller
 * frees; or NULL and an error. */
char *save_profile(const struct save_job *job, const char *path, GError **error);
