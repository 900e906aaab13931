#include "analysis/search.h"

#include "base/compare.h"

#include <stdlib.h>

enum { CANCEL_INTERVAL = 1024 };

struct match {
    uint64_t weights[SIDES];
    uint32_t depth;
    uint32_t origin; /* the node that the member is of, or NO_INDEX */
    uint32_t member; /* or, without an origin, the row */
};

struct search {
    struct tree *tree;
    const struct folds *folds;
    const struct row *rows;
    bool *function_matches;
    GArray *matches;
    bool is_sorted;
    struct key_map index_of_path;
    struct tally matched[SIDES];
};

/* A member on its way down the tree. */
struct descent {
    struct node_rule rule;
    struct step step;
    uint64_t path;
    uint32_t depth;
};

static const struct node *origin_at(const struct tree *tree, uint32_t origin)
{
    return tree->shape.view == VIEW_AROUND ? &tree->root.children[origin] : &tree->root;
}

static struct descent begin_descent(const struct search *search, uint32_t origin, uint32_t member)
{
    const struct node *node = origin_at(search->tree, origin);
    const bool is_root = node == &search->tree->root;
    return (struct descent){node->rule, node->members[member].step,
                            is_root ? ROOT_PATH : path_extend(ROOT_PATH, node->identity), !is_root};
}

static inline bool descend(const struct search *search, const struct entry *entry, struct descent *descent)
{
    struct edge edge;
    if (!node_follow(descent->rule, &search->tree->lens, entry, &descent->step, &edge))
        return false;
    descent->path = path_extend(descent->path, edge_identity(edge));
    descent->rule = edge_rule(descent->rule, edge);
    descent->depth++;
    if (search->folds->has_expansions && !edge.is_line)
        descent->rule.expansions =
            folds_get(search->folds, descent->path).flags & (EXPAND_INLINES | EXPAND_LINES);
    return true;
}

/* Most stacks hold no match, and this is far cheaper than following one down. */
static bool may_match(const bool *frame_matches, const struct entry *entry)
{
    for (uint32_t i = 0; i < entry->depth; i++)
        if (frame_matches[entry->frames[i].index])
            return true;
    return false;
}

static void search_member(struct search *search, uint32_t origin, uint32_t member, const struct entry *entry)
{
    struct descent descent = begin_descent(search, origin, member);
    bool has_matched = false;
    while (descend(search, entry, &descent)) {
        if (descent.rule.kind != NODE_FRAME ||
            !search->function_matches[lens_function(&search->tree->lens, entry, descent.step).index])
            continue;
        const uint32_t index = key_map_number(&search->index_of_path, descent.path);
        if (index == search->matches->len)
            g_array_append_vals(search->matches, &(struct match){.depth = descent.depth, origin, member}, 1);
        g_array_index(search->matches, struct match, index).weights[entry->side] += entry->weight;
        has_matched = true;
    }
    if (has_matched && origin == 0)
        tally_add(&search->matched[entry->side], entry_tally(entry));
}

static void search_stacks(struct search *search, const atomic_bool *cancel)
{
    const struct tree *tree = search->tree;
    const struct catalog *catalog = tree->catalog;
    g_autofree bool *frame_matches = g_new0(bool, catalog->frame_count);
    for (uint32_t i = 0; i < catalog->site_count; i++)
        frame_matches[catalog->sites[i].frame.index] |=
            search->function_matches[catalog->sites[i].function.index];
    const uint32_t origins = tree->shape.view == VIEW_AROUND ? tree->root.child_count : 1;
    for (uint32_t origin = 0; origin < origins; origin++) {
        const struct node *node = origin_at(tree, origin);
        for (uint32_t i = 0; i < node->member_count && (i % CANCEL_INTERVAL || !is_cancelled(cancel)); i++) {
            const struct entry *entry = &tree->selection->entries[node->members[i].entry];
            if (may_match(frame_matches, entry))
                search_member(search, origin, i, entry);
        }
    }
}

