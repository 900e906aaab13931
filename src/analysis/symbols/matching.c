#include "analysis/symbols/matching.h"

static function_id merged_function(struct frame_symbols *symbols, function_id id, const char *old_name)
{
    const struct function *function = frame_symbols_function(symbols, id);
    return function->identity.module != old_name
               ? id
               : frame_symbols_add_function(symbols, function->module, function->brief,
                                            function->identity.signature, function->identity.discriminator);
}

void frame_symbols_merge_module(struct frame_symbols *symbols, const char *old_name, module_id successor)
{
    key_map_set(&symbols->successors, (uintptr_t)old_name, successor.index);
    for (uint32_t i = 0; i < symbols->frame_count; i++)
        symbols->function_of_frame[i] = merged_function(symbols, symbols->function_of_frame[i], old_name);
    for (uint32_t i = 0; i < symbols->site_count; i++) {
        struct code_line line = *frame_symbols_own_line(symbols, (site_id){i});
        line.function = merged_function(symbols, line.function, old_name);
        if (line.function.index == symbols->sites[i].function.index)
            continue;
        symbols->sites[i].function = line.function;
        symbols->sites[i].line = symbols->own_lines[i] = frame_symbols_intern_line(symbols, line);
    }
    symbols->naming_version++;
}

struct source_position frame_symbols_own_position(const struct frame_symbols *symbols, site_id site)
{
    const frame_id id = symbols->sites[site.index].frame;
    const struct frame *frame = profile_frame(symbols->profile, id);
    const struct code_line *line = frame_symbols_own_line(symbols, site);
    return (struct source_position){line->file, line->number, frame->module,
                                    symbols->address_of_frame[id.index].address, !frame->input_levels};
}

static line_id aligned_line(struct frame_symbols *symbols, site_id site)
{
    const struct source_position own = frame_symbols_own_position(symbols, site);
    const struct file_alignment *file = alignment_of_base(symbols->alignment, own.module, own.file);
    if (!file)
        return symbols->own_lines[site.index];
    const function_id function = symbols->sites[site.index].function;
    const uint32_t number = file_alignment_new_line(file, function, own.line);
    return frame_symbols_intern_line(
        symbols, (struct code_line){file->now.file, number ? number : own.line, function, .is_old = !number});
}

void frame_symbols_align(struct frame_symbols *symbols, const struct alignment *alignment)
{
    symbols->alignment = alignment;
    symbols->awaits_alignment = false;
    for (site_id site = {0}; site.index < symbols->site_count; site.index++)
        symbols->sites[site.index].line = aligned_line(symbols, site);
    /* Any tree may have split a function by its lines. */
    symbols->naming_version++;
    symbols->detail_version++;
}
