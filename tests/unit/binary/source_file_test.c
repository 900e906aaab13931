#include "binary/source_file.h"

#include "tests/support/specimen.h"
#include "tests/support/unit.h"

#include <string.h>
#include <unistd.h>

#define REPLACED "\xef\xbf\xbd"

static const struct binary_settings no_settings = {0};

static struct source_file *load_bytes(const char *bytes, size_t size)
{
    struct toolchain *toolchain = toolchain_new();
    const char *path = toolchain_path(toolchain, "file.c");
    assert_true(g_file_set_contents_full(path, bytes, (gssize)size, G_FILE_SET_CONTENTS_NONE, 0600, NULL));
    struct source_file *file = source_file_load(&no_settings, path, NULL, 0);
    assert_string_equal(file->path, path);
    assert_null(file->problem);
    toolchain_free(toolchain);
    return file;
}

UNIT_TEST(lines_are_made_fit_to_show)
{
    static const char bytes[] =
        "\xef\xbb\xbfint a;\r\n\tb\tc\n\xe6\x97\xa5\td\ncaf\xe9\tx\nn\0l\x1b[m\n\f\n\nlast";
    static const char *const expected[] = {
        "int a;",
        "        b       c",
        "\xe6\x97\xa5      d",
        ("caf" REPLACED "    x"),
        ("n" REPLACED "l" REPLACED "[m"),
        " ",
        "",
        "last",
    };
    struct source_file *file = load_bytes(bytes, sizeof bytes - 1);
    assert_int_equal(file->line_count, G_N_ELEMENTS(expected));
    for (size_t index = 0; index < G_N_ELEMENTS(expected); index++)
        assert_string_equal(file->lines[index].text, expected[index]);
    assert_int_equal(file->lines[0].tokens[2], TOKEN_TYPE);
    assert_int_equal(file->lines[0].tokens[4], TOKEN_PLAIN);
    source_file_free(file);
}

UNIT_TEST(empty_long_and_wide_files)
{
    struct source_file *file = load_bytes("", 0);
    assert_int_equal(file->line_count, 0);
    source_file_free(file);
    g_autofree char *wide = g_strnfill(1000000, '\'');
    g_autoptr(GString) text = g_string_new(wide);
    for (unsigned line = 2; line <= 200000; line++)
        g_string_append_printf(text, "\nx%u", line);
    file = load_bytes(text->str, text->len);
    assert_int_equal(file->line_count, 200000);
    assert_int_equal(strlen(file->lines[0].text), strlen(wide));
    assert_string_equal(file->lines[199999].text, "x200000");
    source_file_free(file);
}

static void check_refused(const char *path, const char *reason)
{
    struct source_file *file = source_file_load(&no_settings, path, NULL, 0);
    assert_null(file->path);
    assert_int_equal(file->line_count, 0);
    assert_true(g_str_has_prefix(file->problem, path));
    assert_non_null(strstr(file->problem, reason));
    source_file_free(file);
}

UNIT_TEST(what_cannot_be_read_is_explained)
{
    struct toolchain *toolchain = toolchain_new();
    toolchain_run(
        toolchain,
        "mkfifo pipe.c && mkdir folder.c && truncate -s 65M huge.c && yes '' | head -4000001 >long.c");
    check_refused(toolchain_path(toolchain, "absent.c"), "--source-map");
    check_refused(toolchain_path(toolchain, "pipe.c"), "not a regular file");
    check_refused(toolchain_path(toolchain, "folder.c"), "not a regular file");
    check_refused(toolchain_path(toolchain, "huge.c"), "limit of 64 MiB");
    check_refused(toolchain_path(toolchain, "long.c"), "limit of 4000000 lines");
    toolchain_free(toolchain);
}

static void check_found(const struct binary_settings *settings, const char *path, const char *expected)
{
    struct source_file *file = source_file_load(settings, path, NULL, 0);
    assert_string_equal(file->path ? file->path : "", expected);
    source_file_free(file);
}

UNIT_TEST(places_are_tried_in_order)
{
    struct toolchain *toolchain = toolchain_new();
    g_autofree char *original = g_get_current_dir();
    toolchain_run(toolchain, "mkdir -p work && cd work && mkdir -p new/lib new2 root/gone/lib lib && "
                             "touch new/lib/a.c new2/b.c root/gone/lib/a.c lib/a.c a.c ../outside.c");
    assert_int_equal(chdir(toolchain_path(toolchain, "work")), 0);
    struct binary_settings settings = {
        .symfs = "root", .source_maps = (const char *const[]){"/gone=absent", "/gone/=new", NULL}};
    check_found(&settings, "/gone/lib/a.c", "new/lib/a.c");
    check_found(&settings, "/gone2/b.c", "");
    settings.source_maps = NULL;
    check_found(&settings, "/gone/lib/a.c", "root/gone/lib/a.c");
    check_found(&no_settings, "/gone/lib/a.c", "lib/a.c");
    check_found(&no_settings, "/gone/lib/../other/a.c", "a.c");
    check_found(&no_settings, "/gone/../outside.c", "");
    check_found(&no_settings, "new/lib/a.c", "new/lib/a.c");
    assert_int_equal(chdir(original), 0);
    toolchain_free(toolchain);
}

static void check_doubt(struct specimen *specimen, const char *change, const char *expected)
{
    toolchain_run(specimen->toolchain, "%s", change);
    struct source_file *file =
        source_file_load(&specimen->settings, toolchain_path(specimen->toolchain, "branches.c"),
                         specimen->binary, specimen_find(specimen, "callee").start);
    assert_true(file->line_count > 0);
    if (expected)
        assert_non_null(strstr(file->problem ? file->problem : "", expected));
    else
        assert_null(file->problem);
    source_file_free(file);
}

UNIT_TEST(a_newer_file_is_doubted)
{
    struct specimen *specimen =
        specimen_new("cp $PROGRAMS/branches.c . && gcc -gdwarf-4 -nostdlib branches.c -o program");
    check_doubt(specimen, "true", NULL);
    check_doubt(specimen, "touch -d tomorrow branches.c", "newer than the code that ran");
    specimen_free(specimen);
}

UNIT_TEST(a_checksum_overrides_age)
{
    struct specimen *specimen =
        specimen_new("cp $PROGRAMS/branches.c . && clang -gdwarf-5 -nostdlib branches.c -o program");
    check_doubt(specimen, "touch -d tomorrow branches.c", NULL);
    check_doubt(specimen, "echo >>branches.c && touch -d yesterday branches.c", "checksum");
    /* The copy that the map names is stale, and the original is sound again. */
    g_autofree char *map =
        g_strdup_printf("%s=%s/stale", specimen->toolchain->folder, specimen->toolchain->folder);
    specimen->settings.source_maps = (const char *const[]){map, NULL};
    check_doubt(specimen, "mkdir stale && mv branches.c stale && cp $PROGRAMS/branches.c .", NULL);
    specimen_free(specimen);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(lines_are_made_fit_to_show),       cmocka_unit_test(empty_long_and_wide_files),
        cmocka_unit_test(what_cannot_be_read_is_explained), cmocka_unit_test(places_are_tried_in_order),
        cmocka_unit_test(a_newer_file_is_doubted),          cmocka_unit_test(a_checksum_overrides_age),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
