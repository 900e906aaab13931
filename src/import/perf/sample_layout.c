#include "import/perf/sample_layout.h"

static struct cursor slice_array(struct cursor *body, uint64_t count, size_t element_size)
{
    const uint8_t *start = cursor_take_array(body, count, element_size);
    return cursor_over(start, start ? count * element_size : 0, body->swap);
}

static struct cursor slice_counters(uint64_t fields, struct cursor *body)
{
    const size_t times = size_of_fields(fields & (READ_TIME_ENABLED | READ_TIME_RUNNING));
    const size_t counter = sizeof(uint64_t) + size_of_fields(fields & (READ_ID | READ_LOST));
    if (!(fields & READ_GROUP))
        return cursor_slice(body, counter + times);
    const uint64_t count = cursor_u64(body);
    cursor_take(body, times);
    return slice_array(body, count, counter);
}

bool raw_sample_next_counter(const struct attribute *attribute, struct cursor *counters, uint64_t *id,
                             uint64_t *value)
{
    const uint64_t fields = attribute->read_fields;
    if (!cursor_left(counters) || !(fields & READ_ID))
        return false;
    *value = cursor_u64(counters);
    if (!(fields & READ_GROUP))
        cursor_take(counters, size_of_fields(fields & (READ_TIME_ENABLED | READ_TIME_RUNNING)));
    *id = cursor_u64(counters);
    cursor_take(counters, size_of_fields(fields & READ_LOST));
    return true;
}

static struct cursor slice_branches(uint64_t options, struct cursor *body)
{
    const uint64_t count = cursor_u64(body);
    if (options & BRANCH_HW_INDEX)
        cursor_u64(body);
    const struct cursor entries = slice_array(body, count, BRANCH_ENTRY_SIZE);
    if (options & BRANCH_COUNTERS)
        cursor_take_array(body, count, sizeof(uint64_t));
    return entries;
}

static unsigned bit_field(uint64_t word, unsigned offset, unsigned width, bool big_endian)
{
    return (unsigned)(word >> (big_endian ? 64 - offset - width : offset)) & ((1U << width) - 1);
}

bool raw_sample_next_branch(struct cursor *branches, struct raw_branch *branch)
{
    while (cursor_left(branches)) {
        branch->from = cursor_u64(branches);
        branch->to = cursor_u64(branches);
        const uint64_t word = cursor_u64(branches);
        const bool big = cursor_is_big_endian(branches);
        branch->mark = (struct branch_mark){
            .flags = BRANCH_TAKEN | (bit_field(word, 0, 1, big) ? BRANCH_MISPREDICTED : 0) |
                     (bit_field(word, 1, 1, big) ? BRANCH_PREDICTED : 0) |
                     (bit_field(word, 3, 1, big) ? BRANCH_ABORTED : 0),
            .cycles = bit_field(word, 4, 16, big),
            .type = (uint16_t)bit_field(word, 20, 4, big),
        };
        if (branch->from || branch->to)
            return true;
    }
    return false;
}

static void parse_user_state(const struct attribute *attribute, struct cursor *body,
                             struct raw_sample *sample)
{
    if (attribute->sample_fields & SAMPLE_REGS_USER) {
        sample->register_abi = cursor_u64(body);
        if (sample->register_abi)
            sample->registers = cursor_take(body, size_of_fields(attribute->user_registers));
    }
    const uint64_t size = attribute->sample_fields & SAMPLE_STACK_USER ? cursor_u64(body) : 0;
    if (size) {
        struct cursor dump = cursor_slice(body, size);
        const uint64_t used = cursor_u64(body);
        sample->stack = cursor_slice(&dump, MIN(used, size));
        sample->stack_is_full = used >= size;
    }
}

/* 0 if it is not there. */
static uint64_t read_cgroup(const struct attribute *attribute, struct cursor rest)
{
    const uint64_t fields = attribute->sample_fields;
    cursor_take(&rest, fields & (SAMPLE_WEIGHT | SAMPLE_WEIGHT_STRUCT) ? sizeof(uint64_t) : 0);
    cursor_take(&rest, size_of_fields(fields & (SAMPLE_DATA_SOURCE | SAMPLE_TRANSACTION)));
    if (fields & SAMPLE_REGS_INTERRUPT && cursor_u64(&rest))
        cursor_take(&rest, size_of_fields(attribute->interrupt_registers));
    cursor_take(&rest, size_of_fields(fields & SAMPLE_PHYSICAL_ADDRESS));
    return cursor_u64(&rest);
}

