#include "binary/dwarf/die_name.h"

#include "base/text.h"
#include "binary/dwarf/die.h"
#include "binary/dwarf/die_scopes.h"
#include "binary/state/private_fields.h"
#include "binary/symbols/ada_name.h"
#include "binary/symbols/clone_suffix.h"

enum { MOST_TYPE_STEPS = 16 };

struct name_writer {
    struct dwarf_reader *reader;
    struct dwarf_unit *unit;
    GString *text;
    bool is_signature; /* it has parameters, and lambdas go by number, which outlasts an edit above them */
    bool is_in_parameter;
};

static void write_scopes(struct name_writer *writer, struct die_scopes *around);

static void write_unnamed_class(struct name_writer *writer, Dwarf_Die *class, Dwarf_Die *around,
                                unsigned depth)
{
    const bool is_lambda = die_is_lambda(writer->reader, class);
    const struct outline_line place = is_lambda && !writer->is_signature
                                          ? dwarf_declaration_line(writer->reader, writer->unit, class)
                                          : (struct outline_line){0};
    g_string_append(writer->text, is_lambda ? "{lambda" : "{unnamed type");
    if (place.file)
        g_string_append_printf(writer->text, " at %s:%u", text_base_name(place.file), place.line);
    else if (is_lambda || writer->is_signature)
        g_string_append_printf(writer->text, "#%u",
                               die_unnamed_class_number(writer->reader, class, around, depth));
    g_string_append_c(writer->text, '}');
}

/* NOLINTBEGIN(misc-no-recursion): MOST_TYPE_STEPS and `is_in_parameter` bound it. */
static void write_named_type(struct name_writer *writer, Dwarf_Die *type)
{
    const char *name = die_inherited_string(type, DW_AT_name);
    if (name || !die_is_unnamed_class(type)) {
        g_string_append(writer->text, name ? name : "?");
        return;
    }
    struct die_scopes around;
    die_scopes_find(writer->reader, type, &around);
    write_scopes(writer, &around);
    write_unnamed_class(writer, type, around.scopes, around.count);
}

/* As the demangler would, with what modifies a type after it. */
static void write_type_of(struct name_writer *writer, Dwarf_Die *entry, unsigned steps)
{
    Dwarf_Die type;
    if (steps == MOST_TYPE_STEPS || !die_follow(entry, DW_AT_type, &type)) {
        g_string_append(writer->text, "void");
        return;
    }
    const int tag = dwarf_tag(&type);
    const char *modifier = tag == DW_TAG_pointer_type            ? "*"
                           : tag == DW_TAG_reference_type        ? "&"
                           : tag == DW_TAG_rvalue_reference_type ? "&&"
                           : tag == DW_TAG_const_type            ? (steps ? " const" : "")
                           : tag == DW_TAG_volatile_type || tag == DW_TAG_restrict_type ? ""
                                                                                        : NULL;
    if (!modifier) {
        write_named_type(writer, &type);
        return;
    }
    write_type_of(writer, &type, steps + 1);
    g_string_append(writer->text, modifier);
}

static void write_parameters(struct name_writer *writer, Dwarf_Die *function)
{
    if (!writer->is_signature || writer->is_in_parameter)
        return;
    Dwarf_Die declaration = die_declaration(function);
    const GArray *children = die_children(writer->reader, &declaration);
    writer->is_in_parameter = true;
    g_string_append_c(writer->text, '(');
    for (guint i = 0, written = 0; i < children->len; i++) {
        Dwarf_Die *child = &g_array_index(children, Dwarf_Die, i);
        if (dwarf_tag(child) != DW_TAG_formal_parameter || dwarf_hasattr(child, DW_AT_artificial))
            continue;
        g_string_append(writer->text, written++ ? ", " : "");
        write_type_of(writer, child, 0);
    }
    g_string_append_c(writer->text, ')');
    writer->is_in_parameter = false;
}

/* What the demangler calls each scope, as far as DWARF tells. A block adds nothing to a name. */
static void write_scopes(struct name_writer *writer, struct die_scopes *around)
{
    for (unsigned i = 1; i < around->count; i++) {
        Dwarf_Die *scope = &around->scopes[i];
        const int tag = dwarf_tag(scope);
        const char *name = tag == DW_TAG_module ? NULL : die_inherited_string(scope, DW_AT_name);
        if (die_is_unnamed_class(scope))
            write_unnamed_class(writer, scope, around->scopes, i);
        else if (name || tag == DW_TAG_namespace)
            g_string_append(writer->text, name ? name : "(anonymous namespace)");
        else
            continue;
        if (tag == DW_TAG_subprogram)
            write_parameters(writer, scope);
        g_string_append(writer->text, "::");
    }
}

/* NOLINTEND(misc-no-recursion) */

static const char *qualified_name(struct name_writer writer, Dwarf_Die *die)
{
    Dwarf_Die declaration = die_declaration(die);
    struct die_scopes around;
    die_scopes_find(writer.reader, &declaration, &around);
    writer.text = g_string_new(NULL);
    write_scopes(&writer, &around);
    g_string_append(writer.text, die_inherited_string(die, DW_AT_name));
    write_parameters(&writer, die);
    return name_pool_take(&writer.reader->store->binary->names, g_string_free(writer.text, false));
}

