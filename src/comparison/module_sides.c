#include "comparison/module_sides.h"

#include "base/compare.h"

/* Programs that have nothing else in common have these. */
static const char *const universal_functions[] = {"_start", "[unknown]", NULL};

/* Each saved profile has modules of its own, also where two are of one build. */
static void find_twins(const struct snapshot *snapshot, struct compared_module *modules)
{
    struct key_map by_build = {0};
    for (module_id id = {0}; id.index < snapshot->module_count; id.index++) {
        const struct build_id *build = &profile_module(snapshot->profile, id)->build_id;
        if (build->size && modules[id.index].sides & RAN_IN_NEW)
            key_map_set(&by_build, build_id_hash(build), id.index);
    }
    for (module_id id = {0}; id.index < snapshot->module_count; id.index++) {
        const struct build_id *build = &profile_module(snapshot->profile, id)->build_id;
        const module_id twin = {key_map_get(&by_build, build_id_hash(build))};
        const bool is_twin = modules[id.index].sides == RAN_IN_BASE && twin.index != KEY_MAP_ABSENT &&
                             build_id_equal(build, &profile_module(snapshot->profile, twin)->build_id);
        modules[id.index].twin.index = is_twin ? twin.index : NO_INDEX;
    }
    key_map_deinit(&by_build);
}

/* Who has samples in a stack or a frame; see struct compared_module. */
struct users {
    uint64_t inputs;
    uint8_t sides;
};

static inline void add_users(struct users *users, struct users more)
{
    users->inputs |= more.inputs;
    users->sides |= more.sides;
}

struct compared_module *module_sides_new(const struct snapshot *snapshot)
{
    g_autofree struct users *of_stack = g_new0(struct users, (size_t)snapshot->stack_count + 1);
    g_autofree struct users *of_frame = g_new0(struct users, (size_t)snapshot->frame_count + 1);
    struct compared_module *of_module = g_new0(struct compared_module, (size_t)snapshot->module_count + 1);
    for (uint32_t i = 0; i < snapshot->sample_count; i++) {
        const struct sample *sample = store_sample(snapshot->store, i);
        const struct context *context = store_context(snapshot->store, sample->context);
        if (!(context->flags & CONTEXT_HISTORY))
            add_users(&of_stack[sample->stack.index],
                      (struct users){1ULL << context->input % 64,
                                     context->flags & CONTEXT_BASE ? RAN_IN_BASE : RAN_IN_NEW});
    }
    for (stack_id id = {0}; id.index < snapshot->stack_count; id.index++) {
        const struct sequence *stack = store_stack(snapshot->store, id);
        for (uint32_t i = 0; of_stack[id.index].sides && i < stack->length; i++)
            add_users(&of_frame[stack->values[i]], of_stack[id.index]);
    }
    for (frame_id id = {0}; id.index < snapshot->frame_count; id.index++) {
        struct compared_module *module = &of_module[profile_frame(snapshot->profile, id)->module.index];
        module->sides |= of_frame[id.index].sides;
        module->inputs |= of_frame[id.index].inputs;
    }
    find_twins(snapshot, of_module);
    return of_module;
}

/* The modules of one name. */
struct module_name {
    module_id example;
    uint8_t sides;
    bool is_paired;
    GHashTable *signatures;
};

struct candidate_pair {
    struct module_name *base;
    struct module_name *now;
    uint32_t shared_count;
};

static void free_name(void *name)
{
    g_hash_table_unref(((struct module_name *)name)->signatures);
    g_free(name);
}

/* A profile that names no modules has one without a path, which is not a program under another name. */
static bool can_be_renamed(const struct code_source *module)
{
    return module->kind == CODE_FILE || (module->kind == CODE_NONE && module->name[0] != '[');
}

static GPtrArray *collect_names(const struct frame_symbols *symbols, const struct compared_module *modules,
                                uint32_t count)
{
    GPtrArray *names = g_ptr_array_new_with_free_func(free_name);
    g_autoptr(GHashTable) by_text = g_hash_table_new(NULL, NULL);
    for (module_id id = {0}; id.index < count; id.index++) {
        const struct code_source *module = profile_module(symbols->profile, id);
        if (!modules[id.index].sides || !can_be_renamed(module))
            continue;
        struct module_name *name = g_hash_table_lookup(by_text, module->name);
        if (!name) {
            name = g_memdup2(&(struct module_name){id, .signatures = g_hash_table_new(NULL, NULL)},
                             sizeof *name);
            g_hash_table_insert(by_text, (void *)module->name, name);
            g_ptr_array_add(names, name);
        }
        name->sides |= modules[id.index].sides;
    }
    for (uint32_t i = 0; i < symbols->frame_count; i++) {
        const struct function *function = frame_symbols_function(symbols, symbols->function_of_frame[i]);
        struct module_name *name = g_hash_table_lookup(by_text, function->identity.module);
        if (name && !g_strv_contains(universal_functions, function->brief))
            g_hash_table_add(name->signatures, (void *)function->identity.signature);
    }
    return names;
}

/* 0 if they share too few to be one program. */
static uint32_t count_shared(GHashTable *left, GHashTable *right)
{
    const bool is_left_smaller = g_hash_table_size(left) < g_hash_table_size(right);
    GHashTable *smaller = is_left_smaller ? left : right;
    uint32_t count = 0;
    GHashTableIter signatures;
    g_hash_table_iter_init(&signatures, smaller);
    for (void *signature; g_hash_table_iter_next(&signatures, &signature, NULL);)
        count += g_hash_table_contains(is_left_smaller ? right : left, signature);
    return 2 * count >= g_hash_table_size(smaller) ? count : 0;
}

static int compare_pairs(const void *left, const void *right)
{
    return COMPARE(((const struct candidate_pair *)right)->shared_count,
                   ((const struct candidate_pair *)left)->shared_count);
}

static GArray *list_pairs(const GPtrArray *names)
{
    GArray *pairs = g_array_new(FALSE, FALSE, sizeof(struct candidate_pair));
    for (guint i = 0; i < names->len; i++) {
        struct module_name *base = names->pdata[i];
        for (guint j = 0; base->sides == RAN_IN_BASE && j < names->len; j++) {
            struct module_name *now = names->pdata[j];
            const uint32_t count =
                now->sides == RAN_IN_NEW ? count_shared(base->signatures, now->signatures) : 0;
            if (count)
                g_array_append_vals(pairs, &(struct candidate_pair){base, now, count}, 1);
        }
    }
    g_array_sort(pairs, compare_pairs);
    return pairs;
}

GArray *find_renamed_modules(const struct frame_symbols *symbols, const struct compared_module *modules,
                             uint32_t module_count)
{
    g_autoptr(GPtrArray) names = collect_names(symbols, modules, module_count);
    g_autoptr(GArray) pairs = list_pairs(names);
    GArray *renamed = g_array_new(FALSE, FALSE, sizeof(struct renamed_module));
    for (guint i = 0; i < pairs->len; i++) {
        const struct candidate_pair *pair = &g_array_index(pairs, struct candidate_pair, i);
        if (pair->base->is_paired || pair->now->is_paired)
            continue;
        pair->base->is_paired = pair->now->is_paired = true;
        const struct renamed_module found = {profile_module(symbols->profile, pair->base->example)->name,
                                             pair->now->example, pair->shared_count};
        g_array_append_val(renamed, found);
    }
    return renamed;
}
