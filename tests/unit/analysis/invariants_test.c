/* What holds for every profile, tried on seeded random ones. */
#include "analysis/rows/search.h"
#include "tests/support/text_stacks.h"
#include "tests/support/unit.h"

enum { SEEDS = 150 };

static char *random_text(GRand *random)
{
    g_auto(GStrv) lines = random_stacks(random);
    return g_strjoinv("\n", lines);
}

static void choose_shape(struct query *query, GRand *random)
{
    query->shape.view = (enum view)g_rand_int_range(random, VIEW_HOTSPOTS, VIEW_FLAME);
    query->shape.mode = (enum graph_mode)g_rand_int_range(random, GRAPH_RELATIVE, GRAPH_NONE);
    query->shape.key = g_rand_boolean(random) ? KEY_FUNCTION : KEY_LINE;
    query->shape.hotspot_direction = g_rand_boolean(random) ? TOWARD_CALLERS : TOWARD_CALLEES;
    query->shape.by_total = g_rand_boolean(random);
    query->scope.inline_frames = g_rand_boolean(random);
    query->scope.fold_recursion = g_rand_boolean(random);
    query->threshold = g_rand_boolean(random) ? 0 : 15;
    static const char *const sorts[] = {"dso,symbol", "symbol", "dso", "srcline", "srcfile,dso", "comm"};
    assert_true(
        sort_keys_parse(sorts[g_rand_int_range(random, 0, G_N_ELEMENTS(sorts))], &query->scope.sort, NULL));
}

static void expand_at_random(struct text_stacks *stacks, GRand *random)
{
    for (int round = 0; round < 4; round++) {
        const struct row *row = text_stacks_row(stacks, g_rand_int_range(random, 0, (int)stacks->rows->len));
        if (row->kind == ROW_FRAME)
            folds_set_flags(&stacks->folds, row->path, g_rand_int_range(random, 1, 4));
        text_stacks_walk_again(stacks);
    }
}

static void assert_row_adds_up(const struct text_stacks *stacks, const struct row *row,
                               const struct cost *below)
{
    const struct shape *shape = &stacks->query.shape;
    for (int side = 0; side < (int)stacks->tree->scale.series_count && row->is_open; side++) {
        struct tally sum = below->total[side];
        if (row->kind == ROW_HOTSPOT) {
            /* Its own figures count a recursion once, so they only bound those of the stacks that it opens
             * into. */
            const bool is_from_self = !shape->by_total && shape->hotspot_direction == TOWARD_CALLERS;
            assert_in_range(sum.weight, 0, (is_from_self ? row->cost.self : row->cost.total)[side].weight);
            continue;
        }
        tally_add(&sum, row->cost.self[side]);
        assert_int_equal(sum.weight, row->cost.total[side].weight);
        assert_int_equal(sum.samples, row->cost.total[side].samples);
    }
}

static void assert_weights_add_up(const struct text_stacks *stacks)
{
    const uint32_t count = stacks->rows->len;
    const uint32_t series_count = stacks->tree->scale.series_count;
    g_autofree struct tally *below = g_new0(struct tally, (count + 1) * cost_length(series_count));
    for (uint32_t i = 0; i < count; i++)
        cost_add(cost_at(below, series_count, MIN(text_stacks_row(stacks, i)->parent, count)),
                 text_stacks_row(stacks, i)->cost, series_count);
    for (uint32_t i = 0; i < count; i++) {
        const struct cost children = cost_at(below, series_count, i);
        assert_row_adds_up(stacks, text_stacks_row(stacks, i), &children);
    }
    const struct cost roots = cost_at(below, series_count, count);
    assert_memory_equal(stacks->query.shape.view == VIEW_HOTSPOTS ? roots.self : roots.total,
                        stacks->selection->scale.whole, series_count * sizeof *below);
}

UNIT_TEST(total_is_self_and_children_and_hidden)
{
    for (guint32 seed = 0; seed < 4 * SEEDS; seed++) {
        g_autoptr(GRand) random = g_rand_new_with_seed(seed);
        g_autofree char *text = random_text(random);
        g_autofree char *base = random_text(random);
        TEXT_STACKS(stacks, text);
        if (seed % 2)
            text_stacks_add_input(stacks, base, SIDE_BASE);
        choose_shape(&stacks->query, random);
        text_stacks_walk(stacks);
        assert_weights_add_up(stacks);
        expand_at_random(stacks, random);
        assert_weights_add_up(stacks);
    }
}

static void expand_everything(struct text_stacks *stacks)
{
    text_stacks_walk(stacks);
    for (bool has_changed = true; has_changed; text_stacks_walk_again(stacks)) {
        has_changed = false;
        for (uint32_t i = 0; i < stacks->rows->len; i++) {
            has_changed |= !text_stacks_row(stacks, i)->expansions;
            folds_set_flags(&stacks->folds, text_stacks_row(stacks, i)->path, EXPAND_INLINES);
        }
    }
}

