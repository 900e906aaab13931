#include "symbolize/jit_functions.h"

#include "analysis/symbols/renaming.h"
#include "binary/jit/jit_name.h"
#include "profile/module_name.h"

void jit_functions_init(struct jit_functions *jit)
{
    string_pool_init(&jit->names);
    jit->functions = g_array_new(FALSE, FALSE, sizeof(function_id));
}

void jit_functions_deinit(struct jit_functions *jit)
{
    string_pool_deinit(&jit->names);
    g_array_unref(jit->functions);
}

/* The name that sorts first is kept, so the row does not depend on which was met first. In V8 that is the
 * name of the highest tier. */
static void merge_into(struct frame_symbols *symbols, function_id id, const char *module,
                       const char *signature)
{
    const struct function_identity known = frame_symbols_function(symbols, id)->identity;
    frame_symbols_rename_function(
        symbols, id,
        strcmp(signature, known.signature) < 0 ? string_pool_add(&symbols->strings, signature)
                                               : known.signature,
        module == known.module ? module : string_pool_add(&symbols->strings, JIT_MODULE_NAME));
}

function_id jit_functions_add(struct jit_functions *jit, struct frame_symbols *symbols, module_id module,
                              const char *brief, const char *signature)
{
    g_autofree char *common = jit_name_without_tier(signature);
    const uint32_t number = string_pool_number(&jit->names, common, strlen(common));
    if (number < jit->functions->len) {
        const function_id id = g_array_index(jit->functions, function_id, number);
        merge_into(symbols, id, profile_module(symbols->profile, module)->name, signature);
        return id;
    }
    const function_id id = frame_symbols_add_function(symbols, module, brief, signature, NULL);
    g_array_append_val(jit->functions, id);
    return id;
}
