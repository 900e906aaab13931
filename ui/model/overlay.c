#include "ui/model/overlay.h"

#include "base/text.h"

static void clear_line(void *line)
{
    g_free(((struct overlay_line *)line)->label);
    g_free(((struct overlay_line *)line)->text);
}

void overlay_open(struct overlay *overlay, const char *title)
{
    overlay_close(overlay);
    *overlay = (struct overlay){title, .lines = g_array_new(FALSE, FALSE, sizeof(struct overlay_line))};
    g_array_set_clear_func(overlay->lines, clear_line);
}

void overlay_close(struct overlay *overlay)
{
    g_clear_pointer(&overlay->lines, g_array_unref);
}

void overlay_add_heading(struct overlay *overlay, const char *text)
{
    g_array_append_vals(overlay->lines, &(struct overlay_line){g_strdup(text), NULL}, 1);
}

void overlay_add(struct overlay *overlay, const char *label, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *text = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    g_array_append_vals(overlay->lines, &(struct overlay_line){g_strdup(label), text_printable(text)}, 1);
}
