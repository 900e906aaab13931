#include "import/perf/waits/losses.h"

enum { MOST_CPUS = 1 << 16 };

void losses_deinit(struct losses *losses)
{
    g_clear_pointer(&losses->stretches, g_array_unref);
    g_clear_pointer(&losses->last_times, g_array_unref);
}

/* Losses are reported nearly in order, so a new one is simply joined with all that do not end before it. */
static void add_stretch(struct losses *losses, struct time_range stretch)
{
    if (!losses->stretches)
        losses->stretches = g_array_new(FALSE, FALSE, sizeof(struct time_range));
    GArray *stretches = losses->stretches;
    while (stretches->len) {
        const struct time_range last = g_array_index(stretches, struct time_range, stretches->len - 1);
        if (last.end < stretch.start)
            break;
        stretch = (struct time_range){MIN(last.start, stretch.start), MAX(last.end, stretch.end)};
        g_array_set_size(stretches, stretches->len - 1);
    }
    g_array_append_val(stretches, stretch);
}

void losses_preview(struct losses *losses, int32_t cpu, uint64_t time, bool reports_loss)
{
    uint64_t previous = 0;
    if ((uint32_t)cpu < MOST_CPUS) {
        if (!losses->last_times)
            losses->last_times = g_array_new(FALSE, TRUE, sizeof(uint64_t));
        if ((guint)cpu >= losses->last_times->len)
            g_array_set_size(losses->last_times, (guint)cpu + 1);
        previous = g_array_index(losses->last_times, uint64_t, cpu);
        g_array_index(losses->last_times, uint64_t, cpu) = time;
    }
    if (!reports_loss)
        return;
    losses->lack_starts |= !previous;
    add_stretch(losses, (struct time_range){previous ? MIN(previous, time) : time, time});
}

uint64_t losses_search(const struct losses *losses, struct time_range range)
{
    const struct time_range *stretches = (const struct time_range *)losses->stretches->data;
    guint low = 0;
    for (guint high = losses->stretches->len; low < high;) {
        const guint middle = low + (high - low) / 2;
        if (stretches[middle].end <= range.start)
            low = middle + 1;
        else
            high = middle;
    }
    if (low == losses->stretches->len || stretches[low].start > range.end)
        return range.end;
    return losses->lack_starts ? range.start : MAX(stretches[low].start, range.start);
}
