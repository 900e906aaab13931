/* The symbol tables of one binary. binary_load_symbols fills them once; after that any thread may read. */
#pragma once

#include "binary/elf/elf_file.h"
#include "binary/symbols/symbol_table.h"

#include <stdatomic.h>

struct binary_symbols {
    struct symbol_table functions;
    struct symbol_table stubs;
    struct ambiguous_symbols *ambiguous; /* NULL without an ELF file */
    struct elf_file *mini_debug_info;
    struct go_program *go_program; /* NULL unless it is one */
    const char *origin;
    _Atomic(struct linkage *) linkage; /* NULL until calls/linkage.c first needs it */
};

/* NULL unless it is a Go program with a table of its functions. */
const struct go_program *binary_go_program(struct binary *binary);

void binary_symbols_deinit(struct binary_symbols *symbols);
