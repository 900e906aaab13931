#include "ui/actions/live.h"

static bool is_running(struct model *model)
{
    if (!model->settings->is_live)
        model_say(model, "this key is for `callgrove top`");
    else if (model->result && model->result->is_loaded)
        model_say(model, "the recording has ended");
    else
        return true;
    return false;
}

void live_toggle_pause(struct model *model)
{
    if (!is_running(model))
        return;
    model->request.is_paused ^= true;
}

void live_toggle_decay(struct model *model)
{
    if (!is_running(model))
        return;
    model->decays ^= true;
    session_set_decay(model->settings->session, model->decays);
    model_say(model, model->decays ? "old samples decay"
                                   : "all samples are kept from now on, and memory grows with them");
}

void live_zero(struct model *model)
{
    if (!is_running(model))
        return;
    session_forget_samples(model->settings->session);
    model->request.is_paused = false;
    model_say(model, "starting again from zero");
}
