/* Whole call chains with their weights: stacks that look the same through a lens are one chain. Analyst
 * thread. */
#pragma once

#include "analysis/lens.h"

struct chains {
    struct sequence_table keys; /* each chain's lens keys, in the order of the walk */
    struct tally (*weights)[SIDES];
    uint32_t *chain_of_member;
    site_id *site_of_key; /* an example, to describe the key by */
};

/* Each chain starts at its member's step. */
void chains_init(struct chains *chains, const struct selection *selection, const struct lens *lens,
                 enum direction direction, const struct member *members, uint32_t count);
void chains_deinit(struct chains *chains);

/* Every entry at its first step. The caller frees them with bulk_free. */
struct member *members_at_start(const struct selection *selection, const struct lens *lens,
                                enum direction direction, uint32_t *count);
