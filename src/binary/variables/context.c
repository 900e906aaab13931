#include "binary/variables/context.h"

#include "base/text.h"

#include <dwarf.h>

/* Language codes that older headers lack. */
enum { LANGUAGE_CPP_17 = 0x2a, LANGUAGE_CPP_20 = 0x2b };
enum { LONGEST_TYPEDEF_CHAIN = 64 };

static enum dialect find_dialect(Dwarf_Die *function)
{
    Dwarf_Die unit;
    switch (dwarf_diecu(function, &unit, NULL, NULL) ? dwarf_srclang(&unit) : -1) {
    case DW_LANG_C_plus_plus:
    case DW_LANG_C_plus_plus_03:
    case DW_LANG_C_plus_plus_11:
    case DW_LANG_C_plus_plus_14:
    case LANGUAGE_CPP_17:
    case LANGUAGE_CPP_20:
        return DIALECT_CPP;
    case DW_LANG_Go:
    case DW_LANG_Rust:
        return DIALECT_OTHER;
    default:
        return DIALECT_C;
    }
}

bool variable_context_init(struct variable_context *context, struct binary *binary, uint64_t address,
                           struct arena *arena)
{
    *context = (struct variable_context){.binary = binary, .arena = arena, .machine = binary_machine(binary)};
    context->reader = dwarf_reader_borrow(binary, DWARF_NEED_LOCATIONS);
    if (!context->reader)
        return false;
    if (!dwarf_reader_find_function(context->reader, address, &context->function)) {
        dwarf_reader_return(context->reader);
        return false;
    }
    context->dialect = find_dialect(&context->function);
    return true;
}

void variable_context_deinit(struct variable_context *context)
{
    dwarf_reader_return(context->reader);
}

const char *variable_context_keep(const struct variable_context *context, const char *text)
{
    g_autofree char *printable = text ? text_printable(text) : NULL;
    return arena_string(context->arena, printable);
}

bool debug_entry_type(Dwarf_Die *entry, Dwarf_Die *type)
{
    Dwarf_Attribute attribute;
    if (!dwarf_attr_integrate(entry, DW_AT_type, &attribute) || !dwarf_formref_die(&attribute, type))
        return false;
    /* A stand-in for a type that has a unit of its own. */
    Dwarf_Die defined;
    if (dwarf_attr(type, DW_AT_signature, &attribute) && dwarf_formref_die(&attribute, &defined))
        *type = defined;
    return true;
}

bool debug_entry_real_type(Dwarf_Die *entry, Dwarf_Die *type)
{
    *type = *entry;
    for (unsigned step = 0; step < LONGEST_TYPEDEF_CHAIN && debug_entry_type(type, type); step++) {
        const int tag = dwarf_tag(type);
        if (tag != DW_TAG_typedef && tag != DW_TAG_const_type && tag != DW_TAG_volatile_type &&
            tag != DW_TAG_restrict_type && tag != DW_TAG_atomic_type)
            return true;
    }
    return false;
}

bool debug_entry_number(Dwarf_Die *entry, unsigned attribute, uint64_t *number)
{
    Dwarf_Attribute found;
    return dwarf_attr_integrate(entry, attribute, &found) && dwarf_formudata(&found, number) == 0;
}

bool debug_entry_is_variable(Dwarf_Die *entry)
{
    const int tag = dwarf_tag(entry);
    return (tag == DW_TAG_variable || tag == DW_TAG_formal_parameter) &&
           !dwarf_hasattr(entry, DW_AT_declaration);
}

bool debug_entry_is_scope(Dwarf_Die *entry)
{
    const int tag = dwarf_tag(entry);
    return tag == DW_TAG_lexical_block || tag == DW_TAG_inlined_subroutine || tag == DW_TAG_try_block ||
           tag == DW_TAG_catch_block;
}

bool debug_entry_is_record(Dwarf_Die *entry)
{
    const int tag = dwarf_tag(entry);
    return tag == DW_TAG_structure_type || tag == DW_TAG_class_type || tag == DW_TAG_union_type;
}

bool debug_entry_is_pointer(Dwarf_Die *entry)
{
    const int tag = dwarf_tag(entry);
    return tag == DW_TAG_pointer_type || tag == DW_TAG_reference_type || tag == DW_TAG_rvalue_reference_type;
}

bool debug_entry_next(Dwarf_Die *entry)
{
    const char *before = entry->addr;
    return dwarf_siblingof(entry, entry) == 0 && (const char *)entry->addr > before;
}
