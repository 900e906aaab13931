#include "analysis/tree/my_lines.h"

#include "analysis/my_code/my_code.h"
#include "analysis/symbols/matching.h"
#include "analysis/tree/split.h"
#include "base/containers/key_map.h"

/* Sums weights by key, and follows which key is the heaviest. Ties go by the names and lines of the keys'
 * sites, so that the order of the stacks does not matter. */
struct heaviest_key {
    struct key_map index_of_key;
    GArray *weights;
    bool is_found;
    uint32_t key;
    site_id site;
    uint64_t weight;
};

static void heaviest_key_add(struct heaviest_key *heaviest, const struct frame_symbols *symbols, uint32_t key,
                             site_id site, uint64_t weight)
{
    if (!heaviest->weights)
        heaviest->weights = g_array_new(FALSE, TRUE, sizeof(uint64_t));
    const uint32_t index = key_map_number(&heaviest->index_of_key, key);
    if (index == heaviest->weights->len)
        g_array_set_size(heaviest->weights, index + 1);
    const uint64_t sum = g_array_index(heaviest->weights, uint64_t, index) += weight;
    if (heaviest->is_found && (sum < heaviest->weight || (sum == heaviest->weight &&
                                                          sites_compare(symbols, site, heaviest->site) >= 0)))
        return;
    heaviest->site = site;
    heaviest->is_found = true;
    heaviest->key = key;
    heaviest->weight = sum;
}

static void heaviest_function_add(struct heaviest_key *heaviest, const struct frame_symbols *symbols,
                                  site_id site, uint64_t weight)
{
    heaviest_key_add(heaviest, symbols, symbols->sites[site.index].function.index, site, weight);
}

static void heaviest_key_deinit(struct heaviest_key *heaviest)
{
    key_map_deinit(&heaviest->index_of_key);
    g_clear_pointer(&heaviest->weights, g_array_unref);
}

/* A row that only the base or another event has is described by that. */
static uint32_t described_series(const struct tree *tree, const struct tally *series)
{
    uint32_t index = 0;
    while (index + 1 < tree->scale.series_count && !series[index].samples)
        index++;
    return index;
}

/* A site of the base is shown with the new text, unless its line is no longer in that. */
static void locate(const struct tree *tree, const struct node *node, struct line_costs *costs)
{
    const struct frame_symbols *symbols = tree->symbols;
    const struct code_line *line = frame_symbols_line(symbols, symbols->sites[node->site.index].line);
    const struct source_position own = frame_symbols_own_position(symbols, node->site);
    const struct file_alignment *of_base = alignment_of_base(symbols->alignment, own.module, own.file);
    const struct file_alignment *of_new = alignment_of_new(symbols->alignment, line->file);
    costs->source = of_base && !line->is_old ? of_base->now : own;
    costs->source.line = line->is_old && of_base && !of_base->has_base_text ? 0 : line->number;
    costs->id = symbols->sites[node->site.index].line;
    costs->file = line->file;
    costs->number = line->is_old ? 0 : line->number;
    if (of_new && !of_base)
        costs->base_number = file_alignment_base_line(of_new, line->function, line->number);
    else if (tree->scale.compares && (of_base || node->cost.total[SIDE_BASE].samples))
        costs->base_number = own.line;
}

/* The kernel and the end of a wait come after a line without being called by it. */
static bool find_callee(const struct tree *tree, const uint8_t *categories,
                        const struct weighted_stack *stack, struct stack_position position, site_id *site)
{
    const struct stack_view whole = stack_view_plain(tree->symbols, true);
    if (!stack_view_next(&whole, stack, TOWARD_CALLEES, &position))
        return false;
    *site = stack_view_site(&whole, stack, position);
    const function_id callee = stack_view_function(&whole, stack, position);
    return !frame_symbols_function(tree->symbols, callee)->is_kernel &&
           categories[stack->frames[position.frame].index] != CATEGORY_WAITING &&
           !my_code_has(tree->selection->my_code, callee);
}

