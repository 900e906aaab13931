#include "analysis/hotspots.h"

#include "analysis/split.h"
#include "base/compare.h"
#include "base/key_map.h"

/* After this many passes for single hotspots, one pass serves them all. */
enum { CANCEL_INTERVAL = 1024, MOST_SINGLE_PASSES = 4 };

/* The sort keys that come from a step. Those not sorted by are zero. */
struct code_key {
    struct function_identity function;
    const char *file;
    uint64_t line;
    uint64_t frame_plus_one;
};

struct hotspot {
    uint32_t last_entry_plus_one; /* so that recursion counts once */
    uint32_t self_count;
    uint64_t heaviest;
    struct cost cost;
    site_id site;
    uint32_t group;
    uint32_t code;
    bool is_compiled; /* somewhere it is not inlined */
};

struct hotspots {
    struct lens lens; /* keyed by line if a sort key needs it */
    bool has_code;
    struct tuple_table codes;
    uint32_t key_count;
    uint32_t *code_plus_one_of_key;
    bool is_grouped;
    struct key_map index_of_pair; /* of group and code, when there are several groups */
    GArray *spots;
    uint32_t single_passes;
    GPtrArray *gathered; /* blocks of members */
    bool *is_prepared;   /* by child of the root */
};

bool hotspots_have_code(const struct sort_keys *sort)
{
    for (uint32_t i = 0; i < sort->count; i++)
        if (sort->keys[i] >= SORT_DSO)
            return true;
    return false;
}

static struct code_key code_key_of(const struct tree *tree, site_id site)
{
    const struct sort_keys *sort = &tree->selection->scope.sort;
    const struct function *function =
        catalog_function(tree->catalog, tree->catalog->sites[site.index].function);
    const struct code_line *line = catalog_line(tree->catalog, tree->catalog->sites[site.index].line);
    struct code_key key = {0};
    if (sort_keys_have(sort, SORT_SYMBOL))
        key.function = function->identity;
    key.function.module = sort_keys_have(sort, SORT_DSO) ? function->identity.module : NULL;
    if (sort_keys_have(sort, SORT_SRCFILE) || sort_keys_have(sort, SORT_SRCLINE))
        key.file = line->file;
    if (sort_keys_have(sort, SORT_SRCLINE)) {
        key.line = line->number;
        key.frame_plus_one = line->frame_plus_one;
    }
    return key;
}

static uint32_t intern_code(const struct tree *tree, site_id site)
{
    const struct code_key key = code_key_of(tree, site);
    return tuple_table_intern(&tree->hotspots->codes, &key, NULL);
}

/* Numbers hotspots in the order in which they are met. */
static inline uint32_t hotspot_at(const struct tree *tree, const struct entry *entry, struct step step)
{
    struct hotspots *hotspots = tree->hotspots;
    const uint32_t key = lens_key(&hotspots->lens, entry, step);
    if (G_UNLIKELY(key >= hotspots->key_count))
        return NO_INDEX; /* the catalog has moved on, and the tree will be made again */
    if (G_UNLIKELY(!hotspots->code_plus_one_of_key[key]))
        hotspots->code_plus_one_of_key[key] = intern_code(tree, lens_site(&hotspots->lens, entry, step)) + 1;
    const uint32_t code = hotspots->code_plus_one_of_key[key] - 1;
    return hotspots->is_grouped
               ? key_map_number(&hotspots->index_of_pair, (uint64_t)entry->group << 32 | code)
               : code;
}

static inline struct hotspot *count_step(const struct tree *tree, uint32_t entry_index, struct step step,
                                         uint32_t *index)
{
    struct hotspots *hotspots = tree->hotspots;
    const struct entry *entry = &tree->selection->entries[entry_index];
    *index = hotspot_at(tree, entry, step);
    if (G_UNLIKELY(*index == hotspots->spots->len)) {
        const struct hotspot added = {
            .site = lens_site(&hotspots->lens, entry, step),
            .group = entry->group,
            .code = hotspots->code_plus_one_of_key[lens_key(&hotspots->lens, entry, step)] - 1};
        g_array_append_val(hotspots->spots, added);
    }
    struct hotspot *spot = &g_array_index(hotspots->spots, struct hotspot, *index);
    spot->is_compiled |= step.level == 0;
    if (spot->last_entry_plus_one == entry_index + 1)
        return spot;
    spot->last_entry_plus_one = entry_index + 1;
    tally_add(&spot->cost.total[entry->side], entry_tally(entry));
    if (G_UNLIKELY(entry->weight > spot->heaviest)) {
        spot->heaviest = entry->weight;
        spot->site = lens_site(&hotspots->lens, entry, step);
    }
    return spot;
}

