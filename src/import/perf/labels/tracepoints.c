#include "import/perf/labels/tracepoints.h"

#include <event-parse.h>
#include <inttypes.h>

enum { LONGEST_FORMAT = 1 << 16 };

static const char magic[] = "\027\010\104tracing";

static void clear_field(void *field)
{
    g_free(((struct tracepoint_field *)field)->name);
}

struct tracepoint *tracepoint_retain(struct tracepoint *tracepoint)
{
    refcount_retain(&tracepoint->refcount);
    return tracepoint;
}

void tracepoint_release(struct tracepoint *tracepoint)
{
    if (!refcount_release(&tracepoint->refcount))
        return;
    g_free(tracepoint->name);
    g_array_unref(tracepoint->fields);
    g_free(tracepoint);
}

static enum field_form form_of(const struct tep_format_field *field)
{
    if (field->flags & TEP_FIELD_IS_STRING && strstr(field->type, "char"))
        return FIELD_TEXT;
    if (field->flags & TEP_FIELD_IS_POINTER)
        return FIELD_POINTER;
    return field->flags & TEP_FIELD_IS_SIGNED ? FIELD_SIGNED : FIELD_UNSIGNED;
}

static void copy_fields(const struct tep_format_field *field, bool is_common, GArray *fields)
{
    for (; field; field = field->next) {
        const bool is_array = field->flags & TEP_FIELD_IS_ARRAY;
        const struct tracepoint_field copy = {
            .name = g_strdup(field->name),
            .offset = (uint32_t)field->offset,
            .size = (uint32_t)field->size,
            .element_size = is_array ? field->elementsize : (uint32_t)field->size,
            .form = form_of(field),
            .is_dynamic = field->flags & TEP_FIELD_IS_DYNAMIC,
            .is_relative = field->flags & TEP_FIELD_IS_RELATIVE,
            .is_common = is_common,
        };
        g_array_append_val(fields, copy);
    }
}

/* libtraceevent trusts its input, so it is given only lines of the form that the kernel writes. That leaves
 * out the print format, a C expression which is not needed. */
static GString *keep_field_lines(struct cursor format, GRegex *sound_line)
{
    g_autofree char *text = g_strndup((const char *)format.at, cursor_left(&format));
    g_auto(GStrv) lines = g_strsplit(text, "\n", -1);
    GString *kept = g_string_new(NULL);
    for (char **line = lines; *line && !g_str_has_prefix(*line, "print fmt:"); line++)
        if (g_regex_match(sound_line, *line, 0, NULL))
            g_string_append_printf(kept, "%s\n", *line);
    return g_string_append(kept, "print fmt: \"\"\n");
}

struct format_reader {
    struct cursor data;
    GRegex *sound_line;
    struct tep_handle *parser;
    GHashTable *tracepoints;
};

static void read_format(struct format_reader *reader, const char *system)
{
    const struct cursor format = cursor_slice(&reader->data, cursor_u64(&reader->data));
    if (!cursor_left(&format) || cursor_left(&format) > LONGEST_FORMAT)
        return;
    g_autoptr(GString) text = keep_field_lines(format, reader->sound_line);
    struct tep_event *event = NULL;
    if (tep_parse_format(reader->parser, &event, text->str, text->len, system) != TEP_ERRNO__SUCCESS ||
        !event)
        return;
    struct tracepoint *tracepoint = g_new(struct tracepoint, 1);
    *tracepoint = (struct tracepoint){.id = (uint64_t)event->id,
                                      g_strconcat(system, ":", event->name, NULL),
                                      reader->data.swap,
                                      g_array_new(FALSE, FALSE, sizeof(struct tracepoint_field))};
    refcount_init(&tracepoint->refcount);
    g_array_set_clear_func(tracepoint->fields, clear_field);
    copy_fields(event->format.common_fields, true, tracepoint->fields);
    copy_fields(event->format.fields, false, tracepoint->fields);
    g_hash_table_replace(reader->tracepoints, &tracepoint->id, tracepoint);
}

static void read_system(struct format_reader *reader, const char *system)
{
    for (uint32_t count = cursor_u32(&reader->data); count && !reader->data.failed; count--)
        read_format(reader, system);
}

static bool skip_preamble(struct cursor *data)
{
    const uint8_t *start = cursor_take(data, strlen(magic));
    if (!start || memcmp(start, magic, strlen(magic)) != 0)
        return false;
    cursor_string(data); /* the version */
    data->swap = (cursor_u8(data) != 0) != (G_BYTE_ORDER == G_BIG_ENDIAN);
    cursor_take(data, 5); /* the sizes of a long and of a page */
    for (int header = 0; header < 2; header++) {
        cursor_string(data);
        cursor_take(data, cursor_u64(data));
    }
    return !data->failed;
}