/* 0 for a unit that dwz made, which may hold anything. */
static uint64_t language_of(Dwarf_Die *die)
{
    Dwarf_Die declaration = die_declaration(die), unit;
    return dwarf_diecu(&declaration, &unit, NULL, NULL) ? die_number(&unit, DW_AT_language) : DW_LANG_C;
}

static const char *linkage_name_of(Dwarf_Die *die)
{
    const char *name = die_inherited_string(die, DW_AT_linkage_name);
    return name ? name : die_inherited_string(die, DW_AT_MIPS_linkage_name);
}

static const char *read_name(struct dwarf_reader *reader, struct dwarf_unit *unit, Dwarf_Die *die)
{
    struct binary *binary = reader->store->binary;
    const char *linkage_name = linkage_name_of(die);
    /* In C a linkage name is an assembler alias, such as "__GI_memcpy". */
    const char *name =
        linkage_name && name_is_mangled(linkage_name) ? NULL : die_inherited_string(die, DW_AT_name);
    if (!name)
        return name_pool_add(&binary->names, linkage_name);
    const uint64_t language = language_of(die);
    char *ada = (language == DW_LANG_Ada83 || language == DW_LANG_Ada95) && !binary->settings.keep_mangled
                    ? ada_name_decode(name)
                    : NULL;
    if (ada)
        return name_pool_take(&binary->names, ada);
    if (language == DW_LANG_C89 || language == DW_LANG_C || language == DW_LANG_C99 ||
        language == DW_LANG_C11 || language == DW_LANG_Go)
        return name_pool_add(&binary->names, name);
    return qualified_name((struct name_writer){.reader = reader, .unit = unit}, die);
}

const char *die_function_name(struct dwarf_reader *reader, struct dwarf_unit *unit, Dwarf_Die *die)
{
    Dwarf_Die origin;
    if (dwarf_tag(die) != DW_TAG_inlined_subroutine || !die_follow(die, DW_AT_abstract_origin, &origin))
        return read_name(reader, unit, die);
    const char *name = g_hash_table_lookup(reader->names, origin.addr);
    if (!name) {
        name = read_name(reader, unit, &origin);
        g_hash_table_insert(reader->names, origin.addr, (char *)name);
    }
    return name;
}

bool die_lacks_linkage_name(Dwarf_Die *die)
{
    const uint64_t language = language_of(die);
    return (!language || language == DW_LANG_C_plus_plus || language == DW_LANG_C_plus_plus_03 ||
            language == DW_LANG_C_plus_plus_11 || language == DW_LANG_C_plus_plus_14) &&
           !linkage_name_of(die) && die_inherited_string(die, DW_AT_name);
}

const char *die_function_signature(struct dwarf_reader *reader, struct dwarf_unit *unit, Dwarf_Die *die)
{
    return qualified_name((struct name_writer){reader, unit, .is_signature = true}, die);
}

struct outline_line die_defining_line(struct dwarf_reader *reader, struct dwarf_unit *unit, Dwarf_Die *die)
{
    const struct outline_line own = dwarf_declaration_line(reader, unit, die);
    if (own.file)
        return own;
    Dwarf_Die declaration = die_declaration(die);
    struct die_scopes around;
    die_scopes_find(reader, &declaration, &around);
    return around.count > 1 ? dwarf_declaration_line(reader, unit, &around.scopes[around.count - 1]) : own;
}

static bool is_later_closure(const char *name)
{
    const char *number =
        name && name[0] == '{' && !g_str_has_prefix(name, "{impl") ? strchr(name, '#') : NULL;
    return number && number[1] != '0';
}

struct rust_closure die_rust_closure(struct dwarf_reader *reader, Dwarf_Die *die)
{
    Dwarf_Die declaration = die_declaration(die);
    struct die_scopes around;
    die_scopes_find(reader, &declaration, &around);
    g_autoptr(GString) numbers = g_string_new(NULL);
    bool is_first = true;
    for (unsigned i = 1; i <= around.count; i++) {
        const char *name = die_string(i < around.count ? &around.scopes[i] : &declaration, DW_AT_name);
        if (!name || name[0] != '{' || g_str_has_prefix(name, "{impl"))
            continue;
        g_string_append_len(numbers, name, (gssize)strcspn(name, "<"));
        is_first &= !is_later_closure(name) && !g_str_has_prefix(name, "{async_block");
    }
    struct rust_closure closure = {
        .numbers = is_first ? NULL : name_pool_add(&reader->store->binary->names, numbers->str)};
    const GArray *siblings = around.count > 1 ? die_children(reader, &around.scopes[around.count - 1]) : NULL;
    for (guint i = 0; siblings && i < siblings->len && !closure.has_siblings; i++)
        closure.has_siblings =
            is_later_closure(die_string(&g_array_index(siblings, Dwarf_Die, i), DW_AT_name));
    return closure;
}
