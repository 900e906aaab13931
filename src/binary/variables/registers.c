#include "binary/variables/registers.h"

#include <elf.h>
#include <inttypes.h>
#include <string.h>

/* clang-format off */
static const char *const x86_64_names[] = {
    "rax", "rdx", "rcx", "rbx", "rsi", "rdi", "rbp", "rsp", "r8", "r9", "r10", "r11", "r12", "r13", "r14", "r15",
};
static const char *const i386_names[] = {"eax", "ecx", "edx", "ebx", "esp", "ebp", "esi", "edi"};
static const char *const aarch64_names[] = {
    "x0", "x1", "x2", "x3", "x4", "x5", "x6", "x7", "x8", "x9", "x10", "x11", "x12", "x13", "x14", "x15",
    "x16", "x17", "x18", "x19", "x20", "x21", "x22", "x23", "x24", "x25", "x26", "x27", "x28", "x29", "x30", "sp",
};
/* clang-format on */

/* Registers that are numbered in a row: `first` is called prefix + `first_suffix`. */
static const struct register_bank {
    uint16_t elf_machine;
    uint8_t first;
    uint8_t count;
    uint8_t first_suffix;
    const char *prefix;
} banks[] = {
    {EM_X86_64, 17, 16, 0, "xmm"}, {EM_X86_64, 33, 8, 0, "st"}, {EM_X86_64, 67, 16, 16, "xmm"},
    {EM_X86_64, 118, 8, 0, "k"},   {EM_386, 11, 8, 0, "st"},    {EM_386, 21, 8, 0, "xmm"},
    {EM_AARCH64, 64, 32, 0, "v"},  {EM_PPC64, 0, 32, 0, "r"},   {EM_PPC64, 32, 32, 0, "f"},
    {EM_RISCV, 0, 32, 0, "x"},     {EM_RISCV, 32, 32, 0, "f"},  {EM_S390, 0, 16, 0, "r"},
};

static const char *find_general_name(uint16_t elf_machine, uint64_t number)
{
    if (elf_machine == EM_X86_64 && number < G_N_ELEMENTS(x86_64_names))
        return x86_64_names[number];
    if (elf_machine == EM_386 && number < G_N_ELEMENTS(i386_names))
        return i386_names[number];
    return elf_machine == EM_AARCH64 && number < G_N_ELEMENTS(aarch64_names) ? aarch64_names[number] : NULL;
}

void register_append_name(GString *text, uint16_t elf_machine, uint64_t number)
{
    const char *name = find_general_name(elf_machine, number);
    if (name) {
        g_string_append(text, name);
        return;
    }
    for (const struct register_bank *bank = banks; bank < banks + G_N_ELEMENTS(banks); bank++) {
        if (bank->elf_machine == elf_machine && number - bank->first < bank->count) {
            g_string_append_printf(text, "%s%" PRIu64, bank->prefix,
                                   number - bank->first + bank->first_suffix);
            return;
        }
    }
    g_string_append_printf(text, "#%" PRIu64, number);
}

bool register_find_general(uint16_t elf_machine, const char *name, size_t length, unsigned *number)
{
    const char *known = NULL;
    for (*number = 0; (known = find_general_name(elf_machine, *number)); ++*number)
        if (strlen(known) == length && memcmp(known, name, length) == 0)
            return true;
    return false;
}
