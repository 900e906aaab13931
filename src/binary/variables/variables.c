#include "binary/variables.h"

#include "base/compare.h"
#include "binary/variables/layout.h"
#include "binary/variables/location_text.h"
#include "binary/variables/scope_walk.h"
#include "binary/variables/type_name.h"

#include <dwarf.h>

enum { LONGEST_ORIGIN_CHAIN = 8 };

struct inquiry {
    struct variable_context context;
    struct address_range here;
    GHashTable *listed; /* the origins of the variables so far in the current function or inlined function */
};

static int compare_live_ranges(const void *left, const void *right)
{
    return COMPARE(((const struct live_range *)left)->range.start,
                   ((const struct live_range *)right)->range.start);
}

static void add_live_range(GArray *live, struct address_range range, const char *location)
{
    struct live_range *last = live->len ? &g_array_index(live, struct live_range, live->len - 1) : NULL;
    if (last && last->range.end == range.start && g_str_equal(last->location, location))
        last->range.end = range.end;
    else
        g_array_append_vals(live, &(struct live_range){range, location}, 1);
}

static void add_location(struct inquiry *inquiry, const struct scope *scope, Dwarf_Die *entry,
                         struct location location, GArray *live)
{
    const bool is_everywhere = location_is_everywhere(&location);
    for (unsigned index = 0; index < (is_everywhere ? scope->ranges->len : 1); index++) {
        if (is_everywhere)
            location.range = g_array_index(scope->ranges, struct address_range, index);
        add_live_range(live, location.range, location_describe(&inquiry->context, entry, &location));
    }
}

/* Returns the location at the address asked about, or NULL. */
static const char *trace_locations(struct inquiry *inquiry, const struct scope *scope, Dwarf_Die *entry,
                                   GArray *live, bool *failed)
{
    const char *here =
        dwarf_hasattr(entry, DW_AT_location) ? NULL : location_describe_constant(&inquiry->context, entry);
    if (here) {
        for (unsigned index = 0; index < scope->ranges->len; index++)
            add_live_range(live, g_array_index(scope->ranges, struct address_range, index), here);
        return here;
    }
    struct location_cursor cursor = {0};
    for (struct location location; location_next(&cursor, entry, &location);) {
        add_location(inquiry, scope, entry, location, live);
        if (!here && location.range.start <= inquiry->here.start &&
            inquiry->here.start < location.range.end) {
            location.range = inquiry->here;
            here = location_describe(&inquiry->context, entry, &location);
        }
    }
    *failed = cursor.failed;
    return here;
}

static struct variable describe_variable(struct inquiry *inquiry, const struct scope *scope, Dwarf_Die *entry)
{
    const struct variable_context *context = &inquiry->context;
    g_autoptr(GArray) live = g_array_new(FALSE, FALSE, sizeof(struct live_range));
    bool failed = false;
    const char *location = trace_locations(inquiry, scope, entry, live, &failed);
    g_array_sort(live, compare_live_ranges);
    struct variable variable = {
        .name = variable_context_keep(context, dwarf_diename(entry)),
        .type = type_name_declared(context, entry),
        .real_type = type_name_real(context, entry),
        .location = location ? location
                    : failed ? "location not readable"
                             : "optimized out",
        .is_parameter = dwarf_tag(entry) == DW_TAG_formal_parameter,
        .is_available = location != NULL,
        .live_range_count = live->len,
        .live_ranges = arena_copy(context->arena, live->data, live->len * sizeof(struct live_range)),
    };
    layout_list_members(context, entry, &variable);
    return variable;
}

static Dwarf_Die find_origin(Dwarf_Die entry)
{
    Dwarf_Attribute attribute;
    Dwarf_Die origin;
    for (unsigned step = 0;
         step < LONGEST_ORIGIN_CHAIN && dwarf_attr(&entry, DW_AT_abstract_origin, &attribute) &&
         dwarf_formref_die(&attribute, &origin);
         step++)
        entry = origin;
    return entry;
}

