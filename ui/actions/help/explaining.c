#include "ui/actions/help/explaining.h"

#include "analysis/rows/guides.h"

enum { MOST_ANCESTORS = 200 };

void explaining_show_notes(struct model *model)
{
    const struct notes *notes = model->result ? model->result->notes : NULL;
    if (!model_count_notes(model)) {
        model_say(model, notes && model->result->has_final_notes
                             ? "there are no notes: nothing is known to be wrong with this profile"
                             : "there are no notes so far");
        return;
    }
    overlay_open(&model->overlay, "Notes");
    for (guint i = 0; notes && i < notes->items->len; i++) {
        overlay_add(&model->overlay, notes_at(notes, i)->kind, "%s", notes_at(notes, i)->message);
        overlay_add(&model->overlay, "", "%s", "");
    }
    for (guint i = 0; i < model->settings->mistakes->len; i++)
        overlay_add(&model->overlay, "config", "%s",
                    (const char *)g_ptr_array_index(model->settings->mistakes, i));
}

static void add_cost(struct model *model, const char *label, const struct tally *series, enum side side)
{
    const struct scale *scale = &model_listing(model)->scale;
    const struct number_text share = format_value(scale, VALUE_PERCENT, series, side);
    overlay_add(&model->overlay, label, "%s, %s sample%s, weight %s%s%s%s", share.text[0] ? share.text : "0%",
                format_count(series[side].samples).text, series[side].samples == 1 ? "" : "s",
                format_exact(series[side].weight, scale->decimals).text, scale->unit == UNIT_COUNT ? "" : " ",
                scale->unit == UNIT_COUNT ? "" : model_event(model)->unit_name,
                scale->series[side].run_count > 1 ? " in all runs" : "");
}

void explaining_show_details(struct model *model)
{
    const struct row *row = model_row(model);
    if (!row) {
        model_say(model, "no row is selected in this view");
        return;
    }
    const struct guide_style *guides = guide_style(model->canvas.unicode);
    const char *location = model_location(model, model_row_index(model));
    g_autofree char *title = row_title(row, guides);
    overlay_open(&model->overlay, "This row");
    overlay_add(&model->overlay, row->is_inlined ? "inlined" : "name", "%s", title);
    if (row->is_inferred)
        overlay_add(&model->overlay, "inferred",
                    "the recording lacks this frame, and the call instruction in its caller proves it; "
                    "--no-infer leaves it out");
    if (row->module)
        overlay_add(&model->overlay, "module", "%s", row->module);
    if (location && location[0])
        overlay_add(&model->overlay, "line", "%s", location);
    if (row->branches)
        overlay_add(&model->overlay, "branches", "%s", row->branches->text);
    add_cost(model, "total", row->cost.total, SIDE_NEW);
    const bool is_among_callers = row->kind != ROW_HOTSPOT && row->direction == TOWARD_CALLERS;
    add_cost(model, is_among_callers ? "no caller" : "self", row->cost.self, SIDE_NEW);
    if (model_listing(model)->scale.compares) {
        add_cost(model, "old total", row->cost.total, SIDE_BASE);
        add_cost(model, is_among_callers ? "old, no caller" : "old self", row->cost.self, SIDE_BASE);
    }
    for (int count = 0; row->parent != NO_INDEX && count < MOST_ANCESTORS; count++) {
        row = listing_row(model_listing(model), row->parent);
        g_autofree char *above = row_title(row, guides);
        overlay_add(&model->overlay, count ? "" : "below", "%s", above);
    }
}
