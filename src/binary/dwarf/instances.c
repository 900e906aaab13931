/* Finds every copy of a function. Each unit has its own description of a function from a header, so copies
 * are matched by name and not by the entry that they refer to. */
#include "base/text.h"
#include "binary/addr2line.h"
#include "binary/dwarf/die.h"
#include "binary/dwarf/die_name.h"
#include "binary/dwarf/place.h"
#include "binary/state/private_fields.h"
#include "binary/symbols/clone_suffix.h"

/* A function or an inlined instance that the walk is inside. */
struct open_scope {
    Dwarf_Die die;
    uint32_t level;
    bool is_live;
};

struct instance_search {
    struct dwarf_reader *reader;
    const char *plain_name; /* cheap to compare, so it goes first; may be NULL */
    const char *name;
    struct outline_line declaration;
    struct dwarf_unit *unit;
    GArray *open_scopes; /* the walk's mark is how many of them an entry is in */
    GArray *instances;
};

static bool is_same_function(struct instance_search *search, Dwarf_Die *die)
{
    if (g_strcmp0(die_inherited_string(die, DW_AT_name), search->plain_name) != 0 ||
        die_function_name(search->reader, search->unit, die) != search->name)
        return false;
    if (name_is_unique(search->name) || !search->declaration.file)
        return true;
    const struct outline_line declaration = dwarf_declaration_line(search->reader, search->unit, die);
    return !declaration.file ||
           (declaration.line == search->declaration.line &&
            strcmp(text_base_name(declaration.file), text_base_name(search->declaration.file)) == 0);
}

static GArray *sorted_ranges(const struct dwarf_store *store, Dwarf_Die *die)
{
    struct range_map map = {0};
    for (struct die_ranges ranges = {0}; die_ranges_next(die, &ranges);)
        if (dwarf_store_is_live(store, ranges.range.start))
            range_map_add(&map, ranges.range.start, ranges.range.end, 0);
    range_map_finish(&map);
    GArray *ranges = g_array_new(false, false, sizeof(struct address_range));
    for (size_t i = 0; i < map.count; i++)
        g_array_append_vals(ranges, &(struct address_range){map.entries[i].start, map.entries[i].end}, 1);
    range_map_deinit(&map);
    return ranges;
}

static void describe_call(struct instance_search *search, Dwarf_Die *die, struct open_scope *caller,
                          struct instance *instance)
{
    struct binary *binary = search->reader->store->binary;
    struct symbol symbol;
    const bool has_symbol =
        !caller->level && binary_find_symbol(binary, instance->entry, &symbol) && symbol.linkage_name;
    instance->caller =
        has_symbol ? symbol.linkage_name : die_function_name(search->reader, search->unit, &caller->die);
    if (!instance->caller)
        instance->caller = "[unknown]";
    instance->literal_name = binary_name_is_literal(binary, instance->caller);
    const struct line_table *lines = dwarf_unit_lines(search->reader, search->unit);
    instance->place = (struct outline_line){line_table_path(lines, die_number(die, DW_AT_call_file)),
                                            (uint32_t)die_number(die, DW_AT_call_line)};
}

static void add_instance(struct instance_search *search, struct open_scope *scope)
{
    const struct address_range entry = die_entry_range(&scope->die);
    /* Each unit describes its own copy of a C++ inline function, but the linker keeps only one. */
    if (!entry.end || dwarf_unit_find(search->reader, entry.start) != search->unit)
        return;
    struct instance instance = {.level = scope->level,
                                .entry = entry.start,
                                .ranges = sorted_ranges(search->reader->store, &scope->die)};
    if (scope->level)
        describe_call(search, &scope->die, scope - 1, &instance);
    else
        instance.place = dwarf_declaration_line(search->reader, search->unit, &scope->die);
    g_array_append_val(search->instances, instance);
}

static void visit_scope(struct instance_search *search, struct die_walk *walk, bool is_inlined)
{
    g_array_set_size(search->open_scopes, ++walk->mark);
    struct open_scope *scope = &g_array_index(search->open_scopes, struct open_scope, walk->mark - 1);
    *scope = (struct open_scope){.die = walk->die};
    if (!is_inlined) {
        const struct address_range entry = die_entry_range(&walk->die);
        scope->is_live = entry.end && dwarf_store_is_live(search->reader->store, entry.start);
    } else if (walk->mark > 1) {
        scope->level = scope[-1].level + 1;
        scope->is_live = scope[-1].is_live && scope->level < MAX_INLINE_LEVELS;
    }
    if (scope->is_live && is_same_function(search, &walk->die))
        add_instance(search, scope);
}

static void search_unit(struct instance_search *search)
{
    Dwarf_Die root;
    if (dwarf_unit_root(search->reader, search->unit, &root) == ROOT_UNREADABLE)
        return;
    struct die_walk walk;
    for (die_walk_init(&walk, &root); die_walk_next(&walk);) {
        const int tag = dwarf_tag(&walk.die);
        walk.enter = tag_may_hold_functions(tag);
        if (tag == DW_TAG_subprogram || tag == DW_TAG_inlined_subroutine)
            visit_scope(search, &walk, tag == DW_TAG_inlined_subroutine);
    }
    die_walk_deinit(&walk);
}

static void search_binary(struct dwarf_place *place, Dwarf_Die *function, GArray *instances)
{
    g_autoptr(GArray) open_scopes = g_array_new(false, false, sizeof(struct open_scope));
    struct instance_search search = {
        .reader = place->reader,
        .plain_name = die_inherited_string(function, DW_AT_name),
        .name = die_function_name(place->reader, place->unit, function),
        .declaration = dwarf_declaration_line(place->reader, place->unit, function),
        .open_scopes = open_scopes,
        .instances = instances,
    };
    size_t count;
    struct dwarf_unit *units = dwarf_unit_list(place->reader, &count);
    for (size_t i = 0; search.name && i < count; i++) {
        search.unit = &units[i];
        if (units[i].has_ranges || search.unit == place->unit)
            search_unit(&search);
    }
}

static void instance_deinit(void *instance)
{
    g_array_unref(((struct instance *)instance)->ranges);
}

GArray *binary_find_instances(struct binary *binary, uint64_t address, uint32_t level)
{
    GArray *instances = g_array_new(false, false, sizeof(struct instance));
    g_array_set_clear_func(instances, instance_deinit);
    if (binary->source.saved)
        saved_add_instances(binary->source.saved, address, level, instances);
    struct dwarf_reader *reader = dwarf_reader_borrow(binary, DWARF_NEED_LINES);
    struct dwarf_place place;
    Dwarf_Die function;
    if (reader && dwarf_place_find(&place, reader, address) && dwarf_place_climb(&place, level) &&
        dwarf_place_entry(&place, place.scope, &function))
        search_binary(&place, &function, instances);
    dwarf_reader_return(reader);
    return instances;
}
