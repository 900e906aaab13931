#include "base/grove/section_reader.h"

#include <zstd.h>

struct section_header section_header_read(const uint8_t *start)
{
    struct cursor fields = cursor_over(start + GROVE_TAG_SIZE, SECTION_HEADER_SIZE - GROVE_TAG_SIZE,
                                       G_BYTE_ORDER == G_BIG_ENDIAN);
    struct section_header header = {0};
    memcpy(header.tag, start, GROVE_TAG_SIZE);
    header.packed_size = cursor_u32(&fields);
    header.size = cursor_u32(&fields);
    header.checksum = cursor_u32(&fields);
    return header;
}

bool section_is_within_limits(const struct section_header *header)
{
    return MAX(header->size, header->packed_size) <= MOST_SECTION_BYTES &&
           header->size <= (uint64_t)header->packed_size * most_ratio_of(header->tag);
}

void section_reader_init(struct section_reader *section, const uint8_t *start)
{
    const struct section_header header = start ? section_header_read(start) : (struct section_header){0};
    *section = (struct section_reader){g_malloc(header.size + 1), .strings = g_ptr_array_new()};
    section->cursor = cursor_over(section->bytes, header.size, false);
    section_expect(section, start && ZSTD_decompress(section->bytes, header.size, start + SECTION_HEADER_SIZE,
                                                     header.packed_size) == header.size);
}

void section_reader_deinit(struct section_reader *section)
{
    g_clear_pointer(&section->bytes, g_free);
    g_clear_pointer(&section->strings, g_ptr_array_unref);
}

struct cursor get_bytes(struct section_reader *section)
{
    return cursor_slice(&section->cursor, get_number(section));
}

bool get_reference(struct section_reader *section, const GPtrArray *known, const void **object)
{
    const uint32_t number = get_below(section, known->len + 2ULL);
    *object = number >= 2 ? known->pdata[number - 2] : NULL;
    return number == 1;
}

const char *get_string(struct section_reader *section)
{
    const void *text;
    if (get_reference(section, section->strings, &text))
        g_ptr_array_add(section->strings, (void *)(text = cursor_string(&section->cursor)));
    return text;
}

const char *get_pooled_string(struct section_reader *section, struct string_pool *pool)
{
    const void *text;
    if (get_reference(section, section->strings, &text))
        g_ptr_array_add(section->strings,
                        (void *)(text = string_pool_add(pool, cursor_string(&section->cursor))));
    return text;
}

const char *get_text(struct section_reader *section)
{
    const char *text = get_string(section);
    section_expect(section, text);
    return text ? text : "";
}
