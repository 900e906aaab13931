/* Finds the files that hold a module's code. */
#include "binary/files/search.h"

#include "base/text.h"
#include "binary/files/host.h"
#include "binary/files/identity.h"
#include "binary/files/kept.h"
#include "binary/files/process.h"
#include "profile/module_name.h"

static void try_kernel_images(struct search *search, const struct code_source *source)
{
    static const char *const PLACES[][2] = {
        {"/usr/lib/debug/boot/vmlinux-", ""},
        {"/usr/lib/debug/lib/modules/", "/vmlinux"},
        {"/boot/vmlinux-", ""},
        {"/lib/modules/", "/build/vmlinux"},
    };
    for (size_t i = 0; source->kernel_release && i < G_N_ELEMENTS(PLACES); i++) {
        g_autofree char *path = g_strconcat(PLACES[i][0], source->kernel_release, PLACES[i][1], NULL);
        search_try(search, search_recorded_path(search->settings, path));
    }
    if (source->path[0] == '/')
        search_try(search, search_recorded_path(search->settings, source->path));
    search_try_build_id_links(search, ".debug");
    search_try_debug_dirs(search, "vmlinux");
}

static void try_kernel(struct search *search, const struct code_source *source)
{
    search->wanted = WANT_ANYTHING;
    if (search->settings->vmlinux)
        search_try_named(search, g_strdup(search->settings->vmlinux));
    /* Kernels of one release differ, so an image that nobody named has to prove itself. */
    if (search->settings->kallsyms || !search->build_id.size)
        return;
    search_try_perf_cache(search, "elf");
    try_kernel_images(search, source);
}

static void try_vdso(struct search *search, const struct code_source *source)
{
    search_try_perf_cache(search, "vdso");
    search_try_perf_cache(search, NULL);
    /* What was kept, and what we have mapped, is not the "[vdso32]" of the same kernel. */
    const bool is_native = g_str_equal(source->path, "[vdso]");
    if (is_native && source->kernel_build_id.size)
        search_try_quietly(search, kept_path_of_build(&source->kernel_build_id, ".vdso"));
    if (search->found || (!search->build_id.size && !(is_native && host_runs_kernel_of(source))))
        return;
    struct elf_file *own = host_copy_vdso();
    if (own && search_is_same_build(search, own))
        search->found = own;
    else
        elf_file_free(own);
}

static void try_places_of_build(struct search *search, const struct code_source *source)
{
    if (!search->build_id.size)
        return;
    g_autofree char *name = module_path_unmarked(text_base_name(source->path));
    if (search->settings->symfs)
        search_try(search, search_recorded_path(search->settings, name));
    search_try_kept(search, "");
    search_try_perf_cache(search, "elf");
    search_try_perf_cache(search, NULL);
    search_try_build_id_links(search, "");
    search_try_debug_dirs(search, name);
}

static void try_kernel_module(struct search *search, const struct code_source *source)
{
    if (g_str_has_suffix(source->path, ".ko") && (search->build_id.size || search->settings->symfs))
        search_try(search, search_recorded_path(search->settings, source->path));
    try_places_of_build(search, source);
}

/* The pid may be another process's by now, so a file has to prove itself, by its id or else by its inode. */
static void try_process(struct search *search, const struct code_source *source)
{
    g_auto(GStrv) paths = search->found ? NULL : process_paths_of(source);
    for (char **path = paths; path && *path && !search->found; path++)
        if (search->build_id.size || identity_judge(source, *path).verdict == IDENTITY_SAME)
            search_try_quietly(search, g_strdup(*path));
}

static void try_program_with_id(struct search *search, const struct code_source *source)
{
    search_try_named(search, search_recorded_path(search->settings, source->path));
    try_places_of_build(search, source);
    try_process(search, source);
}

static void try_program_without_id(struct search *search, const struct code_source *source, char **doubt)
{
    const struct binary_settings *settings = search->settings;
    g_autofree char *path = search_recorded_path(settings, source->path);
    /* Whoever gives --symfs vouches for its files. */
    const struct identity_judgement judgement =
        settings->symfs ? (struct identity_judgement){IDENTITY_SAME, NULL} : identity_judge(source, path);
    /* The file in its own place has its .dwo and .dwp files beside it. But if the recording is a copy, its
     * times prove less than a kept file does. */
    if (judgement.verdict == IDENTITY_SAME && source->recording.started)
        search_try_named(search, g_strdup(path));
    if (source->recording.id)
        search_try(search, kept_path_of_inode(source->recording.id, source->file.inode, source->path));
    if (judgement.verdict == IDENTITY_SAME)
        search_try_named(search, g_strdup(path));
    try_process(search, source);
    if (search->found || judgement.verdict == IDENTITY_SAME)
        return;
    if (judgement.verdict == IDENTITY_OTHER && !settings->trust_binaries) {
        search_miss_record(search->miss, BINARY_UNVERIFIED, "%s %s", path, judgement.reason);
        return;
    }
    search_try_named(search, g_strdup(path));
    if (!settings->trust_binaries)
        *doubt = g_strdup_printf("%s %s", path, judgement.reason);
}

struct elf_file *search_code_file(const struct binary_settings *settings, const struct code_source *source,
                                  struct search_miss *miss, char **doubt)
{
    struct search search = {
        .settings = settings, .wanted = WANT_CODE, .build_id = source->build_id, .miss = miss};
    if (source->kind == CODE_KERNEL)
        try_kernel(&search, source);
    else if (source->kind == CODE_KERNEL_MODULE)
        try_kernel_module(&search, source);
    else if (source->kind == CODE_VDSO)
        try_vdso(&search, source);
    else if (source->build_id.size)
        try_program_with_id(&search, source);
    else
        try_program_without_id(&search, source, doubt);
    return search_finish(&search);
}

struct elf_file *search_download(const struct binary_settings *settings, const struct code_source *source,
                                 bool debug_file, struct search_miss *miss)
{
    struct search search = {
        .settings = settings, .wanted = WANT_ANYTHING, .build_id = source->build_id, .miss = miss};
    search_try_download(&search, debug_file ? DOWNLOAD_DEBUG_INFO : DOWNLOAD_EXECUTABLE, source->name);
    return search_finish(&search);
}
