/* Finding the recorded build and its debug files. */
#include "binary/addr2line.h"
#include "tests/support/binary_fixture.h"

struct recorded {
    struct code_source source;
    uint64_t stone;
};

static struct recorded record_mill(struct binary_fixture *fixture, const char *compiler)
{
    fixture_build_mill(fixture, compiler);
    return (struct recorded){fixture_record(fixture, "program"), fixture_stone(fixture, "program")};
}

static struct recorded record_stripped_mill(struct binary_fixture *fixture, const char *compiler)
{
    const struct recorded recorded = record_mill(fixture, compiler);
    toolchain_run(fixture->tools, "objcopy --only-keep-debug program debug; strip program");
    return recorded;
}

static struct binary_status assert_found(struct binary_fixture *fixture, struct recorded recorded)
{
    struct binary *binary = fixture_add(fixture, recorded.source);
    assert_string_equal(fixture_locate(fixture, binary, recorded.stone), fixture_stone_frames(fixture));
    const struct binary_status status = binary_get_status(binary);
    assert_int_equal(status.state, BINARY_USABLE);
    assert_null(status.problem);
    return status;
}

static struct binary_status assert_nameless(struct binary_fixture *fixture, struct recorded recorded)
{
    struct binary *binary = fixture_add(fixture, recorded.source);
    assert_int_equal(*symbol_name_at(binary, recorded.stone), '(');
    assert_int_equal(binary_locate(binary, recorded.stone).count, 0);
    return binary_get_status(binary);
}

BINARY_TEST(the_recorded_path_is_used_with_or_without_a_build_id)
{
    struct recorded recorded = record_mill(fixture, "gcc -O2 -g");
    const char *path = recorded.source.path;
    assert_string_equal(assert_found(fixture, recorded).symbols_from,
                        fixture_printf(fixture, "%s (.symtab)", path));
    recorded.source.build_id = (struct build_id){0};
    recorded.source.path = fixture_printf(fixture, "%s (deleted)", path);
    assert_string_equal(assert_found(fixture, recorded).dwarf_from, path);
}

BINARY_TEST(a_missing_file_is_named)
{
    const struct recorded recorded = record_mill(fixture, "gcc -O2 -g");
    toolchain_run(fixture->tools, "rm program");
    const struct binary_status status = assert_nameless(fixture, recorded);
    assert_int_equal(status.state, BINARY_MISSING);
    assert_contains(status.problem, recorded.source.path);
    toolchain_run(fixture->tools, "mkfifo program");
    assert_contains(assert_nameless(fixture, recorded).problem, "not a regular file");
}

BINARY_TEST(another_build_is_never_used)
{
    const struct recorded recorded = record_mill(fixture, "gcc -O2 -g");
    const char *cached = fixture_build_id_path(fixture, "cache", "program");
    toolchain_run(fixture->tools, "mv program original");
    fixture_build_mill(fixture, "gcc -O2 -g -Wl,--build-id=none");
    assert_int_equal(assert_nameless(fixture, recorded).state, BINARY_MISMATCHED);
    fixture_build_mill(fixture, "gcc -O2 -g -Dmill=impostor");
    assert_int_equal(assert_nameless(fixture, recorded).state, BINARY_MISMATCHED);
    toolchain_run(fixture->tools, "cp original %s", cached);
    assert_found(fixture, recorded);
    toolchain_run(fixture->tools, "rm %s; mkdir %s; cp original %s/elf", cached, cached, cached);
    assert_contains(assert_found(fixture, recorded).symbols_from, "/elf");
}

BINARY_TEST(an_intact_copy_goes_before_a_damaged_one)
{
    const struct recorded recorded = record_mill(fixture, "gcc -O2 -g");
    toolchain_run(fixture->tools, "cp program %s; truncate -s 5000 program",
                  fixture_build_id_path(fixture, "cache", "program"));
    assert_contains(assert_found(fixture, recorded).symbols_from, "/cache/");
}

BINARY_TEST(symfs_replaces_the_root)
{
    struct recorded recorded = record_stripped_mill(fixture, "gcc -O2 -g");
    toolchain_run(fixture->tools, "mv debug %s.debug; mkdir root/opt; mv program root/opt",
                  fixture_build_id_path(fixture, "root/usr/lib/debug", "program"));
    recorded.source.path = "/opt/program";
    fixture->settings.symfs = toolchain_path(fixture->tools, "root");
    assert_contains(assert_found(fixture, recorded).dwarf_from, "root/usr/lib/debug/.build-id/");
}

