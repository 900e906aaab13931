/* Inline frames and lines, whatever built the program. */
#include "binary/addr2line.h"
#include "binary/dwarf/line_header.h"
#include "binary/provenance.h"
#include "tests/support/binary_fixture.h"

#include <dwarf.h>
#include <pthread.h>

static void check_stone(struct binary_fixture *fixture, const char *how)
{
    struct binary *binary = fixture_open(fixture, "program");
    const char *frames = fixture_locate(fixture, binary, fixture_stone(fixture, "program"));
    if (strcmp(frames, fixture_stone_frames(fixture)) != 0)
        fail_msg("%s: got \"%s\"", how, frames);
    assert_int_equal(binary_get_status(binary).state, BINARY_USABLE);
}

static void check_builds(struct binary_fixture *fixture, const char *const *compilers)
{
    for (; *compilers; compilers++) {
        fixture_build_mill(fixture, *compilers);
        check_stone(fixture, *compilers);
    }
}

BINARY_TEST(every_dwarf_version_is_read)
{
    check_builds(fixture, (const char *[]){"gcc -O2 -gdwarf-2", "gcc -O2 -gdwarf-3", "gcc -O2 -gdwarf-4",
                                           "gcc -O2 -gdwarf-5", "gcc -O0 -g", "gcc -O2 -g -gdwarf64",
                                           "clang -O2 -gdwarf-4", "clang -O2 -gdwarf-5", "clang -O0 -g",
                                           "clang -O2 -g -gdwarf64", "clang -O2 -gline-tables-only", NULL});
}

BINARY_TEST(every_way_of_linking_is_read)
{
    check_builds(fixture, (const char *[]){"gcc -O2 -g -flto", "gcc -O2 -g -no-pie", "gcc -O2 -g -static",
                                           "gcc -O2 -g -fuse-ld=gold", "clang -O2 -g -fuse-ld=lld",
                                           "clang -O2 -g -flto -fuse-ld=lld", NULL});
}

BINARY_TEST(other_classes_and_byte_orders_are_read)
{
    static const char *const targets[] = {"i386", "aarch64", "aarch64_be", "thumbv7", "powerpc"};
    for (size_t i = 0; i < G_N_ELEMENTS(targets); i++) {
        fixture_build_mill(
            fixture, fixture_printf(
                         fixture, "clang --target=%s-linux-gnu -O2 -g -gz -nostdlib -fuse-ld=lld -Wl,-e,main",
                         targets[i]));
        check_stone(fixture, targets[i]);
    }
}

BINARY_TEST(discarded_code_does_not_cover_live_code)
{
    static const char *const linkers[] = {"bfd", "gold", "lld"};
    for (size_t i = 0; i < G_N_ELEMENTS(linkers); i++) {
        toolchain_run(fixture->tools,
                      "gcc -O2 -g -ffunction-sections -Wl,--gc-sections -fuse-ld=%s "
                      "-include $PROGRAMS/binary/unused.c $PROGRAMS/binary/mill.c -o program",
                      linkers[i]);
        check_stone(fixture, linkers[i]);
        struct binary *binary = fixture_open(fixture, "program");
        assert_string_equal(fixture_locate(fixture, binary, fixture_address(fixture, "program", "_start")),
                            "");
    }
}

BINARY_TEST(compressed_sections_are_inflated)
{
    static const char *const formats[] = {"zlib", "zlib-gnu", "zstd"};
    for (size_t i = 0; i < G_N_ELEMENTS(formats); i++) {
        fixture_build_mill(fixture, "gcc -O2 -g");
        toolchain_run(fixture->tools, "objcopy --compress-debug-sections=%s program", formats[i]);
        check_stone(fixture, formats[i]);
    }
}

BINARY_TEST(split_dwarf_is_followed)
{
    check_builds(fixture, (const char *[]){"gcc -O2 -gdwarf-5 -gsplit-dwarf",
                                           "gcc -O2 -gdwarf-4 -gsplit-dwarf", NULL});
    toolchain_run(fixture->tools,
                  "clang -O2 -g -gsplit-dwarf -c $PROGRAMS/binary/mill.c; clang mill.o -o program");
    check_stone(fixture, "clang");
}

