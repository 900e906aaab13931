#include "ui/views/header.h"

#include "analysis/rows/columns.h"
#include "analysis/summary/run_length.h"
#include "base/text.h"

enum { PROGRESS_WIDTH = 10 };

/* NULL when nothing is going on. The caller frees it. */
static char *describe_work(const struct model *model, bool is_slow, double *share)
{
    const struct result *result = model->result;
    *share = -1;
    if (result && result->download)
        return g_strdup(result->download);
    if (result && result->detail_share < 1) {
        *share = result->detail_share;
        return g_strdup("reading debug information");
    }
    if (is_slow)
        return g_strdup("working");
    if (model->settings->is_live)
        return g_strdup(result && result->is_loaded ? "ended"
                        : model->request.is_paused  ? "paused"
                        : model->decays             ? "live"
                                                    : "live, no decay");
    if (result && result->is_loaded)
        return result->awaits_names ? g_strdup("reading symbols") : NULL;
    *share = result && result->snapshot ? result->snapshot->summary.progress : -1;
    return g_strdup("loading");
}

static void draw_status(const struct model *model, bool is_slow, struct pen *pen)
{
    const unsigned notes = model_count_notes(model);
    if (notes) {
        g_autofree char *text = g_strdup_printf(" ! %u note%s ", notes, notes == 1 ? "" : "s");
        pen_force(pen, STYLE_WARNING);
        pen_put_last(pen, STYLE_WARNING, text);
        pen_force(pen, STYLE_HEADER);
    }
    double share;
    g_autofree char *work = describe_work(model, is_slow, &share);
    g_autoptr(GString) text = g_string_new(" ");
    if (!work)
        return;
    g_string_append_printf(text, "%s ", work);
    for (int cell = 0; share >= 0 && pen_room(pen) > 70 && cell < PROGRESS_WIDTH; cell++)
        g_string_append(text, cell < share * PROGRESS_WIDTH ? canvas_glyph(&model->canvas, "█", "#")
                                                            : canvas_glyph(&model->canvas, "░", "."));
    if (share >= 0)
        g_string_append_printf(text, " %d%% ", (int)(share * 100));
    pen_put_last(pen, STYLE_HEADER, text->str);
}

static char *name_inputs(const struct model *model)
{
    const struct summary *summary =
        model->result && model->result->snapshot ? &model->result->snapshot->summary : NULL;
    if (!summary || !summary->inputs->len)
        return g_strdup(text_base_name(model->settings->name));
    const char *first = text_base_name(summary_input(summary, 0)->name);
    const guint count = summary->inputs->len;
    if (count == 1)
        return g_strdup(first);
    guint first_new = 0;
    while (first_new < count && summary_input(summary, first_new)->side == SIDE_BASE)
        first_new++;
    if (first_new && first_new < count)
        return g_strdup_printf("%s %s %s", first, canvas_glyph(&model->canvas, "→", "->"),
                               text_base_name(summary_input(summary, first_new)->name));
    return g_strdup_printf("%s and %u more", first, count - 1);
}

static void draw_extent(const struct model *model, const struct listing *listing, struct pen *pen)
{
    const struct tally all = listing->unfiltered[SIDE_NEW];
    const uint64_t duration = run_longest(&model->result->snapshot->summary);
    if (listing->scale.compares) {
        const struct scale scale = scale_unnormalized(&listing->scale);
        pen_printf(pen, STYLE_HEADER, "  %s %s %s  %s",
                   format_side_weight(&scale, SIDE_BASE, scale.whole[SIDE_BASE].weight).text,
                   canvas_glyph(&model->canvas, "→", "->"),
                   format_side_weight(&scale, SIDE_NEW, scale.whole[SIDE_NEW].weight).text,
                   format_own_change(&scale, scale.whole).text);
        g_autofree char *runs = g_strdup_printf(
            "  means of %u and %u runs", scale.series[SIDE_BASE].run_count, scale.series[SIDE_NEW].run_count);
        if (scale_run_count(&scale))
            pen_put(pen, STYLE_HEADER, (int)strlen(runs) <= pen_room(pen) ? runs : "  means");
        return;
    }
    pen_printf(pen, STYLE_HEADER, "  %s sample%s", format_count(all.samples).text,
               all.samples == 1 ? "" : "s");
    if (duration)
        pen_printf(pen, STYLE_HEADER, " in %s", format_duration((double)duration).text);
    else if (all.weight != all.samples)
        pen_printf(pen, STYLE_HEADER, ", weight %s", format_weight(&listing->scale, all.weight).text);
    const double cores = run_cores_busy(&model->result->snapshot->summary);
    g_autofree char *load = g_strdup_printf(cores < 0.095 ? ", %.2f cores busy" : ", %.1f cores busy", cores);
    if (cores > 0 && (int)strlen(load) <= pen_room(pen))
        pen_put(pen, STYLE_HEADER, load);
}

