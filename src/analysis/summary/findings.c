#include "analysis/summary/findings.h"

#include "analysis/my_code/my_code.h"
#include "analysis/rows/describe.h"
#include "analysis/selection/chains.h"
#include "analysis/summary/changed_lines.h"
#include "analysis/summary/run_length.h"
#include "base/compare.h"
#include "base/hash.h"
#include "profile/thread_history.h"

#include <stdlib.h>

enum { FEWEST_FINDINGS = 3 };

/* A line under this share is a finding only to make up the fewest. If the first is, the profile is flat. */
static const double notable_percent = 5;

static bool has_fault(const struct summary *summary, const char *name)
{
    for (guint i = 0; i < summary->faults->len; i++)
        if (g_str_equal(g_array_index(summary->faults, struct remark, i).label, name))
            return true;
    return false;
}

static bool all_sides_have(const struct summary *summary, const char *name, uint32_t *index)
{
    const struct event *event = run_find_derived(summary, name, index);
    return event && (event->totals[SIDE_BASE].samples || !summary_has_samples(summary, SIDE_BASE));
}

static uint32_t choose_event(const struct summary *summary)
{
    uint32_t wall_index;
    uint32_t index;
    if (!all_sides_have(summary, WALL_TIME_EVENT, &wall_index) ||
        !run_find_derived(summary, WAIT_TIME_EVENT, &index))
        return NO_INDEX;
    /* Idle threads wait all the time, so the story is waiting only if the run as a whole kept no core busy.
     */
    const bool was_asked_for = summary->has_default_event && summary->default_event.index == wall_index;
    if (!was_asked_for && run_switched_in(summary) > run_seconds(summary) * 1e9 / 2)
        return NO_INDEX;
    /* One lost wake-up can send the whole of the critical path into the wrong thread. */
    return !has_fault(summary, "incomplete-waits") && all_sides_have(summary, CRITICAL_PATH_EVENT, &index)
               ? index
               : wall_index;
}

struct query findings_query(const struct query *query, const struct summary *summary)
{
    struct query lines = *query;
    lines.shape = (struct shape){.view = VIEW_LINES, .normalize = query->shape.normalize};
    scope_remove_filters(&lines.scope, FILTER_MY_CODE);
    scope_drop_further_events(&lines.scope);
    if (!lines.scope.event_name && lines.scope.event_index == NO_INDEX)
        lines.scope.event_index = choose_event(summary);
    return lines;
}

static double percent_of_whole(const struct findings *findings, uint64_t weight)
{
    return percent_of((double)weight, (double)findings->scale.whole[SIDE_NEW].weight);
}

static int compare_shares(const void *left_share, const void *right_share)
{
    const struct named_share *left = left_share;
    const struct named_share *right = right_share;
    const int order = COMPARE(right->percent, left->percent);
    return order ? order : strcmp(left->name, right->name);
}

static void list_waits(struct findings *findings, const struct frame_symbols *symbols,
                       const uint64_t *by_function)
{
    g_autoptr(GArray) waits = g_array_new(FALSE, FALSE, sizeof(struct named_share));
    for (function_id id = {0}; id.index < tuple_table_count(&symbols->functions); id.index++)
        if (by_function[id.index])
            g_array_append_vals(waits,
                                &(struct named_share){frame_symbols_function(symbols, id)->name,
                                                      percent_of_whole(findings, by_function[id.index])},
                                1);
    g_array_sort(waits, compare_shares);
    for (guint i = 0; i < MIN(waits->len, MOST_WAITS); i++)
        findings->waits[i] = g_array_index(waits, struct named_share, i);
}

static void sum_categories(struct findings *findings, const struct selection *selection)
{
    g_autofree uint8_t *of_frame = categories_of_frames(selection->symbols);
    g_autofree uint64_t *waits = g_new0(uint64_t, tuple_table_count(&selection->symbols->functions));
    uint64_t weights[CATEGORY_COUNT] = {0};
    for (const struct weighted_stack *stack = selection->stacks;
         stack < selection->stacks + selection->stack_count; stack++) {
        const enum category category = category_of_stack(of_frame, stack);
        const uint64_t weight = stack->series == SIDE_NEW ? stack->weight : 0;
        weights[category] += weight;
        if (category == CATEGORY_WAITING)
            waits[selection->symbols->function_of_frame[stack->frames->index].index] += weight;
    }
    size_t count = 0;
    for (enum category category = CATEGORY_COMPUTE; category < CATEGORY_COUNT; category++)
        if (weights[category])
            findings->categories[count++] =
                (struct named_share){category_name(category), percent_of_whole(findings, weights[category])};
    qsort(findings->categories, count, sizeof *findings->categories, compare_shares);
    findings->waiting_percent = percent_of_whole(findings, weights[CATEGORY_WAITING]);
    list_waits(findings, selection->symbols, waits);
}

