#include "import/perf/features.h"

#include "import/perf/simpleperf.h"

enum { BUILD_ID_FIELD_SIZE = 24, RECORDING_ID_LENGTH = 32 };

/* A length, then that many bytes, padded with NULs. The caller frees it. */
static char *read_text(struct cursor *section)
{
    const struct cursor text = cursor_slice(section, cursor_u32(section));
    return cursor_left(&text)
               ? g_strndup((const char *)text.at, strnlen((const char *)text.at, cursor_left(&text)))
               : g_strdup("");
}

static const char *read_fact(struct recording *recording, const char *label, struct cursor section)
{
    g_autofree char *text = read_text(&section);
    builder_add_fact(recording->builder, label, text);
    return string_pool_add(&recording->builder->profile.strings, text);
}

static void read_architecture(struct recording *recording, struct cursor section)
{
    const char *name = read_fact(recording, "architecture", section);
    recording->names_architecture = name[0] != '\0';
    recording->architecture = g_str_equal(name, "x86_64") ? ARCHITECTURE_X86_64
                              : g_str_has_prefix(name, "aarch64") || g_str_equal(name, "arm64")
                                  ? ARCHITECTURE_AARCH64
                                  : ARCHITECTURE_OTHER;
}

/* `callgrove record` marks its files with the word --output=callgrove:ID, or --output=callgrove:ID:wall. */
static void read_recorder_mark(struct recording *recording, const char *word)
{
    static const char prefix[] = "--output=callgrove:";
    if (!g_str_has_prefix(word, prefix))
        return;
    g_auto(GStrv) parts = g_strsplit(word + strlen(prefix), ":", 2);
    /* The id becomes part of file names. */
    if (!parts[0] || strlen(parts[0]) != RECORDING_ID_LENGTH ||
        strspn(parts[0], "0123456789abcdefABCDEF") != RECORDING_ID_LENGTH)
        return;
    recording->objects.origin.id = string_pool_add(&recording->objects.paths, parts[0]);
    recording->prefers_wall_time = g_strcmp0(parts[1], "wall") == 0;
}

static void read_command_line(struct recording *recording, struct cursor section)
{
    g_autoptr(GString) line = g_string_new(NULL);
    bool is_perf_option = true;
    for (uint32_t count = cursor_u32(&section); count && !section.failed; count--) {
        g_autofree char *word = read_text(&section);
        is_perf_option &= !g_str_equal(word, "--");
        if (is_perf_option)
            read_recorder_mark(recording, word);
        g_string_append_printf(line, "%s%s", line->len ? " " : "", word);
    }
    builder_add_fact(recording->builder, "command", line->str);
}

static void read_cpu_count(struct recording *recording, struct cursor section)
{
    cursor_u32(&section); /* present, before those online */
    recording->online_cpus = cursor_u32(&section);
    g_autofree char *count = g_strdup_printf("%u", recording->online_cpus);
    if (!section.failed)
        builder_add_fact(recording->builder, "cpus", count);
}

static void read_event_names(struct attribute_table *table, struct cursor section)
{
    const uint32_t count = cursor_u32(&section);
    const uint32_t layout_size = cursor_u32(&section);
    for (uint32_t i = 0; i < count && i < table->attributes->len; i++) {
        cursor_take(&section, layout_size);
        const uint64_t id_count = cursor_u32(&section);
        g_autofree char *name = read_text(&section);
        const struct cursor ids = cursor_slice(&section, id_count * sizeof(uint64_t));
        if (section.failed)
            return;
        struct cursor first = ids;
        struct attribute *attribute = id_count ? attribute_with_id(table, cursor_u64(&first)) : NULL;
        if (!attribute)
            attribute_table_add_ids(table, i, ids);
        attribute_set_name(attribute ? attribute : attribute_at(table, i), name, strlen(name));
    }
}

