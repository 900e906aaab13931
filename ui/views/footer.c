#include "ui/views/footer.h"

#include "base/text.h"
#include "ui/actions/search.h"

enum { MOST_MESSAGE_LINES = 4 };

static void draw_hint(const struct model *model, struct pen *pen, const char *hint, bool is_last)
{
    g_auto(GStrv) parts = g_strsplit(hint, ":", 2);
    g_autofree char *key = model_key_of(model, parts[0]);
    g_autofree char *word = g_strdup_printf(" %s ", g_strdelimit(parts[1], "-", ' '));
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

/* Keys that this profile gives a use to. */
static const char *special_hints(const struct model *model)
{
    if (overlay_is_open(&model->overlay) || model->focus != FOCUS_VIEW)
        return "";
    if (model->settings->is_live && !(model->result && model->result->is_loaded))
        return model->request.is_paused ? "pause:resume " : "pause:pause ";
    if (model_listing(model) && model_listing(model)->scale.compares)
        return "by-change:by-change ";
    return model_event(model) && model_event(model)->has_history ? "branches:branches " : "";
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

static void draw_hints(const struct model *model, struct pen *pen, const char *view_hints)
{
    draw_hint(model, pen, "quit:quit", true);
    draw_hint(model, pen, "help:help", true);
    draw_matches(model, pen);
    g_autofree char *all = g_strconcat(special_hints(model), view_hints, NULL);
    g_auto(GStrv) hints = g_strsplit(all, " ", -1);
    for (char **hint = hints; *hint; hint++)
        draw_hint(model, pen, *hint, false);
}

void footer_draw(const struct model *model, struct rect line, struct rect body, const char *hints)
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
        draw_hints(model, &pen, hints);
    }
}
