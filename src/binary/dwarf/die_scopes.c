#include "binary/dwarf/die_scopes.h"

#include "base/compare.h"
#include "binary/dwarf/die.h"

const GArray *die_children(struct dwarf_reader *reader, Dwarf_Die *parent)
{
    GArray *children = g_hash_table_lookup(reader->children, parent->addr);
    if (children)
        return children;
    children = g_array_new(false, false, sizeof(Dwarf_Die));
    Dwarf_Die child;
    for (int result = dwarf_child(parent, &child); result == 0; result = dwarf_siblingof(&child, &child))
        g_array_append_val(children, child);
    g_hash_table_insert(reader->children, parent->addr, children);
    return children;
}

/* Entries have no link to their parent, but each lies between its parent and that one's next sibling. */
static bool step_towards(struct dwarf_reader *reader, Dwarf_Die *scope, const Dwarf_Die *target)
{
    const GArray *children = die_children(reader, scope);
    size_t low = 0;
    for (size_t high = children->len; low < high;) {
        const size_t middle = low + (high - low) / 2;
        if (g_array_index(children, Dwarf_Die, middle).addr <= target->addr)
            low = middle + 1;
        else
            high = middle;
    }
    if (low)
        *scope = g_array_index(children, Dwarf_Die, low - 1);
    return low && scope->addr != target->addr;
}

void die_scopes_find(struct dwarf_reader *reader, Dwarf_Die *die, struct die_scopes *found)
{
    Dwarf_Die scope;
    found->count = 0;
    for (bool is_inside = dwarf_diecu(die, &scope, NULL, NULL); is_inside && found->count < MAX_SCOPES;
         is_inside = step_towards(reader, &scope, die))
        found->scopes[found->count++] = scope;
}

bool die_is_unnamed_class(Dwarf_Die *die)
{
    const int tag = dwarf_tag(die);
    return (tag == DW_TAG_class_type || tag == DW_TAG_structure_type || tag == DW_TAG_union_type ||
            tag == DW_TAG_enumeration_type) &&
           !die_inherited_string(die, DW_AT_name);
}

bool die_is_lambda(struct dwarf_reader *reader, Dwarf_Die *die)
{
    const GArray *members = die_is_unnamed_class(die) ? die_children(reader, die) : NULL;
    for (guint i = 0; members && i < members->len; i++) {
        const char *name = die_string(&g_array_index(members, Dwarf_Die, i), DW_AT_name);
        if (name && g_str_has_prefix(name, "operator()"))
            return true;
    }
    return false;
}

static bool comes_before(Dwarf_Die *left, Dwarf_Die *right)
{
    int order = COMPARE(die_number(left, DW_AT_decl_line), die_number(right, DW_AT_decl_line));
    order =
        order ? order : COMPARE(die_number(left, DW_AT_decl_column), die_number(right, DW_AT_decl_column));
    return order ? order < 0 : left->addr < right->addr;
}

/* NOLINTNEXTLINE(misc-no-recursion): MAX_SCOPES bounds it. */
static unsigned count_earlier(struct dwarf_reader *reader, Dwarf_Die *class, Dwarf_Die *scope, unsigned depth)
{
    const GArray *children = die_children(reader, scope);
    unsigned count = 0;
    for (guint i = 0; i < children->len; i++) {
        Dwarf_Die *child = &g_array_index(children, Dwarf_Die, i);
        if (dwarf_tag(child) == DW_TAG_lexical_block && depth < MAX_SCOPES)
            count += count_earlier(reader, class, child, depth + 1);
        else if (die_is_unnamed_class(child) &&
                 die_number(child, DW_AT_decl_file) == die_number(class, DW_AT_decl_file))
            count +=
                comes_before(child, class) && die_is_lambda(reader, child) == die_is_lambda(reader, class);
    }
    return count;
}

unsigned die_unnamed_class_number(struct dwarf_reader *reader, Dwarf_Die *class, Dwarf_Die *around,
                                  unsigned depth)
{
    while (depth > 1 && dwarf_tag(&around[depth - 1]) == DW_TAG_lexical_block)
        depth--;
    return 1 + (depth ? count_earlier(reader, class, &around[depth - 1], 0) : 0);
}
