/* Which calls of a function can have led to the next frame of a stack. A call need not go there itself: what
 * it enters leaves no frame either if that ends in a jump, or if it keeps no frame pointer. */
#include "binary/build_checks/frame_pointer.h"
#include "binary/calls.h"
#include "binary/calls/destination.h"
#include "binary/calls/linkage.h"
#include "binary/machine_code.h"
#include "binary/symbols/range_map.h"

#include <dwarf.h>
#include <elf.h>
#include <string.h>

enum { MOST_FOLLOWED = 32, MOST_PARTS = 8 };
enum { X86_64_RSP = 7, AARCH64_SP = 31 };

/* In rising order of likelihood. */
enum reach {
    REACH_NEVER,
    REACH_BY_CALLBACK, /* only if a library was handed the callee's address */
    REACH_UNKNOWN,
    REACH_PROVEN,
};

/* A call, or a jump out of the function. */
struct exit {
    uint64_t last_byte;
    uint64_t function; /* the start of the function or stub that it leads into, or 0 */
    const char *import;
    bool is_call;
};

struct function_exits {
    struct symbol symbol;
    GArray *exits;
    bool is_complete;
    bool hides_its_caller; /* from a walk of frame pointers, while it calls */
};

struct call_finder {
    GHashTable *functions; /* struct function_exits, by the address in memory of its code */
};

struct search {
    struct call_finder *finder;
    struct binary *caller_binary;
    struct binary *callee_binary;
    struct symbol callee;
    const struct function_exits *followed[MOST_FOLLOWED];
    unsigned followed_count;
};

static void function_exits_free(void *pointer)
{
    struct function_exits *function = pointer;
    g_array_unref(function->exits);
    g_free(function);
}

struct call_finder *call_finder_new(void)
{
    struct call_finder *finder = g_new(struct call_finder, 1);
    finder->functions = g_hash_table_new_full(NULL, NULL, NULL, function_exits_free);
    return finder;
}

void call_finder_free(struct call_finder *finder)
{
    g_hash_table_unref(finder->functions);
    g_free(finder);
}

struct frame_probe {
    bool is_x86;
    bool has_frame;
};

static void probe_frame(Dwarf_Frame *frame, void *data)
{
    struct frame_probe *probe = data;
    Dwarf_Op *cfa;
    size_t count;
    if (dwarf_frame_cfa(frame, &cfa, &count) == 0 && count == 1 && cfa->atom == DW_OP_bregx)
        probe->has_frame = cfa->number != (probe->is_x86 ? X86_64_RSP : AARCH64_SP) ||
                           cfa->number2 > (probe->is_x86 ? sizeof(uint64_t) : 0);
}

/* A tail call gives up the frame first, so a computed jump that keeps it is a switch statement. */
static bool stays_inside(struct binary *binary, const struct branch_walk *walk, struct address_range range,
                         const struct branch *branch)
{
    if (branch->is_call)
        return false;
    if (branch->operand == OPERAND_DIRECT)
        return address_range_holds(range, branch->target);
    struct frame_probe probe = {.is_x86 = walk->is_x86};
    if (branch->operand == OPERAND_COMPUTED)
        binary_with_frame(binary, branch->last_byte, probe_frame, &probe);
    return probe.has_frame;
}

static void read_exits(struct binary *binary, struct function_exits *function)
{
    struct branch_walk walk;
    struct branch branch;
    bool has_calls = false;
    for (branch_walk_init(&walk, binary, function->symbol.range); branch_walk_next(&walk, &branch);) {
        if (branch.operand == OPERAND_ADDRESS || stays_inside(binary, &walk, function->symbol.range, &branch))
            continue;
        const struct destination destination = branch_destination(binary, &branch);
        const struct exit exit = {branch.last_byte, destination.function.range.start, destination.import,
                                  branch.is_call};
        g_array_append_vals(function->exits, &exit, 1);
        has_calls |= branch.is_call;
    }
    function->is_complete = !walk.failed;
    function->hides_its_caller =
        has_calls && function_omits_frame_pointer(binary, function->symbol.range.start);
}

/* NULL if the function at the address cannot be decoded to its end. */
static const struct function_exits *exits_of(struct call_finder *finder, struct binary *binary,
                                             uint64_t address)
{
    struct symbol symbol;
    size_t size;
    const uint8_t *code = binary_find_symbol(binary, address, &symbol)
                              ? binary_code_at(binary, symbol.range.start, &size)
                              : NULL;
    if (!code)
        return NULL;
    struct function_exits *function = g_hash_table_lookup(finder->functions, code);
    if (!function) {
        function = g_new(struct function_exits, 1);
        *function = (struct function_exits){symbol, .exits = g_array_new(false, false, sizeof(struct exit))};
        read_exits(binary, function);
        g_hash_table_insert(finder->functions, (void *)code, function);
    }
    return function->is_complete ? function : NULL;
}

static bool is_callee(const struct search *search, struct binary *binary, uint64_t address)
{
    struct symbol symbol;
    return address && binary == search->callee_binary && binary_find_symbol(binary, address, &symbol) &&
           symbols_are_one_function(&symbol, &search->callee);
}

