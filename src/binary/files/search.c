#include "binary/files/search.h"

#include "base/text.h"
#include "binary/elf/shared_link.h"
#include "binary/files/debuginfod.h"
#include "binary/files/host.h"
#include "profile/module_name.h"

#include <libdeflate.h>
#include <stdlib.h>

static const char SYSTEM_DEBUG_DIR[] = "/usr/lib/debug";

enum wanted_content { WANT_CODE, WANT_DEBUG_INFO, WANT_ANYTHING };

/* Candidates are tried in turn until one is `found`. */
struct search {
    const struct binary_settings *settings;
    enum wanted_content wanted;
    struct build_id build_id;
    const uint32_t *checksum; /* from a debug link; it decides where a build id cannot */
    struct search_miss *miss;
    struct elf_file *found;
    struct elf_file *second_best; /* the right build, but damaged or with symbols and no DWARF */
};

void search_miss_record(struct search_miss *miss, enum binary_state state, const char *format, ...)
{
    if (state <= miss->state)
        return;
    va_list arguments;
    va_start(arguments, format);
    g_free(miss->problem);
    *miss = (struct search_miss){state, g_strdup_vprintf(format, arguments)};
    va_end(arguments);
}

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

static bool is_same_build(const struct search *search, const struct elf_file *file)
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
    const bool same_build = is_same_build(search, file);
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

static struct elf_file *finish_search(const struct search *search)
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

/* Takes over `path`, which may be NULL. */
static void try_path(struct search *search, char *path)
{
    if (path)
        try_file(search, path, NULL);
    g_free(path);
}

/* The same for the path that the user expects to work, so the reason why it does not is kept. */
static void try_named_path(struct search *search, char *path)
{
    g_autoptr(GError) error = NULL;
    try_file(search, path, &error);
    if (error)
        search_miss_record(search->miss, BINARY_MISSING, "%s: %s", path, error->message);
    g_free(path);
}

static GPtrArray *debug_roots(const struct binary_settings *settings)
{
    GPtrArray *roots = g_ptr_array_new_with_free_func(g_free);
    for (const char *const *folder = settings->debug_dirs; folder && *folder; folder++)
        g_ptr_array_add(roots, g_strdup(*folder));
    if (settings->symfs)
        g_ptr_array_add(roots, search_recorded_path(settings, SYSTEM_DEBUG_DIR));
    g_ptr_array_add(roots, g_strdup(SYSTEM_DEBUG_DIR));
    return roots;
}

static void try_build_id_links(struct search *search, const char *suffix)
{
    g_autoptr(GPtrArray) roots = debug_roots(search->settings);
    for (size_t i = 0; search->build_id.size && i < roots->len; i++)
        try_path(search, build_id_path(roots->pdata[i], &search->build_id, suffix));
}

static void try_cache(struct search *search, const char *leaf)
{
    if (search->build_id.size)
        try_path(search, search_cache_path(&search->build_id, leaf));
}

static void try_debug_dirs(struct search *search, const char *name)
{
    for (const char *const *folder = search->settings->debug_dirs; folder && *folder; folder++)
        try_path(search, g_build_filename(*folder, name, NULL));
}

static void try_download(struct search *search, enum download_kind kind, const char *name)
{
    if (!search->found)
        try_path(search, debuginfod_download(search->settings, kind, &search->build_id, name));
}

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
        try_path(search, search_recorded_path(search->settings, path));
    }
    if (source->path[0] == '/')
        try_path(search, search_recorded_path(search->settings, source->path));
    try_build_id_links(search, ".debug");
    try_debug_dirs(search, "vmlinux");
}

static void try_kernel(struct search *search, const struct code_source *source)
{
    search->wanted = WANT_ANYTHING;
    if (search->settings->vmlinux)
        try_named_path(search, g_strdup(search->settings->vmlinux));
    /* Kernels of one release differ, so an image that nobody named has to prove itself. */
    if (search->settings->kallsyms || !search->build_id.size)
        return;
    try_cache(search, "elf");
    try_kernel_images(search, source);
}

