/* What the browser draws: the answer to a request. Immutable, and it must not outlive its session. */
#pragma once

#include "analysis/timeline/timeline.h"
#include "diagnostics/notes.h"
#include "session/request.h"

/* What a jump to a match found. */
struct search_outcome {
    uint32_t count;
    uint32_t rank;
    double percent; /* of the whole that is in any match */
};

struct lookup_outcome {
    bool is_done;
    function_id function;
    char *failure; /* or NULL */
};

struct result {
    uint64_t serial;           /* of the request */
    struct snapshot *snapshot; /* NULL until something has been read, as is the listing */
    struct listing *listing;
    struct tree_position position; /* the request's, after any jump */
    uint32_t first_located;
    GPtrArray *locations; /* of the rows from there; NULL for one still to come */
    struct timeline *timeline;
    struct annotated_code *code;
    struct side_list *side_list;
    struct notes *notes;
    struct search_outcome search;
    struct lookup_outcome lookup; /* of the request's sought name */

    bool is_loaded;
    bool awaits_names;
    bool awaits_rows; /* they will change when debug information comes */
    bool awaits_code; /* `code` is not yet the one asked for */
    bool awaits_pane; /* that, or the side list is not */
    bool has_final_notes;
    double detail_share; /* of the frames resolved, while all are needed; else 1 */
    char *download;
    char *error; /* that ends the session */
};

void result_free(struct result *result);