BINARY_TEST(a_dwo_file_is_found_from_the_folder_of_the_binary)
{
    static const char *const builds[] = {
        "gcc -gdwarf-4 -ffile-prefix-map=$PWD=.", "gcc -gdwarf-5 -ffile-prefix-map=$PWD=.",
        "clang -g -ffile-prefix-map=$PWD=.", "gcc -g -ffile-prefix-map=$PWD=/absent"};
    for (size_t i = 0; i < G_N_ELEMENTS(builds); i++) {
        toolchain_run(fixture->tools,
                      "mkdir -p objects; %s -O2 -gsplit-dwarf -c $PROGRAMS/binary/mill.c -o objects/mill.o;"
                      "gcc objects/mill.o -o program",
                      builds[i]);
        check_stone(fixture, builds[i]);
    }
    toolchain_run(fixture->tools, "objcopy --compress-debug-sections program");
    check_stone(fixture, "compressed");
    toolchain_run(fixture->tools, "rm objects/mill.dwo; mkfifo objects/mill.dwo");
    assert_int_equal(binary_locate(fixture_open(fixture, "program"), fixture_stone(fixture, "program")).count,
                     1);
}

BINARY_TEST(a_package_goes_through_llvm_addr2line)
{
    toolchain_run(fixture->tools,
                  "clang -O2 -g -gsplit-dwarf -c $PROGRAMS/binary/mill.c; clang mill.o -o program;"
                  "llvm-dwp mill.dwo -o program.dwp; rm mill.dwo");
    check_stone(fixture, "llvm-dwp");
}

BINARY_TEST(a_fifo_in_place_of_a_dwo_file_leaves_the_line)
{
    toolchain_run(fixture->tools,
                  "gcc -O2 -g -gsplit-dwarf -c $PROGRAMS/binary/mill.c; gcc mill.o -o program;"
                  "rm mill.dwo; mkfifo mill.dwo");
    assert_string_equal(
        fixture_locate(fixture, fixture_open(fixture, "program"), fixture_stone(fixture, "program")),
        fixture_printf(fixture, "mill mill.h:%u", fixture_line(fixture, "mill.h", "stone")));
}

BINARY_TEST(paths_are_joined_to_the_compilation_directory)
{
    static const char *const compilers[] = {"gcc -gdwarf-4", "gcc -gdwarf-5", "clang -gdwarf-4",
                                            "clang -gdwarf-5"};
    toolchain_run(fixture->tools, "mkdir sub; cp $PROGRAMS/binary/mill.[ch] sub");
    for (size_t i = 0; i < G_N_ELEMENTS(compilers); i++) {
        toolchain_run(fixture->tools, "%s -O2 ./sub//mill.c -o program", compilers[i]);
        const struct source_location location =
            binary_locate(fixture_open(fixture, "program"), fixture_stone(fixture, "program"));
        assert_int_equal(location.count, 3);
        assert_string_equal(location.levels[0].file, toolchain_path(fixture->tools, "sub/mill.c"));
        assert_string_equal(location.levels[2].file, toolchain_path(fixture->tools, "sub/mill.h"));
    }
}

static void a_line_header_may_name_files_by_shared_strings(void **state G_GNUC_UNUSED)
{
    static const char shared[] = "\0/src\0mill.c";
    static const uint8_t program[] = {
        30,
        0,
        0,
        0,
        5,
        0,
        8,
        0,
        22,
        0,
        0,
        0, /* sizes and version */
        1,
        1,
        1,
        0,
        1,
        1, /* no standard opcodes */
        1,
        DW_LNCT_path,
        DW_FORM_strp_sup,
        1,
        1,
        0,
        0,
        0, /* a directory */
        1,
        DW_LNCT_path,
        DW_FORM_strp_sup,
        1,
        6,
        0,
        0,
        0, /* a file */
    };
    struct name_pool names;
    name_pool_init(&names);
    const struct line_source source = {.program =
                                           cursor_over(program, sizeof program, G_BYTE_ORDER == G_BIG_ENDIAN),
                                       .shared_strings = cursor_over(shared, sizeof shared, false),
                                       .names = &names};
    g_autoptr(GArray) files = g_array_new(false, false, sizeof(struct line_file));
    struct line_header header;
    assert_true(line_header_init(&header, &source, files));
    assert_string_equal(g_array_index(files, struct line_file, 0).path, "/src/mill.c");
    line_header_deinit(&header);
    name_pool_deinit(&names);
}