static void try_vdso(struct search *search, const struct code_source *source)
{
    try_cache(search, "vdso");
    try_cache(search, NULL);
    /* Ours is not the "[vdso32]" of the same kernel. */
    if (search->found ||
        (!search->build_id.size && !(g_str_equal(source->path, "[vdso]") && host_runs_kernel_of(source))))
        return;
    struct elf_file *own = host_copy_vdso();
    if (own && is_same_build(search, own))
        search->found = own;
    else
        elf_file_free(own);
}

static void try_module(struct search *search, const struct code_source *source)
{
    const bool is_kernel_module = source->kind == CODE_KERNEL_MODULE;
    if (!is_kernel_module)
        try_named_path(search, search_recorded_path(search->settings, source->path));
    else if (g_str_has_suffix(source->path, ".ko") && (search->build_id.size || search->settings->symfs))
        try_path(search, search_recorded_path(search->settings, source->path));
    if (!search->build_id.size)
        return;
    g_autofree char *name = module_path_unmarked(text_base_name(source->path));
    if (search->settings->symfs)
        try_path(search, search_recorded_path(search->settings, name));
    try_cache(search, "elf");
    try_cache(search, NULL);
    try_build_id_links(search, "");
    try_debug_dirs(search, name);
}

struct elf_file *search_code_file(const struct binary_settings *settings, const struct code_source *source,
                                  struct search_miss *miss)
{
    struct search search = {
        .settings = settings, .wanted = WANT_CODE, .build_id = source->build_id, .miss = miss};
    if (source->kind == CODE_KERNEL)
        try_kernel(&search, source);
    else if (source->kind == CODE_VDSO)
        try_vdso(&search, source);
    else
        try_module(&search, source);
    return finish_search(&search);
}

struct elf_file *search_download(const struct binary_settings *settings, const struct code_source *source,
                                 bool debug_file, struct search_miss *miss)
{
    struct search search = {
        .settings = settings, .wanted = WANT_ANYTHING, .build_id = source->build_id, .miss = miss};
    try_download(&search, debug_file ? DOWNLOAD_DEBUG_INFO : DOWNLOAD_EXECUTABLE, source->name);
    return finish_search(&search);
}

static void try_debug_name(struct search *search, const char *recorded_path, const char *name)
{
    g_autofree char *recorded_folder = g_path_get_dirname(recorded_path);
    g_autofree char *folder = search_recorded_path(search->settings, recorded_folder);
    try_path(search, g_build_filename(folder, name, NULL));
    try_path(search, g_build_filename(folder, ".debug", name, NULL));
    g_autoptr(GPtrArray) roots = debug_roots(search->settings);
    for (size_t i = 0; i < roots->len; i++)
        try_path(search, g_build_filename(roots->pdata[i], recorded_folder, name, NULL));
    try_debug_dirs(search, name);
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
    try_cache(search, "elf");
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
    try_build_id_links(&search, ".debug");
    try_cache(&search, "debug");
    try_debug_link(&search, path, code);
    if (search.build_id.size) {
        g_autofree char *name = g_strconcat(text_base_name(path), ".debug", NULL);
        try_debug_name(&search, path, name);
        try_fuller_twin(&search, path);
    }
    if (source->kind == CODE_FILE)
        try_download(&search, DOWNLOAD_DEBUG_INFO, source->name);
    return finish_search(&search);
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
    try_named_path(&search, linked_path(settings, debug, name));
    try_build_id_links(&search, ".debug");
    if (g_str_has_prefix(name, SYSTEM_DEBUG_DIR))
        try_debug_dirs(&search, name + strlen(SYSTEM_DEBUG_DIR));
    try_debug_dirs(&search, text_base_name(name));
    try_download(&search, DOWNLOAD_DEBUG_INFO, text_base_name(name));
    return finish_search(&search);
}
