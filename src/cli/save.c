#include "cli/commands.h"

#include "analysis/symbols/inferred_stacks.h"
#include "output/grove/save.h"
#include "output/output_file.h"

#include <unistd.h>

bool invocation_save(struct invocation *invocation, const char *path, GError **error)
{
    output_file_watch_signals();
    invocation->options.session.wants_history = true;
    invocation->options.query.scope.infers_frames = true;
    if (!invocation_load(invocation, 0, true, error))
        return false;
    struct workspace *workspace = invocation->workspace;
    g_autofree const struct sequence **whole_stacks =
        inferred_stacks_list(workspace->symbols.inferred, workspace->snapshot);
    const struct save_job job = {&workspace->settings,
                                 workspace->snapshot,
                                 &workspace->symbols,
                                 whole_stacks,
                                 loader_binaries(workspace->loader),
                                 workspace->sources,
                                 .omits_source = invocation->options.omits_source};
    g_autofree char *message = save_profile(&job, path, error);
    if (message)
        complain("%s", message);
    return message;
}

bool command_save(struct invocation *invocation, GError **error)
{
    const char *name = invocation->options.output;
    if (!name)
        return error_set_usage(error, "save needs -o FILE.grove");
    const char *path = g_str_equal(name, "-") || path_is_open_as(name, STDOUT_FILENO) ? NULL : name;
    if (!path && isatty(STDOUT_FILENO))
        return error_set_usage(error, "a saved profile is binary; give -o FILE, or redirect the output");
    if (!invocation_save(invocation, path, error))
        return false;
    /* What is missing now stays missing, so this is the time to hear of it. */
    const struct notes *notes = workspace_await_notes(invocation->workspace);
    for (guint i = 0; i < notes->items->len; i++)
        complain("note (%s): %s", notes_at(notes, i)->kind, notes_at(notes, i)->message);
    return true;
}
