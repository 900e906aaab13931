/* The sections on the events and on each recording. */
#include "output/grove/saver.h"

static void put_event(struct section_writer *section, const struct event *event)
{
    put_string(section, event->name);
    put_string(section, event->unit_name);
    put_number(section, (event->is_derived ? SAVED_EVENT_DERIVED : 0) |
                            (event->is_presummed ? SAVED_EVENT_PRESUMMED : 0) |
                            (event->has_branches ? SAVED_EVENT_HAS_BRANCHES : 0) |
                            (event->has_callers ? SAVED_EVENT_HAS_CALLERS : 0));
    put_number(section, event->sample_interval);
    put_string(section, event->unusable_reason);
    put_number(section, event->branches.taken);
    put_number(section, event->branches.mispredicted);
    put_number(section, event->branches.aborted);
    put_number(section, event->branches.cycles);
    for (enum side side = SIDE_NEW; side < SIDES; side++)
        put_number(section, event->totals[side].weight);
    put_number(section, event->is_in_sum ? event->sum_event.index + 1 : 0);
}

void save_events(struct saver *saver)
{
    const struct summary *summary = &saver->snapshot->summary;
    put_number(&saver->section, summary->events->len);
    for (event_id id = {0}; id.index < summary->events->len; id.index++)
        put_event(&saver->section, summary_event(summary, id));
    put_number(&saver->section, summary->has_default_event ? summary->default_event.index + 1 : 0);
    put_number(&saver->section, summary->is_differential ? summary->base_event.index + 1 : 0);
    saver_flush(saver, TAG_EVENTS, 0);
}

static void put_remarks(struct section_writer *section, const GArray *all, uint32_t input,
                        const struct remark *first)
{
    g_autoptr(GPtrArray) remarks = g_ptr_array_new();
    if (first)
        g_ptr_array_add(remarks, (void *)first);
    for (guint i = 0; i < all->len && remarks->len < MOST_REMARKS; i++) {
        struct remark *remark = &g_array_index(all, struct remark, i);
        if (remark->input == input && !g_str_equal(remark->label, SAVED_BY_FACT))
            g_ptr_array_add(remarks, remark);
    }
    put_number(section, remarks->len);
    for (guint i = 0; i < remarks->len; i++) {
        put_string(section, ((const struct remark *)remarks->pdata[i])->label);
        put_string(section, ((const struct remark *)remarks->pdata[i])->text);
    }
}

void save_input(struct saver *saver, uint32_t index)
{
    const struct summary *summary = &saver->snapshot->summary;
    const struct input *input = summary_input(summary, index);
    put_number(&saver->section, input->first_time);
    put_number(&saver->section, input->last_time);
    put_number(&saver->section, input->busy_time);
    /* A file that is saved again has this fact already, and the later one holds. */
    put_remarks(&saver->section, summary->facts, index, &(struct remark){index, "saved from", input->name});
    put_remarks(&saver->section, summary->faults, index, NULL);
    put_number(&saver->section, input->run_time);
    saver_flush(saver, TAG_INPUT, 0);
}