BINARY_TEST(checksums_come_from_the_line_table)
{
    fixture_build_mill(fixture, "clang -O2 -gdwarf-5");
    struct binary *binary = fixture_open(fixture, "program");
    const uint64_t stone = fixture_stone(fixture, "program");
    uint8_t md5[SOURCE_MD5_SIZE];
    assert_true(binary_source_checksum(binary, stone, binary_locate(binary, stone).levels[2].file, md5));
    const struct build_id expected =
        build_id_from_text(toolchain_run(fixture->tools, "md5sum $PROGRAMS/binary/mill.h | head -c 32"));
    assert_memory_equal(md5, expected.bytes, sizeof md5);
    assert_false(binary_source_checksum(binary, stone, "/another.c", md5));
}

BINARY_TEST(cxx_functions_without_a_linkage_name_are_qualified)
{
    static const char *const compilers[] = {"g++", "clang++"};
    for (size_t i = 0; i < G_N_ELEMENTS(compilers); i++) {
        toolchain_run(fixture->tools, "%s -O2 -g $PROGRAMS/binary/scopes.cpp -o program", compilers[i]);
        const char *frames =
            fixture_locate(fixture, fixture_open(fixture, "program"), fixture_stone(fixture, "program"));
        assert_true(
            g_pattern_match_simple("farm::harvest(int)::Local::work scopes.cpp:*;farm::sift scopes.cpp:*;"
                                   "farm::(anonymous namespace)::Sieve::shake scopes.cpp:*",
                                   frames));
    }
}

static void require_program(const char *name)
{
    char *path = g_find_program_in_path(name);
    const bool is_installed = path;
    g_free(path);
    if (!is_installed)
        skip();
}

BINARY_TEST(rust_is_read_in_both_manglings)
{
    require_program("rustc");
    const char *expected = fixture_printf(fixture, "tower::build tower.rs:%u;tower::brick tower.rs:%u",
                                          fixture_line(fixture, "tower.rs", "brick_call"),
                                          fixture_line(fixture, "tower.rs", "stone"));
    static const char *const manglings[] = {"", "-C symbol-mangling-version=v0"};
    for (size_t i = 0; i < G_N_ELEMENTS(manglings); i++) {
        toolchain_run(fixture->tools, "rustc -O -g %s $PROGRAMS/binary/tower.rs -o program", manglings[i]);
        assert_string_equal(
            fixture_locate(fixture, fixture_open(fixture, "program"), fixture_stone(fixture, "program")),
            expected);
    }
}

BINARY_TEST(go_names_are_literal)
{
    require_program("go");
    toolchain_run(fixture->tools, "go build -o program $PROGRAMS/binary/tower.go");
    struct binary *binary = fixture_open(fixture, "program");
    struct symbol symbol;
    assert_true(
        binary_find_symbol(binary, fixture_address(fixture, "program", "main.*tower.*part"), &symbol));
    assert_true(symbol.literal_name);
    uint64_t address = symbol.range.start;
    while (address < symbol.range.end && binary_locate(binary, address).count < 2)
        address++;
    assert_string_equal(fixture_locate(fixture, binary, address),
                        fixture_printf(fixture, "main.(*tower).part tower.go:%u;main.brick tower.go:%u",
                                       fixture_line(fixture, "tower.go", "brick_call"),
                                       fixture_line(fixture, "tower.go", "brick")));
}

