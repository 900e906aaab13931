#include "ui/views/breadcrumb.h"

#include "analysis/rows/guides.h"
#include "base/text.h"

enum { WIDEST_CRUMB = 28, SEPARATOR_WIDTH = 3 };

const char *row_location(const struct app *app, uint32_t index)
{
    const struct result *result = app->result;
    const uint32_t offset = index - result->first_located;
    return offset < result->locations->len ? g_ptr_array_index(result->locations, offset) : NULL;
}

void breadcrumb_draw(const struct app *app, struct pen *pen)
{
    const struct row *row = app_row(app);
    if (!row)
        return;
    const struct guide_style *guides = guide_style(app->canvas.unicode);
    g_autofree char *own = row_title(row, guides);
    g_autoptr(GPtrArray) ancestors = g_ptr_array_new();
    int room =
        pen_room(pen) - text_printable_width(own) - text_printable_width(guides->ellipsis) - SEPARATOR_WIDTH;
    while (row->parent != NO_INDEX) {
        const struct row *parent = listing_row(app_listing(app), row->parent);
        g_autofree char *title = row_title(parent, guides);
        if ((room -= MIN(text_printable_width(title), WIDEST_CRUMB) + SEPARATOR_WIDTH) < 0)
            break;
        g_ptr_array_add(ancestors, (void *)(row = parent));
    }
    const bool leads_out = app_row(app)->direction == TOWARD_CALLERS;
    const char *separator =
        leads_out ? canvas_glyph(&app->canvas, " ‹ ", " < ") : canvas_glyph(&app->canvas, " › ", " > ");
    if (row->parent != NO_INDEX)
        pen_printf(pen, STYLE_FAINT, "%s%s", guides->ellipsis, separator);
    for (guint i = ancestors->len; i-- > 0;) {
        g_autofree char *title = row_title(g_ptr_array_index(ancestors, i), guides);
        pen_put_short(pen, STYLE_FAINT, title, WIDEST_CRUMB);
        pen_put(pen, STYLE_FAINT, separator);
    }
    pen_put_short(pen, STYLE_STRONG, own, pen_room(pen));
}
