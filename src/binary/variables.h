/* The parameters and locals in scope at an address, described for display. Any thread. */
#pragma once

#include "base/containers/arena.h"
#include "binary/binary.h"

struct type_member {
    const char *name; /* NULL for an anonymous one */
    const char *type;
    uint32_t depth;  /* members of an anonymous struct or union follow it, one deeper */
    uint64_t offset; /* bytes from the start of the outermost struct */
    uint64_t size;
    uint32_t bit_offset; /* within the byte at `offset` */
    uint32_t bit_size;   /* 0 unless it is a bit field */
};

struct live_range {
    struct address_range range;
    const char *location;
};

struct variable {
    const char *name;
    const char *type;      /* as written in C: "const char *[4]", "size_t" */
    const char *real_type; /* behind typedefs, with signedness and size: "unsigned long, unsigned 64-bit" */
    const char *location;  /* here: "register rdi", "stack [rbp-24]", "constant 4", "optimized out" */
    bool is_parameter;
    bool is_available; /* not optimized out here */
    uint32_t live_range_count;
    const struct live_range *live_ranges;
    uint32_t member_count; /* of its struct or union, or of the one that it points to */
    const struct type_member *members;
};

struct variable_scope {
    const char *function; /* the plain name of the function or inlined function that it is part of */
    bool inlined;
    bool is_block; /* a block within the function, not its top level */
    uint32_t variable_count;
    const struct variable *variables;
};

struct variable_scopes {
    uint32_t count;                      /* 0 without DWARF */
    const struct variable_scope *scopes; /* innermost first, through inlined frames; none is empty */
};

/* Everything in the result is in `arena`. */
struct variable_scopes binary_variables(struct binary *binary, uint64_t address, struct arena *arena);
