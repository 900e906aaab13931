#include "tests/support/built_stack.h"
#include "tests/support/unit.h"

enum { FP = 29, LR, SP, PC };
/* Words from a trampoline's stack pointer to the interrupted x0. */
enum { SIGNAL_REGISTERS = 39 };

/* Low enough for a kernel with 39 address bits. */
#define WORD_AT(index) (0x7ffd001000ULL + 8ULL * (index))
#define LABEL(name) built_stack_label(stack, name)

static int build_program(void **state)
{
    *state = built_stack_new("aarch64-linux-gnu-gcc", "frames_aarch64.s", ARCHITECTURE_AARCH64);
    return 0;
}

static struct built_stack *stop_at(void **state, const char *label)
{
    struct built_stack *stack = *state;
    built_stack_clear(stack);
    stack->registers[SP] = WORD_AT(0);
    stack->registers[PC] = LABEL(label);
    return stack;
}

static struct built_stack *stop_in_leaf(void **state, uint64_t signature)
{
    struct built_stack *stack = stop_at(state, "leaf_middle");
    stack->registers[LR] = LABEL("signs_return");
    stack->words[1] = LABEL("outer_return") | signature;
    stack->words[5] = LABEL("start_return");
    return stack;
}

UNIT_TEST(a_leaf_returns_through_the_link_register)
{
    struct built_stack *stack = stop_in_leaf(state, 0);
    assert_string_equal(built_stack_unwind(stack), "leaf signs outer _start");
    stack->sample.stack_size = 40;
    assert_string_equal(built_stack_unwind(stack), "leaf signs outer ...");
}

UNIT_TEST(signatures_are_stripped)
{
    assert_string_equal(built_stack_unwind(stop_in_leaf(state, 0x5aULL << 48)), "leaf signs outer _start");
    assert_string_equal(built_stack_unwind(stop_in_leaf(state, 0x5a5bULL << 39)), "leaf signs outer _start");
}

UNIT_TEST(the_link_register_serves_once)
{
    struct built_stack *stack = stop_at(state, "leaf_middle");
    stack->registers[LR] = LABEL("leaf_middle");
    assert_string_equal(built_stack_unwind(stack), "leaf leaf <bad cfi>");
}

UNIT_TEST(an_epilogue_has_restored_the_link_register)
{
    struct built_stack *stack = stop_at(state, "signs_leaving");
    stack->registers[LR] = LABEL("outer_return") | 0x11ULL << 48;
    stack->words[1] = LABEL("start_return");
    assert_string_equal(built_stack_unwind(stack), "signs outer _start");
}

UNIT_TEST(a_frame_record_may_lie_anywhere_in_its_frame)
{
    struct built_stack *stack = stop_at(state, "bare_middle");
    stack->registers[FP] = WORD_AT(0);
    stack->words[0] = WORD_AT(8);
    stack->words[1] = LABEL("outer_return");
    stack->words[9] = LABEL("outer_return");
    stack->words[15] = LABEL("start_return");
    assert_string_equal(built_stack_unwind(stack), "without_cfi outer outer _start");
    stack->words[1] = LABEL("leaf_middle"); /* follows no call */
    assert_string_equal(built_stack_unwind(stack), "without_cfi <no cfi>");
}

UNIT_TEST(a_plt_stub_has_no_frame)
{
    struct built_stack *stack = stop_at(state, "stub_middle");
    stack->registers[LR] = LABEL("outer_return");
    stack->words[1] = LABEL("start_return");
    assert_string_equal(built_stack_unwind(stack), "stub outer _start");
}

UNIT_TEST(a_signal_frame_restores_the_link_register)
{
    struct built_stack *stack = stop_at(state, "leaf_middle");
    stack->registers[LR] = LABEL("trampoline");
    stack->words[SIGNAL_REGISTERS + LR] = LABEL("outer_return");
    stack->words[SIGNAL_REGISTERS + SP] = WORD_AT(100);
    stack->words[SIGNAL_REGISTERS + PC] = LABEL("leaf");
    stack->words[101] = LABEL("start_return");
    assert_string_equal(built_stack_unwind(stack), "leaf trampoline leaf outer _start");
}

UNIT_TEST(code_without_cfi_is_followed_to_its_return)
{
    struct built_stack *stack = stop_at(state, "bare_leaf");
    stack->registers[LR] = LABEL("late_return");
    stack->words[3] = LABEL("outer_return");
    stack->words[7] = LABEL("start_return");
    assert_string_equal(built_stack_unwind(stack), "bare_leaf saves_late outer _start");
    stop_at(state, "late_unsaved");
    stack->registers[LR] = LABEL("start_return");
    stack->words[3] = LABEL("outer_return"); /* left over from an earlier call */
    assert_string_equal(built_stack_unwind(stack), "saves_late _start");
}

static int free_stack(void **state)
{
    built_stack_free(*state);
    return 0;
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_leaf_returns_through_the_link_register),
        cmocka_unit_test(signatures_are_stripped),
        cmocka_unit_test(the_link_register_serves_once),
        cmocka_unit_test(an_epilogue_has_restored_the_link_register),
        cmocka_unit_test(a_frame_record_may_lie_anywhere_in_its_frame),
        cmocka_unit_test(a_plt_stub_has_no_frame),
        cmocka_unit_test(a_signal_frame_restores_the_link_register),
        cmocka_unit_test(code_without_cfi_is_followed_to_its_return),
    };
    return cmocka_run_group_tests(tests, build_program, free_stack);
}
