#include "binary/jit/jit_regions.h"

#include "base/threads/lock.h"

struct piece {
    struct address_range range;
    uint64_t region_start;
};

struct jit_regions {
    pthread_mutex_t lock;
    GTree *pieces; /* none overlap */
};

/* Pieces that overlap are equal, so a lookup finds one of those that a range touches. */
static int compare_pieces(const void *left_piece, const void *right_piece, void *data G_GNUC_UNUSED)
{
    const struct piece *left = left_piece;
    const struct piece *right = right_piece;
    return left->range.end <= right->range.start ? -1 : left->range.start >= right->range.end;
}

struct jit_regions *jit_regions_new(void)
{
    const struct jit_regions regions = {PTHREAD_MUTEX_INITIALIZER,
                                        g_tree_new_full(compare_pieces, NULL, g_free, NULL)};
    return g_memdup2(&regions, sizeof regions);
}

void jit_regions_free(struct jit_regions *regions)
{
    if (regions)
        g_tree_unref(regions->pieces);
    g_free(regions);
}

static const struct piece *piece_at(const struct jit_regions *regions, uint64_t address)
{
    return g_tree_lookup(regions->pieces, &(struct piece){.range = {address, address + 1}});
}

void jit_regions_add(struct jit_regions *regions, uint64_t address, struct address_range mapping)
{
    HOLD_LOCK(&regions->lock);
    if (address < mapping.start || address >= mapping.end || piece_at(regions, address))
        return;
    struct piece added = {mapping, mapping.start};
    for (const struct piece *other; (other = g_tree_lookup(regions->pieces, &added));) {
        added.region_start = other->region_start;
        if (other->range.end <= address)
            added.range.start = other->range.end;
        else
            added.range.end = other->range.start;
    }
    struct piece *kept = g_memdup2(&added, sizeof added);
    g_tree_insert(regions->pieces, kept, kept);
}

bool jit_regions_find(struct jit_regions *regions, uint64_t address, struct address_range *range)
{
    HOLD_LOCK(&regions->lock);
    const struct piece *piece = piece_at(regions, address);
    if (piece)
        *range = (struct address_range){piece->region_start, piece->range.end};
    return piece;
}
