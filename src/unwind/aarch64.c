#include "unwind/target.h"

#include <elf.h>
#include <glib.h>

enum { FP = 29, LR, SP, PC };
enum { INSTRUCTION_SIZE = 4, PLT_STUB_LENGTH = 4 };

/* A siginfo, the ucontext up to its mcontext, and the fault address. */
enum { SIGNAL_REGISTERS_OFFSET = 128 + 176 + 8 };

/* perf, the signal frame and DWARF agree on the order. */
static const uint8_t all_registers[] = {0,  1,  2,  3,  4,  5,  6,  7,  8,  9,  10, 11, 12, 13, 14, 15, 16,
                                        17, 18, 19, 20, 21, 22, 23, 24, 25, 26, 27, 28, FP, LR, SP, PC};

/* Counted in instructions, which are always little-endian. Outside the window it is 0, which is none. */
static uint32_t instruction_at(struct code_window code, ptrdiff_t index)
{
    const ptrdiff_t offset = index * INSTRUCTION_SIZE;
    if (offset < -(ptrdiff_t)code.before || offset + INSTRUCTION_SIZE > (ptrdiff_t)code.after)
        return 0;
    const uint8_t *bytes = code.at + offset;
    return bytes[0] | bytes[1] << 8 | bytes[2] << 16 | (uint32_t)bytes[3] << 24;
}

static bool follows_call(struct code_window code)
{
    const uint32_t instruction = instruction_at(code, -1);
    return (instruction & 0xfc000000) == 0x94000000 || /* bl */
           (instruction & 0xfeff0000) == 0xd63f0000;   /* blr, with or without authentication */
}

/* `mov x8, #139; svc #0` */
static bool starts_signal_return(struct code_window code)
{
    return instruction_at(code, 0) == 0xd2801168 && instruction_at(code, 1) == 0xd4000001;
}

/* A stub runs from `adrp x16` to `br x17`. */
static bool is_in_plt_stub(struct code_window code)
{
    for (ptrdiff_t first = 0; first > -PLT_STUB_LENGTH; first--)
        if ((instruction_at(code, first) & 0x9f00001f) == 0x90000010 &&
            instruction_at(code, first + PLT_STUB_LENGTH - 1) == 0xd61f0220)
            return instruction_at(code, first - 1) !=
                   0xa9bf7bf0; /* the resolver's stub has pushed x16, x30 */
    return false;
}

static bool measure_bare_frame(struct code_window code, uint8_t *size)
{
    const uint32_t instruction = instruction_at(code, 0);
    *size = 0;
    return instruction == 0xd65f03c0 ||                /* ret */
           instruction == 0xd503233f ||                /* paciasp */
           instruction == 0xd503245f ||                /* bti c */
           (instruction & 0xffc07fff) == 0xa9807bfd || /* stp x29, x30, [sp, #-N]! */
           is_in_plt_stub(code);
}

/* `stp x29, x30, [sp, #-N]!; mov x29, sp` */
static bool starts_with_frame_pointer(struct code_window code)
{
    return (instruction_at(code, 0) & 0xffc07fff) == 0xa9807bfd && instruction_at(code, 1) == 0x910003fd;
}

const struct target target_aarch64 = {
    .elf_machine = EM_AARCH64,
    .sp_register = SP,
    .fp_register = FP,
    .pc_register = PC,
    .return_register = LR,
    .record_ends_frame = false,
    .address_mask = (1ULL << 48) - 1,
    .narrow_address_mask = (1ULL << 39) - 1,
    .sampled_registers = all_registers,
    .sampled_register_count = G_N_ELEMENTS(all_registers),
    .signal_registers = all_registers,
    .signal_register_count = G_N_ELEMENTS(all_registers),
    .signal_registers_offset = SIGNAL_REGISTERS_OFFSET,
    .follows_call = follows_call,
    .starts_signal_return = starts_signal_return,
    .measure_bare_frame = measure_bare_frame,
    .starts_with_frame_pointer = starts_with_frame_pointer,
    .read_effect = stack_effect_aarch64,
};
