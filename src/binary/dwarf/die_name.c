#include "binary/dwarf/die_name.h"

#include "binary/dwarf/die.h"
#include "binary/state/private_fields.h"
#include "binary/symbols/clone_suffix.h"

enum { MAX_SCOPES = 64 };

static const GArray *children_of(struct dwarf_reader *reader, Dwarf_Die *parent)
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
    const GArray *children = children_of(reader, scope);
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

/* What the demangler calls the scope, as far as DWARF tells. NULL for one that adds nothing to a name. */
static const char *scope_name(Dwarf_Die *scope)
{
    const char *name = die_inherited_string(scope, DW_AT_name);
    switch (dwarf_tag(scope)) {
    case DW_TAG_namespace:
        return name ? name : "(anonymous namespace)";
    case DW_TAG_class_type:
    case DW_TAG_structure_type:
    case DW_TAG_union_type:
    case DW_TAG_enumeration_type:
        return name ? name : "{unnamed type}";
    case DW_TAG_subprogram:
        return name;
    default:
        return NULL;
    }
}

static char *qualified_name(struct dwarf_reader *reader, Dwarf_Die *declaration, const char *name)
{
    GString *text = g_string_new(NULL);
    Dwarf_Die scope;
    bool is_inside = dwarf_diecu(declaration, &scope, NULL, NULL);
    for (int i = 0; is_inside && i < MAX_SCOPES; i++) {
        is_inside = step_towards(reader, &scope, declaration);
        const char *part = is_inside ? scope_name(&scope) : NULL;
        if (part)
            g_string_append(g_string_append(text, part), "::");
    }
    return g_string_free(g_string_append(text, name), false);
}

/* A unit that dwz made has no language, and may hold anything. */
static bool may_have_scopes(Dwarf_Die *declaration)
{
    Dwarf_Die unit;
    if (!dwarf_diecu(declaration, &unit, NULL, NULL))
        return false;
    const uint64_t language = die_number(&unit, DW_AT_language);
    return language != DW_LANG_C89 && language != DW_LANG_C && language != DW_LANG_C99 &&
           language != DW_LANG_C11 && language != DW_LANG_Go;
}

static const char *read_name(struct dwarf_reader *reader, Dwarf_Die *die)
{
    struct name_pool *names = &reader->store->binary->names;
    const char *linkage_name = die_inherited_string(die, DW_AT_linkage_name);
    if (!linkage_name)
        linkage_name = die_inherited_string(die, DW_AT_MIPS_linkage_name);
    /* In C a linkage name is an assembler alias, such as "__GI_memcpy". */
    const char *name =
        linkage_name && name_is_mangled(linkage_name) ? NULL : die_inherited_string(die, DW_AT_name);
    if (!name)
        return name_pool_add(names, linkage_name);
    Dwarf_Die declaration = die_declaration(die);
    if (!may_have_scopes(&declaration))
        return name_pool_add(names, name);
    return name_pool_take(names, qualified_name(reader, &declaration, name));
}

const char *die_function_name(struct dwarf_reader *reader, Dwarf_Die *die)
{
    Dwarf_Die origin;
    if (dwarf_tag(die) != DW_TAG_inlined_subroutine || !die_follow(die, DW_AT_abstract_origin, &origin))
        return read_name(reader, die);
    const char *name = g_hash_table_lookup(reader->names, origin.addr);
    if (!name) {
        name = read_name(reader, &origin);
        g_hash_table_insert(reader->names, origin.addr, (char *)name);
    }
    return name;
}
