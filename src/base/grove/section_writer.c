#include "base/grove/section_writer.h"

#include <libdeflate.h>
#include <string.h>
#include <zstd.h>

enum { COMPRESSION_LEVEL = 7, SKIPPABLE_HEADER_SIZE = 8 };

static void store_u32(uint8_t *to, size_t value)
{
    const uint32_t little = GUINT32_TO_LE((uint32_t)value);
    memcpy(to, &little, sizeof little);
}

static void write_summed(struct grove_file *file, uint8_t *header, size_t header_size, const void *body,
                         size_t body_size)
{
    const size_t summed = header_size - sizeof file->checksum;
    file->checksum = libdeflate_crc32(libdeflate_crc32(file->checksum, header, summed), body, body_size);
    store_u32(header + summed, file->checksum);
    fwrite(header, 1, header_size, file->out);
    fwrite(body, 1, body_size, file->out);
}

void grove_file_begin(struct grove_file *file, FILE *out)
{
    *file = (struct grove_file){out, .compressor = ZSTD_createCCtx()};
    uint8_t header[GROVE_HEADER_SIZE] = GROVE_MAGIC;
    store_u32(header + GROVE_MAGIC_SIZE, GROVE_VERSION);
    g_strlcpy((char *)header + GROVE_MAGIC_SIZE + 4, "callgrove " CALLGROVE_VERSION, GROVE_WRITER_SIZE);
    write_summed(file, header, sizeof header, "", 0);
}

/* What packs better than readers allow is padded with a frame that zstd skips. */
static size_t pad_to_ratio(uint8_t *packed, size_t packed_size, size_t size, size_t ratio)
{
    const size_t least = (size + ratio - 1) / ratio;
    if (packed_size >= least)
        return packed_size;
    store_u32(packed + packed_size, ZSTD_MAGIC_SKIPPABLE_START);
    store_u32(packed + packed_size + 4, least - packed_size);
    memset(packed + packed_size + SKIPPABLE_HEADER_SIZE, 0, least - packed_size);
    return least + SKIPPABLE_HEADER_SIZE;
}

static void write_section(struct grove_file *file, const char *tag, const char *bytes, size_t size)
{
    const size_t room = ZSTD_compressBound(size);
    g_autofree uint8_t *packed = g_malloc(room);
    size_t packed_size = ZSTD_compressCCtx(file->compressor, packed, room, bytes, size, COMPRESSION_LEVEL);
    if (ZSTD_isError(packed_size))
        g_error("failed to allocate memory for zstd");
    packed_size = pad_to_ratio(packed, packed_size, size, most_ratio_of(tag));
    file->is_too_large |= MAX(size, packed_size) > MOST_SECTION_BYTES;
    uint8_t header[SECTION_HEADER_SIZE];
    memcpy(header, tag, GROVE_TAG_SIZE);
    store_u32(header + GROVE_TAG_SIZE, packed_size);
    store_u32(header + GROVE_TAG_SIZE + 4, size);
    write_summed(file, header, sizeof header, packed, packed_size);
}

bool grove_file_end(struct grove_file *file, GError **error)
{
    write_section(file, TAG_END, "", 0);
    ZSTD_freeCCtx(file->compressor);
    return !file->is_too_large || error_set(error, "one module's code is past the format's limit of 1 GiB");
}

void section_writer_init(struct section_writer *section)
{
    section->bytes = g_string_new(NULL);
    string_pool_init(&section->strings);
}

void section_writer_deinit(struct section_writer *section)
{
    g_string_free(section->bytes, TRUE);
    string_pool_deinit(&section->strings);
}

void section_writer_flush(struct section_writer *section, struct grove_file *file, const char *tag)
{
    write_section(file, tag, section->bytes->str, section->bytes->len);
    section_writer_deinit(section);
    section_writer_init(section);
}

void put_number(struct section_writer *section, uint64_t number)
{
    for (; number >= 0x80; number >>= 7)
        g_string_append_c(section->bytes, (char)(number | 0x80));
    g_string_append_c(section->bytes, (char)number);
}

void put_signed(struct section_writer *section, int64_t number)
{
    put_number(section, (uint64_t)number << 1 ^ (number < 0 ? UINT64_MAX : 0));
}

void put_bytes(struct section_writer *section, const void *bytes, size_t size)
{
    put_number(section, size);
    g_string_append_len(section->bytes, bytes, (gssize)size);
}

static bool put_index(struct section_writer *section, uint32_t index, uint32_t known_count)
{
    put_number(section, index == known_count ? 1 : index + 2ULL);
    return index == known_count;
}

void put_string(struct section_writer *section, const char *text)
{
    const uint32_t count = section->strings.strings.count;
    if (!text)
        put_number(section, 0);
    else if (put_index(section, string_pool_number(&section->strings, text, strlen(text)), count))
        g_string_append_len(section->bytes, text, (gssize)strlen(text) + 1);
}

bool put_reference(struct section_writer *section, struct key_map *known, uint64_t key)
{
    const uint32_t count = known->count;
    if (key)
        return put_index(section, key_map_number(known, key), count);
    put_number(section, 0);
    return false;
}
