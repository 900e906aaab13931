/* Which calls of a function can have led to the next frame of a stack. A call need not go there itself: what
 * it enters leaves no frame either if that ends in a jump, or if it keeps no frame pointer. */
#include "base/threads/lock.h"
#include "binary/build_checks/frame_pointer.h"
#include "binary/calls.h"
#include "binary/calls/destination.h"
#include "binary/calls/exits.h"
#include "binary/calls/linkage.h"

#include <string.h>

enum { MOST_FOLLOWED = 32, MOST_PARTS = 8 };

/* In rising order of likelihood. */
enum reach {
    REACH_NEVER,
    REACH_BY_CALLBACK, /* only if a library was handed the callee's address */
    REACH_UNKNOWN,
    REACH_PROVEN,
};

struct call_finder {
    pthread_mutex_t lock;
    struct exit_table table;
};

struct search {
    struct exit_table *table;
    struct binary *caller_binary;
    struct binary *callee_binary;                         /* or NULL */
    const struct function_exits *callee;                  /* NULL if its code is not known */
    const struct function_exits *followed[MOST_FOLLOWED]; /* from one call of the caller */
    unsigned followed_count;
    bool may_lack_frame; /* the callee */
};

struct call_finder *call_finder_new(void)
{
    struct call_finder *finder = g_new(struct call_finder, 1);
    pthread_mutex_init(&finder->lock, NULL);
    exit_table_init(&finder->table);
    return finder;
}

void call_finder_free(struct call_finder *finder)
{
    exit_table_deinit(&finder->table);
    g_free(finder);
}

static bool are_one_function(const struct function_exits *left, const struct function_exits *right)
{
    return left && right && left->binary == right->binary && left->name_hash == right->name_hash &&
           symbols_are_one_function(&left->symbol, &right->symbol);
}

static bool takes_address_of(const struct function_exits *taker, const struct function_exits *function)
{
    struct branch_walk walk;
    struct branch branch;
    for (branch_walk_init(&walk, taker->binary, taker->symbol.range); branch_walk_next(&walk, &branch);)
        if (branch.operand == OPERAND_ADDRESS && branch.target == function->symbol.range.start)
            return taker->binary == function->binary;
    return false;
}

/* NOLINTBEGIN(misc-no-recursion): MOST_FOLLOWED bounds it. */
static enum reach judge_exit(struct search *search, const struct exit *exit, bool has_return_address);

/* `has_return_address` says that a call was made on the way from the caller. Until then a function with a
 * frame pointer stands in the caller's place, and what it calls can hide it. */
static enum reach follow_function(struct search *search, struct function_exits *function,
                                  bool has_return_address)
{
    for (unsigned i = 0; i < search->followed_count; i++)
        if (search->followed[i] == function)
            return REACH_NEVER;
    if (!function || search->followed_count == MOST_FOLLOWED || !exit_table_read(search->table, function))
        return REACH_UNKNOWN;
    const bool can_be_hidden = function->hides_its_caller || (!has_return_address && search->may_lack_frame);
    if (!function->has_jumps && !can_be_hidden)
        return REACH_NEVER;
    search->followed[search->followed_count++] = function;
    enum reach reach = REACH_NEVER;
    for (uint32_t i = 0; i < function->count && reach != REACH_PROVEN; i++) {
        const bool is_call = function->exits[i].branch.is_call;
        if (is_call && !can_be_hidden)
            continue;
        const enum reach onward = judge_exit(search, exit_table_follow(search->table, function, i),
                                             has_return_address || (is_call && !function->hides_its_caller));
        reach = MAX(reach, onward);
    }
    return reach;
}

/* glibc's variants of a routine, such as __memcpy_chk and mempcpy, are a few instructions that run on or jump
 * into the routine. */
static bool leads_into_callee(struct search *search, struct function_exits *variant)
{
    enum { LONGEST_VARIANT = 64 };
    const struct function_exits *callee = search->callee;
    if (!variant || variant == callee)
        return variant != NULL;
    if (variant->symbol.range.end - variant->symbol.range.start > LONGEST_VARIANT)
        return false;
    if (callee->symbol.range.start - variant->symbol.range.start <= LONGEST_VARIANT)
        return true;
    for (uint32_t i = 0; exit_table_read(search->table, variant) && i < variant->count; i++)
        if (exit_table_follow(search->table, variant, i)->target == callee)
            return true;
    return false;
}

/* A resolver takes the address of each implementation that it may pick. */
static bool resolver_offers(struct search *search, const struct function_exits *resolver)
{
    struct branch_walk walk;
    struct branch branch;
    for (branch_walk_init(&walk, resolver->binary, resolver->symbol.range); branch_walk_next(&walk, &branch);)
        if (branch.operand == OPERAND_ADDRESS &&
            leads_into_callee(search, exit_table_find(search->table, resolver->binary, branch.target)))
            return true;
    return false;
}

