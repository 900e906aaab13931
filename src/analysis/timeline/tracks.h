/* Each thread's samples in the order of time, each with the slice of time that it stands for. Lanes and the
 * flame chart are read from these, so a zoom costs only as much as the samples in its window. Analysis
 * thread. */
#pragma once

#include "analysis/selection/selection.h"
#include "analysis/timeline/time_axis.h"
#include "base/containers/key_map.h"

struct time_slice {
    uint64_t start;
    uint64_t end;    /* after the start, and never before the end of an earlier slice */
    uint32_t sample; /* its index among those that the selection chooses from */
    uint32_t stack;  /* and in the selection */
    float amount;    /* nanoseconds if the tracks measure time, else weight; as it was before any decay */
    uint8_t state;   /* enum thread_state; running, for a sample that has none */
    bool has_duration;
};

struct track {
    struct thread_key thread;
    int32_t pid;
    const char *comm;   /* its last, or NULL */
    struct tally tally; /* of what the time filter keeps */
    double running;     /* the sum of the running slices' amounts */
    struct time_slice *slices;
    uint32_t count;
    uint32_t capacity;
};

struct tracks {
    const struct selection *selection; /* outlives them */
    GArray *tracks;                    /* struct track */
    struct key_map index_of_thread;
    bool measures_time; /* it is known for how long each sample had a CPU, or waited */
    uint64_t start;     /* of the first slice */
    uint64_t end;       /* of the last; 0 if the samples have no times */
};

/* Returns NULL if `cancel`, which may be NULL, is set meanwhile. */
struct tracks *tracks_new(const struct selection *selection, const atomic_bool *cancel);
void tracks_free(struct tracks *tracks);

/* Makes the tallies those of the times that the filter keeps, or of all if it is NULL. If it returns false it
 * was cancelled, and they are wrong until the next call. */
bool tracks_weigh(struct tracks *tracks, const struct filter *times, const atomic_bool *cancel);

static inline const struct track *tracks_at(const struct tracks *tracks, uint32_t index)
{
    return &g_array_index(tracks->tracks, struct track, index);
}

/* NULL for a thread without samples. */
const struct track *tracks_find(const struct tracks *tracks, struct thread_key thread);
/* What the slice's sample counts as in the selection. */
struct tally tracks_tally(const struct tracks *tracks, const struct time_slice *slice);

/* The indexes of the slices that overlap the time from `start` up to `end`. `track` may be NULL. */
struct span track_slices_in(const struct track *track, uint64_t start, uint64_t end);
/* The kernel's idle task is sampled like any thread, but keeps no core busy. */
bool track_is_idle_task(const struct track *track);

/* For a slice that does overlap that time. */
static inline uint64_t time_slice_overlap(const struct time_slice *slice, uint64_t start, uint64_t end)
{
    return MIN(slice->end, end) - MAX(slice->start, start);
}
