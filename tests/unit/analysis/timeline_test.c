/* The timeline's engine: true scales, round times, and which call stands for a column. */
#include "analysis/timeline/box_samples.h"
#include "analysis/timeline/timeline_source.h"
#include "profile/decay.h"
#include "tests/support/text_stacks.h"
#include "tests/support/unit.h"

#define MS UINT64_C(1000000)
#define EPOCH (5000 * MS)

enum { COLUMNS = 40 };

static struct text_stacks *stacks;
static struct timeline_source *source;

static int set_up(void **state G_GNUC_UNUSED)
{
    stacks = text_stacks_new(NULL);
    text_stacks_add_input(stacks, "", SIDE_NEW);
    return 0;
}

static int tear_down(void **state G_GNUC_UNUSED)
{
    g_clear_pointer(&source, timeline_source_free);
    text_stacks_free(stacks);
    return 0;
}

/* Times and lengths are in milliseconds. */
static void spend(int32_t tid, uint64_t start, uint64_t length, enum thread_state state, const char *stack)
{
    g_autofree char *line = g_strdup_printf("%s %" G_GUINT64_FORMAT, stack, length * MS);
    const struct context context = {.pid = 1, .tid = tid, .flags = CONTEXT_DURATION, .state = state};
    text_stacks_add_samples(stacks, "cycles", line, (struct new_sample){context, .time = EPOCH + start * MS});
}

static void run(int32_t tid, uint64_t start, uint64_t end, const char *stack)
{
    for (uint64_t time = start; time < end; time++)
        spend(tid, time, 1, STATE_RUNNING, stack);
}

static const struct tracks *make_tracks(void)
{
    text_stacks_walk(stacks);
    const struct selection *shown = stacks->selection;
    const struct scope scope =
        timeline_source_scope(&shown->scope, summary_event(&shown->snapshot->summary, shown->event));
    source =
        timeline_source_new(shown->snapshot, shown->symbols, &scope, shown->event, shown->parallelism, NULL);
    assert_true(timeline_source_weigh(source, scope_find_filter(&shown->scope, FILTER_TIME), NULL));
    return source->chosen;
}

static const struct track *track_of(int32_t tid)
{
    return tracks_find(source->chosen, (struct thread_key){0, tid});
}

static struct time_axis axis_of(uint64_t start, uint64_t end)
{
    return time_axis_of((struct time_window){start * MS, (end - start) * MS}, 0, source->chosen->end,
                        COLUMNS);
}

/* "name first-last" for each box of a level. The caller frees it. */
static char *describe_level(const struct flame_chart *chart, uint32_t depth)
{
    GString *text = g_string_new(NULL);
    for (const struct chart_box *box = chart->boxes; box < chart->boxes + chart->box_count; box++)
        if (box->depth == depth)
            g_string_append_printf(text, "%s%s %u-%u", text->len ? ", " : "", box->name, box->first_column,
                                   box->last_column);
    return g_string_free(text, FALSE);
}

UNIT_TEST(a_light_load_is_a_small_part_of_a_core_and_threads_add_up)
{
    for (uint64_t time = 0; time < 4000; time += 100) {
        spend(1, time, 7, STATE_RUNNING, "main");
        spend(1, time + 7, 93, STATE_WAITING_LOCK, "main;wait");
    }
    spend(2, 2000, 2000, STATE_RUNNING, "other");
    const struct tracks *tracks = make_tracks();
    const struct time_axis axis = axis_of(0, 4000);
    float busy[COLUMNS];
    struct lane_cell cells[COLUMNS];
    lanes_sum_busy(tracks, &axis, busy, NULL);
    lanes_fill_cells(track_of(1), &axis, cells);
    for (int column = 0; column < COLUMNS; column++) {
        const double expected = 2 * column < COLUMNS ? 0.07 : 1.07;
        assert_float_equal(busy[column], expected, 1e-4);
        assert_float_equal(cells[column].waiting, 0.93, 1e-4);
        assert_int_equal(cells[column].reason, STATE_WAITING_LOCK);
    }
}

UNIT_TEST(a_steady_load_stays_level_while_its_weights_decay)
{
    struct decay decay = {0};
    for (uint64_t round = 0; round < 10; round++) {
        run(1, round * 40, round * 40 + 40, "main");
        decay_samples(&decay, &stacks->builder);
    }
    const struct tracks *tracks = make_tracks();
    const struct time_axis axis = axis_of(0, 400);
    float busy[COLUMNS];
    lanes_sum_busy(tracks, &axis, busy, NULL);
    for (int column = 0; column < COLUMNS; column++)
        assert_float_equal(busy[column], 1, 1e-3);
}

UNIT_TEST(filters_weigh_the_lanes_and_remove_none)
{
    run(1, 0, 30, "main");
    run(2, 20, 40, "other");
    text_stacks_filter(stacks, "tid", "1");
    make_tracks();
    assert_int_equal(source->lanes->len, 2);
    assert_int_equal(g_array_index(source->lanes, struct lane, 0).thread.tid, 1);

    struct filter *late = filter_new_interval(TIME_SINCE_START, (struct number_range){25 * MS, 40 * MS});
    assert_true(timeline_source_weigh(source, late, NULL));
    assert_int_equal(g_array_index(source->lanes, struct lane, 0).tally.weight, 15 * MS);
    assert_int_equal(g_array_index(source->lanes, struct lane, 1).tally.weight, 5 * MS);
    assert_int_equal(source->main_thread.tid, 1);
    atomic_bool cancelled = true;
    assert_false(timeline_source_weigh(source, NULL, &cancelled));
    assert_true(timeline_source_weigh(source, NULL, NULL));
    assert_int_equal(source->scale.whole[SIDE_NEW].weight, 50 * MS);
    filter_free(late);
}

