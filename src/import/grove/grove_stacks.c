/* The modules, frames and stacks of a .grove file. */
#include "import/grove/grove_reader.h"
#include "profile/whole_stacks.h"

bool grove_read_module(struct grove_reader *reader, struct section_reader *section,
                       GError **error G_GNUC_UNUSED)
{
    struct code_source source = {.kind = get_below(section, CODE_KERNEL_UNREADABLE + 1)};
    source.name = get_text(section);
    source.path = get_string(section);
    const struct cursor id = get_bytes(section);
    if (section_expect(section, cursor_left(&id) <= BUILD_ID_CAPACITY) && cursor_left(&id))
        source.build_id = build_id_from_whole(id.at, cursor_left(&id));
    source.saved = saved_module_new(section, &reader->pending);
    binary_set_adopt(reader->importer->binaries, source.saved);
    g_clear_pointer(&reader->pending.names, g_bytes_unref);
    g_clear_pointer(&reader->pending.code, g_bytes_unref);
    const module_id module = profile_add_module(&reader->builder->profile, &source, 0);
    g_array_append_val(reader->modules, module);
    return true;
}

static frame_id read_named_frame(struct profile *profile, struct section_reader *section, module_id module,
                                 uint64_t place, uint32_t count)
{
    g_autofree struct input_level *levels = g_new0(struct input_level, count);
    for (uint32_t i = 0; i < count; i++) {
        levels[i].name = get_string(section);
        levels[i].style = get_below(section, NAME_PRINTED + 1);
        levels[i].file = get_string(section);
        levels[i].line = get_u32(section);
        /* Its text would be looked for on this machine. */
        section_expect(section, !levels[i].file || module.index != UNKNOWN_MODULE.index);
    }
    return section_is_sound(section) ? profile_add_symbolized_frame(profile, module, place, levels, count)
                                     : TRUNCATED_FRAME;
}

bool grove_read_frames(struct grove_reader *reader, struct section_reader *section,
                       GError **error G_GNUC_UNUSED)
{
    struct profile *profile = &reader->builder->profile;
    for (uint64_t place = 0; section_has_more(section);) {
        const module_id module =
            g_array_index(reader->modules, module_id, get_below(section, reader->modules->len));
        place += (uint64_t)get_signed(section);
        const uint32_t kind = get_below(section, SAVED_FRAME_KINDS);
        const uint32_t level_count = kind == SAVED_FRAME_RECORDED ? get_below(section, UINT16_MAX + 2) : 0;
        const frame_id frame =
            kind != SAVED_FRAME_RECORDED
                ? profile_add_inferred_frame(profile, module, place, kind - SAVED_FRAME_INFERRED)
            : level_count ? read_named_frame(profile, section, module, place, level_count)
                          : profile_add_frame(profile, module, place);
        const uint32_t entry = frame.index << 1 | (kind != SAVED_FRAME_RECORDED);
        g_array_append_val(reader->frames, entry);
    }
    return true;
}

/* The stack that was read last. The file has the root first and the profile has it last, so the frames are
 * at the ends of their arrays. */
struct open_stack {
    uint32_t depth;
    uint32_t whole[MAX_STACK_FRAMES];
    uint32_t recorded[MAX_STACK_FRAMES];
    uint32_t recorded_among[MAX_STACK_FRAMES + 1]; /* how many of so many frames from the root */
};

static bool read_stack(const struct grove_reader *reader, struct section_reader *section,
                       struct open_stack *stack)
{
    const uint32_t *frames = (const uint32_t *)reader->frames->data;
    uint32_t depth = get_below(section, stack->depth + 1);
    uint32_t recorded = stack->recorded_among[depth];
    for (uint32_t left = get_below(section, MAX_STACK_FRAMES - depth + 1); left; left--) {
        const uint32_t number = get_below(section, reader->frames->len);
        if (!section_is_sound(section))
            return false;
        const uint32_t entry = frames[number];
        stack->whole[MAX_STACK_FRAMES - ++depth] = entry >> 1;
        if (!(entry & 1))
            stack->recorded[MAX_STACK_FRAMES - ++recorded] = entry >> 1;
        stack->recorded_among[depth] = recorded;
    }
    stack->depth = depth;
    return section_expect(section, recorded);
}

bool grove_read_stacks(struct grove_reader *reader, struct section_reader *section,
                       GError **error G_GNUC_UNUSED)
{
    struct sample_store *store = builder_settled_store(reader->builder);
    if (!reader->stack_count)
        reader->first_stack = sequence_table_count(&store->stacks);
    section_expect(section, !reader->history_count);
    g_autofree struct open_stack *stack = g_new(struct open_stack, 1);
    stack->depth = stack->recorded_among[0] = 0;
    int64_t allowed = (int64_t)cursor_left(&section->cursor) * MOST_FRAMES_PER_BYTE;
    while (section_has_more(section) && read_stack(reader, section, stack) &&
           section_expect(section, (allowed -= stack->depth) >= 0)) {
        const uint32_t recorded = stack->recorded_among[stack->depth];
        store_append_whole_stack(store, stack->recorded + MAX_STACK_FRAMES - recorded, recorded,
                                 stack->whole + MAX_STACK_FRAMES - stack->depth, stack->depth);
        reader->stack_count++;
    }
    return true;
}

static uint32_t read_mark(struct profile *profile, struct section_reader *section)
{
    struct branch_mark mark = {.flags = (uint16_t)get_below(section, UINT16_MAX + 1)};
    mark.type = (uint16_t)get_below(section, UINT16_MAX + 1);
    mark.cycles = get_u32(section);
    mark.iterations = get_u32(section);
    mark.iteration_cycles = get_u32(section);
    return tuple_table_intern(&profile->branch_marks, &mark, NULL);
}

static void read_history(struct grove_reader *reader, struct section_reader *section)
{
    const uint32_t depth = get_below(section, MAX_STACK_FRAMES + 1);
    g_autofree frame_id *values = g_new0(frame_id, 2 * depth + 1);
    for (uint32_t i = 0; i < depth; i++) {
        const uint32_t number = get_below(section, reader->frames->len);
        if (!section_is_sound(section))
            return;
        values[i].index = g_array_index(reader->frames, uint32_t, number) >> 1;
        values[depth + i].index = read_mark(&reader->builder->profile, section);
    }
    if (!section_expect(section, depth))
        return;
    const stack_id stack = builder_intern_stack(reader->builder, values, 2 * depth);
    g_array_append_val(reader->histories, stack);
    reader->history_count++;
}

bool grove_read_histories(struct grove_reader *reader, struct section_reader *section,
                          GError **error G_GNUC_UNUSED)
{
    while (reader->importer->wants_history && section_has_more(section))
        read_history(reader, section);
    return true;
}
