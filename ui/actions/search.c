#include "ui/actions/search.h"

#include "ui/actions/help/context.h"
#include "ui/model/history.h"

static bool is_searching(const struct model *model)
{
    return model->request.position.cursor.state == CURSOR_TO_MATCH;
}

static void go_to_match(struct model *model, int64_t rank)
{
    model_cursor(model)->state = CURSOR_TO_MATCH;
    model_cursor(model)->rank = rank;
    model->request.pane.landing_file = NULL;
}

/* Each letter starts again from where the user was, so that what the last one opened closes. */
static void return_to_origin(struct model *model)
{
    model_clear_row_search(model);
    model_restore_position(model, &model->prompt.origin.position);
}

static bool try_pattern(struct model *model, const char *text, GError **error)
{
    return_to_origin(model);
    if (!text[0])
        return true;
    g_autoptr(GError) cause = NULL;
    g_autoptr(GRegex) pattern = search_compile(text, &cause);
    if (!pattern)
        return error_set(error, "%s; start with \\Q for plain text", cause->message);
    model->request.pattern = g_strdup(text);
    go_to_match(model, 0);
    return true;
}

static bool may_be_inlined(const struct model *model)
{
    return !model_has_inline_frames(model) && (context_has_modules(model) || model->has_seen_location);
}

static void say_nothing_matches(struct model *model)
{
    history_search_has_not_moved(model);
    if (model->search.outcome.failure)
        model_say(model, "%s", model->search.outcome.failure);
    else if (model_traits(model)->roots == ROOTS_AROUND)
        model_say(model, "nothing among these callers and callees matches %s", model->request.pattern);
    else
        model_say(model, "no function matches %s", model->request.pattern);
}

/* If nothing matches, the search goes on among the inlined functions. That needs all debug information, and
 * so waits for Enter. */
static bool conclude(struct model *model)
{
    const struct search_outcome *outcome = &model->search.outcome;
    if (is_searching(model))
        return false;
    const bool has_tried_inlined = model->request.wants_all_lines;
    model->request.wants_all_lines =
        !outcome->count && !outcome->failure && !has_tried_inlined && may_be_inlined(model);
    if (outcome->has_inlined_match)
        history_need_inline_frames(model);
    if (outcome->has_inlined_match || model->request.wants_all_lines) {
        go_to_match(model, 0);
        return false;
    }
    if (!outcome->count)
        say_nothing_matches(model);
    return true;
}

static bool accept_pattern(struct model *model, const char *text, GError **error)
{
    if (!model->request.pattern)
        return try_pattern(model, text, error);
    history_after_search(model, &model->prompt.origin.position);
    if (!conclude(model))
        model->when_answered = conclude;
    return true;
}

void search_begin(struct model *model)
{
    /* Enter does not wait for a slow search, so that Esc and q after it are keys and not text. */
    static const struct prompt_kind kind = {"/",
                                            "a regular expression; lower case ignores case",
                                            try_pattern,
                                            accept_pattern,
                                            .cancel = return_to_origin,
                                            .accepts_at_once = true};
    model_clear_row_search(model);
    model_open_prompt(model, &kind);
}

static bool is_outdated(const struct model *model)
{
    const struct query *counted = &model->search.counted_in;
    return !scope_equal(&counted->scope, &model->request.query.scope) ||
           !shape_equal(&counted->shape, &model->request.query.shape);
}

void search_continue(struct model *model, int step)
{
    if (model->request.pattern && view_has_nodes(model_view(model)))
        go_to_match(model, is_outdated(model) ? 0 : (int64_t)model->search.outcome.rank + step);
    else
        model_say(model, "nothing has been searched for");
}

void search_take_outcome(struct model *model)
{
    model->search.outcome = model->result->search;
    model->search.counted_in = model->request.query;
}

bool search_matches(const struct model *model, const struct row *row)
{
    gsize count = 0;
    const bool *matches = model->request.pattern && model->result->matches
                              ? g_bytes_get_data(model->result->matches, &count)
                              : NULL;
    const size_t index = (size_t)(row - listing_row(model_listing(model), 0));
    return index < count && matches[index];
}

char *search_describe(const struct model *model)
{
    const struct search_outcome *outcome = &model->search.outcome;
    if (!model->request.pattern)
        return NULL;
    if (is_searching(model) && !outcome->count)
        return g_strdup("searching");
    if (is_outdated(model) && !model->prompt.kind)
        return g_strdup_printf("/%s", model->request.pattern);
    if (outcome->failure)
        return g_strdup("the pattern is too costly");
    if (!outcome->count)
        return g_strdup(model->prompt.kind && may_be_inlined(model)
                            ? "no match; Enter tries inlined functions"
                            : "no match");
    return g_strdup_printf("match %u of %s, %s of all", outcome->rank + 1, format_count(outcome->count).text,
                           format_percent(outcome->percent).text);
}
