/* Which name an address of an ELF file gets. */
#include "binary/machine_code.h"
#include "tests/support/binary_fixture.h"

static struct binary *assemble(struct binary_fixture *fixture, const char *text)
{
    toolchain_write(fixture->tools, "code.s", text);
    toolchain_run(fixture->tools, "gcc -shared -nostdlib code.s -o program");
    return fixture_open(fixture, "program");
}

static struct symbol symbol_called(struct binary_fixture *fixture, struct binary *binary, const char *pattern)
{
    struct symbol symbol;
    assert_true(binary_find_symbol(binary, fixture_address(fixture, "program", pattern), &symbol));
    return symbol;
}

BINARY_TEST(the_public_alias_wins)
{
    struct binary *binary = assemble(fixture, ".globl __reserved, strong_name, two, three\n"
                                              ".weak public_name, weak\n"
                                              "x: __reserved: public_name: .skip 8\n"
                                              "weak: strong_name: .skip 8\n"
                                              "three: two: .skip 8\n"
                                              "x.cold: .skip 8\n");
    assert_string_equal(symbol_called(fixture, binary, "x").linkage_name, "public_name");
    assert_string_equal(symbol_called(fixture, binary, "weak").linkage_name, "strong_name");
    assert_string_equal(symbol_called(fixture, binary, "three").linkage_name, "two");
    assert_string_equal(symbol_called(fixture, binary, "x.cold").linkage_name, "public_name.cold");
}

BINARY_TEST(the_default_version_wins)
{
    toolchain_write(fixture->tools, "code.s",
                    ".globl old, current\n.symver old, a@V1, remove\n.symver current, newer@@V2, remove\n"
                    "here: old: current: .skip 8\n");
    toolchain_write(fixture->tools, "versions", "V1 {}; V2 {};");
    toolchain_run(fixture->tools, "gcc -shared -nostdlib -Wl,--version-script=versions code.s -o program;"
                                  "strip program -o stripped");
    const uint64_t address = fixture_address(fixture, "program", "here");
    assert_string_equal(symbol_name_at(fixture_open(fixture, "program"), address), "newer@@V2");
    assert_string_equal(symbol_name_at(fixture_open(fixture, "stripped"), address), "newer");
}

BINARY_TEST(sizes_decide_where_symbols_end)
{
    struct binary *binary = assemble(fixture, "outer: .skip 8\nlabel: .skip 8\n"
                                              "inner: .skip 4\n.size inner, 4\n.skip 12\n.size outer, 32\n"
                                              ".skip 8\nsizeless: .skip 8\nlast: .skip 8\n");
    const uint64_t start = fixture_address(fixture, "program", "outer");
    static const struct {
        uint64_t offset;
        const char *name;
    } expected[] = {{0, "outer"},   {9, "outer"},     {16, "inner"}, {20, "outer"}, {31, "outer"},
                    {32, "(none)"}, {47, "sizeless"}, {55, "last"},  {56, "(none)"}};
    for (size_t i = 0; i < G_N_ELEMENTS(expected); i++)
        assert_string_equal(symbol_name_at(binary, start + expected[i].offset), expected[i].name);
}

BINARY_TEST(unrelated_functions_of_one_name_are_told_apart)
{
    toolchain_run(fixture->tools,
                  "for name in east west; do cp $PROGRAMS/binary/namesake.c $name.c;"
                  "gcc -O2 -fPIC -freorder-blocks-and-partition -DENTRY=$name -c $name.c; done;"
                  "gcc -shared east.o west.o -o program");
    struct binary *binary = fixture_open(fixture, "program");
    assert_string_equal(symbol_called(fixture, binary, "check").discriminator, "east.c");
    assert_string_equal(symbol_called(fixture, binary, "check.cold").discriminator, "east.c");
    assert_null(symbol_called(fixture, binary, "west").discriminator);
    assert_null(symbol_called(fixture, binary, "west.cold").discriminator);
    struct symbol second;
    assert_true(binary_find_symbol(binary, symbol_called(fixture, binary, "west").range.start - 16, &second));
    assert_string_equal(second.linkage_name, "check");
    assert_string_equal(second.discriminator, "west.c");
}

static void link_namesakes(struct binary_fixture *fixture, const char *file, const char *const symbols[3])
{
    for (int i = 0; i < 3; i++)
        toolchain_write(fixture->tools, fixture_printf(fixture, "%d.s", i),
                        fixture_printf(fixture, ".file \"%s\"\n%s\n", file, symbols[i]));
    toolchain_run(fixture->tools, "gcc -shared -nostdlib 0.s 1.s 2.s -o program");
}

