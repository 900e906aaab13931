#include "binary/files/candidates.h"

#include "binary/elf/shared_link.h"
#include "binary/files/download_queue.h"
#include "binary/files/kept.h"
#include "profile/module_name.h"

#include <libdeflate.h>
#include <stdlib.h>

char *search_recorded_path(const struct binary_settings *settings, const char *path)
{
    g_autofree char *plain = module_path_unmarked(path);
    return settings->symfs ? g_build_filename(settings->symfs, plain, NULL) : g_steal_pointer(&plain);
}

static char *build_id_path(const char *root, const struct build_id *id, const char *suffix)
{
    char text[BUILD_ID_TEXT_SIZE] = "";
    build_id_format(id, text);
    return g_strdup_printf("%s/.build-id/%.2s/%s%s", root, text, text + 2, suffix);
}

char *search_cache_path(const struct build_id *id, const char *leaf)
{
    const char *chosen = getenv("PERF_BUILDID_DIR");
    g_autofree char *root = chosen ? g_strdup(chosen) : g_build_filename(g_get_home_dir(), ".debug", NULL);
    const struct build_id recorded = build_id_from_bytes(id->bytes, id->size);
    g_autofree char *folder = build_id_path(root, &recorded, "");
    return g_build_filename(folder, leaf, NULL);
}

bool search_is_same_build(const struct search *search, const struct elf_file *file)
{
    if (search->build_id.size && (file->build_id.size || !search->checksum))
        return build_id_equal(&search->build_id, &file->build_id);
    return !search->checksum || libdeflate_crc32(0, file->bytes, file->size) == *search->checksum;
}

static void record_mismatch(const struct search *search, const struct elf_file *file)
{
    char found[BUILD_ID_TEXT_SIZE], wanted[BUILD_ID_TEXT_SIZE];
    search_miss_record(search->miss, BINARY_MISMATCHED, "%s is another build (build id %s, not %s)",
                       file->path, file->build_id.size ? build_id_format(&file->build_id, found) : "none",
                       build_id_format(&search->build_id, wanted));
}

static bool has_wanted_content(const struct search *search, const struct elf_file *file)
{
    if (search->wanted == WANT_DEBUG_INFO)
        return elf_file_debug_section(file, "info");
    return search->wanted == WANT_ANYTHING || !file->debug_only;
}

static bool is_better_than_nothing(const struct search *search, const struct elf_file *file)
{
    return has_wanted_content(search, file) ||
           (search->wanted == WANT_DEBUG_INFO && elf_file_section_of_type(file, SHT_SYMTAB));
}

static void consider(struct search *search, struct elf_file *file)
{
    file->build_id = shared_link_id_of(file);
    const bool same_build = search_is_same_build(search, file);
    if (file->damaged && (same_build || !file->build_id.size))
        search_miss_record(search->miss, BINARY_DAMAGED, "%s is cut short or has damaged headers",
                           file->path);
    if (!same_build)
        record_mismatch(search, file);
    else if (!file->damaged && has_wanted_content(search, file))
        search->found = g_steal_pointer(&file);
    else if (!search->second_best && is_better_than_nothing(search, file))
        search->second_best = g_steal_pointer(&file);
    elf_file_free(file);
}

struct elf_file *search_finish(const struct search *search)
{
    if (!search->found)
        return search->second_best;
    elf_file_free(search->second_best);
    return search->found;
}

static void try_file(struct search *search, const char *path, GError **error)
{
    struct mapped_file mapping;
    if (search->found || !mapped_file_open(&mapping, path, error))
        return;
    struct elf_file *file = elf_file_from_mapping(&mapping);
    if (file)
        consider(search, file);
    else
        search_miss_record(search->miss, BINARY_DAMAGED, "%s is not a readable ELF file", path);
}

void search_try(struct search *search, char *path)
{
    if (path)
        try_file(search, path, NULL);
    g_free(path);
}

void search_try_named(struct search *search, char *path)
{
    g_autoptr(GError) error = NULL;
    try_file(search, path, &error);
    if (error)
        search_miss_record(search->miss, BINARY_MISSING, "%s: %s", path, error->message);
    g_free(path);
}

void search_try_quietly(struct search *search, char *path)
{
    struct search_miss *const miss = search->miss;
    struct search_miss ignored = {0};
    search->miss = &ignored;
    search_try(search, path);
    search->miss = miss;
    g_free(ignored.problem);
}

GPtrArray *search_debug_roots(const struct search *search)
{
    const struct binary_settings *settings = search->settings;
    GPtrArray *roots = g_ptr_array_new_with_free_func(g_free);
    for (const char *const *folder = settings->debug_dirs; folder && *folder; folder++)
        g_ptr_array_add(roots, g_strdup(*folder));
    if (settings->symfs)
        g_ptr_array_add(roots, search_recorded_path(settings, SYSTEM_DEBUG_DIR));
    g_ptr_array_add(roots, g_strdup(SYSTEM_DEBUG_DIR));
    if (search->process_root)
        g_ptr_array_add(roots, g_build_filename(search->process_root, SYSTEM_DEBUG_DIR, NULL));
    return roots;
}

void search_try_build_id_links(struct search *search, const char *suffix)
{
    g_autoptr(GPtrArray) roots = search_debug_roots(search);
    for (size_t i = 0; search->build_id.size && i < roots->len; i++)
        search_try(search, build_id_path(roots->pdata[i], &search->build_id, suffix));
}

void search_try_perf_cache(struct search *search, const char *leaf)
{
    if (search->build_id.size)
        search_try(search, search_cache_path(&search->build_id, leaf));
}

void search_try_kept(struct search *search, const char *suffix)
{
    if (search->build_id.size)
        search_try(search, kept_path_of_build(&search->build_id, suffix));
}

void search_try_debug_dirs(struct search *search, const char *name)
{
    for (const char *const *folder = search->settings->debug_dirs; folder && *folder; folder++)
        search_try(search, g_build_filename(*folder, name, NULL));
}

void search_try_download(struct search *search, enum download_kind kind, const char *name)
{
    const struct binary_settings *settings = search->settings;
    if (search->found)
        return;
    if (settings->download_queue)
        search_try(search, download_queue_get(settings->download_queue, settings->download_requester, kind,
                                              &search->build_id, name));
    else
        search_try(search, debuginfod_download(settings, kind, &search->build_id, name, NULL));
}