/* Dwarf_Die, in the order of declaration. A copy of a function may list its variables in another order, and
 * leave out those that it lost. */
static GArray *list_declared_variables(Dwarf_Die *entry)
{
    Dwarf_Die origin = find_origin(*entry);
    GArray *declared = scope_list_variables(&origin);
    if (origin.addr == entry->addr)
        return declared;
    g_autoptr(GArray) own = scope_list_variables(entry);
    g_autoptr(GHashTable) slots = g_hash_table_new(NULL, NULL);
    for (unsigned index = 0; index < declared->len; index++)
        g_hash_table_insert(slots, g_array_index(declared, Dwarf_Die, index).addr,
                            GUINT_TO_POINTER(index + 1));
    for (unsigned index = 0; index < own->len; index++) {
        const Dwarf_Die variable = g_array_index(own, Dwarf_Die, index);
        const unsigned slot = GPOINTER_TO_UINT(g_hash_table_lookup(slots, find_origin(variable).addr));
        if (slot)
            g_array_index(declared, Dwarf_Die, slot - 1) = variable;
        else
            g_array_append_val(declared, variable);
    }
    return declared;
}

static void describe_variables(struct inquiry *inquiry, struct scope *scope, struct variable_scope *described)
{
    g_autoptr(GArray) entries = list_declared_variables(&scope->entry);
    struct variable *variables = ARENA_NEW(inquiry->context.arena, struct variable, entries->len);
    described->variables = variables;
    for (unsigned index = 0; index < entries->len; index++) {
        Dwarf_Die *entry = &g_array_index(entries, Dwarf_Die, index);
        /* gcc moves the locals of an inlined function into a block, which has listed them by now. */
        if (dwarf_diename(entry) && g_hash_table_add(inquiry->listed, find_origin(*entry).addr))
            variables[described->variable_count++] = describe_variable(inquiry, scope, entry);
    }
}

static struct scope *find_owner(GArray *scopes, unsigned index)
{
    struct scope *scope = &g_array_index(scopes, struct scope, index);
    while (index > 0 && dwarf_tag(&scope->entry) != DW_TAG_inlined_subroutine) {
        index = scope->parent;
        scope = &g_array_index(scopes, struct scope, index);
    }
    return scope;
}

static struct variable_scope describe_scope(struct inquiry *inquiry, GArray *scopes, unsigned index)
{
    struct scope *scope = &g_array_index(scopes, struct scope, index);
    struct scope *owner = find_owner(scopes, index);
    const char *name = dwarf_diename(&owner->entry);
    struct variable_scope described = {
        .function = variable_context_keep(&inquiry->context, name ? name : "?"),
        .inlined = dwarf_tag(&owner->entry) == DW_TAG_inlined_subroutine,
        .is_block = scope != owner,
    };
    describe_variables(inquiry, scope, &described);
    if (scope == owner)
        g_hash_table_remove_all(inquiry->listed);
    return described;
}

struct variable_scopes binary_variables(struct binary *binary, uint64_t address, struct arena *arena)
{
    struct inquiry inquiry = {.here = {address, address + 1}};
    if (!variable_context_init(&inquiry.context, binary, address, arena))
        return (struct variable_scopes){0};
    inquiry.listed = g_hash_table_new(NULL, NULL);
    g_autoptr(GArray) scopes = scopes_collect(&inquiry.context.function, inquiry.here);
    struct variable_scope *described = ARENA_NEW(arena, struct variable_scope, scopes->len);
    uint32_t count = 0;
    for (unsigned index = scopes->len; index-- > 0;) {
        described[count] = describe_scope(&inquiry, scopes, index);
        count += described[count].variable_count > 0;
    }
    g_hash_table_unref(inquiry.listed);
    variable_context_deinit(&inquiry.context);
    return (struct variable_scopes){count, described};
}
