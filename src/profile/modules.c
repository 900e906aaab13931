#include "profile/modules.h"

#include "profile/profile.h"

void module_table_init(struct tuple_table *modules)
{
    tuple_table_init(modules, offsetof(struct code_source, recording), sizeof(struct code_source));
}

static struct code_source with_pooled_strings(struct string_pool *strings, struct code_source source)
{
    const char **const fields[] = {
        &source.name,         &source.path,           &source.kernel_release,    &source.reference_symbol,
        &source.recording.id, &source.recording.host, &source.recording.kallsyms};
    for (size_t i = 0; i < G_N_ELEMENTS(fields); i++)
        *fields[i] = string_pool_add(strings, *fields[i]);
    return source;
}

module_id profile_add_module(struct profile *profile, const struct code_source *source, uint32_t owner)
{
    struct code_source module = with_pooled_strings(&profile->strings, *source);
    module.owner = owner;
    bool is_new;
    const module_id id = {tuple_table_intern(&profile->modules, &module, &is_new)};
    if (is_new)
        *(struct code_source *)tuple_table_at(&profile->modules, id.index) = module;
    return id;
}

bool module_is_kernel(const struct code_source *module)
{
    return module->kind == CODE_KERNEL || module->kind == CODE_KERNEL_MODULE ||
           module->kind == CODE_KERNEL_UNREADABLE;
}
