#include "comparison/file_pairs.h"

#include "base/text.h"

BEGIN_INTERNED_KEY
struct place_key {
    const char *file;
    function_id function; /* NO_INDEX for the file as a whole */
    module_id module;     /* NO_INDEX on the new side, whose builds are taken to have one source */
};
END_INTERNED_KEY

struct known_place {
    struct place_key key;
    struct function_place place;
    uint32_t pair_plus_one; /* of a whole file of the base */
};

struct pairing {
    const struct frame_symbols *symbols;
    struct tuple_table base;
    struct tuple_table now;
    struct key_map first_of_function; /* to an index into `now` */
    GHashTable *base_files;
    GArray *pairs;
};

static struct known_place *find(struct tuple_table *places, const char *file, uint32_t function,
                                uint32_t module)
{
    const struct place_key key = {file, {function}, {module}};
    return tuple_table_at(places, tuple_table_intern(places, &key, NULL));
}

/* A copy that is not inlined has all of the function's lines. */
static void offer(struct known_place *known, struct function_place place)
{
    if (!known->place.position.file || place.level < known->place.level)
        known->place = place;
}

static void add_site(struct pairing *pairing, site_id id, const struct compared_module *modules)
{
    const struct site *site = &pairing->symbols->sites[id.index];
    const struct function_place place = {site->function, site->level,
                                         frame_symbols_own_position(pairing->symbols, id)};
    const char *file = place.position.file;
    const module_id module = place.position.module;
    if (!file)
        return;
    /* Without a build id, one module of profiles that name their own lines may stand for two builds. */
    const bool may_differ =
        !place.position.has_binary && !profile_module(pairing->symbols->profile, module)->build_id.size;
    const uint8_t sides = modules[module.index].sides;
    if (sides == RAN_IN_BASE || (sides & RAN_IN_BASE && may_differ)) {
        offer(find(&pairing->base, file, site->function.index, module.index), place);
        g_hash_table_add(pairing->base_files, (void *)file);
    }
    if (!(sides & RAN_IN_NEW))
        return;
    offer(find(&pairing->now, file, NO_INDEX, NO_INDEX), place);
    offer(find(&pairing->now, file, site->function.index, NO_INDEX), place);
    if (key_map_get(&pairing->first_of_function, site->function.index) == KEY_MAP_ABSENT)
        key_map_set(
            &pairing->first_of_function, site->function.index,
            tuple_table_intern(&pairing->now, &(struct place_key){file, site->function, {NO_INDEX}}, NULL));
}

/* The same function in the same file; else, as after a build in another folder, in a file of the new side
 * only. NULL if there is none. */
static const struct function_place *find_successor(struct pairing *pairing, const struct function_place *base)
{
    const char *file = base->position.file;
    const struct function_place *same = &find(&pairing->now, file, base->function.index, NO_INDEX)->place;
    if (same->position.file)
        return same;
    const uint32_t index = key_map_get(&pairing->first_of_function, base->function.index);
    if (index == KEY_MAP_ABSENT || find(&pairing->now, file, NO_INDEX, NO_INDEX)->place.position.file)
        return NULL;
    const struct function_place *moved = &((struct known_place *)tuple_table_at(&pairing->now, index))->place;
    return g_hash_table_contains(pairing->base_files, moved->position.file) ? NULL : moved;
}

static bool are_one_build(const struct profile *profile, module_id base, module_id now)
{
    const struct build_id *id = &profile_module(profile, base)->build_id;
    return id->size && build_id_equal(id, &profile_module(profile, now)->build_id);
}

static bool have_one_base_name(const char *left, const char *right)
{
    return g_str_equal(text_base_name(left), text_base_name(right));
}

static struct file_pair *pair_of(struct pairing *pairing, struct source_position base)
{
    struct known_place *whole = find(&pairing->base, base.file, NO_INDEX, base.module.index);
    if (!whole->pair_plus_one) {
        const struct file_pair pair = {base, .functions =
                                                 g_array_new(FALSE, FALSE, sizeof(struct shared_function))};
        whole->pair_plus_one = g_array_append_val(pairing->pairs, pair)->len;
    }
    return &g_array_index(pairing->pairs, struct file_pair, whole->pair_plus_one - 1);
}

static void add_function(struct pairing *pairing, const struct function_place *base)
{
    const struct function_place *successor = find_successor(pairing, base);
    const struct source_position now =
        (successor ? successor : &find(&pairing->now, base->position.file, NO_INDEX, NO_INDEX)->place)
            ->position;
    if (!now.file)
        return;
    struct file_pair *pair = pair_of(pairing, base->position);
    const bool is_better =
        !pair->now.file ||
        (now.file == pair->now.file ? successor && !pair->functions->len
                                    : have_one_base_name(now.file, pair->base.file) &&
                                          !have_one_base_name(pair->now.file, pair->base.file));
    if (is_better) {
        pair->now = now;
        pair->is_one_build = are_one_build(pairing->symbols->profile, pair->base.module, now.module);
        g_array_set_size(pair->functions, 0);
    }
    if (successor && now.file == pair->now.file)
        g_array_append_vals(pair->functions, &(struct shared_function){*base, *successor}, 1);
}

static void clear_pair(void *pair)
{
    g_array_unref(((struct file_pair *)pair)->functions);
}

GArray *file_pairs_new(const struct frame_symbols *symbols, const struct compared_module *modules)
{
    g_autoptr(GHashTable) base_files = g_hash_table_new(NULL, NULL);
    struct pairing pairing = {symbols, .base_files = base_files,
                              .pairs = g_array_new(FALSE, FALSE, sizeof(struct file_pair))};
    g_array_set_clear_func(pairing.pairs, clear_pair);
    tuple_table_init(&pairing.base, sizeof(struct place_key), sizeof(struct known_place));
    tuple_table_init(&pairing.now, sizeof(struct place_key), sizeof(struct known_place));
    for (site_id id = {0}; id.index < symbols->site_count; id.index++)
        add_site(&pairing, id, modules);
    const uint32_t count = tuple_table_count(&pairing.base);
    for (uint32_t i = 0; i < count; i++)
        add_function(&pairing, &((struct known_place *)tuple_table_at(&pairing.base, i))->place);
    key_map_deinit(&pairing.first_of_function);
    tuple_table_deinit(&pairing.base);
    tuple_table_deinit(&pairing.now);
    return pairing.pairs;
}
