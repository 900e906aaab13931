#include "import/speedscope/speedscope.h"

#include "import/json/script_functions.h"
#include "import/json/stack_tree.h"

#include <math.h>
#include <string.h>

/* Of the moments of events whose unit is no time. */
enum { MOST_MOMENT_DECIMALS = 6 };

struct unit {
    const char *name;
    const char *event;
    const char *event_unit;
    uint32_t nanoseconds; /* 0 if it is no time */
};

static const struct unit units[] = {
    {"none", "samples", "count", 0},
    {"bytes", "bytes", "bytes", 0},
    {"nanoseconds", "time", "nanoseconds", 1},
    {"microseconds", "time", "nanoseconds", 1000},
    {"milliseconds", "time", "nanoseconds", 1000000},
    {"seconds", "time", "nanoseconds", 1000000000},
};

struct speedscope_reader {
    struct builder *builder;
    frame_id *frames;
    uint32_t frame_count;
    struct stack_tree tree;
    GHashTable *events; /* pooled name to event index + 1 */
    bool is_our_export; /* whose profile is named for its event, and is in no order of time */
    bool has_rounded;

    /* Of the profile at hand. */
    const struct json_node *profile;
    const struct unit *unit;
    struct context context;
};

static uint32_t number_or_zero(const struct json_node *frame, const char *key)
{
    const uint32_t number = json_node_index(json_node_member(frame, key), INT32_MAX);
    return number == NO_ELEMENT ? 0 : number;
}

/* py-spy and rbspy write a frame for each line that ran, with no column. A frame that has one is a
 * definition. */
static struct script_function function_of(const struct json_node *frame)
{
    const bool is_definition = json_node_is(json_node_member(frame, "col"), KIND_INTEGER);
    /* Our export may have a remark in place of an inferred frame's file. */
    const char *file = json_node_string(json_node_member(frame, "file"));
    const bool is_remark = json_node_member(frame, "inferred") && file && file[0] == '(';
    return (struct script_function){
        json_node_string(json_node_member(frame, "name")), is_remark ? NULL : file,
        is_definition ? number_or_zero(frame, "line") : 0, number_or_zero(frame, "col")};
}

static void add_frames(struct speedscope_reader *reader, const struct json_node *frames)
{
    struct script_functions functions;
    script_functions_init(&functions, &reader->builder->profile);
    FOR_EACH_ELEMENT (frame, frames) {
        const struct script_function function = function_of(frame);
        script_functions_declare(&functions, &function);
    }
    FOR_EACH_ELEMENT (frame, frames) {
        const struct script_function function = function_of(frame);
        reader->frames[reader->frame_count++] =
            script_functions_frame(&functions, &function, number_or_zero(frame, "line"));
    }
    script_functions_deinit(&functions);
}

static int32_t number_after(const char *name, const char *word)
{
    const char *found = strstr(name, word);
    const uint64_t number = found ? g_ascii_strtoull(found + strlen(word), NULL, 10) : 0;
    return number && number <= INT32_MAX ? (int32_t)number : UNKNOWN_NUMBER;
}

/* py-spy writes `Process 7 Thread 8 "name"`, and rbspy `rbspy profile - pid 7`. */
static struct context thread_named(struct string_pool *strings, const char *name)
{
    struct context context = ANONYMOUS_CONTEXT;
    context.tid = number_after(name, "Thread ");
    context.pid = MAX(number_after(name, "Process "), number_after(name, " pid "));
    const char *open = strchr(name, '"');
    const char *close = strrchr(name, '"');
    context.comm = context.tid != UNKNOWN_NUMBER && open && close > open + 1
                       ? string_pool_add_text(strings, open + 1, (size_t)(close - open - 1))
                       : string_pool_add(strings, name[0] ? name : NULL);
    return context;
}

static event_id event_named(struct speedscope_reader *reader, const char *name)
{
    struct builder *builder = reader->builder;
    const char *key = string_pool_printf(&builder->profile.strings, "%s\n%s", name, reader->unit->event_unit);
    uint32_t number = GPOINTER_TO_UINT(g_hash_table_lookup(reader->events, key));
    if (!number) {
        const event_id event = builder_declare_event(builder, name, reader->unit->event_unit);
        summary_event(&builder->summary, event)->is_presummed = g_str_equal(name, "samples");
        number = event.index + 1;
        g_hash_table_insert(reader->events, (void *)key, GUINT_TO_POINTER(number));
    }
    return (event_id){number - 1};
}

static bool round_to_whole(long double value, uint64_t *whole)
{
    if (!(value >= 0 && value < 0x1p63L))
        return false;
    *whole = (uint64_t)roundl(value);
    return true;
}

