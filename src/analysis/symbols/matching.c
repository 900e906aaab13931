#include "analysis/symbols/matching.h"

#include "analysis/names/short_name.h"

static function_id merged_function(struct frame_symbols *symbols, function_id id, const char *old_name)
{
    const struct function *function = frame_symbols_function(symbols, id);
    return function->identity.module != old_name
               ? id
               : frame_symbols_add_function(symbols, function->module, function->brief,
                                            function->identity.signature, function->identity.discriminator);
}

void frame_symbols_move_site(struct frame_symbols *symbols, site_id id, function_id function)
{
    struct site *site = &symbols->sites[id.index];
    if (site->function.index == function.index)
        return;
    struct code_line line = *frame_symbols_own_line(symbols, id);
    site->function = line.function = function;
    site->line = symbols->own_lines[id.index] = frame_symbols_intern_line(symbols, line);
    if (frame_symbols_site_of(symbols, site->frame, 0).index == id.index)
        symbols->function_of_frame[site->frame.index] = function;
}

void frame_symbols_merge_module(struct frame_symbols *symbols, const char *old_name, module_id successor)
{
    key_map_set(&symbols->successors, (uintptr_t)old_name, successor.index);
    for (site_id id = {0}; id.index < symbols->site_count; id.index++)
        frame_symbols_move_site(symbols, id,
                                merged_function(symbols, symbols->sites[id.index].function, old_name));
    symbols->naming_version++;
}

function_id frame_symbols_add_old_function(struct frame_symbols *symbols, function_id id)
{
    const struct function *function = frame_symbols_function(symbols, id);
    g_autofree char *brief = g_strconcat(function->old_brief ?: function->brief, OLD_NAME_SUFFIX, NULL);
    g_autofree char *signature = g_strconcat(function->identity.signature, OLD_NAME_SUFFIX, NULL);
    return frame_symbols_add_function(symbols, function->module, brief, signature,
                                      function->identity.discriminator);
}

struct source_position frame_symbols_own_position(const struct frame_symbols *symbols, site_id site)
{
    const frame_id id = symbols->sites[site.index].frame;
    const struct frame *frame = profile_frame(symbols->profile, id);
    const struct code_line *line = frame_symbols_own_line(symbols, site);
    return (struct source_position){line->file, line->number, frame->module,
                                    symbols->address_of_frame[id.index].address, !frame->input_levels};
}

static line_id aligned_line(struct frame_symbols *symbols, site_id site, const bool *is_moved)
{
    const struct source_position own = frame_symbols_own_position(symbols, site);
    const struct file_alignment *file = alignment_of_base(symbols->alignment, own.module, own.file);
    if (!file)
        return symbols->own_lines[site.index];
    const function_id function = symbols->sites[site.index].function;
    const uint32_t number = is_moved[function.index] ? 0 : file_alignment_new_line(file, function, own.line);
    return frame_symbols_intern_line(
        symbols, (struct code_line){file->now.file, number ? number : own.line, function, .is_old = !number});
}

void frame_symbols_align(struct frame_symbols *symbols, const struct alignment *alignment,
                         const bool *is_moved)
{
    symbols->alignment = alignment;
    symbols->awaits_alignment = false;
    for (site_id site = {0}; site.index < symbols->site_count; site.index++)
        symbols->sites[site.index].line = aligned_line(symbols, site, is_moved);
    /* Any tree may have split a function by its lines. */
    symbols->naming_version++;
    symbols->detail_version++;
}
