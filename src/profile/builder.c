#include "profile/builder.h"

#include "base/inline.h"
#include "profile/event_name.h"

#include <string.h>

/* Analysis counts samples in 40 bits. This leaves room for all that are added one at a time. */
#define MAX_EVENT_SAMPLES 1000000000000ULL

/* Taking a snapshot means waiting until the queued stacks are interned, which slows loading. So checkpoints
 * are frequent at first, to show rows soon, and then grow rarer. */
enum { FEWEST_IN_LONG_INPUT = 512, FEWEST_PER_CHECKPOINT = 4096, MOST_PER_CHECKPOINT = 65536 };

/* Events that share a name and a unit. An input may have several, which pair up in order with another's. */
struct namesakes {
    GArray *events; /* event_id */
    uint32_t claim; /* the input that `next` is for, as in an event's claimed_by */
    guint next;     /* that input has claimed all events before this one */
};

static void free_namesakes(void *data)
{
    struct namesakes *namesakes = data;
    g_array_unref(namesakes->events);
    g_free(namesakes);
}

void builder_init(struct builder *builder)
{
    *builder = (struct builder){
        .store = sample_store_new(),
        .new_stacks = sequence_queue_new(),
        .events_by_name = g_hash_table_new_full(NULL, NULL, NULL, free_namesakes),
        .label_keys = g_hash_table_new(g_str_hash, g_str_equal),
    };
    profile_init(&builder->profile);
    label_table_init(&builder->labels);
    summary_init(&builder->summary);
}

void builder_deinit(struct builder *builder)
{
    g_hash_table_unref(builder->events_by_name);
    g_hash_table_unref(builder->label_keys);
    g_clear_pointer(&builder->new_stacks, sequence_queue_free);
    summary_deinit(&builder->summary);
    label_table_deinit(&builder->labels);
    sample_store_release(builder->store);
    profile_deinit(&builder->profile);
}

void builder_finish(struct builder *builder)
{
    sequence_queue_flush(builder->new_stacks);
    g_clear_pointer(&builder->new_stacks, sequence_queue_free);
    intern_index_deinit(&builder->store->stacks.index);
    intern_index_deinit(&builder->profile.frames.index);
}

struct snapshot *builder_snapshot(struct builder *builder)
{
    if (builder->new_stacks)
        sequence_queue_flush(builder->new_stacks);
    return snapshot_new(&builder->profile, &builder->labels, builder->store, &builder->summary);
}

void builder_begin_input(struct builder *builder, const char *name, enum side side)
{
    const struct input input = {.name = string_pool_add(&builder->profile.strings, name), .side = side};
    g_array_append_val(builder->summary.inputs, input);
    builder->summary.progress = -1;
    builder->has_base_input |= side == SIDE_BASE;
}

uint32_t builder_input_index(const struct builder *builder)
{
    return builder->summary.inputs->len - 1;
}

struct input *builder_input(const struct builder *builder)
{
    return summary_input(&builder->summary, builder_input_index(builder));
}

void builder_set_format(struct builder *builder, const char *format)
{
    builder_input(builder)->format = format;
}

static void set_remark(struct builder *builder, GArray *remarks, const char *label, const char *text)
{
    struct string_pool *strings = &builder->profile.strings;
    const struct remark remark = {builder_input_index(builder), string_pool_add(strings, label),
                                  string_pool_add(strings, text)};
    for (guint i = remarks->len; i-- > 0;) {
        struct remark *old = &g_array_index(remarks, struct remark, i);
        if (old->input != remark.input)
            break;
        if (old->label == remark.label) {
            *old = remark;
            return;
        }
    }
    g_array_append_val(remarks, remark);
}

void builder_add_fact(struct builder *builder, const char *label, const char *text)
{
    if (text[0])
        set_remark(builder, builder->summary.facts, label, text);
}

void builder_set_fault(struct builder *builder, const char *kind, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *text = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    set_remark(builder, builder->summary.faults, kind, text);
}

