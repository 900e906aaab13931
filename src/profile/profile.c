#include "profile/profile.h"

#include <string.h>

struct module_key {
    struct code_source source;
    uint64_t owner;
};

void profile_init(struct profile *profile)
{
    string_pool_init(&profile->strings);
    tuple_table_init(&profile->modules, sizeof(struct module_key), sizeof(struct module_key));
    tuple_table_init(&profile->frames, sizeof(struct frame), sizeof(struct frame));
    tuple_table_init(&profile->given_levels, sizeof(struct given_level), sizeof(struct given_level));
    sequence_table_init(&profile->level_lists);
    tuple_table_init(&profile->branch_marks, sizeof(struct branch_mark), sizeof(struct branch_mark));

    profile_add_module(profile, &(struct code_source){.name = "[unknown]"}, 0);
    profile_add_named_frame(profile, UNKNOWN_MODULE, "[truncated]");
    tuple_table_intern(&profile->branch_marks, &(struct branch_mark){0}, NULL);
}

void profile_deinit(struct profile *profile)
{
    string_pool_deinit(&profile->strings);
    tuple_table_deinit(&profile->modules);
    tuple_table_deinit(&profile->frames);
    tuple_table_deinit(&profile->given_levels);
    sequence_table_deinit(&profile->level_lists);
    tuple_table_deinit(&profile->branch_marks);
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

frame_id profile_add_frame(struct profile *profile, module_id module, uint64_t place)
{
    return (frame_id){tuple_table_intern(&profile->frames, &(struct frame){place, module, 0}, NULL)};
}

frame_id profile_add_given_frame(struct profile *profile, module_id module, uint64_t place,
                                 const struct given_level *levels, uint32_t count)
{
    if (count == 0)
        return profile_add_frame(profile, module, place);
    g_autofree uint32_t *ids = g_new(uint32_t, count);
    for (uint32_t i = 0; i < count; i++) {
        struct given_level level = levels[i];
        level.name = string_pool_add(&profile->strings, level.name);
        level.file = string_pool_add(&profile->strings, level.file);
        ids[i] = tuple_table_intern(&profile->given_levels, &level, NULL);
    }
    const struct frame frame = {place, module, sequence_table_intern(&profile->level_lists, ids, count) + 1};
    return (frame_id){tuple_table_intern(&profile->frames, &frame, NULL)};
}

frame_id profile_add_named_frame(struct profile *profile, module_id module, const char *name)
{
    return profile_add_given_frame(profile, module, 0, &(struct given_level){.name = name}, 1);
}

uint32_t profile_given_count(const struct profile *profile, const struct frame *frame)
{
    return frame->given ? sequence_table_at(&profile->level_lists, frame->given - 1)->length : 0;
}

const struct given_level *profile_given_level(const struct profile *profile, const struct frame *frame,
                                              uint32_t level)
{
    const struct sequence *list = sequence_table_at(&profile->level_lists, frame->given - 1);
    return tuple_table_at(&profile->given_levels, list->values[level]);
}

bool module_is_kernel(const struct code_source *module)
{
    return module->kind == CODE_KERNEL || module->kind == CODE_KERNEL_MODULE ||
           module->kind == CODE_KERNEL_UNREADABLE;
}
