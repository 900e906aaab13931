#include "analysis/search.h"

#include "analysis/columns.h"
#include "analysis/hotspots.h"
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
    bool *entry_matches; /* while searching; a sample counts once, however many matches it is under */
    struct tally matched[SIDES];
};

/* A member on its way down the tree. */
struct descent {
    struct node_rule rule;
    struct step step;
    uint64_t path;
    uint32_t depth;
};

static bool root_has_members(const struct tree *tree)
{
    return tree->shape.view != VIEW_AROUND && tree->shape.view != VIEW_HOTSPOTS;
}

static const struct node *origin_at(const struct tree *tree, uint32_t origin)
{
    return root_has_members(tree) ? &tree->root : &tree->root.children[origin];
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
    search->entry_matches[origin_at(search->tree, origin)->members[member].entry] |= has_matched;
}

static void search_stacks(struct search *search, const atomic_bool *cancel)
{
    const struct tree *tree = search->tree;
    const struct catalog *catalog = tree->catalog;
    g_autofree bool *frame_matches = g_new0(bool, catalog->frame_count);
    for (uint32_t i = 0; i < catalog->site_count; i++)
        frame_matches[catalog->sites[i].frame.index] |=
            search->function_matches[catalog->sites[i].function.index];
    const uint32_t origins = root_has_members(tree) ? 1 : tree->root.child_count;
    for (uint32_t origin = 0; origin < origins; origin++) {
        const struct node *node = origin_at(tree, origin);
        for (uint32_t i = 0; i < node->member_count && (i % CANCEL_INTERVAL || !is_cancelled(cancel)); i++) {
            const struct entry *entry = &tree->selection->entries[node->members[i].entry];
            if (may_match(frame_matches, entry))
                search_member(search, origin, i, entry);
        }
    }
}

/* Where hotspots are modules or threads, the functions are inside them. */
static bool has_functions_inside(const struct tree *tree)
{
    return tree->shape.view == VIEW_HOTSPOTS && tree->shape.mode <= GRAPH_ABSOLUTE &&
           tree->root.child_count && tree->root.children->rule.kind == NODE_GROUP;
}

static bool row_matches(const struct search *search, const struct row *row, const GRegex *pattern)
{
    if (row->kind == ROW_LINE || row->kind == ROW_MORE)
        return false;
    if (row->has_function && search->function_matches[row->function.index])
        return true;
    const bool is_named_by_function = row->has_function && (!row->fields || row->fields->texts[SORT_SYMBOL]);
    return pattern && !is_named_by_function && pattern_matches(pattern, row->name);
}

static void search_rows(struct search *search, uint32_t count, const GRegex *pattern)
{
    const bool skips_frames = pattern && has_functions_inside(search->tree); /* the stacks will yield them */
    for (uint32_t i = 0; i < count; i++) {
        const struct row *row = &search->rows[i];
        if ((skips_frames && row->depth) || !row_matches(search, row, pattern))
            continue;
        const struct tally *sides = row_measure(row, &search->tree->shape);
        /* A function's own hotspot comes before its rows among the callers of others. */
        const uint64_t bonus = row->kind == ROW_HOTSPOT ? 1ULL << 63 : 0;
        const struct match match = {
            {sides[SIDE_NEW].weight | bonus, sides[SIDE_BASE].weight | bonus}, row->depth, NO_INDEX, i};
        g_array_append_val(search->matches, match);
        /* Both sides around a function have the same samples. */
        const bool counts = row->depth == 0 && (search->tree->shape.view != VIEW_AROUND || i == 0);
        for (int side = 0; side < SIDES && counts; side++)
            tally_add(&search->matched[side], sides[side]);
    }
}

static void mark_entries_through_functions(struct search *search)
{
    const struct tree *tree = search->tree;
    for (uint32_t i = 0; i < tree->selection->entry_count; i++) {
        const struct entry *entry = &tree->selection->entries[i];
        struct step step;
        for (bool more = lens_first(&tree->lens, entry, TOWARD_CALLERS, &step);
             more && !search->entry_matches[i]; more = lens_next(&tree->lens, entry, TOWARD_CALLERS, &step))
            search->entry_matches[i] =
                search->function_matches[lens_function(&tree->lens, entry, step).index];
    }
}

/* For the hotspots that matched by something other than a function. Rows are in the order of their nodes. */
static void mark_entries_of_hotspots(struct search *search)
{
    struct node *node = search->tree->root.children;
    for (guint i = 0; i < search->matches->len; i++) {
        const struct match *match = &g_array_index(search->matches, struct match, i);
        const struct row *row = match->origin == NO_INDEX ? &search->rows[match->member] : NULL;
        if (!row || row->kind != ROW_HOTSPOT ||
            (row->has_function && search->function_matches[row->function.index]))
            continue;
        while (path_extend(ROOT_PATH, node->identity) != row->path)
            node++;
        hotspots_prepare(search->tree, node);
        for (uint32_t member = 0; member < node->member_count; member++)
            search->entry_matches[node->members[member].entry] = true;
    }
}

static void sum_marked_entries(struct search *search)
{
    const struct selection *selection = search->tree->selection;
    memset(search->matched, 0, sizeof search->matched);
    for (uint32_t i = 0; i < selection->entry_count; i++)
        if (search->entry_matches[i])
            tally_add(&search->matched[selection->entries[i].side], entry_tally(&selection->entries[i]));
}

static void search_inside_hotspots(struct search *search, const atomic_bool *cancel)
{
    struct tree *tree = search->tree;
    for (uint32_t i = 0; i < tree->root.child_count; i++)
        hotspots_prepare(tree, &tree->root.children[i]);
    search_stacks(search, cancel);
}

static void search_hotspots(struct search *search, uint32_t row_count, const GRegex *pattern,
                            const atomic_bool *cancel)
{
    const bool by_total = search->tree->shape.by_total;
    search_rows(search, row_count, pattern);
    const guint found_in_rows = search->matches->len;
    if (has_functions_inside(search->tree))
        search_inside_hotspots(search, cancel);
    else if (by_total && found_in_rows)
        mark_entries_through_functions(search);
    /* Self times add up, but other matches can share samples. */
    if (by_total || search->matches->len > found_in_rows) {
        mark_entries_of_hotspots(search);
        sum_marked_entries(search);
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
    search->entry_matches = g_new0(bool, tree->selection->entry_count);
    if (tree->shape.view == VIEW_HOTSPOTS && target.pattern) {
        search_hotspots(search, row_count, target.pattern, cancel);
    } else if (search_is_of_rows(search)) {
        search_rows(search, row_count, target.pattern);
    } else {
        search_stacks(search, cancel);
        sum_marked_entries(search);
    }
    g_clear_pointer(&search->entry_matches, g_free);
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
