/* Which functions one thread was in at each time: a flame graph whose boxes are in the order of time. A
 * column shows the call path that took most of it. Made on the analysis thread; any thread may read a copy.
 */
#pragma once

#include "analysis/query/query.h"
#include "analysis/timeline/time_axis.h"
#include "base/threads/cancel.h"

struct track;
struct tracks;

enum { MOST_CHART_LEVELS = 512 };

/* Neighbouring columns that have the same call path down to this level. */
struct chart_box {
    uint32_t first_column;
    uint32_t last_column;
    uint32_t depth;
    uint32_t parent; /* a box's index, or NO_INDEX */
    uint32_t key;    /* of the stack view */
    uint32_t slice;  /* of the track, if the box is one sample's innermost function; else NO_INDEX */
    const char *name;
    const char *short_name;
    const char *place; /* where frames are matched by line or address; else NULL */
    const char *module;
    bool is_kernel;
    bool is_mine;
    uint8_t state; /* enum thread_state, of the frame that ends a wait; else STATE_NONE */
};

struct chart_column {
    uint32_t innermost; /* a box's index, or NO_INDEX */
    bool is_mixed;      /* below it are calls of which none is long enough to stand for the column */
};

struct flame_chart {
    struct chart_box *boxes;
    uint32_t box_count;
    struct chart_column *columns;
    uint32_t column_count;
    uint32_t levels;
    uint32_t first_branch; /* the first level that one function does not nearly fill, or its caller */
};

/* `track` may be NULL. Returns false, with an empty chart, if `cancel` is set meanwhile. */
bool flame_chart_init(struct flame_chart *chart, const struct tracks *tracks, const struct track *track,
                      const struct time_axis *axis, enum frame_key key, const atomic_bool *cancel);
void flame_chart_copy(struct flame_chart *to, const struct flame_chart *from);
void flame_chart_deinit(struct flame_chart *chart);

/* The column's box at that depth, else its innermost, else NULL. */
const struct chart_box *flame_chart_box_at(const struct flame_chart *chart, uint32_t column, uint32_t depth);
/* The nearest that has a box, or NO_INDEX. */
uint32_t flame_chart_nearest_column(const struct flame_chart *chart, uint32_t column);
/* The box at the position's marker and depth. A zoom can leave the marker between two samples, so once the
 * user has chosen a box it is the nearest. */
const struct chart_box *flame_chart_selected(const struct flame_chart *chart, const struct time_axis *axis,
                                             const struct timeline_position *position);
