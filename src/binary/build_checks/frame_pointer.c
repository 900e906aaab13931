#include "binary/build_checks/frame_pointer.h"

#include "binary/machine_code.h"
#include "binary/state/private_fields.h"

#include <dwarf.h>

enum { X86_64_RBP = 6, X86_64_RSP = 7, AARCH64_FP = 29, AARCH64_LR = 30 };
enum { X86_CALL = 0xe8, X86_CALL_SIZE = 5 };
enum { MAX_ROWS = 64, MAX_NEIGHBOURS = 8, MAX_CODE_SCANNED = 4096 };

/* In order of weight: one row with a frame pointer settles it, whatever the prologue's rows look like. */
enum frame_use { FRAME_NONE, FRAME_WITHOUT_POINTER, FRAME_WITH_POINTER, FRAME_UNUSUAL };

struct row_probe {
    uint16_t machine;
    enum frame_use use;
    uint64_t end;
};

static bool is_undefined(Dwarf_Frame *frame, int number)
{
    Dwarf_Op storage[3], *operations;
    size_t count;
    return dwarf_frame_register(frame, number, storage, &operations, &count) != 0 || (!count && operations);
}

static enum frame_use judge_x86_64_row(Dwarf_Frame *frame, int return_register)
{
    Dwarf_Op *cfa;
    size_t count;
    if (is_undefined(frame, return_register) || dwarf_frame_cfa(frame, &cfa, &count) != 0 || count != 1 ||
        cfa->atom != DW_OP_bregx)
        return FRAME_UNUSUAL;
    if (cfa->number != X86_64_RSP)
        return cfa->number == X86_64_RBP ? FRAME_WITH_POINTER : FRAME_UNUSUAL;
    return cfa->number2 > sizeof(uint64_t) ? FRAME_WITHOUT_POINTER : FRAME_NONE;
}

static bool find_stack_slot(Dwarf_Frame *frame, int number, uint64_t *offset)
{
    Dwarf_Op storage[3], *operations;
    size_t count;
    if (dwarf_frame_register(frame, number, storage, &operations, &count) != 0 || count != 2 ||
        operations[1].atom != DW_OP_plus_uconst)
        return false;
    *offset = operations[1].number;
    return true;
}

/* The CFA may follow sp either way; a frame record is x29 saved just below the link register. */
static enum frame_use judge_aarch64_row(Dwarf_Frame *frame)
{
    uint64_t link, pointer;
    if (!find_stack_slot(frame, AARCH64_LR, &link))
        return FRAME_NONE;
    const bool has_record = find_stack_slot(frame, AARCH64_FP, &pointer) && pointer + sizeof pointer == link;
    return has_record ? FRAME_WITH_POINTER : FRAME_WITHOUT_POINTER;
}

static void probe_row(Dwarf_Frame *frame, void *data)
{
    struct row_probe *probe = data;
    const int return_register = dwarf_frame_info(frame, NULL, &probe->end, NULL);
    const enum frame_use use =
        probe->machine == EM_X86_64 ? judge_x86_64_row(frame, return_register) : judge_aarch64_row(frame);
    probe->use = MAX(probe->use, use);
}

/* gcc calls a function that needs no aligned stack without moving rsp. Bytes that only look like a call are
 * very unlikely to lead to the start of a function. */
static bool makes_x86_call(struct binary *binary, const struct range_entry *function)
{
    size_t size;
    const uint8_t *code = binary_code_at(binary, function->start, &size);
    size = MIN(size, MIN(function->end - function->start, MAX_CODE_SCANNED));
    for (size_t end = X86_CALL_SIZE; code && end <= size; end++) {
        if (code[end - X86_CALL_SIZE] != X86_CALL)
            continue;
        const int32_t distance =
            (int32_t)load_u32(code + end - sizeof distance, G_BYTE_ORDER == G_BIG_ENDIAN);
        const uint64_t target = function->start + end + (uint64_t)distance;
        const struct range_entry *callee = range_map_find(binary_frame_index(binary), target);
        if (callee && callee->start == target && distance)
            return true;
    }
    return false;
}

static enum frame_use judge_function(struct binary *binary, const struct range_entry *function)
{
    struct row_probe probe = {.machine = binary_machine(binary).elf_machine, .end = function->start};
    for (int i = 0; i < MAX_ROWS && probe.end < function->end && probe.use < FRAME_WITH_POINTER; i++)
        if (!binary_with_frame(binary, probe.end, probe_row, &probe))
            return FRAME_UNUSUAL;
    if (probe.use == FRAME_NONE && probe.machine == EM_X86_64 && makes_x86_call(binary, function))
        return FRAME_WITHOUT_POINTER;
    return probe.use;
}

static enum frame_use judge_neighbours(struct binary *binary, size_t index, int direction)
{
    const struct range_map *functions = binary_frame_index(binary);
    for (int i = 0; i < MAX_NEIGHBOURS && (index += (size_t)direction) < functions->count; i++) {
        if (binary_is_stub(binary, functions->entries[index].start))
            break;
        const enum frame_use use = judge_function(binary, &functions->entries[index]);
        if (use == FRAME_WITH_POINTER || use == FRAME_WITHOUT_POINTER)
            return use;
    }
    return FRAME_NONE;
}

bool function_omits_frame_pointer(struct binary *binary, uint64_t address)
{
    const uint16_t machine = binary_machine(binary).elf_machine;
    if (machine != EM_X86_64 && machine != EM_AARCH64)
        return false;
    const struct range_map *functions = binary_frame_index(binary);
    const struct range_entry *function = range_map_find(functions, address);
    const enum frame_use use = function ? judge_function(binary, function) : FRAME_UNUSUAL;
    if (use != FRAME_NONE)
        return use == FRAME_WITHOUT_POINTER;
    /* A leaf has no frame under either flag. What lies next to it probably came from the same source file. */
    const size_t index = (size_t)(function - functions->entries);
    const enum frame_use before = judge_neighbours(binary, index, -1);
    const enum frame_use after = judge_neighbours(binary, index, 1);
    return MAX(before, after) == FRAME_WITHOUT_POINTER;
}

bool function_lacks_x86_frame(struct binary *binary, uint64_t address)
{
    const struct range_entry *function = range_map_find(binary_frame_index(binary), address);
    return function && binary_machine(binary).elf_machine == EM_X86_64 &&
           judge_function(binary, function) < FRAME_WITH_POINTER;
}
