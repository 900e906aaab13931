/* Finds the fields of a sample record, in place. */
#pragma once

#include "import/perf/attributes.h"
#include "import/perf/format.h"

enum { BRANCH_ENTRY_SIZE = 24 };

struct raw_sample {
    uint64_t ip;
    int32_t pid; /* these three may be UNKNOWN_NUMBER */
    int32_t tid;
    int32_t cpu;
    uint64_t time;
    uint64_t period;
    uint64_t data_address;
    uint64_t cgroup;        /* set only if the event has it */
    struct cursor counters; /* for raw_sample_next_counter */
    struct cursor chain;    /* 64-bit addresses and markers */
    struct cursor payload;  /* a tracepoint's fields, or what a BPF program wrote */
    struct cursor branches; /* newest first */
    uint64_t register_abi;  /* 0: none; 1: 32-bit; 2: 64-bit */
    const uint8_t *registers;
    struct cursor stack;
    bool stack_is_full;
};

struct raw_branch {
    uint64_t from;
    uint64_t to;
    struct branch_mark mark;
};

/* False if a field is longer than the record. */
bool raw_sample_parse(const struct attribute *attribute, const struct cursor *whole,
                      struct raw_sample *sample);

/* From perf 6.16 on, a BPF program writes the samples of --off-cpu, and the thread, period and call chain
 * that count are in the payload. This puts them in their places. False if it is too short. */
bool raw_sample_unpack_off_cpu(struct raw_sample *sample);

bool raw_sample_next_counter(const struct attribute *attribute, struct cursor *counters, uint64_t *id,
                             uint64_t *value);
/* Skips empty entries. */
bool raw_sample_next_branch(struct cursor *branches, struct raw_branch *branch);

/* The fields at the end of a record that is no sample. Those that it lacks are UNKNOWN_NUMBER, or 0 for time.
 */
struct trailer {
    uint64_t time;
    int32_t pid;
    int32_t tid;
    int32_t cpu;
};

struct trailer trailer_read(const struct attribute *attribute, const struct cursor *body);

static inline int32_t sample_cpu(const struct attribute *attribute, const struct cursor *body)
{
    return attribute->sample_fields & SAMPLE_CPU && cursor_left(body) >= attribute->offsets.period
               ? (int32_t)load_u32(body->at + attribute->offsets.cpu, body->swap)
               : UNKNOWN_NUMBER;
}

/* 0 if the event has none. The sample must have all its fields of fixed size. */
static inline uint64_t sample_data_address(const struct attribute *attribute, const uint8_t *body, bool swap)
{
    const uint64_t fields = attribute->sample_fields;
    return fields & SAMPLE_ADDR
               ? load_u64(body + attribute->offsets.time + size_of_fields(fields & SAMPLE_TIME), swap)
               : 0;
}

/* 0 for a sample that has no time. */
static inline uint64_t sample_time(const struct attribute *attribute, const struct cursor *body)
{
    return attribute->sample_fields & SAMPLE_TIME && cursor_left(body) >= attribute->offsets.cpu
               ? load_u64(body->at + attribute->offsets.time, body->swap)
               : 0;
}