static bool read_weight(struct speedscope_reader *reader, const struct json_node *json,
                        struct new_sample *sample)
{
    if (reader->unit->nanoseconds)
        return round_to_whole(json_node_real(json) * reader->unit->nanoseconds, &sample->weight);
    struct decimal weight;
    if (!json_node_decimal(json, &weight))
        return false;
    sample->weight = weight.units;
    sample->context.decimals = (uint8_t)weight.decimals;
    reader->has_rounded |= weight.was_rounded;
    return true;
}

static bool read_stack(struct speedscope_reader *reader, const struct json_node *stack,
                       struct new_sample *sample, GError **error)
{
    sample->depth = json_node_length(stack);
    if (sample->depth > MAX_STACK_FRAMES)
        return error_set_too_deep(error);
    if (!json_node_is(stack, KIND_ARRAY))
        return error_set(error, "it is no list of frames");
    for (uint32_t i = 0; i < sample->depth; i++) {
        const uint32_t index = json_node_index(json_node_at(stack, i), reader->frame_count);
        if (index == NO_ELEMENT)
            return error_set(error, "it refers to a frame that is missing");
        reader->tree.frames[sample->depth - 1 - i] = reader->frames[index];
    }
    sample->frames = reader->tree.frames;
    return true;
}

/* Where weights are times, samples follow one another from startValue on. */
static bool add_sampled(struct speedscope_reader *reader, GError **error)
{
    const struct json_node *stacks = json_node_member(reader->profile, "samples");
    const struct json_node *weights = json_node_member(reader->profile, "weights");
    const struct json_node *counts = json_node_member(reader->profile, "sampleCounts");
    if (json_node_length(stacks) != json_node_length(weights))
        return error_set(error, "it has %u weights for %u samples", json_node_length(weights),
                         json_node_length(stacks));
    struct new_sample sample = {.context = reader->context};
    const bool is_timed = reader->unit->nanoseconds && !reader->is_our_export;
    if (is_timed) {
        round_to_whole(json_node_real(json_node_member(reader->profile, "startValue")) *
                           reader->unit->nanoseconds,
                       &sample.time);
        /* The time 0 would mean none. */
        sample.time = MAX(sample.time, 1);
        sample.context.flags |= CONTEXT_DURATION;
    }
    uint32_t index = 0;
    FOR_EACH_ELEMENT (stack, stacks) {
        const uint32_t count = json_node_index(json_node_at(counts, index), NO_ELEMENT);
        builder_set_sample_count(reader->builder, &sample.context, count == NO_ELEMENT ? 1 : count);
        const bool has_weight = read_weight(reader, json_node_at(weights, index++), &sample) ||
                                error_set(error, "its weight is negative, too large or no number");
        if (!has_weight || !read_stack(reader, stack, &sample, error) ||
            !builder_add_sample(reader->builder, &sample, error)) {
            g_prefix_error(error, "sample %u: ", index);
            return false;
        }
        sample.time += is_timed ? sample.weight : 0;
    }
    return true;
}

/* The frames that are open at one moment of an evented profile. */
struct open_frames {
    prefix_id stack;
    GArray *indexes;
    long double start; /* the moment of the first event */
    long double scale; /* from the profile's unit to that of weights */
    uint64_t origin;   /* the same as a time */
    uint64_t now;      /* since then */
};

/* The time since the last event belongs to the stack that was open. */
static bool pass_time(struct speedscope_reader *reader, struct open_frames *open,
                      const struct json_node *moment, GError **error)
{
    uint64_t now;
    if (!round_to_whole((json_node_real(moment) - open->start) * open->scale, &now) || now < open->now)
        return error_set(error, "its time is missing, too large, or before that of the event before it");
    struct new_sample sample = {reader->context, .weight = now - open->now};
    if (reader->unit->nanoseconds) {
        sample.time = MAX(open->origin, 1) + open->now;
        sample.context.flags |= CONTEXT_DURATION;
    }
    open->now = now;
    return !sample.weight || !open->indexes->len ||
           stack_tree_add_sample(&reader->tree, open->stack, sample, error);
}

static bool apply_event(struct speedscope_reader *reader, struct open_frames *open,
                        const struct json_node *event, GError **error)
{
    const char *type = json_node_string(json_node_member(event, "type"));
    const uint32_t index = json_node_index(json_node_member(event, "frame"), reader->frame_count);
    GArray *indexes = open->indexes;
    if (index == NO_ELEMENT)
        return error_set(error, "it refers to a frame that is missing");
    if (g_strcmp0(type, "O") == 0) {
        g_array_append_val(indexes, index);
        open->stack = stack_tree_extend(&reader->tree, open->stack, reader->frames[index]);
        return indexes->len <= MAX_STACK_FRAMES || error_set_too_deep(error);
    }
    if (g_strcmp0(type, "C") != 0 || !indexes->len ||
        g_array_index(indexes, uint32_t, indexes->len - 1) != index)
        return error_set(error, "it neither opens a frame nor closes the innermost one");
    g_array_set_size(indexes, indexes->len - 1);
    open->stack = stack_tree_caller(&reader->tree, open->stack);
    return true;
}

