#include "ui/views/screen.h"

#include "base/text.h"
#include "ui/actions/actions.h"
#include "ui/actions/search.h"
#include "ui/views/header.h"
#include "ui/views/timeline_view.h"

enum {
    SOURCE_BESIDE_FROM = 200,
    SIDE_LIST_BESIDE_FROM = 120,
    SIDE_LIST_PERCENT = 42,
    MOST_MESSAGE_LINES = 4
};
/* On a screen this low, the source and its side list take most of the view's lines. */
enum { LOW_BODY = 30, FEWEST_VIEW_LINES = 4 };

static void lay_out_pane(const struct app *app, struct layout *layout)
{
    struct rect *view = &layout->view;
    if (app->pane.fills_screen)
        layout->source = rect_take_bottom(view, view->height);
    else if (view->width >= SOURCE_BESIDE_FROM)
        layout->source = rect_take_right(view, view->width * app->pane.percent / 100);
    else if (app->request.pane.side_list && view->height < LOW_BODY)
        layout->source = rect_take_bottom(view, view->height - FEWEST_VIEW_LINES);
    else
        layout->source = rect_take_bottom(view, view->height * app->pane.percent / 100);
    rect_take_right(view, layout->source.x > 0);
    struct rect *source = &layout->source;
    if (app->request.pane.side_list == SIDE_LIST_NONE)
        return;
    const bool is_beside = source->width >= SIDE_LIST_BESIDE_FROM;
    layout->side_list = is_beside ? rect_take_right(source, source->width * SIDE_LIST_PERCENT / 100)
                                  : rect_take_bottom(source, source->height / 2);
    rect_take_right(source, is_beside);
}

static void tell_request(struct app *app)
{
    struct request *request = &app->request;
    const enum view view = request->query.shape.view;
    const uint32_t columns = (uint32_t)app->layout.view.width;
    const uint32_t rows = (uint32_t)app->layout.view.height;
    const uint32_t buckets = view == VIEW_TIMELINE ? timeline_view_buckets(app->layout.view.width) : 0;
    const bool wants_locations = view != VIEW_TIMELINE && view != VIEW_FLAME;
    if (request->columns != columns || request->rows != rows || request->timeline_buckets != buckets ||
        request->wants_locations != wants_locations)
        app_ask_details(app);
    request->columns = columns;
    request->rows = rows;
    request->timeline_buckets = buckets;
    request->wants_locations = wants_locations;
}

void screen_lay_out(struct app *app, struct rect whole)
{
    struct layout layout = {.footer = rect_take_bottom(&whole, whole.height > 1)};
    layout.header = rect_take_top(&whole, whole.height > 2);
    layout.tabs = rect_take_top(&whole, whole.height > 4);
    layout.filters = rect_take_top(&whole, whole.height > 4 && app->request.query.scope.filter_count);
    layout.body = layout.view = whole;
    if (app->request.pane.is_open && app->request.query.shape.view != VIEW_TIMELINE)
        lay_out_pane(app, &layout);
    app->layout = layout;
    tell_request(app);
}

void screen_click_tabs(struct app *app, int x)
{
    const char *name = header_tab_action(app, x);
    overlay_close(&app->overlay);
    if (name)
        action_named(name)->run(app);
}

