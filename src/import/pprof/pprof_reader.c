#include "import/pprof/pprof_reader.h"

#include "base/cursor.h"
#include "import/pprof/pprof_counts.h"
#include "import/pprof/pprof_frames.h"
#include "import/pprof/pprof_labels.h"

#define MAX_PPROF_SIZE (2ULL << 30)

enum { WIRE_NUMBER = 0, WIRE_BYTES = 2, LAST_TABLE_FIELD = 6, LAST_FIELD = 15, MOST_TYPES_LISTED = 4 };

struct sample_type {
    event_id event;
    uint8_t decimals;
    bool has_values;
    bool has_negatives;
    __int128 sums[SIDES];
};

struct pprof_reader {
    struct pprof_message *message;
    struct pprof_frames frames;
    struct pprof_labels labels;
    struct sample_type *types;
    bool has_base;
};

bool pprof_recognize(const uint8_t *start, size_t size)
{
    /* Plain text can parse as fields by chance. But it has neither the byte 8, which starts most nested
     * messages, nor the byte 0, which is the length of the first string. */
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

/* Our export writes fractional weights as whole numbers of a unit such as "1e-3 count". */
static uint8_t take_decimals(const char **unit)
{
    const char *text = *unit;
    if (!g_str_has_prefix(text, "1e-") || !g_ascii_isdigit(text[3]) || text[4] != ' ')
        return 0;
    *unit = text + strlen("1e-3 ");
    return (uint8_t)(text[3] - '0');
}

static void declare_events(struct pprof_reader *reader)
{
    struct pprof_message *message = reader->message;
    for (size_t i = 0; i < message->profile->n_measures; i++) {
        const char *name = pprof_text(message, message->profile->measures[i]->name_text);
        const char *unit = pprof_text(message, message->profile->measures[i]->unit_text);
        struct sample_type *type = &reader->types[i];
        type->decimals = take_decimals(&unit);
        type->event =
            builder_declare_event(message->builder, name[0] ? name : "samples", unit[0] ? unit : "count");
        summary_event(&message->builder->summary, type->event)->is_presummed =
            !name[0] || g_str_equal(name, "samples");
    }
}

static void add_facts(struct pprof_message *message)
{
    const Pprof__Profile *profile = message->profile;
    if (profile->duration_nanoseconds > 0) {
        g_autofree char *duration = g_strdup_printf("%.3f s", (double)profile->duration_nanoseconds / 1e9);
        builder_add_fact(message->builder, "duration", duration);
    }
    if (profile->n_comment_texts)
        builder_add_fact(message->builder, "comment", pprof_text(message, profile->comment_texts[0]));
}

/* Whether a type can be shown depends on all its values, so they are looked at before any is added. */
static bool check_values(struct pprof_reader *reader, GError **error)
{
    const Pprof__Profile *profile = reader->message->profile;
    for (size_t i = 0; i < profile->n_samples; i++) {
        const Pprof__Sample *record = profile->samples[i];
        if (record->n_values != profile->n_measures)
            return error_set(error, "sample %zu: it has %zu values for %zu sample types", i + 1,
                             record->n_values, profile->n_measures);
        const bool is_base = pprof_labels_context(&reader->labels, i).flags & CONTEXT_BASE;
        reader->has_base |= is_base;
        for (size_t column = 0; column < record->n_values; column++) {
            const __int128 value = is_base ? -(__int128)record->values[column] : record->values[column];
            struct sample_type *type = &reader->types[column];
            type->has_values |= value != 0;
            type->has_negatives |= value < 0;
            type->sums[is_base ? SIDE_BASE : SIDE_NEW] += value;
        }
    }
    if (reader->has_base && reader->message->builder->has_base_input)
        return error_set(error, "is a comparison already, saved by `pprof -diff_base`; open it by itself");
    return true;
}

/* The type that the profile names, else its last, as in pprof; but one that has something to show. */
static const struct sample_type *choose_default(const struct pprof_reader *reader)
{
    const Pprof__Profile *profile = reader->message->profile;
    const char *named = pprof_text(reader->message, profile->default_measure_text);
    const struct sample_type *last = NULL;
    for (size_t i = 0; i < profile->n_measures; i++) {
        if (!reader->types[i].has_values || reader->types[i].has_negatives)
            continue;
        last = &reader->types[i];
        if (named[0] && named == pprof_text(reader->message, profile->measures[i]->name_text))
            break;
    }
    return last;
}

/* Such a type gets no samples, but `info` still lists its net sum. */
static void set_type_aside(struct builder *builder, const struct sample_type *type)
{
    builder_set_unusable(builder, type->event, "it has negative values, as in a change between two profiles");
    struct event *event = summary_event(&builder->summary, type->event);
    const enum side own_side = builder_input(builder)->side;
    for (enum side side = SIDE_NEW; side < SIDES && type->decimals == event->decimals; side++) {
        uint64_t *total = &event->totals[side == SIDE_NEW ? own_side : side].weight;
        *total = (uint64_t)CLAMP(type->sums[side] + *total, 0, INT64_MAX);
    }
}

static bool choose_types(const struct pprof_reader *reader, GError **error)
{
    struct builder *builder = reader->message->builder;
    g_autoptr(GString) spoiled = g_string_new(NULL);
    for (size_t i = 0, count = 0; i < reader->message->profile->n_measures; i++) {
        if (!reader->types[i].has_negatives)
            continue;
        set_type_aside(builder, &reader->types[i]);
        if (count++ < MOST_TYPES_LISTED)
            g_string_append_printf(spoiled, "%s%s", count > 1 ? ", " : "",
                                   summary_event(&builder->summary, reader->types[i].event)->name);
    }
    const struct sample_type *chosen = choose_default(reader);
    if (spoiled->len && !chosen)
        return error_set(error, "every sample type has negative values, as in a difference of two profiles; "
                                "give those to `callgrove diff OLD NEW`");
    if (spoiled->len)
        builder_set_fault(builder, "negative-values",
                          "these sample types have negative values, as in a change between two profiles, and "
                          "cannot be shown: %s. Give the two profiles to `callgrove diff OLD NEW`.",
                          spoiled->str);
    if (chosen)
        builder_set_default_event(builder, chosen->event);
    return true;
}

static bool add_record(struct pprof_reader *reader, size_t index, const struct count_source *counts,
                       GError **error)
{
    struct builder *builder = reader->message->builder;
    const Pprof__Sample *record = reader->message->profile->samples[index];
    struct new_sample sample = {.context = pprof_labels_context(&reader->labels, index)};
    if (!pprof_frames_read_stack(&reader->frames, record, &sample, error))
        return false;
    for (size_t i = 0; i < record->n_values; i++) {
        if (!record->values[i] || reader->types[i].has_negatives)
            continue;
        sample.context.event = reader->types[i].event;
        sample.context.decimals = reader->types[i].decimals;
        builder_set_sample_count(builder, &sample.context, pprof_count_samples(&counts[i], record));
        sample.weight = pprof_magnitude(record->values[i]);
        if (!builder_add_sample(builder, &sample, error))
            return false;
    }
    return true;
}

static bool read_records(struct pprof_reader *reader, GError **error)
{
    const Pprof__Profile *profile = reader->message->profile;
    declare_events(reader);
    add_facts(reader->message);
    if (!check_values(reader, error) || !choose_types(reader, error))
        return false;
    g_autofree struct count_source *counts = pprof_find_count_sources(reader->message);
    if (reader->message->has_bad_reference)
        return error_set(error,
                         "is a damaged pprof profile: it refers to a string or a function that is missing");
    for (size_t i = 0; i < profile->n_samples; i++) {
        reader->message->builder->summary.progress = (double)i / (double)profile->n_samples;
        if (!add_record(reader, i, counts, error)) {
            g_prefix_error(error, "sample %zu: ", i + 1);
            return false;
        }
    }
    return true;
}

static bool read_profile(struct builder *builder, const Pprof__Profile *profile, GError **error)
{
    if (!profile->n_strings || !profile->n_measures)
        return error_set(error, "is a cut-off pprof profile: it has no %s",
                         profile->n_strings ? "sample types" : "string table");
    g_autofree const char **texts = g_new0(const char *, profile->n_strings);
    g_autofree struct sample_type *types = g_new0(struct sample_type, profile->n_measures);
    struct pprof_message message = {profile, builder, .texts = texts};
    struct pprof_reader reader = {&message, .types = types};
    pprof_frames_init(&reader.frames, &message);
    pprof_labels_init(&reader.labels, &message);
    const bool imported = read_records(&reader, error);
    pprof_labels_deinit(&reader.labels);
    pprof_frames_deinit(&reader.frames);
    return imported;
}

static void *allocate_in_arena(void *arena, size_t size)
{
    return arena_alloc(arena, size, sizeof(uint64_t));
}

static void leave_to_arena(void *arena G_GNUC_UNUSED, void *pointer G_GNUC_UNUSED)
{
}

bool pprof_import(const struct importer *importer, struct byte_stream *stream, GError **error)
{
    builder_set_format(importer->builder, "pprof");
    const bool is_known_too_large = !stream->inflater && stream->file_size > MAX_PPROF_SIZE;
    const size_t size = is_known_too_large ? stream->file_size : byte_stream_fill(stream, MAX_PPROF_SIZE + 1);
    if (size > MAX_PPROF_SIZE)
        return error_set(error, "is past the limit of 2 GiB of unpacked pprof");

    struct arena arena = {0};
    ProtobufCAllocator allocator = {allocate_in_arena, leave_to_arena, &arena};
    const Pprof__Profile *profile = pprof__profile__unpack(&allocator, size, byte_stream_bytes(stream));
    const bool imported =
        profile ? read_profile(importer->builder, profile, error)
                : error_set(error, "is a cut-off or damaged pprof profile: its %zu bytes do not parse", size);
    arena_deinit(&arena);
    return imported;
}
