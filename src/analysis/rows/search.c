#include "analysis/rows/search.h"

#include "analysis/rows/columns.h"
#include "analysis/selection/stack_search.h"
#include "analysis/tree/hotspots.h"
#include "base/compare.h"

#include <stdlib.h>

struct match {
    uint64_t weights[SIDES];
    uint32_t depth;
    uint32_t origin; /* the node that the cursor is of, or NO_INDEX */
    uint32_t cursor; /* or, without an origin, the row */
};

struct search {
    struct tree *tree;
    const struct folds *folds;
    const struct row *rows;
    bool *function_matches;
    GArray *matches;
    bool is_sorted;
    struct key_map index_of_path;
    bool *stack_matches; /* while searching; a sample counts once, however many matches it is under */
    struct tally matched[MOST_SERIES];
    const char *failure;
};

/* A cursor on its way down the tree. */
struct descent {
    struct node_rule rule;
    struct stack_position position;
    uint64_t path;
    uint32_t depth;
};

static bool root_has_cursors(const struct tree *tree)
{
    return shape_traits(&tree->shape)->roots == ROOTS_STACK_ENDS;
}

static const struct node *origin_at(const struct tree *tree, uint32_t origin)
{
    return root_has_cursors(tree) ? &tree->root : &tree->root.children[origin];
}

static struct descent begin_descent(const struct search *search, uint32_t origin, uint32_t cursor)
{
    const struct node *node = origin_at(search->tree, origin);
    const bool is_root = node == &search->tree->root;
    return (struct descent){node->rule, node->cursors[cursor].position,
                            is_root ? ROOT_PATH : path_extend(ROOT_PATH, node->identity), !is_root};
}

static inline bool descend(const struct search *search, const struct weighted_stack *stack,
                           struct descent *descent)
{
    struct edge edge;
    if (!node_follow(descent->rule, &search->tree->stack_view, stack, &descent->position, &edge))
        return false;
    descent->path = path_extend(descent->path, edge_identity(edge));
    descent->rule = edge_rule(descent->rule, edge);
    descent->depth++;
    if (search->folds->has_expansions && !edge.is_line)
        descent->rule.expansions =
            folds_get(search->folds, descent->path).flags & (EXPAND_INLINES | EXPAND_LINES);
    return true;
}

static void search_cursor(struct search *search, uint32_t origin, uint32_t cursor,
                          const struct weighted_stack *stack)
{
    struct descent descent = begin_descent(search, origin, cursor);
    bool has_matched = false;
    while (descend(search, stack, &descent)) {
        if (descent.rule.kind != NODE_FRAME ||
            !search->function_matches[stack_view_function(&search->tree->stack_view, stack, descent.position)
                                          .index])
            continue;
        const uint32_t index = key_map_number(&search->index_of_path, descent.path);
        if (index == search->matches->len)
            g_array_append_vals(search->matches, &(struct match){.depth = descent.depth, origin, cursor}, 1);
        if (stack->series < scale_sides(&search->tree->scale))
            g_array_index(search->matches, struct match, index).weights[stack->series] += stack->weight;
        has_matched = true;
    }
    search->stack_matches[origin_at(search->tree, origin)->cursors[cursor].stack] |= has_matched;
}

static void search_stacks(struct search *search)
{
    const struct tree *tree = search->tree;
    /* Most stacks hold no match, and finding that out is far cheaper than following one down the tree. */
    g_autofree bool *may_match = selection_search_stacks(
        tree->selection, (struct stack_search){search->function_matches, .inlined_too = true}, tree->cancel);
    const uint32_t origins = root_has_cursors(tree) ? 1 : tree->root.child_count;
    for (uint32_t origin = 0; origin < origins; origin++) {
        const struct node *node = origin_at(tree, origin);
        for (uint32_t i = 0; i < node->cursor_count && !is_cancelled_at(tree->cancel, i); i++)
            if (may_match[node->cursors[i].stack])
                search_cursor(search, origin, i, &tree->selection->stacks[node->cursors[i].stack]);
    }
}

/* Once the expression has given up, nothing more is tried: each further name could take as long again. */
static bool name_matches(struct search *search, const GRegex *pattern, const char *name)
{
    if (search->failure || is_cancelled(search->tree->cancel))
        return false;
    const enum pattern_outcome outcome = pattern_match(pattern, name);
    if (outcome == PATTERN_GAVE_UP) {
        g_autofree char *failure = pattern_describe_failure(pattern, name);
        search->failure = string_pool_add(&search->tree->symbols->strings, failure);
    }
    return outcome == PATTERN_MATCH;
}

