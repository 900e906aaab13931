#include "import/script/script.h"

#include "import/script/script_stack.h"
#include "profile/event_name.h"

#include <string.h>

enum sample_state {
    BETWEEN_SAMPLES,
    AFTER_NAME, /* after a bare name, which was a header only if frames follow */
    AFTER_HEADER,
    AFTER_BLANK, /* the sample goes on if frames follow, as in double-spaced text */
    IN_FRAMES,
    IN_OTHER_RECORD,
};

struct script_reader {
    struct builder *builder;
    struct line_reader *lines;
    struct script_stack stack;
    GHashTable *events[2]; /* pooled name to event index + 1, without and with a period */
    enum sample_state state;
    struct new_sample sample;
    uint64_t header_line;
    bool has_own_frame; /* from the header line; frame lines replace it */
    bool has_headers;
    bool has_telling_headers; /* headers have had a time or an event, so a bare name is no header */
    bool has_tabs;
};

static event_id event_named(struct script_reader *reader, struct span name, bool has_period)
{
    struct string_pool *strings = &reader->builder->profile.strings;
    const char *key = name.text ? string_pool_add_text(strings, name.text, name.length)
                                : string_pool_add(strings, "samples");
    const bool is_time = has_period && event_name_is_clock(key);
    uint32_t number = GPOINTER_TO_UINT(g_hash_table_lookup(reader->events[is_time], key));
    if (!number) {
        number = builder_declare_event(reader->builder, key, is_time ? "nanoseconds" : "count").index + 1;
        g_hash_table_insert(reader->events[is_time], (void *)key, GUINT_TO_POINTER(number));
    }
    return (event_id){number - 1};
}

static bool finish_sample(struct script_reader *reader, GError **error)
{
    const enum sample_state state = reader->state;
    reader->state = BETWEEN_SAMPLES;
    if (state == AFTER_NAME)
        line_reader_reject(reader->lines, reader->header_line);
    if (state == BETWEEN_SAMPLES || state == AFTER_NAME || state == IN_OTHER_RECORD)
        return true;
    script_stack_finish(&reader->stack);
    reader->sample.frames = (const frame_id *)reader->stack.frames->data;
    reader->sample.depth = reader->stack.frames->len;
    return builder_add_sample(reader->builder, &reader->sample, error);
}

static void begin_sample(struct script_reader *reader, const struct script_header *header)
{
    reader->state = header->is_sample ? AFTER_HEADER : IN_OTHER_RECORD;
    if (!header->is_sample)
        return;
    struct string_pool *strings = &reader->builder->profile.strings;
    reader->sample = (struct new_sample){
        .context = {.comm = header->comm.text
                                ? string_pool_add_text(strings, header->comm.text, header->comm.length)
                                : NULL,
                    .pid = header->pid,
                    .tid = header->tid,
                    .cpu = header->cpu,
                    .event = event_named(reader, header->event, header->has_period)},
        .time = header->time,
        .weight = header->has_period ? header->period : 1,
    };
    reader->header_line = reader->lines->number;
    reader->has_own_frame =
        header->frame && script_stack_add(&reader->stack, header->frame, script_frame_length(header->frame));
}

static bool read_frame(struct script_reader *reader, const struct text_line *line, GError **error)
{
    struct script_frame frame;
    if (!reader->has_headers && (reader->state == BETWEEN_SAMPLES || reader->state == IN_OTHER_RECORD) &&
        script_parse_frame(line->text, &frame))
        begin_sample(reader, &SCRIPT_EMPTY_HEADER);
    if (reader->state == IN_OTHER_RECORD)
        return true;
    if (reader->state != BETWEEN_SAMPLES && reader->has_own_frame)
        g_array_set_size(reader->stack.lines, 0);
    reader->has_own_frame = false;
    if (reader->state == BETWEEN_SAMPLES || !script_stack_add(&reader->stack, line->text, line->length)) {
        line_reader_reject(reader->lines, reader->lines->number);
        return true;
    }
    reader->state = IN_FRAMES;
    reader->has_tabs |= line->text[0] == '\t';
    return reader->stack.lines->len <= MAX_STACK_FRAMES || error_set_too_deep(error);
}

/* Frames are indented with a tab, unless an editor has changed it. */
static bool is_untabbed_frame(const struct script_reader *reader, const char *text,
                              const struct script_header *header, bool is_header)
{
    struct script_frame frame;
    if (reader->state == BETWEEN_SAMPLES || header->has_time || !header->is_sample ||
        !script_parse_frame(text, &frame))
        return false;
    if (reader->has_own_frame || (is_header && reader->state == IN_OTHER_RECORD) ||
        (header->event.text && (header->tid != UNKNOWN_NUMBER || header->has_period)))
        return false;
    return frame.module.text || frame.inlined || (!reader->has_tabs && (text[0] == ' ' || !is_header));
}

static bool read_fieldless_line(struct script_reader *reader, const struct text_line *line, GError **error)
{
    if (reader->has_telling_headers || line->length > LONGEST_COMM || reader->state == IN_FRAMES) {
        line_reader_reject(reader->lines, reader->lines->number);
        /* It may be a damaged header, whose frames must not join the sample before it. */
        return reader->state != AFTER_BLANK || finish_sample(reader, error);
    }
    if (!finish_sample(reader, error))
        return false;
    struct script_header header = SCRIPT_EMPTY_HEADER;
    header.comm = (struct span){line->text, line->length};
    begin_sample(reader, &header);
    reader->state = AFTER_NAME;
    return true;
}

static bool read_other_line(struct script_reader *reader, const struct text_line *line, GError **error)
{
    struct script_header header;
    struct script_source source;
    const bool is_header = script_parse_header(line->text, &header);
    if (line->text[0] == '#' && (line->text[1] == ' ' || !header.has_time))
        return true;
    if (!header.has_time && script_line_is_extra(line->text))
        return true;
    if (!header.has_time && reader->stack.lines->len && script_parse_source(line->text, &source)) {
        script_stack_set_source(&reader->stack, &source);
        return true;
    }
    if (is_untabbed_frame(reader, line->text, &header, is_header))
        return read_frame(reader, line, error);
    if (!is_header)
        return read_fieldless_line(reader, line, error);
    if (!finish_sample(reader, error))
        return false;
    reader->has_headers |= header.is_sample;
    reader->has_telling_headers |= header.is_sample && (header.has_time || header.event.text);
    begin_sample(reader, &header);
    return true;
}

static bool read_line(struct script_reader *reader, const struct text_line *line, GError **error)
{
    if (line->length == 0) {
        if (!reader->has_headers)
            return finish_sample(reader, error);
        if (reader->state == AFTER_HEADER || reader->state == IN_FRAMES)
            reader->state = AFTER_BLANK;
        return true;
    }
    return line->text[0] == '\t' ? read_frame(reader, line, error) : read_other_line(reader, line, error);
}

bool script_import(struct builder *builder, struct line_reader *lines, GError **error)
{
    g_autoptr(GHashTable) counted_events = g_hash_table_new(NULL, NULL);
    g_autoptr(GHashTable) timed_events = g_hash_table_new(NULL, NULL);
    struct script_reader reader = {builder, lines, .events = {counted_events, timed_events}};
    script_stack_init(&reader.stack, &builder->profile);
    builder_set_format(builder, "perf script text");

    bool succeeded = true;
    struct text_line line;
    while (succeeded && line_reader_next(lines, &line))
        succeeded = read_line(&reader, &line, error);
    succeeded = succeeded && finish_sample(&reader, error);
    script_stack_deinit(&reader.stack);
    return succeeded;
}
