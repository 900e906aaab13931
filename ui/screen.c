#include "ui/screen.h"

#include "ui/views/footer.h"
#include "ui/views/header.h"

extern const struct view_class source_view;
extern const struct view_class side_list_view;
extern const struct view_class overlay_view;

enum { SOURCE_BESIDE_FROM = 200, SIDE_LIST_BESIDE_FROM = 120, SIDE_LIST_PERCENT = 42 };
/* On a screen this low, the source and its side list take most of the view's lines. */
enum { LOW_BODY = 30, FEWEST_VIEW_LINES = 4 };

static struct view_instance instance_new(const struct view_class *class)
{
    return (struct view_instance){class, g_malloc0(class->operations->state_size)};
}

static void instance_free(struct view_instance view)
{
    if (view.class->operations->deinit)
        view.class->operations->deinit(view.state);
    g_free(view.state);
}

void screen_init(struct screen *screen, const struct model *model)
{
    *screen = (struct screen){.source = instance_new(&source_view),
                              .side_list = instance_new(&side_list_view),
                              .overlay = instance_new(&overlay_view)};
    for (int view = 0; view < VIEW_COUNT; view++)
        screen->views[view] = instance_new(model->views[view]);
}

void screen_deinit(struct screen *screen)
{
    for (int view = 0; view < VIEW_COUNT; view++)
        instance_free(screen->views[view]);
    instance_free(screen->source);
    instance_free(screen->side_list);
    instance_free(screen->overlay);
}

/* That of the rows on the screen, which trails the request's for a moment. */
static const struct view_instance *shown_view(const struct screen *screen, const struct model *model)
{
    return &screen->views[model_listing(model) ? model_listing(model)->query.shape.view : model_view(model)];
}

const struct view_instance *screen_view_under_overlay(const struct screen *screen, const struct model *model)
{
    return model->focus == FOCUS_SIDE_LIST ? &screen->side_list
           : model->focus == FOCUS_SOURCE  ? &screen->source
                                           : &screen->views[model_view(model)];
}

const struct view_instance *screen_focused_view(const struct screen *screen, const struct model *model)
{
    return overlay_is_open(&model->overlay) ? &screen->overlay : screen_view_under_overlay(screen, model);
}

void screen_follow(struct screen *screen, struct model *model, struct arrival arrival)
{
    const struct view_instance *views[] = {shown_view(screen, model), &screen->source, &screen->side_list};
    for (size_t i = 0; i < G_N_ELEMENTS(views); i++)
        if (views[i]->class->operations->follow)
            views[i]->class->operations->follow(views[i]->state, model, arrival);
}

static void lay_out_pane(const struct model *model, struct layout *layout)
{
    struct rect *view = &layout->view;
    if (model->pane.fills_screen)
        layout->source = rect_take_bottom(view, view->height);
    else if (view->width >= SOURCE_BESIDE_FROM)
        layout->source = rect_take_right(view, view->width * model->pane.percent / 100);
    else if (model->request.pane.side_list && view->height < LOW_BODY)
        layout->source = rect_take_bottom(view, view->height - FEWEST_VIEW_LINES);
    else
        layout->source = rect_take_bottom(view, view->height * model->pane.percent / 100);
    rect_take_right(view, layout->source.x > 0);
    struct rect *source = &layout->source;
    if (model->request.pane.side_list == SIDE_LIST_NONE)
        return;
    const bool is_beside = source->width >= SIDE_LIST_BESIDE_FROM;
    layout->side_list = is_beside ? rect_take_right(source, source->width * SIDE_LIST_PERCENT / 100)
                                  : rect_take_bottom(source, source->height / 2);
    rect_take_right(source, is_beside);
}

static struct layout lay_out(const struct model *model, struct rect whole)
{
    struct layout layout = {.footer = rect_take_bottom(&whole, whole.height > 1)};
    layout.title = rect_take_top(&whole, whole.height > 2);
    layout.tabs = rect_take_top(&whole, whole.height > 4);
    layout.filters = rect_take_top(&whole, whole.height > 4 && model_count_filters(model));
    layout.body = layout.view = whole;
    if (model->request.pane.is_open && model_traits(model)->layout != LAYOUT_FINDINGS)
        lay_out_pane(model, &layout);
    return layout;
}

static void fit(const struct view_instance *view, struct model *model, struct rect area)
{
    view->class->operations->fit(view->state, model, area);
}

void screen_fit(struct screen *screen, struct model *model, struct rect whole)
{
    const struct layout layout = screen->layout = lay_out(model, whole);
    const struct view_instance *asked = &screen->views[model_view(model)];
    if (shown_view(screen, model) != asked)
        fit(shown_view(screen, model), model, layout.view);
    model->request.viewport =
        (struct viewport){.columns = (uint32_t)layout.view.width, .rows = (uint32_t)layout.view.height};
    fit(asked, model, layout.view);
    fit(&screen->source, model, layout.source);
    fit(&screen->side_list, model, layout.side_list);
    fit(&screen->overlay, model, layout.body);
}

/* NULL when there is something to draw. The caller frees it. */
static char *explain_emptiness(const struct model *model)
{
    const struct listing *listing = model_listing(model);
    const bool is_waiting = !model->result || !model->result->is_loaded;
    if (listing && listing->failure)
        return g_strdup_printf("%s. Esc undoes it.", listing->failure);
    if (listing && (listing->rows->len || !listing_has_nodes(listing)))
        return NULL;
    if (listing && listing->emptying_filter)
        return g_strdup_printf("No sample is left after the filter: %s. Esc undoes it.",
                               listing->emptying_filter->label);
    if (listing && model->result && model->result->awaits_rows)
        return g_strdup("Reading debug information.");
    if (listing && model->views[listing->query.shape.view]->when_empty)
        return g_strdup(model->views[listing->query.shape.view]->when_empty);
    if (listing && (listing->scale.whole[SIDE_NEW].samples ||
                    (listing->scale.compares && listing->scale.whole[SIDE_BASE].samples)))
        return g_strdup("No row reaches the --percent-limit.");
    return g_strdup(is_waiting ? "Waiting for samples." : "This event has no samples.");
}

static void draw(const struct view_instance *view, const struct model *model, struct rect area)
{
    if (area.height && area.width)
        view->class->operations->draw(view->state, model, area);
}

static void draw_body(const struct screen *screen, const struct model *model)
{
    const struct layout *layout = &screen->layout;
    g_autofree char *emptiness = explain_emptiness(model);
    if (emptiness) {
        struct rect area = layout->view;
        rect_take_top(&area, area.height > 2);
        canvas_put_wrapped(&model->canvas, rect_take_right(&area, area.width - 1), STYLE_PLAIN, emptiness);
    } else {
        draw(shown_view(screen, model), model, layout->view);
    }
    draw(&screen->source, model, layout->source);
    draw(&screen->side_list, model, layout->side_list);
}

void screen_draw(const struct screen *screen, const struct model *model, bool is_slow)
{
    const struct layout *layout = &screen->layout;
    canvas_begin();
    header_draw_title(model, layout->title, is_slow);
    header_draw_tabs(model, layout->tabs);
    header_draw_filters(model, layout->filters);
    if (overlay_is_open(&model->overlay))
        draw(&screen->overlay, model, layout->body);
    else
        draw_body(screen, model);
    footer_draw(model, layout->footer, layout->body, screen_focused_view(screen, model));
    canvas_finish();
}
