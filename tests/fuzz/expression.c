/* An input is a byte of flags, the registers' two masks and their entries, the dump's address, a byte for its
 * size and the dump; then operations, each as its code, its size and two signed LEB128 operands. */
#include "unwind/expression.h"
#include "tests/fuzz/fuzz.h"

enum { FLAG_SWAP = 1, FLAG_HAS_CFA = 2 };

static struct register_set read_registers(struct cursor *input)
{
    struct register_set registers = {.known = cursor_uleb(input)};
    registers.saved = cursor_uleb(input);
    for (unsigned i = 0; i < REGISTER_COUNT; i++)
        registers.entries[i] = (uint64_t)cursor_sleb(input);
    return registers;
}

static GArray *read_operations(struct cursor *input)
{
    GArray *operations = g_array_new(FALSE, FALSE, sizeof(Dwarf_Op));
    for (uint64_t offset = 0; cursor_left(input);) {
        Dwarf_Op operation = {.atom = cursor_u8(input), .offset = offset};
        offset += cursor_u8(input);
        operation.number = (uint64_t)cursor_sleb(input);
        operation.number2 = (uint64_t)cursor_sleb(input);
        g_array_append_val(operations, operation);
    }
    return operations;
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size)
{
    struct cursor input = cursor_over(bytes, size, false);
    const uint8_t flags = cursor_u8(&input);
    struct unwind_state state = {.registers = read_registers(&input)};
    const uint64_t start = (uint64_t)cursor_sleb(&input);
    const struct cursor stack = cursor_slice(&input, cursor_u8(&input));
    g_autoptr(GArray) parsed = read_operations(&input);

    /* Copies of the exact size, so that ASan sees a read one byte too far. */
    g_autofree uint8_t *dump = g_memdup2(stack.at, cursor_left(&stack));
    g_autofree Dwarf_Op *operations = g_memdup2(parsed->data, parsed->len * sizeof *operations);
    state.dump = (struct stack_dump){dump, cursor_left(&stack), start, .swap = flags & FLAG_SWAP};
    struct expression_result result;
    expression_evaluate((struct expression){operations, parsed->len}, &state,
                        flags & FLAG_HAS_CFA ? &start : NULL, &result);
    return 0;
}
