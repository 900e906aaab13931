/* The source files that both sides of a comparison have samples in, and the functions that they share. Made
 * on the analysis thread, and then self-contained, so that a worker can align them. */
#pragma once

#include "analysis/symbols/matching.h"
#include "comparison/module_sides.h"

/* Some code of a function that came from one file. */
struct function_place {
    function_id function;
    uint32_t level;
    struct source_position position;
};

struct shared_function {
    struct function_place base;
    struct function_place now;
};

struct file_pair {
    struct source_position base;
    struct source_position now;
    bool is_one_build;
    GArray *functions; /* struct shared_function */
};

/* struct file_pair; freeing the array frees their parts. */
GArray *file_pairs_new(const struct frame_symbols *symbols, const struct compared_module *modules);
