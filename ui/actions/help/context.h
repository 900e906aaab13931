/* Whether an action would do something just now. Hints and help put those first that would. */
#pragma once

#include "ui/model/model.h"

bool context_has_row(const struct model *model);
bool context_has_function(const struct model *model);
/* A function whose lines may be known. */
bool context_has_code(const struct model *model);
bool context_can_fold(const struct model *model);
bool context_can_show_inlines(const struct model *model);
bool context_can_undo(const struct model *model);
bool context_has_search(const struct model *model);
bool context_has_pane(const struct model *model);
/* Another than the one that has the keys. */
bool context_has_other_pane(const struct model *model);
bool context_is_timeline(const struct model *model);

bool context_has_notes(const struct model *model);
bool context_has_events(const struct model *model);
bool context_has_labels(const struct model *model);
/* Every input is a saved profile. */
bool context_is_saved(const struct model *model);
bool context_lacks_source(const struct model *model);
bool context_has_modules(const struct model *model);
bool context_has_times(const struct model *model);
bool context_has_waits(const struct model *model);
bool context_has_branches(const struct model *model);
bool context_is_comparison(const struct model *model);
bool context_is_live(const struct model *model);

static inline bool action_applies(const struct action *action, const struct model *model)
{
    return !action->applies || action->applies(model);
}
