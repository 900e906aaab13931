#include "binary/calls/x86_length.h"

#include <stdbool.h>
#include <string.h>

/* What follows each opcode, in rows of sixteen as in the processor manuals:
 *
 *     .  nothing          m  ModRM               p  it is a legacy prefix
 *     b  1 byte           B  ModRM, 1 byte       r  it is a REX prefix
 *     w  2 bytes          Z  ModRM, z            2  it leads to the second map
 *     e  3 bytes          t  ModRM; TEST has b   8  0f 38: another opcode, then m
 *     d  4 bytes          T  ModRM; TEST has z   A  0f 3a: another opcode, then B
 *     z  2 or 4 bytes     o  an address          V  a VEX or EVEX prefix
 *     v  2, 4 or 8 bytes                         x  not valid
 */
static const char FIRST_MAP[] = "mmmmbzxxmmmmbzx2"
                                "mmmmbzxxmmmmbzxx"
                                "mmmmbzpxmmmmbzpx"
                                "mmmmbzpxmmmmbzpx"
                                "rrrrrrrrrrrrrrrr"
                                "................"
                                "xxVmppppzZbB...."
                                "bbbbbbbbbbbbbbbb"
                                "BZxBmmmmmmmmmmmm"
                                "..........x....."
                                "oooo....bz......"
                                "bbbbbbbbvvvvvvvv"
                                "BBw.VVBZe.w..bx."
                                "mmmmxxx.mmmmmmmm"
                                "bbbbbbbbddxb...."
                                "p.pp..tT......mm";
static const char SECOND_MAP[] = "mmmmx.....x.xm.B"
                                 "mmmmmmmmmmmmmmmm"
                                 "xxxxxxxxmmmmmmmm"
                                 "......x.8xAxxxxx"
                                 "mmmmmmmmmmmmmmmm"
                                 "mmmmmmmmmmmmmmmm"
                                 "mmmmmmmmmmmmmmmm"
                                 "BBBBmmm.xxxxmmmm"
                                 "dddddddddddddddd"
                                 "mmmmmmmmmmmmmmmm"
                                 "...mBmmm...mBmmm"
                                 "mmmmmmmmmmBmmmmm"
                                 "mmBmBBBm........"
                                 "mmmmmmmmmmmmmmmm"
                                 "mmmmmmmmmmmmmmmm"
                                 "mmmmmmmmmmmmmmmm";

enum { OPERAND_SIZE_PREFIX = 0x66, ADDRESS_SIZE_PREFIX = 0x67, REX_W = 8 };
enum { VEX_SHORT = 0xc5, VEX_LONG = 0xc4, POP_OR_XOP = 0x8f };

/* Decoding reads at most this far before it finds that an instruction is too long. */
enum { LOOKAHEAD = 2 * X86_LONGEST_INSTRUCTION };

struct prefixes {
    bool has_short_operand;
    bool has_short_address;
    bool has_wide_operand;
};

static unsigned read_prefixes(const uint8_t *code, struct prefixes *prefixes)
{
    /* Most instructions have only REX or nothing, and which it is cannot be predicted. */
    const bool has_rex = FIRST_MAP[*code] == 'r';
    if (__builtin_expect(FIRST_MAP[code[has_rex]] != 'p' && FIRST_MAP[code[has_rex]] != 'r', 1)) {
        prefixes->has_wide_operand = has_rex & ((*code & REX_W) != 0);
        return has_rex;
    }
    unsigned size = 0;
    for (; size < X86_LONGEST_INSTRUCTION; size++) {
        const char form = FIRST_MAP[code[size]];
        if (form != 'p' && form != 'r')
            break;
        prefixes->has_short_operand |= code[size] == OPERAND_SIZE_PREFIX;
        prefixes->has_short_address |= code[size] == ADDRESS_SIZE_PREFIX;
        prefixes->has_wide_operand = form == 'r' && code[size] & REX_W;
    }
    return size;
}

