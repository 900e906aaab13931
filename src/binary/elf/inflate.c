#include "binary/elf/inflate.h"

#include <libdeflate.h>
#include <lzma.h>
#include <zstd.h>

/* The first two are the ELF ch_type values; older elf.h files lack the second. */
enum packing { PACKING_ZLIB = 1, PACKING_ZSTD = 2, PACKING_NONE, PACKING_UNKNOWN };

enum { MAX_RATIO = 4096, MAX_MINI_DEBUG_INFO = 1 << 29 };

struct payload {
    enum packing packing;
    uint64_t inflated_size;
    struct cursor bytes;
};

bool elf_section_is_compressed(const struct elf_section *section)
{
    return (section->flags & SHF_COMPRESSED) || g_str_has_prefix(section->name, ".zdebug");
}

static void read_elf_header(const struct elf_file *file, struct payload *payload)
{
    const uint32_t type = cursor_u32(&payload->bytes);
    payload->packing = type == PACKING_ZLIB || type == PACKING_ZSTD ? type : PACKING_UNKNOWN;
    cursor_take(&payload->bytes, file->is_64_bit ? 4 : 0);
    payload->inflated_size = elf_read_word(file, &payload->bytes);
    elf_read_word(file, &payload->bytes);
}

static void read_gnu_header(struct payload *payload)
{
    const uint8_t *magic = cursor_take(&payload->bytes, 4);
    payload->packing = magic && memcmp(magic, "ZLIB", 4) == 0 ? PACKING_ZLIB : PACKING_UNKNOWN;
    payload->bytes.swap = G_BYTE_ORDER != G_BIG_ENDIAN;
    payload->inflated_size = cursor_u64(&payload->bytes);
}

static struct payload find_payload(const struct elf_file *file, const struct elf_section *section)
{
    struct payload payload = {PACKING_NONE, section->size, elf_section_cursor(file, section)};
    if (section->flags & SHF_COMPRESSED)
        read_elf_header(file, &payload);
    else if (elf_section_is_compressed(section))
        read_gnu_header(&payload);
    if (payload.bytes.failed || payload.inflated_size / MAX_RATIO > section->size)
        payload.packing = PACKING_UNKNOWN;
    return payload;
}

uint64_t elf_section_inflated_size(const struct elf_file *file, const struct elf_section *section)
{
    const struct payload payload = find_payload(file, section);
    return payload.packing == PACKING_UNKNOWN ? 0 : payload.inflated_size;
}

static bool inflate_zlib(const struct payload *payload, uint8_t *target)
{
    struct libdeflate_decompressor *decompressor = libdeflate_alloc_decompressor();
    const bool inflated = decompressor && libdeflate_zlib_decompress(
                                              decompressor, payload->bytes.at, cursor_left(&payload->bytes),
                                              target, payload->inflated_size, NULL) == LIBDEFLATE_SUCCESS;
    libdeflate_free_decompressor(decompressor);
    return inflated;
}

static bool inflate_payload(const struct payload *payload, uint8_t *target)
{
    switch (payload->packing) {
    case PACKING_ZLIB:
        return inflate_zlib(payload, target);
    case PACKING_ZSTD:
        return ZSTD_decompress(target, payload->inflated_size, payload->bytes.at,
                               cursor_left(&payload->bytes)) == payload->inflated_size;
    case PACKING_NONE:
        if (payload->bytes.at)
            memcpy(target, payload->bytes.at, payload->inflated_size);
        return true;
    default:
        return false;
    }
}

bool elf_section_inflate(const struct elf_file *file, const struct elf_section *section, uint8_t *target)
{
    const struct payload payload = find_payload(file, section);
    const bool inflated = inflate_payload(&payload, target);
    mapped_file_release(&file->mapping, (size_t)(section->bytes - file->bytes), section->size);
    return inflated;
}

static uint8_t *inflate_xz(const struct elf_section *section, size_t *size)
{
    lzma_stream stream = {.next_in = section->bytes, .avail_in = section->size};
    g_autofree uint8_t *bytes = NULL;
    lzma_ret result = lzma_stream_decoder(&stream, MAX_MINI_DEBUG_INFO, 0);
    for (size_t room = 1 << 16; result == LZMA_OK && room <= MAX_MINI_DEBUG_INFO; room *= 2) {
        bytes = g_realloc(bytes, room);
        stream.next_out = bytes + stream.total_out;
        stream.avail_out = room - stream.total_out;
        result = lzma_code(&stream, LZMA_FINISH);
    }
    *size = stream.total_out;
    lzma_end(&stream);
    return result == LZMA_STREAM_END ? g_steal_pointer(&bytes) : NULL;
}

struct elf_file *elf_file_unpack_mini_debug_info(const struct elf_file *file)
{
    const struct elf_section *section = elf_file_section(file, ".gnu_debugdata");
    size_t size;
    uint8_t *bytes = section ? inflate_xz(section, &size) : NULL;
    return bytes ? elf_file_from_memory(file->path, bytes, size) : NULL;
}
