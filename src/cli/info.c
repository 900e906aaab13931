#include "cli/commands.h"

#include "output/info.h"

bool command_info(struct invocation *invocation, GError **error)
{
    if (!invocation_load(invocation, 0, false, error))
        return false;
    const struct notes *notes = workspace_await_notes(invocation->workspace);
    (invocation->options.wants_json ? info_write_json : info_write_text)(stdout, invocation->workspace,
                                                                         notes);
    return true;
}
