#include "analysis/chains.h"

#include "base/bulk.h"

void chains_init(struct chains *chains, const struct selection *selection, const struct lens *lens,
                 enum direction direction, const struct member *members, uint32_t count)
{
    sequence_table_init(&chains->keys);
    chains->weights = g_malloc0_n((size_t)count + 1, sizeof *chains->weights);
    chains->chain_of_member = g_new(uint32_t, count);
    chains->site_of_key = g_new(site_id, lens_key_count(lens));
    size_t capacity = 0;
    g_autofree uint32_t *keys = NULL;
    for (uint32_t i = 0; i < count; i++) {
        const struct entry *entry = &selection->entries[members[i].entry];
        struct step step = members[i].step;
        uint32_t length = 0;
        do {
            if (length == capacity)
                keys = g_renew(uint32_t, keys, capacity = 2 * capacity + 64);
            keys[length] = lens_key(lens, entry, step);
            chains->site_of_key[keys[length++]] = lens_site(lens, entry, step);
        } while (lens_next(lens, entry, direction, &step));
        const uint32_t chain = sequence_table_intern(&chains->keys, keys, length);
        chains->chain_of_member[i] = chain;
        tally_add(&chains->weights[chain][entry->side], entry_tally(entry));
    }
}

void chains_deinit(struct chains *chains)
{
    sequence_table_deinit(&chains->keys);
    g_free(chains->weights);
    g_free(chains->chain_of_member);
    g_free(chains->site_of_key);
}

struct member *members_at_start(const struct selection *selection, const struct lens *lens,
                                enum direction direction, uint32_t *count)
{
    struct member *members = BULK_NEW(struct member, (size_t)selection->entry_count + 1);
    *count = 0;
    for (uint32_t i = 0; i < selection->entry_count; i++) {
        members[*count].entry = i;
        *count += lens_first(lens, &selection->entries[i], direction, &members[*count].step);
    }
    return members;
}
