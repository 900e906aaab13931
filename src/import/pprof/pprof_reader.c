#include "import/pprof/pprof_reader.h"

#include "base/containers/key_map.h"
#include "base/cursor.h"
#include "profile/module_name.h"

#include <inttypes.h>
#include <pprof.pb-c.h>

#define MAX_PPROF_SIZE (2ULL << 30)

enum { WIRE_NUMBER = 0, WIRE_BYTES = 2, LAST_TABLE_FIELD = 6, LAST_FIELD = 15 };

struct pprof_reader {
    struct builder *builder;
    const Pprof__Profile *message;
    struct key_map mappings;  /* id to index */
    struct key_map functions; /* id to index */
    struct key_map frames;    /* location id to frame */
    bool has_bad_reference;
};

bool pprof_recognize(const uint8_t *start, size_t size)
{
    /* Text can pass for fields, but lacks these: the tag of a nested first field, or the empty string. */
    if (!memchr(start, 0x08, size) && !memchr(start, 0, size))
        return false;
    struct cursor cursor = cursor_over(start, size, false);
    while (cursor_left(&cursor)) {
        const uint8_t tag = cursor_u8(&cursor);
        const unsigned field = tag >> 3;
        const unsigned wire = tag & 7;
        if (field == 0 || field > LAST_FIELD ||
            (wire != WIRE_BYTES && (wire != WIRE_NUMBER || field <= LAST_TABLE_FIELD)))
            return false;
        const uint64_t value = cursor_uleb(&cursor);
        if (wire == WIRE_BYTES)
            cursor_take(&cursor, value);
    }
    return true;
}

static const char *text_at(struct pprof_reader *reader, int64_t index)
{
    if (index < 0 || (uint64_t)index >= reader->message->n_strings) {
        reader->has_bad_reference |= index != 0;
        return "";
    }
    const ProtobufCBinaryData text = reader->message->strings[index];
    return text.len
               ? string_pool_add_text(&reader->builder->profile.strings, (const char *)text.data, text.len)
               : "";
}

static module_id add_module(struct pprof_reader *reader, const Pprof__Mapping *mapping)
{
    struct code_source source = {.path = text_at(reader, mapping->path_text)};
    if (!source.path[0] || g_str_equal(source.path, "[unknown]"))
        return UNKNOWN_MODULE;
    const bool is_kernel = module_path_is_kernel(source.path);
    g_autofree char *name = is_kernel ? module_name_of_kernel_path(source.path, &source.kind)
                                      : module_name_of_user_path(source.path, &source.kind);
    source.name = name;
    source.kind = is_kernel                                             ? CODE_KERNEL_UNREADABLE
                  : source.kind == CODE_FILE && !mapping->has_functions ? CODE_FILE
                                                                        : CODE_NONE;
    source.build_id = build_id_from_text(text_at(reader, mapping->build_id_text));
    return profile_add_module(&reader->builder->profile, &source, 0);
}

static struct input_level level_of(struct pprof_reader *reader, const Pprof__Line *line)
{
    const uint32_t index = key_map_get(&reader->functions, line->function_id);
    if (index == KEY_MAP_ABSENT) {
        reader->has_bad_reference |= line->function_id != 0;
        return (struct input_level){0};
    }
    const Pprof__Function *function = reader->message->functions[index];
    const char *name = text_at(reader, function->name_text);
    const char *file = text_at(reader, function->file_text);
    if (!name[0])
        name = text_at(reader, function->linkage_name_text);
    return (struct input_level){
        .name = name[0] ? name : NULL,
        .file = file[0] ? file : NULL,
        .line = (uint32_t)CLAMP(line->number, 0, INT32_MAX),
        .style = g_str_has_prefix(name, "_Z") || g_str_has_prefix(name, "_R") ? NAME_PRINTED : NAME_VERBATIM,
    };
}

static frame_id add_location(struct pprof_reader *reader, const Pprof__Location *location)
{
    const uint32_t index = key_map_get(&reader->mappings, location->mapping_id);
    const Pprof__Mapping *mapping = index == KEY_MAP_ABSENT ? NULL : reader->message->mappings[index];
    const uint64_t place = mapping && location->address >= mapping->start
                               ? location->address - mapping->start + mapping->file_offset
                               : location->address;
    const uint32_t count = (uint32_t)MIN(location->n_lines, MAX_STACK_FRAMES);
    g_autofree struct input_level *levels = g_new(struct input_level, count);
    for (uint32_t i = 0; i < count; i++)
        levels[i] = level_of(reader, location->lines[count - 1 - i]);
    return profile_add_symbolized_frame(&reader->builder->profile,
                                        mapping ? add_module(reader, mapping) : UNKNOWN_MODULE, place, levels,
                                        count);
}

static void index_tables(struct pprof_reader *reader)
{
    const Pprof__Profile *message = reader->message;
    for (uint32_t i = 0; i < message->n_mappings; i++)
        key_map_set(&reader->mappings, message->mappings[i]->id, i);
    for (uint32_t i = 0; i < message->n_functions; i++)
        key_map_set(&reader->functions, message->functions[i]->id, i);
    for (size_t i = 0; i < message->n_locations; i++)
        key_map_set(&reader->frames, message->locations[i]->id,
                    add_location(reader, message->locations[i]).index);
}

