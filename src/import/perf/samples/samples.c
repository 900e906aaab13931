#include "import/perf/samples/samples.h"

#include "import/perf/labels/sample_labels.h"
#include "import/perf/labels/system_calls.h"
#include "import/perf/samples/history.h"
#include "import/perf/samples/pipeline.h"
#include "import/perf/waits/waits.h"

BEGIN_INTERNED_KEY
struct counter_key {
    uint64_t id;
    int64_t tid; /* an inherited counter runs separately in each thread */
};
END_INTERNED_KEY

/* With group reads, a sample weighs what its counter gained since the last one. */
struct counter {
    struct counter_key key;
    uint64_t last_value;
};

struct deferred_sample {
    const struct attribute *attribute;
    struct new_sample sample;
    uint32_t user_depth;
    frame_id frames[];
};

struct sample_in_hand {
    const struct attribute *attribute;
    struct raw_sample raw; /* only if the event needs it */
    const char *data_mapping;
    bool has_labels;
    struct stack stack;
    struct new_sample sample;
    bool has_stack_id; /* it has been interned already */
    stack_id stack_id;
};

void samples_init(struct recording *recording)
{
    recording->drafts = drafts_new();
    recording->labels = sample_labels_new(recording->builder);
    recording->stack_tools = stack_tools_new(NULL);
    recording->frames = g_new(frame_id, MAX_STACK_FRAMES);
    recording->deferred =
        g_hash_table_new_full(g_int64_hash, g_int64_equal, g_free, (GDestroyNotify)g_ptr_array_unref);
    tuple_table_init(&recording->counters, sizeof(struct counter_key), sizeof(struct counter));
}

void samples_deinit(struct recording *recording)
{
    tuple_table_deinit(&recording->counters);
    g_hash_table_unref(recording->deferred);
    g_free(recording->frames);
    sample_labels_free(recording->labels);
    system_calls_deinit(recording);
    stack_tools_free(recording->stack_tools);
    drafts_free(recording->drafts);
}

static void defer(struct recording *recording, const struct sample_in_hand *held)
{
    GPtrArray *waiting = g_hash_table_lookup(recording->deferred, &held->stack.shape->cookie);
    if (!waiting) {
        waiting = g_ptr_array_new_with_free_func(g_free);
        g_hash_table_insert(recording->deferred,
                            g_memdup2(&held->stack.shape->cookie, sizeof held->stack.shape->cookie), waiting);
    }
    const size_t size = held->stack.shape->depth * sizeof(frame_id);
    struct deferred_sample *deferred = g_malloc(sizeof *deferred + size);
    *deferred = (struct deferred_sample){held->attribute, held->sample, held->stack.shape->user_depth};
    memcpy(deferred->frames, held->stack.frames, size);
    g_ptr_array_add(waiting, deferred);
}

static bool add_history(struct recording *recording, struct sample_in_hand *held, GError **error)
{
    struct new_sample history = held->sample;
    g_autofree frame_id *frames = history_build(&held->stack, held->raw.branches, &history.depth);
    history.frames = frames;
    history.context.flags |= CONTEXT_HISTORY;
    return history.depth == 0 || builder_add_sample(recording->builder, &history, error);
}

static bool add_for_event(struct recording *recording, struct sample_in_hand *held, event_id event,
                          uint64_t weight, GError **error)
{
    held->sample.context.event = event;
    held->sample.weight = weight;
    if (held->stack.shape->is_deferred)
        defer(recording, held);
    else if (G_UNLIKELY(held->has_stack_id)
                 ? !builder_add_sample_of_stack(recording->builder, &held->sample, held->stack_id, error)
                 : !builder_add_sample(recording->builder, &held->sample, error))
        return false;
    held->has_stack_id = false;
    if (!(held->attribute->sample_fields & SAMPLE_BRANCH_STACK))
        return true;
    struct event *totals = summary_event(&recording->builder->summary, event);
    totals->has_branches = true;
    history_count_branches(held->raw.branches, &totals->branches);
    if (totals->is_in_sum)
        history_count_branches(held->raw.branches,
                               &summary_event(&recording->builder->summary, totals->sum_event)->branches);
    return !recording->importer->wants_history || add_history(recording, held, error);
}

static bool add_for_counters(struct recording *recording, struct sample_in_hand *held, GError **error)
{
    struct counter_key key = {.tid = held->attribute->is_inherited ? held->raw.tid : 0};
    uint64_t value;
    while (raw_sample_next_counter(held->attribute, &held->raw.counters, &key.id, &value)) {
        const struct attribute *member = attribute_with_id(&recording->attributes, key.id);
        if (!member) {
            recording->unreadable_records++;
            continue;
        }
        struct counter *counter =
            tuple_table_at(&recording->counters, tuple_table_intern(&recording->counters, &key, NULL));
        const uint64_t gain = value >= counter->last_value ? value - counter->last_value : value;
        counter->last_value = value;
        if (gain && !add_for_event(recording, held, member->event, gain, error))
            return false;
    }
    return true;
}

