/* From the names that binaries and profiles give to the functions of the frame symbols. Each name is
 * demangled once. Analysis thread. */
#pragma once

#include "binary/function_label.h"
#include "symbolize/jit_functions.h"

enum name_form {
    FORM_LITERAL, /* shown as it is */
    FORM_LINKAGE, /* a symbol: maybe mangled, maybe with a clone's suffix */
    FORM_PRINTED, /* by another tool: a symbol, or demangled and maybe with parameters */
};

struct named_functions {
    struct frame_symbols *symbols;
    bool keep_mangled;
    struct tuple_table known;   /* functions by the address of their name */
    struct tuple_table origins; /* the first origin of each signature in a module */
    struct jit_functions jit;
};

void named_functions_init(struct named_functions *functions, struct frame_symbols *symbols,
                          bool keep_mangled);
void named_functions_deinit(struct named_functions *functions);
/* For when the frame symbols would give other functions for the same names. */
void named_functions_forget(struct named_functions *functions);

/* For a name whose address identifies it: one from a binary or from the profile's pool. NULL is "[unknown]".
 */
function_id named_functions_add(struct named_functions *functions, module_id module, const char *name,
                                enum name_form form, const char *discriminator);
function_id named_functions_add_label(struct named_functions *functions, module_id module,
                                      const struct function_label *label);
/* For code without a symbol, which is named by its address. */
function_id named_functions_add_nameless(struct named_functions *functions, module_id module,
                                         uint64_t address);