/* A resolver takes the address of each implementation that it may pick. */
static bool resolver_offers_callee(const struct search *search, uint64_t resolver)
{
    struct symbol symbol;
    if (!binary_find_symbol(search->callee_binary, resolver, &symbol))
        return false;
    struct branch_walk walk;
    struct branch branch;
    for (branch_walk_init(&walk, search->callee_binary, symbol.range); branch_walk_next(&walk, &branch);)
        if (branch.operand == OPERAND_ADDRESS && branch.target == search->callee.range.start)
            return true;
    return false;
}

static enum reach judge_exit(struct search *search, struct binary *binary, const struct exit *exit);

static enum reach follow_function(struct search *search, struct binary *binary, uint64_t address)
{
    const struct function_exits *function = exits_of(search->finder, binary, address);
    for (unsigned i = 0; i < search->followed_count; i++)
        if (search->followed[i] == function)
            return REACH_NEVER;
    if (!function || search->followed_count == MOST_FOLLOWED)
        return REACH_UNKNOWN;
    search->followed[search->followed_count++] = function;
    enum reach reach = REACH_NEVER;
    for (guint i = 0; i < function->exits->len && reach != REACH_PROVEN; i++) {
        const struct exit *exit = &g_array_index(function->exits, struct exit, i);
        const enum reach onward =
            !exit->is_call || function->hides_its_caller ? judge_exit(search, binary, exit) : REACH_NEVER;
        reach = MAX(reach, onward);
    }
    return reach;
}

static enum reach judge_import(struct search *search, const char *import)
{
    struct binary *library = search->callee_binary;
    g_autofree char *name = g_strndup(import, strcspn(import, "@"));
    const struct exported_function found =
        library ? binary_exported_function(library, name) : (struct exported_function){0};
    if (!found.address)
        return library == search->caller_binary ? REACH_BY_CALLBACK : REACH_UNKNOWN;
    if (is_callee(search, library, found.address))
        return REACH_PROVEN;
    if (found.is_ifunc)
        return resolver_offers_callee(search, found.address) ? REACH_PROVEN : REACH_NEVER;
    return follow_function(search, library, found.address);
}

static enum reach judge_exit(struct search *search, struct binary *binary, const struct exit *exit)
{
    if (is_callee(search, binary, exit->function))
        return REACH_PROVEN;
    if (exit->import)
        return judge_import(search, exit->import);
    return exit->function ? follow_function(search, binary, exit->function) : REACH_UNKNOWN;
}

/* The caller's code, with the cold parts and clones that it leads into, and its calls by their reach. */
struct candidates {
    const struct function_exits *parts[MOST_PARTS];
    unsigned part_count;
    uint64_t calls[REACH_PROVEN + 1][MOST_LEADING_CALLS];
    unsigned counts[REACH_PROVEN + 1]; /* may be more than are kept */
};

static bool add_part(struct candidates *candidates, const struct function_exits *part)
{
    for (unsigned i = 0; i < candidates->part_count; i++)
        if (candidates->parts[i] == part)
            return true;
    if (!part || candidates->part_count == MOST_PARTS)
        return false;
    candidates->parts[candidates->part_count++] = part;
    return true;
}

static bool judge_part(struct search *search, struct candidates *candidates,
                       const struct function_exits *part)
{
    struct binary *binary = search->caller_binary;
    for (guint i = 0; i < part->exits->len; i++) {
        const struct exit *exit = &g_array_index(part->exits, struct exit, i);
        if (exit->function && !exit->import &&
            binary_is_same_function(binary, part->symbol.range.start, exit->function)) {
            if (!add_part(candidates, exits_of(search->finder, binary, exit->function)))
                return false;
            continue;
        }
        search->followed_count = 0;
        const enum reach reach = judge_exit(search, binary, exit);
        if (candidates->counts[reach]++ < MOST_LEADING_CALLS)
            candidates->calls[reach][candidates->counts[reach] - 1] = exit->last_byte;
    }
    return true;
}

/* A function that is called by name is not taken to be a library's callback as well. */
static unsigned choose_calls(const struct candidates *candidates, uint64_t calls[MOST_LEADING_CALLS])
{
    const enum reach lowest = candidates->counts[REACH_PROVEN] ? REACH_UNKNOWN : REACH_BY_CALLBACK;
    unsigned count = 0;
    for (unsigned reach = lowest; reach <= REACH_PROVEN; reach++) {
        if (count + candidates->counts[reach] > MOST_LEADING_CALLS)
            return 0;
        memcpy(calls + count, candidates->calls[reach], candidates->counts[reach] * sizeof *calls);
        count += candidates->counts[reach];
    }
    return count;
}

unsigned call_finder_find(struct call_finder *finder, struct code_address caller, struct code_address callee,
                          uint64_t calls[MOST_LEADING_CALLS])
{
    struct search search = {finder, caller.binary, .callee_binary = callee.binary};
    if (!callee.binary || !binary_find_symbol(callee.binary, callee.address, &search.callee))
        search.callee_binary = NULL;
    struct candidates candidates = {0};
    if (!add_part(&candidates, exits_of(finder, caller.binary, caller.address)))
        return 0;
    for (unsigned i = 0; i < candidates.part_count; i++)
        if (!judge_part(&search, &candidates, candidates.parts[i]))
            return 0;
    return choose_calls(&candidates, calls);
}
