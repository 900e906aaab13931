#include "binary/calls/linkage.h"

#include "binary/elf/elf_symbol.h"
#include "binary/state/private_fields.h"

struct linkage {
    struct arena storage;
    const struct elf_section *got; /* or NULL */
    struct got_slot *slots;        /* one for each word of it */
    GHashTable *exports;           /* struct exported_function, by name */
};

void linkage_free(struct linkage *linkage)
{
    if (!linkage)
        return;
    g_hash_table_unref(linkage->exports);
    arena_deinit(&linkage->storage);
    g_free(linkage);
}

static struct got_slot *find_slot(const struct linkage *linkage, uint64_t address)
{
    if (!linkage->got || address % sizeof address)
        return NULL;
    const uint64_t index = (address - linkage->got->address) / sizeof address;
    return index < linkage->got->size / sizeof address ? &linkage->slots[index] : NULL;
}

/* A slot without a relocation of its own has its value in the file: the program is loaded at a fixed address,
 * or its relative relocations are packed. Only x86 calls through a slot without a stub. */
static void read_slots(struct linkage *linkage, const struct elf_file *file)
{
    linkage->got = elf_file_section(file, ".got");
    if (!linkage->got || file->header.e_machine != EM_X86_64 || !file->is_64_bit) {
        linkage->got = NULL;
        return;
    }
    const size_t count = linkage->got->size / sizeof(uint64_t);
    linkage->slots = ARENA_NEW(&linkage->storage, struct got_slot, count + 1);
    for (size_t i = 0; i < count; i++)
        linkage->slots[i].function = load_u64(linkage->got->bytes + i * sizeof(uint64_t), file->swap);
}

static void relocate_slots(struct linkage *linkage, const struct elf_file *file,
                           const struct elf_section *section)
{
    const struct elf_symbols symbols = elf_symbols_in(file, elf_file_section_of_type(file, SHT_DYNSYM));
    for (struct cursor cursor = elf_section_cursor(file, section);
         cursor_left(&cursor) >= sizeof(Elf64_Rela);) {
        struct got_slot *slot = find_slot(linkage, cursor_u64(&cursor));
        const uint64_t information = cursor_u64(&cursor);
        const uint64_t addend = cursor_u64(&cursor);
        if (!slot)
            continue;
        const GElf_Sym symbol = elf_symbols_at(&symbols, ELF64_R_SYM(information));
        *slot = (struct got_slot){ELF64_R_TYPE(information) == R_X86_64_RELATIVE ? addend : 0,
                                  elf_symbols_name(&symbols, &symbol)};
    }
}

/* A static program has no dynamic symbols, but its stubs still lead to its own ifuncs. */
static void read_exports(struct linkage *linkage, const struct elf_file *file)
{
    const struct elf_section *dynamic = elf_file_section_of_type(file, SHT_DYNSYM);
    const struct elf_symbols symbols =
        elf_symbols_in(file, dynamic ? dynamic : elf_file_section_of_type(file, SHT_SYMTAB));
    for (size_t i = 1; i < symbols.count; i++) {
        const GElf_Sym symbol = elf_symbols_at(&symbols, i);
        const struct exported_function function = {symbol.st_value,
                                                   GELF_ST_TYPE(symbol.st_info) == STT_GNU_IFUNC};
        const bool is_wanted = function.is_ifunc || (dynamic && GELF_ST_TYPE(symbol.st_info) == STT_FUNC);
        const char *name =
            is_wanted && symbol.st_shndx != SHN_UNDEF ? elf_symbols_name(&symbols, &symbol) : NULL;
        if (name && !elf_symbols_is_old_version(&symbols, i))
            g_hash_table_insert(linkage->exports, (char *)name,
                                arena_copy(&linkage->storage, &function, sizeof function));
    }
}

static struct linkage *linkage_new(const struct elf_file *file)
{
    struct linkage *linkage = g_new0(struct linkage, 1);
    linkage->exports = g_hash_table_new(g_str_hash, g_str_equal);
    if (!file)
        return linkage;
    read_slots(linkage, file);
    for (size_t i = 0; linkage->got && i < file->section_count; i++)
        if (file->sections[i].type == SHT_RELA && file->sections[i].flags & SHF_ALLOC)
            relocate_slots(linkage, file, &file->sections[i]);
    read_exports(linkage, file);
    return linkage;
}

/* Without a lock. Rarely two threads both read it, and one of them drops its copy. */
static const struct linkage *linkage_of(struct binary *binary)
{
    struct linkage *known = atomic_load(&binary->symbols.linkage);
    if (known)
        return known;
    struct linkage *read = linkage_new(binary_files(binary)->elf);
    if (atomic_compare_exchange_strong(&binary->symbols.linkage, &known, read))
        return read;
    linkage_free(read);
    return known;
}

struct got_slot binary_got_slot(struct binary *binary, uint64_t slot)
{
    const struct got_slot *found = find_slot(linkage_of(binary), slot);
    return found ? *found : (struct got_slot){0};
}

struct exported_function binary_exported_function(struct binary *binary, const char *name)
{
    const struct exported_function *found = g_hash_table_lookup(linkage_of(binary)->exports, name);
    return found ? *found : (struct exported_function){0};
}