/* Routes each entry to the hotspot that it ends in, and returns how many there were. */
static uint32_t count_entries(struct tree *tree, const atomic_bool *cancel)
{
    const struct lens lens = tree->hotspots->lens;
    const bool has_code = tree->hotspots->has_code;
    uint32_t routed = 0;
    for (uint32_t i = 0; i < tree->selection->entry_count && (i % CANCEL_INTERVAL || !is_cancelled(cancel));
         i++) {
        const struct entry *entry = &tree->selection->entries[i];
        struct step step;
        uint32_t index;
        if (!lens_first(&lens, entry, TOWARD_CALLERS, &step))
            continue;
        struct hotspot *leaf = count_step(tree, i, step, &index);
        tally_add(&leaf->cost.self[entry->side], entry_tally(entry));
        leaf->self_count++;
        tree->routed[routed++] = (struct routed_member){{i, step}, index};
        while (has_code && lens_next(&lens, entry, TOWARD_CALLERS, &step))
            count_step(tree, i, step, &index);
    }
    return routed;
}

static struct node node_of(const struct tree *tree, const struct hotspot *spot)
{
    const struct sort_keys *sort = &tree->selection->scope.sort;
    const bool is_frame = sort_keys_have(sort, SORT_SYMBOL) || sort_keys_have(sort, SORT_SRCLINE);
    return (struct node){
        .rule = {is_frame ? NODE_FRAME : NODE_GROUP, tree->shape.hotspot_direction, 0},
        .is_hotspot = true,
        .is_inlined = is_frame && !spot->is_compiled,
        .site = spot->site,
        .group = spot->group,
        .member_count = spot->self_count,
        .identity = hash_step(
            hash_bytes(tuple_table_at(&tree->selection->groups, spot->group), sizeof(struct group)),
            hash_bytes(tuple_table_at(&tree->hotspots->codes, spot->code), sizeof(struct code_key))),
        .cost = spot->cost,
    };
}

bool hotspots_build(struct tree *tree, const atomic_bool *cancel)
{
    const struct sort_keys *sort = &tree->selection->scope.sort;
    const bool by_line = sort_keys_have(sort, SORT_SRCLINE) || sort_keys_have(sort, SORT_SRCFILE);
    struct hotspots *hotspots = tree->hotspots = g_new0(struct hotspots, 1);
    hotspots->lens = lens_of(tree->selection, by_line ? KEY_LINE : KEY_FUNCTION);
    hotspots->has_code = hotspots_have_code(sort);
    tuple_table_init(&hotspots->codes, sizeof(struct code_key), sizeof(struct code_key));
    hotspots->key_count = lens_key_count(&hotspots->lens);
    hotspots->code_plus_one_of_key = g_new0(uint32_t, hotspots->key_count);
    hotspots->is_grouped = tuple_table_count(&tree->selection->groups) > 1;
    hotspots->spots = g_array_new(FALSE, FALSE, sizeof(struct hotspot));
    hotspots->gathered = g_ptr_array_new_with_free_func(g_free);

    const uint32_t routed = count_entries(tree, cancel);
    if (is_cancelled(cancel))
        return false;
    const uint32_t count = hotspots->spots->len;
    struct node *children = g_new(struct node, (size_t)count + 1);
    for (uint32_t i = 0; i < count; i++) {
        children[i] = node_of(tree, &g_array_index(hotspots->spots, struct hotspot, i));
        children[i].hotspot_number = i;
    }
    g_clear_pointer(&hotspots->spots, g_array_unref);
    hotspots->is_prepared = g_new0(bool, (size_t)count + 1);
    split_adopt(tree, &tree->root, children, count, routed);
    return true;
}

