/* A list beside the source: the variables at a line, what a line calls, or where a function was inlined.
 * Built on a worker, and then immutable and counted. It must not outlive its workspace. */
#pragma once

#include "session/page.h"

enum panel_kind { PANEL_NONE, PANEL_VARIABLES, PANEL_CALLS, PANEL_INSTANCES };

/* Where Enter leads. */
struct destination {
    struct function_reference function; /* its name is NULL for nowhere */
    bool is_inlined;
    const char *file; /* or NULL */
    uint32_t line;
};

/* Before the function's name, in the heading of a scope that is not its outermost. */
#define BLOCK_PREFIX "block in "

enum { PANEL_COLUMNS = 3 };

struct panel_item {
    uint32_t depth; /* of a variable, 1; its members and live ranges are deeper, and its scope is 0 */
    const char *columns[PANEL_COLUMNS];
    const char *within; /* the compiled function around a copy whose caller is inlined too, or NULL */
    bool is_faint;
    struct cost cost;
    struct destination destination;
};

struct panel {
    struct refcount refcount;
    enum panel_kind kind;
    const char *title;
    const char *message; /* why it is empty, or NULL */
    struct scale scale;
    GArray *items; /* struct panel_item */
    struct arena storage;
};

/* These read files. `line` is an index into the page. */
struct panel *panel_of_variables(const struct page *page, uint32_t index, struct source_cache *sources);
struct panel *panel_of_calls(const struct page *page, uint32_t line);
/* The annotation is of the whole profile, inlined copies included. */
struct panel *panel_of_instances(const struct annotation *annotation, struct source_cache *sources,
                                 bool keep_mangled);

struct panel *panel_new(enum panel_kind kind);
/* Both take NULL too. */
struct panel *panel_retain(struct panel *panel);
void panel_release(struct panel *panel);

static inline const struct panel_item *panel_item_at(const struct panel *panel, guint index)
{
    return &g_array_index(panel->items, struct panel_item, index);
}
