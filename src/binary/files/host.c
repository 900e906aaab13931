#include "binary/files/host.h"

#include <link.h>
#include <sys/auxv.h>
#include <sys/utsname.h>

#define UNRANDOMIZED_X86_TEXT UINT64_C(0xffffffff81000000)

static struct build_id read_build_id(const char *notes_path)
{
    g_autofree char *notes = NULL;
    size_t size;
    if (!g_file_get_contents(notes_path, &notes, &size, NULL))
        return (struct build_id){0};
    return elf_notes_build_id(cursor_over(notes, size, false));
}

static bool running_address(const char *kallsyms, const char *name, uint64_t *address)
{
    g_autofree char *ending = g_strdup_printf(" %s\n", name);
    const char *line = strstr(kallsyms, ending);
    while (line && line > kallsyms && line[-1] != '\n')
        line--;
    *address = line ? g_ascii_strtoull(line, NULL, 16) : 0;
    return *address;
}

/* perf ends the kernel's mapping at one of these symbols, whose distance from the start is exact to the byte
 * and differs from build to build. */
static bool has_recorded_extent(const struct code_source *source)
{
    static const char *const ENDS[] = {"_etext", "_edata"};
    g_autofree char *kallsyms = NULL;
    uint64_t start, end;
    if (!source->reference_symbol || !source->kernel_end ||
        !g_file_get_contents("/proc/kallsyms", &kallsyms, NULL, NULL) ||
        !running_address(kallsyms, source->reference_symbol, &start))
        return false;
    for (size_t i = 0; i < G_N_ELEMENTS(ENDS); i++) {
        if (!running_address(kallsyms, ENDS[i], &end) ||
            end - start != source->kernel_end - source->reference_address)
            continue;
        /* Some kernels round their text up to 2 MiB, and then only the same random address tells. */
        const bool is_rounded = (end - start) % (1 << 20) == 0;
        return !is_rounded || (start == source->reference_address && start != UNRANDOMIZED_X86_TEXT);
    }
    return false;
}

bool host_runs_kernel_of(const struct code_source *source)
{
    const struct build_id running = read_build_id("/sys/kernel/notes");
    if (running.size && source->kernel_build_id.size)
        return build_id_equal(&running, &source->kernel_build_id);
    if (!source->kernel_release)
        return has_recorded_extent(source);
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
