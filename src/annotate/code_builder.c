#include "annotate/code_builder.h"

bool ranges_contain(const GArray *ranges, uint64_t address)
{
    for (guint i = 0; i < ranges->len; i++) {
        const struct address_range *range = &g_array_index(ranges, struct address_range, i);
        if (address >= range->start && address < range->end)
            return true;
    }
    return false;
}

void annotated_code_add_heading(struct annotated_code *code, const char *text)
{
    const struct annotated_line heading = {LINE_HEADING, .source.text = text, .site = NO_INDEX};
    g_array_append_val(code->lines, heading);
}

void annotated_code_fetch_text(struct code_builder *builder, struct annotated_line *line)
{
    const struct source_file *file = source_cache_get(builder->sources, line->file, builder->heaviest_site);
    line->local_path = source_file_local_path(file);
    if (line->number >= 1 && line->number <= file->line_count)
        line->source = file->lines[line->number - 1];
    if (!builder->code->message && g_strcmp0(line->file, builder->code->file) == 0)
        builder->code->message = file->problem;
}
