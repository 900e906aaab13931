#include "binary/symbols/elf_functions.h"

#include "base/text.h"
#include "binary/elf/elf_symbol.h"

struct function_scan {
    struct elf_symbols symbols;
    const char *source_file; /* that the local symbols being read came from */
};

static const struct elf_section *code_section(const struct elf_file *file, const GElf_Sym *symbol)
{
    if (symbol->st_shndx >= MIN(file->section_count, SHN_LORESERVE))
        return NULL;
    const struct elf_section *section = &file->sections[symbol->st_shndx];
    if (file->header.e_type == ET_REL && strcmp(section->name, ".text") != 0)
        return NULL;
    return section->flags & SHF_EXECINSTR ? section : NULL;
}

/* "$x" and "$d" mark code and data on Arm and RISC-V. Go's two mark the ends of its code. */
static bool is_marker(const char *name, const GElf_Sym *symbol)
{
    return !symbol->st_size &&
           (name[0] == '$' || g_str_has_prefix(name, ".L") || g_str_has_prefix(name, ".annobin") ||
            strcmp(name, "runtime.text") == 0 || strcmp(name, "runtime.etext") == 0);
}

static bool is_old_version(const struct function_scan *scan, size_t index, const char *name)
{
    const char *version = strchr(name, '@');
    return version ? version[1] != '@' : elf_symbols_is_old_version(&scan->symbols, index);
}

static enum symbol_binding binding_of(const GElf_Sym *symbol)
{
    const int binding = GELF_ST_BIND(symbol->st_info);
    return binding == STB_LOCAL ? BINDING_LOCAL : binding == STB_WEAK ? BINDING_WEAK : BINDING_GLOBAL;
}

static void add_function(const struct function_scan *scan, size_t index, const GElf_Sym *symbol,
                         struct symbol_table *table)
{
    const struct elf_file *file = scan->symbols.file;
    const struct elf_section *section = code_section(file, symbol);
    const char *name = section ? elf_symbols_name(&scan->symbols, symbol) : NULL;
    if (!name || is_marker(name, symbol))
        return;
    /* The low bit of an Arm function's address selects the Thumb instruction set. */
    const uint64_t start = file->header.e_machine == EM_ARM ? symbol->st_value & ~1ULL : symbol->st_value;
    if (start - section->address >= section->size)
        return;
    const uint64_t room = section->size - (start - section->address);
    /* Linkers make hidden functions local, but the whole module shares them. */
    const bool is_static =
        binding_of(symbol) == BINDING_LOCAL && GELF_ST_VISIBILITY(symbol->st_other) == STV_DEFAULT;
    const struct symbol_candidate candidate = {
        .name = name,
        .file = is_static ? scan->source_file : NULL,
        .start = start,
        .end = start + (symbol->st_size ? MIN(symbol->st_size, room) : room),
        .binding = binding_of(symbol),
        .has_size = symbol->st_size > 0,
        .old_version = is_old_version(scan, index, name),
    };
    symbol_table_add(table, &candidate);
}

/* The name is copied, so that two files of one name have different addresses. The files that a link-time
 * optimizer writes say nothing about where a function came from. */
static const char *new_source_file(const char *path, struct symbol_table *table)
{
    if (!path || g_str_equal(path, "<artificial>") || g_str_equal(path, "ld-temp.o"))
        return NULL;
    return arena_string(&table->names, text_base_name(path));
}

bool elf_functions_read(const struct elf_file *file, uint32_t table_type, struct symbol_table *table)
{
    struct function_scan scan = {
        .symbols = elf_symbols_in(file, elf_file_section_of_type(file, table_type)),
    };
    const size_t count_before = table->candidates->len;
    for (size_t i = 1; i < scan.symbols.count; i++) {
        const GElf_Sym symbol = elf_symbols_at(&scan.symbols, i);
        const int type = GELF_ST_TYPE(symbol.st_info);
        if (type == STT_FILE)
            scan.source_file = new_source_file(elf_symbols_name(&scan.symbols, &symbol), table);
        else if (type == STT_FUNC || type == STT_GNU_IFUNC || type == STT_NOTYPE)
            add_function(&scan, i, &symbol, table);
    }
    if (scan.symbols.count)
        mapped_file_release(&file->mapping, (size_t)(scan.symbols.table->bytes - file->bytes),
                            scan.symbols.table->size);
    return table->candidates->len > count_before;
}
