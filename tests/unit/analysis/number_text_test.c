#include "analysis/rows/number_text.h"
#include "tests/support/unit.h"

UNIT_TEST(numbers_are_written_for_reading)
{
    assert_string_equal(format_count(0).text, "0");
    assert_string_equal(format_count(1000).text, "1,000");
    assert_string_equal(format_count(UINT64_MAX).text, "18,446,744,073,709,551,615");
    assert_string_equal(format_exact(12050, 3).text, "12.05");
    assert_string_equal(format_exact(0, 3).text, "0");
    assert_string_equal(format_percent(0.01).text, "<0.1%");
    assert_string_equal(format_percent(0).text, "0.0%");
}

UNIT_TEST(units_keep_three_digits)
{
    assert_string_equal(format_duration(999).text, "999 ns");
    assert_string_equal(format_duration(999600).text, "1.00 ms");
    assert_string_equal(format_duration(12.34e9).text, "12.3 s");
    assert_string_equal(format_weight(&(struct scale){.unit = UNIT_BYTES}, 1536).text, "1.50 KiB");
}

UNIT_TEST(a_change_within_two_deviations_is_noise)
{
    const struct scale scale = {.whole = {{1000, 10000}, {1000, 10000}}, .compares = true, .base_factor = 1};
    /* Twice the root of 230 is 30.3, and of 231 it is 30.4. */
    assert_string_equal(format_change(&scale, VALUE_COUNT, (struct tally[]){{130, 1300}, {100, 1000}}).text,
                        "~+30");
    assert_string_equal(format_change(&scale, VALUE_COUNT, (struct tally[]){{131, 1310}, {100, 1000}}).text,
                        "+31");
    assert_string_equal(format_change(&scale, VALUE_PERCENT, (struct tally[]){{0, 0}, {100, 1000}}).text,
                        "-10.0%");
    assert_string_equal(format_change(&scale, VALUE_PERIOD, (struct tally[]){{5, 50}, {5, 50}}).text, "=");
    assert_string_equal(format_change(&scale, VALUE_PERCENT, (struct tally[]){{5, 50}, {6, 52}}).text,
                        "~<0.1%");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(numbers_are_written_for_reading),
        cmocka_unit_test(units_keep_three_digits),
        cmocka_unit_test(a_change_within_two_deviations_is_noise),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
