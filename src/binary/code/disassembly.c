#include "binary/disassembly.h"

#include "base/text.h"
#include "binary/code/decoder.h"
#include "binary/code/memory_operand.h"
#include "binary/function_name.h"

#include <elf.h>
#include <inttypes.h>
#include <string.h>

enum { MNEMONIC_WIDTH = 6 };

struct listing {
    struct binary *binary;
    const struct instruction_set *set;
    struct decoder *decoder;
    struct address_range range;
    enum assembly_syntax syntax;
    struct arena *arena;
    char *own_signature; /* or NULL */
    GString *text;
    GArray *accesses; /* struct memory_access */
};

/* The name's parts are NULL where there is no named symbol. */
static struct function_name name_address(struct binary *binary, uint64_t address, uint64_t *offset)
{
    struct symbol symbol;
    if (!binary_find_symbol(binary, address, &symbol) || !symbol.linkage_name)
        return (struct function_name){0};
    *offset = address - symbol.range.start;
    if (symbol.literal_name)
        return (struct function_name){g_strdup(symbol.linkage_name), g_strdup(symbol.linkage_name)};
    return function_name_parse(symbol.linkage_name, false);
}

static char *find_signature(struct binary *binary, uint64_t address)
{
    uint64_t offset = 0;
    struct function_name name = name_address(binary, address, &offset);
    char *signature = g_strdup(name.signature);
    function_name_deinit(&name);
    return signature;
}

/* A jump to another part of the same function keeps its number, as the name would suggest a call. */
static bool append_name(const struct listing *listing, uint64_t address, enum instruction_flow flow)
{
    if (flow == FLOW_JUMP && address >= listing->range.start && address < listing->range.end)
        return false;
    uint64_t offset = 0;
    struct function_name name = name_address(listing->binary, address, &offset);
    const bool is_named =
        name.brief && (flow != FLOW_JUMP || g_strcmp0(name.signature, listing->own_signature) != 0);
    if (is_named) {
        g_autofree char *printable = text_printable(name.brief);
        g_string_append(listing->text, printable);
        if (offset)
            g_string_append_printf(listing->text, "+0x%" PRIx64, offset);
    }
    function_name_deinit(&name);
    return is_named;
}

/* libopcodes gives the address of a pc-relative operand in a comment. */
static bool is_in_comment(const char *text, const char *mark)
{
    return mark - text >= 2 && mark[-2] == '#' && mark[-1] == ' ';
}

/* Other addresses, such as AArch64's pages, are not those of what is meant. */
static void append_operands(const struct listing *listing, const char *operands, uint64_t address,
                            struct instruction *instruction)
{
    const char *remark = strstr(operands, " //");
    const char *end = remark ? remark : operands + strlen(operands);
    const char *mark = memchr(operands, DECODED_ADDRESS_MARK, (size_t)(end - operands));
    if (mark) {
        const bool is_reference = is_in_comment(operands, mark);
        const bool is_target = !is_reference && instruction->flow != FLOW_ONWARD;
        instruction->target = is_target ? address : 0;
        g_string_append_len(listing->text, operands, mark - operands);
        if (!(is_reference || is_target) ||
            !append_name(listing, address, is_target ? instruction->flow : FLOW_ONWARD))
            g_string_append_printf(listing->text, "0x%" PRIx64, address);
        operands = mark + 1;
    }
    g_string_append_len(listing->text, operands, end - operands);
}

static struct instruction describe_instruction(const struct listing *listing, uint64_t address,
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

static void list_instructions(const struct listing *listing, GArray *instructions)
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
    listing->own_signature = find_signature(listing->binary, listing->range.start);
    list_instructions(listing, instructions);
    link_accesses(accesses, instructions, first);
    memory_accesses_name(listing->binary, (struct memory_access *)accesses->data, accesses->len,
                         listing->arena);
    for (unsigned index = 0; index < accesses->len; index++) {
        const struct memory_access *access = &g_array_index(accesses, struct memory_access, index);
        g_array_index(instructions, struct instruction, access->instruction).member = access->member;
    }
    g_free(listing->own_signature);
    g_string_free(listing->text, TRUE);
    g_array_unref(accesses);
}

bool binary_disassemble(struct binary *binary, struct address_range range, enum assembly_syntax syntax,
                        struct arena *arena, GArray *instructions, GError **error)
{
    size_t size = 0;
    const uint8_t *bytes = binary_code_at(binary, range.start, &size);
    if (!bytes || range.end <= range.start)
        return error_set(error, "no file holds the code at 0x%" PRIx64, range.start);
    range.end = range.start + MIN(size, range.end - range.start);
    const struct machine machine = binary_machine(binary);
    struct listing listing = {.binary = binary,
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
