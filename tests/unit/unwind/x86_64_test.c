#include "tests/support/built_stack.h"
#include "tests/support/unit.h"

/* perf's order. */
enum { RBX = 1, RDI = 5, RBP, RSP, RIP };
/* Words from a trampoline's stack pointer. */
enum { SIGNAL_RSP = 20, SIGNAL_RIP };

#define WORD_AT(index) (0x7ffd00001000ULL + 8ULL * (index))
#define LABEL(name) built_stack_label(stack, name)

static int build_program(void **state)
{
    *state = built_stack_new("x86_64-linux-gnu-gcc", "frames_x86_64.s", ARCHITECTURE_X86_64);
    return 0;
}

/* Without a label, it stops in code that has no file. */
static struct built_stack *stop_at(void **state, const char *label)
{
    struct built_stack *stack = *state;
    built_stack_clear(stack);
    stack->registers[RSP] = WORD_AT(0);
    stack->registers[RIP] = label ? LABEL(label) : BUILT_JIT_START;
    return stack;
}

static struct built_stack *stop_three_deep(void **state)
{
    struct built_stack *stack = stop_at(state, "plain_middle");
    stack->words[3] = LABEL("plain_return");
    stack->words[7] = LABEL("start_return");
    return stack;
}

UNIT_TEST(callers_are_at_their_calls)
{
    struct built_stack *stack = stop_three_deep(state);
    assert_string_equal(built_stack_unwind(stack), "plain plain _start");
    assert_int_equal(mock_process_frame_address(stack->process, 0), LABEL("plain_middle"));
    assert_int_equal(mock_process_frame_address(stack->process, 1), LABEL("plain_return") - 1);
    stack->words[3] = LABEL("based_on_rbx");
    stack->words[4] = LABEL("start_return");
    assert_string_equal(built_stack_unwind(stack), "plain never_returns _start");
}

UNIT_TEST(only_a_needed_read_past_the_dump_truncates)
{
    struct built_stack *stack = stop_three_deep(state);
    stack->sample.stack_size = 64;
    assert_string_equal(built_stack_unwind(stack), "plain plain _start");
    stack->sample.stack_size = 63;
    assert_string_equal(built_stack_unwind(stack), "plain plain ...");
    stack->sample.stack_is_full = false;
    assert_string_equal(built_stack_unwind(stack), "plain plain <short dump>");
    stack->sample.stack = NULL;
    stack->sample.stack_size = 0;
    assert_string_equal(built_stack_unwind(stack), "plain <short dump>");
}

UNIT_TEST(a_lack_of_room_truncates)
{
    struct built_stack *stack = stop_three_deep(state);
    assert_string_equal(mock_process_unwind(stack->process, &stack->sample, 3), "plain plain _start");
    assert_string_equal(mock_process_unwind(stack->process, &stack->sample, 2), "plain plain ...");
}

UNIT_TEST(a_null_return_address_is_a_root_but_an_unmapped_one_is_not)
{
    struct built_stack *stack = stop_at(state, "plain_middle");
    assert_string_equal(built_stack_unwind(stack), "plain");
    stack->words[3] = 0x1234;
    assert_string_equal(built_stack_unwind(stack), "plain <bad cfi>");
}

UNIT_TEST(samples_that_cannot_be_unwound_have_no_frames)
{
    struct built_stack *stack = stop_three_deep(state);
    struct unwind_sample sample = stack->sample;
    sample.architecture = ARCHITECTURE_OTHER;
    assert_string_equal(mock_process_unwind(stack->process, &sample, 9), "<architecture>");
    stack->sample.register_mask = (1U << RIP) - 1;
    assert_string_equal(built_stack_unwind(stack), "<architecture>");
}

UNIT_TEST(registers_are_packed_by_the_mask)
{
    struct built_stack *stack = stop_three_deep(state);
    stack->sample.register_mask = 1U << RSP | 1U << RIP;
    stack->sample.registers = (const uint8_t *)&stack->registers[RSP];
    assert_string_equal(built_stack_unwind(stack), "plain plain _start");
}

UNIT_TEST(a_saved_register_is_restored_until_it_is_popped)
{
    struct built_stack *stack = stop_at(state, "rbx_pushed");
    stack->words[0] = WORD_AT(10);
    stack->words[1] = LABEL("rbx_return");
    stack->words[11] = LABEL("start_return");
    assert_string_equal(built_stack_unwind(stack), "pops_rbx based_on_rbx _start");
    stop_at(state, "rbx_popped");
    stack->registers[RBX] = WORD_AT(10);
    stack->words[0] = LABEL("rbx_return");
    stack->words[11] = LABEL("start_return");
    assert_string_equal(built_stack_unwind(stack), "pops_rbx based_on_rbx _start");
}

