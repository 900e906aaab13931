#include "ui/model/overlay.h"

#include "base/text.h"

static void clear_line(void *line)
{
    g_free(((struct overlay_line *)line)->label);
    g_free(((struct overlay_line *)line)->text);
    g_free(((struct overlay_line *)line)->words);
}

void overlay_open(struct overlay *overlay, const char *title)
{
    overlay_close(overlay);
    *overlay = (struct overlay){title, .lines = g_array_new(FALSE, FALSE, sizeof(struct overlay_line)),
                                .storage = g_ptr_array_new_with_free_func(g_free), .selected = NO_LINE};
    g_array_set_clear_func(overlay->lines, clear_line);
}

void overlay_close(struct overlay *overlay)
{
    g_clear_pointer(&overlay->lines, g_array_unref);
    g_clear_pointer(&overlay->storage, g_ptr_array_unref);
    g_clear_pointer(&overlay->filter, g_strfreev);
}

void overlay_add_heading(struct overlay *overlay, const char *text)
{
    g_array_append_vals(overlay->lines, &(struct overlay_line){.label = g_strdup(text)}, 1);
}

struct overlay_line *overlay_add(struct overlay *overlay, const char *label, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *text = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    g_array_append_vals(overlay->lines, &(struct overlay_line){g_strdup(label), .text = text_printable(text)},
                        1);
    return overlay_line_at(overlay, (int)overlay->lines->len - 1);
}

bool overlay_shows(const struct overlay *overlay, const struct overlay_line *line)
{
    if (!overlay->filter || !line->choice)
        return !overlay->filter;
    g_autofree char *all = g_strconcat(line->label, " ", line->text, " ", line->words, NULL);
    for (char **word = overlay->filter; *word; word++)
        if (!strcasestr(all, *word))
            return false;
    return true;
}

/* The exact name is best, then a part of the name, then any other. Among equals, one that applies. */
static int rate(const struct overlay_line *line, const char *text)
{
    g_autofree char *name = line->words ? g_strndup(line->words, strcspn(line->words, " ")) : g_strdup("");
    g_strdelimit(name, "-", ' ');
    return 2 * (g_ascii_strcasecmp(name, text) == 0 ? 3 : strcasestr(name, text) ? 2 : 1) + !line->is_faint;
}

void overlay_narrow(struct overlay *overlay, const char *text)
{
    g_autofree char *words = g_strstrip(g_strdelimit(g_strdup(text), "-", ' '));
    g_strfreev(overlay->filter);
    overlay->filter = words[0] ? g_strsplit(words, " ", -1) : NULL;
    overlay->selected = NO_LINE;
    overlay->top = 0;
    for (int i = 0, best = 0; overlay->filter && i < (int)overlay->lines->len; i++) {
        const struct overlay_line *line = overlay_line_at(overlay, i);
        if (overlay_shows(overlay, line) && rate(line, words) > best) {
            best = rate(line, words);
            overlay->selected = i;
        }
    }
}

void overlay_choose(struct overlay *overlay, struct model *model)
{
    const void *choice =
        overlay->selected == NO_LINE ? NULL : overlay_line_at(overlay, overlay->selected)->choice;
    GPtrArray *storage = g_steal_pointer(&overlay->storage);
    overlay_close(overlay);
    if (choice)
        overlay->choose(model, choice);
    g_ptr_array_unref(storage);
}
