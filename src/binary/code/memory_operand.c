#include "binary/code/memory_operand.h"

#include "binary/code/instruction_set.h"
#include "binary/variables/registers.h"

#include <elf.h>
#include <string.h>

static const struct {
    const char *name;
    uint32_t size;
} x86_sizes[] = {
    {"BYTE", 1},   {"WORD", 2},     {"DWORD", 4},    {"QWORD", 8},    {"TBYTE", 10},
    {"OWORD", 16}, {"XMMWORD", 16}, {"YMMWORD", 32}, {"ZMMWORD", 64},
};

/* Steps over the register at `*text`. */
static bool parse_register(uint16_t elf_machine, const char **text, unsigned *number)
{
    const char *name = *text;
    while (g_ascii_isalnum(**text))
        ++*text;
    return register_find_general(elf_machine, name, (size_t)(*text - name), number);
}

/* An optional signed number, and then the closing bracket. */
static bool parse_displacement(const char *text, int64_t *displacement)
{
    char *end = NULL;
    *displacement = g_ascii_strtoll(text, &end, 0);
    return *end == ']';
}

static uint32_t parse_x86_size(const char *text, const char *end)
{
    const char *start = end;
    while (start > text && g_ascii_isupper(start[-1]))
        start--;
    for (size_t index = 0; index < G_N_ELEMENTS(x86_sizes); index++)
        if (start < end && strncmp(start, x86_sizes[index].name, (size_t)(end - start)) == 0)
            return x86_sizes[index].size;
    return 0;
}

/* `lea` has no size, and a segment would stand before the bracket. A bit test reaches beyond its operand, and
 * a mask leaves parts of it out. */
bool memory_operand_parse_x86_64(const char *mnemonic, struct memory_access *access)
{
    const char *size_end = strstr(mnemonic, " PTR [");
    if (!size_end || mnemonic_is_among(mnemonic, "nop* prefetch* clflush* clwb bt bts btr btc ") ||
        strchr(mnemonic, '{'))
        return false;
    const char *at = strchr(size_end, '[') + 1;
    access->size = parse_x86_size(mnemonic, size_end);
    if (!access->size || !parse_register(EM_X86_64, &at, &access->base) ||
        !parse_displacement(at, &access->displacement))
        return false;
    const char *destination = strchr(mnemonic, ' ') + 1;
    access->loads_pointer =
        mnemonic_is_among(mnemonic, "mov ") && parse_register(EM_X86_64, &destination, &access->destination);
    return true;
}

static uint32_t find_aarch64_size(const char *mnemonic, char register_kind)
{
    if (mnemonic_is_among(mnemonic, "ldrb ldrsb ldurb ldursb strb sturb ldarb stlrb "))
        return 1;
    if (mnemonic_is_among(mnemonic, "ldrh ldrsh ldurh ldursh strh sturh ldarh stlrh "))
        return 2;
    if (mnemonic_is_among(mnemonic, "ldrsw ldursw "))
        return 4;
    const uint32_t count = mnemonic_is_among(mnemonic, "ldr ldur str stur ldar stlr ") ? 1
                           : mnemonic_is_among(mnemonic, "ldp stp ")                   ? 2
                                                                                       : 0;
    static const char kinds[] = "bhswdxq";
    static const uint8_t sizes[] = {1, 2, 4, 4, 8, 8, 16, 0};
    return count * sizes[strchrnul(kinds, register_kind) - kinds];
}

bool memory_operand_parse_aarch64(const char *mnemonic, struct memory_access *access)
{
    const char *destination = strchr(mnemonic, ' ');
    const char *at = strchr(mnemonic, '[');
    if (!destination || !at)
        return false;
    destination++;
    at++;
    access->size = find_aarch64_size(mnemonic, *destination);
    if (!access->size || !parse_register(EM_AARCH64, &at, &access->base) ||
        !parse_displacement(g_str_has_prefix(at, ", #") ? at + strlen(", #") : at, &access->displacement))
        return false;
    access->loads_pointer = mnemonic_is_among(mnemonic, "ldr ldur ") &&
                            parse_register(EM_AARCH64, &destination, &access->destination);
    return true;
}
