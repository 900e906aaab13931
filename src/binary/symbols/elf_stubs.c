/* Linkers lay out their stubs differently, but each stub jumps through a slot that a relocation names. So the
 * stubs are decoded, and nothing is assumed about their order. */
#include "base/containers/key_map.h"
#include "binary/elf/elf_symbol.h"
#include "binary/symbols/elf_functions.h"

enum { X86_STUB_SIZE = 16, X86_SHORT_STUB_SIZE = 8, AARCH64_LONGEST_STUB = 24 };

struct stub {
    uint64_t start;
    uint64_t slot;
};

struct stub_scan {
    const struct elf_file *file;
    GArray *stubs;
    struct key_map stub_of_slot;
    GPtrArray *targets; /* names, by the values of stub_of_slot */
};

struct relocation {
    uint64_t slot;
    uint64_t symbol;
    uint64_t addend;
};

bool elf_section_holds_stubs(const struct elf_section *section)
{
    return (section->flags & SHF_EXECINSTR) &&
           (g_str_has_prefix(section->name, ".plt") || strcmp(section->name, ".iplt") == 0);
}

static size_t relocation_size(const struct elf_file *file, const struct elf_section *section)
{
    return (file->is_64_bit ? sizeof(uint64_t) : sizeof(uint32_t)) * (section->type == SHT_RELA ? 3 : 2);
}

static struct relocation read_relocation(const struct elf_file *file, const struct elf_section *section,
                                         struct cursor *cursor)
{
    struct relocation relocation = {.slot = elf_read_word(file, cursor)};
    relocation.symbol = elf_read_word(file, cursor) >> (file->is_64_bit ? 32 : 8);
    relocation.addend = section->type == SHT_RELA ? elf_read_word(file, cursor) : 0;
    return relocation;
}

static uint64_t slot_of_lazy_stub(const struct elf_file *file, uint32_t index)
{
    const struct elf_section *section = elf_file_section(file, ".rela.plt");
    if (!section)
        return 0;
    struct cursor cursor = elf_section_cursor(file, section);
    cursor_take_array(&cursor, index, relocation_size(file, section));
    return read_relocation(file, section, &cursor).slot;
}

static bool skip_bytes(struct cursor *code, const char *bytes)
{
    const size_t size = strlen(bytes);
    return cursor_left(code) >= size && memcmp(code->at, bytes, size) == 0 && cursor_take(code, size);
}

static uint64_t decode_x86(const struct elf_file *file, struct cursor code, uint64_t address)
{
    const uint8_t *start = code.at;
    const bool has_endbr = skip_bytes(&code, "\xf3\x0f\x1e\xfa") || skip_bytes(&code, "\xf3\x0f\x1e\xfb");
    if (has_endbr && skip_bytes(&code, "\x68")) /* push INDEX: the half of a stub that binds it */
        return slot_of_lazy_stub(file, cursor_u32(&code));
    skip_bytes(&code, "\xf2");           /* bnd */
    if (skip_bytes(&code, "\xff\xa3")) { /* jmp *OFFSET(%ebx) */
        const struct elf_section *table = elf_file_section(file, ".got.plt");
        return table ? (uint32_t)(table->address + cursor_u32(&code)) : 0;
    }
    if (!skip_bytes(&code, "\xff\x25")) /* jmp *SLOT */
        return 0;
    const uint32_t operand = cursor_u32(&code);
    return file->header.e_machine == EM_386 ? operand
                                            : address + (uint64_t)(code.at - start) + (int32_t)operand;
}

static uint64_t decode_aarch64(struct cursor code, uint64_t address)
{
    code.swap = G_BYTE_ORDER == G_BIG_ENDIAN;
    uint32_t adrp = cursor_u32(&code);
    if (adrp == 0xd503245f) { /* bti c */
        adrp = cursor_u32(&code);
        address += sizeof adrp;
    }
    const uint32_t load = cursor_u32(&code);
    if ((adrp & 0x9f00001f) != 0x90000010 || (load & 0xffc003ff) != 0xf9400211) /* adrp x16; ldr x17, [x16] */
        return 0;
    const uint64_t pages = ((adrp >> 5) & 0x7ffff) << 2 | ((adrp >> 29) & 3);
    const uint64_t sign = 1 << 20;
    return (address & ~0xfffULL) + (((pages ^ sign) - sign) << 12) +
           ((load >> 10) & 0xfff) * sizeof(uint64_t);
}

