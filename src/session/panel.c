#include "session/panel.h"

struct panel *panel_new(enum panel_kind kind)
{
    struct panel *panel = g_new(struct panel, 1);
    *panel = (struct panel){.kind = kind, .items = g_array_new(FALSE, TRUE, sizeof(struct panel_item))};
    refcount_init(&panel->refcount);
    return panel;
}

struct panel *panel_retain(struct panel *panel)
{
    if (panel)
        refcount_retain(&panel->refcount);
    return panel;
}

void panel_release(struct panel *panel)
{
    if (!panel || !refcount_release(&panel->refcount))
        return;
    g_array_unref(panel->items);
    arena_deinit(&panel->storage);
    g_free(panel);
}