BINARY_TEST(files_of_one_name_are_numbered_among_those_with_the_function)
{
    link_namesakes(fixture, "util.c",
                   (const char *[]){"check: nop; check.cold: nop", "other: nop",
                                    "check.isra.0: nop; check.isra.0.cold: nop"});
    struct binary *binary = fixture_open(fixture, "program");
    assert_string_equal(symbol_called(fixture, binary, "check").discriminator, "util.c");
    assert_string_equal(symbol_called(fixture, binary, "check.cold").discriminator, "util.c");
    assert_null(symbol_called(fixture, binary, "other").discriminator);
    assert_string_equal(symbol_called(fixture, binary, "check.isra.0").discriminator, "util.c#2");
    assert_string_equal(symbol_called(fixture, binary, "check.isra.0.cold").discriminator, "util.c#2");
}

BINARY_TEST(clones_in_several_link_time_partitions_are_one_function)
{
    link_namesakes(fixture, "<artificial>",
                   (const char *[]){"check.lto_priv.0: nop", "check.part.0: nop", "check.constprop.0: nop"});
    struct binary *binary = fixture_open(fixture, "program");
    assert_null(symbol_called(fixture, binary, "check.lto_priv.0").discriminator);
    assert_null(symbol_called(fixture, binary, "check.constprop.0").discriminator);
}

BINARY_TEST(stripped_code_is_grouped_by_its_unwind_entry)
{
    fixture_build_mill(fixture, "gcc -O2");
    toolchain_run(fixture->tools, "strip program -o stripped");
    const struct symbol named = symbol_called(fixture, fixture_open(fixture, "program"), "mill");
    struct symbol unnamed;
    assert_true(
        binary_find_symbol(fixture_open(fixture, "stripped"), fixture_stone(fixture, "program"), &unnamed));
    assert_null(unnamed.linkage_name);
    assert_memory_equal(&unnamed.range, &named.range, sizeof named.range);
}

BINARY_TEST(an_unwind_entry_may_have_a_64_bit_length)
{
    assemble(fixture, "code: .skip 24\n"
                      ".section .frames, \"a\"\n"
                      "cie: .long -1; .quad fde - 1f; 1: .quad 0\n"
                      ".byte 1; .asciz \"zR\"; .byte 1, 0x78, 16, 1, 0x1b; .balign 4\n"
                      "fde: .long -1; .quad 2f - 1f; 1: .quad 1b - cie\n"
                      ".long code - ., 24, 0; 2:\n");
    toolchain_run(fixture->tools,
                  "objcopy -S -R .eh_frame program bare; objcopy --rename-section .frames=.eh_frame bare");
    const uint64_t start = fixture_address(fixture, "program", "code");
    struct symbol symbol;
    assert_true(binary_find_symbol(fixture_open(fixture, "bare"), start + 5, &symbol));
    assert_int_equal(symbol.range.start, start);
    assert_int_equal(symbol.range.end, start + 24);
}

BINARY_TEST(mini_debug_info_adds_to_the_dynamic_symbols)
{
    fixture_build_mill(fixture, "gcc -O2 -Wl,--export-dynamic-symbol=shift");
    toolchain_run(fixture->tools,
                  "objcopy --only-keep-debug program mini; objcopy -N shift mini; xz mini;"
                  "strip program -o stripped; objcopy --add-section .gnu_debugdata=mini.xz stripped");
    struct binary *binary = fixture_open(fixture, "stripped");
    assert_string_equal(symbol_name_at(binary, fixture_stone(fixture, "program")), "mill");
    assert_string_equal(symbol_name_at(binary, fixture_address(fixture, "program", "shift")), "shift");
    assert_contains(binary_get_status(binary).symbols_from, ".gnu_debugdata");
}

BINARY_TEST(arm_marks_are_not_names)
{
    fixture_build_mill(fixture, "clang --target=thumbv7-linux-gnu -O2 -nostdlib -fuse-ld=lld -Wl,-e,main");
    struct symbol symbol;
    assert_true(
        binary_find_symbol(fixture_open(fixture, "program"), fixture_stone(fixture, "program"), &symbol));
    assert_string_equal(symbol.linkage_name, "mill");
    assert_int_equal(symbol.range.start % 2, 0);
}