UNIT_TEST(a_main_thread_that_hardly_ran_gives_way_to_the_busiest)
{
    run(1, 0, 1, "main");
    spend(1, 1, 500, STATE_WAITING_LOCK, "main;join");
    run(2, 1, 60, "serve");
    run(3, 1, 200, "serve");
    make_tracks();
    assert_int_equal(source->main_thread.tid, 3);
}

UNIT_TEST(the_chart_has_calls_in_the_order_of_time_and_marks_those_too_short_to_draw)
{
    run(1, 0, 100, "main;load");
    for (uint64_t time = 100; time < 300; time++)
        run(1, time, time + 1, (const char *[]){"main;a", "main;b", "main;c", "main;d", "main;e"}[time % 5]);
    run(1, 300, 400, "main;load");
    const struct tracks *tracks = make_tracks();
    const struct time_axis axis = axis_of(0, 400);
    struct flame_chart chart;
    assert_true(flame_chart_init(&chart, tracks, track_of(1), &axis, KEY_FUNCTION, NULL));
    g_autofree char *callees = describe_level(&chart, 1);
    assert_string_equal(callees, "load 0-9, load 30-39");
    assert_true(chart.columns[20].is_mixed && !chart.columns[0].is_mixed);
    assert_int_equal(chart.first_branch, 1);
    flame_chart_deinit(&chart);
}

UNIT_TEST(zoomed_in_each_sample_is_a_box)
{
    run(1, 0, 100, "main;load");
    const struct tracks *tracks = make_tracks();
    const struct time_axis axis = axis_of(50, 54);
    struct flame_chart chart;
    assert_true(flame_chart_init(&chart, tracks, track_of(1), &axis, KEY_FUNCTION, NULL));
    g_autofree char *callees = describe_level(&chart, 1);
    assert_string_equal(callees, "load 0-9, load 10-19, load 20-29, load 30-39");
    struct box_samples *box = box_samples_new(tracks, track_of(1), &axis, &chart,
                                              flame_chart_box_at(&chart, 15, 1), KEY_FUNCTION, NULL);
    assert_int_equal(box->measure.tally.samples, 1);
    assert_int_equal(box->measure.start, 51 * MS);
    box_samples_free(box);
    flame_chart_deinit(&chart);
}

UNIT_TEST(a_box_is_measured_by_its_samples_and_not_by_its_columns)
{
    run(1, 0, 103, "main;load");
    run(1, 103, 296, "main;sort");
    run(1, 296, 400, "main;load");
    const struct tracks *tracks = make_tracks();
    const struct time_axis axis = axis_of(0, 200);
    struct flame_chart chart;
    assert_true(flame_chart_init(&chart, tracks, track_of(1), &axis, KEY_FUNCTION, NULL));
    struct box_samples *box = box_samples_new(tracks, track_of(1), &axis, &chart,
                                              flame_chart_box_at(&chart, 30, 1), KEY_FUNCTION, NULL);
    assert_int_equal(box->measure.start, 103 * MS);
    assert_int_equal(box->measure.end, 296 * MS);
    assert_int_equal(box->measure.tally.weight, 193 * MS);
    box_samples_free(box);
    flame_chart_deinit(&chart);
}

UNIT_TEST(ticks_are_round_and_any_zoom_stays_inside_the_recording)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(5);
    for (int round = 0; round < 2000; round++) {
        const uint64_t earliest = (uint64_t)g_rand_int_range(random, 0, 1000);
        const uint64_t latest =
            earliest + ((uint64_t)g_rand_int(random) << g_rand_int_range(random, 0, 29)) + 1;
        const uint32_t columns = (uint32_t)g_rand_int_range(random, 1, 300);
        const struct time_axis whole = time_axis_of((struct time_window){0}, earliest, latest, columns);
        assert_false(time_axis_is_zoomed(&whole));
        const uint64_t fixed = time_axis_middle(&whole, (uint32_t)g_rand_int_range(random, 0, (int)columns));
        const struct time_axis axis =
            time_axis_of(time_axis_zoom(&whole, fixed, g_rand_double(random)), earliest, latest, columns);
        assert_true(axis.start >= earliest && time_axis_end(&axis) < latest + columns);
        uint64_t step = time_axis_tick_step(&axis);
        while (step % 10 == 0)
            step /= 10;
        assert_true(step == 1 || step == 2 || step == 5);
    }
    const struct time_axis axis = time_axis_of((struct time_window){0}, 0, 1409 * MS, 85);
    assert_string_equal(
        time_axis_format(&axis, 3 * time_axis_tick_step(&axis), time_axis_tick_step(&axis)).text, "0.6 s");
}

#define TEST(name) cmocka_unit_test_setup_teardown(name, set_up, tear_down)

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(a_light_load_is_a_small_part_of_a_core_and_threads_add_up),
        TEST(a_steady_load_stays_level_while_its_weights_decay),
        TEST(filters_weigh_the_lanes_and_remove_none),
        TEST(a_main_thread_that_hardly_ran_gives_way_to_the_busiest),
        TEST(the_chart_has_calls_in_the_order_of_time_and_marks_those_too_short_to_draw),
        TEST(zoomed_in_each_sample_is_a_box),
        TEST(a_box_is_measured_by_its_samples_and_not_by_its_columns),
        cmocka_unit_test(ticks_are_round_and_any_zoom_stays_inside_the_recording),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