UNIT_TEST(expanding_every_node_equals_inline_from_the_start)
{
    for (guint32 seed = 0; seed < SEEDS; seed++) {
        g_autoptr(GRand) random = g_rand_new_with_seed(seed);
        g_autofree char *text = random_text(random);
        TEXT_STACKS(lazy, text);
        TEXT_STACKS(eager, text);
        eager->query.scope.inline_frames = true;
        expand_everything(lazy);
        assert_string_equal(text_stacks_tree(lazy), text_stacks_tree(eager));
    }
}

static bool is_below(const struct text_stacks *stacks, uint32_t index, uint64_t path)
{
    while ((index = text_stacks_row(stacks, index)->parent) != NO_INDEX)
        if (text_stacks_row(stacks, index)->path == path)
            return true;
    return false;
}

static char *totals_outside(struct text_stacks *stacks, uint64_t path)
{
    GString *text = g_string_new(NULL);
    for (uint32_t i = 0; i < stacks->rows->len; i++)
        if (!is_below(stacks, i, path))
            g_string_append_printf(text, "%s %u\n", text_stacks_route(stacks, i),
                                   (unsigned)text_stacks_row(stacks, i)->cost.total[SIDE_NEW].weight);
    return g_string_free(text, FALSE);
}

UNIT_TEST(an_expansion_changes_no_total_at_or_above_its_node_and_can_be_undone)
{
    for (guint32 seed = 0; seed < 2 * SEEDS; seed++) {
        g_autoptr(GRand) random = g_rand_new_with_seed(seed);
        g_autofree char *text = random_text(random);
        TEXT_STACKS(stacks, text);
        stacks->query.shape.view = (enum view)(seed % VIEW_FLAME);
        g_autofree char *plain = g_strdup(text_stacks_tree(stacks));
        const uint64_t path =
            text_stacks_row(stacks, g_rand_int_range(random, 0, (int)stacks->rows->len))->path;
        g_autofree char *before = totals_outside(stacks, path);
        for (unsigned flags = EXPAND_INLINES | EXPAND_LINES; flags <= (EXPAND_INLINES | EXPAND_LINES);
             flags--) {
            folds_set_flags(&stacks->folds, path, flags);
            text_stacks_walk_again(stacks);
            g_autofree char *after = totals_outside(stacks, path);
            assert_string_equal(after, before);
        }
        assert_string_equal(text_stacks_tree(stacks), plain);
    }
}

static void shuffle(char **lines, GRand *random)
{
    for (int left = (int)g_strv_length(lines); left > 1; left--) {
        char **chosen = &lines[g_rand_int_range(random, 0, left)];
        char *last = lines[left - 1];
        lines[left - 1] = *chosen;
        *chosen = last;
    }
}

static void assert_arrangement_is_immaterial(guint32 seed, int most_per_input)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(seed);
    g_auto(GStrv) lines = random_stacks(random);
    g_autofree char *text = g_strjoinv("\n", lines);
    TEXT_STACKS(together, text);
    TEXT_STACKS(shuffled, NULL);
    shuffle(lines, random);
    for (char **line = lines; *line;) {
        g_autoptr(GString) input = g_string_new(NULL);
        for (int left = most_per_input; left && *line; left--)
            g_string_append_printf(input, "%s\n", *line++);
        text_stacks_add_input(shuffled, input->str, SIDE_NEW);
    }
    choose_shape(&together->query, random);
    shuffled->query = together->query;
    assert_string_equal(text_stacks_tree(shuffled), text_stacks_tree(together));
}

UNIT_TEST(the_order_of_samples_does_not_matter)
{
    for (guint32 seed = 0; seed < 4 * SEEDS; seed++)
        assert_arrangement_is_immaterial(seed, INT_MAX);
}

UNIT_TEST(merging_equals_loading_all_together)
{
    for (guint32 seed = 0; seed < 2 * SEEDS; seed++)
        assert_arrangement_is_immaterial(seed, 1 + (int)seed % 9);
}