static char read_vector_opcode(const uint8_t **at)
{
    const uint8_t *prefix = *at;
    const unsigned map = *prefix == VEX_SHORT ? 1 : prefix[1] & (*prefix == VEX_LONG ? 0x1f : 7);
    *at += *prefix == VEX_SHORT ? 2 : *prefix == VEX_LONG ? 3 : 4;
    const char form = SECOND_MAP[*(*at)++];
    if (map == 1)
        return form == 'B' || form == '.' ? form : 'm';
    return map == 3 ? 'B' : map == 2 || map == 5 || map == 6 ? 'm' : 'x';
}

static char read_opcode(const uint8_t **at)
{
    char form = FIRST_MAP[**at];
    if (form == 'V')
        return read_vector_opcode(at);
    if (**at == POP_OR_XOP && (*at)[1] & 0x38)
        return 'x';
    (*at)++;
    if (form == '2')
        form = SECOND_MAP[*(*at)++];
    if (form != '8' && form != 'A')
        return form;
    (*at)++;
    return form == '8' ? 'm' : 'B';
}

/* With the SIB byte and the displacement. This and the next look up what they can, because branches on the
 * bytes of code are mostly mispredicted. */
static inline unsigned modrm_size(const uint8_t *at)
{
    static const uint8_t DISPLACEMENTS[] = {0, 1, 4, 0};
    const unsigned mod = at[0] >> 6;
    const unsigned has_sib = (mod != 3) & ((at[0] & 7) == 4);
    const unsigned lacks_base = (mod == 0) & ((at[has_sib] & 7) == 5);
    return 1 + has_sib + DISPLACEMENTS[mod] + 4 * lacks_base;
}

static unsigned operands_size(char form, const uint8_t *at, struct prefixes prefixes)
{
    static const struct {
        uint8_t has_modrm, bytes, has_immediate, is_rare;
    } FORMS[128] = {
        ['b'] = {.bytes = 1},
        ['w'] = {.bytes = 2},
        ['e'] = {.bytes = 3},
        ['d'] = {.bytes = 4},
        ['z'] = {.has_immediate = true},
        ['m'] = {.has_modrm = true},
        ['B'] = {.has_modrm = true, .bytes = 1},
        ['Z'] = {.has_modrm = true, .has_immediate = true},
        ['v'] = {.is_rare = true},
        ['o'] = {.is_rare = true},
        ['t'] = {.is_rare = true},
        ['T'] = {.is_rare = true},
        ['x'] = {.bytes = LOOKAHEAD},
        ['p'] = {.bytes = LOOKAHEAD},
        ['r'] = {.bytes = LOOKAHEAD},
    };
    const unsigned immediate = prefixes.has_short_operand && !prefixes.has_wide_operand ? 2 : 4;
    const uint8_t index = (uint8_t)form;
    if (!FORMS[index].is_rare)
        return FORMS[index].has_modrm * modrm_size(at) + FORMS[index].bytes +
               FORMS[index].has_immediate * immediate;
    if (form == 'v')
        return prefixes.has_wide_operand ? 8 : immediate;
    if (form == 'o')
        return prefixes.has_short_address ? 4 : 8;
    const bool is_test = !(*at & 0x30);
    return modrm_size(at) + (!is_test ? 0 : form == 't' ? 1 : immediate);
}

struct x86_instruction x86_measure(const uint8_t *code, size_t available)
{
    uint8_t padded[LOOKAHEAD];
    if (available < sizeof padded)
        code = memcpy(memset(padded, 0, sizeof padded), code, available);
    struct prefixes prefixes = {0};
    const unsigned opcode = read_prefixes(code, &prefixes);
    const uint8_t *at = code + opcode;
    const char form = read_opcode(&at);
    const size_t size = (size_t)(at - code) + operands_size(form, at, prefixes);
    if (size > X86_LONGEST_INSTRUCTION || size > available)
        return (struct x86_instruction){0};
    return (struct x86_instruction){(uint8_t)size, (uint8_t)opcode};
}
