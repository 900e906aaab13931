#include "binary/build_checks.h"

#include "binary/addr2line/locator.h"
#include "binary/build_checks/frame_pointer.h"
#include "binary/build_checks/optimization.h"
#include "binary/dwarf/unit_summary.h"
#include "binary/go/go_program.h"
#include "binary/state/private_fields.h"

enum { DWARF_FAULTS = CODE_FAULT_NO_DEBUG_INFO | CODE_FAULT_UNOPTIMIZED };

static unsigned check_unit(struct dwarf_store *store, uint64_t address, unsigned wanted)
{
    struct dwarf_reader *reader = dwarf_store_lend(store, SECTIONS_FOR_ENTRIES);
    if (!reader)
        return 0;
    struct dwarf_unit *unit = dwarf_unit_find(reader, address);
    unsigned faults = 0;
    if (!unit && !atomic_load(&store->binary->damage))
        faults = CODE_FAULT_NO_DEBUG_INFO;
    else if (unit && (wanted & CODE_FAULT_UNOPTIMIZED) && unit_is_unoptimized(reader, unit))
        faults = CODE_FAULT_UNOPTIMIZED;
    dwarf_reader_return(reader);
    return faults;
}

/* A stray unoptimized unit is common. But without optimization gcc gives every function a frame pointer. */
static bool is_plainly_optimized(struct dwarf_store *store, uint64_t address)
{
    const enum producer_mix producers = unit_summary_producers(store);
    return producers == PRODUCERS_OPTIMIZING ||
           (producers == PRODUCERS_MIXED && function_lacks_x86_frame(store->binary, address));
}

static bool is_in_go_table(struct binary *binary, uint64_t address)
{
    const struct go_program *program = binary_go_program(binary);
    struct go_function function;
    return program && pclntab_find_function(&program->table, address, &function);
}

static unsigned check_dwarf(struct binary *binary, uint64_t address, unsigned wanted)
{
    const bool is_go = is_in_go_table(binary, address);
    /* Go compresses its DWARF, and this spares inflating it. */
    if (is_go && binary_go_program(binary)->is_known_optimized)
        return 0;
    struct dwarf_store *store = binary_dwarf_store(binary);
    if (!store)
        return atomic_load(&binary->damage) || is_go ? 0 : CODE_FAULT_NO_DEBUG_INFO;
    const bool is_settled = unit_summary_covers(store, address) &&
                            (!(wanted & CODE_FAULT_UNOPTIMIZED) || is_plainly_optimized(store, address));
    return is_settled ? 0 : check_unit(store, address, wanted);
}

unsigned binary_check_build(struct binary *binary, uint64_t address, unsigned wanted)
{
    if (binary->source.saved)
        return saved_faults(binary->source.saved, address) & wanted;
    if (binary->source.kind != CODE_FILE || binary_is_jitted(binary))
        return 0;
    locator_try_named_program(binary, address);
    const struct binary_files *files = binary_files(binary);
    if (files->foreign)
        return files->foreign->has_dwarf ? 0 : wanted & CODE_FAULT_NO_DEBUG_INFO;
    if (!files->elf || binary_is_stub(binary, address))
        return 0;
    unsigned faults = wanted & DWARF_FAULTS ? check_dwarf(binary, address, wanted) : 0;
    if ((wanted & CODE_FAULT_NO_FRAME_POINTER) && function_omits_frame_pointer(binary, address))
        faults |= CODE_FAULT_NO_FRAME_POINTER;
    return faults & wanted;
}
