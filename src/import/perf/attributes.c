#include "import/perf/attributes.h"

#include <inttypes.h>

enum attribute_flag {
    FLAG_INHERIT = 1,
    FLAG_EXCLUDE_USER = 4,
    FLAG_EXCLUDE_KERNEL = 5,
    FLAG_FREQUENCY = 10,
    FLAG_ENABLE_ON_EXEC = 12,
    FLAG_SAMPLE_ID_ALL = 18,
    FLAG_USE_CLOCK = 25,
    FLAG_CONTEXT_SWITCH = 26,
};

enum { MONOTONIC_CLOCK = 1 };

static void free_attribute(void *attribute)
{
    g_free(((struct attribute *)attribute)->name);
    g_free(attribute);
}

void attribute_table_init(struct attribute_table *table)
{
    *table = (struct attribute_table){.attributes = g_ptr_array_new_with_free_func(free_attribute)};
}

void attribute_table_deinit(struct attribute_table *table)
{
    g_ptr_array_unref(table->attributes);
    key_map_deinit(&table->index_of_id);
}

static bool has_flag(uint64_t flags, unsigned bit, const struct cursor *layout)
{
    return flags >> (cursor_is_big_endian(layout) ? 63 - bit : bit) & 1;
}

static struct sample_offsets offsets_of(uint64_t fields)
{
    struct sample_offsets at = {.ip = size_of_fields(fields & SAMPLE_IDENTIFIER)};
    at.thread = at.ip + size_of_fields(fields & SAMPLE_IP);
    at.time = at.thread + size_of_fields(fields & SAMPLE_TID);
    at.cpu = at.time + size_of_fields(fields & (SAMPLE_TIME | SAMPLE_ADDR | SAMPLE_ID | SAMPLE_STREAM_ID));
    at.period = at.cpu + size_of_fields(fields & SAMPLE_CPU);
    at.end = at.period + size_of_fields(fields & SAMPLE_PERIOD);
    at.trailer_size = size_of_fields(
        fields & (SAMPLE_TID | SAMPLE_TIME | SAMPLE_ID | SAMPLE_STREAM_ID | SAMPLE_CPU | SAMPLE_IDENTIFIER));
    return at;
}

/* Fields that an older layout lacks read as zero. */
static struct attribute parse_layout(struct cursor *layout)
{
    struct attribute attribute = {.type = cursor_u32(layout)};
    cursor_u32(layout); /* size */
    attribute.config = cursor_u64(layout);
    attribute.period = cursor_u64(layout);
    attribute.sample_fields = cursor_u64(layout);
    attribute.offsets = offsets_of(attribute.sample_fields);
    attribute.read_fields = cursor_u64(layout);
    const uint64_t flags = cursor_u64(layout);
    attribute.is_inherited = has_flag(flags, FLAG_INHERIT, layout);
    attribute.starts_on_exec = has_flag(flags, FLAG_ENABLE_ON_EXEC, layout);
    attribute.excludes_user = has_flag(flags, FLAG_EXCLUDE_USER, layout);
    attribute.excludes_kernel = has_flag(flags, FLAG_EXCLUDE_KERNEL, layout);
    attribute.has_trailers = has_flag(flags, FLAG_SAMPLE_ID_ALL, layout);
    attribute.is_frequency = has_flag(flags, FLAG_FREQUENCY, layout);
    attribute.records_switches = has_flag(flags, FLAG_CONTEXT_SWITCH, layout);
    cursor_take(layout, 24); /* wakeup, breakpoint type, config1, config2 */
    attribute.branch_options = cursor_u64(layout);
    attribute.user_registers = cursor_u64(layout);
    cursor_u32(layout); /* dump size */
    attribute.has_monotonic_times =
        cursor_u32(layout) == MONOTONIC_CLOCK && has_flag(flags, FLAG_USE_CLOCK, layout);
    attribute.interrupt_registers = cursor_u64(layout);
    cursor_u32(layout); /* AUX watermark */
    attribute.max_stack = cursor_u16(layout);
    return attribute;
}

void attribute_table_add_ids(struct attribute_table *table, uint32_t index, struct cursor ids)
{
    while (cursor_left(&ids) >= sizeof(uint64_t))
        key_map_set(&table->index_of_id, cursor_u64(&ids), index);
}

void attribute_table_add(struct attribute_table *table, struct cursor layout, struct cursor ids)
{
    struct attribute attribute = parse_layout(&layout);
    attribute.id_count = (uint32_t)(cursor_left(&ids) / sizeof(uint64_t));
    table->records_switches |= attribute.records_switches;
    table->has_data_addresses |= (attribute.sample_fields & SAMPLE_ADDR) != 0;
    attribute_table_add_ids(table, table->attributes->len, ids);
    g_ptr_array_add(table->attributes, g_memdup2(&attribute, sizeof attribute));
}

void attribute_set_name(struct attribute *attribute, const char *name, size_t longest)
{
    if (!longest || !name[0])
        return;
    g_free(attribute->name);
    attribute->name = g_strndup(name, strnlen(name, longest));
}