/* All system calls hit raw_syscalls at one address, so each gets a leaf of its own to make it a row. */
static void add_labels(struct recording *recording, struct sample_in_hand *held)
{
    struct stack *stack = &held->stack;
    const struct system_call call = held->attribute->is_raw_system_call && stack->shape->depth
                                        ? system_calls_find(recording, held->attribute, &held->raw,
                                                            stack->lookup.user_space, stack->frames[0])
                                        : (struct system_call){0};
    if (call.name) {
        memmove(stack->frames + 1, stack->frames, stack->shape->depth * sizeof *stack->frames);
        stack->frames[0] = call.frame;
        held->sample.depth = ++stack->shape->depth;
    }
    held->sample.context.labels =
        sample_labels_find(recording->labels, held->attribute, &held->raw, held->data_mapping, call.name);
}

/* The schedule cannot wait for the user half of a deferred chain, so it gets such a stack as cut. */
static void show_to_waits(struct recording *recording, struct sample_in_hand *held)
{
    frame_id *frames = held->stack.frames;
    uint32_t depth = held->sample.depth;
    enum truncation truncation = held->sample.context.truncation;
    if (held->stack.shape->is_deferred) {
        frames[depth++] = TRUNCATED_FRAME;
        truncation = TRUNCATION_LOST_CHAIN;
    }
    if (!depth)
        frames[depth++] = profile_add_frame(&recording->builder->profile, UNKNOWN_MODULE, 0);
    held->stack_id = builder_intern_stack(recording->builder, frames, depth);
    held->has_stack_id = true;
    waits_take_sample(recording, held->attribute, &held->raw, held->sample.time, held->stack_id, truncation);
}

/* False if the record is damaged. One that could not be drafted without a new module is drafted now. */
static inline bool take_stack(struct recording *recording, struct batch *batch, uint32_t index,
                              size_t *offset, struct sample_in_hand *held)
{
    const struct batched_record *record = &batch->records[index];
    struct drafted_sample *drafted = &batch->samples[index];
    held->stack = (struct stack){
        {recording, &batch->spaces[record->space], &batch->kernel_space, .may_add_modules = true},
        recording->stack_tools,
        recording->frames,
        record->longest_chain,
        .shape = &drafted->shape};
    const size_t start = *offset;
    *offset += G_LIKELY(drafted->state == DRAFT_DONE) ? drafted->shape.depth : 0;
    if (G_UNLIKELY(drafted->state != DRAFT_DONE || batched_record_has_extras(record) || recording->waits)) {
        enum cpu_mode mode;
        if (drafted->state == DRAFT_UNREADABLE ||
            !batched_record_parse(record, recording->swap, &held->raw, &mode))
            return false;
        if (drafted->state == DRAFT_LACKS_MODULE) {
            stack_draft(&held->stack, record->attribute, &held->raw, mode);
        }
    }
    stack_settle(&held->stack, record->attribute,
                 drafted->state == DRAFT_DONE ? batch->drafts + start : held->stack.frames);
    return true;
}

static inline void note_sample(struct recording *recording, const struct attribute *attribute,
                               const struct new_sample *sample)
{
    if (G_UNLIKELY(!recording->samples) && attribute_table_is_delayed(&recording->attributes))
        recording->activity = (struct activity){0};
    recording->samples++;
    recording->has_idle_samples |= sample->context.tid == 0;
    if (attribute->role == ROLE_CLOCK && sample->time && sample->context.tid)
        activity_add_sample(&recording->activity, sample->time,
                            attribute_clock_period(attribute, sample->weight));
}

/* In place: a struct that is copied right after its fields were written stalls the processor. */
static inline void fill_sample(struct new_sample *sample, const struct batched_record *record,
                               const struct drafted_sample *drafted, const frame_id *frames)
{
    *sample = (struct new_sample){
        .context = {.comm = record->comm, .pid = drafted->pid, .tid = drafted->tid, .cpu = drafted->cpu},
        .time = drafted->time < TIME_OF_OFF_CPU_SUMS ? drafted->time : 0,
        .weight = drafted->period,
        .frames = frames,
        .depth = drafted->shape.depth,
    };
    sample->context.event = record->attribute->event;
    sample->context.flags = drafted->shape.walked_frame_pointers ? CONTEXT_FRAME_POINTERS : 0;
    sample->context.truncation = drafted->shape.truncation;
}

