/* Makes one function of all the compilations of a JIT function: in any tier, process or run. Analysis thread.
 */
#pragma once

#include "analysis/symbols/frame_symbols.h"

struct jit_functions {
    struct string_pool names; /* without their tiers */
    GArray *functions;        /* function_id, by the number of such a name */
};

void jit_functions_init(struct jit_functions *jit);
void jit_functions_deinit(struct jit_functions *jit);

/* As frame_symbols_add_function, for a module of JIT code. */
function_id jit_functions_add(struct jit_functions *jit, struct frame_symbols *symbols, module_id module,
                              const char *brief, const char *signature);