BINARY_TEST(debug_files_are_found_in_each_place)
{
    const struct recorded recorded = record_stripped_mill(fixture, "gcc -O2 -g");
    const char *const folders[] = {toolchain_path(fixture->tools, "symbols"), NULL};
    fixture->settings.debug_dirs = folders;
    assert_null(assert_nameless(fixture, recorded).dwarf_from);
    const char *const places[] = {
        fixture_printf(fixture, "%s.debug", fixture_build_id_path(fixture, "symbols", "program")),
        fixture_printf(fixture, "%s/debug", fixture_build_id_path(fixture, "cache", "program")),
        fixture_printf(fixture, "symbols%s.debug", recorded.source.path),
        "symbols/program.debug",
        "symbols/program",
        ".debug/program.debug",
    };
    for (size_t i = 0; i < G_N_ELEMENTS(places); i++) {
        toolchain_run(fixture->tools, "install -D debug %s", places[i]);
        assert_string_equal(assert_found(fixture, recorded).dwarf_from,
                            toolchain_path(fixture->tools, places[i]));
        toolchain_run(fixture->tools, "rm %s", places[i]);
    }
}

BINARY_TEST(a_long_build_id_is_whole_in_debug_folders_and_cut_in_the_cache)
{
    const char *cut = "0123456789abcdef0123456789abcdef01234567";
    struct recorded recorded =
        record_stripped_mill(fixture, fixture_printf(fixture, "gcc -O2 -g -Wl,--build-id=0x%s89abcdef", cut));
    recorded.source.build_id = build_id_from_text(cut);
    const char *const folders[] = {toolchain_path(fixture->tools, "symbols"), NULL};
    fixture->settings.debug_dirs = folders;
    toolchain_run(fixture->tools, "install -D debug symbols/.build-id/01/%s89abcdef.debug", cut + 2);
    assert_contains(assert_found(fixture, recorded).dwarf_from, "/symbols/");
    toolchain_run(fixture->tools, "rm -r symbols; install -D debug cache/.build-id/01/%s/debug", cut + 2);
    assert_contains(assert_found(fixture, recorded).dwarf_from, "/cache/");
    fixture_build_mill(fixture, fixture_printf(fixture, "gcc -O2 -s -Wl,--build-id=0x%s00000001", cut));
    assert_null(assert_nameless(fixture, recorded).dwarf_from);
}

BINARY_TEST(a_debug_link_is_checked_by_its_checksum)
{
    const struct recorded recorded = record_stripped_mill(fixture, "gcc -O2 -g -Wl,--build-id=none");
    toolchain_run(fixture->tools, "objcopy --add-gnu-debuglink=debug program");
    assert_found(fixture, recorded);
    toolchain_run(fixture->tools, "echo changed >> debug");
    assert_int_equal(assert_nameless(fixture, recorded).state, BINARY_USABLE);
}

BINARY_TEST(a_debug_file_alone_gives_names)
{
    static const char *const builds[] = {"gcc -O2 -g -no-pie", "gcc -O2 -g -fuse-ld=lld",
                                         "gcc -O2 -g -fuse-ld=gold"};
    for (size_t i = 0; i < G_N_ELEMENTS(builds); i++) {
        const struct recorded recorded = record_stripped_mill(fixture, builds[i]);
        const uint64_t place = fixture_section(fixture, "program", ".fini").start;
        toolchain_run(fixture->tools, "rm program; mv debug program.debug");
        struct binary *binary = fixture_add(fixture, recorded.source);
        assert_int_equal(binary_address_of_place(binary, place),
                         fixture_address(fixture, "program.debug", "_fini"));
        assert_string_equal(fixture_locate(fixture, binary, recorded.stone), fixture_stone_frames(fixture));
        assert_int_equal(binary_get_status(binary).state, BINARY_MISSING);
    }
}

BINARY_TEST(what_dwz_moved_out_is_found_and_checked)
{
    const struct recorded recorded = record_mill(fixture, "gcc -O2 -g");
    toolchain_run(fixture->tools, "cp program twin; dwz -m shared -M shared program twin");
    assert_found(fixture, recorded);
    toolchain_run(fixture->tools, "objcopy --compress-debug-sections program");
    assert_found(fixture, recorded);
    toolchain_run(fixture->tools, "objcopy --decompress-debug-sections program; mv twin shared");
    struct binary *binary = fixture_add(fixture, recorded.source);
    const struct source_location location = binary_locate(binary, recorded.stone);
    assert_int_equal(location.count, 3);
    assert_null(location.levels[2].linkage_name);
    assert_int_equal(binary_get_status(binary).state, BINARY_DAMAGED);
    assert_contains(binary_get_status(binary).problem, "dwz");
}

