#include "ui/app.h"

#include "ui/actions/navigation.h"
#include "ui/views/header.h"

enum { WHEEL_LINES = 3 };

static bool run_in_view(const struct view_instance *view, struct model *model, const struct action *action)
{
    for (const struct view_action *own = view->class->actions; own->name; own++)
        if (g_str_equal(own->name, action->name))
            return own->run(view->state, model);
    return false;
}

static void run_action(struct app *app, const struct action *action)
{
    struct model *model = &app->model;
    if (!(action->traits & ACTS_ON_OVERLAY))
        overlay_close(&model->overlay);
    const struct view_instance *focused = screen_focused_view(&app->screen, model);
    const struct view_instance *main = &app->screen.views[model_view(model)];
    if (run_in_view(focused, model, action))
        return;
    /* The overlay may have closed, and left the action to the view under it. */
    const struct view_instance *under = screen_focused_view(&app->screen, model);
    if ((under != focused && run_in_view(under, model, action)) ||
        (main != under && run_in_view(main, model, action)))
        return;
    if (action->run)
        action->run(model);
    else if (action->run_in_app)
        action->run_in_app(app);
    else
        navigation_switch_view(model, action->view->view);
}

static void click_tabs(struct app *app, int x)
{
    const struct action *action = header_tab_at(&app->model, app->screen.layout.tabs, x);
    overlay_close(&app->model.overlay);
    if (action)
        run_action(app, action);
}

static void use_mouse(struct app *app, const struct user_input *input)
{
    struct model *model = &app->model;
    const struct layout *layout = &app->screen.layout;
    if (input->kind == INPUT_CLICK && rect_contains(layout->tabs, input->x, input->y)) {
        click_tabs(app, input->x);
        return;
    }
    const struct rect areas[] = {
        [FOCUS_VIEW] = layout->view, [FOCUS_SOURCE] = layout->source, [FOCUS_SIDE_LIST] = layout->side_list};
    for (enum focus focus = FOCUS_VIEW; focus <= FOCUS_SIDE_LIST; focus++) {
        const struct rect area = areas[focus];
        if (!rect_contains(area, input->x, input->y))
            continue;
        model->focus = overlay_is_open(&model->overlay) ? model->focus : focus;
        const struct view_instance *view = screen_focused_view(&app->screen, model);
        const struct view_operations *operations = view->class->operations;
        for (int line = 0; input->kind != INPUT_CLICK && line < WHEEL_LINES; line++)
            operations->move(view->state, model, input->kind == INPUT_WHEEL_UP ? MOVE_UP : MOVE_DOWN);
        if (input->kind == INPUT_CLICK)
            operations->click(view->state, model, area, input->x - area.x, input->y - area.y);
    }
}

void app_act(struct app *app, const struct queued_key *key)
{
    struct model *model = &app->model;
    g_clear_pointer(&model->message, g_free);
    model->when_answered = NULL;
    model->request.wants_all_lines = false;
    const bool is_arrow = key->action && key->action->traits & MOVES && key->input.key < 0;
    if (model->prompt.kind && !(is_arrow && overlay_is_open(&model->overlay))) {
        prompt_take_key(&model->prompt, model, key->input.key);
    } else if (key->action) {
        run_action(app, key->action);
    } else if (key->input.kind != INPUT_KEY) {
        use_mouse(app, &key->input);
    } else if (overlay_is_open(&model->overlay)) {
        overlay_close(&model->overlay);
    } else {
        g_autofree char *help = model_key_of(model, "help");
        model_say(model, "that key does nothing; %s lists those that do", help);
    }
    if (model->next_action)
        key_queue_add_first(&app->keys, g_steal_pointer(&model->next_action), key->time);
}
