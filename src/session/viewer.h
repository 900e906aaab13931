/* Keeps the selection, the tree and the rows for the browser's request, and makes again only what a new
 * request or new data has outdated. Analyst thread. */
#pragma once

#include "analysis/search.h"
#include "session/result.h"
#include "session/workspace.h"

struct viewer {
    struct workspace *workspace;
    struct selection *selection;  /* NULL until there is an event to show */
    const struct filter *emptier; /* of the selection, or NULL; slow to find */
    struct tree *tree;
    uint64_t generation; /* changes with the tree */
    uint64_t naming_version;
    uint64_t detail_version;
    bool needs_details;
    int64_t next_refresh;
    int64_t last_refresh;

    struct listing *listing;
    GPtrArray *nodes;      /* of its rows */
    struct request walked; /* that it was made for */
    bool is_pending;
    uint64_t walked_detail_version;
    uint32_t cursor;

    struct search *search;
    struct seek searched;
    struct timeline *timeline;
};

void viewer_init(struct viewer *viewer, struct workspace *workspace);
void viewer_deinit(struct viewer *viewer);

/* Brings the rows up to the request. New data is taken in only now and then. False if `cancel` was set
 * before there were rows for this request. */
bool viewer_update(struct viewer *viewer, const struct request *request, const atomic_bool *cancel);
/* Whether there is data that the tree lacks. */
bool viewer_is_stale(const struct viewer *viewer);

/* If it is cancelled, the outcome keeps its old serial. */
void viewer_seek(struct viewer *viewer, const struct request *request, struct seek_outcome *outcome,
                 const atomic_bool *cancel);
void viewer_locate(struct viewer *viewer, const struct request *request, struct result *result);
struct timeline *viewer_timeline(struct viewer *viewer, const struct request *request);
