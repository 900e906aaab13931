#include "cli/commands.h"

#include "analysis/query/function_lookup.h"
#include "output/report.h"

static bool choose_function(const struct options *options, const struct selection *selection,
                            struct shape *shape, GError **error)
{
    if (!options->around)
        return true;
    g_autoptr(GArray) functions =
        functions_named(selection, options->around, selection->scope.inline_frames, error);
    if (!functions)
        return false;
    shape->view = VIEW_AROUND;
    shape->around = g_array_index(functions, function_id, 0);
    return true;
}

bool command_report(struct invocation *invocation, GError **error)
{
    const struct options *options = &invocation->options;
    struct query query = query_as_text(&options->query);
    struct selection *selection = invocation_load(invocation, 0, query_needs_details(&query), error)
                                      ? workspace_select(invocation->workspace, &query, error)
                                      : NULL;
    const bool is_chosen = selection && choose_function(options, selection, &query.shape, error);
    if (is_chosen) {
        const struct report_style style = {options->values, options->has_call_graph, options->shows_samples,
                                           g_get_charset(NULL)};
        struct tree *tree = tree_new(selection, &query.shape, NULL);
        (options->wants_json ? report_write_json : report_write_text)(stdout, tree, &query, &style);
        tree_free(tree);
        invocation_print_notes(invocation, selection);
    }
    g_clear_pointer(&selection, selection_free);
    return is_chosen;
}
