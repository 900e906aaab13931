#include "binary/dwarf/place.h"

#include "binary/dwarf/die.h"
#include "binary/dwarf/die_name.h"

bool dwarf_place_find(struct dwarf_place *place, struct dwarf_reader *reader, uint64_t address)
{
    *place = (struct dwarf_place){.reader = reader, .unit = dwarf_unit_find(reader, address)};
    Dwarf_Die root;
    if (!place->unit || (place->root = dwarf_unit_root(reader, place->unit, &root)) == ROOT_UNREADABLE)
        return false;
    place->dwarf = dwarf_cu_getdwarf(root.cu);
    struct dwarf_function *function = dwarf_unit_function(reader, place->unit, &root, address);
    place->tree = function ? dwarf_function_tree(function, reader->store, place->dwarf) : NULL;
    const struct range_entry *range = place->tree ? range_map_find(&place->tree->ranges, address) : NULL;
    place->scope = range ? range->value : 0;
    return true;
}

bool dwarf_place_climb(struct dwarf_place *place, uint32_t level)
{
    if (!place->tree)
        return false;
    const struct inline_scope *scopes = place->tree->scopes;
    while (scopes[place->scope].level > level)
        place->scope = scopes[place->scope].parent;
    return scopes[place->scope].level == level;
}

bool dwarf_place_entry(const struct dwarf_place *place, uint32_t scope, Dwarf_Die *die)
{
    return place->tree && dwarf_offdie(place->dwarf, place->tree->scopes[scope].offset, die);
}

const char *dwarf_place_name(const struct dwarf_place *place, uint32_t scope)
{
    const char *name = atomic_load(&place->tree->scopes[scope].name);
    Dwarf_Die die;
    if (!name && dwarf_place_entry(place, scope, &die)) {
        name = die_function_name(place->reader, place->unit, &die);
        atomic_store(&place->tree->scopes[scope].name, name);
    }
    return name;
}

bool dwarf_reader_find_function(struct dwarf_reader *reader, uint64_t address, Dwarf_Die *function)
{
    struct dwarf_place place;
    return dwarf_place_find(&place, reader, address) && dwarf_place_entry(&place, 0, function);
}
