#include "binary/jit/jit_map.h"

#include "binary/jit/jit_code.h"
#include "tests/support/binary_fixture.h"

static struct binary *open_map(struct binary_fixture *fixture)
{
    return fixture_add(fixture, (struct code_source){.kind = CODE_JIT,
                                                     .name = "[JIT] tid 7",
                                                     .path = toolchain_path(fixture->tools, "perf-7.map")});
}

BINARY_TEST(later_lines_win)
{
    toolchain_write(fixture->tools, "perf-7.map",
                    "1000 100 LazyCompile: old app.js:1\r\n"
                    "rubbish\n"
                    "2000 10\n"
                    "fffffffffffffff00 10 too far\n"
                    "fffffffffffffff0 100 wraps around\n"
                    "0x1040 0x10 new.cold");
    struct binary *map = open_map(fixture);
    assert_string_equal(symbol_name_at(map, 0x103f), "LazyCompile: old app.js:1");
    assert_string_equal(symbol_name_at(map, 0x1040), "new.cold");
    assert_string_equal(symbol_name_at(map, 0x1050), "LazyCompile: old app.js:1");
    assert_string_equal(symbol_name_at(map, 0x2000), "(none)");
    assert_string_equal(symbol_name_at(map, 0x10), "(none)");
    struct symbol symbol;
    assert_true(binary_find_symbol(map, 0x1040, &symbol) && symbol.literal_name);
}

BINARY_TEST(a_map_is_followed_as_it_appears_grows_and_is_rewritten)
{
    struct binary *map = open_map(fixture);
    assert_int_equal(binary_get_status(map).state, BINARY_MISSING);
    toolchain_run(fixture->tools, "printf '1000 10 first\\n2000 10 sec' > perf-7.map");
    assert_true(binary_refresh_jit(map));
    assert_false(binary_refresh_jit(map));
    assert_string_equal(symbol_name_at(map, 0x1000), "first");
    assert_int_equal(binary_get_status(map).state, BINARY_USABLE);
    toolchain_run(fixture->tools, "{ echo ond; seq -f '%%g0 10 many' 3000 5000; } >> perf-7.map");
    assert_true(binary_refresh_jit(map));
    assert_string_equal(symbol_name_at(map, 0x50000), "many");
    assert_string_equal(symbol_name_at(map, 0x2000), "second");
    assert_string_equal(symbol_name_at(map, 0x1000), "first");
    toolchain_run(fixture->tools, "{ echo 1000 10 anew; seq -f '%%g0 10 many' 3000 5100; } > perf-7.map");
    assert_true(binary_refresh_jit(map));
    assert_string_equal(symbol_name_at(map, 0x1000), "anew");
    assert_string_equal(symbol_name_at(map, 0x2000), "(none)");
}

BINARY_TEST(only_regular_files_are_read)
{
    toolchain_run(fixture->tools, "mkfifo perf-7.map");
    assert_int_equal(binary_get_status(open_map(fixture)).state, BINARY_MISSING);
}

UNIT_TEST(every_prefix_of_a_map_can_be_parsed)
{
    static const char text[] = "0x10 0x10 name\n";
    for (size_t size = 0; size < sizeof text; size++) {
        g_autofree uint8_t *bytes = g_memdup2(text, size);
        struct jit_map *map = jit_map_new();
        jit_map_update(map, bytes, size);
        struct symbol symbol;
        assert_int_equal(jit_map_find(map, 0x1f, &symbol), size > strlen("0x10 0x10 "));
        jit_map_free(map);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        binary_test(later_lines_win),
        binary_test(a_map_is_followed_as_it_appears_grows_and_is_rewritten),
        binary_test(only_regular_files_are_read),
        cmocka_unit_test(every_prefix_of_a_map_can_be_parsed),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
