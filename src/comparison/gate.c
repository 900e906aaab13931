#include "comparison/gate.h"

#include "analysis/tree/tree.h"
#include "annotate/annotation.h"
#include "base/compare.h"

#include <string.h>

/* How often an unchanged program may fail, however many functions are tested. */
static const double false_alarm_rate = 0.05;
static const double least_tested_percent = 1;

static bool is_tested(const struct scale *scale, const struct tally *total)
{
    for (enum side side = SIDE_NEW; side < SIDES; side++)
        if (percent_of((double)total[side].weight, (double)scale->whole[side].weight) >= least_tested_percent)
            return true;
    return false;
}

static double growth_p_value(const struct scale *scale, const struct tally *total)
{
    return scale_change(scale, total) > 0 ? scale_change_p_value(scale, total) / 2 : 1;
}

/* Whether the function grew by more than `limit` percent against the rest of the program. It also does when
 * the rest shrinks, but then so does the whole. */
static bool outgrew_the_rest(const struct scale *scale, const struct tally *total, double limit)
{
    const double base_rest = (double)(scale->whole[SIDE_BASE].weight - total[SIDE_BASE].weight);
    const double new_rest = (double)(scale->whole[SIDE_NEW].weight - total[SIDE_NEW].weight);
    return scale_change(scale, scale->whole) > 0 &&
           (double)total[SIDE_NEW].weight * base_rest >
               (1 + limit / 100) * (double)total[SIDE_BASE].weight * new_rest;
}

/* On a shared machine whole runs differ by more than most regressions, while a function's share of its run
 * hardly varies. So the shares are tested too, and each of the two tests gets half of the chance of error. */
static void test_shares(struct regression *candidate, const struct scale *scale, double limit)
{
    const struct tally *total = regression_cost(candidate, scale).total;
    struct scale shares = *scale;
    scale_normalize(&shares);
    const double p_value = outgrew_the_rest(scale, total, limit) ? growth_p_value(&shares, total) : 1;
    candidate->is_by_share = p_value < candidate->p_value;
    candidate->p_value = 2 * MIN(p_value, candidate->p_value);
}

static void add_candidate(GArray *candidates, const struct tree *tree, const struct node *node, double limit)
{
    const struct scale *scale = &tree->scale;
    struct regression candidate = {.is_whole = node == &tree->root,
                                   .p_value = growth_p_value(scale, node->cost.total)};
    if (!candidate.is_whole)
        candidate.function = tree->symbols->sites[node->site.index].function;
    cost_add(regression_cost(&candidate, scale), node->cost, scale->series_count);
    if (!candidate.is_whole && !scale->is_normalized && scale_run_count(scale) > SIDES)
        test_shares(&candidate, scale, limit);
    g_array_append_val(candidates, candidate);
}

static struct cost cost_of(GArray *candidates, guint index, const struct scale *scale)
{
    return regression_cost(&g_array_index(candidates, struct regression, index), scale);
}

/* A chain of callers such as _start and main has one total, so testing them all is one test. */
static bool repeats_a_test(GArray *candidates, guint index, const struct scale *scale)
{
    for (guint i = 0; i < index; i++)
        if (memcmp(cost_of(candidates, i, scale).total, cost_of(candidates, index, scale).total,
                   scale->series_count * sizeof(struct tally)) == 0)
            return true;
    return false;
}

static int compare_p_values(const void *left, const void *right)
{
    return COMPARE(((const struct regression *)left)->p_value, ((const struct regression *)right)->p_value);
}

/* Holm's correction: the smallest p-value is held to the rate over the number of tests, the next to the rate
 * over one fewer, and so on until one fails. */
static void keep_significant(GArray *candidates, const struct scale *scale)
{
    g_array_sort(candidates, compare_p_values);
    guint tests_left = 0;
    for (guint i = 0; i < candidates->len; i++)
        tests_left += !repeats_a_test(candidates, i, scale);
    guint kept = 0;
    for (; kept < candidates->len; kept++)
        if (!repeats_a_test(candidates, kept, scale) &&
            g_array_index(candidates, struct regression, kept).p_value * tests_left-- > false_alarm_rate)
            break;
    g_array_set_size(candidates, kept);
}

