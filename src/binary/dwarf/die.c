#include "binary/dwarf/die.h"

#include "binary/range_map.h"

/* Stepping over an entry may read all that is below it, so the time grows with the square of the depth. */
enum { MAX_WALK_DEPTH = 4096 };

struct walk_parent {
    Dwarf_Die die;
    uint32_t mark;
};

uint64_t die_number(Dwarf_Die *die, unsigned name)
{
    Dwarf_Attribute attribute;
    Dwarf_Word value;
    return dwarf_attr(die, name, &attribute) && dwarf_formudata(&attribute, &value) == 0 ? value : 0;
}

const char *die_string(Dwarf_Die *die, unsigned name)
{
    Dwarf_Attribute attribute;
    return dwarf_formstring(dwarf_attr(die, name, &attribute));
}

bool die_follow(Dwarf_Die *die, unsigned name, Dwarf_Die *target)
{
    Dwarf_Attribute attribute;
    return dwarf_attr(die, name, &attribute) && dwarf_formref_die(&attribute, target);
}

const char *die_inherited_string(Dwarf_Die *die, unsigned name)
{
    Dwarf_Attribute attribute;
    return dwarf_formstring(dwarf_attr_integrate(die, name, &attribute));
}

uint32_t die_declared_line(Dwarf_Die *die)
{
    Dwarf_Attribute attribute;
    Dwarf_Word line;
    return dwarf_formudata(dwarf_attr_integrate(die, DW_AT_decl_line, &attribute), &line) == 0
               ? (uint32_t)line
               : 0;
}

bool die_ranges_next(Dwarf_Die *die, struct die_ranges *ranges)
{
    do
        ranges->position =
            dwarf_ranges(die, ranges->position, &ranges->base, &ranges->range.start, &ranges->range.end);
    while (ranges->position > 0 && ranges->range.start >= ranges->range.end);
    return ranges->position > 0;
}

struct address_range die_entry_range(Dwarf_Die *die)
{
    Dwarf_Addr entry;
    const bool has_entry = dwarf_entrypc(die, &entry) == 0;
    struct address_range first = {0};
    for (struct die_ranges ranges = {0}; die_ranges_next(die, &ranges);) {
        if (has_entry && address_range_holds(ranges.range, entry))
            return (struct address_range){entry, ranges.range.end};
        if (!first.end)
            first = ranges.range;
    }
    return first;
}

void die_walk_init(struct die_walk *walk, const Dwarf_Die *root)
{
    *walk = (struct die_walk){
        .die = *root, .enter = true, .parents = g_array_new(false, false, sizeof(struct walk_parent))};
}

void die_walk_deinit(struct die_walk *walk)
{
    g_array_unref(walk->parents);
}

static bool step_down(struct die_walk *walk)
{
    const struct walk_parent parent = {walk->die, walk->mark};
    Dwarf_Die child;
    const int result = dwarf_child(&walk->die, &child);
    walk->failed |= result < 0;
    if (result != 0)
        return false;
    g_array_append_val(walk->parents, parent);
    walk->die = child;
    return true;
}

static bool step_onward(struct die_walk *walk)
{
    for (GArray *parents = walk->parents; parents->len; g_array_set_size(parents, parents->len - 1)) {
        const struct walk_parent *parent = &g_array_index(parents, struct walk_parent, parents->len - 1);
        const int result = dwarf_siblingof(&walk->die, &walk->die);
        walk->failed |= result < 0;
        if (result == 0) {
            walk->mark = parent->mark;
            return true;
        }
        walk->die = parent->die;
    }
    return false;
}

bool die_walk_next(struct die_walk *walk)
{
    const bool enter = walk->enter && walk->parents->len < MAX_WALK_DEPTH;
    walk->enter = false;
    return (enter && step_down(walk)) || step_onward(walk);
}
