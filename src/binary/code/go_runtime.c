#include "binary/code/go_runtime.h"

#include "binary/state/private_fields.h"

#include <string.h>

static const char runtime_prefix[] = "runtime.";

/* The clock functions move to the system stack to call the vdso. */
static const char *const stack_enders[] = {
    "asmcgocall", "cgocallback", "goexit", "mcall",       "morestack",
    "mstart",     "nanotime1",   "rt0_go", "systemstack", "walltime",
};

bool go_runtime_ends_stack(struct binary *binary, uint64_t address)
{
    struct symbol symbol;
    if (!binary_files(binary)->is_go || !binary_find_symbol(binary, address, &symbol) ||
        !symbol.linkage_name || !g_str_has_prefix(symbol.linkage_name, runtime_prefix))
        return false;
    const char *name = symbol.linkage_name + strlen(runtime_prefix);
    const size_t length = strlen(name) - (g_str_has_suffix(name, ".abi0") ? strlen(".abi0") : 0);
    for (size_t index = 0; index < G_N_ELEMENTS(stack_enders); index++)
        if (strlen(stack_enders[index]) == length && memcmp(stack_enders[index], name, length) == 0)
            return true;
    return false;
}
