#include "binary/calls/branch_walk.h"

#include "base/cursor.h"
#include "binary/calls/x86_length.h"
#include "binary/machine_code.h"

#include <elf.h>

enum { AARCH64_INSTRUCTION_SIZE = 4 };
/* Without prefixes, which do not change where a call leads. */
enum { X86_SHORTEST_CALL = 2, X86_LONGEST_CALL = 7 };

void branch_walk_init(struct branch_walk *walk, struct binary *binary, struct address_range function)
{
    const struct machine machine = binary_machine(binary);
    size_t size = 0;
    *walk = (struct branch_walk){binary_code_at(binary, function.start, &size), function.start, function.end,
                                 .is_x86 = machine.elf_machine == EM_X86_64};
    walk->failed =
        size < function.end - function.start || (!walk->is_x86 && machine.elf_machine != EM_AARCH64);
}

/* Instructions are little-endian even where data is not. */
static uint32_t load_code(const uint8_t *code)
{
    return load_u32(code, G_BYTE_ORDER == G_BIG_ENDIAN);
}

static uint64_t signed_field(uint32_t word, unsigned shift, unsigned bits)
{
    const uint64_t sign = 1ULL << (bits - 1);
    return ((word >> shift & (2 * sign - 1)) ^ sign) - sign;
}

/* A relative operand is the instruction's last bytes, and counts from its end. */
static struct branch x86_relative(const uint8_t *end, uint64_t next, unsigned size,
                                  enum branch_operand operand, bool is_call)
{
    const uint64_t distance = signed_field(size == 1 ? end[-1] : load_code(end - size), 0, 8 * size);
    return (struct branch){next - 1, next + distance, operand, is_call};
}

static struct branch decode_x86(const uint8_t *opcode, const uint8_t *end, uint64_t next)
{
    const uint8_t first = opcode[0];
    if (first == 0xe8 || first == 0xe9 || (first == 0x0f && opcode[1] >> 4 == 8)) /* call, jmp, jcc */
        return x86_relative(end, next, 4, OPERAND_DIRECT, first == 0xe8);
    if (first == 0xeb || first >> 4 == 7 || first >> 2 == 0xe0 >> 2) /* the short jmp, jcc and loops */
        return x86_relative(end, next, 1, OPERAND_DIRECT, false);
    if (first != 0xff && first != 0x8d)
        return (struct branch){0};
    const bool is_relative = (opcode[1] & 0xc7) == 5;
    const unsigned operation = opcode[1] >> 3 & 7; /* after ff, 2 and 3 are calls, and 4 and 5 jumps */
    if (first == 0x8d)                             /* lea */
        return is_relative ? x86_relative(end, next, 4, OPERAND_ADDRESS, false) : (struct branch){0};
    if (operation < 2 || operation > 5)
        return (struct branch){0};
    return is_relative ? x86_relative(end, next, 4, OPERAND_SLOT, operation < 4)
                       : (struct branch){next - 1, 0, OPERAND_COMPUTED, operation < 4};
}

static struct branch decode_aarch64(struct branch_walk *walk, uint32_t word)
{
    const uint64_t at = walk->address, last = at + AARCH64_INSTRUCTION_SIZE - 1;
    if ((word & 0x7c000000) == 0x14000000) /* b, bl */
        return (struct branch){last, at + 4 * signed_field(word, 0, 26), OPERAND_DIRECT, word >> 31};
    if (word >> 24 == 0x54 || (word & 0x7e000000) == 0x34000000) /* b.cond, cbz, cbnz */
        return (struct branch){last, at + 4 * signed_field(word, 5, 19), OPERAND_DIRECT, false};
    if ((word & 0x7e000000) == 0x36000000) /* tbz, tbnz */
        return (struct branch){last, at + 4 * signed_field(word, 5, 14), OPERAND_DIRECT, false};
    if ((word & 0xfedf0000) == 0xd61f0000) /* br, blr, and their forms that authenticate the pointer */
        return (struct branch){last, 0, OPERAND_COMPUTED, word >> 21 & 1};
    if ((word & 0x9f000000) == 0x90000000) /* adrp */
        walk->pages[word & 31] =
            (at & ~0xfffULL) + ((signed_field(word, 5, 19) << 2 | (word >> 29 & 3)) << 12);
    const uint64_t page = walk->pages[word >> 5 & 31];
    if (page && word >> 22 == 0x244) /* add */
        return (struct branch){last, page + (word >> 10 & 0xfff), OPERAND_ADDRESS, false};
    return (struct branch){0};
}

/* Returns the instruction's size, or 0. */
static unsigned decode(struct branch_walk *walk, struct branch *branch)
{
    const uint64_t left = walk->end - walk->address;
    if (!walk->is_x86) {
        if (left < AARCH64_INSTRUCTION_SIZE)
            return 0;
        *branch = decode_aarch64(walk, load_code(walk->code));
        return AARCH64_INSTRUCTION_SIZE;
    }
    const struct x86_instruction instruction = x86_measure(walk->code, left);
    if (instruction.size)
        *branch = decode_x86(walk->code + instruction.opcode, walk->code + instruction.size,
                             walk->address + instruction.size);
    return instruction.size;
}

bool branch_walk_next(struct branch_walk *walk, struct branch *branch)
{
    while (!walk->failed && walk->address < walk->end) {
        const unsigned size = decode(walk, branch);
        walk->failed = !size;
        walk->code += size;
        walk->address += size;
        if (size && branch->operand != OPERAND_NONE)
            return true;
    }
    return false;
}

static bool walk_to_call(struct binary *binary, struct address_range range, struct branch *call)
{
    struct branch_walk walk;
    for (branch_walk_init(&walk, binary, range); branch_walk_next(&walk, call);)
        if (walk.address == range.end)
            return call->is_call;
    return false;
}

/* Returns how many different calls can end there. */
static unsigned read_x86_calls(struct binary *binary, uint64_t next, struct branch *call)
{
    size_t available = 0;
    const uint8_t *code = binary_code_at(binary, next - X86_LONGEST_CALL, &available);
    unsigned count = 0;
    for (unsigned size = X86_SHORTEST_CALL; available >= X86_LONGEST_CALL && size <= X86_LONGEST_CALL;
         size++) {
        const uint8_t *start = code + X86_LONGEST_CALL - size;
        if ((*start != 0xe8 && (*start != 0xff || (start[1] & 0x30) != 0x10)) ||
            x86_measure(start, size).size != size)
            continue;
        *call = decode_x86(start, start + size, next);
        count++;
    }
    return count;
}

bool branch_find_call_before(struct binary *binary, uint64_t return_address, struct branch *call)
{
    if (binary_machine(binary).elf_machine != EM_X86_64)
        return return_address % AARCH64_INSTRUCTION_SIZE == 0 &&
               walk_to_call(binary,
                            (struct address_range){return_address - AARCH64_INSTRUCTION_SIZE, return_address},
                            call);
    const unsigned readings = read_x86_calls(binary, return_address, call);
    struct symbol function;
    if (readings <= 1)
        return readings;
    return binary_find_symbol(binary, return_address - 1, &function) &&
           walk_to_call(binary, (struct address_range){function.range.start, return_address}, call);
}
