#include "import/perf/header.h"

#include "import/perf/features.h"

#include <inttypes.h>

enum { SECTION_SIZE = 16, EVENT_TYPE_SIZE = 72, FEATURE_BYTES = FEATURE_BITS / 8 };

/* Reads an offset and a size, and returns that part of the file. */
static struct cursor follow_section(struct cursor *reference, struct cursor file)
{
    cursor_take(&file, cursor_u64(reference));
    struct cursor section = cursor_slice(&file, cursor_u64(reference));
    section.failed |= reference->failed;
    return section;
}

static bool read_attributes(struct recording *recording, struct cursor table, uint64_t entry_size,
                            struct cursor file, GError **error)
{
    if (table.failed)
        return error_set(
            error,
            "is cut off or damaged: the table of its events, without which samples cannot be read, is gone");
    if (entry_size < SMALLEST_ATTRIBUTE + SECTION_SIZE || entry_size > cursor_left(&table))
        return error_set(error, "is damaged at offset 16: %" PRIu64 " bytes cannot be the size of an event",
                         entry_size);
    /* Lists of ids do not overlap in a sound file; in another, reading each could take forever. */
    size_t room_for_ids = cursor_left(&file);
    while (cursor_left(&table) >= entry_size) {
        const struct cursor layout = cursor_slice(&table, entry_size - SECTION_SIZE);
        const struct cursor ids = follow_section(&table, file);
        if (cursor_left(&ids) > room_for_ids)
            return error_set(error, "is damaged: its events' lists of ids overlap");
        room_for_ids -= cursor_left(&ids);
        attribute_table_add(&recording->attributes, layout, ids);
    }
    return true;
}

static bool bitmap_has(const uint8_t *bitmap, unsigned bit, bool big_endian, unsigned word_size)
{
    const unsigned byte = bit / 8;
    return bitmap[big_endian ? byte ^ (word_size - 1) : byte] >> bit % 8 & 1;
}

/* Returns whether all were there. */
static bool read_features(struct recording *recording, const uint8_t *bitmap, struct cursor table,
                          struct cursor file)
{
    /* The bitmap is made of the recording machine's longs. Every perf sets the bit for the host's name. */
    const bool big_endian = cursor_is_big_endian(&file);
    const unsigned word_size = !bitmap_has(bitmap, FEATURE_HOSTNAME, big_endian, 8) &&
                                       bitmap_has(bitmap, FEATURE_HOSTNAME, big_endian, 4)
                                   ? 4
                                   : 8;
    bool is_whole = true;
    for (unsigned feature = 0; feature < FEATURE_BITS; feature++) {
        if (!bitmap_has(bitmap, feature, big_endian, word_size))
            continue;
        const struct cursor section = follow_section(&table, file);
        if (section.failed)
            is_whole = false;
        else
            features_read(recording, feature, section);
    }
    return is_whole;
}

bool header_read(struct recording *recording, struct cursor file, struct data_section *data, GError **error)
{
    struct cursor header = file;
    cursor_u64(&header); /* the magic number */
    const uint64_t header_size = cursor_u64(&header);
    const uint64_t entry_size = cursor_u64(&header);
    const struct cursor attributes = follow_section(&header, file);
    const uint64_t start = cursor_u64(&header);
    const uint64_t size = cursor_u64(&header);
    struct cursor event_types = follow_section(&header, file);
    const bool has_bitmap = header_size >= (uint64_t)(header.at - file.at) + FEATURE_BYTES;
    const uint8_t *bitmap = has_bitmap ? cursor_take(&header, FEATURE_BYTES) : NULL;
    if (header.failed)
        return error_set(error, "is cut off inside its header, at offset %zu", cursor_left(&file));
    if (!read_attributes(recording, attributes, entry_size, file, error))
        return false;
    if (start > cursor_left(&file))
        return error_set(
            error, "is cut off or damaged: its records should start at offset %" PRIu64 ", past its end",
            start);

    const uint64_t present = cursor_left(&file) - start;
    *data = (struct data_section){start, start + (size ? MIN(size, present) : present), size == 0,
                                  .is_cut = size > present};
    struct cursor after_data = file;
    cursor_take(&after_data, data->end);
    if (bitmap && !data->is_unfinished && !data->is_cut)
        data->lacks_features = !read_features(recording, bitmap, after_data, file);
    while (cursor_left(&event_types) >= EVENT_TYPE_SIZE)
        features_read_event_type(recording, cursor_slice(&event_types, EVENT_TYPE_SIZE));
    features_declare_events(recording);
    return true;
}
