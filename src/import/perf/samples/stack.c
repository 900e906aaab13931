#include "import/perf/samples/stack.h"

#include "base/inline.h"
#include "import/perf/samples/caller_cache.h"
#include "import/perf/samples/chain_limit.h"
#include "unwind/unwinder.h"

/* A record is at most 64 KiB, so only unwinding could fill the frames. */
enum { MOST_UNWOUND = MAX_STACK_FRAMES / 2, ABI_64_BIT = 2, AARCH64_LINK_BIT = 30, AARCH64_PC_BIT = 32 };

struct stack_tools {
    struct unwinder *unwinder;
    struct caller_cache callers;
};

struct stack_tools *stack_tools_new(const struct stack_tools *sibling)
{
    struct stack_tools *tools = g_new0(struct stack_tools, 1);
    tools->unwinder = sibling ? unwinder_new_sibling(sibling->unwinder) : unwinder_new();
    return tools;
}

void stack_tools_free(struct stack_tools *tools)
{
    unwinder_free(tools->unwinder);
    g_free(tools);
}

static inline void push(struct stack *stack, enum cpu_mode mode, uint64_t address)
{
    stack->frames[stack->shape->depth++] = drafts_find(&stack->lookup, mode, address);
    stack->shape->user_depth += mode == MODE_USER;
}

static enum cpu_mode mode_of_marker(int64_t marker)
{
    switch (marker) {
    case MARKER_KERNEL:
        return MODE_KERNEL;
    case MARKER_USER:
        return MODE_USER;
    case MARKER_GUEST_KERNEL:
        return MODE_GUEST_KERNEL;
    case MARKER_GUEST_USER:
        return MODE_GUEST_USER;
    default:
        return MODE_HYPERVISOR;
    }
}

/* False at a marker or a null. */
G_GNUC_NO_INLINE static bool learn_caller(struct address_lookup *lookup, enum cpu_mode mode, uint64_t address,
                                          struct cached_caller key, struct cached_caller *slot)
{
    if (address == 0 || address >= (uint64_t)MARKER_LOWEST)
        return false;
    key.frame = drafts_find(lookup, mode, address - 1);
    /* The unwinder takes whatever it finds in the cache to be mapped. */
    if (lookup->lacks_module || (mode == MODE_USER && !address_space_find(lookup->user_space, address - 1)))
        key.stamp = 0;
    *slot = key;
    return true;
}

/* Most callers lie in the same file as the frame before them. Those are cached by their place in it, which
 * serves every process that runs the file. */
static inline struct mapping likely_mapping(const struct address_space *space)
{
    const struct mapping *last = &space->last_found;
    return last->object && !last->object->is_jit && last->end <= (uint64_t)MARKER_LOWEST - 1
               ? *last
               : (struct mapping){0};
}

/* For when their drafts are wrong, or will be moved. */
static inline void forget_callers(const struct stack *stack)
{
    if (stack->earlier)
        stack->earlier->count = 0;
}

/* A thread's samples mostly end in the same callers as the one before. */
static inline uint32_t count_shared_callers(const struct outer_callers *earlier, const uint8_t *chain_end,
                                            uint32_t most)
{
    most = MIN(most, earlier->count);
    uint32_t count = 0;
    for (size_t back = sizeof(uint64_t);
         count < most && load_u64(chain_end - back, false) == load_u64(earlier->chain_end - back, false);
         back += sizeof(uint64_t))
        count++;
    return count;
}

/* Drafts up to `most` return addresses, and stops at a marker or null. Returns how many. */
static inline uint32_t draft_callers(struct stack *stack, const struct cursor *chain, enum cpu_mode mode,
                                     uint32_t most)
{
    const struct address_space *space =
        mode == MODE_USER ? stack->lookup.user_space : stack->lookup.kernel_space;
    const struct mapping likely = likely_mapping(space);
    const uint32_t stamps[2] = {space->stamp, likely.object ? likely.object->stamp : 0};
    struct caller_cache *cache = &stack->tools->callers;
    const uint8_t *values = chain->at;
    const bool swap = chain->swap;
    frame_id *frames = stack->frames + stack->shape->depth;
    uint32_t count = 0;
    for (; count < most; count++) {
        const uint64_t address = load_u64(values + count * sizeof(uint64_t), G_UNLIKELY(swap));
        const bool is_in_likely = address - 1 - likely.start < likely.end - likely.start;
        const struct cached_caller key = {address + (is_in_likely ? likely.bias : 0),
                                          .stamp = stamps[is_in_likely]};
        struct cached_caller *cached;
        if (!caller_cache_find(cache, key.stamp, key.address, &cached) &&
            !learn_caller(&stack->lookup, mode, address, key, cached))
            break;
        frames[count] = cached->frame;
    }
    return count;
}

