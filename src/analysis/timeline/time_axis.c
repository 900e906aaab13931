#include "analysis/timeline/time_axis.h"

#include <inttypes.h>
#include <string.h>

enum { SHORTEST_COLUMN = 10, SPACE_AFTER_LABEL = 4 };

struct time_axis time_axis_of(struct time_window window, uint64_t earliest, uint64_t latest, uint32_t columns)
{
    const uint64_t duration = latest - earliest;
    columns = MAX(columns, 1);
    const uint64_t length = window.length ? MIN(window.length, duration) : duration;
    return (struct time_axis){CLAMP(window.start, earliest, latest - length),
                              MAX((length + columns - 1) / columns, 1), columns, earliest, latest};
}

bool time_axis_equal(const struct time_axis *left, const struct time_axis *right)
{
    return left->start == right->start && left->column_length == right->column_length &&
           left->columns == right->columns && left->earliest == right->earliest &&
           left->latest == right->latest;
}

/* Its length is a whole number of columns, so that panning does not change it. */
static struct time_window window_at(const struct time_axis *axis, long double start, uint64_t column_length)
{
    if (column_length >= (axis->latest - axis->earliest) / axis->columns)
        return (struct time_window){0};
    const uint64_t length = column_length * axis->columns;
    return (struct time_window){(uint64_t)CLAMP(start, axis->earliest, axis->latest - length), length};
}

struct time_window time_axis_zoom(const struct time_axis *axis, uint64_t fixed, double factor)
{
    const double wanted = (double)axis->column_length * factor;
    const uint64_t column_length = (uint64_t)CLAMP(wanted, SHORTEST_COLUMN, (double)LATEST_TIME);
    const long double before = (time_axis_column(axis, fixed) + 0.5L) * column_length;
    return window_at(axis, fixed - before, column_length);
}

struct time_window time_axis_pan(const struct time_axis *axis, int64_t columns)
{
    return window_at(axis, axis->start + (long double)columns * axis->column_length, axis->column_length);
}

/* A margin shows that nothing is cut off, and what comes before and after. */
struct time_window time_axis_enclose(const struct time_axis *axis, uint64_t start, uint64_t end)
{
    const uint32_t margin = axis->columns / 20;
    const uint64_t column_length = MAX((end - start) / (axis->columns - 2 * margin) + 1, SHORTEST_COLUMN);
    return window_at(axis, start - (long double)margin * column_length, column_length);
}

uint64_t time_axis_tick_step(const struct time_axis *axis)
{
    static const uint64_t multiples[] = {1, 2, 5};
    for (uint64_t power = 1;; power *= 10) {
        for (size_t i = 0; i < G_N_ELEMENTS(multiples); i++) {
            const uint64_t step = power * multiples[i];
            const size_t width = strlen(time_axis_format(axis, time_axis_end(axis), step).text);
            if (step / axis->column_length >= width + SPACE_AFTER_LABEL || step >= LATEST_TIME)
                return step;
        }
    }
}

struct number_text time_axis_format(const struct time_axis *axis, uint64_t time, uint64_t step)
{
    static const char *const units[] = {"ns", "us", "ms", "s"};
    unsigned unit = 0;
    while (unit + 1 < G_N_ELEMENTS(units) && time_axis_end(axis) >= power_of_ten(3 * unit + 3))
        unit++;
    unsigned decimals = 0;
    while (decimals < 3 * unit && power_of_ten(3 * unit - decimals) > step)
        decimals++;
    const uint64_t last_digit = power_of_ten(3 * unit - decimals);
    const uint64_t digits = (time + last_digit / 2) / last_digit;
    struct number_text number;
    g_snprintf(number.text, sizeof number.text, "%" PRIu64 "%s%.*" PRIu64 " %s",
               digits / power_of_ten(decimals), decimals ? "." : "", (int)decimals,
               digits % power_of_ten(decimals), units[unit]);
    return number;
}
