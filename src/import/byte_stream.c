#include "import/byte_stream.h"

#include <errno.h>
#include <poll.h>
#include <string.h>
#include <unistd.h>
#include <zlib.h>

enum { READ_SIZE = 1 << 17, GZIP_WINDOW_BITS = 16 + MAX_WBITS };

struct inflater {
    z_stream zlib;
    bool inside_member;
    uint8_t *packed;
};

void byte_stream_init(struct byte_stream *stream, const struct importer *importer, int descriptor)
{
    struct stat status = {0};
    fstat(descriptor, &status);
    *stream = (struct byte_stream){
        .importer = importer,
        .descriptor = descriptor,
        .is_regular = S_ISREG(status.st_mode),
        .file_size = (uint64_t)status.st_size,
        .buffer = g_malloc(READ_SIZE + 1),
        .capacity = READ_SIZE,
    };
}

void byte_stream_deinit(struct byte_stream *stream)
{
    if (stream->inflater) {
        inflateEnd(&stream->inflater->zlib);
        g_free(stream->inflater->packed);
        g_free(stream->inflater);
    }
    g_free(stream->buffer);
    g_clear_error(&stream->error);
}

/* A writer that is silent for less than this is only off its core. */
enum { PAUSE_MILLISECONDS = 2 };

static bool wait_for_bytes(struct byte_stream *stream)
{
    const struct importer *importer = stream->importer;
    struct pollfd readable = {.fd = stream->descriptor, .events = POLLIN};
    while (poll(&readable, 1, importer->wait ? 0 : -1) <= 0) {
        if (stream->on_pause && (importer->is_live || poll(&readable, 1, PAUSE_MILLISECONDS) <= 0))
            stream->on_pause(stream->reader);
        if (!builder_checkpoint(importer->builder, &stream->error))
            return false;
        const enum wait_result result =
            importer->wait ? importer->wait(importer->builder->listener, stream->descriptor) : WAIT_READY;
        if (result == WAIT_STOPPED)
            return error_set(&stream->error, "loading was stopped");
        if (result == WAIT_IDLE && stream->on_idle)
            stream->on_idle(stream->reader);
    }
    return true;
}

static size_t read_descriptor(struct byte_stream *stream, uint8_t *into, size_t room)
{
    ssize_t size;
    do {
        if (!stream->is_regular && !wait_for_bytes(stream))
            return 0;
        size = read(stream->descriptor, into, room);
    } while (size < 0 && (errno == EINTR || errno == EAGAIN));
    if (size < 0) {
        error_set(&stream->error, "%s", g_strerror(errno));
        return 0;
    }
    stream->bytes_read += (uint64_t)size;
    if (stream->is_regular && stream->file_size)
        stream->importer->builder->summary.progress =
            MIN(1.0, (double)stream->bytes_read / (double)stream->file_size);
    return (size_t)size;
}

static size_t read_inflated(struct byte_stream *stream, uint8_t *into, size_t room)
{
    struct inflater *inflater = stream->inflater;
    z_stream *zlib = &inflater->zlib;
    zlib->next_out = into;
    zlib->avail_out = (uInt)room;
    while (zlib->avail_out == room && !stream->was_cut) {
        const int status = inflate(zlib, Z_NO_FLUSH);
        if (status == Z_STREAM_END)
            inflateReset(zlib);
        if (status == Z_OK || status == Z_STREAM_END) {
            inflater->inside_member = status == Z_OK;
        } else if (status == Z_BUF_ERROR) {
            zlib->next_in = inflater->packed;
            zlib->avail_in = (uInt)read_descriptor(stream, inflater->packed, READ_SIZE);
            if (zlib->avail_in == 0) {
                stream->was_cut = inflater->inside_member;
                break;
            }
        } else {
            stream->was_cut = true;
        }
    }
    return room - zlib->avail_out;
}

void byte_stream_start_inflating(struct byte_stream *stream)
{
    struct inflater *inflater = g_new0(struct inflater, 1);
    inflater->packed = stream->buffer;
    inflater->zlib.next_in = byte_stream_bytes(stream);
    inflater->zlib.avail_in = (uInt)(stream->end - stream->start);
    if (inflateInit2(&inflater->zlib, GZIP_WINDOW_BITS) != Z_OK)
        g_error("out of memory");
    stream->inflater = inflater;
    stream->buffer = g_malloc(stream->capacity + 1);
    stream->start = stream->end = 0;
    stream->ended = false;
}

/* The buffer is one byte longer than its capacity, so that a reader can put a NUL after the last line. */
static void make_room(struct byte_stream *stream)
{
    if (stream->start) {
        memmove(stream->buffer, byte_stream_bytes(stream), stream->end - stream->start);
        stream->end -= stream->start;
        stream->start = 0;
    }
    if (stream->end == stream->capacity) {
        stream->capacity += stream->capacity / 2;
        stream->buffer = g_realloc(stream->buffer, stream->capacity + 1);
    }
}

size_t byte_stream_fill(struct byte_stream *stream, size_t wanted)
{
    while (stream->end - stream->start < wanted && !stream->ended) {
        make_room(stream);
        uint8_t *into = stream->buffer + stream->end;
        const size_t room = MIN(stream->capacity - stream->end, (size_t)READ_SIZE);
        const size_t size =
            stream->inflater ? read_inflated(stream, into, room) : read_descriptor(stream, into, room);
        stream->end += size;
        stream->ended = size == 0;
    }
    return stream->end - stream->start;
}

bool byte_stream_skip(struct byte_stream *stream, uint64_t size)
{
    while (size) {
        const size_t buffered = byte_stream_fill(stream, 1);
        if (!buffered)
            return false;
        const size_t step = MIN(buffered, size);
        byte_stream_consume(stream, step);
        size -= step;
    }
    return true;
}
