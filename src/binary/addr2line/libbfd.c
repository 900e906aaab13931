#include "binary/addr2line/back_end.h"
#include "binary/bfd/bfd_file.h"
#include "binary/bfd/bfd_lock.h"

struct libbfd_back_end {
    struct back_end base;
    struct bfd_file file;
    struct name_pool *names;
};

/* The sections of a relocatable file all start at 0; its addresses are those of .text. */
static asection *find_section(bfd *handle, uint64_t address)
{
    const bool is_linked = handle->flags & (EXEC_P | DYNAMIC);
    for (asection *section = handle->sections; section; section = section->next)
        if ((section->flags & SEC_CODE) && address - section->vma < section->size &&
            (is_linked || strcmp(section->name, ".text") == 0))
            return section;
    return NULL;
}

static void list_levels(struct libbfd_back_end *self, uint64_t address, struct level_list *list)
{
    bfd *handle = self->file.handle;
    asection *section = find_section(handle, address);
    const char *file = NULL, *function = NULL;
    unsigned line = 0;
    if (!section || !bfd_find_nearest_line(handle, section, self->file.symbols, address - section->vma, &file,
                                           &function, &line))
        return;
    do {
        /* Without a line, the file is libbfd's guess from the symbol table. */
        const struct source_level level = {.linkage_name = name_pool_add(self->names, function),
                                           .file = line ? name_pool_add(self->names, file) : NULL,
                                           .line = line};
        level_list_add(list, level);
    } while (bfd_find_inliner_info(handle, &file, &function, &line));
}

static enum locate_result libbfd_locate(struct back_end *self, uint64_t address, struct level_list *list)
{
    bfd_lock_acquire();
    bfd_set_error(bfd_error_no_error);
    list_levels((struct libbfd_back_end *)self, address, list);
    const bool failed = !list->count && bfd_get_error() == bfd_error_bad_value;
    bfd_lock_release();
    return failed ? LOCATE_FAILED : LOCATE_ANSWERED;
}

static void libbfd_free(struct back_end *self)
{
    bfd_lock_acquire();
    bfd_file_close(&((struct libbfd_back_end *)self)->file);
    bfd_lock_release();
    g_free(self);
}

struct back_end *libbfd_back_end_new(const char *path, struct name_pool *names)
{
    struct bfd_file file;
    bfd_lock_acquire();
    const bool opened = bfd_file_open(&file, path);
    bfd_lock_release();
    if (!opened)
        return NULL;
    struct libbfd_back_end *self = g_new(struct libbfd_back_end, 1);
    *self = (struct libbfd_back_end){{.locate = libbfd_locate, .free = libbfd_free}, file, names};
    return &self->base;
}
