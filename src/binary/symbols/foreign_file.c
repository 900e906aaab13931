#include "binary/symbols/foreign_file.h"

#include "binary/bfd/bfd_file.h"
#include "binary/bfd/bfd_lock.h"

static void read_sections(struct foreign_file *file, bfd *handle)
{
    for (const asection *section = handle->sections; section; section = section->next) {
        const struct segment segment = {(uint64_t)section->filepos, section->vma, section->size, true};
        if (section->flags & SEC_CODE)
            g_array_append_val(file->segments, segment);
        file->has_dwarf |= g_str_has_suffix(section->name, "debug_info");
    }
}

static void read_functions(struct symbol_table *table, asymbol *const *symbols)
{
    for (; *symbols; symbols++) {
        const asymbol *symbol = *symbols;
        const asection *section = symbol->section;
        /* COFF has a symbol named after the section where each object file's code starts. */
        if (!(section->flags & SEC_CODE) || (symbol->flags & (BSF_SECTION_SYM | BSF_FILE)) || !symbol->name ||
            symbol->name[0] == '.' || !symbol->name[0])
            continue;
        const struct symbol_candidate candidate = {
            .name = arena_string(&table->names, symbol->name),
            .start = section->vma + symbol->value,
            .end = section->vma + section->size,
            .binding = symbol->flags & BSF_GLOBAL ? BINDING_GLOBAL : BINDING_LOCAL,
        };
        symbol_table_add(table, &candidate);
    }
}

struct foreign_file *foreign_file_open(const char *path)
{
    struct foreign_file *file = g_new0(struct foreign_file, 1);
    file->path = g_strdup(path);
    file->segments = g_array_new(false, false, sizeof(struct segment));
    symbol_table_init(&file->functions);
    struct bfd_file opened;
    bfd_lock_acquire();
    if (bfd_file_open(&opened, path)) {
        read_sections(file, opened.handle);
        read_functions(&file->functions, opened.symbols);
        bfd_file_close(&opened);
    }
    bfd_lock_release();
    symbol_table_finish(&file->functions);
    if (!file->segments->len)
        g_clear_pointer(&file, foreign_file_free);
    return file;
}

void foreign_file_free(struct foreign_file *file)
{
    if (!file)
        return;
    symbol_table_deinit(&file->functions);
    g_array_unref(file->segments);
    g_free(file->path);
    g_free(file);
}
