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

/* Also true of the files that `perf inject --jit` writes. */
bool module_is_jit(const struct code_source *module);

/* As frame_symbols_add_function, for such a module. */
function_id jit_functions_add(struct jit_functions *jit, struct frame_symbols *symbols, module_id module,
                              const char *brief, const char *signature);
