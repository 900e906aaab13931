/* Symbols of the kernel, its modules and the vdso. */
#include "binary/elf/elf_file.h"
#include "binary/files/host.h"
#include "tests/support/binary_fixture.h"

#include <sys/utsname.h>

#define TEXT 0xffffffff81000000
#define MODULE 0xffffffffc0010000
#define SLIDE 0x7400000

static const char KALLSYMS[] = "0000000000000000 A fixed_percpu_data\n"
                               "ffffffff81000000 T _text\n"
                               "ffffffff81000000 T _stext\n"
                               "ffffffff81000000 T startup\n"
                               "0xFFFFFFFF81000200  t\ttick.cold\n"
                               "ffffffff81000100 T schedule\r\n"
                               "not a symbol\n"
                               "ffffffff81000110 T\r\n"
                               "ffffffff81000118 TT two_types\n"
                               "1ffffffff81000120 T too_far\n"
                               "ffffffff81000300 T _etext\n"
                               "ffffffff81000400 D jiffies\n"
                               "ffffffffc0010000 t probe\t[net_card]\n"
                               "ffffffffc0010080 T transmit\t[net_card]\n"
                               "ffffffffc0020000 t mount\t[disk]";

static struct code_source kernel_at(uint64_t text)
{
    return (struct code_source){.kind = CODE_KERNEL,
                                .name = "[kernel.kallsyms]",
                                .path = "[kernel.kallsyms]",
                                .kernel_release = "0.1-elsewhere",
                                .reference_symbol = "_text",
                                .reference_address = text};
}

static struct code_source module_at(uint64_t text, uint64_t load_address)
{
    struct code_source source = kernel_at(text);
    source.kind = CODE_KERNEL_MODULE;
    source.name = "[net-card]";
    source.path = "/lib/modules/0.1-elsewhere/net-card.ko.xz";
    source.load_address = load_address;
    return source;
}

static const char *name_of_place(struct binary *binary, uint64_t place)
{
    return symbol_name_at(binary, binary_address_of_place(binary, place));
}

BINARY_TEST(kallsyms_is_moved_to_where_the_kernel_was)
{
    fixture->settings.kallsyms = toolchain_write(fixture->tools, "kallsyms", KALLSYMS);
    for (uint64_t text = TEXT; text <= TEXT + SLIDE; text += SLIDE) {
        struct binary *kernel = fixture_add(fixture, kernel_at(text));
        assert_string_equal(name_of_place(kernel, text), "startup");
        assert_string_equal(name_of_place(kernel, text + 0x2ff), "tick.cold");
        assert_string_equal(name_of_place(kernel, text + 0x300), "(none)");
        assert_string_equal(name_of_place(kernel, text + 0x400), "(none)");
        assert_string_equal(name_of_place(kernel, text + (MODULE - TEXT)), "(none)");
        struct symbol symbol;
        assert_true(binary_find_symbol(kernel, text + 0x123, &symbol));
        assert_string_equal(symbol.linkage_name, "schedule");
        assert_int_equal(symbol.range.start, text + 0x100);
        assert_int_equal(symbol.range.end, text + 0x200);
    }
}

BINARY_TEST(modules_are_moved_by_their_load_address_or_not_named)
{
    fixture->settings.kallsyms = toolchain_write(fixture->tools, "kallsyms", KALLSYMS);
    struct binary *same_boot = fixture_add(fixture, module_at(TEXT, MODULE));
    assert_string_equal(name_of_place(same_boot, MODULE + 0x90), "transmit");
    assert_string_equal(name_of_place(same_boot, MODULE + 0x10000), "(none)");
    struct binary *moved = fixture_add(fixture, module_at(TEXT + SLIDE, MODULE + 0x10000));
    assert_string_equal(name_of_place(moved, MODULE + 0x10004), "probe");
    struct binary *unplaced = fixture_add(fixture, module_at(TEXT + SLIDE, 0));
    assert_string_equal(name_of_place(unplaced, MODULE), "(none)");
    assert_int_equal(binary_get_status(unplaced).state, BINARY_MISSING);
}

BINARY_TEST(hidden_addresses_name_the_sysctl)
{
    fixture->settings.kallsyms = toolchain_write(fixture->tools, "kallsyms", "0000000000000000 T _text\n");
    const struct binary_status status = binary_get_status(fixture_add(fixture, kernel_at(TEXT)));
    assert_int_equal(status.state, BINARY_MISSING);
    assert_contains(status.problem, "kernel.kptr_restrict");
}

