/* A toy archiver to practise on. It makes up some files, compresses them, and checks what it stored.
 * One loop takes most of its time, and table.patch mends it. */
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* Keeps a small function a frame of its own, as it would be in a program of many files. */
#define SEPARATE __attribute__((noinline))

enum { FILE_COUNT = 160, FILE_SIZE = 256 * 1024, SHORTEST_MATCH = 4, LONGEST_MATCH = 127, HASH_BITS = 12 };

struct buffer {
    size_t size;
    uint8_t bytes[2 * FILE_SIZE];
};

uint32_t crc_polynomial = 0xedb88320; /* not a constant, or a recent compiler would do the mending */

static inline uint32_t crc_byte(uint32_t crc, uint8_t byte)
{
    crc ^= byte;
    for (int bit = 0; bit < 8; bit++)
        crc = (crc >> 1) ^ (crc & 1) * crc_polynomial;
    return crc;
}

static inline uint32_t crc_bytes(uint32_t crc, const uint8_t *bytes, size_t size)
{
    for (size_t i = 0; i < size; i++)
        crc = crc_byte(crc, bytes[i]);
    return crc;
}

SEPARATE static uint32_t checksum(const struct buffer *buffer)
{
    return ~crc_bytes(~0U, buffer->bytes, buffer->size);
}

static inline uint32_t next_random(uint32_t *seed)
{
    *seed = *seed * 1664525 + 1013904223;
    return *seed >> 16;
}

SEPARATE static void make_up_file(struct buffer *file, uint32_t seed)
{
    static const char *const lines[] = {"GET /index.html 200 text/html from the cache\n",
                                        "GET /images/grove.png 200 image/png from the disk\n",
                                        "POST /search 303 see the other page\n",
                                        "GET /missing 404 there is no such file or folder\n"};
    for (file->size = 0; file->size < FILE_SIZE - 100;) {
        char *end = (char *)file->bytes + file->size;
        const uint32_t number = next_random(&seed);
        file->size += snprintf(end, 100, "%u %s", number % 100, lines[number >> 14]);
    }
}

static inline size_t match_length(const uint8_t *earlier, const uint8_t *here, size_t left)
{
    size_t length = 0;
    while (length < left && length < LONGEST_MATCH && earlier[length] == here[length])
        length++;
    return length;
}

static inline uint32_t hash(const uint8_t *bytes)
{
    uint32_t word;
    memcpy(&word, bytes, sizeof word);
    return word * 2654435761U >> (32 - HASH_BITS);
}

/* Text is 7-bit, so a byte with the top bit set can start a match: its length, then its distance. */
SEPARATE static void compress(const struct buffer *file, struct buffer *packed)
{
    static uint32_t last_seen[1 << HASH_BITS];
    memset(last_seen, 0, sizeof last_seen);
    uint8_t *out = packed->bytes;
    for (size_t at = 0; at < file->size;) {
        uint32_t *seen = &last_seen[hash(file->bytes + at)];
        const size_t distance = at - *seen;
        const size_t length = match_length(file->bytes + *seen, file->bytes + at, file->size - at);
        *seen = (uint32_t)at;
        if (length < SHORTEST_MATCH || distance == 0 || distance > UINT16_MAX) {
            *out++ = file->bytes[at++];
            continue;
        }
        *out++ = 0x80 | length;
        *out++ = distance >> 8;
        *out++ = distance & 0xff;
        at += length;
    }
    packed->size = out - packed->bytes;
}

SEPARATE static void expand(const struct buffer *packed, struct buffer *file)
{
    uint8_t *out = file->bytes;
    for (const uint8_t *in = packed->bytes; in < packed->bytes + packed->size; in++) {
        if (*in < 0x80) {
            *out++ = *in;
            continue;
        }
        const uint8_t *earlier = out - (in[1] << 8 | in[2]);
        for (int left = *in & 0x7f; left > 0; left--)
            *out++ = *earlier++;
        in += 2;
    }
    file->size = out - file->bytes;
}

SEPARATE static uint32_t store_file(uint32_t number, struct buffer *packed)
{
    static struct buffer file;
    make_up_file(&file, number);
    const uint32_t crc = checksum(&file);
    compress(&file, packed);
    return crc;
}

SEPARATE static void verify_file(const struct buffer *packed, uint32_t expected)
{
    static struct buffer file;
    expand(packed, &file);
    if (checksum(&file) != expected)
        abort();
}

int main(void)
{
    static struct buffer packed;
    size_t size = 0;
    uint32_t all = 0;
    for (uint32_t number = 0; number < FILE_COUNT; number++) {
        const uint32_t crc = store_file(number, &packed);
        verify_file(&packed, crc);
        size += packed.size;
        all ^= crc;
    }
    printf("archive: %d files in %zu bytes, checksum %08x\n", FILE_COUNT, size, all);
    return 0;
}