bool raw_sample_parse(const struct attribute *attribute, const struct cursor *whole,
                      struct raw_sample *sample)
{
    const uint64_t fields = attribute->sample_fields;
    const struct sample_offsets at = attribute->offsets;
    const bool swap = whole->swap;
    const uint8_t *start = whole->at;
    if (cursor_left(whole) < at.end)
        return false;
    sample->ip = fields & SAMPLE_IP ? load_u64(start + at.ip, swap) : 0;
    sample->pid = fields & SAMPLE_TID ? (int32_t)load_u32(start + at.thread, swap) : UNKNOWN_NUMBER;
    sample->tid = fields & SAMPLE_TID ? (int32_t)load_u32(start + at.thread + 4, swap) : UNKNOWN_NUMBER;
    sample->time = fields & SAMPLE_TIME ? load_u64(start + at.time, swap) : 0;
    sample->cpu = fields & SAMPLE_CPU ? (int32_t)load_u32(start + at.cpu, swap) : UNKNOWN_NUMBER;
    sample->period = fields & SAMPLE_PERIOD ? load_u64(start + at.period, swap) : attribute->period;

    struct cursor body = {start + at.end, whole->end, .swap = swap};
    sample->counters = sample->chain = sample->payload = sample->branches = sample->stack =
        (struct cursor){0};
    if (fields & SAMPLE_READ)
        sample->counters = slice_counters(attribute->read_fields, &body);
    if (fields & SAMPLE_CALLCHAIN) {
        const uint64_t count = cursor_u64(&body);
        sample->chain.at = body.at;
        cursor_take_array(&body, count, sizeof(uint64_t));
        sample->chain.end = body.at;
        sample->chain.swap = swap;
    }
    if (fields & SAMPLE_RAW)
        sample->payload = cursor_slice(&body, cursor_u32(&body));
    if (fields & SAMPLE_BRANCH_STACK)
        sample->branches = slice_branches(attribute->branch_options, &body);
    sample->register_abi = 0;
    sample->registers = NULL;
    sample->stack_is_full = false;
    parse_user_state(attribute, &body, sample);
    sample->data_address = sample_data_address(attribute, start, swap);
    if (G_UNLIKELY(fields & SAMPLE_CGROUP))
        sample->cgroup = read_cgroup(attribute, body);
    return !body.failed;
}

bool raw_sample_unpack_off_cpu(struct raw_sample *sample)
{
    struct cursor payload = sample->payload;
    sample->pid = (int32_t)cursor_u32(&payload);
    sample->tid = (int32_t)cursor_u32(&payload);
    sample->period = cursor_u64(&payload);
    sample->chain = slice_array(&payload, cursor_u64(&payload), sizeof(uint64_t));
    struct cursor first = sample->chain;
    do
        sample->ip = cursor_u64(&first);
    while (sample->ip >= (uint64_t)MARKER_LOWEST);
    const bool is_whole = !payload.failed;
    sample->cgroup = cursor_u64(&payload);
    return is_whole;
}

struct trailer trailer_read(const struct attribute *attribute, const struct cursor *body)
{
    const uint64_t fields = attribute->sample_fields;
    struct trailer trailer = {0, UNKNOWN_NUMBER, UNKNOWN_NUMBER, UNKNOWN_NUMBER};
    if (!attribute->has_trailers || cursor_left(body) < attribute->offsets.trailer_size)
        return trailer;
    const uint8_t *start = body->end - attribute->offsets.trailer_size;
    if (fields & SAMPLE_TID) {
        trailer.pid = (int32_t)load_u32(start, body->swap);
        trailer.tid = (int32_t)load_u32(start + sizeof(uint32_t), body->swap);
        start += sizeof(uint64_t);
    }
    if (fields & SAMPLE_TIME)
        trailer.time = load_u64(start, body->swap);
    if (fields & SAMPLE_CPU)
        trailer.cpu = (int32_t)load_u32(body->end - sizeof(uint64_t) * (fields & SAMPLE_IDENTIFIER ? 2 : 1),
                                        body->swap);
    return trailer;
}
