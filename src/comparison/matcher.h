/* Once both sides of a comparison are loaded, matches the programs that were renamed, and has a worker align
 * the lines of their source. Analysis thread. */
#pragma once

#include "annotate/source_cache.h"
#include "diagnostics/notes.h"
#include "symbolize/symbolizer.h"

struct matcher {
    struct symbolizer *symbolizer;
    struct source_cache *sources;
    bool wants_lines; /* aligning needs the lines of all frames, which a report by function can do without */

    uint8_t *sides; /* of each module; NULL until the modules have been matched */
    bool is_aligning;
    uint64_t aligned_version; /* the detail version that the latest alignment covers */
    GPtrArray *alignments;    /* earlier ones too, since annotated code refers to them */
    struct notes *renamings;
    struct notes *doubts; /* about the latest alignment; or NULL */
    uint32_t notes_version;
};

void matcher_init(struct matcher *matcher, struct symbolizer *symbolizer, struct source_cache *sources);
/* After the workers have ended. */
void matcher_deinit(struct matcher *matcher);

/* `snapshot` is the last one. `is_resolving` says that names or lines are on their way. */
void matcher_update(struct matcher *matcher, const struct snapshot *snapshot, bool is_resolving);
void matcher_add_notes(const struct matcher *matcher, struct notes *notes);
