/* The symbols and lines at the addresses of a saved module's frames. */
#include "binary/saved/private_fields.h"

/* From this place on, an address is so much more than its place. */
struct shift {
    uint64_t place;
    uint64_t amount;
};

struct saved_symbol {
    uint64_t start;
    struct symbol symbol;
    const struct function_label *label;
};

struct point {
    uint64_t address;
    const struct source_location *location;
    uint32_t symbol_plus_one;
    uint32_t faults;
};

static void read_symbol(struct saved_part *part, struct saved_symbol *row)
{
    row->symbol.range = (struct address_range){row->start, row->start + get_number(&part->section)};
    row->symbol.linkage_name = get_string(&part->section);
    row->symbol.discriminator = get_string(&part->section);
    row->symbol.literal_name = get_number(&part->section) & SAVED_NAME_LITERAL;
    row->label = saved_part_get_label(part);
}

static void read_names(struct saved_module *module, struct section_reader *section)
{
    struct saved_part *part = &module->names;
    sorted_rows_begin(&module->shifts, part, sizeof(struct shift));
    for (uint32_t i = 0; i < module->shifts.count; i++) {
        struct shift *shift = sorted_rows_get(&module->shifts, part, i);
        shift->amount = (uint64_t)get_signed(section);
    }
    sorted_rows_begin(&module->symbols, part, sizeof(struct saved_symbol));
    for (uint32_t i = 0; i < module->symbols.count; i++)
        read_symbol(part, sorted_rows_get(&module->symbols, part, i));
    sorted_rows_begin(&module->points, part, sizeof(struct point));
    uint64_t symbol_plus_one = 0;
    for (uint32_t i = 0; i < module->points.count; i++) {
        struct point *point = sorted_rows_get(&module->points, part, i);
        symbol_plus_one += (uint64_t)get_signed(section);
        if (section_expect(section, symbol_plus_one <= module->symbols.count))
            point->symbol_plus_one = (uint32_t)symbol_plus_one;
        point->faults = get_u32(section);
        point->location = saved_part_get_location(part);
    }
}

void saved_load_names(struct saved_module *module)
{
    saved_part_load(module, &module->names, read_names);
}

uint64_t saved_address_of_place(struct saved_module *module, uint64_t place)
{
    saved_load_names(module);
    const struct shift *shift = sorted_rows_find(&module->shifts, place);
    return place + (shift ? shift->amount : 0);
}

static const struct point *find_point(struct saved_module *module, uint64_t address)
{
    saved_load_names(module);
    const struct point *point = sorted_rows_find(&module->points, address);
    return point && point->address == address ? point : NULL;
}

/* Symbols can nest or overlap, so a point says which one it has. */
static const struct saved_symbol *find_symbol(struct saved_module *module, uint64_t address)
{
    const struct point *point = find_point(module, address);
    const struct saved_symbol *symbols = (const void *)module->symbols.rows;
    if (point)
        return point->symbol_plus_one ? &symbols[point->symbol_plus_one - 1] : NULL;
    const struct saved_symbol *before = sorted_rows_find(&module->symbols, address);
    return before && address < before->symbol.range.end ? before : NULL;
}

bool saved_find_symbol(struct saved_module *module, uint64_t address, struct symbol *symbol)
{
    const struct saved_symbol *found = find_symbol(module, address);
    if (found)
        *symbol = found->symbol;
    return found;
}

const struct function_label *saved_label(struct saved_module *module, const struct symbol *symbol)
{
    const struct saved_symbol *found = sorted_rows_find(&module->symbols, symbol->range.start);
    return found && found->symbol.linkage_name == symbol->linkage_name ? found->label : NULL;
}

unsigned saved_faults(struct saved_module *module, uint64_t address)
{
    const struct point *point = find_point(module, address);
    return point ? point->faults : 0;
}

const struct source_location *saved_locate_sampled(struct saved_module *module, uint64_t address)
{
    const struct point *point = find_point(module, address);
    return point ? point->location : NULL;
}