void features_read_event_type(struct recording *recording, struct cursor entry)
{
    const uint64_t config = cursor_u64(&entry);
    for (uint32_t i = 0; i < recording->attributes.attributes->len; i++) {
        struct attribute *attribute = attribute_at(&recording->attributes, i);
        if (attribute->config == config && !attribute->name) {
            attribute_set_name(attribute, (const char *)entry.at, cursor_left(&entry));
            return;
        }
    }
}

void features_read_build_id(struct recording *recording, const struct record *record)
{
    struct cursor body = record->body;
    cursor_u32(&body); /* pid */
    const uint8_t *field = cursor_take(&body, BUILD_ID_FIELD_SIZE);
    const char *path = cursor_string(&body);
    const enum cpu_mode mode = record->misc & MISC_MODE_MASK;
    if (body.failed || mode == MODE_GUEST_KERNEL || mode == MODE_GUEST_USER)
        return;
    const size_t size = record->misc & MISC_BUILD_ID_SIZE ? field[BUILD_ID_MAX_SIZE] : BUILD_ID_MAX_SIZE;
    code_objects_set_build_id(&recording->objects, path, mode == MODE_KERNEL,
                              build_id_from_bytes(field, size));
}

static void read_build_ids(struct recording *recording, struct cursor section)
{
    while (cursor_left(&section) >= RECORD_HEADER_SIZE) {
        const uint16_t size = load_u16(section.at + 6, section.swap);
        const uint8_t *bytes = cursor_take(&section, size);
        if (!bytes || size < RECORD_HEADER_SIZE)
            return;
        const struct record record = record_at(bytes, section.swap);
        features_read_build_id(recording, &record);
    }
}

void features_read(struct recording *recording, uint64_t feature, struct cursor section)
{
    switch (feature) {
    case FEATURE_TRACING_DATA:
        if (!recording->tracing_data)
            recording->tracing_data = g_bytes_new(section.at, cursor_left(&section));
        break;
    case FEATURE_SAMPLE_TIME:
        recording->first_time = cursor_u64(&section);
        recording->last_time = cursor_u64(&section);
        break;
    case FEATURE_BUILD_ID:
        read_build_ids(recording, section);
        break;
    case FEATURE_HOSTNAME:
        recording->objects.origin.host = read_fact(recording, "host", section);
        break;
    case FEATURE_OS_RELEASE:
        recording->objects.kernel_release = read_fact(recording, "kernel", section);
        break;
    case FEATURE_VERSION:
        read_fact(recording, "perf", section);
        break;
    case FEATURE_ARCHITECTURE:
        read_architecture(recording, section);
        break;
    case FEATURE_CPU_COUNT:
        read_cpu_count(recording, section);
        break;
    case FEATURE_CPU_NAME:
        read_fact(recording, "cpu", section);
        break;
    case FEATURE_COMMAND_LINE:
        read_command_line(recording, section);
        break;
    case FEATURE_EVENT_NAMES:
        g_clear_pointer(&recording->early_event_names, g_bytes_unref);
        recording->early_event_names = g_bytes_new(section.at, cursor_left(&section));
        break;
    case FEATURE_DIRECTORY:
        recording->is_directory_part = true;
        break;
    case FEATURE_SIMPLEPERF_FILES:
    case FEATURE_SIMPLEPERF_FILES2:
        if (recording->samples == 0) /* later, objects point into the tables that it would replace */
            simpleperf_read_files(section, feature == FEATURE_SIMPLEPERF_FILES2, recording->objects.symbols);
        break;
    case FEATURE_SIMPLEPERF_META:
        simpleperf_read_meta(section, &recording->attributes, recording->builder);
        break;
    default:
        break;
    }
}

void features_declare_events(struct recording *recording)
{
    if (recording->early_event_names) {
        size_t size;
        const void *bytes = g_bytes_get_data(recording->early_event_names, &size);
        read_event_names(&recording->attributes, cursor_over(bytes, size, recording->swap));
        g_clear_pointer(&recording->early_event_names, g_bytes_unref);
    }
    attribute_table_declare(&recording->attributes, recording->builder);
}
