/* Keeps the page and the panel for the row under the cursor, with one job at a time for each. Analyst thread.
 */
#pragma once

#include "session/viewer.h"

struct pane_keeper {
    struct viewer *viewer;
    struct page *page;
    struct panel *panel;
    /* Hashes of what was last started, and of all that the wanted ones depend on. */
    uint64_t page_started;
    uint64_t page_wanted;
    uint64_t panel_started;
    uint64_t panel_wanted;
    bool is_making_page;
    bool is_making_panel;
};

void pane_keeper_deinit(struct pane_keeper *keeper);

/* Starts what is needed, and puts what there is into the result. */
void pane_keeper_update(struct pane_keeper *keeper, const struct pane_request *request,
                        struct result *result);
