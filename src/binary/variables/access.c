#include "binary/variables/access.h"

#include "binary/variables/layout.h"
#include "binary/variables/place.h"
#include "binary/variables/scope_walk.h"

#include <dwarf.h>
#include <string.h>

struct naming {
    struct variable_context context;
    struct memory_access *accesses;
    size_t count;
    bool *is_disputed; /* for each access */
    GString *text;
};

/* A variable that points to a struct. */
struct pointer {
    Dwarf_Die *entry;
    Dwarf_Die record;
    const struct scope *scope;
};

static const char *find_last_member(const char *text)
{
    const char *at = text + strlen(text);
    while (at > text && at[-1] != '.' && at[-1] != '>')
        at--;
    return at;
}

static const char *find_member_operator(const struct naming *naming, const struct pointer *pointer)
{
    Dwarf_Die type;
    const bool is_plain =
        debug_entry_real_type(pointer->entry, &type) && dwarf_tag(&type) == DW_TAG_pointer_type;
    return is_plain && naming->context.dialect != DIALECT_OTHER ? "->" : ".";
}

/* Of several pointers in one register the innermost gives the name, provided that they mean the same member.
 */
static void propose(struct naming *naming, size_t index, const struct pointer *pointer,
                    int64_t pointer_offset)
{
    struct memory_access *access = &naming->accesses[index];
    const int64_t offset = (int64_t)((uint64_t)access->displacement - (uint64_t)pointer_offset);
    GString *text = g_string_truncate(naming->text, 0);
    if (naming->is_disputed[index] || offset < 0 ||
        !layout_append_path(&naming->context, pointer->record, (uint64_t)offset, access->size, text))
        return;
    g_string_prepend(g_string_prepend(text, find_member_operator(naming, pointer)),
                     dwarf_diename(pointer->entry));
    const char *member = variable_context_keep(&naming->context, text->str);
    naming->is_disputed[index] =
        access->member && strcmp(find_last_member(access->member), find_last_member(member)) != 0;
    access->member = naming->is_disputed[index] ? NULL : member;
}

static size_t find_first_access(const struct naming *naming, uint64_t address)
{
    size_t low = 0;
    for (size_t high = naming->count; low < high;) {
        const size_t middle = low + (high - low) / 2;
        if (naming->accesses[middle].address < address)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

/* Whether the location says that the pointer's value is a register plus a constant. */
static bool is_in_register(struct naming *naming, const struct location *location, struct place *place)
{
    const Dwarf_Op *first = location->operations;
    *place = (struct place){PLACE_REGISTER, 0, 0};
    if (location->count == 1)
        return place_read_register(first, &place->register_number);
    return location->count == 2 && first[1].atom == DW_OP_stack_value && first->atom != DW_OP_fbreg &&
           place_resolve(&naming->context, first, location->range, place) && place->base == PLACE_REGISTER;
}

/* Unoptimized code keeps a pointer in its slot, and loads it just before each use. */
static bool was_just_loaded(struct naming *naming, size_t index, const struct location *slot)
{
    const struct memory_access *access = &naming->accesses[index];
    if (!access->follows_previous || !access[-1].loads_pointer || access[-1].destination != access->base)
        return false;
    const struct memory_access *load = access - 1;
    struct place place;
    return place_resolve(&naming->context, slot->operations,
                         (struct address_range){load->address, access->address}, &place) &&
           place.base == PLACE_REGISTER && place.register_number == load->base &&
           place.offset == load->displacement;
}

static void apply_location(struct naming *naming, const struct pointer *pointer,
                           const struct location *location)
{
    struct place place;
    const bool in_register = is_in_register(naming, location, &place);
    if (!in_register && (location->count != 1 || !location_is_everywhere(location)))
        return;
    for (unsigned part = 0; part < pointer->scope->ranges->len; part++) {
        const struct address_range range = g_array_index(pointer->scope->ranges, struct address_range, part);
        const uint64_t start = MAX(range.start, location->range.start);
        const uint64_t end = MIN(range.end, location->range.end);
        for (size_t index = start < end ? find_first_access(naming, start) : naming->count;
             index < naming->count && naming->accesses[index].address < end; index++)
            if (in_register ? naming->accesses[index].base == place.register_number
                            : was_just_loaded(naming, index, location))
                propose(naming, index, pointer, in_register ? place.offset : 0);
    }
}

static void apply_scope(struct naming *naming, struct scope *scope)
{
    g_autoptr(GArray) variables = scope_list_variables(&scope->entry);
    for (unsigned index = 0; index < variables->len; index++) {
        struct pointer pointer = {.entry = &g_array_index(variables, Dwarf_Die, index), .scope = scope};
        if (!dwarf_hasattr(pointer.entry, DW_AT_location) || !dwarf_diename(pointer.entry) ||
            !layout_find_pointee(pointer.entry, &pointer.record))
            continue;
        struct location_cursor cursor = {0};
        for (struct location location; location_next(&cursor, pointer.entry, &location);)
            apply_location(naming, &pointer, &location);
    }
}

void memory_accesses_name(struct binary *binary, struct memory_access *accesses, size_t count,
                          struct arena *arena)
{
    struct naming naming = {.accesses = accesses, .count = count};
    if (count == 0 || !variable_context_init(&naming.context, binary, accesses->address, arena))
        return;
    naming.is_disputed = g_new0(bool, count);
    naming.text = g_string_new(NULL);
    const struct address_range range = {accesses->address, accesses[count - 1].address + 1};
    g_autoptr(GArray) scopes = scopes_collect(&naming.context.function, range);
    for (unsigned index = 0; index < scopes->len; index++)
        apply_scope(&naming, &g_array_index(scopes, struct scope, index));
    g_string_free(naming.text, TRUE);
    g_free(naming.is_disputed);
    variable_context_deinit(&naming.context);
}
