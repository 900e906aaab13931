#include "analysis/names/short_name.h"
#include "analysis/names/short_path.h"
#include "base/text.h"
#include "tests/support/unit.h"

#include <string.h>

#define STRING "std::__cxx11::basic_string<char, std::char_traits<char>, std::allocator<char> >"
#define GO_METHOD "github.com/some/project/internal/store.(*Table).Find"

static void assert_text(char *got, const char *expected)
{
    assert_string_equal(got, expected);
    g_free(got);
}

static void assert_short(const char *name, const char *expected)
{
    assert_text(name_short(name), expected);
    assert_true(name_match(expected, name, NULL) >= NAME_MATCH_SHORT);
}

UNIT_TEST(cpp_loses_defaults_and_paths)
{
    assert_short(STRING "::compare", "string::compare");
    assert_short("std::__1::basic_ostream<wchar_t, std::__1::char_traits<wchar_t>>::flush",
                 "wostream::flush");
    assert_short("std::vector<" STRING ", std::allocator<" STRING " > >::push_back",
                 "vector<string>::push_back");
    assert_short("std::map<int, long, std::greater<int>, std::allocator<std::pair<int const, long> > >::at",
                 "map<int, long, greater<int>>::at");
    assert_short("std::allocator_traits<std::allocator<int> >::allocate",
                 "allocator_traits<allocator<int>>::allocate");
    assert_short("acme::(anonymous namespace)::parse[abi:cxx11]", "acme::parse");
    assert_short("acme::db::Index::add(" STRING " const&, int) const",
                 "Index::add(string const&, int) const");
    assert_short("void acme::db::put<acme::db::Row>(int)", "db::put<Row>(int)");
    assert_short("acme::run(int)::{lambda(acme::Row const&)#2}::operator()", "acme::run::{lambda#2}");
    assert_short("non-virtual thunk to acme::db::Index::~Index", "non-virtual thunk to Index::~Index");
    assert_short("acme::db::Index::add@plt", "Index::add@plt");
    assert_short("acme::Cache<acme::ExtremelyLongKeyType, acme::EvenLongerValueType>::look_up",
                 "Cache<…>::look_up");
}

UNIT_TEST(the_signs_of_operators_are_no_brackets)
{
    assert_short("std::operator< <char, std::char_traits<char>, std::allocator<char> >",
                 "std::operator< <…>");
    assert_short("std::operator<<char, std::char_traits<char>>", "std::operator< <…>");
    assert_short("a::b::Set<a::Key>::operator<<(a::Key)", "Set<Key>::operator<<(Key)");
    assert_short("a::b::Set<a::Key>::operator>", "Set<Key>::operator>");
    assert_short("a::b::Set<a::Key>::operator->", "Set<Key>::operator->");
    assert_short("a::b::Set<a::Key>::operator()(a::Key) const", "Set<Key>::operator()(Key) const");
    assert_short("a::b::Set::operator new[](unsigned long)", "Set::operator new[](unsigned long)");
    assert_short("a::b::Name::operator " STRING "() const", "Name::operator string() const");
    assert_short("a::b::cooperator<a::Key>", "b::cooperator<Key>");
}

UNIT_TEST(rust_loses_traits)
{
    assert_short("<alloc::string::String as core::clone::Clone>::clone", "String::clone");
    assert_short("<alloc::vec::Vec<u8, alloc::alloc::Global>>::push", "Vec<u8>::push");
    assert_short("<&mut W as core::fmt::Write>::write_str", "Write::write_str");
    assert_short("<&app::Row as core::fmt::Debug>::fmt", "<&Row>::fmt");
    assert_short("core::fmt::num::imp::<impl core::fmt::Display for u64>::fmt", "u64::fmt");
    assert_short("core::slice::<impl [T]>::sort_by::{{closure}}", "<[T]>::sort_by::{closure}");
    assert_short("core::ptr::drop_in_place::<app::Row>", "ptr::drop_in_place<Row>");
    assert_short("app::call<fn(u8) -> app::Row>", "app::call<fn(u8) -> Row>");
    assert_short("alloc::vec::{impl#3}::push", "vec::push");
}

