/* Makes the timeline for a request, and makes again only the parts that it has outdated: the source for a
 * scope or new data, the cores for a window, the chart for a thread, and the tree for a box. Analysis thread.
 */
#pragma once

#include "analysis/timeline/box_samples.h"
#include "analysis/timeline/timeline_source.h"
#include "analysis/tree/tree.h"
#include "session/request.h"
#include "session/workspace.h"

/* The data that a view shows, which trails the workspace's while a file loads. */
struct data_version {
    struct snapshot *snapshot;
    uint64_t naming_version;
    uint64_t detail_version;
};

/* Zero-initialize it, and set the workspace. */
struct timeline_cache {
    struct workspace *workspace;
    struct timeline_source *source; /* or NULL */
    struct data_version version;    /* that it was made from */

    struct timeline parts;
    bool has_chart;
    struct thread_key charted;
    enum frame_key key;

    /* In this top-down tree the selected box is a node, which the source pane and actions on rows can use. */
    struct tree *box_tree; /* or NULL, as is the next */
    struct box_samples *box;
    const struct chart_box *selected;
    uint64_t box_generation; /* changes whenever that tree is freed or made */
};

void timeline_cache_deinit(struct timeline_cache *cache);

/* Does the slow part for the timeline of that query, whatever its view. False if it was cancelled. */
bool timeline_cache_prepare(struct timeline_cache *cache, const struct query *query,
                            struct data_version version, const atomic_bool *cancel);
/* Does all of it. If it returns false it was cancelled, and there may be no tree. */
bool timeline_cache_update(struct timeline_cache *cache, const struct request *request,
                           struct data_version version, const atomic_bool *cancel);
/* After an update that succeeded. The caller releases it. */
struct timeline *timeline_cache_result(const struct timeline_cache *cache);
