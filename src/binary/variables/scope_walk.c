#include "binary/variables/scope_walk.h"

#include "base/compare.h"
#include "binary/dwarf/die.h"

enum { CODELESS_NESTING_LIMIT = 32, SCOPE_LIMIT = 1 << 20 };

static int compare_ranges(const void *left, const void *right)
{
    return COMPARE(((const struct address_range *)left)->start, ((const struct address_range *)right)->start);
}

static void clear_scope(void *scope)
{
    g_array_unref(((struct scope *)scope)->ranges);
}

static void add_if_overlapping(GArray *scopes, Dwarf_Die *entry, unsigned parent, struct address_range wanted)
{
    const struct scope scope = {*entry, parent, g_array_new(FALSE, FALSE, sizeof(struct address_range))};
    bool overlaps = false;
    for (struct die_ranges ranges = {0}; die_ranges_next(entry, &ranges);) {
        overlaps |= ranges.range.start < wanted.end && wanted.start < ranges.range.end;
        g_array_append_val(scope.ranges, ranges.range);
    }
    if (!overlaps) {
        g_array_unref(scope.ranges);
        return;
    }
    g_array_sort(scope.ranges, compare_ranges);
    g_array_append_val(scopes, scope);
}

/* A block without addresses may still hold some that have them. */
/* NOLINTNEXTLINE(misc-no-recursion): CODELESS_NESTING_LIMIT bounds it. */
static void add_children(GArray *scopes, Dwarf_Die entry, unsigned parent, struct address_range wanted,
                         unsigned nesting)
{
    Dwarf_Die child;
    for (bool more = dwarf_child(&entry, &child) == 0; more; more = debug_entry_next(&child)) {
        if (!debug_entry_is_scope(&child))
            continue;
        if (dwarf_hasattr(&child, DW_AT_low_pc) || dwarf_hasattr(&child, DW_AT_ranges))
            add_if_overlapping(scopes, &child, parent, wanted);
        else if (nesting < CODELESS_NESTING_LIMIT && dwarf_tag(&child) == DW_TAG_lexical_block)
            add_children(scopes, child, parent, wanted, nesting + 1);
    }
}

GArray *scopes_collect(Dwarf_Die *function, struct address_range range)
{
    GArray *scopes = g_array_new(FALSE, FALSE, sizeof(struct scope));
    g_array_set_clear_func(scopes, clear_scope);
    add_if_overlapping(scopes, function, 0, range);
    for (unsigned index = 0; index < scopes->len && scopes->len < SCOPE_LIMIT; index++)
        add_children(scopes, g_array_index(scopes, struct scope, index).entry, index, range, 0);
    return scopes;
}

static void add_pack(GArray *variables, Dwarf_Die *pack)
{
    Dwarf_Die child;
    for (bool more = dwarf_child(pack, &child) == 0; more; more = debug_entry_next(&child))
        if (debug_entry_is_variable(&child))
            g_array_append_val(variables, child);
}

GArray *scope_list_variables(Dwarf_Die *entry)
{
    GArray *variables = g_array_new(FALSE, FALSE, sizeof(Dwarf_Die));
    Dwarf_Die child;
    for (bool more = dwarf_child(entry, &child) == 0; more; more = debug_entry_next(&child)) {
        if (debug_entry_is_variable(&child))
            g_array_append_val(variables, child);
        else if (dwarf_tag(&child) == DW_TAG_GNU_formal_parameter_pack)
            add_pack(variables, &child);
    }
    return variables;
}
