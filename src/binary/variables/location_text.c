#include "binary/variables/location_text.h"

#include "binary/variables/formula.h"
#include "binary/variables/registers.h"
#include "binary/variables/type_name.h"

#include <dwarf.h>
#include <elf.h>
#include <inttypes.h>
#include <string.h>

enum { SHOWN_BYTE_LIMIT = 16, PIECE_LIMIT = 16 };
enum { X86_64_RSP = 7, AARCH64_SP = 31 };

static void append_floating(GString *text, uint64_t bits, uint64_t size)
{
    const union {
        uint32_t bits;
        float value;
    } narrow = {(uint32_t)bits};
    const union {
        uint64_t bits;
        double value;
    } wide = {bits};
    char digits[G_ASCII_DTOSTR_BUF_SIZE];
    g_string_append(text, size == sizeof narrow
                              ? g_ascii_formatd(digits, sizeof digits, "%.7g", narrow.value)
                              : g_ascii_formatd(digits, sizeof digits, "%.15g", wide.value));
}

static void append_constant(GString *text, uint64_t bits, struct scalar type)
{
    const unsigned spare = type.size && type.size < sizeof bits ? (sizeof bits - type.size) * CHAR_BIT : 0;
    bits = bits << spare >> spare;
    g_string_append(text, "constant ");
    if (type.kind == SCALAR_SIGNED)
        g_string_append_printf(text, "%" PRId64, (int64_t)(bits << spare) >> spare);
    else if (type.kind == SCALAR_FLOATING && (type.size == sizeof(float) || type.size == sizeof(double)))
        append_floating(text, bits, type.size);
    else if (type.kind == SCALAR_UNSIGNED || type.kind == SCALAR_BOOLEAN || bits == 0)
        g_string_append_printf(text, "%" PRIu64, bits);
    else
        g_string_append_printf(text, "0x%" PRIx64, bits);
}

static void append_constant_bytes(const struct variable_context *context, GString *text, Dwarf_Block block,
                                  struct scalar type)
{
    if (type.kind != SCALAR_NONE && block.length <= sizeof(uint64_t)) {
        uint64_t bits = 0;
        for (size_t index = 0; index < block.length; index++)
            bits =
                bits << CHAR_BIT | block.data[context->machine.big_endian ? index : block.length - 1 - index];
        append_constant(text, bits, type);
        return;
    }
    g_string_append(text, "constant bytes");
    for (size_t index = 0; index < MIN(block.length, SHOWN_BYTE_LIMIT); index++)
        g_string_append_printf(text, " %02x", block.data[index]);
    g_string_append(text, block.length > SHOWN_BYTE_LIMIT ? " ..." : "");
}

static bool is_on_stack(const struct variable_context *context, const Dwarf_Op *operation)
{
    const int number = operation->atom - DW_OP_breg0;
    if (operation->atom == DW_OP_fbreg || operation->atom == DW_OP_call_frame_cfa)
        return true;
    /* The frame pointer may be in use for something else, unless it is the frame base. */
    return (context->machine.elf_machine == EM_X86_64 && number == X86_64_RSP) ||
           (context->machine.elf_machine == EM_AARCH64 && number == AARCH64_SP);
}

static void append_value(struct variable_context *context, const struct location *value, struct scalar type,
                         GString *text)
{
    uint64_t number = 0;
    if (value->count == 1 && formula_read_constant(value, value->operations, &number)) {
        append_constant(text, number, formula_is_address(value->operations) ? (struct scalar){0} : type);
        return;
    }
    const size_t start = text->len;
    if (!formula_append(context, value, g_string_append(text, "value ")))
        g_string_append(g_string_truncate(text, start), "computed value");
}

static void append_memory(struct variable_context *context, const struct location *address, GString *text)
{
    const size_t start = text->len;
    const bool is_single = address->count == 1;
    g_string_append(text, is_single && formula_is_address(address->operations)     ? "static ["
                          : is_single && is_on_stack(context, address->operations) ? "stack ["
                                                                                   : "memory [");
    if (formula_append(context, address, text))
        g_string_append_c(text, ']');
    else
        g_string_append(g_string_truncate(text, start), "memory at a computed address");
}

static void append_piece(struct variable_context *context, struct location piece, struct scalar type,
                         GString *text)
{
    const Dwarf_Op *last = &piece.operations[piece.count - 1];
    uint64_t number = 0;
    Dwarf_Block block;
    if (piece.count == 1 && place_read_register(last, &number)) {
        register_append_name(g_string_append(text, "register "), context->machine.elf_machine, number);
    } else if (last->atom == DW_OP_stack_value) {
        piece.count--;
        append_value(context, &piece, type, text);
    } else if (last->atom == DW_OP_implicit_value) {
        if (dwarf_getlocation_implicit_value(&piece.attribute, last, &block) == 0)
            append_constant_bytes(context, text, block, type);
        else
            g_string_append(text, "constant");
    } else if (last->atom == DW_OP_implicit_pointer || last->atom == DW_OP_GNU_implicit_pointer) {
        g_string_append(text, "pointer to a value that is not in memory");
    } else if (last->atom == DW_OP_form_tls_address || last->atom == DW_OP_GNU_push_tls_address) {
        g_string_append(text, "thread-local");
    } else {
        append_memory(context, &piece, text);
    }
}

static bool ends_piece(const Dwarf_Op *operation)
{
    return operation->atom == DW_OP_piece || operation->atom == DW_OP_bit_piece;
}

static void append_pieces(struct variable_context *context, const struct location *location, GString *text)
{
    struct location piece = *location;
    unsigned count = 0;
    for (const Dwarf_Op *at = location->operations; at < location->operations + location->count; at++) {
        if (!ends_piece(at))
            continue;
        g_string_append(text, count ? ", " : "");
        if (++count > PIECE_LIMIT) {
            g_string_append(text, "...");
            return;
        }
        piece.count = (size_t)(at - piece.operations);
        if (piece.count)
            append_piece(context, piece, (struct scalar){.size = at->atom == DW_OP_piece ? at->number : 0},
                         text);
        else
            g_string_append(text, "optimized out");
        g_string_append_printf(text, " (%" PRIu64 " %s%s)", at->number,
                               at->atom == DW_OP_piece ? "byte" : "bit", at->number == 1 ? "" : "s");
        piece.operations = at + 1;
    }
}

const char *location_describe(struct variable_context *context, Dwarf_Die *variable,
                              const struct location *location)
{
    g_autoptr(GString) text = g_string_new(NULL);
    if (ends_piece(&location->operations[location->count - 1]))
        append_pieces(context, location, text);
    else
        append_piece(context, *location, type_classify(variable), text);
    return arena_string(context->arena, text->str);
}

const char *location_describe_constant(const struct variable_context *context, Dwarf_Die *variable)
{
    Dwarf_Attribute attribute;
    if (!dwarf_attr_integrate(variable, DW_AT_const_value, &attribute))
        return NULL;
    g_autoptr(GString) text = g_string_new(NULL);
    const char *string = dwarf_formstring(&attribute);
    uint64_t bits = 0;
    Dwarf_Block block;
    if (string)
        g_string_printf(text, "constant \"%s\"", string);
    else if (dwarf_formudata(&attribute, &bits) == 0)
        append_constant(text, bits, type_classify(variable));
    else if (dwarf_formblock(&attribute, &block) == 0)
        append_constant_bytes(context, text, block, type_classify(variable));
    else
        g_string_append(text, "constant");
    return variable_context_keep(context, text->str);
}
