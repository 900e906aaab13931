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

void node_path_deinit(struct node_path *node_path)
{
    g_free(node_path->paths);
    *node_path = (struct node_path){0};
}

void node_path_copy(struct node_path *to, const struct node_path *from)
{
    *to = (struct node_path){g_memdup2(from->paths, from->length * sizeof *from->paths), from->length};
}

void node_path_append(struct node_path *node_path, uint64_t path)
{
    node_path->paths = g_renew(uint64_t, node_path->paths, (size_t)node_path->length + 1);
    node_path->paths[node_path->length++] = path;
}

bool node_path_equal(const struct node_path *left, const struct node_path *right)
{
    return left->length == right->length && node_path_end(left) == node_path_end(right);
}

void folds_reveal(struct folds *folds, const struct node_path *node_path)
{
    for (uint32_t depth = 0; depth + 1 < node_path->length; depth++)
        if (folds_get(folds, node_path->paths[depth]).fold <= FOLD_OPEN)
            folds_set(folds, node_path->paths[depth], FOLD_OPEN);
}