static size_t count_descriptors(void)
{
    g_autoptr(GDir) folder = g_dir_open("/proc/self/fd", 0, NULL);
    size_t count = 0;
    while (g_dir_read_name(folder))
        count++;
    return count;
}

BINARY_TEST(the_dwarf_5_link_of_dwz_is_followed_and_checked)
{
    fixture_build_mill(fixture, "gcc -O2 -g -Dcrush=impostor");
    toolchain_run(fixture->tools, "cp program twin; dwz -5 -m other -M shared program twin");
    const struct recorded recorded = record_mill(fixture, "gcc -O2 -g");
    toolchain_run(fixture->tools, "cp program twin; dwz -5 -m shared -M shared program twin");
    assert_found(fixture, recorded);
    toolchain_run(fixture->tools, "mv other shared");
    struct binary *binary = fixture_add(fixture, recorded.source);
    const struct source_location location = binary_locate(binary, recorded.stone);
    assert_int_equal(location.count, 3);
    assert_null(location.levels[2].linkage_name);
    assert_contains(binary_get_status(binary).problem, "another build");
}

BINARY_TEST(dwz_may_share_nothing_but_strings)
{
    toolchain_write(fixture->tools, "main.c",
                    "volatile long flour;\n"
                    "static inline __attribute__((always_inline)) void sift(void) { flour++; }\n"
                    "void _start(void) { sift(); }\n");
    toolchain_run(fixture->tools,
                  "gcc -O2 -g -nostdlib main.c -o program; sed -i 's/long/char/; 1i\\\\' main.c;"
                  "gcc -O2 -g -nostdlib main.c -o twin; dwz -m shared -M shared program twin");
    assert_string_equal(
        toolchain_run(fixture->tools, "readelf -SW shared | grep -o '[.]debug_[a-z]*' | tr -d '\\n'"),
        ".debug_str");
    struct binary *binary = fixture_open(fixture, "program");
    assert_string_equal(fixture_locate(fixture, binary, fixture_address(fixture, "program", "_start")),
                        "_start main.c:3;sift main.c:2");
    assert_null(binary_get_status(binary).problem);
}

BINARY_TEST(no_descriptor_stays_open)
{
    const struct recorded recorded = record_stripped_mill(fixture, "gcc -O2 -g");
    toolchain_run(fixture->tools, "mv debug program.debug");
    const size_t before = count_descriptors();
    assert_found(fixture, recorded);
    assert_int_equal(count_descriptors(), before);
}

static bool is_mapped(const char *path)
{
    g_autofree char *maps = NULL;
    assert_true(g_file_get_contents("/proc/self/maps", &maps, NULL, NULL));
    return strstr(maps, path);
}

BINARY_TEST(only_a_large_file_stays_mapped)
{
    const struct recorded recorded = record_mill(fixture, "gcc -O2 -g");
    assert_found(fixture, recorded);
    assert_false(is_mapped(recorded.source.path));
    toolchain_run(fixture->tools, "truncate -s 1M program");
    assert_found(fixture, recorded);
    assert_true(is_mapped(recorded.source.path));
}

BINARY_TEST(a_file_that_is_no_program_is_refused)
{
    const char *const paths[] = {toolchain_write(fixture->tools, "notes", "plain text\n"),
                                 toolchain_write(fixture->tools, "empty", ""),
                                 toolchain_path(fixture->tools, "absent"), fixture->tools->folder};
    for (size_t i = 0; i < G_N_ELEMENTS(paths); i++) {
        g_autoptr(GError) error = NULL;
        assert_null(binary_open(fixture->library, paths[i], &error));
        assert_contains(error->message, paths[i]);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        binary_test(the_recorded_path_is_used_with_or_without_a_build_id),
        binary_test(a_missing_file_is_named),
        binary_test(another_build_is_never_used),
        binary_test(an_intact_copy_goes_before_a_damaged_one),
        binary_test(symfs_replaces_the_root),
        binary_test(debug_files_are_found_in_each_place),
        binary_test(a_long_build_id_is_whole_in_debug_folders_and_cut_in_the_cache),
        binary_test(a_debug_link_is_checked_by_its_checksum),
        binary_test(a_debug_file_alone_gives_names),
        binary_test(what_dwz_moved_out_is_found_and_checked),
        binary_test(the_dwarf_5_link_of_dwz_is_followed_and_checked),
        binary_test(dwz_may_share_nothing_but_strings),
        binary_test(no_descriptor_stays_open),
        binary_test(only_a_large_file_stays_mapped),
        binary_test(a_file_that_is_no_program_is_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
