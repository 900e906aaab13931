#include "ui/browser.h"

#include "ui/actions/sharing.h"
#include "ui/keys.h"
#include "ui/views/header.h"
#include "ui/views/screen.h"

#include <poll.h>
#include <signal.h>

/* Rows that are about to be replaced are not drawn, unless their replacement takes longer than this. */
enum { FLICKER_MILLISECONDS = 30 };

/* With nothing to wait for, the browser sleeps until a key or a result comes. */
static int choose_timeout(const struct app *app, bool is_drawn)
{
    const int64_t waited = g_get_monotonic_time() - app->asked_time;
    const bool is_answered = app->result && app->result->serial >= app->rows_serial;
    if (!is_drawn)
        return FLICKER_MILLISECONDS;
    return is_answered || waited > SLOW_ANSWER_MICROSECONDS
               ? -1
               : (int)((SLOW_ANSWER_MICROSECONDS - waited) / 1000 + 1);
}

/* The first q waits for an export, and the second does not. */
static bool is_over(const struct app *app)
{
    return app->quit_count > (sharing_is_exporting(app) ? 1U : 0U);
}

static void act_on_keys(struct app *app)
{
    do {
        screen_lay_out(app, canvas_size());
        app_send_request(app);
    } while (!is_over(app) && keys_act(app));
}

static bool draw_unless_outdated(struct app *app)
{
    const bool is_outdated = app->result && app->result->serial < app->rows_serial;
    if (is_outdated && !app->prompt.kind &&
        g_get_monotonic_time() - app->asked_time < FLICKER_MILLISECONDS * 1000L)
        return false;
    screen_draw(app);
    app_send_request(app);
    return true;
}

/* Returns the signal that ended it, or 0. */
static int run_loop(struct app *app)
{
    struct session *session = app->settings->session;
    enum { KEYS, SIGNALS, RESULTS };
    struct pollfd events[] = {{app->terminal.keys, POLLIN, 0},
                              {app->terminal.signals, POLLIN, 0},
                              {session_descriptor(session), POLLIN, 0}};
    for (;;) {
        act_on_keys(app);
        if (is_over(app) || (app->result && app->result->error))
            return 0;
        poll(events, G_N_ELEMENTS(events), choose_timeout(app, draw_unless_outdated(app)));
        const int ending = events[SIGNALS].revents ? terminal_handle_signals(&app->terminal) : 0;
        if (ending || events[KEYS].revents & (POLLHUP | POLLERR | POLLNVAL))
            return ending ? ending : SIGHUP;
        struct result *result = events[RESULTS].revents ? session_take(session) : NULL;
        if (result)
            app_take_result(app, result);
        if (events[KEYS].revents)
            keys_read(app);
    }
}

static bool conclude(const struct app *app, char **last_words, GError **error)
{
    const struct result *result = app->result;
    if (result && result->error)
        return error_set(error, "%s", result->error);
    if (sharing_is_exporting(app))
        return error_set(error, "the export to %s was abandoned", app->request.task.argument);
    if (!result || !app->has_awaited_export)
        return true;
    if (result->has_task_failed)
        return error_set(error, "%s", result->task_message);
    *last_words = g_strdup(result->task_message);
    return true;
}

bool browser_run(const struct browser_settings *settings, char **last_words, GError **error)
{
    g_autofree struct app *app = g_new(struct app, 1);
    app_init(app, settings);
    bool succeeded = terminal_open(&app->terminal, error);
    if (succeeded) {
        app->canvas = (struct canvas){settings->theme, app->terminal.colours, g_get_charset(NULL)};
        const int ending = run_loop(app);
        settings->exporter.give_up();
        terminal_close(&app->terminal);
        if (ending)
            raise(ending);
        succeeded = conclude(app, last_words, error);
    }
    app_deinit(app);
    return succeeded;
}
