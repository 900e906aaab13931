/* The sections of frames, stacks and branch histories. */
#include "base/compare.h"
#include "output/grove/saver.h"

enum stack_use { USED_AS_CHAIN = 1 << 0, USED_AS_HISTORY = 1 << 1 };

struct stack_to_save {
    const struct sequence *frames;
    stack_id id;
};

static bool names_a_file(const struct profile *profile, const struct frame *frame)
{
    for (uint32_t i = 0; i < profile_input_level_count(profile, frame); i++)
        if (profile_input_level(profile, frame, i)->file)
            return true;
    return false;
}

static enum inferred_place place_of_inferred(const struct frame_symbols *symbols, frame_id id)
{
    if (!symbols->address_of_frame[id.index].is_unplaced)
        return INFERRED_AT_CALL;
    const struct site *site = &symbols->sites[frame_symbols_site_of(symbols, id, 0).index];
    return symbols->sites_of_frame[id.index].count > 1 || frame_symbols_line(symbols, site->line)->file
               ? INFERRED_AT_LINE
               : INFERRED_IN_FUNCTION;
}

static struct saved_frame describe_frame(const struct saver *saver, frame_id id)
{
    const struct frame_symbols *symbols = saver->job->symbols;
    const struct frame *frame = profile_frame(symbols->profile, id);
    struct saved_frame saved = {frame->place, frame->module.index, SAVED_FRAME_RECORDED, id};
    /* Source text belongs to a module, and every profile shares the unknown one. So it gets a twin. */
    if (frame->module.index == UNKNOWN_MODULE.index && names_a_file(symbols->profile, frame))
        saved.module = saver->snapshot->module_count;
    struct binary *binary = frame->is_inferred ? binary_set_get(saver->job->binaries, frame->module) : NULL;
    if (binary)
        saved.place +=
            symbols->address_of_frame[id.index].address - binary_address_of_place(binary, frame->place);
    if (frame->is_inferred)
        saved.kind = SAVED_FRAME_INFERRED + place_of_inferred(symbols, id);
    return saved;
}

static int compare_frames(const void *left_frame, const void *right_frame)
{
    const struct saved_frame *left = left_frame, *right = right_frame;
    return COMPARE(left->module, right->module) ?: COMPARE(left->place, right->place);
}

void saver_list_frames(struct saver *saver)
{
    const struct frame_symbols *symbols = saver->job->symbols;
    for (frame_id id = {0}; id.index < symbols->frame_count; id.index++) {
        const struct frame *frame = profile_frame(symbols->profile, id);
        if ((id.index < saver->snapshot->frame_count || frame->is_inferred) &&
            frame->module.index < saver->snapshot->module_count)
            g_array_append_vals(saver->frames, (struct saved_frame[]){describe_frame(saver, id)}, 1);
    }
    g_array_sort(saver->frames, compare_frames);
}

static void put_input_levels(struct section_writer *section, const struct profile *profile, frame_id id)
{
    const struct frame *frame = profile_frame(profile, id);
    const uint32_t count = MIN(profile_input_level_count(profile, frame), UINT16_MAX);
    put_number(section, count);
    for (uint32_t i = 0; i < count; i++) {
        const struct input_level *level = profile_input_level(profile, frame, i);
        put_string(section, level->name);
        put_number(section, level->style);
        put_string(section, level->file);
        put_number(section, level->line);
    }
}

static void save_frames(struct saver *saver, uint32_t *number_of_frame)
{
    struct section_writer *section = &saver->section;
    for (guint i = 0; i < saver->frames->len; i++) {
        const struct saved_frame *frame = &g_array_index(saver->frames, struct saved_frame, i);
        const uint64_t previous = section->bytes->len ? frame[-1].place : 0;
        number_of_frame[frame->id.index] = i;
        put_number(section, frame->module);
        put_signed(section, (int64_t)(frame->place - previous));
        put_number(section, frame->kind);
        if (frame->kind == SAVED_FRAME_RECORDED)
            put_input_levels(section, saver->snapshot->profile, frame->id);
        saver_flush(saver, TAG_FRAMES, USUAL_SECTION_BYTES);
    }
    saver_flush(saver, TAG_FRAMES, 1);
}

static uint32_t from_root(const struct sequence *stack, uint32_t depth)
{
    return stack->values[stack->length - 1 - depth];
}