UNIT_TEST(go_keeps_its_package_and_java_its_class)
{
    assert_short(GO_METHOD, "store.(*Table).Find");
    assert_short("example.com/my-app/store.table.Find.func1.2", "store.table.Find.func1.2");
    assert_short("math/rand/v2.IntN", "rand/v2.IntN");
    assert_short("example.com/lru.(*Cache[go.shape.int]).Get", "lru.(*Cache[int]).Get");
    assert_short("int java.lang.String.indexOf(java.lang.String[], int)", "String.indexOf(String[], int)");
    assert_short("void java.lang.Object.<init>()", "Object.<init>()");
    assert_short("java.util.HashMap.getNode", "HashMap.getNode");
    assert_short("java/util/HashMap$Node.find_[j]", "HashMap$Node.find");
    assert_short("Ljava/lang/String;::hashCode", "String::hashCode");
    assert_short("instance void [Shop] Shop.Lists.Bag`1[System.__Canon]::Add(int32)[Optimized]",
                 "Bag`1[__Canon]::Add(int32)");
}

UNIT_TEST(jit_names_lose_their_decoration)
{
    assert_short("JS:*churn /srv/my app/main.js:3:14", "churn main.js:3");
    assert_short("LazyCompile:~get size /srv/bag/index.js:7", "get size bag/index.js:7");
    assert_short("JS:^ /srv/app/main.js:9:1", "(anonymous) main.js:9");
    assert_short("py::Parser.parse:/srv/parser.py", "Parser.parse parser.py");
    assert_short("work (/srv/app/main.py:12)", "work (main.py:12)");
}

UNIT_TEST(an_old_function_is_shortened_and_stays_marked)
{
    assert_short("example.com/x/pkg.run.func1 (old)", "pkg.run.func1 (old)");
    assert_short("app::parse::run::{{closure}} (old)", "parse::run::{closure} (old)");
    assert_short("helper (old)", "helper (old)");
}

UNIT_TEST(other_text_stays_whole)
{
    static const char *const TEXTS[] = {"",
                                        "main",
                                        "Young GC",
                                        "GET /api/users",
                                        "api/v1/users",
                                        "[waiting: sleep]",
                                        "my.big.App.exe[0x12]",
                                        "-[NSString length]",
                                        "JS::Call",
                                        "py::cast",
                                        "a<b",
                                        "Builtin:Add",
                                        "runtime.goexit.abi0"};
    for (size_t i = 0; i < G_N_ELEMENTS(TEXTS); i++)
        assert_text(name_short(TEXTS[i]), TEXTS[i]);
}

/* `forms` is every text that the name becomes as the width shrinks, until its end is cut. */
static void assert_steps(const char *const *forms)
{
    for (size_t i = 1; forms[i]; i++)
        assert_text(name_fit(forms[0], text_width(forms[i - 1]) - 1, "…"), forms[i]);
}

UNIT_TEST(parts_go_in_order_and_the_own_name_last)
{
    assert_steps((const char *[]){
        "acme::v::Map<acme::Key, std::vector<acme::Row, std::allocator<acme::Row> > >::find(acme::Key) const",
        "acme::v::Map<acme::Key, std::vector<acme::Row>>::find(acme::Key) const",
        "acme::v::Map<Key, vector<Row>>::find(Key) const", "Map<Key, vector<Row>>::find(Key) const",
        "Map<Key, vector<…>>::find(Key) const", "Map<…>::find(Key) const", "Map<…>::find(…) const",
        "Map::find(…) const", "Map::find", "find", "fi…", NULL});
    assert_steps((const char *[]){"<alloc::string::String as core::clone::Clone>::clone",
                                  "<String as Clone>::clone", "String::clone", "clone", NULL});
    assert_steps((const char *[]){GO_METHOD, "store.(*Table).Find", "Table.Find", "Find", NULL});
    assert_steps((const char *[]){"String::fmt [Debug]", "fmt [Debug]", "fmt", NULL});
    assert_steps((const char *[]){"(anonymous) main.js:9", "() main.js:9", NULL});
    assert_text(name_fit("Map<…>::find", 20, ".."), "Map<..>::find");
}

