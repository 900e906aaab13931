#include "binary/dwarf/function_table.h"

#include "base/containers/key_map.h"
#include "binary/addr2line.h"
#include "binary/dwarf/die.h"

static bool add_ranges(struct range_map *map, struct dwarf_store *store, Dwarf_Die *die, uint32_t value)
{
    const size_t count_before = map->count;
    struct die_ranges ranges = {0};
    while (die_ranges_next(die, &ranges))
        if (dwarf_store_is_live(store, ranges.range.start))
            range_map_add(map, ranges.range.start, ranges.range.end, value);
    if (ranges.position < 0)
        dwarf_store_report_damage(store, "address ranges");
    return map->count > count_before;
}

static void finish_walk(struct die_walk *walk, struct dwarf_store *store)
{
    if (walk->failed)
        dwarf_store_report_damage(store, "debugging information entries");
    die_walk_deinit(walk);
}

static bool is_namespace(int tag)
{
    return tag == DW_TAG_namespace || tag == DW_TAG_module;
}

static bool is_block(int tag)
{
    return tag == DW_TAG_lexical_block || tag == DW_TAG_try_block || tag == DW_TAG_catch_block;
}

bool tag_may_hold_functions(int tag)
{
    return is_namespace(tag) || is_block(tag) || tag == DW_TAG_subprogram ||
           tag == DW_TAG_inlined_subroutine || tag == DW_TAG_structure_type || tag == DW_TAG_class_type ||
           tag == DW_TAG_union_type || tag == DW_TAG_enumeration_type || tag == DW_TAG_interface_type;
}

static void add_function(struct function_table *table, struct key_map *by_start, Dwarf_Die *die,
                         uint64_t start)
{
    const uint32_t twin = key_map_get(by_start, start);
    const struct dwarf_function function = {dwarf_dieoffset(die), start,
                                            .twin_plus_one = twin == KEY_MAP_ABSENT ? 0 : twin + 1};
    key_map_set(by_start, start, table->functions->len);
    g_array_append_vals(table->functions, &function, 1);
}

void function_table_init(struct function_table *table, struct dwarf_store *store, Dwarf_Die *root,
                         enum function_search search)
{
    *table = (struct function_table){.functions = g_array_new(false, false, sizeof(struct dwarf_function))};
    struct key_map by_start = {0};
    struct die_walk walk;
    for (die_walk_init(&walk, root); die_walk_next(&walk);) {
        const int tag = dwarf_tag(&walk.die);
        walk.enter = search == SEARCH_EVERYWHERE ? tag_may_hold_functions(tag) : is_namespace(tag);
        const size_t first_range = table->ranges.count;
        if (tag == DW_TAG_subprogram && add_ranges(&table->ranges, store, &walk.die, table->functions->len))
            add_function(table, &by_start, &walk.die, table->ranges.entries[first_range].start);
    }
    key_map_deinit(&by_start);
    finish_walk(&walk, store);
    range_map_finish(&table->ranges);
}

static void inline_tree_free(struct inline_tree *tree)
{
    if (!tree)
        return;
    range_map_deinit(&tree->ranges);
    g_free(tree->scopes);
    g_free(tree);
}

void function_table_deinit(struct function_table *table)
{
    for (size_t i = 0; table->functions && i < table->functions->len; i++)
        inline_tree_free(atomic_load(&g_array_index(table->functions, struct dwarf_function, i).tree));
    g_clear_pointer(&table->functions, g_array_unref);
    range_map_deinit(&table->ranges);
}

struct dwarf_function *function_table_find(const struct function_table *table, uint64_t address)
{
    const struct range_entry *range = range_map_find(&table->ranges, address);
    return range ? &g_array_index(table->functions, struct dwarf_function, range->value) : NULL;
}

struct dwarf_function *function_table_twin(const struct function_table *table,
                                           const struct dwarf_function *function)
{
    return function->twin_plus_one
               ? &g_array_index(table->functions, struct dwarf_function, function->twin_plus_one - 1)
               : NULL;
}

/* The walk's mark is the number of the scope that it is in. */
static void add_instance(GArray *scopes, struct range_map *ranges, struct dwarf_store *store,
                         struct die_walk *walk)
{
    const struct inline_scope scope = {
        .offset = dwarf_dieoffset(&walk->die),
        .parent = walk->mark,
        .level = g_array_index(scopes, struct inline_scope, walk->mark).level + 1,
        .call_file = (uint32_t)die_number(&walk->die, DW_AT_call_file),
        .call_line = (uint32_t)die_number(&walk->die, DW_AT_call_line),
    };
    walk->mark = scopes->len;
    walk->enter = scope.level + 1 < MAX_INLINE_LEVELS;
    add_ranges(ranges, store, &walk->die, scopes->len);
    g_array_append_vals(scopes, &scope, 1);
}

static struct inline_tree *inline_tree_new(struct dwarf_store *store, Dwarf_Die *function)
{
    struct inline_tree *tree = g_new0(struct inline_tree, 1);
    GArray *scopes = g_array_new(false, false, sizeof(struct inline_scope));
    const struct inline_scope outermost = {.offset = dwarf_dieoffset(function)};
    g_array_append_vals(scopes, &outermost, 1);
    add_ranges(&tree->ranges, store, function, 0);
    struct die_walk walk;
    for (die_walk_init(&walk, function); die_walk_next(&walk);) {
        const int tag = dwarf_tag(&walk.die);
        if (tag == DW_TAG_inlined_subroutine)
            add_instance(scopes, &tree->ranges, store, &walk);
        else
            walk.enter = is_block(tag);
    }
    finish_walk(&walk, store);
    range_map_finish(&tree->ranges);
    tree->count = scopes->len;
    tree->scopes = g_renew(struct inline_scope, g_array_free(scopes, false), tree->count);
    return tree;
}

/* Without a lock, so that threads in one unit do not wait for each other. Rarely, both build the same tree.
 */
struct inline_tree *dwarf_function_tree(struct dwarf_function *function, struct dwarf_store *store,
                                        Dwarf *dwarf)
{
    struct inline_tree *known = atomic_load(&function->tree);
    Dwarf_Die die;
    if (known || !dwarf_offdie(dwarf, function->offset, &die))
        return known;
    struct inline_tree *built = inline_tree_new(store, &die);
    if (atomic_compare_exchange_strong(&function->tree, &known, built))
        return built;
    inline_tree_free(built);
    return known;
}
