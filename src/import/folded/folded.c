#include "import/folded/folded.h"

#include "import/text/decimal.h"
#include "profile/name_location.h"

#include <string.h>

struct folded_reader {
    struct builder *builder;
    unsigned columns;
    event_id events[2];
    struct string_pool names;
    GArray *frame_of_name; /* frame_id, by the name's number */
    frame_id *frames;      /* filled from the end, as a line has the root first and a sample the leaf */
    bool rounded;
};

bool folded_line_is_ignored(const struct text_line *line)
{
    const char *start = line->text + strspn(line->text, " \t");
    /* A thread or a function may be named "#1". So a line is a stack if no blank follows its #, and it has a
     * second frame and a weight. */
    if (start[0] == '#')
        return g_ascii_isspace(start[1]) || !strchr(start, ';') || !folded_line_count_weights(line);
    return line->length == 0;
}

/* Takes the last word off `*length` if it is a number. */
static bool take_weight(const char *text, size_t *length, struct decimal *weight)
{
    size_t start = *length;
    while (start && !g_ascii_isspace(text[start - 1]))
        start--;
    if (start == 0 || !decimal_parse(text + start, *length - start, weight))
        return false;
    while (start && g_ascii_isspace(text[start - 1]))
        start--;
    *length = start;
    return true;
}

unsigned folded_line_count_weights(const struct text_line *line)
{
    size_t length = line->length;
    struct decimal weight;
    unsigned count = 0;
    while (count < 2 && take_weight(line->text, &length, &weight))
        count++;
    return count;
}

static frame_id frame_named(struct folded_reader *reader, const char *name, size_t length)
{
    const uint32_t number = string_pool_number(&reader->names, name, length);
    if (number == reader->frame_of_name->len) {
        struct profile *profile = &reader->builder->profile;
        struct input_level level = {.name = length ? string_pool_at(&reader->names, number) : "[unknown]"};
        input_level_locate(&level, profile);
        const frame_id frame = profile_add_symbolized_frame(profile, UNKNOWN_MODULE, 0, &level, 1);
        g_array_append_val(reader->frame_of_name, frame);
    }
    return g_array_index(reader->frame_of_name, frame_id, number);
}

static bool parse_stack(struct folded_reader *reader, const char *text, size_t length,
                        struct new_sample *sample, GError **error)
{
    const char *end = text + length;
    while (text < end && g_ascii_isspace(*text))
        text++;
    text += text[0] == '\\' && text[strspn(text, "\\")] == '#';
    frame_id *leaf = reader->frames + MAX_STACK_FRAMES;
    while (text < end) {
        if (leaf == reader->frames)
            return error_set_too_deep(error);
        const char *separator = memchr(text, ';', (size_t)(end - text));
        *--leaf = frame_named(reader, text, (size_t)((separator ? separator : end) - text));
        text = separator ? separator + 1 : end;
    }
    sample->frames = leaf;
    sample->depth = (uint32_t)(reader->frames + MAX_STACK_FRAMES - leaf);
    return true;
}

static bool read_line(struct folded_reader *reader, struct line_reader *lines, const struct text_line *line,
                      GError **error)
{
    struct decimal weights[2] = {0};
    size_t length = line->length;
    for (unsigned column = reader->columns; column-- > 0;) {
        if (!take_weight(line->text, &length, &weights[column]) || memchr(line->text, 0, length)) {
            line_reader_reject(lines, lines->number);
            return true;
        }
    }
    struct new_sample sample = {.context = ANONYMOUS_CONTEXT};
    if (!parse_stack(reader, line->text, length, &sample, error))
        return false;
    for (unsigned column = 0; column < reader->columns; column++) {
        sample.context.event = reader->events[column];
        sample.context.decimals = (uint8_t)weights[column].decimals;
        sample.weight = weights[column].units;
        reader->rounded |= weights[column].was_rounded;
        /* In a comparison, 0 says that the stack is absent from that side. */
        if ((sample.weight || reader->columns == 1) && !builder_add_sample(reader->builder, &sample, error))
            return false;
    }
    return true;
}

static void declare_events(struct folded_reader *reader)
{
    struct builder *builder = reader->builder;
    builder_set_format(builder, reader->columns == 2 ? "differential folded stacks" : "folded stacks");
    reader->events[0] = builder_declare_event(builder, reader->columns == 2 ? "base" : "samples", "count");
    summary_event(&builder->summary, reader->events[0])->is_presummed = true;
    if (reader->columns == 1)
        return;
    reader->events[1] = builder_declare_event(builder, "new", "count");
    summary_event(&builder->summary, reader->events[1])->is_presummed = true;
    if (!builder->summary.has_default_event) {
        builder_set_default_event(builder, reader->events[1]);
        builder->summary.is_differential = true;
        builder->summary.base_event = reader->events[0];
    }
}

bool folded_import(struct builder *builder, struct line_reader *lines, bool is_differential, GError **error)
{
    g_autoptr(GArray) frame_of_name = g_array_new(FALSE, FALSE, sizeof(frame_id));
    g_autofree frame_id *frames = g_new(frame_id, MAX_STACK_FRAMES);
    struct folded_reader reader = {builder, is_differential ? 2 : 1, .frame_of_name = frame_of_name,
                                   .frames = frames};
    string_pool_init(&reader.names);
    declare_events(&reader);

    bool succeeded = true;
    struct text_line line;
    while (succeeded && line_reader_next(lines, &line))
        succeeded = folded_line_is_ignored(&line) || read_line(&reader, lines, &line, error);
    if (reader.rounded)
        builder_set_fault(builder, "rounded-weights", "weights with more than 9 decimals were rounded to 9.");
    string_pool_deinit(&reader.names);
    return succeeded;
}
