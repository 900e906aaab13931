#include "ui/keys.h"

#include "ui/actions/actions.h"
#include "ui/views/screen.h"

/* A key that comes later than this after the last one was pressed by someone who has seen that debug
 * information is being read, and does not wait for it. */
enum { TYPED_AHEAD_MICROSECONDS = 300000, WHEEL_LINES = 3 };

struct queued_key {
    struct user_input input;
    const struct action *action; /* if it is one that was not typed */
    int64_t time;
};

static const struct action *action_of(const struct app *app, const struct queued_key *queued)
{
    return queued->action                    ? queued->action
           : queued->input.kind == INPUT_KEY ? keymap_find(app->settings->keymap, queued->input.key)
                                             : NULL;
}

/* Whether a key typed now might be text. Only acting on an Enter shows whether its prompt closes. */
static bool may_be_in_prompt(const struct app *app)
{
    for (const GList *link = app->keys.head; link; link = link->next) {
        const struct action *action = action_of(app, link->data);
        if (action && action->traits & OPENS_PROMPT)
            return true;
    }
    return app->prompt.kind != NULL;
}

void keys_read(struct app *app)
{
    struct queued_key queued = {.time = g_get_monotonic_time()};
    while (terminal_read(&queued.input)) {
        if (action_of(app, &queued) == action_named("quit") && !may_be_in_prompt(app))
            g_queue_push_head(&app->keys, g_memdup2(&queued, sizeof queued));
        else
            g_queue_push_tail(&app->keys, g_memdup2(&queued, sizeof queued));
    }
}

void keys_repeat_action(struct app *app, const char *name)
{
    const struct queued_key queued = {.action = action_named(name), .time = g_get_monotonic_time()};
    g_queue_push_head(&app->keys, g_memdup2(&queued, sizeof queued));
}

static bool is_impatient(const struct app *app)
{
    const struct queued_key *newest = app->keys.tail->data;
    return newest->input.key == KEY_CODE_ESCAPE ||
           newest->time > app->last_key_time + TYPED_AHEAD_MICROSECONDS;
}

static bool acts_at_once(const struct action *action)
{
    return action == action_named("help") || action == action_named("quit") || action == action_named("undo");
}

static bool is_its_turn(const struct app *app, const struct queued_key *queued)
{
    const struct result *result = app->result;
    const struct action *action = action_of(app, queued);
    if (app->prompt.kind ? queued->input.key != KEY_CODE_ENTER : app->overlay.lines || acts_at_once(action))
        return true;
    if (!result || result->serial < app->rows_serial || app->taken_seek != app->request.seek.serial)
        return false;
    if (is_impatient(app))
        return true;
    const bool is_first_answer = !app_listing(app) || (!result->snapshot->sample_count && !result->is_loaded);
    if (is_first_answer || result->awaits_rows || result->awaits_names)
        return false;
    const bool needs_pane = app->focus != FOCUS_VIEW || (action && action->traits & ACTS_ON_PANE);
    return !needs_pane || (!app->must_ask && result->serial == app->request.serial && !result->awaits_pane);
}

static void use_mouse(struct app *app, const struct user_input *input)
{
    const struct layout *layout = &app->layout;
    if (input->kind == INPUT_CLICK && rect_contains(layout->tabs, input->x, input->y)) {
        screen_click_tabs(app, input->x);
        return;
    }
    const struct rect areas[] = {
        [FOCUS_VIEW] = layout->view, [FOCUS_SOURCE] = layout->source, [FOCUS_SIDE_LIST] = layout->side_list};
    for (enum focus focus = FOCUS_VIEW; focus <= FOCUS_SIDE_LIST; focus++) {
        if (!rect_contains(areas[focus], input->x, input->y))
            continue;
        app->focus = app->overlay.lines ? app->focus : focus;
        const struct view_operations *view = app_focused_view(app);
        for (int line = 0; input->kind != INPUT_CLICK && line < WHEEL_LINES; line++)
            view->move(app, input->kind == INPUT_WHEEL_UP ? MOVE_UP : MOVE_DOWN);
        if (input->kind == INPUT_CLICK)
            view->click(app, input->x - areas[focus].x, input->y - areas[focus].y);
    }
}

static void act(struct app *app, const struct queued_key *queued)
{
    const struct action *action = action_of(app, queued);
    g_clear_pointer(&app->message, g_free);
    app->expects_inlines = app->follows_hottest = false;
    if (app->prompt.kind) {
        prompt_take_key(app, queued->input.key);
    } else if (action) {
        if (!(action->traits & ACTS_ON_OVERLAY))
            overlay_close(&app->overlay);
        action->run(app);
    } else if (queued->input.kind != INPUT_KEY) {
        use_mouse(app, &queued->input);
    } else if (app->overlay.lines) {
        overlay_close(&app->overlay);
    } else {
        g_autofree char *help = keymap_describe(app->settings->keymap, action_named("help"), 1);
        app_say(app, "that key does nothing; %s lists those that do", help);
    }
}

bool keys_act(struct app *app)
{
    /* While quitting waits for an export, only quitting again means anything. */
    while (app->quit_count && app->keys.head && action_of(app, app->keys.head->data) != action_named("quit"))
        g_free(g_queue_pop_head(&app->keys));
    if (!app->keys.head || !is_its_turn(app, app->keys.head->data))
        return false;
    g_autofree struct queued_key *queued = g_queue_pop_head(&app->keys);
    const uint64_t rows_serial = app->rows_serial;
    const struct pane_request pane = app->request.pane;
    act(app, queued);
    /* Only a key that asks for something new gives the next ones a reason to wait. */
    if (app->rows_serial != rows_serial || (app->must_ask && (pane.is_open || app->request.pane.is_open)))
        app->last_key_time = g_get_monotonic_time();
    return true;
}