static bool comes_first_by_name(const struct frame_symbols *symbols, const struct sequence *left,
                                const struct sequence *right)
{
    for (uint32_t i = 0; i < MIN(left->length, right->length); i++) {
        const int order = strcmp(frame_symbols_function(symbols, (function_id){left->values[i]})->name,
                                 frame_symbols_function(symbols, (function_id){right->values[i]})->name);
        if (order)
            return order < 0;
    }
    return left->length < right->length;
}

/* A line can hold a function and its closure. Where the closure ran, the callers come after the function. */
static uint32_t find_own_index(const struct sequence *functions, function_id own)
{
    return functions->length > 1 && functions->values[1] == own.index ? 1 : 0;
}

/* Chains that differ only beyond the callers that are shown count as one. Returns one of the costliest. */
static uint32_t find_costliest_chain(const struct frame_symbols *symbols, const struct chains *chains,
                                     function_id own, enum side side, uint64_t *weight)
{
    struct key_map index_of_start = {0};
    g_autofree uint64_t *weights = g_new0(uint64_t, sequence_table_count(&chains->keys) + 1);
    uint32_t best = 0;
    *weight = 0;
    for (uint32_t i = 0; i < sequence_table_count(&chains->keys); i++) {
        const struct sequence *functions = sequence_table_at(&chains->keys, i);
        const uint32_t start = find_own_index(functions, own);
        const size_t size = MIN(functions->length - start, MOST_CALLERS + 1) * sizeof *functions->values;
        const uint32_t index = key_map_number(&index_of_start, hash_bytes(functions->values + start, size));
        weights[index] += chains_weights(chains, i)[side].weight;
        if (weights[index] > *weight ||
            (weights[index] == *weight &&
             comes_first_by_name(symbols, functions, sequence_table_at(&chains->keys, best))))
            best = i;
        *weight = MAX(*weight, weights[index]);
    }
    key_map_deinit(&index_of_start);
    return best;
}

static void find_callers(struct tree *tree, const struct node *node, struct finding *finding)
{
    const struct stack_view mine = {tree->symbols, tree->selection->not_mine, .inline_frames = true,
                                    .fold_recursion = true};
    const enum side side = node->cost.self[SIDE_NEW].weight ? SIDE_NEW : SIDE_BASE;
    struct chains chains;
    if (chains_try_init(&chains, tree->selection, &mine, TOWARD_CALLERS, node->cursors, node->cursor_count,
                        tree->cancel)) {
        uint64_t weight;
        const struct sequence *functions = sequence_table_at(
            &chains.keys, find_costliest_chain(tree->symbols, &chains, finding->row.function, side, &weight));
        const uint32_t first = find_own_index(functions, finding->row.function) + 1;
        for (uint32_t i = first; i < functions->length && finding->caller_count < MOST_CALLERS; i++)
            finding->callers[finding->caller_count++] =
                frame_symbols_short_name(tree->symbols, (function_id){functions->values[i]});
        finding->has_more_callers = functions->length - first > MOST_CALLERS;
        finding->callers_percent = percent_of((double)weight, (double)node->cost.self[side].weight);
    }
    chains_deinit(&chains);
}

static struct finding *add_finding(struct findings *findings, struct tree *tree, const struct node *node)
{
    struct finding *finding = &findings->items[findings->count++];
    finding->row = (struct row){.parent = NO_INDEX,
                                .path = path_extend(ROOT_PATH, node->identity),
                                .cost = cost_copy(&findings->storage, node->cost, tree->scale.series_count),
                                .percent = percent_of_whole(findings, node->cost.self[SIDE_NEW].weight)};
    describe_node(tree, node, false, &findings->storage, &finding->row);
    find_callers(tree, node, finding);
    return finding;
}

static int compare_new_selves(const void *left_node, const void *right_node)
{
    const struct node *left = *(const struct node *const *)left_node;
    const struct node *right = *(const struct node *const *)right_node;
    const int order = COMPARE(right->cost.self[SIDE_NEW].weight, left->cost.self[SIDE_NEW].weight);
    return order ? order : COMPARE(left, right);
}

