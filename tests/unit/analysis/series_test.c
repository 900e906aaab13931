/* Further events, labels and durations: what a selection makes of a sample. */
#include "analysis/rows/columns.h"
#include "tests/support/text_stacks.h"
#include "tests/support/unit.h"

static const struct new_sample anonymous = {
    .context = {.pid = UNKNOWN_NUMBER, .tid = UNKNOWN_NUMBER, .cpu = UNKNOWN_NUMBER}};

static struct text_stacks *with_instructions(struct text_stacks *stacks)
{
    text_stacks_add_samples(stacks, "instructions", "main;a 300\nmain;b 50\nmain;only_here 650\n", anonymous);
    assert_true(scope_add_further_event(&stacks->query.scope, "instructions", NULL));
    return stacks;
}

UNIT_TEST(a_row_that_only_a_further_event_has_passes_the_threshold)
{
    TEXT_STACKS(stacks, "main;a 100\nmain;b 200\n");
    with_instructions(stacks)->query.threshold = 1;
    assert_string_equal(text_stacks_tree(stacks), "main 0/300\n  b 200/200\n  a 100/100\n  only_here 0/0\n");
    assert_int_equal(text_stacks_find(stacks, "main;only_here")->cost.self[1].weight, 650);
    assert_int_equal(text_stacks_find(stacks, "main")->cost.total[1].weight, 1000);
}

UNIT_TEST(a_further_event_can_be_the_order)
{
    TEXT_STACKS(stacks, "main;a 100\nmain;b 200\n");
    text_stacks_walk(with_instructions(stacks));
    const struct columns columns =
        columns_choose(&stacks->tree->scale, &stacks->query.shape, (struct column_choices){0});
    assert_true(column_set_order(&columns.items[columns.count - 1], &stacks->query.shape));
    assert_string_equal(text_stacks_tree(stacks), "main 0/300\n  only_here 0/0\n  a 100/100\n  b 200/200\n");
}

UNIT_TEST(a_ratio_is_blank_over_zero_and_uncertain_on_few_samples)
{
    TEXT_STACKS(stacks, "main;a 100\nmain;b 200\n");
    text_stacks_walk(with_instructions(stacks));
    const struct columns columns =
        columns_choose(&stacks->tree->scale, &stacks->query.shape, (struct column_choices){0});
    const struct number_column *ipc = &columns.items[columns.count - 2];
    assert_string_equal(ipc->title, "IPC");
    assert_string_equal(column_format(&columns, ipc, text_stacks_find(stacks, "main;a")).text, "3.00");
    assert_string_equal(column_format(&columns, ipc, text_stacks_find(stacks, "main;only_here")).text, "");
    assert_true(column_is_uncertain(&columns, ipc, text_stacks_find(stacks, "main;a")));
}

static uint32_t count_ratios(const char *first, const char *second)
{
    return ratios_of(&(struct scale){2, .series = {{.event_name = first}, {.event_name = second}}}).count;
}

UNIT_TEST(only_like_counters_have_a_ratio)
{
    assert_int_equal(count_ratios("cycles:pp", "instructions"), 1);
    assert_int_equal(count_ratios("cpu_core/instructions/u", "cpu_core/cycles/u"), 1);
    assert_int_equal(count_ratios("cache-misses/period=9/", "cache-references"), 1);
    assert_int_equal(count_ratios("cycles:u", "instructions"), 0);
    assert_int_equal(count_ratios("cpu_atom/cycles/", "cpu_core/instructions/"), 0);
    assert_int_equal(count_ratios("cycles", "branch-misses"), 0);
}

UNIT_TEST(further_events_follow_the_base_in_a_comparison)
{
    TEXT_STACKS(stacks, NULL);
    text_stacks_add_input(stacks, "main;a 7\n", SIDE_BASE);
    text_stacks_add_samples(stacks, "instructions", "main;a 11\n", anonymous);
    text_stacks_add_input(stacks, "main;a 100\n", SIDE_NEW);
    text_stacks_walk(with_instructions(stacks));
    const struct tally *self = text_stacks_find(stacks, "main;a")->cost.self;
    assert_int_equal(self[SIDE_NEW].weight, 100);
    assert_int_equal(self[SIDE_BASE].weight, 7);
    assert_int_equal(self[SIDES].weight, 300);
}

