#include "cli/commands.h"

#include "output/summary.h"

#include <sys/ioctl.h>
#include <unistd.h>

enum { WIDEST_SUMMARY = 100 };

static void print_summary(struct invocation *invocation, const struct selection *selection,
                          const struct query *query)
{
    struct findings *findings = findings_new(selection, query, NULL);
    const struct notes *notes = workspace_await_notes(invocation->workspace);
    struct source_cache *sources = invocation->workspace->sources;
    struct winsize size = {0};
    ioctl(STDOUT_FILENO, TIOCGWINSZ, &size);
    if (invocation->options.wants_json)
        summary_write_json(stdout, findings, notes, sources);
    else
        summary_write_text(stdout, findings, notes, sources,
                           size.ws_col ? MIN(size.ws_col, WIDEST_SUMMARY) : WIDEST_SUMMARY,
                           g_get_charset(NULL));
    invocation_flush(invocation);
    invocation_explain(invocation, selection);
    findings_release(findings);
}

bool command_summary(struct invocation *invocation, GError **error)
{
    invocation->options.session.short_paths = true;
    if (!invocation_load(invocation, 0, true, error))
        return false;
    const struct query query =
        findings_query(&invocation->options.query, &invocation->workspace->snapshot->summary);
    struct selection *selection = workspace_select(invocation->workspace, &query, error);
    if (!selection)
        return false;
    print_summary(invocation, selection, &query);
    selection_free(selection);
    return invocation_apply_gate(invocation, error);
}
