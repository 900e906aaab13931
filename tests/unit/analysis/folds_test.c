#include "tests/support/text_stacks.h"
#include "tests/support/unit.h"

static const char forest[] = "start;main;a;x;y 6\n"
                             "start;main;a;z 3\n"
                             "start;main;b;w 2\n"
                             "start;main;b 1\n";

static void fold(struct text_stacks *stacks, const char *route, enum fold choice)
{
    text_stacks_walk(stacks);
    folds_set(&stacks->folds, text_stacks_find(stacks, route)->path, choice);
}

UNIT_TEST(a_run_shares_one_indentation)
{
    TEXT_STACKS(stacks, forest);
    assert_string_equal(text_stacks_drawing(stacks), "v start\n"
                                                     ". main\n"
                                                     "|-v a\n"
                                                     "| |-v x\n"
                                                     "| | . y\n"
                                                     "| `-- z\n"
                                                     "`-v b\n"
                                                     "  `-- w\n");
    assert_int_equal(text_stacks_find(stacks, "start;main")->run_head, 0);
}

UNIT_TEST(a_run_folds_as_one)
{
    TEXT_STACKS(stacks, forest);
    folds_reset(&stacks->folds, FOLD_CLOSED);
    assert_string_equal(text_stacks_drawing(stacks), "> start\n");
    fold(stacks, "start", FOLD_OPEN);
    assert_string_equal(text_stacks_drawing(stacks), "v start\n"
                                                     ". main\n"
                                                     "|-> a\n"
                                                     "`-> b\n");
}

UNIT_TEST(runs_are_formed_after_filters)
{
    TEXT_STACKS(stacks, forest);
    text_stacks_filter(stacks, "focus", "z");
    assert_string_equal(text_stacks_drawing(stacks), "v start\n"
                                                     ". main\n"
                                                     ". a\n"
                                                     ". z\n");
}

UNIT_TEST(the_hottest_path_opens_alone)
{
    TEXT_STACKS(stacks, forest);
    folds_reset(&stacks->folds, FOLD_OPEN_HOTTEST);
    assert_string_equal(text_stacks_drawing(stacks), "v start\n"
                                                     ". main\n"
                                                     "|-v a\n"
                                                     "| |-v x\n"
                                                     "| | . y\n"
                                                     "| `-- z\n"
                                                     "`-> b\n");
}

UNIT_TEST(a_later_choice_above_overrides_an_earlier_one_below)
{
    TEXT_STACKS(stacks, forest);
    fold(stacks, "start;main;a", FOLD_CLOSED);
    text_stacks_walk(stacks);
    assert_false(text_stacks_find(stacks, "start;main;a")->is_open);
    fold(stacks, "start", FOLD_OPEN_ALL);
    text_stacks_walk(stacks);
    assert_true(text_stacks_find(stacks, "start;main;a")->is_open);
}

UNIT_TEST(reopening_brings_back_what_was_open_below)
{
    TEXT_STACKS(stacks, forest);
    g_autofree char *before = g_strdup(text_stacks_drawing(stacks));
    fold(stacks, "start;main;a", FOLD_CLOSED);
    fold(stacks, "start;main;a", FOLD_OPEN);
    assert_string_equal(text_stacks_drawing(stacks), before);
}

UNIT_TEST(folds_outlast_new_samples_that_change_the_order)
{
    TEXT_STACKS(stacks, forest);
    fold(stacks, "start;main;a", FOLD_CLOSED);
    text_stacks_add_input(stacks, "start;main;b;w 50\n", SIDE_NEW);
    assert_string_equal(text_stacks_drawing(stacks), "v start\n"
                                                     ". main\n"
                                                     "|-v b\n"
                                                     "| `-- w\n"
                                                     "`-> a\n");
}

UNIT_TEST(one_node_can_show_what_the_threshold_hides)
{
    TEXT_STACKS(stacks, "main;a 98\nmain;b 1\nmain;c 1\n");
    stacks->query.threshold = 5;
    assert_string_equal(text_stacks_drawing(stacks), "v main\n"
                                                     "|-- a\n"
                                                     "`-- ... 2 more\n");
    folds_set_flags(&stacks->folds, text_stacks_find(stacks, "main")->path, FOLD_SHOWS_ALL);
    assert_string_equal(text_stacks_drawing(stacks), "v main\n"
                                                     "|-- a\n"
                                                     "|-- b\n"
                                                     "`-- c\n");
}

UNIT_TEST(closing_all_keeps_expansions_and_a_copy_is_its_own)
{
    struct folds folds = {0};
    struct folds copy;
    folds_set(&folds, 7, FOLD_OPEN);
    folds_set_flags(&folds, 7, EXPAND_LINES | FOLD_SHOWS_ALL);
    folds_copy(&copy, &folds);
    assert_true(folds_equal(&copy, &folds));
    folds_reset(&folds, FOLD_CLOSED);
    assert_false(folds_equal(&copy, &folds));
    assert_int_equal(folds_get(&folds, 7).fold, FOLD_INHERITED);
    assert_int_equal(folds_get(&folds, 7).flags, EXPAND_LINES);
    assert_int_equal(folds_get(&copy, 7).fold, FOLD_OPEN);
    folds_deinit(&folds);
    folds_deinit(&copy);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_run_shares_one_indentation),
        cmocka_unit_test(a_run_folds_as_one),
        cmocka_unit_test(runs_are_formed_after_filters),
        cmocka_unit_test(the_hottest_path_opens_alone),
        cmocka_unit_test(a_later_choice_above_overrides_an_earlier_one_below),
        cmocka_unit_test(reopening_brings_back_what_was_open_below),
        cmocka_unit_test(folds_outlast_new_samples_that_change_the_order),
        cmocka_unit_test(one_node_can_show_what_the_threshold_hides),
        cmocka_unit_test(closing_all_keeps_expansions_and_a_copy_is_its_own),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
