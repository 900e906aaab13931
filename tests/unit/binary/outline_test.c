#include "binary/outline.h"

#include "base/text.h"
#include "binary/addr2line.h"
#include "binary/symbols/range_map.h"
#include "tests/support/binary_fixture.h"

static const char *const COMPILERS[] = {
    "gcc -O0 -g",   "gcc -O2 -g",   "gcc -O2 -g -flto", "gcc -O2 -g -gsplit-dwarf",
    "clang -O0 -g", "clang -O2 -g",
};

static bool is_at(struct binary_fixture *fixture, struct outline_line line, const char *source,
                  const char *marker)
{
    return line.file && strcmp(text_base_name(line.file), source) == 0 &&
           line.line == fixture_line(fixture, source, marker);
}

static bool has_line(struct binary_fixture *fixture, const GArray *lines, const char *source,
                     const char *marker)
{
    for (unsigned i = 0; i < lines->len; i++)
        if (is_at(fixture, g_array_index(lines, struct outline_line, i), source, marker))
            return true;
    return false;
}

static bool ranges_hold(const GArray *ranges, uint64_t address)
{
    for (unsigned i = 0; i < ranges->len; i++)
        if (address_range_holds(g_array_index(ranges, struct address_range, i), address))
            return true;
    return false;
}

static void check_function(struct binary_fixture *fixture, struct binary *binary, uint64_t stone)
{
    struct outline outline;
    binary_outline(binary, stone, 0, &outline);
    assert_true(is_at(fixture, outline.declaration, "mill.c", "mill_declared"));
    assert_true(has_line(fixture, outline.lines, "mill.c", "mill_first"));
    assert_true(has_line(fixture, outline.lines, "mill.c", "grind_call"));
    assert_true(has_line(fixture, outline.lines, "mill.c", "mill_last"));
    assert_false(has_line(fixture, outline.lines, "mill.c", "shift_last"));
    for (unsigned i = 0; i < outline.lines->len; i++)
        assert_ptr_equal(g_array_index(outline.lines, struct outline_line, i).file, outline.declaration.file);
    struct symbol symbol;
    assert_true(binary_find_symbol(binary, stone, &symbol));
    assert_int_equal(outline.ranges->len, 1);
    assert_memory_equal(outline.ranges->data, &symbol.range, sizeof symbol.range);
    outline_deinit(&outline);
}

static void check_instance(struct binary_fixture *fixture, struct binary *binary, uint64_t stone)
{
    struct outline outline;
    binary_outline(binary, stone, 1, &outline);
    assert_true(is_at(fixture, outline.declaration, "mill.h", "grind_declared"));
    assert_true(has_line(fixture, outline.lines, "mill.h", "grind_first"));
    assert_true(has_line(fixture, outline.lines, "mill.h", "crush_call"));
    assert_false(has_line(fixture, outline.lines, "mill.h", "stone"));
    assert_false(has_line(fixture, outline.lines, "mill.h", "crush_declared"));
    assert_int_equal(outline.prologue.start, outline.prologue.end);
    for (uint64_t address = stone - 64; address < stone + 64; address++)
        assert_int_equal(ranges_hold(outline.ranges, address), binary_locate(binary, address).count > 1);
    outline_deinit(&outline);
}

BINARY_TEST(an_outline_has_its_own_lines_and_the_calls_of_what_is_inlined)
{
    for (size_t i = 0; i < G_N_ELEMENTS(COMPILERS); i++) {
        fixture_build_mill(fixture, COMPILERS[i]);
        struct binary *binary = fixture_open(fixture, "program");
        check_function(fixture, binary, fixture_stone(fixture, "program"));
        check_instance(fixture, binary, fixture_stone(fixture, "program"));
    }
}

BINARY_TEST(the_prologue_ends_at_the_first_statement)
{
    static const char *const compilers[] = {"gcc -g", "clang -g"};
    for (size_t i = 0; i < G_N_ELEMENTS(compilers); i++) {
        fixture_build_mill(fixture, compilers[i]);
        struct binary *binary = fixture_open(fixture, "program");
        struct outline outline;
        binary_outline(binary, fixture_stone(fixture, "program"), 0, &outline);
        assert_int_equal(outline.prologue.start, fixture_address(fixture, "program", "mill"));
        assert_int_equal(binary_locate(binary, outline.prologue.end - 1).levels[0].line,
                         fixture_line(fixture, "mill.c", "mill_opens"));
        assert_int_equal(binary_locate(binary, outline.prologue.end).levels[0].line,
                         fixture_line(fixture, "mill.c", "mill_first"));
        outline_deinit(&outline);
    }
}