UNIT_TEST(a_return_address_may_be_in_a_register)
{
    struct built_stack *stack = stop_at(state, "holds_middle");
    stack->registers[RDI] = LABEL("start_return");
    assert_string_equal(built_stack_unwind(stack), "holds_return _start");
}

UNIT_TEST(rules_that_make_no_progress_end_the_stack)
{
    struct built_stack *stack = stop_at(state, "still_return");
    stack->words[0] = LABEL("still_return");
    assert_string_equal(built_stack_unwind(stack), "stands_still stands_still <bad cfi>");
}

UNIT_TEST(frame_pointers_lead_through_code_without_cfi)
{
    struct built_stack *stack = stop_at(state, NULL);
    stack->registers[RBP] = WORD_AT(2);
    stack->words[2] = WORD_AT(6);
    stack->words[3] = BUILT_JIT_START + 64;
    stack->words[6] = WORD_AT(8);
    stack->words[7] = LABEL("bare_return");
    stack->words[8] = 1;
    stack->words[9] = LABEL("plain_return");
    stack->words[13] = LABEL("start_return");
    assert_string_equal(built_stack_unwind(stack), "? ? without_cfi plain _start");
    stack->sample.stack_size = 72;
    assert_string_equal(built_stack_unwind(stack), "? ? without_cfi ...");
}

UNIT_TEST(frame_pointers_invent_no_frames)
{
    struct built_stack *stack = stop_at(state, NULL);
    const uint64_t implausible[] = {0, WORD_AT(2) + 1, WORD_AT(0) - 16, WORD_AT(1 << 20)};
    for (size_t index = 0; index < G_N_ELEMENTS(implausible); index++) {
        stack->registers[RBP] = implausible[index];
        assert_string_equal(built_stack_unwind(stack), "? <no cfi>");
    }
    stack->registers[RBP] = WORD_AT(2);
    stack->words[3] = LABEL("plain_middle"); /* follows no call */
    assert_string_equal(built_stack_unwind(stack), "? <no cfi>");
    stack->words[2] = WORD_AT(2); /* a loop */
    stack->words[3] = BUILT_JIT_START + 64;
    assert_string_equal(built_stack_unwind(stack), "? <no cfi>");
}

UNIT_TEST(prologues_without_cfi_keep_their_caller)
{
    static const struct {
        const char *label;
        unsigned slot;
    } cases[] = {{"without_cfi", 0}, {"bare_pushed", 1}, {"bare_leaving", 0}};
    for (size_t index = 0; index < G_N_ELEMENTS(cases); index++) {
        struct built_stack *stack = stop_at(state, cases[index].label);
        stack->words[cases[index].slot] = LABEL("start_return");
        assert_string_equal(built_stack_unwind(stack), "without_cfi _start");
    }
}

UNIT_TEST(a_trampoline_without_cfi_is_known_by_its_code)
{
    struct built_stack *stack = stop_at(state, "plain_middle");
    stack->words[3] = LABEL("trampoline");
    stack->words[4 + SIGNAL_RSP] = WORD_AT(50);
    stack->words[4 + SIGNAL_RIP] = LABEL("pops_rbx");
    stack->words[50] = LABEL("start_return");
    assert_string_equal(built_stack_unwind(stack), "plain trampoline pops_rbx _start");
    assert_int_equal(mock_process_frame_address(stack->process, 2), LABEL("pops_rbx"));
    stack->words[4 + SIGNAL_RSP] = WORD_AT(0) - 0x100000; /* the handler has a stack of its own */
    assert_string_equal(built_stack_unwind(stack), "plain trampoline pops_rbx <other stack>");
}

UNIT_TEST(signal_frames_cannot_loop)
{
    struct built_stack *stack = stop_at(state, "trampoline");
    stack->words[SIGNAL_RSP] = WORD_AT(0);
    stack->words[SIGNAL_RIP] = LABEL("trampoline");
    assert_string_equal(built_stack_unwind(stack), "trampoline trampoline <no cfi>");
}

