#include "ui/views/breadcrumb.h"

#include "base/text.h"
#include "ui/views/row_label.h"

enum { WIDEST_CRUMB = 28, SEPARATOR_WIDTH = 3 };

void breadcrumb_draw(const struct model *model, const struct row *row, struct pen *pen)
{
    const char *ellipsis = canvas_glyph(&model->canvas, "…", "...");
    g_autoptr(GPtrArray) ancestors = g_ptr_array_new();
    int room = pen_room(pen) - row_label_width(model, row) - text_printable_width(ellipsis) - SEPARATOR_WIDTH;
    const struct row *first = row;
    while (first->parent != NO_INDEX) {
        const struct row *parent = listing_row(model_listing(model), first->parent);
        if ((room -= MIN(row_label_width(model, parent), WIDEST_CRUMB) + SEPARATOR_WIDTH) < 0)
            break;
        g_ptr_array_add(ancestors, (void *)(first = parent));
    }
    const char *separator = row->direction == TOWARD_CALLERS ? canvas_glyph(&model->canvas, " ‹ ", " < ")
                                                             : canvas_glyph(&model->canvas, " › ", " > ");
    if (first->parent != NO_INDEX)
        pen_printf(pen, STYLE_FAINT, "%s%s", ellipsis, separator);
    for (guint i = ancestors->len; i-- > 0;) {
        row_label_draw(model, g_ptr_array_index(ancestors, i), pen, STYLE_FAINT, WIDEST_CRUMB);
        pen_put(pen, STYLE_FAINT, separator);
    }
    row_label_draw(model, row, pen, STYLE_STRONG, pen_room(pen));
}
