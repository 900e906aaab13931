#include "binary/files/host.h"

#include <link.h>
#include <pthread.h>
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

/* perf starts the kernel's mapping at one of the first two, and ends it at one of the others. */
static struct landmark {
    const char *name;
    uint64_t address; /* in the running kernel; 0 if that is hidden */
} landmarks[] = {{.name = "_text"}, {.name = "_stext"}, {.name = "_etext"}, {.name = "_edata"}};

static void read_landmarks(void)
{
    g_autofree char *kallsyms = NULL;
    if (!g_file_get_contents("/proc/kallsyms", &kallsyms, NULL, NULL))
        return;
    for (size_t i = 0; i < G_N_ELEMENTS(landmarks); i++) {
        g_autofree char *ending = g_strdup_printf(" %s\n", landmarks[i].name);
        const char *line = strstr(kallsyms, ending);
        while (line && line > kallsyms && line[-1] != '\n')
            line--;
        landmarks[i].address = line ? g_ascii_strtoull(line, NULL, 16) : 0;
    }
}

static uint64_t running_address(const char *name)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, read_landmarks);
    for (size_t i = 0; i < G_N_ELEMENTS(landmarks); i++)
        if (g_str_equal(landmarks[i].name, name))
            return landmarks[i].address;
    return 0;
}

/* The length of the kernel's mapping is exact to the byte, and differs from build to build. */
static bool has_recorded_extent(const struct code_source *source)
{
    const uint64_t start =
        source->reference_symbol && source->kernel_end ? running_address(source->reference_symbol) : 0;
    const uint64_t length = source->kernel_end - source->reference_address;
    if (!start ||
        (start + length != running_address("_etext") && start + length != running_address("_edata")))
        return false;
    /* Some kernels round their text up to 2 MiB, and then only the same random address tells. */
    return length % (1 << 20) != 0 || (start == source->reference_address && start != UNRANDOMIZED_X86_TEXT);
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
