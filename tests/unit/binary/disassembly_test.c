#include "tests/support/specimen.h"
#include "tests/support/unit.h"

#include <string.h>

#define BRANCHES " -O2 -g -nostdlib -static $PROGRAMS/branches.c -o program"

static struct instruction find_instruction(struct specimen *specimen, const char *function,
                                           enum assembly_syntax syntax, const char *pattern)
{
    g_autoptr(GArray) instructions = specimen_disassemble(specimen, function, syntax);
    for (unsigned index = 0; index < instructions->len; index++) {
        const struct instruction instruction = g_array_index(instructions, struct instruction, index);
        if (g_regex_match_simple(pattern, instruction.text, 0, 0))
            return instruction;
    }
    fail_msg("nothing in %s matches %s", function, pattern);
    return (struct instruction){0};
}

static void check_tiling(struct specimen *specimen, const char *function)
{
    const struct address_range range = specimen_find(specimen, function);
    g_autoptr(GArray) instructions = specimen_disassemble(specimen, function, SYNTAX_ATT);
    uint64_t address = range.start;
    for (unsigned index = 0; index < instructions->len; index++) {
        const struct instruction *instruction = &g_array_index(instructions, struct instruction, index);
        assert_int_equal(instruction->address, address);
        assert_true(g_regex_match_simple("^[a-z][ -~]*(?<! )$", instruction->text, 0, 0));
        address += instruction->size;
    }
    assert_int_equal(address, range.end);
}

static void check_branches(struct specimen *specimen, const char *call_pattern, const char *tail_pattern)
{
    const struct instruction call = find_instruction(specimen, "_start", SYNTAX_ATT, call_pattern);
    assert_int_equal(call.flow, FLOW_CALL);
    assert_int_equal(call.target, specimen_find(specimen, "callee").start);
    const struct instruction tail = find_instruction(specimen, "forwards", SYNTAX_ATT, tail_pattern);
    assert_int_equal(tail.flow, FLOW_JUMP);
    assert_int_equal(tail.target, call.target);
    const struct address_range start = specimen_find(specimen, "_start");
    const struct instruction loop =
        find_instruction(specimen, "_start", SYNTAX_ATT, "^(j|b|cb).*[ ,]0x[0-9a-f]+$");
    assert_int_equal(loop.flow, FLOW_JUMP);
    assert_in_range(loop.target, start.start, start.end - 1);
    check_tiling(specimen, "_start");
}

UNIT_TEST(x86_branches_and_references_are_named)
{
    struct specimen *specimen = specimen_new("x86_64-linux-gnu-gcc" BRANCHES);
    check_branches(specimen, "^call   callee$", "^jmp    callee$");
    find_instruction(specimen, "chooses", SYNTAX_ATT, "^lea    -?0x\\w+\\(%rip\\),%rax # callee$");
    find_instruction(specimen, "callee", SYNTAX_INTEL, "^mov    QWORD PTR \\[rip\\+0x\\w+\\],r.. # sink$");
    const struct instruction indirect = find_instruction(specimen, "chooses", SYNTAX_ATT, "^call   \\*");
    assert_int_equal(indirect.flow, FLOW_CALL);
    assert_int_equal(indirect.target, 0);
    find_instruction(specimen, "reads_steps", SYNTAX_INTEL, "^mov    eax,DWORD PTR \\[rdi\\+0x8\\]$");
    find_instruction(specimen, "reads_steps", SYNTAX_ATT, "^mov    0x8\\(%rdi\\),%eax$");
    specimen_free(specimen);
}

UNIT_TEST(calls_through_tables_are_named)
{
    struct specimen *specimen =
        specimen_new("x86_64-linux-gnu-gcc -O2 -shared -fPIC -fno-plt $PROGRAMS/branches.c -o program");
    assert_int_equal(find_instruction(specimen, "_start", SYNTAX_ATT, "^call .* # callee@got$").target, 0);
    specimen_free(specimen);
    specimen = specimen_new("x86_64-linux-gnu-gcc -O2 -shared -fPIC $PROGRAMS/branches.c -o program");
    find_instruction(specimen, "_start", SYNTAX_ATT, "^call   callee@plt$");
    specimen_free(specimen);
}

UNIT_TEST(targets_are_demangled)
{
    specimen_require_x86_64();
    struct specimen *specimen = specimen_new("g++ -O1 $PROGRAMS/members.cpp -o program");
    find_instruction(specimen, "compare", SYNTAX_ATT, "^call   depot::Parcel::heavier$");
    specimen_free(specimen);
}

/* Without the multiarch library, the error must say so. */
static bool library_has_machine(struct specimen *specimen)
{
    g_autoptr(GError) error = NULL;
    g_autoptr(GArray) instructions = g_array_new(FALSE, FALSE, sizeof(struct instruction));
    if (!binary_disassemble(specimen->binary, specimen_find(specimen, "callee"), SYNTAX_ATT, &specimen->arena,
                            instructions, &error))
        assert_non_null(strstr(error->message, "this libopcodes lacks"));
    return !error;
}

UNIT_TEST(aarch64_on_any_host)
{
    struct specimen *specimen = specimen_new("aarch64-linux-gnu-gcc" BRANCHES);
    if (library_has_machine(specimen)) {
        check_branches(specimen, "^bl     callee$", "^b      callee$");
        const struct instruction load =
            find_instruction(specimen, "reads_steps", SYNTAX_INTEL, "^ldr    w0, \\[x0, #8\\]$");
        assert_string_equal(load.member, "tally->steps");
        assert_int_equal(find_instruction(specimen, "callee", SYNTAX_ATT, "^adrp .* 0x\\w+$").target, 0);
    }
    specimen_free(specimen);
}

UNIT_TEST(power_on_any_host)
{
    struct specimen *specimen =
        specimen_new("clang --target=powerpc-linux-gnu -fno-pic -fuse-ld=lld" BRANCHES);
    if (library_has_machine(specimen))
        assert_int_equal(find_instruction(specimen, "_start", SYNTAX_ATT, "^bl     callee$").flow, FLOW_CALL);
    specimen_free(specimen);
}

UNIT_TEST(bad_ranges_are_refused_or_cut)
{
    struct specimen *specimen = specimen_new("x86_64-linux-gnu-gcc" BRANCHES);
    g_autoptr(GError) error = NULL;
    g_autoptr(GArray) instructions = g_array_new(FALSE, FALSE, sizeof(struct instruction));
    assert_false(binary_disassemble(specimen->binary, (struct address_range){16, 32}, SYNTAX_ATT,
                                    &specimen->arena, instructions, &error));
    assert_string_equal(error->message, "no file holds the code at 0x10");
    const uint64_t start = find_instruction(specimen, "_start", SYNTAX_ATT, "^call").address;
    assert_true(binary_disassemble(specimen->binary, (struct address_range){start, start + 1}, SYNTAX_ATT,
                                   &specimen->arena, instructions, NULL));
    assert_int_equal(instructions->len, 1);
    assert_int_equal(g_array_index(instructions, struct instruction, 0).size, 1);
    assert_true(binary_disassemble(specimen->binary, (struct address_range){start, UINT64_MAX}, SYNTAX_ATT,
                                   &specimen->arena, instructions, NULL));
    assert_in_range(instructions->len, 2, 100);
    specimen_free(specimen);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(x86_branches_and_references_are_named),
        cmocka_unit_test(calls_through_tables_are_named),
        cmocka_unit_test(targets_are_demangled),
        cmocka_unit_test(aarch64_on_any_host),
        cmocka_unit_test(power_on_any_host),
        cmocka_unit_test(bad_ranges_are_refused_or_cut),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
