#include "unwind/expression.h"

#include <dwarf.h>

enum { STACK_LIMIT = 64, BRANCH_SIZE = 3, WORD_BITS = 64 };

/* After the first failure, `status` stays and operations work on zeros. */
struct evaluator {
    struct expression expression;
    const struct unwind_state *state;
    const uint64_t *cfa;
    size_t next;
    enum read_status status;
    bool is_value;
    unsigned depth;
    uint64_t stack[STACK_LIMIT];
};

static uint64_t fail(struct evaluator *evaluator, enum read_status status)
{
    if (evaluator->status == READ_OK)
        evaluator->status = status;
    return 0;
}

static void push(struct evaluator *evaluator, uint64_t value)
{
    if (evaluator->depth < STACK_LIMIT)
        evaluator->stack[evaluator->depth++] = value;
    else
        fail(evaluator, READ_FAILED);
}

static uint64_t pop(struct evaluator *evaluator)
{
    return evaluator->depth ? evaluator->stack[--evaluator->depth] : fail(evaluator, READ_FAILED);
}

static uint64_t peek(struct evaluator *evaluator, uint64_t below_top)
{
    return below_top < evaluator->depth ? evaluator->stack[evaluator->depth - 1 - below_top]
                                        : fail(evaluator, READ_FAILED);
}

/* Moves the top entry below the next `count - 1`. */
static void sink_top(struct evaluator *evaluator, unsigned count)
{
    if (evaluator->depth < count) {
        fail(evaluator, READ_FAILED);
        return;
    }
    uint64_t *first = &evaluator->stack[evaluator->depth - count];
    const uint64_t top = first[count - 1];
    memmove(first + 1, first, (count - 1) * sizeof *first);
    *first = top;
}

static uint64_t read_register(struct evaluator *evaluator, uint64_t number)
{
    uint64_t value = 0;
    const struct unwind_state *state = evaluator->state;
    const enum read_status status = register_read(&state->registers, &state->dump, number, &value);
    return status == READ_OK ? value : fail(evaluator, status);
}

static uint64_t read_memory(struct evaluator *evaluator, uint64_t address, uint64_t size)
{
    if (size != 1 && size != 2 && size != 4 && size != WORD_SIZE)
        return fail(evaluator, READ_FAILED);
    const struct stack_dump *dump = &evaluator->state->dump;
    const uint8_t *bytes = NULL;
    const enum read_status status = stack_dump_find(dump, address, size, &bytes);
    if (status != READ_OK)
        return fail(evaluator, status);
    if (size <= 2)
        return size == 1 ? *bytes : load_u16(bytes, dump->swap);
    return size == 4 ? load_u32(bytes, dump->swap) : load_u64(bytes, dump->swap);
}

static uint64_t divide(struct evaluator *evaluator, uint64_t left, uint64_t right)
{
    if (right == 0)
        return fail(evaluator, READ_FAILED);
    /* The smallest number over -1 would trap. */
    return right == UINT64_MAX ? -left : (uint64_t)((int64_t)left / (int64_t)right);
}

static uint64_t compare(struct evaluator *evaluator, uint8_t atom, int64_t left, int64_t right)
{
    switch (atom) {
    case DW_OP_eq:
        return left == right;
    case DW_OP_ne:
        return left != right;
    case DW_OP_lt:
        return left < right;
    case DW_OP_le:
        return left <= right;
    case DW_OP_gt:
        return left > right;
    case DW_OP_ge:
        return left >= right;
    default:
        return fail(evaluator, READ_FAILED);
    }
}

static uint64_t combine(struct evaluator *evaluator, uint8_t atom)
{
    const uint64_t right = pop(evaluator);
    const uint64_t left = pop(evaluator);
    switch (atom) {
    case DW_OP_plus:
        return left + right;
    case DW_OP_minus:
        return left - right;
    case DW_OP_mul:
        return left * right;
    case DW_OP_div:
        return divide(evaluator, left, right);
    case DW_OP_mod:
        return right ? left % right : fail(evaluator, READ_FAILED);
    case DW_OP_and:
        return left & right;
    case DW_OP_or:
        return left | right;
    case DW_OP_xor:
        return left ^ right;
    case DW_OP_shl:
        return right < WORD_BITS ? left << right : 0;
    case DW_OP_shr:
        return right < WORD_BITS ? left >> right : 0;
    case DW_OP_shra:
        return (uint64_t)((int64_t)left >> (right < WORD_BITS ? right : WORD_BITS - 1));
    default:
        return compare(evaluator, atom, (int64_t)left, (int64_t)right);
    }
}