void hotspots_free(struct hotspots *hotspots)
{
    tuple_table_deinit(&hotspots->codes);
    key_map_deinit(&hotspots->index_of_pair);
    g_clear_pointer(&hotspots->spots, g_array_unref);
    g_ptr_array_unref(hotspots->gathered);
    g_free(hotspots->code_plus_one_of_key);
    g_free(hotspots->is_prepared);
    g_free(hotspots);
}

bool hotspot_starts_from_total(const struct tree *tree, const struct node *hotspot)
{
    const bool has_self = hotspot->cost.self[SIDE_NEW].samples || hotspot->cost.self[SIDE_BASE].samples;
    return tree->shape.by_total || tree->shape.hotspot_direction == TOWARD_CALLEES || !has_self;
}

/* Counts the members of the wanted hotspots, and stores them where there is room already. */
static void gather(const struct tree *tree, struct node *const *wanted, bool stores)
{
    const struct lens lens = tree->hotspots->lens;
    const enum direction direction = tree->shape.hotspot_direction;
    const uint32_t count = tree->root.child_count;
    g_autofree uint32_t *last_entry_plus_one = g_new0(uint32_t, count);
    for (uint32_t i = 0; i < tree->selection->entry_count; i++) {
        const struct entry *entry = &tree->selection->entries[i];
        struct step step;
        for (bool more = lens_first(&lens, entry, direction, &step); more;
             more = lens_next(&lens, entry, direction, &step)) {
            const uint32_t index = hotspot_at(tree, entry, step);
            if (index >= count || !wanted[index] || last_entry_plus_one[index] == i + 1)
                continue;
            last_entry_plus_one[index] = i + 1;
            if (stores)
                wanted[index]->members[wanted[index]->member_count] = (struct member){i, step};
            wanted[index]->member_count++;
        }
    }
}

void hotspots_prepare(struct tree *tree, struct node *hotspot)
{
    struct hotspots *hotspots = tree->hotspots;
    if (!hotspot_starts_from_total(tree, hotspot) || hotspots->is_prepared[hotspot->hotspot_number])
        return;
    const uint32_t count = tree->root.child_count;
    const bool takes_all = hotspots->single_passes++ >= MOST_SINGLE_PASSES;
    g_autofree struct node **wanted = g_new0(struct node *, count);
    for (struct node *node = tree->root.children; node < tree->root.children + count; node++) {
        if ((node != hotspot && !takes_all) || hotspots->is_prepared[node->hotspot_number] ||
            !hotspot_starts_from_total(tree, node))
            continue;
        hotspots->is_prepared[node->hotspot_number] = true;
        wanted[node->hotspot_number] = node;
        node->member_count = 0;
    }
    gather(tree, wanted, false);
    for (uint32_t i = 0; i < count; i++) {
        if (wanted[i]) {
            g_ptr_array_add(hotspots->gathered,
                            wanted[i]->members = g_new(struct member, wanted[i]->member_count));
            wanted[i]->member_count = 0;
        }
    }
    gather(tree, wanted, true);
}

static int compare_codes(struct code_key left, struct code_key right)
{
    int order = g_strcmp0(left.function.signature, right.function.signature);
    order = order ? order : g_strcmp0(left.function.module, right.function.module);
    order = order ? order : g_strcmp0(left.file, right.file);
    return order ? order : COMPARE(left.line, right.line);
}

int hotspots_compare_keys(const struct tree *tree, const struct node *left_node,
                          const struct node *right_node)
{
    const struct group *left = tuple_table_at(&tree->selection->groups, left_node->group);
    const struct group *right = tuple_table_at(&tree->selection->groups, right_node->group);
    int order = g_strcmp0(left->comm, right->comm);
    order = order ? order : COMPARE(left->pid, right->pid);
    order = order ? order : COMPARE(left->tid, right->tid);
    order = order ? order : COMPARE(left->cpu, right->cpu);
    return order ? order
                 : compare_codes(code_key_of(tree, left_node->site), code_key_of(tree, right_node->site));
}
