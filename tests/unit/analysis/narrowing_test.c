/* A selection that takes over another's work must equal one that is made afresh. */
#include "tests/support/text_stacks.h"
#include "tests/support/unit.h"

enum { SEEDS = 400 };

static void change_at_random(struct text_stacks *stacks, GRand *random)
{
    static const char *const filters[][2] = {{"focus", "^[a-c]$"},   {"focus", "f"},  {"ignore", "^d$"},
                                             {"hide", "^[ab]$"},     {"dsos", "app"}, {"no-kernel", NULL},
                                             {"my-code", NULL},      {"mine", "lib"}, {"tid", "1"},
                                             {"category", "compute"}};
    static const char *const sorts[] = {"dso,symbol", "srcline", "tid,symbol", "category"};
    for (int left = g_rand_int_range(random, 0, 3); left > 0; left--) {
        const char *const *filter = filters[g_rand_int_range(random, 0, G_N_ELEMENTS(filters))];
        text_stacks_filter(stacks, filter[0], filter[1]);
    }
    struct scope *scope = &stacks->query.scope;
    scope->inline_frames ^= !g_rand_int_range(random, 0, 4);
    if (!g_rand_int_range(random, 0, 3))
        assert_true(
            sort_keys_parse(sorts[g_rand_int_range(random, 0, G_N_ELEMENTS(sorts))], &scope->sort, NULL));
}

static void assert_same_stacks(const struct selection *left, const struct selection *right)
{
    assert_int_equal(left->stack_count, right->stack_count);
    assert_memory_equal(left->scale.whole, right->scale.whole, sizeof left->scale.whole);
    assert_int_equal(tuple_table_count(&left->groups), tuple_table_count(&right->groups));
    for (uint32_t i = 0; i < left->stack_count; i++)
        assert_memory_equal(&left->stacks[i], &right->stacks[i], sizeof *left->stacks);
}

UNIT_TEST(a_selection_made_like_another_equals_a_fresh_one)
{
    unsigned narrowed = 0;
    for (guint32 seed = 0; seed < SEEDS; seed++) {
        g_autoptr(GRand) random = g_rand_new_with_seed(seed);
        TEXT_STACKS(stacks, NULL);
        text_stacks_add_input(stacks, "", SIDE_NEW);
        for (int thread = 0; thread < 2; thread++) {
            g_auto(GStrv) lines = random_stacks(random);
            g_autofree char *text = g_strjoinv("\n", lines);
            text_stacks_add_samples(stacks, "weight", text, (struct new_sample){.context.tid = thread + 1});
        }
        stacks->query.shape.view = VIEW_HOTSPOTS;
        stacks->query.scope.inline_frames = true;
        text_stacks_walk(stacks);
        stacks->query.scope.inline_frames = g_rand_boolean(random);
        change_at_random(stacks, random);
        text_stacks_walk(stacks);
        struct selection *wider = g_steal_pointer(&stacks->selection);
        change_at_random(stacks, random);
        text_stacks_walk(stacks);
        const struct scope *scope = &stacks->selection->scope;
        narrowed += selection_can_narrow_to(wider, scope);
        struct selection *like = selection_new_like(wider, scope, wider->event, NULL);
        assert_same_stacks(like, stacks->selection);
        selection_free(like);
        selection_free(wider);
    }
    assert_in_range(narrowed, SEEDS / 10, SEEDS - SEEDS / 10);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_selection_made_like_another_equals_a_fresh_one),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
