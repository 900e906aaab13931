#include "ui/actions/live.h"

static bool is_running(struct app *app)
{
    if (!app->settings->is_live)
        app_say(app, "this key is for `callgrove top`");
    else if (app->result && app->result->is_loaded)
        app_say(app, "the recording has ended");
    else
        return true;
    return false;
}

void live_toggle_pause(struct app *app)
{
    if (!is_running(app))
        return;
    app->request.is_paused ^= true;
    app_ask_details(app);
}

void live_toggle_decay(struct app *app)
{
    if (!is_running(app))
        return;
    app->decays ^= true;
    session_set_decay(app->settings->session, app->decays);
    app_say(app, app->decays ? "old samples decay"
                             : "all samples are kept from now on, and memory grows with them");
}

void live_zero(struct app *app)
{
    if (!is_running(app))
        return;
    session_forget_samples(app->settings->session);
    app->request.is_paused = false;
    app_say(app, "starting again from zero");
    app_ask_details(app);
}
