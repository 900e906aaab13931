/* What the unwinder needs to know about an instruction set. Constant, so any thread. */
#pragma once

#include "unwind/stack_effect.h"

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum { NO_REGISTER = 0xff, CODE_WINDOW_REACH = 16 };

/* The code around an address: `at[-before]` to `at[after - 1]` can be read. */
struct code_window {
    const uint8_t *at;
    size_t before;
    size_t after;
};

struct target {
    uint16_t elf_machine;
    uint8_t sp_register;
    uint8_t fp_register;
    uint8_t pc_register;
    uint8_t return_register; /* the link register, or else the same as `pc_register` */
    bool record_ends_frame;  /* the caller's stack pointer is just above the frame record */

    /* The bits of a return address that are no signature, and the same under a kernel with less address
     * space. */
    uint64_t address_mask;
    uint64_t narrow_address_mask;

    /* The DWARF number for each bit of perf's register mask, or NO_REGISTER. */
    const uint8_t *sampled_registers;
    unsigned sampled_register_count;

    /* The registers that the kernel stores for a signal handler, and how far above the trampoline's stack
     * pointer they start. */
    const uint8_t *signal_registers;
    unsigned signal_register_count;
    unsigned signal_registers_offset;

    bool (*follows_call)(struct code_window code);
    bool (*starts_signal_return)(struct code_window code);
    /* For an instruction at which the frame pointer is evidently still the caller's, as in a PLT stub or a
     * prologue: the distance from the stack pointer to the caller's. */
    bool (*measure_bare_frame)(struct code_window code, uint8_t *size);
    /* Whether a function that starts with this code keeps a frame pointer. */
    bool (*starts_with_frame_pointer)(struct code_window code);
    /* Whether it aligns the stack before it makes its frame record, which then says nothing of the caller's
     * stack pointer. NULL where no compiler does that. */
    bool (*starts_by_realigning)(struct code_window code);
    struct stack_effect (*read_effect)(struct scanned_code *code, uint64_t address);
};

extern const struct target target_x86_64;
extern const struct target target_aarch64;