UNIT_TEST(a_typed_name_is_ranked)
{
    const char *push = "std::vector<int, std::allocator<int> >::push_back(int const&)";
    const char *churn = "JS:*churn /srv/main.js:3:14";
    const struct {
        const char *typed, *name;
        enum name_match match;
    } cases[] = {
        {push, push, NAME_MATCH_EXACT},
        {"std::vector<int, std::allocator<int> >::push_back", push, NAME_MATCH_EXACT},
        {"vector<int>::push_back", push, NAME_MATCH_SHORT},
        {"std::vector::push_back", push, NAME_MATCH_SHORT},
        {"vector<...>::push_back(...)", push, NAME_MATCH_SHORT},
        {"push_back", push, NAME_MATCH_LAST_PARTS},
        {"push_back(int const &)", push, NAME_MATCH_LAST_PARTS},
        {"vector<long>::push_back", push, NAME_MATCH_NONE},
        {"back", push, NAME_MATCH_NONE},
        {"", push, NAME_MATCH_NONE},
        {"churn", churn, NAME_MATCH_SHORT},
        {"JS:^churn /srv/main.js:3:14", churn, NAME_MATCH_SHORT},
        {"main.js:3", churn, NAME_MATCH_NONE},
        {"parse", "py::Parser.parse:/srv/parser.py", NAME_MATCH_LAST_PARTS},
        {"Add", "Builtin:Add", NAME_MATCH_LAST_PARTS},
        {"Table.Find", GO_METHOD, NAME_MATCH_LAST_PARTS},
        {"(*Table).Find", GO_METHOD, NAME_MATCH_LAST_PARTS},
        {"main.", "main.(*Table).Find", NAME_MATCH_NONE},
        {"run", "run(int)::{lambda()#1}::operator()", NAME_MATCH_NONE},
        {"run", "main.run.func1", NAME_MATCH_NONE},
        {"memcpy", "memcpy@plt", NAME_MATCH_NONE},
        {"operator<", "a::Key::operator<<", NAME_MATCH_NONE},
        {"operator()", "a::Less::operator()(int)", NAME_MATCH_LAST_PARTS},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++)
        if (name_match(cases[i].typed, cases[i].name, NULL) != cases[i].match)
            fail_msg("'%s' against '%s'", cases[i].typed, cases[i].name);
    assert_int_equal(name_match("A::f [x]", "x::A::f", "A::f [x]"), NAME_MATCH_SHORT);
    assert_int_equal(name_match("A::f [x]", "y::A::f", "A::f [y]"), NAME_MATCH_NONE);
}

UNIT_TEST(any_text_fits_any_width)
{
    static const char *const PIECES[] = {
        "<",     ">",      "(",       ")",       "[",        "]",         "{",     "}",
        "::",    ".",      "/",       ",",       " ",        "*",         "&",     "a",
        "T",     "関",     "e\u0301", "std",     "operator", "operator ", " as ",  "impl ",
        " for ", " const", "JS:",     "py::",    ":3",       "@plt",      "func1", "…",
        "->",    "(*",     "a.js",    "basic_x", "char",     "go.shape.", "Stub:", "[abi:"};
    GRand *random = g_rand_new_with_seed(1);
    for (int round = 0; round < 20000; round++) {
        g_autoptr(GString) built = g_string_new(NULL);
        for (int count = g_rand_int_range(random, 1, 12); count--;)
            g_string_append(built, PIECES[g_rand_int_range(random, 0, G_N_ELEMENTS(PIECES))]);
        g_autofree char *name = g_strdup(built->str);
        const int width = g_rand_int_range(random, 0, 16);
        g_autofree char *fitted = name_fit(name, width, round % 2 ? "…" : "..");
        assert_true(g_utf8_validate(fitted, -1, NULL));
        assert_in_range(text_width(fitted), 0, width);
        g_autofree char *usual = name_short(name);
        assert_true(usual[0] && g_utf8_validate(usual, -1, NULL));
    }
    g_rand_free(random);
}