BINARY_TEST(a_cold_part_belongs_to_its_function)
{
    toolchain_run(fixture->tools, "gcc -O2 -g -shared -fPIC -freorder-blocks-and-partition -DENTRY=entry "
                                  "$PROGRAMS/binary/namesake.c -o program");
    const uint64_t hot = fixture_address(fixture, "program", "entry");
    const uint64_t cold = fixture_address(fixture, "program", "entry.cold");
    struct outline outline;
    binary_outline(fixture_open(fixture, "program"), cold, 0, &outline);
    assert_true(ranges_hold(outline.ranges, hot) && ranges_hold(outline.ranges, cold));
    assert_int_equal(outline.prologue.start, hot);
    outline_deinit(&outline);
}

BINARY_TEST(without_dwarf_there_is_only_the_symbol)
{
    fixture_build_mill(fixture, "gcc -O2");
    struct binary *binary = fixture_open(fixture, "program");
    const uint64_t stone = fixture_stone(fixture, "program");
    struct outline outline;
    binary_outline(binary, stone, 0, &outline);
    assert_null(outline.declaration.file);
    assert_int_equal(outline.lines->len, 0);
    assert_true(ranges_hold(outline.ranges, stone));
    outline_deinit(&outline);
    g_autoptr(GArray) instances = binary_find_instances(binary, stone, 0);
    assert_int_equal(instances->len, 0);
}

BINARY_TEST(a_unit_has_all_its_lines_and_no_others)
{
    fixture_build_mill(fixture, "gcc -O2 -g $PROGRAMS/binary/second_mill.c");
    g_autoptr(GArray) lines =
        binary_unit_lines(fixture_open(fixture, "program"), fixture_address(fixture, "program", "main"));
    assert_true(has_line(fixture, lines, "mill.c", "shift_last"));
    assert_true(has_line(fixture, lines, "mill.h", "stone"));
    assert_false(has_line(fixture, lines, "second_mill.c", "second_call"));
}

static void check_copy_of_crush(struct binary_fixture *fixture, struct binary *binary,
                                const struct instance *copy)
{
    if (!copy->caller)
        assert_true(copy->level == 0 && is_at(fixture, copy->place, "mill.h", "crush_declared"));
    else if (strcmp(copy->caller, "grind") == 0)
        assert_true(copy->level == 2 && is_at(fixture, copy->place, "mill.h", "crush_call"));
    else
        assert_true(copy->level == 1 && is_at(fixture, copy->place, "second_mill.c", "second_call"));
    assert_true(ranges_hold(copy->ranges, copy->entry));
    assert_string_equal(binary_locate(binary, copy->entry).levels[copy->level].linkage_name, "crush");
}

BINARY_TEST(instances_are_found_across_units)
{
    for (size_t i = 0; i < G_N_ELEMENTS(COMPILERS); i++) {
        fixture_build_mill(
            fixture, fixture_printf(fixture, "%s -rdynamic $PROGRAMS/binary/second_mill.c", COMPILERS[i]));
        struct binary *binary = fixture_open(fixture, "program");
        g_autoptr(GArray) copies =
            binary_find_instances(binary, fixture_address(fixture, "program", "crush"), 0);
        assert_int_equal(copies->len, 3);
        for (unsigned j = 0; j < copies->len; j++)
            check_copy_of_crush(fixture, binary, &g_array_index(copies, struct instance, j));
    }
}

BINARY_TEST(a_namesake_is_no_instance)
{
    toolchain_run(fixture->tools,
                  "for name in east west; do cp $PROGRAMS/binary/namesake.c $name.c;"
                  "gcc -O2 -g -fPIC -DENTRY=$name -c $name.c; done; gcc -shared east.o west.o -o program");
    const uint64_t address = fixture_address(fixture, "program", "check");
    g_autoptr(GArray) copies = binary_find_instances(fixture_open(fixture, "program"), address, 0);
    assert_int_equal(copies->len, 1);
    assert_int_equal(g_array_index(copies, struct instance, 0).entry, address);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        binary_test(an_outline_has_its_own_lines_and_the_calls_of_what_is_inlined),
        binary_test(the_prologue_ends_at_the_first_statement),
        binary_test(a_cold_part_belongs_to_its_function),
        binary_test(without_dwarf_there_is_only_the_symbol),
        binary_test(a_unit_has_all_its_lines_and_no_others),
        binary_test(instances_are_found_across_units),
        binary_test(a_namesake_is_no_instance),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
