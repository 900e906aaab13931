/* Puts records in time order. perf writes each CPU's buffer in turn, and marks the end of each round of
 * turns: no later record is older than the newest one of the round before. */
#pragma once

#include "import/perf/record_copies.h"
#include "import/perf/recording.h"

struct queued_record {
    uint64_t time;
    const uint8_t *bytes;
};

struct record_order {
    struct recording *recording;
    struct queued_record *records;
    struct queued_record *spare; /* for merging */
    size_t count;
    size_t capacity;
    bool copies_records; /* the bytes that it is given do not stay in place */
    struct record_copies copies;
    GPtrArray *dispatched; /* the copies that may still be in the pipeline, oldest first; or NULL */
    uint64_t newest;
    uint64_t newest_of_last_round;

    /* Called after every few megabytes of records that were applied. */
    void (*on_progress)(void *reader, double share_of_queue);
    void *reader;
};

void record_order_deinit(struct record_order *order);

/* Takes a kernel record. One without a time is applied at once. */
bool record_order_add(struct record_order *order, const uint8_t *bytes, GError **error);
/* From here on, records are copied. Those in the queue are too. */
void record_order_start_copying(struct record_order *order);

bool record_order_finish_round(struct record_order *order, GError **error);
bool record_order_flush(struct record_order *order, GError **error);
/* The same, for a live stream that has been quiet for a while. */
bool record_order_flush_idle(struct record_order *order, GError **error);
