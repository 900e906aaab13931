#include "analysis/summary/run_length.h"

#include "profile/event_name.h"
#include "profile/thread_history.h"

/* With less, the span between the first sample and the last is well short of the run. */
enum { FEWEST_SAMPLES = 20, SHORTEST_BUSY_NANOSECONDS = 20000000 };

static uint64_t length_of(const struct input *input)
{
    return MAX(input->run_time, input->last_time - input->first_time);
}

uint64_t run_longest(const struct summary *summary)
{
    uint64_t longest = 0;
    for (uint32_t i = 0; i < summary->inputs->len; i++)
        longest = MAX(longest, length_of(summary_input(summary, i)));
    return longest;
}

struct run_times run_times_of(const struct summary *summary, enum side side)
{
    struct run_times times = {0};
    for (uint32_t i = 0; i < summary->inputs->len; i++) {
        const struct input *input = summary_input(summary, i);
        if (input->side != side)
            continue;
        times.count++;
        times.lacks_ends |= !input->run_time;
        times.length += (double)length_of(input);
        times.busy += (double)input->busy_time;
    }
    return times;
}

double run_seconds(const struct summary *summary)
{
    return run_times_of(summary, SIDE_NEW).length / 1e9;
}

const struct event *run_find_derived(const struct summary *summary, const char *name, uint32_t *index)
{
    for (*index = 0; *index < summary->events->len; ++*index) {
        const struct event *event = summary_event(summary, (event_id){*index});
        if (event->is_derived && event->totals[SIDE_NEW].samples && g_str_equal(event->name, name))
            return event;
    }
    return NULL;
}

double run_switched_in(const struct summary *summary)
{
    uint32_t index;
    const struct event *wall = run_find_derived(summary, WALL_TIME_EVENT, &index);
    const struct event *wait = run_find_derived(summary, WAIT_TIME_EVENT, &index);
    return (wall ? (double)wall->totals[SIDE_NEW].weight : 0) -
           (wait ? (double)wait->totals[SIDE_NEW].weight : 0);
}

static bool is_processor_time(const struct event *event)
{
    return event->unit == UNIT_NANOSECONDS &&
           (event_name_is_clock(event->name) || g_str_equal(event->name, "cpu"));
}

double run_cores_busy(const struct summary *summary)
{
    const struct run_times times = run_times_of(summary, SIDE_NEW);
    if (times.length <= 0 || summary_input(summary, 0)->has_decayed)
        return 0;
    for (event_id id = {0}; id.index < summary->events->len; id.index++) {
        const struct event *event = summary_event(summary, id);
        if (!is_processor_time(event) || event->totals[SIDE_NEW].samples < FEWEST_SAMPLES)
            continue;
        const double sampled = (double)event->totals[SIDE_NEW].weight / (double)power_of_ten(event->decimals);
        return MAX(sampled, event_name_skips_kernel(event->name) ? run_switched_in(summary) : 0) /
               times.length;
    }
    /* For cycles and the like, the reader has worked it out from the frequency. */
    return times.busy >= SHORTEST_BUSY_NANOSECONDS ? times.busy / times.length : 0;
}
