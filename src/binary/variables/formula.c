#include "binary/variables/formula.h"

#include "binary/variables/registers.h"

#include <dwarf.h>
#include <inttypes.h>

enum { TERM_LIMIT = 8, LONGEST_FORMULA = 60, LARGEST_DECIMAL = 0xffff };

struct term {
    GString *text;
    bool is_compound; /* it needs parentheses as an operand */
};

struct formula {
    struct variable_context *context;
    const struct location *location;
    unsigned depth;
    struct term terms[TERM_LIMIT];
};

static const char *const binary_operators[] = {
    [DW_OP_and] = "&", [DW_OP_div] = "/",  [DW_OP_minus] = "-", [DW_OP_mod] = "%",  [DW_OP_mul] = "*",
    [DW_OP_or] = "|",  [DW_OP_plus] = "+", [DW_OP_shl] = "<<",  [DW_OP_shr] = ">>", [DW_OP_shra] = ">>",
    [DW_OP_xor] = "^", [DW_OP_eq] = "==",  [DW_OP_ge] = ">=",   [DW_OP_gt] = ">",   [DW_OP_le] = "<=",
    [DW_OP_lt] = "<",  [DW_OP_ne] = "!=",
};

bool formula_is_address(const Dwarf_Op *operation)
{
    return operation->atom == DW_OP_addr || operation->atom == DW_OP_addrx ||
           operation->atom == DW_OP_GNU_addr_index;
}

bool formula_read_constant(const struct location *location, const Dwarf_Op *operation, uint64_t *number)
{
    Dwarf_Attribute source = location->attribute;
    Dwarf_Attribute indexed;
    const uint8_t atom = operation->atom;
    if (formula_is_address(operation) && atom != DW_OP_addr)
        return dwarf_getlocation_attr(&source, operation, &indexed) == 0 &&
               dwarf_formaddr(&indexed, number) == 0;
    const bool is_literal = atom >= DW_OP_lit0 && atom <= DW_OP_lit31;
    *number = is_literal ? (uint64_t)atom - DW_OP_lit0 : operation->number;
    return is_literal || atom == DW_OP_addr || (atom >= DW_OP_const1u && atom <= DW_OP_consts);
}

static void write_place(const struct formula *formula, struct place place, struct term *term)
{
    if (place.base == PLACE_REGISTER)
        register_append_name(term->text, formula->context->machine.elf_machine, place.register_number);
    else
        g_string_append(term->text, place.base == PLACE_CFA ? "CFA" : "frame");
    if (place.offset)
        g_string_append_printf(term->text, "%+" PRId64, place.offset);
    term->is_compound = place.offset != 0;
}

static bool write_entry_value(const struct formula *formula, const Dwarf_Op *operation, GString *text)
{
    Dwarf_Attribute source = formula->location->attribute;
    Dwarf_Attribute inner;
    Dwarf_Op *operations = NULL;
    size_t count = 0;
    uint64_t number = 0;
    if (dwarf_getlocation_attr(&source, operation, &inner) != 0 ||
        dwarf_getlocation(&inner, &operations, &count) != 0 || count != 1)
        return false;
    if (!place_read_register(operations, &number) && operations->atom != DW_OP_regval_type &&
        operations->atom != DW_OP_GNU_regval_type)
        return false;
    register_append_name(text, formula->context->machine.elf_machine, number);
    g_string_append(text, "@entry");
    return true;
}

static bool write_operand(const struct formula *formula, const Dwarf_Op *operation, struct term *term)
{
    struct place place;
    uint64_t number = 0;
    if (place_resolve(formula->context, operation, formula->location->range, &place))
        write_place(formula, place, term);
    else if (operation->atom == DW_OP_regval_type || operation->atom == DW_OP_GNU_regval_type)
        write_place(formula, (struct place){PLACE_REGISTER, operation->number, 0}, term);
    else if (operation->atom == DW_OP_entry_value || operation->atom == DW_OP_GNU_entry_value)
        return write_entry_value(formula, operation, term->text);
    else if (!formula_read_constant(formula->location, operation, &number))
        return false;
    else if (formula_is_address(operation) || MIN(number, -number) > LARGEST_DECIMAL)
        g_string_printf(term->text, "0x%" PRIx64, number);
    else
        g_string_printf(term->text, (int64_t)number < 0 ? "(%" PRId64 ")" : "%" PRId64, (int64_t)number);
    return true;
}

static GString *enclose(struct term *term)
{
    if (term->is_compound)
        g_string_append_c(g_string_prepend_c(term->text, '('), ')');
    term->is_compound = false;
    return term->text;
}

static bool apply_unary(struct term *term, const Dwarf_Op *operation)
{
    switch (operation->atom) {
    case DW_OP_deref:
    case DW_OP_deref_size:
        g_string_append_c(g_string_prepend_c(term->text, '['), ']');
        term->is_compound = false;
        return true;
    case DW_OP_plus_uconst:
        g_string_append_printf(enclose(term), "%+" PRId64, (int64_t)operation->number);
        break;
    case DW_OP_neg:
    case DW_OP_not:
        g_string_prepend_c(enclose(term), operation->atom == DW_OP_neg ? '-' : '~');
        break;
    default:
        return false;
    }
    term->is_compound = true;
    return true;
}

static bool apply(struct formula *formula, const Dwarf_Op *operation)
{
    const char *symbol =
        operation->atom < G_N_ELEMENTS(binary_operators) ? binary_operators[operation->atom] : NULL;
    if (symbol && formula->depth >= 2) {
        struct term *right = &formula->terms[--formula->depth];
        struct term *left = right - 1;
        g_string_append(g_string_append(enclose(left), symbol), enclose(right)->str);
        left->is_compound = true;
        g_string_free(right->text, TRUE);
        return true;
    }
    if (formula->depth > 0 && apply_unary(&formula->terms[formula->depth - 1], operation))
        return true;
    if (formula->depth == TERM_LIMIT)
        return false;
    formula->terms[formula->depth] = (struct term){g_string_new(NULL), false};
    return write_operand(formula, operation, &formula->terms[formula->depth++]);
}

bool formula_append(struct variable_context *context, const struct location *location, GString *text)
{
    struct formula formula = {.context = context, .location = location};
    bool fits = true;
    for (size_t index = 0; index < location->count && fits; index++)
        fits = apply(&formula, &location->operations[index]) && formula.terms[0].text->len <= LONGEST_FORMULA;
    fits = fits && formula.depth == 1;
    if (fits)
        g_string_append(text, formula.terms[0].text->str);
    while (formula.depth > 0)
        g_string_free(formula.terms[--formula.depth].text, TRUE);
    return fits;
}
