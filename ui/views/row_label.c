#include "ui/views/row_label.h"

#include "analysis/rows/guides.h"
#include "base/text.h"
#include "ui/actions/search.h"

/* The caller frees it. */
static char *row_label(const struct model *model, const struct row *row)
{
    return row->is_named_by_function && row->kind != ROW_LINE
               ? g_strdup(row->short_name)
               : row_title(row, guide_style(model->canvas.unicode));
}

int row_label_width(const struct model *model, const struct row *row)
{
    g_autofree char *label = row_label(model, row);
    return text_printable_width(label);
}

void row_label_draw(const struct model *model, const struct row *row, struct pen *pen, enum style style,
                    int width)
{
    g_autofree char *label = row_label(model, row);
    if (row->is_named_by_function && row->kind != ROW_LINE)
        pen_put_name(pen, style, label, width);
    else
        pen_put_short(pen, style, label, width);
}

enum style row_label_style(const struct model *model, const struct row *row)
{
    if (search_matches(model, row))
        return STYLE_MATCH;
    if (row->kind == ROW_MORE || row->kind == ROW_LINE)
        return row->kind == ROW_MORE ? STYLE_FAINT : STYLE_LOCATION;
    /* Where there is nothing but the user's code, the colour would say nothing. */
    const struct listing *listing = model_listing(model);
    if (model->result->snapshot->module_count > 1 &&
        !scope_find_filter(&listing->query.scope, FILTER_MY_CODE) &&
        model_row_is_mine(model, (uint32_t)(row - listing_row(listing, 0))))
        return STYLE_MINE;
    return row->is_inlined ? STYLE_INLINED : row->is_kernel ? STYLE_KERNEL : STYLE_PLAIN;
}
