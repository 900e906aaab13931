#include "ui/actions/help/news.h"

#include "ui/actions/source/source_folder.h"

static void say_how_recording_ended(struct model *model)
{
    const struct browser_settings *settings = model->settings;
    g_autofree char *ending =
        settings->is_live && settings->describe_end ? settings->describe_end(settings->end_context) : NULL;
    if (ending)
        model_say(model, "%s", ending);
}

/* Results repeat what they have to say, and its strings last. */
static bool is_new(const char **said, const char *text)
{
    const bool differs = text && text != *said;
    *said = differs ? text : *said;
    return differs;
}

static void announce_lines(struct model *model, const struct result *result)
{
    const struct view_traits *traits = shape_traits(&result->listing->query.shape);
    if (!traits->is_of_my_lines || traits->layout != LAYOUT_ROWS || !result->is_loaded)
        return;
    /* Either of the two can come first, and a missing file matters more. */
    if (!model->said.my_code && is_new(&model->said.my_code, result->my_code) && !result->source_problem)
        model_say(model, "%s", result->my_code);
    if (is_new(&model->said.source_problem, result->source_problem)) {
        g_autofree char *problem = source_folder_explain(model, result->source_problem);
        model_say(model, "%s", problem);
    }
}

void news_announce(struct model *model, const struct result *result)
{
    const char *option = model->settings->comparison_option;
    const bool has_just_loaded = result->is_loaded && !(model->result && model->result->is_loaded);
    if (has_just_loaded)
        say_how_recording_ended(model);
    if (has_just_loaded && option && result->listing && !result->listing->scale.compares)
        model_say(model, "--%s has no effect without a comparison; give --base", option);
    if (result->listing && result->listing != model_listing(model) && result->listing->hit_limit)
        model_say(model, "too many rows to open them all; raise the threshold or narrow the profile");
    if (!result->listing)
        return;
    /* A module or a label may still come while the file loads. */
    if (!result->listing->warning)
        model->said.warning = NULL;
    if ((result->is_loaded || model->settings->is_live) &&
        is_new(&model->said.warning, result->listing->warning))
        model_say(model, "%s", result->listing->warning);
    announce_lines(model, result);
}