static uint32_t count_shared(const struct sequence *left, const struct sequence *right)
{
    uint32_t shared = 0;
    while (shared < MIN(left->length, right->length) && from_root(left, shared) == from_root(right, shared))
        shared++;
    return shared;
}

static int compare_stacks(const void *left_stack, const void *right_stack, void *data)
{
    const uint32_t *number_of_frame = data;
    const struct sequence *left = ((const struct stack_to_save *)left_stack)->frames;
    const struct sequence *right = ((const struct stack_to_save *)right_stack)->frames;
    const uint32_t shared = count_shared(left, right);
    return shared == MIN(left->length, right->length)
               ? COMPARE(left->length, right->length)
               : COMPARE(number_of_frame[from_root(left, shared)], number_of_frame[from_root(right, shared)]);
}

/* In sorted order, a stack shares most of its frames with the one before, and only the rest is written. */
static void save_stacks(struct saver *saver, GArray *stacks, uint32_t *number_of_frame)
{
    struct section_writer *section = &saver->section;
    g_array_sort_with_data(stacks, compare_stacks, number_of_frame);
    uint64_t frames_in_section = 0;
    for (guint i = 0; i < stacks->len; i++) {
        const struct stack_to_save *stack = &g_array_index(stacks, struct stack_to_save, i);
        saver->number_of_stack[stack->id.index] = i;
        frames_in_section = (section->bytes->len ? frames_in_section : 0) + stack->frames->length;
        const bool may_share = frames_in_section <= section->bytes->len * MOST_FRAMES_PER_BYTE;
        const uint32_t shared = may_share ? count_shared(stack[-1].frames, stack->frames) : 0;
        put_number(section, shared);
        put_number(section, stack->frames->length - shared);
        for (uint32_t depth = shared; depth < stack->frames->length; depth++)
            put_number(section, number_of_frame[from_root(stack->frames, depth)]);
        saver_flush(saver, TAG_STACKS, USUAL_SECTION_BYTES);
    }
    saver_flush(saver, TAG_STACKS, 1);
}

static void put_history(struct saver *saver, const struct sequence *history, const uint32_t *number_of_frame)
{
    struct section_writer *section = &saver->section;
    const uint32_t depth = history->length / 2;
    put_number(section, depth);
    for (uint32_t i = 0; i < depth; i++) {
        const struct branch_mark *mark =
            profile_branch_mark(saver->snapshot->profile, history->values[depth + i]);
        put_number(section, number_of_frame[history->values[i]]);
        put_number(section, mark->flags);
        put_number(section, mark->type);
        put_number(section, mark->cycles);
        put_number(section, mark->iterations);
        put_number(section, mark->iteration_cycles);
    }
    saver_flush(saver, TAG_HISTORIES, USUAL_SECTION_BYTES);
}

static uint8_t *find_uses(const struct snapshot *snapshot)
{
    uint8_t *uses = g_new0(uint8_t, snapshot->stack_count + 1);
    for (uint32_t i = 0; i < snapshot->sample_count; i++) {
        const struct sample *sample = store_sample(snapshot->store, i);
        const bool is_history = store_context(snapshot->store, sample->context)->flags & CONTEXT_HISTORY;
        uses[sample->stack.index] |= is_history ? USED_AS_HISTORY : USED_AS_CHAIN;
    }
    return uses;
}

void save_frames_and_stacks(struct saver *saver)
{
    const struct snapshot *snapshot = saver->snapshot;
    g_autofree uint32_t *number_of_frame = g_new0(uint32_t, saver->job->symbols->frame_count);
    save_frames(saver, number_of_frame);
    g_autofree uint8_t *uses = find_uses(snapshot);
    g_autoptr(GArray) stacks = g_array_new(FALSE, FALSE, sizeof(struct stack_to_save));
    for (stack_id id = {0}; id.index < snapshot->stack_count; id.index++)
        if (uses[id.index] & USED_AS_CHAIN)
            g_array_append_vals(stacks, &(struct stack_to_save){saver->job->whole_stacks[id.index], id}, 1);
    save_stacks(saver, stacks, number_of_frame);
    uint32_t history_count = 0;
    for (stack_id id = {0}; id.index < snapshot->stack_count; id.index++) {
        if (!(uses[id.index] & USED_AS_HISTORY))
            continue;
        saver->number_of_history[id.index] = history_count++;
        put_history(saver, store_stack(snapshot->store, id), number_of_frame);
    }
    saver_flush(saver, TAG_HISTORIES, 1);
}
