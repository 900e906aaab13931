#include "ui/views/footer.h"

#include "base/text.h"
#include "ui/actions/help/hints.h"
#include "ui/actions/search.h"

enum { MOST_MESSAGE_LINES = 4 };

static void draw_hint(const struct model *model, struct pen *pen, const char *action_name,
                      const char *meaning, bool is_last)
{
    g_autofree char *key = model_key_of(model, action_name);
    g_autofree char *word = g_strdup_printf(" %s ", meaning);
    if (!key[0] || text_printable_width(key) + text_printable_width(word) + 1 > pen_room(pen))
        return;
    if (is_last) {
        pen_put_last(pen, STYLE_FAINT, word);
        pen_put_last(pen, STYLE_KEY, key);
        pen_put_last(pen, STYLE_PLAIN, " ");
    } else {
        pen_printf(pen, STYLE_KEY, " %s", key);
        pen_put(pen, STYLE_FAINT, word);
    }
}

static void draw_at_bottom(const struct model *model, struct rect area, enum style style, const char *text)
{
    canvas_put_wrapped(&model->canvas,
                       rect_take_bottom(&area, MIN(wrapped_height(text, area.width), MOST_MESSAGE_LINES)),
                       style, text);
}

static void draw_matches(const struct model *model, struct pen *pen)
{
    if (model->focus != FOCUS_VIEW || model->prompt.error || overlay_is_open(&model->overlay))
        return;
    g_autofree char *matches = search_describe(model);
    g_autofree char *spaced = matches ? g_strdup_printf(" %s ", matches) : NULL;
    if (spaced)
        pen_put_last(pen, STYLE_FILTER, spaced);
}

static void draw_hints(const struct model *model, struct pen *pen, const struct view_instance *focused)
{
    draw_hint(model, pen, "quit", "quit", true);
    draw_hint(model, pen, "help", "help", true);
    draw_matches(model, pen);
    g_autoptr(GArray) hints = hints_list(model, focused);
    for (guint i = 0; i < hints->len; i++) {
        const struct hint *hint = &g_array_index(hints, struct hint, i);
        draw_hint(model, pen, hint->action->name, hint->word, false);
    }
}

void footer_draw(const struct model *model, struct rect line, struct rect body,
                 const struct view_instance *focused)
{
    struct pen pen = pen_at(&model->canvas, line, 0);
    if (model->prompt.kind) {
        draw_matches(model, &pen);
        const char *aside = prompt_draw(&model->prompt, &pen);
        if (aside)
            draw_at_bottom(model, body, model->prompt.error ? STYLE_WARNING : STYLE_FAINT, aside);
    } else if (model->message) {
        body.height += line.height;
        draw_at_bottom(model, body, STYLE_STRONG, model->message);
    } else {
        draw_hints(model, &pen, focused);
    }
}
