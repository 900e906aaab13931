#include "binary/dwarf/die.h"

#include "binary/symbols/range_map.h"

/* Stepping over an entry may read all that is below it, so the time grows with the square of the depth. */
enum { MAX_WALK_DEPTH = 4096 };

enum { MAX_ORIGINS = 16 };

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

/* libdw looks up DWARF 5's references to dwz's file in the referring file. It gets GNU's form right, which is
 * the same but for having the size of the unit's offsets. */
static bool respell_shared_reference(Dwarf_Attribute *attribute)
{
    if (attribute->form != DW_FORM_ref_sup4 && attribute->form != DW_FORM_ref_sup8)
        return true;
    const uint8_t size = attribute->form == DW_FORM_ref_sup4 ? 4 : 8;
    uint8_t offset_size = 0;
    dwarf_cu_info(attribute->cu, NULL, NULL, NULL, NULL, NULL, NULL, &offset_size);
    attribute->form = DW_FORM_GNU_ref_alt;
    return size == offset_size;
}

bool die_follow(Dwarf_Die *die, unsigned name, Dwarf_Die *target)
{
    Dwarf_Attribute attribute;
    return dwarf_attr(die, name, &attribute) && respell_shared_reference(&attribute) &&
           dwarf_formref_die(&attribute, target);
}

static bool step_to_origin(Dwarf_Die *die)
{
    Dwarf_Die origin;
    if (!die_follow(die, DW_AT_abstract_origin, &origin) && !die_follow(die, DW_AT_specification, &origin))
        return false;
    *die = origin;
    return true;
}

Dwarf_Die die_declaration(const Dwarf_Die *die)
{
    Dwarf_Die current = *die;
    for (int i = 0; i < MAX_ORIGINS; i++)
        if (!step_to_origin(&current))
            break;
    return current;
}

Dwarf_Attribute *die_inherited_attribute(const Dwarf_Die *die, unsigned name, Dwarf_Attribute *attribute)
{
    Dwarf_Die current = *die;
    for (int i = 0; !dwarf_attr(&current, name, attribute); i++)
        if (i == MAX_ORIGINS || !step_to_origin(&current))
            return NULL;
    return attribute;
}

const char *die_inherited_string(Dwarf_Die *die, unsigned name)
{
    Dwarf_Attribute attribute;
    return dwarf_formstring(die_inherited_attribute(die, name, &attribute));
}

uint32_t die_declared_line(Dwarf_Die *die)
{
    Dwarf_Attribute attribute;
    Dwarf_Word line;
    return dwarf_formudata(die_inherited_attribute(die, DW_AT_decl_line, &attribute), &line) == 0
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
