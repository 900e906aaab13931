/* Keeps the selection, the tree and the rows for the browser's request, and makes again only what a new
 * request or new data has outdated. Analysis thread. */
#pragma once

#include "analysis/rows/search.h"
#include "session/caches/timeline_cache.h"
#include "session/caches/tree_cache.h"
#include "session/result.h"

struct view_cache {
    struct workspace *workspace;
    struct tree_cache trees;              /* owns the selection and the tree */
    struct selection *selection;          /* NULL until there is an event to show */
    const struct filter *emptying_filter; /* of the selection, or NULL; slow to find */
    struct tree *tree;
    uint64_t generation; /* changes with the tree */
    uint64_t naming_version;
    uint64_t detail_version;
    bool needs_details;   /* the tree does */
    bool wants_all_lines; /* the tree or the request does */
    int64_t next_refresh;
    int64_t last_refresh;

    struct listing *listing;
    GPtrArray *nodes;      /* of its rows */
    struct request walked; /* that it was made for */
    bool is_pending;
    uint64_t walked_detail_version;

    struct search *search; /* the last, or NULL */
    char *searched_pattern;
    function_id searched_function;

    struct timeline_cache timeline;
    uint64_t box_generation; /* of the timeline, when the rows were made */
};

void view_cache_init(struct view_cache *views, struct workspace *workspace);
void view_cache_deinit(struct view_cache *views);

/* Brings the rows up to the request. New data is taken in only now and then. False if `cancel` was set
 * before there were rows for this request. */
bool view_cache_update(struct view_cache *views, const struct request *request, const atomic_bool *cancel);
/* What the rows are made from. For the summary, that is the query of its findings. */
struct query view_cache_query(const struct view_cache *views, const struct request *request);
/* As view_cache_update, for a request that differs from the last only in its position. */
bool view_cache_walk(struct view_cache *views, const struct request *request, const atomic_bool *cancel);

/* Whether there is data that the tree lacks. */
bool view_cache_is_stale(const struct view_cache *views);
/* The share of the frames that are resolved, while all are wanted; else 1. */
double view_cache_detail_share(const struct view_cache *views);
/* Whether the rows will change when debug information comes. */
bool view_cache_awaits_rows(const struct view_cache *views);

/* The matches of a pattern that compiles or, if that is NULL, of the function. They last until the rows
 * change. NULL if cancelled. */
struct search *view_cache_search(struct view_cache *views, const char *pattern, function_id function,
                                 const atomic_bool *cancel);
/* NULL in any other view. The caller releases it. */
struct timeline *view_cache_timeline(const struct view_cache *views);
/* The tree that the rows are of. In the timeline, it has only the samples of the selected box. */
struct tree *view_cache_row_tree(const struct view_cache *views);