static void search_rows(struct search *search, uint32_t count, struct search_target target)
{
    for (uint32_t i = 0; i < count; i++) {
        const struct row *row = &search->rows[i];
        const bool is_function =
            row->has_function && (!row->fields || row->fields->texts[SORT_SYMBOL] || !target.pattern);
        if (row->kind == ROW_LINE || row->kind == ROW_MORE ||
            !(is_function ? search->function_matches[row->function.index]
                          : target.pattern && pattern_matches(target.pattern, row->name)))
            continue;
        const struct tally *sides =
            row->kind == ROW_HOTSPOT && !search->tree->shape.by_total ? row->cost.self : row->cost.total;
        /* A function's own hotspot comes before its rows among the callers of others. */
        const uint64_t bonus = row->kind == ROW_HOTSPOT ? 1ULL << 63 : 0;
        const struct match match = {
            {sides[SIDE_NEW].weight | bonus, sides[SIDE_BASE].weight | bonus}, row->depth, NO_INDEX, i};
        g_array_append_val(search->matches, match);
        for (int side = 0; side < SIDES && row->depth == 0; side++)
            tally_add(&search->matched[side], row->cost.self[side]);
    }
}

struct search *search_new(struct tree *tree, const struct folds *folds, const struct row *rows,
                          uint32_t row_count, struct search_target target, const atomic_bool *cancel)
{
    const uint32_t function_count = tuple_table_count(&tree->catalog->functions);
    struct search *search = g_new(struct search, 1);
    *search = (struct search){tree, folds, rows, g_new(bool, function_count),
                              .matches = g_array_new(FALSE, FALSE, sizeof(struct match))};
    for (uint32_t i = 0; i < function_count; i++)
        search->function_matches[i] =
            target.pattern
                ? pattern_matches(target.pattern, catalog_function(tree->catalog, (function_id){i})->name)
                : i == target.function.index;
    if (search_is_of_rows(search))
        search_rows(search, row_count, target);
    else
        search_stacks(search, cancel);
    key_map_deinit(&search->index_of_path);
    if (is_cancelled(cancel))
        g_clear_pointer(&search, search_free);
    return search;
}

void search_free(struct search *search)
{
    g_array_unref(search->matches);
    g_free(search->function_matches);
    g_free(search);
}

bool search_is_of_rows(const struct search *search)
{
    const struct shape *shape = &search->tree->shape;
    return shape->view != VIEW_FLAME && (shape->view == VIEW_HOTSPOTS || shape->mode > GRAPH_ABSOLUTE);
}

uint32_t search_count(const struct search *search)
{
    return search->matches->len;
}

double search_percent(const struct search *search)
{
    return scale_percent(&search->tree->scale, search->matched);
}

static int compare_matches(const void *left_match, const void *right_match)
{
    const struct match *left = left_match;
    const struct match *right = right_match;
    int order = COMPARE(MAX(right->weights[SIDE_NEW], right->weights[SIDE_BASE]),
                        MAX(left->weights[SIDE_NEW], left->weights[SIDE_BASE]));
    order = order ? order : COMPARE(left->depth, right->depth);
    order = order ? order : COMPARE(left->origin, right->origin);
    return order ? order : COMPARE(left->member, right->member);
}

/* The first needs no sorting, and is all that is asked for while the user types. */
static const struct match *match_at(struct search *search, uint32_t rank)
{
    const struct match *matches = (const struct match *)search->matches->data;
    if (rank > 0 && !search->is_sorted) {
        g_array_sort(search->matches, compare_matches);
        search->is_sorted = true;
    }
    const struct match *best = &matches[rank];
    for (uint32_t i = 1; !search->is_sorted && i < search->matches->len; i++)
        best = compare_matches(&matches[i], best) < 0 ? &matches[i] : best;
    return best;
}

void trail_of_row(const struct row *rows, uint32_t index, struct trail *trail)
{
    trail->length = rows[index].depth + 1;
    trail->paths = g_renew(uint64_t, trail->paths, trail->length);
    for (; index != NO_INDEX; index = rows[index].parent)
        trail->paths[rows[index].depth] = rows[index].path;
}

void search_trail(struct search *search, uint32_t rank, struct trail *trail)
{
    const struct match *match = match_at(search, rank);
    if (match->origin == NO_INDEX) {
        trail_of_row(search->rows, match->member, trail);
        return;
    }
    const struct member *member = &origin_at(search->tree, match->origin)->members[match->member];
    struct descent descent = begin_descent(search, match->origin, match->member);
    trail->paths = g_renew(uint64_t, trail->paths, match->depth);
    trail->paths[0] = descent.path;
    while (descent.depth < match->depth &&
           descend(search, &search->tree->selection->entries[member->entry], &descent))
        trail->paths[descent.depth - 1] = descent.path;
    trail->length = descent.depth;
}
