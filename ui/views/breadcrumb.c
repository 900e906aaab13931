#include "ui/views/breadcrumb.h"

#include "analysis/rows/guides.h"
#include "base/text.h"

enum { WIDEST_CRUMB = 28, SEPARATOR_WIDTH = 3 };

void breadcrumb_draw(const struct model *model, struct pen *pen)
{
    const struct row *row = model_row(model);
    if (!row)
        return;
    const struct guide_style *guides = guide_style(model->canvas.unicode);
    g_autofree char *own = row_title(row, guides);
    g_autoptr(GPtrArray) ancestors = g_ptr_array_new();
    int room =
        pen_room(pen) - text_printable_width(own) - text_printable_width(guides->ellipsis) - SEPARATOR_WIDTH;
    while (row->parent != NO_INDEX) {
        const struct row *parent = listing_row(model_listing(model), row->parent);
        g_autofree char *title = row_title(parent, guides);
        if ((room -= MIN(text_printable_width(title), WIDEST_CRUMB) + SEPARATOR_WIDTH) < 0)
            break;
        g_ptr_array_add(ancestors, (void *)(row = parent));
    }
    const bool leads_out = model_row(model)->direction == TOWARD_CALLERS;
    const char *separator =
        leads_out ? canvas_glyph(&model->canvas, " ‹ ", " < ") : canvas_glyph(&model->canvas, " › ", " > ");
    if (row->parent != NO_INDEX)
        pen_printf(pen, STYLE_FAINT, "%s%s", guides->ellipsis, separator);
    for (guint i = ancestors->len; i-- > 0;) {
        g_autofree char *title = row_title(g_ptr_array_index(ancestors, i), guides);
        pen_put_short(pen, STYLE_FAINT, title, WIDEST_CRUMB);
        pen_put(pen, STYLE_FAINT, separator);
    }
    pen_put_short(pen, STYLE_STRONG, own, pen_room(pen));
}
