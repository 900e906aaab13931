#include "cli/commands.h"

#include "base/grove/format.h"
#include "output/export/export.h"
#include "output/grove/save.h"
#include "output/output_file.h"
#include "ui/browser.h"

#include <unistd.h>

static const char *describe_progress(const struct task_input *input)
{
    return input->is_loaded || input->settings->is_live ? "" : ", as far as it has loaded";
}

/* On the task's own thread. */
static char *export_from_browser(const struct task *task, const struct task_input *input, GError **error)
{
    const char *path = task->argument;
    const struct export_job job = {input->selection, &task->query, .values = VALUE_PERIOD,
                                   .cancel = input->cancel};
    if (!export_selection(input->settings, job, export_format_of_path(path), path, error))
        return NULL;
    return g_strdup_printf("wrote %s%s", path, describe_progress(input));
}

/* On the task's own thread, too. */
static char *save_from_browser(const struct task *task, const struct task_input *input, GError **error)
{
    const struct save_job job = {input->settings,           input->selection->snapshot,
                                 input->selection->symbols, input->whole_stacks,
                                 input->binaries,           input->sources,
                                 .cancel = input->cancel};
    g_autofree char *message = save_profile(&job, task->argument, error);
    return message ? g_strconcat(message, describe_progress(input), NULL) : NULL;
}

static bool prepare_export(struct task *task, GError **error)
{
    if (g_str_has_suffix(task->argument, GROVE_SUFFIX)) {
        task->run = save_from_browser;
        task->needs_details = task->needs_whole_stacks = true;
        return true;
    }
    const struct export_format *format = export_format_of_path(task->argument);
    if (!format)
        return error_set(error, "to choose a format, end the name in .svg, .folded, .pb.gz, .json or .grove");
    task->run = export_from_browser;
    task->needs_details = format->needs_details;
    task->query.threshold = 0;
    scope_drop_further_events(&task->query.scope);
    return true;
}

bool invocation_browse(struct invocation *invocation, const struct session_settings *settings, GError **error)
{
    const struct options *options = &invocation->options;
    struct session_settings for_browser = *settings;
    for_browser.wants_history = for_browser.short_paths = true;
    for_browser.binaries.downloads_in_background = true;
    struct query query = options->query;
    if (!query.scope.further_count && query.scope.further_events == FURTHER_NAMED)
        query.scope.further_events = FURTHER_COUNTERS;
    invocation->session = session_new(&for_browser);
    const struct browser_settings browser = {
        .session = invocation->session,
        .name = settings->paths[0],
        .is_live = settings->is_live,
        .query = query,
        .around = options->around,
        .comparison_option = options_needing_comparison(options),
        .values = options->values,
        .syntax = options->code.syntax,
        .keymap = &invocation->config.keymap,
        .theme = &invocation->config.theme,
        .mistakes = invocation->config.mistakes,
        .filters = options->filters,
        .exporter = {prepare_export, output_file_give_up},
        .first_message = invocation->first_message,
        .describe_end = invocation->describe_end,
        .end_context = invocation->end_context,
    };
    g_autofree char *last_words = NULL;
    const bool succeeded = browser_run(&browser, &last_words, error);
    if (last_words)
        complain("%s", last_words);
    return succeeded;
}

static bool is_the_terminal(const char *path)
{
    return g_str_equal(path, "/dev/tty") ||
           (isatty(STDIN_FILENO) && (g_str_equal(path, "-") || path_is_open_as(path, STDIN_FILENO)));
}

/* The loader would take the keys. */
static bool reads_the_terminal(const struct session_settings *settings)
{
    for (const char *const *path = settings->paths; *path; path++)
        if (is_the_terminal(*path))
            return true;
    for (const char *const *path = settings->base_paths; *path; path++)
        if (is_the_terminal(*path))
            return true;
    return false;
}

bool command_browse(struct invocation *invocation, GError **error)
{
    struct options *options = &invocation->options;
    if (options->wants_text || options->wants_json || options->has_gate || !isatty(STDOUT_FILENO))
        return command_report(invocation, error);
    if (!options_check_sides(options, 0, error))
        return false;
    const struct session_settings *settings = options_session(options, 0);
    if (reads_the_terminal(settings))
        return error_set_usage(error, "a profile cannot be read from the terminal; pipe it in");
    return invocation_browse(invocation, settings, error);
}

bool command_diff(struct invocation *invocation, GError **error)
{
    struct options *options = &invocation->options;
    if (options->query.scope.compares_runs)
        return command_browse(invocation, error);
    if (options->operands->len != 2 || options->inputs->len || options->base)
        return error_set_usage(error,
                               "diff needs two profiles, OLD and NEW, or several runs as OLD... --vs NEW...");
    options->base = g_ptr_array_steal_index(options->operands, 0);
    return command_browse(invocation, error);
}
