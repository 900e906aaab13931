#include "base/containers/key_map.h"
#include "base/containers/string_pool.h"
#include "base/containers/tuple_table.h"
#include "base/radix_sort.h"
#include "base/threads/sequence_queue.h"
#include "tests/support/unit.h"

enum { MANY = 20000, QUEUED = 80000 };

UNIT_TEST(a_column_never_moves_its_elements)
{
    struct column column;
    column_init(&column, sizeof(uint32_t));
    const void *first = column_reach(&column, 0);
    for (uint32_t i = 1; i < MANY; i++)
        *(uint32_t *)column_push(&column) = i;
    assert_ptr_equal(column_at(&column, 0), first);
    for (uint32_t i = 0; i < MANY; i++)
        assert_int_equal(*(uint32_t *)column_at(&column, i), i);
    column_deinit(&column);
}

UNIT_TEST(an_arena_gives_zeroed_and_aligned_memory)
{
    struct arena arena = {0};
    for (size_t count = 1; count < 1 << 19; count *= 3) {
        const char *text = arena_printf(&arena, "%zu", count);
        const uint64_t *numbers = ARENA_NEW(&arena, uint64_t, count);
        assert_int_equal((uintptr_t)numbers % sizeof *numbers, 0);
        assert_int_equal(numbers[0] | numbers[count - 1], 0);
        assert_int_equal(g_ascii_strtoull(text, NULL, 10), count);
    }
    arena_deinit(&arena);
}

UNIT_TEST(a_key_map_takes_any_key)
{
    struct key_map map = {0};
    assert_int_equal(key_map_get(&map, 0), KEY_MAP_ABSENT);
    for (int round = 0; round < 2; round++)
        for (uint64_t i = 0; i < MANY; i++)
            assert_int_equal(key_map_number(&map, i << 40), i);
    key_map_set(&map, UINT64_MAX, 1);
    key_map_set(&map, UINT64_MAX, 2);
    assert_int_equal(key_map_get(&map, UINT64_MAX), 2);
    assert_int_equal(map.count, MANY + 1);
    key_map_deinit(&map);
}

UNIT_TEST(equal_strings_are_one_pointer)
{
    struct string_pool pool;
    string_pool_init(&pool);
    const char *first = string_pool_add(&pool, "name 7");
    for (int i = 0; i < MANY; i++)
        assert_int_equal(string_pool_printf(&pool, "name %d", i) == first, i == 7);
    assert_ptr_equal(string_pool_add_text(&pool, "name 77", 6), first);
    assert_null(string_pool_add(&pool, NULL));
    string_pool_deinit(&pool);
}

UNIT_TEST(a_sequence_differs_from_its_prefix)
{
    static const uint32_t zeros[200];
    struct sequence_table table;
    sequence_table_init(&table);
    for (int round = 0; round < 2; round++)
        for (uint32_t length = 0; length < G_N_ELEMENTS(zeros); length++)
            assert_int_equal(sequence_table_intern(&table, zeros, length), length);
    assert_int_equal(sequence_table_at(&table, 150)->length, 150);
    sequence_table_deinit(&table);
}

UNIT_TEST(a_queue_numbers_sequences_as_a_table_would)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    g_autofree uint32_t *expected = g_new(uint32_t, QUEUED);
    g_autofree uint32_t *ids = g_new(uint32_t, QUEUED);
    struct sequence_table plain;
    struct sequence_table queued;
    sequence_table_init(&plain);
    sequence_table_init(&queued);
    struct sequence_queue *queue = sequence_queue_new();
    for (uint32_t i = 0; i < QUEUED; i++) {
        uint32_t values[12];
        const uint32_t length = (uint32_t)g_rand_int_range(random, 0, G_N_ELEMENTS(values));
        for (uint32_t at = 0; at < length; at++)
            values[at] = (uint32_t)g_rand_int_range(random, 0, 3);
        expected[i] = sequence_table_intern(&plain, values, length);
        sequence_queue_add(queue, &queued, values, length, &ids[i]);
        if (i == 7 || i == MANY || i == QUEUED - 1) {
            sequence_queue_flush(queue);
            assert_memory_equal(ids, expected, (i + 1) * sizeof *ids);
        }
    }
    sequence_queue_free(queue);
    sequence_table_deinit(&plain);
    sequence_table_deinit(&queued);
}

UNIT_TEST(a_tuple_is_known_by_its_key_alone)
{
    struct tuple_table table;
    tuple_table_init(&table, sizeof(uint32_t), 2 * sizeof(uint32_t));
    for (uint32_t round = 0; round < 2; round++) {
        for (uint32_t key = 0; key < MANY; key++) {
            bool is_new;
            uint32_t *tuple = tuple_table_at(&table, tuple_table_intern(&table, &key, &is_new));
            assert_int_equal(is_new, round == 0);
            assert_int_equal(tuple[1]++, round);
        }
    }
    tuple_table_deinit(&table);
}

UNIT_TEST(a_column_knows_which_elements_are_neighbours)
{
    struct column column;
    column_init(&column, sizeof(uint32_t));
    assert_int_equal(*(uint32_t *)column_reach(&column, MANY), 0);
    assert_int_equal(column.count, MANY + 1);
    for (uint32_t i = 0; i < MANY; i++) {
        const uint32_t last = (uint32_t)MIN(i + column_contiguous(i) - 1, MANY);
        assert_ptr_equal((uint32_t *)column_at(&column, i) + (last - i), column_at(&column, last));
    }
    column_deinit(&column);
}

UNIT_TEST(a_radix_sort_is_stable_whichever_bits_differ)
{
    enum { COUNT = 2000 };
    static const uint64_t MASKS[] = {0, 1, 0x1f0, 0xc000000000000003, UINT64_MAX};
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    for (size_t mask = 0; mask < G_N_ELEMENTS(MASKS); mask++) {
        uint64_t keys[COUNT];
        struct keyed_value items[COUNT];
        for (uint32_t i = 0; i < COUNT; i++) {
            keys[i] = ((uint64_t)g_rand_int(random) << 32 | g_rand_int(random)) | ~MASKS[mask];
            items[i] = (struct keyed_value){keys[i], i};
        }
        radix_sort(items, COUNT);
        for (uint32_t i = 0; i < COUNT; i++) {
            assert_int_equal(items[i].key, keys[items[i].value]);
            assert_true(!i || items[i - 1].key < items[i].key ||
                        (items[i - 1].key == items[i].key && items[i - 1].value < items[i].value));
        }
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_column_never_moves_its_elements),
        cmocka_unit_test(an_arena_gives_zeroed_and_aligned_memory),
        cmocka_unit_test(a_key_map_takes_any_key),
        cmocka_unit_test(equal_strings_are_one_pointer),
        cmocka_unit_test(a_sequence_differs_from_its_prefix),
        cmocka_unit_test(a_queue_numbers_sequences_as_a_table_would),
        cmocka_unit_test(a_tuple_is_known_by_its_key_alone),
        cmocka_unit_test(a_column_knows_which_elements_are_neighbours),
        cmocka_unit_test(a_radix_sort_is_stable_whichever_bits_differ),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
