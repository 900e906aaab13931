/* Finds Go's table of functions in an ELF file, and the two addresses outside it that it counts from. Once
 * made it does not change, so any thread may read it. It points into the file. */
#pragma once

#include "binary/elf/elf_file.h"
#include "binary/go/pclntab.h"
#include "binary/symbols/symbol_table.h"

struct go_program {
    const struct elf_file *file;
    struct pclntab table;
    uint64_t inline_trees; /* what a function's `inline_tree` counts from */
    bool is_known_optimized;
};

/* NULL if the file has no table that can be used. Free it with g_free. */
struct go_program *go_program_new(const struct elf_file *file);

/* Returns whether there were any. */
bool go_program_add_functions(const struct go_program *program, struct symbol_table *functions);

/* As pclntab_locate. */
uint32_t go_program_locate(const struct go_program *program, uint64_t address,
                           struct source_level levels[MAX_INLINE_LEVELS]);