static void draw_hint(const struct app *app, struct pen *pen, const char *hint, bool is_last)
{
    g_auto(GStrv) parts = g_strsplit(hint, ":", 2);
    g_autofree char *key = keymap_describe(app->settings->keymap, action_named(parts[0]), 1);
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

/* Text that is too long for the last line grows upwards, from `raised` lines above it. */
static void draw_over_body(const struct app *app, enum style style, const char *text, int raised)
{
    struct rect area = app->layout.body;
    area.height += app->layout.footer.height - raised;
    canvas_put_wrapped(&app->canvas,
                       rect_take_bottom(&area, MIN(wrapped_height(text, area.width), MOST_MESSAGE_LINES)),
                       style, text);
}

/* Keys that this profile gives a use to. */
static const char *special_hints(const struct app *app)
{
    if (app->overlay.lines || app->focus != FOCUS_VIEW)
        return "";
    if (app->settings->is_live && !(app->result && app->result->is_loaded))
        return app->request.is_paused ? "pause:resume " : "pause:pause ";
    if (app_listing(app) && app_listing(app)->scale.compares)
        return "by-change:by-change ";
    return app_event(app) && app_event(app)->has_history ? "branches:branches " : "";
}

static void draw_footer(const struct app *app)
{
    struct pen pen = pen_at(&app->canvas, app->layout.footer, 0);
    g_autofree char *matches =
        app->focus == FOCUS_VIEW && !app->prompt.error && !app->overlay.lines ? search_describe(app) : NULL;
    if (!app->prompt.kind && !app->message) {
        draw_hint(app, &pen, "quit:quit", true);
        draw_hint(app, &pen, "help:help", true);
    }
    if (matches && !app->message) {
        g_autofree char *spaced = g_strdup_printf(" %s ", matches);
        pen_put_last(&pen, STYLE_FILTER, spaced);
    }
    if (app->prompt.kind) {
        const char *aside = prompt_draw(&app->prompt, &pen);
        if (aside)
            draw_over_body(app, app->prompt.error ? STYLE_WARNING : STYLE_FAINT, aside, 1);
    } else if (app->message) {
        draw_over_body(app, STYLE_STRONG, app->message, 0);
    } else {
        g_autofree char *all = g_strconcat(special_hints(app), app_focused_view(app)->hints, NULL);
        g_auto(GStrv) hints = g_strsplit(all, " ", -1);
        for (char **hint = hints; *hint; hint++)
            draw_hint(app, &pen, *hint, false);
    }
}

/* NULL when there are rows to draw. The caller frees it. */
static char *explain_emptiness(const struct app *app)
{
    const struct listing *listing = app_listing(app);
    const bool is_waiting = !app->result || !app->result->is_loaded;
    if (listing && (listing->rows->len || listing->query.shape.view == VIEW_TIMELINE))
        return NULL;
    if (listing && listing->emptying_filter)
        return g_strdup_printf("No sample is left after the filter: %s. Esc undoes it.",
                               listing->emptying_filter->label);
    if (listing && listing->query.shape.view == VIEW_AROUND)
        return g_strdup("No sample that is left passes through this function. Esc goes back.");
    if (listing && (listing->scale.whole[SIDE_NEW].samples || listing->scale.whole[SIDE_BASE].samples))
        return g_strdup("No row reaches the --percent-limit.");
    return g_strdup(is_waiting ? "Waiting for samples." : "This event has no samples.");
}

static void draw_body(struct app *app)
{
    const struct layout *layout = &app->layout;
    g_autofree char *emptiness = explain_emptiness(app);
    if (emptiness) {
        struct pen pen = pen_at(&app->canvas, layout->view, layout->view.height > 2);
        pen_printf(&pen, STYLE_PLAIN, "  %s", emptiness);
    } else if (layout->view.height && layout->view.width) {
        app_main_view(app)->draw(app, layout->view);
    }
    if (layout->source.height)
        source_view.draw(app, layout->source);
    if (layout->side_list.height)
        side_list_view.draw(app, layout->side_list);
}

void screen_draw(struct app *app)
{
    canvas_begin();
    header_draw(app);
    if (app->overlay.lines)
        overlay_view.draw(app, app->layout.body);
    else
        draw_body(app);
    draw_footer(app);
    canvas_finish();
    /* Only drawing settles how far the rows have scrolled. */
    const uint32_t above = app->rows.cursor - MIN(app->rows.top, app->rows.cursor);
    if (app->request.rows_above_cursor != above && app->request.wants_locations)
        app_ask_details(app);
    app->request.rows_above_cursor = above;
}
