#include "output/output_file.h"
#include "tests/support/unit.h"

#include <signal.h>
#include <sys/wait.h>
#include <unistd.h>

static bool is_empty(const char *folder)
{
    g_autoptr(GDir) listing = g_dir_open(folder, 0, NULL);
    return g_dir_read_name(listing) == NULL;
}

static void write_until_signal(const char *path, int number)
{
    struct output_file file;
    signal(number, SIG_DFL);
    output_file_watch_signals();
    if (output_file_open(&file, path, (const char *const[]){NULL}, NULL)) {
        fputs("new", file.stream);
        fflush(file.stream);
        raise(number);
    }
    _exit(0);
}

static void assert_only_the_old_file_is_left(const char *folder, const char *path)
{
    g_autofree char *text = NULL;
    assert_true(g_file_get_contents(path, &text, NULL, NULL));
    assert_string_equal(text, "old");
    assert_int_equal(unlink(path), 0);
    assert_int_equal(rmdir(folder), 0);
}

UNIT_TEST(a_signal_ends_the_program_and_keeps_the_old_file)
{
    static const int numbers[] = {SIGINT, SIGTERM, SIGHUP};
    for (size_t i = 0; i < G_N_ELEMENTS(numbers); i++) {
        g_autofree char *folder = g_dir_make_tmp(NULL, NULL);
        g_autofree char *path = g_build_filename(folder, "out.svg", NULL);
        assert_true(g_file_set_contents(path, "old", -1, NULL));
        const pid_t child = fork();
        if (child == 0)
            write_until_signal(path, numbers[i]);
        int status;
        assert_int_equal(waitpid(child, &status, 0), child);
        assert_true(WIFSIGNALED(status));
        assert_int_equal(WTERMSIG(status), numbers[i]);
        assert_only_the_old_file_is_left(folder, path);
    }
}

UNIT_TEST(discarding_keeps_the_old_file_however_long_its_name)
{
    g_autofree char *folder = g_dir_make_tmp(NULL, NULL);
    g_autofree char *name = g_strnfill(NAME_MAX, 'n');
    g_autofree char *path = g_build_filename(folder, name, NULL);
    const char *const no_inputs[] = {NULL};
    struct output_file file;
    assert_true(output_file_open(&file, path, no_inputs, NULL));
    fputs("old", file.stream);
    assert_true(output_file_commit(&file, NULL));
    assert_true(output_file_open(&file, path, no_inputs, NULL));
    fputs("new", file.stream);
    output_file_discard(&file);
    assert_only_the_old_file_is_left(folder, path);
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
        cmocka_unit_test(a_signal_ends_the_program_and_keeps_the_old_file),
        cmocka_unit_test(discarding_keeps_the_old_file_however_long_its_name),
        cmocka_unit_test(giving_up_leaves_no_file_and_lets_none_start),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
