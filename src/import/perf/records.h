/* Splits a run of bytes into records, unpacks the compressed ones, and sends each to where it is applied. */
#pragma once

#include "import/perf/order.h"

#include <zstd.h>

/* One zstd stream runs through all the compressed records of a file, and inner records straddle them. */
struct unpacker {
    ZSTD_DStream *stream;
    uint8_t *buffer;
    size_t used;
};

struct record_reader {
    struct record_order *order;
    struct unpacker unpacker;
    bool ignores_rounds; /* other files of the same recording are still to come */
    uint64_t rounds;
    const char *damage; /* why reading must stop, though what came before is good */
};

void record_reader_deinit(struct record_reader *reader);

/* At the end of the bytes. Sets `damage` if part of an unpacked record is left over. */
void record_reader_finish(struct record_reader *reader);

/* The size of the record whose header this is; 0, with `damage` set, if it cannot be one. */
size_t record_reader_measure(struct record_reader *reader, const uint8_t *header);

/* Handles one whole record, and says how many bytes of payload follow it outside its size. */
bool record_reader_take(struct record_reader *reader, const uint8_t *bytes, uint64_t *payload,
                        GError **error);
