/* Reports the regressions of a comparison on standard error. */
#include "cli/commands.h"

#include "comparison/gate.h"

enum { EXIT_REGRESSION = 3 };

/* The evidence for a change that the weights alone leave in doubt. The caller frees it. */
static char *describe_shares(const struct scale *scale, const struct tally *total)
{
    struct scale shares = *scale;
    scale_normalize(&shares);
    return g_strdup_printf(
        " and from %s to %s of a run",
        total[SIDE_BASE].samples ? format_value(&shares, VALUE_PERCENT, total, SIDE_BASE).text : "0%",
        format_value(&shares, VALUE_PERCENT, total, SIDE_NEW).text);
}

static void report_regression(struct invocation *invocation, const struct selection *selection,
                              const struct scale *scale, struct regression *regression)
{
    const struct tally *total = regression_cost(regression, scale).total;
    const char *name = regression->is_whole ? "the whole"
                       : options_want_short_names(&invocation->options)
                           ? frame_symbols_short_name(selection->symbols, regression->function)
                           : frame_symbols_function(selection->symbols, regression->function)->name;
    const struct grown_line line =
        regression->is_whole ? (struct grown_line){0}
                             : gate_find_line(selection, scale->is_normalized, regression->function);
    g_autofree char *place =
        line.file ? g_strdup_printf(", most at %s:%u",
                                    frame_symbols_describe_file(selection->symbols, line.file), line.number)
                  : g_strdup("");
    const struct number_text change = format_own_change(scale, total);
    const bool is_within_spread = change.text[0] == '~';
    g_autofree char *shares = is_within_spread ? describe_shares(scale, total) : g_strdup("");
    complain("regression: %s %s, from %s to %s%s%s", name, change.text + is_within_spread,
             format_side_weight(scale, SIDE_BASE, total[SIDE_BASE].weight).text,
             format_side_weight(scale, SIDE_NEW, total[SIDE_NEW].weight).text, shares, place);
}

static void report_verdict(struct invocation *invocation, struct selection *selection)
{
    const struct options *options = &invocation->options;
    const struct gate_result result =
        gate_check(selection, options->query.shape.normalize, options->gate_percent);
    g_autoptr(GArray) regressions = result.regressions;
    const bool had_lines = invocation->workspace->matcher.wants_lines;
    const struct scope *scope = &selection->scope;
    if (selection->snapshot->summary.events->len > 1 && !scope->event_name && scope->event_index == NO_INDEX)
        complain("the gate judges %s; -e chooses another event", selection->scale.series->event_name);
    if (regressions->len) {
        selection->symbols->short_paths = true;
        invocation->exit_status = EXIT_REGRESSION;
        workspace_resolve(invocation->workspace, true);
        selection_follow_symbols(selection);
    }
    for (guint i = 0; i < regressions->len; i++)
        report_regression(invocation, selection, &result.scale,
                          &g_array_index(regressions, struct regression, i));
    if (regressions->len && !had_lines && invocation->workspace->matcher.doubts)
        complain_of_notes(invocation->workspace->matcher.doubts);
    if (!regressions->len)
        complain("no regression above %g%% in the whole or in %u function%s", options->gate_percent,
                 result.tested_count, result.tested_count == 1 ? "" : "s");
    else if (scale_run_count(&result.scale) <= SIDES)
        complain("one run a side cannot show how much runs differ; give several as OLD... --vs NEW...");
}

/* A gate that cannot judge must not pass. */
static bool check_sides(const struct selection *selection, GError **error)
{
    const struct scale *scale = &selection->scale;
    if (!scale->compares)
        return error_set_usage(error, "--fail-above needs a comparison; give --base or --vs");
    if (!scale->whole[SIDE_NEW].samples || !scale->whole[SIDE_BASE].samples || gate_find_empty_run(selection))
        return error_set(error, "--fail-above cannot judge a run without samples");
    return true;
}

bool invocation_apply_gate(struct invocation *invocation, GError **error)
{
    if (!invocation->options.has_gate)
        return true;
    struct query query = query_default();
    const struct sort_keys by_function = query.scope.sort;
    query.scope = invocation->options.query.scope;
    query.scope.sort = by_function;
    scope_drop_further_events(&query.scope);
    struct selection *selection = workspace_select(invocation->workspace, &query, error);
    const bool can_judge = selection && check_sides(selection, error);
    if (can_judge)
        report_verdict(invocation, selection);
    g_clear_pointer(&selection, selection_free);
    return can_judge;
}
