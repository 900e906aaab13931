#include "profile/snapshot.h"

void summary_init(struct summary *summary)
{
    *summary = (struct summary){
        .inputs = g_array_new(FALSE, FALSE, sizeof(struct input)),
        .events = g_array_new(FALSE, FALSE, sizeof(struct event)),
        .facts = g_array_new(FALSE, FALSE, sizeof(struct remark)),
        .faults = g_array_new(FALSE, FALSE, sizeof(struct remark)),
        .label_keys = g_array_new(FALSE, FALSE, sizeof(const char *)),
    };
}

void summary_deinit(struct summary *summary)
{
    g_array_unref(summary->inputs);
    g_array_unref(summary->events);
    g_array_unref(summary->facts);
    g_array_unref(summary->faults);
    g_array_unref(summary->label_keys);
}

struct snapshot *snapshot_new(const struct profile *profile, const struct label_table *labels,
                              struct sample_store *store, const struct summary *summary)
{
    struct snapshot *snapshot = g_new(struct snapshot, 1);
    *snapshot = (struct snapshot){
        .profile = profile,
        .labels = labels,
        .store = sample_store_retain(store),
        .module_count = tuple_table_count(&profile->modules),
        .frame_count = profile_frame_count(profile),
        .stack_count = sequence_table_count(&store->stacks),
        .whole_stack_count = store->whole_stacks.count,
        .context_count = tuple_table_count(&store->contexts),
        .sample_count = store->samples.count,
        .summary = *summary,
    };
    refcount_init(&snapshot->refcount);
    snapshot->summary.inputs = g_array_copy(summary->inputs);
    snapshot->summary.events = g_array_copy(summary->events);
    snapshot->summary.facts = g_array_copy(summary->facts);
    snapshot->summary.faults = g_array_copy(summary->faults);
    snapshot->summary.label_keys = g_array_copy(summary->label_keys);
    return snapshot;
}

struct snapshot *snapshot_retain(struct snapshot *snapshot)
{
    refcount_retain(&snapshot->refcount);
    return snapshot;
}

void snapshot_release(struct snapshot *snapshot)
{
    if (!snapshot || !refcount_release(&snapshot->refcount))
        return;
    sample_store_release(snapshot->store);
    summary_deinit(&snapshot->summary);
    g_free(snapshot);
}

uint64_t summary_duration(const struct summary *summary)
{
    uint64_t longest = 0;
    for (uint32_t i = 0; i < summary->inputs->len; i++)
        longest = MAX(longest, summary_input(summary, i)->last_time - summary_input(summary, i)->first_time);
    return longest;
}

bool summary_has_samples(const struct summary *summary, enum side side)
{
    for (uint32_t i = 0; i < summary->events->len; i++)
        if (summary_event(summary, (event_id){i})->totals[side].samples)
            return true;
    return false;
}
