#include "binary/files/host.h"

#include <link.h>
#include <sys/auxv.h>
#include <sys/utsname.h>

static struct build_id read_build_id(const char *notes_path)
{
    g_autofree char *notes = NULL;
    size_t size;
    if (!g_file_get_contents(notes_path, &notes, &size, NULL))
        return (struct build_id){0};
    return elf_notes_build_id(cursor_over(notes, size, false));
}

bool host_runs_kernel_of(const struct code_source *source)
{
    const struct build_id running = read_build_id("/sys/kernel/notes");
    if (running.size && source->kernel_build_id.size)
        return build_id_equal(&running, &source->kernel_build_id);
    struct utsname names;
    return uname(&names) == 0 && g_strcmp0(names.release, source->kernel_release) == 0;
}

bool host_module_differs(const struct code_source *source)
{
    if (!source->build_id.size || strchr(source->name, '/'))
        return false;
    g_autofree char *name =
        g_strstrip(g_strdelimit(g_strdelimit(g_strdup(source->name), "[]", ' '), "-", '_'));
    g_autofree char *path = g_strdup_printf("/sys/module/%s/notes/.note.gnu.build-id", name);
    const struct build_id loaded = read_build_id(path);
    return loaded.size && !build_id_equal(&loaded, &source->build_id);
}

struct elf_file *host_copy_vdso(void)
{
    const ElfW(Ehdr) *header = (const void *)getauxval(AT_SYSINFO_EHDR);
    if (!header)
        return NULL;
    /* The section headers are the last thing in it. */
    const size_t size = header->e_shoff + (size_t)header->e_shnum * header->e_shentsize;
    return elf_file_from_memory("the running kernel's vdso", g_memdup2(header, size), size);
}
