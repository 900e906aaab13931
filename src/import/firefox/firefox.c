#include "import/firefox/firefox.h"

#include "import/firefox/firefox_stacks.h"

#include <math.h>

/* Before this version each thread had libraries of its own. */
enum { OLDEST_VERSION = 41, NANOSECONDS_PER_MILLISECOND = 1000000 };

struct weight_type {
    const char *name;
    const char *event;
    const char *unit;
};

enum { WEIGHS_SAMPLES, WEIGHS_TIME, WEIGHS_BYTES, WEIGHS_CPU_TIME, WEIGHT_TYPES };

static const struct weight_type weight_types[WEIGHT_TYPES] = {
    {"samples", "samples", "count"},
    {"tracing-ms", "time", "nanoseconds"},
    {"bytes", "bytes", "bytes"},
    {"threadCPUDelta", "cpu-time", "nanoseconds"},
};

struct firefox_reader {
    struct builder *builder;
    struct firefox_stacks stacks;
    uint32_t events_plus_one[WEIGHT_TYPES];
    uint32_t cpu_unit; /* nanoseconds in one of threadCPUDelta; 0 if that is no time */
    uint64_t interval; /* between two samples, in nanoseconds */
    bool has_rounded;
};

/* The columns of one thread's samples. */
struct thread_samples {
    struct context context;
    unsigned type;
    const struct json_node *stacks, *weights, *cpu_deltas, *times, *time_deltas;
};

static event_id event_of(struct firefox_reader *reader, unsigned type)
{
    if (!reader->events_plus_one[type]) {
        const event_id event =
            builder_declare_event(reader->builder, weight_types[type].event, weight_types[type].unit);
        summary_event(&reader->builder->summary, event)->is_presummed = type == WEIGHS_SAMPLES;
        if (type == WEIGHS_SAMPLES)
            summary_event(&reader->builder->summary, event)->sample_interval = reader->interval;
        reader->events_plus_one[type] = event.index + 1;
    }
    return (event_id){reader->events_plus_one[type] - 1};
}

/* An id is a number, or a string such as "812.1" for the second thread or program that had it. */
static int32_t id_of(const struct json_node *thread, const char *key)
{
    const struct json_node *id = json_node_member(thread, key);
    const char *text = json_node_string(id);
    const uint64_t number =
        text && g_ascii_isdigit(text[0]) ? g_ascii_strtoull(text, NULL, 10) : json_node_index(id, NO_ELEMENT);
    return number <= INT32_MAX ? (int32_t)number : UNKNOWN_NUMBER;
}

static struct thread_samples find_samples(struct firefox_reader *reader, const struct json_node *thread)
{
    const struct json_node *table = json_node_member(thread, "samples");
    const char *type = json_node_string(json_node_member(table, "weightType")) ?: "samples";
    struct thread_samples samples = {
        .context = ANONYMOUS_CONTEXT,
        .stacks = json_node_member(table, "stack"),
        .weights = json_node_member(table, "weight"),
        .cpu_deltas = json_node_member(table, "threadCPUDelta"),
        .times = json_node_member(table, "time"),
        .time_deltas = json_node_member(table, "timeDeltas"),
    };
    while (samples.type < WEIGHT_TYPES && !g_str_equal(type, weight_types[samples.type].name))
        samples.type++;
    samples.context.comm = string_pool_add(&reader->builder->profile.strings,
                                           json_node_string(json_node_member(thread, "name")));
    samples.context.pid = id_of(thread, "pid");
    samples.context.tid = id_of(thread, "tid");
    return samples;
}

static uint64_t to_whole(long double value)
{
    return value >= 0 ? (uint64_t)fminl(roundl(value), 0x1p63L) : 0;
}

/* Without a column of weights each row weighs 1. samply gives a long wait one row that weighs many samples.
 */
static bool read_weight(struct firefox_reader *reader, const struct thread_samples *samples, uint32_t row,
                        struct new_sample *sample)
{
    const struct json_node *json = json_node_at(samples->weights, row);
    struct decimal weight = {.units = 1};
    if (json_node_is(samples->weights, KIND_ARRAY) && !json_node_decimal(json, &weight))
        return false;
    if (samples->type == WEIGHS_TIME) {
        sample->weight = to_whole((json ? json_node_real(json) : 1) * NANOSECONDS_PER_MILLISECOND);
        return true;
    }
    sample->weight = weight.units;
    sample->context.decimals = (uint8_t)weight.decimals;
    reader->has_rounded |= weight.was_rounded;
    if (samples->type == WEIGHS_SAMPLES && !weight.decimals)
        builder_set_sample_count(reader->builder, &sample->context, weight.units);
    return true;
}

