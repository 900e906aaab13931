#include "binary/go/go_program.h"

#include <string.h>

/* Places in the runtime's "moduledata", in words. That of the inline trees moves between releases of one
 * format, so it is found by trying. */
enum { MODULE_NAMES = 1, MODULE_TEXT = 22, MODULE_FIRST_TRIED = 38, MODULE_WORDS = 48 };
enum { TREES_TRIED = 16, MOST_MODULES_TRIED = 16 };

static struct cursor bytes_at(const struct elf_file *file, uint64_t address)
{
    for (const struct elf_section *section = file->sections; section < file->sections + file->section_count;
         section++) {
        if (section->bytes && section->flags & SHF_ALLOC && address - section->address < section->size) {
            struct cursor bytes = elf_section_cursor(file, section);
            cursor_take(&bytes, address - section->address);
            return bytes;
        }
    }
    return (struct cursor){0};
}

/* A program that is position-independent may keep its pointers only in its relocations. */
static struct cursor relocations_of(const struct elf_file *file)
{
    const struct elf_section *section = elf_file_section(file, ".rela.dyn");
    section = section ? section : elf_file_section(file, ".rela");
    return section && file->is_64_bit ? elf_section_cursor(file, section) : (struct cursor){0};
}

static bool next_relocation(struct cursor *relocations, Elf64_Rela *relocation)
{
    relocation->r_offset = cursor_u64(relocations);
    relocation->r_info = cursor_u64(relocations);
    relocation->r_addend = (Elf64_Sxword)cursor_u64(relocations);
    return !relocations->failed;
}

static void read_module(const struct elf_file *file, uint64_t address, uint64_t words[MODULE_WORDS])
{
    struct cursor bytes = bytes_at(file, address);
    for (size_t i = 0; i < MODULE_WORDS; i++)
        words[i] = elf_read_word(file, &bytes);
    Elf64_Rela relocation;
    for (struct cursor relocations = relocations_of(file); next_relocation(&relocations, &relocation);)
        if ((relocation.r_offset - address) / sizeof *words < MODULE_WORDS && !ELF64_R_SYM(relocation.r_info))
            words[(relocation.r_offset - address) / sizeof *words] = (uint64_t)relocation.r_addend;
}

static void find_pointers_to(const struct elf_file *file, uint64_t target, GArray *addresses)
{
    Elf64_Rela relocation;
    for (struct cursor relocations = relocations_of(file); next_relocation(&relocations, &relocation);)
        if ((uint64_t)relocation.r_addend == target)
            g_array_append_val(addresses, relocation.r_offset);
    const struct elf_section *section = elf_file_section(file, ".go.module");
    section = section ? section : elf_file_section(file, ".noptrdata");
    for (struct cursor words = section ? elf_section_cursor(file, section) : (struct cursor){0};
         section && cursor_left(&words);) {
        const uint64_t address = section->address + (uint64_t)(words.at - section->bytes);
        if (elf_read_word(file, &words) == target)
            g_array_append_val(addresses, address);
    }
}

/* It starts with pointers to the table and to the table's names. */
static bool find_module(const struct go_program *program, uint64_t table_address,
                        uint64_t words[MODULE_WORDS])
{
    g_autoptr(GArray) pointers = g_array_new(false, false, sizeof(uint64_t));
    find_pointers_to(program->file, table_address, pointers);
    for (guint i = 0; i < MIN(pointers->len, MOST_MODULES_TRIED); i++) {
        read_module(program->file, g_array_index(pointers, uint64_t, i), words);
        if (words[MODULE_NAMES] ==
            table_address + (uint64_t)(program->table.names.at - program->table.whole.at))
            return true;
    }
    return false;
}

static struct cursor inline_tree_of(const struct go_program *program, const struct go_function *function)
{
    const bool is_known =
        function->has_inline_tree && (program->inline_trees || program->table.version < PCLNTAB_1_18);
    return is_known ? bytes_at(program->file, program->inline_trees + function->inline_tree)
                    : (struct cursor){0};
}

