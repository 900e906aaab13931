#include "binary/variables/type_name.h"

#include <dwarf.h>
#include <inttypes.h>
#include <string.h>

/* Entries that one name may visit. It also bounds the recursion through parameter lists. */
enum { VISIT_LIMIT = 128 };

struct naming {
    enum dialect dialect;
    bool sees_through_typedefs;
    unsigned visits;
};

/* A declarator grows outwards from where the variable's name would be. */
struct declarator {
    GString *text;
    GString *qualifiers; /* still waiting for what they qualify, each followed by a space */
};

static void append_type_of(struct naming *naming, Dwarf_Die *entry, GString *text);

bool type_count_elements(Dwarf_Die *subrange, uint64_t *count)
{
    if (debug_entry_number(subrange, DW_AT_count, count))
        return true;
    if (!debug_entry_number(subrange, DW_AT_upper_bound, count))
        return false;
    ++*count;
    return true;
}

/* gcc's spellings, and the usual ones. */
static const char *respell(const char *name)
{
    static const char *const spellings[][2] = {
        {"short int", "short"},
        {"short unsigned int", "unsigned short"},
        {"long int", "long"},
        {"long unsigned int", "unsigned long"},
        {"long long int", "long long"},
        {"long long unsigned int", "unsigned long long"},
        {"__int128 unsigned", "unsigned __int128"},
    };
    for (size_t index = 0; index < G_N_ELEMENTS(spellings); index++)
        if (strcmp(name, spellings[index][0]) == 0)
            return spellings[index][1];
    return name;
}

static const char *find_keyword(int tag)
{
    switch (tag) {
    case DW_TAG_structure_type:
        return "struct ";
    case DW_TAG_class_type:
        return "class ";
    case DW_TAG_union_type:
        return "union ";
    case DW_TAG_enumeration_type:
        return "enum ";
    default:
        return "";
    }
}

static const char *find_qualifier(int tag)
{
    switch (tag) {
    case DW_TAG_const_type:
        return "const ";
    case DW_TAG_volatile_type:
        return "volatile ";
    case DW_TAG_restrict_type:
        return "restrict ";
    case DW_TAG_atomic_type:
        return "_Atomic ";
    default:
        return NULL;
    }
}

static void append_specifier(const struct naming *naming, Dwarf_Die *type, GString *text)
{
    const char *name = dwarf_diename(type);
    const char *keyword = find_keyword(dwarf_tag(type));
    if (!name || naming->dialect == DIALECT_C)
        g_string_append(text, keyword);
    g_string_append(text, name ? respell(name) : *keyword ? "{...}" : "?");
}

static void add_pointer(struct declarator *declarator, const char *symbol)
{
    if (declarator->qualifiers->len && !declarator->text->len)
        g_strchomp(declarator->qualifiers->str);
    g_string_prepend(declarator->text, declarator->qualifiers->str);
    g_string_prepend(declarator->text, symbol);
    g_string_truncate(declarator->qualifiers, 0);
}

static void add_member_pointer(struct declarator *declarator, Dwarf_Die *type)
{
    Dwarf_Attribute attribute;
    Dwarf_Die owner;
    const char *name = dwarf_formref_die(dwarf_attr(type, DW_AT_containing_type, &attribute), &owner)
                           ? dwarf_diename(&owner)
                           : NULL;
    add_pointer(declarator, "::*");
    g_string_prepend(declarator->text, name ? name : "?");
}

/* A suffix binds more tightly than a pointer. */
static void prepare_suffix(GString *text)
{
    if (text->len && text->str[0] != '[' && text->str[0] != '(')
        g_string_append_c(g_string_prepend_c(text, '('), ')');
}

static void add_dimensions(struct naming *naming, Dwarf_Die *array, GString *text)
{
    Dwarf_Die subrange;
    prepare_suffix(text);
    for (bool more = dwarf_child(array, &subrange) == 0; more; more = debug_entry_next(&subrange)) {
        uint64_t count = 0;
        if (++naming->visits > VISIT_LIMIT)
            break;
        if (type_count_elements(&subrange, &count))
            g_string_append_printf(text, "[%" PRIu64 "]", count);
        else
            g_string_append(text, "[]");
    }
}

/* NOLINTBEGIN(misc-no-recursion): VISIT_LIMIT bounds it. */
static void add_parameters(struct naming *naming, Dwarf_Die *function, GString *text)
{
    Dwarf_Die parameter;
    prepare_suffix(text);
    const size_t start = g_string_append_c(text, '(')->len;
    for (bool more = dwarf_child(function, &parameter) == 0; more; more = debug_entry_next(&parameter)) {
        if (dwarf_hasattr(&parameter, DW_AT_artificial))
            continue;
        if (text->len > start)
            g_string_append(text, ", ");
        if (dwarf_tag(&parameter) != DW_TAG_formal_parameter || naming->visits > VISIT_LIMIT) {
            g_string_append(text, "...");
            break;
        }
        append_type_of(naming, &parameter, text);
    }
    g_string_append(text, text->len == start && naming->dialect == DIALECT_C ? "void)" : ")");
}

