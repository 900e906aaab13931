/* Buffered reading of a file or a pipe, through gzip if asked. A read that fails looks like the end, and
 * leaves its cause in `error`. Loader thread. */
#pragma once

#include "import/import.h"

#include <sys/stat.h>

/* How much of its start tells a file's format. */
enum { SNIFFED_SIZE = 1024 };

struct byte_stream {
    const struct importer *importer;
    int descriptor;
    bool is_regular;
    uint64_t file_size;
    uint64_t bytes_read; /* from the descriptor */
    uint64_t offset;     /* of the next byte that the reader sees */

    uint8_t *buffer;
    size_t capacity;
    size_t start;
    size_t end;
    struct inflater *inflater;

    bool ended;
    bool was_cut; /* the gzip data stopped early */
    GError *error;

    /* Called when a pipe has run dry, before what has been read is shown. */
    void (*on_pause)(void *reader);
    /* Called when a live stream has been quiet for a while. */
    void (*on_idle)(void *reader);
    void *reader;
};

void byte_stream_init(struct byte_stream *stream, const struct importer *importer, int descriptor);
void byte_stream_deinit(struct byte_stream *stream);

/* From here on the bytes are gzip data. */
void byte_stream_start_inflating(struct byte_stream *stream);

/* Waits until `wanted` bytes are buffered or the stream ends. Returns how many are. They may move. */
size_t byte_stream_fill(struct byte_stream *stream, size_t wanted);

static inline uint8_t *byte_stream_bytes(const struct byte_stream *stream)
{
    return stream->buffer + stream->start;
}

/* Steps over buffered bytes. */
static inline void byte_stream_consume(struct byte_stream *stream, size_t size)
{
    stream->start += size;
    stream->offset += size;
}

/* Steps over any number of bytes. False if the stream ends first. */
bool byte_stream_skip(struct byte_stream *stream, uint64_t size);
