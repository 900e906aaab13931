#include "session/listing.h"

struct listing *listing_new(void)
{
    struct listing *listing = g_new0(struct listing, 1);
    refcount_init(&listing->refcount);
    listing->rows = g_array_new(FALSE, FALSE, sizeof(struct row));
    return listing;
}

struct listing *listing_retain(struct listing *listing)
{
    if (listing)
        refcount_retain(&listing->refcount);
    return listing;
}

void listing_release(struct listing *listing)
{
    if (!listing || !refcount_release(&listing->refcount))
        return;
    g_array_unref(listing->rows);
    arena_deinit(&listing->storage);
    g_free(listing);
}

uint32_t listing_find(const struct listing *listing, const struct node_path *node_path, uint32_t hint)
{
    if (hint < listing->rows->len && listing_row(listing, hint)->path == node_path_end(node_path))
        return hint;
    uint32_t found = NO_INDEX;
    for (uint32_t i = 0, depth = 0; i < listing->rows->len && depth < node_path->length; i++) {
        const struct row *row = listing_row(listing, i);
        if (row->depth < depth)
            break;
        if (row->depth == depth && row->path == node_path->paths[depth]) {
            found = i;
            depth++;
        }
    }
    return found;
}
