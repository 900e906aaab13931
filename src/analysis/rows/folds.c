#include "analysis/rows/folds.h"

#include <string.h>

enum { FOLD_BITS = 3, FLAG_BITS = 3, FOLD_MASK = (1 << FOLD_BITS) - 1, FLAG_MASK = (1 << FLAG_BITS) - 1 };

void folds_deinit(struct folds *folds)
{
    key_map_deinit(&folds->states);
}

void folds_copy(struct folds *to, const struct folds *from)
{
    *to = *from;
    key_map_copy(&to->states, &from->states);
}

bool folds_equal(const struct folds *left, const struct folds *right)
{
    return left->states.mask == right->states.mask &&
           (!left->states.slots || memcmp(left->states.slots, right->states.slots,
                                          ((size_t)left->states.mask + 1) * sizeof *left->states.slots) == 0);
}

struct fold_state folds_get(const struct folds *folds, uint64_t path)
{
    const uint32_t packed = key_map_get(&folds->states, path);
    if (packed == KEY_MAP_ABSENT)
        return (struct fold_state){0};
    return (struct fold_state){packed & FOLD_MASK, packed >> FOLD_BITS & FLAG_MASK,
                               packed >> (FOLD_BITS + FLAG_BITS)};
}

static void store(struct folds *folds, uint64_t path, struct fold_state state)
{
    key_map_set(&folds->states, path, (state.age << FLAG_BITS | state.flags) << FOLD_BITS | state.fold);
}

void folds_set(struct folds *folds, uint64_t path, enum fold fold)
{
    store(folds, path, (struct fold_state){fold, folds_get(folds, path).flags, ++folds->clock});
}

void folds_set_flags(struct folds *folds, uint64_t path, unsigned flags)
{
    struct fold_state state = folds_get(folds, path);
    state.flags = flags;
    store(folds, path, state);
    folds->has_expansions |= (flags & ~FOLD_SHOWS_ALL) != 0;
    folds->clock++;
}

void folds_reset(struct folds *folds, enum fold fold)
{
    for (size_t i = 0; folds->states.slots && i <= folds->states.mask; i++)
        if (folds->states.slots[i].value != KEY_MAP_ABSENT)
            folds->states.slots[i].value &= (FLAG_MASK & ~FOLD_SHOWS_ALL) << FOLD_BITS;
    folds_set(folds, 0, fold);
}

void folds_reveal(struct folds *folds, const struct node_path *node_path)
{
    for (uint32_t depth = 0; depth + 1 < node_path->length; depth++)
        if (folds_get(folds, node_path->paths[depth]).fold <= FOLD_OPEN)
            folds_set(folds, node_path->paths[depth], FOLD_OPEN);
}
