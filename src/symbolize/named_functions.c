#include "symbolize/named_functions.h"

#include "binary/function_name.h"
#include "profile/module_name.h"

#include <inttypes.h>

BEGIN_INTERNED_KEY
struct name_key {
    const void *name; /* or label */
    const char *discriminator;
    module_id module;
    enum name_form form;
};

/* Its strings are in the pools of the frame symbols and of the profile. */
struct origin_key {
    const char *signature;
    const char *module;
};
END_INTERNED_KEY

struct known_function {
    struct name_key key;
    function_id function;
};

struct first_origin {
    struct origin_key key;
    const char *origin;
};

void named_functions_init(struct named_functions *functions, struct frame_symbols *symbols, bool keep_mangled)
{
    *functions = (struct named_functions){.symbols = symbols, .keep_mangled = keep_mangled};
    tuple_table_init(&functions->known, sizeof(struct name_key), sizeof(struct known_function));
    tuple_table_init(&functions->origins, sizeof(struct origin_key), sizeof(struct first_origin));
    jit_functions_init(&functions->jit);
}

void named_functions_deinit(struct named_functions *functions)
{
    tuple_table_deinit(&functions->known);
    tuple_table_deinit(&functions->origins);
    jit_functions_deinit(&functions->jit);
}

void named_functions_forget(struct named_functions *functions)
{
    tuple_table_deinit(&functions->known);
    tuple_table_init(&functions->known, sizeof(struct name_key), sizeof(struct known_function));
}

static bool is_jit_function(const struct named_functions *functions, module_id module, const char *name)
{
    return module_name_is_jit(profile_module(functions->symbols->profile, module)->name) &&
           !g_str_equal(name, "[unknown]") && !g_str_equal(name, PLACEHOLDER_NAME);
}

static struct function_name parse_name(const struct named_functions *functions, const char *name,
                                       enum name_form form)
{
    if (form == FORM_LINKAGE)
        return function_name_parse(name, functions->keep_mangled);
    return form == FORM_PRINTED ? function_name_parse_printed(name, functions->keep_mangled)
                                : function_name_parse_literal(name, functions->keep_mangled);
}

static struct known_function *find_known(struct named_functions *functions, struct name_key key, bool *is_new)
{
    return tuple_table_at(&functions->known, tuple_table_intern(&functions->known, &key, is_new));
}

function_id named_functions_add(struct named_functions *functions, module_id module, const char *name,
                                enum name_form form, const char *discriminator)
{
    name = name ? name : "[unknown]";
    bool is_new;
    struct known_function *known =
        find_known(functions, (struct name_key){name, discriminator, module, form}, &is_new);
    if (!is_new)
        return known->function;
    struct function_name parsed = parse_name(functions, name, form);
    known->function =
        is_jit_function(functions, module, name)
            ? jit_functions_add(&functions->jit, functions->symbols, module, parsed.brief, parsed.signature)
            : frame_symbols_add_function(functions->symbols, module, parsed.brief, parsed.signature,
                                         discriminator);
    function_name_deinit(&parsed);
    return known->function;
}

/* The first function with a signature needs no discriminator. */
static const char *discriminator_of(struct named_functions *functions, module_id module,
                                    const char *signature, const struct function_label *label)
{
    if (!label->origin)
        return label->discriminator;
    struct string_pool *strings = &functions->symbols->strings;
    const struct origin_key key = {string_pool_add(strings, signature),
                                   profile_module(functions->symbols->profile, module)->name};
    struct first_origin *first =
        tuple_table_at(&functions->origins, tuple_table_intern(&functions->origins, &key, NULL));
    if (!first->origin)
        first->origin = string_pool_add(strings, label->origin);
    return g_str_equal(first->origin, label->origin) ? NULL : label->origin;
}

function_id named_functions_add_label(struct named_functions *functions, module_id module,
                                      const struct function_label *label)
{
    bool is_new;
    struct known_function *known = find_known(functions, (struct name_key){label, .module = module}, &is_new);
    if (!is_new)
        return known->function;
    struct function_name name =
        label->brief ? (struct function_name){g_strdup(label->brief), g_strdup(label->linkage_name)}
                     : function_name_parse(label->linkage_name, functions->keep_mangled);
    known->function = frame_symbols_add_function(functions->symbols, module, name.brief, name.signature,
                                                 discriminator_of(functions, module, name.signature, label));
    function_name_deinit(&name);
    return known->function;
}

function_id named_functions_add_nameless(struct named_functions *functions, module_id module,
                                         uint64_t address)
{
    if (module.index == UNKNOWN_MODULE.index)
        return named_functions_add(functions, module, NULL, FORM_LITERAL, NULL);
    const char *module_name = profile_module(functions->symbols->profile, module)->name;
    g_autofree char *name = g_strdup_printf("%s[0x%" PRIx64 "]", module_name, address);
    return frame_symbols_add_function(functions->symbols, module, name, name, NULL);
}
