/* The samples of one box of the flame chart, as a selection of their own. In a top-down tree of it the box is
 * an ordinary node, which the source pane and the actions on rows can use. Analysis thread. */
#pragma once

#include "analysis/selection/selection.h"
#include "analysis/timeline/timeline.h"
#include "analysis/tree/node_path.h"

struct box_samples {
    struct selection selection; /* it owns only its stacks; the rest is the tracks' selection's */
    struct node_path path;      /* of the box's node */
    struct box_measure measure;
};

/* Columns cut a box where they happen to end, so the samples that continue it on either side count too. `box`
 * may be NULL, for no samples. Returns NULL if `cancel` is set meanwhile. */
struct box_samples *box_samples_new(const struct tracks *tracks, const struct track *track,
                                    const struct time_axis *axis, const struct flame_chart *chart,
                                    const struct chart_box *box, enum frame_key key,
                                    const atomic_bool *cancel);
void box_samples_free(struct box_samples *samples);
