#include "ui/actions/help/help.h"

#include "analysis/rows/guides.h"
#include "base/text.h"
#include "ui/actions/help/context.h"
#include "ui/actions/help/hints.h"

enum { WIDEST_KEYS = 7 };

static void run_choice(struct model *model, const void *action)
{
    model->next_action = action;
}

static void add_action(struct model *model, const struct action *action, const char *section)
{
    const struct keymap *keymap = model->settings->keymap;
    g_autofree char *two_keys = keymap_describe(keymap, action, 2);
    g_autofree char *keys =
        keymap_describe(keymap, action, text_printable_width(two_keys) > WIDEST_KEYS ? 1 : 2);
    struct overlay_line *line = overlay_add(&model->overlay, keys, "%s", action->help);
    line->choice = action;
    line->words = g_strconcat(action->name, " ", section, NULL);
    line->is_faint = !action_applies(action, model);
}

static bool is_hinted(const GArray *hints, const struct action *action)
{
    for (guint i = 0; i < hints->len; i++)
        if (g_array_index(hints, struct hint, i).action == action)
            return true;
    return false;
}

static const char *section_of(const struct action *action)
{
    while (!action->section)
        action--;
    return action->section;
}

static void add_sections(struct model *model, const GArray *hints, bool applies)
{
    const char *heading = NULL;
    for (const struct action *action = model->settings->keymap->actions; action->name; action++) {
        const char *section = applies ? section_of(action) : "Not for this profile, view or row";
        if (is_hinted(hints, action) || action_applies(action, model) != applies)
            continue;
        if (section != heading)
            overlay_add_heading(&model->overlay, heading = section);
        add_action(model, action, section_of(action));
    }
}

static void add_legend(struct model *model)
{
    const struct guide_style *guides = guide_style(model->canvas.unicode);
    struct overlay *overlay = &model->overlay;
    overlay_add_heading(overlay, "Reading a row");
    overlay_add(overlay, "Rel", "its share of its parent");
    overlay_add(overlay, "Total", "samples that pass through it on this path");
    overlay_add(overlay, "Self", "samples whose stack ends there");
    overlay_add(overlay, guides->run, "the only way on from the row above");
    overlay_add(overlay, guides->caller, "a caller, among inlined functions or lines");
    overlay_add(overlay, "(i)", "inlined");
    overlay_add(overlay, "(+)", "inferred from a call instruction");
}

void help_toggle(struct model *model, const struct view_instance *focused)
{
    const bool was_open = overlay_is_open(&model->overlay) && model->overlay.choose == run_choice;
    overlay_close(&model->overlay);
    if (was_open)
        return;
    g_autoptr(GArray) hints = hints_list(model, focused);
    overlay_open(&model->overlay, "Keys");
    model->overlay.choose = run_choice;
    overlay_add_heading(&model->overlay, "Here");
    for (guint i = 0; i < hints->len; i++) {
        const struct action *action = g_array_index(hints, struct hint, i).action;
        add_action(model, action, section_of(action));
    }
    add_sections(model, hints, true);
    add_legend(model);
    add_sections(model, hints, false);
}
