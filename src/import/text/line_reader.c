#include "import/text/line_reader.h"

#include <inttypes.h>
#include <string.h>

enum { MAX_LINE_SIZE = 16 << 20 };

static const char byte_order_mark[] = "\xef\xbb\xbf";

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
    /* On any line, since files get joined with cat. */
    const size_t mark = text[0] == byte_order_mark[0] && g_str_has_prefix(text, byte_order_mark) ? 3 : 0;
    line->text = text + mark;
    line->length = length - mark;
    return true;
}

bool line_reader_next(struct line_reader *reader, struct text_line *line)
{
    g_clear_pointer(&reader->replayed, free_line);
    reader->replayed = reader->previewed.length ? g_queue_pop_head(&reader->previewed) : NULL;
    if (reader->replayed)
        *line = *reader->replayed;
    else if (!take_line(reader, line))
        return false;
    reader->number++;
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
