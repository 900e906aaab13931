/* Follows one jitdump through the time of a recording, and says which compiled function is at an address. */
#pragma once

#include "binary/jit/jit_code.h"
#include "import/perf/machine/address_space.h"

struct jit_loads {
    struct binary *binary;
    struct code_object *object; /* the dump's */
    int32_t pid;
    bool shares_clock;          /* the recording's times are those of CLOCK_MONOTONIC too */
    uint64_t mapped_at;         /* when the process mapped the dump; 0 if before the recording */
    struct address_space space; /* from addresses to places in the dump */
    uint32_t seen;              /* how many loads have been looked at */
    uint32_t applied;           /* how many of them have had their time come */
    bool has_reuse;             /* a function took the address of another */
};

void jit_loads_deinit(struct jit_loads *loads);

/* False if the next function is sure to leave `space` as it is. */
bool jit_loads_may_change(const struct jit_loads *loads, uint64_t time);
/* Brings `space` up to a time of the recording. Returns whether it changed. */
bool jit_loads_advance(struct jit_loads *loads, uint64_t time);
/* When it has to be advanced next, or UINT64_MAX. */
uint64_t jit_loads_next_time(const struct jit_loads *loads);

/* Whether the dump's times can be compared with the recording's at all. */
bool jit_loads_are_timed(const struct jit_loads *loads);
