#include "ui/views/header.h"

#include "analysis/rows/columns.h"
#include "base/text.h"
#include "ui/views/overlay_text.h"

enum { PROGRESS_WIDTH = 10, FULL_TABS_FROM = 76 };

static const struct {
    const char *title;
    const char *action;
} tabs[VIEW_COUNT] = {
    {"1 Hotspots", "hotspots"}, {"2 Top-down", "top-down"}, {"3 Bottom-up", "bottom-up"},
    {"4 Flame", "flame"},       {"5 Timeline", "timeline"}, {"c Callers", "around"},
};

/* NULL when nothing is going on. The caller frees it. */
static char *describe_work(const struct app *app, double *share)
{
    const struct result *result = app->result;
    *share = -1;
    if (result && result->download)
        return g_strdup(result->download);
    if (result && result->detail_share < 1) {
        *share = result->detail_share;
        return g_strdup("reading debug information");
    }
    if (result && result->serial < app->rows_serial &&
        g_get_monotonic_time() - app->asked_time >= SLOW_ANSWER_MICROSECONDS)
        return g_strdup("working");
    if (app->settings->is_live)
        return g_strdup(result && result->is_loaded ? "ended"
                        : app->request.is_paused    ? "paused"
                        : app->decays               ? "live"
                                                    : "live, no decay");
    if (result && result->is_loaded)
        return result->awaits_names ? g_strdup("reading symbols") : NULL;
    *share = result && result->snapshot ? result->snapshot->summary.progress : -1;
    return g_strdup("loading");
}

static void draw_status(const struct app *app, struct pen *pen)
{
    const unsigned notes = overlay_text_count_notes(app);
    if (notes) {
        g_autofree char *text = g_strdup_printf(" ! %u note%s ", notes, notes == 1 ? "" : "s");
        pen_force(pen, STYLE_WARNING);
        pen_put_last(pen, STYLE_WARNING, text);
        pen_force(pen, STYLE_HEADER);
    }
    double share;
    g_autofree char *work = describe_work(app, &share);
    g_autoptr(GString) text = g_string_new(" ");
    if (!work)
        return;
    g_string_append_printf(text, "%s ", work);
    for (int cell = 0; share >= 0 && pen_room(pen) > 70 && cell < PROGRESS_WIDTH; cell++)
        g_string_append(text, cell < share * PROGRESS_WIDTH ? canvas_glyph(&app->canvas, "█", "#")
                                                            : canvas_glyph(&app->canvas, "░", "."));
    if (share >= 0)
        g_string_append_printf(text, " %d%% ", (int)(share * 100));
    pen_put_last(pen, STYLE_HEADER, text->str);
}

static char *name_inputs(const struct app *app)
{
    const struct summary *summary =
        app->result && app->result->snapshot ? &app->result->snapshot->summary : NULL;
    if (!summary || !summary->inputs->len)
        return g_strdup(text_base_name(app->settings->name));
    const char *first = text_base_name(summary_input(summary, 0)->name);
    const guint count = summary->inputs->len;
    if (count == 1)
        return g_strdup(first);
    if (summary_input(summary, 0)->side == SIDE_BASE)
        return g_strdup_printf("%s %s %s", first, canvas_glyph(&app->canvas, "→", "->"),
                               text_base_name(summary_input(summary, 1)->name));
    return g_strdup_printf("%s and %u more", first, count - 1);
}

static void draw_extent(const struct app *app, const struct listing *listing, struct pen *pen)
{
    const struct tally all = listing->unfiltered[SIDE_NEW];
    const uint64_t duration = summary_duration(&app->result->snapshot->summary);
    if (listing->scale.compares) {
        pen_printf(pen, STYLE_HEADER, "  %s %s %s",
                   format_weight(&listing->scale, listing->unfiltered[SIDE_BASE].weight).text,
                   canvas_glyph(&app->canvas, "→", "->"), format_weight(&listing->scale, all.weight).text);
        return;
    }
    pen_printf(pen, STYLE_HEADER, "  %s sample%s", format_count(all.samples).text,
               all.samples == 1 ? "" : "s");
    if (duration)
        pen_printf(pen, STYLE_HEADER, " in %s", format_duration((double)duration).text);
    else if (all.weight != all.samples)
        pen_printf(pen, STYLE_HEADER, ", weight %s", format_weight(&listing->scale, all.weight).text);
}

