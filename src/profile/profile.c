#include "profile/profile.h"

#include "base/threads/lock.h"
#include "profile/modules.h"

/* The loader and the analysis thread both add frames, whose ids must have no gaps. Readers look up the frame
 * of an address in caches of their own, so this is taken about once for each frame. */
static pthread_mutex_t frames_lock = PTHREAD_MUTEX_INITIALIZER;

enum { NO_ADDER, SEVERAL_ADDERS };

void profile_init(struct profile *profile)
{
    string_pool_init(&profile->strings);
    module_table_init(&profile->modules);
    tuple_table_init(&profile->frames, sizeof(struct frame), sizeof(struct frame));
    column_init(&profile->adders, sizeof(uint64_t));
    profile->indexed_frames = 0;
    tuple_table_init(&profile->input_levels, sizeof(struct input_level), sizeof(struct input_level));
    sequence_table_init(&profile->level_lists);
    tuple_table_init(&profile->branch_marks, sizeof(struct branch_mark), sizeof(struct branch_mark));

    profile_add_module(profile, &(struct code_source){.name = "[unknown]"}, 0);
    profile_add_named_frame(profile, UNKNOWN_MODULE, "[truncated]");
    profile_add_named_frame(profile, UNKNOWN_MODULE, "[not my code]");
    tuple_table_intern(&profile->branch_marks, &(struct branch_mark){0}, NULL);
}

void profile_deinit(struct profile *profile)
{
    string_pool_deinit(&profile->strings);
    tuple_table_deinit(&profile->modules);
    tuple_table_deinit(&profile->frames);
    column_deinit(&profile->adders);
    tuple_table_deinit(&profile->input_levels);
    sequence_table_deinit(&profile->level_lists);
    tuple_table_deinit(&profile->branch_marks);
}

static frame_id intern_frame(struct profile *profile, struct frame frame)
{
    uint64_t *adder = column_reach(&profile->adders, frame.module.index);
    HOLD_LOCK(&frames_lock);
    for (; *adder > SEVERAL_ADDERS && profile->indexed_frames < tuple_table_count(&profile->frames);
         profile->indexed_frames++)
        tuple_table_index(&profile->frames, profile->indexed_frames);
    *adder = SEVERAL_ADDERS;
    return (frame_id){tuple_table_intern(&profile->frames, &frame, NULL)};
}

static frame_id push_frame(struct profile *profile, struct frame frame)
{
    HOLD_LOCK(&frames_lock);
    *(struct frame *)column_push(&profile->frames.elements) = frame;
    return (frame_id){tuple_table_count(&profile->frames) - 1};
}

frame_id profile_add_distinct_frame(struct profile *profile, module_id module, uint64_t place, uint64_t adder)
{
    uint64_t *known = column_reach(&profile->adders, module.index);
    if (*known == NO_ADDER)
        *known = adder;
    return (*known == adder ? push_frame : intern_frame)(profile,
                                                         (struct frame){.place = place, .module = module});
}

frame_id profile_add_frame(struct profile *profile, module_id module, uint64_t place)
{
    return intern_frame(profile, (struct frame){.place = place, .module = module});
}

frame_id profile_add_inferred_frame(struct profile *profile, module_id module, uint64_t place,
                                    enum inferred_place known)
{
    return push_frame(profile, (struct frame){place, module, .is_inferred = true, .inferred_place = known});
}

uint32_t profile_frame_count(const struct profile *profile)
{
    HOLD_LOCK(&frames_lock);
    return tuple_table_count(&profile->frames);
}

frame_id profile_add_symbolized_frame(struct profile *profile, module_id module, uint64_t place,
                                      const struct input_level *levels, uint32_t count)
{
    if (count == 0)
        return profile_add_frame(profile, module, place);
    g_autofree uint32_t *ids = g_new(uint32_t, count);
    for (uint32_t i = 0; i < count; i++) {
        struct input_level level = levels[i];
        level.name = string_pool_add(&profile->strings, level.name);
        level.file = string_pool_add(&profile->strings, level.file);
        ids[i] = tuple_table_intern(&profile->input_levels, &level, NULL);
    }
    const uint32_t list = sequence_table_intern(&profile->level_lists, ids, count);
    return intern_frame(profile, (struct frame){place, module, .input_levels = list + 1});
}

frame_id profile_add_named_frame(struct profile *profile, module_id module, const char *name)
{
    return profile_add_symbolized_frame(profile, module, 0, &(struct input_level){.name = name}, 1);
}

uint32_t profile_input_level_count(const struct profile *profile, const struct frame *frame)
{
    return frame->input_levels ? sequence_table_at(&profile->level_lists, frame->input_levels - 1)->length
                               : 0;
}

const struct input_level *profile_input_level(const struct profile *profile, const struct frame *frame,
                                              uint32_t level)
{
    const struct sequence *list = sequence_table_at(&profile->level_lists, frame->input_levels - 1);
    return tuple_table_at(&profile->input_levels, list->values[level]);
}