static void find_stubs(struct stub_scan *scan, const struct elf_section *section)
{
    const bool is_aarch64 = scan->file->header.e_machine == EM_AARCH64;
    struct cursor code = elf_section_cursor(scan->file, section);
    while (cursor_left(&code)) {
        const uint64_t start = section->address + (uint64_t)(code.at - section->bytes);
        const struct stub stub = {start, is_aarch64 ? decode_aarch64(code, start)
                                                    : decode_x86(scan->file, code, start)};
        if (stub.slot) {
            g_array_append_val(scan->stubs, stub);
            key_map_number(&scan->stub_of_slot, stub.slot);
        }
        cursor_take(&code, is_aarch64 && !stub.slot ? sizeof(uint32_t) : X86_SHORT_STUB_SIZE);
    }
}

static const char *target_name(const struct elf_symbols *symbols, const struct symbol_table *functions,
                               const struct relocation *relocation)
{
    if (relocation->symbol) {
        const GElf_Sym symbol = elf_symbols_at(symbols, relocation->symbol);
        return elf_symbols_name(symbols, &symbol);
    }
    const struct symbol_entry *resolver = symbol_table_find(functions, relocation->addend);
    return resolver && resolver->range.start == relocation->addend ? resolver->name : NULL;
}

static void name_slots(struct stub_scan *scan, const struct elf_section *section,
                       const struct symbol_table *functions)
{
    const struct elf_file *file = scan->file;
    const struct elf_symbols symbols =
        elf_symbols_in(file, section->link < file->section_count ? &file->sections[section->link] : NULL);
    struct cursor cursor = elf_section_cursor(file, section);
    while (cursor_left(&cursor)) {
        const struct relocation relocation = read_relocation(file, section, &cursor);
        const uint32_t number = key_map_get(&scan->stub_of_slot, relocation.slot);
        if (number != KEY_MAP_ABSENT && !cursor.failed)
            scan->targets->pdata[number] = (char *)target_name(&symbols, functions, &relocation);
    }
}

static void add_stubs(const struct stub_scan *scan, struct symbol_table *table)
{
    const uint64_t size = scan->file->header.e_machine == EM_AARCH64 ? AARCH64_LONGEST_STUB : X86_STUB_SIZE;
    for (size_t i = 0; i < scan->stubs->len; i++) {
        const struct stub *stub = &g_array_index(scan->stubs, struct stub, i);
        const char *target = scan->targets->pdata[key_map_get(&scan->stub_of_slot, stub->slot)];
        struct symbol_candidate candidate = {.start = stub->start, .end = stub->start + size};
        if (target)
            candidate.name = arena_printf(&table->names, "%.*s@plt", (int)strcspn(target, "@"), target);
        symbol_table_add(table, &candidate);
    }
}

void elf_stubs_read(const struct elf_file *file, const struct symbol_table *functions,
                    struct symbol_table *stubs)
{
    const uint16_t machine = file->header.e_machine;
    if (machine != EM_X86_64 && machine != EM_386 && machine != EM_AARCH64)
        return;
    g_autoptr(GArray) found = g_array_new(false, false, sizeof(struct stub));
    g_autoptr(GPtrArray) targets = g_ptr_array_new();
    struct stub_scan scan = {.file = file, .stubs = found, .targets = targets};
    for (size_t i = 0; i < file->section_count; i++) {
        const struct elf_section *section = &file->sections[i];
        if (!elf_section_holds_stubs(section))
            continue;
        find_stubs(&scan, section);
        symbol_table_add(stubs, &(struct symbol_candidate){.start = section->address + section->size});
    }
    g_ptr_array_set_size(targets, (int)scan.stub_of_slot.count);
    for (size_t i = 0; found->len && i < file->section_count; i++) {
        const struct elf_section *section = &file->sections[i];
        if ((section->type == SHT_RELA || section->type == SHT_REL) && (section->flags & SHF_ALLOC))
            name_slots(&scan, section, functions);
    }
    add_stubs(&scan, stubs);
    key_map_deinit(&scan.stub_of_slot);
}
