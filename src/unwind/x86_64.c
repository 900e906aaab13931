#include "unwind/target.h"

#include <elf.h>
#include <glib.h>
#include <string.h>

enum { RAX, RDX, RCX, RBX, RSI, RDI, RBP, RSP, R8, R9, R10, R11, R12, R13, R14, R15, RIP };
enum { DIRECT_CALL_SIZE = 5, LONGEST_INDIRECT_CALL = 7, UCONTEXT_REGISTERS_OFFSET = 40 };

/* The flags and six segment registers lie between rip and r8. */
static const uint8_t sampled_registers[] = {
    RAX, RBX,         RCX,         RDX,         RSI,         RDI,         RBP,         RSP,
    RIP, NO_REGISTER, NO_REGISTER, NO_REGISTER, NO_REGISTER, NO_REGISTER, NO_REGISTER, NO_REGISTER,
    R8,  R9,          R10,         R11,         R12,         R13,         R14,         R15,
};

static const uint8_t signal_registers[] = {R8,  R9,  R10, R11, R12, R13, R14, R15, RDI,
                                           RSI, RBP, RBX, RDX, RAX, RCX, RSP, RIP};

/* Whether the code has the bytes of a string literal at `offset`. */
#define CODE_HAS(code, offset, literal) code_has(code, offset, literal, sizeof(literal) - 1)

static bool code_has(struct code_window code, ptrdiff_t offset, const char *bytes, size_t size)
{
    return offset >= -(ptrdiff_t)code.before && offset + (ptrdiff_t)size <= (ptrdiff_t)code.after &&
           memcmp(code.at + offset, bytes, size) == 0;
}

/* Whether `size` bytes are exactly one `call r/m64`, prefixes aside. */
static bool is_indirect_call(const uint8_t *bytes, size_t size)
{
    const unsigned mode = bytes[1] >> 6;
    const bool has_index_byte = mode != 3 && (bytes[1] & 7) == 4;
    if (bytes[0] != 0xff || (bytes[1] >> 3 & 7) != 2 || (has_index_byte && size < 3))
        return false;
    const unsigned base = bytes[has_index_byte ? 2 : 1] & 7;
    const size_t displacement = mode == 1 ? 1 : mode == 2 || (mode == 0 && base == 5) ? 4 : 0;
    return size == 2 + has_index_byte + displacement;
}

static bool follows_call(struct code_window code)
{
    for (size_t size = 2; size <= MIN(code.before, LONGEST_INDIRECT_CALL); size++)
        if (is_indirect_call(code.at - size, size))
            return true;
    return CODE_HAS(code, -DIRECT_CALL_SIZE, "\xe8");
}

/* `mov $15, %rax` or `%eax`, then `syscall`. */
static bool starts_signal_return(struct code_window code)
{
    return CODE_HAS(code, 0, "\x48\xc7\xc0\x0f\0\0\0\x0f\x05") || CODE_HAS(code, 0, "\xb8\x0f\0\0\0\x0f\x05");
}

/* How many words lazy binding has pushed, or -1 outside a PLT. An entry is `jmp *slot; push $index; jmp
 * first`, and the first is `push module; jmp *resolver`. */
static int count_plt_words(struct code_window code)
{
    if (CODE_HAS(code, 0, "\xff\x25") || CODE_HAS(code, 0, "\xf2\xff\x25"))
        return CODE_HAS(code, -6, "\xff\x35") ? 2 : 0;
    if (CODE_HAS(code, 0, "\x68") && CODE_HAS(code, -6, "\xff\x25") && CODE_HAS(code, 5, "\xe9"))
        return 0;
    if (CODE_HAS(code, 0, "\xe9") && CODE_HAS(code, -5, "\x68") && CODE_HAS(code, -11, "\xff\x25"))
        return 1;
    return CODE_HAS(code, 0, "\xff\x35") && CODE_HAS(code, 6, "\xff\x25") ? 1 : -1;
}

static int count_pushed_words(struct code_window code)
{
    const bool returns = CODE_HAS(code, 0, "\xc3");
    const bool enters = CODE_HAS(code, 0, "\xf3\x0f\x1e\xfa") || CODE_HAS(code, 0, "\x55\x48\x89\xe5");
    if (returns || enters)
        return 0;
    /* Between `push %rbp` and `mov %rsp, %rbp`. */
    return CODE_HAS(code, -1, "\x55\x48\x89\xe5") ? 1 : count_plt_words(code);
}

static bool measure_bare_frame(struct code_window code, uint8_t *size)
{
    const int words = count_pushed_words(code);
    *size = (uint8_t)((words + 1) * sizeof(uint64_t));
    return words >= 0;
}

/* `push %rbp; mov %rsp, %rbp`, perhaps after `endbr64`. */
static bool starts_with_frame_pointer(struct code_window code)
{
    return CODE_HAS(code, CODE_HAS(code, 0, "\xf3\x0f\x1e\xfa") ? 4 : 0, "\x55\x48\x89\xe5");
}

/* GCC keeps the old stack pointer with `lea 8(%rsp), %r10`, or with `push %r13; lea 16(%rsp), %r13`. */
static bool starts_by_realigning(struct code_window code)
{
    return CODE_HAS(code, 0, "\x4c\x8d\x54\x24\x08\x48\x83\xe4") ||
           CODE_HAS(code, 0, "\x41\x55\x4c\x8d\x6c\x24\x10\x48\x83\xe4");
}

const struct target target_x86_64 = {
    .elf_machine = EM_X86_64,
    .sp_register = RSP,
    .fp_register = RBP,
    .pc_register = RIP,
    .return_register = RIP,
    .record_ends_frame = true,
    .address_mask = UINT64_MAX,
    .narrow_address_mask = UINT64_MAX,
    .sampled_registers = sampled_registers,
    .sampled_register_count = G_N_ELEMENTS(sampled_registers),
    .signal_registers = signal_registers,
    .signal_register_count = G_N_ELEMENTS(signal_registers),
    .signal_registers_offset = UCONTEXT_REGISTERS_OFFSET,
    .follows_call = follows_call,
    .starts_signal_return = starts_signal_return,
    .measure_bare_frame = measure_bare_frame,
    .starts_with_frame_pointer = starts_with_frame_pointer,
    .starts_by_realigning = starts_by_realigning,
    .read_effect = stack_effect_x86_64,
};
