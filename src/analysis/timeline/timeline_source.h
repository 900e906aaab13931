/* All of a timeline that takes a pass over the samples to make: the tracks of the chosen event, those that
 * say when threads ran and waited, and the order of the lanes. Analysis thread. */
#pragma once

#include "analysis/timeline/lanes.h"
#include "analysis/timeline/tracks.h"

struct timeline_source {
    struct selection *selection;
    struct selection *wall_time; /* if `activity` is made from it; else NULL */
    struct tracks *chosen;
    struct tracks *activity;    /* may be `chosen` */
    const struct tracks *drawn; /* in the lanes: one of those two */

    GArray *lanes;              /* struct lane; NULL until they are weighed */
    const struct filter *times; /* that they are weighed by, or NULL */
    struct scale scale;         /* of their tallies */
    struct thread_key main_thread;
};

/* What a timeline selects when the other views select `scope`. It keeps the threads and times that they leave
 * out, since this is where those are chosen. */
struct scope timeline_source_scope(const struct scope *scope, const struct event *event);

/* `scope` is from the function above. Returns NULL if `cancel`, which may be NULL, is set meanwhile. */
struct timeline_source *timeline_source_new(struct snapshot *snapshot, struct frame_symbols *symbols,
                                            const struct scope *scope, event_id event,
                                            struct parallelism parallelism, const atomic_bool *cancel);
void timeline_source_free(struct timeline_source *source);

/* Lists the lanes by their weight in the times that the filter keeps, or in all if it is NULL. False if it
 * was cancelled. */
bool timeline_source_weigh(struct timeline_source *source, const struct filter *times,
                           const atomic_bool *cancel);
