/* One module's files on this machine, and what they say about its addresses. Everything is read on first
 * need and kept, failures too. Every function may be called from any thread, and may block on the disk or
 * on debuginfod unless it says otherwise. What it returns lives as long as the binary.
 *
 * An "address" is the one that the file's own tables use: an ELF address or, without an ELF file, the place.
 */
#pragma once

#include "base/code_source.h"
#include "base/error.h"
#include "binary/settings.h"

struct binary;

struct address_range {
    uint64_t start;
    uint64_t end;
};

/* What the binaries of one run share, such as the kernel's symbols. It outlives them. */
struct binary_library;

struct binary_library *binary_library_new(const struct binary_settings *settings);
void binary_library_free(struct binary_library *library);

/* Reads nothing, and copies what it needs of `source`. */
struct binary *binary_new(struct binary_library *library, const struct code_source *source);
/* For a file that the user names: ELF or anything that libbfd reads. Fails if it is neither. */
struct binary *binary_open(struct binary_library *library, const char *path, GError **error);
void binary_free(struct binary *binary);

/* Whether it answers from a saved profile, which has no variables and only the code that was sampled. */
bool binary_is_saved(const struct binary *binary);

/* Finds the file and reads its symbols. After it, the next two never block. */
void binary_load_symbols(struct binary *binary);

/* A place (see enum code_kind) as an address. One that no segment covers is returned as it is. */
uint64_t binary_address_of_place(struct binary *binary, uint64_t place);

struct symbol {
    /* As in the table, or "name@plt". NULL for code that only has an unwind entry. Pass it to
     * function_name_parse. Equal pointers mean equal names. */
    const char *linkage_name;
    /* Tells apart unrelated local functions of one name: their source file's base name, as "util.c" and then
     * "util.c#2". Else NULL. */
    const char *discriminator;
    struct address_range range;
    bool literal_name; /* Go and JIT names, in which nothing is mangling or a clone suffix */
};

bool binary_find_symbol(struct binary *binary, uint64_t address, struct symbol *symbol);

enum binary_state {
    BINARY_USABLE,
    BINARY_MISSING,    /* for the kernel: no symbols that fit the recording */
    BINARY_UNVERIFIED, /* there is no build id, and the file at the path is not the one that ran */
    BINARY_MISMATCHED, /* only a file with another build id was found */
    BINARY_DAMAGED,    /* the file or its debug file cannot be read, or changed while it was read */
};

struct binary_status {
    enum binary_state state;
    const char *problem;      /* the cause, as a phrase that names the file; NULL when usable */
    const char *symbols_from; /* a path and the table, such as "/bin/ls (.dynsym)"; or NULL */
    const char *dwarf_from;   /* a path, or NULL */
    const char *doubt;        /* why the file in use may be another build than ran, as a phrase; or NULL */
};

/* What is known so far. Loads the symbols and looks for the debug file, but reads no DWARF. */
struct binary_status binary_get_status(struct binary *binary);
/* The same with only the state, the problem and the doubt, for which no debug file is sought. */
struct binary_status binary_get_code_status(struct binary *binary);
