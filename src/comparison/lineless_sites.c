#include "comparison/lineless_sites.h"

BEGIN_INTERNED_KEY
struct address_key {
    uint64_t address;
    module_id module;
    uint32_t level;
};
END_INTERNED_KEY

struct known_address {
    struct address_key key;
    line_id line;
};

void lineless_sites_share(struct frame_symbols *symbols, const struct compared_module *modules)
{
    struct tuple_table known;
    tuple_table_init(&known, sizeof(struct address_key), sizeof(struct known_address));
    for (struct site *site = symbols->sites; site < symbols->sites + symbols->site_count; site++) {
        const module_id module = profile_frame(symbols->profile, site->frame)->module;
        const module_id twin = modules[module.index].twin;
        if (!frame_symbols_line(symbols, site->line)->frame_plus_one)
            continue;
        const struct address_key key = {symbols->address_of_frame[site->frame.index].address,
                                        twin.index == NO_INDEX ? module : twin, site->level};
        bool is_new;
        struct known_address *first = tuple_table_at(&known, tuple_table_intern(&known, &key, &is_new));
        if (is_new)
            first->line = site->line;
        else if (frame_symbols_line(symbols, first->line)->function.index == site->function.index)
            site->line = first->line;
    }
    tuple_table_deinit(&known);
}
