#include "unwind/expression.h"

#include "tests/support/unit.h"

#include <dwarf.h>
#include <glib.h>

enum { STACK_START = 0x7000, RSP = 7, RBX = 3, RIP = 16 };

static const uint64_t stack_words[] = {0x1122334455667788, STACK_START + 16, 99};

static struct unwind_state make_state(void)
{
    struct unwind_state made = {
        .dump = {(const uint8_t *)stack_words, sizeof stack_words, STACK_START, .swap = false}};
    register_set_value(&made.registers, RSP, STACK_START);
    register_set_saved(&made.registers, RBX, STACK_START + 16);
    return made;
}

#define OP(name, ...)                                                                                        \
    {                                                                                                        \
        .atom = DW_OP_##name, __VA_ARGS__                                                                    \
    }
#define EXPRESSION(...)                                                                                      \
    ((struct expression){(const Dwarf_Op[]){__VA_ARGS__},                                                    \
                         sizeof((Dwarf_Op[]){__VA_ARGS__}) / sizeof(Dwarf_Op)})

static enum read_status status_of(struct expression expression)
{
    const struct unwind_state machine = make_state();
    struct expression_result result;
    return expression_evaluate(expression, &machine, NULL, &result);
}

static int64_t value_of(struct expression expression)
{
    const struct unwind_state machine = make_state();
    struct expression_result result;
    assert_int_equal(expression_evaluate(expression, &machine, NULL, &result), READ_OK);
    return (int64_t)result.number;
}

UNIT_TEST(binary_operations_follow_dwarf)
{
    static const struct {
        int64_t left, right, expected;
        uint8_t atom;
    } cases[] = {
        {7, 2, 9, DW_OP_plus},
        {7, 9, -2, DW_OP_minus},
        {7, -2, -14, DW_OP_mul},
        {-7, 2, -3, DW_OP_div},
        {INT64_MIN, -1, INT64_MIN, DW_OP_div},
        {7, 4, 3, DW_OP_mod},
        {6, 3, 2, DW_OP_and},
        {6, 3, 7, DW_OP_or},
        {6, 3, 5, DW_OP_xor},
        {1, 4, 16, DW_OP_shl},
        {1, 64, 0, DW_OP_shl},
        {-1, 63, 1, DW_OP_shr},
        {-8, 1, -4, DW_OP_shra},
        {-8, 99, -1, DW_OP_shra},
        {-1, 0, 1, DW_OP_lt},
        {-1, 0, 0, DW_OP_gt},
        {2, 2, 1, DW_OP_le},
        {1, 2, 0, DW_OP_ge},
        {2, 2, 1, DW_OP_eq},
        {2, 2, 0, DW_OP_ne},
    };
    for (size_t index = 0; index < G_N_ELEMENTS(cases); index++)
        assert_int_equal(
            value_of(EXPRESSION(OP(consts, .number = cases[index].left),
                                OP(consts, .number = cases[index].right), {.atom = cases[index].atom})),
            cases[index].expected);
}

UNIT_TEST(stack_and_unary_operations)
{
    assert_int_equal(value_of(EXPRESSION(OP(lit1), OP(lit2), OP(swap), OP(minus))), 1);
    assert_int_equal(value_of(EXPRESSION(OP(lit1), OP(lit2), OP(lit3), OP(rot))), 2);
    assert_int_equal(value_of(EXPRESSION(OP(lit1), OP(lit2), OP(lit3), OP(rot), OP(drop), OP(drop))), 3);
    assert_int_equal(value_of(EXPRESSION(OP(lit5), OP(lit2), OP(over))), 5);
    assert_int_equal(value_of(EXPRESSION(OP(lit5), OP(dup), OP(lit2), OP(pick, .number = 2))), 5);
    assert_int_equal(value_of(EXPRESSION(OP(lit5), OP(neg), OP(abs), OP(nop), {.atom = DW_OP_not})), -6);
}

