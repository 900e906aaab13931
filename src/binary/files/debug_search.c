/* Finds the separate files that hold a module's debug information. */
#include "binary/files/search.h"

#include "base/text.h"
#include "binary/elf/shared_link.h"
#include "binary/files/process.h"
#include "profile/module_name.h"

#include <stdlib.h>

static void try_debug_name(struct search *search, const char *recorded_path, const char *name)
{
    g_autofree char *recorded_folder = g_path_get_dirname(recorded_path);
    g_autofree char *folder = search_recorded_path(search->settings, recorded_folder);
    search_try(search, g_build_filename(folder, name, NULL));
    search_try(search, g_build_filename(folder, ".debug", name, NULL));
    g_autoptr(GPtrArray) roots = search_debug_roots(search);
    for (size_t i = 0; i < roots->len; i++)
        search_try(search, g_build_filename(roots->pdata[i], recorded_folder, name, NULL));
    search_try_debug_dirs(search, name);
    if (search->process_root) {
        search_try(search, g_build_filename(search->process_root, recorded_folder, name, NULL));
        search_try(search, g_build_filename(search->process_root, recorded_folder, ".debug", name, NULL));
    }
}

static void try_debug_link(struct search *search, const char *recorded_path, const struct elf_file *code)
{
    struct cursor link = elf_section_cursor(code, elf_file_section(code, ".gnu_debuglink"));
    const char *name = cursor_string(&link);
    cursor_take(&link, -(strlen(name) + 1) & 3);
    const uint32_t checksum = cursor_u32(&link);
    if (link.failed)
        return;
    search->checksum = &checksum;
    try_debug_name(search, recorded_path, name);
    search->checksum = NULL;
}

/* A program that was stripped after it was recorded, or for shipping, has one. Whatever else has its name is
 * not a damaged debug file. */
static void try_fuller_twin(struct search *search, const char *recorded_path)
{
    struct search_miss *const miss = search->miss;
    struct search_miss ignored = {0};
    search->miss = &ignored;
    try_debug_name(search, recorded_path, text_base_name(recorded_path));
    search_try_perf_cache(search, "elf");
    search_try_kept(search, "");
    search->miss = miss;
    g_free(ignored.problem);
}

struct elf_file *search_debug_file(const struct binary_settings *settings, const struct code_source *source,
                                   const struct elf_file *code, struct search_miss *miss)
{
    struct search search = {.settings = settings,
                            .wanted = WANT_DEBUG_INFO,
                            .build_id = code ? code->build_id : source->build_id,
                            .miss = miss};
    g_autofree char *path = module_path_unmarked(source->path);
    g_autofree char *process_root = process_root_of(source);
    search.process_root = process_root;
    search_try_build_id_links(&search, ".debug");
    search_try_kept(&search, ".debug");
    search_try_perf_cache(&search, "debug");
    try_debug_link(&search, path, code);
    if (search.build_id.size) {
        g_autofree char *name = g_strconcat(text_base_name(path), ".debug", NULL);
        try_debug_name(&search, path, name);
        try_fuller_twin(&search, path);
    }
    if (source->kind == CODE_FILE)
        search_try_download(&search, DOWNLOAD_DEBUG_INFO, source->name);
    return search_finish(&search);
}

/* A relative link starts from where the file really is, not from its link under .build-id. */
static char *linked_path(const struct binary_settings *settings, const struct elf_file *debug,
                         const char *link)
{
    if (g_path_is_absolute(link))
        return search_recorded_path(settings, link);
    g_autofree char *real_path = realpath(debug->path, NULL);
    g_autofree char *folder = g_path_get_dirname(real_path ? real_path : debug->path);
    return g_build_filename(folder, link, NULL);
}

struct elf_file *search_shared_debug_file(const struct binary_settings *settings,
                                          const struct elf_file *debug, struct search_miss *miss)
{
    const struct shared_link link = shared_link_read(debug);
    const char *name = link.path;
    struct search search = {.settings = settings, .wanted = WANT_ANYTHING, .build_id = link.id, .miss = miss};
    if (!search.build_id.size)
        return NULL;
    search_try_named(&search, linked_path(settings, debug, name));
    search_try_build_id_links(&search, ".debug");
    if (g_str_has_prefix(name, SYSTEM_DEBUG_DIR))
        search_try_debug_dirs(&search, name + strlen(SYSTEM_DEBUG_DIR));
    search_try_debug_dirs(&search, text_base_name(name));
    search_try_download(&search, DOWNLOAD_DEBUG_INFO, text_base_name(name));
    return search_finish(&search);
}
