/* All that the browser asks to see, as one value. */
#pragma once

#include "analysis/rows/folds.h"
#include "annotate/side_list.h"

/* Finds a row for the cursor. It is done once for each serial. */
struct seek {
    uint64_t serial;
    char *pattern; /* NULL to look for `function` */
    function_id function;
    int64_t rank; /* from the hottest, wrapping around */
};

struct pane_request {
    bool is_open;
    bool covers_whole_profile; /* not only the samples of the cursor's node */
    struct annotation_options options;
    const char *landing_file; /* or NULL */
    uint32_t landing_line;
    enum side_list_kind side_list;
    uint32_t line; /* that the side list is about */
};

struct workspace;

/* Runs on the analysis thread, once for each serial. It returns a message that the session frees, or NULL
 * and an error. */
struct task {
    uint64_t serial;
    char *(*run)(struct workspace *workspace, const struct query *query, const char *argument,
                 GError **error);
    struct query query; /* as it was when the task was asked for */
    char *argument;
};

struct request {
    uint64_t serial;
    struct query query;
    struct folds folds;
    struct node_path cursor;
    struct node_path zoom;
    uint32_t columns; /* of the screen's part for the view */
    uint32_t rows;
    uint32_t rows_above_cursor;
    bool wants_locations;
    uint32_t timeline_buckets; /* 0 for no timeline */
    bool is_paused;
    struct seek seek;
    const char *sought_name; /* of a function to look up once all names are known, or NULL; not copied */
    struct pane_request pane;
    struct task task;
};

void request_copy(struct request *to, const struct request *from);
void request_deinit(struct request *request);

/* Smart case: a pattern without capitals ignores case. */
GRegex *seek_compile(const char *pattern, GError **error);
