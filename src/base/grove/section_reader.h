/* Unpacks one section of a .grove file and reads its values. Once a value is missing or out of bounds, the
 * section has failed and gives zeros, so a parser checks once for each record. One thread for each struct. */
#pragma once

#include "base/containers/string_pool.h"
#include "base/cursor.h"
#include "base/grove/format.h"

#include <glib.h>

struct section_header {
    char tag[GROVE_TAG_SIZE + 1];
    uint32_t packed_size;
    uint32_t size;
    uint32_t checksum;
};

struct section_reader {
    uint8_t *bytes;
    struct cursor cursor;
    GPtrArray *strings;
};

struct section_header section_header_read(const uint8_t *start);
bool section_is_within_limits(const struct section_header *header);

/* `start` is a whole section within the limits, with its header; or NULL, which fails. */
void section_reader_init(struct section_reader *section, const uint8_t *start);
/* Takes a zeroed one too. Strings and bytes from the section last until then. */
void section_reader_deinit(struct section_reader *section);

static inline bool section_is_sound(const struct section_reader *section)
{
    return !section->cursor.failed;
}

static inline bool section_has_more(const struct section_reader *section)
{
    return cursor_left(&section->cursor) > 0;
}

/* Fails the section unless the condition holds. Returns whether it is still sound. */
static inline bool section_expect(struct section_reader *section, bool condition)
{
    if (G_UNLIKELY(!condition))
        cursor_take(&section->cursor, UINT64_MAX);
    return section_is_sound(section);
}

static inline uint64_t get_number(struct section_reader *section)
{
    uint64_t number = 0;
    const uint8_t *at = section->cursor.at;
    for (unsigned shift = 0; at < section->cursor.end && shift < 64; shift += 7) {
        number |= (uint64_t)(*at & 0x7f) << shift;
        if (*at++ < 0x80) {
            section->cursor.at = at;
            return number;
        }
    }
    section_expect(section, false);
    return 0;
}

static inline int64_t get_signed(struct section_reader *section)
{
    const uint64_t number = get_number(section);
    return (int64_t)(number >> 1 ^ -(number & 1));
}

/* A number below `end`. */
static inline uint32_t get_below(struct section_reader *section, uint64_t end)
{
    const uint64_t number = get_number(section);
    return section_expect(section, number < end) ? (uint32_t)number : 0;
}

static inline uint32_t get_u32(struct section_reader *section)
{
    return get_below(section, UINT32_MAX + 1ULL);
}

/* How many things follow. Each takes at least a byte, so the count cannot ask for much memory. */
static inline uint32_t get_count(struct section_reader *section)
{
    return get_below(section, cursor_left(&section->cursor));
}

struct cursor get_bytes(struct section_reader *section);
/* May be NULL. */
const char *get_string(struct section_reader *section);
/* The same, for a section whose strings all go into `pool`. Each is hashed once, however often it is used. */
const char *get_pooled_string(struct section_reader *section, struct string_pool *pool);
/* Never NULL: that would fail the section. */
const char *get_text(struct section_reader *section);
/* Sets `object` to NULL or to one of `known`, and returns false. Or it returns true: the object is new, and
 * the caller reads it and adds it to `known`. */
bool get_reference(struct section_reader *section, const GPtrArray *known, const void **object);
