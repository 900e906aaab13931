/* A window of time cut into columns of equal length, with ticks at round times. Times are nanoseconds since
 * the start. Plain values, for any thread. */
#pragma once

#include "analysis/query/ranges.h"
#include "analysis/rows/number_text.h"
#include "analysis/timeline/timeline_position.h"

/* Later times are cut back to this, 146 years, so that sums of times cannot overflow. */
#define LATEST_TIME (UINT64_C(1) << 62)

struct time_axis {
    uint64_t start;
    uint64_t column_length;
    uint32_t columns;
    uint64_t earliest; /* these two are of all that there is; a live profile forgets its start */
    uint64_t latest;
};

/* The window is moved or cut to lie between the two times. */
struct time_axis time_axis_of(struct time_window window, uint64_t earliest, uint64_t latest,
                              uint32_t columns);
bool time_axis_equal(const struct time_axis *left, const struct time_axis *right);

/* When a column starts. `column` may be one past the last. */
static inline uint64_t time_axis_time(const struct time_axis *axis, uint32_t column)
{
    return axis->start + column * axis->column_length;
}

static inline uint64_t time_axis_end(const struct time_axis *axis)
{
    return time_axis_time(axis, axis->columns);
}

static inline uint64_t time_axis_middle(const struct time_axis *axis, uint32_t column)
{
    return time_axis_time(axis, column) + axis->column_length / 2;
}

static inline bool time_axis_is_zoomed(const struct time_axis *axis)
{
    return axis->start > axis->earliest || time_axis_end(axis) < axis->latest;
}

/* The nearest column, for a time outside the window. */
static inline uint32_t time_axis_column(const struct time_axis *axis, uint64_t time)
{
    return time <= axis->start ? 0
                               : (uint32_t)MIN((time - axis->start) / axis->column_length, axis->columns - 1);
}

/* Each returns the window for a new axis. A zoom leaves `fixed` in its column, and magnifies if `factor` is
 * less than 1. */
struct time_window time_axis_zoom(const struct time_axis *axis, uint64_t fixed, double factor);
struct time_window time_axis_pan(const struct time_axis *axis, int64_t columns);
struct time_window time_axis_enclose(const struct time_axis *axis, uint64_t start, uint64_t end);

/* The time between ticks: 1, 2 or 5 times a power of ten, and long enough for their labels. */
uint64_t time_axis_tick_step(const struct time_axis *axis);
/* In one unit for the whole window, with the decimals that tell times `step` apart: "1.25 s". */
struct number_text time_axis_format(const struct time_axis *axis, uint64_t time, uint64_t step);
