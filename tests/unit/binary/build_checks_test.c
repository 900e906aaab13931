#include "binary/build_checks.h"

#include "tests/support/binary_fixture.h"

enum {
    NO_DEBUG_INFO = CODE_FAULT_NO_DEBUG_INFO,
    UNOPTIMIZED = CODE_FAULT_UNOPTIMIZED,
    NO_FRAME_POINTER = CODE_FAULT_NO_FRAME_POINTER,
    ALL = NO_DEBUG_INFO | UNOPTIMIZED | NO_FRAME_POINTER,
};

struct example {
    const char *compiler;
    unsigned faults;
};

static unsigned build_check(struct binary_fixture *fixture, const char *function, unsigned wanted)
{
    return binary_check_build(fixture_open(fixture, "program"), fixture_address(fixture, "program", function),
                              wanted);
}

/* `mill` is a leaf, and `shift` calls it. */
static void check(struct binary_fixture *fixture, const struct example *examples, unsigned wanted)
{
    for (const struct example *example = examples; example->compiler; example++) {
        fixture_build_mill(fixture, example->compiler);
        const unsigned leaf = build_check(fixture, "mill", wanted),
                       caller = build_check(fixture, "shift", wanted);
        if (leaf != example->faults || caller != example->faults)
            fail_msg("%s: the leaf has faults %u and its caller %u", example->compiler, leaf, caller);
    }
}

BINARY_TEST(missing_frame_pointers_are_seen_also_from_a_leaf)
{
    static const struct example examples[] = {
        {"gcc -O2 -fno-omit-frame-pointer", 0},
        {"gcc -O2 -fno-omit-frame-pointer -static", 0},
        {"gcc -O2 -fomit-frame-pointer", NO_FRAME_POINTER},
        {"gcc -O2 -fomit-frame-pointer -fno-asynchronous-unwind-tables", 0},
        {"clang -O2 -fno-omit-frame-pointer", 0},
        {"clang -O2 -fomit-frame-pointer", NO_FRAME_POINTER},
        {"aarch64-linux-gnu-gcc -O2 -fno-omit-frame-pointer", 0},
        {0},
    };
    check(fixture, examples, NO_FRAME_POINTER);
    fixture_build_mill(fixture, "aarch64-linux-gnu-gcc -O2 -fomit-frame-pointer");
    assert_int_equal(build_check(fixture, "shift", NO_FRAME_POINTER), NO_FRAME_POINTER);
}

BINARY_TEST(optimization_is_told_by_flags_or_by_evidence)
{
    static const struct example examples[] = {
        {"gcc -O2", NO_DEBUG_INFO},
        {"gcc -g", UNOPTIMIZED},
        {"gcc -g -gz -O2 -O0", UNOPTIMIZED},
        {"gcc -g -gz -O0 -Og", 0},
        {"gcc -g -O2 -flto", 0},
        {"gcc -g -flto", UNOPTIMIZED},
        {"gcc -g -gsplit-dwarf", UNOPTIMIZED},
        {"gcc -g -gno-record-gcc-switches", UNOPTIMIZED},
        {"gcc -g -gno-record-gcc-switches -O2", 0},
        {"clang -g", UNOPTIMIZED},
        {"clang -g -gz -O2", 0},
        {"clang -gline-tables-only -O2", 0},
        {0},
    };
    check(fixture, examples, NO_DEBUG_INFO | UNOPTIMIZED);
}

BINARY_TEST(each_unit_is_judged_by_itself)
{
    toolchain_run(fixture->tools,
                  "gcc -g -c $PROGRAMS/binary/second_mill.c; gcc -O2 -c $PROGRAMS/binary/unused.c");
    fixture_build_mill(fixture, "gcc -O2 -g -gz -fno-omit-frame-pointer second_mill.o unused.o");
    assert_int_equal(build_check(fixture, "mill", ALL), 0);
    assert_int_equal(build_check(fixture, "shift", ALL), 0);
    assert_int_equal(build_check(fixture, "second_mill", ALL), UNOPTIMIZED);
    assert_int_equal(build_check(fixture, "unused", ALL), NO_DEBUG_INFO);
    assert_int_equal(build_check(fixture, "unused", UNOPTIMIZED), 0);
}

BINARY_TEST(stubs_and_missing_files_have_no_faults)
{
    toolchain_run(fixture->tools, "gcc -O2 $PROGRAMS/binary/imports.c -o program");
    struct binary *binary = fixture_open(fixture, "program");
    const uint64_t stub = binary_address_of_place(binary, fixture_section(fixture, "program", ".plt").start);
    assert_int_equal(binary_check_build(binary, stub, ALL), 0);
    const struct code_source missing = {.kind = CODE_FILE, .path = toolchain_path(fixture->tools, "absent")};
    assert_int_equal(binary_check_build(fixture_add(fixture, missing), stub, ALL), 0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        binary_test(missing_frame_pointers_are_seen_also_from_a_leaf),
        binary_test(optimization_is_told_by_flags_or_by_evidence),
        binary_test(each_unit_is_judged_by_itself),
        binary_test(stubs_and_missing_files_have_no_faults),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
