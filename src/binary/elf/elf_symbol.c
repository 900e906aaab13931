#include "binary/elf/elf_symbol.h"

enum { VERSION_HIDDEN = 0x8000 };

static size_t entry_size(const struct elf_file *file)
{
    return file->is_64_bit ? sizeof(Elf64_Sym) : sizeof(Elf32_Sym);
}

struct elf_symbols elf_symbols_in(const struct elf_file *file, const struct elf_section *table)
{
    if (!table || !table->bytes || table->link >= file->section_count)
        return (struct elf_symbols){0};
    return (struct elf_symbols){file, table, &file->sections[table->link], table->size / entry_size(file),
                                table->type == SHT_DYNSYM ? elf_file_section_of_type(file, SHT_GNU_versym)
                                                          : NULL};
}

GElf_Sym elf_symbols_at(const struct elf_symbols *symbols, size_t index)
{
    if (index >= symbols->count)
        return (GElf_Sym){0};
    const struct elf_file *file = symbols->file;
    struct cursor entry =
        cursor_over(symbols->table->bytes + index * entry_size(file), entry_size(file), file->swap);
    GElf_Sym symbol = {.st_name = cursor_u32(&entry)};
    if (!file->is_64_bit) {
        symbol.st_value = cursor_u32(&entry);
        symbol.st_size = cursor_u32(&entry);
    }
    symbol.st_info = cursor_u8(&entry);
    symbol.st_other = cursor_u8(&entry);
    symbol.st_shndx = cursor_u16(&entry);
    if (file->is_64_bit) {
        symbol.st_value = cursor_u64(&entry);
        symbol.st_size = cursor_u64(&entry);
    }
    return symbol;
}

const char *elf_symbols_name(const struct elf_symbols *symbols, const GElf_Sym *symbol)
{
    const char *name = symbol->st_name ? elf_section_string(symbols->names, symbol->st_name) : NULL;
    return name && *name ? name : NULL;
}

bool elf_symbols_is_old_version(const struct elf_symbols *symbols, size_t index)
{
    return symbols->versions && index < symbols->versions->size / 2 &&
           (load_u16(symbols->versions->bytes + 2 * index, symbols->file->swap) & VERSION_HIDDEN);
}

bool elf_file_symbol_value(const struct elf_file *file, const char *name, uint64_t *value)
{
    const struct elf_symbols symbols = elf_symbols_in(file, elf_file_section_of_type(file, SHT_SYMTAB));
    /* Global symbols, which are the ones asked for, come last. */
    for (size_t i = symbols.count; i--;) {
        const GElf_Sym symbol = elf_symbols_at(&symbols, i);
        if (symbol.st_shndx != SHN_UNDEF && g_strcmp0(elf_symbols_name(&symbols, &symbol), name) == 0) {
            *value = symbol.st_value;
            return true;
        }
    }
    return false;
}