static uint8_t count_moment_decimals(struct speedscope_reader *reader, const struct json_node *events)
{
    uint8_t decimals = 0;
    FOR_EACH_ELEMENT (event, events) {
        struct decimal moment;
        if (json_node_decimal(json_node_member(event, "at"), &moment))
            decimals = MAX(decimals, (uint8_t)moment.decimals);
    }
    reader->has_rounded |= decimals > MOST_MOMENT_DECIMALS;
    return MIN(decimals, MOST_MOMENT_DECIMALS);
}

static bool add_evented(struct speedscope_reader *reader, GError **error)
{
    const struct json_node *events = json_node_member(reader->profile, "events");
    if (!json_node_length(events))
        return true;
    reader->context.decimals = reader->unit->nanoseconds ? 0 : count_moment_decimals(reader, events);
    g_autoptr(GArray) indexes = g_array_new(FALSE, FALSE, sizeof(uint32_t));
    struct open_frames open = {EMPTY_PREFIX, indexes, json_node_real(json_node_member(events + 1, "at")),
                               .scale = reader->unit->nanoseconds ?: power_of_ten(reader->context.decimals)};
    round_to_whole(open.start * open.scale, &open.origin);
    uint32_t number = 0;
    FOR_EACH_ELEMENT (event, events) {
        number++;
        if (!pass_time(reader, &open, json_node_member(event, "at"), error) ||
            !apply_event(reader, &open, event, error)) {
            g_prefix_error(error, "event %u: ", number);
            return false;
        }
    }
    /* Frames that are never closed last to the end. */
    const struct json_node *end = json_node_member(reader->profile, "endValue");
    return !indexes->len || !((json_node_real(end) - open.start) * open.scale > open.now) ||
           pass_time(reader, &open, end, error);
}

static bool add_profile(struct speedscope_reader *reader, const struct json_node *profile, GError **error)
{
    const char *unit = json_node_string(json_node_member(profile, "unit"));
    const char *type = json_node_string(json_node_member(profile, "type"));
    const char *name = json_node_string(json_node_member(profile, "name")) ?: "";
    reader->profile = profile;
    for (reader->unit = units; g_strcmp0(unit, reader->unit->name) != 0;)
        if (++reader->unit == units + G_N_ELEMENTS(units))
            return error_set(error, "its unit is none of speedscope's");
    reader->context =
        reader->is_our_export ? ANONYMOUS_CONTEXT : thread_named(&reader->builder->profile.strings, name);
    reader->context.event =
        event_named(reader, reader->is_our_export && name[0] ? name : reader->unit->event);
    if (g_strcmp0(type, "sampled") == 0)
        return add_sampled(reader, error);
    return g_strcmp0(type, "evented") == 0 ? add_evented(reader, error)
                                           : error_set(error, "its type is neither sampled nor evented");
}

static bool add_profiles(struct speedscope_reader *reader, const struct json_node *root, GError **error)
{
    const uint32_t active = json_node_index(json_node_member(root, "activeProfileIndex"), NO_ELEMENT);
    uint32_t index = 0;
    FOR_EACH_ELEMENT (profile, json_node_member(root, "profiles")) {
        if (!add_profile(reader, profile, error)) {
            g_prefix_error(error, "speedscope profile %u: ", index + 1);
            return false;
        }
        if (index++ == active)
            builder_set_default_event(reader->builder, reader->context.event);
    }
    if (reader->has_rounded)
        builder_set_fault(reader->builder, "rounded-weights",
                          "weights with many decimals were rounded: those of samples to 9, and the moments "
                          "of events to 6.");
    return index || error_set(error, "is a speedscope file without profiles");
}

bool speedscope_import(struct builder *builder, const struct json_node *root, GError **error)
{
    const struct json_node *shared_frames = json_node_member(json_node_member(root, "shared"), "frames");
    const char *exporter = json_node_string(json_node_member(root, "exporter")) ?: "";
    g_autofree frame_id *frames = g_new(frame_id, json_node_length(shared_frames) + 1);
    g_autoptr(GHashTable) events = g_hash_table_new(NULL, NULL);
    struct speedscope_reader reader = {builder, frames, .events = events,
                                       .is_our_export = g_str_has_prefix(exporter, "callgrove ")};
    builder_add_fact(builder, "exporter", exporter);
    add_frames(&reader, shared_frames);
    stack_tree_init(&reader.tree, builder);
    const bool imported = add_profiles(&reader, root, error);
    stack_tree_deinit(&reader.tree);
    return imported;
}
