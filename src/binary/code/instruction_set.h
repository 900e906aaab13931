/* The instruction sets that can be disassembled, and how their branches are spelt. Constant, so any thread.
 */
#pragma once

#include "binary/disassembly.h"
#include "binary/machine_code.h"

struct instruction_set {
    uint16_t elf_machine;
    bool is_64_bit;
    const char *bfd_name;
    /* Mnemonics, each followed by a space. A `*` at the end of one stands for any ending. */
    const char *calls;
    const char *jumps;
    const char *other; /* what `jumps` would take by mistake */
};

/* NULL for one that is not known. */
const struct instruction_set *instruction_set_find(struct machine machine);
bool instruction_set_is_x86(const struct instruction_set *set);

/* The mnemonic in a decoder's text, after any prefixes. */
const char *instruction_set_find_mnemonic(const struct instruction_set *set, const char *text);
enum instruction_flow instruction_set_classify(const struct instruction_set *set, const char *mnemonic);

/* Whether the word at `text` is in a list of the above form. */
bool mnemonic_is_among(const char *text, const char *list);
