#include "analysis/names/distinct_names.h"
#include "tests/support/unit.h"

#include <glib.h>

/* Pairs of a name and what is shown for it, in whichever order they are added. */
static void assert_shown(const char *const *pairs)
{
    const size_t count = g_strv_length((char **)pairs) / 2;
    for (int is_reversed = 0; is_reversed < 2; is_reversed++) {
        struct distinct_names *names = distinct_names_new();
        for (size_t i = 0; i < count; i++)
            distinct_names_add(names, pairs[2 * (is_reversed ? count - 1 - i : i)]);
        for (size_t i = 0; i < count; i++)
            assert_string_equal(distinct_names_get(names, pairs[2 * i]), pairs[2 * i + 1]);
        distinct_names_free(names);
    }
}

UNIT_TEST(the_word_that_differs_becomes_a_tag)
{
    assert_shown((const char *[]){"<a::Row as core::fmt::Debug>::fmt", "Row::fmt [Debug]",
                                  "<a::Row as core::fmt::Display>::fmt", "Row::fmt [Display]",
                                  "<a::Key as core::fmt::Debug>::fmt", "Key::fmt", NULL});
    assert_shown((const char *[]){"<a::Out as std::io::Write>::put", "Out::put [io]",
                                  "<a::Out as core::fmt::Write>::put", "Out::put [fmt]", NULL});
    assert_shown((const char *[]){"Table::find", "Table::find", "db::Table::find", "Table::find [db]", NULL});
}

UNIT_TEST(two_words_or_a_number_where_one_word_is_not_enough)
{
    assert_shown((const char *[]){"a::x::T::f", "T::f [a x]", "a::y::T::f", "T::f [a y]", "b::x::T::f",
                                  "T::f [b x]", "b::y::T::f", "T::f [b y]", NULL});
    assert_shown((const char *[]){"a::b::T::f", "T::f [no.1]", "b::a::T::f", "T::f [no.2]", NULL});
}

UNIT_TEST(a_later_name_changes_the_answer_but_not_what_was_given_out)
{
    struct distinct_names *names = distinct_names_new();
    const char *alone = distinct_names_get(names, "a::T::f");
    distinct_names_add(names, "a::T::f");
    assert_string_equal(distinct_names_get(names, "a::T::f"), "T::f");
    assert_string_equal(distinct_names_get(names, "b::T::f"), "T::f [b]");
    assert_string_equal(distinct_names_get(names, "a::T::f"), "T::f [a]");
    assert_string_equal(alone, "T::f");
    distinct_names_free(names);
}

UNIT_TEST(no_two_names_are_shown_alike)
{
    GRand *random = g_rand_new_with_seed(1);
    g_autoptr(GHashTable) all = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    struct distinct_names *names = distinct_names_new();
    while (g_hash_table_size(all) < 2000) {
        g_autoptr(GString) name = g_string_new(NULL);
        for (int parts = g_rand_int_range(random, 1, 7); parts--;)
            g_string_append_printf(name, "%c%s", 'a' + g_rand_int_range(random, 0, 5), parts ? "::" : "");
        if (!g_hash_table_contains(all, name->str))
            g_hash_table_add(all, g_strdup(name->str));
    }
    g_autofree const char **list = (const char **)g_hash_table_get_keys_as_array(all, NULL);
    g_autoptr(GHashTable) shown = g_hash_table_new(g_str_hash, g_str_equal);
    for (const char **name = list; *name; name++)
        distinct_names_add(names, *name);
    for (const char **name = list; *name; name++)
        assert_true(g_hash_table_add(shown, (void *)distinct_names_get(names, *name)));
    distinct_names_free(names);
    g_rand_free(random);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_word_that_differs_becomes_a_tag),
        cmocka_unit_test(two_words_or_a_number_where_one_word_is_not_enough),
        cmocka_unit_test(a_later_name_changes_the_answer_but_not_what_was_given_out),
        cmocka_unit_test(no_two_names_are_shown_alike),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
