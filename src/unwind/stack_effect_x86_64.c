#include "binary/code/decoder.h"
#include "unwind/stack_effect.h"

#include <elf.h>
#include <string.h>

enum { WORD = 8, RBP = 6 };

/* Callers rely only on the registers that a function must preserve. */
static void add_access(struct stack_effect *effect, const char *name, int64_t offset)
{
    static const struct {
        char name[5];
        unsigned number;
    } preserved[] = {{"%rbx", 3}, {"%rbp", RBP}, {"%r12", 12}, {"%r13", 13}, {"%r14", 14}, {"%r15", 15}};
    for (size_t i = 0; i < G_N_ELEMENTS(preserved); i++)
        if (g_str_has_prefix(name, preserved[i].name) && !g_ascii_isalpha(name[4]))
            effect->accesses[effect->access_count++] = (struct stack_access){preserved[i].number, offset};
}

/* The text after a number, which may be absent, and then `rest`; or NULL. */
static const char *read_number(const char *text, const char *rest, int64_t *number)
{
    char *end;
    *number = (int64_t)g_ascii_strtoull(text, &end, 16);
    return g_str_has_prefix(end, rest) ? end + strlen(rest) : NULL;
}

static void read_stack_pointer_write(const char *mnemonic, const char *operands, struct stack_effect *effect)
{
    const bool subtracts = mnemonic_is_among(mnemonic, "sub ");
    const bool is_lea = mnemonic_is_among(mnemonic, "lea ");
    int64_t number = 0;
    if ((subtracts || mnemonic_is_among(mnemonic, "add ")) && operands[0] == '$' &&
        read_number(operands + 1, ",", &number))
        effect->amount = subtracts ? -(int64_t)(int32_t)number : (int32_t)number;
    else if (is_lea && read_number(operands, "(%rsp)", &effect->amount))
        effect->use = SP_ADDS;
    else if ((is_lea && read_number(operands, "(%rbp)", &effect->amount)) ||
             g_str_equal(mnemonic, "mov %rbp,%rsp"))
        effect->use = SP_FROM_FP;
    else
        effect->use = SP_UNPREDICTABLE;
}

static void read_move(const char *operands, struct stack_effect *effect)
{
    const char *comma = strchr(operands, ',');
    int64_t offset;
    const char *loaded = read_number(operands, "(%rsp),", &offset);
    if (loaded) {
        add_access(effect, loaded, offset);
    } else if (comma && read_number(comma + 1, "(%rsp)", &offset)) {
        effect->stores = true;
        add_access(effect, operands, offset);
    } else if (g_str_equal(operands, "%rsp,%rbp")) {
        effect->use = SP_TO_FP;
    }
}

static void read_stack_use(const char *mnemonic, struct stack_effect *effect)
{
    const char *space = strchr(mnemonic, ' ');
    const char *operands = space ? space + 1 : "";
    if (mnemonic_is_among(mnemonic, "push pushq pushf pushfq ")) {
        effect->amount = -WORD;
        effect->stores = true;
        add_access(effect, operands, 0);
    } else if (mnemonic_is_among(mnemonic, "pop popq popf popfq ") && !g_str_equal(operands, "%rsp")) {
        effect->amount = WORD;
        add_access(effect, operands, -WORD);
    } else if (mnemonic_is_among(mnemonic, "leave leaveq ")) {
        effect->use = SP_FROM_FP;
        effect->amount = WORD;
        add_access(effect, "%rbp", -WORD);
    } else if (g_str_has_suffix(operands, "%rsp") && !mnemonic_is_among(mnemonic, "cmp test ")) {
        read_stack_pointer_write(mnemonic, operands, effect);
    } else if (mnemonic_is_among(mnemonic, "mov ")) {
        read_move(operands, effect);
    }
}

static enum effect_flow read_flow(const struct instruction_set *set, const char *mnemonic)
{
    const enum instruction_flow flow = instruction_set_classify(set, mnemonic);
    if (flow == FLOW_CALL)
        return EFFECT_CALL;
    if (mnemonic_is_among(mnemonic, "ret retq "))
        return strchr(mnemonic, '$') ? EFFECT_STOP : EFFECT_RETURN;
    if (flow == FLOW_JUMP && (strchr(mnemonic, '*') || !strchr(mnemonic, DECODED_ADDRESS_MARK)))
        return EFFECT_STOP;
    if (flow == FLOW_JUMP)
        return mnemonic_is_among(mnemonic, "jmp jmpq ") ? EFFECT_JUMP : EFFECT_BRANCH;
    return mnemonic_is_among(mnemonic, "(bad) int3 hlt ud* enter* iret* lret* ") ? EFFECT_STOP
                                                                                 : EFFECT_ONWARD;
}

struct stack_effect stack_effect_x86_64(struct scanned_code *code, uint64_t address)
{
    const struct instruction_set *set = instruction_set_find((struct machine){EM_X86_64, .is_64_bit = true});
    if (!code->decoder)
        code->decoder = decoder_new(set, false, code->bytes, code->range);
    if (!code->decoder)
        return (struct stack_effect){.flow = EFFECT_STOP};
    const struct decoded decoded = decoder_decode(code->decoder, address, SYNTAX_ATT);
    const char *mnemonic = instruction_set_find_mnemonic(set, decoded.text);
    struct stack_effect effect = {decoded.size, read_flow(set, mnemonic), .target = decoded.address};
    if (effect.flow == EFFECT_ONWARD)
        read_stack_use(mnemonic, &effect);
    return effect;
}
