#include "output/output_file.h"
#include "tests/support/unit.h"

#include <unistd.h>

static bool is_empty(const char *folder)
{
    g_autoptr(GDir) listing = g_dir_open(folder, 0, NULL);
    return g_dir_read_name(listing) == NULL;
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
    const struct CMUnitTest tests[] = {cmocka_unit_test(giving_up_leaves_no_file_and_lets_none_start)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
