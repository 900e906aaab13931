/* A list beside the source: the variables at a line, what a line calls, or where a function was inlined.
 * Built on a worker, and then immutable and counted. It must not outlive its workspace. */
#pragma once

#include "annotate/annotated_code.h"

enum side_list_kind { SIDE_LIST_NONE, SIDE_LIST_VARIABLES, SIDE_LIST_CALLS, SIDE_LIST_INSTANCES };

/* Where Enter leads. */
struct destination {
    struct function_reference function; /* its name is NULL for nowhere */
    bool is_inlined;
    const char *file; /* or NULL */
    uint32_t line;
};

/* Before the function's name, in the heading of a scope that is not its outermost. */
#define BLOCK_PREFIX "block in "

enum { SIDE_LIST_COLUMNS = 3 };

struct side_list_item {
    uint32_t depth; /* of a variable, 1; its members and live ranges are deeper, and its scope is 0 */
    const char *columns[SIDE_LIST_COLUMNS];
    const char *within; /* the compiled function around a copy whose caller is inlined too, or NULL */
    bool is_faint;
    struct cost cost;
    struct destination destination;
};

struct side_list {
    struct refcount refcount;
    enum side_list_kind kind;
    const char *title;
    const char *message; /* why it is empty, or NULL */
    struct scale scale;
    GArray *items; /* struct side_list_item */
    struct arena storage;
};

/* These read files. `line` is an index into the code's lines. */
struct side_list *side_list_of_variables(const struct annotated_code *code, uint32_t index,
                                         struct source_cache *sources);
struct side_list *side_list_of_calls(const struct annotated_code *code, uint32_t line);
/* The annotation is of the whole profile, inlined copies included. */
struct side_list *side_list_of_instances(const struct annotation *annotation, struct source_cache *sources,
                                         bool keep_mangled);

struct side_list *side_list_new(enum side_list_kind kind);
/* Both take NULL too. */
struct side_list *side_list_retain(struct side_list *side_list);
void side_list_release(struct side_list *side_list);

static inline const struct side_list_item *side_list_item_at(const struct side_list *side_list, guint index)
{
    return &g_array_index(side_list->items, struct side_list_item, index);
}