/* Our export writes fractional weights as whole numbers of a unit such as "1e-3 count". */
static uint16_t take_decimals(const char **unit)
{
    const char *text = *unit;
    if (!g_str_has_prefix(text, "1e-") || !g_ascii_isdigit(text[3]) || text[4] != ' ')
        return 0;
    *unit = text + strlen("1e-3 ");
    return (uint16_t)(text[3] - '0');
}

static struct context *declare_events(struct pprof_reader *reader)
{
    const Pprof__Profile *message = reader->message;
    struct context *events = g_new(struct context, message->n_measures);
    const char *preferred = text_at(reader, message->default_measure_text);
    for (size_t i = 0; i < message->n_measures; i++) {
        const char *name = text_at(reader, message->measures[i]->name_text);
        const char *unit = text_at(reader, message->measures[i]->unit_text);
        events[i] = ANONYMOUS_CONTEXT;
        events[i].decimals = take_decimals(&unit);
        events[i].event =
            builder_declare_event(reader->builder, name[0] ? name : "samples", unit[0] ? unit : "count");
        summary_event(&reader->builder->summary, events[i].event)->is_presummed =
            !name[0] || g_str_equal(name, "samples");
        if (preferred[0] && name == preferred)
            builder_set_default_event(reader->builder, events[i].event);
    }
    if (message->duration_nanoseconds > 0) {
        g_autofree char *duration = g_strdup_printf("%.3f s", (double)message->duration_nanoseconds / 1e9);
        builder_add_fact(reader->builder, "duration", duration);
    }
    if (message->n_comment_texts)
        builder_add_fact(reader->builder, "comment", text_at(reader, message->comment_texts[0]));
    return events;
}

static bool add_sample(struct pprof_reader *reader, const Pprof__Sample *record, const struct context *events,
                       frame_id *frames, GError **error)
{
    if (record->n_location_ids > MAX_STACK_FRAMES)
        return error_set_too_deep(error);
    if (record->n_values != reader->message->n_measures)
        return error_set(error, "it has %zu values for %zu sample types", record->n_values,
                         reader->message->n_measures);
    for (size_t i = 0; i < record->n_location_ids; i++)
        if ((frames[i].index = key_map_get(&reader->frames, record->location_ids[i])) == KEY_MAP_ABSENT)
            return error_set(error, "it refers to location %" PRIu64 ", which is missing",
                             record->location_ids[i]);
    struct new_sample sample = {ANONYMOUS_CONTEXT, .frames = frames,
                                .depth = (uint32_t)record->n_location_ids};
    for (size_t i = 0; i < record->n_values; i++) {
        if (record->values[i] < 0)
            return error_set(error, "a value is negative, as in a difference of two profiles; "
                                    "give those to `callgrove diff OLD NEW`");
        sample.context = events[i];
        sample.weight = (uint64_t)record->values[i];
        if (sample.weight && !builder_add_sample(reader->builder, &sample, error))
            return false;
    }
    return true;
}

static bool read_message(struct pprof_reader *reader, GError **error)
{
    const Pprof__Profile *message = reader->message;
    if (!message->n_strings || !message->n_measures)
        return error_set(error, "is a cut-off pprof profile: it has no %s",
                         message->n_strings ? "sample types" : "string table");
    g_autofree struct context *events = declare_events(reader);
    g_autofree frame_id *frames = g_new(frame_id, MAX_STACK_FRAMES);
    index_tables(reader);
    if (reader->has_bad_reference)
        return error_set(error,
                         "is a damaged pprof profile: it refers to a string or a function that is missing");
    for (size_t i = 0; i < message->n_samples; i++) {
        reader->builder->summary.progress = (double)i / (double)message->n_samples;
        if (!add_sample(reader, message->samples[i], events, frames, error)) {
            g_prefix_error(error, "sample %zu: ", i + 1);
            return false;
        }
    }
    return true;
}

static void *allocate_in_arena(void *arena, size_t size)
{
    return arena_alloc(arena, size, sizeof(uint64_t));
}

static void leave_to_arena(void *arena G_GNUC_UNUSED, void *pointer G_GNUC_UNUSED)
{
}

bool pprof_import(struct builder *builder, struct byte_stream *stream, GError **error)
{
    builder_set_format(builder, "pprof");
    const bool is_known_too_large = !stream->inflater && stream->file_size > MAX_PPROF_SIZE;
    const size_t size = is_known_too_large ? stream->file_size : byte_stream_fill(stream, MAX_PPROF_SIZE + 1);
    if (size > MAX_PPROF_SIZE)
        return error_set(error, "is past the limit of 2 GiB of unpacked pprof");

    struct arena arena = {0};
    ProtobufCAllocator allocator = {allocate_in_arena, leave_to_arena, &arena};
    struct pprof_reader reader = {
        builder, .message = pprof__profile__unpack(&allocator, size, byte_stream_bytes(stream))};
    const bool imported =
        reader.message
            ? read_message(&reader, error)
            : error_set(error, "is a cut-off or damaged pprof profile: its %zu bytes do not parse", size);
    key_map_deinit(&reader.mappings);
    key_map_deinit(&reader.functions);
    key_map_deinit(&reader.frames);
    arena_deinit(&arena);
    return imported;
}
