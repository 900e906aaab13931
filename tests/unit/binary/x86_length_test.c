#include "binary/calls/x86_length.h"
#include "binary/code/decoder.h"
#include "tests/support/unit.h"

#include <elf.h>
#include <string.h>

enum { TRIALS = 60000, ROOM = 32 };

static const char *const OPENINGS[] = {"",         "\x66",     "\x48",         "\x66\x48",     "\x67",
                                       "\x0f",     "\x66\x0f", "\xf3\x48\x0f", "\x66\x0f\x38", "\x66\x0f\x3a",
                                       "\xc5",     "\xc4\xe1", "\xc4\xe2",     "\xc4\xe3",     "\x62\xf1",
                                       "\x62\xf2", "\x62\xf3"};

/* libopcodes prints a prefix that has no effect as an instruction of its own, and joins FWAIT to the next
 * one. It also follows AMD in giving a near branch a 16-bit operand, which no compiler asks for. */
static bool is_comparable(const uint8_t *code, struct x86_instruction measured, const char *text)
{
    const bool is_short_branch =
        memchr(code, 0x66, measured.opcode) && (strstr(text, "call") || strchr(text, 'j'));
    return measured.size && !strstr(text, "bad") && !strstr(text, "rex") &&
           !g_str_has_prefix(text, ".byte") && code[measured.opcode] != 0x9b && !is_short_branch;
}

UNIT_TEST(lengths_agree_with_libopcodes)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    uint8_t code[ROOM];
    const struct instruction_set *set = instruction_set_find((struct machine){EM_X86_64, true, false});
    struct decoder *decoder = decoder_new(set, false, code, (struct address_range){0, ROOM});
    if (!decoder)
        skip();
    unsigned compared = 0;
    for (unsigned trial = 0; trial < TRIALS; trial++) {
        for (size_t i = 0; i < ROOM; i++)
            code[i] = (uint8_t)g_rand_int(random);
        const char *opening = OPENINGS[trial % G_N_ELEMENTS(OPENINGS)];
        for (size_t i = 0; opening[i]; i++)
            code[i] = (uint8_t)opening[i];
        const struct x86_instruction measured = x86_measure(code, ROOM);
        const struct decoded decoded = decoder_decode(decoder, 0, SYNTAX_ATT);
        if (!is_comparable(code, measured, decoded.text))
            continue;
        compared++;
        if (measured.size != decoded.size)
            fail_msg("%02x %02x %02x %02x %02x, %s: %u bytes, not %u", code[0], code[1], code[2], code[3],
                     code[4], decoded.text, decoded.size, measured.size);
        assert_int_equal(x86_measure(code, measured.size).size, measured.size);
        assert_int_equal(x86_measure(code, measured.size - 1U).size, 0);
    }
    assert_true(compared > TRIALS / 4);
    decoder_free(decoder);
}

UNIT_TEST(prefixes_alone_are_no_instruction)
{
    uint8_t code[ROOM];
    memset(code, 0x66, sizeof code);
    for (size_t size = 0; size <= sizeof code; size++)
        assert_int_equal(x86_measure(code + sizeof code - size, size).size, 0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(lengths_agree_with_libopcodes),
        cmocka_unit_test(prefixes_alone_are_no_instruction),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
