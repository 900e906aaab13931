#include "ui/actions/list_search.h"

#include "ui/model/history.h"

static void cancel(struct model *model)
{
    g_clear_pointer(&model->list_search.pattern, g_regex_unref);
}

/* These matches run on the thread that reads the keys, so one that backtracks badly must give up soon. */
static GRegex *compile_limited(const char *text, GError **error)
{
    g_autoptr(GRegex) plain = search_compile(text, error);
    g_autofree char *limited = g_strconcat("(*LIMIT_MATCH=20000)", text, NULL);
    return plain ? pattern_compile(limited, g_regex_get_compile_flags(plain) & G_REGEX_CASELESS, error)
                 : NULL;
}

static bool try_pattern(struct model *model, const char *text, GError **error)
{
    struct list_search *search = &model->list_search;
    cancel(model);
    if (!text[0])
        return true;
    search->pattern = compile_limited(text, error);
    return search->pattern &&
           (search->find(search->state, model, 0, 1) || error_set(error, "nothing here matches"));
}

static bool accept_pattern(struct model *model, const char *text, GError **error)
{
    g_autoptr(GError) cause = NULL;
    const bool is_found = try_pattern(model, text, &cause);
    if (!model->list_search.pattern)
        return is_found || error_set(error, "%s", cause->message);
    history_after_search(model, NULL);
    if (!is_found)
        model_say(model, "%s", cause->message);
    return true;
}

void list_search_begin(struct model *model, list_finder *find, void *state)
{
    static const struct prompt_kind kind = {"/", "a regular expression to find in this list", try_pattern,
                                            accept_pattern, .cancel = cancel};
    model->list_search.find = find;
    model->list_search.state = state;
    model_open_prompt(model, &kind);
}

bool list_search_continue(struct model *model, list_finder *find, void *state, int step)
{
    if (!model->list_search.pattern)
        return false;
    if (!find(state, model, step, step))
        model_say(model, "nothing here matches");
    return true;
}
