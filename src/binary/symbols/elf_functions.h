/* The function symbols of an ELF file. Any thread. */
#pragma once

#include "binary/elf/elf_file.h"
#include "binary/symbols/symbol_table.h"

/* Adds those of SHT_SYMTAB or SHT_DYNSYM, and says whether there were any. `file` may be NULL. Of a
 * relocatable file, whose sections all start at 0, only .text is read. */
bool elf_functions_read(const struct elf_file *file, uint32_t table_type, struct symbol_table *table);

/* Adds "name@plt" for each linker stub. `functions` is finished, and names what IRELATIVE slots resolve. */
void elf_stubs_read(const struct elf_file *file, const struct symbol_table *functions,
                    struct symbol_table *stubs);

bool elf_section_holds_stubs(const struct elf_section *section);
