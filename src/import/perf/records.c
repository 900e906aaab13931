#include "import/perf/records.h"

#include "import/perf/dispatch.h"

enum { UNPACKED_SIZE = 1 << 18, HIGHEST_PLAUSIBLE_TYPE = 0xffff };

void record_reader_deinit(struct record_reader *reader)
{
    ZSTD_freeDStream(reader->unpacker.stream);
    g_free(reader->unpacker.buffer);
}

void record_reader_finish(struct record_reader *reader)
{
    if (!reader->damage && reader->unpacker.used)
        reader->damage = "its compressed data ends inside a record";
}

size_t record_reader_measure(struct record_reader *reader, const uint8_t *header)
{
    const bool swap = reader->order->recording->swap;
    const uint32_t type = load_u32(header, swap);
    const size_t size = load_u16(header + 6, swap);
    if (size >= RECORD_HEADER_SIZE && type != 0 && type <= HIGHEST_PLAUSIBLE_TYPE)
        return size;
    reader->damage = "what follows is not a record";
    return 0;
}

static bool take_plain(struct record_reader *reader, const uint8_t *bytes, GError **error)
{
    struct recording *recording = reader->order->recording;
    const uint32_t type = load_u32(bytes, recording->swap);
    if (type < RECORD_ATTR)
        return record_order_add(reader->order, bytes, error);
    if (type == RECORD_FINISHED_ROUND && !reader->ignores_rounds) {
        reader->rounds++;
        return record_order_finish_round(reader->order, error);
    }
    const struct record record = record_at(bytes, recording->swap);
    dispatch_description(recording, &record);
    return true;
}

static bool take_unpacked(struct record_reader *reader, GError **error)
{
    struct unpacker *unpacker = &reader->unpacker;
    size_t at = 0;
    while (unpacker->used - at >= RECORD_HEADER_SIZE) {
        const size_t size = record_reader_measure(reader, unpacker->buffer + at);
        if (!size || size > unpacker->used - at)
            break;
        if (!take_plain(reader, unpacker->buffer + at, error))
            return false;
        at += size;
    }
    unpacker->used -= at;
    memmove(unpacker->buffer, unpacker->buffer + at, unpacker->used);
    return true;
}

static bool unpack(struct record_reader *reader, struct cursor packed, GError **error)
{
    struct unpacker *unpacker = &reader->unpacker;
    if (!unpacker->stream) {
        unpacker->stream = ZSTD_createDStream();
        unpacker->buffer = g_malloc(UNPACKED_SIZE);
        record_order_start_copying(reader->order);
        if (!unpacker->stream)
            g_error("out of memory");
    }
    ZSTD_inBuffer input = {packed.at, cursor_left(&packed), 0};
    /* A full buffer may mean that zstd holds more, though it has taken all the input. */
    for (bool is_full = false; !reader->damage && (input.pos < input.size || is_full);) {
        ZSTD_outBuffer output = {unpacker->buffer, UNPACKED_SIZE, unpacker->used};
        if (ZSTD_isError(ZSTD_decompressStream(unpacker->stream, &output, &input))) {
            reader->damage = "its compressed data is damaged";
            break;
        }
        is_full = output.pos == output.size;
        unpacker->used = output.pos;
        if (!take_unpacked(reader, error))
            return false;
    }
    return true;
}

bool record_reader_take(struct record_reader *reader, const uint8_t *bytes, uint64_t *payload, GError **error)
{
    struct record record = record_at(bytes, reader->order->recording->swap);
    *payload = 0;
    switch (record.type) {
    case RECORD_AUXTRACE:
        *payload = cursor_u64(&record.body);
        return true;
    case RECORD_TRACING_DATA:
        *payload = cursor_u32(&record.body);
        return true;
    case RECORD_COMPRESSED:
        return unpack(reader, record.body, error);
    case RECORD_COMPRESSED2: {
        const struct cursor packed = cursor_slice(&record.body, cursor_u64(&record.body));
        if (packed.failed)
            reader->damage = "a compressed record is shorter than it says";
        return unpack(reader, packed, error);
    }
    default:
        return take_plain(reader, bytes, error);
    }
}
