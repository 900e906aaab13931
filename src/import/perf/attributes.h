/* The events of a recording: how each one's records are laid out, and which event a record belongs to. */
#pragma once

#include "base/containers/key_map.h"
#include "base/cursor.h"
#include "import/perf/format.h"
#include "profile/builder.h"

/* Where the fields of fixed size are in a sample, if it has them. */
struct sample_offsets {
    uint8_t ip;
    uint8_t thread;
    uint8_t time;
    uint8_t cpu;
    uint8_t period;
    uint8_t end;
    uint8_t trailer_size; /* of the other records */
};

/* What an event's samples say about where a thread's time goes. */
enum event_role {
    ROLE_NONE,
    ROLE_CLOCK,   /* it ran here */
    ROLE_SWITCH,  /* it is leaving the CPU here */
    ROLE_WAKE_UP, /* it wakes another */
};

struct attribute {
    uint32_t type;
    uint64_t config;
    uint64_t period;
    uint64_t sample_fields;
    struct sample_offsets offsets;
    uint64_t read_fields;
    uint64_t branch_options;
    uint64_t user_registers;
    uint64_t interrupt_registers;
    uint32_t id_count;
    uint32_t max_stack; /* 0 if it was left to the kernel's setting */
    bool is_inherited;
    bool starts_on_exec;
    bool has_trailers; /* other records end in some of a sample's fields */
    bool is_frequency; /* `period` is samples a second */
    bool records_switches;
    bool has_monotonic_times;
    bool is_off_cpu; /* once declared: the event of `perf record --off-cpu` */
    bool excludes_user;
    bool excludes_kernel;
    char *name;     /* NULL until the file gives one */
    event_id event; /* once declared, as are the rest */
    enum event_role role;
    bool is_raw_system_call;       /* one tracepoint stands for all system calls */
    struct tracepoint *tracepoint; /* its format, or NULL */
};

struct attribute_table {
    GPtrArray *attributes;
    struct key_map index_of_id;
    uint32_t declared;
    bool records_switches; /* one of them does */
    bool has_data_addresses;
};

void attribute_table_init(struct attribute_table *table);
void attribute_table_deinit(struct attribute_table *table);

static inline struct attribute *attribute_at(const struct attribute_table *table, uint32_t index)
{
    return g_ptr_array_index(table->attributes, index);
}

/* `layout` is a perf_event_attr of any age, and `ids` the 64-bit ids of its counters. */
void attribute_table_add(struct attribute_table *table, struct cursor layout, struct cursor ids);
void attribute_table_add_ids(struct attribute_table *table, uint32_t index, struct cursor ids);
void attribute_set_name(struct attribute *attribute, const char *name, size_t longest);

/* NULL for an id that no event has. */
struct attribute *attribute_with_id(const struct attribute_table *table, uint64_t id);
const struct attribute *attribute_among_several(const struct attribute_table *table, bool is_sample,
                                                const struct cursor *body);

/* The event of a sample, or the one that gives another record's trailer its layout; or NULL. */
static inline const struct attribute *attribute_of_record(const struct attribute_table *table, bool is_sample,
                                                          const struct cursor *body)
{
    return table->attributes->len == 1 ? attribute_at(table, 0)
                                       : attribute_among_several(table, is_sample, body);
}

/* Whether several events have no ids to tell their samples apart. */
bool attribute_table_is_ambiguous(const struct attribute_table *table);
/* With --delay, perf follows the program from its start by a dummy event, and enables the others later. */
bool attribute_table_is_delayed(const struct attribute_table *table);

/* Makes events of the attributes that are not yet. Put off until samples come, as names arrive late. */
void attribute_table_declare(struct attribute_table *table, struct builder *builder);

/* The nanoseconds of running time between a clock's samples, or 0 if that is not known. */
static inline uint64_t attribute_clock_period(const struct attribute *attribute, uint64_t sample_period)
{
    if (attribute->type == TYPE_SOFTWARE && sample_period)
        return MIN(sample_period, UINT32_MAX);
    return attribute->is_frequency && attribute->period ? 1000000000 / attribute->period : 0;
}

/* Of a set of fields that have 64 bits each. */
static inline size_t size_of_fields(uint64_t fields)
{
    size_t size = 0;
    for (; fields; fields &= fields - 1)
        size += sizeof(uint64_t);
    return size;
}

/* Whether bit fields in the bytes count from the most significant bit. */
static inline bool cursor_is_big_endian(const struct cursor *cursor)
{
    return cursor->swap == (G_BYTE_ORDER == G_LITTLE_ENDIAN);
}
