/* Unwinds a real process from every instruction that it ran: prologues, epilogues, stubs and lazy binding. */
#include "base/cursor.h"
#include "tests/support/mock_process.h"
#include "tests/support/specimen.h"
#include "tests/support/unit.h"

enum { SAMPLED_REGISTERS = 24, CAPACITY = 64 };

/* Between the stub and `labs` lie the functions of the dynamic linker, whose names vary. */
static const char scenario[] = "((((leaf )?saves_registers )?grows_frame )?realigns |"
                               "(?:(?!calls_library)\\S+ )*calls_library )?sample_scenario";

static const char *const must_be_seen[] = {"leaf saves_registers grows_frame realigns ",
                                           "labs@plt calls_library "};

static void map_files(struct mock_process *process, struct specimen *specimen, GPtrArray *binaries)
{
    g_auto(GStrv) lines = g_strsplit(toolchain_run(specimen->toolchain, "grep ' r-xp .* /' maps"), "\n", -1);
    for (char **line = lines; *line && **line; line++) {
        char *at = *line;
        struct address_range range = {g_ascii_strtoull(at, &at, 16), 0};
        range.end = g_ascii_strtoull(at + 1, &at, 16);
        const uint64_t offset = g_ascii_strtoull(at + strlen(" r-xp "), &at, 16);
        struct binary *binary = binary_open(specimen->library, strchr(at, '/'), NULL);
        assert_non_null(binary);
        g_ptr_array_add(binaries, binary);
        mock_process_map(process, range, offset, binary);
    }
}

static struct unwind_sample read_sample(struct cursor *cursor)
{
    struct unwind_sample sample = {.architecture = ARCHITECTURE_X86_64,
                                   .register_mask = (1U << SAMPLED_REGISTERS) - 1};
    sample.registers = cursor_take_array(cursor, SAMPLED_REGISTERS, sizeof(uint64_t));
    sample.stack_size = cursor_u64(cursor);
    sample.stack = cursor_take(cursor, sample.stack_size);
    sample.stack_is_full = true;
    assert_false(cursor->failed);
    return sample;
}

static void check_samples(struct mock_process *process, const char *path, const char *callers,
                          const char *excused)
{
    g_autoptr(GMappedFile) samples = g_mapped_file_new(path, FALSE, NULL);
    g_autofree char *pattern = g_strdup_printf("^%s %s (\\S+ )+_start$", scenario, callers);
    g_autoptr(GRegex) expected = g_regex_new(pattern, 0, 0, NULL);
    unsigned seen = 0;
    struct cursor cursor =
        cursor_over(g_mapped_file_get_contents(samples), g_mapped_file_get_length(samples), false);
    while (cursor_left(&cursor)) {
        const struct unwind_sample sample = read_sample(&cursor);
        const char *stack = mock_process_unwind(process, &sample, CAPACITY);
        if (!g_regex_match(expected, stack, 0, NULL) && !(excused && g_str_has_suffix(stack, excused)))
            fail_msg("at %#" G_GINT64_MODIFIER "x: %s", mock_process_frame_address(process, 0), stack);
        for (size_t index = 0; index < G_N_ELEMENTS(must_be_seen); index++)
            seen |= (unsigned)g_str_has_prefix(stack, must_be_seen[index]) << index;
    }
    assert_int_equal(seen, (1U << G_N_ELEMENTS(must_be_seen)) - 1);
}

static void check_run(const char *compiler, const char *argument, const char *callers)
{
    specimen_require_x86_64();
    g_autofree char *command =
        g_strdup_printf("%s -fno-builtin-labs -Wl,-z,lazy $PROGRAMS/single_step.c -o program && ./program %s",
                        compiler, argument);
    struct specimen *specimen = specimen_new(command);
    struct mock_process *process = mock_process_new();
    GPtrArray *binaries = g_ptr_array_new();
    map_files(process, specimen, binaries);
    /* Only its CFI says where a function that realigns the stack has put the old stack pointer. */
    const char *excused =
        strstr(compiler, "-O2 -fno-asynchronous-unwind-tables") ? "realigns <no cfi>" : NULL;
    check_samples(process, toolchain_path(specimen->toolchain, "samples"), callers, excused);
    mock_process_free(process);
    for (unsigned index = 0; index < binaries->len; index++)
        binary_free(binaries->pdata[index]);
    g_ptr_array_unref(binaries);
    specimen_free(specimen);
}

UNIT_TEST(gcc_optimized)
{
    check_run("gcc -O2", "", "main");
}

UNIT_TEST(gcc_unoptimized_at_a_fixed_address)
{
    check_run("gcc -O0 -no-pie", "", "main");
}

UNIT_TEST(only_debug_frame)
{
    check_run("gcc -O2 -g -fno-asynchronous-unwind-tables", "", "main");
}

UNIT_TEST(no_unwind_tables_at_all)
{
    check_run("gcc -O2 -fno-asynchronous-unwind-tables", "", "main");
}

UNIT_TEST(lld_whose_stubs_have_no_cfi)
{
    check_run("clang -O2 -fuse-ld=lld", "", "main");
}

UNIT_TEST(in_a_signal_handler)
{
    check_run("gcc -O2", "signal", "on_signal \\S+ interrupted main");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(gcc_optimized),           cmocka_unit_test(gcc_unoptimized_at_a_fixed_address),
        cmocka_unit_test(only_debug_frame),        cmocka_unit_test(lld_whose_stubs_have_no_cfi),
        cmocka_unit_test(no_unwind_tables_at_all), cmocka_unit_test(in_a_signal_handler),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