struct attribute *attribute_with_id(const struct attribute_table *table, uint64_t id)
{
    const uint32_t index = key_map_get(&table->index_of_id, id);
    return index == KEY_MAP_ABSENT ? NULL : attribute_at(table, index);
}

bool attribute_table_is_ambiguous(const struct attribute_table *table)
{
    return table->attributes->len > 1 &&
           (!table->index_of_id.count ||
            !(attribute_at(table, 0)->sample_fields & (SAMPLE_ID | SAMPLE_IDENTIFIER)));
}

/* Events may differ in layout only if they all put the id in the same place. */
static uint64_t id_of_record(uint64_t fields, bool is_sample, struct cursor body)
{
    if (fields & SAMPLE_IDENTIFIER && cursor_left(&body) >= sizeof(uint64_t))
        return load_u64(is_sample ? body.at : body.end - sizeof(uint64_t), body.swap);
    const uint64_t before = fields & (SAMPLE_IP | SAMPLE_TID | SAMPLE_TIME | SAMPLE_ADDR);
    const uint64_t after = fields & (SAMPLE_STREAM_ID | SAMPLE_CPU);
    const size_t distance = size_of_fields(is_sample ? before : after);
    cursor_take(&body, is_sample ? distance : cursor_left(&body) - distance - 8);
    return cursor_u64(&body);
}

const struct attribute *attribute_among_several(const struct attribute_table *table, bool is_sample,
                                                const struct cursor *body)
{
    if (table->attributes->len == 0)
        return NULL;
    const struct attribute *first = attribute_at(table, 0);
    if (!is_sample && !first->has_trailers)
        return first;
    const uint64_t id = id_of_record(first->sample_fields, is_sample, *body);
    const struct attribute *attribute = attribute_with_id(table, id);
    /* Records that perf made up itself have the id 0. */
    return attribute ? attribute : id == 0 || !is_sample ? first : NULL;
}

static char *generic_name(const struct attribute *attribute)
{
    static const char *const hardware[] = {
        "cycles",        "instructions", "cache-references",        "cache-misses",           "branches",
        "branch-misses", "bus-cycles",   "stalled-cycles-frontend", "stalled-cycles-backend", "ref-cycles"};
    static const char *const software[] = {
        "cpu-clock",    "task-clock",   "page-faults",      "context-switches", "cpu-migrations",
        "minor-faults", "major-faults", "alignment-faults", "emulation-faults", "dummy"};
    const char *modifier = attribute->excludes_kernel == attribute->excludes_user ? ""
                           : attribute->excludes_kernel                           ? ":u"
                                                                                  : ":k";
    /* On a hybrid CPU the upper half says which kind of core counts. */
    if (attribute->type == TYPE_HARDWARE && (uint32_t)attribute->config < G_N_ELEMENTS(hardware))
        return g_strconcat(hardware[(uint32_t)attribute->config], modifier, NULL);
    if (attribute->type == TYPE_SOFTWARE && attribute->config < G_N_ELEMENTS(software))
        return g_strconcat(software[attribute->config], modifier, NULL);
    if (attribute->type == TYPE_TRACEPOINT)
        return g_strdup_printf("tracepoint %" PRIu64, attribute->config);
    if (attribute->type == TYPE_RAW)
        return g_strdup_printf("r%" PRIx64 "%s", attribute->config, modifier);
    return g_strdup_printf("type %u config 0x%" PRIx64 "%s", attribute->type, attribute->config, modifier);
}

void attribute_table_declare(struct attribute_table *table, struct builder *builder)
{
    for (; table->declared < table->attributes->len; table->declared++) {
        struct attribute *attribute = attribute_at(table, table->declared);
        if (!attribute->name)
            attribute->name = generic_name(attribute);
        attribute->is_off_cpu =
            attribute->type == TYPE_SOFTWARE && g_str_has_prefix(attribute->name, "offcpu-time");
        const bool is_clock = attribute->is_off_cpu ||
                              (attribute->type == TYPE_SOFTWARE && attribute->config <= SOFTWARE_TASK_CLOCK);
        attribute->event =
            builder_declare_event(builder, attribute->name, is_clock ? "nanoseconds" : "count");
        if (attribute->type != TYPE_SOFTWARE && attribute->type != TYPE_TRACEPOINT)
            summary_event(&builder->summary, attribute->event)->sample_interval =
                attribute_clock_period(attribute, 0);
        summary_event(&builder->summary, attribute->event)->has_branches |=
            (attribute->sample_fields & SAMPLE_BRANCH_STACK) != 0;
    }
}

bool attribute_table_is_delayed(const struct attribute_table *table)
{
    bool has_early_dummy = false;
    for (uint32_t i = 0; i < table->attributes->len; i++) {
        const struct attribute *attribute = attribute_at(table, i);
        const bool is_dummy = attribute->type == TYPE_SOFTWARE && attribute->config == SOFTWARE_DUMMY;
        if (attribute->starts_on_exec && !is_dummy)
            return false;
        has_early_dummy |= attribute->starts_on_exec;
    }
    return has_early_dummy;
}
