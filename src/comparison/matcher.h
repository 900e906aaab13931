/* Once both sides of a comparison are loaded, matches the programs that were renamed, has a worker align
 * the lines of their source, and by those matches the functions whose names are no guide. Analysis thread. */
#pragma once

#include "annotate/source_cache.h"
#include "comparison/module_sides.h"
#include "diagnostics/notes.h"
#include "symbolize/symbolizer.h"

struct matcher {
    struct symbolizer *symbolizer;
    struct source_cache *sources;
    bool wants_lines; /* aligning needs the lines of all frames, which a report by function can do without */

    struct compared_module *modules; /* NULL until they have been matched */
    bool needs_lines;                /* to tell which function became which */
    bool shows_doubts;
    bool is_aligning;
    uint64_t aligned_version; /* the detail version that the latest alignment covers */
    GPtrArray *alignments;    /* earlier ones too, since annotated code refers to them */
    struct notes *module_notes;
    struct notes *doubts;          /* about the lines of the latest alignment; or NULL */
    struct notes *function_doubts; /* and about its functions */
    uint32_t notes_version;
};

void matcher_init(struct matcher *matcher, struct symbolizer *symbolizer, struct source_cache *sources);
/* After the workers have ended. */
void matcher_deinit(struct matcher *matcher);

/* `snapshot` is the last one. `is_resolving` says that names or lines are on their way. */
void matcher_update(struct matcher *matcher, const struct snapshot *snapshot, bool is_resolving);
void matcher_add_notes(const struct matcher *matcher, struct notes *notes);