UNIT_TEST(code_without_cfi_is_followed_to_its_return)
{
    struct built_stack *stack = stop_at(state, "loop_middle");
    stack->words[0] = LABEL("start_return"); /* left over from an earlier call */
    stack->words[2] = WORD_AT(20);
    stack->words[3] = LABEL("frameless_return");
    stack->words[5] = LABEL("rbx_return");
    stack->words[21] = LABEL("start_return");
    assert_string_equal(built_stack_unwind(stack), "saves_and_loops calls_without_cfi based_on_rbx _start");
    stack->words[3] = LABEL("plain_middle"); /* follows no call */
    assert_string_equal(built_stack_unwind(stack), "saves_and_loops <no cfi>");
}

UNIT_TEST(an_aligned_stack_needs_the_frame_pointer)
{
    struct built_stack *stack = stop_at(state, "aligns_later");
    stack->words[0] = LABEL("start_return");
    assert_string_equal(built_stack_unwind(stack), "aligns_later _start");
    stop_at(state, "aligned");
    stack->registers[RBP] = WORD_AT(3);
    stack->words[0] = LABEL("plain_return");
    stack->words[4] = LABEL("start_return");
    assert_string_equal(built_stack_unwind(stack), "aligns_later _start");
}

/* Even words look like frame pointers and odd ones like return addresses, so that many stacks are deep. */
static void fill_at_random(struct built_stack *stack, GRand *random)
{
    static const char *const RETURNS[] = {"plain_return", "plain_return", "saves_return", "rbp_return",
                                          "rbp_return",   "rbp_return",   "rbx_return",   "start_return"};
    for (int i = 0; i < BUILT_STACK_WORDS; i++) {
        const uint64_t pointer = WORD_AT(i + 2LL * g_rand_int_range(random, 0, 6));
        const uint64_t code = LABEL(RETURNS[g_rand_int_range(random, 0, G_N_ELEMENTS(RETURNS))]);
        stack->words[i] = g_rand_int_range(random, 0, 40) == 0 ? 0 : i % 2 ? code : pointer;
    }
    stack->registers[RBP] = WORD_AT(2LL * g_rand_int_range(random, 0, 12));
    stack->registers[RBX] = WORD_AT(2LL * g_rand_int_range(random, 0, 12));
    stack->sample.stack_size = (size_t)g_rand_int_range(random, 0, sizeof stack->words / 2);
}

UNIT_TEST(the_fast_walk_agrees_with_taking_every_step)
{
    enum { ROUNDS = 3000, CAPACITY = 12 };
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    unsigned through_frame_pointers = 0;
    for (int round = 0; round < ROUNDS; round++) {
        struct built_stack *stack = stop_at(state, "plain_middle");
        fill_at_random(stack, random);
        mock_process_set_stamped(stack->process, false);
        g_autofree char *expected = g_strdup(mock_process_unwind(stack->process, &stack->sample, CAPACITY));
        mock_process_set_stamped(stack->process, true);
        assert_string_equal(mock_process_unwind(stack->process, &stack->sample, CAPACITY), expected);
        through_frame_pointers += strstr(expected, "saves_rbp based_on_rbp") != NULL;
    }
    assert_true(through_frame_pointers > ROUNDS / 50);
}

static int free_stack(void **state)
{
    built_stack_free(*state);
    return 0;
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(callers_are_at_their_calls),
        cmocka_unit_test(only_a_needed_read_past_the_dump_truncates),
        cmocka_unit_test(a_lack_of_room_truncates),
        cmocka_unit_test(a_null_return_address_is_a_root_but_an_unmapped_one_is_not),
        cmocka_unit_test(samples_that_cannot_be_unwound_have_no_frames),
        cmocka_unit_test(registers_are_packed_by_the_mask),
        cmocka_unit_test(a_saved_register_is_restored_until_it_is_popped),
        cmocka_unit_test(a_return_address_may_be_in_a_register),
        cmocka_unit_test(rules_that_make_no_progress_end_the_stack),
        cmocka_unit_test(frame_pointers_lead_through_code_without_cfi),
        cmocka_unit_test(frame_pointers_invent_no_frames),
        cmocka_unit_test(prologues_without_cfi_keep_their_caller),
        cmocka_unit_test(a_trampoline_without_cfi_is_known_by_its_code),
        cmocka_unit_test(signal_frames_cannot_loop),
        cmocka_unit_test(code_without_cfi_is_followed_to_its_return),
        cmocka_unit_test(an_aligned_stack_needs_the_frame_pointer),
        cmocka_unit_test(the_fast_walk_agrees_with_taking_every_step),
    };
    return cmocka_run_group_tests(tests, build_program, free_stack);
}