/* Takes return addresses, up to the next marker or null. Returns how many. */
static inline uint32_t push_callers(struct stack *stack, struct cursor *chain, enum cpu_mode mode)
{
    struct outer_callers *earlier = mode == MODE_USER ? stack->earlier : NULL;
    frame_id *frames = stack->frames + stack->shape->depth;
    const uint32_t left = (uint32_t)(cursor_left(chain) / sizeof(uint64_t));
    const uint32_t shared = earlier ? count_shared_callers(earlier, chain->end, left) : 0;
    uint32_t count = draft_callers(stack, chain, mode, left - shared);
    if (earlier && count == left - shared) {
        if (shared)
            memmove(frames + count, earlier->drafts_end - shared, shared * sizeof *frames);
        count = left;
        *earlier = (struct outer_callers){chain->end, frames + count, count};
    }
    cursor_take(chain, count * sizeof(uint64_t));
    stack->shape->depth += count;
    stack->shape->user_depth += mode == MODE_USER ? count : 0;
    return count;
}

/* The first address of each part is where the code was stopped; the rest are return addresses. In the part
 * that the sample is in, its own address, which is more precise, has been pushed in place of the first.
 * Returns the number of addresses. */
static ALWAYS_INLINE uint32_t push_chain(struct stack *stack, const struct cursor *whole, enum cpu_mode mode,
                                         bool has_leaf, uint32_t most_user)
{
    struct cursor chain = {whole->at, whole->end, .swap = whole->swap};
    const enum cpu_mode leaf_mode = mode;
    uint32_t addresses = 0;
    bool is_first = true;
    bool awaits_leaf = has_leaf;
    while (cursor_left(&chain) >= sizeof(uint64_t)) {
        const uint64_t value = cursor_u64(&chain);
        if (G_UNLIKELY(value >= (uint64_t)MARKER_LOWEST)) {
            if ((int64_t)value == MARKER_USER_DEFERRED) {
                stack->shape->cookie = cursor_u64(&chain);
                stack->shape->is_deferred = !chain.failed;
                break;
            }
            mode = mode_of_marker((int64_t)value);
            is_first = true;
            continue;
        }
        addresses++;
        /* A precise sample of user code can be delivered after the thread has entered the kernel. */
        if (awaits_leaf && leaf_mode == MODE_USER && mode == MODE_KERNEL)
            continue;
        const bool is_leaf = awaits_leaf && mode == leaf_mode;
        stack->shape->walked_frame_pointers |= mode == MODE_USER;
        if (value && !is_leaf && (mode != MODE_USER || stack->shape->user_depth < most_user))
            push(stack, mode, is_first ? value : value - 1);
        if (mode == MODE_KERNEL || (mode == MODE_USER && most_user == UINT32_MAX))
            addresses += push_callers(stack, &chain, mode);
        is_first = awaits_leaf = false;
    }
    return addresses;
}

static bool find_frame(void *data, uint64_t address, frame_id *frame)
{
    struct stack *stack = data;
    struct address_space *space = stack->lookup.user_space;
    const uint64_t return_address = address + 1;
    struct cached_caller *cached;
    if (!caller_cache_find(&stack->tools->callers, space->stamp, return_address, &cached)) {
        const struct mapping *mapping = address_space_find(space, address);
        if (!mapping)
            return false;
        const frame_id draft = drafts_find_mapped(&stack->lookup, space, mapping, address);
        if (stack->lookup.lacks_module)
            return false;
        *cached = (struct cached_caller){return_address, space->stamp, draft};
    }
    *frame = cached->frame;
    return true;
}

