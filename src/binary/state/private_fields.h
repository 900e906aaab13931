/* The inside of struct binary, for the files that implement it. Each part is filled once, by the accessor
 * that returns it, and then does not change; so any thread may call these. */
#pragma once

#include "base/threads/once.h"
#include "binary/elf/elf_file.h"
#include "binary/files/search.h"
#include "binary/jit/jit_file.h"
#include "binary/jit/jit_regions.h"
#include "binary/kernel/kernel_symbols.h"
#include "binary/saved/saved_module.h"
#include "binary/state/binary_symbols.h"
#include "binary/state/name_pool.h"
#include "binary/symbols/foreign_file.h"

/* Where the code is described. At most one of the first four is there, and none for a saved module. */
struct binary_files {
    struct elf_file *elf;
    struct foreign_file *foreign;
    struct jit_file *jit;
    struct kernel_symbols kernel;
    uint64_t kernel_shift; /* from run-time addresses to those of `elf` */
    bool is_go;
    struct search_miss miss;
    char *doubt; /* see struct binary_status */
};

struct binary {
    struct binary_library *library;
    struct binary_settings settings;
    struct code_source source;
    struct name_pool names;
    _Atomic(const char *) damage;
    const char *overwritten_path; /* of the file that the module's previous binary had open, or NULL */
    struct jit_regions *jit_regions;

    struct once files_once;
    struct binary_files files;
    struct once debug_file_once;
    struct elf_file *debug_file;
    struct once symbols_once;
    struct binary_symbols symbols;
    struct once frame_index_once;
    struct range_map frame_index;
    struct once dwarf_once;
    struct dwarf_store *dwarf;
    struct once data_names_once;
    GArray *data_names; /* struct data_name, sorted */

    struct frame_tables *frame_tables;
    struct locator *locator;
};

const struct binary_files *binary_files(struct binary *binary);

/* The file that has the DWARF, or the fullest symbol table: a separate one, the binary itself, or NULL. */
const struct elf_file *binary_debug_file(struct binary *binary);

/* The file in use, or its debug file, if that has been written to since it was opened. Never blocks. */
const struct elf_file *binary_overwritten_file(struct binary *binary);

/* As binary_find_symbol, where `files.jit` is set. */
bool binary_find_jit_symbol(struct binary *binary, uint64_t address, struct symbol *symbol);

/* The ranges of the entries in .eh_frame. */
const struct range_map *binary_frame_index(struct binary *binary);

/* Whether the address is among the linker's stubs, named or not. */
bool binary_is_stub(struct binary *binary, uint64_t address);

/* Whether it is one of the files that `perf inject --jit` writes, one for each compiled function. */
static inline bool binary_is_jitted(const struct binary *binary)
{
    return strncmp(binary->source.name, "jitted-", strlen("jitted-")) == 0;
}

/* Whether nothing in `name` is mangling or a clone suffix. */
bool binary_name_is_literal(struct binary *binary, const char *name);

/* The first report becomes the binary's problem. */
void binary_report_damage(struct binary *binary, const char *format, ...) G_GNUC_PRINTF(2, 3);

void binary_files_deinit(struct binary_files *files);

struct frame_tables *frame_tables_new(void);
void frame_tables_free(struct frame_tables *tables);
