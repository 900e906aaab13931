/* The GNU build id that ties a recording to one build of a file. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum {
    BUILD_ID_MAX_SIZE = 20, /* in a recording: perf cuts longer ones */
    BUILD_ID_CAPACITY = 64,
    BUILD_ID_TEXT_SIZE = 2 * BUILD_ID_CAPACITY + 1,
};

/* Zero beyond `size`. A size of 0 means that the id is not known. It has no padding, as it goes into keys. */
struct build_id {
    uint8_t bytes[BUILD_ID_CAPACITY];
    uint64_t size;
};

/* An id of only zeros is not known. */
struct build_id build_id_from_whole(const uint8_t *bytes, size_t size);
/* The same, cut as perf cuts it. */
struct build_id build_id_from_bytes(const uint8_t *bytes, size_t size);
/* Anything but hex digits gives an id that is not known. */
struct build_id build_id_from_text(const char *hex);

/* An id equals what a recording keeps of it: its first 20 bytes, which older ones pad with zeros. */
bool build_id_equal(const struct build_id *left, const struct build_id *right);
/* The same for all ids that are equal. */
uint64_t build_id_hash(const struct build_id *id);
const char *build_id_format(const struct build_id *id, char text[BUILD_ID_TEXT_SIZE]);