static void draw_title(const struct app *app)
{
    struct pen pen = pen_at(&app->canvas, app->layout.header, 0);
    pen_force(&pen, STYLE_HEADER);
    draw_status(app, &pen);
    g_autofree char *inputs = name_inputs(app);
    pen_put(&pen, STYLE_HEADER, pen_room(&pen) > 70 ? " callgrove  " : " ");
    pen_put_short(&pen, STYLE_HEADER, inputs, pen_room(&pen) * 2 / 5);
    const struct listing *listing = app_listing(app);
    if (listing) {
        const struct summary *summary = &app->result->snapshot->summary;
        if (summary->events->len > 1 || !g_str_equal(app_event(app)->name, "samples"))
            pen_printf(&pen, STYLE_HEADER, "  %s", app_event(app)->name);
        if (summary->events->len > 1)
            pen_printf(&pen, STYLE_HEADER, " (%u of %u)", listing->event.index + 1, summary->events->len);
        draw_extent(app, listing, &pen);
    }
    pen_fill_to(&pen, STYLE_HEADER, " ", pen.end);
}

static char *describe_arrangement(const struct app *app)
{
    const struct query *query = &app->request.query;
    const struct shape *shape = &query->shape;
    const bool is_hotspots = shape->view == VIEW_HOTSPOTS;
    const struct {
        bool is_on;
        const char *word;
    } switches[] = {
        {query->scope.inline_frames, "inline"},
        {query->scope.fold_recursion, "recursion folded"},
        {query->scope.branch_history, "branches"},
        {shape->key == KEY_LINE, "by line"},
        {shape->key == KEY_ADDRESS && !query->scope.branch_history, "by address"},
        {shape->view == VIEW_FLAME && shape->inverted, "inverted"},
        {is_hotspots && shape->by_total, "by total"},
        {is_hotspots && shape->hotspot_direction == TOWARD_CALLEES, "callees"},
        {shape->by_change, "by change"},
        {shape->normalize, "normalized"},
    };
    GString *text = g_string_new(NULL);
    for (size_t i = 0; i < G_N_ELEMENTS(switches); i++)
        if (switches[i].is_on)
            g_string_append_printf(text, " %s ", switches[i].word);
    if (shape->view != VIEW_FLAME && shape->view != VIEW_TIMELINE)
        g_string_append_printf(text, " %s %s%g%% ", graph_mode_name(shape->mode),
                               canvas_glyph(&app->canvas, "≥", ">="), query->threshold);
    return g_string_free(text, FALSE);
}

/* Where room is short, the other tabs are only their keys. The caller frees it. */
static char *tab_text(const struct app *app, enum view view)
{
    g_autofree char *arrangement = describe_arrangement(app);
    const bool is_full = app->layout.tabs.width - text_printable_width(arrangement) >=
                         FULL_TABS_FROM - (app->request.query.shape.view != VIEW_AROUND) * 16;
    if (view == app->request.query.shape.view)
        return g_strdup_printf("[%s]", view == VIEW_AROUND ? "Callers/callees" : tabs[view].title);
    return view == VIEW_AROUND ? g_strdup("")
                               : g_strdup_printf(" %.*s ", is_full ? INT8_MAX : 1, tabs[view].title);
}

const char *header_tab_action(const struct app *app, int x)
{
    for (enum view view = VIEW_HOTSPOTS; view < VIEW_COUNT; view++) {
        g_autofree char *text = tab_text(app, view);
        if ((x -= text_printable_width(text)) < 0)
            return tabs[view].action;
    }
    return NULL;
}

static void draw_tabs(const struct app *app)
{
    struct pen pen = pen_at(&app->canvas, app->layout.tabs, 0);
    for (enum view view = VIEW_HOTSPOTS; view < VIEW_COUNT; view++) {
        g_autofree char *text = tab_text(app, view);
        pen_put(&pen, view == app->request.query.shape.view ? STYLE_KEY : STYLE_FAINT, text);
    }
    g_autofree char *arrangement = describe_arrangement(app);
    pen_put_last(&pen, STYLE_PLAIN, arrangement);
}

static void draw_filters(const struct app *app)
{
    struct pen pen = pen_at(&app->canvas, app->layout.filters, 0);
    const struct scope *scope = &app->request.query.scope;
    const struct listing *listing = app_listing(app);
    if (listing && scope_equal(scope, &listing->query.scope)) {
        const double share = percent_of((double)listing->scale.whole[SIDE_NEW].weight,
                                        (double)listing->unfiltered[SIDE_NEW].weight);
        pen_printf(&pen, STYLE_STRONG, " %s left:", format_percent(share).text);
    }
    for (uint32_t i = 0; i < scope->filter_count; i++) {
        pen_put(&pen, STYLE_FAINT, i ? ", " : " ");
        pen_put_short(&pen, STYLE_FILTER, scope->filters[i]->label,
                      pen_room(&pen) / (int)(scope->filter_count - i));
    }
    pen_put_last(&pen, STYLE_FAINT, "  percentages are of what is left ");
}

void header_draw(const struct app *app)
{
    draw_title(app);
    draw_tabs(app);
    draw_filters(app);
}
