#include "binary/symbols/range_map.h"

#include "tests/support/unit.h"

enum { SPACE = 200, NO_VALUE = 0 };

static void check_against_painting(GRand *chance)
{
    uint32_t painted[SPACE] = {NO_VALUE};
    struct range_map map = {0};
    for (int left = g_rand_int_range(chance, 0, 40); left; left--) {
        const int start = g_rand_int_range(chance, 0, SPACE / 2);
        const int end = start + g_rand_int_range(chance, 0, SPACE / 4);
        const uint32_t value = (uint32_t)g_rand_int_range(chance, 1, 30);
        range_map_add(&map, start, end, value);
        for (int address = start; address < end; address++)
            painted[address] = MAX(painted[address], value);
        if (left % 16 == 0)
            range_map_finish(&map);
    }
    range_map_finish(&map);
    for (int address = 0; address < SPACE; address++) {
        const struct range_entry *entry = range_map_find(&map, address);
        assert_int_equal(entry ? entry->value : NO_VALUE, painted[address]);
    }
    range_map_deinit(&map);
}

UNIT_TEST(the_highest_value_wins_everywhere)
{
    g_autoptr(GRand) chance = g_rand_new_with_seed(1);
    for (int round = 0; round < 500; round++)
        check_against_painting(chance);
}

UNIT_TEST(a_large_map_is_sought_as_a_list_would_be)
{
    g_autoptr(GRand) chance = g_rand_new_with_seed(2);
    for (int widest = 1; widest < 56; widest++) {
        struct range_map map = {0};
        uint64_t end = 5;
        for (uint32_t i = 0; i < 100; i++) {
            const uint64_t start = end + (1ULL << g_rand_int_range(chance, 0, widest)) - 1;
            end = start + (1ULL << g_rand_int_range(chance, 0, widest));
            range_map_add(&map, start, end, i);
        }
        range_map_finish(&map);
        for (size_t i = 0; i < map.count; i++) {
            assert_int_equal(range_map_seek(&map, i ? map.entries[i - 1].end : 0), i);
            assert_int_equal(range_map_seek(&map, map.entries[i].start), i);
            assert_int_equal(range_map_seek(&map, map.entries[i].end - 1), i);
        }
        assert_int_equal(range_map_seek(&map, end), map.count);
        assert_int_equal(range_map_seek(&map, UINT64_MAX), map.count);
        range_map_deinit(&map);
    }
}

UNIT_TEST(ranges_reach_the_top_of_the_address_space)
{
    struct range_map map = {0};
    range_map_add(&map, 0, UINT64_MAX, 1);
    range_map_add(&map, UINT64_MAX - 2, UINT64_MAX, 2);
    range_map_finish(&map);
    assert_int_equal(range_map_find(&map, UINT64_MAX - 3)->value, 1);
    assert_int_equal(range_map_find(&map, UINT64_MAX - 1)->value, 2);
    assert_null(range_map_find(&map, UINT64_MAX));
    range_map_deinit(&map);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_highest_value_wins_everywhere),
        cmocka_unit_test(a_large_map_is_sought_as_a_list_would_be),
        cmocka_unit_test(ranges_reach_the_top_of_the_address_space),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
