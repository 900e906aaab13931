/* How to get from a frame to its caller, worked out once for each address. Any thread. */
#pragma once

#include "base/containers/arena.h"
#include "binary/binary.h"
#include "profile/sample_states.h"
#include "unwind/expression.h"
#include "unwind/target.h"

enum rule_kind {
    RULE_COMPACT,
    RULE_FULL,
    RULE_OUTERMOST,
    RULE_DEAD_END, /* the frame has a caller, which cannot be found */
    RULE_NO_CFI,
};

enum { COMPACT_SLOT_LIMIT = 12, SLOT_DEPTH_BITS = 11, SLOT_REGISTER_BITS = 5 };

struct saved_slot {
    uint16_t number : SLOT_REGISTER_BITS;
    uint16_t depth : SLOT_DEPTH_BITS; /* words below the CFA */
};

struct register_rule {
    unsigned number;
    struct expression location;
};

struct full_rule {
    struct expression cfa;
    unsigned return_register;
    bool is_signal_frame;
    unsigned register_count;
    const struct register_rule *registers; /* those that change */
};

/* Half a cache line. */
struct rule {
    uint8_t kind;
    bool precedes_signal_return : 1; /* a signal trampoline starts at the next byte */
    bool starts_signal_return : 1;
    bool has_bare_frame : 1; /* without CFI: `cfa_offset` holds if an instruction starts here */
    uint8_t cfa_register;
    uint8_t slot_count;
    int32_t cfa_offset;
    union {
        struct saved_slot slots[COMPACT_SLOT_LIMIT];
        const struct full_rule *full;
        enum truncation dead_end;
    };
};

/* Where a frame's code is. */
struct code_site {
    struct binary *binary; /* or NULL */
    uint64_t address;
};

/* A full rule is kept in `arena`. */
struct rule rule_build(const struct target *target, struct code_site site, struct arena *arena);

/* The code at the start of the site's function. False if it has no symbol. */
bool code_site_read_entry(struct code_site site, struct code_window *code);
/* The code around `distance` bytes after the site. False if it is not at hand. */
bool code_site_read(struct code_site site, unsigned distance, struct code_window *code);
