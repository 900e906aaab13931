/* Evaluates the DWARF expressions of call frame information. Any thread. */
#pragma once

#include "unwind/state.h"

#include <elfutils/libdw.h>

enum { EXPRESSION_STEP_LIMIT = 1000 };

struct expression {
    const Dwarf_Op *operations;
    size_t count;
};

struct expression_result {
    uint64_t number;
    bool is_value; /* as a location, it gives the value itself and not its address */
};

/* Safe for any operations: it reads nothing but `state`, and fails after EXPRESSION_STEP_LIMIT steps. `cfa`
 * is NULL in the expression that defines it. */
enum read_status expression_evaluate(struct expression expression, const struct unwind_state *state,
                                     const uint64_t *cfa, struct expression_result *result);
