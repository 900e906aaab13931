/* A sample that a test puts together word by word, for a program in assembler. Failures fail the test. */
#pragma once

#include "tests/support/mock_process.h"
#include "tests/support/specimen.h"

enum { BUILT_STACK_WORDS = 128, BUILT_REGISTER_COUNT = 33 };

/* Where the program's first byte is linked, and where code without a file is mapped. */
enum { BUILT_PROGRAM_START = 0x400000, BUILT_JIT_START = 0x900000, BUILT_MAPPING_SIZE = 0x10000 };

struct built_stack {
    struct specimen *specimen;
    struct mock_process *process;
    uint64_t registers[BUILT_REGISTER_COUNT]; /* in perf's order */
    uint64_t words[BUILT_STACK_WORDS];
    struct unwind_sample sample; /* it refers to the two arrays */
};

struct built_stack *built_stack_new(const char *compiler, const char *source, enum architecture architecture);
void built_stack_free(struct built_stack *stack);

/* Zeroes the registers and words, and makes the sample a full dump of all of them. */
void built_stack_clear(struct built_stack *stack);

uint64_t built_stack_label(const struct built_stack *stack, const char *label);

/* As mock_process_unwind, after checking that the other byte order gives the same. */
const char *built_stack_unwind(struct built_stack *stack);
