/* What the parts of the timeline view share: its own state, and where things are on the screen. The window,
 * the marker and the cursor are in the request's position, so that undo brings them back. Main thread. */
#pragma once

#include "ui/model/model.h"

/* From the top down. Each is as wide as the view; columns of time start `label_width` from its left. */
struct timeline_layout {
    int label_width;
    struct rect axis;
    struct rect cores; /* of all threads together */
    struct rect lanes;
    struct rect legend;
    struct rect chart;
    struct rect caption;
};

struct timeline_state {
    struct timeline_layout layout;
    struct scroller lanes;
    struct scroller levels; /* of the flame chart */
    bool is_in_chart;       /* the keys move among its boxes, and not among the lanes */
    bool is_marking;
    uint64_t mark; /* the time at the other end of the range that is being marked */
};

/* NULL until there is one. */
static inline const struct timeline *shown_timeline(const struct model *model)
{
    return model->result ? model->result->timeline : NULL;
}

static inline struct timeline_position *timeline_position_of(struct model *model)
{
    return &model->request.position.timeline;
}

/* These need a timeline to be shown. */
static inline uint32_t marker_column(const struct model *model)
{
    return time_axis_column(&shown_timeline(model)->axis, model->request.position.timeline.marker);
}

/* NULL if the thread has no sample there. */
static inline const struct chart_box *selected_box(const struct model *model)
{
    const struct timeline *timeline = shown_timeline(model);
    return flame_chart_selected(&timeline->chart, &timeline->axis, &model->request.position.timeline);
}

/* NULL while the cursor is on all threads together. */
static inline const struct lane *cursor_lane(const struct model *model)
{
    const struct timeline *timeline = shown_timeline(model);
    return timeline_lane(timeline, timeline_cursor_lane(timeline, &model->request.position.timeline));
}

static inline bool lane_is_chosen(const struct model *model, const struct lane *lane)
{
    const struct filter *threads = scope_find_filter(&model->request.query.scope, FILTER_TIDS);
    return threads && ranges_cover(threads->ranges, (uint32_t)lane->thread.tid);
}
