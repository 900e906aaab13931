#include "analysis/rows/search.h"

#include "analysis/rows/columns.h"
#include "analysis/tree/hotspots.h"
#include "base/compare.h"

#include <stdlib.h>

enum { CANCEL_INTERVAL = 1024 };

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
    struct tally matched[SIDES];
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
    return tree->shape.view != VIEW_AROUND && tree->shape.view != VIEW_HOTSPOTS;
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

/* Most stacks hold no match, and this is far cheaper than following one down. */
static bool may_match(const bool *frame_matches, const struct weighted_stack *stack)
{
    for (uint32_t i = 0; i < stack->depth; i++)
        if (frame_matches[stack->frames[i].index])
            return true;
    return false;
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
        g_array_index(search->matches, struct match, index).weights[stack->side] += stack->weight;
        has_matched = true;
    }
    search->stack_matches[origin_at(search->tree, origin)->cursors[cursor].stack] |= has_matched;
}

static void search_stacks(struct search *search, const atomic_bool *cancel)
{
    const struct tree *tree = search->tree;
    const struct frame_symbols *symbols = tree->symbols;
    g_autofree bool *frame_matches = g_new0(bool, symbols->frame_count);
    for (uint32_t i = 0; i < symbols->site_count; i++)
        frame_matches[symbols->sites[i].frame.index] |=
            search->function_matches[symbols->sites[i].function.index];
    const uint32_t origins = root_has_cursors(tree) ? 1 : tree->root.child_count;
    for (uint32_t origin = 0; origin < origins; origin++) {
        const struct node *node = origin_at(tree, origin);
        for (uint32_t i = 0; i < node->cursor_count && (i % CANCEL_INTERVAL || !is_cancelled(cancel)); i++) {
            const struct weighted_stack *stack = &tree->selection->stacks[node->cursors[i].stack];
            if (may_match(frame_matches, stack))
                search_cursor(search, origin, i, stack);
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

static void mark_stacks_through_functions(struct search *search)
{
    const struct tree *tree = search->tree;
    for (uint32_t i = 0; i < tree->selection->stack_count; i++) {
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
    for (guint i = 0; i < search->matches->len; i++) {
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
            tally_add(&search->matched[selection->stacks[i].side], stack_tally(&selection->stacks[i]));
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
        mark_stacks_through_functions(search);
    /* Self times add up, but other matches can share samples. */
    if (by_total || search->matches->len > found_in_rows) {
        mark_stacks_of_hotspots(search);
        sum_marked_stacks(search);
    }
}

struct search *search_new(struct tree *tree, const struct folds *folds, const struct row *rows,
                          uint32_t row_count, struct search_target target, const atomic_bool *cancel)
{
    const uint32_t function_count = tuple_table_count(&tree->symbols->functions);
    struct search *search = g_new(struct search, 1);
    *search = (struct search){tree, folds, rows, g_new(bool, function_count),
                              .matches = g_array_new(FALSE, FALSE, sizeof(struct match))};
    for (uint32_t i = 0; i < function_count; i++)
        search->function_matches[i] =
            target.pattern ? pattern_matches(target.pattern,
                                             frame_symbols_function(tree->symbols, (function_id){i})->name)
                           : i == target.function.index;
    search->stack_matches = g_new0(bool, tree->selection->stack_count);
    if (tree->shape.view == VIEW_HOTSPOTS && target.pattern) {
        search_hotspots(search, row_count, target.pattern, cancel);
    } else if (search_is_of_rows(search)) {
        search_rows(search, row_count, target.pattern);
    } else {
        search_stacks(search, cancel);
        sum_marked_stacks(search);
    }
    g_clear_pointer(&search->stack_matches, g_free);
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