static void add_labelled(struct text_stacks *stacks, const char *text, struct label label)
{
    struct new_sample sample = anonymous;
    sample.context.labels = builder_add_labels(&stacks->builder, &(struct new_label_set){&label, .count = 1});
    text_stacks_add_samples(stacks, "cycles", text, sample);
}

UNIT_TEST(labels_group_and_filter)
{
    TEXT_STACKS(stacks, "a 1\n");
    add_labelled(stacks, "a 2\n", (struct label){"size", "16 bytes", true});
    add_labelled(stacks, "b 2\n", (struct label){"size", "9 bytes", true});
    add_labelled(stacks, "a 8\n", (struct label){"size", "128 bytes", true});
    stacks->query.shape.view = VIEW_HOTSPOTS;
    folds_reset(&stacks->folds, FOLD_CLOSED);
    assert_true(sort_keys_parse("label:size", &stacks->query.scope.sort, NULL));
    assert_string_equal(text_stacks_tree(stacks),
                        "128 bytes 8/8\n9 bytes 2/2\n16 bytes 2/2\n[unknown] 1/1\n");
    assert_null(stacks->selection->warning);
    text_stacks_filter(stacks, "label", "size=16");
    text_stacks_filter(stacks, "label", "size=");
    assert_string_equal(text_stacks_tree(stacks), "16 bytes 2/2\n[unknown] 1/1\n");
    text_stacks_filter(stacks, "label", "tenant=x");
    assert_string_equal(text_stacks_tree(stacks), "");
    assert_string_equal(stacks->selection->warning, "the profile has no label tenant; its labels are size");
}

UNIT_TEST(a_module_that_is_not_there_is_said)
{
    TEXT_STACKS(stacks, "main;libm.so.6!sin 1\nmain;libmvec.so.1!vsin 1\n");
    text_stacks_filter(stacks, "hide-dsos", "app,libm");
    text_stacks_walk(stacks);
    assert_string_equal(stacks->selection->warning,
                        "hide-dsos app,libm: no module is named libm; the closest is libm.so.6");
}

static uint64_t weight_of_wait_in(const char *times)
{
    TEXT_STACKS(stacks, "");
    struct new_sample sample = anonymous;
    sample.time = 1000000000;
    sample.context.flags = CONTEXT_DURATION;
    text_stacks_add_samples(stacks, "cycles", "nap 4000000000\n", sample);
    sample.time = 5000000000;
    text_stacks_add_samples(stacks, "cycles", "end 0\n", sample);
    text_stacks_filter(stacks, "time", times);
    text_stacks_walk(stacks);
    return stacks->selection->scale.whole->weight;
}

UNIT_TEST(a_time_range_takes_only_its_part_of_a_wait)
{
    assert_int_equal(weight_of_wait_in("25%-50%"), 1000000000);
    assert_int_equal(weight_of_wait_in("0%-100%"), 4000000000);
    assert_int_equal(weight_of_wait_in("+3,"), 1000000000);
    assert_int_equal(weight_of_wait_in("2,2.999999999 2.5,3.499999999"), 1500000000);
    assert_int_equal(weight_of_wait_in("6,7"), 0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_row_that_only_a_further_event_has_passes_the_threshold),
        cmocka_unit_test(a_further_event_can_be_the_order),
        cmocka_unit_test(a_ratio_is_blank_over_zero_and_uncertain_on_few_samples),
        cmocka_unit_test(only_like_counters_have_a_ratio),
        cmocka_unit_test(further_events_follow_the_base_in_a_comparison),
        cmocka_unit_test(labels_group_and_filter),
        cmocka_unit_test(a_module_that_is_not_there_is_said),
        cmocka_unit_test(a_time_range_takes_only_its_part_of_a_wait),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