static bool exceeds(const struct scale *scale, struct regression *candidate, double limit)
{
    const struct tally *total = regression_cost(candidate, scale).total;
    double percent;
    return (candidate->is_by_share || !scale_is_noise(scale, total)) &&
           (!scale_change_percent(scale, total, &percent) || percent > limit);
}

static int compare_causes(const void *left_regression, const void *right_regression, void *scale)
{
    const struct regression *left = left_regression;
    const struct regression *right = right_regression;
    const uint32_t series_count = ((const struct scale *)scale)->series_count;
    int order = COMPARE(right->is_whole, left->is_whole);
    /* A cost is its self and then its total. Of callers, the one with the smaller total is nearer the cause.
     */
    order = order
                ? order
                : COMPARE(scale_change(scale, right->cost.tallies), scale_change(scale, left->cost.tallies));
    return order ? order
                 : COMPARE(left->cost.tallies[series_count].weight, right->cost.tallies[series_count].weight);
}

struct gate_result gate_check(const struct selection *selection, bool normalize, double percent)
{
    struct tree *tree = tree_new(selection, &(struct shape){VIEW_HOTSPOTS, .normalize = normalize}, NULL);
    GArray *found = g_array_new(FALSE, FALSE, sizeof(struct regression));
    struct gate_result result = {tree->scale, .regressions = found};
    add_candidate(found, tree, &tree->root, percent);
    for (uint32_t i = 0; i < tree->root.child_count; i++)
        if (is_tested(&tree->scale, tree->root.children[i].cost.total))
            add_candidate(found, tree, &tree->root.children[i], percent);
    tree_free(tree);
    result.tested_count = found->len - 1;
    keep_significant(found, &result.scale);
    for (guint i = found->len; i-- > 0;)
        if (!exceeds(&result.scale, &g_array_index(found, struct regression, i), percent))
            g_array_remove_index(found, i);
    g_array_sort_with_data(found, compare_causes, &result.scale);
    return result;
}

/* Numbers the distinct new lines; `lines` gets one site of each. The caller frees the result. */
static uint32_t *group_by_line(const struct annotation *both, GPtrArray *lines)
{
    uint32_t *line_of_site = g_new(uint32_t, both->sites->len + 1);
    struct key_map files = {0};
    struct key_map numbers = {0};
    for (guint i = 0; i < both->sites->len; i++) {
        const struct annotated_site *site = annotation_site(both, i);
        const uint64_t key = (uint64_t)key_map_number(&files, (uintptr_t)site->file) << 32 | site->line;
        line_of_site[i] = site->file && !site->is_old ? key_map_number(&numbers, key) : NO_INDEX;
        if (line_of_site[i] == lines->len)
            g_ptr_array_add(lines, (void *)site);
    }
    key_map_deinit(&files);
    key_map_deinit(&numbers);
    return line_of_site;
}

struct grown_line gate_find_line(const struct selection *selection, bool normalize, function_id function)
{
    struct annotation *annotation =
        annotation_of_stacks(selection, (struct annotation_query){function, normalize, NULL},
                             selection->scope.inline_frames, NO_INDEX);
    const struct annotation *both = annotation->both;
    g_autoptr(GPtrArray) lines = g_ptr_array_new();
    g_autofree uint32_t *line_of_site = group_by_line(both, lines);
    struct arena storage = {0};
    struct tally *costs = annotation_sum(both, line_of_site, SELF_OF_FUNCTION, &storage, lines->len);
    struct grown_line found = {0};
    double most = 0;
    for (guint i = 0; i < lines->len; i++) {
        const struct annotated_site *site = lines->pdata[i];
        const double change = scale_change(&both->scale, cost_at(costs, both->scale.series_count, i).total);
        found = change > most ? (struct grown_line){site->file, site->line} : found;
        most = MAX(most, change);
    }
    arena_deinit(&storage);
    annotation_free(annotation);
    return found;
}

const char *gate_find_empty_run(const struct selection *selection)
{
    const struct scale *scale = &selection->scale;
    for (uint32_t run = 0; run < scale_run_count(scale); run++)
        if (!scale->whole[scale_first_run(scale) + run].samples)
            return summary_input(&selection->snapshot->summary, run)->name;
    return NULL;
}