static struct namesakes *find_namesakes(struct builder *builder, const char *key)
{
    struct namesakes *namesakes = g_hash_table_lookup(builder->events_by_name, key);
    if (!namesakes) {
        namesakes = g_new(struct namesakes, 1);
        *namesakes = (struct namesakes){.events = g_array_new(FALSE, FALSE, sizeof(event_id))};
        g_hash_table_insert(builder->events_by_name, (void *)key, namesakes);
    }
    return namesakes;
}

/* Finds the first of them that the current input has not declared yet. */
static bool claim_event(struct builder *builder, struct namesakes *namesakes, event_id *id)
{
    const uint32_t claim = builder_input_index(builder) + 1;
    if (namesakes->claim != claim)
        *namesakes = (struct namesakes){namesakes->events, claim, 0};
    while (namesakes->next < namesakes->events->len) {
        *id = g_array_index(namesakes->events, event_id, namesakes->next++);
        if (summary_event(&builder->summary, *id)->claimed_by != claim) {
            summary_event(&builder->summary, *id)->claimed_by = claim;
            return true;
        }
    }
    return false;
}

static event_id add_event(struct builder *builder, const char *name, const char *unit_name)
{
    const struct event event = {
        .name = string_pool_add(&builder->profile.strings, name),
        .unit_name = string_pool_add(&builder->profile.strings, unit_name),
        .unit = g_str_equal(unit_name, "nanoseconds") ? UNIT_NANOSECONDS
                : g_str_equal(unit_name, "bytes")     ? UNIT_BYTES
                                                      : UNIT_COUNT,
        .claimed_by = builder_input_index(builder) + 1,
    };
    g_array_append_val(builder->summary.events, event);
    return (event_id){builder->summary.events->len - 1};
}

event_id builder_declare_event(struct builder *builder, const char *name, const char *unit_name)
{
    struct string_pool *strings = &builder->profile.strings;
    g_autofree char *counted = event_name_without_sampling(name);
    struct namesakes *same = find_namesakes(builder, string_pool_printf(strings, "=%s\n%s", name, unit_name));
    struct namesakes *alike =
        find_namesakes(builder, string_pool_printf(strings, "~%s\n%s", counted, unit_name));
    event_id id;
    if (claim_event(builder, same, &id))
        return id;
    if (builder->has_base_input && claim_event(builder, alike, &id)) {
        summary_event(&builder->summary, id)->other_name = string_pool_add(strings, name);
        return id;
    }
    id = add_event(builder, name, unit_name);
    g_array_append_val(same->events, id);
    g_array_append_val(alike->events, id);
    return id;
}

event_id builder_declare_derived_event(struct builder *builder, const char *name, const char *unit_name)
{
    const event_id id = builder_declare_event(builder, name, unit_name);
    summary_event(&builder->summary, id)->is_derived = true;
    return id;
}

event_id builder_declare_sum_event(struct builder *builder, const char *name, const event_id *parts,
                                   uint32_t count)
{
    const event_id id =
        builder_declare_derived_event(builder, name, summary_event(&builder->summary, parts[0])->unit_name);
    for (uint32_t i = 0; i < count; i++) {
        struct event *part = summary_event(&builder->summary, parts[i]);
        part->is_in_sum = true;
        part->sum_event = id;
    }
    return id;
}

void builder_set_unusable(struct builder *builder, event_id id, const char *reason)
{
    struct event *event = summary_event(&builder->summary, id);
    if (!event->unusable_reason)
        event->unusable_reason = string_pool_add(&builder->profile.strings, reason);
}

void builder_set_sample_count(struct builder *builder, struct context *context, uint64_t count)
{
    context->extra_samples = (uint32_t)(CLAMP(count, 1, UINT32_MAX) - 1);
    if (count > UINT32_MAX)
        builder_set_fault(
            builder, "rounded-weights",
            "a record of more than 4,294,967,295 samples counts as that many. Its weight is exact.");
}

void builder_declare_label_key(struct builder *builder, const char *key)
{
    if (g_hash_table_contains(builder->label_keys, key))
        return;
    key = string_pool_add(&builder->profile.strings, key);
    g_hash_table_add(builder->label_keys, (void *)key);
    g_array_append_val(builder->summary.label_keys, key);
}

