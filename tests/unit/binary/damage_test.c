/* A damaged file costs its module the detail, and nothing more. */
#include "binary/addr2line.h"
#include "binary/build_checks.h"
#include "binary/machine_code.h"
#include "binary/outline.h"
#include "tests/support/binary_fixture.h"

static void ignore_frame(Dwarf_Frame *frame G_GNUC_UNUSED, void *data G_GNUC_UNUSED)
{
}

static struct binary_status ask_everything(struct binary *binary, uint64_t stone)
{
    struct symbol symbol;
    for (uint64_t address = stone - 512; address < stone + 128; address += 8) {
        binary_find_symbol(binary, binary_address_of_place(binary, address), &symbol);
        binary_locate(binary, address);
        binary_check_build(binary, address, ~0U);
        binary_with_frame(binary, address, ignore_frame, NULL);
    }
    for (uint32_t level = 0; level < 4; level++) {
        struct outline outline;
        binary_outline(binary, stone, level, &outline);
        outline_deinit(&outline);
        g_array_unref(binary_find_instances(binary, stone, level));
    }
    g_array_unref(binary_unit_lines(binary, stone));
    return binary_get_status(binary);
}

static void check_ruined_section(struct binary_fixture *fixture, const char *compiler, const char *section,
                                 uint64_t offset)
{
    static const uint8_t rubbish[] = {0xfe, 0xfe, 0xfe, 0xfe, 0xfe, 0xfe, 0xfe, 0xfe};
    fixture_build_mill(fixture, compiler);
    const uint64_t stone = fixture_stone(fixture, "program");
    const struct code_source source = fixture_record(fixture, "program");
    fixture_overwrite(fixture, "program", fixture_section(fixture, "program", section).start + offset,
                      rubbish, sizeof rubbish);
    struct binary *binary = fixture_add(fixture, source);
    const struct binary_status status = ask_everything(binary, stone);
    if (status.state != BINARY_DAMAGED)
        fail_msg("damage to %s at %d went unnoticed", section, (int)offset);
    assert_contains(status.problem, source.path);
    assert_string_equal(symbol_name_at(binary, stone), "mill");
}

BINARY_TEST(damaged_dwarf_is_reported_and_leaves_the_symbols)
{
    check_ruined_section(fixture, "gcc -O2 -g", ".debug_info", 0);
    check_ruined_section(fixture, "gcc -O2 -g", ".debug_info", 12);
    check_ruined_section(fixture, "gcc -O2 -g", ".debug_line", 0);
    check_ruined_section(fixture, "gcc -O2 -g", ".debug_abbrev", 0);
    check_ruined_section(fixture, "gcc -O2 -g -gz", ".debug_info", 8);
    check_ruined_section(fixture, "gcc -O2 -g -gz", ".debug_info", 40);
}

BINARY_TEST(a_file_that_is_cut_short_is_damaged)
{
    fixture_build_mill(fixture, "gcc -O2 -g");
    const uint64_t stone = fixture_stone(fixture, "program");
    const struct code_source source = fixture_record(fixture, "program");
    static const char *const sizes[] = {"-100", "5000", "100", "10", "0"};
    for (size_t i = 0; i < G_N_ELEMENTS(sizes); i++) {
        toolchain_run(fixture->tools, "truncate -s %s program", sizes[i]);
        assert_int_equal(ask_everything(fixture_add(fixture, source), stone).state, BINARY_DAMAGED);
    }
}

BINARY_TEST(a_debug_file_that_is_cut_short_is_damaged)
{
    fixture_build_mill(fixture, "gcc -O2 -g");
    const uint64_t stone = fixture_stone(fixture, "program");
    toolchain_run(fixture->tools, "head -c 2000 program > program.debug; strip program");
    const struct binary_status status = ask_everything(fixture_open(fixture, "program"), stone);
    assert_int_equal(status.state, BINARY_DAMAGED);
    assert_contains(status.problem, "program.debug");
}

BINARY_TEST(a_file_that_shrinks_while_it_is_read_is_damaged)
{
    static const char *const paddings[] = {"0", "1M"}; /* copied, and mapped */
    for (size_t i = 0; i < G_N_ELEMENTS(paddings); i++) {
        fixture_build_mill(fixture, "gcc -O2 -g");
        toolchain_run(fixture->tools, "truncate -s +%s program", paddings[i]);
        const uint64_t stone = fixture_stone(fixture, "program");
        struct binary *binary = fixture_open(fixture, "program");
        assert_int_equal(binary_get_status(binary).state, BINARY_USABLE);
        toolchain_run(fixture->tools, "truncate -s -1 program");
        assert_contains(ask_everything(binary, stone).problem, "changed");
    }
}

static void mutate_and_ask(struct binary_fixture *fixture, GRand *chance, int rounds)
{
    const uint64_t stone = fixture_stone(fixture, "program");
    const struct code_source source = {.kind = CODE_FILE, .path = toolchain_path(fixture->tools, "program")};
    g_autofree char *original = NULL;
    size_t size;
    assert_true(g_file_get_contents(source.path, &original, &size, NULL));
    for (int round = 0; round < rounds; round++) {
        g_autofree uint8_t *bytes = g_memdup2(original, size);
        for (int left = g_rand_int_range(chance, 1, 40); left; left--)
            bytes[g_rand_int_range(chance, SELFMAG, (int)size)] = (uint8_t)g_rand_int(chance);
        fixture_overwrite(fixture, "program", 0, bytes, size);
        struct binary *binary = binary_new(fixture->library, &source);
        ask_everything(binary, stone);
        binary_free(binary);
    }
}

BINARY_TEST(random_damage_is_survived)
{
    static const char *const compilers[] = {"gcc -O2 -g", "gcc -O2 -gdwarf-4 -gz", "clang -O2 -g"};
    const char *rounds = g_getenv("DAMAGE_ROUNDS");
    g_autoptr(GRand) chance = g_rand_new_with_seed(1);
    for (size_t i = 0; i < G_N_ELEMENTS(compilers); i++) {
        fixture_build_mill(fixture, fixture_printf(fixture, "%s -fuse-ld=lld", compilers[i]));
        mutate_and_ask(fixture, chance, rounds ? (int)g_ascii_strtoll(rounds, NULL, 10) : 500);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        binary_test(damaged_dwarf_is_reported_and_leaves_the_symbols),
        binary_test(a_file_that_is_cut_short_is_damaged),
        binary_test(a_debug_file_that_is_cut_short_is_damaged),
        binary_test(a_file_that_shrinks_while_it_is_read_is_damaged),
        binary_test(random_damage_is_survived),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
