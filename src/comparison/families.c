#include "comparison/families.h"

#include "binary/jit/jit_name.h"
#include "profile/module_name.h"

#include <string.h>

struct family {
    uint32_t size;
    uint8_t sides;
    bool is_rebuilt;
    bool may_be_renamed;
};

/* Rust's closures share a signature, while their brief names have their places. */
static char *family_name(const struct function *function, enum numbering *numbering)
{
    const bool is_rust_closure = g_str_has_suffix(function->identity.signature, RUST_CLOSURE_SUFFIX);
    const bool is_jit = module_name_is_jit(function->identity.module);
    g_autofree char *name = is_jit
                                ? jit_name_without_tier(function->identity.signature)
                                : g_strdup(is_rust_closure ? function->identity.signature : function->brief);
    g_autofree char *plain = name_without_numbering(name, numbering);
    const char *discriminator = function->identity.discriminator;
    if (is_rust_closure || (discriminator && strchr(discriminator, '#')))
        *numbering = MAX(*numbering, NUMBERING_OWN);
    return g_strconcat(is_jit ? JIT_MODULE_NAME : function->identity.module, " ", plain, NULL);
}

static void find_sides(const struct frame_symbols *symbols, const struct compared_module *modules,
                       struct family_member *members)
{
    for (const struct site *site = symbols->sites; site < symbols->sites + symbols->site_count; site++) {
        const struct compared_module *module =
            &modules[profile_frame(symbols->profile, site->frame)->module.index];
        members[site->function.index].sides |= module->sides;
        members[site->function.index].is_rebuilt |= module_is_rebuilt(module);
    }
}

struct family_member *families_new(const struct frame_symbols *symbols, const struct compared_module *modules)
{
    const uint32_t count = tuple_table_count(&symbols->functions);
    struct family_member *members = g_new0(struct family_member, (size_t)count + 1);
    g_autofree struct family *families = g_new0(struct family, (size_t)count + 1);
    find_sides(symbols, modules, members);
    struct string_pool names;
    string_pool_init(&names);
    for (function_id id = {0}; id.index < count; id.index++) {
        struct family_member *member = &members[id.index];
        const struct function *function = frame_symbols_function(symbols, id);
        g_autofree char *name = family_name(function, &member->numbering);
        member->is_settled =
            member->sides == RAN_IN_BOTH && !member->numbering && !function->identity.discriminator;
        member->family = string_pool_number(&names, name, strlen(name));
        struct family *family = &families[member->family];
        family->size += member->sides != 0;
        family->sides |= member->sides;
        family->is_rebuilt |= member->is_rebuilt;
        family->may_be_renamed |= member->sides && !member->is_settled;
    }
    string_pool_deinit(&names);
    for (uint32_t i = 0; i < count; i++) {
        const struct family *family = &families[members[i].family];
        members[i].is_in_doubt = members[i].sides && family->size > 1 && family->sides == RAN_IN_BOTH &&
                                 family->is_rebuilt && family->may_be_renamed;
    }
    return members;
}
