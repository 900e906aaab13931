#include "base/cursor.h"
#include "unwind/stack_effect.h"

enum { INSTRUCTION_SIZE = 4, WORD = 8, FIRST_PRESERVED = 19, FP = 29, LR = 30, SP = 31 };

static uint32_t field(uint32_t instruction, unsigned offset, unsigned width)
{
    return instruction >> offset & ((1U << width) - 1);
}

static int64_t signed_field(uint32_t instruction, unsigned offset, unsigned width)
{
    const int64_t sign = 1LL << (width - 1);
    return (field(instruction, offset, width) ^ sign) - sign;
}

static enum effect_flow read_flow(uint32_t instruction, int64_t *distance)
{
    if ((instruction & 0x7c000000) == 0x14000000) { /* b, bl */
        *distance = signed_field(instruction, 0, 26);
        return instruction >> 31 ? EFFECT_CALL : EFFECT_JUMP;
    }
    if ((instruction & 0xff000000) == 0x54000000 || (instruction & 0x7c000000) == 0x34000000) {
        const bool tests_bit = (instruction & 0x7e000000) == 0x36000000; /* else b.cond, cbz or cbnz */
        *distance = signed_field(instruction, 5, tests_bit ? 14 : 19);
        return EFFECT_BRANCH;
    }
    if (instruction == 0xd65f03c0 || (instruction & 0xfffffbff) == 0xd65f0bff) /* ret, retaa, retab */
        return EFFECT_RETURN;
    if ((instruction & 0xfeff0000) == 0xd63f0000) /* blr */
        return EFFECT_CALL;
    const bool stops = (instruction & 0xfe000000) == 0xd6000000 || /* through a register */
                       (instruction & 0xffe00000) == 0xd4200000 || /* brk */
                       instruction >> 16 == 0;                     /* udf */
    return stops ? EFFECT_STOP : EFFECT_ONWARD;
}

static void add_access(struct stack_effect *effect, unsigned number, int64_t offset)
{
    if (number >= FIRST_PRESERVED && number <= LR)
        effect->accesses[effect->access_count++] = (struct stack_access){number, offset};
}

/* In both kinds of transfer, mode 1 adds the offset to sp afterwards, and mode 3 beforehand. Returns the
 * address that is used, counted from the new sp. */
static int64_t apply_indexing(struct stack_effect *effect, unsigned mode, int64_t offset)
{
    effect->amount = mode & 1 ? offset : 0;
    return mode == 1 ? -offset : mode == 3 ? 0 : offset;
}

static void read_pair(uint32_t instruction, struct stack_effect *effect)
{
    const unsigned width = field(instruction, 30, 2);
    const bool is_vector = field(instruction, 26, 1);
    const int64_t size = is_vector ? 4 << width : width == 2 ? WORD : 4;
    const int64_t offset =
        apply_indexing(effect, field(instruction, 23, 2), signed_field(instruction, 15, 7) * size);
    if (!is_vector && size == WORD) {
        add_access(effect, field(instruction, 0, 5), offset);
        add_access(effect, field(instruction, 10, 5), offset + WORD);
    }
}

static void read_transfer(uint32_t instruction, struct stack_effect *effect)
{
    effect->stores = !field(instruction, 22, 1);
    if ((instruction & 0x3a000000) == 0x28000000) {
        read_pair(instruction, effect);
    } else if ((instruction & 0xff800000) == 0xf9000000) { /* ldr, str with an unsigned offset */
        add_access(effect, field(instruction, 0, 5), (int64_t)field(instruction, 10, 12) * WORD);
    } else if ((instruction & 0x3b200000) == 0x38000000) { /* the same with a signed one */
        const int64_t offset =
            apply_indexing(effect, field(instruction, 10, 2), signed_field(instruction, 12, 9));
        if ((instruction & 0xff800000) == 0xf8000000)
            add_access(effect, field(instruction, 0, 5), offset);
    }
}

static void read_stack_use(uint32_t instruction, struct stack_effect *effect)
{
    const unsigned to = field(instruction, 0, 5);
    const unsigned from = field(instruction, 5, 5);
    if ((instruction & 0xbf800000) == 0x91000000 && (to == SP || (to == FP && from == SP))) { /* add, sub */
        const int64_t number = (int64_t)field(instruction, 10, 12) << (12 * field(instruction, 22, 1));
        effect->amount = field(instruction, 30, 1) ? -number : number;
        effect->use = to == FP ? SP_TO_FP : from == SP ? SP_ADDS : from == FP ? SP_FROM_FP : SP_UNPREDICTABLE;
    } else if (to == SP && ((instruction & 0xbfe00000) == 0x8b200000 ||  /* add, sub of a register */
                            (instruction & 0xff800000) == 0x92000000 ||  /* and */
                            (instruction & 0xffa0f800) == 0x04205000)) { /* addvl, addpl */
        effect->use = SP_UNPREDICTABLE;
    } else if (from == SP && (instruction & 0x0a000000) == 0x08000000) {
        read_transfer(instruction, effect);
    }
}

struct stack_effect stack_effect_aarch64(struct scanned_code *code, uint64_t address)
{
    if (code->range.end - address < INSTRUCTION_SIZE)
        return (struct stack_effect){.flow = EFFECT_STOP};
    const uint32_t instruction =
        load_u32(code->bytes + (address - code->range.start), G_BYTE_ORDER == G_BIG_ENDIAN);
    int64_t distance = 0;
    struct stack_effect effect = {INSTRUCTION_SIZE, .flow = read_flow(instruction, &distance)};
    effect.target = address + (uint64_t)(distance * INSTRUCTION_SIZE);
    if (effect.flow == EFFECT_ONWARD)
        read_stack_use(instruction, &effect);
    return effect;
}
