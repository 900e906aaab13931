/* What the browser draws: the answer to a request. Immutable, and it must not outlive its session. */
#pragma once

#include "analysis/rows/row.h"
#include "analysis/timeline/timeline.h"
#include "diagnostics/notes.h"
#include "session/request.h"

/* Counted, since most requests only move the cursor and get the same rows. */
struct listing {
    struct refcount refcount;
    struct query query;
    event_id event;
    struct scale scale;
    struct tally unfiltered[SIDES];
    const struct filter *emptying_filter; /* the filter that left nothing, or NULL */
    bool hit_limit;                       /* not all that was asked for is open */
    GArray *rows;                         /* struct row */
    struct arena storage;
};

struct seek_outcome {
    uint64_t serial;
    uint32_t count;
    uint32_t rank;
    double percent;
    struct node_path node_path;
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
    uint32_t cursor; /* its row */
    uint32_t first_located;
    GPtrArray *locations; /* of the rows from there; NULL for one still to come */
    struct timeline *timeline;
    struct annotated_code *code;
    struct side_list *side_list;
    struct notes *notes;
    struct seek_outcome seek;
    struct lookup_outcome lookup; /* of the request's sought name */
    uint64_t task_serial;
    char *task_message;
    bool has_task_failed;

    bool is_loaded;
    bool awaits_names;
    bool awaits_rows; /* they will change when details come */
    bool awaits_code;
    bool has_final_notes;
    bool awaits_pane;    /* the page or the side list is not yet the one asked for */
    double detail_share; /* of the frames resolved, while all are needed; else 1 */
    char *download;
    char *error; /* that ends the session */
};

void result_free(struct result *result);

struct listing *listing_new(void);
/* Both take NULL too. */
struct listing *listing_retain(struct listing *listing);
void listing_release(struct listing *listing);

static inline const struct row *listing_row(const struct listing *listing, uint32_t index)
{
    return &g_array_index(listing->rows, struct row, index);
}

/* The row at the end of the node path, else its nearest ancestor, else NO_INDEX. `hint` is tried first. */
uint32_t listing_find(const struct listing *listing, const struct node_path *node_path, uint32_t hint);