static bool has_sound_trees(const struct go_program *program)
{
    struct go_function function;
    for (uint32_t i = 0, tried = 0; i < program->table.function_count && tried < TREES_TRIED; i++) {
        if (!pclntab_function_at(&program->table, i, &function) || !function.has_inline_tree)
            continue;
        if (!pclntab_fits_inline_tree(&program->table, &function, inline_tree_of(program, &function)))
            return false;
        tried++;
    }
    return true;
}

static bool read_table(struct go_program *program, const struct elf_section *section, uint64_t offset)
{
    struct cursor bytes = elf_section_cursor(program->file, section);
    cursor_take(&bytes, offset);
    struct go_function first;
    if (!pclntab_init(&program->table, bytes) || !pclntab_function_at(&program->table, 0, &first))
        return false;
    uint64_t words[MODULE_WORDS];
    if (program->table.version < PCLNTAB_1_18 || !find_module(program, section->address + offset, words))
        return program->table.version < PCLNTAB_1_18 || program->table.text_start;
    program->table.text_start = words[MODULE_TEXT];
    for (size_t i = MODULE_FIRST_TRIED; i < MODULE_WORDS; i++) {
        program->inline_trees = words[i];
        if (has_sound_trees(program))
            return true;
    }
    program->inline_trees = 0;
    return true;
}

/* A C linker merges the table of a position-independent program into a larger section. */
static bool find_table(struct go_program *program)
{
    const struct elf_section *section = elf_file_section(program->file, ".gopclntab");
    section = section ? section : elf_file_section(program->file, ".data.rel.ro.gopclntab");
    if (section)
        return read_table(program, section, 0);
    section = elf_file_section(program->file, ".data.rel.ro");
    unsigned tried = 0;
    for (uint64_t offset = 0;
         section && offset + 2 * sizeof(uint32_t) <= section->size && tried < MOST_MODULES_TRIED;
         offset += sizeof(uint32_t)) {
        if (!pclntab_init(&program->table,
                          cursor_over(section->bytes + offset, section->size - offset, program->file->swap)))
            continue;
        if (read_table(program, section, offset))
            return true;
        tried++;
    }
    return false;
}

static bool has_text(struct cursor bytes, const char *text)
{
    return cursor_left(&bytes) && memmem(bytes.at, cursor_left(&bytes), text, strlen(text));
}

/* Since 1.18 the go command lists a build's settings, and only -gcflags can turn optimization off. */
static bool has_default_flags(const struct elf_file *file)
{
    const struct elf_section *section = elf_file_section(file, ".go.buildinfo");
    const struct cursor settings = section ? elf_section_cursor(file, section) : (struct cursor){0};
    return has_text(settings, "build\t-compiler=gc\n") && !has_text(settings, "build\t-gcflags=");
}

struct go_program *go_program_new(const struct elf_file *file)
{
    struct go_program program = {.file = file, .is_known_optimized = has_default_flags(file)};
    return find_table(&program) ? g_memdup2(&program, sizeof program) : NULL;
}

bool go_program_add_functions(const struct go_program *program, struct symbol_table *functions)
{
    const guint count_before = functions->candidates->len;
    struct go_function function;
    for (uint32_t i = 0; i < program->table.function_count; i++)
        if (pclntab_function_at(&program->table, i, &function))
            symbol_table_add(functions,
                             &(struct symbol_candidate){function.name, .start = function.range.start,
                                                        .end = function.range.end, .has_size = true});
    return functions->candidates->len > count_before;
}

uint32_t go_program_locate(const struct go_program *program, uint64_t address,
                           struct source_level levels[MAX_INLINE_LEVELS])
{
    struct go_function function;
    return pclntab_find_function(&program->table, address, &function)
               ? pclntab_locate(&program->table, &function, inline_tree_of(program, &function), address,
                                levels)
               : 0;
}
