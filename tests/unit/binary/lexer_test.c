#include "binary/source/lexer.h"

#include "tests/support/unit.h"

#include <string.h>

/* The lines alternate between source and its tokens: k, t, l, c and d for the kinds, a point for plain. */
static void check_tokens(const char *path, const char *const *lines)
{
    struct lexer lexer = {.language = language_of_path(path)};
    assert_non_null(lexer.language);
    for (; *lines; lines += 2) {
        const size_t length = strlen(lines[0]);
        g_autofree char *kinds = g_malloc0(length + 1);
        lexer_classify_line(&lexer, lines[0], length, (uint8_t *)kinds);
        for (size_t index = 0; index < length; index++)
            kinds[index] = ".ktlcd"[(size_t)kinds[index]];
        assert_string_equal(kinds, lines[1]);
    }
}

#define CHECK_TOKENS(path, ...) check_tokens(path, (const char *const[]){__VA_ARGS__, NULL})

/* clang-format off */
UNIT_TEST(c_words_numbers_and_directives)
{
    CHECK_TOKENS("a.c",
        " # include <a.h>",
        ".ddddddddddddddd",
        "static size_t class = 1.5e-3, iffy = 0xe+1; a # b",
        "kkkkkk.tttttt.........llllll.........lll.l.......",
        "if (p == NULL) return '\\'';",
        "kk.......llll..kkkkkk.llll.");
}

UNIT_TEST(c_comments_and_strings_go_on_only_where_they_may)
{
    CHECK_TOKENS("a.c",
        "a /* b /* \"", "..ccccccccc",
        "",             "",
        "if */ if",     "ccccc.kk",
        "/*/ a */ b",   "cccccccc..",
        "// a \\",      "cccccc",
        "if",           "cc",
        "\"/* \\\" \\", "llllllll",
        "if\" if",      "lll.kk",
        "\"open",       "lllll",
        "if don't",     "kk......");
}

UNIT_TEST(cpp_raw_strings_and_separators)
{
    CHECK_TOKENS("a.cpp",
        "class R; u8R\"x(a)\"", "kkkkk....lllllllll",
        "// )x\" + 1'000",      "llllll...lllll",
        "FOR\"(a\" if",         "...llll.kk");
}

UNIT_TEST(rust_lifetimes_raw_strings_and_nested_comments)
{
    CHECK_TOKENS("a.rs",
        "#[inline] fn f<'a>(x: &'a u8)", "ddddddddd.kk...tt......tt.tt.",
        "'a' '\\n' 'é' 0..9",            "lll.llll.llll.l..l",
        "r#\"a\"b",                      "llllll",
        "\"# r#type",                    "ll...kkkk",
        "/* /* */ fn */ fn",             "cccccccccccccc.kk",
        "\"two",                         "llll",
        "lines\" fn",                    "llllll.kk");
}

UNIT_TEST(go_raw_strings)
{
    CHECK_TOKENS("a.go",
        "func f() error { `a\\", "kkkk.....ttttt...lll",
        "\"` + nil // b",        "ll...lll.cccc");
}
/* clang-format on */

UNIT_TEST(languages_go_by_extension)
{
    assert_null(language_of_path("/a.c/notes.txt"));
    assert_null(language_of_path("Makefile"));
    assert_ptr_equal(language_of_path("/usr/include/c++/12/vector"), language_of_path("a.cc"));
}

static void check_all_found(const struct language *language, struct word_list list, enum token_kind kind)
{
    for (size_t index = 0; index < list.count; index++)
        assert_int_equal(language_classify_word(language, list.words[index], strlen(list.words[index])),
                         kind);
}

UNIT_TEST(word_lists_are_sorted)
{
    static const char *const paths[] = {"a.c", "a.cpp", "a.rs", "a.go"};
    for (size_t index = 0; index < G_N_ELEMENTS(paths); index++) {
        const struct language *language = language_of_path(paths[index]);
        check_all_found(language, language->keywords, TOKEN_KEYWORD);
        check_all_found(language, language->types, TOKEN_TYPE);
        check_all_found(language, language->literals, TOKEN_LITERAL);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(c_words_numbers_and_directives),
        cmocka_unit_test(c_comments_and_strings_go_on_only_where_they_may),
        cmocka_unit_test(cpp_raw_strings_and_separators),
        cmocka_unit_test(rust_lifetimes_raw_strings_and_nested_comments),
        cmocka_unit_test(go_raw_strings),
        cmocka_unit_test(languages_go_by_extension),
        cmocka_unit_test(word_lists_are_sorted),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
