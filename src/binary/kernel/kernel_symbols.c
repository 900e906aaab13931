#include "binary/kernel/kernel_symbols.h"

#include "binary/files/candidates.h"
#include "binary/files/host.h"
#include "binary/files/kept.h"

static const char RUNNING_KALLSYMS[] = "/proc/kallsyms";

struct kernel_search {
    struct kernel_symbols *symbols;
    struct binary_library *library;
    const struct code_source *source;
    struct search_miss *miss;
};

/* Each boot puts the kernel somewhere else. False when the recording does not say where it was. */
static bool find_kernel_shift(const struct kallsyms *kallsyms, const struct code_source *source,
                              uint64_t *shift)
{
    uint64_t listed;
    if (!source->reference_symbol || !source->reference_address ||
        !kallsyms_landmark(kallsyms, source->reference_symbol, &listed))
        return false;
    *shift = listed - source->reference_address;
    return true;
}

static bool place_kernel(struct kernel_symbols *symbols, const struct kallsyms *kallsyms,
                         const struct code_source *source)
{
    const struct address_range *extent = kallsyms_extent(kallsyms, NULL);
    if (!extent)
        return false;
    find_kernel_shift(kallsyms, source, &symbols->shift);
    symbols->extent = *extent;
    return true;
}

/* A module's code starts on a page, and its first function with it. */
static bool place_module(struct kernel_symbols *symbols, const struct kallsyms *kallsyms,
                         const struct code_source *source)
{
    const struct address_range *extent = kallsyms_extent(kallsyms, source->name);
    if (!extent)
        return false;
    uint64_t kernel_shift = 0;
    find_kernel_shift(kallsyms, source, &kernel_shift);
    const uint64_t first_page = extent->start & -(uint64_t)KERNEL_PAGE_SIZE;
    const bool is_movable = source->load_address && source->load_address % KERNEL_PAGE_SIZE == 0;
    if (!is_movable && kernel_shift)
        return false;
    symbols->shift = is_movable ? first_page - source->load_address : 0;
    symbols->extent = *extent;
    return true;
}

static bool try_list(const struct kernel_search *search, const char *path)
{
    const struct kallsyms *kallsyms = binary_library_kallsyms(search->library, path);
    if (!kallsyms)
        return false;
    const bool is_kernel = search->source->kind == CODE_KERNEL;
    if (kallsyms->hidden) {
        search_miss_record(
            search->miss, BINARY_MISSING,
            "%s hides its addresses; `sysctl kernel.kptr_restrict=0 kernel.perf_event_paranoid=1` "
            "shows them",
            path);
    } else if ((is_kernel ? place_kernel : place_module)(search->symbols, kallsyms, search->source)) {
        search->symbols->kallsyms = kallsyms;
        search->symbols->path = g_strdup(path);
    } else {
        search_miss_record(search->miss, BINARY_MISSING, "%s has no symbols that fit %s", path,
                           search->source->name);
    }
    return search->symbols->kallsyms;
}

static bool try_cached_list(const struct kernel_search *search, const char *leaf)
{
    if (!search->source->kernel_build_id.size)
        return false;
    g_autofree char *path = search_cache_path(&search->source->kernel_build_id, leaf);
    return try_list(search, path);
}

static bool try_kept_list(const struct kernel_search *search)
{
    if (!search->source->kernel_build_id.size)
        return false;
    g_autofree char *path = kept_path_of_build(&search->source->kernel_build_id, ".kallsyms");
    return try_list(search, path);
}

static bool try_running_kernel(const struct kernel_search *search)
{
    const struct code_source *source = search->source;
    if (host_runs_kernel_of(source) && !(source->kind == CODE_KERNEL_MODULE && host_module_differs(source)))
        return try_list(search, RUNNING_KALLSYMS);
    if (!source->kernel_release && !source->kernel_build_id.size)
        search_miss_record(
            search->miss, BINARY_MISSING,
            "the recording does not say which kernel ran (if it was this one, give --kallsyms %s)",
            RUNNING_KALLSYMS);
    search_miss_record(search->miss, BINARY_MISSING, "%s of the recorded kernel%s%s is not what runs here",
                       source->name, source->kernel_release ? " " : "",
                       source->kernel_release ? source->kernel_release : "");
    return false;
}

bool kernel_symbols_init(struct kernel_symbols *symbols, struct binary_library *library,
                         const struct code_source *source, struct search_miss *miss)
{
    *symbols = (struct kernel_symbols){0};
    const struct kernel_search search = {symbols, library, source, miss};
    const char *named = binary_library_settings(library)->kallsyms;
    if (!named)
        return (source->recording.kallsyms && try_list(&search, source->recording.kallsyms)) ||
               try_kept_list(&search) || try_cached_list(&search, "kallsyms") ||
               try_cached_list(&search, NULL) || try_running_kernel(&search);
    if (try_list(&search, named))
        return true;
    search_miss_record(miss, BINARY_MISSING, "%s cannot be read", named);
    return false;
}

void kernel_symbols_deinit(struct kernel_symbols *symbols)
{
    g_free(symbols->path);
}

bool kernel_symbols_find(const struct kernel_symbols *symbols, uint64_t address, struct symbol *symbol)
{
    const uint64_t listed = address + symbols->shift;
    struct symbol found;
    if (!kallsyms_find(symbols->kallsyms, listed, &found) || !address_range_holds(symbols->extent, listed))
        return false;
    const uint64_t end = MIN(found.range.end, symbols->extent.end);
    *symbol = (struct symbol){.linkage_name = found.linkage_name,
                              .range = {found.range.start - symbols->shift, end - symbols->shift}};
    return true;
}