BINARY_TEST(a_unit_with_nothing_but_lines_is_read)
{
    toolchain_run(fixture->tools, "gcc -shared -nostdlib $PROGRAMS/binary/jitted.s -o jitted-1-1.so");
    struct binary *binary = fixture_open(fixture, "jitted-1-1.so");
    const uint64_t start = fixture_address(fixture, "jitted-1-1.so", "page.cold");
    assert_string_equal(fixture_locate(fixture, binary, start), "page.cold app.js:1");
    assert_string_equal(fixture_locate(fixture, binary, start + 7), "page.cold app.js:12");
    assert_int_equal(binary_get_status(binary).state, BINARY_USABLE);
}

BINARY_TEST(nesting_is_capped)
{
    g_autoptr(GString) source = g_string_new("#define INLINE static inline __attribute__((always_inline))\n"
                                             "INLINE void f0(void) { __asm__ volatile(\"stone0: nop\"); }\n");
    for (int i = 1; i <= MAX_INLINE_LEVELS + 10; i++)
        g_string_append_printf(source, "INLINE void f%d(void) { f%d(); }\n", i, i - 1);
    g_string_append_printf(source, "int main(void) { f%d(); }\n", MAX_INLINE_LEVELS + 10);
    toolchain_write(fixture->tools, "deep.c", source->str);
    toolchain_run(fixture->tools, "clang -g deep.c -o program");
    static const char *const back_ends[] = {"libdw", "llvm-addr2line"};
    for (size_t i = 0; i < G_N_ELEMENTS(back_ends); i++) {
        fixture->settings.addr2line = back_ends[i];
        const struct source_location location =
            binary_locate(fixture_open(fixture, "program"), fixture_stone(fixture, "program"));
        assert_int_equal(location.count, MAX_INLINE_LEVELS);
        assert_string_equal(location.levels[0].linkage_name, "main");
        assert_string_equal(location.levels[MAX_INLINE_LEVELS - 1].linkage_name, "f12");
    }
}

struct sweep {
    struct binary *binary;
    struct address_range range;
};

static void *locate_all(void *data)
{
    const struct sweep *sweep = data;
    for (uint64_t address = sweep->range.start; address < sweep->range.end; address++)
        binary_locate(sweep->binary, address);
    return NULL;
}

BINARY_TEST(threads_get_the_answers_of_one)
{
    fixture_build_mill(fixture, "gcc -O2 -g -gz $PROGRAMS/binary/second_mill.c $PROGRAMS/binary/unused.c");
    const uint64_t start = fixture_address(fixture, "program", "main");
    struct sweep sweep = {fixture_open(fixture, "program"),
                          {start, fixture_address(fixture, "program", "_fini")}};
    pthread_t threads[4];
    for (size_t i = 0; i < G_N_ELEMENTS(threads); i++)
        pthread_create(&threads[i], NULL, locate_all, &sweep);
    for (size_t i = 0; i < G_N_ELEMENTS(threads); i++)
        pthread_join(threads[i], NULL);
    struct binary *alone = fixture_open(fixture, "program");
    for (uint64_t address = sweep.range.start; address < sweep.range.end; address++)
        assert_string_equal(fixture_locate(fixture, sweep.binary, address),
                            fixture_locate(fixture, alone, address));
    assert_contains(fixture_locate(fixture, alone, start), "main mill.c:");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        binary_test(every_dwarf_version_is_read),
        binary_test(every_way_of_linking_is_read),
        binary_test(other_classes_and_byte_orders_are_read),
        binary_test(discarded_code_does_not_cover_live_code),
        binary_test(compressed_sections_are_inflated),
        binary_test(split_dwarf_is_followed),
        binary_test(a_dwo_file_is_found_from_the_folder_of_the_binary),
        binary_test(a_package_goes_through_llvm_addr2line),
        binary_test(a_fifo_in_place_of_a_dwo_file_leaves_the_line),
        binary_test(paths_are_joined_to_the_compilation_directory),
        cmocka_unit_test(a_line_header_may_name_files_by_shared_strings),
        binary_test(checksums_come_from_the_line_table),
        binary_test(cxx_functions_without_a_linkage_name_are_qualified),
        binary_test(rust_is_read_in_both_manglings),
        binary_test(go_names_are_literal),
        binary_test(a_unit_with_nothing_but_lines_is_read),
        binary_test(nesting_is_capped),
        binary_test(threads_get_the_answers_of_one),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
