/* What the summary says of a profile, as numbers. Made on the analysis thread, and then immutable and
 * counted. */
#pragma once

#include "analysis/rows/row.h"
#include "base/threads/cancel.h"

struct selection;

enum { MOST_FINDINGS = 5, MOST_CALLERS = 8, MOST_WAITS = 4 };

struct finding {
    struct row row; /* of the lines view */
    /* The costliest chain of the user's functions that leads to the line, as short names, innermost first. */
    const char *callers[MOST_CALLERS];
    uint32_t caller_count;
    bool has_more_callers;
    double callers_percent;  /* of the line's self */
    struct cost of_function; /* in a comparison: its self is that of all the lines of the function */
};

struct named_share {
    const char *name;
    double percent;
};

struct findings {
    struct refcount refcount;
    struct query query; /* the lines view that they come from */
    struct scale scale;
    double seconds;      /* of one run, where runs are compared; 0 if the samples have no times */
    double base_seconds; /* the same for the old side; 0 unless both sides are known from start to end */
    double cores_busy;   /* 0 if that is not known */

    /* Both are costliest first, and end with a NULL name. */
    struct named_share categories[CATEGORY_COUNT + 1];
    struct named_share waits[MOST_WAITS + 1];
    double waiting_percent;

    const char *my_code;     /* what was taken for the user's code */
    double my_percent;       /* of the samples that have any of it in their stacks */
    uint32_t lines_for_half; /* how many of the user's lines it takes to make up half of that */
    bool is_flat;            /* no line stands out */
    bool is_scattered; /* none does, but the costliest are bare addresses, which may be one function's */
    uint32_t count;
    /* The costliest lines. In a comparison: those that changed most. */
    struct finding items[MOST_FINDINGS];
    struct arena storage;
};

/* The query whose selection findings_new needs. If the user chose no event and the run was mostly waiting, it
 * goes by the critical path, or else by wall time. Any thread. */
struct query findings_query(const struct query *query, const struct summary *summary);

/* NULL if it is cancelled. */
struct findings *findings_new(const struct selection *selection, const struct query *query,
                              const atomic_bool *cancel);
/* Both take NULL too. */
struct findings *findings_retain(struct findings *findings);
void findings_release(struct findings *findings);
