#include "annotate/side_list.h"

struct side_list *side_list_new(enum side_list_kind kind)
{
    struct side_list *side_list = g_new(struct side_list, 1);
    *side_list =
        (struct side_list){.kind = kind, .items = g_array_new(FALSE, TRUE, sizeof(struct side_list_item))};
    refcount_init(&side_list->refcount);
    return side_list;
}

struct side_list *side_list_retain(struct side_list *side_list)
{
    if (side_list)
        refcount_retain(&side_list->refcount);
    return side_list;
}

void side_list_release(struct side_list *side_list)
{
    if (!side_list || !refcount_release(&side_list->refcount))
        return;
    g_array_unref(side_list->items);
    arena_deinit(&side_list->storage);
    g_free(side_list);
}
