#include "ui/actions/filtering.h"

#include "ui/model/history.h"

static void add(struct model *model, struct filter *filter)
{
    g_ptr_array_add(model->settings->filters, filter);
    if (!scope_add_filter(&model->request.query.scope, filter))
        model_say(model, "at most %d filters can be on at once", MAX_FILTERS);
}

static void begin_change(struct model *model)
{
    model_pin_cursor(model);
    history_before_filter(model);
    node_path_deinit(&model->request.position.zoom);
}

void filtering_replace(struct model *model, enum filter_kind kind, struct filter *filter)
{
    if (!filter && !scope_find_filter(&model->request.query.scope, kind))
        return;
    history_before_filter(model);
    scope_remove_filters(&model->request.query.scope, kind);
    if (filter)
        add(model, filter);
}

void filtering_add(struct model *model, struct filter *filter)
{
    begin_change(model);
    add(model, filter);
}

void filtering_apply(struct model *model, struct filter *filter)
{
    if (filter_kind_replaces(filter->kind))
        scope_remove_filters(&model->request.query.scope, filter->kind);
    add(model, filter);
}

static void filter_by_function(struct model *model, enum filter_kind kind)
{
    const struct row *row = model_function_row(model);
    if (!row)
        return;
    begin_change(model);
    add(model, filter_new_function(kind, row->function, row->function_name));
    if (row_needs_inline_frames(row) && kind != FILTER_HIDE) {
        history_need_inline_frames(model);
        model_cursor(model)->function = row->function;
    }
}

void filtering_focus(struct model *model)
{
    filter_by_function(model, FILTER_FOCUS);
}

void filtering_ignore(struct model *model)
{
    filter_by_function(model, FILTER_IGNORE);
}

void filtering_hide(struct model *model)
{
    filter_by_function(model, FILTER_HIDE);
}

static const char *selected_module(struct model *model)
{
    const struct row *row = model_row(model);
    const char *module = !row ? NULL : row->has_function ? row->function_module : row->module;
    if (!module)
        model_say(model, "this row is not in one module");
    return module;
}

void filtering_hide_module(struct model *model)
{
    const char *module = selected_module(model);
    if (!module)
        return;
    filtering_add(model, filter_new_module(FILTER_HIDE_MODULES, module));
}

void filtering_only_module(struct model *model)
{
    if (scope_find_filter(&model->request.query.scope, FILTER_MODULES))
        filtering_replace(model, FILTER_MODULES, NULL);
    else if (selected_module(model))
        filtering_replace(model, FILTER_MODULES, filter_new_module(FILTER_MODULES, selected_module(model)));
}

static void toggle(struct model *model, enum filter_kind kind, const char *name, const char *meaning)
{
    const bool turns_on = !scope_find_filter(&model->request.query.scope, kind);
    filtering_replace(model, kind, turns_on ? filter_parse(name, NULL, NULL) : NULL);
    if (turns_on)
        model_say(model, "%s", meaning);
}

void filtering_toggle_kernel(struct model *model)
{
    toggle(model, FILTER_HIDE_KERNEL, "no-kernel",
           "kernel frames are hidden, and their time is their callers'; U leaves that time out");
}

void filtering_toggle_user_only(struct model *model)
{
    toggle(model, FILTER_USER_ONLY, "user-only", "samples that end in the kernel are left out");
}

void filtering_toggle_recursion(struct model *model)
{
    begin_change(model);
    model->request.query.scope.fold_recursion ^= true;
}

bool filtering_has_times(struct model *model)
{
    const bool has_any =
        model->result && model->result->snapshot && summary_duration(&model->result->snapshot->summary);
    if (!has_any)
        model_say(model, "these samples have no times");
    return has_any;
}

static void halve(struct model *model, bool takes_second)
{
    if (!filtering_has_times(model))
        return;
    const struct filter *times = scope_find_filter(&model->request.query.scope, FILTER_TIME);
    const bool is_one_range = times && times->time_basis != TIME_ABSOLUTE && times->ranges->len == 1;
    /* By default in shares, so that each of two compared runs is halved by its own length. */
    const enum time_basis basis = is_one_range ? times->time_basis : TIME_SHARE;
    struct number_range range = {
        0, basis == TIME_SHARE ? WHOLE_SPAN : summary_duration(&model->result->snapshot->summary)};
    if (is_one_range) {
        range.first = MIN(g_array_index(times->ranges, struct number_range, 0).first, range.last);
        range.last = MIN(g_array_index(times->ranges, struct number_range, 0).last, range.last);
    }
    const uint64_t middle = range.first + (range.last - range.first) / 2;
    range = takes_second ? (struct number_range){middle + 1, range.last}
                         : (struct number_range){range.first, middle};
    filtering_replace(model, FILTER_TIME, filter_new_interval(basis, range));
}

void filtering_first_half(struct model *model)
{
    halve(model, false);
}

void filtering_second_half(struct model *model)
{
    halve(model, true);
}

static bool accept_filter(struct model *model, const char *text, GError **error)
{
    g_autofree char *line = g_strstrip(g_strdup(text));
    g_auto(GStrv) words = g_strsplit_set(line + strspn(line, "-"), " =", 2);
    if (!words[0])
        return true;
    const bool is_singular = g_str_equal(words[0], "comm") || g_str_equal(words[0], "dso");
    g_autofree char *name = g_strconcat(words[0], is_singular ? "s" : "", NULL);
    struct filter *filter = filter_parse(name, words[1], error);
    if (filter && filter_kind_replaces(filter->kind)) {
        filtering_replace(model, filter->kind, filter);
    } else if (filter) {
        filtering_add(model, filter);
    }
    return filter != NULL;
}

void filtering_prompt(struct model *model)
{
    static const struct prompt_kind kind = {"filter: ",
                                            "focus REGEX, ignore REGEX, hide REGEX, cpu 0-1, time 10%-50%, "
                                            "comms NAME, pid N, label KEY=VALUE, category NAME",
                                            .accept = accept_filter};
    model_open_prompt(model, &kind);
}
