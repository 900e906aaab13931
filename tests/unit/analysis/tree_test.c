#include "tests/support/text_stacks.h"
#include "tests/support/unit.h"

#include <string.h>

static const char shop[] = "main;a;leaf 40\n"
                           "main;a 20\n"
                           "main;b;leaf 10\n"
                           "main;b;rare 1\n"
                           "main;rec;rec;leaf 20\n"
                           "main 9\n";

/* `g` is called both from inside the inlined `a` and from outside it. */
static const char nested[] = "main:1;f:5>a:20;g:30 6\n"
                             "main:1;f:7;g:30 3\n"
                             "main:1;f:5>a:21>b:40 2\n"
                             "main:1;f:7 1\n";

static void expand(struct text_stacks *stacks, const char *route, unsigned expansions)
{
    text_stacks_walk(stacks);
    folds_set_flags(&stacks->folds, text_stacks_find(stacks, route)->path, expansions);
}

UNIT_TEST(top_down_splits_where_chains_diverge)
{
    TEXT_STACKS(stacks, shop);
    assert_string_equal(text_stacks_tree(stacks), "main 9/100\n"
                                                  "  a 20/60\n"
                                                  "    leaf 40/40\n"
                                                  "  rec 0/20\n"
                                                  "    rec 0/20\n"
                                                  "      leaf 20/20\n"
                                                  "  b 0/11\n"
                                                  "    leaf 10/10\n"
                                                  "    rare 1/1\n");
}

UNIT_TEST(bottom_up_has_a_root_for_each_leaf)
{
    TEXT_STACKS(stacks, "main;a;leaf 4\nmain;leaf 2\nleaf 1\nmain;a 3\n");
    stacks->query.shape.view = VIEW_BOTTOM_UP;
    assert_string_equal(text_stacks_tree(stacks), "leaf 1/7\n"
                                                  "  a 0/4\n"
                                                  "    main 4/4\n"
                                                  "  main 2/2\n"
                                                  "a 0/3\n"
                                                  "  main 3/3\n");
}

UNIT_TEST(a_hotspot_opens_from_its_self_or_from_its_total)
{
    TEXT_STACKS(stacks, "main;a 3\nother;a;leaf 4\n");
    stacks->query.shape.view = VIEW_HOTSPOTS;
    text_stacks_walk(stacks);
    assert_float_equal(text_stacks_find(stacks, "a;main")->percent, 100, 1e-9);
    stacks->query.shape.by_total = true;
    stacks->query.percent_limit = 90;
    assert_string_equal(text_stacks_tree(stacks), "a 3/7\n"
                                                  "  other 4/4\n"
                                                  "  main 3/3\n");
    stacks->query.shape.hotspot_direction = TOWARD_CALLEES;
    assert_string_equal(text_stacks_tree(stacks), "a 3/7\n"
                                                  "  leaf 4/4\n");
}

UNIT_TEST(the_threshold_is_against_the_parent_or_the_whole)
{
    TEXT_STACKS(stacks, shop);
    stacks->query.threshold = 5;
    text_stacks_walk(stacks);
    assert_float_equal(text_stacks_find(stacks, "main;b;rare")->percent, 100.0 / 11, 1e-4);
    stacks->query.shape.mode = GRAPH_ABSOLUTE;
    text_stacks_walk(stacks);
    assert_float_equal(text_stacks_find(stacks, "main;b;... 1 more")->percent, 1, 1e-9);
}

UNIT_TEST(flat_modes_list_whole_chains)
{
    TEXT_STACKS(stacks, "main;b;x 2\nmain:1;a;x 1\nmain:2;a;x 1\nmain 5\n");
    stacks->query.shape.mode = GRAPH_FOLDED;
    assert_string_equal(text_stacks_tree(stacks), "main 5/5\n"
                                                  "main;a;x 2/2\n"
                                                  "main;b;x 2/2\n");
}

UNIT_TEST(around_a_function_are_its_callers_and_its_callees)
{
    TEXT_STACKS(stacks, shop);
    text_stacks_walk(stacks);
    stacks->query.shape.around = text_stacks_find(stacks, "main;rec")->function;
    stacks->query.shape.view = VIEW_AROUND;
    assert_string_equal(text_stacks_tree(stacks), "rec 0/20\n"
                                                  "  rec 0/20\n"
                                                  "    main 20/20\n"
                                                  "rec 0/20\n"
                                                  "  rec 0/20\n"
                                                  "    leaf 20/20\n");
}

UNIT_TEST(expanding_inlines_splits_a_callee_in_two)
{
    TEXT_STACKS(stacks, nested);
    assert_string_equal(text_stacks_tree(stacks), "main 0/12\n"
                                                  "  f 3/12\n"
                                                  "    g 9/9\n");
    expand(stacks, "main;f", EXPAND_INLINES);
    assert_string_equal(text_stacks_tree(stacks), "main 0/12\n"
                                                  "  f 1/12\n"
                                                  "    a 0/8 inlined\n"
                                                  "      g 6/6\n"
                                                  "      b 2/2 inlined\n"
                                                  "    g 3/3\n");
}

UNIT_TEST(only_the_expanded_node_costs_a_lookup)
{
    TEXT_STACKS(stacks, nested);
    expand(stacks, "main;f", EXPAND_INLINES);
    assert_int_equal(stacks->symbols.detailed_count, 0);
    text_stacks_walk_again(stacks);
    assert_int_equal(stacks->symbols.detailed_count, 3);
}