static bool add_row(struct firefox_reader *reader, const struct thread_samples *samples, uint32_t row,
                    uint64_t time, GError **error)
{
    struct firefox_stacks *stacks = &reader->stacks;
    const struct json_node *cell = json_node_at(samples->stacks, row);
    const uint32_t index = json_node_index(cell, stacks->of_row->len);
    if (index == NO_ELEMENT && !json_node_is(cell, KIND_NULL))
        return error_set(error, DAMAGED_FIREFOX "sample %u of a thread refers to a stack that is missing",
                         row + 1);
    const prefix_id stack =
        index == NO_ELEMENT ? EMPTY_PREFIX : g_array_index(stacks->of_row, prefix_id, index);

    struct new_sample sample = {samples->context, .time = time};
    sample.context.event = event_of(reader, samples->type);
    const long double cpu_delta = json_node_real(json_node_at(samples->cpu_deltas, row));
    /* A thread that has used no processor time since its last sample is waiting. */
    sample.context.state = cpu_delta == 0 && row > 0 ? STATE_WAITING_UNKNOWN : STATE_NONE;
    if (!read_weight(reader, samples, row, &sample))
        return error_set(error, "a sample's weight is missing or negative; if this is a difference of two "
                                "profiles, give those to `callgrove diff OLD NEW`");
    if (sample.weight && !stack_tree_add_sample(&stacks->tree, stack, sample, error))
        return false;

    sample = (struct new_sample){samples->context, time, .weight = to_whole(cpu_delta * reader->cpu_unit)};
    if (!sample.weight)
        return true;
    sample.context.event = event_of(reader, WEIGHS_CPU_TIME);
    return stack_tree_add_sample(&stacks->tree, stack, sample, error);
}

static bool add_thread(struct firefox_reader *reader, const struct json_node *thread, GError **error)
{
    const struct thread_samples samples = find_samples(reader, thread);
    if (!json_node_is(samples.stacks, KIND_ARRAY) || samples.type == WEIGHT_TYPES)
        return error_set(error, DAMAGED_FIREFOX "a thread has no table of samples, or an unknown weightType");
    if (json_node_length(samples.stacks) && !firefox_stacks_read(&reader->stacks, thread, error))
        return false;
    long double milliseconds = 0;
    for (uint32_t row = 0; row < json_node_length(samples.stacks); row++) {
        milliseconds = samples.time_deltas
                           ? milliseconds + json_node_real(json_node_at(samples.time_deltas, row))
                           : json_node_real(json_node_at(samples.times, row));
        /* The time 0 means none, so real ones start at 1. */
        const uint64_t time =
            isnan(milliseconds) ? 0 : to_whole(milliseconds * NANOSECONDS_PER_MILLISECOND) + 1;
        if (!add_row(reader, &samples, row, time, error))
            return false;
    }
    return true;
}

static bool check_version(const struct json_node *meta, GError **error)
{
    const uint32_t version =
        json_node_index(json_node_member(meta, "preprocessedProfileVersion"), NO_ELEMENT);
    if (version == NO_ELEMENT)
        return error_set(error, "is a Gecko profile, as Firefox first writes it; only the Firefox Profiler's "
                                "processed form is supported");
    return version >= OLDEST_VERSION ||
           error_set(error,
                     "is in version %u of the Firefox Profiler's format; the oldest that is supported is %d",
                     version, OLDEST_VERSION);
}

static uint32_t find_cpu_unit(const struct json_node *meta)
{
    const char *unit =
        json_node_string(json_node_member(json_node_member(meta, "sampleUnits"), "threadCPUDelta"));
    return g_strcmp0(unit, "ns") == 0 ? 1 : g_strcmp0(unit, "µs") == 0 ? 1000 : 0;
}

bool firefox_import(struct builder *builder, const struct json_node *root, GError **error)
{
    const struct json_node *meta = json_node_member(root, "meta");
    if (!check_version(meta, error))
        return false;
    builder_add_fact(builder, "product", json_node_string(json_node_member(meta, "product")) ?: "");
    builder_add_fact(builder, "system", json_node_string(json_node_member(meta, "oscpu")) ?: "");
    struct firefox_reader reader = {builder, .cpu_unit = find_cpu_unit(meta),
                                    .interval = to_whole(json_node_real(json_node_member(meta, "interval")) *
                                                         NANOSECONDS_PER_MILLISECOND)};
    firefox_stacks_init(&reader.stacks, builder, root);
    bool imported = true;
    FOR_EACH_ELEMENT (thread, json_node_member(root, "threads"))
        imported = imported && add_thread(&reader, thread, error);
    if (reader.has_rounded)
        builder_set_fault(builder, "rounded-weights", "weights with more than 9 decimals were rounded to 9.");
    firefox_stacks_deinit(&reader.stacks);
    return imported;
}