/* Recursion would overflow the stack on these, and quadratic work would not end. */
UNIT_TEST(huge_names_are_no_burden)
{
    static const char *const SHAPES[][2] = {{"a<", ">"}, {"<", " as b>::c"}, {"(", "]"}, {"a::", ""},
                                            {"a ", ""},  {"operator ", ""},  {"{", "}"}, {"a.(*", ")"}};
    for (size_t i = 0; i < G_N_ELEMENTS(SHAPES); i++) {
        g_autoptr(GString) name = g_string_new(NULL);
        for (int side = 0; side < 2; side++) {
            for (int count = 0; count < 50000; count++)
                g_string_append(name, SHAPES[i][side]);
            g_string_append(name, side ? "" : "x");
        }
        g_autofree char *fitted = name_fit(name->str, 10, "…");
        assert_in_range(text_width(fitted), 1, 10);
    }
}

UNIT_TEST(a_file_named_after_its_folder_keeps_it)
{
    assert_string_equal(short_path("/src/core/iter/range.rs"), "range.rs");
    assert_string_equal(short_path("/src/core/iter/mod.rs"), "iter/mod.rs");
    assert_string_equal(short_path("/registry/serde-1.0/src/lib.rs:7"), "serde-1.0/src/lib.rs:7");
    assert_string_equal(short_path("src/lib.rs"), "src/lib.rs");
    assert_string_equal(short_path("json/__init__.py"), "json/__init__.py");
    assert_string_equal(short_path("index.js"), "index.js");
    assert_string_equal(short_path("/app/index.json"), "index.json");
}

UNIT_TEST(files_of_one_name_get_the_folders_that_tell_them_apart)
{
    static const char *const CASES[][2] = {
        {"/app/main.c", "main.c"},
        {"/app/net/util.c", "net/util.c"},
        {"/app/db/util.c", "app/db/util.c"},
        {"/app/tests/db/util.c", "tests/db/util.c"},
        {"util.c", "util.c"},
        {"/std/iter/mod.rs", "std/iter/mod.rs"},
        {"/core/iter/mod.rs", "core/iter/mod.rs"},
        {"/core/ptr/mod.rs", "ptr/mod.rs"},
        {"/old/a/b/c/copy.c", "copy.c"},
        {"/new/a/b/c/copy.c", "copy.c"},
    };
    struct path_endings *paths = path_endings_new();
    for (size_t i = 0; i < G_N_ELEMENTS(CASES); i++)
        short_path_declare(paths, CASES[i][0]);
    for (size_t i = 0; i < G_N_ELEMENTS(CASES); i++)
        assert_string_equal(short_path_among(paths, CASES[i][0]), CASES[i][1]);
    assert_string_equal(short_path_among(paths, "/not/added.c"), "added.c");
    path_endings_free(paths);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(cpp_loses_defaults_and_paths),
        cmocka_unit_test(the_signs_of_operators_are_no_brackets),
        cmocka_unit_test(rust_loses_traits),
        cmocka_unit_test(go_keeps_its_package_and_java_its_class),
        cmocka_unit_test(jit_names_lose_their_decoration),
        cmocka_unit_test(an_old_function_is_shortened_and_stays_marked),
        cmocka_unit_test(other_text_stays_whole),
        cmocka_unit_test(parts_go_in_order_and_the_own_name_last),
        cmocka_unit_test(a_typed_name_is_ranked),
        cmocka_unit_test(any_text_fits_any_width),
        cmocka_unit_test(huge_names_are_no_burden),
        cmocka_unit_test(a_file_named_after_its_folder_keeps_it),
        cmocka_unit_test(files_of_one_name_get_the_folders_that_tell_them_apart),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
