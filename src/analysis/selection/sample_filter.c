#include "analysis/selection/sample_filter.h"

#include "analysis/selection/events.h"

static bool filter_keeps_sample(const struct filter *filter, struct sample_facts facts)
{
    /* By default, perf script prints only one of pid and tid, and the reader takes it for the tid. */
    const bool lacks_pid = filter->key.descriptor == &pid_key && facts.context->pid == UNKNOWN_NUMBER;
    const struct key_descriptor *key = lacks_pid ? &tid_key : filter->key.descriptor;
    return filter_keeps_value(filter, key->of_sample(facts, filter->key.argument));
}

/* Several filters on one key, such as two values of a label, are alternatives. */
static bool key_keeps_sample(const struct selection *selection, const char *key_name,
                             struct sample_facts facts)
{
    const struct scope *scope = &selection->scope;
    for (uint32_t i = 0; i < scope->filter_count; i++)
        if (selection_applies_filter(selection, i) && scope->filters[i]->key.name == key_name &&
            scope->filters[i]->key.descriptor->of_sample && filter_keeps_sample(scope->filters[i], facts))
            return true;
    return false;
}

static bool scope_keeps_sample(const struct selection *selection, struct sample_facts facts)
{
    const struct scope *scope = &selection->scope;
    for (uint32_t i = 0; i < scope->filter_count; i++) {
        const struct filter *filter = scope->filters[i];
        if (filter->effect != KEEPS_BY_KEY || !filter->key.descriptor->of_sample ||
            !selection_applies_filter(selection, i))
            continue;
        if (filter_kind_replaces(filter->kind) ? !filter_keeps_sample(filter, facts)
                                               : !key_keeps_sample(selection, filter->key.name, facts))
            return false;
    }
    return true;
}

static bool counts_for(const struct selection *selection, const struct context *context, uint32_t series)
{
    const struct scale *scale = &selection->scale;
    const bool is_of_base_input = scale->compares && series == SIDE_BASE && !scale_base_is_event(scale);
    const event_id event = selection->followed ? selection->followed_event : scale->series[series].event;
    return summary_event_includes(&selection->snapshot->summary, event, context->event) &&
           is_of_base_input == ((context->flags & CONTEXT_BASE) != 0) &&
           selection->is_history == ((context->flags & CONTEXT_HISTORY) != 0);
}

static struct context_use use_of(const struct selection *selection, const struct context *context)
{
    const struct scale *scale = &selection->scale;
    struct context_use use = {.samples = context_sample_count(context)};
    for (uint32_t series = 0;
         series < scale_first_run(scale) && use.series_count + 1 < MOST_SERIES_OF_CONTEXT; series++) {
        if (counts_for(selection, context, series)) {
            use.factors[use.series_count] = power_of_ten(scale->series[series].decimals - context->decimals);
            use.series[use.series_count++] = series;
        }
    }
    if (scale_run_count(scale) && use.series_count && use.series[0] < SIDES) {
        use.factors[use.series_count] = use.factors[0];
        use.series[use.series_count++] = scale_first_run(scale) + context->input;
    }
    if (use.series_count && !scope_keeps_sample(selection, (struct sample_facts){selection->snapshot, context,
                                                                                 selection->symbols}))
        use.series_count = 0;
    return use;
}

struct context_use *context_uses_new(const struct selection *selection, const atomic_bool *cancel)
{
    const struct snapshot *snapshot = selection->snapshot;
    struct context_use *uses = g_new0(struct context_use, (size_t)snapshot->context_count + 1);
    for (context_id id = {0}; id.index < snapshot->context_count && !is_cancelled_at(cancel, id.index);
         id.index++)
        uses[id.index] = use_of(selection, store_context(snapshot->store, id));
    return uses;
}

bool sample_is_in_time(const struct snapshot *snapshot, const struct filter *times,
                       const struct sample *sample, uint64_t *weight)
{
    const struct context *context = store_context(snapshot->store, sample->context);
    const struct input *input = summary_input(&snapshot->summary, context->input);
    if (!(context->flags & CONTEXT_DURATION) || context->decimals || !*weight)
        return filter_keeps_time(times, input, sample->time);
    *weight = filter_kept_duration(times, input, sample->time, *weight);
    return *weight > 0;
}