static bool is_bare_address(const struct frame_symbols *symbols, const struct node *node)
{
    const struct site *site = &symbols->sites[node->site.index];
    return !symbols->address_of_frame[site->frame.index].has_symbol &&
           !profile_frame(symbols->profile, site->frame)->input_levels &&
           !frame_symbols_line(symbols, site->line)->file;
}

static void choose_lines(struct findings *findings, struct tree *tree)
{
    g_autoptr(GPtrArray) lines = g_ptr_array_new();
    uint64_t mine = 0;
    for (uint32_t i = 0; i < tree->root.child_count; i++) {
        if (tree->root.children[i].cost.self[SIDE_NEW].weight)
            g_ptr_array_add(lines, &tree->root.children[i]);
        mine += tree->root.children[i].cost.self[SIDE_NEW].weight;
    }
    g_ptr_array_sort(lines, compare_new_selves);
    findings->my_percent = percent_of_whole(findings, mine);
    uint64_t sum = 0;
    for (guint i = 0; i < lines->len; i++) {
        const struct node *node = g_ptr_array_index(lines, i);
        const uint64_t self = node->cost.self[SIDE_NEW].weight;
        const bool is_notable = i < MOST_FINDINGS && percent_of_whole(findings, self) >= notable_percent;
        if (!findings->scale.compares && (i < FEWEST_FINDINGS || is_notable))
            add_finding(findings, tree, node);
        findings->lines_for_half += sum < mine - sum;
        sum += self;
    }
    if (findings->count && findings->items->row.percent < notable_percent) {
        findings->is_scattered = is_bare_address(tree->symbols, g_ptr_array_index(lines, 0));
        /* Where most of the time is in other code, that is the story. */
        findings->is_flat = !findings->is_scattered && findings->my_percent >= 50;
    }
}

static struct cost sum_function(struct findings *findings, const struct tree *tree, function_id function)
{
    const struct cost sum = cost_copy(&findings->storage, cost_none(), tree->scale.series_count);
    for (uint32_t i = 0; i < tree->root.child_count; i++)
        if (tree->symbols->sites[tree->root.children[i].site.index].function.index == function.index)
            cost_add(sum, tree->root.children[i].cost, tree->scale.series_count);
    return sum;
}

static void choose_changes(struct findings *findings, struct tree *tree)
{
    g_autoptr(GPtrArray) lines = changed_lines_new(tree, MOST_FINDINGS);
    for (guint i = 0; i < lines->len; i++) {
        struct finding *finding = add_finding(findings, tree, g_ptr_array_index(lines, i));
        finding->of_function = sum_function(findings, tree, finding->row.function);
    }
}

struct findings *findings_new(const struct selection *selection, const struct query *query,
                              const atomic_bool *cancel)
{
    struct tree *tree = tree_new(selection, &query->shape, cancel);
    if (!tree)
        return NULL;
    const struct run_times base = run_times_of(&selection->snapshot->summary, SIDE_BASE);
    const bool knows_lengths =
        base.count && !base.lacks_ends && !run_times_of(&selection->snapshot->summary, SIDE_NEW).lacks_ends;
    struct findings *findings = g_new(struct findings, 1);
    *findings = (struct findings){.query = *query,
                                  .scale = tree->scale,
                                  .seconds = run_seconds(&selection->snapshot->summary) /
                                             MAX(tree->scale.series->run_count, 1),
                                  .base_seconds = knows_lengths ? base.length / 1e9 / base.count : 0,
                                  .cores_busy = run_cores_busy(&selection->snapshot->summary),
                                  .my_code = my_code_describe(selection->my_code)};
    refcount_init(&findings->refcount);
    sum_categories(findings, selection);
    choose_lines(findings, tree);
    if (tree->scale.compares)
        choose_changes(findings, tree);
    tree_free(tree);
    if (is_cancelled(cancel))
        g_clear_pointer(&findings, findings_release);
    return findings;
}

struct findings *findings_retain(struct findings *findings)
{
    if (findings)
        refcount_retain(&findings->refcount);
    return findings;
}

void findings_release(struct findings *findings)
{
    if (!findings || !refcount_release(&findings->refcount))
        return;
    arena_deinit(&findings->storage);
    g_free(findings);
}
