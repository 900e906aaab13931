#include "analysis/summary/run_length.h"
#include "profile/decay.h"
#include "tests/support/unit.h"

enum { WEIGHT = 1 << 24 };

static struct context start(struct builder *builder)
{
    builder_init(builder);
    builder_begin_input(builder, "live", SIDE_NEW);
    struct context context = ANONYMOUS_CONTEXT;
    context.event = builder_declare_event(builder, "cycles", "count");
    return context;
}

static void add_sample(struct builder *builder, struct context context)
{
    assert_true(builder_add_sample(builder, &(struct new_sample){context, .weight = WEIGHT}, NULL));
}

UNIT_TEST(a_store_knows_how_far_each_sample_has_decayed)
{
    struct builder builder;
    const struct context context = start(&builder);
    struct decay decay = {0};
    for (int round = 0; round < 2 * DECAY_ROUNDS; round++) {
        decay_samples(&decay, &builder);
        for (int i = 0; i < round % 3; i++)
            add_sample(&builder, context);
        for (uint32_t i = 0; i < builder.store->samples.count; i++) {
            const double restored =
                (double)store_sample(builder.store, i)->weight / store_decay(builder.store, i);
            assert_in_range((uint64_t)restored, WEIGHT - WEIGHT / 1000, WEIGHT + WEIGHT / 1000);
        }
    }
    assert_in_range(builder.store->samples.count, DECAY_ROUNDS, DECAY_ROUNDS + 2);
    builder_deinit(&builder);
}

UNIT_TEST(decayed_weights_say_nothing_of_how_busy_the_cores_were)
{
    enum { PERIOD = 1000000, COUNT = 101 };
    struct builder builder;
    struct context context = start(&builder);
    context.event = builder_declare_event(&builder, "cpu-clock", "nanoseconds");
    for (uint64_t i = 1; i <= COUNT; i++)
        assert_true(builder_add_sample(
            &builder, &(struct new_sample){context, .time = i * PERIOD, .weight = PERIOD}, NULL));
    assert_float_equal(run_cores_busy(&builder.summary), 1.01, 1e-6);
    decay_samples(&(struct decay){0}, &builder);
    assert_true(run_cores_busy(&builder.summary) == 0);
    builder_deinit(&builder);
}

UNIT_TEST(labels_are_a_set_and_outlast_decay)
{
    struct builder builder;
    struct context context = start(&builder);
    const struct label labels[] = {{"tenant", "x", false}, {"try", "2", true}, {"tenant", "x", false}};
    context.labels = builder_add_labels(&builder, &(struct new_label_set){labels, .count = 2});
    assert_int_equal(builder_add_labels(&builder, &(struct new_label_set){labels + 1, .count = 2}).index,
                     context.labels.index);
    assert_int_equal(builder_add_labels(&builder, &(struct new_label_set){0}).index, NO_LABELS.index);
    assert_int_equal(builder.summary.label_keys->len, 2);

    add_sample(&builder, context);
    decay_samples(&(struct decay){0}, &builder);
    struct snapshot *snapshot = builder_snapshot(&builder);
    const label_set_id set =
        store_context(snapshot->store, store_sample(snapshot->store, 0)->context)->labels;
    g_autoptr(GString) value = g_string_new(NULL);
    bool is_number;
    assert_true(label_set_find(snapshot->labels, set, "try", value, &is_number) && is_number);
    assert_string_equal(value->str, "2");
    assert_false(label_set_find(snapshot->labels, set, "absent", value, NULL));
    snapshot_release(snapshot);
    builder_deinit(&builder);
}

UNIT_TEST(a_place_is_one_frame_whoever_adds_it)
{
    enum { FIRST_ADDER = 2, SECOND_ADDER };
    struct profile profile;
    profile_init(&profile);
    const module_id shared = profile_add_module(&profile, &(struct code_source){.name = "shared"}, 0);
    const module_id other = profile_add_module(&profile, &(struct code_source){.name = "other"}, 0);
    const frame_id first = profile_add_distinct_frame(&profile, shared, 16, FIRST_ADDER);
    const frame_id second = profile_add_distinct_frame(&profile, shared, 32, SECOND_ADDER);
    const frame_id apart = profile_add_distinct_frame(&profile, other, 16, SECOND_ADDER);
    assert_int_equal(profile_add_distinct_frame(&profile, shared, 16, SECOND_ADDER).index, first.index);
    assert_int_equal(profile_add_distinct_frame(&profile, shared, 32, FIRST_ADDER).index, second.index);
    assert_int_equal(profile_add_frame(&profile, other, 16).index, apart.index);
    assert_int_equal(profile_frame_count(&profile), FIXED_FRAME_COUNT + 3);
    profile_deinit(&profile);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_store_knows_how_far_each_sample_has_decayed),
        cmocka_unit_test(decayed_weights_say_nothing_of_how_busy_the_cores_were),
        cmocka_unit_test(labels_are_a_set_and_outlast_decay),
        cmocka_unit_test(a_place_is_one_frame_whoever_adds_it),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