/* The names of what `main` calls, by objdump's reading of its instructions. */
static const char *names_called(struct binary_fixture *fixture, const char *objdump)
{
    g_auto(GStrv) targets = g_strsplit(
        toolchain_run(
            fixture->tools,
            "%s --disassemble=main --no-show-raw-insn program | awk '$2 ~ /^(call|bl)/ { print $3 }'",
            objdump),
        "\n", -1);
    struct binary *binary = fixture_open(fixture, "program");
    const char *names = "";
    for (char **target = targets; **target; target++) {
        const uint64_t address = g_ascii_strtoull(*target, NULL, 16);
        assert_string_equal(symbol_name_at(binary, address + 7), symbol_name_at(binary, address));
        names = fixture_printf(fixture, "%s%s ", names, symbol_name_at(binary, address));
    }
    return names;
}

BINARY_TEST(stubs_are_named_under_every_linker)
{
    static const char *const builds[][2] = {
        {"gcc", "objdump"},
        {"gcc -no-pie -Wl,-z,now", "objdump"},
        {"gcc -fcf-protection -Wl,-z,ibtplt", "objdump"},
        {"gcc -fuse-ld=gold", "objdump"},
        {"gcc -fuse-ld=lld", "objdump"},
        {"gcc -fuse-ld=lld -fcf-protection -Wl,-z,force-ibt", "objdump"},
        {"aarch64-linux-gnu-gcc", "aarch64-linux-gnu-objdump"},
        {"aarch64-linux-gnu-gcc -no-pie -Wl,-z,force-bti,-z,pac-plt", "aarch64-linux-gnu-objdump"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(builds); i++) {
        toolchain_run(fixture->tools, "%s -fno-builtin $PROGRAMS/binary/imports.c -o program", builds[i][0]);
        const char *names = names_called(fixture, builds[i][1]);
        if (strcmp(names, "puts@plt labs@plt dispatched@plt ") != 0)
            fail_msg("%s: %s", builds[i][0], names);
    }
    toolchain_run(fixture->tools, "gcc -static -fno-builtin $PROGRAMS/binary/imports.c -o program");
    assert_string_equal(names_called(fixture, "objdump"), "puts labs dispatched@plt ");
}

BINARY_TEST(file_offsets_become_addresses)
{
    static const char *const builds[] = {"gcc -O2", "gcc -O2 -no-pie", "gcc -O2 -fuse-ld=lld",
                                         "gcc -O2 -fuse-ld=lld -no-pie"};
    for (size_t i = 0; i < G_N_ELEMENTS(builds); i++) {
        fixture_build_mill(fixture, builds[i]);
        struct binary *binary = fixture_add(fixture, fixture_record(fixture, "program"));
        const uint64_t address =
            binary_address_of_place(binary, fixture_section(fixture, "program", ".fini").start);
        assert_int_equal(address, fixture_address(fixture, "program", "_fini"));
        assert_int_equal(binary_address_of_place(binary, 1 << 30), 1 << 30);
    }
}

static void read_frame_end(Dwarf_Frame *frame, void *end)
{
    dwarf_frame_info(frame, NULL, end, NULL);
}

BINARY_TEST(code_and_frames_are_handed_out)
{
    static const char *const builds[] = {"gcc -O2", "gcc -O2 -g -gz -fno-asynchronous-unwind-tables"};
    for (size_t i = 0; i < G_N_ELEMENTS(builds); i++) {
        fixture_build_mill(fixture, builds[i]);
        struct binary *binary = fixture_open(fixture, "program");
        const uint64_t stone = fixture_stone(fixture, "program");
        size_t size;
        assert_int_equal(binary_machine(binary).elf_machine, EM_X86_64);
        assert_int_equal(*binary_code_at(binary, stone, &size), 0x90);
        assert_null(binary_code_at(binary, 1 << 30, &size));
        Dwarf_Addr end = 0;
        assert_true(binary_with_frame(binary, stone, read_frame_end, &end));
        assert_int_equal(end, symbol_called(fixture, binary, "mill").range.end);
        assert_false(binary_with_frame(binary, 1, read_frame_end, &end));
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        binary_test(the_public_alias_wins),
        binary_test(the_default_version_wins),
        binary_test(sizes_decide_where_symbols_end),
        binary_test(unrelated_functions_of_one_name_are_told_apart),
        binary_test(files_of_one_name_are_numbered_among_those_with_the_function),
        binary_test(clones_in_several_link_time_partitions_are_one_function),
        binary_test(stripped_code_is_grouped_by_its_unwind_entry),
        binary_test(an_unwind_entry_may_have_a_64_bit_length),
        binary_test(mini_debug_info_adds_to_the_dynamic_symbols),
        binary_test(arm_marks_are_not_names),
        binary_test(stubs_are_named_under_every_linker),
        binary_test(file_offsets_become_addresses),
        binary_test(code_and_frames_are_handed_out),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