label_set_id builder_add_labels(struct builder *builder, const struct new_label_set *set)
{
    for (uint32_t i = 0; i < set->count; i++)
        builder_declare_label_key(builder, set->labels[i].key);
    return label_table_intern(&builder->labels, set);
}

void builder_set_default_event(struct builder *builder, event_id event)
{
    if (builder->summary.has_default_event)
        return;
    builder->summary.has_default_event = true;
    builder->summary.default_event = event;
}

static bool scale_up(uint64_t *weight, unsigned decimals)
{
    return !__builtin_mul_overflow(*weight, power_of_ten(decimals), weight) && *weight <= INT64_MAX;
}

/* Totals stay below 2^63, so that no later sum or difference of weights can overflow. */
static ALWAYS_INLINE bool add_to_totals(struct event *event, enum side side, uint64_t weight,
                                        const struct context *context)
{
    const uint16_t decimals = context->decimals;
    if (G_UNLIKELY(decimals > event->decimals)) {
        if (!scale_up(&event->totals[SIDE_NEW].weight, decimals - event->decimals) ||
            !scale_up(&event->totals[SIDE_BASE].weight, decimals - event->decimals))
            return false;
        event->decimals = decimals;
    }
    if (G_UNLIKELY(decimals < event->decimals) && !scale_up(&weight, event->decimals - decimals))
        return false;
    if (weight > INT64_MAX - event->totals[side].weight)
        return false;
    tally_add(&event->totals[side], (struct tally){context_sample_count(context), weight});
    return true;
}

static ALWAYS_INLINE bool count_sample(struct event *event, enum side side, const struct new_sample *sample,
                                       GError **error)
{
    if (sample->context.flags & CONTEXT_HISTORY) {
        event->has_history = true;
        return true;
    }
    event->has_callers |= sample->depth > 1;
    if (G_UNLIKELY(sample->context.extra_samples) &&
        event->totals[side].samples + context_sample_count(&sample->context) > MAX_EVENT_SAMPLES)
        return error_set(error, "the samples of %s are past the limit of 10^12", event->name);
    return add_to_totals(event, side, sample->weight, &sample->context) ||
           error_set(error, "the weights of %s overflow: their sum is past the limit of 2^63%s", event->name,
                     event->decimals || sample->context.decimals ? " units of their last decimal" : "");
}

/* The input and the flags are passed beside the context, and its fields are compared one by one, because
 * copying fields that were just written stalls the processor. */
static ALWAYS_INLINE bool is_same_context(const struct context *known, const struct context *context,
                                          uint32_t input, uint8_t flags)
{
    _Static_assert(sizeof *known == sizeof known->comm + 32, "every field is compared");
    return known->comm == context->comm && known->pid == context->pid && known->input == input &&
           known->tid == context->tid && known->flags == flags && known->cpu == context->cpu &&
           known->decimals == context->decimals && known->event.index == context->event.index &&
           known->truncation == context->truncation && known->labels.index == context->labels.index &&
           known->state == context->state && known->extra_samples == context->extra_samples;
}

static ALWAYS_INLINE context_id intern_context(struct builder *builder, const struct context *context,
                                               uint8_t flags)
{
    const uint32_t input = builder_input_index(builder);
    const uint32_t mixed = (uint32_t)context->tid + ((uint32_t)context->cpu << 22) +
                           (context->event.index << 17) + (context->state << 13) + context->labels.index * 97;
    struct recent_context *recent =
        &builder->recent_contexts[mixed * 0x9e3779b1U >> (32 - RECENT_CONTEXT_BITS)];
    if (!recent->id_plus_one || !is_same_context(&recent->context, context, input, flags)) {
        recent->context = *context;
        recent->context.input = input;
        recent->context.flags = flags;
        recent->id_plus_one = tuple_table_intern(&builder->store->contexts, &recent->context, NULL) + 1;
    }
    return (context_id){recent->id_plus_one - 1};
}

static void widen_time_span(struct input *input, const struct new_sample *sample)
{
    const uint64_t time = sample->time;
    const uint64_t end =
        time +
        (time && sample->context.flags & CONTEXT_DURATION && !sample->context.decimals ? sample->weight : 0);
    if (time && (!input->first_time || time < input->first_time))
        input->first_time = time;
    input->last_time = MAX(input->last_time, MAX(time, end));
}

