#include "cli/commands.h"

#include "analysis/symbols/function_lookup.h"
#include "output/report.h"

#include <sys/ioctl.h>
#include <unistd.h>

enum { MANY_ROWS = 1000 };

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

static struct report_style choose_style(const struct options *options, struct source_cache *sources)
{
    struct winsize size = {0};
    ioctl(STDOUT_FILENO, TIOCGWINSZ, &size);
    return (struct report_style){
        .values = options->values,
        .opens_hotspots = options->has_call_graph,
        .shows_samples = options->shows_samples,
        .shows_changes = options_want_changes(options),
        .unicode = g_get_charset(NULL),
        .short_names = options_want_short_names(options),
        .sums_small_rows = isatty(STDOUT_FILENO) && !options->wants_json && !options->limits_rows,
        .width = size.ws_col,
        .sources = sources,
    };
}

static void suggest_limit(const struct query *query, const struct report_style *style,
                          struct report_counts counts)
{
    /* --percent-limit does not reach into an open hotspot, and a threshold does if it is a share of the
     * whole. */
    const bool needs_threshold =
        query_sort_keys(query) && style->opens_hotspots && query->shape.mode == GRAPH_RELATIVE;
    complain("%s of these %s rows are under %g%% of the whole; %s--percent-limit %g would shorten the report",
             format_count(counts.small_rows).text, format_count(counts.rows).text, SMALL_ROW_PERCENT,
             needs_threshold ? "-g graph " : "", SMALL_ROW_PERCENT);
}

static void print_report(struct invocation *invocation, const struct selection *selection,
                         const struct query *query)
{
    const struct options *options = &invocation->options;
    const struct report_style style = choose_style(options, invocation->workspace->sources);
    struct tree *tree = tree_new(selection, &query->shape, NULL);
    const struct report_counts counts =
        (options->wants_json ? report_write_json : report_write_text)(stdout, tree, query, &style);
    tree_free(tree);
    invocation_print_notes(invocation, selection);
    if (counts.source_problem)
        complain("%s", counts.source_problem);
    if (counts.small_rows >= MANY_ROWS && !options->limits_rows && !style.sums_small_rows &&
        !invocation->output_errno)
        suggest_limit(query, &style, counts);
}

bool command_report(struct invocation *invocation, GError **error)
{
    struct options *options = &invocation->options;
    struct query query = query_as_text(&options->query);
    options->session.short_paths = !options->wants_json && (options_want_short_names(options) ||
                                                            shape_traits(&query.shape)->is_of_my_lines);
    struct selection *selection = invocation_load(invocation, 0, query_needs_details(&query), error)
                                      ? workspace_select(invocation->workspace, &query, error)
                                      : NULL;
    const bool is_chosen = selection && choose_function(options, selection, &query.shape, error);
    if (is_chosen)
        print_report(invocation, selection, &query);
    g_clear_pointer(&selection, selection_free);
    return is_chosen && invocation_apply_gate(invocation, error);
}
