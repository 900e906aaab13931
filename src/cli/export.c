#include "cli/commands.h"

#include "base/grove/format.h"
#include "output/export/export.h"
#include "output/output_file.h"

#include <unistd.h>

bool command_export(struct invocation *invocation, GError **error)
{
    const struct options *options = &invocation->options;
    const char *name = g_strcmp0(options->output, "-") == 0 ? NULL : options->output;
    const char *path = name && !path_is_open_as(name, STDOUT_FILENO) ? name : NULL;
    const struct export_format *format = options->format ? export_format_named(options->format)
                                         : name          ? export_format_of_path(name)
                                                         : NULL;
    if (!format && name && g_str_has_suffix(name, GROVE_SUFFIX))
        return error_set_usage(error,
                               "a .grove file holds the whole profile; write it with `callgrove save`");
    if (!format)
        return error_set_usage(error, "export needs --format folded, pprof, speedscope or svg");
    if (format->is_binary && !path && isatty(STDOUT_FILENO))
        return error_set_usage(error, "%s is binary; give -o FILE, or redirect the output", format->name);
    output_file_watch_signals();
    struct query query = options->query;
    /* The lines view is no shape for stacks, and would bring inline frames with it. */
    query.shape.view = shape_traits(&query.shape)->is_of_my_lines ? VIEW_TOP_DOWN : query.shape.view;
    scope_drop_further_events(&query.scope);
    query.threshold = options->has_threshold ? query.threshold : 0;
    if (!invocation_load(invocation, 0, format->needs_details || query_needs_details(&query), error))
        return false;
    struct selection *selection = workspace_select(invocation->workspace, &query, error);
    const struct export_job job = {selection, &query, options->values, stdout,
                                   .keeps_small_frames = options->has_threshold};
    const bool is_written =
        selection && export_selection(&invocation->workspace->settings, job, format, path, error);
    if (is_written)
        invocation_print_notes(invocation, selection);
    g_clear_pointer(&selection, selection_free);
    return is_written;
}
