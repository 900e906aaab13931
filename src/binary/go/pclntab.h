/* Go's own table of functions, lines and inlined calls, which its runtime needs and so every Go program has.
 * This reads the formats of Go 1.2, 1.16, 1.18 and 1.20 on. Nothing is copied or changed, so any thread may
 * read. */
#pragma once

#include "base/cursor.h"
#include "binary/addr2line.h"

enum pclntab_version { PCLNTAB_1_2, PCLNTAB_1_16, PCLNTAB_1_18, PCLNTAB_1_20 };

/* Each cursor runs from the start of a part to the end of the table. */
struct pclntab {
    enum pclntab_version version;
    uint8_t word_size;
    uint8_t instruction_size;
    uint32_t function_count;
    uint64_t text_start; /* from Go 1.18 on, addresses count from here. The table itself may have 0. */
    struct cursor whole;
    struct cursor names;
    struct cursor units; /* the offsets of each compilation unit's files */
    struct cursor files;
    struct cursor values; /* what a file, line or inlined call is at each address */
    struct cursor index;  /* for each function, its start and the offset of its record */
};

/* False if the bytes do not start with a table of a known version. */
bool pclntab_init(struct pclntab *table, struct cursor bytes);

struct go_function {
    const char *name;
    struct address_range range;
    uint32_t unit;
    /* Offsets into `values`, or 0. */
    uint32_t files;
    uint32_t lines;
    uint32_t inlined_calls;
    bool has_inline_tree;
    uint64_t inline_tree; /* its address; from Go 1.18 on, its offset in the program's "go:func.*" */
};

/* These are false for a record that is damaged. */
bool pclntab_function_at(const struct pclntab *table, uint32_t index, struct go_function *function);
bool pclntab_find_function(const struct pclntab *table, uint64_t address, struct go_function *function);

/* Fills `levels`, innermost first, and returns how many. `inline_tree` starts at the function's. The answer
 * is 0 where there is no line, and also where an inlined call cannot be read: its line is not the function's
 * own. */
uint32_t pclntab_locate(const struct pclntab *table, const struct go_function *function,
                        struct cursor inline_tree, uint64_t address,
                        struct source_level levels[MAX_INLINE_LEVELS]);

/* Whether the first inlined call of the tree makes sense for the function. */
bool pclntab_fits_inline_tree(const struct pclntab *table, const struct go_function *function,
                              struct cursor inline_tree);