static uint64_t absolute(uint64_t value)
{
    return (int64_t)value < 0 ? -value : value;
}

/* The entry that an operation pushes. DW_OP_addr is refused, because the load address is not known here. */
static uint64_t compute(struct evaluator *evaluator, const Dwarf_Op *operation)
{
    switch (operation->atom) {
    case DW_OP_lit0 ... DW_OP_lit31:
        return operation->atom - DW_OP_lit0;
    case DW_OP_const1u ... DW_OP_consts:
        return operation->number;
    case DW_OP_breg0 ... DW_OP_breg31:
        return read_register(evaluator, operation->atom - DW_OP_breg0) + operation->number;
    case DW_OP_bregx:
        return read_register(evaluator, operation->number) + operation->number2;
    case DW_OP_call_frame_cfa:
        return evaluator->cfa ? *evaluator->cfa : fail(evaluator, READ_FAILED);
    case DW_OP_dup:
        return peek(evaluator, 0);
    case DW_OP_over:
        return peek(evaluator, 1);
    case DW_OP_pick:
        return peek(evaluator, operation->number);
    case DW_OP_deref:
        return read_memory(evaluator, pop(evaluator), WORD_SIZE);
    case DW_OP_deref_size:
        return read_memory(evaluator, pop(evaluator), operation->number);
    case DW_OP_plus_uconst:
        return pop(evaluator) + operation->number;
    case DW_OP_neg:
        return -pop(evaluator);
    case DW_OP_not:
        return ~pop(evaluator);
    case DW_OP_abs:
        return absolute(pop(evaluator));
    default:
        return combine(evaluator, operation->atom);
    }
}

static void branch(struct evaluator *evaluator, const Dwarf_Op *operation)
{
    const struct expression *expression = &evaluator->expression;
    const uint64_t destination = operation->offset + BRANCH_SIZE + (uint64_t)(int16_t)operation->number;
    for (evaluator->next = 0; evaluator->next < expression->count; evaluator->next++)
        if (expression->operations[evaluator->next].offset == destination)
            return;
    /* A branch beyond the last operation ends the expression. */
    if (destination <= expression->operations[expression->count - 1].offset)
        fail(evaluator, READ_FAILED);
}

static void execute(struct evaluator *evaluator, const Dwarf_Op *operation)
{
    switch (operation->atom) {
    case DW_OP_nop:
        break;
    case DW_OP_drop:
        pop(evaluator);
        break;
    case DW_OP_swap:
    case DW_OP_rot:
        sink_top(evaluator, operation->atom == DW_OP_swap ? 2 : 3);
        break;
    case DW_OP_skip:
    case DW_OP_bra:
        if (operation->atom == DW_OP_skip || pop(evaluator))
            branch(evaluator, operation);
        break;
    case DW_OP_reg0 ... DW_OP_reg31:
    case DW_OP_regx:
        push(evaluator, read_register(evaluator, operation->atom == DW_OP_regx
                                                     ? operation->number
                                                     : (uint64_t)operation->atom - DW_OP_reg0));
        evaluator->is_value = true;
        break;
    case DW_OP_stack_value:
        evaluator->is_value = true;
        break;
    default:
        push(evaluator, compute(evaluator, operation));
    }
}

enum read_status expression_evaluate(struct expression expression, const struct unwind_state *state,
                                     const uint64_t *cfa, struct expression_result *result)
{
    struct evaluator evaluator = {.expression = expression, .state = state, .cfa = cfa};
    for (unsigned steps = 0; evaluator.next < expression.count && evaluator.status == READ_OK; steps++) {
        if (steps == EXPRESSION_STEP_LIMIT)
            return READ_FAILED;
        execute(&evaluator, &expression.operations[evaluator.next++]);
    }
    *result = (struct expression_result){pop(&evaluator), evaluator.is_value};
    return evaluator.status;
}