UNIT_TEST(a_node_splits_by_line)
{
    TEXT_STACKS(stacks, nested);
    expand(stacks, "main;f", EXPAND_LINES);
    assert_string_equal(text_stacks_tree(stacks), "main 0/12\n"
                                                  "  f 0/12\n"
                                                  "    t.c:5 2/8\n"
                                                  "      g 6/6\n"
                                                  "    t.c:7 1/4\n"
                                                  "      g 3/3\n");
}

UNIT_TEST(among_callers_inline_levels_come_before_the_caller)
{
    TEXT_STACKS(stacks, "main;f>a 2\nmain;f 1\n");
    stacks->query.shape.view = VIEW_BOTTOM_UP;
    expand(stacks, "f", EXPAND_INLINES);
    assert_string_equal(text_stacks_drawing(stacks), "v f\n"
                                                     "|-v a\n"
                                                     "| `-- <-main\n"
                                                     "`-- <-main\n");
}

UNIT_TEST(a_comparison_keeps_what_vanished_in_its_place)
{
    TEXT_STACKS(stacks, "main;kept 5\nmain;new 2\n");
    text_stacks_add_input(stacks, "main;kept 4\nmain;gone 9\n", SIDE_BASE);
    assert_string_equal(text_stacks_tree(stacks), "main 0/7 was 0/13\n"
                                                  "  gone 0/0 was 9/9\n"
                                                  "  kept 5/5 was 4/4\n"
                                                  "  new 2/2 was 0/0\n");
    stacks->query.shape.by_change = true;
    text_stacks_walk(stacks);
    assert_string_equal(text_stacks_route(stacks, 2), "main;new");
}

UNIT_TEST(a_flame_graph_shares_out_its_width)
{
    TEXT_STACKS(stacks, shop);
    stacks->query.shape.view = VIEW_FLAME;
    text_stacks_walk(stacks);
    const struct row *row = text_stacks_find(stacks, "main;b;rare");
    assert_float_equal(row->start, 0.9, 1e-6);
    assert_float_equal(row->width, 0.01, 1e-6);
}

UNIT_TEST(the_deepest_stack_needs_no_recursion)
{
    g_autoptr(GString) text = g_string_new("f");
    for (int i = 1; i < MAX_STACK_FRAMES; i++)
        g_string_append(text, ";f");
    TEXT_STACKS(stacks, g_string_append(text, " 1")->str);
    for (enum view view = VIEW_HOTSPOTS; view <= VIEW_FLAME; view++) {
        stacks->query.shape.view = view;
        text_stacks_walk(stacks);
        assert_int_equal(stacks->rows->len, MAX_STACK_FRAMES);
    }
}

UNIT_TEST(the_hottest_path_ends_where_the_time_is_spent)
{
    TEXT_STACKS(stacks, "main;work;leaf 40\nmain;work;leaf;interrupt;tick 1\nmain;work 5\nmain;other 9\n");
    folds_reset(&stacks->folds, FOLD_OPEN_HOTTEST);
    assert_string_equal(text_stacks_tree(stacks), "main 0/55\n  work 5/46\n    leaf 40/41\n  other 9/9\n");
    folds_set(&stacks->folds, text_stacks_find(stacks, "main;work;leaf")->path, FOLD_OPEN_HOTTEST);
    text_stacks_walk(stacks);
    assert_non_null(text_stacks_find(stacks, "main;work;leaf;interrupt;tick"));
}

UNIT_TEST(many_children_of_equal_cost_are_in_the_order_of_their_names)
{
    enum { CHILDREN = 1000, STRIDE = 7919 };
    g_autoptr(GString) text = g_string_new(NULL);
    for (int i = 0; i < CHILDREN; i++)
        g_string_append_printf(text, "handler_%s%d 1\n", i % 3 ? "of_a_long_name_" : "",
                               i * STRIDE % CHILDREN);
    TEXT_STACKS(stacks, text->str);
    for (enum view view = VIEW_HOTSPOTS; view <= VIEW_TOP_DOWN; view++) {
        stacks->query.shape.view = view;
        text_stacks_walk(stacks);
        assert_int_equal(stacks->rows->len, CHILDREN);
        for (uint32_t i = 1; i < CHILDREN; i++)
            assert_true(strcmp(text_stacks_row(stacks, i - 1)->name, text_stacks_row(stacks, i)->name) < 0);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(top_down_splits_where_chains_diverge),
        cmocka_unit_test(bottom_up_has_a_root_for_each_leaf),
        cmocka_unit_test(a_hotspot_opens_from_its_self_or_from_its_total),
        cmocka_unit_test(the_threshold_is_against_the_parent_or_the_whole),
        cmocka_unit_test(flat_modes_list_whole_chains),
        cmocka_unit_test(around_a_function_are_its_callers_and_its_callees),
        cmocka_unit_test(expanding_inlines_splits_a_callee_in_two),
        cmocka_unit_test(only_the_expanded_node_costs_a_lookup),
        cmocka_unit_test(a_node_splits_by_line),
        cmocka_unit_test(among_callers_inline_levels_come_before_the_caller),
        cmocka_unit_test(a_comparison_keeps_what_vanished_in_its_place),
        cmocka_unit_test(a_flame_graph_shares_out_its_width),
        cmocka_unit_test(the_hottest_path_ends_where_the_time_is_spent),
        cmocka_unit_test(the_deepest_stack_needs_no_recursion),
        cmocka_unit_test(many_children_of_equal_cost_are_in_the_order_of_their_names),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