bool error_set_too_deep(GError **error)
{
    return error_set(error, "a stack is past the limit of 65,536 frames");
}

bool builder_checkpoint(struct builder *builder, GError **error)
{
    builder->samples_since_checkpoint = 0;
    return !builder->checkpoint || builder->checkpoint(builder->listener, builder) ||
           error_set(error, "loading was stopped");
}

/* Stores all of a sample but its stack. NULL on failure. */
static ALWAYS_INLINE struct sample *push_sample(struct builder *builder, const struct new_sample *sample,
                                                GError **error)
{
    struct input *input = builder_input(builder);
    const uint8_t flags = sample->context.flags | (input->side == SIDE_BASE ? CONTEXT_BASE : 0);
    struct event *event = summary_event(&builder->summary, sample->context.event);
    const enum side side = flags & CONTEXT_BASE ? SIDE_BASE : SIDE_NEW;
    if (!count_sample(event, side, sample, error) ||
        (event->is_in_sum &&
         !count_sample(summary_event(&builder->summary, event->sum_event), side, sample, error)))
        return NULL;
    widen_time_span(input, sample);
    struct sample *stored = column_push(&builder->store->samples);
    prefetch_for_writing((char *)stored + PREFETCH_LEAD);
    *stored = (struct sample){sample->time, sample->weight,
                              .context = intern_context(builder, &sample->context, flags)};
    return stored;
}

/* A short input is shown whole. In a long one, the first checkpoint also starts the reading of symbols. */
static inline bool is_checkpoint_due(const struct builder *builder)
{
    const double progress = builder->summary.progress;
    const uint32_t fewest = progress > 0 && progress < 0.05 ? FEWEST_IN_LONG_INPUT : FEWEST_PER_CHECKPOINT;
    return builder->samples_since_checkpoint >=
           CLAMP(builder->store->samples.count / 2, fewest, MOST_PER_CHECKPOINT);
}

bool builder_add_sample(struct builder *builder, const struct new_sample *sample, GError **error)
{
    if (G_UNLIKELY(sample->depth > MAX_STACK_FRAMES))
        return error_set_too_deep(error);
    struct sample *stored = push_sample(builder, sample, error);
    if (!stored)
        return false;
    struct sample_store *store = builder->store;
    const bool is_history = sample->context.flags & CONTEXT_HISTORY;
    const frame_id nowhere =
        sample->depth ? sample->frames[0] : profile_add_frame(&builder->profile, UNKNOWN_MODULE, 0);
    sequence_queue_add(builder->new_stacks, &store->stacks,
                       sample->depth ? &sample->frames->index : &nowhere.index,
                       MAX(sample->depth << is_history, 1), &stored->stack.index);
    builder->samples_since_checkpoint++;
    return !is_checkpoint_due(builder) || builder_checkpoint(builder, error);
}

stack_id builder_intern_stack(struct builder *builder, const frame_id *frames, uint32_t depth)
{
    sequence_queue_flush(builder->new_stacks);
    return (stack_id){sequence_table_intern(&builder->store->stacks, &frames->index, depth)};
}

bool builder_add_sample_of_stack(struct builder *builder, const struct new_sample *sample, stack_id stack,
                                 GError **error)
{
    struct sample *stored = push_sample(builder, sample, error);
    if (stored)
        stored->stack = stack;
    builder->samples_since_checkpoint++;
    return stored != NULL;
}

struct sample_store *builder_take_samples(struct builder *builder)
{
    struct sample_store *old = builder->store;
    sequence_queue_flush(builder->new_stacks);
    builder->store = sample_store_new();
    memset(builder->recent_contexts, 0, sizeof builder->recent_contexts);
    for (uint32_t i = 0; i < builder->summary.events->len; i++) {
        struct event *event = summary_event(&builder->summary, (event_id){i});
        memset(event->totals, 0, sizeof event->totals);
    }
    struct input *input = builder_input(builder);
    input->first_time = input->last_time = input->run_time = input->busy_time = 0;
    input->has_decayed = false;
    return old;
}