/* The user types what the screen shows, which is the short name. */
static bool function_matches(struct search *search, const GRegex *pattern, function_id function)
{
    struct frame_symbols *symbols = search->tree->symbols;
    const char *name = frame_symbols_function(symbols, function)->name;
    if (name_matches(search, pattern, name))
        return true;
    const char *short_name = frame_symbols_short_name(symbols, function);
    return !g_str_equal(short_name, name) && name_matches(search, pattern, short_name);
}

/* Where hotspots are modules or threads, the functions are inside them. */
static bool has_functions_inside(const struct tree *tree)
{
    return tree->hotspots && tree->shape.mode <= GRAPH_ABSOLUTE && tree->root.child_count &&
           tree->root.children->rule.kind == NODE_GROUP;
}

static bool row_matches(struct search *search, const struct row *row, const GRegex *pattern)
{
    if (row->kind == ROW_LINE || row->kind == ROW_MORE)
        return false;
    if (row->has_function && search->function_matches[row->function.index])
        return true;
    if (pattern && row->line && row->place && name_matches(search, pattern, row->place))
        return true;
    return pattern && !row->is_named_by_function && name_matches(search, pattern, row->name);
}

static void search_rows(struct search *search, uint32_t count, const GRegex *pattern)
{
    const struct scale *scale = &search->tree->scale;
    const bool skips_frames = pattern && has_functions_inside(search->tree); /* the stacks will yield them */
    for (uint32_t i = 0; i < count; i++) {
        const struct row *row = &search->rows[i];
        if ((skips_frames && row->depth) || !row_matches(search, row, pattern))
            continue;
        const struct tally *sides = row_measure(row, &search->tree->shape);
        /* A function's own hotspot comes before its rows among the callers of others. */
        const uint64_t bonus = row->kind == ROW_HOTSPOT ? 1ULL << 63 : 0;
        const struct match match = {
            {sides[SIDE_NEW].weight | bonus, sides[scale_sides(scale) - 1].weight | bonus},
            row->depth,
            NO_INDEX,
            i};
        g_array_append_val(search->matches, match);
        /* Both sides around a function have the same samples. */
        if (row->depth == 0 && (shape_traits(&search->tree->shape)->roots != ROOTS_AROUND || i == 0))
            tallies_add(search->matched, sides, scale->series_count);
    }
}

static void mark_stacks_through_functions(struct search *search)
{
    const struct tree *tree = search->tree;
    for (uint32_t i = 0; i < tree->selection->stack_count && !is_cancelled_at(tree->cancel, i); i++) {
        const struct weighted_stack *stack = &tree->selection->stacks[i];
        struct stack_position position;
        for (bool more = stack_view_first(&tree->stack_view, stack, TOWARD_CALLERS, &position);
             more && !search->stack_matches[i];
             more = stack_view_next(&tree->stack_view, stack, TOWARD_CALLERS, &position))
            search->stack_matches[i] =
                search->function_matches[stack_view_function(&tree->stack_view, stack, position).index];
    }
}

/* For the hotspots that matched by something other than a function. Rows are in the order of their nodes. */
static void mark_stacks_of_hotspots(struct search *search)
{
    struct node *node = search->tree->root.children;
    for (guint i = 0; i < search->matches->len && !is_cancelled(search->tree->cancel); i++) {
        const struct match *match = &g_array_index(search->matches, struct match, i);
        const struct row *row = match->origin == NO_INDEX ? &search->rows[match->cursor] : NULL;
        if (!row || row->kind != ROW_HOTSPOT ||
            (row->has_function && search->function_matches[row->function.index]))
            continue;
        while (path_extend(ROOT_PATH, node->identity) != row->path)
            node++;
        hotspots_prepare(search->tree, node);
        for (uint32_t cursor = 0; cursor < node->cursor_count; cursor++)
            search->stack_matches[node->cursors[cursor].stack] = true;
    }
}

static void sum_marked_stacks(struct search *search)
{
    const struct selection *selection = search->tree->selection;
    memset(search->matched, 0, sizeof search->matched);
    for (uint32_t i = 0; i < selection->stack_count; i++)
        if (search->stack_matches[i])
            tally_add(&search->matched[selection->stacks[i].series], stack_tally(&selection->stacks[i]));
}

