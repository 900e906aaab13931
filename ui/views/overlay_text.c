#include "ui/views/overlay_text.h"

#include "analysis/rows/guides.h"
#include "ui/actions/actions.h"
#include "ui/views/breadcrumb.h"

enum { KEYS_IN_HELP = 2, MOST_ANCESTORS = 200 };

static void add_legend(struct app *app)
{
    const struct guide_style *guides = guide_style(app->canvas.unicode);
    overlay_add_heading(&app->overlay, "Reading a row");
    overlay_add(&app->overlay, "Rel", "its share of its parent");
    overlay_add(&app->overlay, "Total", "samples that pass through it on this path");
    overlay_add(&app->overlay, "Self", "samples whose stack ends there");
    overlay_add(&app->overlay, guides->run, "the only way on from the row above");
    overlay_add(&app->overlay, guides->caller, "a caller, among inlined functions or lines");
}

void overlay_text_show_help(struct app *app)
{
    overlay_open(&app->overlay, "Keys");
    for (const struct action *action = actions; action->name; action++) {
        if (action->section && g_str_equal(action->section, "Rows"))
            add_legend(app);
        if (action->section)
            overlay_add_heading(&app->overlay, action->section);
        g_autofree char *keys = keymap_describe(app->settings->keymap, action, KEYS_IN_HELP);
        overlay_add(&app->overlay, keys, "%s", action->help);
    }
}

unsigned overlay_text_count_notes(const struct app *app)
{
    return app->settings->mistakes->len +
           (app->result && app->result->notes ? app->result->notes->items->len : 0);
}

void overlay_text_show_notes(struct app *app)
{
    const struct notes *notes = app->result ? app->result->notes : NULL;
    if (!overlay_text_count_notes(app)) {
        app_say(app, notes && app->result->has_final_notes
                         ? "there are no notes: nothing is known to be wrong with this profile"
                         : "there are no notes so far");
        return;
    }
    overlay_open(&app->overlay, "Notes");
    for (guint i = 0; notes && i < notes->items->len; i++) {
        overlay_add(&app->overlay, notes_at(notes, i)->kind, "%s", notes_at(notes, i)->message);
        overlay_add(&app->overlay, "", "%s", "");
    }
    for (guint i = 0; i < app->settings->mistakes->len; i++)
        overlay_add(&app->overlay, "config", "%s",
                    (const char *)g_ptr_array_index(app->settings->mistakes, i));
}

static void add_cost(struct app *app, const char *label, const struct tally *series, enum side side)
{
    const struct scale *scale = &app_listing(app)->scale;
    const struct number_text share = format_value(scale, VALUE_PERCENT, series, side);
    overlay_add(&app->overlay, label, "%s, %s sample%s, weight %s%s%s", share.text[0] ? share.text : "0%",
                format_count(series[side].samples).text, series[side].samples == 1 ? "" : "s",
                format_exact(series[side].weight, scale->decimals).text, scale->unit == UNIT_COUNT ? "" : " ",
                scale->unit == UNIT_COUNT ? "" : app_event(app)->unit_name);
}

void overlay_text_show_details(struct app *app)
{
    const struct row *row = app_row(app);
    if (!row) {
        app_say(app, "no row is selected in this view");
        return;
    }
    const struct guide_style *guides = guide_style(app->canvas.unicode);
    const char *location = row_location(app, app->rows.cursor);
    g_autofree char *title = row_title(row, guides);
    overlay_open(&app->overlay, "This row");
    overlay_add(&app->overlay, row->is_inlined ? "inlined" : "name", "%s", title);
    if (row->module)
        overlay_add(&app->overlay, "module", "%s", row->module);
    if (location && location[0])
        overlay_add(&app->overlay, "line", "%s", location);
    if (row->branches)
        overlay_add(&app->overlay, "branches", "%s", row->branches->text);
    add_cost(app, "total", row->cost.total, SIDE_NEW);
    const bool is_among_callers = row->kind != ROW_HOTSPOT && row->direction == TOWARD_CALLERS;
    add_cost(app, is_among_callers ? "no caller" : "self", row->cost.self, SIDE_NEW);
    if (app_listing(app)->scale.compares) {
        add_cost(app, "old total", row->cost.total, SIDE_BASE);
        add_cost(app, is_among_callers ? "old, no caller" : "old self", row->cost.self, SIDE_BASE);
    }
    for (int count = 0; row->parent != NO_INDEX && count < MOST_ANCESTORS; count++) {
        row = listing_row(app_listing(app), row->parent);
        g_autofree char *above = row_title(row, guides);
        overlay_add(&app->overlay, count ? "" : "below", "%s", above);
    }
}
