#include "base/text.h"
#include "tests/support/unit.h"

static void assert_text(char *got, const char *expected)
{
    assert_string_equal(got, expected);
    g_free(got);
}

UNIT_TEST(printable_text_cannot_drive_a_terminal)
{
    assert_text(text_printable("a\033[2Jb\n"), "a\uFFFD[2Jb\uFFFD");
    assert_text(text_printable("caf\xe9 \xc2\x9b"), "caf\uFFFD \uFFFD");
    assert_text(text_printable("größe 関数"), "größe 関数");
}

UNIT_TEST(width_is_in_columns)
{
    assert_int_equal(text_width("a関e\u0301"), 4);
}

UNIT_TEST(elided_text_keeps_both_ends_and_fits)
{
    assert_text(text_elide("libstdc++.so.6", 14, "…"), "libstdc++.so.6");
    assert_text(text_elide("libstdc++.so.6", 10, "…"), "libstd…o.6");
    static const char *const texts[] = {"関数関数関数", "e\u0301e\u0301e\u0301e\u0301e", "\u0301関", ""};
    for (size_t i = 0; i < G_N_ELEMENTS(texts); i++) {
        for (int width = 0; width < 14; width++) {
            g_autofree char *elided = text_elide(texts[i], width, "...");
            assert_true(g_utf8_validate(elided, -1, NULL));
            assert_in_range(text_width(elided), 0, width);
        }
    }
}

UNIT_TEST(base_names_and_distances)
{
    assert_string_equal(text_base_name("/usr/lib/libc.so.6"), "libc.so.6");
    assert_string_equal(text_base_name("main.c"), "main.c");
    assert_int_equal(text_edit_distance("kitten", "Sitting"), 3);
    assert_int_equal(text_edit_distance("", "abc"), 3);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(printable_text_cannot_drive_a_terminal),
        cmocka_unit_test(width_is_in_columns),
        cmocka_unit_test(elided_text_keeps_both_ends_and_fits),
        cmocka_unit_test(base_names_and_distances),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
