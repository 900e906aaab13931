#include "cli/commands.h"

#include "analysis/my_code/my_code.h"
#include "output/info/info.h"

bool command_info(struct invocation *invocation, GError **error)
{
    /* Which code is the user's depends on the source files of all frames. */
    if (!invocation_load(invocation, 0, true, error))
        return false;
    struct workspace *workspace = invocation->workspace;
    const struct notes *notes = workspace_await_notes(workspace);
    struct my_code *mine = my_code_new(&invocation->options.query.scope, &workspace->symbols);
    (invocation->options.wants_json ? info_write_json : info_write_text)(stdout, workspace,
                                                                         my_code_describe(mine), notes);
    my_code_release(mine);
    return true;
}
