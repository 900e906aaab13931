#include "ui/actions/filtering.h"

#include "ui/actions/history.h"

static void add(struct app *app, struct filter *filter)
{
    g_ptr_array_add(app->settings->filters, filter);
    if (!scope_add_filter(&app->request.query.scope, filter))
        app_say(app, "at most %d filters can be on at once", MAX_FILTERS);
}

static void begin_change(struct app *app)
{
    if (app_row(app))
        app_select_row(app, app->rows.cursor);
    history_before_filter(app);
    node_path_deinit(&app->request.zoom);
    app_ask_rows(app);
}

void filtering_replace(struct app *app, enum filter_kind kind, struct filter *filter)
{
    if (!filter && !scope_find_filter(&app->request.query.scope, kind))
        return;
    history_before_filter(app);
    scope_remove_filters(&app->request.query.scope, kind);
    if (filter)
        add(app, filter);
    app_ask_rows(app);
}

static void filter_by_function(struct app *app, enum filter_kind kind)
{
    const struct row *row = app_function_row(app);
    if (!row)
        return;
    begin_change(app);
    add(app, filter_new_function(kind, row->function, row->function_name));
    if (row->is_inlined && kind != FILTER_HIDE) {
        history_need_inline_frames(app);
        app->function = row->function;
    }
}

void filtering_focus(struct app *app)
{
    filter_by_function(app, FILTER_FOCUS);
}

void filtering_ignore(struct app *app)
{
    filter_by_function(app, FILTER_IGNORE);
}

void filtering_hide(struct app *app)
{
    filter_by_function(app, FILTER_HIDE);
}

static const char *selected_module(struct app *app)
{
    const struct row *row = app_row(app);
    const char *module = !row ? NULL : row->has_function ? row->function_module : row->module;
    if (!module)
        app_say(app, "this row is not in one module");
    return module;
}

void filtering_hide_module(struct app *app)
{
    const char *module = selected_module(app);
    if (!module)
        return;
    begin_change(app);
    add(app, filter_new_module(FILTER_HIDE_MODULES, module));
}

void filtering_only_module(struct app *app)
{
    if (scope_find_filter(&app->request.query.scope, FILTER_MODULES))
        filtering_replace(app, FILTER_MODULES, NULL);
    else if (selected_module(app))
        filtering_replace(app, FILTER_MODULES, filter_new_module(FILTER_MODULES, selected_module(app)));
}

static void toggle(struct app *app, enum filter_kind kind, const char *name, const char *meaning)
{
    const bool turns_on = !scope_find_filter(&app->request.query.scope, kind);
    if (app_row(app))
        app_select_row(app, app->rows.cursor);
    filtering_replace(app, kind, turns_on ? filter_parse(name, NULL, NULL) : NULL);
    if (turns_on)
        app_say(app, "%s", meaning);
}

void filtering_toggle_kernel(struct app *app)
{
    toggle(app, FILTER_HIDE_KERNEL, "no-kernel",
           "kernel frames are hidden, and their time is their callers'; U leaves that time out");
}

void filtering_toggle_user_only(struct app *app)
{
    toggle(app, FILTER_USER_ONLY, "user-only", "samples that end in the kernel are left out");
}

void filtering_toggle_recursion(struct app *app)
{
    begin_change(app);
    app->request.query.scope.fold_recursion ^= true;
}

bool filtering_has_times(struct app *app)
{
    const bool has_any =
        app->result && app->result->snapshot && summary_duration(&app->result->snapshot->summary);
    if (!has_any)
        app_say(app, "these samples have no times");
    return has_any;
}

static void halve(struct app *app, bool takes_second)
{
    if (!filtering_has_times(app))
        return;
    const struct filter *times = scope_find_filter(&app->request.query.scope, FILTER_TIME);
    const bool is_one_range = times && times->time_basis != TIME_ABSOLUTE && times->ranges->len == 1;
    /* By default in shares, so that each of two compared runs is halved by its own length. */
    const enum time_basis basis = is_one_range ? times->time_basis : TIME_SHARE;
    struct number_range range = {0, basis == TIME_SHARE ? WHOLE_SPAN
                                                        : summary_duration(&app->result->snapshot->summary)};
    if (is_one_range) {
        range.first = MIN(g_array_index(times->ranges, struct number_range, 0).first, range.last);
        range.last = MIN(g_array_index(times->ranges, struct number_range, 0).last, range.last);
    }
    const uint64_t middle = range.first + (range.last - range.first) / 2;
    range = takes_second ? (struct number_range){middle + 1, range.last}
                         : (struct number_range){range.first, middle};
    filtering_replace(app, FILTER_TIME, filter_new_interval(basis, range));
}

void filtering_first_half(struct app *app)
{
    halve(app, false);
}

void filtering_second_half(struct app *app)
{
    halve(app, true);
}

static bool accept_filter(struct app *app, const char *text, GError **error)
{
    g_autofree char *line = g_strstrip(g_strdup(text));
    g_auto(GStrv) words = g_strsplit_set(line + strspn(line, "-"), " =", 2);
    if (!words[0])
        return true;
    const bool is_singular = g_str_equal(words[0], "comm") || g_str_equal(words[0], "dso");
    g_autofree char *name = g_strconcat(words[0], is_singular ? "s" : "", NULL);
    struct filter *filter = filter_parse(name, words[1], error);
    if (filter && filter_kind_replaces(filter->kind)) {
        filtering_replace(app, filter->kind, filter);
    } else if (filter) {
        begin_change(app);
        add(app, filter);
    }
    return filter != NULL;
}

void filtering_prompt(struct app *app)
{
    static const struct prompt_kind kind = {
        "filter: ", "focus REGEX, ignore REGEX, hide REGEX, cpu 0-1, time 10%-50%, comms NAME, pid N",
        .accept = accept_filter};
    prompt_open(&app->prompt, &kind);
}
