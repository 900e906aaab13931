#include "profile/modules.h"

#include "profile/profile.h"

#include <string.h>

struct module_key {
    struct code_source source;
    uint64_t owner;
};

void module_table_init(struct tuple_table *modules)
{
    tuple_table_init(modules, sizeof(struct module_key), sizeof(struct module_key));
}

module_id profile_add_module(struct profile *profile, const struct code_source *source, uint32_t owner)
{
    /* Field by field, so that the padding of the key stays zero. */
    struct module_key key;
    memset(&key, 0, sizeof key);
    key.source.kind = source->kind;
    key.source.name = string_pool_add(&profile->strings, source->name);
    key.source.path = string_pool_add(&profile->strings, source->path);
    key.source.build_id = source->build_id;
    key.source.kernel_release = string_pool_add(&profile->strings, source->kernel_release);
    key.source.kernel_build_id = source->kernel_build_id;
    key.source.reference_symbol = string_pool_add(&profile->strings, source->reference_symbol);
    key.source.reference_address = source->reference_address;
    key.source.load_address = source->load_address;
    key.owner = owner;
    return (module_id){tuple_table_intern(&profile->modules, &key, NULL)};
}

bool module_is_kernel(const struct code_source *module)
{
    return module->kind == CODE_KERNEL || module->kind == CODE_KERNEL_MODULE ||
           module->kind == CODE_KERNEL_UNREADABLE;
}