static inline bool add_held(struct recording *recording, struct sample_in_hand *held, GError **error)
{
    const struct attribute *attribute = held->attribute;
    if (G_UNLIKELY(held->has_labels))
        add_labels(recording, held);
    note_sample(recording, attribute, &held->sample);
    if (G_UNLIKELY(recording->waits) && attribute->role != ROLE_NONE)
        show_to_waits(recording, held);
    if (attribute->sample_fields & SAMPLE_READ && cursor_left(&held->raw.counters) &&
        attribute->read_fields & READ_ID)
        return add_for_counters(recording, held, error);
    return add_for_event(recording, held, attribute->event, held->sample.weight, error);
}

G_GNUC_NO_INLINE static bool add_unsettled(struct recording *recording, struct batch *batch, uint32_t index,
                                           size_t *offset, GError **error)
{
    const struct drafted_sample *drafted = &batch->samples[index];
    struct sample_in_hand held;
    if (!take_stack(recording, batch, index, offset, &held)) {
        recording->unreadable_records++;
        return true;
    }
    held.attribute = batch->records[index].attribute;
    fill_sample(&held.sample, &batch->records[index], drafted, held.stack.frames);
    held.has_stack_id = false;
    held.has_labels = batch->records[index].has_labels;
    held.data_mapping = batch->records[index].data_mapping;
    return add_held(recording, &held, error) &&
           (G_LIKELY(!recording->waits) || waits_settle(recording, error));
}

bool samples_add(struct recording *recording, struct batch *batch, uint32_t index, size_t *offset,
                 GError **error)
{
    const struct batched_record *record = &batch->records[index];
    const struct drafted_sample *drafted = &batch->samples[index];
    recording->longest_chain = MAX(recording->longest_chain, record->longest_chain);
    if (G_UNLIKELY(drafted->state != DRAFT_SETTLED))
        return add_unsettled(recording, batch, index, offset, error);
    struct new_sample sample;
    fill_sample(&sample, record, drafted, batch->frames + *offset);
    *offset += sample.depth;
    note_sample(recording, record->attribute, &sample);
    return builder_add_sample(recording->builder, &sample, error);
}

/* Without a chain, the stacks are marked as cut. */
static bool add_waiting(struct recording *recording, const GPtrArray *waiting, const struct cursor *chain,
                        GError **error)
{
    for (guint i = 0; i < waiting->len; i++) {
        const struct deferred_sample *deferred = g_ptr_array_index(waiting, i);
        struct new_sample sample = deferred->sample;
        struct thread *thread = tasks_find(&recording->tasks, sample.context.pid, sample.context.tid);
        struct stack_shape shape = {sample.depth, .user_depth = deferred->user_depth};
        pipeline_stamp(recording, &thread->process->space);
        pipeline_stamp(recording, &recording->kernel_space);
        struct stack stack = {
            {recording, &thread->process->space, &recording->kernel_space, .may_add_modules = true},
            recording->stack_tools,
            recording->frames,
            recording->longest_chain,
            .shape = &shape};
        memcpy(stack.frames, deferred->frames, sample.depth * sizeof(frame_id));
        if (chain)
            stack_add_user_chain(&stack, deferred->attribute, *chain);
        else
            stack_truncate(&stack, TRUNCATION_LOST_CHAIN);
        sample.depth = stack.shape->depth;
        sample.context.truncation = stack.shape->truncation;
        sample.context.flags |= CONTEXT_FRAME_POINTERS;
        if (!builder_add_sample(recording->builder, &sample, error))
            return false;
    }
    return true;
}

bool samples_complete_deferred(struct recording *recording, struct cursor body, GError **error)
{
    const uint64_t cookie = cursor_u64(&body);
    const uint64_t count = cursor_u64(&body);
    const struct cursor chain = cursor_slice(&body, MIN(count, UINT32_MAX) * sizeof(uint64_t));
    const GPtrArray *waiting = g_hash_table_lookup(recording->deferred, &cookie);
    recording->unreadable_records += chain.failed;
    if (!waiting || chain.failed)
        return true;
    const bool added = add_waiting(recording, waiting, &chain, error);
    g_hash_table_remove(recording->deferred, &cookie);
    return added;
}

bool samples_release_deferred(struct recording *recording, GError **error)
{
    GHashTableIter cookies;
    void *waiting;
    for (g_hash_table_iter_init(&cookies, recording->deferred);
         g_hash_table_iter_next(&cookies, NULL, &waiting);)
        if (!add_waiting(recording, waiting, NULL, error))
            return false;
    return true;
}
