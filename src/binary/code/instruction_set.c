#include "binary/code/instruction_set.h"

#include <elf.h>
#include <string.h>

/* Older C libraries do not define EM_LOONGARCH. */
enum { MACHINE_LOONGARCH = 258 };

static const char x86_jumps[] = "j* loop* xbegin ";
static const char x86_prefixes[] =
    "addr32 bnd cs data16 ds es fs gs lock notrack rep* rex* ss xacquire xrelease {* ";
static const char power_calls[] = "bl bla bctrl blrl ";
static const char power_other[] = "blr bcd* bperm* br* ";
static const char riscv_jumps[] = "j jr beq* bne* blt* bge* bgt* ble* ";

/* 32-bit Arm is left out, because nothing here tells its two encodings apart. */
static const struct instruction_set instruction_sets[] = {
    {EM_X86_64, true, "i386:x86-64", "call* ", x86_jumps, ""},
    {EM_X86_64, false, "i386:x64-32", "call* ", x86_jumps, ""},
    {EM_386, false, "i386", "call* ", x86_jumps, ""},
    {EM_AARCH64, true, "aarch64", "bl blr* ", "b b.* bc.* br bra* cbz cbnz tbz tbnz ", ""},
    {EM_PPC64, true, "powerpc:common64", power_calls, "b* ", power_other},
    {EM_PPC, false, "powerpc:common", power_calls, "b* ", power_other},
    {EM_RISCV, true, "riscv:rv64", "jal jalr ", riscv_jumps, ""},
    {EM_RISCV, false, "riscv:rv32", "jal jalr ", riscv_jumps, ""},
    {EM_S390, true, "s390:64-bit", "bras* basr ", "j* br* cij* cgij* clij* clgij* crj* cgrj* clrj* clgrj* ",
     ""},
    {EM_MIPS, true, "mips:isa64r2", "jal* bal ", "j jr b beq* bne* bge* bgt* ble* blt* bc1* ", ""},
    {MACHINE_LOONGARCH, true, "Loongarch64", "bl ", "b jr beq* bne* blt* bge* bgt* ble* bceqz bcnez ", ""},
};

const struct instruction_set *instruction_set_find(struct machine machine)
{
    for (size_t index = 0; index < G_N_ELEMENTS(instruction_sets); index++) {
        const struct instruction_set *set = &instruction_sets[index];
        if (set->elf_machine == machine.elf_machine && set->is_64_bit == machine.is_64_bit)
            return set;
    }
    return NULL;
}

bool instruction_set_is_x86(const struct instruction_set *set)
{
    return set->elf_machine == EM_X86_64 || set->elf_machine == EM_386;
}

bool mnemonic_is_among(const char *text, const char *list)
{
    const size_t length = strcspn(text, " ");
    for (const char *end; (end = strchr(list, ' ')); list = end + 1) {
        const bool is_stem = end[-1] == '*';
        const size_t listed = (size_t)(end - list) - is_stem;
        if ((is_stem ? length >= listed : length == listed) && memcmp(text, list, listed) == 0)
            return true;
    }
    return false;
}

const char *instruction_set_find_mnemonic(const struct instruction_set *set, const char *text)
{
    while (instruction_set_is_x86(set) && strchr(text, ' ') && mnemonic_is_among(text, x86_prefixes))
        text = strchr(text, ' ') + 1;
    return text;
}

enum instruction_flow instruction_set_classify(const struct instruction_set *set, const char *mnemonic)
{
    if (mnemonic_is_among(mnemonic, set->calls))
        return FLOW_CALL;
    const bool jumps = mnemonic_is_among(mnemonic, set->jumps) && !mnemonic_is_among(mnemonic, set->other);
    return jumps ? FLOW_JUMP : FLOW_ONWARD;
}
