/* The lines of a text profile, without a byte order mark, line endings or trailing blanks. Lines can be
 * looked at ahead and then read again. Loader thread. */
#pragma once

#include "import/byte_stream.h"

struct text_line {
    char *text; /* terminated; the reader of the line may change it; valid until the next call */
    size_t length;
    bool is_ended; /* by a newline */
};

struct line_reader {
    struct byte_stream *stream;
    GQueue previewed; /* struct text_line, owned */
    struct text_line *replayed;
    uint64_t number;      /* of the last line read, from 1 */
    uint64_t lines_taken; /* from the stream: those read and those previewed */
    uint64_t meaningful;  /* of the lines read, those that are neither blank nor start with # */
    uint64_t unreadable;
    uint64_t first_unreadable;
};

/* How many bytes at the start of a text are a byte order mark and blanks. */
size_t text_lead_size(const uint8_t *start, size_t size);

void line_reader_init(struct line_reader *reader, struct byte_stream *stream);
void line_reader_deinit(struct line_reader *reader);

/* False at the end, after very much nonsense, and on a line past the limit, which fails the stream. */
bool line_reader_next(struct line_reader *reader, struct text_line *line);

/* The next line not yet previewed, or NULL. It must not be changed. */
const struct text_line *line_reader_preview(struct line_reader *reader);

/* Counts a line as one that makes no sense. */
void line_reader_reject(struct line_reader *reader, uint64_t number);
bool line_reader_is_mostly_nonsense(const struct line_reader *reader);