/* The typedef of a nameless struct or enum is the only name that it has. */
static bool is_transparent(const struct naming *naming, Dwarf_Die *alias)
{
    Dwarf_Die type;
    return naming->sees_through_typedefs &&
           (!debug_entry_type(alias, &type) || dwarf_diename(&type) || !*find_keyword(dwarf_tag(&type)));
}

/* False for the type that ends the chain. */
static bool extend_declarator(struct naming *naming, Dwarf_Die *type, struct declarator *declarator)
{
    const int tag = dwarf_tag(type);
    const char *qualifier = find_qualifier(tag);
    /* Rust and Go give their pointers and arrays names. */
    if (tag == DW_TAG_typedef || (naming->dialect == DIALECT_OTHER && dwarf_diename(type)))
        return tag == DW_TAG_typedef && is_transparent(naming, type);
    if (qualifier)
        g_string_append(declarator->qualifiers,
                        strstr(declarator->qualifiers->str, qualifier) ? "" : qualifier);
    else if (debug_entry_is_pointer(type))
        add_pointer(declarator, tag == DW_TAG_pointer_type ? "*" : tag == DW_TAG_reference_type ? "&" : "&&");
    else if (tag == DW_TAG_ptr_to_member_type)
        add_member_pointer(declarator, type);
    else if (tag == DW_TAG_array_type)
        add_dimensions(naming, type, declarator->text);
    else if (tag == DW_TAG_subroutine_type)
        add_parameters(naming, type, declarator->text);
    else
        return false;
    return true;
}

static void append_type_of(struct naming *naming, Dwarf_Die *entry, GString *text)
{
    g_autoptr(GString) suffix = g_string_new(NULL);
    g_autoptr(GString) qualifiers = g_string_new(NULL);
    struct declarator declarator = {suffix, qualifiers};
    Dwarf_Die type = *entry;
    bool has_type = false;
    do
        has_type = debug_entry_type(&type, &type);
    while (++naming->visits <= VISIT_LIMIT && has_type && extend_declarator(naming, &type, &declarator));
    g_string_append(text, qualifiers->str);
    if (has_type)
        append_specifier(naming, &type, text);
    else
        g_string_append(text, dwarf_hasattr_integrate(&type, DW_AT_type) ? "?" : "void");
    if (suffix->len && suffix->str[0] != '[')
        g_string_append_c(text, ' ');
    g_string_append(text, suffix->str);
}
/* NOLINTEND(misc-no-recursion) */

static enum scalar_kind classify_encoding(uint64_t encoding)
{
    switch (encoding) {
    case DW_ATE_signed:
    case DW_ATE_signed_char:
        return SCALAR_SIGNED;
    case DW_ATE_unsigned:
    case DW_ATE_unsigned_char:
    case DW_ATE_UTF:
        return SCALAR_UNSIGNED;
    case DW_ATE_boolean:
        return SCALAR_BOOLEAN;
    case DW_ATE_float:
        return SCALAR_FLOATING;
    default:
        return SCALAR_NONE;
    }
}

struct scalar type_classify(Dwarf_Die *entry)
{
    struct scalar scalar = {0};
    Dwarf_Die type;
    uint64_t encoding = 0;
    if (!debug_entry_real_type(entry, &type) || dwarf_aggregate_size(&type, &scalar.size) != 0)
        return (struct scalar){0};
    if (debug_entry_is_pointer(&type))
        return (struct scalar){SCALAR_POINTER, scalar.size};
    if (dwarf_tag(&type) == DW_TAG_enumeration_type && dwarf_hasattr(&type, DW_AT_type))
        debug_entry_real_type(&type, &type);
    if (debug_entry_number(&type, DW_AT_encoding, &encoding))
        scalar.kind = classify_encoding(encoding);
    return scalar;
}

const char *type_name_declared(const struct variable_context *context, Dwarf_Die *entry)
{
    g_autoptr(GString) text = g_string_new(NULL);
    append_type_of(&(struct naming){.dialect = context->dialect}, entry, text);
    return variable_context_keep(context, text->str);
}

const char *type_name_real(const struct variable_context *context, Dwarf_Die *entry)
{
    static const char *const kinds[] = {
        [SCALAR_SIGNED] = "signed",     [SCALAR_UNSIGNED] = "unsigned", [SCALAR_BOOLEAN] = "boolean",
        [SCALAR_FLOATING] = "floating", [SCALAR_POINTER] = "pointer",
    };
    g_autoptr(GString) text = g_string_new(NULL);
    append_type_of(&(struct naming){.dialect = context->dialect, .sees_through_typedefs = true}, entry, text);
    const struct scalar scalar = type_classify(entry);
    if (scalar.kind != SCALAR_NONE)
        g_string_append_printf(text, ", %s %" PRIu64 "-bit", kinds[scalar.kind], scalar.size * CHAR_BIT);
    else if (scalar.size)
        g_string_append_printf(text, ", %" PRIu64 " byte%s", scalar.size, scalar.size == 1 ? "" : "s");
    return variable_context_keep(context, text->str);
}
