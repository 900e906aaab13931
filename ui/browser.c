#include "ui/browser.h"

#include "ui/actions/help/news.h"
#include "ui/actions/navigation.h"
#include "ui/actions/search.h"
#include "ui/actions/sharing.h"
#include "ui/app.h"

#include <poll.h>
#include <signal.h>

enum {
    /* Rows that are about to be replaced are not drawn, unless their replacement takes longer than this. */
    FLICKER_MICROSECONDS = 30000,
    /* After this long without an answer, the header says that work is going on. */
    SLOW_ANSWER_MICROSECONDS = 100000,
};

/* The first q waits for an export, and the second does not. */
static bool is_over(const struct app *app)
{
    return app->quit_count > (sharing_current_export(&app->model) ? 1U : 0U);
}

static struct key_context key_context_of(const struct app *app)
{
    const struct model *model = &app->model;
    return (struct key_context){request_tracker_state(&app->tracker, model), model->prompt.kind,
                                overlay_is_open(&model->overlay), model->focus != FOCUS_VIEW,
                                .is_quitting = app->quit_count > 0};
}

static enum request_change send_request(struct app *app)
{
    screen_fit(&app->screen, &app->model, canvas_size());
    const enum request_change change =
        request_tracker_update(&app->tracker, &app->model, g_get_monotonic_time());
    if (change != CHANGE_NONE)
        session_ask(app->model.settings->session, &app->tracker.sent);
    return change;
}

static void act_on_keys(struct app *app)
{
    send_request(app);
    for (struct queued_key key; !is_over(app) && key_queue_take(&app->keys, key_context_of(app), &key);) {
        app_act(app, &key);
        const enum request_change change = send_request(app);
        if (change == CHANGE_ROWS || (change != CHANGE_NONE && app->model.request.pane.is_open))
            app->keys.last_request_time = g_get_monotonic_time();
    }
}

static void read_keys(struct app *app)
{
    for (struct queued_key key = {.time = g_get_monotonic_time()}; terminal_read(&key.input);) {
        key.action =
            key.input.kind == INPUT_KEY ? keymap_find(app->model.settings->keymap, key.input.key) : NULL;
        key_queue_add(&app->keys, key, key_context_of(app));
    }
}

static void take_result(struct app *app, struct result *result)
{
    struct model *model = &app->model;
    news_announce(model, result);
    const struct arrival arrival = request_tracker_receive(&app->tracker, model, result);
    screen_follow(&app->screen, model, arrival);
    if (!arrival.has_current_rows)
        return;
    if (arrival.jump == CURSOR_TO_MATCH)
        search_take_outcome(model);
    if (model->when_answered && model->when_answered(model))
        model->when_answered = NULL;
    navigation_start_around(model);
}

static void take_news(struct app *app)
{
    struct session *session = app->model.settings->session;
    struct result *result = session_take(session);
    if (result)
        take_result(app, result);
    for (struct task *task; (task = session_take_task(session));)
        sharing_finish_export(&app->model, task, app->has_awaited_export);
}

/* Returns how many milliseconds to wait before drawing again, or -1 if only a key or a result calls for it.
 */
static int draw(const struct app *app)
{
    const bool is_waiting = app->tracker.awaits_rows && app->model.result;
    const int64_t waited = g_get_monotonic_time() - app->tracker.asked_time;
    if (is_waiting && !app->model.prompt.kind && waited < FLICKER_MICROSECONDS)
        return FLICKER_MICROSECONDS / 1000;
    const bool is_slow = is_waiting && waited >= SLOW_ANSWER_MICROSECONDS;
    screen_draw(&app->screen, &app->model, is_slow);
    return is_waiting && !is_slow ? (int)((SLOW_ANSWER_MICROSECONDS - waited) / 1000 + 1) : -1;
}

/* Returns the signal that ended it, or 0. */
static int run_loop(struct app *app)
{
    enum { KEYS, SIGNALS, NEWS };
    struct pollfd events[] = {{app->terminal.keys, POLLIN, 0},
                              {app->terminal.signals, POLLIN, 0},
                              {session_descriptor(app->model.settings->session), POLLIN, 0}};
    for (;;) {
        act_on_keys(app);
        if (is_over(app) || (app->model.result && app->model.result->error))
            return 0;
        poll(events, G_N_ELEMENTS(events), draw(app));
        const int ending = events[SIGNALS].revents ? terminal_handle_signals(&app->terminal) : 0;
        if (ending || events[KEYS].revents & (POLLHUP | POLLERR | POLLNVAL))
            return ending ? ending : SIGHUP;
        if (events[NEWS].revents)
            take_news(app);
        if (events[KEYS].revents)
            read_keys(app);
    }
}

static bool conclude(const struct app *app, char **last_words, GError **error)
{
    const struct model *model = &app->model;
    if (model->result && model->result->error)
        return error_set(error, "%s", model->result->error);
    if (sharing_current_export(model))
        return error_set(error, "the export to %s was abandoned", sharing_current_export(model));
    if (!app->has_awaited_export)
        return true;
    if (model->exports.has_failed)
        return error_set(error, "%s", model->exports.outcome);
    *last_words = g_strdup(model->exports.outcome);
    return true;
}

bool browser_run(const struct browser_settings *settings, char **last_words, GError **error)
{
    g_autofree struct app *app = g_new0(struct app, 1);
    if (!terminal_open(&app->terminal, error))
        return false;
    model_init(&app->model, settings);
    app->model.canvas = (struct canvas){settings->theme, app->terminal.colours, g_get_charset(NULL)};
    app->keys.last_request_time = g_get_monotonic_time();
    screen_init(&app->screen, &app->model);

    const int ending = run_loop(app);
    settings->exporter.give_up();
    terminal_close(&app->terminal);
    if (ending)
        raise(ending);
    const bool succeeded = conclude(app, last_words, error);

    screen_deinit(&app->screen);
    key_queue_deinit(&app->keys);
    request_tracker_deinit(&app->tracker);
    model_deinit(&app->model);
    return succeeded;
}
