#include "tests/support/built_stack.h"

#include "tests/support/unit.h"

#include <string.h>

enum { CAPACITY = 64 };

struct built_stack *built_stack_new(const char *compiler, const char *source, enum architecture architecture)
{
    struct built_stack *stack = g_new0(struct built_stack, 1);
    g_autofree char *command =
        g_strdup_printf("%s -nostdlib -static -Wl,-Ttext-segment=%#x $PROGRAMS/%s -o program", compiler,
                        BUILT_PROGRAM_START, source);
    stack->specimen = specimen_new(command);
    stack->process = mock_process_new();
    stack->sample.architecture = architecture;
    mock_process_map(stack->process,
                     (struct address_range){BUILT_PROGRAM_START, BUILT_PROGRAM_START + BUILT_MAPPING_SIZE}, 0,
                     stack->specimen->binary);
    mock_process_map(stack->process,
                     (struct address_range){BUILT_JIT_START, BUILT_JIT_START + BUILT_MAPPING_SIZE}, 0, NULL);
    return stack;
}

void built_stack_free(struct built_stack *stack)
{
    mock_process_free(stack->process);
    specimen_free(stack->specimen);
    g_free(stack);
}

void built_stack_clear(struct built_stack *stack)
{
    memset(stack->registers, 0, sizeof stack->registers);
    memset(stack->words, 0, sizeof stack->words);
    stack->sample = (struct unwind_sample){
        .architecture = stack->sample.architecture,
        .register_mask = (1ULL << BUILT_REGISTER_COUNT) - 1,
        .registers = (const uint8_t *)stack->registers,
        .stack = (const uint8_t *)stack->words,
        .stack_size = sizeof stack->words,
        .stack_is_full = true,
    };
}

uint64_t built_stack_label(const struct built_stack *stack, const char *label)
{
    return specimen_find(stack->specimen, label).start;
}

static void swap_byte_order(struct built_stack *stack)
{
    for (size_t index = 0; index < BUILT_REGISTER_COUNT; index++)
        stack->registers[index] = __builtin_bswap64(stack->registers[index]);
    for (size_t index = 0; index < BUILT_STACK_WORDS; index++)
        stack->words[index] = __builtin_bswap64(stack->words[index]);
    stack->sample.swap = !stack->sample.swap;
}

const char *built_stack_unwind(struct built_stack *stack)
{
    swap_byte_order(stack);
    g_autofree char *swapped = g_strdup(mock_process_unwind(stack->process, &stack->sample, CAPACITY));
    swap_byte_order(stack);
    const char *names = mock_process_unwind(stack->process, &stack->sample, CAPACITY);
    assert_string_equal(names, swapped);
    return names;
}
