#include "binary/disassembly.h"

#include "base/text.h"
#include "binary/code/address_names.h"
#include "binary/code/decoder.h"
#include "binary/code/memory_operand.h"
#include "binary/state/private_fields.h"

#include <elf.h>
#include <inttypes.h>
#include <string.h>

enum { MNEMONIC_WIDTH = 6 };

struct listing {
    struct binary *binary;
    struct saved_module *saved; /* has the names, if it is not NULL */
    const struct instruction_set *set;
    struct decoder *decoder;
    struct address_range range;
    enum assembly_syntax syntax;
    struct arena *arena;
    struct address_names names;
    GString *text;
    GArray *accesses; /* struct memory_access */
};

/* libopcodes gives the address of a pc-relative operand in a comment. */
static bool is_in_comment(const char *text, const char *mark)
{
    return mark - text >= 2 && mark[-2] == '#' && mark[-1] == ' ';
}

/* Other addresses than these, such as AArch64's pages, are not those of what is meant. */
static bool append_name(struct listing *listing, const struct instruction *instruction, uint64_t address,
                        bool is_reference)
{
    const enum instruction_flow flow = instruction->flow;
    if (listing->saved) {
        const char *name = saved_instruction_names(listing->saved, instruction->address).operand;
        g_autofree char *printable = text_printable(name ? name : "");
        g_string_append(listing->text, printable);
        return name;
    }
    if (is_reference)
        return address_names_append_reference(&listing->names, address, listing->text);
    if (flow == FLOW_CALL)
        return address_names_append_call(&listing->names, address, listing->text);
    return flow == FLOW_JUMP && address_names_append_jump(&listing->names, address, listing->text);
}

static void append_operands(struct listing *listing, const char *operands, uint64_t address,
                            struct instruction *instruction)
{
    const char *remark = strstr(operands, " //");
    const char *end = remark ? remark : operands + strlen(operands);
    const char *mark = memchr(operands, DECODED_ADDRESS_MARK, (size_t)(end - operands));
    if (mark) {
        const bool is_reference = is_in_comment(operands, mark);
        instruction->target = !is_reference && instruction->flow != FLOW_ONWARD ? address : 0;
        g_string_append_len(listing->text, operands, mark - operands);
        const size_t name_start = listing->text->len;
        if (append_name(listing, instruction, address, is_reference))
            instruction->operand_name = arena_string(listing->arena, listing->text->str + name_start);
        else
            g_string_append_printf(listing->text, "0x%" PRIx64, address);
        operands = mark + 1;
    }
    g_string_append_len(listing->text, operands, end - operands);
}

static struct instruction describe_instruction(struct listing *listing, uint64_t address,
                                               struct decoded decoded)
{
    const char *mnemonic = instruction_set_find_mnemonic(listing->set, decoded.text);
    const char *operands = strchrnul(mnemonic, ' ');
    struct instruction instruction = {
        .address = address, .size = decoded.size, .flow = instruction_set_classify(listing->set, mnemonic)};
    /* The prefixes of a nop only make it longer. */
    const char *start = mnemonic_is_among(mnemonic, "nop* ") ? mnemonic : decoded.text;
    g_string_append_len(g_string_truncate(listing->text, 0), start, operands - start);
    while (*operands && listing->text->len < MNEMONIC_WIDTH)
        g_string_append_c(listing->text, ' ');
    append_operands(listing, operands, decoded.address, &instruction);
    instruction.text = arena_text(listing->arena, listing->text->str, listing->text->len);
    return instruction;
}

static bool parse_access(const struct listing *listing, uint64_t address, const char *text,
                         struct memory_access *access)
{
    if (listing->set->elf_machine == EM_AARCH64)
        return memory_operand_parse_aarch64(text, access);
    if (listing->set->elf_machine != EM_X86_64 || !strpbrk(text, "(["))
        return false;
    if (listing->syntax != SYNTAX_INTEL)
        text = decoder_decode(listing->decoder, address, SYNTAX_INTEL).text;
    return memory_operand_parse_x86_64(instruction_set_find_mnemonic(listing->set, text), access);
}

static void list_instructions(struct listing *listing, GArray *instructions)
{
    for (uint64_t address = listing->range.start; address < listing->range.end;) {
        const struct decoded decoded = decoder_decode(listing->decoder, address, listing->syntax);
        const struct instruction instruction = describe_instruction(listing, address, decoded);
        struct memory_access access = {.address = address, .instruction = instructions->len};
        if (parse_access(listing, address, decoded.text, &access))
            g_array_append_val(listing->accesses, access);
        g_array_append_val(instructions, instruction);
        address += decoded.size;
    }
}

/* Notes which accesses can only be reached from the one before. */
static void link_accesses(GArray *accesses, const GArray *instructions, unsigned first)
{
    g_autoptr(GHashTable) targets = g_hash_table_new(g_int64_hash, g_int64_equal);
    for (unsigned index = first; index < instructions->len; index++)
        g_hash_table_add(targets, &g_array_index(instructions, struct instruction, index).target);
    for (unsigned index = 1; index < accesses->len; index++) {
        struct memory_access *access = &g_array_index(accesses, struct memory_access, index);
        access->follows_previous = access[-1].instruction + 1 == access->instruction &&
                                   !g_hash_table_contains(targets, &access->address);
    }
}

static void list_with_members(struct listing *listing, GArray *instructions)
{
    const unsigned first = instructions->len;
    GArray *accesses = listing->accesses = g_array_new(FALSE, FALSE, sizeof(struct memory_access));
    listing->text = g_string_new(NULL);
    address_names_init(&listing->names, listing->binary, listing->range);
    list_instructions(listing, instructions);
    link_accesses(accesses, instructions, first);
    memory_accesses_name(listing->binary, (struct memory_access *)accesses->data, accesses->len,
                         listing->arena);
    for (unsigned index = 0; index < accesses->len; index++) {
        const struct memory_access *access = &g_array_index(accesses, struct memory_access, index);
        g_array_index(instructions, struct instruction, access->instruction).member =
            listing->saved ? saved_instruction_names(listing->saved, access->address).member : access->member;
    }
    address_names_deinit(&listing->names);
    g_string_free(listing->text, TRUE);
    g_array_unref(accesses);
}

bool binary_disassemble(struct binary *binary, struct address_range range, enum assembly_syntax syntax,
                        struct arena *arena, GArray *instructions, GError **error)
{
    size_t size = 0;
    const uint8_t *bytes = binary_code_at(binary, range.start, &size);
    if (binary->source.saved && !saved_has_source(binary->source.saved))
        return error_set(error, "the profile was saved with --no-source");
    if (!bytes || range.end <= range.start)
        return error_set(error, "no file holds the code at 0x%" PRIx64, range.start);
    range.end = range.start + MIN(size, range.end - range.start);
    const struct machine machine = binary_machine(binary);
    struct listing listing = {.binary = binary,
                              .saved = binary->source.saved,
                              .set = instruction_set_find(machine),
                              .range = range,
                              .syntax = syntax,
                              .arena = arena};
    if (!listing.set)
        return error_set(error, "code for ELF machine %u cannot be disassembled", machine.elf_machine);
    listing.decoder = decoder_new(listing.set, machine.big_endian, bytes, range);
    if (!listing.decoder)
        return error_set(error, "this libopcodes lacks %s; build callgrove with a multiarch binutils",
                         listing.set->bfd_name);
    list_with_members(&listing, instructions);
    decoder_free(listing.decoder);
    return true;
}