GHashTable *tracepoints_read(GBytes *tracing_data)
{
    size_t size;
    const void *bytes = g_bytes_get_data(tracing_data, &size);
    struct format_reader reader = {cursor_over(bytes, size, false),
                                   .tracepoints = g_hash_table_new_full(g_int64_hash, g_int64_equal, NULL,
                                                                        (GDestroyNotify)tracepoint_release)};
    if (!skip_preamble(&reader.data))
        return reader.tracepoints;
    reader.sound_line = g_regex_new("^(name: \\w+|ID: \\d{1,9}|format:||\tfield:\\w+( \\w+| ?\\*|\\[\\])* "
                                    "?(?<!\\w)\\w+(\\[[\\w +*()]*\\])?;"
                                    "\toffset:\\d{1,5};\tsize:\\d{1,5};(\tsigned:[01];)?)$",
                                    G_REGEX_RAW, 0, NULL);
    tep_set_loglevel(TEP_LOG_NONE);
    reader.parser = tep_alloc();
    read_system(&reader, "ftrace");
    for (uint32_t count = cursor_u32(&reader.data); count && !reader.data.failed; count--)
        read_system(&reader, cursor_string(&reader.data));
    tep_free(reader.parser);
    g_regex_unref(reader.sound_line);
    return reader.tracepoints;
}

const struct tracepoint_field *tracepoint_find_field(const struct tracepoint *tracepoint, const char *name)
{
    for (guint i = 0; i < tracepoint->fields->len; i++)
        if (g_strcmp0(g_array_index(tracepoint->fields, struct tracepoint_field, i).name, name) == 0)
            return &g_array_index(tracepoint->fields, struct tracepoint_field, i);
    return NULL;
}

static bool is_number_size(size_t size)
{
    return size == 1 || size == 2 || size == 4 || size == 8;
}

static int64_t read_element(struct cursor *value, size_t size, bool is_signed)
{
    const uint64_t bits = size == 1   ? cursor_u8(value)
                          : size == 2 ? cursor_u16(value)
                          : size == 4 ? cursor_u32(value)
                                      : cursor_u64(value);
    const uint64_t sign = is_signed ? 1ULL << (8 * size - 1) : 0;
    return (int64_t)((bits ^ sign) - sign);
}

bool tracepoint_read_number(const struct tracepoint_field *field, struct cursor payload, int64_t *number)
{
    if (!field || !is_number_size(field->size))
        return false;
    cursor_take(&payload, field->offset);
    *number = read_element(&payload, field->size, field->form == FIELD_SIGNED);
    return !payload.failed;
}

/* A dynamic field holds the length of its value in the upper half, and the offset in the lower. */
static struct cursor find_value(const struct tracepoint_field *field, struct cursor payload)
{
    struct cursor rest = payload;
    cursor_take(&rest, field->offset);
    if (!field->is_dynamic)
        return cursor_slice(&rest, field->size ? field->size : cursor_left(&rest));
    const uint32_t place = cursor_u32(&rest);
    struct cursor *base = field->is_relative || rest.failed ? &rest : &payload;
    cursor_take(base, place & UINT16_MAX);
    return cursor_slice(base, place >> 16);
}

static void append_numbers(GString *text, const struct tracepoint_field *field, struct cursor value)
{
    const size_t size = is_number_size(field->element_size) ? field->element_size : 1;
    while (cursor_left(&value) >= size) {
        const int64_t number = read_element(&value, size, field->form == FIELD_SIGNED);
        if (text->len)
            g_string_append_c(text, ' ');
        /* An unsigned number this large is an address in the kernel, or a mask. */
        if (field->form == FIELD_POINTER || (field->form == FIELD_UNSIGNED && number < 0))
            g_string_append_printf(text, "%#" PRIx64, (uint64_t)number);
        else
            g_string_append_printf(text, "%" PRId64, number);
    }
}

bool tracepoint_visit_fields(const struct tracepoint *tracepoint, struct cursor payload, label_visitor *visit,
                             void *data)
{
    g_autoptr(GString) text = g_string_new(NULL);
    for (guint i = 0; i < tracepoint->fields->len; i++) {
        const struct tracepoint_field *field = &g_array_index(tracepoint->fields, struct tracepoint_field, i);
        const struct cursor value = find_value(field, payload);
        if (field->is_common || value.failed || !value.at)
            continue;
        g_string_truncate(text, 0);
        if (field->form == FIELD_TEXT)
            g_string_append_len(text, (const char *)value.at,
                                (gssize)strnlen((const char *)value.at, cursor_left(&value)));
        else
            append_numbers(text, field, value);
        const bool is_number = field->form <= FIELD_SIGNED && cursor_left(&value) == field->element_size &&
                               !strchr(text->str, 'x');
        if (!visit(data, &(struct label){field->name, text->str, is_number}))
            return false;
    }
    return true;
}
