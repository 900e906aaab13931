#include "import/perf/machine/jit_loads.h"

void jit_loads_deinit(struct jit_loads *loads)
{
    address_space_clear(&loads->space);
}

bool jit_loads_are_timed(const struct jit_loads *loads)
{
    return (loads->shares_clock || loads->mapped_at) &&
           !jit_dump_header(binary_jit_dump(loads->binary)).counts_cycles;
}

/* Without a common clock, the two are lined up by the moment at which the process made and mapped the dump.
 * Failing that, perf's own clock is often close to the monotonic one. */
static uint64_t recorded_time(const struct jit_loads *loads, const struct jit_load *load)
{
    const struct jit_dump_header header = jit_dump_header(binary_jit_dump(loads->binary));
    if (header.counts_cycles)
        return 0;
    if (loads->shares_clock || !loads->mapped_at)
        return load->time;
    return loads->mapped_at + (load->time > header.time ? load->time - header.time : 0);
}

static struct mapping mapping_of(const struct jit_loads *loads, const struct jit_load *load)
{
    return (struct mapping){load->addresses.start, load->addresses.end, load->place - load->addresses.start,
                            loads->object};
}

/* Some JITs log a function only after it has started to run, so the first at an address need not wait. */
static bool take_new_loads(struct jit_loads *loads)
{
    const uint32_t seen_before = loads->seen;
    for (struct jit_load load; jit_dump_load(binary_jit_dump(loads->binary), loads->seen, &load);
         loads->seen++) {
        const struct mapping mapping = mapping_of(loads, &load);
        if (address_space_first_in(&loads->space, mapping.start, mapping.end))
            loads->has_reuse = true;
        else
            address_space_map(&loads->space, mapping);
    }
    return loads->seen > seen_before;
}

static bool find_due_load(const struct jit_loads *loads, uint32_t index, uint64_t time,
                          struct mapping *mapping)
{
    struct jit_load load;
    if (index >= loads->seen || !jit_dump_load(binary_jit_dump(loads->binary), index, &load) ||
        recorded_time(loads, &load) > time)
        return false;
    *mapping = mapping_of(loads, &load);
    return true;
}

static bool is_in_place(const struct jit_loads *loads, struct mapping mapping)
{
    const struct mapping *there = address_space_first_in(&loads->space, mapping.start, mapping.start + 1);
    return there && there->bias == mapping.bias && there->end == mapping.end;
}

bool jit_loads_may_change(const struct jit_loads *loads, uint64_t time)
{
    struct mapping mapping;
    for (uint32_t i = loads->applied; find_due_load(loads, i, time, &mapping); i++)
        if (!is_in_place(loads, mapping))
            return true;
    struct jit_load unseen;
    return jit_dump_load(binary_jit_dump(loads->binary), loads->seen, &unseen);
}

bool jit_loads_advance(struct jit_loads *loads, uint64_t time)
{
    bool has_changed = take_new_loads(loads);
    for (struct mapping mapping; find_due_load(loads, loads->applied, time, &mapping); loads->applied++) {
        if (is_in_place(loads, mapping))
            continue;
        address_space_map(&loads->space, mapping);
        has_changed = true;
    }
    return has_changed;
}

uint64_t jit_loads_next_time(const struct jit_loads *loads)
{
    struct jit_load load;
    return jit_dump_load(binary_jit_dump(loads->binary), loads->applied, &load) ? recorded_time(loads, &load)
                                                                                : UINT64_MAX;
}
