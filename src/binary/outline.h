/* DWARF line walking: which lines and addresses belong to a function, and where else it was compiled. Any
 * thread. A function or an inlined instance is named by an address in it and its level in that address's
 * source_location. Arrays belong to the caller, strings to the binary. */
#pragma once

#include "binary/binary.h"

struct outline_line {
    const char *file;
    uint32_t line;
};

struct outline {
    struct outline_line declaration; /* the file is NULL when not known */
    /* struct outline_line, sorted and distinct: its own line-table rows and the call lines of what is
     * inlined directly into it, but no line of those bodies. Line 0 is left out. */
    GArray *lines;
    GArray *ranges;                /* struct address_range, sorted: all its code, cold parts too */
    struct address_range prologue; /* empty for an inlined instance */
};

/* Without DWARF, `lines` is empty and `ranges` has the symbol's range, if there is a symbol. */
void binary_outline(struct binary *binary, uint64_t address, uint32_t level, struct outline *outline);
void outline_deinit(struct outline *outline);

/* struct outline_line, sorted and distinct: every line with code in the unit that holds `address`. */
GArray *binary_unit_lines(struct binary *binary, uint64_t address);

/* The same for all addresses of one unit, and 0 outside any. */
uint64_t binary_unit_key(struct binary *binary, uint64_t address);

struct instance {
    const char *caller; /* linkage name of what it is inlined into; NULL for an out-of-line copy */
    bool literal_name;
    struct outline_line place; /* the call, or the declaration of an out-of-line copy */
    uint32_t level;            /* its level at its addresses */
    uint64_t entry;            /* an address in it */
    GArray *ranges;            /* struct address_range, sorted */
};

/* struct instance: every copy of the function in the whole binary, or in a saved one those with
 * samples. Freeing the array frees the ranges. */
GArray *binary_find_instances(struct binary *binary, uint64_t address, uint32_t level);
