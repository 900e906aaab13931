#include "output/output_file.h"
#include "tests/support/unit.h"

#include <unistd.h>

static bool is_empty(const char *folder)
{
    g_autoptr(GDir) listing = g_dir_open(folder, 0, NULL);
    return g_dir_read_name(listing) == NULL;
}

static volatile sig_atomic_t was_interrupted;

static void note_interruption(int number G_GNUC_UNUSED)
{
    was_interrupted = true;
}

UNIT_TEST(an_interruption_waits_until_the_file_is_in_place)
{
    g_autofree char *folder = g_dir_make_tmp(NULL, NULL);
    g_autofree char *path = g_build_filename(folder, "out.svg", NULL);
    struct output_file file;
    signal(SIGINT, note_interruption);
    assert_true(output_file_open(&file, path, (const char *const[]){NULL}, NULL));
    raise(SIGINT);
    assert_false(was_interrupted);
    assert_true(output_file_commit(&file, NULL));
    assert_true(was_interrupted);
    assert_int_equal(unlink(path), 0);
    assert_int_equal(rmdir(folder), 0);
}

UNIT_TEST(giving_up_leaves_no_file_and_lets_none_start)
{
    g_autofree char *folder = g_dir_make_tmp(NULL, NULL);
    g_autofree char *path = g_build_filename(folder, "out.svg", NULL);
    const char *const no_inputs[] = {NULL};
    struct output_file file;
    assert_true(output_file_open(&file, path, no_inputs, NULL));
    assert_false(is_empty(folder));
    output_file_give_up();
    assert_true(is_empty(folder));
    assert_false(output_file_commit(&file, NULL));
    assert_false(output_file_open(&file, path, no_inputs, NULL));
    assert_int_equal(rmdir(folder), 0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(an_interruption_waits_until_the_file_is_in_place),
        cmocka_unit_test(giving_up_leaves_no_file_and_lets_none_start),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
