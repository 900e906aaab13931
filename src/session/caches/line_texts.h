/* The text of single source lines, for the lines view and the summary. A worker reads the files, so asking
 * never waits. Analysis thread. */
#pragma once

#include "session/workspace.h"

struct line_texts {
    struct workspace *workspace;
    GHashTable *texts; /* by file and line; NULL while it is being read */
    GArray *wanted;    /* struct source_position */
    bool is_reading;
    const char *problem; /* with the first file that was missing or doubtful; or NULL */
    uint64_t version;    /* changes when texts come */
};

void line_texts_init(struct line_texts *texts, struct workspace *workspace);
/* After the workspace is freed, since that ends the worker's job. */
void line_texts_deinit(struct line_texts *texts);

/* Without its indent; "" if it cannot be read. NULL, after noting that it is wanted, if it is still to come.
 * It lives as long as the workspace. */
const char *line_texts_get(struct line_texts *texts, const struct source_position *position);
/* Sends what is wanted to a worker. */
void line_texts_dispatch(struct line_texts *texts);
/* For when files may be found in new places. */
void line_texts_forget(struct line_texts *texts);
