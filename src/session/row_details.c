#include "session/row_details.h"

#include "analysis/my_code/my_code.h"
#include "analysis/tree/my_lines.h"

static bool is_mine(const struct view_cache *views, const struct row *row)
{
    return row->has_function && my_code_has(views->selection->my_code, row->function);
}

static struct row_details describe_row(struct view_cache *views, struct line_texts *texts, uint32_t index)
{
    const struct row *row = listing_row(views->listing, index);
    struct frame_symbols *symbols = &views->workspace->symbols;
    struct row_details details = {.location = "", .is_mine = is_mine(views, row)};
    site_id site;
    if (row->line) {
        details.location = row->place ? row->place : "";
        details.file = row->line->source.file;
        details.text = line_texts_get(texts, &row->line->source);
    } else if (row->has_function && tree_find_hottest_site(view_cache_row_tree(views),
                                                           g_ptr_array_index(views->nodes, index), &site)) {
        const line_id line = symbols->sites[site.index].line;
        details.location = row->kind == ROW_LINE ? ""
                           : row->place          ? row->place
                                                 : frame_symbols_describe_line(symbols, line);
        details.file = frame_symbols_line(symbols, line)->file;
    } else if (row->has_function && row->kind != ROW_LINE) {
        details.location = row->place;
    }
    return details;
}

void row_details_find(struct view_cache *views, struct line_texts *texts, const struct request *request,
                      struct result *result)
{
    const struct viewport *viewport = &request->viewport;
    const uint32_t cursor = request->position.cursor.row;
    if (!views->listing)
        return;
    /* In a flame graph only the cursor's row has room to show any. */
    result->first_detailed = cursor - MIN(cursor, viewport->rows_above_cursor);
    const uint32_t end =
        MIN(result->first_detailed + (viewport->wants_locations ? viewport->rows : request->wants_all_lines),
            views->listing->rows->len);
    for (uint32_t i = result->first_detailed; i < end; i++) {
        const struct row_details details = describe_row(views, texts, i);
        g_array_append_val(result->details, details);
    }
}

struct my_nearest_line row_details_nearest_line(struct view_cache *views, uint32_t index)
{
    const struct row *row = listing_row(views->listing, index);
    struct frame_symbols *symbols = &views->workspace->symbols;
    struct nearest_line nearest;
    if (!row->has_function || is_mine(views, row) ||
        !tree_find_nearest_line(view_cache_row_tree(views), g_ptr_array_index(views->nodes, index),
                                &nearest) ||
        !nearest.is_found)
        return (struct my_nearest_line){0};
    const struct site site = symbols->sites[nearest.site.index];
    const bool has_line = frame_symbols_line(symbols, site.line)->file != NULL;
    return (struct my_nearest_line){row->path,
                                    has_line ? frame_symbols_describe_line(symbols, site.line) : "",
                                    frame_symbols_short_name(symbols, site.function), nearest.percent};
}