UNIT_TEST(the_number_of_threads_does_not_matter)
{
    for (guint32 seed = 0; seed < SEEDS; seed++) {
        g_autoptr(GRand) random = g_rand_new_with_seed(seed);
        g_autofree char *text = random_text(random);
        g_autofree char *base = random_text(random);
        TEXT_STACKS(stacks, text);
        if (seed % 3 == 0)
            text_stacks_add_input(stacks, base, SIDE_BASE);
        choose_shape(&stacks->query, random);
        if (seed % 4 == 0)
            text_stacks_filter(stacks, "ignore", "h");
        text_stacks_walk(stacks);
        if (stacks->rows->len)
            expand_at_random(stacks, random);
        g_autofree char *alone = g_strdup(text_stacks_tree(stacks));
        g_autoptr(GArray) rows = g_array_copy(stacks->rows);
        stacks->thread_count = 2 + seed % 11;
        assert_string_equal(text_stacks_tree(stacks), alone);
        for (uint32_t i = 0; i < rows->len; i++)
            assert_int_equal(text_stacks_row(stacks, i)->compiled_function.index,
                             g_array_index(rows, struct row, i).compiled_function.index);
    }
}

static bool is_match(const struct row *row)
{
    return row->kind == ROW_FRAME && strchr("bf", row->name[0]);
}

/* Takes the match off the list of those still to be found. */
static uint64_t weigh_match(const struct text_stacks *stacks, const struct node_path *node_path,
                            bool *is_found)
{
    for (uint32_t i = 0; i < stacks->rows->len; i++) {
        const struct row *row = text_stacks_row(stacks, i);
        if (row->path == node_path_end(node_path) && is_match(row) && !is_found[i]) {
            is_found[i] = true;
            assert_int_equal(node_path->length, row->depth + 1);
            return row->cost.total[SIDE_NEW].weight;
        }
    }
    fail_msg("found what does not match, or found it twice");
    return 0;
}

static void assert_search_agrees_with_rows(struct text_stacks *stacks, const GRegex *pattern)
{
    /* Nothing of this tree is open, or even split. */
    struct tree *tree = tree_new(stacks->selection, &stacks->query.shape, NULL);
    struct search *search =
        search_new(tree, &stacks->folds, NULL, 0, (struct search_target){.pattern = pattern});
    uint32_t expected = 0;
    for (uint32_t i = 0; i < stacks->rows->len; i++)
        expected += is_match(text_stacks_row(stacks, i));
    assert_int_equal(search_count(search), expected);
    g_autofree bool *is_found = g_new0(bool, stacks->rows->len);
    struct node_path node_path = {0};
    uint64_t previous = UINT64_MAX;
    for (uint32_t rank = 0; rank < expected; rank++) {
        search_node_path(search, rank, &node_path);
        const uint64_t weight = weigh_match(stacks, &node_path, is_found);
        assert_true(weight <= previous);
        previous = weight;
    }
    node_path_deinit(&node_path);
    search_free(search);
    tree_free(tree);
}

UNIT_TEST(search_finds_exactly_the_matching_nodes_hottest_first)
{
    g_autoptr(GRegex) pattern = pattern_compile("^[BF]$", true, NULL);
    for (guint32 seed = 0; seed < SEEDS; seed++) {
        g_autoptr(GRand) random = g_rand_new_with_seed(seed);
        g_autofree char *text = random_text(random);
        TEXT_STACKS(stacks, text);
        stacks->query.shape.view = seed % 2 ? VIEW_TOP_DOWN : VIEW_BOTTOM_UP;
        stacks->query.scope.inline_frames = g_rand_boolean(random);
        stacks->query.scope.fold_recursion = g_rand_boolean(random);
        text_stacks_walk(stacks);
        expand_at_random(stacks, random);
        assert_search_agrees_with_rows(stacks, pattern);
    }
}

UNIT_TEST(among_hotspots_search_ranks_by_the_larger_side)
{
    TEXT_STACKS(stacks, "main;x_kept 5\n");
    text_stacks_add_input(stacks, "main;x_gone 9\n", SIDE_BASE);
    stacks->query.shape.view = VIEW_HOTSPOTS;
    text_stacks_walk(stacks);
    g_autoptr(GRegex) pattern = pattern_compile("x_", false, NULL);
    struct search *search = search_new(stacks->tree, &stacks->folds, text_stacks_row(stacks, 0),
                                       stacks->rows->len, (struct search_target){.pattern = pattern});
    struct node_path node_path = {0};
    search_node_path(search, 0, &node_path);
    assert_int_equal(node_path_end(&node_path), text_stacks_find(stacks, "x_gone")->path);
    node_path_deinit(&node_path);
    search_free(search);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(total_is_self_and_children_and_hidden),
        cmocka_unit_test(expanding_every_node_equals_inline_from_the_start),
        cmocka_unit_test(an_expansion_changes_no_total_at_or_above_its_node_and_can_be_undone),
        cmocka_unit_test(the_order_of_samples_does_not_matter),
        cmocka_unit_test(merging_equals_loading_all_together),
        cmocka_unit_test(the_number_of_threads_does_not_matter),
        cmocka_unit_test(search_finds_exactly_the_matching_nodes_hottest_first),
        cmocka_unit_test(among_hotspots_search_ranks_by_the_larger_side),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
