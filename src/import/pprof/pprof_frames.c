#include "import/pprof/pprof_frames.h"

#include "import/pprof/pprof_pruning.h"
#include "profile/module_name.h"
#include "profile/name_location.h"

#include <inttypes.h>

enum pruning { KEEPS_ALL, DROPS_CALLEES, DROPS_ITSELF };

struct pprof_frame {
    frame_id id;
    enum pruning pruning;
};

/* What locations refer to. */
struct tables {
    struct pprof_message *message;
    struct key_map mappings;  /* id to index */
    struct key_map functions; /* id to index */
    const bool *dropped;      /* by function, or NULL */
};

static module_id add_module(struct pprof_message *message, const Pprof__Mapping *mapping)
{
    struct code_source source = {.path = pprof_text(message, mapping->path_text)};
    if (!source.path[0] || g_str_equal(source.path, "[unknown]"))
        return UNKNOWN_MODULE;
    const bool is_kernel = module_path_is_kernel(source.path);
    g_autofree char *name = is_kernel ? module_name_of_kernel_path(source.path, &source.kind)
                                      : module_name_of_user_path(source.path, &source.kind);
    source.name = name;
    source.kind = is_kernel                                             ? CODE_KERNEL_UNREADABLE
                  : source.kind == CODE_FILE && !mapping->has_functions ? CODE_FILE
                                                                        : CODE_NONE;
    source.build_id = build_id_from_text(pprof_text(message, mapping->build_id_text));
    return profile_add_module(&message->builder->profile, &source, 0);
}

static struct input_level level_of(struct pprof_message *message, const Pprof__Function *function,
                                   int64_t line)
{
    const char *name = pprof_text(message, function->name_text);
    const char *file = pprof_text(message, function->file_text);
    if (!name[0])
        name = pprof_text(message, function->linkage_name_text);
    struct input_level level = {
        .name = name[0] ? name : NULL,
        .file = file[0] ? file : NULL,
        .line = (uint32_t)CLAMP(line, 0, INT32_MAX),
        .style = g_str_has_prefix(name, "_Z") || g_str_has_prefix(name, "_R") ? NAME_PRINTED : NAME_VERBATIM,
    };
    input_level_locate(&level, &message->builder->profile);
    return level;
}

/* Outermost first, up to the first inlined function that is dropped. Returns how many there are. */
static uint32_t read_levels(const struct tables *tables, const Pprof__Location *location,
                            struct input_level *levels, uint32_t count, enum pruning *pruning)
{
    for (uint32_t i = 0; i < count; i++) {
        const Pprof__Line *line = location->lines[count - 1 - i];
        const uint32_t index = key_map_get(&tables->functions, line->function_id);
        if (index == KEY_MAP_ABSENT) {
            tables->message->has_bad_reference |= line->function_id != 0;
            continue;
        }
        if (tables->dropped && tables->dropped[index] && *pruning == KEEPS_ALL) {
            *pruning = i ? DROPS_CALLEES : DROPS_ITSELF;
            if (i)
                return i;
        }
        levels[i] = level_of(tables->message, tables->message->profile->functions[index], line->number);
    }
    return count;
}

static struct pprof_frame add_location(const struct tables *tables, const Pprof__Location *location)
{
    struct pprof_message *message = tables->message;
    const uint32_t index = key_map_get(&tables->mappings, location->mapping_id);
    const Pprof__Mapping *mapping = index == KEY_MAP_ABSENT ? NULL : message->profile->mappings[index];
    const uint64_t place = mapping && location->address >= mapping->start
                               ? location->address - mapping->start + mapping->file_offset
                               : location->address;
    struct pprof_frame frame = {.pruning = KEEPS_ALL};
    uint32_t count = (uint32_t)MIN(location->n_lines, UINT16_MAX);
    g_autofree struct input_level *levels = g_new0(struct input_level, count);
    count = read_levels(tables, location, levels, count, &frame.pruning);
    frame.id = profile_add_symbolized_frame(&message->builder->profile,
                                            mapping ? add_module(message, mapping) : UNKNOWN_MODULE, place,
                                            levels, count);
    return frame;
}

void pprof_frames_init(struct pprof_frames *frames, struct pprof_message *message)
{
    const Pprof__Profile *profile = message->profile;
    *frames = (struct pprof_frames){.of_location = g_new(struct pprof_frame, profile->n_locations),
                                    .stack = g_new(frame_id, MAX_STACK_FRAMES)};
    g_autofree bool *dropped = pprof_find_dropped_functions(message);
    struct tables tables = {message, .dropped = dropped};
    for (uint32_t i = 0; i < profile->n_mappings; i++)
        key_map_set(&tables.mappings, profile->mappings[i]->id, i);
    for (uint32_t i = 0; i < profile->n_functions; i++)
        key_map_set(&tables.functions, profile->functions[i]->id, i);
    for (uint32_t i = 0; i < profile->n_locations; i++) {
        const uint64_t id = profile->locations[i]->id;
        frames->dense_count += i == frames->dense_count && id == i + 1ULL;
        const bool is_dense = id - 1 < frames->dense_count;
        if (!is_dense)
            key_map_set(&frames->locations, id, i);
        frames->of_location[is_dense ? id - 1 : i] = add_location(&tables, profile->locations[i]);
    }
    key_map_deinit(&tables.mappings);
    key_map_deinit(&tables.functions);
}

void pprof_frames_deinit(struct pprof_frames *frames)
{
    key_map_deinit(&frames->locations);
    g_free(frames->of_location);
    g_free(frames->stack);
}

bool pprof_frames_read_stack(struct pprof_frames *frames, const Pprof__Sample *record,
                             struct new_sample *sample, GError **error)
{
    if (record->n_location_ids > MAX_STACK_FRAMES)
        return error_set_too_deep(error);
    /* As in pprof, nothing is dropped until a frame has been kept, so that no stack becomes empty. */
    bool has_kept_frame = false;
    size_t leaf = 0;
    for (size_t i = record->n_location_ids; i-- > leaf;) {
        const uint64_t id = record->location_ids[i];
        const uint32_t index =
            id - 1 < frames->dense_count ? (uint32_t)id - 1 : key_map_get(&frames->locations, id);
        if (index == KEY_MAP_ABSENT)
            return error_set(error, "it refers to location %" PRIu64 ", which is missing", id);
        const struct pprof_frame frame = frames->of_location[index];
        frames->stack[i] = frame.id;
        if (frame.pruning == KEEPS_ALL)
            has_kept_frame = true;
        else if (has_kept_frame)
            leaf = i + (frame.pruning == DROPS_ITSELF);
    }
    sample->frames = frames->stack + leaf;
    sample->depth = (uint32_t)(record->n_location_ids - leaf);
    return true;
}