BINARY_TEST(this_kernel_does_not_stand_in_for_another)
{
    struct code_source source = kernel_at(TEXT);
    const struct binary_status status = binary_get_status(fixture_add(fixture, source));
    assert_int_equal(status.state, BINARY_MISSING);
    assert_contains(status.problem, "0.1-elsewhere");
    assert_null(status.symbols_from);
    struct utsname names;
    uname(&names);
    source.kernel_release = names.release;
    assert_true(host_runs_kernel_of(&source));
}

BINARY_TEST(the_cache_has_kallsyms_by_build_id)
{
    toolchain_run(fixture->tools, "mkdir -p cache/.build-id/12/3456");
    toolchain_write(fixture->tools, "cache/.build-id/12/3456/kallsyms", KALLSYMS);
    struct code_source source = kernel_at(TEXT);
    source.build_id = build_id_from_text("123456");
    assert_string_equal(name_of_place(fixture_add(fixture, source), TEXT + 0x100), "schedule");
}

BINARY_TEST(vmlinux_gives_lines_under_kaslr)
{
    fixture_build_mill(fixture, "gcc -O2 -g -static -nostdlib -Wl,-e,main,--defsym=_text=main");
    const uint64_t slide = TEXT + SLIDE - fixture_address(fixture, "program", "_text");
    const uint64_t place = fixture_stone(fixture, "program") + slide;
    struct code_source source = kernel_at(TEXT + SLIDE);
    source.build_id = fixture_record(fixture, "program").build_id;
    toolchain_run(fixture->tools, "install -D program boot/vmlinux-0.1-elsewhere");
    const struct binary_settings ways[] = {{.vmlinux = toolchain_path(fixture->tools, "program")},
                                           {.symfs = fixture->tools->folder}};
    for (size_t i = 0; i < G_N_ELEMENTS(ways); i++) {
        fixture->settings = ways[i];
        struct binary *kernel = fixture_add(fixture, source);
        assert_string_equal(fixture_locate(fixture, kernel, binary_address_of_place(kernel, place)),
                            fixture_stone_frames(fixture));
    }
    source.build_id = build_id_from_text("123456");
    assert_int_equal(binary_get_status(fixture_add(fixture, source)).state, BINARY_MISMATCHED);
}

BINARY_TEST(a_module_file_gives_names_and_lines)
{
    toolchain_run(fixture->tools,
                  "gcc -O2 -gdwarf-4 -c $PROGRAMS/binary/mill.c; ld -r --build-id mill.o -o mill.ko");
    const struct code_source file = fixture_record(fixture, "mill.ko");
    struct code_source source = module_at(TEXT, MODULE);
    source.path = file.path;
    source.build_id = file.build_id;
    struct binary *module = fixture_add(fixture, source);
    const uint64_t address = binary_address_of_place(module, MODULE + fixture_stone(fixture, "mill.ko"));
    assert_string_equal(symbol_name_at(module, address), "mill");
    assert_string_equal(fixture_locate(fixture, module, address), fixture_stone_frames(fixture));
}

BINARY_TEST(our_own_vdso_does_not_stand_in_for_the_32_bit_one)
{
    struct code_source source = {.kind = CODE_VDSO,
                                 .path = "[vdso]",
                                 .kernel_release = toolchain_run(fixture->tools, "printf %%s $(uname -r)")};
    assert_int_equal(binary_get_status(fixture_add(fixture, source)).state, BINARY_USABLE);
    source.path = "[vdso32]";
    assert_int_equal(binary_get_status(fixture_add(fixture, source)).state, BINARY_MISSING);
}

BINARY_TEST(our_own_vdso_is_used_only_if_it_is_the_recorded_one)
{
    struct elf_file *own = host_copy_vdso();
    assert_non_null(own);
    struct code_source source = {
        .kind = CODE_VDSO, .name = "[vdso]", .path = "[vdso]", .build_id = own->build_id};
    elf_file_free(own);
    assert_contains(binary_get_status(fixture_add(fixture, source)).symbols_from, ".dynsym");
    source.build_id = build_id_from_text("123456");
    assert_int_equal(binary_get_status(fixture_add(fixture, source)).state, BINARY_MISSING);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        binary_test(kallsyms_is_moved_to_where_the_kernel_was),
        binary_test(modules_are_moved_by_their_load_address_or_not_named),
        binary_test(hidden_addresses_name_the_sysctl),
        binary_test(this_kernel_does_not_stand_in_for_another),
        binary_test(the_cache_has_kallsyms_by_build_id),
        binary_test(vmlinux_gives_lines_under_kaslr),
        binary_test(a_module_file_gives_names_and_lines),
        binary_test(our_own_vdso_does_not_stand_in_for_the_32_bit_one),
        binary_test(our_own_vdso_is_used_only_if_it_is_the_recorded_one),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
