#include "tests/support/mock_process.h"
#include "tests/support/specimen.h"
#include "tests/support/unit.h"

enum { PROGRAM_START = 0x400000, PROGRAM_END = 0x800000, RSP_BIT = 7, RIP_BIT = 8 };

/* The word above the return address into `caller` leads into main.main. */
static const char *unwind_below(struct mock_process *process, struct specimen *specimen, const char *caller)
{
    const uint64_t above = specimen_find(specimen, "main.main").start + 1;
    const uint64_t registers[] = {0xc000040000, specimen_find(specimen, "main.add").start};
    const uint64_t words[] = {specimen_find(specimen, caller).start + 1, above, 0};
    const struct unwind_sample sample = {
        .architecture = ARCHITECTURE_X86_64,
        .register_mask = 1U << RSP_BIT | 1U << RIP_BIT,
        .registers = (const uint8_t *)registers,
        .stack = (const uint8_t *)words,
        .stack_size = sizeof words,
        .stack_is_full = true,
    };
    return mock_process_unwind(process, &sample, 8);
}

UNIT_TEST(stacks_end_where_the_runtime_starts_or_switches_them)
{
    struct specimen *specimen =
        specimen_new("GOARCH=amd64 GOCACHE=$PWD/cache go build -o program $PROGRAMS/tally.go");
    struct mock_process *process = mock_process_new();
    mock_process_map(process, (struct address_range){PROGRAM_START, PROGRAM_END}, 0, specimen->binary);
    assert_string_equal(unwind_below(process, specimen, "runtime.main"), "main.add runtime.main main.main");
    static const char *const enders[] = {"runtime.goexit.abi0", "runtime.mstart.abi0", "runtime.mcall"};
    for (size_t index = 0; index < G_N_ELEMENTS(enders); index++) {
        g_autofree char *expected = g_strconcat("main.add ", enders[index], NULL);
        assert_string_equal(unwind_below(process, specimen, enders[index]), expected);
    }
    assert_string_equal(unwind_below(process, specimen, "runtime.asmcgocall.abi0"),
                        "main.add runtime.asmcgocall.abi0 <other stack>");
    mock_process_free(process);
    specimen_free(specimen);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(stacks_end_where_the_runtime_starts_or_switches_them),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
