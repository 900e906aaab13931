/* The entries of .symtab and .dynsym. Any thread. */
#pragma once

#include "binary/elf/elf_file.h"

struct elf_symbols {
    const struct elf_file *file;
    const struct elf_section *table;
    const struct elf_section *names;
    size_t count;                       /* 0 when there is no such table */
    const struct elf_section *versions; /* of dynamic symbols, or NULL */
};

struct elf_symbols elf_symbols_in(const struct elf_file *file, const struct elf_section *table);

/* All zero beyond the table's end. */
GElf_Sym elf_symbols_at(const struct elf_symbols *symbols, size_t index);
/* NULL when it has none. */
const char *elf_symbols_name(const struct elf_symbols *symbols, const GElf_Sym *symbol);
/* Whether it is a version of a dynamic symbol that new programs do not link to. */
bool elf_symbols_is_old_version(const struct elf_symbols *symbols, size_t index);

bool elf_file_symbol_value(const struct elf_file *file, const char *name, uint64_t *value);
