#include "unwind/epilogue.h"

#include "base/containers/key_map.h"
#include "binary/code/decoder.h"
#include "binary/machine_code.h"
#include "binary/symbols/range_map.h"

enum { MOST_INSTRUCTIONS = 2000, MOST_PATHS = 32, REACH_WITHOUT_SYMBOL = 4096 };

/* One way through the function. Offsets count from the stack pointer at the start of the search. */
struct path {
    uint64_t address;
    int64_t sp;
    int64_t fp;
    bool knows_sp;
    bool knows_fp;
    bool has_called;
    uint32_t stored; /* a bit for each register that the path saved, which thus had its caller's value */
    uint32_t loaded;
    int64_t slots[REGISTER_COUNT];
};

struct search {
    const struct target *target;
    struct binary *binary;
    struct scanned_code code;
    bool has_symbol;
    struct key_map visited;
    struct path waiting[MOST_PATHS];
    unsigned waiting_count;
};

static bool find_code(struct search *search, uint64_t address)
{
    struct symbol symbol;
    search->has_symbol = binary_find_symbol(search->binary, address, &symbol);
    struct address_range range = symbol.range;
    size_t size = 0;
    if (!search->has_symbol) {
        range = (struct address_range){address - REACH_WITHOUT_SYMBOL, address + REACH_WITHOUT_SYMBOL};
        if (!binary_code_at(search->binary, range.start, &size) || size <= REACH_WITHOUT_SYMBOL)
            range.start = address;
    }
    search->code.bytes = binary_code_at(search->binary, range.start, &size);
    search->code.range =
        (struct address_range){range.start, range.start + MIN(size, range.end - range.start)};
    return search->code.bytes != NULL;
}

static void apply_effect(struct path *path, const struct stack_effect *effect)
{
    if (effect->use == SP_TO_FP) {
        path->fp = path->sp + effect->amount;
        path->knows_fp = path->knows_sp;
    } else if (effect->use == SP_FROM_FP) {
        path->sp = path->fp + effect->amount;
        path->knows_sp = path->knows_fp;
    } else {
        path->sp += effect->amount;
        path->knows_sp &= effect->use == SP_ADDS;
    }
    for (unsigned i = 0; i < effect->access_count && path->knows_sp; i++) {
        const struct stack_access *access = &effect->accesses[i];
        const int64_t offset = path->sp + access->offset;
        const uint32_t bit = 1U << access->number;
        path->stored &= effect->stores || path->slots[access->number] == offset ? ~0U : ~bit;
        path->stored |= effect->stores ? bit : 0;
        path->loaded |= effect->stores ? 0 : bit;
        path->slots[access->number] = offset;
    }
    path->has_called |= effect->flow == EFFECT_CALL;
    path->address += effect->size;
}

/* A jump to the start of another function leaves the stack as a return does. */
static bool is_tail_call(const struct search *search, uint64_t target)
{
    struct symbol symbol;
    return search->has_symbol && !address_range_holds(search->code.range, target) &&
           binary_find_symbol(search->binary, target, &symbol) && symbol.range.start == target &&
           symbol.linkage_name && !strstr(symbol.linkage_name, ".cold");
}

static void put_off(struct search *search, const struct path *path, uint64_t address)
{
    if (search->waiting_count == MOST_PATHS)
        return;
    search->waiting[search->waiting_count] = *path;
    search->waiting[search->waiting_count++].address = address;
}

/* Whether the path reaches a return. Those that branch off it wait for their turn. */
static bool follow_path(struct search *search, struct path *path)
{
    while (address_range_holds(search->code.range, path->address) &&
           search->visited.count < MOST_INSTRUCTIONS &&
           key_map_get(&search->visited, path->address) == KEY_MAP_ABSENT) {
        key_map_set(&search->visited, path->address, 0);
        const struct stack_effect effect = search->target->read_effect(&search->code, path->address);
        if (effect.flow == EFFECT_RETURN ||
            (effect.flow == EFFECT_JUMP && is_tail_call(search, effect.target)))
            return true;
        /* A call may never return, and without a symbol nothing says where the next function starts. */
        if (effect.flow == EFFECT_STOP || (effect.flow == EFFECT_CALL && !search->has_symbol))
            return false;
        apply_effect(path, &effect);
        if (effect.flow == EFFECT_JUMP)
            path->address = effect.target;
        else if (effect.flow == EFFECT_BRANCH)
            put_off(search, path, effect.target);
    }
    return false;
}

static bool add_slot(struct rule *rule, unsigned number, int64_t offset)
{
    const uint64_t distance = (uint64_t)(rule->cfa_offset - offset);
    if (distance % WORD_SIZE || distance / WORD_SIZE >> SLOT_DEPTH_BITS ||
        rule->slot_count == COMPACT_SLOT_LIMIT)
        return false;
    rule->slots[rule->slot_count++] = (struct saved_slot){number, distance / WORD_SIZE};
    return true;
}

static bool describe_path(const struct target *target, const struct path *path, struct rule *rule)
{
    const bool has_link_register = target->return_register != target->pc_register;
    const int64_t cfa = path->sp + (has_link_register ? 0 : WORD_SIZE);
    if (!path->knows_sp || path->sp < 0 || cfa > INT32_MAX ||
        (has_link_register && path->has_called && !(path->loaded >> target->return_register & 1)))
        return false;
    rule->cfa_register = target->sp_register;
    rule->cfa_offset = (int32_t)cfa;
    rule->slot_count = 0;
    if (!has_link_register)
        add_slot(rule, target->return_register, path->sp);
    for (uint32_t saved = path->loaded & ~path->stored; saved; saved &= saved - 1) {
        const unsigned number = (unsigned)__builtin_ctz(saved);
        if (path->slots[number] >= 0 && !add_slot(rule, number, path->slots[number]))
            return false;
    }
    return true;
}

bool epilogue_find_rule(const struct target *target, struct code_site start, struct rule *rule)
{
    g_autofree struct search *search = g_new0(struct search, 1);
    search->target = target;
    search->binary = start.binary;
    if (!start.binary || !find_code(search, start.address))
        return false;
    struct path path = {start.address, .knows_sp = true};
    bool returns = follow_path(search, &path);
    while (!returns && search->waiting_count) {
        path = search->waiting[--search->waiting_count];
        returns = follow_path(search, &path);
    }
    key_map_deinit(&search->visited);
    g_clear_pointer(&search->code.decoder, decoder_free);
    struct rule found = *rule;
    if (!returns || !describe_path(target, &path, &found))
        return false;
    *rule = found;
    return true;
}