static struct binary *find_binary(void *data, frame_id draft, uint64_t *place)
{
    const struct recording *recording = ((const struct stack *)data)->lookup.recording;
    return binary_set_await(recording->importer->binaries, drafts_module(recording->drafts, draft, place));
}

/* A killed recording has lost the name of its architecture, but perf asks each one for its own registers. */
static enum architecture architecture_of(const struct recording *recording, const struct attribute *attribute)
{
    const uint64_t x86_64_registers = 0xff0fff;
    const uint64_t aarch64_registers = (2ULL << AARCH64_PC_BIT) - 1;
    if (recording->names_architecture)
        return recording->architecture;
    if ((attribute->user_registers & aarch64_registers) == aarch64_registers ||
        attribute->user_registers == 1ULL << AARCH64_LINK_BIT)
        return ARCHITECTURE_AARCH64;
    return (uint32_t)attribute->user_registers == x86_64_registers ? ARCHITECTURE_X86_64 : ARCHITECTURE_OTHER;
}

static void push_unwound(struct stack *stack, const struct attribute *attribute,
                         const struct raw_sample *sample)
{
    struct recording *recording = stack->lookup.recording;
    const struct unwind_process process = {stack, find_frame, find_binary, stack->lookup.user_space->stamp};
    const struct unwind_sample dump = {
        .architecture =
            sample->register_abi == ABI_64_BIT ? architecture_of(recording, attribute) : ARCHITECTURE_OTHER,
        .swap = recording->swap,
        .register_mask = attribute->user_registers,
        .registers = sample->registers,
        .stack = sample->stack.at,
        .stack_size = cursor_left(&sample->stack),
        .stack_is_full = sample->stack_is_full,
    };
    /* The unwinder starts with the frame that the registers are in, which a user sample has already. */
    const uint32_t start = stack->shape->depth - stack->shape->user_depth;
    const frame_id leaf = stack->frames[start];
    const struct unwind_result result =
        unwinder_walk(stack->tools->unwinder, &process, &dump, stack->frames + start, MOST_UNWOUND);
    if (stack->shape->user_depth)
        stack->frames[start] = leaf;
    stack->shape->depth = MAX(stack->shape->depth, start + result.depth);
    if (result.truncated)
        stack_truncate(stack, sample->register_abi == ABI_64_BIT ? result.cause : TRUNCATION_32_BIT);
}

/* On AArch64, -g also records the link register, as a leaf function keeps its return address only there. */
static void insert_linked_caller(struct stack *stack, const struct attribute *attribute,
                                 const struct raw_sample *sample)
{
    struct recording *recording = stack->lookup.recording;
    const uint64_t link_bit = 1ULL << AARCH64_LINK_BIT;
    if (!(attribute->user_registers & link_bit) || sample->register_abi != ABI_64_BIT ||
        !stack->shape->user_depth || stack->lookup.lacks_module ||
        architecture_of(recording, attribute) != ARCHITECTURE_AARCH64)
        return;
    const uint64_t link_register = load_u64(
        sample->registers + size_of_fields(attribute->user_registers & (link_bit - 1)), recording->swap);
    const struct unwind_process process = {stack, find_frame, find_binary, stack->lookup.user_space->stamp};
    frame_id *leaf = stack->frames + stack->shape->depth - stack->shape->user_depth;
    frame_id caller;
    if (!unwinder_find_linked_caller(stack->tools->unwinder, &process, *leaf, link_register, &caller) ||
        (stack->shape->user_depth > 1 && leaf[1].index == caller.index))
        return;
    forget_callers(stack);
    memmove(leaf + 2, leaf + 1, (stack->shape->user_depth - 1) * sizeof *leaf);
    leaf[1] = caller;
    stack->shape->depth++;
    stack->shape->user_depth++;
}

static void push_call_branches(struct stack *stack, struct cursor branches)
{
    for (struct raw_branch call; raw_sample_next_branch(&branches, &call); stack->shape->call_count++) {
        if (!stack->shape->user_depth)
            push(stack, MODE_USER, call.to);
        push(stack, MODE_USER, call.from);
    }
}