static void search_inside_hotspots(struct search *search)
{
    struct tree *tree = search->tree;
    for (uint32_t i = 0; i < tree->root.child_count && !is_cancelled(tree->cancel); i++)
        hotspots_prepare(tree, &tree->root.children[i]);
    search_stacks(search);
}

static void search_hotspots(struct search *search, uint32_t row_count, const GRegex *pattern)
{
    const bool by_total = search->tree->shape.by_total;
    search_rows(search, row_count, pattern);
    const guint found_in_rows = search->matches->len;
    if (has_functions_inside(search->tree))
        search_inside_hotspots(search);
    else if (by_total && found_in_rows)
        mark_stacks_through_functions(search);
    /* Self times add up, but other matches can share samples. */
    if (by_total || search->matches->len > found_in_rows) {
        mark_stacks_of_hotspots(search);
        sum_marked_stacks(search);
    }
}

static void recall_or_search_stacks(struct search *search, function_id function)
{
    struct tree *tree = search->tree;
    if (tree->sought_matches && tree->sought_function.index == function.index) {
        g_array_append_vals(search->matches, tree->sought_matches->data, tree->sought_matches->len);
        memcpy(search->matched, tree->sought_weight, sizeof search->matched);
        return;
    }
    search_stacks(search);
    sum_marked_stacks(search);
    if (is_cancelled(tree->cancel))
        return;
    g_clear_pointer(&tree->sought_matches, g_array_unref);
    tree->sought_function = function;
    tree->sought_matches = g_array_copy(search->matches);
    memcpy(tree->sought_weight, search->matched, sizeof search->matched);
}

struct search *search_new(struct tree *tree, const struct folds *folds, const struct row *rows,
                          uint32_t row_count, struct search_target target)
{
    const uint32_t function_count = tuple_table_count(&tree->symbols->functions);
    struct search *search = g_new(struct search, 1);
    *search = (struct search){tree, folds, rows, g_new(bool, function_count),
                              .matches = g_array_new(FALSE, FALSE, sizeof(struct match))};
    for (uint32_t i = 0; i < function_count; i++)
        search->function_matches[i] = target.pattern
                                          ? function_matches(search, target.pattern, (function_id){i})
                                          : i == target.function.index;
    search->stack_matches = g_new0(bool, tree->selection->stack_count);
    if (tree->hotspots && target.pattern) {
        search_hotspots(search, row_count, target.pattern);
    } else if (search_is_of_rows(search)) {
        search_rows(search, row_count, target.pattern);
    } else if (!target.pattern && !folds->has_expansions) {
        recall_or_search_stacks(search, target.function);
    } else {
        search_stacks(search);
        sum_marked_stacks(search);
    }
    g_clear_pointer(&search->stack_matches, g_free);
    key_map_deinit(&search->index_of_path);
    if (search->failure)
        g_array_set_size(search->matches, 0);
    if (is_cancelled(tree->cancel))
        g_clear_pointer(&search, search_free);
    return search;
}

void search_free(struct search *search)
{
    g_array_unref(search->matches);
    g_free(search->function_matches);
    g_free(search);
}

const char *search_failure(const struct search *search)
{
    return search->failure;
}

bool search_is_of_rows(const struct search *search)
{
    const struct shape *shape = &search->tree->shape;
    return shape_traits(shape)->layout != LAYOUT_FLAME &&
           (search->tree->hotspots || shape->mode > GRAPH_ABSOLUTE);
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
    return order ? order : COMPARE(left->cursor, right->cursor);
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

void search_node_path(struct search *search, uint32_t rank, struct node_path *node_path)
{
    const struct match *match = match_at(search, rank);
    if (match->origin == NO_INDEX) {
        node_path_of_row(search->rows, match->cursor, node_path);
        return;
    }
    const struct stack_cursor *cursor = &origin_at(search->tree, match->origin)->cursors[match->cursor];
    struct descent descent = begin_descent(search, match->origin, match->cursor);
    node_path->paths = g_renew(uint64_t, node_path->paths, match->depth);
    node_path->paths[0] = descent.path;
    while (descent.depth < match->depth &&
           descend(search, &search->tree->selection->stacks[cursor->stack], &descent))
        node_path->paths[descent.depth - 1] = descent.path;
    node_path->length = descent.depth;
}
