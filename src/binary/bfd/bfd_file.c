#include "binary/bfd/bfd_file.h"

static asymbol **read_symbols(bfd *handle, bool dynamic)
{
    const long size =
        dynamic ? bfd_get_dynamic_symtab_upper_bound(handle) : bfd_get_symtab_upper_bound(handle);
    g_autofree asymbol **symbols = size > 0 ? g_try_malloc0((size_t)size) : NULL;
    if (!symbols)
        return NULL;
    const long count =
        dynamic ? bfd_canonicalize_dynamic_symtab(handle, symbols) : bfd_canonicalize_symtab(handle, symbols);
    return count > 0 ? g_steal_pointer(&symbols) : NULL;
}

bool bfd_file_open(struct bfd_file *file, const char *path)
{
    *file = (struct bfd_file){.handle = bfd_openr(path, NULL)};
    if (!file->handle)
        return false;
    file->handle->flags |= BFD_DECOMPRESS;
    if (!bfd_check_format(file->handle, bfd_object)) {
        bfd_file_close(file);
        return false;
    }
    file->symbols = read_symbols(file->handle, false);
    if (!file->symbols)
        file->symbols = read_symbols(file->handle, true);
    if (!file->symbols)
        file->symbols = g_new0(asymbol *, 1);
    return true;
}

void bfd_file_close(struct bfd_file *file)
{
    if (file->handle)
        bfd_close(file->handle);
    g_free(file->symbols);
    *file = (struct bfd_file){0};
}
