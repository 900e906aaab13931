/* Chooses a binary's symbol tables, and finds the function at an address in them. */
#include "binary/calls/linkage.h"
#include "binary/elf/frame_index.h"
#include "binary/elf/inflate.h"
#include "binary/go/go_program.h"
#include "binary/state/private_fields.h"
#include "binary/symbols/ada_name.h"
#include "binary/symbols/ambiguous.h"
#include "binary/symbols/clone_suffix.h"
#include "binary/symbols/elf_functions.h"
#include "binary/symbols/namesakes.h"

static char *read_stripped_tables(struct binary *binary, const struct elf_file *code)
{
    struct binary_symbols *symbols = &binary->symbols;
    symbols->mini_debug_info = elf_file_unpack_mini_debug_info(code);
    if (!symbols->mini_debug_info && elf_file_section(code, ".gnu_debugdata"))
        binary_report_damage(binary, "the MiniDebugInfo in %s cannot be unpacked", code->path);
    const bool has_mini = elf_functions_read(symbols->mini_debug_info, SHT_SYMTAB, &symbols->functions);
    const bool has_dynamic = elf_functions_read(code, SHT_DYNSYM, &symbols->functions);
    if (symbols->go_program && go_program_add_functions(symbols->go_program, &symbols->functions))
        return g_strdup_printf("%s (.gopclntab)", code->path);
    if (!has_mini && !has_dynamic)
        return NULL;
    return g_strdup_printf("%s (%s)", code->path, has_mini ? ".gnu_debugdata and .dynsym" : ".dynsym");
}

/* Returns where they came from. */
static char *read_functions(struct binary *binary, const struct elf_file *code)
{
    struct symbol_table *functions = &binary->symbols.functions;
    if (elf_functions_read(code, SHT_SYMTAB, functions))
        return g_strdup_printf("%s (.symtab)", code->path);
    const struct elf_file *debug = binary_debug_file(binary);
    if (debug != code && elf_functions_read(debug, SHT_SYMTAB, functions))
        return g_strdup_printf("%s (.symtab)", debug->path);
    return read_stripped_tables(binary, code);
}

/* gold, lld and mold can, and leave their mark. GNU ld cannot. */
static bool linker_folds_code(const struct elf_file *code)
{
    const struct elf_section *comment = elf_file_section(code, ".comment");
    return elf_file_section(code, ".note.gnu.gold-version") ||
           (comment && (memmem(comment->bytes, comment->size, "LLD", 3) ||
                        memmem(comment->bytes, comment->size, "mold", 4)));
}

static char *read_elf_symbols(struct binary *binary, const struct elf_file *code)
{
    struct binary_symbols *symbols = &binary->symbols;
    if (binary_files(binary)->is_go && !code->debug_only)
        symbols->go_program = go_program_new(code);
    symbol_table_init(&symbols->functions);
    char *origin = read_functions(binary, code);
    if (!binary->settings.keep_mangled)
        ada_names_decode(&symbols->functions);
    namesakes_resolve(&symbols->functions);
    symbols->ambiguous = ambiguous_symbols_new(&symbols->functions, linker_folds_code(code));
    symbol_table_finish(&symbols->functions);
    symbol_table_init(&symbols->stubs);
    elf_stubs_read(code, &symbols->functions, &symbols->stubs);
    symbol_table_finish(&symbols->stubs);
    return origin;
}

static char *read_symbols(struct binary *binary)
{
    const struct binary_files *files = binary_files(binary);
    if (binary->source.saved)
        saved_load_names(binary->source.saved);
    if (files->elf)
        return read_elf_symbols(binary, files->elf);
    if (files->foreign)
        return g_strdup_printf("%s (libbfd)", files->foreign->path);
    return g_strdup(files->kernel.path);
}

void binary_load_symbols(struct binary *binary)
{
    if (once_begin(&binary->symbols_once)) {
        binary->symbols.origin = name_pool_take(&binary->names, read_symbols(binary));
        once_end(&binary->symbols_once);
    }
}

const struct go_program *binary_go_program(struct binary *binary)
{
    if (!binary_files(binary)->is_go)
        return NULL;
    binary_load_symbols(binary);
    return binary->symbols.go_program;
}

void binary_symbols_deinit(struct binary_symbols *symbols)
{
    symbol_table_deinit(&symbols->functions);
    symbol_table_deinit(&symbols->stubs);
    g_free(symbols->go_program);
    ambiguous_symbols_free(symbols->ambiguous);
    linkage_free(symbols->linkage);
    elf_file_free(symbols->mini_debug_info);
}

const struct range_map *binary_frame_index(struct binary *binary)
{
    const struct elf_file *code = binary_files(binary)->elf;
    if (once_begin(&binary->frame_index_once)) {
        if (code && code->header.e_type != ET_REL)
            frame_index_read(code, &binary->frame_index);
        once_end(&binary->frame_index_once);
    }
    return &binary->frame_index;
}

bool binary_is_stub(struct binary *binary, uint64_t address)
{
    const struct elf_file *code = binary_files(binary)->elf;
    for (size_t i = 0; code && i < code->section_count; i++)
        if (address - code->sections[i].address < code->sections[i].size &&
            elf_section_holds_stubs(&code->sections[i]))
            return true;
    return false;
}

static bool has_literal_names(struct binary *binary)
{
    return binary_files(binary)->is_go || binary_is_jitted(binary);
}

bool binary_name_is_literal(struct binary *binary, const char *name)
{
    return name && has_literal_names(binary) && !name_is_mangled(name);
}

static const struct symbol_entry *find_entry(const struct binary *binary, uint64_t address)
{
    if (binary->files.foreign)
        return symbol_table_find(&binary->files.foreign->functions, address);
    const struct symbol_entry *stub = symbol_table_find(&binary->symbols.stubs, address);
    return stub ? stub : symbol_table_find(&binary->symbols.functions, address);
}

bool binary_find_symbol(struct binary *binary, uint64_t address, struct symbol *symbol)
{
    binary_load_symbols(binary);
    if (binary->source.saved)
        return saved_find_symbol(binary->source.saved, address, symbol);
    if (binary->files.jit)
        return binary_find_jit_symbol(binary, address, symbol);
    if (binary->files.kernel.kallsyms)
        return kernel_symbols_find(&binary->files.kernel, address, symbol);
    const struct symbol_entry *entry = find_entry(binary, address);
    if (entry) {
        *symbol = (struct symbol){entry->name, entry->discriminator, entry->range,
                                  entry->name && !entry->is_mangled && has_literal_names(binary)};
        return true;
    }
    const struct range_entry *unwound = range_map_find(binary_frame_index(binary), address);
    if (unwound)
        *symbol = (struct symbol){.range = {unwound->start, unwound->end}};
    return unwound;
}