void header_draw_title(const struct model *model, struct rect line, bool is_slow)
{
    struct pen pen = pen_at(&model->canvas, line, 0);
    pen_force(&pen, STYLE_HEADER);
    draw_status(model, is_slow, &pen);
    g_autofree char *inputs = name_inputs(model);
    pen_put(&pen, STYLE_HEADER, pen_room(&pen) > 70 ? " callgrove  " : " ");
    pen_put_short(&pen, STYLE_HEADER, inputs, pen_room(&pen) * 2 / 5);
    const struct listing *listing = model_listing(model);
    if (listing) {
        const struct summary *summary = &model->result->snapshot->summary;
        if (summary->events->len > 1 || !g_str_equal(model_event(model)->name, "samples"))
            pen_printf(&pen, STYLE_HEADER, "  %s", model_event(model)->name);
        if (summary->events->len > 1)
            pen_printf(&pen, STYLE_HEADER, " (%u of %u)", listing->event.index + 1, summary->events->len);
        draw_extent(model, listing, &pen);
    }
    pen_fill_to(&pen, STYLE_HEADER, " ", pen.end);
}

static char *describe_arrangement(const struct model *model, bool with_defaults)
{
    const struct query *query = &model->request.query;
    const struct shape *shape = &query->shape;
    GString *text = g_string_new(query->scope.inline_frames ? " inline " : "");
    g_string_append(text, query->scope.fold_recursion ? " recursion folded " : "");
    g_string_append(text, query->scope.branch_history ? " branches " : "");
    g_string_append(text, shape->key == KEY_LINE ? " by line " : "");
    g_string_append(text, shape->key == KEY_ADDRESS && !query->scope.branch_history ? " by address " : "");
    if (model->views[shape->view]->describe)
        model->views[shape->view]->describe(shape, text);
    g_string_append(text, shape->by_change ? " by change " : "");
    g_string_append(text, shape->normalize ? " normalized " : "");
    const bool is_default =
        shape->mode == query_default().shape.mode && query->threshold == query_default().threshold;
    if (shape_traits(shape)->layout == LAYOUT_ROWS && (with_defaults || !is_default))
        g_string_append_printf(text, " %s %s%g%% ", graph_mode_name(shape->mode),
                               canvas_glyph(&model->canvas, "≥", ">="), query->threshold);
    return g_string_free(text, FALSE);
}

/* Empty for an action that has no tab now. Unless `is_full`, only the current tab has its title. The caller
 * frees it. */
static char *tab_text(const struct model *model, const struct action *action, bool is_full)
{
    const struct view_class *class = action->view;
    const bool is_current = class && class == model->views[model_view(model)];
    if (!class || class->is_hidden_tab)
        return is_current ? g_strdup_printf("[%s]", class->title) : g_strdup("");
    /* The config may have given the tab's key to another action. */
    const struct action *owner = keymap_find(model->settings->keymap, action->keys[0]);
    g_autofree char *key =
        !owner || owner == action ? g_strdup(action->keys) : model_key_of(model, action->name);
    g_autofree char *text = is_full || is_current || !key[0]
                                ? g_strconcat(key, key[0] ? " " : "", class->title, NULL)
                                : g_strdup(key);
    return g_strdup_printf(is_current ? "[%s]" : " %s ", text);
}

static bool has_room_for_titles(const struct model *model, struct rect line, bool with_defaults)
{
    g_autofree char *arrangement = describe_arrangement(model, with_defaults);
    int width = text_printable_width(arrangement);
    for (const struct action *action = model->settings->keymap->actions; action->name; action++) {
        g_autofree char *text = tab_text(model, action, true);
        width += text_printable_width(text);
    }
    return width <= line.width;
}

const struct action *header_tab_at(const struct model *model, struct rect line, int x)
{
    const bool is_full = has_room_for_titles(model, line, false);
    for (const struct action *action = model->settings->keymap->actions; action->name; action++) {
        g_autofree char *text = tab_text(model, action, is_full);
        if ((x -= text_printable_width(text)) < 0)
            return action;
    }
    return NULL;
}

void header_draw_tabs(const struct model *model, struct rect line)
{
    struct pen pen = pen_at(&model->canvas, line, 0);
    const bool is_full = has_room_for_titles(model, line, false);
    for (const struct action *action = model->settings->keymap->actions; action->name; action++) {
        g_autofree char *text = tab_text(model, action, is_full);
        pen_put(&pen, action->view == model->views[model_view(model)] ? STYLE_KEY : STYLE_FAINT, text);
    }
    g_autofree char *arrangement =
        describe_arrangement(model, !is_full || has_room_for_titles(model, line, true));
    pen_put_last(&pen, STYLE_PLAIN, arrangement);
}

void header_draw_filters(const struct model *model, struct rect line)
{
    struct pen pen = pen_at(&model->canvas, line, 0);
    const struct scope *scope = &model->request.query.scope;
    const struct listing *listing = model_listing(model);
    if (listing && scope_equal(scope, &listing->query.scope)) {
        const double share = percent_of((double)listing->scale.whole[SIDE_NEW].weight,
                                        (double)listing->unfiltered[SIDE_NEW].weight);
        pen_printf(&pen, STYLE_STRONG, " %s left:", format_percent(share).text);
    }
    const unsigned count = model_count_filters(model);
    for (uint32_t i = 0, drawn = 0; i < scope->filter_count; i++) {
        if (scope->filters[i]->effect == DECIDES_MY_CODE)
            continue;
        pen_put(&pen, STYLE_FAINT, drawn ? ", " : " ");
        pen_put_short(&pen, STYLE_FILTER, scope->filters[i]->label, pen_room(&pen) / (int)(count - drawn++));
    }
    pen_put_last(&pen, STYLE_FAINT, "  percentages are of what is left ");
}
