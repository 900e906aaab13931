/* Numbers the hotspots in the order in which they are met, and adds up their costs. Analyst thread, with a
 * team for a large selection. */
#pragma once

#include "analysis/tree.h"
#include "base/key_map.h"

/* The sort keys that come from a step. Those not sorted by are zero. */
struct code_key {
    struct function_identity function;
    const char *file;
    uint64_t line;
    uint64_t frame_plus_one;
};

struct hotspot {
    uint32_t last_entry_plus_one; /* so that recursion counts once */
    bool is_compiled;             /* somewhere it is not inlined */
    uint64_t heaviest;
    struct cost cost;
    uint32_t self_count;
    site_id site;
    uint32_t group;
    uint32_t code;
};

struct ledger {
    const struct tree *tree;
    struct lens lens; /* keyed by line if a sort key needs it */
    struct tuple_table codes;
    uint32_t key_count;
    uint32_t *code_plus_one_of_key;
    bool is_grouped;
    struct key_map index_of_pair; /* of group and code, when there are several groups */
    GArray *spots;
    struct span routed; /* in the tree's scratch space: each entry, to the hotspot that it ends in */
};

/* Counts the tree's selection, or only part of it if `cancel` is set meanwhile. */
void ledger_init(struct ledger *ledger, const struct tree *tree, const atomic_bool *cancel);
void ledger_deinit(struct ledger *ledger);

/* The number of the hotspot that a step counts for; NO_INDEX if the catalog has moved on. */
uint32_t ledger_find(struct ledger *ledger, const struct entry *entry, struct step step);