/* Garbage in the frame pointer can lead the kernel round in a circle, until it reaches the limit. */
static bool ends_in_garbage(const struct stack *stack, struct cursor chain)
{
    for (size_t back = 1; stack->shape->walked_frame_pointers && back <= MIN(stack->shape->user_depth, 2);
         back++) {
        const uint64_t address = load_u64(chain.end - back * sizeof(uint64_t), chain.swap);
        if (address < (uint64_t)MARKER_LOWEST && !address_space_find(stack->lookup.user_space, address - 1))
            return true;
    }
    return false;
}

static inline void note_chain_end(struct stack *stack, const struct attribute *attribute,
                                  const struct cursor *chain, uint32_t length)
{
    if (G_LIKELY(attribute->max_stack ? length != attribute->max_stack : length < stack->longest_chain))
        return;
    stack->shape->chain_length = (uint16_t)length;
    stack->shape->ends_in_garbage = length > 1 && ends_in_garbage(stack, *chain);
}

void stack_draft(struct stack *stack, const struct attribute *attribute, const struct raw_sample *sample,
                 enum cpu_mode mode)
{
    const bool has_leaf = attribute->sample_fields & SAMPLE_IP;
    const bool has_calls = attribute->branch_options & BRANCH_CALL_STACK && cursor_left(&sample->branches);
    *stack->shape = (struct stack_shape){has_leaf, .user_depth = has_leaf && mode == MODE_USER};
    if (has_leaf)
        stack->frames[0] = drafts_find(&stack->lookup, mode, sample->ip);
    const uint32_t length = push_chain(stack, &sample->chain, mode, has_leaf, has_calls ? 1 : UINT32_MAX);
    if (has_calls) {
        push_call_branches(stack, sample->branches);
        stack->shape->walked_frame_pointers = false;
    } else if (sample->registers && attribute->sample_fields & SAMPLE_STACK_USER &&
               stack->shape->user_depth <= 1) {
        forget_callers(stack);
        push_unwound(stack, attribute, sample);
        stack->shape->walked_frame_pointers = stack->shape->is_deferred = false;
    } else if (!stack->shape->is_deferred) {
        if (G_UNLIKELY(sample->registers) && stack->shape->walked_frame_pointers)
            insert_linked_caller(stack, attribute, sample);
        note_chain_end(stack, attribute, &sample->chain, length);
    }
    if (G_UNLIKELY(stack->lookup.lacks_module))
        forget_callers(stack);
}

/* A processor keeps 16 or 32 calls, and forgets the oldest. */
static void check_call_count(struct stack *stack)
{
    struct recording *recording = stack->lookup.recording;
    const uint32_t count = stack->shape->call_count;
    recording->longest_lbr = MAX(recording->longest_lbr, count);
    if ((count == 16 || count == 32) && count == recording->longest_lbr &&
        stack_may_go_on(recording, stack->frames, stack->shape->depth))
        stack_truncate(stack, TRUNCATION_LBR_FULL);
}

static void check_chain_length(struct stack *stack, const struct attribute *attribute)
{
    struct recording *recording = stack->lookup.recording;
    const uint32_t length = stack->shape->chain_length;
    if (attribute->max_stack ||
        (length >= recording->longest_chain &&
         chain_limit_was_reached(recording, length, stack->frames, stack->shape->depth)))
        stack_truncate(stack,
                       stack->shape->ends_in_garbage ? TRUNCATION_BROKEN_CHAIN : TRUNCATION_CHAIN_LIMIT);
}

void stack_settle(struct stack *stack, const struct attribute *attribute, const frame_id *drafts)
{
    drafts_settle(stack->lookup.recording, stack->lookup.user_space, drafts, stack->shape->depth,
                  stack->frames);
    if (G_UNLIKELY(stack->shape->call_count))
        check_call_count(stack);
    if (G_UNLIKELY(stack->shape->chain_length))
        check_chain_length(stack, attribute);
}

void stack_add_user_chain(struct stack *stack, const struct attribute *attribute, struct cursor chain)
{
    const uint32_t start = stack->shape->depth;
    note_chain_end(stack, attribute, &chain,
                   push_chain(stack, &chain, MODE_USER, stack->shape->user_depth > 0, UINT32_MAX));
    frame_id *added = stack->frames + start;
    drafts_settle(stack->lookup.recording, stack->lookup.user_space, added, stack->shape->depth - start,
                  added);
    if (stack->shape->chain_length)
        check_chain_length(stack, attribute);
}
