#include "binary/code/data_names.h"

#include "base/compare.h"
#include "binary/elf/elf_symbol.h"
#include "binary/state/private_fields.h"

static bool add_variables(GArray *names, const struct elf_file *file, uint32_t table_type)
{
    const struct elf_section *table = elf_file_section_of_type(file, table_type);
    if (!table)
        return false;
    const struct elf_symbols symbols = elf_symbols_in(file, table);
    for (size_t index = 0; index < symbols.count; index++) {
        const GElf_Sym symbol = elf_symbols_at(&symbols, index);
        if (GELF_ST_TYPE(symbol.st_info) != STT_OBJECT || symbol.st_shndx == SHN_UNDEF || symbol.st_size == 0)
            continue;
        const struct data_name name = {
            {symbol.st_value, symbol.st_value + symbol.st_size}, elf_symbols_name(&symbols, &symbol), false};
        if (name.linkage_name)
            g_array_append_val(names, name);
    }
    return true;
}

/* A relocation without a symbol gives an address in the same file. */
static const char *name_relocation(struct binary *binary, const struct elf_symbols *symbols,
                                   uint64_t information, uint64_t addend)
{
    if (ELF64_R_SYM(information)) {
        const GElf_Sym symbol = elf_symbols_at(symbols, ELF64_R_SYM(information));
        return elf_symbols_name(symbols, &symbol);
    }
    struct symbol function;
    return ELF64_R_TYPE(information) == R_X86_64_RELATIVE && binary_find_symbol(binary, addend, &function) &&
                   function.range.start == addend
               ? function.linkage_name
               : NULL;
}

static void add_slots(GArray *names, struct binary *binary, const struct elf_file *file)
{
    const struct elf_section *slots = elf_file_section(file, ".got");
    const struct elf_section *relocations = elf_file_section(file, ".rela.dyn");
    if (!slots || !relocations || file->header.e_machine != EM_X86_64 || !file->is_64_bit)
        return;
    const struct elf_symbols symbols = elf_symbols_in(file, elf_file_section_of_type(file, SHT_DYNSYM));
    for (struct cursor cursor = elf_section_cursor(file, relocations);
         cursor_left(&cursor) >= sizeof(Elf64_Rela);) {
        const uint64_t slot = cursor_u64(&cursor);
        const uint64_t information = cursor_u64(&cursor);
        const uint64_t addend = cursor_u64(&cursor);
        const char *target = slot - slots->address < slots->size
                                 ? name_relocation(binary, &symbols, information, addend)
                                 : NULL;
        if (target)
            g_array_append_vals(names, &(struct data_name){{slot, slot + sizeof slot}, target, true}, 1);
    }
}

static int compare_names(const void *left, const void *right)
{
    return COMPARE(((const struct data_name *)left)->range.start,
                   ((const struct data_name *)right)->range.start);
}

static GArray *read_names(struct binary *binary)
{
    GArray *names = g_array_new(FALSE, FALSE, sizeof(struct data_name));
    const struct elf_file *file = binary_files(binary)->elf;
    if (!file || file->header.e_type == ET_REL)
        return names;
    if (!add_variables(names, file, SHT_SYMTAB) &&
        !add_variables(names, binary_debug_file(binary), SHT_SYMTAB))
        add_variables(names, file, SHT_DYNSYM);
    add_slots(names, binary, file);
    g_array_sort(names, compare_names);
    return names;
}

static int compare_address(const void *key, const void *element)
{
    const uint64_t address = *(const uint64_t *)key;
    const struct address_range *range = &((const struct data_name *)element)->range;
    return address < range->start ? -1 : address >= range->end;
}

const struct data_name *data_names_find(struct binary *binary, uint64_t address)
{
    if (once_begin(&binary->data_names_once)) {
        binary->data_names = read_names(binary);
        once_end(&binary->data_names_once);
    }
    const GArray *names = binary->data_names;
    return names->len ? bsearch(&address, names->data, names->len, sizeof(struct data_name), compare_address)
                      : NULL;
}
