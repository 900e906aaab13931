#include "analysis/summary/run_length.h"

/* With less, the span between the first sample and the last is well short of the run. */
enum { FEWEST_SAMPLES = 20, SHORTEST_BUSY_NANOSECONDS = 20000000 };

double run_seconds(const struct summary *summary)
{
    double nanoseconds = 0;
    for (uint32_t i = 0; i < summary->inputs->len; i++) {
        const struct input *input = summary_input(summary, i);
        nanoseconds += input->side == SIDE_NEW ? (double)(input->last_time - input->first_time) : 0;
    }
    return nanoseconds / 1e9;
}

static bool is_processor_time(const struct event *event)
{
    return event->unit == UNIT_NANOSECONDS &&
           (g_str_has_prefix(event->name, "cpu-clock") || g_str_has_prefix(event->name, "task-clock") ||
            g_str_equal(event->name, "cpu"));
}

double run_cores_busy(const struct summary *summary)
{
    const double seconds = run_seconds(summary);
    for (event_id id = {0}; id.index < summary->events->len && seconds > 0; id.index++) {
        const struct event *event = summary_event(summary, id);
        if (is_processor_time(event) && event->totals[SIDE_NEW].samples >= FEWEST_SAMPLES)
            return (double)event->totals[SIDE_NEW].weight / (double)power_of_ten(event->decimals) / 1e9 /
                   seconds;
    }
    /* For cycles and the like, the reader has worked it out from the frequency. */
    double nanoseconds = 0;
    for (uint32_t i = 0; i < summary->inputs->len; i++)
        nanoseconds +=
            summary_input(summary, i)->side == SIDE_NEW ? (double)summary_input(summary, i)->busy_time : 0;
    return seconds > 0 && nanoseconds >= SHORTEST_BUSY_NANOSECONDS ? nanoseconds / 1e9 / seconds : 0;
}