UNIT_TEST(registers_and_memory_come_from_the_sample)
{
    assert_int_equal(value_of(EXPRESSION(OP(breg3, .number = 1))), 100);
    assert_int_equal(value_of(EXPRESSION(OP(breg7, .number = 8), OP(deref), OP(deref))), 99);
    assert_int_equal(value_of(EXPRESSION(OP(bregx, .number = RSP), OP(deref_size, .number = 2))),
                     G_BYTE_ORDER == G_LITTLE_ENDIAN ? 0x7788 : 0x1122);
    assert_int_equal(status_of(EXPRESSION(OP(breg7, .number = 17), OP(deref))), READ_PAST_DUMP);
    assert_int_equal(status_of(EXPRESSION(OP(breg7, .number = -8), OP(deref))), READ_FAILED);
    assert_int_equal(status_of(EXPRESSION(OP(breg0))), READ_FAILED);
    assert_int_equal(status_of(EXPRESSION(OP(bregx, .number = 1000))), READ_FAILED);
}

UNIT_TEST(the_plt_rule_depends_on_the_instruction)
{
    const struct expression rule =
        EXPRESSION(OP(breg7, .number = 8), OP(breg16), OP(lit15), {.atom = DW_OP_and}, OP(lit11), OP(ge),
                   OP(lit3), OP(shl), OP(plus));
    struct unwind_state machine = make_state();
    for (uint64_t offset = 0; offset < 16; offset++) {
        struct expression_result result;
        register_set_value(&machine.registers, RIP, 0x1030 + offset);
        assert_int_equal(expression_evaluate(rule, &machine, NULL, &result), READ_OK);
        assert_int_equal(result.number, STACK_START + (offset < 11 ? 8 : 16));
    }
}

UNIT_TEST(branches_count_down_and_end)
{
    assert_int_equal(value_of(EXPRESSION(OP(lit9, .offset = 0), OP(lit1, .offset = 1), OP(minus, .offset = 2),
                                         OP(dup, .offset = 3), OP(bra, .number = -6, .offset = 4))),
                     0);
    assert_int_equal(value_of(EXPRESSION(OP(lit9, .offset = 0), OP(skip, .number = 1, .offset = 1),
                                         OP(lit1, .offset = 4))),
                     9);
    assert_int_equal(status_of(EXPRESSION(OP(lit9, .offset = 0), OP(skip, .number = -3, .offset = 1))),
                     READ_FAILED);
    assert_int_equal(status_of(EXPRESSION(OP(lit9, .offset = 0), OP(skip, .number = -4, .offset = 1))),
                     READ_FAILED);
}

UNIT_TEST(nonsense_fails)
{
    assert_int_equal(status_of((struct expression){0}), READ_FAILED);
    assert_int_equal(status_of(EXPRESSION(OP(lit1), OP(plus))), READ_FAILED);
    assert_int_equal(status_of(EXPRESSION(OP(lit1), OP(lit0), OP(div))), READ_FAILED);
    assert_int_equal(status_of(EXPRESSION(OP(lit1), OP(lit0), OP(mod))), READ_FAILED);
    assert_int_equal(status_of(EXPRESSION(OP(call_frame_cfa))), READ_FAILED);
    assert_int_equal(status_of(EXPRESSION(OP(lit1), OP(lit1), OP(addr))), READ_FAILED);
}

UNIT_TEST(random_operations_end_either_way)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    unsigned outcomes[READ_PAST_DUMP + 1] = {0};
    for (unsigned round = 0; round < 20000; round++) {
        Dwarf_Op operations[] = {OP(breg7), OP(consts), OP(nop), OP(nop), OP(nop)};
        for (size_t index = 0; index < G_N_ELEMENTS(operations); index++) {
            if (index >= 2)
                operations[index].atom = (uint8_t)g_rand_int_range(random, 0, DW_OP_lit3);
            operations[index].number = (uint64_t)g_rand_int_range(random, -8, 32);
            operations[index].offset = index;
        }
        outcomes[status_of((struct expression){operations, G_N_ELEMENTS(operations)})]++;
    }
    assert_true(outcomes[READ_OK] && outcomes[READ_FAILED] && outcomes[READ_PAST_DUMP]);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(binary_operations_follow_dwarf),
        cmocka_unit_test(stack_and_unary_operations),
        cmocka_unit_test(registers_and_memory_come_from_the_sample),
        cmocka_unit_test(the_plt_rule_depends_on_the_instruction),
        cmocka_unit_test(branches_count_down_and_end),
        cmocka_unit_test(nonsense_fails),
        cmocka_unit_test(random_operations_end_either_way),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