static enum reach judge_import(struct search *search, const char *import, bool has_return_address)
{
    struct binary *library = search->callee_binary;
    if (!search->callee)
        return REACH_UNKNOWN;
    g_autofree char *name = g_strndup(import, strcspn(import, "@"));
    const struct exported_function found = binary_exported_function(library, name);
    struct function_exits *function =
        found.address ? exit_table_find(search->table, library, found.address) : NULL;
    if (!function)
        return library == search->caller_binary ? REACH_BY_CALLBACK : REACH_UNKNOWN;
    if (are_one_function(function, search->callee))
        return REACH_PROVEN;
    if (found.is_ifunc)
        return resolver_offers(search, function) ? REACH_PROVEN : REACH_NEVER;
    return follow_function(search, function, has_return_address);
}

static enum reach judge_exit(struct search *search, const struct exit *exit, bool has_return_address)
{
    if (are_one_function(exit->target, search->callee))
        return REACH_PROVEN;
    return exit->import ? judge_import(search, exit->import, has_return_address)
                        : follow_function(search, exit->target, has_return_address);
}
/* NOLINTEND(misc-no-recursion) */

/* The caller's code, with the cold parts and clones that it leads into, and its calls by their reach. */
struct candidates {
    const struct function_exits *parts[MOST_PARTS];
    unsigned part_count;
    uint64_t calls[REACH_PROVEN + 1][MOST_LEADING_CALLS];
    unsigned counts[REACH_PROVEN + 1]; /* may be more than are kept */
};

static bool add_part(struct search *search, struct candidates *candidates, struct function_exits *part)
{
    for (unsigned i = 0; i < candidates->part_count; i++)
        if (candidates->parts[i] == part)
            return true;
    if (!part || candidates->part_count == MOST_PARTS || !exit_table_read(search->table, part))
        return false;
    candidates->parts[candidates->part_count++] = part;
    return true;
}

static bool judge_part(struct search *search, struct candidates *candidates,
                       const struct function_exits *part)
{
    for (uint32_t i = 0; i < part->count; i++) {
        const struct exit *exit = exit_table_follow(search->table, part, i);
        if (are_one_function(exit->target, part)) {
            if (!add_part(search, candidates, exit->target))
                return false;
            continue;
        }
        /* Only a function with a frame pointer can be hidden by what it calls, and still show its own caller.
         */
        if (exit->branch.is_call && candidates->parts[0]->hides_its_caller)
            continue;
        search->followed_count = 0;
        const enum reach reach = judge_exit(search, exit, exit->branch.is_call);
        if (candidates->counts[reach]++ < MOST_LEADING_CALLS)
            candidates->calls[reach][candidates->counts[reach] - 1] = exit->branch.last_byte;
    }
    return true;
}

static bool hands_out_callee(const struct search *search, const struct candidates *candidates)
{
    for (unsigned i = 0; candidates->counts[REACH_BY_CALLBACK] && i < candidates->part_count; i++)
        if (takes_address_of(candidates->parts[i], search->callee))
            return true;
    return false;
}

/* Unless the caller takes its address, a function that is called by name is not taken to be a library's
 * callback as well, and a library's call alone proves nothing: the callee may be a signal's handler. */
static unsigned choose_calls(const struct search *search, const struct candidates *candidates,
                             uint64_t calls[MOST_LEADING_CALLS])
{
    const bool is_callback = hands_out_callee(search, candidates);
    if (!is_callback && !candidates->counts[REACH_PROVEN] && !candidates->counts[REACH_UNKNOWN])
        return 0;
    const enum reach lowest =
        candidates->counts[REACH_PROVEN] && !is_callback ? REACH_UNKNOWN : REACH_BY_CALLBACK;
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
    HOLD_LOCK(&finder->lock);
    struct search search = {&finder->table, caller.binary, .callee_binary = callee.binary};
    search.callee = callee.binary ? exit_table_find(search.table, callee.binary, callee.address) : NULL;
    search.may_lack_frame = !search.callee ||
                            function_lacks_x86_frame(callee.binary, search.callee->symbol.range.start) ||
                            function_omits_frame_pointer(callee.binary, search.callee->symbol.range.start);
    struct candidates candidates = {0};
    if (!add_part(&search, &candidates, exit_table_find(search.table, caller.binary, caller.address)))
        return 0;
    for (unsigned i = 0; i < candidates.part_count; i++)
        if (!judge_part(&search, &candidates, candidates.parts[i]))
            return 0;
    return choose_calls(&search, &candidates, calls);
}
