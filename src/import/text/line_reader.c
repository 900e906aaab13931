#include "import/text/line_reader.h"

#include <inttypes.h>
#include <string.h>

/* A short file with a few stray lines is still shown. A long one of nonsense is not read to its end. */
enum { MAX_LINE_SIZE = 16 << 20, FEW_LINES = 5, PLENTY_OF_LINES = 100000 };

static const char byte_order_mark[] = "\xef\xbb\xbf";

size_t text_lead_size(const uint8_t *start, size_t size)
{
    const size_t mark = strlen(byte_order_mark);
    size_t lead = size >= mark && memcmp(start, byte_order_mark, mark) == 0 ? mark : 0;
    while (lead < size && g_ascii_isspace(start[lead]))
        lead++;
    return lead;
}

void line_reader_init(struct line_reader *reader, struct byte_stream *stream)
{
    *reader = (struct line_reader){.stream = stream};
}

static void free_line(void *line)
{
    g_free(((struct text_line *)line)->text);
    g_free(line);
}

void line_reader_deinit(struct line_reader *reader)
{
    g_queue_clear_full(&reader->previewed, free_line);
    g_clear_pointer(&reader->replayed, free_line);
}

/* The length of the next line, which is then buffered whole unless it is past the limit. */
static size_t measure_line(struct byte_stream *stream, bool *is_ended)
{
    size_t searched = 0;
    while (searched <= MAX_LINE_SIZE) {
        const size_t buffered = byte_stream_fill(stream, searched + 1);
        const uint8_t *newline = memchr(byte_stream_bytes(stream) + searched, '\n', buffered - searched);
        *is_ended = newline != NULL;
        if (newline)
            return (size_t)(newline - byte_stream_bytes(stream));
        if (buffered == searched)
            break;
        searched = buffered;
    }
    return searched;
}

static bool take_line(struct line_reader *reader, struct text_line *line)
{
    struct byte_stream *stream = reader->stream;
    size_t length = measure_line(stream, &line->is_ended);
    /* What is left when the stream fails is only the start of a line. */
    if (stream->error || (!line->is_ended && (length == 0 || stream->was_cut)))
        return false;
    reader->lines_taken++;
    if (length > MAX_LINE_SIZE) {
        error_set(&stream->error, "line %" PRIu64 " is past the limit of 16 MiB", reader->lines_taken);
        return false;
    }
    char *text = (char *)byte_stream_bytes(stream);
    byte_stream_consume(stream, length + line->is_ended);
    while (length && g_ascii_isspace(text[length - 1]))
        length--;
    text[length] = '\0';
    /* A byte order mark is dropped from any line, because files get joined with cat. */
    const size_t mark = text[0] == byte_order_mark[0] && g_str_has_prefix(text, byte_order_mark) ? 3 : 0;
    line->text = text + mark;
    line->length = length - mark;
    return true;
}

bool line_reader_next(struct line_reader *reader, struct text_line *line)
{
    if (G_UNLIKELY(reader->unreadable > PLENTY_OF_LINES) && line_reader_is_mostly_nonsense(reader))
        return false;
    g_clear_pointer(&reader->replayed, free_line);
    reader->replayed = reader->previewed.length ? g_queue_pop_head(&reader->previewed) : NULL;
    if (reader->replayed)
        *line = *reader->replayed;
    else if (!take_line(reader, line))
        return false;
    reader->number++;
    reader->meaningful += line->length && line->text[0] != '#';
    return true;
}

const struct text_line *line_reader_preview(struct line_reader *reader)
{
    struct text_line line;
    if (!take_line(reader, &line))
        return NULL;
    line.text = g_memdup2(line.text, line.length + 1);
    g_queue_push_tail(&reader->previewed, g_memdup2(&line, sizeof line));
    return g_queue_peek_tail(&reader->previewed);
}

void line_reader_reject(struct line_reader *reader, uint64_t number)
{
    if (reader->unreadable++ == 0 || number < reader->first_unreadable)
        reader->first_unreadable = number;
}

bool line_reader_is_mostly_nonsense(const struct line_reader *reader)
{
    return reader->unreadable > FEW_LINES && reader->unreadable > reader->meaningful / 2;
}
