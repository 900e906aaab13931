/* What the frame symbols call a function, a file, a line or a thread when it is shown. */
#include "analysis/names/distinct_names.h"
#include "analysis/names/short_path.h"
#include "analysis/symbols/frame_symbols.h"
#include "base/text.h"

#include <inttypes.h>

/* A new function can change the short name of any other. */
static void shorten_new_functions(struct frame_symbols *symbols)
{
    if (!symbols->short_names)
        symbols->short_names = distinct_names_new();
    while (symbols->shortened_count < tuple_table_count(&symbols->functions))
        distinct_names_add(symbols->short_names,
                           frame_symbols_function(symbols, (function_id){symbols->shortened_count++})->name);
    g_free((void *)symbols->short_name_of_function);
    symbols->short_name_of_function = g_new0(const char *, symbols->shortened_count);
}

const char *frame_symbols_short_name(struct frame_symbols *symbols, function_id function)
{
    if (symbols->shortened_count < tuple_table_count(&symbols->functions))
        shorten_new_functions(symbols);
    const char **known = &symbols->short_name_of_function[function.index];
    if (!*known)
        *known = distinct_names_get(symbols->short_names, frame_symbols_function(symbols, function)->name);
    return *known;
}

/* They are taken from the sites, where a comparison's old files go by the paths of the new ones. */
static void collect_paths(struct frame_symbols *symbols)
{
    g_clear_pointer(&symbols->path_endings, path_endings_free);
    symbols->path_endings = path_endings_new();
    symbols->paths_version = symbols->detail_version;
    g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
    for (uint32_t i = 0; i < symbols->site_count && !symbols->awaits_alignment; i++) {
        const char *file = frame_symbols_line(symbols, symbols->sites[i].line)->file;
        if (file && g_hash_table_add(seen, (void *)file))
            short_path_declare(symbols->path_endings, file);
    }
}

const char *frame_symbols_describe_file(struct frame_symbols *symbols, const char *file)
{
    if (symbols->full_source_paths || !symbols->short_paths)
        return symbols->full_source_paths ? file : text_base_name(file);
    if (!symbols->path_endings || symbols->paths_version != symbols->detail_version)
        collect_paths(symbols);
    return short_path_among(symbols->path_endings, file);
}

const char *frame_symbols_describe_line(struct frame_symbols *symbols, line_id id)
{
    const struct code_line *line = frame_symbols_line(symbols, id);
    if (line->file)
        return string_pool_printf(&symbols->strings, "%s:%u%s",
                                  frame_symbols_describe_file(symbols, line->file), line->number,
                                  line->is_old ? " (old)" : "");
    if (!line->frame_plus_one)
        return "";
    const uint32_t frame = line->frame_plus_one - 1;
    const struct frame_address *at = &symbols->address_of_frame[frame];
    const struct function *function = frame_symbols_function(symbols, symbols->function_of_frame[frame]);
    if (at->has_symbol)
        return string_pool_printf(&symbols->strings, "%s+0x%" PRIx64, function->name,
                                  at->address - at->symbol_start);
    return at->address ? string_pool_printf(&symbols->strings, "%s[0x%" PRIx64 "]", function->identity.module,
                                            at->address)
                       : "";
}

const char *frame_symbols_thread_name(struct frame_symbols *symbols, const char *comm, int32_t tid)
{
    if (comm)
        return comm;
    return tid < 0 ? string_pool_add(&symbols->strings, "[unknown]")
                   : string_pool_printf(&symbols->strings, ":%d", tid);
}