static void break_down(struct tree *tree, const struct node *node, const uint8_t *categories,
                       struct line_costs *costs)
{
    const uint32_t series = described_series(tree, node->cost.self);
    const double self = (double)node->cost.self[series].weight;
    uint64_t by_category[CATEGORY_COUNT] = {0};
    struct heaviest_key callees = {0};
    struct heaviest_key waits = {0};
    for (uint32_t i = 0; i < node->cursor_count && !is_cancelled_at(tree->cancel, i); i++) {
        const struct weighted_stack *stack = &tree->selection->stacks[node->cursors[i].stack];
        if (stack->series != series)
            continue;
        const enum category category = category_of_stack(categories, stack);
        by_category[category] += stack->weight;
        site_id callee;
        if (find_callee(tree, categories, stack, node->cursors[i].position, &callee))
            heaviest_function_add(&callees, tree->symbols, callee, stack->weight);
        if (category == CATEGORY_WAITING)
            heaviest_function_add(&waits, tree->symbols,
                                  frame_symbols_site_of(tree->symbols, stack->frames[0], 0), stack->weight);
    }
    for (enum category category = 0; category < CATEGORY_COUNT; category++)
        costs->category = by_category[category] > by_category[costs->category] ? category : costs->category;
    costs->category_percent = percent_of((double)by_category[costs->category], self);
    if (callees.is_found) {
        costs->callee = frame_symbols_function(tree->symbols, (function_id){callees.key})->name;
        costs->short_callee = frame_symbols_short_name(tree->symbols, (function_id){callees.key});
        costs->callee_percent = percent_of((double)callees.weight, self);
    }
    costs->wait =
        waits.is_found ? frame_symbols_function(tree->symbols, (function_id){waits.key})->name : NULL;
    heaviest_key_deinit(&callees);
    heaviest_key_deinit(&waits);
}

struct line_costs *my_lines_break_down(struct tree *tree)
{
    g_autofree uint8_t *categories = categories_of_frames(tree->symbols);
    struct line_costs *all = g_new0(struct line_costs, (size_t)tree->root.child_count + 1);
    for (uint32_t i = 0; i < tree->root.child_count; i++) {
        const struct node *node = &tree->root.children[i];
        struct line_costs *costs = &all[node->hotspot_number];
        locate(tree, node, costs);
        costs->has_self = node->cursor_count > 0;
        break_down(tree, node, categories, costs);
    }
    return all;
}

enum nearest_outcome { NEAREST_NONE, NEAREST_FOUND, NEAREST_PENDING };

static enum nearest_outcome find_in_stack(struct tree *tree, const bool *may_be_mine,
                                          const struct weighted_stack *stack, struct stack_position start,
                                          site_id *site)
{
    struct frame_symbols *symbols = tree->symbols;
    for (uint32_t index = start.frame; index < stack->depth; index++) {
        const frame_id frame = stack->frames[index];
        if (!may_be_mine[profile_frame(symbols->profile, frame)->module.index])
            continue;
        if (!frame_symbols_want(symbols, frame))
            return NEAREST_PENDING;
        for (uint32_t level = index == start.frame ? start.level : symbols->sites_of_frame[frame.index].count;
             level-- > 0;) {
            *site = frame_symbols_site_of(symbols, frame, level);
            if (my_code_has(tree->selection->my_code, symbols->sites[site->index].function))
                return NEAREST_FOUND;
        }
    }
    return NEAREST_NONE;
}

static struct nearest_line weigh_nearest_lines(struct tree *tree, const struct node *node)
{
    const struct selection *selection = tree->selection;
    g_autofree bool *may_be_mine = g_new(bool, selection->snapshot->module_count);
    for (module_id id = {0}; id.index < selection->snapshot->module_count; id.index++)
        may_be_mine[id.index] = my_code_may_be_in(selection->my_code, id);
    struct heaviest_key lines = {0};
    uint64_t whole = 0;
    struct nearest_line nearest = {0};
    for (uint32_t i = 0; i < node->cursor_count && !is_cancelled_at(tree->cancel, i); i++) {
        cursors_prefetch(selection->stacks, &node->cursors[i], node->cursor_count - i, 0);
        const struct weighted_stack *stack = &selection->stacks[node->cursors[i].stack];
        if (stack->series != SIDE_NEW)
            continue;
        site_id site;
        const enum nearest_outcome outcome =
            find_in_stack(tree, may_be_mine, stack, node->cursors[i].position, &site);
        nearest.is_pending |= outcome == NEAREST_PENDING;
        whole += stack->weight;
        if (outcome == NEAREST_FOUND)
            heaviest_key_add(&lines, tree->symbols, tree->symbols->sites[site.index].line.index, site,
                             stack->weight);
    }
    nearest.site = lines.site;
    nearest.is_found = lines.is_found;
    nearest.percent = percent_of((double)lines.weight, (double)whole);
    heaviest_key_deinit(&lines);
    return nearest;
}

bool tree_find_nearest_line(struct tree *tree, const struct node *node, struct nearest_line *nearest)
{
    if (tree->nearest_node != node || tree->nearest_detail_version != tree->symbols->detail_version) {
        tree->nearest = weigh_nearest_lines(tree, node);
        tree->nearest_node = is_cancelled(tree->cancel) ? NULL : node;
        tree->nearest_detail_version = tree->symbols->detail_version;
    }
    *nearest = tree->nearest;
    return tree->nearest_node && !nearest->is_pending;
}
