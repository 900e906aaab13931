/* What the browser draws: the answer to a request. Immutable, and it must not outlive its session. */
#pragma once

#include "analysis/summary/findings.h"
#include "analysis/timeline/timeline.h"
#include "diagnostics/notes.h"
#include "session/request.h"

/* What a jump to a match found. */
struct search_outcome {
    uint32_t count;
    uint32_t rank;
    double percent;         /* of the whole that is in any match */
    bool has_inlined_match; /* with no other; known only if the request wants all lines */
    const char *failure;    /* why the pattern gave up, or NULL */
};

/* Of a row that is in sight. */
struct row_details {
    const char *location; /* its hottest line: "" if it has none, and NULL while it is still to come */
    const char *file;     /* of that line, or NULL */
    const char
        *text; /* of a row of the lines view: "" if it cannot be read, and NULL while it is still to come */
    bool is_mine; /* unlike the row's own flag, this goes by all lines that have been read since */
};

/* The user's line that a library's row is reached from most. */
struct my_nearest_line {
    uint64_t row_path;
    const char *place; /* NULL if there is none; "" if only the function is known */
    const char *function;
    double percent; /* of the row */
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
    uint32_t first_detailed;
    GArray *details;                     /* struct row_details, of the rows from there */
    struct my_nearest_line nearest_line; /* of the cursor's row */
    GBytes *matches;           /* a bool for each row: whether the request's pattern matches it; or NULL */
    struct findings *findings; /* in the summary, once all lines are known */
    const char *finding_texts[MOST_FINDINGS]; /* their source lines, or NULL */
    const char *source_problem;               /* with the text of these or of the rows, or NULL */
    const char *my_code; /* what was taken for the user's code; NULL until all lines are known */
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
